package step

import (
	"cmp"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/topology"
)

// Need is a step that has to end, with its wait, before another is sent.
type Need struct {
	Step Step
	// Unmet is the reason given for skipping the other step.
	Unmet string
	// Optional lets the other step go even if this one was refused. It is skipped
	// all the same if this one took effect, and a reading then showed something wrong.
	Optional bool
	// ByThisRun skips the other step if someone else has made this one true since the plan was made.
	ByThisRun bool
}

// Set is a plan's steps, indexed so that each can find those that it needs.
type Set struct {
	steps   []Step
	byOffer map[offerKey][]Step
	bySAAS  map[saasKey][]Step
	// removesRelationIn holds the models in which a relation is to be removed.
	removesRelationIn map[*topology.Model]bool
}

type offerKey struct {
	kind string
	url  juju.OfferURL
}

type saasKey struct {
	kind  string
	model *topology.Model
	name  string
}

// NewSet indexes steps that were all made from one graph.
func NewSet(steps []Step) *Set {
	set := &Set{steps: steps, byOffer: map[offerKey][]Step{}, bySAAS: map[saasKey][]Step{}}
	set.removesRelationIn = map[*topology.Model]bool{}
	for _, removal := range lists.Filter(OfType[*RemoveRelation](steps), (*RemoveRelation).Pending) {
		set.removesRelationIn[removal.Model] = true
	}
	for _, s := range steps {
		kind, place := s.Kind().Name, s.Where()
		offer := offerKey{kind, place.URL}
		set.byOffer[offer] = append(set.byOffer[offer], s)
		if name := s.Arguments().SAAS; name != "" {
			saas := saasKey{kind, place.Model, name}
			set.bySAAS[saas] = append(set.bySAAS[saas], s)
		}
	}
	return set
}

// Before lists all that a step must follow.
func (set *Set) Before(s Step) []Need { return slices.Concat(s.Needs(set), s.followed()) }

// Ordered lists the steps by rank and model, except that each comes after those that it needs. A removal that
// something is to replace comes just before that, so that no other step is sent in between.
func (set *Set) Ordered() []Step {
	ranked := lists.Sorted(slices.Values(set.steps), func(a, b Step) int {
		return cmp.Or(cmp.Compare(a.Kind().Rank, b.Kind().Rank), a.Where().Model.Ref.Compare(b.Where().Model.Ref))
	})
	unlisted := make(map[Step]bool, len(ranked))
	for _, s := range ranked {
		unlisted[s] = true
	}
	var ordered []Step
	var list func(Step)
	list = func(s Step) {
		if !unlisted[s] {
			return
		}
		delete(unlisted, s)
		for _, need := range set.Before(s) {
			list(need.Step)
		}
		ordered = append(ordered, s)
	}
	replaced := set.replaced()
	for _, s := range ranked {
		if !replaced[s] {
			list(s)
		}
	}
	return ordered
}

// replaced holds the removals that a creation follows.
func (set *Set) replaced() map[Step]bool {
	replaced := map[Step]bool{}
	for _, s := range set.steps {
		if s.Change() != Create {
			continue
		}
		for _, need := range set.Before(s) {
			replaced[need.Step] = need.Step.Change() == Remove
		}
	}
	return replaced
}

// ofOffer lists the steps of type T that concern an offer, in whichever model.
func ofOffer[T Step](set *Set, url juju.OfferURL) []T {
	var kind T
	return OfType[T](set.byOffer[offerKey{kind.Kind().Name, url}])
}

// ofSAAS lists the steps of type T on one SAAS or its relations.
func ofSAAS[T Step](set *Set, model *topology.Model, name string) []T {
	var kind T
	return OfType[T](set.bySAAS[saasKey{kind.Kind().Name, model, name}])
}

// OfType lists the steps of one kind.
func OfType[T Step](steps []Step) []T {
	var found []T
	for _, s := range steps {
		if typed, ok := s.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

// required makes a Need of each step.
func required[T Step](steps []T, unmet string) []Need {
	return lists.Map(steps, func(s T) Need { return Need{Step: s, Unmet: unmet} })
}
