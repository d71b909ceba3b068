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
			return r.dying
		}
		return true
	})
	if i < 0 {
		return nil, false
	}
	return a.relations[i], true
}

// wedged reports whether the units are held by a hook that the scenario has broken.
func (a *application) wedged() bool {
	_, failed := a.reached(a.spec.FailHook)
	_, busy := a.reached(a.spec.BusyHook)
	return failed || busy
}

// failedHook is the hook that the units have failed, if any.
func (a *application) failedHook() (string, *relation) {
	if r, ok := a.reached(a.spec.FailHook); ok {
		return a.spec.FailHook, r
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

// activity is the agent's message while the units are busy with a hook.
func (a *application) activity() string {
	running := func(hook string, r *relation) string {
		if r == nil || strings.HasSuffix(hook, "-created") || strings.HasSuffix(hook, "-broken") {
			return "running " + hook + " hook"
		}
		return "running " + hook + " hook for " + r.other(&a.party).name + "/0"
	}
	if r, ok := a.reached(a.spec.BusyHook); ok {
		return running(a.spec.BusyHook, r)
	}
	for _, r := range a.relations {
		switch prefix := r.own(&a.party).endpoint.name; {
		case r.stage == stageJoined:
			return running(prefix+"-relation-joined", r)
		case r.stage == stageChanged:
			return running(prefix+"-relation-changed", r)
		case r.dying && !r.occupied():
			return running(prefix+"-relation-departed", r)
		}
	}
	return ""
}

// workload is the status of the application and of each of its units.
func (a *application) workload() (status, info string) {
	if len(a.units()) == 0 {
		return cmp.Or(a.spec.Status, "unknown"), a.spec.Message
	}
	if hook, _ := a.failedHook(); hook != "" {
		return statusError, fmt.Sprintf("hook failed: %q", hook)
	}
	return cmp.Or(a.spec.Status, statusActive), a.spec.Message
}
