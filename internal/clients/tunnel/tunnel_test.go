package tunnel

import (
	"bytes"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/cri-streaming/pkg/streaming/portforward"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/sealed"
)

const running = `{"items":[{"metadata":{"name":"old","deletionTimestamp":"2026-01-01T00:00:00Z"},"status":{"phase":"Running"}},
	{"metadata":{"name":"controller-0"},"status":{"phase":"Running"}}]}`

// cluster is a Kubernetes API under a path, with the kubelet's own port-forward code behind it.
type cluster struct {
	pods     string
	forbid   bool
	refuse   bool
	requests atomic.Int32
	ended    chan error
	mu       sync.Mutex
	sockets  []net.Conn
	// used lists the pods to which data was sent.
	used []string
	// listed, if set, holds back the answers about the Service.
	listed chan struct{}
}

func (c *cluster) PortForward(_ context.Context, pod, _ string, port int32, stream io.ReadWriteCloser) error {
	if c.listed != nil {
		close(c.listed)
	}
	if c.refuse {
		_, _ = stream.Read(make([]byte, 4))
		return fmt.Errorf("nothing listens on %d", port)
	}
	first := make([]byte, 1)
	if _, err := stream.Read(first); err != nil {
		return err
	}
	c.mu.Lock()
	c.used = append(c.used, pod)
	c.mu.Unlock()
	_, err := io.Copy(stream, io.MultiReader(bytes.NewReader(first), stream))
	if err == nil {
		_, err = io.WriteString(stream, "last words")
	}
	c.ended <- err
	return err
}

func (c *cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.requests.Add(1)
	switch resource := strings.TrimPrefix(r.URL.RequestURI(), "/k8s/api/v1/namespaces/ns/"); {
	case r.Header.Get("Authorization") != "Bearer sesame":
		w.WriteHeader(http.StatusUnauthorized)
	case resource == "services/svc":
		if c.listed != nil {
			<-c.listed
		}
		_, _ = io.WriteString(w, `{"spec":{"type":"LoadBalancer","clusterIP":"10.0.0.1","externalIPs":["192.0.2.1"],"selector":{"app":"controller"}},
			"status":{"loadBalancer":{"ingress":[{"ip":"192.0.2.1"},{"hostname":"lb.test"}]}}}`)
	case resource == "pods?labelSelector=app%3Dcontroller":
		_, _ = io.WriteString(w, c.pods)
	case strings.HasSuffix(resource, "/portforward") && !c.forbid:
		portforward.ServePortForward(w, r, c, strings.Split(resource, "/")[1], "", &portforward.V4Options{}, time.Hour, time.Hour, portforward.SupportedProtocols)
	default:
		w.WriteHeader(http.StatusForbidden)
	}
}

func (c *cluster) tunnel(t *testing.T, alter func(*store.Proxy)) (*Tunnel, error) {
	c.ended = make(chan error, 64)
	server := httptest.NewUnstartedServer(c)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	config := store.Proxy{
		Type: "kubernetes-port-forward", APIHost: server.URL + "/k8s", Namespace: "ns", Service: "svc", RemotePort: "17070",
		CACert: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
		Token:  sealed.New([]byte("sesame")),
	}
	if alter != nil {
		alter(&config)
	}
	tunnel, err := New(config, func(ctx context.Context, network, address string) (net.Conn, error) {
		socket, err := new(net.Dialer).DialContext(ctx, network, address)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.sockets = append(c.sockets, socket)
		return socket, err
	})
	if err == nil {
		t.Cleanup(tunnel.Close)
	}
	return tunnel, err
}

func echo(ctx context.Context, tunnel *Tunnel) error {
	conn, err := tunnel.Dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, _ = io.WriteString(conn, "ping") // the read says why, if this fails
	got := make([]byte, 4)
	if _, err = io.ReadFull(conn, got); err == nil && string(got) != "ping" {
		err = fmt.Errorf("read %q", got)
	}
	return err
}

