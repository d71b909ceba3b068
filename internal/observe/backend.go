package observe

import (
	"context"
	"net/netip"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Backend answers the reader's questions about the controller of that name: live, or from a snapshot.
// What is asked, and so what a command sees, is decided by the reader alone.
type Backend func(name string) ControllerBackend

// ControllerBackend has the reads of a clients.Controller. Each may give a value with a state.Incomplete.
type ControllerBackend interface {
	Stored() (uuid juju.UUID, provider string, tunnel state.Tunnel)
	Login(context.Context) (state.Login, error)
	Service(context.Context) (state.Service, error)
	Config(context.Context) (state.ControllerConfig, error)
	Models(context.Context) ([]state.ModelSummary, error)
	Members(ctx context.Context, model juju.UUID) (map[string]juju.ModelAccess, error)
	Offers(context.Context, juju.ModelRef) ([]state.Offer, error)
	OffersOf(context.Context, []juju.ModelRef) ([]state.Offer, error)
	FindOffers(context.Context, juju.ModelRef) ([]state.Offer, error)
	StoredGrants(context.Context, juju.OfferURL) ([]juju.Grant, error)
	User(ctx context.Context, name string) (state.User, error)
	Users(context.Context) (map[string]state.User, error)
	Cloud(ctx context.Context, name string) (state.Cloud, error)
	SecretBackends(context.Context) ([]state.SecretBackend, error)
	Departures(ctx context.Context, models []juju.UUID) (map[juju.UUID]state.Destination, error)
	Records(ctx context.Context, offeringModels []juju.UUID) map[juju.UUID]state.Fact[state.ExternalController]
	// Probe gives the zero Dial for an address that was not tried.
	Probe(ctx context.Context, address, caCert string) state.Dial
	// OwnAddresses asks for the controller's addresses by way of a model that it hosts.
	OwnAddresses(ctx context.Context, hosted juju.UUID) (state.ExternalController, error)
	// OfferAddresses gives the controller as the consume details of each of one model's offers describe it.
	OfferAddresses(context.Context, []juju.OfferURL) []state.Fact[state.ExternalController]
	Model(juju.UUID) ModelBackend
}

// ModelBackend has the reads of a clients.Model.
type ModelBackend interface {
	Connected() bool
	Redirect(context.Context) (state.Destination, error)
	Status(context.Context) (StatusReply, error)
	Config(context.Context) (state.ModelConfig, error)
	Blocks(context.Context) ([]state.Block, error)
	SecretBackend(context.Context) (string, error)
	IngressAllow(context.Context) ([]netip.Prefix, error)
	Charm(context.Context, state.Application) (state.Charm, error)
	// Received gives, by application, what is kept of the relation data that its first unit is shown.
	Received(context.Context, []state.Application) RelationData
	ProbeFrom(ctx context.Context, addresses []string) map[string]state.Fact[state.Dial]
}

// StatusReply is a status of which the reader has yet to say whose units it wants.
type StatusReply interface {
	// Trimmed keeps the units that state.Status.TakingPart picks.
	Trimmed(named func(state.Status) []string) (state.Status, error)
}

// Live answers from the controllers.
func Live(pool *clients.Pool) Backend {
	return func(name string) ControllerBackend { return liveController{pool.Controller(name)} }
}

type liveController struct{ *clients.Controller }

func (c liveController) OwnAddresses(ctx context.Context, hosted juju.UUID) (state.ExternalController, error) {
	return c.Records(ctx, []juju.UUID{hosted})[hosted].Outcome()
}

func (c liveController) Model(uuid juju.UUID) ModelBackend {
	return liveModel{c.Controller.Model(uuid)}
}

type liveModel struct{ *clients.Model }

func (m liveModel) Status(ctx context.Context) (StatusReply, error) { return m.ReadStatus(ctx) }

func (m liveModel) Charm(ctx context.Context, application state.Application) (state.Charm, error) {
	return m.Model.Charm(ctx, application.Charm)
}

func (m liveModel) Received(ctx context.Context, applications []state.Application) RelationData {
	units := lists.Map(applications, func(a state.Application) string { return a.Units[0].Name })
	received := RelationData{Hosts: map[string]state.Fact[[]state.Published]{}, Bags: map[string]state.Fact[[]state.Bag]{}}
	for i, data := range m.ReceivedByEach(ctx, units) {
		name := applications[i].Name
		received.Hosts[name] = state.Read(data.Value.Hosts, data.Err())
		if data.Known() {
			received.Bags[name] = state.Know(data.Value.Bags)
		}
	}
	return received
}
