package observe

import (
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// Arrival names a controller to which a model may be migrated. The zero value names none.
type Arrival struct {
	Controller string
	// Model must be in the query's scope. If it is given, the controller is asked
	// for what the model would need there: its cloud, its members and secret backends.
	Model juju.ModelRef
	// Users are looked up on the controller too.
	Users []string
}

func (q *queryReader) readArrival() {
	arrival := q.query.Arrival
	target := q.controller(arrival.Controller)
	if target == nil {
		return
	}
	q.open[target]()
	moving := q.modelNamed(arrival.Model)
	if !target.answers() || moving == nil || !moving.listed {
		return
	}
	var reads sync.WaitGroup
	defer reads.Wait()
	reads.Go(target.secretBackends.need)
	reads.Go(target.clouds.at(moving.summary.Cloud).need)
	reads.Go(moving.secretBackend.need)
	users := slices.Clone(arrival.Users)
	for member := range moving.members.get().Value {
		users = append(users, member)
	}
	target.users.need(lists.Set(users)...)
}
