package observe

import (
	"context"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// modelReader holds the reads of one model.
type modelReader struct {
	controller *controllerReader
	uuid       juju.UUID
	client     ModelBackend

	// These are set under the controller's lock. Once found is set, summary and listed do not change.
	found, listed, prefetched bool
	summary                   state.ModelSummary
	// These are set while the controller is being opened.
	whollyInScope             bool
	scopedOffers, namedOffers []string

	needsWholeStatus atomic.Bool

	config        *lazy[state.ModelConfig]
	blocks        *lazy[[]state.Block]
	members       *lazy[map[string]juju.ModelAccess]
	secretBackend *lazy[string]
	ingressAllow  *lazy[[]netip.Prefix]
	// details and storedGrants are by offer, and charms by application.
	details      *lazyMap[string, state.ExternalController]
	storedGrants *lazyMap[string, []juju.Grant]
	charms       *lazyMap[string, state.Charm]
	// received is replaced, never altered, by the one goroutine that reads it in a query.
	received RelationData

	mu sync.Mutex
	// wholeStatus is dropped once it has been trimmed into status, since it may be large.
	wholeStatus *lazy[StatusReply]
	status      state.Fact[state.Status]
	// kept holds the applications for which status was trimmed.
	kept             map[string]bool
	offers           state.Fact[[]state.Offer]
	offersByName     map[string]*state.Offer
	connectionCounts map[offerUse]int
}

func newModelReader(c *controllerReader, uuid juju.UUID) *modelReader {
	ctx, client := c.ctx, c.client.Model(uuid)
	m := &modelReader{
		controller:    c,
		uuid:          uuid,
		client:        client,
		config:        lazyCall(ctx, client.Config),
		blocks:        lazyCall(ctx, client.Blocks),
		secretBackend: lazyCall(ctx, client.SecretBackend),
		ingressAllow:  lazyCall(ctx, client.IngressAllow),
		wholeStatus:   lazyCall(ctx, client.Status),
	}
	m.members = lazyCall(ctx, func(ctx context.Context) (map[string]juju.ModelAccess, error) {
		return c.client.Members(ctx, uuid)
	})
	m.details = newBulkLazyMap(func(offers []string) []state.Fact[state.ExternalController] {
		return c.client.OfferAddresses(ctx, lists.Map(offers, m.summary.Ref.Offer))
	})
	m.storedGrants = newLazyMap(ctx, func(ctx context.Context, offer string) ([]juju.Grant, error) {
		return c.client.StoredGrants(ctx, m.summary.Ref.Offer(offer))
	})
	m.charms = newLazyMap(ctx, func(ctx context.Context, application string) (state.Charm, error) {
		return client.Charm(ctx, m.currentStatus().Value.Applications[application])
	})
	return m
}

// begin starts the reads that need nothing but the model's UUID.
func (m *modelReader) begin(kinds state.Kind) {
	if whole := m.untrimmedStatus(); whole != nil {
		whole.prefetch()
	}
	if kinds.Has(state.KindModelConfig) {
		m.config.prefetch()
	}
	if kinds.Has(state.KindBlocks) {
		m.blocks.prefetch()
	}
}

func (m *modelReader) untrimmedStatus() *lazy[StatusReply] {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.wholeStatus
}

func (m *modelReader) currentStatus() state.Fact[state.Status] {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.status
}

// readStatus keeps the units of the applications that named picks, and of those
// related to them. It reads again only if an earlier query let some of them go.
func (m *modelReader) readStatus(named func(state.Status) []string) state.Fact[state.Status] {
	whole := m.untrimmedStatus()
	var keep []string
	if whole == nil {
		status := m.currentStatus()
		if !slices.ContainsFunc(named(status.Value), m.wasTrimmed) {
			return status
		}
		whole = lazyCall(m.controller.ctx, m.client.Status)
		keep = slices.Collect(maps.Keys(m.kept))
	}
	status := trimmed(whole.get(), func(status state.Status) []string {
		keep = slices.Concat(keep, named(status), crossModelApplications(status, m.currentOffers().Value))
		return keep
	})

	m.mu.Lock()
	defer m.mu.Unlock()
	m.wholeStatus, m.status, m.kept = nil, status, setOf(keep)
	return status
}

// trimmed digests a status, if it was read. named is given it without any units.
func trimmed(reply state.Fact[StatusReply], named func(state.Status) []string) state.Fact[state.Status] {
	if !reply.Known() {
		return state.Missing[state.Status](reply.Err())
	}
	status := state.Read(reply.Value.Trimmed(named))
	if status.Known() {
		status.Read, status.Fault = reply.Read, reply.Fault
	}
	return status
}

func (m *modelReader) wasTrimmed(application string) bool {
	_, exists := m.currentStatus().Value.Applications[application]
	return exists && !m.kept[application]
}

// migratedError gives the redirection that a model read on a guess has met, if any.
func (m *modelReader) migratedError() error {
	m.controller.mu.Lock()
	prefetched := m.prefetched
	m.controller.mu.Unlock()
	whole := m.untrimmedStatus()
	if !prefetched || whole == nil {
		return nil
	}
	if err := whole.get().Err(); state.KindOf(err) == state.Migrated {
		return err
	}
	return nil
}

func (m *modelReader) currentOffers() state.Fact[[]state.Offer] {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.offers
}

func (m *modelReader) setOffers(offers state.Fact[[]state.Offer]) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.offers, m.offersByName = offers, map[string]*state.Offer{}
	m.connectionCounts = map[offerUse]int{}
	for i, offer := range offers.Value {
		m.offersByName[offer.URL.Name] = &offers.Value[i]
		for _, connection := range offer.Connections.Value {
			m.connectionCounts[offerUse{offer.URL.Name, connection.Model}]++
		}
	}
}

