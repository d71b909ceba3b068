package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"juju-xrel/internal/sandbox/params"
)

// maxUnits keeps a mistyped count from filling the memory.
const maxUnits = 10000

// addUnits deploys more units and names them.
func (a *application) addUnits(count int) ([]string, error) {
	switch {
	case a.subordinate:
		return nil, fmt.Errorf("cannot add unit to application %q: application is a subordinate", a.name)
	case a.dying:
		return nil, fmt.Errorf("cannot add unit to application %q: application is not found or not alive", a.name)
	case count > maxUnits-len(a.ownUnits):
		return nil, fmt.Errorf("the sandbox holds at most %d units of an application", maxUnits)
	}
	var names []string
	for range count {
		names = append(names, a.addUnit().name)
	}
	a.model.announceChanges()
	return names, nil
}

func (r *request) addUnits(p params.AddUnits) (out params.AddUnitsResult, err error) {
	if r.model.cloud.kubernetes() {
		return out, coded(codeNotSupported, "adding units to a container-based model not supported")
	}
	if err := r.needsGrant(levelWrite, blockChange); err != nil {
		return out, err
	}
	if p.NumUnits < 1 {
		return out, errors.New("must add at least one unit")
	}
	a, err := r.model.application(p.Application)
	if err != nil {
		return out, err
	}
	out.Units, err = a.addUnits(p.NumUnits)
	return out, err
}

func (r *request) scaleApplications(p params.ScaleApplications) (out params.Results[params.ScaleResult], err error) {
	if !r.model.cloud.kubernetes() {
		return out, coded(codeNotSupported, "scaling applications on a non-container model not supported")
	}
	if err := r.needsGrant(levelWrite, blockChange); err != nil {
		return out, err
	}
	return collect(p.Applications, func(p params.ScaleApplication) params.ScaleResult {
		info, err := r.model.scale(p)
		return params.ScaleResult{Info: info, Error: wireError(err)}
	}), nil
}

func (m *model) scale(p params.ScaleApplication) (*params.ScaleInfo, error) {
	name, err := untag("application", p.ApplicationTag)
	if err != nil {
		return nil, err
	}
	a, err := m.application(name)
	if err != nil {
		return nil, err
	}
	if p.Scale != 0 && p.ScaleChange != 0 {
		return nil, coded(codeNotValid, "requesting both scale and scale-change not valid")
	}
	more := cmp.Or(p.ScaleChange, p.Scale-len(a.ownUnits))
	if more < 0 {
		return nil, coded(codeNotImplemented, "the sandbox does not remove units")
	}
	if _, err := a.addUnits(more); err != nil {
		return nil, err
	}
	return &params.ScaleInfo{NumUnits: len(a.ownUnits)}, nil
}

// resolveUnitErrors takes the cause of a scenario's failed hook to have been
// mended. A hook that fails for want of a secret fails again.
func (r *request) resolveUnitErrors(p params.UnitsResolved) (errorResults, error) {
	if err := r.needsGrant(levelWrite, blockChange); err != nil {
		return errorResults{}, err
	}
	if p.All {
		for _, a := range r.model.applications {
			for _, u := range a.units() {
				a.resolve(u)
			}
		}
	}
	return each(p.Tags.Entities, func(e params.Entity) error {
		if _, err := untag("unit", e.Tag); err != nil {
			return err
		}
		a, units, err := r.model.unitsByTag(e.Tag)
		if err == nil && !a.resolve(units[0]) {
			return fmt.Errorf("unit %q is not in an error state", units[0].name)
		}
		return err
	}), nil
}

// resolve retries a unit's failed hook, and reports whether it had one.
func (a *application) resolve(u unit) bool {
	if hook, _ := a.failedHook(u); hook == "" {
		return false
	}
	a.resolved[u.number] = true
	return true
}

var openPortCommand = regexp.MustCompile(`^open-port (\d+(-\d+)?/(tcp|udp))$`)

// openPort runs the one hook tool that the sandbox has, and reports whether
// that was the command. A port is open on all of an application's units or on none.
func (m *model) openPort(p params.Run) bool {
	match := openPortCommand.FindStringSubmatch(p.Commands)
	if match == nil || len(p.Machines) > 0 {
		return false
	}
	var targets []*application
	for _, name := range p.Applications {
		targets = append(targets, m.applications[name])
	}
	for _, name := range p.Units {
		if a, _, err := m.unit(name); err == nil {
			targets = append(targets, a)
		}
	}
	for _, a := range targets {
		if !slices.Contains(a.ports, match[1]) {
			a.ports = append(slices.Clone(a.ports), match[1])
		}
	}
	return true
}
