package world

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/scenario"
)

func (b *builder) addModels(c *Controller) error {
	for _, name := range c.spec.CannotReach {
		if b.Controllers[name] == nil {
			return fmt.Errorf("there is no controller %q", name)
		}
		c.unreachable[b.Controllers[name]] = true
	}
	specs := map[string]scenario.Model{}
	for name, spec := range c.spec.Models {
		path := naming.Qualify(name, c.Owner)
		if name == "controller" {
			path = naming.Qualify(name, naming.AdminUser)
		}
		if _, taken := specs[path]; taken {
			return fmt.Errorf("model %s is listed twice", path)
		}
		specs[path] = generic.OrZero(spec)
	}
	own := specs[naming.AdminUser+"/controller"]
	own.Applications = maps.Clone(own.Applications)
	if c.Release.Major > 2 {
		if own.Applications == nil {
			own.Applications = map[string]*scenario.Application{}
		}
		own.Applications["controller"] = &scenario.Application{Charm: "juju-controller", Units: new(c.Nodes())}
	}
	specs[naming.AdminUser+"/controller"] = own
	for _, path := range generic.SortedKeys(specs) {
		if err := b.addModel(c, path, specs[path]); err != nil {
			return fmt.Errorf("model %s: %w", path, err)
		}
	}
	return nil
}

func (b *builder) addModel(c *Controller, path string, spec scenario.Model) (err error) {
	owner, name, _ := strings.Cut(path, "/")
	if !naming.ValidModel.MatchString(name) || !naming.ValidUser.MatchString(owner) {
		return fmt.Errorf("%q is not a valid model name", path)
	}
	n := len(c.Models)
	m := &Model{
		World: b.World, Controller: c, Owner: owner,
		Name: name, UUID: cmp.Or(spec.UUID, naming.UUIDOf("model", c.Name, path)),
		Spec: spec, Created: b.Now, Access: map[string]permission.Level{owner: permission.Admin},
		Settings: map[string]any{}, Blocks: map[string]string{},
		Applications: map[string]*Application{}, Offers: map[string]*Offer{}, Dangling: map[string]*Offer{},
		Hangs: spec.Hangs, SAAS: map[string]*SAAS{}, Actions: map[string]*Action{},
		nextAddress: netip.AddrFrom4([4]byte{10, byte(20 + 4*c.index + n/256), byte(n), 10}),
	}
	m.Cloud, err = b.cloudOn(c, cmp.Or(spec.Cloud, c.Cloud.Name), "")
	if err != nil {
		return err
	}
	if m.Cloud.IsKubernetes() {
		m.nextAddress = netip.AddrFrom4([4]byte{10, 1, byte(len(b.models)), 10})
	}
	c.Models[path], c.ByUUID[m.UUID], b.models = m, m, append(b.models, m)
	if c.frontingJAAS != nil && m != c.ControllerModel() {
		if c.frontingJAAS.Models[path] != nil {
			return fmt.Errorf("%s has two models of that name", c.frontingJAAS.Name)
		}
		c.frontingJAAS.Models[path], c.frontingJAAS.ByUUID[m.UUID], c.frontingJAAS.Clouds[m.Cloud.Name] = m, m, m.Cloud
	}
	if err := m.configure(spec); err != nil {
		return err
	}
	if spec.MigratedFrom != "" {
		from := b.Controllers[spec.MigratedFrom]
		if from == nil || from == c {
			return fmt.Errorf("there is no other controller %q to have migrated from", spec.MigratedFrom)
		}
		to := Destination{Controller: c, Alias: c.Nickname(), Addresses: c.AgentAddresses()}
		from.MigratedModels[m.UUID] = newDeparture(to, m, cmp.Or(spec.FormerOwner, owner))
	}
	for _, name := range generic.SortedKeys(spec.Applications) {
		if err := b.addApplication(m, name, generic.OrZero(spec.Applications[name])); err != nil {
			return fmt.Errorf("application %s: %w", name, err)
		}
	}
	if m == c.ControllerModel() && !m.Cloud.IsKubernetes() {
		m.placeController()
	}
	return nil
}

func (m *Model) configure(spec scenario.Model) error {
	m.Controller.EnsureUser(m.Owner)
	for name, access := range spec.Access {
		m.Access[m.Controller.EnsureUser(name).Name] = cmp.Or(permission.Level(access), permission.Read)
	}
	for key, value := range spec.Config {
		m.Settings[key] = value
	}
	if spec.IngressAllow != nil {
		m.Settings[KeyIngressAllow] = strings.Join(spec.IngressAllow, ",")
	}
	blockTypes := map[string]string{"change": BlockChange, "remove": BlockRemove, "destroy": BlockDestroy}
	for kind, message := range spec.Blocks {
		m.Blocks[blockTypes[kind]] = message
	}
	if spec.SecretBackend == "internal" {
		// A model can be made with it, though not changed to it.
		m.Settings[KeySecretBackend] = spec.SecretBackend
	} else if spec.SecretBackend != "" {
		return m.SetSecretBackend(spec.SecretBackend)
	}
	return nil
}

