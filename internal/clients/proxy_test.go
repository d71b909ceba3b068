package clients_test

import (
	"context"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/state"
)

// dialProxy lets the pool reach one proxy on loopback, besides the sandbox's network.
func dialProxy(url func(*rig) string, used *atomic.Bool) option {
	return func(r *rig, config *clients.Config) {
		config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			switch {
			case strings.HasSuffix(strings.TrimSuffix(url(r), "/"), "/"+address):
				used.Store(true)
				return new(net.Dialer).DialContext(ctx, network, address)
			case strings.HasPrefix(address, "dead.test"):
				return nil, errors.New("connection refused")
			}
			return r.Dial(ctx, network, address)
		}
	}
}

func TestProxySettings(t *testing.T) {
	theSandboxs := func(r *rig) string { return r.env("https_proxy") }
	for settings, want := range map[string]bool{
		"https_proxy=PROXY HTTPS_PROXY=dead.test:1":          true,
		"HTTPS_PROXY=PROXY http_proxy=dead.test:1":           true,
		"http_proxy=PROXY":                                   true,
		"https_proxy=PROXY no_proxy=other.test NO_PROXY=*":   true,
		"https_proxy=PROXY no_proxy=other.test,192.0.2.0/24": false,
	} {
		t.Run(settings, func(t *testing.T) {
			var used atomic.Bool
			r := start(t, lone(""), dialProxy(theSandboxs, &used), func(r *rig, config *clients.Config) {
				env := map[string]string{}
				for setting := range strings.FieldsSeq(settings) {
					key, value, _ := strings.Cut(setting, "=")
					env[key] = strings.Replace(value, "PROXY", theSandboxs(r), 1)
				}
				withEnv(env)(r, config)
			})
			r.ok(errOf(r.pool.Controller("north").Login(t.Context())))
			r.equal(used.Swap(false), want)
			r.equal([]any{r.pool.Controller("north").Probe(t.Context(), "192.0.2.10:17070", "").Stage, used.Load()}, []any{state.DialOK, want})
		})
	}
}

func TestAProxyThatRefuses(t *testing.T) {
	asked := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		asked <- request.Method + " " + request.Host + " " + request.Header.Get("Proxy-Authorization")
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	r := start(t, lone(""), dialProxy(func(*rig) string { return proxy.URL }, new(atomic.Bool)),
		withEnv(map[string]string{"https_proxy": strings.Replace(proxy.URL, "//", "//bob:pw@", 1)}))
	r.equal(errOf(r.pool.Controller("north").Login(t.Context())).Error(), `cannot reach controller "north": 192.0.2.10:17070: the HTTP proxy answered 403 Forbidden`)
	r.equal(<-asked, "CONNECT 192.0.2.10:17070 Basic Ym9iOnB3")
}

func TestASOCKSProxy(t *testing.T) {
	asked := make(chan []byte, 1)
	r := start(t, lone(""), withEnv(map[string]string{"https_proxy": "socks5://socks.test"}), func(r *rig, config *clients.Config) {
		config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			r.equal(address, "socks.test:1080")
			near, far := net.Pipe()
			controller, err := r.Dial(ctx, network, "192.0.2.10:17070")
			go func() {
				// Any failure here fails the login.
				request := make([]byte, 10)
				_, _ = io.ReadFull(far, request[:3])
				_, _ = far.Write([]byte{5, 0})
				_, _ = io.ReadFull(far, request)
				_, _ = far.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
				asked <- request
				go func() { _, _ = io.Copy(far, controller) }()
				_, _ = io.Copy(controller, far)
				_ = controller.Close()
			}()
			return near, err
		}
	})
	r.ok(errOf(r.pool.Controller("north").Login(t.Context())))
	r.equal(<-asked, []byte{5, 1, 0, 1, 192, 0, 2, 10, 17070 >> 8, 17070 & 0xff})
}

func TestTheKubernetesAPIIsNotSentToThePlainHTTPProxy(t *testing.T) {
	for variable, reached := range map[string]bool{"http_proxy": true, "https_proxy": false} {
		r := start(t, "clouds: {far: {type: kubernetes, endpoint: 'https://192.0.2.99:6443'}}\n"+lone("cloud: far"),
			dialProxy(func(*rig) string { return "" }, new(atomic.Bool)), withEnv(map[string]string{variable: "dead.test:1"}))
		r.equal(errOf(r.pool.Controller("north").Service(t.Context())) == nil, reached)
	}
}

func TestAProxyBehindTLS(t *testing.T) {
	for _, trusted := range []bool{true, false} {
		var r *rig
		var asked atomic.Bool
		proxy := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			asked.Store(true)
			// Any failure here fails the login.
			controller, _ := r.Dial(request.Context(), "tcp", request.Host)
			client, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(client, controller); _ = client.Close() }()
			_, _ = io.Copy(controller, client)
			_ = controller.Close()
		}))
		proxy.Config.ErrorLog = log.New(io.Discard, "", 0)
		proxy.StartTLS()
		t.Cleanup(proxy.Close)
		r = start(t, lone(""), dialProxy(func(*rig) string { return proxy.URL }, new(atomic.Bool)),
			withEnv(map[string]string{"https_proxy": proxy.URL}), func(_ *rig, config *clients.Config) {
				if config.Roots = x509.NewCertPool(); trusted {
					config.Roots.AddCert(proxy.Certificate())
				}
			})
		if _, err := r.pool.Controller("north").Login(t.Context()); trusted {
			r.ok(err)
		} else {
			r.fails(err, state.Unreachable, "its certificate is not signed by the expected CA", "the HTTP proxy")
		}
		r.equal(asked.Load(), trusted)
	}
}
