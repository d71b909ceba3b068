package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
)

// Backend is an observe.Backend. It gives each fact as it was recorded, and fails for one that the file lacks.
func (s *Snapshot) Backend(name string) observe.ControllerBackend {
	uuid := s.Store[name]
	recorded, held := s.Controllers[uuid]
	if !held {
		recorded.UUID, recorded.Fault = uuid, *state.NotHeld("controller " + name)
	}
	c := &recordedController{held: renamed(recorded, name)}
	c.listed, c.summaries = map[string]juju.UUID{}, map[juju.UUID]*state.ModelSummary{}
	for i, summary := range c.held.Models.Value {
		c.listed[summary.Ref.Local()], c.summaries[summary.UUID] = summary.UUID, &c.held.Models.Value[i]
	}
	return c
}

// answer gives a fact as the outcome of a call. The format describes it, should the file lack it.
func answer[T any](fact state.Fact[T], format string, args ...any) (T, error) {
	if fact.Read == state.Unread {
		return fact.Value, state.NotHeld(fmt.Sprintf(format, args...))
	}
	return fact.Outcome()
}

type recordedController struct {
	held state.Controller
	// listed holds the models that the controller listed, by owner and name.
	listed    map[string]juju.UUID
	summaries map[juju.UUID]*state.ModelSummary
}

func (c *recordedController) Stored() (juju.UUID, string, state.Tunnel) {
	tunnel := c.held.Tunnel
	tunnel.Service = state.Fact[state.Service]{}
	return c.held.UUID, c.held.Provider, tunnel
}

func (c *recordedController) Login(context.Context) (state.Login, error) {
	return c.held.Login, c.held.Err()
}

func (c *recordedController) Service(context.Context) (state.Service, error) {
	return answer(c.held.Tunnel.Service, "the Kubernetes service of %s", c.held.Name)
}

func (c *recordedController) Config(context.Context) (state.ControllerConfig, error) {
	return answer(c.held.Config, "the configuration of %s", c.held.Name)
}

func (c *recordedController) Models(context.Context) ([]state.ModelSummary, error) {
	return answer(c.held.Models, "the models of %s", c.held.Name)
}

func (c *recordedController) Members(_ context.Context, model juju.UUID) (map[string]juju.ModelAccess, error) {
	return answer(c.held.Hosted[state.ModelKey(model)].Members, "the model's users")
}

// unlisted gives the models that showed only their offers.
func (c *recordedController) unlisted() []state.Model {
	models := slices.Collect(maps.Values(c.held.Hosted))
	return lists.Filter(models, func(m state.Model) bool { return !m.Listed && c.listed[m.Ref.Local()] == "" })
}

func (c *recordedController) modelNamed(ref juju.ModelRef) state.Model {
	if uuid, found := c.listed[ref.Local()]; found {
		return c.held.Hosted[state.ModelKey(uuid)]
	}
	for _, model := range c.unlisted() {
		if model.Ref.Local() == ref.Local() {
			return model
		}
	}
	return state.Model{}
}

func (c *recordedController) Offers(_ context.Context, ref juju.ModelRef) ([]state.Offer, error) {
	offers := c.modelNamed(ref).Offers
	if offers.Read == state.Unread && c.held.Models.IsExcerpt() {
		// The snapshot of an offer lists the controller's own model only to say what that runs on.
		offers = state.Excerpt[[]state.Offer](nil, "the offers of "+ref.String())
	}
	offers.Value = lists.Map(offers.Value, func(offer state.Offer) state.Offer {
		offer.Connections = state.Read(answer(offer.Connections, "the connections of %s", offer.URL))
		return offer
	})
	return answer(offers, "the offers of %s", ref)
}

func (c *recordedController) OffersOf(ctx context.Context, refs []juju.ModelRef) ([]state.Offer, error) {
	var all []state.Offer
	for _, ref := range refs {
		offers, err := c.Offers(ctx, ref)
		if err != nil {
			return nil, err
		}
		all = append(all, offers...)
	}
	return all, nil
}

// FindOffers leaves it to the reader to pick among the models.
func (c *recordedController) FindOffers(context.Context, juju.ModelRef) ([]state.Offer, error) {
	found := state.Know[[]state.Offer](nil)
	for _, model := range c.unlisted() {
		if model.Offers.IsExcerpt() {
			found = state.Excerpt(found.Value, "the other offers of "+c.held.Name)
		}
		found.Value = append(found.Value, model.Offers.Value...)
	}
	return found.Outcome()
}

func (c *recordedController) User(_ context.Context, name string) (state.User, error) {
	user := c.held.Users[name]
	for other, recorded := range c.held.Users {
		if user.Read == state.Unread && juju.SameUser(other, name) {
			user = recorded
		}
	}
	if user.Read == state.Unread && c.held.UsersListed && !juju.IsExternalUser(name) {
		return state.User{}, &state.Fault{Kind: state.NotFound, Message: c.held.Name + " has no user " + name}
	}
	return answer(user, "user %s of %s", name, c.held.Name)
}

// Users is asked only when a snapshot is taken, and none is taken of another.
func (c *recordedController) Users(context.Context) (map[string]state.User, error) {
	return nil, state.NotHeld("the list of users")
}

func (c *recordedController) Cloud(_ context.Context, name string) (state.Cloud, error) {
	return answer(c.held.Clouds[name], "cloud %s of %s", name, c.held.Name)
}

