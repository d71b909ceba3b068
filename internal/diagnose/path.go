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

// UnreachableSAAS is a SAAS that cannot connect to its offer's controller.
type UnreachableSAAS struct {
	// Either model is nil if it was not read.
	Consuming, Offering *topology.Model
	Here                juju.ModelRef
	URL                 juju.OfferURL
	SAAS                state.SAAS
	// Staying says that the SAAS is to stay, and then consuming is not nil.
	Staying bool
}

// Diagnose gives the likely cause and its fix.
func (u UnreachableSAAS) Diagnose() finding.Finding {
	from, to := u.Here.Controller, u.offererName()
	f := finding.Finding{
		Detail: fmt.Sprintf("controller %s cannot reach %s: %s", from, to, u.SAAS.Message),
		Cause:  finding.NoPathCause(from, to),
	}
	route := u.route()
	if route != nil && u.Offering.FormerHost() != nil && route.Record(u.Offering.UUID).OtherCA {
		f.Cause = network.NotFollowedCause(from, u.Offering.FormerHost().Name)
	}
	switch catalog.PathFaultOf(u.SAAS.Message) {
	case catalog.PathRecordedTwice, catalog.PathRecordLost:
		record, _ := explainRecordFault(u.SAAS.Message, from)
		f.Why, f.Fixes = record.Why, record.Fixes
	case catalog.PathProxy:
		f.Why, f.Fixes = "That answer comes from an HTTP proxy between the two controllers.", []command.Fix{u.proxyFix(route)}
		f.Cause = ProxyCause(from)
	case catalog.PathCertificateOutOfDate:
		f.Why = "The offering controller's certificate has expired, or one of the two clocks is wrong."
		f.Fixes = []command.Fix{command.Advise("Check both controllers' clocks. If they are right, "+
			"renew the certificate of %s.", to)}
	case catalog.PathCertificate:
		f.Why, f.Fixes = u.explainCertificate(route)
	case catalog.PathRedirected:
		f.Why = "The offering model has moved to another controller, and the consuming one has not followed."
		upgrade := command.Advise("Upgrade %s to its latest patch release. Failing that, "+
			"consume the offer from its new controller.", from)
		f.Fixes = append([]command.Fix{upgrade}, u.replaceFixes()...)
	default:
		f.Why, f.Fixes = u.explainRoute(route)
	}
	return f
}

// offererName never gives a blank: a SAAS that was consumed within one controller names none.
func (u UnreachableSAAS) offererName() string {
	name := u.URL.Model.Controller
	if u.Offering != nil {
		name = cmp.Or(u.Offering.Controller.Name, name)
	}
	if name == "" || name == u.Here.Controller && u.route() == nil {
		return "the controller of " + u.URL.Model.Local()
	}
	return name
}

// route is nil unless both controllers were read, and are two.
func (u UnreachableSAAS) route() *topology.Route {
	if u.Consuming == nil || u.Offering == nil {
		return nil
	}
	offerer := u.Offering.Controller
	if offerer.UUID == "" || offerer.Err() != nil || topology.SameController(u.Consuming, u.Offering) {
		return nil
	}
	return topology.NewRoute(u.Consuming.Controller, offerer, u.Offering.Advertised(u.URL.Name))
}

func (u UnreachableSAAS) proxyFix(route *topology.Route) command.Fix {
	if route != nil && len(route.ViaProxy()) > 0 {
		return network.ExemptFix(route.Consumer, route)
	}
	return command.Advise("Let the proxy pass Juju's API port, or add the addresses of %s to juju-no-proxy in %s:controller.",
		u.offererName(), u.Here.Controller)
}

func (u UnreachableSAAS) explainCertificate(route *topology.Route) (why string, fixes []command.Fix) {
	if route != nil {
		if record := route.Record(u.Offering.UUID); record.OtherCA {
			return likelyCause(network.RecordFault(route, record)), u.refreshFixes(route)
		}
	}
	if route != nil && !route.Offerer.JAAS {
		return "Something other than that controller answers at the stored address, " +
				"or the stored CA certificate is wrong.",
			u.refreshFixes(route)
	}
	return "The offering controller's certificate cannot be verified: it was given with no CA certificate, " +
			"or something else answers at its address.",
		[]command.Fix{command.Advise("On JAAS, ask its operators to register a public DNS name for the controller, " +
			"or to upgrade JIMM. Then consume afresh.")}
}

