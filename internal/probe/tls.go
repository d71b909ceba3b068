package probe

import (
	"crypto/tls"
	"crypto/x509"
	"errors"

	"juju-xrel/internal/juju"
)

// Unverified words a failed TLS handshake.
func Unverified(err error) juju.Dial {
	if timedOut(err) {
		return juju.Dial{Stage: juju.DialSilent, Detail: "connects, then says nothing"}
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return juju.Dial{Stage: juju.DialWrongPeer, Detail: "answers, but not with TLS"}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); !ok {
		return juju.Dial{Stage: juju.DialRefused, Detail: "connects, then breaks off the TLS handshake"}
	}
	why := "is not signed by the expected CA"
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		why = "is for another name"
	} else if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		why = "has expired or is not yet valid"
	}
	return juju.Dial{Stage: juju.DialWrongPeer, Detail: "its certificate " + why}
}
