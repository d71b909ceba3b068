package world

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/pki"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/scenario"
)

// builder turns a scenario into a world by playing its past.
type builder struct {
	*World
	scenario *scenario.Scenario
	clouds   map[string]scenario.Cloud
	charms   map[string]scenario.Charm
	models   []*Model
}

// Age is how long ago a scenario's contents were made.
const Age = time.Hour

// Build makes the world that a scenario describes, as of the clock's present time.
func Build(sc *scenario.Scenario, clock func() time.Time) (*World, error) {
	if err := sc.Validate(); err != nil {
		return nil, err
	}
	roots, err := pki.New("sandbox public root")
	if err != nil {
		return nil, err
	}
	start := clock()
	w := &World{
		clock: clock, Now: start.Add(-Age), building: true, Roots: roots,
		Servers: map[string]*Server{}, Controllers: map[string]*Controller{}, Hosts: map[string][]*Address{},
		clusters: map[string]*pki.Authority{}, macaroons: map[string]*offerMacaroon{}, generations: map[string]int{},
	}
	w.dataPassword = w.NewSecret()
	b := &builder{World: w, scenario: sc, clouds: scenario.BuiltinClouds(), charms: scenario.BuiltinCharms()}
	maps.Copy(b.clouds, sc.Clouds)
	maps.Copy(b.charms, sc.Charms)
	for _, step := range []func() error{
		b.addServers, b.eachController(b.addModels), b.eachModel(b.addOffers), b.eachModel(b.addConnections),
		b.eachModel(b.addSAASes), b.eachModel(b.addRelations), b.eachController(b.addRecords),
		b.addDangling, b.checkClients,
	} {
		if err := step(); err != nil {
			return nil, err
		}
		w.runUntil(w.Now)
	}
	for _, c := range generic.SortedValues(w.Controllers) {
		if c.spec.Down {
			c.SetDown(true)
		}
	}
	w.runUntil(start)
	w.building, w.Delays = false, sc.Delays
	return w, nil
}

func (b *builder) eachController(step func(*Controller) error) func() error {
	return func() error {
		for _, c := range generic.SortedValues(b.Controllers) {
			if err := step(c); err != nil {
				return fmt.Errorf("controller %s: %w", c.Name, err)
			}
		}
		return nil
	}
}

func (b *builder) eachModel(step func(*Model) error) func() error {
	return func() error {
		for _, m := range b.models {
			if err := step(m); err != nil {
				return fmt.Errorf("model %s: %w", m, err)
			}
		}
		return nil
	}
}

func (b *builder) addServers() error {
	for i, name := range generic.SortedKeys(b.scenario.Controllers) {
		if err := b.addController(name, i, generic.OrZero(b.scenario.Controllers[name])); err != nil {
			return fmt.Errorf("controller %s: %w", name, err)
		}
	}
	for _, name := range generic.SortedKeys(b.scenario.JAAS) {
		if err := b.addJAAS(name, generic.OrZero(b.scenario.JAAS[name])); err != nil {
			return fmt.Errorf("jaas %s: %w", name, err)
		}
	}
	return nil
}

func (b *builder) newServer(name, uuid string, client scenario.Client, users map[string]scenario.User) Server {
	s := Server{
		World: b.World, Name: name, UUID: cmp.Or(uuid, naming.UUIDOf("controller", name)),
		Client: client, Owner: naming.AdminUser,
		Users: map[string]*User{}, Models: map[string]*Model{}, ByUUID: map[string]*Model{},
		Clouds: map[string]*Cloud{}, Logins: map[string]string{},
	}
	for name, spec := range users {
		u := s.EnsureUser(name)
		u.Access = cmp.Or(permission.Level(spec.Access), permission.Login)
		u.Disabled, u.Clouds = spec.Disabled, spec.Clouds
		if spec.Password != "" {
			u.Password = s.KeepSecret(spec.Password)
		}
	}
	return s
}