// explainRoute says why a route that has been seen to fail does so.
func (u UnreachableSAAS) explainRoute(route *topology.Route) (why string, fixes []command.Fix) {
	if route == nil {
		name := u.offererName()
		why = fmt.Sprintf("This client does not know %s, or cannot read it. It may be down or gone.", name)
		if u.Offering != nil && u.Offering.Controller.Err() != nil {
			why = fmt.Sprintf("This client cannot reach %s either. It may be down or gone.", name)
		}
		return why,
			[]command.Fix{command.Advise("Ask whoever runs %s to bring it back. If it is gone for good, "+
				"remove the SAAS, or consume the new offer under another name.", name)}
	}
	record := route.Record(u.Offering.UUID)
	to, public := route.Offerer, route.Offerer.Config.Value.PublicDNSAddress
	switch old := u.Offering.FormerHost(); {
	case old != nil && record.OtherCA:
		return likelyCause(network.NotFollowed(route.Consumer.Name, old.Name, to.Name)),
			[]command.Fix{network.FollowRedirectFix(route.Consumer.Name, old.Name, to.Name)}
	case public != "" && record.Stored.Known() && !slices.Contains(record.Stored.Value.Addresses, public):
		return fmt.Sprintf("%s has stored %s for it, without its public address %s.",
			route.Consumer.Name, network.AddressList(record.Addresses), public), u.refreshFixes(route)
	case state.KindOf(record.Stored.Err()) == state.NotFound && u.Staying && !route.Consumer.JAAS:
		why = fmt.Sprintf("%s has no record of %s.", route.Consumer.Name, to.Name)
		return why + reported(catalog.NoRecord, route.Consumer.Version), []command.Fix{network.ConsumeAgainFix(route, u.consumed())}
	case len(route.Addresses) == 0:
		return "The consuming controller must connect to the offering one itself. " +
				"That this machine can connect proves nothing.",
			[]command.Fix{network.AdvertiseFix(to)}
	case route.Outlook <= topology.ClusterUnsure || route.Outlook == topology.HostRouted:
		why = fmt.Sprintf("%s advertises only %s.", to.Name, network.DescribeAddresses(route.Addresses))
		if !to.Config.Known() {
			why = "Unless it has a public-dns-address, " + why
		}
		return why, append([]command.Fix{network.AdvertiseFix(to)}, u.readdressFixes(route)...)
	case record.Stored.Known() && network.RecordFault(route, record) != "":
		return likelyCause(network.RecordFault(route, record)), u.refreshFixes(route)
	}
	prober := "plan"
	if u.Staying {
		prober = "doctor"
	}
	return fmt.Sprintf("Nothing is wrong with the kind of address (%s), so a firewall, "+
			"a route or DNS is likely in the way.",
			network.DescribeAddresses(route.Addresses)),
		[]command.Fix{command.Advise("Open port %d of %s to %s. To test that path, use %s --probe.", to.APIPort(), to.Name,
			route.Consumer.Name, prober)}
}

func (u UnreachableSAAS) refreshFixes(route *topology.Route) []command.Fix {
	return []command.Fix{network.ConsumeAgainFix(route, u.consumed())}
}

// readdressFixes says how a new address comes to a controller that cannot connect to fetch it.
func (u UnreachableSAAS) readdressFixes(route *topology.Route) []command.Fix {
	if !u.Staying {
		return nil
	}
	next := command.Advise("A new address reaches %s only by a consume. Once it is set:", route.Consumer.Name)
	return []command.Fix{next.Run(command.Xrel("repair", u.Here.String())).AsConditional()}
}

func (u UnreachableSAAS) replaceFixes() []command.Fix {
	if !u.Staying {
		return nil
	}
	remove := command.InModel(u.Here, "remove-saas", u.SAAS.Name)
	replace := command.Advise("%sIf there is nothing else to consume, remove the SAAS and apply again. "+
		"The charms may delete its relations' data:", SecondSAASCaution(u.Consuming, u.SAAS.Name))
	if u.Consuming.CannotFinishRemoval(u.SAAS) && len(u.Consuming.RelationsOf(u.SAAS.Name, "")) > 0 {
		// Its relations would wait for ever for word from the offering controller.
		remove = append(remove, "--force")
	}
	return []command.Fix{replace.Run(remove).Risking(command.LosesData)}
}

func (u UnreachableSAAS) consumed() *network.ConsumedOffer {
	if !u.Staying {
		return nil
	}
	url := juju.OfferURL{Model: u.Offering.Ref, Name: u.URL.Name}
	c := network.ConsumedOffer{Place: step.Place{Model: u.Consuming, Offering: u.Offering, URL: url}, SAAS: u.SAAS}
	if !c.Refreshable() {
		return nil
	}
	return &c
}

func likelyCause(clause string) string { return "The likely cause is that " + clause + "." }

// explainRecordFault explains a message, if it tells of a fault in a controller's records of other controllers.
func explainRecordFault(message, controller string) (finding.Finding, bool) {
	switch catalog.PathFaultOf(message) {
	case catalog.PathRecordedTwice:
		upgrade := command.Advise("Upgrade the consuming controller to its latest patch release, then run this again:").
			Run(command.OnController(controller, "upgrade-controller")).Risking(command.Disrupts)
		why := fmt.Sprintf("%s still ties the offering model to the controller that it was migrated from.", controller)
		why += reported(catalog.RecordedTwice, juju.Version{})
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
