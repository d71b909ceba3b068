package world

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/scenario"
)

// requirerFirst puts the requirer first, as in a relation's key.
func requirerFirst(a, b End) []End {
	if a.Endpoint.Role == Provider {
		return []End{b, a}
	}
	return []End{a, b}
}

// candidates lists the ends that "application[:endpoint]" could mean.
func (m *Model) candidates(name string) ([]End, error) {
	appName, endpointName, _ := strings.Cut(name, ":")
	e := End{App: m.Applications[appName], saas: m.SAAS[appName]}
	kind := "application"
	switch {
	case e.App != nil:
		e.Participant = &e.App.Participant
	case e.saas != nil:
		e.Participant, kind = &e.saas.Participant, "saas application"
	default:
		return nil, params.Errorf(params.CodeNotFound, "application %q not found", appName)
	}
	if _, ok := findEndpoint(e.Endpoints, endpointName); !ok && endpointName != "" {
		if m.IsJuju4() {
			return nil, errors.New("relation endpoint not found")
		}
		return nil, fmt.Errorf("%s %q has no %q relation", kind, appName, endpointName)
	}
	var ends []End
	for _, e.Endpoint = range e.Endpoints {
		if e.Endpoint.Role != Peer && (endpointName == "" || endpointName == e.Endpoint.Name) {
			ends = append(ends, e)
		}
	}
	return ends, nil
}

func compatible(a, b End) bool {
	if a.Participant == b.Participant || a.Endpoint.Interface != b.Endpoint.Interface ||
		a.Endpoint.Role == b.Endpoint.Role {
		return false
	}
	if a.Endpoint.Scope == params.ScopeContainer || b.Endpoint.Scope == params.ScopeContainer {
		return a.App != nil && b.App != nil && (a.App.Subordinate || b.App.Subordinate)
	}
	return true
}

// infer finds the one pair of endpoints that two names can mean.
func (m *Model) infer(names []string) ([]End, error) {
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
	var pairs, explicit [][]End
	var keys []string
	for _, a := range left {
		for _, b := range right {
			if !compatible(a, b) {
				continue
			}
			pair := requirerFirst(a, b)
			pairs, keys = append(pairs, pair), append(keys, strconv.Quote(keyOf(pair)))
			if !a.Endpoint.Implicit() && !b.Endpoint.Implicit() {
				explicit = append(explicit, pair)
			}
		}
	}
	switch {
	case len(pairs) == 1:
		return pairs[0], nil
	case len(explicit) == 1:
		return explicit[0], nil
	case len(pairs) == 0 && m.IsJuju4():
		return nil, errors.New("no compatible endpoints found between applications")
	case len(pairs) == 0:
		return nil, errors.New("no relations found")
	case m.IsJuju4():
		return nil, errors.New("ambiguous relation")
	}
	slices.Sort(keys)
	return nil, fmt.Errorf("ambiguous relation: %q could refer to %s", strings.Join(names, " "),
		strings.Join(keys, "; "))
}

// relationBetween returns the relation that joins two ends, if there is one.
func relationBetween(ends []End) *Relation {
	for _, r := range ends[0].Relations {
		if r.Key() == keyOf(ends) {
			return r
		}
	}
	return nil
}

// checkLimit checks an endpoint's limit against the relations with ids below seen.
// Dying relations count, and from 4.0 so do suspended ones.
func (e End) checkLimit(seen int) error {
	if e.Endpoint.Limit == 0 {
		return nil
	}
	used := 0
	for _, r := range e.Relations {
		if r.ID < seen && (!r.Suspended || r.model.IsJuju4()) && r.Own(e.Participant).Endpoint.Name == e.Endpoint.Name {
			used++
		}
	}
	if used >= e.Endpoint.Limit {
		return params.Errorf(params.CodeQuota,
			"establishing a new relation for %s would exceed its maximum relation limit of %d", e, e.Endpoint.Limit)
	}
	return nil
}

