package observe

import (
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ReadForSnapshot reads what a later request may need of each controller in scope, and no query names: its end of
// a route to or from a controller that the store lacks. Unless only offers are in scope it adds its users, and
// whether it has the cloud of each model that could be migrated to it. It gives all that has been read.
func (r *Reading) ReadForSnapshot() state.Estate {
	var clouds []string
	listUsers := false
	for _, c := range r.controllers {
		for _, m := range c.foundModels() {
			listUsers = listUsers || m.whollyInScope
			if m.whollyInScope && m.summary.Cloud != "" {
				clouds = append(clouds, m.summary.Cloud)
			}
		}
	}
	clouds = lists.Set(clouds)
	var mu sync.Mutex
	users := map[*controllerReader]map[string]state.User{}
	each(slices.Collect(maps.Values(r.controllers)), func(c *controllerReader) {
		if !c.inScope || !c.answers() {
			return
		}
		var reads sync.WaitGroup
		defer reads.Wait()
		reads.Go(c.readRouteEnd)
		reads.Go(func() { c.clouds.need(clouds...) })
		if login := c.login.get().Value; (listUsers || c.needsAllModels) && login.Superuser && !login.JAAS {
			// Without the list, each user stays unread.
			listed, _ := c.client.Users(c.ctx)
			mu.Lock()
			defer mu.Unlock()
			users[c] = listed
		}
	})
	estate := r.estate()
	for uuid, c := range r.controllers {
		addUsers(estate, uuid, users[c])
	}
	return estate
}

func (c *controllerReader) readRouteEnd() {
	var reads sync.WaitGroup
	defer reads.Wait()
	reads.Go(c.ownConfig.need)
	if c.stored.Tunnel.Configured() {
		reads.Go(c.service.need)
	}
	c.finishDials([]topology.Advertised{c.withAddresses().Advertised()}, true)
}

func addUsers(estate state.Estate, uuid juju.UUID, listed map[string]state.User) {
	if len(listed) == 0 {
		return
	}
	controller := estate.Controllers[uuid]
	users := map[string]state.Fact[state.User]{}
	for name, user := range listed {
		users[name] = state.Know(user)
	}
	maps.Copy(users, controller.Users)
	controller.Users, controller.UsersListed = users, true
	estate.Controllers[uuid] = controller
}
