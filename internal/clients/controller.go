package clients

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/probe"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// probeTimeout is all that one address gets, unless the login showed a slower link. It is short
// because a plan waits it out whenever this machine has no route to the controller's own network.
const probeTimeout = 2 * time.Second

// Controller is the client of one controller, under one of its names in the store.
type Controller struct {
	name  string
	entry store.Controller
	conns *controllerConns

	identifyOnce sync.Once
	// otherController says that the environment leads to another controller than the store's.
	otherController error
}

// Stored gives what the store says, without connecting. The tunnel's Service is left unread.
func (c *Controller) Stored() (uuid juju.UUID, provider string, tunnel state.Tunnel) {
	if proxy := c.entry.Proxy; proxy != nil {
		tunnel = state.Tunnel{
			APIHost:   withoutCredentials(proxy.APIHost),
			Namespace: prose.Printable(proxy.Namespace),
			Cluster:   clusterID(proxy.CACert),
		}
	}
	return c.entry.UUID, prose.Printable(c.entry.Provider), tunnel
}

// Login connects if need be, and gives what the controller said.
// If that fails because the certificate has expired, the result still has CertificateExpiry.
func (c *Controller) Login(ctx context.Context) (state.Login, error) {
	login, err := c.conns.login(ctx)
	if unreachable, ok := errors.AsType[*unreachableError](err); ok {
		login.CertificateExpiry = unreachable.expired
	}
	login.Addresses = slices.Clone(login.Addresses)
	return login, c.fail(err, "log in")
}

// Service reads the controller's Kubernetes Service, which takes a tunnel.
func (c *Controller) Service(ctx context.Context) (state.Service, error) {
	const what = "read the Kubernetes service"
	if c.conns.stored.tunnel == nil {
		err := &state.Fault{Kind: state.NotSupported, Message: "the store has no usable proxy-config for it"}
		return state.Service{}, c.fail(err, what)
	}
	c.conns.pool.connMu.Lock()
	unreachable := c.conns.neverReached
	c.conns.pool.connMu.Unlock()
	if unreachable != nil {
		return state.Service{}, c.fail(unreachable, what)
	}
	ctx, cancel := context.WithTimeout(ctx, c.conns.pool.config.Timeout)
	defer cancel()
	service, err := c.conns.stored.tunnel.Service(ctx)
	return service, c.fail(err, what)
}

// Config reads the controller's configuration. JAAS gives most users an empty one.
func (c *Controller) Config(ctx context.Context) (state.ControllerConfig, error) {
	config, err := readWith(ctx, c.conns, "", "configuration", readControllerConfig)
	return config, c.fail(err, "read the configuration")
}

func readControllerConfig(ctx context.Context, s *session) (state.ControllerConfig, error) {
	var reply struct {
		Config *struct {
			Name    text `json:"controller-name"`
			APIPort int  `json:"api-port"`
			Public  text `json:"public-dns-address"`
		} `json:"config"`
	}
	err := s.call(ctx, "Controller", "ControllerConfig", nil, &reply)
	switch {
	case err != nil || reply.Config == nil && s.login.JAAS:
		return state.ControllerConfig{}, err
	case reply.Config == nil:
		return state.ControllerConfig{}, errEmptyReply
	}
	config := state.ControllerConfig{Name: string(reply.Config.Name), APIPort: reply.Config.APIPort}
	if public := string(reply.Config.Public); hasPort(public) {
		config.PublicDNSAddress = public
	}
	return config, nil
}

// hasPort reports whether another controller can use an address. Juju takes a public-dns-address
// with no port, but refuses a consume that passes it on, and cannot dial it.
func hasPort(address string) bool {
	_, port, err := net.SplitHostPort(address)
	return err == nil && port != ""
}

type userInfo struct {
	Name     text   `json:"username"`
	Access   string `json:"access"`
	Disabled bool   `json:"disabled"`
}

func (u userInfo) digest() state.User {
	return state.User{Superuser: u.Access == "superuser", Disabled: u.Disabled}
}

func (c *Controller) userInfo(ctx context.Context, users entities) (results[item[userInfo]], error) {
	params := struct {
		entities
		IncludeDisabled bool `json:"include-disabled"`
	}{users, true}
	return read[results[item[userInfo]]](ctx, c.conns, "", "UserManager", "UserInfo", params)
}

// User looks a user up. Only a superuser may ask about someone else.
func (c *Controller) User(ctx context.Context, name string) (state.User, error) {
	info, err := only(c.userInfo(ctx, tagged(userTag(name))))
	if err != nil {
		return state.User{}, c.fail(err, "look up user %s", name)
	}
	return info.Result.digest(), nil
}

// Users lists the local users, disabled ones included. Anybody but a superuser is listed only themselves.
func (c *Controller) Users(ctx context.Context) (map[string]state.User, error) {
	reply, err := c.userInfo(ctx, entities{[]entity{}})
	users := map[string]state.User{}
	for _, listed := range reply.Results {
		if listed.err() == nil && listed.Result.Name != "" {
			users[listed.Result.Name.userName()] = listed.Result.digest()
		}
	}
	return users, c.fail(err, "list the users")
}