// checkRelatable makes AddRelation's checks on a pair of ends.
func (m *Model) checkRelatable(ends []End, seen int) error {
	switch r := relationBetween(ends); {
	case ends[0].saas != nil && ends[1].saas != nil:
		return fmt.Errorf("cannot add relation between saas applications %q and %q", ends[0].Name, ends[1].Name)
	case r != nil && m.IsJuju4():
		return params.Errorf(params.CodeAlreadyExists, "relation %s already exists", r.Key())
	case r != nil && r.dying:
		return params.Errorf(params.CodeAlreadyExists, "relation %s is dying, but not yet removed", r.Key())
	case r != nil && m.Controller.Release.Major == 2:
		return params.Errorf(params.CodeAlreadyExists, "relation %s already exists", r.Key())
	case r != nil:
		return params.Errorf(params.CodeAlreadyExists, "relation %s", r.Key())
	case m.building:
		return nil
	}
	for _, e := range ends {
		if e.saas != nil && e.saas.State == scenario.SAASTerminated {
			return fmt.Errorf("remote offer %s is terminated", e.Name)
		}
		if e.Dying {
			return fmt.Errorf("application %q is not alive", e.Name)
		}
		if err := e.checkLimit(seen); err != nil {
			return err
		}
	}
	return m.checkAlive()
}

// Relate adds a relation. Relations with ids from seen on were added by calls
// that overlapped this one: they do not count against a limit, and one on the
// same SAAS makes this one vanish.
func (m *Model) Relate(names, via []string, seen int) ([]End, error) {
	ends, err := m.infer(names)
	if err != nil {
		return nil, err
	}
	local, remote := ends[0], ends[1]
	if local.saas != nil {
		local, remote = remote, local
	}
	if len(via) > 0 && remote.saas == nil && m.Controller.Release.FromSeries(3, 4) {
		return nil, params.Errorf(params.CodeNotSupported,
			"integration via subnets for non cross model relations not supported")
	}
	if err := m.checkRelatable(ends, seen); err != nil && m.IsJuju4() {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("cannot add relation %q: %w", keyOf(ends), err)
	}
	if remote.saas == nil {
		m.addRelation(ends)
		return ends, nil
	}
	fate := local.App.Spec.NewRelations
	if o := remote.saas.offer(); o != nil && fate == "" {
		fate = o.App.Spec.NewRelations
	}
	if fate != scenario.RelationLost &&
		!slices.ContainsFunc(remote.Relations, func(r *Relation) bool { return r.ID >= seen }) {
		r := m.addRelation(ends)
		r.via, r.state = via, fate
	}
	return ends, nil
}

func (m *Model) RelationByID(id int) (*Relation, error) {
	i, found := slices.BinarySearchFunc(m.Relations, id, func(r *Relation, id int) int { return r.ID - id })
	if !found {
		return nil, params.Errorf(params.CodeNotFound, "relation %d not found", id)
	}
	return m.Relations[i], nil
}

// RelationByNames finds the one existing relation that the names can mean.
func (m *Model) RelationByNames(names []string) (*Relation, error) {
	means := func(name string, e End) bool { return name == e.Name || name == e.String() }
	var found []*Relation
	for _, r := range m.Relations {
		if len(names) != 2 || len(r.Ends) != 2 {
			continue
		}
		inOrder := means(names[0], r.Ends[0]) && means(names[1], r.Ends[1])
		reversed := means(names[0], r.Ends[1]) && means(names[1], r.Ends[0])
		if inOrder || reversed {
			found = append(found, r)
		}
	}
	switch len(found) {
	case 0:
		return nil, params.Errorf(params.CodeNotFound, "relation matching %q not found", strings.Join(names, " "))
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("ambiguous relation: %q could refer to %q; %q", strings.Join(names, " "), found[0].Key(),
		found[1].Key())
}
