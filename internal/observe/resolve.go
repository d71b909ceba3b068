package observe

import (
	"context"
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/juju"
)

// site is one controller while it is being read.
type site struct {
	*reading
	client     *clients.Controller
	controller *juju.Controller

	// wanted holds the model names to look up, and whether each is to offer.
	wanted   map[juju.ModelRef]bool
	targets  map[juju.ModelRef]juju.Target
	subjects map[juju.UUID]*subject
	// exports says that the request has its offers consumed on another controller.
	exports bool
	dials   *dialler
	// early holds the reads begun on the word of the store's cache, until open ends.
	early       map[juju.UUID]*firstReads
	earlyOffers map[juju.ModelRef]func() juju.Fact[[]juju.Offer]
	earlyOwn    map[juju.UUID]func() juju.Fact[juju.ModelConfig]
	// far lists the models on other controllers whose offers this one consumes.
	far []*subject

	usersMu sync.Mutex
	users   map[string]func() juju.Fact[juju.User]
}

func newSite(r *reading, name string) *site {
	s := &site{
		reading:     r,
		client:      r.Pool.Controller(name),
		controller:  &juju.Controller{Name: name},
		wanted:      map[juju.ModelRef]bool{},
		targets:     map[juju.ModelRef]juju.Target{},
		subjects:    map[juju.UUID]*subject{},
		early:       map[juju.UUID]*firstReads{},
		earlyOffers: map[juju.ModelRef]func() juju.Fact[[]juju.Offer]{},
		earlyOwn:    map[juju.UUID]func() juju.Fact[juju.ModelConfig]{},
		users:       map[string]func() juju.Fact[juju.User]{},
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
			s.targets[ref] = juju.Target{Err: s.controller.Err}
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
	config := func() juju.Fact[juju.ControllerConfig] { return c.Config }
	if s.depth != Relations {
		config = start(ctx, s.client.Config)
	}
	login, err := s.client.Login(ctx)
	if err != nil {
		c.Err = err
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
	models []juju.ModelSummary
	listed bool
	err    error
}

// unlisted looks for a model that the controller does not list for this user.
// It may have moved away, or the user may see nothing of it but its offers.
func (s *site) unlisted(ctx context.Context, ref juju.ModelRef, cached catalogue) candidates {
	found := candidates{err: s.controller.Models.Err}
	if s.wanted[ref] && found.err == nil {
		ref := juju.ModelRef{Controller: s.controller.Name, Owner: ref.Owner, Name: ref.Name}
		offers, err := s.client.FindOffers(ctx, ref)
		if kind := juju.KindOf(err); kind != juju.NotFound && kind != juju.PermissionDenied {
			found.err = err
		}
		if found.models = byName(modelsOf(offers)).named(ref); len(found.models) > 0 {
			return found
		}
	}
	for _, guess := range cached.named(ref) {
		if reads := s.early[guess.UUID]; reads != nil && juju.KindOf(reads.status().Err) == juju.Migrated {
			found.err = reads.status().Err
		}
	}
	return found
}

// modelsOf lists the models that hold the offers.
func modelsOf(offers []juju.Offer) []juju.ModelSummary {
	var models []juju.ModelSummary
	for _, offer := range offers {
		if !slices.ContainsFunc(models, func(m juju.ModelSummary) bool { return m.UUID == offer.Model }) {
			models = append(models, juju.ModelSummary{Ref: offer.URL.Model, UUID: offer.Model})
		}
	}
	return models
}

func (s *site) target(found candidates) juju.Target {
	if len(found.models) == 1 {
		return juju.Target{Model: s.adopt(found.models[0], found.listed).model}
	}
	target := juju.Target{Err: found.err}
	for _, model := range found.models {
		target.Candidates = append(target.Candidates, model.Ref)
	}
	slices.SortFunc(target.Candidates, juju.ModelRef.Compare)
	return target
}

// adopt makes a model part of the snapshot, once however many names it has.
func (s *site) adopt(summary juju.ModelSummary, listed bool) *subject {
	if s.subjects[summary.UUID] == nil {
		s.subjects[summary.UUID] = &subject{site: s, model: &juju.Model{ModelSummary: summary, Controller: s.controller, Listed: listed}}
	}
	return s.subjects[summary.UUID]
}

// catalogue holds models by their names, without the owner.
type catalogue map[string][]juju.ModelSummary

func byName(models []juju.ModelSummary) catalogue {
	c := catalogue{}
	for _, model := range models {
		c[model.Ref.Name] = append(c[model.Ref.Name], model)
	}
	return c
}

// named lists the models that fit a name, whose owner may be left out.
func (c catalogue) named(ref juju.ModelRef) []juju.ModelSummary {
	var fit []juju.ModelSummary
	for _, model := range c[ref.Name] {
		if ref.Owner == "" || juju.SameOwner(model.Ref.Owner, ref.Owner) {
			fit = append(fit, model)
		}
	}
	return fit
}
