package check

import (
	"fmt"
	"net/netip"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

func (p linkEnds) inError(s symptom) symptom {
	text := s.seen
	for _, c := range p.link.Connections() {
		text += " " + c.Message
	}
	before, _, refused := strings.Cut(text, " not in firewall whitelist")
	if !refused {
		return s
	}
	s.why = fmt.Sprintf("The allow-list of %s does not cover the subnet that the consumer announced.", p.link.URL.Model)
	s.fix = []string{advice("Add the subnet to saas-ingress-allow in %s, or remove the relation and make it again with an admitted --via.", p.link.URL.Model)}
	subnet, err := netip.ParsePrefix(before[strings.LastIndexByte(before, ' ')+1:])
	if err == nil && len(p.far.model.IngressAllow.Value) > 0 {
		s.fix = []string{advice("Remove the relation and make it again with an admitted --via, or admit the subnet:"), admit(p.far.model, []netip.Prefix{subnet})}
	}
	return s
}

// secretTrouble adds what is known to break a hook that reads a secret. Of an
// interface that is not known to carry one, it says only what was seen to be wrong.
func (p linkEnds) secretTrouble(s symptom) symptom {
	carries, warnings := sharesSecrets(p.far.endpoint.Interface), p.skew()
	// Without the offering model its release is not known, and may have secrets.
	possible := haveSecrets(p.near.model, p.far.model) || p.far.model.Release() == (juju.Version{}) && p.near.model.Release().AtLeast(3, 1)
	b, _, read := backendOf(p.far.model)
	cutOff := possible && read && b.reach(p.far.model, p.near.model) == outside
	switch {
	case possible && carries && p.far.endpoint.Role == state.Requirer:
		s.why = fmt.Sprintf("The likely cause is that %s owns the credentials and is on the consuming side. %s", p.near.name, onlyOfferingShares)
		s.fix = []string{swapAdvice, xrel("plan", p.near.String(), p.far.String())}
	case cutOff && carries:
		s.why = fmt.Sprintf("The likely cause is that %s keeps its secrets in %s, which the unit cannot reach.", p.far.model.Ref, b)
		s.fix = moveSecrets(p.far.model, b)
	case cutOff:
		s.why += fmt.Sprintf(" If the charm reads a secret: %s keeps those in %s, which the unit cannot reach.", p.far.model.Ref, b)
	case len(warnings) > 0:
		s.why, s.fix = fmt.Sprintf("It may matter that %s. %s", warnings[0].Detail, warnings[0].Why), warnings[0].Fix
	case possible && carries && !read && p.far.model.Listed && p.far.model.SecretBackend.Err() == nil:
		s.why = fmt.Sprintf("Credentials for %s come as a secret, which the unit may be unable to read.", p.far.endpoint.Interface)
		s.fix = []string{advice("This checks the secret backend, and changes nothing:"), xrel("plan", p.link.URL.String()+":"+p.far.endpoint.Name, p.near.String())}
	case possible && carries:
		s.why += " If the log speaks of sharing consumer secrets, the charm needs another revision: only the offering side may share one."
		if read && b.endpoint != "" {
			s.why += fmt.Sprintf(" If it shows a failed dial, the unit cannot reach the offering model's secrets, in %s.", b)
		}
	}
	return s
}

func (p linkEnds) skew() []Finding {
	if p.far.model.Release() == (juju.Version{}) {
		return nil
	}
	return skew(releaseOf(p.far.model), releaseOf(p.near.model))
}
