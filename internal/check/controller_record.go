package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func controllerRecord(j *judge) {
	for _, r := range j.routes {
		consuming := lists.Filter(r.relations, func(r *plan.Relation) bool { return r.SAAS.Step.Pending() })
		if len(consuming) > 0 && len(r.addresses) > 0 {
			j.report(recordVerdict(r, consuming[0].Offer.Model), on(consuming...)...)
		}
	}
}

func recordVerdict(r *route, offering *topology.Model) Finding {
	f := Finding{Status: Pass, Subject: r.from.Name}
	best, _ := r.best()
	stored := storedFor(r.from, offering)
	lost := lists.Filter(lists.Set(stored.Value.Addresses), r.wouldLose)
	const why = "A controller keeps one address list for each other controller, shared by all its models, and every consume overwrites it."
	switch {
	case best > silent:
		f.Detail = fmt.Sprintf("consuming stores a usable address for %s", r.to.Name)
	case len(lost) > 0:
		f.Status, f.Why = Fail, why+" Every relation between the two controllers would fail at its next dial."
		if best > unusable {
			f.Status, f.Why = Warn, why+" If the new addresses do not work from there, every relation between the two controllers fails at its next dial."
		}
		f.Detail = fmt.Sprintf("%s reaches %s at %s, and consuming would replace that with %s", r.from.Name, r.to.Name, prose.List(lost), r.describe())
		f.Fix = publishAddress(r.to)
		if !r.to.JAAS {
			f.Fix = []string{advice("Have %s advertise the address that works, so that it lasts:", r.to.Name), onController(r.to.Name, "controller-config", "public-dns-address="+lost[0])}
		}
	case stored.Known() || state.KindOf(stored.Err()) == state.NotFound:
		f.Detail = fmt.Sprintf("%s has no better address stored for %s", r.from.Name, r.to.Name)
	default:
		f.Status, f.Why = Unknown, why+" The new list is in doubt, so a working one could be lost."
		f.Detail, f.Fix = cannotRead(fmt.Sprintf("the addresses that %s has stored for %s", r.from.Name, r.to.Name), stored.Err()), []string{retryAdvice}
		if !r.from.Superuser {
			f.Fix = grantSuperuser(r.from)
		}
	}
	return f
}

// wouldLose reports whether a stored address may work and is unknown to the
// offering controller, which would otherwise put it back on the first connection.
func (r *route) wouldLose(stored string) bool {
	host := state.HostOf(stored)
	if state.ClassOfHost(host) != state.Ordinary || slices.Contains(r.advertised.Addresses, stored) {
		return false
	}
	if r.to.Tunnel.Configured() && r.to.Tunnel.Service.Value.ClusterIP == host {
		return false
	}
	if !slices.Contains(lists.Strings(r.to.Addresses), stored) {
		return true
	}
	// With no usable address there is no first connection.
	best, _ := r.best()
	return best == unusable && r.to.Class(stored, r.advertised.Addresses) == state.Ordinary
}
