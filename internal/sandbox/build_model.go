package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

func (b *builder) addModels(c *controller) error {
	for _, name := range c.spec.CannotReach {
		if b.controllers[name] == nil {
			return fmt.Errorf("there is no controller %q", name)
		}
		c.cut[b.controllers[name]] = true
	}
	specs := map[string]Model{}
	for name, spec := range c.spec.Models {
		path := qualify(name, c.owner)
		if name == "controller" {
			path = qualify(name, adminUser)
		}
		if _, taken := specs[path]; taken {
			return fmt.Errorf("model %s is listed twice", path)
		}
		specs[path] = orZero(spec)
	}
	own := specs[adminUser+"/controller"]
	own.Applications = maps.Clone(own.Applications)
	if c.release.major > 2 {
		if own.Applications == nil {
			own.Applications = map[string]*Application{}
		}
		own.Applications["controller"] = &Application{Charm: "juju-controller", Units: new(c.nodes())}
	}
	specs[adminUser+"/controller"] = own
	for _, path := range sortedKeys(specs) {
		if err := b.addModel(c, path, specs[path]); err != nil {
			return fmt.Errorf("model %s: %w", path, err)
		}
	}
	return nil
}

// nodes counts the controller's machines or pods.
func (c *controller) nodes() int {
	return slices.MaxFunc(c.addresses, func(a, b *address) int { return a.Node - b.Node }).Node + 1
}

func (b *builder) addModel(c *controller, path string, spec Model) (err error) {
	owner, name, _ := strings.Cut(path, "/")
	if !validModel.MatchString(name) || !validUser.MatchString(owner) {
		return fmt.Errorf("%q is not a valid model name", path)
	}
	n := len(c.models)
	m := &model{
		world: b.world, host: c, owner: owner, name: name, uuid: cmp.Or(spec.UUID, uuidOf("model", c.name, path)),
		spec: spec, created: b.now, access: map[string]level{owner: levelAdmin}, settings: map[string]any{}, blocks: map[string]string{},
		applications: map[string]*application{}, offers: map[string]*offer{}, dangling: map[string]*offer{},
		hangs: spec.Hangs, saas: map[string]*saas{}, actions: map[string]*action{},
		nextAddress: netip.AddrFrom4([4]byte{10, byte(20 + 4*c.index + n/256), byte(n), 10}),
	}
	if m.cloud, err = b.cloudOn(c, cmp.Or(spec.Cloud, c.cloud.name), ""); err != nil {
		return err
	}
	if m.cloud.kubernetes() {
		m.nextAddress = netip.AddrFrom4([4]byte{10, 1, byte(len(b.models)), 10})
	}
	c.models[path], c.byUUID[m.uuid], b.models = m, m, append(b.models, m)
	if c.front != nil && m != c.controllerModel() {
		if c.front.models[path] != nil {
			return fmt.Errorf("%s has two models of that name", c.front.name)
		}
		c.front.models[path], c.front.byUUID[m.uuid], c.front.clouds[m.cloud.name] = m, m, m.cloud
	}
	if spec.MigratedFrom != "" {
		from := b.controllers[spec.MigratedFrom]
		if from == nil || from == c {
			return fmt.Errorf("there is no other controller %q to have migrated from", spec.MigratedFrom)
		}
		from.moved[m.uuid] = m
	}
	if err := m.configure(spec); err != nil {
		return err
	}
	for _, name := range sortedKeys(spec.Applications) {
		if err := b.addApplication(m, name, orZero(spec.Applications[name])); err != nil {
			return fmt.Errorf("application %s: %w", name, err)
		}
	}
	if m == c.controllerModel() && !m.cloud.kubernetes() {
		m.placeController()
	}
	return nil
}

func (m *model) configure(spec Model) error {
	m.host.ensureUser(m.owner)
	for name, access := range spec.Access {
		m.access[m.host.ensureUser(name).name] = cmp.Or(level(access), levelRead)
	}
	for key, value := range spec.Config {
		m.settings[key] = value
	}
	if spec.IngressAllow != nil {
		m.settings[keyIngressAllow] = strings.Join(spec.IngressAllow, ",")
	}
	for kind, message := range spec.Blocks {
		m.blocks[map[string]string{"change": blockChange, "remove": blockRemove, "destroy": blockDestroy}[kind]] = message
	}
	if spec.SecretBackend == "internal" {
		// A model can be made with it, though not changed to it.
		m.settings[keySecretBackend] = spec.SecretBackend
	} else if spec.SecretBackend != "" {
		return m.setSecretBackend(spec.SecretBackend)
	}
	return nil
}

