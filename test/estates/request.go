package estates

import (
	"slices"
	"strings"
)

// request is what a manifest or the arguments of apply and remove list.
type request struct {
	entries []*entry
	// only is the scope of --only, if there is one.
	only *scope
	// mapped gives, for each TO name of --map, the FROM name that the manifest has in its place.
	mapped map[string]string
}

// entry is one offer of a request.
type entry struct {
	offer *offer
	at    ref
	lines []*line
	// grants is by user.
	grants                      map[string]string
	wholeConsumers, wholeGrants bool
}

// line is one consumer: written out, or a pattern for that end in every model of a server, which may be "*".
type line struct {
	at ref
	end
	pattern bool
	// except is a model that the pattern leaves alone.
	except          *ref
	saas, consumeAs string
}

// scope is a model, or with no model all that a name leads to.
type scope struct {
	at    ref
	whole bool
}

func (s *scope) String() string {
	if s.whole {
		return s.at.server
	}
	return s.at.String()
}

// holds reports whether a model is in the scope. No scope holds all.
func (s *scope) holds(m *model) bool {
	return s == nil || m == s.at.model || s.whole && m.controller.answersTo(s.at.server)
}

func (e *Estate) drawScope(models ...*model) *scope {
	return &scope{at: e.refer(Pick(e.dice, models...)), whole: e.dice.Chance(50)}
}

// reachable keeps the models of controllers that the client knows. There is always one of either kind.
func reachable(models []*model) []*model {
	return slices.DeleteFunc(slices.Clone(models), func(m *model) bool { return !m.controller.known() })
}

// drawNamedOffer favours offers that are in use.
func (e *Estate) drawNamedOffer() *offer {
	if used := e.ties(func(t tie) bool { return t.offer.model.controller.known() }); len(used) > 0 && e.dice.Chance(65) {
		return Pick(e.dice, used...).offer
	}
	offers := slices.DeleteFunc(slices.Clone(e.offers), func(o *offer) bool { return !o.model.controller.known() })
	return Pick(e.dice, offers...)
}

// drawEntry lists each of an offer's relations with one chance, and another consumer with another.
func (e *Estate) drawEntry(o *offer, existing, fresh int) *entry {
	en := &entry{offer: o, at: e.refer(o.model), grants: map[string]string{}}
	for _, t := range e.ties(func(t tie) bool { return t.offer == o && t.model.controller.known() }) {
		if e.dice.Chance(existing) {
			en.lines = append(en.lines, &line{at: e.refer(t.model), end: t.end})
		}
	}
	for range 2 {
		if e.dice.Chance(fresh) {
			e.addConsumer(en, Pick(e.dice, reachable(e.consuming)...), Pick(e.dice, ends...))
		}
	}
	return en
}

// addConsumer adds a line, with the SAAS name that it would need. Now and then it gives a second name to an offer.
func (e *Estate) addConsumer(en *entry, m *model, consumer end) *line {
	l := &line{at: e.refer(m), end: consumer}
	for _, other := range en.lines {
		if other.at.model == m && other.end == consumer {
			return other
		} else if other.at.model == m {
			l.saas = other.saas
		}
	}
	switch s := e.saasOf(m, en.offer); {
	case s == nil && (e.freeSAASName(m, en.offer) != en.offer.name || e.dice.Chance(30)):
		l.saas = en.offer.alias()
	case s != nil && !s.has(consumer) && e.trait("a second name for a consumed offer", 10):
		l.saas = "second-" + en.offer.alias()
	}
	en.lines = append(en.lines, l)
	return l
}

func (e *Estate) addPattern(en *entry) *line {
	l := &line{at: e.refer(Pick(e.dice, reachable(e.consuming)...)), end: Pick(e.dice, ends...), pattern: true}
	if e.dice.Chance(50) {
		l.at.server = "*"
	}
	en.lines = append(en.lines, l)
	return l
}

// drawManifest draws one or two offers, and the flags that narrow or redirect them.
func (e *Estate) drawManifest(existing, fresh int) *request {
	r := &request{}
	for range Pick(e.dice, 1, 2, 2) {
		o := e.drawNamedOffer()
		if slices.ContainsFunc(r.entries, func(en *entry) bool { return en.offer == o }) {
			continue
		}
		en := e.drawEntry(o, existing, fresh)
		if e.dice.Chance(25) {
			if l := e.addPattern(en); e.dice.Chance(40) {
				l.except = new(e.refer(Pick(e.dice, reachable(e.consuming)...)))
			}
		}
		for _, user := range []string{"bob", "carol"} {
			if e.dice.Chance(25) {
				en.grants[o.model.controller.user(user)] = Pick(e.dice, "read", "consume", "admin")
			}
		}
		r.entries = append(r.entries, en)
	}
	if e.dice.Chance(30) {
		r.only = e.drawScope(r.models()...)
	}
	if e.dice.Chance(25) {
		r.mapped = e.drawMap(r.servers())
	}
	return r
}

