package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

// Terraform is the part of a plan that stands for one of Terraform's. Its steps are never sent.
type Terraform struct {
	File *terraform.File
	// Before is the graph that was read. After has the removals done and the planned things in it: the request
	// is resolved, and judged, against that.
	Before, After *topology.Graph
	Losses
	// MakesUnnamed says that what seems to be missing may be something that the plan makes and cannot name.
	MakesUnnamed bool

	// resources holds those of each offer, and under it those of each consumer.
	resources map[resourceKey][]Resource
}

// Resource is a resource of Terraform's that is behind a part of the request.
type Resource struct {
	Address string
	Kind    ResourceKind
	Action  terraform.Action
	// Probable says that it may not be what it seems.
	Probable bool
	// endpoints are those that a relation names, at the consumer and at the offer.
	endpoints [2]string
}

// ResourceKind says what a Resource asks for.
type ResourceKind int

// The kinds.
const (
	OfferResource ResourceKind = iota
	GrantResource
	RelationResource
)

type resourceKey struct {
	offer juju.OfferURL
	// consumer has no endpoint. It is zero in the key that holds all the offer's resources.
	consumer juju.ApplicationRef
}

// MakeTerraform resolves a placed plan of Terraform's. Its errors are those of Make, and of a request's limits.
func MakeTerraform(file *terraform.File, ignore []manifest.CheckID, graph *topology.Graph) (*Plan, error) {
	removals := findRemovals(file, graph)
	t := &Terraform{File: file, Before: graph, Losses: removals.Losses, MakesUnnamed: file.MakesUnnamed()}
	t.After = graph.Projected(func(g *topology.Graph) topology.Projection {
		if g == graph {
			return removals.project()
		}
		return findRemovals(file, g).project()
	})
	// A relation that the plan cuts without knowing it is for removal-impact alone.
	request, err := file.Request(slices.DeleteFunc(slices.Clone(file.Relations), removals.endsUnawares))
	if err != nil {
		return nil, err
	}
	request.Ignore = ignore
	p := newPlanner(t.After, Create)
	p.Terraform = t
	if err := p.planAdditions(request); err != nil {
		return nil, err
	}
	p.nameSAASesOfPlanned()
	t.indexResources()
	return p.Plan, nil
}

func (t *Terraform) keyOf(offer juju.OfferURL, consumer juju.ApplicationRef) resourceKey {
	offer.Model, consumer.Model, consumer.Endpoint = fullName(t.After, offer.Model), fullName(t.After, consumer.Model), ""
	return resourceKey{offer, consumer}
}

func (t *Terraform) indexResources() {
	t.resources = map[resourceKey][]Resource{}
	add := func(offer terraform.OfferRef, consumer juju.ApplicationRef, r Resource) {
		key := t.keyOf(offer.URL(), consumer)
		t.resources[key] = append(t.resources[key], r)
	}
	for _, c := range terraform.Made(t.File.Offers) {
		r := Resource{Address: c.Address, Kind: OfferResource, Action: c.Action, Probable: c.After.Traced}
		add(c.After.OfferRef, juju.ApplicationRef{}, r)
	}
	for _, c := range t.File.Grants {
		if c.After != nil && c.Action.Changes() {
			r := Resource{Address: c.Address, Kind: GrantResource, Action: c.Action, Probable: c.After.Traced}
			add(c.After.Offer, juju.ApplicationRef{}, r)
		}
	}
	for _, c := range t.File.Relations {
		if relation := c.After; relation != nil && relation.Resolved() {
			r := Resource{
				Address: c.Address, Kind: RelationResource, Action: c.Action,
				Probable:  relation.Traced || relation.ViaUnknown,
				endpoints: [2]string{relation.Consumer.Endpoint, relation.SAAS.Endpoint},
			}
			add(relation.Offer, juju.ApplicationRef{}, r)
			add(relation.Offer, relation.ConsumerRef(), r)
		}
	}
}

// ResourcesOf lists the resources behind one consumer of an offer, or if that is zero, all that name the offer.
func (t *Terraform) ResourcesOf(offer juju.OfferURL, consumer juju.ApplicationRef) []Resource {
	return lists.Filter(t.resources[t.keyOf(offer, consumer)], func(r Resource) bool {
		return juju.MayAgree(r.endpoints[0], consumer.Endpoint)
	})
}

// ResourcesOfRelation lists the integrations that ask for a relation.
func (t *Terraform) ResourcesOfRelation(relation *Relation) []Resource {
	return lists.Filter(t.ResourcesOf(relation.Offer.URL, relation.Consumer), func(r Resource) bool {
		return juju.MayAgree(r.endpoints[1], relation.Offered.Name)
	})
}

