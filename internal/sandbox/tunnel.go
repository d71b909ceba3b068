package sandbox

import (
	"context"
	"net"
	"net/url"
	"strconv"

	"juju-xrel/internal/sandbox/kube"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/network"
	"juju-xrel/internal/sandbox/store"
	"juju-xrel/internal/sandbox/world"
)

// serveTunnel starts the Kubernetes API in front of a controller, if it has
// one, and returns the store's description of it.
func (sb *Sandbox) serveTunnel(c *world.Controller) (*store.ProxyConfig, error) {
	state := c.Client.Tunnel
	if state == TunnelNone || state == "" && (c.ServiceType != ServiceCluster || c.Client.Direct) {
		return nil, nil
	}
	l, err := sb.listen()
	if err != nil {
		return nil, err
	}
	apiHost := sb.kubeHost(c, l.Addr().String())
	host, _, _ := net.SplitHostPort(apiHost)
	cert, err := c.Cloud.CA.Issue(host)
	if err != nil {
		return nil, err
	}
	// The way on from the cluster is short, so it gets a listener with no latency.
	target, err := sb.listeners[c.Name].listen(0)
	if err != nil {
		return nil, err
	}
	config := kube.Config{
		Certificate: cert, Token: c.NewSecret(), Namespace: "controller-" + c.Name,
		Port: netaddr.APIPort, NoPod: state == TunnelNoPod,
		Dial: func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "tcp", target) },
	}
	describeService(c, &config)
	forward := store.PortForward{
		APIHost: "https://" + apiHost, CACert: c.Cloud.CA.PEM, Token: config.Token,
		Namespace: config.Namespace, Service: "controller-service", RemotePort: strconv.Itoa(netaddr.APIPort),
	}
	if state == TunnelBadToken {
		forward.Token = c.NewSecret()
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
	return &store.ProxyConfig{Type: "kubernetes-port-forward", Config: forward}, nil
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
func (sb *Sandbox) kubeHost(c *world.Controller, listener string) string {
	u, err := url.Parse(c.Cloud.Endpoint)
	if err != nil || c.Client.Direct {
		return listener
	}
	host, port, err := netaddr.SplitHostPort(u.Host, 443)
	if err != nil || netaddr.IsLoopback(host) {
		return listener
	}
	for ; ; port++ {
		if hostPort := net.JoinHostPort(host, strconv.Itoa(port)); !sb.kubeHosts[hostPort] {
			sb.kubeHosts[hostPort] = true
			return hostPort
		}
	}
}

func describeService(c *world.Controller, config *kube.Config) {
	inner, outer := c.Addresses[0].Host, ""
	for _, a := range c.Addresses {
		if !a.Internal && outer == "" {
			outer = a.Host
		}
	}
	switch c.ServiceType {
	case ServiceCluster:
		config.ClusterIP = inner
	case ServiceLoadBalancer:
		config.ServiceType, config.ClusterIP, config.LoadBalancer = "LoadBalancer", inner, outer
	case ServiceExternal:
		config.ServiceType, config.ExternalName = "ExternalName", outer
	}
}
