package sandbox

import (
	"context"
	"net"
	"net/url"
	"strconv"

	"juju-xrel/internal/sandbox/kube"
	"juju-xrel/internal/sandbox/network"
)

type proxyConfig struct {
	Type   string      `yaml:"type"`
	Config portForward `yaml:"config"`
}

type portForward struct {
	APIHost    string `yaml:"api-host"`
	CACert     string `yaml:"ca-cert"`
	Namespace  string `yaml:"namespace"`
	RemotePort string `yaml:"remote-port"`
	Service    string `yaml:"service"`
	Token      string `yaml:"service-account-token"`
}

// serveTunnel starts the Kubernetes API in front of a controller, if it has
// one, and returns the store's description of it.
func (sb *Sandbox) serveTunnel(c *controller) (*proxyConfig, error) {
	state := c.client.Tunnel
	if state == TunnelNone || state == "" && (c.serviceType != ServiceCluster || c.client.Direct) {
		return nil, nil
	}
	l, err := sb.listen()
	if err != nil {
		return nil, err
	}
	apiHost := sb.kubeHost(c, l.Addr().String())
	host, _, _ := net.SplitHostPort(apiHost)
	cert, err := c.cloud.ca.Issue(host)
	if err != nil {
		return nil, err
	}
	// The way on from the cluster is short, so it gets a listener with no latency.
	target, err := sb.servers[c.name].listen(0)
	if err != nil {
		return nil, err
	}
	config := kube.Config{
		Certificate: cert, Token: c.newSecret(), Namespace: "controller-" + c.name, Port: apiPort, NoPod: state == TunnelNoPod,
		Dial: func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "tcp", target) },
	}
	c.describeService(&config)
	forward := portForward{"https://" + apiHost, c.cloud.ca.PEM, config.Namespace, strconv.Itoa(apiPort), "controller-service", config.Token}
	if state == TunnelBadToken {
		forward.Token = c.newSecret()
	}
	spellings := sb.resolve(apiHost)
	if state == TunnelDown {
		// The port stays ours, so that nothing else can answer on it.
		go refuse(l)
	} else {
		for _, spelling := range spellings {
			sb.laptop.Route(spelling, l.Addr().String())
		}
		sb.closers = append(sb.closers, kube.Serve(network.Delay(l, sb.options.RoundTrip), config))
	}
	return &proxyConfig{"kubernetes-port-forward", forward}, nil
}

func refuse(l net.Listener) {
	for {
		conn, err := l.Accept()
		if err != nil {
			return
		}
		conn.Close()
	}
}

// kubeHost is the cloud's endpoint, on a port of the controller's own. A client
// would dial a loopback endpoint for real, so that becomes the listener's address.
func (sb *Sandbox) kubeHost(c *controller, listener string) string {
	u, err := url.Parse(c.cloud.Endpoint)
	if err != nil || c.client.Direct {
		return listener
	}
	host, port, err := splitHostPort(u.Host, 443)
	if err != nil || loopback(host) {
		return listener
	}
	for ; ; port++ {
		if hostPort := net.JoinHostPort(host, strconv.Itoa(port)); !sb.kubeHosts[hostPort] {
			sb.kubeHosts[hostPort] = true
			return hostPort
		}
	}
}

func (c *controller) describeService(config *kube.Config) {
	inner, outer := c.addresses[0].host, ""
	for _, a := range c.addresses {
		if !a.internal && outer == "" {
			outer = a.host
		}
	}
	switch c.serviceType {
	case ServiceCluster:
		config.ClusterIP = inner
	case ServiceLoadBalancer:
		config.ServiceType, config.ClusterIP, config.LoadBalancer = "LoadBalancer", inner, outer
	case ServiceExternal:
		config.ServiceType, config.ExternalName = "ExternalName", outer
	}
}
