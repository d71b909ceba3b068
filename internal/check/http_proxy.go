package check

import (
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var httpProxyCheck = Check{
	ID:          "http-proxy",
	Question:    "Does an HTTP proxy stand between the two controllers?",
	About:       OnRoutes,
	Judges:      Additions,
	Endpoints:   NoEndpoint,
	Reads:       state.KindControllerProxy | state.KindAddresses | state.KindClouds,
	MayUseFacts: true,
	InDoctor:    DoctorUse{Forecasts: true},
	Run:         checkHTTPProxy,
}

const proxyRefuses = "Proxies often refuse Juju's API port. " +
	"The SAAS then goes to error with \"Forbidden\", after every step has succeeded."

func checkHTTPProxy(in *Input) []Finding {
	var findings []Finding
	consumerOf := func(r network.UsedRoute) *topology.Controller { return r.Consumer }
	for consumer, routes := range lists.GroupBy(in.Routes(), consumerOf) {
		// With no usable address there is no dial to judge, and dns-reachability says so.
		dialled := lists.Filter(routes, func(r network.UsedRoute) bool {
			return r.Outlook > topology.Unusable || len(r.Addresses) == 0 || consumer.Proxy().URL == ""
		})
		if len(dialled) > 0 {
			findings = append(findings, judgeProxy(consumer, dialled))
		}
	}
	return findings
}

func judgeProxy(c *topology.Controller, routes []network.UsedRoute) Finding {
	proxied := lists.Filter(routes, func(r network.UsedRoute) bool { return len(r.ViaProxy()) > 0 })
	hidden := lists.Filter(routes, func(r network.UsedRoute) bool { return len(r.Addresses) == 0 })
	offerers := func(routes []network.UsedRoute) string {
		return prose.ListOf(routes, func(r network.UsedRoute) string { return r.Offerer.Name })
	}
	f := Finding{Status: Unknown, Subject: c.Name, Why: proxyRefuses}
	switch own := c.OwnOrStandIn(); {
	case c.JAAS:
		f.Detail = fmt.Sprintf("%s does not show the proxy settings of the controllers behind it", c.Name)
		f.Fixes = []Fix{command.Remark("Only the operators of %s can tell.", c.Name)}
	case !own.Config.Known():
		f = unread.Model(own, "the proxy settings", own.Config.Err(), juju.ModelRead, proxyRefuses)
		f.Subject = c.Name
	case len(proxied) > 0:
		routes = proxied
		f.Status = Warn
		f.Detail = fmt.Sprintf("%s would dial %s through the proxy %s, set in %s, "+
			"whose no-proxy list lacks its addresses",
			c.Name, offerers(routes), c.Proxy().URL, c.Own.Ref)
		f.Fixes = []Fix{network.ExemptFix(c, lists.Map(routes,
			func(r network.UsedRoute) *topology.Route { return r.Route })...)}
		f.Cause = diagnose.ProxyCause(c.Name)
	case len(hidden) > 0 && c.Proxy().URL != "":
		routes = hidden
		f.Detail = fmt.Sprintf("%s sets a proxy, and %s shows the addresses to exempt only once the offer exists",
			c.Own.Ref, offerers(routes))
		f.Fixes = []Fix{command.Advise("Apply the offer without its consumers first, then plan again.")}
	default:
		f = Finding{Status: Pass, Subject: c.Name, Detail: c.Name + " dials other controllers without a proxy"}
	}
	return f.Affects(lists.FlatMap(routes, network.UsedRoute.Affected))
}
