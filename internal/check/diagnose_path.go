package check

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// unreachableSAAS is a SAAS that cannot connect to its offer's controller.
type unreachableSAAS struct {
	// Either model is nil if it was not read.
	consuming, offering *topology.Model
	here                juju.ModelRef
	url                 juju.OfferURL
	saas                state.SAAS
	// staying says that the SAAS is to stay, and then consuming is not nil.
	staying bool
}

// diagnose gives the likely cause and its fix.
func (u unreachableSAAS) diagnose() Finding {
	from, to := u.here.Controller, u.offererName()
	f := Finding{
		Detail: fmt.Sprintf("controller %s cannot reach %s: %s", from, to, u.saas.Message),
		Cause:  noPathCause(from, to),
	}
	route := u.route()
	switch catalog.PathFaultOf(u.saas.Message) {
	case catalog.PathRecordedTwice, catalog.PathRecordLost:
		record, _ := explainRecordFault(u.saas.Message, from)
		f.Why, f.Fixes = record.Why, record.Fixes
	case catalog.PathProxy:
		f.Why, f.Fixes = "That answer comes from an HTTP proxy between the two controllers.", []Fix{u.proxyFix(route)}
		f.Cause = causeOf("proxy", from)
	case catalog.PathCertificateOutOfDate:
		f.Why = "The offering controller's certificate has expired, or one of the two clocks is wrong."
		f.Fixes = []Fix{advise("Check both controllers' clocks. If they are right, renew the certificate of %s.", to)}
	case catalog.PathCertificate:
		f.Why, f.Fixes = u.explainCertificate(route)
	case catalog.PathRedirected:
		f.Why = "The offering model has moved to another controller, and the consuming one has not followed."
		upgrade := advise("Upgrade %s to its latest patch release. Failing that, "+
			"consume the offer from its new controller.", from)
		f.Fixes = append([]Fix{upgrade}, u.replaceFixes()...)
	default:
		f.Why, f.Fixes = u.explainRoute(route)
	}
	return f
}

// offererName never gives a blank: a SAAS that was consumed within one controller names none.
func (u unreachableSAAS) offererName() string {
	name := u.url.Model.Controller
	if u.offering != nil {
		name = cmp.Or(u.offering.Controller.Name, name)
	}
	if name == "" || name == u.here.Controller && u.route() == nil {
		return "the controller of " + u.url.Model.Local()
	}
	return name
}

// route is nil unless both controllers were read, and are two.
func (u unreachableSAAS) route() *topology.Route {
	if u.consuming == nil || u.offering == nil {
		return nil
	}
	offerer := u.offering.Controller
	if offerer.UUID == "" || offerer.Err() != nil || topology.SameController(u.consuming, u.offering) {
		return nil
	}
	return topology.NewRoute(u.consuming.Controller, offerer, u.offering.Advertised(u.url.Name))
}

func (u unreachableSAAS) proxyFix(route *topology.Route) Fix {
	if route != nil && len(route.ViaProxy()) > 0 {
		return exemptFix(route.Consumer, route)
	}
	return advise("Let the proxy pass Juju's API port, or add the addresses of %s to juju-no-proxy in %s:controller.",
		u.offererName(), u.here.Controller)
}

func (u unreachableSAAS) explainCertificate(route *topology.Route) (why string, fixes []Fix) {
	if route != nil {
		if record := route.Record(u.offering.UUID); record.OtherCA {
			return likelyCause(recordFault(route, record)), u.refreshFixes(route)
		}
	}
	if route != nil && !route.Offerer.JAAS {
		return "Something other than that controller answers at the stored address, " +
				"or the stored CA certificate is wrong.",
			u.refreshFixes(route)
	}
	return "The offering controller's certificate cannot be verified: it was given with no CA certificate, " +
			"or something else answers at its address.",
		[]Fix{advise("On JAAS, ask its operators to register a public DNS name for the controller, " +
			"or to upgrade JIMM. Then consume afresh.")}
}