// PlannedRoutes lists the routes of the relations whose models do not both exist yet. Their controllers do.
func (t *Terraform) PlannedRoutes(graph *topology.Graph) []topology.ControllerPair {
	pairs := lists.Map(t.File.BetweenPlannedModels(), func(c terraform.Change[terraform.Relation]) topology.ControllerPair {
		return routeOf(graph, c.After)
	})
	return lists.Filter(lists.Distinct(pairs), func(pair topology.ControllerPair) bool { return pair.Consumer != pair.Offerer })
}

func routeOf(graph *topology.Graph, r *terraform.Relation) topology.ControllerPair {
	return topology.ControllerPair{
		Consumer: graph.Controllers[r.Model.Ref.Controller], Offerer: graph.Controllers[r.Offer.Model.Ref.Controller],
	}
}

// ResourcesOnRoute lists the integrations that take one of PlannedRoutes.
func (t *Terraform) ResourcesOnRoute(route topology.ControllerPair) []Resource {
	var resources []Resource
	for _, c := range t.File.BetweenPlannedModels() {
		if routeOf(t.After, c.After) == route.In(t.After) {
			resources = append(resources, Resource{Address: c.Address, Kind: RelationResource, Action: c.Action, Probable: true})
		}
	}
	return resources
}

// nameSAASesOfPlanned claims the SAAS of each relation that only something planned obstructs, since the name is
// known without the charm. A name that is taken gets its obstacle.
func (p *planner) nameSAASesOfPlanned() {
	claimed := map[juju.ApplicationRef]juju.OfferURL{}
	for _, saas := range p.SAAS() {
		claimed[juju.ApplicationRef{Model: saas.Model.Ref, Name: saas.Name}] = saas.Offer.URL
	}
	resolved := map[resourceKey]bool{}
	for _, relation := range p.Relations() {
		resolved[p.Terraform.keyOf(relation.Offer.URL, relation.Consumer)] = true
	}
	for _, o := range p.Obstacles {
		if o.Reason.Stage() == NamingSAAS {
			resolved[p.Terraform.keyOf(o.Offer, o.Consumer)] = true
		}
	}
	for _, offer := range p.Request.Offers {
		for _, want := range offer.Consumers {
			if resolved[p.Terraform.keyOf(offer.URL, want.Application)] {
				continue
			}
			name := juju.ApplicationRef{Model: want.Application.Model, Name: want.SAAS}
			at := requestEntry{offer: offer.URL, consumer: want.Application}
			if other, taken := claimed[name]; taken && other != offer.URL {
				p.block(at, NameOfOtherOffer{Name: want.SAAS, Other: other})
			} else if reason := p.nameInUse(name, offer.URL); reason != nil {
				p.block(at, reason)
			} else {
				claimed[name] = offer.URL
			}
		}
	}
}

// nameInUse says why a model cannot have a SAAS of that name for an offer. It is nil if it can.
func (p *planner) nameInUse(saas juju.ApplicationRef, url juju.OfferURL) Reason {
	model := p.graph.ModelNamed(saas.Model)
	if model == nil {
		return nil
	}
	if presence := model.ApplicationPresence(saas.Name); presence == state.Present || presence == state.Planned {
		return NameOfApplication{Name: saas.Name}
	}
	existing, exists := model.Status.Value.SAAS[saas.Name]
	offering := p.graph.ModelNamed(url.Model)
	var ties topology.Ties
	if offering != nil {
		ties = p.graph.Consumption(model, offering, url).Ties
	}
	switch ours := namesOf(notTerminated(ties.Ours)); {
	case !exists && len(ours) > 0:
		return ConsumedAlready{Requested: saas.Name, Names: ours}
	case !exists, ties.Tie(saas.Name) != topology.TieOther:
		return nil
	case offering == nil && existing.URL.Model.Name == url.Model.Name:
		return nil
	}
	return NameOfOtherOffer{Name: saas.Name, Other: existing.URL}
}

// PlannedApplications names those of a relation's two that Terraform will deploy, or give another charm.
func (r *Relation) PlannedApplications() []string {
	var planned []string
	if r.Model.ApplicationPresence(r.Consumer.Name) == state.Planned {
		planned = append(planned, r.Consumer.Name)
	}
	if r.Offer.Model.ApplicationPresence(r.Offer.Application) == state.Planned {
		planned = append(planned, r.Offer.Application)
	}
	return planned
}

// offeredByTerraform narrows what an offer could have to what it will have. Unlike apply, Terraform makes no offer
// and adds no endpoint for a relation's sake.
func offeredByTerraform(offer *Offer, request *manifest.OfferRequest, available []state.Endpoint) []state.Endpoint {
	names := append(state.EndpointNames(offer.Endpoints), request.Endpoints...)
	if len(state.MissingEndpoints(available, names)) > 0 {
		return available // the obstacle for the missing one then lists them all
	}
	return lists.Filter(available, func(e state.Endpoint) bool { return slices.Contains(names, e.Name) })
}