func TestOneForwardCarriesAllAndIsMadeAgain(t *testing.T) {
	c := &cluster{pods: running}
	tunnel, err := c.tunnel(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(echo(t.Context(), tunnel), echo(t.Context(), tunnel)); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(<-c.ended, <-c.ended); err != nil {
		t.Errorf("closing a connection troubled the kubelet: %v", err)
	}
	service, err := tunnel.Service(t.Context())
	if got := fmt.Sprint(service, err, c.requests.Load()); got != "{LoadBalancer 10.0.0.1 [192.0.2.1 lb.test]} <nil> 3" {
		t.Errorf("got %s", got)
	}
	// The loss may not have been noticed yet when the next dial begins, and then shows in its first read.
	for _, socket := range c.sockets {
		_ = socket.Close()
	}
	err = echo(t.Context(), tunnel)
	if errors.Is(err, errForwardEnded) {
		err = echo(t.Context(), tunnel)
	}
	if err != nil {
		t.Error(err)
	}
}

// The Service is not described until a stream is open, so a tunnel that waited for that would never open one.
func TestTheUsualPodIsTriedWhileItIsLookedUp(t *testing.T) {
	c := &cluster{pods: running, listed: make(chan struct{})}
	tunnel, err := c.tunnel(t, nil)
	if err == nil {
		err = echo(t.Context(), tunnel)
	}
	if err != nil {
		t.Error(err)
	}
}

// Without an answer no TLS handshake ends, so no credential can follow the first write.
func TestNothingIsReadFromTheUsualPodIfItIsNotRunning(t *testing.T) {
	c := &cluster{pods: `{"items":[{"metadata":{"name":"controller-0"},"status":{"phase":"Pending"}},
		{"metadata":{"name":"controller-1"},"status":{"phase":"Running"}}]}`}
	tunnel, err := c.tunnel(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := echo(t.Context(), tunnel); !errors.Is(err, errForwardEnded) {
		t.Errorf("the usual pod gave %v", err)
	}
	err = echo(t.Context(), tunnel)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil || !slices.Contains(c.used, "controller-1") {
		t.Errorf("used %q: %v", c.used, err)
	}
}

// The kubelet's workers block on data that nobody reads yet, which must not hold up the streams that it waits for.
func TestManyStreamsSendBeforeTheyAreAccepted(t *testing.T) {
	c := &cluster{pods: running}
	tunnel, err := c.tunnel(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	var echoes sync.WaitGroup
	for range cap(c.ended) {
		echoes.Go(func() {
			if err := echo(t.Context(), tunnel); err != nil {
				t.Error(err)
			}
		})
	}
	echoes.Wait()
}

func TestFailures(t *testing.T) {
	for _, test := range []struct {
		cluster *cluster
		alter   func(*store.Proxy)
		want    string
	}{
		{&cluster{}, func(p *store.Proxy) { p.Type = "ssh" }, `unknown type "ssh"`},
		{&cluster{}, func(p *store.Proxy) { p.APIHost = "http://127.0.0.1:1" }, "not an https URL"},
		{&cluster{}, func(p *store.Proxy) { p.CACert = "torn" }, "ca-cert in its proxy-config is damaged"},
		{&cluster{}, func(p *store.Proxy) { p.CACert = "" }, "its certificate is not signed by the expected CA"},
		{&cluster{}, func(p *store.Proxy) { p.Token = sealed.New([]byte("sesame2")) }, "refused the token"},
		{&cluster{pods: `{"items":[{"status":{"phase":"Pending"}}]}`}, nil, "has no running pod: see kubectl -n ns get pods"},
		{&cluster{pods: "<html>"}, nil, "cannot list pods"},
		{&cluster{pods: running, forbid: true}, nil, `may not forward a port of pod "controller-0"`},
		{&cluster{pods: running, refuse: true}, nil, "nothing listens on 17070"},
	} {
		tunnel, err := test.cluster.tunnel(t, test.alter)
		if err == nil {
			err = echo(t.Context(), tunnel)
		}
		// The usual pod was dropped, and the next dial says why.
		if errors.Is(err, errForwardEnded) {
			err = echo(t.Context(), tunnel)
		}
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}
