package report

import (
	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Status is the document of the status command.
type Status struct {
	Version   int `json:"version" yaml:"version"`
	Dated     `yaml:",inline"`
	Relations []Relation `json:"relations" yaml:"relations"`
	// UnusedOffers have no connection.
	UnusedOffers []string `json:"unused-offers" yaml:"unused-offers"`
	// IdleSAAS have no relation.
	IdleSAAS []IdleSAAS `json:"idle-saas" yaml:"idle-saas"`
	// UnseenConnections come from models that could not be read.
	UnseenConnections []Connection `json:"unseen-connections" yaml:"unseen-connections"`
	Unread            []Gap        `json:"unread" yaml:"unread"`
	// Limits says what may be missing although every read succeeded.
	Limits    []string   `json:"limits,omitempty" yaml:"limits,omitempty"`
	Terraform *Terraform `json:"terraform,omitempty" yaml:"terraform,omitempty"`
}

// IdleSAAS is a consumed offer that nothing is related to.
type IdleSAAS struct {
	Model        string   `json:"model" yaml:"model"`
	SAAS         string   `json:"saas" yaml:"saas"`
	Offer        string   `json:"offer" yaml:"offer"`
	OfferRemoved bool     `json:"offer-removed" yaml:"offer-removed"`
	Detail       string   `json:"detail" yaml:"detail"`
	Fix          []string `json:"fix,omitempty" yaml:"fix,omitempty"`
}

// Connection is the offering end of a relation.
type Connection struct {
	Offer      string               `json:"offer" yaml:"offer"`
	Endpoint   string               `json:"endpoint" yaml:"endpoint"`
	ModelUUID  juju.UUID            `json:"model-uuid" yaml:"model-uuid"`
	RelationID int                  `json:"relation-id" yaml:"relation-id"`
	User       string               `json:"user" yaml:"user"`
	Status     state.RelationStatus `json:"status" yaml:"status"`
	Health     topology.Health      `json:"health" yaml:"health"`
	Detail     string               `json:"detail,omitempty" yaml:"detail,omitempty"`
}

// Gap is a controller or model that could not be read.
type Gap struct {
	Name    string `json:"name" yaml:"name"`
	InScope bool   `json:"in-scope" yaml:"in-scope"`
	Detail  string `json:"detail" yaml:"detail"`
}

// NewStatus describes a survey.
func NewStatus(s *survey.Survey) *Status {
	return &Status{
		Version:           Version,
		Relations:         orEmpty(lists.Map(s.Relations, newRelation)),
		UnusedOffers:      orEmpty(lists.Map(s.Unused, func(offer *state.Offer) string { return offer.URL.String() })),
		IdleSAAS:          orEmpty(lists.Map(s.Idle, newIdleSAAS)),
		UnseenConnections: orEmpty(lists.Map(s.Unseen, newConnection)),
		Unread:            orEmpty(lists.Map(s.Gaps, newGap)),
		Limits:            s.Limits,
		Terraform:         newTerraform(s.Terraform),
	}
}

func newIdleSAAS(saas survey.SAAS) IdleSAAS {
	return IdleSAAS{
		Model: saas.Model.String(), SAAS: saas.Name, Offer: saas.Offer.String(),
		OfferRemoved: saas.Orphan, Detail: saas.Detail, Fix: command.Lines(saas.Fix...),
	}
}

func newConnection(c survey.Connection) Connection {
	return Connection{
		Offer: c.Offer.String(), Endpoint: c.Endpoint, ModelUUID: c.Model, RelationID: c.RelationID, User: c.User,
		Status: c.Status, Health: c.Health, Detail: c.Detail,
	}
}

func newRelation(r survey.Relation) Relation {
	entry := newHealth(r.Assessment, r.Diagnosis)
	entry.Offer, entry.Consumer = r.Offer.String(), r.ConsumerName()
	entry.SAAS, entry.Endpoint = r.SAAS.Application, r.SAAS.Endpoint
	entry.Address, entry.User, entry.Via = r.Address, r.User.Value, lists.Strings(r.Via.Value)
	return entry
}

func newGap(gap survey.Gap) Gap {
	return Gap{Name: gap.Name, InScope: gap.InScope, Detail: gap.Err.Error()}
}

// Workload is an end of a relation whose charm says that it is blocked, waiting or in error.
type Workload struct {
	Application string   `json:"application" yaml:"application"`
	Units       []string `json:"units,omitempty" yaml:"units,omitempty"`
	Status      string   `json:"status" yaml:"status"`
	Message     string   `json:"message,omitempty" yaml:"message,omitempty"`
}

func newWorkload(t topology.Trouble) Workload {
	return Workload{Application: t.Application.String(), Units: t.Units, Status: t.Status, Message: t.Message}
}

// UnusableAddress is a host that one end of a relation has published, and that the other end cannot use.
type UnusableAddress struct {
	Application string            `json:"application" yaml:"application"`
	Key         string            `json:"key" yaml:"key"`
	Host        string            `json:"host" yaml:"host"`
	Kind        topology.HostKind `json:"kind" yaml:"kind"`
}

func newUnusableAddresses(a topology.UnusableAddress) []UnusableAddress {
	return lists.Map(lists.Distinct(a.Hosts), func(f topology.HostFault) UnusableAddress {
		return UnusableAddress{Application: a.Server.ApplicationName(), Key: f.Key, Host: f.Host, Kind: f.Kind}
	})
}
