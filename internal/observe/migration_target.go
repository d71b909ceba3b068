package observe

import (
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// MigrationTarget names a controller to which the models in scope may be migrated. The zero value names none.
// It is asked for what they would need there: their clouds, their members and their secret backends.
type MigrationTarget struct {
	Controller string
	// Users are looked up on the controller too.
	Users []string
}

func (q *queryReader) readMigrationTarget() {
	target := q.controller(q.query.MigrationTarget.Controller)
	if target == nil {
		return
	}
	q.open[target]()
	if !target.answers() {
		return
	}
	var reads sync.WaitGroup
	defer reads.Wait()
	reads.Go(target.secretBackends.need)
	reads.Go(func() { target.users.need(q.query.MigrationTarget.Users...) })
	for source := range q.wanted {
		moving := lists.Filter(q.open[source](), func(m *modelReader) bool {
			return m.listed && !m.summary.IsController && q.wantedOfModel(m).whole
		})
		for _, m := range moving {
			reads.Go(target.clouds.at(m.summary.Cloud).need)
			if catalog.NeedsCharmManifests(target.login.get().Value.Version) {
				reads.Go(m.readCharmsNotFromCharmhub)
			}
			reads.Go(func() { target.users.need(slices.Collect(maps.Keys(m.members.get().Value))...) })
		}
		// A model's own setting takes a connection to it, and can matter only where a backend has been added.
		if len(moving) > 0 && slices.ContainsFunc(source.secretBackends.get().Value, isAdded) {
			reads.Go(func() { lists.InParallel(moving, func(m *modelReader) { m.secretBackend.need() }) })
		}
	}
}

// readCharmsNotFromCharmhub needs the status that an earlier query has read.
func (m *modelReader) readCharmsNotFromCharmhub() {
	m.charms.need(m.currentStatus().Value.NotFromCharmhub()...)
}

func isAdded(backend state.SecretBackend) bool {
	return backend.Endpoint != "" || backend.Type == "vault"
}
