package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// Mapping gives, for a controller or a model that a manifest names, the one to use in its place.
type Mapping map[string]string

// ParseMapping reads the values of --map.
func ParseMapping(pairs []string) (Mapping, error) {
	mapping := Mapping{}
	for _, pair := range pairs {
		from, to, _ := strings.Cut(pair, "=")
		_, twoModels := parseModelPair(from, to)
		twoControllers := juju.CheckControllerName(from) == nil && juju.CheckControllerName(to) == nil
		if !twoModels && !twoControllers || strings.ContainsAny(to, "=*") || IsPattern(from) {
			const format = "cannot read --map %q: write FROM=TO with two controller names, " +
				"or two of CONTROLLER:[OWNER/]MODEL, one pair a flag"
			return nil, fmt.Errorf(format, pair)
		}
		if earlier, given := mapping[from]; given && earlier != to {
			return nil, fmt.Errorf("--map gives both %s and %s for %s", earlier, to, from)
		}
		mapping[from] = to
	}
	return mapping, nil
}

// Map replaces each name, once. If any controller is mapped then all must be, so that a run
// meant for one estate cannot stray into another. It also gives the pairs that nothing used.
func (r Request) Map(mapping Mapping) (mapped Request, unused []string, err error) {
	m := mapper{controllers: maps.Clone(mapping), models: mapping.modelPairs()}
	m.used, m.owners = map[string]bool{}, map[string]string{}
	maps.DeleteFunc(m.controllers, func(from, _ string) bool { return namesModel(from) })
	r.Offers = lists.Map(r.Offers, m.offer)
	if m.err != nil {
		return Request{}, nil, m.err
	}
	for _, from := range slices.Sorted(maps.Keys(mapping)) {
		if !m.used[from] {
			unused = append(unused, from+"="+mapping[from])
		}
	}
	for _, to := range lists.Set(slices.Collect(maps.Values(m.controllers))) {
		r.MappedTo = append(r.MappedTo, juju.Scope{Model: juju.ModelRef{Controller: to}})
	}
	for _, pair := range m.models {
		r.MappedTo = append(r.MappedTo, juju.Scope{Model: pair.replace(juju.ModelRef{Owner: m.owners[pair.key]})})
		r.MappedAway = append(r.MappedAway, juju.Scope{Model: m.vacated(pair)})
	}
	mapped, err = Merge(r)
	return mapped, unused, err
}

type mapper struct {
	controllers Mapping
	models      []modelPair
	// used is by FROM. So is owners, which has the owner that a model's pair has replaced.
	used   map[string]bool
	owners map[string]string
	err    error // the first
}

func (m *mapper) offer(offer OfferRequest) OfferRequest {
	offer.URL.Model = m.model(offer.URL.Model, offer.Origin)
	offer.Consumers = lists.Map(offer.Consumers, m.consumer)
	offer.Patterns = lists.FlatMap(offer.Patterns, m.pattern)
	return offer
}

func (m *mapper) consumer(c ConsumerRequest) ConsumerRequest {
	c.Application.Model = m.model(c.Application.Model, c.Origin)
	return c
}

// pattern gives the pattern itself, and then one for each moved model that it covered.
func (m *mapper) pattern(p Pattern) []Pattern {
	origin := p.Consumer.Origin
	p.Except = lists.FlatMap(p.Except, func(except juju.ApplicationRef) []juju.ApplicationRef {
		return append(m.except(except, origin), m.following(except)...)
	})
	followers := lists.Map(m.following(p.Consumer.Application), func(moved juju.ApplicationRef) Pattern {
		follower := p
		// The pattern never promised a match in this very model.
		follower.Consumer.Application, follower.AllowEmpty = moved, true
		return follower
	})
	p.Except = slices.Concat(p.Except, m.replaced(p.Consumer.Application.Model))
	switch glob := p.Consumer.Application.Model.Controller; {
	case !IsPattern(glob):
		p.Consumer = m.consumer(p.Consumer)
	case len(m.controllers) > 0:
		p.Mapped = m.targets(glob)
		if len(p.Mapped) == 0 {
			m.fail(origin, fmt.Errorf("%q fits no controller that --map gives as FROM", glob))
		}
	}
	return append([]Pattern{p}, followers...)
}

func (m *mapper) except(except juju.ApplicationRef, origin string) []juju.ApplicationRef {
	glob := except.Model.Controller
	if !IsPattern(glob) || len(m.controllers) == 0 {
		except.Model = m.model(except.Model, origin)
		return []juju.ApplicationRef{except}
	}
	return lists.Map(m.targets(glob), func(to string) juju.ApplicationRef {
		except.Model.Controller = to
		return except
	})
}

// model lets a model's own pair outrank that of its controller.
func (m *mapper) model(written juju.ModelRef, origin string) juju.ModelRef {
	if moved, found := m.movedModel(written, origin); found || len(m.controllers) == 0 {
		return moved
	}
	from := written.Controller
	to, given := m.controllers[from]
	if !given {
		const format = "controller %s is not mapped: add --map %[1]s=CONTROLLER, or --map %[1]s=%[1]s to keep it"
		m.fail(origin, fmt.Errorf(format, from))
	}
	m.used[from], written.Controller = true, to
	return written
}

// targets gives what stands for the manifest's controllers that fit a glob.
func (m *mapper) targets(glob string) []string {
	var targets []string
	for from, to := range m.controllers {
		if fits(glob, from) {
			m.used[from] = true
			targets = append(targets, to)
		}
	}
	return lists.Set(targets)
}

func (m *mapper) fail(origin string, err error) {
	if m.err == nil {
		m.err = At(origin, err)
	}
}

// WithStarredNames takes a pattern for a plain consumer if its only * is part of the name of a stored controller.
func (r Request) WithStarredNames(store juju.ControllerNames) (Request, error) {
	r.Offers = lists.Map(r.Offers, func(offer OfferRequest) OfferRequest {
		patterns := offer.Patterns
		offer.Patterns, offer.Consumers = nil, slices.Clone(offer.Consumers)
		for _, p := range patterns {
			ref := p.Consumer.Application
			plain := !IsPattern(ref.Model.Name+ref.Name) && p.Charm == "" && len(p.Except) == 0 && !p.AllowEmpty
			if store.Has(ref.Model.Controller) && plain {
				offer.Consumers = append(offer.Consumers, p.Consumer)
			} else {
				offer.Patterns = append(offer.Patterns, p)
			}
		}
		return offer
	})
	return Merge(r)
}

// MayPruneIn reports whether --map lets a prune act in the model that has these names.
func (r Request) MayPruneIn(store juju.ControllerNames, names []juju.ModelRef) bool {
	holds := func(s juju.Scope) bool {
		return slices.ContainsFunc(names, func(name juju.ModelRef) bool { return scopeHasModel(store, s, name) })
	}
	isTheModel := func(s juju.Scope) bool { return s.Model.Name != "" && holds(s) }
	if !r.Prunes || len(r.MappedTo) == 0 || slices.ContainsFunc(r.MappedTo, isTheModel) {
		return true
	}
	return slices.ContainsFunc(r.MappedTo, holds) && !slices.ContainsFunc(r.MappedAway, holds)
}
