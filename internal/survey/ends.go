package survey

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
)

// offering finds the model whose offer a SAAS stands for, and the offer's URL.
// The model is nil if no controller in the store is known to hold it, and a
// stand-in with the reason if one should and could not be read.
func (s *Survey) offering(consuming *juju.Model, saas juju.SAAS) (*juju.Model, juju.OfferURL) {
	var claims []*juju.Model
	for _, model := range s.byPath[saas.URL.Model.Name] {
		url := juju.OfferURL{Model: model.Ref, Name: saas.URL.Name}
		offer := model.Offer(url.Name)
		if !saas.URL.SamePath(url) || !slices.ContainsFunc(s.estate.MatchSAAS(consuming, url, offer).Ours, func(o juju.SAAS) bool { return o.Name == saas.Name }) {
			continue
		}
		// A connection from the consuming model's UUID outranks any nickname.
		if offer != nil && offer.CountFrom(consuming.UUID, "") > 0 {
			claims = slices.Insert(claims, 0, model)
		} else {
			claims = append(claims, model)
		}
	}
	if len(claims) > 0 {
		model := s.byUUID[claims[0].UUID]
		return model, juju.OfferURL{Model: model.Ref, Name: saas.URL.Name}
	}

	controller := s.estate.Controllers[saas.URL.Model.Controller]
	if controller == nil {
		return nil, saas.URL
	}
	err := cmp.Or(controller.Err, controller.Models.Err)
	if err == nil && controller.Superuser {
		err = fmt.Errorf("%s has no such model: it has gone or moved, or whoever consumed the offer gave that name to another controller", controller.Name)
	}
	if err == nil {
		return nil, saas.URL
	}
	standIn := &juju.Model{ModelSummary: juju.ModelSummary{Ref: saas.URL.Model}, Controller: controller}
	standIn.Offers.Err, standIn.Status.Err = err, err
	return standIn, saas.URL
}

// agreed gives what all of a link's connections say. Juju does not tell which
// application each belongs to, so where they differ nothing is known.
func agreed[T any](link juju.Link, of func(juju.Connection) T, same func(a, b T) bool) juju.Fact[T] {
	connections := link.Connections()
	if len(connections) < link.Siblings() || len(connections) == 0 ||
		slices.ContainsFunc(connections, func(c juju.Connection) bool { return !same(of(c), of(connections[0])) }) {
		return juju.Fact[T]{}
	}
	return juju.Know(of(connections[0]))
}

// consensus is what the connections of a relation and its siblings agree on.
type consensus struct {
	user      juju.Fact[string]
	announced juju.Fact[[]netip.Prefix]
}

func consensusOf(link juju.Link) consensus {
	user := agreed(link, func(c juju.Connection) string { return c.User }, juju.SameUser)
	user.Known = user.Known && user.Value != ""
	return consensus{user, agreed(link, func(c juju.Connection) []netip.Prefix { return juju.CIDRSet(c.Ingress) }, slices.Equal)}
}

// viaOf works a relation's via out from the subnets that it announces. Without
// one, those are the model's egress-subnets or else the units' own addresses.
func viaOf(consuming *juju.Model, link juju.Link, announced juju.Fact[[]netip.Prefix]) juju.Fact[[]netip.Prefix] {
	if len(announced.Value) == 0 || !consuming.Config.Known {
		return juju.Fact[[]netip.Prefix]{}
	}
	if egress := juju.CIDRSet(consuming.Config.Value.EgressSubnets); len(egress) > 0 {
		if slices.Equal(announced.Value, egress) {
			return juju.Know[[]netip.Prefix](nil)
		}
		return announced
	}
	units := consuming.Status.Value.Applications[link.Consumer.Name].Units
	own, private := 0, 0
	for _, subnet := range announced.Value {
		switch {
		case !subnet.IsSingleIP():
			return announced
		case slices.ContainsFunc(units, func(u juju.Unit) bool { return u.Address == subnet.Addr().String() }):
			own++
		case subnet.Addr().IsPrivate():
			private++
		}
	}
	switch len(announced.Value) {
	case own:
		return juju.Know[[]netip.Prefix](nil)
	case own + private:
		// A machine may have a private address that its status does not show.
		return juju.Fact[[]netip.Prefix]{}
	}
	return announced
}
