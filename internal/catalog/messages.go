package catalog

import (
	"net/netip"
	"regexp"
	"strings"
)

// PathFault is why one controller cannot use another. Juju gives these no code, only the dialler's words.
type PathFault int

// The faults.
const (
	// PathOther is a failed dial, or anything that is not recognised.
	PathOther PathFault = iota
	// PathRecordedTwice is for a migrated model that the consuming controller ties to two controllers.
	PathRecordedTwice
	// PathRecordLost is for a SAAS whose controller record has gone.
	PathRecordLost
	// PathNoRecord is for a consuming controller that has no record of where the offering model is.
	PathNoRecord
	PathProxy
	PathCertificateOutOfDate
	// PathCertificate is any other certificate that cannot be verified.
	PathCertificate
	// PathRedirected is for a model that has migrated, where the consuming controller has not followed.
	PathRedirected
)

// PathFaultOf reads the message of a SAAS's status, or of a refused call.
func PathFaultOf(message string) PathFault {
	rules := []struct {
		words string
		fault PathFault
	}{
		{"expected 1 controller with model", PathRecordedTwice},
		{`refcount "controller#`, PathRecordLost},
		{"external controller with model", PathNoRecord},
		{"Forbidden", PathProxy},
		{"proxyconnect", PathProxy},
		{"Proxy Authentication Required", PathProxy},
		{"Bad Gateway", PathProxy},
		{"x509: certificate has expired", PathCertificateOutOfDate},
		{"x509:", PathCertificate},
		{"redirection", PathRedirected},
	}
	for _, rule := range rules {
		if strings.Contains(message, rule.words) {
			return rule.fault
		}
	}
	return PathOther
}

var refusedSubnet = regexp.MustCompile(`(\S+) not in firewall (?:whitelist|allowlist)`)

// RefusedSubnet finds, in the message of a relation's status, the subnet that the offering model did not admit.
func RefusedSubnet(message string) (netip.Prefix, bool) {
	match := refusedSubnet.FindStringSubmatch(message)
	if match == nil {
		return netip.Prefix{}, false
	}
	subnet, err := netip.ParsePrefix(match[1])
	return subnet, err == nil
}