// placeController makes the controller model's machines those of the controller.
func (m *Model) placeController() {
	nodes := m.Controller.Nodes()
	for len(m.Machines) < nodes {
		m.Machines = append(m.Machines, Machine{ID: strconv.Itoa(len(m.Machines))})
	}
	for node := range nodes {
		m.Machines[node].Addresses = nil
	}
	for _, a := range m.Controller.Addresses {
		if a.Advertise != scenario.ToNobody {
			m.Machines[a.Node].Addresses = append(m.Machines[a.Node].Addresses, a.Host)
		}
	}
}

func (b *builder) addApplication(m *Model, name string, spec scenario.Application) error {
	a := &Application{
		Participant: Participant{Name: name, Model: m, Dying: spec.Dying},
		Spec:        spec,
		Charm:       cmp.Or(spec.Charm, name),
	}
	charm, ok := b.charms[a.Charm]
	if !ok {
		return fmt.Errorf("there is no charm %q", a.Charm)
	}
	a.Subordinate, a.Ports, a.Endpoints = charm.Subordinate, charm.Ports, charmEndpoints(charm)
	a.local, a.NoManifest = charm.Local || charm.NoManifest, charm.NoManifest
	if spec.Ports != nil {
		a.Ports = spec.Ports
	}
	a.ServiceIP = cmp.Or(spec.ServiceAddress, netaddr.CountUp("10.152.183.100", len(m.Applications)))
	a.resolved = map[int]bool{}
	m.Applications[name] = a
	count := *cmp.Or(spec.Units, new(1))
	if a.Subordinate {
		count = 0
	}
	for range count {
		a.addUnit()
	}
	if err := a.checkSpec(); err != nil {
		return err
	}
	for _, e := range a.Endpoints {
		if e.Role == Peer {
			m.addRelation([]End{{Participant: &a.Participant, Endpoint: e, App: a}})
		}
	}
	return nil
}

// checkSpec checks that the endpoints and units which the scenario names exist.
func (a *Application) checkSpec() error {
	if a.Spec.ServiceAddress != "" && !a.Model.Cloud.IsKubernetes() {
		return fmt.Errorf("cloud %s is not Kubernetes, so it has no service", a.Model.Cloud.Name)
	}
	if _, err := a.pick(generic.SortedKeys(a.Spec.RelationData)); err != nil {
		return err
	}
	numbers := slices.Collect(maps.Keys(a.Spec.UnitStates))
	for _, data := range a.Spec.RelationData {
		numbers = slices.AppendSeq(numbers, maps.Keys(data.Units))
	}
	for _, number := range numbers {
		// A subordinate has no units until its relations are made.
		if number < 0 || number >= len(a.OwnUnits) && !a.Subordinate {
			return fmt.Errorf("there is no unit %s/%d", a.Name, number)
		}
	}
	return nil
}

func charmEndpoints(c scenario.Charm) []Endpoint {
	var all []Endpoint
	byRole := map[Role]map[string]scenario.Endpoint{Provider: c.Provides, Requirer: c.Requires, Peer: c.Peers}
	for role, declared := range byRole {
		for name, e := range declared {
			all = append(all, Endpoint{e, name, role})
		}
	}
	slices.SortFunc(all, func(a, b Endpoint) int { return strings.Compare(a.Name, b.Name) })
	return append(all, Endpoint{scenario.Endpoint{Interface: jujuInfo}, jujuInfo, Provider})
}

// provided stands in for the endpoints of an offer that is no longer there.
func (a *Application) provided() []Endpoint {
	return slices.DeleteFunc(
		slices.Clone(a.Endpoints),
		func(e Endpoint) bool { return e.Role != Provider || e.Implicit() },
	)
}

// pick returns some of an application's endpoints.
func (a *Application) pick(names []string) ([]Endpoint, error) {
	picked := make([]Endpoint, len(names))
	for i, name := range names {
		var ok bool
		picked[i], ok = findEndpoint(a.Endpoints, name)
		if !ok {
			return nil, fmt.Errorf("application %q has no %q relation", a.Name, name)
		}
	}
	return picked, nil
}
