package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// Mapping gives, for each controller that a manifest names, the one to use in its place.
type Mapping map[string]string

// ParseMapping reads the values of --map.
func ParseMapping(pairs []string) (Mapping, error) {
	mapping := Mapping{}
	for _, pair := range pairs {
		from, to, _ := strings.Cut(pair, "=")
		valid := juju.CheckControllerName(from) == nil && juju.CheckControllerName(to) == nil
		if !valid || strings.ContainsAny(to, "=*") || IsPattern(from) {
			const format = "cannot read --map %q: write FROM=TO with two controller names, one pair a flag"
			return nil, fmt.Errorf(format, pair)
		}
		if earlier, given := mapping[from]; given && earlier != to {
			return nil, fmt.Errorf("--map gives both %s and %s for controller %s", earlier, to, from)
		}
		mapping[from] = to
	}
	return mapping, nil
}

// Map replaces each controller's name, once. Every controller must be mapped, so that a run
// meant for one estate cannot stray into another. It also gives the pairs that nothing used.
func (r Request) Map(mapping Mapping) (mapped Request, unused []string, err error) {
	m := mapper{mapping: mapping, used: map[string]bool{}}
	r.Offers = lists.Map(r.Offers, m.offer)
	if m.err != nil {
		return Request{}, nil, m.err
	}
	for _, from := range slices.Sorted(maps.Keys(mapping)) {
		if !m.used[from] {
			unused = append(unused, from+"="+mapping[from])
		}
	}
	r.MappedTo = lists.Set(slices.Collect(maps.Values(mapping)))
	mapped, err = Merge(r)
	return mapped, unused, err
}

type mapper struct {
	mapping Mapping
	used    map[string]bool
	err     error // the first
}

func (m *mapper) offer(offer OfferRequest) OfferRequest {
	offer.URL.Model.Controller = m.name(offer.URL.Model.Controller, offer.Origin)
	offer.Consumers = lists.Map(offer.Consumers, m.consumer)
	offer.Patterns = lists.Map(offer.Patterns, m.pattern)
	return offer
}

func (m *mapper) consumer(c ConsumerRequest) ConsumerRequest {
	c.Application.Model.Controller = m.name(c.Application.Model.Controller, c.Origin)
	return c
}

func (m *mapper) pattern(p Pattern) Pattern {
	origin := p.Consumer.Origin
	if glob := p.Consumer.Application.Model.Controller; IsPattern(glob) {
		p.Mapped = m.targets(glob)
		if len(p.Mapped) == 0 {
			m.fail(origin, fmt.Errorf("%q fits no controller that --map gives as FROM", glob))
		}
	} else {
		p.Consumer = m.consumer(p.Consumer)
	}
	var excepts []juju.ApplicationRef
	for _, except := range p.Except {
		glob := except.Model.Controller
		if !IsPattern(glob) {
			m.name(glob, origin)
		}
		for _, to := range m.targets(glob) {
			except.Model.Controller = to
			excepts = append(excepts, except)
		}
	}
	p.Except = excepts
	return p
}

func (m *mapper) name(from, origin string) string {
	to, given := m.mapping[from]
	if !given {
		const format = "controller %s is not mapped: add --map %[1]s=CONTROLLER, or --map %[1]s=%[1]s to keep it"
		m.fail(origin, fmt.Errorf(format, from))
	}
	m.used[from] = true
	return to
}

// targets gives what stands for the manifest's controllers that fit a glob.
func (m *mapper) targets(glob string) []string {
	var targets []string
	for from, to := range m.mapping {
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
