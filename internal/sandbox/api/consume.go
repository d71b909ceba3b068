package api

import (
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/scenario"
	"juju-xrel/internal/sandbox/world"
)

func (r *request) consume(p params.Args[params.Consume]) (errorResults, error) {
	if err := r.needsGrant(permission.Write, world.BlockChange); err != nil {
		return errorResults{}, err
	}
	return each(p.Args, r.model.Consume), nil
}

func (r *request) destroyConsumed(p params.DestroyConsumed) (errorResults, error) {
	if err := r.needsGrant(permission.Write, world.BlockRemove, world.BlockChange); err != nil {
		return errorResults{}, err
	}
	return each(p.Applications, func(p params.DestroyConsumedApplication) error {
		name, err := naming.ParseTag("application", p.ApplicationTag)
		switch s := r.model.SAAS[name]; {
		case err != nil:
			return err
		case s == nil && r.model.IsJuju4():
		case s == nil:
			return params.Errorf(params.CodeNotFound, "saas application %q not found", name)
		case s.State == scenario.SAASUnremovable:
			return params.Errorf(params.CodeNotFound, "cannot destroy saas application %q: refcount %q not found",
				name, "controller#"+s.ControllerUUID)
		default:
			s.Destroy(p.Force)
		}
		return nil
	}), nil
}
