package observe

import (
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// MigrationTarget names a controller to which a model may be migrated. The zero value names none.
type MigrationTarget struct {
	Controller string
	// Model must be in the query's scope. If it is given, the controller is asked
	// for what the model would need there: its cloud, its members and secret backends.
	Model juju.ModelRef
	// Users are looked up on the controller too.
	Users []string
}

func (q *queryReader) readMigrationTarget() {
	wanted := q.query.MigrationTarget
	target := q.controller(wanted.Controller)
	if target == nil {
		return
	}
	q.open[target]()
	moving := q.modelNamed(wanted.Model)
	if !target.answers() || moving == nil || !moving.listed {
		return
	}
	var reads sync.WaitGroup
	defer reads.Wait()
	reads.Go(target.secretBackends.need)
	reads.Go(target.clouds.at(moving.summary.Cloud).need)
	reads.Go(moving.secretBackend.need)
	users := slices.Clone(wanted.Users)
	for member := range moving.members.get().Value {
		users = append(users, member)
	}
	target.users.need(lists.Set(users)...)
}
