package api

import (
	"errors"
	"fmt"
	"slices"

	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/world"
)

func (r *request) addRelation(p params.AddRelation) (*params.AddRelationResult, error) {
	if err := r.needsGrant(permission.Write, world.BlockChange); err != nil {
		return nil, err
	}
	if err := netaddr.CheckCIDRs(p.ViaCIDRs); err != nil {
		return nil, err
	}
	if slices.Contains(p.ViaCIDRs, "0.0.0.0/0") {
		return nil, errors.New(`CIDR "0.0.0.0/0" not allowed`)
	}
	ends, err := r.model.Relate(p.Endpoints, p.ViaCIDRs, r.nextRelationAtArrival)
	if err != nil && r.model.IsJuju4() && len(p.Endpoints) == 2 {
		return nil, fmt.Errorf("adding relation between endpoints %q and %q: %w", p.Endpoints[0], p.Endpoints[1], err)
	} else if err != nil {
		return nil, err
	}
	result := &params.AddRelationResult{Endpoints: map[string]params.CharmRelation{}}
	for _, e := range ends {
		result.Endpoints[e.Name] = charmRelation(e.Endpoint)
	}
	return result, nil
}

func charmRelation(e world.Endpoint) params.CharmRelation {
	return params.CharmRelation{
		Name:      e.Name,
		Role:      string(e.Role),
		Interface: e.Interface,
		Optional:  e.Optional,
		Limit:     e.Limit,
		Scope:     e.EffectiveScope(),
	}
}

// destroyRelation takes an absent id for 0, which may well be a relation.
func (r *request) destroyRelation(p params.DestroyRelation) (none, error) {
	if err := r.needsGrant(permission.Write, world.BlockRemove, world.BlockChange); err != nil {
		return none{}, err
	}
	rel, err := r.model.RelationByID(p.RelationID)
	if len(p.Endpoints) > 0 {
		rel, err = r.model.RelationByNames(p.Endpoints)
	}
	if err != nil {
		return none{}, err
	}
	if len(rel.Ends) == 1 {
		return none{}, fmt.Errorf("cannot destroy relation %q: is a peer relation", rel.Key())
	}
	rel.DestroyAsAsked(p.Force)
	return none{}, nil
}

func (r *request) setSuspended(p params.Args[params.RelationSuspended]) (errorResults, error) {
	if err := r.needsGrant(permission.Write, world.BlockChange); err != nil {
		return errorResults{}, err
	}
	return each(p.Args, func(p params.RelationSuspended) error {
		rel, err := r.model.RelationByID(p.RelationID)
		switch dqlite := r.model.IsJuju4(); {
		case err != nil:
			return err
		case dqlite && rel.Offer == nil && rel.SAAS == nil:
			return fmt.Errorf("relation %q must be a remote relation to be suspended", rel.Key())
		case !dqlite && rel.Offer == nil:
			return fmt.Errorf("cannot set suspend status for %q which is not associated with an offer", rel.Key())
		case rel.Suspended == p.Suspended:
		case !dqlite && !p.Suspended && !rel.Offer.Allows(rel.User, permission.Consume):
			return params.Errorf(params.CodeUnauthorized,
				"cannot resume relation %q where user %q does not have consume permission", rel.Key(), rel.User)
		default:
			rel.Suspend(p.Suspended, p.Message)
		}
		return nil
	}), nil
}
