package observe

import (
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// read fills in the controller and each of its models.
func (s *site) read(ctx context.Context) {
	if s.controller.Err() != nil {
		return
	}
	var group sync.WaitGroup
	defer group.Wait()
	if s.depth == Relations {
		s.readModels(ctx)
		return
	}

	c := s.controller
	subjects := slices.Collect(maps.Values(s.subjects))
	if slices.ContainsFunc(subjects, func(m *subject) bool { return m.dialled }) {
		s.dials.begin(ctx, c, c.Estimate())
		if c.Tunnel.Configured() {
			group.Go(func() { c.Tunnel.Service = state.Read(s.client.Service(ctx)) })
		}
	}
	if slices.ContainsFunc(subjects, func(m *subject) bool { return len(m.offers) > 0 }) {
		group.Go(func() { c.SecretBackends = state.Read(s.client.SecretBackends(ctx)) })
	}
	if len(s.far) > 0 {
		group.Go(func() { s.readRecords(ctx) })
		group.Go(func() { s.readOwn(ctx) })
	}
	group.Go(func() { s.readClouds(ctx) })

	s.readModels(ctx)
	var advertised [][]string
	for _, m := range subjects {
		for _, offer := range m.offers {
			if m.dialled {
				advertised = append(advertised, s.dials.begin(ctx, c, m.model.Advertised(offer.URL.Name)))
			}
		}
	}
	c.Dials, c.Users = s.dials.wait(advertised), map[string]state.Fact[state.User]{}
	for name, wait := range s.users {
		c.Users[name] = wait()
	}
}

// readModels takes the models already connected first, so that their
// connections are not closed to make room for the others.
func (s *site) readModels(ctx context.Context) {
	var group errgroup.Group
	group.SetLimit(ModelsAtOnce)
	var connected, others []*subject
	for _, m := range s.subjects {
		if m.early != nil {
			connected = append(connected, m)
		} else {
			others = append(others, m)
		}
	}
	for _, m := range slices.Concat(connected, others) {
		group.Go(func() error {
			m.read(ctx)
			s.finishedModel()
			return nil
		})
	}
	_ = group.Wait() // failures are in the facts
}

func (s *site) beginUsers(ctx context.Context, names []string) {
	s.usersMu.Lock()
	defer s.usersMu.Unlock()
	for _, name := range names {
		if s.users[name] == nil {
			s.users[name] = start(ctx, func(ctx context.Context) (state.User, error) { return s.user(ctx, name) })
		}
	}
}

// user answers for the operator's own user from the login, which costs no call.
func (s *site) user(ctx context.Context, name string) (state.User, error) {
	if juju.SameUser(name, s.controller.User) {
		return state.User{Superuser: s.controller.Superuser}, nil
	}
	return s.client.User(ctx, name)
}

func (s *site) readClouds(ctx context.Context) {
	var names []string
	for _, m := range s.subjects {
		if m.model.Cloud != "" {
			names = append(names, m.model.Cloud)
		}
	}
	if own, found := s.controller.OwnSummary(); found {
		names = append(names, own.Cloud)
	}
	s.controller.Clouds = gather(ctx, names, s.client.Cloud)
}

func (s *site) readRecords(ctx context.Context) {
	var models []juju.UUID
	for _, offering := range s.far {
		models = append(models, offering.model.UUID)
	}
	s.controller.Records = s.client.Records(ctx, models)
}

// readSharedRecords looks for an offering controller's stored addresses under
// its other models, since all of them share one record. It matters only if
// consuming could make that record worse, so it is left out once an address answers.
func (s *site) readSharedRecords(ctx context.Context) {
	var models []juju.UUID
	for _, offering := range s.far {
		far := offering.model.Controller
		answers := slices.ContainsFunc(slices.Collect(maps.Values(far.Dials)), func(d state.Dial) bool { return d.Stage == state.DialOK })
		if answers || state.KindOf(s.controller.Records[offering.model.UUID].Err()) != state.NotFound {
			continue
		}
		for _, model := range far.Models.Value {
			if _, read := s.controller.Records[model.UUID]; !read {
				models = append(models, model.UUID)
			}
		}
	}
	maps.Copy(s.controller.Records, s.client.Records(ctx, models))
}

// readOwn reads the proxy settings with which the controller dials others.
func (s *site) readOwn(ctx context.Context) {
	own, found := s.controller.OwnSummary()
	if !found {
		return
	}
	config := s.earlyOwn[own.UUID]
	if config == nil {
		config = start(ctx, s.client.Model(own.UUID).Config)
	}
	s.controller.OwnConfig = config()
}

// probe tries, from this controller, every address that it would be given.
func (s *site) probe(ctx context.Context) {
	var addresses []string
	for _, offering := range s.far {
		for _, offer := range offering.offers {
			addresses = append(addresses, offering.model.Advertised(offer.URL.Name).Addresses...)
		}
	}
	c := s.controller
	c.Probes = map[string]state.Fact[state.Dial]{}
	own, visible := c.OwnSummary()
	switch addresses = lists.Set(addresses); {
	case len(addresses) == 0:
	case !visible:
		for _, address := range addresses {
			c.Probes[address] = state.Read(state.Dial{}, denied("%s cannot see the controller model of %s", c.User, c.Name))
		}
	default:
		c.Probes = s.client.Model(own.UUID).ProbeFrom(ctx, addresses)
	}
}
