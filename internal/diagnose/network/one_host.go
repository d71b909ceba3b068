package network

import (
	"fmt"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/diagnose/secrets"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
)

// JudgeOneHost judges a route that works only if this host routes the cluster IP to LXD. Tutorials
// and CI run so. Reading a secret takes a dial of its own, which has been reported to fail there.
func JudgeOneHost(r UsedRoute) RouteFinding {
	// A healthy relation has read whatever secret it needs.
	unproven := lists.Filter(r.Relations, plan.IsUnproven)
	always := lists.Filter(unproven, secrets.OfferedAre(catalog.Always))
	sometimes := lists.Filter(unproven, secrets.OfferedAre(catalog.Sometimes))
	switch doomed := lists.Filter(always, plan.IsNew); {
	case len(doomed) > 0:
		return oneHostDoubt(r, finding.Fail, doomed, "passes")
	case len(always) > 0:
		return oneHostDoubt(r, finding.Warn, always, "passes")
	case len(sometimes) > 0 && !r.Connected:
		return oneHostDoubt(r, finding.Warn, sometimes, "may pass")
	}
	return NewRouteFinding(r, finding.Pass, finding.ByClient, ConsumersThen(
		"runs on LXD and the cluster IP %s answers this client, so one host probably routes between them",
		AddressList(r.Best())))
}

func oneHostDoubt(r UsedRoute, status finding.Status, relations []*plan.Relation, verb string) RouteFinding {
	f := NewRouteFinding(UsedRoute{r.Route, relations}, status, finding.ByClient, func(consumers string) string {
		return fmt.Sprintf("controller %s runs on Kubernetes with %s, "+
			"which %s can use only if this host routes %s to LXD",
			r.Offerer.Name, DescribeService(r.Offerer), consumers, AddressList(r.Best()))
	})
	f.Why = fmt.Sprintf("That route probably exists. But %s %s a secret, "+
		"and reading one over such a route has been reported to fail. The consumer is given only %s.",
		secrets.InterfacesOf(relations), verb, DescribeAddresses(r.Addresses))
	f.Fixes = append(ProbeFixes(r.Route), ExposeControllerFixes(r.Offerer)...)
	return f
}
