package step

import (
	"context"
	"net/netip"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// steadyTime is how long a new relation must stay healthy. One look can fall between two of its hooks.
const steadyTime = 2 * time.Second

// Ends are a relation's two ends in the consuming model.
type Ends struct {
	Consumer, SAAS state.RelationEnd
}

// String leaves out an endpoint that is not known, as in a removal that finds no relation.
func (e Ends) String() string {
	consumer := e.Consumer.Application + labelled(":", e.Consumer.Endpoint)
	return consumer + " " + e.SAAS.Application + labelled(":", e.SAAS.Endpoint)
}

func (e Ends) arguments(existing *state.Relation) Arguments {
	arguments := Arguments{
		Application: e.Consumer.Application, Endpoint: e.Consumer.Endpoint,
		SAAS: e.SAAS.Application, OfferEndpoint: e.SAAS.Endpoint,
	}
	if existing != nil {
		arguments.RelationID = new(existing.ID)
	}
	return arguments
}

// Relate adds a relation, and confirms it whether it is new or not.
type Relate struct {
	base
	Ends
	Via []netip.Prefix

	planned  *topology.Graph
	existing *state.Relation
	// recovering says that other steps mend a fault of the relation, which may show for a while longer.
	recovering bool
}

// NewRelate plans a relation. One on a terminated SAAS does not count: the plan must remove that first.
func NewRelate(g *topology.Graph, at Place, ends Ends, via []netip.Prefix) *Relate {
	s := &Relate{base: base{Place: at}, Ends: ends, Via: via, planned: g}
	s.change = changeFor(s.Observe(g), Create)
	if !s.Pending() {
		existing, _ := at.Model.Between(ends.Consumer, ends.SAAS)
		s.existing = &existing
	}
	return s
}

func (*Relate) Kind() Kind {
	return Kind{Action: ActionRelate, Name: "relate", Activity: "Relating", Rank: 50}
}

func (s *Relate) Target() string { return s.String() }

// Link gives the relation as a graph has it.
func (s *Relate) Link(g *topology.Graph) *topology.Link {
	return g.Link(s.Model, s.Consumer, s.SAAS, s.URL, s.Offering)
}

func (s *Relate) Observe(g *topology.Graph) Effect {
	model := g.Current(s.Model)
	_, found := model.Between(s.Consumer, s.SAAS)
	switch saas := model.Status.Value.SAAS[s.SAAS.Application]; {
	case !model.Status.Known():
		return Effect{State: Unknown, Reason: model.Status.Err()}
	case saas.Fault == state.SAASTerminated:
		return Effect{State: Conflict, Reason: SAASError{saas}}
	case found:
		return Effect{State: Done}
	}
	return Effect{State: Pending}
}

func (s *Relate) Needs(set *Set) []Need {
	var needs []Need
	for _, offer := range ofOffer[*Offer](set, s.URL) {
		optional := !offer.brings(s.SAAS.Endpoint)
		needs = append(needs, Need{Step: offer, Unmet: "the endpoint was not offered", Optional: optional})
	}
	for _, consume := range ofSAAS[*Consume](set, s.Model, s.SAAS.Application) {
		optional := consume.change == Update && !slices.Contains(consume.Added, s.SAAS.Endpoint)
		needs = append(needs, Need{Step: consume, Unmet: "the offer was not consumed", Optional: optional})
	}
	return needs
}

// Call has no Undo, since a relation's departure hooks can destroy data.
func (s *Relate) Call(*Set) Call { return Call{Send: alone(s.send), Reads: ReadStatus} }

func (s *Relate) send(ctx context.Context, api API) error {
	return api.Model(s.Model).Relate(ctx, s.Consumer, s.SAAS, s.Via)
}

func (s *Relate) Wait(set *Set) Wait {
	// Only a new SAAS takes the user asked for.
	user := ""
	for _, consume := range ofSAAS[*Consume](set, s.Model, s.SAAS.Application) {
		if consume.change == Create {
			user = consume.User
		}
	}
	return Wait{
		Judge:    func(look Look) Progress { return s.judge(look, user) },
		Activity: "Confirming each relation from both sides",
		Model:    ReadStatus,
		Offering: ReadStatus | ReadOffers,
		Confirms: true,
		Report:   func(look Look) Report { return Report{Health: s.health(look, user), Notes: s.doubts(look, user)} },
	}
}

// established reports whether the relation was joined when the run began, and so needs only one good look.
func (s *Relate) established() bool {
	return s.existing != nil && s.existing.Status == state.Joined && !s.recovering
}

func (s *Relate) judge(look Look, user string) Progress {
	link := s.Link(look.Graph)
	if err := s.madeOtherwise(link, look.Delivery, user); err != nil {
		return failed(err)
	}
	switch verdict := link.Assess(); {
	case verdict.Health == topology.HealthOK && s.established():
		return Progress{Stage: Reached}
	case verdict.Health == topology.HealthOK:
		return Progress{Stage: Reached, Steady: steadyTime}
	case verdict.Health == topology.HealthAbsent:
		return Progress{Stage: Stuck, Steady: steadyTime}
	case s.recovering && mayRecover(link, verdict, look.Elapsed):
		return Progress{Stage: Waiting}
	case verdict.Settled():
		return Progress{Stage: Stuck}
	}
	return Progress{Stage: Waiting}
}

// madeOtherwise finds that someone else's SAAS or relation got there first. Juju
// keeps the user of the first consume, and the via of the first relation.
func (s *Relate) madeOtherwise(link *topology.Link, delivery Delivery, user string) error {
	if !s.Pending() {
		return nil
	}
	if shown := link.User(); user != "" && shown.Known() && !juju.SameUser(shown.Value, user) {
		const format = "someone else consumed %s first: SAAS %s acts for %s, not for %s"
		return raced(format, s.URL, s.SAAS.Application, shown.Value, user)
	}
	shown := link.Announced()
	if len(s.Via) > 0 && delivery != Accepted && shown.Known() && !slices.Equal(shown.Value, lists.CIDRSet(s.Via)) {
		return raced("someone else made the relation first: it announces %s, not %s", cidrs(shown.Value), cidrs(s.Via))
	}
	return nil
}

// doubts tells of a relation that someone else made, where Juju does not show how.
func (s *Relate) doubts(look Look, user string) []Note {
	if look.Delivery != Found {
		return nil
	}
	link := s.Link(look.Graph)
	var unseen []string
	if len(s.Via) > 0 && !link.Announced().Known() {
		unseen = append(unseen, "via "+cidrs(s.Via))
	}
	if user != "" && !link.User().Known() {
		unseen = append(unseen, "for "+user)
	}
	if len(unseen) == 0 {
		return nil
	}
	const format = "someone else made relation %s first, and nothing shows that it is %s"
	note := Notef(Doubt, format, s.Target(), strings.Join(unseen, " and "))
	ask := command.Advise("Ask who else is changing %s.", s.Model.Ref)
	return []Note{note.Because("Juju keeps the via and the user with which a relation was first made.", ask)}
}

func (s *Relate) health(look Look, user string) topology.Assessment {
	joining := func(detail string) topology.Assessment {
		return topology.Unhealthy(topology.HealthJoining, topology.CauseNotJoined, "%s", detail)
	}
	switch {
	case look.Delivery == Unanswered:
		return topology.Unhealthy(topology.HealthUnknown, topology.CauseUnread, "the call to add it got no reply")
	case !look.Judged && look.Delivery.Effective():
		return joining("added, and not confirmed")
	case !look.Judged:
		return s.Link(s.planned).Assess()
	}
	link := s.Link(look.Graph)
	verdict := link.Assess()
	if err := s.madeOtherwise(link, look.Delivery, user); err != nil {
		verdict.Confirmed, verdict.Detail = topology.NotConfirmed, prose.Printable(err.Error())
		return verdict
	}
	if verdict.Health == topology.HealthOK && !look.Reached && !s.established() {
		return joining("it looks healthy, but the wait ended before that could be confirmed")
	}
	// With no word from the offering side, "joining" would blame the relation for a controller's silence.
	for _, err := range []error{link.Offering.Offers.Err(), link.Offering.Status.Err()} {
		if verdict.Health == topology.HealthJoining && state.NoAnswer(err) {
			const format = "cannot read %s: %s"
			return topology.Unhealthy(topology.HealthUnknown, topology.CauseUnread, format, s.URL.Model, err)
		}
	}
	return verdict
}

func cidrs(subnets []netip.Prefix) string { return strings.Join(lists.Strings(subnets), ",") }

func (s *Relate) Diff() DiffLine { return DiffLine{Text: s.Target() + labelled(" via ", cidrs(s.Via))} }

// Shell uses relate, which every release since 2.9 knows, if only as an alias of integrate.
func (s *Relate) Shell() command.Script {
	var script command.Script
	line := command.InModel(s.Model.Ref, "relate", s.Consumer.String(), s.SAAS.String())
	if len(s.Via) > 0 {
		// A Juju 2 client takes --via only beside a URL with no endpoint, which it consumes under the offer's own name.
		switch juju2 := !catalog.TakesViaWithSAASName(s.Model.Release()); {
		case juju2 && s.SAAS.Application == s.URL.Name:
			line = command.InModel(s.Model.Ref, "relate", s.Consumer.String(), s.URL.String())
		case juju2:
			script.Advice = "A Juju 2 client refuses this: it takes --via only for a SAAS that is named as its offer."
		}
		line = append(line, "--via", cidrs(s.Via))
	}
	script.Commands = []command.Line{line}
	return script
}

func (s *Relate) Arguments() Arguments {
	arguments := s.arguments(s.existing)
	arguments.Via = lists.Strings(s.Via)
	return arguments
}

// recoveryPatience is how long a fault may still show after it has been mended.
// The consuming controller notices only when its worker next starts.
const recoveryPatience = 90 * time.Second

// NewRecovery plans no change. It confirms an existing relation whose fault the plan's other steps mend.
func NewRecovery(g *topology.Graph, at Place, ends Ends) *Relate {
	s := NewRelate(g, at, ends, nil)
	s.recovering = true
	return s
}

// mayRecover reports whether a relation's fault is one that outlasts its cause for a while.
func mayRecover(link *topology.Link, verdict topology.Assessment, elapsed time.Duration) bool {
	if elapsed >= recoveryPatience {
		return false
	}
	switch verdict.Cause {
	case topology.CauseNoPath, topology.CauseRefused:
		return true
	case topology.CauseSuspended:
		return slices.ContainsFunc(link.Connections(), func(c state.Connection) bool { return !c.Status.IsSuspended() })
	default:
		return false
	}
}
