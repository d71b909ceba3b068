package clients

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// fullStatus names only what is digested, so that the rest of a large reply takes no memory.
type fullStatus struct {
	Model *struct {
		Type string `json:"type"`
	} `json:"model"`
	Machines map[text]struct {
		Jobs []string `json:"jobs"`
	} `json:"machines"`
	Applications map[text]struct {
		Err           *struct{}           `json:"err"`
		Charm         text                `json:"charm"`
		Life          text                `json:"life"`
		Exposed       bool                `json:"exposed"`
		Address       text                `json:"public-address"`
		SubordinateTo []string            `json:"subordinate-to"`
		Units         map[text]unitStatus `json:"units"`
	} `json:"applications"`
	SAAS map[text]struct {
		URL       string         `json:"offer-url"`
		Endpoints []wireEndpoint `json:"endpoints"`
		Life      text           `json:"life"`
		Status    detailedStatus `json:"status"`
	} `json:"remote-applications"`
	Offers map[text]struct {
		Total int `json:"total-connected-count"`
	} `json:"offers"`
	Relations []struct {
		ID        int  `json:"id"`
		Interface text `json:"interface"`
		Endpoints []struct {
			Application text `json:"application"`
			Name        text `json:"name"`
		} `json:"endpoints"`
		Status detailedStatus `json:"status"`
	} `json:"relations"`
}

type detailedStatus struct {
	Status text `json:"status"`
	Info   text `json:"info"`
	Data   struct {
		RelationID json.RawMessage `json:"relation-id"`
	} `json:"data"`
}

type unitStatus struct {
	Agent         detailedStatus      `json:"agent-status"`
	Workload      detailedStatus      `json:"workload-status"`
	Address       text                `json:"address"`
	PublicAddress text                `json:"public-address"`
	Ports         []text              `json:"opened-ports"`
	Subordinates  map[text]unitStatus `json:"subordinates"`
}

// Status reads and digests the model's status.
func (m *Model) Status(ctx context.Context) (state.Status, error) {
	status, err := m.fullStatus(ctx)
	if err != nil {
		return state.Status{}, m.controller.fail(err, "read the model's status")
	}
	return status.digest(), nil
}

func (m *Model) fullStatus(ctx context.Context) (fullStatus, error) {
	status, err := read[fullStatus](ctx, m.site, m.uuid, "Client", "FullStatus", map[string][]string{"patterns": {}})
	// No answer must not pass for a model with nothing in it.
	if err == nil && status.Model == nil {
		err = errEmptyReply
	}
	return status, err
}

func (f fullStatus) digest() state.Status {
	status := state.Status{Applications: map[string]state.Application{}, SAAS: map[string]state.SAAS{}, Offers: map[string]int{}}
	units := map[string][]state.Unit{}
	for _, application := range f.Applications {
		gatherUnits(units, application.Units, "")
	}
	for name, a := range f.Applications {
		own := units[string(name)]
		slices.SortFunc(own, func(a, b state.Unit) int { return compareNumbered(a.Name, b.Name) })
		status.Applications[string(name)] = state.Application{
			Name:        string(name),
			Charm:       string(a.Charm),
			Dying:       a.Life.dying(),
			Subordinate: len(a.SubordinateTo) > 0,
			Exposed:     a.Exposed,
			Incomplete:  a.Err != nil,
			Address:     string(a.Address),
			Units:       slices.CompactFunc(own, func(a, b state.Unit) bool { return a.Name == b.Name }),
		}
	}
	for name, s := range f.SAAS {
		url, _, _ := juju.ParseOfferURL(s.URL) // zero if it cannot be read
		status.SAAS[string(name)] = state.SAAS{
			Name:      string(name),
			URL:       url,
			Endpoints: endpoints(s.Endpoints),
			Dying:     s.Life.dying(),
			Fault:     saasFault(string(s.Status.Status), string(s.Status.Info)),
			Status:    string(s.Status.Status),
			Message:   string(s.Status.Info),
		}
	}
	for name, offer := range f.Offers {
		status.Offers[string(name)] = offer.Total
	}
	for _, r := range f.Relations {
		relation := state.Relation{ID: r.ID, Interface: string(r.Interface), Status: state.RelationStatus(r.Status.Status), Message: string(r.Status.Info)}
		for _, end := range r.Endpoints {
			relation.Ends = append(relation.Ends, state.RelationEnd{Application: string(end.Application), Endpoint: string(end.Name)})
		}
		status.Relations = append(status.Relations, relation)
	}
	slices.SortFunc(status.Relations, func(a, b state.Relation) int { return a.ID - b.ID })
	return status
}

// compareNumbered puts db/2 before db/10.
func compareNumbered(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// gatherUnits files units under their applications. A subordinate is listed under its principal, whose address it shares.
func gatherUnits(into map[string][]state.Unit, units map[text]unitStatus, principal text) {
	for name, u := range units {
		address := cmp.Or(u.Address, u.PublicAddress, principal)
		application, _, _ := strings.Cut(string(name), "/")
		into[application] = append(into[application], state.Unit{Name: string(name), Address: string(address), Ports: strs(u.Ports), Hook: u.hook()})
		gatherUnits(into, u.Subordinates, address)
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
		if parts := failedHook.FindStringSubmatch(string(status.Info)); parts != nil && status.Status == "error" {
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
	hook := state.Hook{Name: name}
	if parts := relationHook.FindStringSubmatch(name); parts != nil {
		hook.Endpoint, hook.Remote = parts[1], remote
		if id, err := strconv.Atoi(strings.Trim(string(status.Data.RelationID), `"`)); err == nil {
			hook.RelationID = state.Know(id)
		}
	}
	return hook
}

// saasFault tells a fault of the link from the offered application's own status, which a SAAS mirrors.
func saasFault(status, message string) state.SAASFault {
	discharge := strings.Contains(message, "cannot get discharge") || strings.Contains(message, "refused discharge")
	noPath := strings.HasPrefix(message, "cannot connect to external controller")
	switch {
	case status == "terminated":
		return state.SAASTerminated
	case status == "" || status == "unknown" && message == "" || message == "waiting for first status update":
		return state.SAASSilent
	case status != "error":
		return state.SAASSound
	case (discharge || noPath) && strings.Contains(message, "permission denied") && !strings.Contains(message, "connect: permission denied"),
		strings.Contains(message, "refused discharge"), strings.Contains(message, "discharge required"):
		return state.SAASRefused
	case discharge || noPath:
		return state.SAASNoPath
	}
	return state.SAASSound
}