// placeController makes the controller model's machines those of the controller.
func (m *model) placeController() {
	nodes := m.host.nodes()
	for len(m.machines) < nodes {
		m.machines = append(m.machines, machine{id: strconv.Itoa(len(m.machines))})
	}
	for node := range nodes {
		m.machines[node].addresses = nil
	}
	for _, a := range m.host.addresses {
		if a.Advertise != ToNobody {
			m.machines[a.Node].addresses = append(m.machines[a.Node].addresses, a.host)
		}
	}
}

func (b *builder) addApplication(m *model, name string, spec Application) error {
	a := &application{party: party{name: name, model: m, dying: spec.Dying}, spec: spec, charm: cmp.Or(spec.Charm, name)}
	charm, ok := b.charms[a.charm]
	if !ok {
		return fmt.Errorf("there is no charm %q", a.charm)
	}
	a.subordinate, a.ports, a.endpoints = charm.Subordinate, charm.Ports, charm.endpoints()
	if spec.Ports != nil {
		a.ports = spec.Ports
	}
	a.serviceIP = cmp.Or(spec.ServiceAddress, countUp("10.152.183.100", len(m.applications)))
	a.resolved = map[int]bool{}
	m.applications[name] = a
	count := *cmp.Or(spec.Units, new(1))
	if a.subordinate {
		count = 0
	}
	for range count {
		a.addUnit()
	}
	if err := a.checkSpec(); err != nil {
		return err
	}
	for _, e := range a.endpoints {
		if e.role == peer {
			m.addRelation([]end{{party: &a.party, endpoint: e, app: a}})
		}
	}
	return nil
}

// checkSpec checks that the endpoints and units which the scenario names exist.
func (a *application) checkSpec() error {
	if a.spec.ServiceAddress != "" && !a.model.cloud.kubernetes() {
		return fmt.Errorf("cloud %s is not Kubernetes, so it has no service", a.model.cloud.name)
	}
	if _, err := a.pick(sortedKeys(a.spec.RelationData)); err != nil {
		return err
	}
	numbers := slices.Collect(maps.Keys(a.spec.UnitStates))
	for _, data := range a.spec.RelationData {
		numbers = slices.AppendSeq(numbers, maps.Keys(data.Units))
	}
	for _, number := range numbers {
		// A subordinate has no units until its relations are made.
		if number < 0 || number >= len(a.ownUnits) && !a.subordinate {
			return fmt.Errorf("there is no unit %s/%d", a.name, number)
		}
	}
	return nil
}

func (c Charm) endpoints() []endpoint {
	var all []endpoint
	for role, declared := range map[role]map[string]Endpoint{provider: c.Provides, requirer: c.Requires, peer: c.Peers} {
		for name, e := range declared {
			all = append(all, endpoint{e, name, role})
		}
	}
	slices.SortFunc(all, func(a, b endpoint) int { return strings.Compare(a.name, b.name) })
	return append(all, endpoint{Endpoint{Interface: jujuInfo}, jujuInfo, provider})
}

// provided stands in for the endpoints of an offer that is no longer there.
func (a *application) provided() []endpoint {
	return slices.DeleteFunc(slices.Clone(a.endpoints), func(e endpoint) bool { return e.role != provider || e.implicit() })
}

// pick returns some of an application's endpoints.
func (a *application) pick(names []string) ([]endpoint, error) {
	picked := make([]endpoint, len(names))
	for i, name := range names {
		var ok bool
		if picked[i], ok = named(a.endpoints, name); !ok {
			return nil, fmt.Errorf("application %q has no %q relation", a.name, name)
		}
	}
	return picked, nil
}

func (b *builder) addOffers(m *model) error {
	for _, name := range sortedKeys(m.spec.Offers) {
		spec := orZero(m.spec.Offers[name])
		app := m.applications[cmp.Or(spec.Application, name)]
		if app == nil || len(spec.Endpoints) == 0 {
			return fmt.Errorf("offer %s needs an application of this model, and endpoints", name)
		}
		endpoints, err := app.pick(spec.Endpoints)
		if err != nil {
			return fmt.Errorf("offer %s: %w", name, err)
		}
		o := m.addOffer(name, m.host.ensureUser(cmp.Or(spec.Owner, m.owner)).name, app, endpoints)
		o.lingers = spec.Lingers
		for user, access := range spec.Grant {
			o.grants[m.host.ensureUser(user).name] = cmp.Or(level(access), levelConsume)
		}
	}
	return nil
}

// consumingUser is the user that a scenario names for an offer, or else its owner.
func (m *model) consumingUser(user, offerName string) string {
	return m.host.ensureUser(cmp.Or(user, orZero(m.spec.Offers[offerName]).Owner, m.owner)).name
}

