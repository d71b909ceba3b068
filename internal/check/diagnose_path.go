package check

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// noPath explains a SAAS that cannot connect. Its status has no code, only the
// dialler's words. standing says that the SAAS is to stay, and
// then consuming is not nil; otherwise either model may be.
func noPath(consuming, offering *topology.Model, here juju.ModelRef, url juju.OfferURL, saas state.SAAS, standing bool) symptom {
	from, to := here.Controller, url.Model.Controller
	s := symptom{seen: fmt.Sprintf("controller %s cannot reach %s: %s", from, to, saas.Message)}
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(saas.Message, word) })
	}
	if record, found := badRecord(saas.Message, from); found {
		s.why, s.fix = record.why, record.fix
		return s
	}
	var r *route
	if consuming != nil && offering != nil && offering.Controller.Err() == nil {
		r = between(consuming, offering, offering.Advertised(url.Name))
	}
	var replace []string
	if standing {
		replace = withheld(replaceSAAS(here, saas.Name, consuming.Status.Value.RelationsOf(saas.Name, ""))...)
	}
	switch {
	case says("Forbidden", "proxyconnect", "Proxy Authentication Required", "Bad Gateway"):
		s.why = "That answer comes from an HTTP proxy between the two controllers."
		s.fix = []string{advice("Let the proxy pass Juju's API port, or add the addresses of %s to juju-no-proxy in %s:controller.", to, from)}
		if r != nil && r.from.Own != nil {
			if f := proxyVerdict(r.from, []*topology.Model{r.from.Own, consuming}, []*route{r}); f.Status == Warn {
				s.fix = f.Fix
			}
		}
	case says("x509:"):
		s.why = "The offering controller's certificate cannot be verified: it was given with no CA certificate, or something else answers at its address."
		s.fix = []string{advice("On JAAS, ask its operators to register a public DNS name for the controller, or to upgrade JIMM. Then consume afresh.")}
	case says("redirection"):
		s.why = "The offering model has moved to another controller, and the consuming one has not followed."
		s.fix = append([]string{advice("Upgrade %s to its latest patch release. Failing that, consume the offer from its new controller.", from)}, replace...)
	case r == nil:
		s.why = fmt.Sprintf("This client cannot reach %s either, or does not know it. It may be down or gone.", to)
		s.fix = []string{advice("Ask whoever runs %s. If it is gone for good, remove the SAAS; if Juju cannot, consume its successor under another name.", to)}
	default:
		var readdress bool
		if s.why, s.fix, readdress = r.blame(offering); readdress && standing {
			s.fix = slices.Concat(s.fix, []string{advice("A new address reaches %s only when it next consumes an offer of %s, in any model. If there is none to consume:", from, to)}, replace)
		}
	}
	return s
}

// blame says why a route that has been seen to fail does so, and whether only another address can mend it.
func (r *route) blame(offering *topology.Model) (why string, fix []string, readdress bool) {
	public, stored := r.to.Config.Value.PublicDNSAddress, storedFor(r.from, offering)
	switch best, _ := r.best(); {
	case public != "" && stored.Known() && !slices.Contains(stored.Value.Addresses, public):
		return fmt.Sprintf("%s has stored %s for it, without its public address %s, which juju consume leaves out on most releases and juju-xrel passes on.",
			r.from.Name, prose.List(lists.Set(stored.Value.Addresses)), public), nil, true
	case len(r.addresses) == 0:
		return "Only the consuming controller dials, and this client's own connection says nothing of that path.", publishAddress(r.to), false
	case best <= doubtful && !r.to.Config.Known():
		return fmt.Sprintf("Unless it has a public-dns-address, %s advertises only %s.", r.to.Name, r.describe()), publishAddress(r.to), true
	case best <= doubtful:
		return fmt.Sprintf("%s advertises only %s.", r.to.Name, r.describe()), publishAddress(r.to), true
	}
	return fmt.Sprintf("Nothing is wrong with the kind of address (%s), so a firewall, a route or DNS is likely in the way.", r.describe()),
		[]string{advice("Open port %s of %s to %s. To test that path, use plan --probe.", apiPort(r.to), r.to.Name, r.from.Name)}, false
}

// badRecord recognises faults in a consuming controller's records of other
// controllers. Juju gives them no code of their own.
func badRecord(message, controller string) (symptom, bool) {
	switch {
	case strings.Contains(message, "expected 1 controller with model"):
		return symptom{
			why: fmt.Sprintf("%s still ties the offering model to the controller that it was migrated from.", controller),
			fix: []string{advice("Upgrade the consuming controller to its latest patch release, then run this again:"), "# " + onController(controller, "upgrade-controller")},
		}, true
	case strings.Contains(message, `refcount "controller#`):
		return symptom{
			why: fmt.Sprintf("%s has lost its record of the offering controller, and no client can mend that.", controller),
			fix: []string{advice("Leave the SAAS, and consume its successor under another name (--saas).")},
		}, true
	}
	return symptom{}, false
}
