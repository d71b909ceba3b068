package observe

import (
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ReadForSnapshot reads what a later request may need of each controller in scope, and no query names: its end of
// a route to or from a controller that the store lacks. Unless only offers are in scope it adds its users, and
// what the forecast of a migration needs of the models' clouds and charms. It gives all that has been read.
func (r *Reading) ReadForSnapshot() state.Estate {
	controllers := slices.Collect(maps.Values(r.controllers))
	models := lists.FlatMap(controllers, (*controllerReader).foundModels)
	whole := lists.Filter(models, func(m *modelReader) bool { return m.whollyInScope })
	clouds := lists.Set(lists.Map(whole, func(m *modelReader) string { return m.summary.Cloud }))
	clouds = lists.Filter(clouds, func(name string) bool { return name != "" })
	lists.InParallel(whole, (*modelReader).readCharmsNotFromCharmhub)
	canMigrate := func(m *modelReader) bool { return !m.summary.IsController }
	movable := lists.FlatMap(lists.Filter(whole, canMigrate), (*modelReader).hosted)
	lists.InParallel(controllers, func(c *controllerReader) {
		if !c.inScope || !c.answers() {
			return
		}
		var reads sync.WaitGroup
		defer reads.Wait()
		reads.Go(c.ownConfig.need)
		reads.Go(c.readService)
		reads.Go(func() { c.readRedirects(c.notListed(movable)) })
		reads.Go(func() { c.clouds.need(clouds...) })
		if login := c.login.get().Value; (len(whole) > 0 || c.needsAllModels) && login.Superuser && !login.JAAS {
			reads.Go(c.allUsers.need)
		}
		c.finishDials([]topology.Advertised{c.withAddresses().Advertised()}, true)
	})
	return r.estate()
}
