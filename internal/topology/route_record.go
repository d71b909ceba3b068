package topology

import (
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Record is what a consuming controller has stored about an offering one. All its
// models share it, every consume overwrites it, and every new dial goes by it.
type Record struct {
	// Stored is NotFound if the consuming controller has no record.
	Stored    state.Fact[state.ExternalController]
	Addresses []RouteAddress
	// Outlook is that of the best stored address.
	Outlook Outlook
	// OtherCA says that the stored CA certificate is not the one that the controller gives today.
	OtherCA bool
	// Outdated says that no stored address is one that the controller gives today.
	Outdated bool
	// Unadvertised lists the stored addresses that may work, and that a consume would lose for good.
	Unadvertised []RouteAddress
}

// Record gives the record by which the consuming controller reaches a model of the
// offering one. With no such record, or no model, any other model of that controller shows it.
func (r *Route) Record(offering juju.UUID) Record {
	record := Record{Stored: r.stored(offering)}
	if !record.Stored.Known() {
		return record
	}
	stored := record.Stored.Value
	record.Addresses = r.judge(Advertised{Addresses: stored.Addresses, CACert: stored.CACert})
	record.Outlook = bestOutlook(record.Addresses)
	record.Unadvertised = lists.Filter(record.Addresses, r.consumeWouldLose)
	if len(r.Addresses) > 0 {
		record.Outdated = !slices.ContainsFunc(stored.Addresses, r.givesToday)
	}
	if !r.Advertised.Estimate {
		record.OtherCA = !sameCertificate(stored.CACert, r.Advertised.CACert)
	}
	return record
}

// FailsProbe reports whether a probe showed that no stored address answers.
func (r Record) FailsProbe() bool {
	return len(r.Addresses) > 0 && !slices.ContainsFunc(r.Addresses, func(a RouteAddress) bool {
		return !a.FailsProbe()
	})
}

func (r *Route) stored(offering juju.UUID) state.Fact[state.ExternalController] {
	own := r.Consumer.Records[offering]
	if own.Known() || r.Offerer.JAAS {
		return own
	}
	for _, model := range r.Offerer.Models.Value {
		other := r.Consumer.Records[model.UUID]
		if other.Known() {
			return other
		}
		if own.Read == state.Unread {
			own = other
		}
	}
	return own
}

// givesToday counts the list for clients too, which the consuming controller copies once it is connected.
func (r *Route) givesToday(address string) bool {
	return slices.Contains(r.Advertised.Addresses, address) || r.Offerer.givesClients(address)
}

func (c *Controller) givesClients(address string) bool {
	return slices.ContainsFunc(c.Addresses, func(a state.Address) bool { return a.String() == address })
}

// consumeWouldLose reports whether a stored address may work, and would not come back after a consume.
func (r *Route) consumeWouldLose(a RouteAddress) bool {
	host := state.HostOf(a.Text)
	switch {
	case state.ClassOfHost(host) != state.Ordinary, a.FailsProbe(), slices.Contains(r.Advertised.Addresses, a.Text):
		return false
	case r.Offerer.Tunnel.Service.Value.ClusterIP == host:
		return false
	case r.Offerer.givesClients(a.Text):
		// The first connection would put it back, but with no usable address there is none.
		return r.Outlook == Unusable && a.Class == state.Ordinary
	}
	return true
}

// sameCertificate ignores how the PEM text is wrapped.
func sameCertificate(a, b string) bool {
	return strings.Join(strings.Fields(a), "") == strings.Join(strings.Fields(b), "")
}
