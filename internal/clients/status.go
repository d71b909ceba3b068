package clients

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// fullStatus names only what is digested, so that the rest of a large reply takes no memory and little time.
type fullStatus struct {
	Model        *struct{}                       `json:"model"`
	Applications map[text]applicationStatus      `json:"applications"`
	SAAS         rpc.Field[map[text]saasStatus]  `json:"remote-applications"`
	Offers       rpc.Field[map[text]offerStatus] `json:"offers"`
	Relations    rpc.Field[[]relationStatus]     `json:"relations"`
	Machines     rpc.Ignored                     `json:"machines"`
}

type applicationStatus struct {
	Err           *struct{}      `json:"err"`
	Charm         text           `json:"charm"`
	Life          text           `json:"life"`
	Exposed       bool           `json:"exposed"`
	Address       text           `json:"public-address"`
	Status        detailedStatus `json:"status"`
	SubordinateTo []string       `json:"subordinate-to"`
	// Units are most of a large model's status, so they are decoded only where they are wanted.
	Units jsontext.Value `json:"units"`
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
	Status text    `json:"status"`
	Info   message `json:"info"`
	Data   struct {
		RelationID jsontext.Value `json:"relation-id"`
	} `json:"data"`
}

func (s detailedStatus) workload(r *redactor) state.Workload {
	return state.Workload{Status: string(s.Status), Message: r.clean(s.Info)}
}

// everything asks for a model's whole status. Juju 4.0 takes no pattern.
var everything = map[string][]string{"patterns": {}}

// StatusReply is a model's status, with the units not yet decoded.
type StatusReply struct {
	controller *Controller
	redactor   *redactor
	wire       fullStatus
}

const readingStatus = "read the model's status"

// ReadStatus reads the model's status, for a caller who will keep the units of only some applications.
func (m *Model) ReadStatus(ctx context.Context) (StatusReply, error) {
	wire, err := readWith(ctx, m.conns, m.uuid, "status", func(ctx context.Context, s *session) (fullStatus, error) {
		var reply fullStatus
		if err := s.call(ctx, "Client", "FullStatus", everything, &reply); err != nil {
			return fullStatus{}, err
		}
		return reply, reply.validate(s.login.Version)
	})
	return StatusReply{m.controller, m.conns.pool.redactor(), wire}, m.controller.fail(err, readingStatus)
}

// Trimmed digests the status with only the units that state.Status.TakingPart
// picks. named is given the status without any.
func (r StatusReply) Trimmed(named func(state.Status) []string) (state.Status, error) {
	status := r.wire.digest(r.redactor)
	takingPart := status.TakingPart(named(status))
	return r.withUnits(status, func(application string) bool { return takingPart[application] })
}

func (r StatusReply) withUnits(status state.Status, wanted func(application string) bool) (state.Status, error) {
	units, err := r.wire.units(func(application string) bool {
		return wanted(application) || r.wire.Applications[text(application)].mayHaveUnitInError()
	}, r.redactor)
	if err != nil {
		return state.Status{}, r.controller.fail(err, readingStatus)
	}
	for name, application := range status.Applications {
		if wanted(name) {
			application.Units = units[name]
			status.Applications[name] = application
		}
		for _, unit := range units[name] {
			if unit.Workload.Status == "error" {
				status.UnitsInError = append(status.UnitsInError, unit.Name)
			}
		}
	}
	slices.Sort(status.UnitsInError)
	return status, nil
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

func (f fullStatus) digest(r *redactor) state.Status {
	status := state.Status{
		Applications: map[string]state.Application{},
		SAAS:         map[string]state.SAAS{},
		Offers:       map[string]int{},
	}
	for name, application := range f.Applications {
		status.Applications[string(name)] = application.digest(string(name), r)
	}
	for name, saas := range f.SAAS.Value {
		status.SAAS[string(name)] = saas.digest(string(name), r)
	}
	for name, offer := range f.Offers.Value {
		status.Offers[string(name)] = offer.Total
	}
	for _, relation := range f.Relations.Value {
		status.Relations = append(status.Relations, relation.digest(r))
	}
	lists.Sort(status.Relations, func(a, b state.Relation) int { return a.ID - b.ID })
	return status
}

func (a applicationStatus) digest(name string, r *redactor) state.Application {
	return state.Application{
		Name:        name,
		Charm:       string(a.Charm),
		Dying:       a.Life.dying(),
		Subordinate: len(a.SubordinateTo) > 0,
		Exposed:     a.Exposed,
		Incomplete:  a.Err != nil,
		Address:     string(a.Address),
		Workload:    a.Status.workload(r),
	}
}

func (s saasStatus) digest(name string, r *redactor) state.SAAS {
	url, _, _ := juju.ParseOfferURL(s.URL) // zero if it cannot be read
	status := string(s.Status.Status)
	fault := saasFault(status, string(s.Status.Info))
	// Before 4.0 a terminated SAAS is dead, and yet stays until somebody removes it.
	dying := s.Life.dying() && fault != state.SAASTerminated
	return state.SAAS{
		Name:      name,
		URL:       url,
		Endpoints: endpoints(s.Endpoints),
		Dying:     dying,
		Fault:     fault,
		Status:    status,
		Message:   r.clean(s.Status.Info),
		Unset:     status == "unknown" && s.Status.Info == "",
	}
}

func (r relationStatus) digest(secrets *redactor) state.Relation {
	relation := state.Relation{
		ID:        r.ID,
		Interface: string(r.Interface),
		Status:    state.RelationStatus(r.Status.Status),
		Message:   secrets.clean(r.Status.Info),
	}
	for _, end := range r.Endpoints {
		relation.Ends = append(relation.Ends, state.RelationEnd{
			Application: string(end.Application),
			Endpoint:    string(end.Name),
		})
	}
	return relation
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
