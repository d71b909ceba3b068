// Package tunnel reaches a controller that has only a cluster address through
// a Kubernetes port-forward, with no more rights than Juju gives its proxy account.
package tunnel

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/probe"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
)

// maxObject bounds what is read of one answer from the Kubernetes API.
const maxObject = 8 << 20

// Tunnel is one controller's port-forward. It connects on first use, and again after a loss.
type Tunnel struct {
	config store.Proxy
	api    *url.URL
	tls    *tls.Config
	client *http.Transport

	// The two semaphores are locks that a caller can give up waiting for.
	serviceLock *semaphore.Weighted
	service     *service

	forwardLock   *semaphore.Weighted
	triedUsualPod bool

	mu      sync.Mutex
	forward *forward
	closed  bool
}

var errNoAnswer = errors.New("no answer from the Kubernetes API")

// New prepares a tunnel without any I/O. dial reaches the Kubernetes API.
func New(
	config store.Proxy, dial func(ctx context.Context, network, address string) (net.Conn, error),
) (*Tunnel, error) {
	if config.Type != "kubernetes-port-forward" {
		return nil, fmt.Errorf("its proxy-config has the unknown type %q", config.Type)
	}
	host := config.APIHost
	if !strings.Contains(host, "://") {
		host = "https://" + host
	}
	api, err := url.Parse(host)
	if err != nil || api.Scheme != "https" || api.Host == "" {
		return nil, errors.New("the api-host in its proxy-config is not an https URL")
	}
	api.User = nil
	// Without a CA, Juju skips verification. We use the system's roots: the token goes to no stranger.
	tlsConfig := &tls.Config{NextProtos: []string{"http/1.1"}}
	if config.CACert != "" {
		tlsConfig.RootCAs = x509.NewCertPool()
		if !tlsConfig.RootCAs.AppendCertsFromPEM([]byte(config.CACert)) {
			return nil, errors.New("the ca-cert in its proxy-config is damaged")
		}
	}
	// Over HTTP/1.1 the connection that found the pod can go on to carry the port-forward.
	client := &http.Transport{DialContext: dial, TLSClientConfig: tlsConfig}
	return &Tunnel{
		config:      config,
		api:         api,
		tls:         tlsConfig,
		client:      client,
		serviceLock: semaphore.NewWeighted(1),
		forwardLock: semaphore.NewWeighted(1),
	}, nil
}

// Close ends the tunnel and every connection through it.
func (t *Tunnel) Close() {
	t.mu.Lock()
	forward := t.forward
	t.closed = true
	t.mu.Unlock()
	if forward != nil {
		forward.close()
	}
	t.client.CloseIdleConnections()
}

type service struct {
	Spec struct {
		Type         string
		ClusterIP    string
		ExternalIPs  []string
		ExternalName string
		Selector     map[string]string
	}
	Status struct {
		LoadBalancer struct {
			Ingress []struct{ IP, Hostname string }
		}
	}
}

// Service describes the controller's Service.
func (t *Tunnel) Service(ctx context.Context) (state.Service, error) {
	found, err := t.readService(ctx)
	if err != nil {
		return state.Service{}, err
	}
	external := append([]string{found.Spec.ExternalName}, found.Spec.ExternalIPs...)
	for _, ingress := range found.Status.LoadBalancer.Ingress {
		external = append(external, ingress.IP, ingress.Hostname)
	}
	described := state.Service{Type: prose.Printable(found.Spec.Type), ClusterIP: prose.Printable(found.Spec.ClusterIP)}
	for _, address := range lists.Set(external) {
		if address != "" {
			described.External = append(described.External, prose.Printable(address))
		}
	}
	return described, nil
}

