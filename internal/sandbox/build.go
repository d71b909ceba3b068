package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"juju-xrel/internal/sandbox/pki"
)

// builder turns a scenario into a world by playing its past.
type builder struct {
	*world
	scenario *Scenario
	clouds   map[string]Cloud
	charms   map[string]Charm
	models   []*model
}

// age is how long ago a scenario's contents were made.
const age = time.Hour

func build(sc *Scenario, clock func() time.Time) (*world, error) {
	if err := sc.checkValues(); err != nil {
		return nil, err
	}
	roots, err := pki.New("sandbox public root")
	if err != nil {
		return nil, err
	}
	start := clock()
	w := &world{
		clock: clock, now: start.Add(-age), building: true, roots: roots,
		sites: map[string]*site{}, controllers: map[string]*controller{}, hosts: map[string][]*address{},
		clusters: map[string]*pki.Authority{}, passes: map[string]*pass{}, generations: map[string]int{},
	}
	w.dataPassword = w.newSecret()
	b := &builder{world: w, scenario: sc, clouds: builtinClouds(), charms: builtinCharms()}
	maps.Copy(b.clouds, sc.Clouds)
	maps.Copy(b.charms, sc.Charms)
	for _, step := range []func() error{
		b.addSites, b.eachController(b.addModels), b.eachModel(b.addOffers), b.eachModel(b.addConnections),
		b.eachModel(b.addSAASes), b.eachModel(b.addRelations), b.eachController(b.addRecords), b.addDangling, b.checkClients,
	} {
		if err := step(); err != nil {
			return nil, err
		}
		w.runUntil(w.now)
	}
	for _, c := range sortedValues(w.controllers) {
		if c.spec.Down {
			c.setDown(true, func(s *saas) bool { return s.state == SAASHeld })
		}
	}
	w.runUntil(start)
	w.building, w.delays = false, sc.Delays
	return w, nil
}

func (b *builder) eachController(step func(*controller) error) func() error {
	return func() error {
		for _, c := range sortedValues(b.controllers) {
			if err := step(c); err != nil {
				return fmt.Errorf("controller %s: %w", c.name, err)
			}
		}
		return nil
	}
}

func (b *builder) eachModel(step func(*model) error) func() error {
	return func() error {
		for _, m := range b.models {
			if err := step(m); err != nil {
				return fmt.Errorf("model %s: %w", m, err)
			}
		}
		return nil
	}
}

func (b *builder) addSites() error {
	for i, name := range sortedKeys(b.scenario.Controllers) {
		if err := b.addController(name, i, orZero(b.scenario.Controllers[name])); err != nil {
			return fmt.Errorf("controller %s: %w", name, err)
		}
	}
	for _, name := range sortedKeys(b.scenario.JAAS) {
		if err := b.addJAAS(name, orZero(b.scenario.JAAS[name])); err != nil {
			return fmt.Errorf("jaas %s: %w", name, err)
		}
	}
	return nil
}

func (b *builder) newSite(name, uuid string, client Client, users map[string]User) site {
	s := site{
		world: b.world, name: name, uuid: cmp.Or(uuid, uuidOf("controller", name)), client: client, owner: adminUser,
		users: map[string]*user{}, models: map[string]*model{}, byUUID: map[string]*model{},
		clouds: map[string]*cloud{}, logins: map[string]string{},
	}
	for name, spec := range users {
		u := s.ensureUser(name)
		u.access, u.disabled, u.clouds = cmp.Or(level(spec.Access), levelLogin), spec.Disabled, spec.Clouds
		if spec.Password != "" {
			u.password = s.keepSecret(spec.Password)
		}
	}
	return s
}

