package world

import (
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/naming"
)

// proxy stands in an offering model for one consuming application, whichever of the model's offers that uses.
// It lasts as long as it has a relation.
type proxy struct {
	Participant
	// consumeVersion is that of the SAAS whose relation made the proxy.
	consumeVersion int
}

// nextConsumeVersion counts the SAASes that the model has ever had for an offer. No call shows the number.
func (m *Model) nextConsumeVersion(offerUUID string) int {
	if m.consumeVersions == nil {
		m.consumeVersions = map[string]int{}
	}
	m.consumeVersions[offerUUID]++
	return m.consumeVersions[offerUUID]
}

// proxyFor gives the proxy under which a relation registers. Before 4.0, a higher consume version destroys
// the old proxy by force, and with it the application's relations to every other offer of this model.
func (m *Model) proxyFor(sourceUUID, consumer string, consumeVersion int) *proxy {
	name := "remote-" + strings.ReplaceAll(naming.UUIDOf(sourceUUID, consumer), "-", "")
	if old := m.proxies[name]; old != nil && len(old.Relations) > 0 {
		if old.consumeVersion >= consumeVersion || m.IsJuju4() || m.building {
			return old
		}
		for _, r := range old.Relations {
			r.depart(true)
		}
	}
	if m.proxies == nil {
		m.proxies = map[string]*proxy{}
	}
	m.proxies[name] = &proxy{Participant{Name: name, Model: m}, consumeVersion}
	return m.proxies[name]
}

// suspendedLeftover is the connection that a suspended relation left behind, if a new relation has its key.
// Juju takes that one up again in place of making another.
func (p *proxy) suspendedLeftover(o *Offer, offered End, far Endpoint) *Relation {
	i := slices.IndexFunc(p.Relations, func(r *Relation) bool {
		sameKey := r.Local().Endpoint.Name == offered.Endpoint.Name && r.Own(&p.Participant).Endpoint.Name == far.Name
		return r.Offer == o && sameKey && r.Suspended && !r.dying && r.Counterpart != nil && r.Counterpart.gone
	})
	if i < 0 {
		return nil
	}
	return p.Relations[i]
}