type offerUse struct {
	offer     string
	consuming juju.UUID
}

// countConnections takes no scan, since an offer may have thousands and each consuming model asks.
func (m *modelReader) countConnections(offer *state.Offer, consuming *modelReader) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.connectionCounts[offerUse{offer.URL.Name, consuming.uuid}]
}

// readOffers lists the model's offers, unless they came with all the controller's.
func (m *modelReader) readOffers() []state.Offer {
	if m.currentOffers().Read == state.Unread {
		m.setOffers(m.controller.modelOffers.at(m.summary.Ref).get())
	}
	return m.currentOffers().Value
}

// offer gives nil unless the offer has been read.
func (m *modelReader) offer(name string) *state.Offer {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.offersByName[name]
}

func (m *modelReader) result() state.Model {
	model := state.Model{
		ModelSummary: m.summary,
		Presence:     state.Present,
		InScope:      m.whollyInScope || len(m.scopedOffers) > 0,
		Listed:       m.listed,
		Offers:       m.offersResult(),
		Details:      m.details.results(),
		StoredGrants: m.storedGrants.results(),
	}
	if !m.whollyInScope {
		model.OnlyOffers = lists.Set(m.scopedOffers)
	}
	if !m.listed {
		return withoutAccess(model, m.controller.login.get().Value.User)
	}
	model.Status = m.statusResult()
	model.Charms = m.charms.results()
	model.Config = m.config.result()
	model.Blocks = m.blocks.result()
	model.Received, model.Bags = m.received.Hosts, m.received.Bags
	model.Members = m.members.result()
	model.SecretBackend = m.secretBackend.result()
	model.IngressAllow = m.ingressAllow.result()
	return model
}

// withoutAccess records why a model that shows only its offers is otherwise unknown.
func withoutAccess(model state.Model, user string) state.Model {
	err := denied("%s has no access to model %s", user, model.Ref)
	model.Status = state.Missing[state.Status](err)
	model.Config = state.Missing[state.ModelConfig](err)
	model.Blocks = state.Missing[[]state.Block](err)
	model.Members = state.Missing[map[string]juju.ModelAccess](err)
	model.SecretBackend = state.Missing[string](err)
	model.IngressAllow = state.Missing[[]netip.Prefix](err)
	return model
}
