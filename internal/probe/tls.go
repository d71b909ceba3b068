package probe

import (
	"crypto/tls"
	"crypto/x509"
	"errors"

	"juju-xrel/internal/state"
)

// Unverified words a failed TLS handshake.
func Unverified(err error) state.Dial {
	if timedOut(err) {
		return state.Dial{Stage: state.DialSilent, Detail: "connects, then says nothing"}
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return state.Dial{Stage: state.DialWrongPeer, Detail: "answers, but not with TLS"}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); !ok {
		return state.Dial{Stage: state.DialRefused, Detail: "connects, then breaks off the TLS handshake"}
	}
	why := "is not signed by the expected CA"
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		why = "is for another name"
	} else if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		why = "has expired or is not yet valid"
	}
	return state.Dial{Stage: state.DialWrongPeer, Detail: "its certificate " + why}
}
