package observe

import (
	"context"
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// site is one controller while it is being read.
type site struct {
	*reading
	client     *clients.Controller
	controller *topology.Controller

	// wanted holds the model names to look up, and whether each is to offer.
	wanted   map[juju.ModelRef]bool
	targets  map[juju.ModelRef]topology.Target
	subjects map[juju.UUID]*subject
	// exports says that the request has its offers consumed on another controller.
	exports bool
	dials   *dialler
	// early holds the reads begun on the word of the store's cache, until open ends.
	early       map[juju.UUID]*firstReads
	earlyOffers map[juju.ModelRef]func() state.Fact[[]state.Offer]
	earlyOwn    map[juju.UUID]func() state.Fact[state.ModelConfig]
	// far lists the models on other controllers whose offers this one consumes.
	far []*subject

	usersMu sync.Mutex
	users   map[string]func() state.Fact[state.User]
}

func newSite(r *reading, name string) *site {
	s := &site{
		reading:     r,
		client:      r.Pool.Controller(name),
		controller:  &topology.Controller{Controller: state.Controller{Name: name}},
		wanted:      map[juju.ModelRef]bool{},
		targets:     map[juju.ModelRef]topology.Target{},
		subjects:    map[juju.UUID]*subject{},
		early:       map[juju.UUID]*firstReads{},
		earlyOffers: map[juju.ModelRef]func() state.Fact[[]state.Offer]{},
		earlyOwn:    map[juju.UUID]func() state.Fact[state.ModelConfig]{},
		users:       map[string]func() state.Fact[state.User]{},
	}
	s.dials = newDialler(s.client.Probe)
	s.controller.UUID, s.controller.Provider, s.controller.Tunnel = s.client.Stored()
	return s
}

func (s *site) want(ref juju.ModelRef, offering bool) { s.wanted[ref] = s.wanted[ref] || offering }

// open logs in and finds out which model each wanted name means.
func (s *site) open(ctx context.Context) {
	refs := slices.SortedFunc(maps.Keys(s.wanted), juju.ModelRef.Compare)
	cached := byName(s.Store.Models(s.controller.Name))
	s.readAhead(ctx, refs, cached)
	if !s.login(ctx) {
		for _, ref := range refs {
			s.targets[ref] = topology.Target{Fault: s.controller.Fault}
		}
		return
	}

	listed, found := byName(s.controller.Models.Value), make([]candidates, len(refs))
	var group sync.WaitGroup
	for i, ref := range refs {
		if found[i].models = listed.named(ref); len(found[i].models) > 0 {
			found[i].listed = true
		} else {
			group.Go(func() { found[i] = s.unlisted(ctx, ref, cached) })
		}
	}
	group.Wait()
	for i, ref := range refs {
		s.targets[ref] = s.target(found[i])
	}
	for uuid, m := range s.subjects {
		m.early = s.early[uuid]
	}
	s.early = nil
}

// login fills in what the controller says of itself, and reports whether it answered.
func (s *site) login(ctx context.Context) bool {
	c := s.controller
	models := start(ctx, s.client.Models)
	config := func() state.Fact[state.ControllerConfig] { return c.Config }
	if s.depth != Relations {
		config = start(ctx, s.client.Config)
	}
	login, err := s.client.Login(ctx)
	if err != nil {
		c.Fault = state.FaultOf(err)
		return false
	}
	// Where the store says what it runs on, the login alone shows which addresses are ordinary.
	if c.Login = login; s.exports && s.depth != Relations && c.Provider != "" {
		s.dials.begin(ctx, c, c.Estimate())
	}
	c.Models, c.Config = models(), config()
	return true
}

// readAhead connects to the models that the store's cache suggests while the
// controller is still being asked, which saves a connection's four round trips.
// The controller's own list decides; a wrong guess is dropped.
func (s *site) readAhead(ctx context.Context, refs []juju.ModelRef, cached catalogue) {
	consumes := false
	for _, ref := range refs {
		consumes = consumes || !s.wanted[ref]
		guess := cached.named(ref)
		if len(guess) != 1 {
			continue
		}
		model := guess[0]
		if s.early[model.UUID] == nil && len(s.early) < ModelsAtOnce {
			s.early[model.UUID] = s.begin(ctx, model.UUID)
		}
		if s.wanted[ref] && s.earlyOffers[model.Ref] == nil {
			s.earlyOffers[model.Ref] = s.beginOffers(ctx, model.Ref)
		}
	}
	own := cached.named(juju.ModelRef{Owner: "admin", Name: "controller"})
	if consumes && s.depth != Relations && len(s.sites) > 1 && len(own) == 1 {
		s.earlyOwn[own[0].UUID] = start(ctx, s.client.Model(own[0].UUID).Config)
	}
}

// candidates are the models that a name may mean.
type candidates struct {
	models []state.ModelSummary
	listed bool
	err    error
}

// unlisted looks for a model that the controller does not list for this user.
// It may have moved away, or the user may see nothing of it but its offers.
func (s *site) unlisted(ctx context.Context, ref juju.ModelRef, cached catalogue) candidates {
	found := candidates{err: s.controller.Models.Err()}
	if s.wanted[ref] && found.err == nil {
		ref := juju.ModelRef{Controller: s.controller.Name, Owner: ref.Owner, Name: ref.Name}
		offers, err := s.client.FindOffers(ctx, ref)
		if kind := state.KindOf(err); kind != state.NotFound && kind != state.PermissionDenied {
			found.err = err
		}
		if found.models = byName(modelsOf(offers)).named(ref); len(found.models) > 0 {
			return found
		}
	}
	for _, guess := range cached.named(ref) {
		if reads := s.early[guess.UUID]; reads != nil && state.KindOf(reads.status().Err()) == state.Migrated {
			found.err = reads.status().Err()
		}
	}
	return found
}

// modelsOf lists the models that hold the offers.
func modelsOf(offers []state.Offer) []state.ModelSummary {
	var models []state.ModelSummary
	for _, offer := range offers {
		if !slices.ContainsFunc(models, func(m state.ModelSummary) bool { return m.UUID == offer.Model }) {
			models = append(models, state.ModelSummary{Ref: offer.URL.Model, UUID: offer.Model})
		}
	}
	return models
}

func (s *site) target(found candidates) topology.Target {
	if len(found.models) == 1 {
		return topology.Target{Model: s.adopt(found.models[0], found.listed).model}
	}
	target := topology.Target{Fault: state.FaultOf(found.err)}
	for _, model := range found.models {
		target.Candidates = append(target.Candidates, model.Ref)
	}
	slices.SortFunc(target.Candidates, juju.ModelRef.Compare)
	return target
}

// adopt makes a model part of the snapshot, once however many names it has.
func (s *site) adopt(summary state.ModelSummary, listed bool) *subject {
	if s.subjects[summary.UUID] == nil {
		s.subjects[summary.UUID] = &subject{site: s, model: &topology.Model{Model: state.Model{ModelSummary: summary, Listed: listed}, Controller: s.controller}}
	}
	return s.subjects[summary.UUID]
}

// catalogue holds models by their names, without the owner.
type catalogue map[string][]state.ModelSummary

func byName(models []state.ModelSummary) catalogue {
	c := catalogue{}
	for _, model := range models {
		c[model.Ref.Name] = append(c[model.Ref.Name], model)
	}
	return c
}

// named lists the models that fit a name, whose owner may be left out.
func (c catalogue) named(ref juju.ModelRef) []state.ModelSummary {
	var fit []state.ModelSummary
	for _, model := range c[ref.Name] {
		if ref.Owner == "" || juju.SameOwner(model.Ref.Owner, ref.Owner) {
			fit = append(fit, model)
		}
	}
	return fit
}
