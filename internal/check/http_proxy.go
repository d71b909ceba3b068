package check

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

const proxyRefuses = "Proxies often refuse Juju's API port. The SAAS then goes to error with \"Forbidden\", after every step has succeeded."

func httpProxy(j *judge) {
	for from, routes := range lists.GroupBy(j.routes, func(r *route) *topology.Controller { return r.from }) {
		var relations []*plan.Relation
		for _, r := range routes {
			relations = append(relations, r.relations...)
		}
		// Which of the two models' settings Juju applies is not established, so both count.
		models := lists.Distinct(lists.Map(relations, consumingModel))
		if from.Own != nil {
			models = slices.Insert(lists.Filter(models, func(m *topology.Model) bool { return m.UUID != from.Own.UUID }), 0, from.Own)
		}
		// With no usable address there is no dial to judge, and dns-reachability says so.
		routes = lists.Filter(routes, func(r *route) bool {
			best, _ := r.best()
			return best > unusable || len(r.addresses) == 0 || !slices.ContainsFunc(models, hasProxy)
		})
		if len(routes) > 0 {
			j.report(proxyVerdict(from, models, routes), on(relations...)...)
		}
	}
}

func proxyVerdict(from *topology.Controller, models []*topology.Model, routes []*route) Finding {
	var proxies, places, targets, commands []string
	for _, model := range models {
		var hosts []string
		var setting proxySetting
		for _, r := range routes {
			for _, a := range throughProxy(model.Config.Value, r) {
				setting, _ = proxyFor(model.Config.Value, a.text)
				hosts, targets = append(hosts, state.HostOf(a.text)), append(targets, r.to.Name)
			}
		}
		if len(hosts) > 0 {
			proxies, places = append(proxies, setting.url), append(places, model.Ref.String())
			commands = append(commands, inModel(model.Ref, "model-config", setting.key+"="+commas(lists.Distinct(append(splitList(setting.exempt), hosts...)))))
		}
	}
	unread := lists.Filter(models, func(m *topology.Model) bool { return !m.Config.Known() })
	blind := lists.Filter(routes, func(r *route) bool { return len(r.addresses) == 0 })
	switch proxied := lists.Filter(models, hasProxy); {
	case len(commands) > 0:
		return Finding{
			Status:  Warn,
			Subject: from.Name,
			Detail: fmt.Sprintf("%s would dial %s through the proxy %s, set in %s, whose no-proxy list lacks its addresses",
				from.Name, prose.List(lists.Set(targets)), prose.List(lists.Set(proxies)), prose.List(places)),
			Why: proxyRefuses,
			Fix: append([]string{advice("Let the proxy pass port %s, or exempt the addresses:", apiPort(routes[0].to))}, capped(commands)...),
		}
	case len(blind) > 0 && len(proxied) > 0:
		return Finding{
			Subject: from.Name,
			Detail:  fmt.Sprintf("%s sets a proxy, and %s shows the addresses to exempt only once the offer exists", proxied[0].Ref, blind[0].to.Name),
			Why:     proxyRefuses,
			Fix:     []string{advice("Apply the offer without its consumers first, then plan again.")},
		}
	case from.JAAS:
		return Finding{Subject: from.Name, Detail: fmt.Sprintf("%s does not show the proxy settings of the controllers behind it", from.Name), Why: proxyRefuses,
			Fix: []string{advice("Only the operators of %s can tell.", from.Name)}}
	case from.Own == nil:
		own := topology.StandIn(from, juju.ModelRef{Controller: from.Name, Owner: "admin", Name: "controller"}, nil)
		unread = []*topology.Model{own}
		fallthrough
	case len(unread) > 0:
		f := unreadModel(unread[0], "the proxy settings", unread[0].Config.Err(), juju.ModelRead, proxyRefuses)
		f.Subject = from.Name
		return f
	}
	return Finding{Status: Pass, Subject: from.Name, Detail: fmt.Sprintf("%s dials other controllers without a proxy", from.Name)}
}

// throughProxy lists the addresses worth exempting. Juju races them all, so one
// that is exempt and known to answer is enough.
func throughProxy(config state.ModelConfig, r *route) []address {
	var proxied []address
	for _, a := range r.addresses {
		switch _, through := proxyFor(config, a.text); {
		case !through && r.outlook(a) >= local:
			return nil
		case through && r.outlook(a) > unusable:
			proxied = append(proxied, a)
		}
	}
	return proxied
}

// proxySetting is a proxy with the key and value of its no-proxy list.
type proxySetting struct{ url, key, exempt string }

// proxyOf gives a model's proxy. Juju falls back on the HTTP proxy where there is none for HTTPS.
func proxyOf(config state.ModelConfig) proxySetting {
	if url := cmp.Or(config.JujuProxy.HTTPS, config.JujuProxy.HTTP); url != "" {
		return proxySetting{url, "juju-no-proxy", config.JujuProxy.NoProxy}
	}
	return proxySetting{cmp.Or(config.LegacyProxy.HTTPS, config.LegacyProxy.HTTP), "no-proxy", config.LegacyProxy.NoProxy}
}

func hasProxy(model *topology.Model) bool { return proxyOf(model.Config.Value).url != "" }

// proxyFor gives the proxy that a model's settings put before host:port.
func proxyFor(config state.ModelConfig, address string) (proxySetting, bool) {
	setting := proxyOf(config)
	if setting.url == "" || state.ClassOfHost(state.HostOf(address)) == state.Loopback {
		return proxySetting{}, false
	}
	return setting, !slices.ContainsFunc(splitList(setting.exempt), func(entry string) bool { return exempts(entry, address) })
}

// exempts matches one no-proxy entry: *, a CIDR, an address, or a domain with those under it.
func exempts(entry, address string) bool {
	host := strings.ToLower(state.HostOf(address))
	ip, _ := netip.ParseAddr(host)
	if cidr, err := netip.ParsePrefix(entry); err == nil {
		return cidr.Contains(ip)
	}
	if name, _, err := net.SplitHostPort(entry); err == nil {
		entry = name
	}
	if listed, err := netip.ParseAddr(strings.Trim(entry, "[]")); err == nil {
		return listed == ip
	}
	domain := strings.TrimLeft(strings.ToLower(entry), "*.")
	return entry == "*" || !ip.IsValid() && (host == domain || strings.HasSuffix(host, "."+domain))
}

func splitList(list string) []string {
	return lists.Filter(lists.Map(strings.Split(list, ","), strings.TrimSpace), func(entry string) bool { return entry != "" })
}
