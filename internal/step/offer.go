package step

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Offer makes an offer, or adds endpoints to one.
type Offer struct {
	base
	Application string           // empty if this user is not shown it
	Endpoints   []state.Endpoint // the whole set
	// Added lists the endpoints that an update brings.
	Added []string
}

// NewOffer plans an offer that has all of endpoints.
func NewOffer(at Place, application string, endpoints []state.Endpoint) *Offer {
	s := &Offer{base: base{Place: at, change: Create}, Application: application, Endpoints: endpoints}
	if existing := at.plannedOffer(); existing != nil {
		s.Added = s.missingFrom(existing)
		s.change = changeFor(s.observe(at.Model), Update)
	}
	return s
}

func (*Offer) Kind() Kind {
	return Kind{Action: ActionOffer, Name: "offer", Activity: "Offering", Rank: 10}
}

func (s *Offer) Target() string { return s.URL.Name }

// Observe allows a call only on the offer that was planned for: Juju would
// repoint any other, and drop the endpoints that the call leaves out.
func (s *Offer) Observe(g *topology.Graph) Effect { return s.observe(g.Current(s.Model)) }

func (s *Offer) observe(model *topology.Model) Effect {
	planned, found := s.plannedOffer(), model.Offer(s.URL.Name)
	switch {
	case !model.Offers.Known():
		return Effect{State: Unknown, Reason: model.Offers.Err()}
	case found == nil && planned == nil:
		return Effect{State: Pending}
	case found == nil:
		return Effect{State: Conflict, Reason: s.changed("it has gone")}
	case planned != nil && planned.UUID != found.UUID:
		return Effect{State: Conflict, Reason: s.changed("it has been removed and made again")}
	case found.Application != s.Application:
		return Effect{State: Conflict, Reason: s.repointed(found)}
	case len(s.missingFrom(found)) == 0:
		return Effect{State: Done}
	case planned == nil || !slices.Equal(state.EndpointNames(planned.Endpoints), state.EndpointNames(found.Endpoints)):
		offered := prose.List(state.EndpointNames(found.Endpoints))
		return Effect{State: Conflict, Reason: s.changed("it offers " + offered)}
	case planned.Description != found.Description:
		return Effect{State: Conflict, Reason: s.changed("it has another description")}
	}
	return Effect{State: Pending}
}

// verify finds the work of someone who wrote the offer after this run did, or after it was planned.
func (s *Offer) verify(g *topology.Graph) error {
	model := g.Current(s.Model)
	found := model.Offer(s.URL.Name)
	switch {
	case found == nil && s.Pending() && model.OfferIsAbsent(s.URL.Name):
		return s.changed("it has gone")
	case found == nil:
		return nil
	case found.Application != "" && s.Application != "" && found.Application != s.Application:
		return s.repointed(found)
	case len(s.missingFrom(found)) > 0:
		return s.changed("it lacks " + prose.List(s.missingFrom(found)))
	}
	return nil
}

func (s *Offer) missingFrom(offer *state.Offer) []string {
	return state.MissingEndpoints(offer.Endpoints, state.EndpointNames(s.Endpoints))
}

func (s *Offer) repointed(found *state.Offer) error {
	return s.changed(fmt.Sprintf("it offers %s, not %s", found.Application, s.Application))
}

func (p Place) changed(how string) error {
	return raced("someone else has changed offer %s since it was checked: %s", p.URL.Name, how)
}

func (s *Offer) Call(*Set) Call {
	shared := catalog.TakesSeveralOffers(s.Model.Release())
	return Call{Send: together(s.send), Shared: shared, Reads: ReadOffers, LookFirst: true, Verify: s.verify}
}

func (s *Offer) send(ctx context.Context, api API, steps []*Offer) []error {
	return api.Controller(s.Model.Controller).Offer(ctx, lists.Map(steps, (*Offer).spec)...)
}

func (s *Offer) spec() OfferSpec {
	spec := OfferSpec{Model: s.Model.UUID, Name: s.URL.Name, Application: s.Application}
	spec.Endpoints = state.EndpointNames(s.Endpoints)
	if existing := s.plannedOffer(); existing != nil {
		spec.Description = existing.Description
	}
	return spec
}

// brings reports whether an endpoint is offered only once the step is done.
func (s *Offer) brings(endpoint string) bool {
	return s.change == Create || slices.Contains(s.Added, endpoint)
}

func (s *Offer) Explain(fault state.FaultKind) (Explanation, bool) {
	exists := fault == state.AlreadyExists || fault == state.NotUpdatable
	switch {
	case fault == state.PermissionDenied:
		return s.needsModelAdmin()
	case fault == state.NotFound:
		return s.danglingOnJAAS()
	case exists && s.Model.Controller.JAAS && s.change == Create:
		return explained(DanglingOffer, otherOfferName())
	case exists:
		return explained("An offer of that name exists, and this controller never updates one.", otherOfferName())
	}
	return Explanation{}, false
}

func (s *Offer) Diff() DiffLine {
	text := describeOffer(s.URL.Name, s.Application, s.Endpoints)
	return DiffLine{Text: text, Note: labelled("adds ", strings.Join(s.Added, ","))}
}

func describeOffer(name, application string, endpoints []state.Endpoint) string {
	if len(endpoints) == 0 {
		return name
	}
	offered := strings.Join(state.EndpointNames(endpoints), ",")
	// Someone who may only consume an offer is not shown its application.
	if application != "" {
		offered = application + ":" + offered
	}
	interfaces := lists.Map(endpoints, func(e state.Endpoint) string { return e.Interface })
	return fmt.Sprintf("%s = %s (%s)", name, offered, strings.Join(interfaces, ", "))
}

// Shell puts no -m in juju offer, which has none: the model goes before the application, and ends at the first dot.
func (s *Offer) Shell() command.Script {
	model := s.Model.Ref
	offered := s.Application + ":" + strings.Join(state.EndpointNames(s.Endpoints), ",")
	if !strings.Contains(model.Owner, ".") {
		offer := command.OnController(model.Controller, "offer", model.Local()+"."+offered, s.URL.Name)
		return command.Script{Commands: []command.Line{offer}}
	}
	return command.Script{
		Advice: "This changes your current model: juju offer cannot name an owner with a dot.",
		Commands: []command.Line{
			{"juju", "switch", model.String()},
			command.OnController(model.Controller, "offer", offered, s.URL.Name),
		},
	}
}

func (s *Offer) Arguments() Arguments {
	return Arguments{Application: s.Application, Endpoints: state.EndpointNames(s.Endpoints), Added: s.Added}
}