func (c *recordedController) SecretBackends(context.Context) ([]state.SecretBackend, error) {
	return answer(c.held.SecretBackends, "the secret backends of %s", c.held.Name)
}

func (c *recordedController) Records(
	_ context.Context, models []juju.UUID,
) map[juju.UUID]state.Fact[state.ExternalController] {
	records := map[juju.UUID]state.Fact[state.ExternalController]{}
	for _, model := range models {
		records[model] = state.Read(answer(c.held.Records[model], "the addresses that %s has stored", c.held.Name))
	}
	return records
}

func (c *recordedController) Departures(_ context.Context, models []juju.UUID) (map[juju.UUID]state.Destination, error) {
	departures := map[juju.UUID]state.Destination{}
	for _, model := range models {
		switch redirect := c.held.Redirects[model]; {
		case redirect.Known():
			departures[model] = redirect.Value
		case redirect.Fault.Kind != state.NotFound:
			// The reader then asks about each, and learns of which the file cannot tell.
			return nil, state.NotHeld("which models have left " + c.held.Name)
		}
	}
	return departures, nil
}

func (c *recordedController) Probe(_ context.Context, address, _ string) state.Dial {
	return c.held.Dials[address]
}

func (c *recordedController) OwnAddresses(context.Context, juju.UUID) (state.ExternalController, error) {
	return answer(c.held.APIInfo, "the addresses of %s", c.held.Name)
}

func (c *recordedController) StoredGrants(_ context.Context, url juju.OfferURL) ([]juju.Grant, error) {
	return answer(c.modelNamed(url.Model).StoredGrants[url.Name], "the stored grants of %s", url)
}

func (c *recordedController) OfferAddresses(
	_ context.Context, urls []juju.OfferURL,
) []state.Fact[state.ExternalController] {
	return lists.Map(urls, func(url juju.OfferURL) state.Fact[state.ExternalController] {
		return state.Read(answer(c.modelNamed(url.Model).Details[url.Name], "the consume details of %s", url))
	})
}

func (c *recordedController) Model(uuid juju.UUID) observe.ModelBackend {
	return &recordedModel{host: &c.held, uuid: uuid, summary: cmp.Or(c.summaries[uuid], &state.ModelSummary{})}
}

// recordedModel holds no copy of its model, since the reader keeps one of these for each.
type recordedModel struct {
	host    *state.Controller
	uuid    juju.UUID
	summary *state.ModelSummary
}

func (m *recordedModel) held() state.Model { return m.host.Hosted[state.ModelKey(m.uuid)] }

func (*recordedModel) Connected() bool { return true }

func (m *recordedModel) Redirect(context.Context) (state.Destination, error) {
	return answer(m.host.Redirects[m.uuid], "whether %s redirects model %s", m.host.Name, m.uuid)
}

func (m *recordedModel) Status(context.Context) (observe.StatusReply, error) {
	status, err := answer(m.held().Status, "the status of %s", m.summary.Ref)
	return recordedStatus(status), err
}

func (m *recordedModel) Config(context.Context) (state.ModelConfig, error) {
	config := m.held().Config
	if config.Read == state.Unread && m.summary.IsController {
		config = m.host.OwnConfig
	}
	return answer(config, "the configuration of %s", m.summary.Ref)
}

func (m *recordedModel) Blocks(context.Context) ([]state.Block, error) {
	return answer(m.held().Blocks, "the disabled commands of %s", m.summary.Ref)
}

func (m *recordedModel) SecretBackend(context.Context) (string, error) {
	return answer(m.held().SecretBackend, "the secret backend of %s", m.summary.Ref)
}

func (m *recordedModel) IngressAllow(context.Context) ([]netip.Prefix, error) {
	return answer(m.held().IngressAllow, "the firewall rule of %s", m.summary.Ref)
}

func (m *recordedModel) Charm(_ context.Context, application state.Application) (state.Charm, error) {
	return answer(m.held().Charms[application.Name], "the charm of %s", application.Name)
}

func (m *recordedModel) Received(_ context.Context, applications []state.Application) observe.RelationData {
	received := observe.RelationData{
		Hosts: map[string]state.Fact[[]state.Published]{}, Bags: map[string]state.Fact[[]state.Bag]{},
	}
	// The snapshot of an offer has entries for applications that it does not name, which nobody can ask for.
	for name, hosts := range m.held().Received {
		if _, named := m.held().Status.Value.Applications[name]; !named {
			received.Hosts[name] = hosts
			copyEntry(received.Bags, m.held().Bags, name)
		}
	}
	for _, a := range applications {
		received.Hosts[a.Name] = state.Read(answer(m.held().Received[a.Name], "the relation data of %s", a.Name))
		copyEntry(received.Bags, m.held().Bags, a.Name)
	}
	return received
}

func (m *recordedModel) ProbeFrom(_ context.Context, addresses []string) map[string]state.Fact[state.Dial] {
	probes := map[string]state.Fact[state.Dial]{}
	for _, address := range addresses {
		copyEntry(probes, m.host.Probes, address)
	}
	return probes
}

type recordedStatus state.Status

func (s recordedStatus) Trimmed(named func(state.Status) []string) (state.Status, error) {
	status := state.Status(s)
	takingPart := status.TakingPart(named(status))
	trimmed := map[string]state.Application{}
	for name, application := range status.Applications {
		if !takingPart[name] && len(application.Units) > 0 {
			application.Units = nil
			trimmed[name] = application
		}
	}
	status.Applications = union(status.Applications, trimmed, latest)
	return status, nil
}
