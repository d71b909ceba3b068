package check

import (
	"fmt"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// judgeOneHost judges a route that works only if this host routes the cluster IP to LXD. Tutorials
// and CI run so. Reading a secret takes a dial of its own, which has been reported to fail there.
func judgeOneHost(r usedRoute) routeFinding {
	// A healthy relation has read whatever secret it needs.
	unproven := lists.Filter(r.relations, func(relation *plan.Relation) bool {
		return isNew(relation) || relation.Link().Assess().Health != topology.HealthOK
	})
	always := lists.Filter(unproven, offeredSecretsAre(catalog.Always))
	sometimes := lists.Filter(unproven, offeredSecretsAre(catalog.Sometimes))
	switch doomed := lists.Filter(always, isNew); {
	case len(doomed) > 0:
		return oneHostDoubt(r, Fail, doomed, "passes")
	case len(always) > 0:
		return oneHostDoubt(r, Warn, always, "passes")
	case len(sometimes) > 0 && !r.Connected:
		return oneHostDoubt(r, Warn, sometimes, "may pass")
	}
	return newRouteFinding(r, Pass, ByClient, consumersThen(
		"runs on LXD and the cluster IP %s answers this client, so one host probably routes between them",
		addressList(r.Best())))
}

func oneHostDoubt(r usedRoute, status Status, relations []*plan.Relation, verb string) routeFinding {
	f := newRouteFinding(usedRoute{r.Route, relations}, status, ByClient, func(consumers string) string {
		return fmt.Sprintf("controller %s runs on Kubernetes with %s, "+
			"which %s can use only if this host routes %s to LXD",
			r.Offerer.Name, describeService(r.Offerer), consumers, addressList(r.Best()))
	})
	f.Why = fmt.Sprintf("It probably does, since that address answers here. But %s %s a secret, "+
		"and reading one has been "+
		"reported to fail in this layout after the relation had formed. The addresses given are %s.",
		interfacesOf(relations), verb, describeAddresses(r.Addresses))
	f.Fixes = append(probeFixes(r.Route), exposeControllerFixes(r.Offerer)...)
	return f
}
