package observe

import (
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
	// Application is not shown the units.
	Model       func(juju.ModelRef) bool
	Application func(state.Application) bool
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
	return lists.Filter(lists.Distinct(names), func(name string) bool { return name != "" })
}
