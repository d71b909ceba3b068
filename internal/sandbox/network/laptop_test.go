package network

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func listen(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	return l.Addr().String()
}

func TestDialFollowsOnlyTheTable(t *testing.T) {
	ours, unlisted := listen(t), listen(t)
	laptop := NewLaptop()
	defer laptop.Close()
	laptop.Route("[2001:db8::1]:17070", ours)
	laptop.Route("alias.test:443", ours)
	laptop.Name("ctl.test", "192.0.2.9", "2001:db8::1")

	reachable := []string{"[2001:DB8:0::1]:17070", "CTL.test.:17070", "alias.test:443", ours}
	for _, addr := range reachable {
		conn, err := laptop.Dial(t.Context(), "tcp", addr)
		if err != nil {
			t.Fatal(err)
		}
		if got := conn.RemoteAddr().String(); got != ours {
			t.Errorf("%s led to %s", addr, got)
		}
		conn.Close()
	}
	if got := laptop.Dialled(); !slices.Equal(got, reachable) {
		t.Errorf("dialled %v", got)
	}
	for _, addr := range []string{unlisted, "ctl.test:1"} {
		if _, err := laptop.Dial(t.Context(), "tcp", addr); !errors.Is(err, syscall.ECONNREFUSED) {
			t.Errorf("%s: got %v, want a refusal", addr, err)
		}
	}
	var dns *net.DNSError
	if _, err := laptop.Dial(t.Context(), "tcp", "other.test:1"); !errors.As(err, &dns) || !dns.IsNotFound {
		t.Errorf("got %v, want no such host", err)
	}
	laptop.Route("bad.test:1", "not-an-address")
	if _, err := laptop.Dial(t.Context(), "tcp", "bad.test:1"); err == nil || !strings.Contains(err.Error(), "not a loopback") {
		t.Errorf("got %v, want the route refused", err)
	}
}

func TestSilenceLastsUntilTheCallerOrTheLaptopGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		laptop := NewLaptop()
		laptop.Name("ctl.test", "192.0.2.1")
		laptop.Silence("192.0.2.1:17070")
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		var timeout net.Error
		if _, err := laptop.Dial(ctx, "tcp", "ctl.test:17070"); !errors.As(err, &timeout) || !timeout.Timeout() {
			t.Errorf("got %v, want a timeout", err)
		}
		time.AfterFunc(time.Hour, laptop.Close)
		if _, err := laptop.Dial(t.Context(), "tcp", "192.0.2.1:17070"); !errors.Is(err, net.ErrClosed) {
			t.Errorf("got %v, want closed", err)
		}
	})
}

func TestProxyUsesTheTable(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") }))
	defer server.Close()
	laptop := NewLaptop()
	defer laptop.Close()
	laptop.Route("192.0.2.1:17070", server.Listener.Addr().String())
	proxy, err := laptop.ServeProxy()
	if err != nil {
		t.Fatal(err)
	}
	transport := server.Client().Transport.(*http.Transport)
	transport.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy) }
	transport.TLSClientConfig.ServerName = "127.0.0.1"
	get := func(url string) string {
		resp, err := server.Client().Get(url)
		if err != nil {
			return err.Error()
		}
		defer resp.Body.Close()
		body, _ := io.ReadAll(resp.Body)
		return string(body)
	}
	for url, want := range map[string]string{
		"https://192.0.2.1:17070": "hello",
		"https://192.0.2.2:17070": "Bad Gateway",
		"http://192.0.2.1:17070":  "CONNECT only",
	} {
		if got := get(url); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
	laptop.Close()
	transport.CloseIdleConnections()
	if got := get("https://192.0.2.1:17070"); got == "hello" {
		t.Error("the proxy outlived Close")
	}
}
