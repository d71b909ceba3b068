package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ErrOfferUnlisted is said of an offer that Juju fails to describe, and passes over with no error.
var ErrOfferUnlisted = errors.New("it is in its model's status, but Juju does not list it")

const offerInUse = "something still uses it"

// RemoveOffer removes an offer that has no connection left, and its grants with it.
type RemoveOffer struct{ removal }

// NewRemoveOffer plans the removal of an offer, if there is one to be seen.
func NewRemoveOffer(at Place) *RemoveOffer {
	s := &RemoveOffer{}
	s.Place, s.change = at, NoChange
	if at.plannedOffer() != nil {
		s.change = Remove
	}
	return s
}

func (*RemoveOffer) Kind() Kind {
	return Kind{Action: ActionOffer, Name: "remove-offer", Activity: "Removing offers", Rank: 80}
}

func (s *RemoveOffer) Target() string { return s.URL.Name }

// Observe goes by the offer's UUID and application, since the call goes by a name that may have
// changed hands. Before 4.0 an offer keeps its UUID when it is pointed at another application.
func (s *RemoveOffer) Observe(g *topology.Graph) Effect {
	model := g.Current(s.Model)
	application := s.planned().Application
	switch found := model.Offer(s.URL.Name); {
	case !model.Offers.Known():
		return Effect{State: Unknown, Reason: model.Offers.Err()}
	case model.OfferExistsUnlisted(s.URL.Name):
		return Effect{State: Unknown, Reason: ErrOfferUnlisted}
	case found == nil:
		return Effect{State: Done, Reason: errors.New("it has gone already")}
	case found.UUID != s.OfferUUID():
		return Effect{State: Done, Reason: errors.New("kept: the name now stands for a new offer")}
	case found.Application != application:
		how := fmt.Sprintf("it offers %s, not %s", found.Application, application)
		return Effect{State: Conflict, Reason: s.changed(how)}
	case len(found.Connections.Value) > 0:
		return Effect{State: Premature, Reason: errors.New(offerInUse)}
	}
	return Effect{State: Pending}
}

func (s *RemoveOffer) Needs(set *Set) []Need {
	return slices.Concat(
		required(ofOffer[*RemoveRelation](set, s.URL), offerInUse),
		required(lists.Filter(ofOffer[*RemoveSAAS](set, s.URL), (*RemoveSAAS).precedesOffer), offerInUse),
	)
}

func (s *RemoveOffer) Call(*Set) Call {
	return Call{Send: together(s.send), Shared: true, Reads: ReadStatus | ReadOffers, LookFirst: true, Postponed: awaitingRemoval}
}

func (s *RemoveOffer) send(ctx context.Context, api API, steps []*RemoveOffer) []error {
	urls := lists.Map(steps, func(removal *RemoveOffer) juju.OfferURL { return removal.URL })
	return api.Controller(s.Model.Controller).RemoveOffers(ctx, urls...)
}

// Wait has nothing to judge, since an offer has gone when the call returns.
func (s *RemoveOffer) Wait(*Set) Wait { return Wait{Report: s.report} }

func (s *RemoveOffer) report(look Look) Report {
	model := look.Graph.Current(s.Model)
	found := model.Offer(s.URL.Name)
	stays := func(weight Weight, why string) Report {
		return Notef(weight, "offer %s stays%s", s.URL, labelled(": ", why)).report()
	}
	switch {
	case look.Delivery.Ours():
		return Report{}
	case !model.Offers.Known():
		return s.offeringUnread(model).report()
	case s.Kept != "" && (found != nil || s.plannedOffer() == nil):
		return stays(Incomplete, s.Kept)
	case model.OfferExistsUnlisted(s.URL.Name):
		return stays(Incomplete, ErrOfferUnlisted.Error())
	case found == nil:
		return Report{}
	case look.Delivery == Spared:
		return stays(Incomplete, "someone else has changed it")
	case len(found.Connections.Value) > 0:
		return stays(Slow, "it has "+prose.Count(len(found.Connections.Value), "connection"))
	}
	return stays(Slow, "")
}

func (s *RemoveOffer) Explain(fault state.FaultKind) (Explanation, bool) {
	switch fault {
	case state.PermissionDenied:
		return s.needsModelAdmin()
	case state.NotFound:
		return s.danglingOnJAAS()
	default:
		return Explanation{}, false
	}
}

// planned is the offer as the plan found it, or the zero value.
func (s *RemoveOffer) planned() *state.Offer { return cmp.Or(s.plannedOffer(), &state.Offer{}) }

func (s *RemoveOffer) Diff() DiffLine {
	return s.diff(describeOffer(s.URL.Name, s.planned().Application, s.planned().Endpoints))
}

func (s *RemoveOffer) Shell() command.Script {
	controller := s.Model.Ref.Controller
	return command.Script{
		Advice: "This is refused until the offer's connections have gone, " +
			"and unless " + controller + " has a current model.",
		Commands: []command.Line{command.OnController(controller, "remove-offer", s.URL.Local())},
	}
}

func (s *RemoveOffer) Arguments() Arguments {
	offer := s.planned()
	return Arguments{Application: offer.Application, Endpoints: state.EndpointNames(offer.Endpoints), Remarks: Remarks{Kept: s.Kept}}
}
