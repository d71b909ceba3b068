package topology

import (
	"cmp"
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

// exempts matches one no-proxy entry as Juju's agent does: an IPv4 subnet, a host, or a domain with
// those under it. It compares text, and takes what follows an entry's last colon for a port, so
// an IPv6 address counts only in brackets. It knows no wildcard: a lone * would exempt
// everything, but Juju adds the controller's own addresses to the list.
func exempts(entry, address string) bool {
	entry, host := withoutPort(entry), withoutPort(address)
	if subnet, err := netip.ParsePrefix(entry); err == nil {
		ip, _ := netip.ParseAddr(host)
		return subnet.Contains(ip)
	}
	domain := strings.TrimPrefix(entry, ".")
	return host == domain || strings.HasSuffix(host, "."+domain)
}

// withoutPort keeps the brackets of an IPv6 address.
func withoutPort(address string) string {
	if colon := strings.LastIndex(address, ":"); colon > strings.LastIndex(address, "]") {
		address = address[:colon]
	}
	return strings.ToLower(address)
}

// ExemptEntry gives the no-proxy entry that exempts the address.
func (a RouteAddress) ExemptEntry() string { return withoutPort(a.Text) }

func splitList(list string) []string {
	entries := lists.Map(strings.Split(list, ","), strings.TrimSpace)
	return lists.Filter(entries, func(entry string) bool { return entry != "" })
}
