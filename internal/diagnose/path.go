package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// UnreachableSAAS explains a SAAS that exists, and cannot connect to its offer's controller.
func UnreachableSAAS(c *topology.Consumption, saas state.SAAS) finding.Finding {
	u := newUnreachable(placeOf(c), saas)
	u.staying = true
	return u.diagnose()
}

// unreachable is a SAAS that cannot connect to its offer's controller.
type unreachable struct {
	network.ConsumedOffer
	// from and to name the two controllers. to is never blank, although a SAAS within one controller names none.
	from, to string
	// route is nil unless both controllers were read, and are two. record is what the consuming one has stored.
	route  *topology.Route
	record topology.Record
	// staying is false for a SAAS that has just failed a step, and so may be rolled back.
	staying bool
}

func newUnreachable(at step.Place, saas state.SAAS) unreachable {
	offerer := at.Offering.Controller
	u := unreachable{ConsumedOffer: network.ConsumedOffer{Place: at, SAAS: saas}}
	u.from, u.to = at.Model.Ref.Controller, cmp.Or(offerer.Name, at.URL.Model.Controller)
	if offerer.UUID != "" && offerer.Err() == nil && !topology.SameController(at.Model, at.Offering) {
		u.route = routeAt(at)
		u.record = u.route.Record(at.Offering.UUID)
	}
	if u.to == "" || u.to == u.from && u.route == nil {
		u.to = "the controller of " + at.URL.Model.Local()
	}
	return u
}

func routeAt(at step.Place) *topology.Route {
	return topology.NewRoute(at.Model.Controller, at.Offering.Controller, at.Offering.Advertised(at.URL.Name))
}

func (u unreachable) diagnose() finding.Finding {
	f := finding.Finding{
		Detail: fmt.Sprintf("controller %s cannot reach %s: %s", u.from, u.to, u.SAAS.Message),
		Cause:  finding.NoPathCause(u.from, u.to),
	}
	if notFollowed, found := u.notFollowed(); found {
		f.Cause = notFollowed.Cause
	}
	switch catalog.PathFaultOf(u.SAAS.Message) {
	case catalog.PathRecordedTwice, catalog.PathRecordLost:
		record, _ := explainRecordFault(u.SAAS.Message, u.from)
		f.Why, f.Fixes = record.Why, record.Fixes
	case catalog.PathProxy:
		f.Why, f.Fixes = "That answer comes from an HTTP proxy between the two controllers.", []command.Fix{u.proxyFix()}
		f.Cause = ProxyCause(u.from)
	case catalog.PathCertificateOutOfDate:
		renew := command.Advise("Check both controllers' clocks. If they are right, renew the certificate of %s.", u.to)
		f.Why = "The offering controller's certificate has expired, or one of the two clocks is wrong."
		f.Fixes = []command.Fix{renew}
	case catalog.PathCertificate:
		f.Why, f.Fixes = u.explainCertificate()
	case catalog.PathRedirected:
		f.Why = "The offering model has moved to another controller, and the consuming one has not followed."
		upgrade := command.Advise("Upgrade %s to its latest patch release. Failing that, "+
			"consume the offer from its new controller.", u.from)
		f.Fixes = append([]command.Fix{upgrade}, u.replaceFixes()...)
	default:
		f.Why, f.Fixes = u.explainRoute()
	}
	return f
}

// notFollowed finds a record that is still that of the controller from which the offering model has migrated.
func (u unreachable) notFollowed() (finding.Finding, bool) {
	if !u.record.OtherCA || u.Offering.FormerHost() == nil {
		return finding.Finding{}, false
	}
	return network.NotFollowed(u.from, u.Offering.FormerHost().Name, u.to), true
}

func (u unreachable) proxyFix() command.Fix {
	if u.route != nil && len(u.route.ViaProxy()) > 0 {
		return network.ExemptFix(u.route.Consumer, u.route)
	}
	return command.Advise("Let the proxy pass Juju's API port, or add the addresses of %s to juju-no-proxy in %s:controller.",
		u.to, u.from)
}

func (u unreachable) explainCertificate() (why string, fixes []command.Fix) {
	switch {
	case u.record.OtherCA:
		return likelyCause(network.RecordFault(u.route, u.record)), u.refreshFixes()
	case u.route != nil && !u.route.Offerer.JAAS:
		why = "Something other than that controller answers at the stored address, or the stored CA certificate is wrong."
		return why, u.refreshFixes()
	}
	why = "The offering controller's certificate cannot be verified: it was given with no CA certificate, " +
		"or something else answers at its address."
	return why, []command.Fix{command.Advise("On JAAS, ask its operators to register a public DNS name for the controller, " +
		"or to upgrade JIMM. Then consume afresh.")}
}

