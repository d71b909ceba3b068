package snapshot

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// OffersOnly keeps of an estate, whose scopes are all offers, what a consumer of those offers needs. It is
// meant for another team, so it copies what may be shown, and names no other application, offer, user or consumer.
func OffersOnly(estate state.Estate) state.Estate {
	kept := state.Estate{Time: estate.Time, Store: map[string]juju.UUID{}, Controllers: map[juju.UUID]state.Controller{}}
	for uuid, c := range estate.Controllers {
		if c.InScope {
			kept.Controllers[uuid] = offeringController(c)
			kept.Store[c.Name] = uuid
		}
	}
	for ref := range estate.Targets {
		if uuid := estate.Store[ref.Controller]; estate.Controllers[uuid].InScope {
			kept.Store[ref.Controller] = uuid
		}
	}
	return kept
}

func offeringController(c state.Controller) state.Controller {
	kept := state.Controller{
		Name: c.Name, Fault: c.Fault, Login: c.Login, Provider: c.Provider, Tunnel: c.Tunnel,
		Config: c.Config, APIInfo: c.APIInfo, Dials: c.Dials,
		Hosted: map[state.ModelKey]state.Model{}, Clouds: map[string]state.Fact[state.Cloud]{},
	}
	backends := map[string]bool{}
	for uuid, model := range c.Hosted {
		if len(model.OnlyOffers) > 0 {
			kept.Hosted[uuid] = offeringModel(model)
			backends[model.SecretBackend.Value] = true
		}
	}
	// The controller's own model says what it runs on.
	summaries := lists.Filter(c.Models.Value, func(summary state.ModelSummary) bool {
		_, offers := kept.Hosted[summary.Key()]
		return offers || summary.IsController && !c.JAAS
	})
	kept.Models = excerptOf(c.Models, summaries, "the other models of "+c.Name)
	for _, summary := range summaries {
		if cloud, read := c.Clouds[summary.Cloud]; read {
			kept.Clouds[summary.Cloud] = cloud
		}
	}
	inUse := lists.Filter(c.SecretBackends.Value, func(backend state.SecretBackend) bool { return backends[backend.Name] })
	kept.SecretBackends = excerptOf(c.SecretBackends, inUse, "the other secret backends")
	return kept
}

// excerptOf gives part of a fact's value, or the fact itself if it has none.
func excerptOf[T any](whole state.Fact[T], part T, rest string) state.Fact[T] {
	if !whole.Known() {
		return whole
	}
	return state.Excerpt(part, rest)
}

// offeredSides holds the endpoints of the offers that a snapshot is of.
type offeredSides map[state.RelationEnd]topology.Side

func (o offeredSides) has(end state.RelationEnd) bool { return o[end].Model != nil }

func offeringModel(m state.Model) state.Model {
	kept := state.Model{
		ModelSummary: m.ModelSummary, Presence: m.Presence, Listed: m.Listed,
		SecretBackend: m.SecretBackend, IngressAllow: m.IngressAllow,
		Details:  map[string]state.Fact[state.ExternalController]{},
		Charms:   map[string]state.Fact[state.Charm]{},
		Received: map[string]state.Fact[[]state.Published]{},
		Bags:     map[string]state.Fact[[]state.Bag]{},
	}
	kept.Config = m.Config.With(state.ModelConfig{FirewallMode: m.Config.Value.FirewallMode})
	kindOnly := func(b state.Block) state.Block { return state.Block{Kind: b.Kind} }
	kept.Blocks = m.Blocks.With(lists.Map(m.Blocks.Value, kindOnly))

	status := state.Status{Applications: map[string]state.Application{}, Offers: map[string]int{}}
	offers := lists.Filter(m.Offers.Value, func(o state.Offer) bool { return slices.Contains(m.OnlyOffers, o.URL.Name) })
	offered := offeredSides{}
	for _, offer := range offers {
		copyEntry(kept.Details, m.Details, offer.URL.Name)
		copyEntry(status.Offers, m.Status.Value.Offers, offer.URL.Name)
		copyEntry(kept.Charms, m.Charms, offer.Application)
		if application, deployed := m.Status.Value.Applications[offer.Application]; deployed {
			status.Applications[offer.Application] = offeredApplication(application)
		}
		for _, endpoint := range offer.Endpoints {
			offered[state.RelationEnd{Application: offer.Application, Endpoint: endpoint.Name}] = topology.Side{
				Model: &topology.Model{Model: m}, Name: offer.Application, Endpoint: endpoint,
			}
		}
	}
	for application := range status.Applications {
		copyRelationData(kept, application, m, application, func(of state.Bag) (topology.Side, bool) {
			writer, isOffered := offered[state.RelationEnd{Application: application, Endpoint: of.Endpoint}]
			return writer, of.Own && isOffered
		})
	}
	status.Relations = unnamedRelations(m, status.Applications, offered, kept)
	kept.Status = excerptOf(m.Status, status, "the rest of model "+m.Ref.Local())
	kept.Offers = excerptOf(m.Offers, lists.Map(offers, offerForConsumers), "the other offers of "+m.Ref.Local())
	return kept
}

