package estates

import (
	"slices"

	"juju-xrel/test/oracle"
)

func (e *Estate) prune(c *Command) {
	r := e.drawManifest(55, 20)
	for i, en := range r.entries {
		en.wholeGrants = e.dice.Chance(40)
		en.wholeConsumers = i == 0 && !en.wholeGrants || e.dice.Chance(70)
	}
	if len(r.entries) == 2 && r.mapped == nil && e.dice.Chance(50) {
		e.repoint(r.entries[0], r.entries[1])
	}
	c.read("apply", r)
	c.add("--prune", "--max-remove", "20")
	e.wishToApply(&c.Wish, r)
	for _, en := range r.entries {
		if en.wholeConsumers {
			e.wishToPruneConsumers(&c.Wish, r, en)
		}
		if en.wholeGrants && r.only.holds(en.offer.model) {
			e.wishToPruneGrants(&c.Wish, r, en)
		}
	}
}

// repoint moves the written consumers of one entry to another, as a pull request might.
func (e *Estate) repoint(from, to *entry) {
	for _, l := range from.lines {
		if !l.pattern {
			e.addConsumer(to, l.at.model, l.end)
		}
	}
	from.lines, from.wholeConsumers = nil, true
	e.Traits["a prune that re-points"] = true
}

func (e *Estate) wishToPruneConsumers(w *oracle.Wish, r *request, en *entry) {
	// An offer outside the scope is looked at only if it has a listed consumer inside.
	selected := r.only.holds(en.offer.model) || slices.ContainsFunc(e.meanings(r), func(m meaning) bool {
		return m.entry == en && m.sure
	})
	for _, t := range e.ties(func(t tie) bool { return t.offer == en.offer }) {
		listed := slices.ContainsFunc(en.lines, func(l *line) bool { return l.end == t.end && r.covers(l, t.model) })
		inScope := r.only.holds(t.model) || r.only.holds(en.offer.model)
		confined := r.mapped != nil && !r.names(t.model.controller)
		if listed || !inScope || confined {
			continue
		}
		if t.proven() {
			w.Unrelate.Allow(t.link())
		}
		// A line with the same names may stand for this relation or except it, for all that the product can tell.
		resembles := slices.ContainsFunc(en.lines, func(l *line) bool {
			excepted := l.except != nil && l.except.name == t.model.name
			return excepted || l.application == t.application && (l.pattern || l.at.name == t.model.name)
		})
		// With --only, a model outside the scope is found only by its connections.
		found := e.traceable(t) && (t.state != "unlisted" || r.only.holds(t.model))
		if selected && !resembles && found {
			w.Unrelate.Require(t.link())
		}
	}
}

func (e *Estate) wishToPruneGrants(w *oracle.Wish, r *request, en *entry) {
	o := en.offer
	for user := range o.grants {
		grant := oracle.Grant{Offer: o.id(), User: user, Level: en.grants[user]}
		if user == oracle.Everyone {
			grant.Level = "read"
		}
		w.Lower.Allow(grant)
		behind := slices.ContainsFunc(e.saases, func(s *saas) bool { return s.offer == o && s.user == user })
		if !behind && user != oracle.Everyone && (r.only == nil || en.at.resolves()) {
			w.Lower.Require(grant)
		}
	}
}