// explainRoute says why a route that has been seen to fail does so.
func (u unreachableSAAS) explainRoute(route *topology.Route) (why string, fixes []Fix) {
	if route == nil {
		name := u.offererName()
		return fmt.Sprintf("This client cannot reach %s either, or does not know it. It may be down or gone.", name),
			[]Fix{advise("Ask whoever runs %s. If it is gone for good, remove the SAAS; if Juju cannot, "+
				"consume its successor under another name.", name)}
	}
	record := route.Record(u.offering.UUID)
	to, public := route.Offerer, route.Offerer.Config.Value.PublicDNSAddress
	switch {
	case public != "" && record.Stored.Known() && !slices.Contains(record.Stored.Value.Addresses, public):
		return fmt.Sprintf("%s has stored %s for it, without its public address %s.",
			route.Consumer.Name, addressList(record.Addresses), public), u.refreshFixes(route)
	case state.KindOf(record.Stored.Err()) == state.NotFound && u.staying && !route.Consumer.JAAS:
		return fmt.Sprintf("%s has no record of %s.", route.Consumer.Name, to.Name),
			[]Fix{consumeAgainFix(route, u.consumed())}
	case len(route.Addresses) == 0:
		return "The consuming controller must connect to the offering one itself. " +
				"That this machine can connect proves nothing.",
			[]Fix{advertiseFix(to)}
	case route.Outlook <= topology.ClusterUnsure || route.Outlook == topology.HostRouted:
		why = fmt.Sprintf("%s advertises only %s.", to.Name, describeAddresses(route.Addresses))
		if !to.Config.Known() {
			why = "Unless it has a public-dns-address, " + why
		}
		return why, append([]Fix{advertiseFix(to)}, u.readdressFixes(route)...)
	case record.Stored.Known() && recordFault(route, record) != "":
		return likelyCause(recordFault(route, record)), u.refreshFixes(route)
	}
	return fmt.Sprintf("Nothing is wrong with the kind of address (%s), so a firewall, "+
			"a route or DNS is likely in the way.",
			describeAddresses(route.Addresses)),
		[]Fix{advise("Open port %d of %s to %s. To test that path, use plan --probe.", to.APIPort(), to.Name,
			route.Consumer.Name)}
}

func (u unreachableSAAS) refreshFixes(route *topology.Route) []Fix {
	return []Fix{consumeAgainFix(route, u.consumed())}
}

// readdressFixes says how a new address comes to a controller that cannot connect to fetch it.
func (u unreachableSAAS) readdressFixes(route *topology.Route) []Fix {
	if !u.staying {
		return nil
	}
	next := advise("A new address reaches %s only by a consume. Once it is set:", route.Consumer.Name)
	return []Fix{next.run(xrelCommand("repair", u.here.String())).conditional()}
}

func (u unreachableSAAS) replaceFixes() []Fix {
	if !u.staying {
		return nil
	}
	remove := modelCommand(u.here, "remove-saas", u.saas.Name)
	return []Fix{advise("If there is nothing else to consume, remove the SAAS and apply again. " +
		"The charms may delete its relations' data:").
		run(remove).risking(LosesData)}
}

func (u unreachableSAAS) consumed() *consumedOffer {
	if !u.staying {
		return nil
	}
	url := juju.OfferURL{Model: u.offering.Ref, Name: u.url.Name}
	c := consumedOffer{step.Place{Model: u.consuming, Offering: u.offering, URL: url}, u.saas}
	if !c.refreshable() {
		return nil
	}
	return &c
}

func likelyCause(clause string) string { return "The likely cause is that " + clause + "." }

// explainRecordFault explains a message, if it tells of a fault in a controller's records of other controllers.
func explainRecordFault(message, controller string) (Finding, bool) {
	switch catalog.PathFaultOf(message) {
	case catalog.PathRecordedTwice:
		upgrade := advise("Upgrade the consuming controller to its latest patch release, then run this again:").
			run(controllerCommand(controller, "upgrade-controller")).risking(Disrupts)
		why := fmt.Sprintf("%s still ties the offering model to the controller that it was migrated from.", controller)
		return Finding{Why: why, Fixes: []Fix{upgrade}}, true
	case catalog.PathRecordLost:
		return Finding{
			Why: fmt.Sprintf("%s has lost its record of the offering controller, and no client can fix that.",
				controller),
			Fixes: []Fix{advise("Leave the SAAS, and consume its successor under another name (--saas).")},
		}, true
	default:
		return Finding{}, false
	}
}
