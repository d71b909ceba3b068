package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// hookStage is how far the units have got with a relation's hooks.
type hookStage int

const (
	stageCreated hookStage = iota
	stageJoined
	stageChanged
	stageSettled
)

func (r *relation) runHooks() {
	if r.gone || r.stage == stageSettled {
		return
	}
	if r.stage++; r.stage == stageSettled {
		r.readSecrets()
		return
	}
	r.model.after(r.model.delays.Hook, r.runHooks)
}

// reached reports whether a unit has come to the end of a hook, and for which relation.
func (a *application) reached(hook string) (*relation, bool) {
	endpoint, kind, ok := strings.Cut(hook, "-relation-")
	if !ok {
		return nil, hook != ""
	}
	i := slices.IndexFunc(a.relations, func(r *relation) bool {
		if r.own(&a.party).endpoint.name != endpoint {
			return false
		}
		switch kind {
		case "joined":
			return r.stage > stageJoined
		case "changed":
			return r.stage > stageChanged
		case "departed", "broken":
			return r.dying || r.suspended
		}
		return true
	})
	if i < 0 {
		return nil, false
	}
	return a.relations[i], true
}

// stateOf is what the scenario says of one unit.
func (a *application) stateOf(u unit) UnitState {
	state := a.spec.UnitStates[u.number]
	if state.Status == "" {
		state.Status, state.Message = a.spec.Status, cmp.Or(state.Message, a.spec.Message)
	}
	state.FailHook = cmp.Or(state.FailHook, a.spec.FailHook)
	state.BusyHook = cmp.Or(state.BusyHook, a.spec.BusyHook)
	if a.resolved[u.number] {
		state.FailHook = ""
	}
	return state
}

// heldByHook reports whether a hook that the scenario has broken keeps a unit from running others.
func (a *application) heldByHook(u unit) bool {
	state := a.stateOf(u)
	_, failed := a.reached(state.FailHook)
	_, busy := a.reached(state.BusyHook)
	return failed || busy
}

// wedged reports whether any unit is held by a hook.
func (a *application) wedged() bool { return slices.ContainsFunc(a.units(), a.heldByHook) }

// failedHook is the hook that a unit has failed, if any.
func (a *application) failedHook(u unit) (string, *relation) {
	hook := a.stateOf(u).FailHook
	if r, ok := a.reached(hook); ok {
		return hook, r
	}
	// Only a consumer reads secrets, and an offered application may have thousands of relations.
	if len(a.model.saas) > 0 {
		for _, r := range a.relations {
			if r.unreadable != nil {
				return r.local().endpoint.name + "-relation-changed", r
			}
		}
	}
	return "", nil
}

// failedUnits names the units that have failed a hook, and gives the first one's hook.
func (a *application) failedUnits() (names []string, firstHook string) {
	for _, u := range a.units() {
		if hook, _ := a.failedHook(u); hook != "" {
			names, firstHook = append(names, u.name), cmp.Or(firstHook, hook)
		}
	}
	return names, firstHook
}

// activity is the agent's message while a unit is busy with a hook.
func (a *application) activity(u unit) string {
	running := func(hook string, r *relation) string {
		if r == nil || strings.HasSuffix(hook, "-created") || strings.HasSuffix(hook, "-broken") {
			return "running " + hook + " hook"
		}
		return "running " + hook + " hook for " + r.other(&a.party).name + "/0"
	}
	busy := a.stateOf(u).BusyHook
	if r, ok := a.reached(busy); ok {
		return running(busy, r)
	}
	for _, r := range a.relations {
		switch prefix := r.own(&a.party).endpoint.name; {
		case r.stage == stageJoined:
			return running(prefix+"-relation-joined", r)
		case r.stage == stageChanged:
			return running(prefix+"-relation-changed", r)
		case r.status == statusSuspending:
			return running(prefix+"-relation-broken", r)
		case r.dying && !r.occupied():
			return running(prefix+"-relation-departed", r)
		}
	}
	return ""
}

// unitWorkload is a unit's workload status.
func (a *application) unitWorkload(u unit) (status, info string) {
	if hook, _ := a.failedHook(u); hook != "" {
		return statusError, fmt.Sprintf("hook failed: %q", hook)
	}
	state := a.stateOf(u)
	return cmp.Or(state.Status, statusActive), state.Message
}

// bySeverity is the order in which Juju lets a unit's status stand for its application's.
var bySeverity = []string{"unknown", "terminated", statusActive, "maintenance", "waiting", "blocked", statusError}

// workload is the application's status: what its leader has set, or else its worst unit's.
func (a *application) workload() (status, info string) {
	units := a.units()
	setByLeader := a.spec.Status != "" && len(a.spec.UnitStates) > 0
	if len(units) == 0 || setByLeader {
		return cmp.Or(a.spec.Status, "unknown"), a.spec.Message
	}
	status, info = a.unitWorkload(units[0])
	for _, u := range units[1:] {
		other, otherInfo := a.unitWorkload(u)
		if slices.Index(bySeverity, other) > slices.Index(bySeverity, status) {
			status, info = other, otherInfo
		}
	}
	return status, info
}
