package oracle

import (
	"cmp"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox"
)

// Truth is the sandbox's state, with each SAAS and relation traced to its offer by UUID.
type Truth struct {
	sandbox.State
	// Relations is in a fixed order.
	Relations []Relation
	offers    map[string]Offer
}

// Relation is a cross-model relation as its consuming model has it.
type Relation struct {
	Link
	sandbox.RelatedState
	Key, SAAS, User string
}

// Works reports whether nothing is wrong with the relation within Juju.
func (r Relation) Works() bool { return r.Registered && r.Fault == "" && !r.Dying }

// Suspended reports whether the relation is suspended, or on its way there.
func (r Relation) Suspended() bool { return isSuspended(r.Status) }

func isSuspended(status string) bool { return strings.HasPrefix(status, "suspend") }

// TruthOf traces a state. It takes every consumer to be a requirer, whose end comes first in a relation's key.
func TruthOf(state sandbox.State) Truth {
	t := Truth{State: state, offers: map[string]Offer{}}
	for name, model := range state.Models {
		for offerName, offer := range model.Offers {
			t.offers[offer.UUID] = Offer{name, offerName}
		}
	}
	for name, model := range state.Models {
		for key, related := range model.Relations {
			requirer, provider, _ := strings.Cut(key, " ")
			application, endpoint, _ := strings.Cut(requirer, ":")
			saasName, _, _ := strings.Cut(provider, ":")
			if saas, crosses := model.SAAS[saasName]; crosses {
				link := Link{name, application, endpoint, t.offers[saas.OfferUUID]}
				t.Relations = append(t.Relations, Relation{link, related, key, saasName, saas.User})
			}
		}
	}
	slices.SortFunc(t.Relations, func(a, b Relation) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(a.Key, b.Key))
	})
	return t
}

// Find gives the relation that joins a link's ends.
func (t Truth) Find(link Link) (Relation, bool) {
	return t.first(func(r Relation) bool { return r.Link == link })
}

// same gives a relation as it is now, unless it has gone or was made anew.
func (t Truth) same(was Relation) (Relation, bool) {
	return t.first(func(r Relation) bool { return r.Model == was.Model && r.ID == was.ID })
}

func (t Truth) first(matches func(Relation) bool) (Relation, bool) {
	if i := slices.IndexFunc(t.Relations, matches); i >= 0 {
		return t.Relations[i], true
	}
	return Relation{}, false
}

// Offered gives an offer's state.
func (t Truth) Offered(o Offer) (sandbox.OfferState, bool) {
	offer, found := t.Models[o.Model].Offers[o.Name]
	return offer, found
}

// connection gives an offer's connection by its id.
func (t Truth) connection(o Offer, id int) (sandbox.ConnectionState, bool) {
	offer, _ := t.Offered(o)
	if i := slices.IndexFunc(offer.Connections, func(c sandbox.ConnectionState) bool { return c.ID == id }); i >= 0 {
		return offer.Connections[i], true
	}
	return sandbox.ConnectionState{}, false
}

// owner gives the relation behind one of an offer's connections. A leftover has none.
func (t Truth) owner(o Offer, id int) (Relation, bool) {
	return t.first(func(r Relation) bool { return r.Offer == o && r.Registered && r.Connection == id })
}

func (t Truth) level(g Grant) string {
	offer, _ := t.Offered(g.Offer)
	return offer.Grants[g.User]
}
