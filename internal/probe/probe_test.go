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
		detail string
	}{
		{err: &net.DNSError{IsNotFound: true}, stage: state.DialNoName, detail: "the name does not resolve"},
		{err: &net.DNSError{IsTimeout: true}, stage: state.DialNoName, detail: "no answer from DNS"},
		{routes: []Route{failing(syscall.ECONNREFUSED)}, stage: state.DialRefused, detail: "connection refused"},
		{routes: []Route{failing(os.ErrDeadlineExceeded)}, stage: state.DialSilent, detail: "no answer"},
		{routes: []Route{failing(syscall.EHOSTUNREACH)}, stage: state.DialSilent, detail: "no route to it"},
		{routes: []Route{failing(&ProxyError{Reason: "answered 403 Forbidden"})}, stage: state.DialRefused, detail: "the HTTP proxy answered 403 Forbidden"},
		{routes: []Route{hangingUp}, config: trusting, stage: state.DialRefused, detail: "connects, then breaks off the TLS handshake"},
		{routes: []Route{to(plain), failing(syscall.ECONNREFUSED)}, config: trusting, stage: state.DialWrongPeer, detail: "answers, but not with TLS"},
		{routes: []Route{to(secure)}, config: &tls.Config{RootCAs: x509.NewCertPool(), ServerName: "example.com"}, stage: state.DialWrongPeer, detail: "its certificate is not signed by the expected CA"},
		{routes: []Route{to(secure)}, config: &tls.Config{RootCAs: roots, ServerName: "juju-apiserver"}, stage: state.DialWrongPeer, detail: "its certificate is for another name"},
		{routes: []Route{hanging, to(plain), to(secure)}, config: trusting, stage: state.DialOK, detail: "answers with the controller's certificate"},
	} {
		resolve := func(context.Context, string) ([]Route, error) { return test.routes, test.err }
		if got, want := Address(t.Context(), resolve, "north.test:17070", test.config), (state.Dial{Stage: test.stage, Detail: test.detail}); got != want {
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
