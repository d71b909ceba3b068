package probe

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"slices"
	"time"

	"juju-xrel/internal/state"
)

// Verified describes a TLS handshake that succeeded.
func Verified(connection tls.ConnectionState) state.Dial {
	return state.Dial{
		Stage:             state.DialOK,
		Detail:            "answers with the controller's certificate",
		CertificateExpiry: expiry(connection.VerifiedChains),
	}
}

// expiry gives the time at which the last chain ends. A chain ends with the first of its certificates.
func expiry(chains [][]*x509.Certificate) time.Time {
	var latest time.Time
	for _, chain := range chains {
		first := slices.MinFunc(chain, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) })
		if first.NotAfter.After(latest) {
			latest = first.NotAfter
		}
	}
	return latest
}

// Unverified words a TLS handshake that failed under config.
func Unverified(err error, config *tls.Config) state.Dial {
	if timedOut(err) {
		return state.Dial{Stage: state.DialSilent, Detail: "connects, then says nothing"}
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return wrongPeer(state.DialNotTLS, "answers, but not with TLS")
	}
	refused, ok := errors.AsType[*tls.CertificateVerificationError](err)
	if !ok {
		return state.Dial{Stage: state.DialRefused, Detail: "connects, then breaks off the TLS handshake"}
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return outOfDate(invalid.Cert, refused.UnverifiedCertificates, config)
	}
	return untrusted(err)
}

// outOfDate tells the controller's own certificate from a stranger's, since Go looks at the dates before all else.
func outOfDate(invalid *x509.Certificate, presented []*x509.Certificate, config *tls.Config) state.Dial {
	early := time.Now().Before(invalid.NotBefore)
	options := x509.VerifyOptions{
		Roots:         config.RootCAs,
		DNSName:       config.ServerName,
		Intermediates: x509.NewCertPool(),
		CurrentTime:   invalid.NotAfter,
	}
	if early {
		options.CurrentTime = invalid.NotBefore
	}
	for _, intermediate := range presented[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	_, err := presented[0].Verify(options)
	// Another certificate of the chain may be out of date at that time too.
	if _, dates := errors.AsType[x509.CertificateInvalidError](err); err != nil && !dates {
		return untrusted(err)
	}
	if early {
		return wrongPeer(state.DialNotYetValid, "its certificate is not valid before "+day(invalid.NotBefore))
	}
	dial := wrongPeer(state.DialExpired, "its certificate expired on "+day(invalid.NotAfter))
	dial.CertificateExpiry = invalid.NotAfter
	return dial
}

func untrusted(err error) state.Dial {
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return wrongPeer(state.DialOtherName, "its certificate is for another name")
	}
	return wrongPeer(state.DialOtherCA, "its certificate is not signed by the expected CA")
}

func wrongPeer(cause state.DialCause, detail string) state.Dial {
	return state.Dial{Stage: state.DialWrongPeer, Cause: cause, Detail: detail}
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }
