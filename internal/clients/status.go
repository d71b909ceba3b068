package clients

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// fullStatus names only what is digested, so that the rest of a large reply takes no memory and little time.
type fullStatus struct {
	Model        *struct{}                       `json:"model"`
	Applications map[text]applicationStatus      `json:"applications"`
	SAAS         rpc.Field[map[text]saasStatus]  `json:"remote-applications"`
	Offers       rpc.Field[map[text]offerStatus] `json:"offers"`
	Relations    rpc.Field[[]relationStatus]     `json:"relations"`
}

type applicationStatus struct {
	Err           *struct{}           `json:"err"`
	Charm         text                `json:"charm"`
	Life          text                `json:"life"`
	Exposed       bool                `json:"exposed"`
	Address       text                `json:"public-address"`
	Status        detailedStatus      `json:"status"`
	SubordinateTo []string            `json:"subordinate-to"`
	Units         map[text]unitStatus `json:"units"`
}

type saasStatus struct {
	URL       string         `json:"offer-url"`
	Endpoints []wireEndpoint `json:"endpoints"`
	Life      text           `json:"life"`
	Status    detailedStatus `json:"status"`
	// Related has a key for each endpoint that is in a relation.
	Related map[string]jsontext.Value `json:"relations"`
}

type offerStatus struct {
	Total int `json:"total-connected-count"`
}

type relationStatus struct {
	ID        int  `json:"id"`
	Interface text `json:"interface"`
	Endpoints []struct {
		Application text `json:"application"`
		Name        text `json:"name"`
	} `json:"endpoints"`
	Status detailedStatus `json:"status"`
}

type detailedStatus struct {
	Status text `json:"status"`
	Info   text `json:"info"`
	Data   struct {
		RelationID jsontext.Value `json:"relation-id"`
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

func (s detailedStatus) workload() state.Workload {
	return state.Workload{Status: string(s.Status), Message: string(s.Info)}
}

// everything asks for a model's whole status. Juju 4.0 takes no pattern.
var everything = map[string][]string{"patterns": {}}

// Status reads and digests the model's status.
func (m *Model) Status(ctx context.Context) (state.Status, error) {
	status, err := readWith(ctx, m.conns, m.uuid, "status", func(ctx context.Context, s *session) (fullStatus, error) {
		var reply fullStatus
		if err := s.call(ctx, "Client", "FullStatus", everything, &reply); err != nil {
			return fullStatus{}, err
		}
		return reply, reply.validate(s.login.Version)
	})
	if err != nil {
		return state.Status{}, m.controller.fail(err, "read the model's status")
	}
	return status.digest(), nil
}

// validate keeps a reply that lacks a list from passing for a model with nothing in it.
// Juju sends null for no relations. For no SAAS or offer, 2.9 and 3.x send an empty map.
func (f fullStatus) validate(release juju.Version) error {
	mayBeNull := release.AtLeast(4, 0)
	switch {
	case f.Model == nil:
		return errEmptyReply
	case f.Applications == nil:
		return errNoList("applications")
	case !f.SAAS.Present || f.SAAS.Value == nil && (!mayBeNull || f.relatesToSAAS()):
		return errNoList("SAAS applications")
	case !f.Offers.Present || f.Offers.Value == nil && !mayBeNull:
		return errNoList("offers")
	case !f.Relations.Present || len(f.Relations.Value) == 0 && f.hasRelatedSAAS():
		return errNoList("relations")
	}
	for _, relation := range f.Relations.Value {
		if relation.Endpoints == nil {
			return errNoList("a relation's endpoints")
		}
	}
	return nil
}

func (f fullStatus) relatesToSAAS() bool {
	for _, relation := range f.Relations.Value {
		for _, end := range relation.Endpoints {
			if _, local := f.Applications[end.Application]; !local {
				return true
			}
		}
	}
	return false
}

func (f fullStatus) hasRelatedSAAS() bool {
	for _, saas := range f.SAAS.Value {
		if len(saas.Related) > 0 {
			return true
		}
	}
	return false
}

func (f fullStatus) digest() state.Status {
	status := state.Status{
		Applications: map[string]state.Application{},
		SAAS:         map[string]state.SAAS{},
		Offers:       map[string]int{},
	}
	units := map[string][]state.Unit{}
	for _, application := range f.Applications {
		gatherUnits(units, application.Units, "")
	}
	for name, application := range f.Applications {
		status.Applications[string(name)] = application.digest(string(name), units[string(name)])
	}
	for name, saas := range f.SAAS.Value {
		status.SAAS[string(name)] = saas.digest(string(name))
	}
	for name, offer := range f.Offers.Value {
		status.Offers[string(name)] = offer.Total
	}
	for _, relation := range f.Relations.Value {
		status.Relations = append(status.Relations, relation.digest())
	}
	slices.SortFunc(status.Relations, func(a, b state.Relation) int { return a.ID - b.ID })
	return status
}

func (a applicationStatus) digest(name string, units []state.Unit) state.Application {
	slices.SortFunc(units, func(a, b state.Unit) int { return compareNumbered(a.Name, b.Name) })
	return state.Application{
		Name:        name,
		Charm:       string(a.Charm),
		Dying:       a.Life.dying(),
		Subordinate: len(a.SubordinateTo) > 0,
		Exposed:     a.Exposed,
		Incomplete:  a.Err != nil,
		Address:     string(a.Address),
		Units:       slices.CompactFunc(units, func(a, b state.Unit) bool { return a.Name == b.Name }),
		Workload:    a.Status.workload(),
	}
}

func (s saasStatus) digest(name string) state.SAAS {
	url, _, _ := juju.ParseOfferURL(s.URL) // zero if it cannot be read
	status, message := string(s.Status.Status), string(s.Status.Info)
	return state.SAAS{
		Name:      name,
		URL:       url,
		Endpoints: endpoints(s.Endpoints),
		Dying:     s.Life.dying(),
		Fault:     saasFault(status, message),
		Status:    status,
		Message:   message,
		Unset:     status == "unknown" && message == "",
	}
}

func (r relationStatus) digest() state.Relation {
	relation := state.Relation{
		ID:        r.ID,
		Interface: string(r.Interface),
		Status:    state.RelationStatus(r.Status.Status),
		Message:   string(r.Status.Info),
	}
	for _, end := range r.Endpoints {
		relation.Ends = append(relation.Ends, state.RelationEnd{
			Application: string(end.Application),
			Endpoint:    string(end.Name),
		})
	}
	return relation
}

// compareNumbered puts db/2 before db/10.
func compareNumbered(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// gatherUnits files units under their applications. A subordinate is listed
// under its principal, whose address it shares.
func gatherUnits(into map[string][]state.Unit, units map[text]unitStatus, principal text) {
	for name, u := range units {
		address := cmp.Or(u.Address, u.PublicAddress, principal)
		application, _, _ := strings.Cut(string(name), "/")
		into[application] = append(into[application], state.Unit{
			Name:     string(name),
			Address:  string(address),
			Ports:    plainStrings(u.Ports),
			Hook:     u.hook(),
			Workload: u.Workload.workload(),
		})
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
	// "connect: permission denied" is a firewall's doing.
	denied := strings.Contains(message, "permission denied") && !strings.Contains(message, "connect: permission denied")
	refused := strings.Contains(message, "refused discharge") || strings.Contains(message, "discharge required")
	switch {
	case status == "terminated":
		return state.SAASTerminated
	case status == "" || status == "unknown" && message == "" || message == "waiting for first status update":
		return state.SAASSilent
	case status != "error":
		return state.SAASSound
	case refused || denied && (discharge || noPath):
		return state.SAASRefused
	case discharge || noPath:
		return state.SAASNoPath
	}
	return state.SAASSound
}
