package check

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// route is the way from a consuming controller to an offering one. Only the
// consuming controller ever dials.
type route struct {
	from, to   *topology.Controller
	relations  []*plan.Relation
	advertised topology.Advertised
	addresses  []address
	place      placement
	// live says that the consuming controller is connected now, by whatever address.
	live bool
}

// address is one advertised address with all that is known of it.
type address struct {
	text  string
	class state.AddressClass
	dial  state.Dial
	probe state.Fact[state.Dial]
	// unverifiable: a bare IP with no CA certificate can never pass TLS.
	unverifiable bool
	// mirrored: from the consuming controller this address leads to itself, so an answer proves nothing.
	mirrored bool
}

// placement is where something runs, relative to a Kubernetes cluster.
type placement int

const (
	outside placement = iota
	perhapsInside
	inside
)

// outlook is how good an address is from the consuming controller, worst first.
type outlook int

const (
	unusable outlook = iota
	// doubtful: a cluster address, and the consumer may or may not be in that cluster.
	doubtful
	// silent: ordinary, but it did not answer the laptop.
	silent
	untried
	// local: of a class that works because both controllers are in one place.
	local
	answered
	probed
)

func findRoutes(relations []*plan.Relation) []*route {
	type ends struct {
		from, to *topology.Controller
		// Behind one JAAS each model may have another controller.
		model *topology.Model
	}
	crossing := lists.Filter(relations, func(r *plan.Relation) bool { return !topology.SameController(r.Model, r.Offer.Model) })
	// Real details of any offer outrank an estimate for the whole controller.
	advertised := map[ends]topology.Advertised{}
	offering := func(r *plan.Relation) ends {
		if r.Offer.Model.Controller.JAAS {
			return ends{to: r.Offer.Model.Controller, model: r.Offer.Model}
		}
		return ends{to: r.Offer.Model.Controller}
	}
	for model, group := range lists.GroupBy(crossing, offeringModel) {
		if have, found := advertised[offering(group[0])]; !found || have.Estimate {
			advertised[offering(group[0])] = model.Advertised(group[0].Offer.URL.Name)
		}
	}
	var routes []*route
	for _, group := range lists.GroupBy(crossing, func(r *plan.Relation) ends {
		key := offering(r)
		key.from = r.Model.Controller
		return key
	}) {
		routes = append(routes, newRoute(group, advertised[offering(group[0])]))
	}
	return routes
}

func newRoute(relations []*plan.Relation, advertised topology.Advertised) *route {
	r := between(relations[0].Model, relations[0].Offer.Model, advertised)
	r.relations, r.live = relations, connected(relations)
	return r
}

// between gives the route between two models' controllers, without its relations.
func between(consuming, offering *topology.Model, advertised topology.Advertised) *route {
	r := &route{from: consuming.Controller, to: offering.Controller, advertised: advertised}
	r.place = r.placement()
	for _, text := range advertised.Addresses {
		a := address{text: text, class: r.to.Class(text, advertised.Addresses), dial: r.to.Dials[text], probe: r.from.Probes[text]}
		_, err := netip.ParseAddr(state.HostOf(text))
		a.unverifiable = err == nil && !advertised.Estimate && advertised.CACert == ""
		a.mirrored = r.mirrors(a)
		r.addresses = append(r.addresses, a)
	}
	// Juju's order varies between calls on some releases.
	slices.SortFunc(r.addresses, func(a, b address) int { return cmp.Compare(a.text, b.text) })
	return r
}

func (r *route) placement() placement {
	ours, theirs := r.from.Cluster(), r.to.Cluster()
	_, seen := r.from.OwnSummary()
	machines := slices.ContainsFunc(r.from.Models.Value, func(m state.ModelSummary) bool { return !m.Kubernetes })
	switch {
	case ours != "" && ours == theirs:
		return inside
	case ours != "" && theirs != "":
		return outside
	// A user who cannot see the controller's own model learns only that one with machine models runs on machines.
	case r.from.JAAS, r.from.OnKubernetes(nil), !seen && r.from.Provider == "" && !machines:
		return perhapsInside
	}
	return outside
}

func (r *route) mirrors(a address) bool {
	_, port, _ := net.SplitHostPort(a.text)
	return slices.ContainsFunc(r.from.Addresses, func(own state.Address) bool {
		return own.String() == a.text || a.class == state.Loopback && strconv.Itoa(own.Port) == port
	})
}

// oneHost reports whether the consuming controller, too, has nothing but loopback.
func (r *route) oneHost() bool {
	return len(r.from.Addresses) > 0 && !slices.ContainsFunc(r.from.Addresses, func(a state.Address) bool { return state.ClassOfHost(a.Host) != state.Loopback })
}

