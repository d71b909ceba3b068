package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ordered puts the requirer first, as in a relation's key.
func ordered(a, b end) []end {
	if a.endpoint.role == provider {
		return []end{b, a}
	}
	return []end{a, b}
}

// candidates lists the ends that "application[:endpoint]" could mean.
func (m *model) candidates(name string) ([]end, error) {
	appName, endpointName, _ := strings.Cut(name, ":")
	e := end{app: m.applications[appName], saas: m.saas[appName]}
	kind := "application"
	switch {
	case e.app != nil:
		e.party = &e.app.party
	case e.saas != nil:
		e.party, kind = &e.saas.party, "saas application"
	default:
		return nil, coded(codeNotFound, "application %q not found", appName)
	}
	if _, ok := named(e.endpoints, endpointName); !ok && endpointName != "" {
		if m.dqlite() {
			return nil, errors.New("relation endpoint not found")
		}
		return nil, fmt.Errorf("%s %q has no %q relation", kind, appName, endpointName)
	}
	var ends []end
	for _, e.endpoint = range e.endpoints {
		if e.endpoint.role != peer && (endpointName == "" || endpointName == e.endpoint.name) {
			ends = append(ends, e)
		}
	}
	return ends, nil
}

func fit(a, b end) bool {
	if a.party == b.party || a.endpoint.Interface != b.endpoint.Interface || a.endpoint.role == b.endpoint.role {
		return false
	}
	if a.endpoint.Scope == scopeContainer || b.endpoint.Scope == scopeContainer {
		return a.app != nil && b.app != nil && (a.app.subordinate || b.app.subordinate)
	}
	return true
}

// infer finds the one pair of endpoints that two names can mean.
func (m *model) infer(names []string) ([]end, error) {
	if len(names) != 2 {
		return nil, fmt.Errorf("cannot relate %d endpoints", len(names))
	}
	left, err := m.candidates(names[0])
	if err != nil {
		return nil, err
	}
	right, err := m.candidates(names[1])
	if err != nil {
		return nil, err
	}
	var pairs, explicit [][]end
	var keys []string
	for _, a := range left {
		for _, b := range right {
			if !fit(a, b) {
				continue
			}
			pair := ordered(a, b)
			pairs, keys = append(pairs, pair), append(keys, strconv.Quote(keyOf(pair)))
			if !a.endpoint.implicit() && !b.endpoint.implicit() {
				explicit = append(explicit, pair)
			}
		}
	}
	switch {
	case len(pairs) == 1:
		return pairs[0], nil
	case len(explicit) == 1:
		return explicit[0], nil
	case len(pairs) == 0 && m.dqlite():
		return nil, errors.New("no compatible endpoints found between applications")
	case len(pairs) == 0:
		return nil, errors.New("no relations found")
	case m.dqlite():
		return nil, errors.New("ambiguous relation")
	}
	slices.Sort(keys)
	return nil, fmt.Errorf("ambiguous relation: %q could refer to %s", strings.Join(names, " "), strings.Join(keys, "; "))
}

// between returns the relation that joins two ends, if there is one.
func between(ends []end) *relation {
	for _, r := range ends[0].relations {
		if r.key() == keyOf(ends) {
			return r
		}
	}
	return nil
}

// room checks an endpoint's limit against the relations with ids below seen.
// Dying relations count, and from 4.0 so do suspended ones.
func (e end) room(seen int) error {
	if e.endpoint.Limit == 0 {
		return nil
	}
	used := 0
	for _, r := range e.relations {
		if r.id < seen && (!r.suspended || r.model.dqlite()) && r.own(e.party).endpoint.name == e.endpoint.name {
			used++
		}
	}
	if used >= e.endpoint.Limit {
		return coded(codeQuota, "establishing a new relation for %s would exceed its maximum relation limit of %d", e, e.endpoint.Limit)
	}
	return nil
}

// relatable makes AddRelation's checks on a pair of ends.
func (m *model) relatable(ends []end, seen int) error {
	switch r := between(ends); {
	case ends[0].saas != nil && ends[1].saas != nil:
		return fmt.Errorf("cannot add relation between saas applications %q and %q", ends[0].name, ends[1].name)
	case r != nil && m.dqlite():
		return coded(codeAlreadyExists, "relation %s already exists", r.key())
	case r != nil && r.dying:
		return coded(codeAlreadyExists, "relation %s is dying, but not yet removed", r.key())
	case r != nil && m.host.release.major == 2:
		return coded(codeAlreadyExists, "relation %s already exists", r.key())
	case r != nil:
		return coded(codeAlreadyExists, "relation %s", r.key())
	case m.building:
		return nil
	}
	for _, e := range ends {
		if e.saas != nil && e.saas.state == SAASTerminated {
			return fmt.Errorf("remote offer %s is terminated", e.name)
		}
		if e.dying {
			return fmt.Errorf("application %q is not alive", e.name)
		}
		if err := e.room(seen); err != nil {
			return err
		}
	}
	return m.active()
}
