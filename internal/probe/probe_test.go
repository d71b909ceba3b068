package probe

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"syscall"
	"testing"
	"time"

	"juju-xrel/internal/state"
)

func failing(err error) Route {
	return func(context.Context) (net.Conn, error) { return nil, &net.OpError{Op: "dial", Err: err} }
}

func to(server *httptest.Server) Route {
	return func(ctx context.Context) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	}
}

func TestAddress(t *testing.T) {
	secure, plain := httptest.NewUnstartedServer(nil), httptest.NewServer(nil)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	defer plain.Close()
	roots := x509.NewCertPool()
	roots.AddCert(secure.Certificate())
	trusting := &tls.Config{RootCAs: roots, ServerName: "example.com"}
	end := secure.Certificate().NotAfter
	at := func(config *tls.Config, now time.Time) *tls.Config {
		config = config.Clone()
		config.Time = func() time.Time { return now }
		return config
	}
	hanging := func(ctx context.Context) (net.Conn, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	hangingUp := func(context.Context) (net.Conn, error) {
		near, far := net.Pipe()
		return near, far.Close()
	}

	for _, test := range []struct {
		routes []Route
		err    error
		config *tls.Config
		stage  state.DialStage
		cause  state.DialCause
		detail string
	}{
		{err: &net.DNSError{IsNotFound: true}, stage: state.DialNoName, detail: "the name does not resolve"},
		{err: &net.DNSError{IsTimeout: true}, stage: state.DialNoName, detail: "no answer from DNS"},
		{routes: []Route{failing(syscall.ECONNREFUSED)}, stage: state.DialRefused, detail: "connection refused"},
		{routes: []Route{failing(os.ErrDeadlineExceeded)}, stage: state.DialSilent, detail: "no answer"},
		{routes: []Route{failing(syscall.EHOSTUNREACH)}, stage: state.DialSilent, detail: "no route to it"},
		{routes: []Route{failing(&ProxyError{Reason: "answered 403 Forbidden"})}, stage: state.DialRefused, cause: state.DialProxy, detail: "the HTTP proxy answered 403 Forbidden"},
		{routes: []Route{failing(&FileLimitError{Limit: 256})}, cause: state.DialFileLimit, detail: "too many open files: this process may have 256, so raise ulimit -n"},
		{routes: []Route{to(secure)}, config: at(trusting, end.Add(time.Hour)), stage: state.DialWrongPeer, cause: state.DialExpired, detail: "its certificate expired on " + day(end)},
		{routes: []Route{to(secure)}, config: at(&tls.Config{RootCAs: x509.NewCertPool(), ServerName: "example.com"}, end.Add(time.Hour)), stage: state.DialWrongPeer, cause: state.DialOtherCA, detail: "its certificate is not signed by the expected CA"},
		{routes: []Route{hangingUp}, config: trusting, stage: state.DialRefused, detail: "connects, then breaks off the TLS handshake"},
		{routes: []Route{to(plain), failing(syscall.ECONNREFUSED)}, config: trusting, stage: state.DialWrongPeer, cause: state.DialNotTLS, detail: "answers, but not with TLS"},
		{routes: []Route{to(secure)}, config: &tls.Config{RootCAs: x509.NewCertPool(), ServerName: "example.com"}, stage: state.DialWrongPeer, cause: state.DialOtherCA, detail: "its certificate is not signed by the expected CA"},
		{routes: []Route{to(secure)}, config: &tls.Config{RootCAs: roots, ServerName: "juju-apiserver"}, stage: state.DialWrongPeer, cause: state.DialOtherName, detail: "its certificate is for another name"},
		{routes: []Route{hanging, to(plain), to(secure)}, config: trusting, stage: state.DialOK, detail: "answers with the controller's certificate"},
	} {
		resolve := func(context.Context, string) ([]Route, error) { return test.routes, test.err }
		want := state.Dial{Stage: test.stage, Cause: test.cause, Detail: test.detail}
		if test.stage == state.DialOK || test.cause == state.DialExpired {
			want.CertificateExpiry = end
		}
		if got := Address(t.Context(), resolve, "north.test:17070", test.config); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAPeerThatSaysNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	near, far := net.Pipe()
	go func() {
		_, _ = far.Read(make([]byte, 1))
		cancel()
	}()
	resolve := func(context.Context, string) ([]Route, error) {
		return []Route{func(context.Context) (net.Conn, error) { return near, nil }}, nil
	}
	if got := Address(ctx, resolve, "north.test:17070", &tls.Config{ServerName: "x"}); got.Stage != state.DialSilent {
		t.Errorf("got %v", got)
	}
}
