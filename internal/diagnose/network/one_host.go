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
func JudgeOneHost(r UsedRoute, consumers string) finding.Finding {
	// A healthy relation has read whatever secret it needs.
	unproven := lists.Filter(r.Relations, plan.IsYetToWork)
	always := lists.Filter(unproven, secrets.OfferedAre(catalog.Always))
	sometimes := lists.Filter(unproven, secrets.OfferedAre(catalog.Sometimes))
	status, verb := finding.Warn, "passes"
	switch added := lists.Filter(always, plan.IsNew); {
	case len(added) > 0:
		status, r.Relations = finding.Fail, added
	case len(always) > 0:
		r.Relations = always
	case len(sometimes) > 0 && !r.Connected:
		verb, r.Relations = "may pass", sometimes
	default:
		return r.Finding(finding.Pass, finding.ByClient,
			"%s runs on LXD and the cluster IP %s answers this client, so one host probably routes between them",
			consumers, AddressList(r.Best()))
	}
	f := r.Finding(status, finding.ByClient, "%s, which %s can use only if this host routes %s to LXD",
		RunsOnKubernetes(r.Offerer), consumers, AddressList(r.Best()))
	f.Why = fmt.Sprintf("That route probably exists. But %s %s a secret, "+
		"and reading one over such a route has been reported to fail. The consumer is given only %s.",
		secrets.InterfacesOf(r.Relations), verb, DescribeAddresses(r.Addresses))
	f.Fixes = append(ProbeFixes(r.Route), ExposeControllerFixes(r.Offerer)...)
	return f
}