// drawMap gives the manifest other names for its controllers: made-up ones, or each other's.
func (e *Estate) drawMap(servers []string) map[string]string {
	mapped, swapped := map[string]string{}, e.dice.Chance(50)
	for i, name := range servers {
		if mapped[name] = "role-" + name; swapped {
			mapped[name] = servers[(i+1)%len(servers)]
		}
	}
	return mapped
}

func (r *request) refs() (refs []ref) {
	for _, en := range r.entries {
		refs = append(refs, en.at)
		for _, l := range en.lines {
			if refs = append(refs, l.at); l.except != nil {
				refs = append(refs, *l.except)
			}
		}
	}
	return refs
}

func (r *request) models() (models []*model) {
	for _, at := range r.refs() {
		models = append(models, at.model)
	}
	return models
}

// servers lists the names of controllers that the request has, once each.
func (r *request) servers() (names []string) {
	for _, at := range r.refs() {
		if at.server != "*" && !slices.Contains(names, at.server) {
			names = append(names, at.server)
		}
	}
	return names
}

// names reports whether the request has one of a controller's names.
func (r *request) names(c *controller) bool { return slices.ContainsFunc(r.servers(), c.answersTo) }

// spell writes a member of a model as the request has it.
func (r *request) spell(at ref, local, member string) string {
	if from, found := r.mapped[at.server]; found {
		at.server = from
	}
	return at.server + ":" + local + "." + member
}

func (r *request) url(en *entry) string { return r.spell(en.at, en.at.local(), en.offer.name) }

func (r *request) consumer(l *line) string {
	if l.pattern {
		return r.spell(l.at, "*", l.application+":"+l.endpoint)
	}
	return r.spell(l.at, l.at.local(), l.application+":"+l.endpoint)
}

// manifest gives the request as a file.
func (r *request) manifest() string {
	var offers []mapping
	for _, en := range r.entries {
		consumers, exclusive := []mapping{}, []string{}
		for _, l := range en.lines {
			consumers = append(consumers, r.describeLine(l))
		}
		if en.wholeConsumers {
			exclusive = append(exclusive, "consumers")
		}
		if en.wholeGrants {
			exclusive = append(exclusive, "grants")
		}
		described := mapping{"url": r.url(en), "consumers": consumers, "grant": en.grants, "exclusive": exclusive}
		if !en.offer.exists {
			described["endpoints"] = en.offer.endpoints
		}
		offers = append(offers, described)
	}
	return asYAML(mapping{"offers": offers})
}

func (r *request) describeLine(l *line) mapping {
	described := mapping{"application": r.consumer(l)}
	if l.saas != "" {
		described["saas"] = l.saas
	}
	if l.consumeAs != "" {
		described["consume-as"] = l.consumeAs
	}
	if l.except != nil {
		described["except"] = []string{r.spell(*l.except, l.except.path(), "*")}
	}
	return described
}

// flags gives the arguments that go with the manifest.
func (r *request) flags() []string {
	flags := []string{"-f", ManifestFile}
	if r.only != nil {
		flags = append(flags, "--only", r.only.String())
	}
	for _, to := range r.servers() {
		if from, found := r.mapped[to]; found {
			flags = append(flags, "--map", from+"="+to)
		}
	}
	return flags
}

// arguments gives a request of one entry as a command line.
func (r *request) arguments() []string {
	args := []string{r.url(r.entries[0])}
	for _, l := range r.entries[0].lines {
		args = append(args, r.consumer(l))
	}
	return args
}

func (r *request) hasPattern() bool {
	return slices.ContainsFunc(r.entries, func(en *entry) bool {
		return slices.ContainsFunc(en.lines, func(l *line) bool { return l.pattern })
	})
}

// covers reports whether a line means its end in a model, whether or not it excepts that model.
func (r *request) covers(l *line, m *model) bool {
	switch {
	case !l.pattern:
		return l.at.model == m
	case l.at.server != "*":
		return m.controller.answersTo(l.at.server) || m.controller == l.at.controller
	}
	return r.mapped == nil || r.names(m.controller)
}

// meaning is one relation that a request asks about.
type meaning struct {
	*entry
	*line
	model *model
	// sure is false where the manual leaves open whether the relation is meant.
	sure bool
}

// meanings lists the relations that the request selects.
func (e *Estate) meanings(r *request) (all []meaning) {
	for _, en := range r.entries {
		for _, l := range en.lines {
			for _, m := range e.consuming {
				excepted := l.except != nil && l.except.model == m
				if !r.covers(l, m) || excepted || !r.only.holds(m) && !r.only.holds(en.offer.model) {
					continue
				}
				all = append(all, meaning{en, l, m, e.isSure(r, en, l, m)})
			}
		}
	}
	return all
}

func (e *Estate) isSure(r *request, en *entry, l *line, m *model) bool {
	if l.at.server == "*" && !e.isSearched(m.controller) && !r.names(m.controller) {
		return false
	}
	// --only cannot tell that a name which it cannot resolve is in its scope.
	return r.only == nil || en.at.resolves() && (strings.Contains(l.at.server, "*") || l.at.resolves())
}
