package plan

import (
	"cmp"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// planOffer plans one offer with its grants and relations, and fills in the
// request with what it resolved.
func (p *planner) planOffer(request *manifest.OfferRequest) error {
	obstacles, obstructed := len(p.Obstacles), len(p.Obstructed)
	err := p.resolveOffer(request)
	if err == nil && len(p.Obstacles) > obstacles {
		p.obstructUnresolved(request, p.Obstructed[obstructed:])
	}
	return err
}

// awaitsConsumers holds for a new offer that takes its endpoints from its consumers, while
// its patterns match nothing or every consumer is left out. There is nothing to offer yet.
func awaitsConsumers(offer *Offer, request *manifest.OfferRequest) bool {
	expectsConsumers := len(request.Patterns) > 0 || request.Incomplete
	return expectsConsumers && offer.Existing == nil && len(request.Endpoints)+len(request.Consumers) == 0
}

func (p *planner) resolveOffer(request *manifest.OfferRequest) error {
	at := requestEntry{offer: request.URL}
	model := p.model(at, request.URL.Model)
	// Consumers are looked up even if the offer is not found, so that one run names every wrong name.
	consumers := p.consumers(request)
	if model == nil {
		return nil
	}
	offer := p.newOffer(request, model)
	available, ok := p.offered(at, offer, request)
	if p.Terraform != nil {
		available = offeredByTerraform(offer, request, available)
	}
	if !ok || awaitsConsumers(offer, request) || !p.chooseEndpoints(at, offer, request, available, consumers) {
		return nil
	}
	return p.addOffer(offer, request, consumers)
}

// addOffer plans the steps of an offer whose endpoints have been chosen, and those of its consumers.
func (p *planner) addOffer(offer *Offer, request *manifest.OfferRequest, consumers []consumer) error {
	// Inference may have shown two entries to be one relation.
	united, err := manifest.Request{Offers: []manifest.OfferRequest{*request}}.Normalise()
	if err != nil {
		return err
	}
	resolved := map[juju.ApplicationRef]consumer{}
	for _, c := range consumers {
		resolved[c.request.Application] = c
	}
	*request = united.Offers[0]
	request.Application = cmp.Or(offer.Application, request.Application)
	offer.Request = *request

	p.Offers = append(p.Offers, offer)
	p.addOfferStep(offer)
	var relations []requestedRelation
	for _, want := range request.Consumers {
		c, found := resolved[want.Application]
		near, nearFound := state.FindEndpoint(c.endpoints, want.Application.Endpoint)
		far, farFound := state.FindEndpoint(offer.Endpoints, want.OfferEndpoint)
		if found && nearFound && farFound && len(fitting([]state.Endpoint{near}, []state.Endpoint{far})) == 1 {
			relations = append(relations, requestedRelation{want, &Relation{
				Offer: offer, Model: c.model, Consumer: want.Application,
				Endpoint: near, Offered: far, Via: want.Via, ignore: want.Ignore,
			}})
		}
	}
	if err := p.planRelations(offer, relations); err != nil {
		return err
	}
	p.addGrantSteps(offer)
	return nil
}

// consumers finds each consumer's model and charm, leaving out those it cannot.
func (p *planner) consumers(request *manifest.OfferRequest) []consumer {
	var found []consumer
	for i := range request.Consumers {
		want := &request.Consumers[i]
		ref := want.Application
		at := requestEntry{offer: request.URL, consumer: ref}
		model := p.model(at, ref.Model)
		if model == nil {
			continue
		}
		charm, ok := p.charm(at, model, ref.Name)
		if ok && (ref.Endpoint == "" || p.relatable(at, ref.Name, charm.Endpoints, ref.Endpoint)) {
			found = append(found, consumer{at: at, request: want, model: model, endpoints: charm.Endpoints})
		}
	}
	return found
}

// offered settles the offer's application, and gives the endpoints that the offer could have.
func (p *planner) offered(at requestEntry, offer *Offer, request *manifest.OfferRequest) ([]state.Endpoint, bool) {
	model, existing := offer.Model, offer.Existing
	switch {
	case !p.canTellOffer(at, model, request):
		return nil, false
	case existing == nil && p.Terraform != nil && model.OfferPresence(request.URL.Name) != state.Planned:
		p.block(at, NoOffer{Visible: offerNames(model)})
		return nil, false
	case existing == nil:
		offer.Application = request.OfferedApplication(nil)
		charm, ok := p.charm(at, model, offer.Application)
		return charm.Endpoints, ok
	case existing.Application != "" && request.Application != "" && request.Application != existing.Application:
		p.block(at, OtherApplication{Offered: existing.Application, Requested: request.Application})
		return nil, false
	}
	offer.Application = existing.Application
	// The charm is preferred because only it has the limit and the scope.
	available := slices.Clone(model.Charms[existing.Application].Value.Endpoints)
	for _, endpoint := range existing.Endpoints {
		if _, found := state.FindEndpoint(available, endpoint.Name); !found {
			available = append(available, endpoint)
		}
		offer.include(available, endpoint.Name)
	}
	return available, true
}

// canTellOffer records an obstacle unless the offer is seen, or is known not to exist.
func (p *planner) canTellOffer(at requestEntry, model *topology.Model, request *manifest.OfferRequest) bool {
	if !p.canListOffer(at, model, request.URL.Name) {
		return false
	}
	if model.Offer(request.URL.Name) == nil && (model.Status.Denied() || p.consumedUnseen(model, request)) {
		p.block(at, NoOffer{Visible: offerNames(model)})
		return false
	}
	return true
}

// canListOffer records an obstacle if the offer would be missing from the model's list even though it exists.
func (p *planner) canListOffer(at requestEntry, model *topology.Model, name string) bool {
	switch {
	case !model.Offers.Known():
		p.block(at, Unreadable{What: "the model's offers", Err: model.Offers.Err()})
	case model.OfferExistsUnlisted(name):
		// Offering it again could repoint it, or drop its endpoints.
		p.block(at, Unreadable{What: "offer " + name, Err: step.ErrOfferUnlisted})
	default:
		return true
	}
	return false
}

func offerNames(model *topology.Model) []string {
	return lists.Map(model.Offers.Value, func(o state.Offer) string { return o.URL.Name })
}

// consumedUnseen reports whether a live SAAS shows that an offer exists, although
// this user, who is listed only those granted to them, cannot see it.
func (p *planner) consumedUnseen(model *topology.Model, request *manifest.OfferRequest) bool {
	if model.Administers(model.Controller.User) {
		return false
	}
	return slices.ContainsFunc(request.Consumers, func(c manifest.ConsumerRequest) bool {
		consuming := p.graph.ModelNamed(c.Application.Model)
		return consuming != nil && len(notTerminated(p.graph.Consumption(consuming, model, request.URL).Proven())) > 0
	})
}

func (o *Offer) include(available []state.Endpoint, name string) {
	if _, have := state.FindEndpoint(o.Endpoints, name); !have {
		o.Endpoints = append(o.Endpoints, narrowedTo(available, name)...)
		lists.Sort(o.Endpoints, func(a, b state.Endpoint) int { return cmp.Compare(a.Name, b.Name) })
	}
}

// chooseEndpoints gives the offer its endpoints, and writes each consumer's pair into its request.
func (p *planner) chooseEndpoints(
	at requestEntry, offer *Offer, request *manifest.OfferRequest, available []state.Endpoint, consumers []consumer,
) bool {
	named := slices.Clone(request.Endpoints)
	for _, want := range request.Consumers {
		if want.OfferEndpoint != "" {
			named = append(named, want.OfferEndpoint)
		}
	}
	ok := true
	for _, name := range lists.Set(named) {
		if p.relatable(at, cmp.Or(offer.Application, offer.URL.Name), available, name) {
			offer.include(available, name)
		} else {
			ok = false
		}
	}
	if !ok {
		return false
	}
	if len(offer.Endpoints) == 0 && len(request.Consumers) == 0 {
		p.block(at, EndpointNeeded{Application: offer.Application, Offerable: offerable(available)})
	}

	// The offer is completed before any pair is chosen. Otherwise an endpoint
	// added for one consumer could make another's ambiguous in the next run.
	var needed []string
	for _, c := range consumers {
		if pairs := c.fitting(available); len(pairs) == 1 && len(c.fitting(offer.Endpoints)) == 0 {
			needed = append(needed, pairs[0].Offered.Name)
		}
	}
	for _, name := range needed {
		offer.include(available, name)
	}
	for _, c := range consumers {
		if pair, ok := p.choose(c, offer, available); ok {
			offer.include(available, pair.Offered.Name)
			c.request.Application.Endpoint, c.request.OfferEndpoint = pair.Consumer.Name, pair.Offered.Name
		}
	}
	return len(offer.Endpoints) > 0
}

func (p *planner) addOfferStep(offer *Offer) {
	s := step.NewOffer(offer.placeIn(offer.Model), offer.Application, offer.Endpoints)
	offer.Step = s
	p.Steps = append(p.Steps, s)
	if s.Change() == step.Update && !offer.Model.Controller.UpdatesOffers() {
		p.block(requestEntry{offer: offer.URL}, OfferNotUpdatable{Application: offer.Application, Missing: s.Added})
	}
}
