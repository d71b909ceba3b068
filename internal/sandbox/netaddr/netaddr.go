// Package netaddr reads and classifies hosts, ports and subnets. It dials nothing.
package netaddr

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// APIPort is a controller's usual port.
const APIPort = 17070

func IsIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func IsLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

func IsClusterName(host string) bool {
	return strings.HasSuffix(host, ".svc") || strings.HasSuffix(host, ".cluster.local")
}

// SplitHostPort takes host or host:port.
func SplitHostPort(value string, defaultPort int) (string, int, error) {
	host, port, err := net.SplitHostPort(value)
	if err != nil {
		host, port = strings.Trim(value, "[]"), strconv.Itoa(defaultPort)
	}
	n, err := strconv.ParseUint(port, 10, 16)
	if err != nil || host == "" {
		return "", 0, fmt.Errorf("address %q is not host or host:port", value)
	}
	return host, int(n), nil
}

// CountUp returns the address n places after first.
func CountUp(first string, n int) string {
	ip := netip.MustParseAddr(first)
	for range n {
		ip = ip.Next()
	}
	return ip.String()
}

func HostSubnet(ip string) string {
	if strings.Contains(ip, ":") {
		return ip + "/128"
	}
	return ip + "/32"
}

// Within reports whether a subnet lies inside one of the ranges.
func Within(subnet string, ranges []string) bool {
	inner, err := netip.ParsePrefix(subnet)
	return err == nil && slices.ContainsFunc(ranges, func(allowed string) bool {
		outer, err := netip.ParsePrefix(allowed)
		return err == nil && outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
	})
}

func CheckCIDRs(values []string) error {
	for _, value := range values {
		if _, err := netip.ParsePrefix(value); err != nil {
			return fmt.Errorf("invalid CIDR address: %s", value)
		}
	}
	return nil
}
