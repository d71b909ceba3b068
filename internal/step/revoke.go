package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Revoke lowers a user's level on an offer, or takes it away. Juju sets the level
// below the one named, whatever the user held, so a blind revocation could raise it.
type Revoke struct {
	base
	User string
	// Had is the level that the offer showed, and To the one that the user is left with.
	Had, To juju.OfferAccess
	// Unlisted says that the controller would not show this grant, so that all access is revoked without knowing.
	Unlisted bool

	// surplus says that the grant goes only because a manifest lacks it, and so never from under a relation.
	surplus bool
	// retained is the highest level that JAAS has said the user still holds by another route.
	retained juju.OfferAccess
}

// NewRevoke plans to take all of a user's access to an existing offer, even if that cuts their relations.
func NewRevoke(at Place, user string) *Revoke {
	s := &Revoke{base: base{Place: at, change: Remove}, User: user}
	held := at.Model.AccessTo(at.plannedOffer(), user).Grant
	s.Had, s.Unlisted = held.Value, !held.Known()
	if held.Known() && held.Value == juju.OfferNone {
		s.change = NoChange
	}
	return s
}

// NewLowerGrant plans to bring a listed grant down to a level, unless a relation comes to rely on it.
func NewLowerGrant(at Place, user string, to juju.OfferAccess) *Revoke {
	s := &Revoke{base: base{Place: at, change: Update}, User: user, To: to, surplus: true}
	s.Had = at.Model.AccessTo(at.plannedOffer(), user).Listed
	if to == juju.OfferNone {
		s.change = Remove
	}
	return s
}

func (*Revoke) Kind() Kind {
	return Kind{Action: ActionGrant, Name: "revoke", Activity: "Revoking", Rank: 70}
}

func (s *Revoke) Target() string { return s.User + " " + s.URL.Name }

// MayCut reports whether the step may stop the user's relations. Before 4.0, losing even a grant of read does.
func (s *Revoke) MayCut() bool { return s.Pending() && (s.Unlisted || s.cuts(s.Had)) }

// cuts is MayCut for a user who holds that level.
func (s *Revoke) cuts(held juju.OfferAccess) bool {
	return s.To < juju.OfferConsume && (held >= juju.OfferConsume || s.Model.RevokingSuspendsAtOnce(s.User))
}

func (s *Revoke) Observe(g *topology.Graph) Effect {
	model := g.Current(s.Model)
	planned, found := s.plannedOffer(), model.Offer(s.URL.Name)
	ownAdminLost := juju.SameUser(s.User, model.Controller.User) && (found == nil || !found.Admin)
	switch {
	case !model.Offers.Known():
		return Effect{State: Unknown, Reason: model.Offers.Err()}
	case model.OfferIsAbsent(s.URL.Name):
		return Effect{State: Done, Reason: errors.New("the offer has gone, and its grants with it")}
	case ownAdminLost:
		return Effect{State: Done}
	case found == nil:
		return Effect{State: Unknown, Reason: fmt.Errorf("offer %s is not listed", s.URL)}
	case planned.UUID != found.UUID:
		return Effect{State: Conflict, Reason: s.changed("it has been removed and made again")}
	}
	return s.observeGrant(model, found)
}

func (s *Revoke) observeGrant(model *topology.Model, offer *state.Offer) Effect {
	access := model.AccessTo(offer, s.User)
	held := access.Grant
	// A user who has vanished from a complete listing has lost their grant, whatever could not be looked up.
	vanished := !s.Unlisted && model.Grants(offer).Complete() && access.Listed == juju.OfferNone
	switch {
	case vanished, held.Known() && held.Value <= s.To:
		return Effect{State: Done}
	case !s.surplus:
		// Revoking read leaves nothing, and so is safe whatever the user holds.
		return Effect{State: Pending}
	case held.Known() && !s.cuts(held.Value):
		// No relation can rely on what is taken.
		return Effect{State: Pending}
	case !model.Grants(offer).Complete():
		return Effect{State: Unknown, Reason: errors.New(model.Grants(offer).Why())}
	case len(model.RelyingOn(offer, s.User)) > 0:
		return Effect{State: Conflict, Reason: raced("a relation relies on this grant")}
	}
	return Effect{State: Pending}
}

// Needs has the user's relations leave first. Before 4.0 the revocation would suspend them.
func (s *Revoke) Needs(set *Set) []Need {
	if !s.MayCut() {
		return nil
	}
	relying := s.Model.RelyingOn(s.plannedOffer(), s.User)
	removals := lists.Filter(ofOffer[*RemoveRelation](set, s.URL), func(removal *RemoveRelation) bool {
		return slices.ContainsFunc(relying, func(c state.Connection) bool { return c.Model == removal.Model.UUID })
	})
	return required(removals, "a relation that relies on it may still exist")
}