func (b *builder) addController(name string, index int, spec scenario.Controller) (err error) {
	c := &Controller{
		Server: b.newServer(name, spec.UUID, spec.Client, spec.Users), spec: spec, index: index,
		Settings: map[string]any{}, MigratedModels: map[string]*Departure{},
		records: map[string]*record{}, unreachable: map[*Controller]bool{},
	}
	c.SecretBackends = map[string]scenario.SecretBackend{}
	maps.Copy(c.SecretBackends, spec.SecretBackends)
	c.Controller, b.Controllers[name], b.Servers[name] = c, c, &c.Server
	c.Client.User = cmp.Or(c.Client.User, naming.AdminUser)
	c.EnsureUser(c.Client.User)
	if spec.Users[naming.AdminUser].Access == "" {
		c.EnsureUser(naming.AdminUser).Access = permission.Superuser
	}
	c.Release, err = release.Parse(cmp.Or(spec.Version, "3.6"))
	if err != nil {
		return err
	}
	if !c.Release.FromSeries(2, 9) {
		return fmt.Errorf("version %s is older than 2.9", c.Release)
	}
	c.Cloud, err = b.cloudOn(c, cmp.Or(spec.Cloud, "lxd"), spec.Cluster)
	if err != nil {
		return err
	}
	c.CA, err = pki.New("juju-ca for " + name)
	if err != nil {
		return err
	}
	c.CertificateExpires = certificateExpiry(b.Now.Add(Age), spec.CertificateLifetime)
	return c.addAddresses()
}

// certificateExpiry counts a lifetime from the start on the sandbox's clock. A client may check
// the certificate by the real clock, so one that is meant to have expired has done so by both.
func certificateExpiry(start time.Time, lifetime time.Duration) time.Time {
	switch {
	case lifetime == 0:
		return pki.Forever
	case lifetime < 0 && time.Now().Before(start):
		return time.Now().Add(lifetime)
	}
	return start.Add(lifetime)
}

// cloudOn returns a cloud as one controller knows it.
func (b *builder) cloudOn(c *Controller, name, cluster string) (*Cloud, error) {
	if known := c.Clouds[name]; known != nil {
		return known, nil
	}
	spec, ok := b.clouds[name]
	if !ok {
		return nil, fmt.Errorf("there is no cloud %q", name)
	}
	added := &Cloud{Cloud: spec, Name: name, Defaults: map[string]any{}, RegionDefaults: map[string]any{}}
	cluster = cmp.Or(cluster, spec.Cluster, name)
	if added.IsKubernetes() {
		if b.clusters[cluster] == nil {
			ca, err := pki.New("kubernetes " + cluster)
			if err != nil {
				return nil, err
			}
			b.clusters[cluster] = ca
		}
		added.CA = b.clusters[cluster]
	}
	c.Clouds[name] = added
	return added, nil
}

func (b *builder) addJAAS(name string, spec scenario.JAAS) error {
	if b.Servers[name] != nil {
		return fmt.Errorf("a controller is also called %s", name)
	}
	s := new(b.newServer(name, "", spec.Client, spec.Users))
	s.JAAS, s.Down, b.Servers[name] = &JAAS{JAAS: spec, ClientSecret: b.NewSecret()}, spec.Down, s
	s.JAAS.incoming = map[string]*incomingModel{}
	if s.Client.Login == scenario.LoginClientCredentials {
		s.Client.User = ServiceAccount + "@serviceaccount"
	}
	s.Client.User = cmp.Or(s.Client.User, "alice@example.test")
	s.Owner = s.EnsureUser(s.Client.User).Name
	if _, err := s.addAddress(scenario.Address{Value: cmp.Or(spec.Hostname, name+".example.test")}, 443); err != nil {
		return err
	}
	for _, backing := range spec.Controllers {
		c := b.Controllers[backing]
		if c == nil || c.frontingJAAS != nil {
			return fmt.Errorf("there is no controller %q that is free to back it", backing)
		}
		c.frontingJAAS, c.Owner = s, s.Owner
		c.Client.Absent = c.Client.Absent || c.Client.Name == ""
		s.JAAS.Backing = append(s.JAAS.Backing, c)
		if len(s.JAAS.Backing) == 1 || c.Release.Compare(s.Release) < 0 {
			s.Release = c.Release
		}
	}
	if len(spec.Controllers) == 0 {
		return fmt.Errorf("%s has no controllers", name)
	}
	for backing, public := range spec.PublicAddresses {
		if !slices.Contains(spec.Controllers, backing) {
			return fmt.Errorf("controller %q does not back it", backing)
		}
		public.Advertise = scenario.ToNobody
		a, err := b.Controllers[backing].addAddress(public, netaddr.APIPort)
		if err != nil {
			return err
		}
		b.Controllers[backing].PublicName = a
	}
	return nil
}

