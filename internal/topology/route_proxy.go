package topology

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strings"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Proxy is the HTTP proxy through which a controller dials others. Without a URL there is none.
type Proxy struct {
	URL string
	// ExemptKey is the key of the no-proxy list that goes with it, and Exempt that list.
	ExemptKey string
	Exempt    []string
}

// Proxy gives the proxy of the controller's own model, which its agent applies to every
// dial. A hosted model's settings play no part. Juju falls back on the HTTP proxy for HTTPS.
func (c *Controller) Proxy() Proxy {
	if c.Own == nil {
		return Proxy{}
	}
	current, legacy := c.Own.Config.Value.JujuProxy, c.Own.Config.Value.LegacyProxy
	if url := cmp.Or(current.HTTPS, current.HTTP); url != "" {
		return Proxy{URL: url, ExemptKey: "juju-no-proxy", Exempt: splitList(current.NoProxy)}
	}
	return Proxy{URL: cmp.Or(legacy.HTTPS, legacy.HTTP), ExemptKey: "no-proxy", Exempt: splitList(legacy.NoProxy)}
}

// Carries reports whether a dial of host:port goes through the proxy.
func (p Proxy) Carries(address string) bool {
	if p.URL == "" || state.ClassOfHost(state.HostOf(address)) == state.Loopback {
		return false
	}
	return !slices.ContainsFunc(p.Exempt, func(entry string) bool { return exempts(entry, address) })
}

// ViaProxy lists the addresses that are worth exempting from the consuming controller's
// proxy. It is empty if one that is exempt is known to work, since Juju tries them all.
func (r *Route) ViaProxy() []RouteAddress {
	if slices.ContainsFunc(r.Addresses, func(a RouteAddress) bool { return !a.Proxied && a.Outlook >= HostRouted }) {
		return nil
	}
	return lists.Filter(r.Addresses, func(a RouteAddress) bool { return a.Proxied && a.Outlook > Unusable })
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
	entries := lists.Map(strings.Split(list, ","), strings.TrimSpace)
	return lists.Filter(entries, func(entry string) bool { return entry != "" })
}
