package kube

import (
	"bufio"
	"context"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport/spdy"
)

const namespace = "/api/v1/namespaces/controller-k8s"

// start serves config with an echo server as its controller.
func start(t *testing.T, config Config) (*Server, *rest.Config) {
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	config.Certificate, config.Token, config.Namespace = donor.TLS.Certificates[0], "token", "controller-k8s"
	config.Dial = func(context.Context) (net.Conn, error) {
		near, far := net.Pipe()
		go func() { _, _ = io.Copy(far, far) }()
		return near, nil
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := Serve(l, config)
	t.Cleanup(func() { server.Close() })
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw})
	return server, &rest.Config{Host: "https://" + l.Addr().String(), BearerToken: "token", TLSClientConfig: rest.TLSClientConfig{CAData: ca}}
}

func TestReads(t *testing.T) {
	const svc = namespace + "/services/controller-service"
	for _, tc := range []struct {
		name, token, path string
		config            Config
		code              int
		want              string
	}{
		{name: "service", path: svc, config: Config{ClusterIP: "10.152.183.9"}, code: 200, want: `"type":"ClusterIP","clusterIP":"10.152.183.9"`},
		{name: "balancer IP", path: svc, config: Config{LoadBalancer: "192.0.2.1"}, code: 200, want: `"ingress":[{"ip":"192.0.2.1"}]`},
		{name: "balancer name", path: svc, config: Config{LoadBalancer: "lb.test"}, code: 200, want: `"ingress":[{"hostname":"lb.test"}]`},
		{name: "pods", path: namespace + "/pods?labelSelector=app.kubernetes.io/name%3Dcontroller", code: 200, want: `"name":"controller-0"`},
		{name: "watch", path: namespace + "/pods?watch=true", code: 200, want: `"type":"ADDED"`},
		{name: "other selector", path: namespace + "/pods?labelSelector=a%3Db", code: 200, want: `"items":[]`},
		{name: "no pod listed", path: namespace + "/pods", config: Config{NoPod: true}, code: 200, want: `"items":[]`},
		{name: "no pod", path: namespace + "/pods/controller-0", config: Config{NoPod: true}, code: 404, want: `"reason":"NotFound"`},
		{name: "other service", path: namespace + "/services/x", code: 404, want: `services \"x\" not found`},
		{name: "wrong token", token: "stale", path: svc, code: 401, want: `"reason":"Unauthorized"`},
		{name: "beyond the role", path: namespace + "/services", code: 403, want: `cannot list resource \"services\"`},
		{name: "other namespace", path: "/api/v1/namespaces/db/pods", code: 403, want: `in the namespace \"db\"`},
		{name: "no upgrade", path: namespace + "/pods/controller-0/portforward", code: 400, want: "Upgrade request required"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, config := start(t, tc.config)
			config.BearerToken += tc.token
			client, err := rest.HTTPClientFor(config)
			if err != nil {
				t.Fatal(err)
			}
			resp, err := client.Get(config.Host + tc.path)
			if err != nil {
				t.Fatal(err)
			}
			defer resp.Body.Close()
			body, _ := bufio.NewReader(resp.Body).ReadString('\n')
			if resp.StatusCode != tc.code || !strings.Contains(body, tc.want) {
				t.Errorf("got %d %s, want %d with %s", resp.StatusCode, body, tc.code, tc.want)
			}
		})
	}
}

func TestPortForward(t *testing.T) {
	server, config := start(t, Config{})
	transport, upgrader, err := spdy.RoundTripperFor(config)
	if err != nil {
		t.Fatal(err)
	}
	target, _ := url.Parse(config.Host + namespace + "/pods/controller-0/portforward")
	conn, _, err := spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, target).Dial("portforward.k8s.io")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	open := func(kind, port string) io.ReadWriter {
		stream, err := conn.CreateStream(http.Header{"Streamtype": {kind}, "Port": {port}, "Requestid": {port}})
		if err != nil {
			t.Fatal(err)
		}
		return stream
	}

	open("error", "17070")
	data := open("data", "17070")
	if _, err := io.WriteString(data, "ping\n"); err != nil {
		t.Fatal(err)
	}
	if got, err := bufio.NewReader(data).ReadString('\n'); got != "ping\n" {
		t.Errorf("got %q, %v", got, err)
	}

	complaint := open("error", "80")
	go func() {
		// The reset that follows the refusal may overtake this stream's reply.
		_, _ = conn.CreateStream(http.Header{"Streamtype": {"data"}, "Port": {"80"}, "Requestid": {"80"}})
	}()
	if got, _ := io.ReadAll(complaint); !strings.Contains(string(got), "connection refused") {
		t.Errorf("another port gave %q", got)
	}

	server.Close()
	<-conn.CloseChan()
}
