package topology

import (
	"cmp"
	"net/netip"
	"slices"
	"sync"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// Model is one model with its controller.
type Model struct {
	state.Model
	Controller *Controller

	indexed func() *modelIndex
}

func newModel(read state.Model, controller *Controller) *Model {
	m := &Model{Model: read, Controller: controller}
	m.markPartialListings()
	// Nobody asks about most models, so the index waits for the first question.
	m.indexed = sync.OnceValue(m.buildIndex)
	return m
}

// Offer gives the offer of that exact name, or nil.
func (m *Model) Offer(name string) *state.Offer {
	offers := m.Offers.Value
	i, found := slices.BinarySearchFunc(offers, name, func(o state.Offer, name string) int {
		return cmp.Compare(o.URL.Name, name)
	})
	if !found {
		return nil
	}
	return &offers[i]
}

// OfferExistsUnlisted reports whether an offer exists although an admin's Offers lacks it.
// Before 4.0 one that Juju fails to describe is passed over, with no error.
func (m *Model) OfferExistsUnlisted(offer string) bool {
	_, counted := m.Status.Value.Offers[offer]
	return m.Access == juju.ModelAdmin && counted && m.Offers.Known() && m.Offer(offer) == nil
}

// OfferIsAbsent reports whether the model is sure to have no such offer.
func (m *Model) OfferIsAbsent(offer string) bool { return m.OfferPresence(offer) == state.Absent }

// Release gives the Juju that serves the model. Behind one JAAS there may be several.
func (m *Model) Release() juju.Version {
	if m.Controller.JAAS && m.Version != (juju.Version{}) {
		return m.Version
	}
	return m.Controller.Version
}

// CannotFinishRemoval reports whether a SAAS's relations may be unable to leave the model. Before
// 4.0 their remote units go only on word from the offering side.
func (m *Model) CannotFinishRemoval(saas state.SAAS) bool {
	return saas.Fault == state.SAASNoPath && catalog.RemovalNeedsOfferer(m.Release())
}

// SameController reports whether two models share a controller. One JAAS
// fronts many, so there it cannot be assumed.
func SameController(a, b *Model) bool {
	return a.Controller.UUID == b.Controller.UUID && !a.Controller.JAAS
}

// DefaultSubnets gives what a relation with no via announces as the source of an application's traffic:
// the model's egress-subnets, or else each unit's address.
func (m *Model) DefaultSubnets(application string) []netip.Prefix {
	if egress := m.Config.Value.EgressSubnets; len(egress) > 0 {
		return egress
	}
	var subnets []netip.Prefix
	for _, unit := range m.Status.Value.Applications[application].Units {
		if ip, err := netip.ParseAddr(unit.Address); err == nil {
			subnets = append(subnets, netip.PrefixFrom(ip, ip.BitLen()))
		}
	}
	return subnets
}

// MayShareSecrets is true of a release that was not read, too.
func (m *Model) MayShareSecrets() bool {
	return m.Release() == (juju.Version{}) || catalog.SharesSecrets(m.Release())
}
