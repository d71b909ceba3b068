package api

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/world"
)

func (r *request) addUnits(p params.AddUnits) (out params.AddUnitsResult, err error) {
	if r.model.Cloud.IsKubernetes() {
		return out, params.Errorf(params.CodeNotSupported, "adding units to a container-based model not supported")
	}
	if err := r.needsGrant(permission.Write, world.BlockChange); err != nil {
		return out, err
	}
	if p.NumUnits < 1 {
		return out, errors.New("must add at least one unit")
	}
	a, err := r.model.FindApplication(p.Application)
	if err != nil {
		return out, err
	}
	out.Units, err = a.AddUnits(p.NumUnits)
	return out, err
}

func (r *request) scaleApplications(p params.ScaleApplications) (out params.Results[params.ScaleResult], err error) {
	if !r.model.Cloud.IsKubernetes() {
		return out, params.Errorf(params.CodeNotSupported,
			"scaling applications on a non-container model not supported")
	}
	if err := r.needsGrant(permission.Write, world.BlockChange); err != nil {
		return out, err
	}
	return collect(p.Applications, func(p params.ScaleApplication) params.ScaleResult {
		info, err := scaleApplication(r.model, p)
		return params.ScaleResult{Info: info, Error: params.WireError(err)}
	}), nil
}

func scaleApplication(m *world.Model, p params.ScaleApplication) (*params.ScaleInfo, error) {
	name, err := naming.ParseTag("application", p.ApplicationTag)
	if err != nil {
		return nil, err
	}
	a, err := m.FindApplication(name)
	if err != nil {
		return nil, err
	}
	if p.Scale != 0 && p.ScaleChange != 0 {
		return nil, params.Errorf(params.CodeNotValid, "requesting both scale and scale-change not valid")
	}
	more := cmp.Or(p.ScaleChange, p.Scale-len(a.OwnUnits))
	if more < 0 {
		return nil, params.Errorf(params.CodeNotImplemented, "the sandbox does not remove units")
	}
	if _, err := a.AddUnits(more); err != nil {
		return nil, err
	}
	return &params.ScaleInfo{NumUnits: len(a.OwnUnits)}, nil
}

// resolveUnitErrors takes the cause of a scenario's failed hook to have been
// mended. A hook that fails for want of a secret fails again.
func (r *request) resolveUnitErrors(p params.UnitsResolved) (errorResults, error) {
	if err := r.needsGrant(permission.Write, world.BlockChange); err != nil {
		return errorResults{}, err
	}
	if p.All {
		for _, a := range r.model.Applications {
			for _, u := range a.Units() {
				a.Resolve(u)
			}
		}
	}
	return each(p.Tags.Entities, func(e params.Entity) error {
		if _, err := naming.ParseTag("unit", e.Tag); err != nil {
			return err
		}
		a, units, err := unitsByTag(r.model, e.Tag)
		if err == nil && !a.Resolve(units[0]) {
			return fmt.Errorf("unit %q is not in an error state", units[0].Name)
		}
		return err
	}), nil
}

var openPortCommand = regexp.MustCompile(`^open-port (\d+(-\d+)?/(tcp|udp))$`)

// openPort runs the one hook tool that the sandbox has, and reports whether
// that was the command. A port is open on all of an application's units or on none.
func openPort(m *world.Model, p params.Run) bool {
	match := openPortCommand.FindStringSubmatch(p.Commands)
	if match == nil || len(p.Machines) > 0 {
		return false
	}
	var targets []*world.Application
	for _, name := range p.Applications {
		targets = append(targets, m.Applications[name])
	}
	for _, name := range p.Units {
		if a, _, err := m.FindUnit(name); err == nil {
			targets = append(targets, a)
		}
	}
	for _, a := range targets {
		if !slices.Contains(a.Ports, match[1]) {
			a.Ports = append(slices.Clone(a.Ports), match[1])
		}
	}
	return true
}