func (b *builder) addRecords(c *Controller) error {
	for _, name := range generic.SortedKeys(c.spec.Records) {
		spec, far := c.spec.Records[name], b.Controllers[name]
		if far == nil || far == c {
			return fmt.Errorf("there is no other controller %q to have a record of", name)
		}
		rec := cmp.Or(c.records[far.UUID], &record{CACert: far.CA.PEM, models: map[string]bool{}})
		c.records[far.UUID], rec.Addresses = rec, nil
		if spec.WrongCA {
			other, err := pki.New("an earlier juju-ca for " + name)
			if err != nil {
				return err
			}
			rec.CACert = other.PEM
		}
		for _, value := range spec.Addresses {
			host, port, err := netaddr.SplitHostPort(value, netaddr.APIPort)
			if err != nil {
				return err
			}
			rec.Addresses = append(rec.Addresses, (&Address{Host: host, Port: port}).String())
		}
		if rec.Addresses == nil {
			rec.Addresses = far.ConsumeAddresses()
		}
		for _, modelName := range spec.Models {
			m, err := b.FindModel(modelName)
			if err != nil {
				return err
			}
			rec.models[m.UUID] = true
		}
		// The updater is taken to be connected already, so the list stays.
		rec.watching = far
		b.WakeFailedWorkers()
	}
	return nil
}

func (b *builder) addDangling() error {
	for _, name := range generic.SortedKeys(b.scenario.JAAS) {
		for _, url := range b.Servers[name].JAAS.DanglingOffers {
			m, offerName, err := b.FindMember(name + ":" + url)
			if err != nil {
				return fmt.Errorf("dangling offer: %w", err)
			}
			gone := &Application{Participant: Participant{Name: offerName, Model: m}, Charm: offerName}
			o := &Offer{
				Model:  m,
				Name:   offerName,
				UUID:   b.nextUUID(m.UUID + offerName),
				App:    gone,
				Grants: map[string]permission.Level{m.Owner: permission.Admin},
			}
			if again := m.Applications[offerName]; again != nil {
				o.Endpoints = again.provided()
			}
			m.Dangling[offerName] = o
		}
	}
	return nil
}

// checkClients checks the names that only the client store uses.
func (b *builder) checkClients() error {
	var p scenario.Problems
	taken := map[string]bool{}
	for _, s := range generic.SortedValues(b.Servers) {
		for _, name := range s.StoreNames() {
			p.Add(s.Name, generic.Require(!taken[name], "the store has two controllers called %s", name),
				generic.Require(!strings.ContainsAny(name, `/\`), "%q cannot name a cookie jar", name))
			taken[name] = true
		}
		for _, name := range s.Client.MissingModels {
			p.Add(s.Name, generic.Require(s.FindModel(name) != nil, "there is no model %q to be missing", name))
		}
		tunnel := s.Client.Tunnel != "" && s.Client.Tunnel != scenario.TunnelNone
		p.Add(s.Name,
			generic.Require(
				!tunnel || s.Controller != nil && s.Controller.Cloud.IsKubernetes(),
				"only a Kubernetes controller has a tunnel",
			),
		)
	}
	if current := b.scenario.Current; current != "" {
		name, modelName, _ := strings.Cut(current, ":")
		s := b.Servers[name]
		p.Add("current",
			generic.Require(s != nil && (modelName == "" || s.FindModel(modelName) != nil), "there is no %q", current),
		)
	}
	return errors.Join(p...)
}