func copyEntry[V any](to, from map[string]V, key string) {
	if entry, found := from[key]; found {
		to[key] = entry
	}
}

// copyRelationData copies what an application was shown, under a name that may be a stand-in.
// wanted picks the bags that an offered endpoint has written, and gives that.
func copyRelationData(
	to state.Model, name string, from state.Model, application string, wanted func(state.Bag) (topology.Side, bool),
) {
	hosts, read := from.Received[application]
	if !read {
		return
	}
	shown := func(endpoint string) string {
		if name != application {
			return "unnamed"
		}
		return endpoint
	}
	kept := state.Fact[[]state.Published]{Read: hosts.Read}
	// A failed read names the unit that was asked.
	if hosts.Fault != (state.Fault{}) {
		kept.Fault = state.Fault{Kind: hosts.Fault.Kind, Message: "the relation data could not be read"}
	}
	for _, p := range hosts.Value {
		if writer, ok := wanted(state.Bag{RelationID: p.RelationID, Endpoint: p.Endpoint, Own: p.Own}); ok {
			copied := state.Published{RelationID: p.RelationID, Endpoint: shown(p.Endpoint), Own: p.Own, Unit: p.Unit}
			// An ingress makes a host of each consumer's model and application.
			copied.Host, copied.Key, copied.Field = writer.Unnamed(p)
			kept.Value = append(kept.Value, copied)
		}
	}
	to.Received[name] = kept

	var bags []state.Bag
	for _, b := range from.Bags[application].Value {
		if _, ok := wanted(b); ok {
			bags = append(bags, state.Bag{
				RelationID: b.RelationID, Endpoint: shown(b.Endpoint), Own: b.Own, OfUnits: b.OfUnits,
				SharesSecret: b.SharesSecret, AsksForSecrets: b.AsksForSecrets,
			})
		}
	}
	if len(bags) > 0 {
		to.Bags[name] = state.Know(bags)
	}
}

// offeredApplication has none of a charm's words, which often name the applications that it is related to.
func offeredApplication(a state.Application) state.Application {
	units := lists.Map(a.Units, func(u state.Unit) state.Unit {
		return state.Unit{
			Name: u.Name, Address: u.Address, Ports: u.Ports, Workload: state.Workload{Status: u.Workload.Status},
			Hook: state.Hook{
				Name: u.Hook.Name, Endpoint: u.Hook.Endpoint, Failed: u.Hook.Failed, RelationID: u.Hook.RelationID,
			},
		}
	})
	return state.Application{
		Name: a.Name, Charm: a.Charm, Dying: a.Dying, Subordinate: a.Subordinate, Exposed: a.Exposed,
		Address: a.Address, Incomplete: a.Incomplete, Units: units, Workload: state.Workload{Status: a.Workload.Status},
	}
}