func (s *Revoke) Call(*Set) Call {
	call := Call{Send: together(s.send), Shared: true, Reads: ReadOffers, LookFirst: true, Verify: s.verify}
	if s.surplus {
		// The status counts the connections. While a relation comes or goes, that may differ from the listing.
		call.Reads, call.Postponed = ReadOffers|ReadStatus, "Waiting for a complete list of connections"
	}
	return call
}

// changes gives the step's entries in a call.
func (s *Revoke) changes() []AccessChange {
	change := func(revoke bool, level juju.OfferAccess) AccessChange {
		return AccessChange{Offer: s.URL, Grant: juju.Grant{User: s.User, Access: level}, Revoke: revoke}
	}
	if !s.Model.Controller.JAAS {
		return []AccessChange{change(true, s.To+1)}
	}
	// JAAS removes only the level named. It lists a user's highest, and keeps any lower one that was granted before.
	var changes []AccessChange
	for level := cmp.Or(s.Had, juju.OfferAdmin); level > s.To; level-- {
		changes = append(changes, change(true, level))
	}
	if s.To != juju.OfferNone {
		changes = append(changes, change(false, s.To))
	}
	return changes
}

func (s *Revoke) send(ctx context.Context, api API, steps []*Revoke) (failures []error) {
	errs := api.Controller(s.Model.Controller).ChangeAccess(ctx, lists.FlatMap(steps, (*Revoke).changes)...)
	for _, revoke := range steps {
		own := len(revoke.changes())
		failures, errs = append(failures, revoke.conclude(errs[:own])), errs[own:]
	}
	return failures
}

// conclude takes in what came of each of the step's changes.
func (s *Revoke) conclude(errs []error) (failure error) {
	changes := s.changes()
	for i, err := range errs {
		switch kind := state.KindOf(err); {
		case kind == state.StillHeld:
			s.retained = max(s.retained, changes[i].Access)
		case kind == state.NotFound && s.Unlisted && catalog.RefusesNeedlessRevoke(s.Model.Release()):
			// The user had no grant.
		default:
			failure = cmp.Or(failure, err)
		}
	}
	return failure
}

// verify finds a grant that is still there, or has been given again. It also finds one that has fallen
// too far: on JAAS a lowering is a revocation and then a grant, and a call that is cut off may do only the first.
func (s *Revoke) verify(g *topology.Graph) error {
	model := g.Current(s.Model)
	found := model.Offer(s.URL.Name)
	if !s.Pending() || found == nil || !found.Admin {
		return nil
	}
	switch access := model.AccessTo(found, s.User); {
	case access.Grant.Value > max(s.To, s.retained):
		return s.changed(fmt.Sprintf("%s has the access %s", s.User, access.Grant.Value))
	case access.Grant.Known() && access.Granted() < s.To:
		return fmt.Errorf("%s is left with the access %s, not %s", s.User, access.Granted(), s.To)
	}
	return nil
}

func (s *Revoke) Explain(fault state.FaultKind) (Explanation, bool) {
	switch fault {
	case state.PermissionDenied:
		ask := command.Advise("Ask an admin of the offer to run:").Run(s.Shell().Commands...)
		return explained("This controller lets only an admin of the offer revoke access to it.", ask)
	case state.NotFound:
		return explained("The user does not exist, or the offer has gone.", command.Fix{Advice: "Check the user's name."})
	default:
		return Explanation{}, false
	}
}

func (s *Revoke) Diff() DiffLine {
	switch {
	case s.Unlisted:
		return DiffLine{Text: s.Target(), Note: "Juju hides this grant, so it is always revoked"}
	case !s.Pending():
		return DiffLine{Text: s.Target(), Note: notThere}
	case s.To != juju.OfferNone:
		return DiffLine{Text: fmt.Sprintf("%s %s %s", s.User, s.To, s.URL.Name), Note: "lowered from " + s.Had.String()}
	}
	return DiffLine{Text: fmt.Sprintf("%s %s %s", s.User, s.Had, s.URL.Name)}
}

func (s *Revoke) Shell() command.Script {
	var script command.Script
	for _, change := range s.changes() {
		line := command.GrantOffer(s.URL, s.User, change.Access)
		if change.Revoke {
			line = command.OnController(s.URL.Model.Controller, "revoke", s.User, change.Access.String(), s.URL.Local())
		}
		script.Commands = append(script.Commands, line)
	}
	switch {
	case s.Model.Controller.JAAS:
		script.Advice, script.MayFail = "JAAS reports an error for a level that is also held by another route.", true
	case s.Unlisted && catalog.RefusesNeedlessRevoke(s.Model.Release()):
		script.Advice, script.MayFail = "This fails if there is no such grant, which Juju does not show.", true
	case s.To != juju.OfferNone:
		script.Advice = fmt.Sprintf("This leaves %s with %s, even if they hold less by then.", s.User, s.To)
	}
	return script
}

func (s *Revoke) Arguments() Arguments {
	arguments := Arguments{User: s.User, Access: s.To.String(), Remarks: Remarks{Unlisted: s.Unlisted}}
	if !s.Unlisted {
		arguments.Had = s.Had.String()
	}
	return arguments
}
