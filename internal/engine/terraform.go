package engine

import (
	"context"
	"reflect"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

// Terraform is a plan or a state of Terraform's. As an Intent it is only ever reviewed.
type Terraform struct {
	File  *terraform.File
	Given terraform.Controllers
	// Known lists the controllers on which a model may be. Cached is what the client store last saw on them.
	Known  []string
	Cached []state.ModelSummary

	Ignore []manifest.CheckID
	Probe  bool
}

// Plan reads on the strength of the store's cache, since to list the models first would take as long again.
// Only the controllers' own lists decide where a model is.
func (t Terraform) Plan(r *Reading) (*plan.Plan, error) {
	if err := t.File.CheckVias(); err != nil {
		return nil, InputError{err}
	}
	t.File.Place(t.Given, t.inOrder(t.Cached))
	guess, err := t.additions()
	if err != nil {
		return nil, err
	}
	if err := t.place(r, guess); err != nil {
		return nil, err
	}
	query, err := t.additions()
	if err == nil && !reflect.DeepEqual(query, guess) {
		err = r.read(query)
	}
	if err == nil && t.followMigrations(r) {
		if query, err = t.additions(); err == nil {
			err = r.read(query)
		}
	}
	if err == nil {
		err = t.readRemovals(r)
	}
	if err == nil {
		err = unanswered(r.graph, query.Controllers())
	}
	if err != nil {
		return nil, err
	}
	planned, err := plan.MakeTerraform(t.File, t.Ignore, r.graph)
	return planned, inputError(err)
}

// Question is never asked.
func (Terraform) Question() string { return "" }

// Judge has the checks see the models as the plan's new relations will find them.
func (Terraform) Judge(_ *topology.Graph, p *plan.Plan) []finding.Finding {
	return check.Run(p.Terraform.After, p)
}

func (t Terraform) additions() (observe.Query, error) {
	request, err := t.File.Request(t.File.Relations)
	if err != nil {
		return observe.Query{}, InputError{err}
	}
	query := Relate{Request: request, Probe: t.Probe}.query()
	query.OptionalOfferers = false
	for _, c := range t.File.BetweenPlannedModels() {
		route := observe.Route{Consumer: c.After.Model.Ref.Controller, Offerer: c.After.Offer.Model.Ref.Controller}
		if route.Consumer != route.Offerer && !slices.Contains(query.Routes, route) {
			query.Routes = append(query.Routes, route)
		}
	}
	return query, nil
}

func (t Terraform) followMigrations(r *Reading) bool {
	return t.File.FollowMigrations(func(ref juju.ModelRef) juju.ModelRef { return r.graph.Targets[ref].NowAt })
}

// inOrder puts the models of the controllers that the operator named first.
func (t Terraform) inOrder(models []state.ModelSummary) []state.ModelSummary {
	given := t.Given.Names()
	return lists.PassingFirst(models, func(m state.ModelSummary) bool { return slices.Contains(given, m.Ref.Controller) })
}

// place answers a query, and finds the file's models. It turns to the other controllers only for one that is missing.
func (t Terraform) place(r *Reading, query observe.Query) error {
	uuids := t.File.UUIDs()
	query.Searches = listing(t.likelyControllers(uuids))
	err := r.read(query)
	if err == nil && !listsAll(r.graph, uuids) {
		err = r.listModels(t.Known)
	}
	if err != nil {
		return err
	}
	needed := t.Given.Names()
	if !listsAll(r.graph, uuids) {
		// One that does not answer may have the model.
		needed = slices.Concat(needed, t.Known)
	}
	t.File.Place(t.Given, t.inOrder(listedModels(r.graph)))
	return unanswered(r.graph, needed)
}

// likelyControllers lists those that are named, or that had one of the models. If nothing points to some model's
// controller, all would be asked next anyway.
func (t Terraform) likelyControllers(uuids []juju.UUID) []string {
	cached := map[juju.UUID][]string{}
	for _, model := range t.Cached {
		cached[model.UUID] = append(cached[model.UUID], model.Ref.Controller)
	}
	likely := t.Given.Names()
	for _, uuid := range uuids {
		if cached[uuid] == nil && t.Given.Default == "" {
			return lists.Distinct(append(likely, t.Known...))
		}
		likely = append(likely, cached[uuid]...)
	}
	return lists.Distinct(likely)
}

// listedModels has those of a JAAS first, since a model that it shows is managed through it.
func listedModels(graph *topology.Graph) []state.ModelSummary {
	controllers := lists.PassingFirst(graph.DistinctControllers(), func(c *topology.Controller) bool { return c.JAAS })
	return lists.FlatMap(controllers, func(c *topology.Controller) []state.ModelSummary { return c.Models.Value })
}

// listsAll reports whether each of the models is listed by a controller that was read.
func listsAll(graph *topology.Graph, models []juju.UUID) bool {
	return !slices.ContainsFunc(models, func(uuid juju.UUID) bool { return len(graph.ModelNames()[uuid]) == 0 })
}

// readRemovals reads the models from which something is taken, with their consumers.
func (t Terraform) readRemovals(reading *Reading) error {
	removals := lists.Filter(t.File.Removals(), func(r terraform.Removal) bool { return r.Model.Placed() })
	query := observe.Query{Reach: observe.FarEnds, Kinds: state.KindModelConfig}
	for _, r := range removals {
		query.Scopes = append(query.Scopes, juju.Scope{Model: r.Model.Ref})
	}
	for _, r := range t.File.Revocations() {
		if r.Offer.Model.Placed() {
			query.Scopes = append(query.Scopes, juju.Scope{Model: r.Offer.Model.Ref, Offer: r.Offer.Name})
			query.Kinds |= state.KindUsers
		}
	}
	for _, w := range t.File.Withdrawals() {
		if w.Model.Ref.Controller != "" {
			query.Scopes = append(query.Scopes, w.Scope())
			query.Kinds |= state.KindUsers
		}
	}
	for _, c := range terraform.Destroyed(t.File.Relations) {
		if c.Before.Model.Placed() {
			query.Request.Offers = append(query.Request.Offers, consumedBy(juju.OfferURL{}, c.Before.ConsumerRef()))
		}
	}
	if query.Scopes = lists.Distinct(query.Scopes); len(query.Scopes)+len(query.Request.Offers) == 0 {
		return nil
	}
	if err := reading.read(query); err != nil {
		return err
	}
	losesOffer := func(r terraform.Removal) bool {
		model := reading.graph.ModelNamed(r.Model.Ref)
		if model == nil {
			return false
		}
		return len(model.OffersOf(r.Name)) > 0 || r.Thing != terraform.AnApplication && len(model.Offers.Value) > 0
	}
	if slices.ContainsFunc(removals, losesOffer) {
		// A relation that the offer does not list, and a SAAS with no relation, show only in their own models.
		if err := reading.read(observe.Query{Reach: observe.WholeStore}); err != nil {
			return err
		}
	}
	return unanswered(reading.graph, query.Controllers())
}

// TerraformStatus is Status for the relations of a state.
func (s *Session) TerraformStatus(ctx context.Context, t Terraform) (*survey.Survey, error) {
	r := s.begin(ctx)
	defer r.close()
	if err := t.place(r, observe.Query{}); err != nil {
		return nil, err
	}
	request, err := t.readStatus(r)
	if err == nil && t.followMigrations(r) {
		request, err = t.readStatus(r)
	}
	if err != nil {
		return nil, err
	}
	return survey.OfTerraform(r.graph, t.File, request), nil
}

func (t Terraform) readStatus(r *Reading) (manifest.Request, error) {
	request, err := t.File.Request(t.File.Relations)
	if err != nil {
		return request, InputError{err}
	}
	return request, r.readStatusOf(request)
}
