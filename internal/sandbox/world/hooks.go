package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/scenario"
)

// hookStage is how far the units have got with a relation's hooks.
type hookStage int

const (
	stageCreated hookStage = iota
	StageJoined
	stageChanged
	stageSettled
)

func (r *Relation) runHooks() {
	if r.gone || r.Stage == stageSettled {
		return
	}
	r.Stage++
	if r.Stage == stageSettled {
		r.readSecrets()
		return
	}
	r.model.after(r.model.Delays.Hook, r.runHooks)
}

// reachedHook reports whether a unit has come to the end of a hook, and for which relation.
func (a *Application) reachedHook(hook string) (*Relation, bool) {
	endpoint, kind, ok := strings.Cut(hook, "-relation-")
	if !ok {
		return nil, hook != ""
	}
	i := slices.IndexFunc(a.Relations, func(r *Relation) bool {
		if r.Own(&a.Participant).Endpoint.Name != endpoint {
			return false
		}
		switch kind {
		case "joined":
			return r.Stage > StageJoined
		case "changed":
			return r.Stage > stageChanged
		case "departed", "broken":
			return r.dying || r.Suspended
		}
		return true
	})
	if i < 0 {
		return nil, false
	}
	return a.Relations[i], true
}

// stateOf is what the scenario says of one unit.
func (a *Application) stateOf(u Unit) scenario.UnitState {
	state := a.Spec.UnitStates[u.Number]
	if state.Status == "" {
		state.Status, state.Message = a.Spec.Status, cmp.Or(state.Message, a.Spec.Message)
	}
	state.FailHook = cmp.Or(state.FailHook, a.Spec.FailHook)
	state.BusyHook = cmp.Or(state.BusyHook, a.Spec.BusyHook)
	if a.resolved[u.Number] {
		state.FailHook = ""
	}
	return state
}

// heldByHook reports whether a hook that the scenario has broken keeps a unit from running others.
func (a *Application) heldByHook(u Unit) bool {
	state := a.stateOf(u)
	_, failed := a.reachedHook(state.FailHook)
	_, busy := a.reachedHook(state.BusyHook)
	return failed || busy
}

// anyUnitHeldByHook reports whether any unit is held by a hook.
func (a *Application) anyUnitHeldByHook() bool { return slices.ContainsFunc(a.Units(), a.heldByHook) }

// FailedHook is the hook that a unit has failed, if any.
func (a *Application) FailedHook(u Unit) (string, *Relation) {
	hook := a.stateOf(u).FailHook
	if r, ok := a.reachedHook(hook); ok {
		return hook, r
	}
	// Only a consumer reads secrets, and an offered application may have thousands of relations.
	if len(a.Model.SAAS) > 0 {
		for _, r := range a.Relations {
			if r.unreadable != nil {
				return r.Local().Endpoint.Name + "-relation-changed", r
			}
		}
	}
	return "", nil
}

// failedUnits names the units that have failed a hook, and gives the first one's hook.
func (a *Application) failedUnits() (names []string, firstHook string) {
	for _, u := range a.Units() {
		if hook, _ := a.FailedHook(u); hook != "" {
			names, firstHook = append(names, u.Name), cmp.Or(firstHook, hook)
		}
	}
	return names, firstHook
}

// Activity is the agent's message while a unit is busy with a hook.
func (a *Application) Activity(u Unit) string {
	running := func(hook string, r *Relation) string {
		if r == nil || strings.HasSuffix(hook, "-created") || strings.HasSuffix(hook, "-broken") {
			return "running " + hook + " hook"
		}
		return "running " + hook + " hook for " + r.Other(&a.Participant).Name + "/0"
	}
	busy := a.stateOf(u).BusyHook
	if r, ok := a.reachedHook(busy); ok {
		return running(busy, r)
	}
	for _, r := range a.Relations {
		switch prefix := r.Own(&a.Participant).Endpoint.Name; {
		case r.Stage == StageJoined:
			return running(prefix+"-relation-joined", r)
		case r.Stage == stageChanged:
			return running(prefix+"-relation-changed", r)
		case r.Status == params.StatusSuspending:
			return running(prefix+"-relation-broken", r)
		case r.dying && !r.hasUnitsInScope():
			return running(prefix+"-relation-departed", r)
		}
	}
	return ""
}

// UnitWorkload is a unit's workload status.
func (a *Application) UnitWorkload(u Unit) (status, info string) {
	if hook, _ := a.FailedHook(u); hook != "" {
		return params.StatusError, fmt.Sprintf("hook failed: %q", hook)
	}
	state := a.stateOf(u)
	return cmp.Or(state.Status, params.StatusActive), state.Message
}

// bySeverity is the order in which Juju lets a unit's status stand for its application's.
var bySeverity = []string{
	"unknown",
	"terminated",
	params.StatusActive,
	"maintenance",
	"waiting",
	"blocked",
	params.StatusError,
}

// Workload is the application's status: what its leader has set, or else its worst unit's.
func (a *Application) Workload() (status, info string) {
	units := a.Units()
	setByLeader := a.Spec.Status != "" && len(a.Spec.UnitStates) > 0
	if len(units) == 0 || setByLeader {
		return cmp.Or(a.Spec.Status, "unknown"), a.Spec.Message
	}
	status, info = a.UnitWorkload(units[0])
	for _, u := range units[1:] {
		other, otherInfo := a.UnitWorkload(u)
		if slices.Index(bySeverity, other) > slices.Index(bySeverity, status) {
			status, info = other, otherInfo
		}
	}
	return status, info
}
