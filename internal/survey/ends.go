package survey

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// offering finds the model whose offer a SAAS stands for, and the offer's URL.
// The model is nil if no controller in the store is known to hold it, and a
// stand-in with the reason if one should and could not be read.
func (s *Survey) offering(consuming *topology.Model, saas state.SAAS) (*topology.Model, juju.OfferURL) {
	var claims []*topology.Model
	for _, model := range s.byPath[saas.URL.Model.Name] {
		url := juju.OfferURL{Model: model.Ref, Name: saas.URL.Name}
		offer := model.Offer(url.Name)
		if !saas.URL.SamePath(url) || !slices.ContainsFunc(s.estate.MatchSAAS(consuming, url, offer).Ours, func(o state.SAAS) bool { return o.Name == saas.Name }) {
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
	err := cmp.Or(controller.Err(), controller.Models.Err())
	if err == nil && controller.Superuser {
		err = fmt.Errorf("%s has no such model: it has gone or moved, or whoever consumed the offer gave that name to another controller", controller.Name)
	}
	if err == nil {
		return nil, saas.URL
	}
	standIn := topology.StandIn(controller, saas.URL.Model, err)
	standIn.Status = state.Missing[state.Status](err)
	return standIn, saas.URL
}

// namesake finds an offer in the store that an unplaced SAAS may stand for,
// although it lists too few connections from the model. Then the relation may be dead.
func (s *Survey) namesake(consuming *topology.Model, saas state.SAAS) *state.Offer {
	for _, model := range s.byPath[saas.URL.Model.Name] {
		offer := model.Offer(saas.URL.Name)
		if offer == nil || !offer.Connections.Known() || state.KindOf(consuming.Controller.Records[model.UUID].Err()) == state.NotFound {
			continue
		}
		match, relations := s.estate.MatchSAAS(consuming, offer.URL, offer), 0
		for _, other := range match.Undecided {
			relations += consuming.Status.Value.CountOf(other.Name, "")
		}
		// A model rarely consumes one offer twice, so beside a SAAS known to be this offer's, ours is another's.
		if len(match.Ours) == 0 && offer.CountFrom(consuming.UUID, "") < relations && slices.ContainsFunc(match.Undecided, func(o state.SAAS) bool { return o.Name == saas.Name }) {
			return offer
		}
	}
	return nil
}

// doubt withdraws the ok from a relation that may be with that offer.
func (r *Relation) doubt(offer *state.Offer) {
	r.Assessment = topology.Unhealthy(topology.HealthUnknown, topology.CauseUnread,
		"SAAS %s may stand for %s, which lists too few connections from %s", r.SAAS.Application, offer.URL, r.Consumer.Model)
	r.Diagnosis = check.Diagnosis{
		Detail: r.Detail + ". If it does, the relation is known to the consuming side only. Its URL has someone else's name for the controller.",
		Fix: []string{
			"# If that is another controller, register it with this client. If it is this one, this says more and changes nothing:",
			shell.Command("juju-xrel", "plan", offer.URL.String()+":"+r.SAAS.Endpoint, r.Consumer.String(), "--saas", r.SAAS.Application),
		},
	}
}

// agreed gives what all the connections say, if there is one for each relation.
// Juju does not tell which application each belongs to, so where they differ nothing is known.
func agreed[T any](connections []state.Connection, relations int, of func(state.Connection) T, same func(a, b T) bool) state.Fact[T] {
	if len(connections) < relations || len(connections) == 0 ||
		slices.ContainsFunc(connections, func(c state.Connection) bool { return !same(of(c), of(connections[0])) }) {
		return state.Fact[T]{}
	}
	return state.Know(of(connections[0]))
}

// consensus is what the connections of a relation and its siblings show.
type consensus struct {
	user state.Fact[string]
	// plain holds the applications that a connection gives away by announcing just their units' addresses.
	plain map[string]bool
	// announced is what the other connections agree on.
	announced state.Fact[[]netip.Prefix]
}

func consensusOf(consuming *topology.Model, link topology.Link) consensus {
	connections, relations := link.Connections(), link.Siblings()
	c := consensus{user: agreed(connections, relations, func(c state.Connection) string { return c.User }, juju.SameUser), plain: map[string]bool{}}
	if c.user.Value == "" {
		c.user = state.Fact[string]{}
	}
	var owners map[netip.Prefix]string
	if config := consuming.Config; config.Known() && len(config.Value.EgressSubnets) == 0 {
		owners = soleOwners(link)
	}
	rest := slices.DeleteFunc(connections, func(connection state.Connection) bool {
		if len(connection.Ingress) == 0 {
			return false
		}
		owner := owners[connection.Ingress[0]]
		if owner == "" || c.plain[owner] || slices.ContainsFunc(connection.Ingress, func(p netip.Prefix) bool { return owners[p] != owner }) {
			return false
		}
		c.plain[owner] = true
		return true
	})
	c.announced = agreed(rest, relations-len(c.plain), func(c state.Connection) []netip.Prefix { return lists.CIDRSet(c.Ingress) }, slices.Equal)
	return c
}

// soleOwners maps each unit address of a link's siblings to its application,
// or to nothing where several of the relations could announce it.
func soleOwners(link topology.Link) map[netip.Prefix]string {
	status, owners := link.Consuming.Value, map[netip.Prefix]string{}
	relations := status.RelationsOf(link.SAAS.Application, link.SAAS.Endpoint)
	if len(relations) != link.Siblings() {
		return nil // the offer is consumed twice
	}
	claimed := map[netip.Prefix]int{}
	for _, relation := range relations {
		_, near, _ := relation.From(link.SAAS.Application)
		for _, unit := range status.Applications[near.Application].Units {
			ip, err := netip.ParseAddr(unit.Address)
			if err != nil {
				continue
			}
			address := netip.PrefixFrom(ip, ip.BitLen())
			if by, taken := claimed[address]; !taken {
				claimed[address], owners[address] = relation.ID, near.Application
			} else if by != relation.ID {
				owners[address] = ""
			}
		}
	}
	return owners
}

// viaOf works a relation's via out from the subnets that it announces. Without
// one, those are the model's egress-subnets or else the units' own addresses.
func viaOf(consuming *topology.Model, link topology.Link, shown consensus) state.Fact[[]netip.Prefix] {
	announced := shown.announced
	if shown.plain[link.Consumer.Name] {
		return state.Know[[]netip.Prefix](nil)
	}
	if len(announced.Value) == 0 || !consuming.Config.Known() {
		return state.Fact[[]netip.Prefix]{}
	}
	if egress := lists.CIDRSet(consuming.Config.Value.EgressSubnets); len(egress) > 0 {
		if slices.Equal(announced.Value, egress) {
			return state.Know[[]netip.Prefix](nil)
		}
		return announced
	}
	units := consuming.Status.Value.Applications[link.Consumer.Name].Units
	own, private := 0, 0
	for _, subnet := range announced.Value {
		switch {
		case !subnet.IsSingleIP():
			return announced
		case slices.ContainsFunc(units, func(u state.Unit) bool { return u.Address == subnet.Addr().String() }):
			own++
		case subnet.Addr().IsPrivate():
			private++
		}
	}
	switch len(announced.Value) {
	case own:
		return state.Know[[]netip.Prefix](nil)
	case own + private:
		// A machine may have a private address that its status does not show.
		return state.Fact[[]netip.Prefix]{}
	}
	return announced
}
