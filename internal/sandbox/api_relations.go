package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/params"
)

func (r *request) addRelation(p params.AddRelation) (*params.AddRelationResult, error) {
	if err := r.needsGrant(levelWrite, blockChange); err != nil {
		return nil, err
	}
	if err := checkCIDRs(p.ViaCIDRs); err != nil {
		return nil, err
	}
	if slices.Contains(p.ViaCIDRs, "0.0.0.0/0") {
		return nil, errors.New(`CIDR "0.0.0.0/0" not allowed`)
	}
	ends, err := r.model.relate(p.Endpoints, p.ViaCIDRs, r.seen)
	if err != nil && r.model.dqlite() && len(p.Endpoints) == 2 {
		return nil, fmt.Errorf("adding relation between endpoints %q and %q: %w", p.Endpoints[0], p.Endpoints[1], err)
	} else if err != nil {
		return nil, err
	}
	result := &params.AddRelationResult{Endpoints: map[string]params.CharmRelation{}}
	for _, e := range ends {
		result.Endpoints[e.name] = e.endpoint.charmRelation()
	}
	return result, nil
}

// relate adds a relation. Relations with ids from seen on were added by calls
// that overlapped this one: they do not count against a limit, and one on the
// same SAAS makes this one vanish.
func (m *model) relate(names, via []string, seen int) ([]end, error) {
	ends, err := m.infer(names)
	if err != nil {
		return nil, err
	}
	local, remote := ends[0], ends[1]
	if local.saas != nil {
		local, remote = remote, local
	}
	if len(via) > 0 && remote.saas == nil && m.host.release.from(3, 4) {
		return nil, coded(codeNotSupported, "integration via subnets for non cross model relations not supported")
	}
	if err := m.relatable(ends, seen); err != nil && m.dqlite() {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("cannot add relation %q: %w", keyOf(ends), err)
	}
	if remote.saas == nil {
		m.addRelation(ends)
		return ends, nil
	}
	fate := local.app.spec.NewRelations
	if o := remote.saas.offer(); o != nil && fate == "" {
		fate = o.app.spec.NewRelations
	}
	if fate != RelationLost && !slices.ContainsFunc(remote.relations, func(r *relation) bool { return r.id >= seen }) {
		r := m.addRelation(ends)
		r.via, r.state = via, fate
	}
	return ends, nil
}

func (e endpoint) charmRelation() params.CharmRelation {
	return params.CharmRelation{Name: e.name, Role: string(e.role), Interface: e.Interface, Optional: e.Optional, Limit: e.Limit, Scope: e.scope()}
}

func (m *model) relationByID(id int) (*relation, error) {
	i, found := slices.BinarySearchFunc(m.relations, id, func(r *relation, id int) int { return r.id - id })
	if !found {
		return nil, coded(codeNotFound, "relation %d not found", id)
	}
	return m.relations[i], nil
}

// relationByNames finds the one existing relation that the names can mean.
func (m *model) relationByNames(names []string) (*relation, error) {
	means := func(name string, e end) bool { return name == e.name || name == e.String() }
	var found []*relation
	for _, r := range m.relations {
		if len(names) == 2 && len(r.ends) == 2 &&
			(means(names[0], r.ends[0]) && means(names[1], r.ends[1]) || means(names[0], r.ends[1]) && means(names[1], r.ends[0])) {
			found = append(found, r)
		}
	}
	switch len(found) {
	case 0:
		return nil, coded(codeNotFound, "relation matching %q not found", strings.Join(names, " "))
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("ambiguous relation: %q could refer to %q; %q", strings.Join(names, " "), found[0].key(), found[1].key())
}

// destroyRelation takes an absent id for 0, which may well be a relation.
func (r *request) destroyRelation(p params.DestroyRelation) (none, error) {
	if err := r.needsGrant(levelWrite, blockRemove, blockChange); err != nil {
		return none{}, err
	}
	rel, err := r.model.relationByID(p.RelationID)
	if len(p.Endpoints) > 0 {
		rel, err = r.model.relationByNames(p.Endpoints)
	}
	if err != nil {
		return none{}, err
	}
	if len(rel.ends) == 1 {
		return none{}, fmt.Errorf("cannot destroy relation %q: is a peer relation", rel.key())
	}
	rel.destroy(p.Force)
	return none{}, nil
}

func (r *request) setSuspended(p params.Args[params.RelationSuspended]) (errorResults, error) {
	if err := r.needsGrant(levelWrite, blockChange); err != nil {
		return errorResults{}, err
	}
	return each(p.Args, func(p params.RelationSuspended) error {
		rel, err := r.model.relationByID(p.RelationID)
		switch dqlite := r.model.dqlite(); {
		case err != nil:
			return err
		case dqlite && rel.offer == nil && rel.saas == nil:
			return fmt.Errorf("relation %q must be a remote relation to be suspended", rel.key())
		case !dqlite && rel.offer == nil:
			return fmt.Errorf("cannot set suspend status for %q which is not associated with an offer", rel.key())
		case rel.suspended == p.Suspended:
		case !dqlite && !p.Suspended && !rel.offer.allows(rel.user, levelConsume):
			return coded(codeUnauthorized, "cannot resume relation %q where user %q does not have consume permission",
				rel.key(), rel.user)
		default:
			rel.suspend(p.Suspended, p.Message)
		}
		return nil
	}), nil
}
