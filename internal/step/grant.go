package step

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Grant raises a user's level on an offer. It never lowers one, which would suspend their relations.
type Grant struct {
	base
	juju.Grant
	// Had is the level that the offer showed before.
	Had juju.OfferAccess
	// Unlisted says that the controller does not show this grant, so that it is sent without knowing.
	Unlisted bool
	// Renewal says that nobody asked for the grant: a model's admin needs it to keep a new relation.
	Renewal bool
}

// NewGrant plans a grant on an offer that exists, or that the same plan makes.
func NewGrant(at Place, grant juju.Grant) *Grant {
	s := &Grant{base: base{Place: at, change: Update}, Grant: grant}
	if at.Model.HidesGrantTo(grant.User) {
		// The same step before and after the offer exists, so that a saved plan can be resumed.
		s.Unlisted = true
		return s
	}
	access := at.Model.AccessTo(at.plannedOffer(), grant.User)
	switch s.Had = access.Listed; {
	case access.Granted() >= grant.Access:
		s.change = NoChange
	case s.Had == juju.OfferNone:
		s.change = Create
	}
	return s
}

// NewRenewalGrant plans consume for an admin of the offering model, who can make
// a relation without it and loses that at its first renewal.
func NewRenewalGrant(at Place, user string) *Grant {
	s := NewGrant(at, juju.Grant{User: user, Access: juju.OfferConsume})
	s.Renewal = true
	if at.Model.AccessTo(at.plannedOffer(), user).Masked {
		s.change, s.Had, s.Unlisted = Update, juju.OfferNone, true
	}
	return s
}

func (*Grant) Kind() Kind {
	return Kind{Action: ActionGrant, Name: "grant", Activity: "Granting", Rank: 20}
}

func (s *Grant) Target() string { return s.User + " " + s.URL.Name }

func (s *Grant) Observe(g *topology.Graph) Effect {
	model := g.Current(s.Model)
	planned, found := s.plannedOffer(), model.Offer(s.URL.Name)
	switch {
	case !model.Offers.Known():
		return Effect{State: Unknown, Reason: model.Offers.Err()}
	case found == nil:
		return Effect{State: Conflict, Reason: s.changed("it has gone")}
	case planned != nil && planned.UUID != found.UUID:
		return Effect{State: Conflict, Reason: s.changed("it has been removed and made again")}
	case planned != nil && planned.Application != found.Application:
		return Effect{State: Conflict, Reason: s.changed("it offers " + found.Application)}
	case !s.Unlisted && model.AccessTo(found, s.User).Granted() >= s.Access:
		return Effect{State: Done}
	}
	return Effect{State: Pending}
}

// verify finds a grant that was taken away again.
func (s *Grant) verify(g *topology.Graph) error {
	model := g.Current(s.Model)
	found := model.Offer(s.URL.Name)
	if !s.Pending() || s.Unlisted || found == nil {
		return nil
	}
	if access := model.AccessTo(found, s.User); access.Grant.Known() && access.Granted() < s.Access {
		return s.changed(fmt.Sprintf("%s has the access %s, not %s", s.User, access.Granted(), s.Access))
	}
	return nil
}

func (s *Grant) Needs(set *Set) []Need {
	return lists.Map(ofOffer[*Offer](set, s.URL), func(offer *Offer) Need {
		return Need{Step: offer, Unmet: "the offer was not made", Optional: offer.change != Create}
	})
}

func (s *Grant) Call(set *Set) Call {
	// An offer that the run writes has just been looked at.
	written := slices.ContainsFunc(ofOffer[*Offer](set, s.URL), (*Offer).Pending)
	send := func(ctx context.Context, api API, steps []*Grant) []error {
		var details sync.WaitGroup
		defer details.Wait()
		// The operator's own consume details need no grant, so fetching them now saves a round trip.
		for url := range lists.GroupBy(steps, func(g *Grant) juju.OfferURL { return g.URL }) {
			consumes := ofOffer[*Consume](set, url)
			if i := slices.IndexFunc(consumes, (*Consume).isForOperator); i >= 0 {
				details.Go(func() { _, _ = api.ConsumeDetails(ctx, consumes[i]) }) // its own step reports a failure
			}
		}
		changes := lists.Map(steps, func(g *Grant) AccessChange { return AccessChange{Offer: g.URL, Grant: g.Grant} })
		return api.Controller(s.Model.Controller).ChangeAccess(ctx, changes...)
	}
	return Call{Send: together(send), Shared: true, Reads: ReadOffers, LookFirst: !written, Verify: s.verify}
}

func (s *Grant) Explain(fault state.FaultKind) (Explanation, bool) {
	switch {
	case fault == state.PermissionDenied && s.Renewal:
		// A grant of consume would not do: it cannot be seen, so the next run would be refused in the same way.
		return explained("This controller lets only an admin of the offer grant access to it. "+
			"Without a grant, a new relation of "+s.User+"'s would be suspended within minutes.",
			command.GrantOfferFix(s.URL, s.User, juju.OfferAdmin))
	case fault == state.PermissionDenied:
		ask := command.Advise("Check the name, then ask an admin of the offer to run:").Run(s.line()).Risking(command.GivesAccess)
		return explained("This controller lets only an admin of the offer grant access to it. "+
			"Juju says the same of a mistyped user.", ask)
	case fault == state.NotFound && !juju.IsExternalUser(s.User):
		add := command.OnController(s.Model.Ref.Controller, "add-user", s.User)
		return explained("The user does not exist, or the offer has gone.",
			command.Advise("Check the name. If it is right:").Run(add).Risking(command.GivesAccess))
	case fault == state.NotFound:
		return s.danglingOnJAAS()
	}
	return Explanation{}, false
}

func (s *Grant) line() command.Line { return command.GrantOffer(s.URL, s.User, s.Access) }

func (s *Grant) Diff() DiffLine {
	line := DiffLine{Text: fmt.Sprintf("%s %s %s", s.User, s.Access, s.URL.Name)}
	switch {
	case s.Renewal:
		line.Note = "a model's admin needs this to keep the relation"
	case s.Unlisted:
		line.Note = "Juju 4 hides this grant, so it is always sent"
	case s.Had != juju.OfferNone && s.Had != s.Access:
		line.Note = "has " + s.Had.String()
	}
	return line
}

func (s *Grant) Shell() command.Script {
	script := command.Script{Commands: []command.Line{s.line()}, MayFail: s.Unlisted}
	switch {
	case s.Unlisted && s.Renewal:
		script.Advice = "This fails if the user has the access already. " +
			"Juju does not show that to an admin of the model."
	case s.Unlisted:
		script.Advice = "This fails if the user has the access already. Juju 4 does not show that."
	}
	return script
}

func (s *Grant) Arguments() Arguments {
	remarks := Remarks{Unlisted: s.Unlisted, Implied: s.Renewal}
	return Arguments{User: s.User, Access: s.Access.String(), Remarks: remarks}
}
