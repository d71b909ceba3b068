package main

import (
	"context"
	"net"
	"strings"
	"testing"
)

func TestLaptopThatReachesOnlyItsProxy(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoControllers("addresses: [north.example.test],", `addresses: ["2001:db8::11"],`))
	var proxy string
	for _, pair := range r.Env() {
		if url, found := strings.CutPrefix(pair, "https_proxy="); found {
			r.env["https_proxy"], proxy = url, strings.TrimPrefix(url, "http://")
		}
	}
	got, err := r.run(t.Context(), func(sys *system) {
		sys.network.LookupHost = func(_ context.Context, host string) ([]string, error) {
			t.Errorf("looked up %s, which only the proxy can", host)
			return nil, &net.DNSError{Name: host, IsNotFound: true}
		}
		sys.network.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != proxy {
				t.Errorf("dialled %s past the proxy", address)
				return nil, net.ErrClosed
			}
			return new(net.Dialer).DialContext(ctx, network, proxy)
		}
	}, "apply", "-y", "north:store.backend", "south:shop.frontend")
	if err != nil || got.code != exitOK || !strings.Contains(got.stdout, "confirmed on both sides") || strings.Contains(got.stdout, "warn") {
		t.Errorf("%v\n%s", err, got)
	}
}