// Cloud reads a cloud's definition.
func (c *Controller) Cloud(ctx context.Context, name string) (state.Cloud, error) {
	result, err := only(read[results[struct {
		failure
		Cloud *struct {
			Type     text     `json:"type"`
			Endpoint string   `json:"endpoint"`
			CACerts  []string `json:"ca-certificates"`
			Regions  []struct {
				Name     text   `json:"name"`
				Endpoint string `json:"endpoint"`
			} `json:"regions"`
		} `json:"cloud"`
	}]](ctx, c.conns, "", "Cloud", "Cloud", tagged("cloud-"+name)))
	if err == nil && result.Cloud == nil {
		err = errEmptyReply
	}
	// Juju hides a cloud from those who may not add a model to it.
	if kindOf(err) == state.NotFound && !c.conns.superuser(ctx) {
		err = &state.Fault{Kind: state.PermissionDenied, Message: "it takes add-model access to the cloud"}
	}
	if err != nil {
		return state.Cloud{}, c.fail(err, "read cloud %s", name)
	}
	cloud := state.Cloud{
		Type:            string(result.Cloud.Type),
		Endpoint:        withoutCredentials(result.Cloud.Endpoint),
		RegionEndpoints: map[string]string{},
	}
	for _, region := range result.Cloud.Regions {
		if region.Endpoint != "" {
			cloud.RegionEndpoints[string(region.Name)] = withoutCredentials(region.Endpoint)
		}
	}
	if cloud.Type == "kubernetes" {
		cloud.Cluster = clusterID(result.Cloud.CACerts...)
	}
	return cloud, nil
}

// SecretBackends lists the controller's backends, sorted. Juju 2.9 gives NotSupported.
func (c *Controller) SecretBackends(ctx context.Context) ([]state.SecretBackend, error) {
	params := struct {
		Names  []string `json:"names"`
		Reveal bool     `json:"reveal"`
	}{}
	reply, err := read[results[struct {
		Result struct {
			Name   text `json:"name"`
			Type   text `json:"backend-type"`
			Config struct {
				Endpoint string `json:"endpoint"`
			} `json:"config"`
		} `json:"result"`
		// The message that goes with this may quote the backend's credentials, and is not read.
		Status string `json:"status"`
	}]](ctx, c.conns, "", "SecretBackends", "ListSecretBackends", params)
	if err == nil && reply.Results == nil {
		err = errNoList("backends")
	}
	var backends []state.SecretBackend
	for _, result := range reply.Results {
		// An item's error is about the backend's health, and may come with a whole result.
		if backend := result.Result; backend.Name != "" {
			backends = append(backends, state.SecretBackend{
				Name:      string(backend.Name),
				Type:      string(backend.Type),
				Endpoint:  withoutCredentials(backend.Config.Endpoint),
				FailsPing: result.Status == "error",
			})
		}
	}
	lists.Sort(backends, func(a, b state.SecretBackend) int { return cmp.Compare(a.Name, b.Name) })
	return backends, c.fail(err, "list the secret backends")
}

// Records gives, in one call, the addresses that this controller has stored for
// models on other ones, or NotFound. Juju does not say those controllers' UUIDs.
func (c *Controller) Records(
	ctx context.Context, offeringModels []juju.UUID,
) map[juju.UUID]state.Fact[state.ExternalController] {
	records, models := map[juju.UUID]state.Fact[state.ExternalController]{}, lists.Set(offeringModels)
	if len(models) == 0 {
		return records
	}
	reply, callErr := read[results[struct {
		failure
		Addresses []text `json:"addresses"`
		CACert    string `json:"cacert"`
	}]](ctx, c.conns, "", "Controller", "ControllerAPIInfoForModels", taggedModels(models))
	found, errs := each(reply, callErr, len(models))
	for i, model := range models {
		record := state.ExternalController{Addresses: plainStrings(found[i].Addresses), CACert: found[i].CACert}
		err := errs[i]
		if err == nil && record.Addresses == nil {
			err = errNoList("addresses")
		}
		records[model] = state.Read(record, c.fail(err, "read the offering controller's stored addresses"))
	}
	return records
}

// Probe tries one of the controller's addresses from this machine, verifying it as
// another controller would. An empty caCert means the one in the store.
func (c *Controller) Probe(ctx context.Context, address, caCert string) state.Dial {
	roots, err := parseCA(cmp.Or(caCert, c.entry.CACert))
	if err != nil {
		return state.Dial{Stage: state.DialWrongPeer, Detail: err.Error()}
	}
	pool := c.conns.pool
	config := &tls.Config{RootCAs: roots, ServerName: serverName}
	if roots == nil {
		config = &tls.Config{RootCAs: pool.config.Roots, ServerName: state.HostOf(address)}
	}
	loggedIn := cmp.Or(c.conns.stored.lastWinner.Load(), &winner{})
	ctx, cancel := context.WithTimeout(ctx, min(max(probeTimeout, 2*loggedIn.took), pool.config.Timeout))
	defer cancel()
	start := time.Now()
	dial := probe.Address(ctx, pool.network.routes, address, config)
	if dial.Stage != state.DialOK && ctx.Err() != nil && address == loggedIn.address {
		// The link is slow, and not cut. Under another CA than the login's, the address counts as not tried.
		dial = state.Dial{}
		if roots.Equal(c.conns.stored.roots) {
			dial = loggedIn.dial
		}
	}
	pool.trace(c.name, "", "probe "+address+" ("+dial.Detail+")", start, nil)
	return dial
}

// Model gives the client for one of the controller's models.
func (c *Controller) Model(uuid juju.UUID) *Model {
	// No UUID would mean the controller's own connection.
	return &Model{controller: c, conns: c.conns, uuid: cmp.Or(uuid, "unknown")}
}