func (b *builder) addConnections(m *model) error {
	for _, o := range sortedValues(m.offers) {
		for i, spec := range orZero(m.spec.Offers[o.name]).Connections {
			source := uuidOf("elsewhere", o.uuid, strconv.Itoa(i))
			if spec.From != "" {
				from, err := b.findModel(spec.From)
				if err != nil {
					return err
				}
				source = from.uuid
			}
			ep, ok := named(o.endpoints, cmp.Or(spec.Endpoint, o.endpoints[0].name))
			if !ok {
				return fmt.Errorf("offer %s has no endpoint %q", o.name, spec.Endpoint)
			}
			far := endpoint{Endpoint{Interface: ep.Interface}, ep.name, requirer}
			if ep.role == requirer {
				far.role = provider
			}
			r := o.connect(end{party: &o.app.party, endpoint: ep, app: o.app}, far, source, m.consumingUser(spec.User, o.name), o.name+strconv.Itoa(i))
			r.orphaned = spec.Orphaned
			r.subnets, r.stage, r.suspended = spec.Subnets, stageSettled, spec.Status == statusSuspended
			if r.setStatus(cmp.Or(spec.Status, statusJoined), ""); r.status == statusJoining {
				r.state = RelationJoining
			}
		}
	}
	return nil
}

func (b *builder) addSAASes(m *model) error {
	for _, name := range sortedKeys(m.spec.SAAS) {
		if err := b.addSAAS(m, name, orZero(m.spec.SAAS[name])); err != nil {
			return fmt.Errorf("saas %s: %w", name, err)
		}
	}
	return nil
}

func (b *builder) addSAAS(m *model, name string, spec SAAS) error {
	source, offerName, err := b.findMember(spec.Offer)
	if err != nil {
		return err
	}
	o, earlier := source.offers[offerName], spec.State == SAASTerminated || spec.State == SAASStale
	switch {
	case m.applications[name] != nil:
		return fmt.Errorf("an application is also called %s", name)
	case o == nil && !earlier:
		return fmt.Errorf("there is no offer %q", spec.Offer)
	case o == nil:
		o = &offer{app: cmp.Or(source.applications[offerName], &application{})}
		o.endpoints = o.app.provided()
	}
	endpoints := o.endpoints
	if spec.Endpoints != nil {
		if endpoints, err = o.app.pick(spec.Endpoints); err != nil {
			return err
		}
	}
	far, seenAs := source.host, &source.host.site
	if far.front != nil && far.client.Absent {
		seenAs = far.front
	}
	s := &saas{
		party: party{name: name, model: m, dying: spec.State == SAASDying}, state: spec.State, since: b.now,
		url:        strings.TrimPrefix(cmp.Or(spec.Nickname, seenAs.nickname())+":"+source.path()+"."+offerName, "-:"),
		sourceUUID: source.uuid, offerName: offerName, offerUUID: o.uuid, controllerUUID: far.uuid,
		pass: &pass{o.uuid, source.consumingUser(spec.User, offerName), b.now.Add(passLife)},
	}
	for _, e := range endpoints {
		s.endpoints = append(s.endpoints, m.saasEndpoint(source.remoteEndpoint(e)))
	}
	if earlier {
		s.offerUUID = uuidOf("earlier", source.uuid, offerName)
	}
	// A user whom the scenario disables is taken to have been enabled until the start.
	if spec.State == SAASRenewed || far.spec.Users[s.pass.user].Disabled {
		s.pass.expires = s.pass.expires.Add(age)
	}
	if spec.State == SAASHeld {
		s.source = source
	}
	m.saas[name] = s
	b.after(0, s.connect)
	if far != m.host {
		info := far.details(seenAs)
		m.host.saveRecord(far.uuid, "", info.CACert, info.Addrs, source.uuid)
	}
	return nil
}

func (b *builder) addRelations(m *model) error {
	for _, spec := range m.spec.Relations {
		ends, err := m.infer(strings.Fields(spec.Between))
		if err == nil {
			err = m.relatable(ends, m.nextRelation)
		}
		if err != nil {
			return fmt.Errorf("relation %q: %w", spec.Between, err)
		}
		r := m.addRelation(ends)
		r.via, r.state = spec.Via, spec.State
		// This follows the relation's registration, which is already on the queue.
		b.after(0, func() { r.assume(spec) })
	}
	return nil
}

// assume puts a relation that has been made into its odd state.
func (r *relation) assume(spec Relation) {
	switch spec.State {
	case RelationSuspended:
		if r.suspend(true, spec.Message); r.twin != nil {
			r.twin.suspend(true, spec.Message)
		}
	case RelationDying:
		r.dying = true
	case RelationError:
		r.setStatus(statusError, spec.Message)
	default:
	}
}