func (b *builder) addController(name string, index int, spec Controller) (err error) {
	c := &controller{
		site: b.newSite(name, spec.UUID, spec.Client, spec.Users), spec: spec, index: index,
		settings: map[string]any{}, moved: map[string]*model{}, records: map[string]*record{}, cut: map[*controller]bool{},
	}
	c.secretBackends = map[string]SecretBackend{}
	maps.Copy(c.secretBackends, spec.SecretBackends)
	c.controller, b.controllers[name], b.sites[name] = c, c, &c.site
	c.client.User = cmp.Or(c.client.User, adminUser)
	c.ensureUser(c.client.User)
	if spec.Users[adminUser].Access == "" {
		c.ensureUser(adminUser).access = levelSuperuser
	}
	if c.release, err = parseRelease(cmp.Or(spec.Version, "3.6")); err != nil {
		return err
	} else if !c.release.from(2, 9) {
		return fmt.Errorf("version %s is older than 2.9", c.release)
	}
	if c.cloud, err = b.cloudOn(c, cmp.Or(spec.Cloud, "lxd"), spec.Cluster); err != nil {
		return err
	}
	if c.ca, err = pki.New("juju-ca for " + name); err != nil {
		return err
	}
	c.certificateExpires = certificateExpiry(b.now.Add(age), spec.CertificateLifetime)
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
func (b *builder) cloudOn(c *controller, name, cluster string) (*cloud, error) {
	if known := c.clouds[name]; known != nil {
		return known, nil
	}
	spec, ok := b.clouds[name]
	if !ok {
		return nil, fmt.Errorf("there is no cloud %q", name)
	}
	added := &cloud{Cloud: spec, name: name, defaults: map[string]any{}, regionDefaults: map[string]any{}}
	if cluster = cmp.Or(cluster, spec.Cluster, name); added.kubernetes() {
		if b.clusters[cluster] == nil {
			ca, err := pki.New("kubernetes " + cluster)
			if err != nil {
				return nil, err
			}
			b.clusters[cluster] = ca
		}
		added.ca = b.clusters[cluster]
	}
	c.clouds[name] = added
	return added, nil
}

func (b *builder) addJAAS(name string, spec JAAS) error {
	if b.sites[name] != nil {
		return fmt.Errorf("a controller is also called %s", name)
	}
	s := new(b.newSite(name, "", spec.Client, spec.Users))
	s.jaas, s.down, b.sites[name] = &jaas{JAAS: spec, clientSecret: b.newSecret()}, spec.Down, s
	if s.client.Login == LoginClientCredentials {
		s.client.User = serviceAccount + "@serviceaccount"
	}
	s.client.User = cmp.Or(s.client.User, "alice@example.test")
	s.owner = s.ensureUser(s.client.User).name
	if _, err := s.addAddress(Address{Value: cmp.Or(spec.Hostname, name+".example.test")}, 443); err != nil {
		return err
	}
	for _, backing := range spec.Controllers {
		c := b.controllers[backing]
		if c == nil || c.front != nil {
			return fmt.Errorf("there is no controller %q that is free to back it", backing)
		}
		c.front, c.owner = s, s.owner
		c.client.Absent = c.client.Absent || c.client.Name == ""
		if s.jaas.backing = append(s.jaas.backing, c); len(s.jaas.backing) == 1 || c.release.compare(s.release) < 0 {
			s.release = c.release
		}
	}
	if len(spec.Controllers) == 0 {
		return fmt.Errorf("%s has no controllers", name)
	}
	for backing, public := range spec.PublicAddresses {
		if !slices.Contains(spec.Controllers, backing) {
			return fmt.Errorf("controller %q does not back it", backing)
		}
		public.Advertise = ToNobody
		a, err := b.controllers[backing].addAddress(public, apiPort)
		if err != nil {
			return err
		}
		b.controllers[backing].publicName = a
	}
	return nil
}

func (b *builder) addRecords(c *controller) error {
	for _, name := range sortedKeys(c.spec.Records) {
		spec, far := c.spec.Records[name], b.controllers[name]
		if far == nil || far == c {
			return fmt.Errorf("there is no other controller %q to have a record of", name)
		}
		rec := cmp.Or(c.records[far.uuid], &record{caCert: far.ca.PEM, models: map[string]bool{}})
		c.records[far.uuid], rec.addresses = rec, nil
		if spec.WrongCA {
			other, err := pki.New("an earlier juju-ca for " + name)
			if err != nil {
				return err
			}
			rec.caCert = other.PEM
		}
		for _, value := range spec.Addresses {
			host, port, err := splitHostPort(value, apiPort)
			if err != nil {
				return err
			}
			rec.addresses = append(rec.addresses, (&address{host: host, port: port}).String())
		}
		if rec.addresses == nil {
			rec.addresses = far.consumeAddresses()
		}
		for _, modelName := range spec.Models {
			m, err := b.findModel(modelName)
			if err != nil {
				return err
			}
			rec.models[m.uuid] = true
		}
		// The updater is taken to be connected already, so the list stays.
		rec.watching = far
		b.repaired()
	}
	return nil
}

func (b *builder) addDangling() error {
	for _, name := range sortedKeys(b.scenario.JAAS) {
		for _, url := range b.sites[name].jaas.DanglingOffers {
			m, offerName, err := b.findMember(name + ":" + url)
			if err != nil {
				return fmt.Errorf("dangling offer: %w", err)
			}
			gone := &application{party: party{name: offerName, model: m}, charm: offerName}
			o := &offer{model: m, name: offerName, uuid: b.successor(m.uuid + offerName), app: gone, grants: map[string]level{m.owner: levelAdmin}}
			if again := m.applications[offerName]; again != nil {
				o.endpoints = again.provided()
			}
			m.dangling[offerName] = o
		}
	}
	return nil
}
