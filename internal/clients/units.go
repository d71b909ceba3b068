package clients

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

type unitStatus struct {
	Agent         detailedStatus      `json:"agent-status"`
	Workload      detailedStatus      `json:"workload-status"`
	Address       text                `json:"address"`
	PublicAddress text                `json:"public-address"`
	Ports         []text              `json:"opened-ports"`
	Subordinates  map[text]unitStatus `json:"subordinates"`
}

// units gives those of the wanted applications at least, sorted.
func (f fullStatus) units(wanted func(application string) bool, r *redactor) (map[string][]state.Unit, error) {
	needed := map[text]bool{}
	for name, application := range f.Applications {
		if wanted(string(name)) {
			needed[name] = true
			for _, principal := range application.SubordinateTo {
				needed[text(principal)] = true
			}
		}
	}
	// They are decoded as one list, so that one bound on memory covers them all.
	var parts [][]byte
	for name := range needed {
		if part := f.Applications[name].Units; len(part) > 0 {
			parts = append(parts, part)
		}
	}
	var decoded []map[text]unitStatus
	list := slices.Concat([]byte("["), bytes.Join(parts, []byte(",")), []byte("]"))
	if err := rpc.Decode(list, &decoded); err != nil {
		return nil, err
	}
	byApplication := map[string][]state.Unit{}
	for _, units := range decoded {
		gatherUnits(byApplication, units, "", r)
	}
	for name, units := range byApplication {
		lists.Sort(units, func(a, b state.Unit) int { return compareNumbered(a.Name, b.Name) })
		byApplication[name] = slices.CompactFunc(units, func(a, b state.Unit) bool { return a.Name == b.Name })
	}
	return byApplication, nil
}

// mayHaveUnitInError searches the units' text, which costs far less than decoding it. That has their subordinates too.
func (a applicationStatus) mayHaveUnitInError() bool {
	return bytes.Contains(a.Units, []byte(`"error"`))
}

// compareNumbered puts db/2 before db/10.
func compareNumbered(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// gatherUnits files units under their applications. A subordinate is listed
// under its principal, whose address it shares.
func gatherUnits(into map[string][]state.Unit, units map[text]unitStatus, principal text, r *redactor) {
	for name, u := range units {
		address := cmp.Or(u.Address, u.PublicAddress, principal)
		application, _, _ := strings.Cut(string(name), "/")
		into[application] = append(into[application], state.Unit{
			Name:     string(name),
			Address:  string(address),
			Ports:    plainStrings(u.Ports),
			Hook:     u.hook(),
			Workload: u.Workload.workload(r),
		})
		gatherUnits(into, u.Subordinates, address, r)
	}
}

var (
	failedHook   = regexp.MustCompile(`^hook failed: "([^"]+)"(?: for ([a-z0-9-]+))?`)
	runningHook  = regexp.MustCompile(`^running (\S+) hook(?: for ([a-z0-9-]+))?`)
	relationHook = regexp.MustCompile(`^(.+)-relation-(?:created|joined|changed|departed|broken)$`)
)

func (u unitStatus) hook() state.Hook {
	// The agent reports a failed hook, and the controller moves that to the workload's status.
	for _, status := range []detailedStatus{u.Workload, u.Agent} {
		if status.Status != "error" {
			continue
		}
		if parts := failedHook.FindStringSubmatch(string(status.Info)); parts != nil {
			hook := newHook(parts[1], parts[2], status)
			hook.Failed = true
			return hook
		}
	}
	if u.Agent.Status != "executing" {
		return state.Hook{}
	}
	if parts := runningHook.FindStringSubmatch(string(u.Agent.Info)); parts != nil {
		return newHook(parts[1], parts[2], u.Agent)
	}
	return state.Hook{}
}

func newHook(name, remote string, status detailedStatus) state.Hook {
	hook := state.Hook{Name: readable(name)}
	if parts := relationHook.FindStringSubmatch(hook.Name); parts != nil {
		hook.Endpoint, hook.Remote = parts[1], readable(remote)
		if id, err := strconv.Atoi(strings.Trim(string(status.Data.RelationID), `"`)); err == nil {
			hook.RelationID = state.Know(id)
		}
	}
	return hook
}
