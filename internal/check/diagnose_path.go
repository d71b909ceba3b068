package check

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
)

// noPath explains a SAAS that cannot connect. Its status has no code, only the
// dialler's words. Either model may be nil; standing says that the SAAS is to stay.
func noPath(consuming, offering *juju.Model, here juju.ModelRef, url juju.OfferURL, saas juju.SAAS, standing bool) symptom {
	from, to := here.Controller, url.Model.Controller
	s := symptom{seen: fmt.Sprintf("controller %s cannot reach %s: %s", from, to, saas.Message)}
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(saas.Message, word) })
	}
	var r *route
	if consuming != nil && offering != nil && offering.Controller.Err == nil {
		r = between(consuming, offering, offering.Advertised(url.Name), nil)
	}
	switch {
	case says("Forbidden", "proxyconnect", "Proxy Authentication Required", "Bad Gateway"):
		s.why = "That answer comes from an HTTP proxy between the two controllers."
		s.fix = []string{advice("Let the proxy pass Juju's API port, or add the addresses of %s to juju-no-proxy in %s:controller.", to, from)}
		if r != nil && r.from.Own != nil {
			if f := proxyVerdict(r.from, []*juju.Model{r.from.Own, consuming}, []*route{r}); f.Status == Warn {
				s.fix = f.Fix
			}
		}
	case says("x509:"):
		s.why = "The offering controller's certificate cannot be verified: it was given with no CA certificate, or something else answers at its address."
		s.fix = []string{advice("On JAAS, ask its operators to register a public DNS name for the controller, or to upgrade JIMM. Then consume afresh.")}
	case says("redirection"):
		s.why = "The offering model has moved to another controller, and the consuming one has not followed."
		s.fix = append([]string{advice("Upgrade %s to its latest patch release. Failing that, name the new controller:", from)}, replaceSAAS(here, saas.Name, nil)...)
	case r == nil:
		s.why = fmt.Sprintf("This client cannot reach %s either, or does not know it. It may be down or gone.", to)
		s.fix = []string{advice("If it is gone for good, remove the SAAS. If Juju cannot, consume its successor under another name."), inModel(here, "remove-saas", saas.Name)}
	default:
		s.why, s.fix = r.blame(offering)
		if standing {
			s.fix = slices.Concat(s.fix, []string{advice("A new address reaches %s only with the next consume.", from)},
				replaceSAAS(here, saas.Name, consuming.Status.Value.RelationsOf(saas.Name, "")))
		}
	}
	return s
}

// blame says why a route that has been seen to fail does so.
func (r *route) blame(offering *juju.Model) (why string, fix []string) {
	public, stored := r.to.Config.Value.PublicDNSAddress, storedFor(r.from, offering)
	switch best, _ := r.best(); {
	case public != "" && stored.Known && !slices.Contains(stored.Value.Addresses, public):
		return fmt.Sprintf("%s has stored %s for it, without its public address %s, which juju consume leaves out on most releases.",
			r.from.Name, juju.List(juju.Set(stored.Value.Addresses)), public), nil
	case len(r.addresses) == 0:
		return "Only the consuming controller dials, and this client's own connection says nothing of that path.", publishAddress(r.to)
	case best <= doubtful && !r.to.Config.Known:
		return fmt.Sprintf("Unless it has a public-dns-address, %s advertises only %s.", r.to.Name, r.describe()), publishAddress(r.to)
	case best <= doubtful:
		return fmt.Sprintf("%s advertises only %s.", r.to.Name, r.describe()), publishAddress(r.to)
	}
	return fmt.Sprintf("Nothing is wrong with the kind of address (%s), so a firewall, a route or DNS is in the way.", r.describe()),
		append([]string{advice("Open port %s of %s to %s; plan --probe tests that path. Or:", apiPort(r.to), r.to.Name, r.from.Name)}, publishAddress(r.to)...)
}
