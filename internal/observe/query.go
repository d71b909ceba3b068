package observe

import (
	"maps"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
)

// Query says what to read. Every controller that it names must be in the store,
// except that a request's offer on any other is passed over.
type Query struct {
	// Request names offers and relations, whether or not they exist. An entry with no URL names only its consumers.
	Request manifest.Request
	// OptionalOfferers lets a session answer for an offering controller that the store lacks, from the
	// SAASes for its offers. It is for what can be done from the consuming models alone.
	OptionalOfferers bool
	// Searches find more consumers for the request's offers.
	Searches []Search
	// Scopes name controllers, models and offers of which all that exists is wanted.
	// An offer leaves out the far ends of its model's other offers and SAASes.
	Scopes []juju.Scope
	// Routes name pairs of controllers to read as if a relation joined them.
	Routes []Route
	// MigrationTarget names a controller to read as the target of a migration.
	MigrationTarget MigrationTarget
	// OldControllers name those of which it is asked whether another still needs their redirects.
	OldControllers []string
	// OtherNames are of models that an earlier query has read.
	OtherNames []OtherName
	// Users are looked up on each controller that has an offer in scope, with KindUsers.
	Users []string
	Reach Reach
	// Kinds are read for the request's relations and for those in scope, each where it bears on them.
	Kinds state.Kind
}

// Search picks the consumers of an offer from the statuses of many models. They
// are read as if the request had named them, and each model that is searched
// has an entry in Estate.Targets under its full name.
type Search struct {
	// Offer is that of an entry in the request.
	Offer       juju.OfferURL
	Controllers []string
	// Model and Application may be called from several goroutines at once.
	// Application is not shown the units. It is nil in a search that only lists the models.
	Model       func(juju.ModelRef) bool
	Application func(state.Application) bool
}

// OtherName asks whether a controller has a name for another's model: it may show it too, or have had it.
type OtherName struct {
	Controller string
	Model      state.ModelSummary
}

// Route is the way from a consuming controller to an offering one, by their names in the store.
type Route struct{ Consumer, Offerer string }

// Reach says how far to read beyond the models that a query names.
type Reach int

// The values of Reach.
const (
	// NamedOnly reads no other model.
	NamedOnly Reach = iota
	// FarEnds also reads the models at the other end of each connection, and of each SAAS in scope.
	FarEnds
	// WholeStore also reads the status of every model that the store leads to.
	// Nothing less finds a SAAS that has no relation.
	WholeStore
)

// Controllers lists the names that the query uses, in the order in which they are given.
func (q Query) Controllers() []string {
	names := q.Request.Controllers()
	for _, search := range q.Searches {
		names = append(names, search.Controllers...)
	}
	for _, scope := range q.Scopes {
		names = append(names, scope.Model.Controller)
	}
	for _, route := range q.Routes {
		names = append(names, route.Consumer, route.Offerer)
	}
	names = append(names, q.MigrationTarget.Controller)
	for _, name := range q.OtherNames {
		names = append(names, name.Controller)
	}
	return lists.Filter(lists.Distinct(names), func(name string) bool { return name != "" })
}

// wantedOfModel is what a query asks of one model.
type wantedOfModel struct {
	offers    []manifest.OfferRequest
	consumers []juju.ApplicationRef
	// consumed are the offers that those consumers are to have.
	consumed []juju.OfferURL
	searches []Search
	// whole says that the model is a scope, or in one. scopedOffers are scopes by themselves.
	whole        bool
	scopedOffers []string
}

func (w *wantedOfModel) add(more wantedOfModel) {
	w.offers = append(w.offers, more.offers...)
	w.consumers = append(w.consumers, more.consumers...)
	w.consumed = append(w.consumed, more.consumed...)
	w.searches = append(w.searches, more.searches...)
	w.whole = w.whole || more.whole
	w.scopedOffers = append(w.scopedOffers, more.scopedOffers...)
}

func (w *wantedOfModel) inScope() bool { return w.whole || len(w.scopedOffers) > 0 }

// wantedOfController is what a query asks of one controller, before its models are known.
type wantedOfController struct {
	models map[juju.ModelRef]*wantedOfModel
	// searches holds each search under the name that it uses for the controller.
	searches map[string][]Search
	// whole says that the controller is a scope, and inScope that it has or is one.
	whole, inScope bool
	// mayOffer and mayConsume say that a route may end or begin here. They only start reads early.
	mayOffer, mayConsume bool
}

func (w *wantedOfController) model(ref juju.ModelRef) *wantedOfModel {
	if w.models[ref] == nil {
		w.models[ref] = &wantedOfModel{}
	}
	return w.models[ref]
}

func (w *wantedOfController) refs() []juju.ModelRef {
	return lists.Sorted(maps.Keys(w.models), juju.ModelRef.Compare)
}

// searchesOf lists the searches that reach a model, and the names that they have for it.
func (w *wantedOfController) searchesOf(model state.ModelSummary) (searches []Search, refs []juju.ModelRef) {
	for name, candidates := range w.searches {
		ref := model.Ref
		ref.Controller = name
		for _, search := range candidates {
			if search.Model(ref) {
				searches = append(searches, search)
				refs = append(refs, ref)
			}
		}
	}
	return searches, refs
}

// splitQuery gives an entry for each controller that the query names.
func (r *Reading) splitQuery(query Query) map[*controllerReader]*wantedOfController {
	wanted := map[*controllerReader]*wantedOfController{}
	of := func(name string) *wantedOfController {
		c := r.controller(name)
		if wanted[c] == nil {
			wanted[c] = &wantedOfController{models: map[juju.ModelRef]*wantedOfModel{}, searches: map[string][]Search{}}
		}
		return wanted[c]
	}
	route := func(consumer, offerer string) {
		if from, to := of(consumer), of(offerer); from != to {
			from.mayConsume, to.mayOffer = true, true
		}
	}
	for _, offer := range query.Request.Offers {
		offering := offer.URL.Model
		of(offering.Controller).model(offering).add(wantedOfModel{offers: []manifest.OfferRequest{offer}})
		for _, consumer := range offer.Consumers {
			consuming := consumer.Application.Model
			model := of(consuming.Controller).model(consuming)
			model.consumers = append(model.consumers, consumer.Application)
			model.consumed = append(model.consumed, offer.URL)
			route(consuming.Controller, offering.Controller)
		}
	}
	for _, search := range query.Searches {
		for _, name := range search.Controllers {
			of(name).searches[name] = append(of(name).searches[name], search)
			if search.Application != nil {
				route(name, search.Offer.Model.Controller)
			}
		}
	}
	for _, scope := range query.Scopes {
		controller := of(scope.Model.Controller)
		controller.inScope = true
		switch {
		case scope.Model.Name == "":
			controller.whole = true
		case scope.Offer == "":
			controller.model(scope.Model).whole = true
		default:
			controller.model(scope.Model).add(wantedOfModel{scopedOffers: []string{scope.Offer}})
		}
	}
	for _, pair := range query.Routes {
		route(pair.Consumer, pair.Offerer)
	}
	// All the names that the store lacks have gone here.
	delete(wanted, nil)
	return wanted
}
