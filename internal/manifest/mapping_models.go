package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// namesModel tells a model in a Mapping from a controller, whose name has no colon.
func namesModel(side string) bool { return strings.Contains(side, ":") }

// modelPair is an entry of a Mapping that moves one model.
type modelPair struct {
	key      string
	from, to juju.ModelRef
}

func parseModelPair(from, to string) (modelPair, bool) {
	fromRef, fromErr := juju.ParseModelRef(from)
	toRef, toErr := juju.ParseModelRef(to)
	valid := fromErr == nil && toErr == nil && namesModel(from) && namesModel(to) && !IsPattern(from+to)
	return modelPair{from, fromRef, toRef}, valid
}

// modelPairs puts those that give an owner first, since they say more closely which model they mean.
func (m Mapping) modelPairs() []modelPair {
	var pairs []modelPair
	for _, from := range slices.Sorted(maps.Keys(m)) {
		if pair, valid := parseModelPair(from, m[from]); valid {
			pairs = append(pairs, pair)
		}
	}
	lists.Sort(pairs, func(a, b modelPair) int { return len(b.from.Owner) - len(a.from.Owner) })
	return pairs
}

// covers reports whether a name, which may hold a *, could mean the model that the pair moves.
func (p modelPair) covers(glob juju.ModelRef) bool {
	return fits(glob.Controller, p.from.Controller) && fitsName(glob, p.from)
}

// replace keeps the owner unless the pair gives a new one.
func (p modelPair) replace(written juju.ModelRef) juju.ModelRef {
	p.to.Owner = cmp.Or(p.to.Owner, written.Owner, p.from.Owner)
	return p.to
}

// movedModel gives the new name of a model that is written without a *, if a pair moves it.
func (m *mapper) movedModel(written juju.ModelRef, origin string) (juju.ModelRef, bool) {
	pairs := lists.Filter(m.models, func(p modelPair) bool { return p.covers(written) })
	if len(pairs) == 0 || IsPattern(written.String()) {
		return written, false
	}
	pair := pairs[0]
	m.used[pair.key] = true
	if written.Owner == "" && len(pairs) > 1 {
		m.fail(origin, fmt.Errorf("--map has both %s and %s for %s: write its owner", pair.key, pairs[1].key, written))
	}
	if earlier := m.owners[pair.key]; pair.to.Owner != "" && written.Owner != "" {
		if earlier != "" && !juju.SameOwner(earlier, written.Owner) {
			const format = "--map %s would make one model of those of %s and %s: give its owner"
			m.fail(origin, fmt.Errorf(format, pair.key, earlier, written.Owner))
		}
		m.owners[pair.key] = written.Owner
	}
	return pair.replace(written), true
}

// following gives a name with a * once more for each moved model that it covers, at that model's new place.
// Otherwise a prune would take the relations of a model that has moved out of a pattern's reach.
func (m *mapper) following(glob juju.ApplicationRef) []juju.ApplicationRef {
	var followers []juju.ApplicationRef
	for _, pair := range m.models {
		if IsPattern(glob.Model.String()) && pair.covers(glob.Model) {
			m.used[pair.key] = true
			follower := glob
			follower.Model = pair.replace(glob.Model)
			followers = append(followers, follower)
		}
	}
	return followers
}

// vacated gives the model that a pair's FROM would have meant without that pair.
func (m *mapper) vacated(pair modelPair) juju.ModelRef {
	old := pair.from
	old.Controller = cmp.Or(m.controllers[old.Controller], old.Controller)
	return old
}

// replaced gives the exceptions that keep a name with a * out of the models for which others now stand.
func (m *mapper) replaced(glob juju.ModelRef) []juju.ApplicationRef {
	var excepts []juju.ApplicationRef
	for _, pair := range m.models {
		old := m.vacated(pair)
		staysInPlace := old.Controller == pair.to.Controller && fitsName(old, pair.to)
		if IsPattern(glob.String()) && pair.covers(glob) && !staysInPlace {
			excepts = append(excepts, juju.ApplicationRef{Model: old, Name: "*"})
		}
	}
	return excepts
}

// MapFlag gives the value of the --map that takes a model of the request to another place. Its FROM is
// the name in the manifest, which a flag may have replaced already.
func (r Request) MapFlag(model, to juju.ModelRef) string {
	mapping, _ := ParseMapping(r.Flags.Mapping)
	for _, pair := range mapping.modelPairs() {
		if pair.to.Controller == model.Controller && fitsName(pair.to, model) {
			return pair.key + "=" + to.String()
		}
	}
	for _, from := range slices.Sorted(maps.Keys(mapping)) {
		if mapping[from] == model.Controller {
			model.Controller = from
			break
		}
	}
	return model.String() + "=" + to.String()
}
