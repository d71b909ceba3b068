package observe

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// subject is one model with what the run needs of it.
type subject struct {
	site      *site
	model     *topology.Model
	offers    []manifest.OfferRequest
	consumers []string // applications
	// dialled says that another controller is to reach this one for the model's offers.
	dialled bool
	// inCluster says that a relation may have an end in Kubernetes, where
	// workloads publish addresses that others cannot use.
	inCluster bool
	// early is dropped once it has been read, since it holds the whole status.
	early *firstReads
}

// firstReads are those that need nothing but a model's UUID.
type firstReads struct {
	status func() state.Fact[state.Status]
	// Either is nil where the run has no use for it.
	blocks func() state.Fact[[]state.Block]
	config func() state.Fact[state.ModelConfig]
}

func (s *site) begin(ctx context.Context, uuid juju.UUID) *firstReads {
	client := s.client.Model(uuid)
	reads := &firstReads{status: start(ctx, client.Status), blocks: start(ctx, client.Blocks)}
	if s.depth != Relations {
		reads.config = start(ctx, client.Config)
	}
	return reads
}

func (s *site) beginOffers(ctx context.Context, model juju.ModelRef) func() state.Fact[[]state.Offer] {
	return start(ctx, func(ctx context.Context) ([]state.Offer, error) { return s.client.Offers(ctx, model) })
}

func (m *subject) read(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	model, full := m.model, m.site.depth != Relations

	reads := m.early
	if m.early = nil; reads == nil && model.Listed {
		reads = m.site.begin(ctx, model.UUID)
	}
	if len(m.offers) > 0 {
		if full && model.Listed {
			m.readSettings(ctx, &group)
		}
		offers := m.site.earlyOffers[model.Ref]
		if offers == nil {
			offers = m.site.beginOffers(ctx, model.Ref)
		}
		if model.Offers = offers(); full {
			m.site.beginUsers(ctx, m.users())
			group.Go(func() { m.readDetails(ctx) })
		}
	}
	if !model.Listed {
		m.deny()
		return
	}

	model.Status, model.Blocks = reads.status(), reads.blocks()
	applications := m.applications()
	model.Status.Value = model.Status.Value.Trim(slices.Concat(applications, m.offered()))
	if !full {
		return
	}
	model.Config = reads.config()
	client := m.site.client.Model(model.UUID)
	group.Go(func() {
		model.Charms = gather(ctx, applications, func(ctx context.Context, name string) (state.Charm, error) {
			return client.Charm(ctx, model.Status.Value.Applications[name].Charm)
		})
	})
	if m.inCluster {
		model.Received = gather(ctx, m.receivers(applications), func(ctx context.Context, name string) ([]state.Published, error) {
			return client.Received(ctx, model.Status.Value.Applications[name].Units[0].Name)
		})
	}
	if len(m.offers) == 0 && len(model.Status.Value.Offers) > 0 {
		// Connections to a consumer's own offers count against its limits, and its status leaves them out.
		model.Offers = state.Read(m.site.client.Offers(ctx, model.Ref))
	}
}

// deny records why a model that shows only its offers is otherwise unknown.
func (m *subject) deny() {
	model := m.model
	err := denied("%s has no access to model %s", model.Controller.User, model.Ref)
	model.Status, model.Config = state.Missing[state.Status](err), state.Missing[state.ModelConfig](err)
	model.Blocks, model.Members = state.Missing[[]state.Block](err), state.Missing[map[string]juju.ModelAccess](err)
	model.SecretBackend, model.IngressAllow = state.Missing[string](err), state.Missing[[]netip.Prefix](err)
}

func denied(format string, args ...any) error {
	return &state.Fault{Kind: state.PermissionDenied, Message: fmt.Sprintf(format, args...)}
}

// readSettings reads what only an offering model's checks need.
func (m *subject) readSettings(ctx context.Context, group *sync.WaitGroup) {
	model, client := m.model, m.site.client.Model(m.model.UUID)
	group.Go(func() { model.SecretBackend = state.Read(client.SecretBackend(ctx)) })
	group.Go(func() { model.IngressAllow = state.Read(client.IngressAllow(ctx)) })
	group.Go(func() { model.Members = state.Read(m.site.client.Members(ctx, model.UUID)) })
}

func (m *subject) readDetails(ctx context.Context) {
	var names []string
	for _, offer := range m.offers {
		if m.model.Offer(offer.URL.Name) != nil {
			names = append(names, offer.URL.Name)
		}
	}
	// Any other offer's details give the real addresses in place of an estimate.
	if others := m.model.Offers.Value; len(names) == 0 && len(others) > 0 && m.dialled {
		names = append(names, others[0].URL.Name)
	}
	m.model.Details = gather(ctx, names, func(ctx context.Context, name string) (state.ExternalController, error) {
		details, err := m.site.client.ConsumeDetails(ctx, juju.OfferURL{Model: m.model.Ref, Name: name}, "")
		return details.Controller, err
	})
}

// offered lists the applications behind all the model's offers.
func (m *subject) offered() []string {
	var names []string
	for _, offer := range m.model.Offers.Value {
		names = append(names, offer.Application)
	}
	return names
}

// applications lists those that the request names or offers, and that exist.
func (m *subject) applications() []string {
	names := slices.Clone(m.consumers)
	for _, offer := range m.offers {
		if existing := m.model.Offer(offer.URL.Name); existing != nil {
			names = append(names, existing.Application)
		} else {
			names = append(names, cmp.Or(offer.Application, offer.URL.Name))
		}
	}
	return slices.DeleteFunc(lists.Set(names), func(name string) bool {
		_, found := m.model.Status.Value.Applications[name]
		return !found
	})
}

// receivers lists the applications whose relation data shows what crosses, or
// would cross, between the models: those with a cross-model relation, and the
// local clients of an offered application.
func (m *subject) receivers(applications []string) []string {
	status := m.model.Status.Value
	var names []string
	for _, name := range applications {
		consumes := slices.Contains(m.consumers, name)
		for _, relation := range status.RelationsOf(name, "") {
			_, far, _ := relation.From(name)
			if _, remote := status.SAAS[far.Application]; remote {
				names = append(names, name)
			} else if !consumes {
				names = append(names, far.Application)
			}
		}
		if slices.ContainsFunc(m.model.Offers.Value, func(o state.Offer) bool { return o.Application == name && len(o.Connections.Value) > 0 }) {
			names = append(names, name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return len(status.Applications[name].Units) == 0 })
}

// users lists those that the model's requested offers, or their connections, name.
func (m *subject) users() []string {
	var names []string
	for _, offer := range m.offers {
		for _, grant := range offer.Grants {
			names = append(names, grant.User)
		}
		for _, consumer := range offer.Consumers {
			names = append(names, consumer.ConsumeAs)
		}
		if existing := m.model.Offer(offer.URL.Name); existing != nil {
			for _, connection := range existing.Connections.Value {
				names = append(names, connection.User)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == juju.Everyone })
}