// connected looks for a connection from the consuming controller that nothing contradicts.
func connected(relations []*plan.Relation) bool {
	live := false
	for saas := range lists.GroupBy(relations, saasOf) {
		if saas.Existing != nil && saas.Existing.Fault == state.SAASNoPath {
			return false
		}
		live = live || saas.Existing != nil && saas.Existing.Fault == state.SAASSound
	}
	from := relations[0].Model.Controller
	hosted := map[juju.UUID]bool{}
	for _, model := range from.Models.Value {
		// A JAAS's other models may be on other controllers.
		hosted[model.UUID] = !from.JAAS || model.UUID == relations[0].Model.UUID
	}
	for model := range lists.GroupBy(relations, offeringModel) {
		for _, offer := range model.Offers.Value {
			live = live || slices.ContainsFunc(offer.Connections.Value, func(c state.Connection) bool { return c.Status == state.Joined && hosted[c.Model] })
		}
	}
	return live
}

func (a address) inCluster() bool { return a.class == state.ClusterName || a.class == state.ClusterIP }

// ownIP: both controllers have it, as with a container bridge's default address, so it may answer the laptop and yet lead nowhere.
func (a address) ownIP() bool {
	_, err := netip.ParseAddr(state.HostOf(a.text))
	return err == nil && a.mirrored && a.class == state.Ordinary
}

func (a address) probeFailed() bool { return a.probe.Known() && a.probe.Value.Stage != state.DialOK }

func (r *route) outlook(a address) outlook {
	switch {
	case a.unverifiable, a.ownIP():
		return unusable
	// The probe dials directly, so its failure says nothing of a path through a proxy.
	case a.probeFailed() && !r.proxied(a):
		return unusable
	case a.probe.Known() && !a.probeFailed() && !a.mirrored:
		return probed
	}
	switch a.class {
	case state.Ordinary:
		return [...]outlook{0: untried, state.DialNoName: silent, state.DialRefused: silent, state.DialSilent: silent, state.DialWrongPeer: silent, state.DialOK: answered}[a.dial.Stage]
	case state.ClusterName, state.ClusterIP:
		return [...]outlook{outside: unusable, perhapsInside: doubtful, inside: local}[r.place]
	case state.Loopback:
		if r.oneHost() {
			return local
		}
	case state.Unqualified:
	}
	return unusable
}

// best gives the outlook of the best address, and the addresses that have it.
func (r *route) best() (outlook, []address) {
	best := unusable
	for _, a := range r.addresses {
		best = max(best, r.outlook(a))
	}
	return best, lists.Filter(r.addresses, func(a address) bool { return r.outlook(a) == best })
}

func (r *route) proxied(a address) bool {
	if r.from.Own == nil {
		return false
	}
	_, proxied := proxyFor(r.from.Own.Config.Value, a.text)
	return proxied
}

// evidence says what a failure rests on.
func (r *route) evidence() Evidence {
	if slices.ContainsFunc(r.addresses, address.probeFailed) {
		return ByConsumer
	}
	return ByClass
}

// describe says what each address is, and what came of trying it.
func (r *route) describe() string {
	return prose.List(lists.Map(r.addresses, func(a address) string {
		switch {
		case a.unverifiable:
			return a.text + " (an IP address, with no CA certificate)"
		case a.ownIP():
			return a.text + " (the consuming controller's own address too)"
		case a.probeFailed():
			return fmt.Sprintf("%s (%s)", a.text, dialFault(a.probe.Value))
		case a.class != state.Ordinary:
			return fmt.Sprintf("%s (%s)", a.text, a.class)
		case a.dial.Stage != 0 && a.dial.Stage != state.DialOK:
			return fmt.Sprintf("%s (%s)", a.text, dialFault(a.dial))
		}
		return a.text
	}))
}

func dialFault(d state.Dial) string {
	switch d.Stage {
	case state.DialNoName:
		return "the name does not resolve"
	case state.DialRefused:
		return "connection refused"
	case state.DialWrongPeer:
		return "answers with another certificate"
	default:
		return "no answer"
	}
}

// estimated marks a verdict that rests on the login's addresses.
func (r *route) estimated() string {
	if r.advertised.Estimate {
		return "; this is an estimate, which apply checks again before it consumes"
	}
	return ""
}

// verdict is a finding on one route whose words leave out the consuming
// controller, so that all that share a cause can share one finding.
type verdict struct {
	Finding
	route *route
	// words completes Detail, given the consuming controllers.
	words func(from string) string
}

func (j *judge) reportRoutes(verdicts []verdict) {
	for _, group := range lists.GroupBy(verdicts, func(v verdict) cause { return cause{v.Status, v.Subject, v.words("")} }) {
		f := group[0].Finding
		f.Detail = group[0].words(listOf(group, func(v verdict) string { return v.route.from.Name }))
		for _, v := range group {
			j.report(f, on(v.route.relations...)...)
		}
	}
}

// storedFor gives what the consuming controller has stored about the offering
// one. The record is per controller, so any of its models shows it.
func storedFor(from *topology.Controller, offering *topology.Model) state.Fact[state.ExternalController] {
	own := from.Records[offering.UUID]
	if own.Known() || offering.Controller.JAAS {
		return own
	}
	hosted := map[juju.UUID]bool{}
	for _, model := range offering.Controller.Models.Value {
		hosted[model.UUID] = true
	}
	for _, model := range slices.Sorted(maps.Keys(from.Records)) {
		if record := from.Records[model]; record.Known() && hosted[model] {
			return record
		}
	}
	return own
}