// explainRoute says why a route that has been seen to fail does so.
func (u unreachable) explainRoute() (why string, fixes []command.Fix) {
	route, record, offerer := u.route, u.record, u.Offering.Controller
	public := offerer.Config.Value.PublicDNSAddress
	switch notFollowed, migrated := u.notFollowed(); {
	case route == nil:
		why = fmt.Sprintf("This client does not know %s, or cannot read it. It may be down or gone.", u.to)
		if offerer.Err() != nil {
			why = fmt.Sprintf("This client cannot reach %s either. It may be down or gone.", u.to)
		}
		return why, []command.Fix{command.Advise("Ask whoever runs %s to bring it back. If it is gone for good, "+
			"remove the SAAS, or consume the new offer under another name.", u.to)}
	case migrated:
		return likelyCause(notFollowed.Detail), notFollowed.Fixes
	case public != "" && record.Stored.Known() && !slices.Contains(record.Stored.Value.Addresses, public):
		return fmt.Sprintf("%s has stored %s for it, without its public address %s.",
			u.from, network.AddressList(record.Addresses), public), u.refreshFixes()
	case u.staying && u.hasNoRecord():
		why = fmt.Sprintf("%s has no record of %s.", u.from, u.to)
		return why + faultReport(catalog.NoRecord, route.Consumer.Version), u.refreshFixes()
	case len(route.Addresses) == 0:
		why = "The consuming controller must connect to the offering one itself. That this machine can connect proves nothing."
		return why, []command.Fix{network.AdvertiseFix(offerer)}
	case route.Outlook <= topology.ClusterUnsure || route.Outlook == topology.HostRouted:
		why = fmt.Sprintf("%s advertises only %s.", u.to, network.DescribeAddresses(route.Addresses))
		if !offerer.Config.Known() {
			why = "Unless it has a public-dns-address, " + why
		}
		return why, append([]command.Fix{network.AdvertiseFix(offerer)}, u.readdressFixes()...)
	case record.Stored.Known() && network.RecordFault(route, record) != "":
		return likelyCause(network.RecordFault(route, record)), u.refreshFixes()
	}
	prober := "plan"
	if u.staying {
		prober = "doctor"
	}
	why = fmt.Sprintf("Nothing is wrong with the kind of address (%s), so a firewall, a route or DNS is likely in the way.",
		network.DescribeAddresses(route.Addresses))
	return why, []command.Fix{command.Advise("Open port %d of %s to %s. To test that path, use %s --probe.",
		offerer.APIPort(), u.to, u.from, prober)}
}

// hasNoRecord goes by the SAAS's message too, since a JAAS shows no record of the controllers behind it.
func (u unreachable) hasNoRecord() bool {
	notFound := state.KindOf(u.record.Stored.Err()) == state.NotFound && !u.route.Consumer.JAAS
	return notFound || catalog.PathFaultOf(u.SAAS.Message) == catalog.PathNoRecord
}

func (u unreachable) refreshFixes() []command.Fix {
	if !u.staying || !u.Refreshable() {
		return []command.Fix{network.ConsumeAgainFix(u.route, nil)}
	}
	u.URL.Model = u.Offering.Ref
	return []command.Fix{network.ConsumeAgainFix(u.route, &u.ConsumedOffer)}
}

// readdressFixes says how a new address comes to a controller that cannot connect to fetch it.
func (u unreachable) readdressFixes() []command.Fix {
	if !u.staying {
		return nil
	}
	next := command.Advise("A new address reaches %s only by a consume. Once it is set:", u.from)
	return []command.Fix{next.Run(command.Xrel("repair", u.Model.Ref.String())).AsConditional()}
}

func (u unreachable) replaceFixes() []command.Fix {
	if !u.staying {
		return nil
	}
	remove := command.InModel(u.Model.Ref, "remove-saas", u.SAAS.Name)
	replace := command.Advise("%sIf there is nothing else to consume, remove the SAAS and apply again. "+
		"The charms may delete its relations' data:", secondSAASCaution(u.Model, u.SAAS.Name))
	if u.Model.CannotFinishRemoval(u.SAAS) && len(u.Model.RelationsOf(u.SAAS.Name, "")) > 0 {
		// Its relations would wait for ever for word from the offering controller.
		remove = append(remove, "--force")
	}
	return []command.Fix{replace.Run(remove).Risking(command.LosesData)}
}

func likelyCause(clause string) string { return "The likely cause is that " + clause + "." }

// explainRecordFault explains a message, if it tells of a fault in a controller's records of other controllers.
func explainRecordFault(message, controller string) (finding.Finding, bool) {
	switch catalog.PathFaultOf(message) {
	case catalog.PathRecordedTwice:
		upgrade := command.Advise("Upgrade the consuming controller to its latest patch release, then run this again:").
			Run(command.OnController(controller, "upgrade-controller")).Risking(command.Disrupts)
		why := fmt.Sprintf("%s still ties the offering model to the controller that it was migrated from.", controller)
		why += faultReport(catalog.RecordedTwice, juju.Version{})
		return finding.Finding{Why: why, Fixes: []command.Fix{upgrade}}, true
	case catalog.PathRecordLost:
		return finding.Finding{
			Why: fmt.Sprintf("%s has lost its record of the offering controller, and no client can fix that.",
				controller),
			Fixes: []command.Fix{command.Advise("Leave the SAAS, and consume its successor under another name (--saas).")},
		}, true
	default:
		return finding.Finding{}, false
	}
}