// offerForConsumers has each connection, since it takes one of an endpoint's slots, but not whose it is.
func offerForConsumers(o state.Offer) state.Offer {
	connections := lists.Map(o.Connections.Value, func(c state.Connection) state.Connection {
		return state.Connection{
			Model: pseudonym(o.Model, c.Model), RelationID: c.RelationID, Endpoint: c.Endpoint, Status: c.Status,
		}
	})
	return state.Offer{
		URL: o.URL, UUID: o.UUID, Model: o.Model, Endpoints: o.Endpoints, Application: o.Application,
		Connections: o.Connections.With(connections),
	}
}

// unnamedRelations lists the relations that take a slot of an offered endpoint, or that show an ingress, with a
// stand-in for the other application. It adds to kept what the offered application wrote to each.
func unnamedRelations(
	m state.Model, applications map[string]state.Application, offered offeredSides, kept state.Model,
) []state.Relation {
	relations := map[int]state.Relation{}
	add := func(id int, near state.RelationEnd, relationInterface string, status state.RelationStatus) string {
		far := state.RelationEnd{Application: fmt.Sprintf("unnamed-r%d", id), Endpoint: "unnamed"}
		ends := []state.RelationEnd{near, far}
		relations[id] = state.Relation{ID: id, Interface: relationInterface, Ends: ends, Status: status}
		return far.Application
	}
	for _, relation := range m.Status.Value.Relations {
		for application := range applications {
			near, far, takesPart := relation.From(application)
			if !takesPart || !offered.has(near) && !catalog.Lookup(relation.Interface).Ingress {
				continue
			}
			standIn := add(relation.ID, near, relation.Interface, relation.Status)
			if offered.has(near) {
				copyRelationData(kept, standIn, m, far.Application, func(of state.Bag) (topology.Side, bool) {
					return offered[near], !of.Own && of.RelationID == relation.ID
				})
			}
		}
	}
	for _, other := range m.Offers.Value {
		for _, c := range other.Connections.Value {
			near := state.RelationEnd{Application: other.Application, Endpoint: c.Endpoint}
			_, listed := relations[c.RelationID]
			if offered.has(near) && !listed && !slices.Contains(m.OnlyOffers, other.URL.Name) {
				endpoint, _ := state.FindEndpoint(other.Endpoints, c.Endpoint)
				add(c.RelationID, near, endpoint.Interface, c.Status)
			}
		}
	}
	return lists.Map(slices.Sorted(maps.Keys(relations)), func(id int) state.Relation { return relations[id] })
}

// pseudonym stands for a consuming model in one offering model's snapshot. Only somebody
// who knows the consuming model's UUID already can tell that a connection is from there.
func pseudonym(offering, consuming juju.UUID) juju.UUID {
	sum := sha256.Sum256([]byte(offering + " " + consuming))
	return juju.UUID(fmt.Sprintf("unnamed-%x", sum[:8]))
}

// recognised gives a model's offers with the UUID of each of the consuming models in place of its pseudonym.
func recognised(offering state.Model, consuming []juju.UUID) []state.Offer {
	known := make(map[juju.UUID]juju.UUID, len(consuming))
	for _, uuid := range consuming {
		known[pseudonym(offering.UUID, uuid)] = uuid
	}
	return lists.Map(offering.Offers.Value, func(offer state.Offer) state.Offer {
		offer.Connections.Value = lists.Map(offer.Connections.Value, func(c state.Connection) state.Connection {
			if uuid, found := known[c.Model]; found {
				c.Model = uuid
			}
			return c
		})
		return offer
	})
}

// modelsWithStatus lists the models whose whole status was read, and so whose relations are known.
func modelsWithStatus(controllers map[juju.UUID]state.Controller) []juju.UUID {
	var uuids []juju.UUID
	for _, c := range controllers {
		for _, model := range c.Hosted {
			if model.Status.Complete() {
				uuids = append(uuids, model.UUID)
			}
		}
	}
	return uuids
}
