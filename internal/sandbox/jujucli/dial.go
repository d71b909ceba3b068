package jujucli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/net/http/httpproxy"
)

const (
	// stagger is the pause that Juju leaves between trying two addresses.
	stagger = 50 * time.Millisecond
	// dialTimeout stands for Juju's ten minutes, which nobody wants to sit through here.
	dialTimeout = 10 * time.Second
)

// dial races the controller's addresses. A port-forward replaces them all.
func (s *session) dial(ctx context.Context, entry controllerEntry, path, version string) (*websocket.Conn, error) {
	if len(entry.Endpoints) == 0 {
		return nil, errors.New("no API addresses")
	}
	dialer := websocket.Dialer{
		NetDialContext:  s.env.Dial,
		Proxy:           s.proxy,
		TLSClientConfig: &tls.Config{RootCAs: s.env.Roots, ServerName: entry.PublicHostname},
	}
	if entry.CACert != "" {
		dialer.TLSClientConfig = &tls.Config{RootCAs: pool(entry.CACert), ServerName: "juju-apiserver"}
	}
	endpoints := entry.Endpoints
	if entry.Proxy != nil {
		endpoints, dialer.Proxy = endpoints[:1], nil
		dialer.NetDialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return s.tunnel(ctx, entry.Proxy.Config) }
	}

	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	type attempt struct {
		socket *websocket.Conn
		err    error
	}
	attempts, decided := make(chan attempt), make(chan struct{})
	defer close(decided)
	for i, endpoint := range endpoints {
		go func() {
			select {
			case <-time.After(time.Duration(i) * stagger):
			case <-decided:
				return
			}
			socket, resp, err := dialer.DialContext(ctx, "wss://"+endpoint+path, http.Header{"X-Juju-Clientversion": {version}})
			if resp != nil {
				resp.Body.Close()
			}
			select {
			case attempts <- attempt{socket, err}:
			case <-decided:
				if err == nil {
					socket.Close()
				}
			}
		}()
	}
	var errs []error
	for range endpoints {
		a := <-attempts
		if a.err == nil {
			return a.socket, nil
		}
		errs = append(errs, a.err)
	}
	return nil, errors.Join(errs...)
}

// proxy prefers the lower-case variables, as Juju does.
func (s *session) proxy(r *http.Request) (*url.URL, error) {
	get := s.env.Getenv
	config := httpproxy.Config{
		HTTPSProxy: cmp.Or(get("https_proxy"), get("HTTPS_PROXY")),
		NoProxy:    cmp.Or(get("no_proxy"), get("NO_PROXY")),
	}
	return config.ProxyFunc()(r.URL)
}

func pool(pem string) *x509.CertPool {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(pem))
	return roots
}
