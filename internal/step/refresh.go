package step

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Refresh consumes an offer again under the same name. That rewrites the consuming controller's
// record of the offering one, which all its models share, and leaves the SAAS and its user alone.
type Refresh struct {
	Consume
	// kept lists the stored addresses that the plan expects to stay, and dropped the others.
	kept, dropped []string
	given         []string
}

// NewRefresh plans to consume again through an existing SAAS. stored and given are the
// addresses that the record has, and those that the offering controller gives today.
func NewRefresh(at Place, saas state.SAAS, stored, given []string) *Refresh {
	s := &Refresh{given: given}
	s.Consume = Consume{base: base{Place: at, change: Update}, SAAS: saas.Name, existing: &saas}
	s.kept = lists.Filter(stored, func(address string) bool { return slices.Contains(given, address) })
	s.dropped = lists.Filter(stored, func(address string) bool { return !slices.Contains(given, address) })
	return s
}

func (*Refresh) Kind() Kind {
	return Kind{Action: ActionConsume, Name: "consume again", Activity: "Refreshing records", Rank: 30}
}

// Record is equal for the steps that would write the same record.
func (s *Refresh) Record() [2]juju.UUID {
	consumer := s.Model.Controller
	key := [2]juju.UUID{consumer.UUID, s.Offering.Controller.UUID}
	// Behind one JAAS, each model may have another controller.
	if consumer.JAAS {
		key[0] = s.Model.UUID
	}
	// A consume ties only its own offering model to the record.
	if s.Offering.Controller.JAAS || !consumer.Records[s.Offering.UUID].Known() {
		key[1] = s.Offering.UUID
	}
	return key
}

// Observe says only whether the call is safe, since no model's status shows the record. So a lost call
// is sent again, which does no harm. Over a terminated SAAS it is not sent: Juju would destroy that by force.
func (s *Refresh) Observe(g *topology.Graph) Effect {
	switch effect := s.Consume.Observe(g); effect.State {
	case Done:
		return Effect{State: Pending}
	case Pending:
		return Effect{State: Conflict, Reason: raced("SAAS %s has gone from %s", s.SAAS, s.Model.Ref)}
	default:
		return effect
	}
}

// Needs has none of a first consume's needs.
func (*Refresh) Needs(*Set) []Need { return nil }

func (s *Refresh) Call(*Set) Call {
	send := func(ctx context.Context, api API) error { return s.send(ctx, api, []*Consume{&s.Consume})[0] }
	return Call{Send: alone(send), Prepare: s.prepare, Reads: ReadStatus, LookFirst: true}
}

// prepare holds the real consume details against the plan, which may have had only an estimate.
func (s *Refresh) prepare(ctx context.Context, api API) error {
	if err := s.Consume.prepare(ctx, api); err != nil {
		return err
	}
	details, err := api.ConsumeDetails(ctx, &s.Consume)
	given := details.Controller.Addresses
	lost := lists.Filter(s.kept, func(address string) bool { return !slices.Contains(given, address) })
	if err == nil && len(lost) > 0 {
		const format = "not sent: %s does not give %s, which the plan meant to keep in the record"
		return fmt.Errorf(format, s.Offering.Controller.Name, prose.List(lost))
	}
	return err
}

// Wait lasts while the SAAS still shows the old fault.
func (s *Refresh) Wait(*Set) Wait {
	return Wait{
		Judge: s.judge, Activity: "Waiting for each SAAS to reach its offer",
		Model: ReadStatus, Patience: recoveryPatience,
	}
}

func (s *Refresh) judge(look Look) Progress {
	status := look.Graph.Current(s.Model).Status
	if status.Known() && status.Value.SAAS[s.SAAS].Fault != state.SAASNoPath {
		return Progress{Stage: Reached}
	}
	return Progress{Stage: Waiting}
}

func (s *Refresh) Diff() DiffLine {
	line := s.Consume.Diff()
	line.Note = "stores the CA and addresses of " + s.Offering.Controller.Name + " again"
	if len(s.dropped) > 0 {
		line.Note = "stores " + strings.Join(s.given, ",") + " in place of " + strings.Join(s.dropped, ",")
	}
	return line
}

func (s *Refresh) Arguments() Arguments {
	arguments := s.Consume.Arguments()
	arguments.Dropped = lists.Set(s.dropped)
	return arguments
}
