package topology

import (
	"iter"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// End is the application at one end of a link.
type End struct {
	state.Application
	Model    *Model
	Endpoint string
	Offering bool
}

// Ends yields the consuming end and then the offering one, leaving out any that cannot be seen.
func (l *Link) Ends() iter.Seq[End] {
	return func(yield func(End) bool) {
		application, found := l.Consuming.Status.Value.Applications[l.Consumer.Name]
		if found && !yield(End{Application: application, Model: l.Consuming, Endpoint: l.Consumer.Endpoint}) {
			return
		}
		if l.Offer == nil {
			return
		}
		if application, found := l.Offering.Status.Value.Applications[l.Offer.Application]; found {
			yield(End{Application: application, Model: l.Offering, Endpoint: l.SAAS.Endpoint, Offering: true})
		}
	}
}

// AllFailed reports whether the application has units, and each has failed a hook.
func (e End) AllFailed() bool {
	working := slices.ContainsFunc(e.Units, func(u state.Unit) bool { return !u.Hook.Failed })
	return len(e.Units) > 0 && !e.Incomplete && !working
}

// unitInHook finds a unit that is running, or has failed, a hook of this relation.
// A hook that cannot be tied to another relation counts as this one's.
func (l *Link) unitInHook(end End, failed bool) (state.Unit, bool) {
	for i := range end.Units {
		hook := &end.Units[i].Hook
		if hook.Name != "" && hook.Failed == failed && hook.Endpoint == end.Endpoint && l.mayBeOurs(end, *hook) {
			return end.Units[i], true
		}
	}
	return state.Unit{}, false
}

func (l *Link) mayBeOurs(end End, hook state.Hook) bool {
	id := hook.RelationID
	if !end.Offering {
		return (!id.Known() || id.Value == l.relation.ID) && (hook.Remote == "" || hook.Remote == l.SAAS.Application)
	}
	if id.Known() && l.ConnectionsListed() {
		return slices.ContainsFunc(l.Connections(), func(c state.Connection) bool { return c.RelationID == id.Value })
	}
	// The offering model knows every consumer as remote-<token>.
	return hook.Remote == "" || strings.HasPrefix(hook.Remote, "remote-")
}

// Trouble is a workload that is blocked, waiting or in error. It leaves a relation's health
// alone: the charm may be waiting for something else, and its other units may serve.
type Trouble struct {
	Application juju.ApplicationRef
	// Units lists those that say so. It is empty if only the application does.
	Units []string
	state.Workload
	// Mirrored says that it was seen only on the SAAS, so that Application has the offer's name.
	Mirrored bool
}

// InError tells an error from a workload that is only blocked or waiting.
func (t Trouble) InError() bool { return t.Status == statusError }

func (t Trouble) String() string {
	who, verb, status := t.Application.Name, "is", t.Status
	if len(t.Units) > 0 {
		who = prose.List(t.Units)
	}
	if len(t.Units) > 1 {
		verb = "are"
	}
	if t.InError() {
		status = "in error"
	}
	return prose.Printable(who + " " + verb + " " + status + saying(t.Message))
}

const statusError = "error"

// A charm that never sets a status leaves it unknown, which is no fault.
func troubled(workload state.Workload) bool {
	return workload.Status == "blocked" || workload.Status == "waiting" || workload.Status == statusError
}

// Workload lists the trouble at both ends. Of an offering end that cannot be seen, the SAAS mirrors the status.
func (l *Link) Workload() []Trouble {
	var all []Trouble
	offeringSeen := false
	for end := range l.Ends() {
		all = append(all, end.Trouble()...)
		offeringSeen = offeringSeen || end.Offering
	}
	saas := l.Consumed()
	mirrored := state.Workload{Status: saas.Status, Message: saas.Message}
	if !offeringSeen && saas.Fault == state.SAASSound && troubled(mirrored) {
		offered := juju.ApplicationRef{Model: l.URL.Model, Name: l.URL.Name}
		all = append(all, Trouble{Application: offered, Workload: mirrored, Mirrored: true})
	}
	return all
}

// Trouble lists each distinct thing that the application's units complain of.
func (e End) Trouble() []Trouble {
	ref := juju.ApplicationRef{Model: e.Model.Ref, Name: e.Name}
	var all []Trouble
	places := map[state.Workload]int{}
	for i := range e.Units {
		unit := &e.Units[i]
		if !troubled(unit.Workload) {
			continue
		}
		if _, listed := places[unit.Workload]; !listed {
			places[unit.Workload] = len(all)
			all = append(all, Trouble{Application: ref, Workload: unit.Workload})
		}
		trouble := &all[places[unit.Workload]]
		trouble.Units = append(trouble.Units, unit.Name)
	}
	// An application with no unit is waiting by definition, which its relation's health says already.
	if len(all) == 0 && len(e.Units) > 0 && troubled(e.Workload) {
		all = append(all, Trouble{Application: ref, Workload: e.Workload})
	}
	return all
}
