package jujucli

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"k8s.io/streaming/pkg/httpstream/spdy"

	"juju-xrel/internal/sandbox/network"
)

// portForward is the store's proxy-config.
type portForward struct {
	Host      string `yaml:"api-host"`
	CACert    string `yaml:"ca-cert"`
	Namespace string `yaml:"namespace"`
	Port      string `yaml:"remote-port"`
	Service   string `yaml:"service"`
	Token     string `yaml:"service-account-token"`
}

// tunnel connects to the pod behind the controller's Service.
func (s *session) tunnel(ctx context.Context, config portForward) (net.Conn, error) {
	transport := &http.Transport{DialContext: s.env.Dial, Proxy: s.proxy, TLSClientConfig: &tls.Config{RootCAs: pool(config.CACert)}}
	defer transport.CloseIdleConnections()
	api := kubeAPI{config, transport}

	var service struct {
		Spec struct{ Selector map[string]string }
	}
	if err := api.get(ctx, "/services/"+config.Service, &service); err != nil {
		return nil, err
	}
	var selector []string
	for key, value := range service.Spec.Selector {
		selector = append(selector, key+"="+value)
	}
	var pods struct {
		Items []struct{ Metadata struct{ Name string } }
	}
	if err := api.get(ctx, "/pods?labelSelector="+url.QueryEscape(strings.Join(selector, ",")), &pods); err != nil {
		return nil, err
	}
	if len(pods.Items) == 0 {
		return nil, fmt.Errorf("no pods for service %s", config.Service)
	}
	body, err := api.do(ctx, http.MethodPost, "/pods/"+pods.Items[0].Metadata.Name+"/portforward",
		http.Header{"Connection": {"Upgrade"}, "Upgrade": {"SPDY/3.1"}, "X-Stream-Protocol-Version": {"portforward.k8s.io"}})
	if err != nil {
		return nil, err
	}
	upgraded, ok := body.(io.ReadWriteCloser)
	if !ok {
		body.Close()
		return nil, errors.New("cannot forward a port: the connection was not upgraded")
	}
	streams, err := spdy.NewClientConnection(asConn(upgraded, upgraded))
	if err != nil {
		return nil, err
	}
	var data io.ReadWriter
	for _, kind := range []string{"error", "data"} {
		if data, err = streams.CreateStream(http.Header{"Streamtype": {kind}, "Port": {config.Port}, "Requestid": {"0"}}); err != nil {
			streams.Close()
			return nil, fmt.Errorf("cannot forward a port: %w", err)
		}
	}
	return asConn(data, streams), nil
}

// asConn gives a stream the deadlines of a net.Conn, and closes owner with it.
func asConn(stream io.ReadWriter, owner io.Closer) net.Conn {
	near, far := net.Pipe()
	go func() {
		defer owner.Close()
		defer far.Close()
		network.Splice(stream, far)
	}()
	return near
}

type kubeAPI struct {
	config    portForward
	transport http.RoundTripper
}

func (k kubeAPI) get(ctx context.Context, path string, into any) error {
	body, err := k.do(ctx, http.MethodGet, path, http.Header{})
	if err != nil {
		return err
	}
	defer body.Close()
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (k kubeAPI) do(ctx context.Context, method, path string, header http.Header) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, method, k.config.Host+"/api/v1/namespaces/"+k.config.Namespace+path, nil)
	if err != nil {
		return nil, err
	}
	req.Header = header
	req.Header.Set("Authorization", "Bearer "+k.config.Token)
	resp, err := k.transport.RoundTrip(req)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the Kubernetes API: %w", err)
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		resp.Body.Close()
		return nil, fmt.Errorf("cannot use the Kubernetes API: %s", resp.Status)
	}
	return resp.Body, nil
}