func (t *Tunnel) readService(ctx context.Context) (*service, error) {
	if err := t.serviceLock.Acquire(ctx, 1); err != nil {
		return nil, errNoAnswer
	}
	defer t.serviceLock.Release(1)
	if t.service == nil {
		var found service
		what := fmt.Sprintf("read service %q", t.config.Service)
		if err := t.get(ctx, what, t.url("services", t.config.Service), &found); err != nil {
			return nil, err
		}
		t.service = &found
	}
	return t.service, nil
}

// findPod picks a pod behind the Service. Juju would wait ten minutes for one to start.
func (t *Tunnel) findPod(ctx context.Context) (string, error) {
	found, err := t.readService(ctx)
	if err != nil {
		return "", err
	}
	var selector []string
	for _, key := range slices.Sorted(maps.Keys(found.Spec.Selector)) {
		selector = append(selector, key+"="+found.Spec.Selector[key])
	}
	var pods struct {
		Items []struct {
			Metadata struct{ Name, DeletionTimestamp string }
			Status   struct{ Phase string }
		}
	}
	// An empty selector would list every pod in the namespace.
	if len(selector) > 0 {
		list := t.url("pods")
		list.RawQuery = url.Values{"labelSelector": {strings.Join(selector, ",")}}.Encode()
		if err := t.get(ctx, "list pods", list, &pods); err != nil {
			return "", err
		}
	}
	state := "has no pod"
	for _, pod := range pods.Items {
		if pod.Status.Phase == "Running" && pod.Metadata.DeletionTimestamp == "" {
			return pod.Metadata.Name, nil
		}
		state = "has no running pod"
	}
	return "", fmt.Errorf("service %q in namespace %q %s: see %s", t.config.Service, t.config.Namespace, state,
		shell.Command("kubectl", "-n", t.config.Namespace, "get", "pods"))
}

func (t *Tunnel) url(parts ...string) *url.URL {
	to := *t.api
	to.Path = path.Join("/", to.Path, "api/v1/namespaces", t.config.Namespace, path.Join(parts...))
	return &to
}

func (t *Tunnel) get(ctx context.Context, what string, from *url.URL, into any) error {
	response, err := t.send(ctx, what, http.MethodGet, from, http.Header{"Accept": {"application/json"}}, http.StatusOK)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxObject))
	if err != nil || json.Unmarshal(body, into) != nil {
		return fmt.Errorf("cannot %s: the answer of the Kubernetes API at %s is not readable", what, t.api)
	}
	return nil
}

func (t *Tunnel) send(
	ctx context.Context, what, method string, to *url.URL, header http.Header, want int,
) (*http.Response, error) {
	header.Set("User-Agent", "juju-xrel")
	header.Set("Authorization", "Bearer "+string(t.config.Token.Open()))
	request := (&http.Request{Method: method, URL: to, Header: header}).WithContext(ctx)
	response, err := t.client.RoundTrip(request)
	if err != nil {
		failure := probe.Unverified(err, t.tls)
		if failure.Stage != state.DialWrongPeer {
			failure = probe.Unconnected(err)
		}
		return nil, fmt.Errorf("the Kubernetes API at %s: %s; if the cluster has moved, see juju update-k8s --client",
			t.api, failure.Detail)
	}
	if response.StatusCode == want {
		return response, nil
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusUnauthorized:
		return nil, fmt.Errorf("the Kubernetes API at %s refused the token in proxy-config: "+
			"register the controller again to get a new one", t.api)
	case http.StatusForbidden:
		return nil, fmt.Errorf("the token in proxy-config may not %s in namespace %q", what, t.config.Namespace)
	case http.StatusNotFound:
		return nil, fmt.Errorf("cannot %s in namespace %q: the Kubernetes API at %s does not have it",
			what, t.config.Namespace, t.api)
	}
	status := struct{ Message string }{Message: http.StatusText(response.StatusCode)}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxObject)).Decode(&status) // the status line will do
	return nil, fmt.Errorf("cannot %s in namespace %q: %s", what, t.config.Namespace, prose.Printable(status.Message))
}
