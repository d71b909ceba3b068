package state

import (
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

// Address is one address that a controller gives at login.
type Address struct {
	Host string
	Port int
	// Scope is public, local-cloud, local-fan, local-machine, link-local or empty.
	Scope string
}

func (a Address) String() string { return net.JoinHostPort(a.Host, strconv.Itoa(a.Port)) }

// Routable is false for an address that leads no further than its own machine or link.
func (a Address) Routable() bool { return a.Scope != "local-machine" && a.Scope != "link-local" }

// AddressClass says from where an address can possibly work.
type AddressClass int

// The classes. Only ordinary addresses are dialled: an answer from any other
// kind would only mislead.
const (
	Ordinary AddressClass = iota
	ClusterName
	ClusterIP
	Unqualified
	Loopback
)

func (c AddressClass) String() string {
	return [...]string{"ordinary address", "cluster DNS name", "cluster IP", "unqualified name", "loopback address"}[c]
}

// HostOf gives the host of host:port, or the text itself if it has no port.
func HostOf(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		return host
	}
	return strings.Trim(address, "[]")
}

// ClassOfHost classes a host by its spelling alone, which cannot show a cluster IP.
func ClassOfHost(host string) AddressClass {
	if ip, err := netip.ParseAddr(host); err == nil {
		ip = ip.Unmap()
		if ip.IsLoopback() || ip.IsUnspecified() {
			return Loopback
		}
		return Ordinary
	}
	name := strings.ToLower(strings.TrimSuffix(host, "."))
	switch {
	case name == "localhost" || strings.HasSuffix(name, ".localhost"):
		return Loopback
	case strings.HasSuffix(name, ".svc") || strings.HasSuffix(name, ".cluster.local") ||
		strings.Contains(name, ".svc.cluster."):
		return ClusterName
	case !strings.Contains(name, "."):
		return Unqualified
	}
	return Ordinary
}

// DialStage is how far a connection to one address got.
type DialStage int

// The stages, each named for the step that failed, and success.
const (
	DialNoName DialStage = iota + 1
	DialRefused
	DialSilent
	// DialWrongPeer: something answered, but not with the controller's certificate.
	DialWrongPeer
	DialOK
)

// Dial is the outcome of trying one address. The zero value was not tried.
type Dial struct {
	Stage DialStage
	Cause DialCause
	// Detail is stable between runs: it holds no durations and no local ports.
	Detail string
	// CertificateExpiry is when the controller's certificate or its CA ends; zero if they were not seen.
	CertificateExpiry time.Time
}

// DialCause tells apart the failures of one stage that need different fixes. Most failures have none.
type DialCause string

// The causes.
const (
	// DialExpired and DialNotYetValid: the certificate is the controller's own, but out of date.
	DialExpired     DialCause = "expired"
	DialNotYetValid DialCause = "not-yet-valid"
	DialOtherCA     DialCause = "other-ca"
	DialOtherName   DialCause = "other-name"
	DialNotTLS      DialCause = "not-tls"
	// DialProxy: the HTTP proxy did not connect us, which says nothing of the address itself.
	DialProxy DialCause = "proxy"
	// DialFileLimit: the process could open no more files, so the address was not tried.
	DialFileLimit DialCause = "file-limit"
)
