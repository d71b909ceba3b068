package step

import (
	"context"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// RemoveRelation removes a relation, and waits until it has gone on both sides.
type RemoveRelation struct {
	base
	Ends

	// stored is the URL of the SAAS, and existing the relation; nil if there is none that may be removed.
	stored   juju.OfferURL
	existing *state.Relation
	// leftOver counts the connections that had outlived other relations before this one was removed.
	leftOver int
}

// NewRemoveRelation plans the removal of a relation through its SAAS. If there is no such relation, or that is
// not its SAAS, the step only waits for a connection that an earlier relation may have left.
func NewRemoveRelation(g *topology.Graph, at Place, ends Ends, through topology.Removable) *RemoveRelation {
	s := &RemoveRelation{base: base{Place: at}, Ends: ends}
	existing, found := at.Model.Between(ends.Consumer, ends.SAAS)
	if found && through.SAAS().Name == ends.SAAS.Application {
		s.stored, s.existing, s.leftOver = through.SAAS().URL, &existing, s.leftovers(g)
	}
	s.change = changeFor(s.Observe(g), Remove)
	return s
}

func (*RemoveRelation) Kind() Kind {
	return Kind{Action: ActionRelate, Name: "remove-relation", Activity: "Removing relations", Rank: 40}
}

func (s *RemoveRelation) Target() string { return s.String() }

// Observe goes by the relation's number, which unlike its ends cannot come to mean
// one made since. No status shows that a relation is dying, so it is pending until it has gone.
func (s *RemoveRelation) Observe(g *topology.Graph) Effect {
	model := g.Current(s.Model)
	relation, found := model.Between(s.Consumer, s.SAAS)
	switch {
	case !model.Status.Known():
		return Effect{State: Unknown, Reason: model.Status.Err()}
	case s.existing != nil && found && relation.ID == s.existing.ID:
		return Effect{State: Pending}
	}
	return Effect{State: Done}
}

func (s *RemoveRelation) Call(*Set) Call { return Call{Send: alone(s.send), Reads: ReadStatus} }

func (s *RemoveRelation) send(ctx context.Context, api API) error {
	err := api.Model(s.Model).RemoveRelation(ctx, s.existing.ID)
	// This refusal is the only word that the relation is on its way out.
	if state.KindOf(err) == state.Dying {
		return nil
	}
	return err
}

func (s *RemoveRelation) Wait(*Set) Wait {
	return Wait{
		Judge: s.judge, Activity: awaitingRemoval, Report: s.report,
		Model: ReadStatus, Offering: ReadStatus | ReadOffers,
	}
}

// lastSeen is where a relation that is being removed can still be seen.
type lastSeen int

const (
	// consumerUnread: the consuming model did not answer.
	consumerUnread lastSeen = iota
	inConsumer
	// cutOff: it is in the consuming model, where before 4.0 it goes only on word
	// from an offering controller that cannot be reached from there.
	cutOff
	inOffer
	gone
)

func (s *RemoveRelation) lastSeen(g *topology.Graph) lastSeen {
	model := g.Current(s.Model)
	switch effect := s.Observe(g); {
	case effect.State == Unknown:
		return consumerUnread
	case effect.State == Pending && model.CannotFinishRemoval(model.Status.Value.SAAS[s.SAAS.Application]):
		return cutOff
	case effect.State == Pending:
		return inConsumer
	case s.leftovers(g) > s.leftOver:
		return inOffer
	}
	return gone
}

func (s *RemoveRelation) leftovers(g *topology.Graph) int {
	return g.Consumption(s.Model, s.Offering, s.URL).CountLeftovers(s.SAAS.Endpoint)
}

// judge does not let an offering side that cannot be read hold the consuming side back for long.
func (s *RemoveRelation) judge(look Look) Progress {
	switch seen := s.lastSeen(look.Graph); {
	case seen == gone && !look.Outage:
		return Progress{Stage: Reached}
	case seen == cutOff && look.Elapsed >= OutagePatience:
		// It would have gone by now if the offering side had never heard of it.
		return Progress{Stage: Stuck}
	}
	return Progress{Stage: Waiting}
}

func (s *RemoveRelation) report(look Look) Report {
	health := topology.Assessment{Health: topology.HealthUnknown, Confirmed: topology.NotConfirmed}
	offering := look.Graph.Current(s.Offering)
	var notes []Note
	switch seen := s.lastSeen(look.Graph); {
	case seen == gone && s.seesConnections(offering):
		health.Health, health.Confirmed = topology.HealthAbsent, topology.ConfirmedBoth
	case seen == gone:
		health.Health, health.Confirmed = topology.HealthAbsent, topology.ConfirmedConsumer
		health.Detail = "gone on the consuming side; the offering side could not be read"
	default:
		if seen == inOffer {
			health.Health = topology.HealthAbsent
		}
		note := s.remains(look.Graph, seen)
		if look.Delivery == NotSent && (seen == inConsumer || seen == cutOff) {
			// Nothing holds it in place, so there is no hook to mend and nothing to force.
			note = Notef(Slow, "relation %s stays in %s", s.Target(), s.Model.Ref)
		}
		notes = append(notes, note)
		health.Detail = notes[0].Detail
	}
	if !offering.Offers.Known() && !offering.Offers.Denied() {
		notes = append(notes, s.offeringUnread(offering))
	}
	return Report{Health: health, Notes: notes}
}

// seesConnections reports whether a connection that is not listed cannot exist.
func (s *RemoveRelation) seesConnections(offering *topology.Model) bool {
	if offer := offering.Offer(s.URL.Name); offer != nil {
		return offer.Connections.Complete()
	}
	return offering.Offers.Known() && offering.Administers(offering.Controller.User) && !offering.OfferExistsUnlisted(s.URL.Name)
}

func (p Place) offeringUnread(offering *topology.Model) Note {
	return Notef(Incomplete, "the side of offer %s was not cleaned or confirmed: %s", p.URL, offering.Offers.Why())
}

// failedHook finds a unit whose failed hook holds the relation in place, and gives its model.
func (s *RemoveRelation) failedHook(g *topology.Graph) (topology.Assessment, juju.ModelRef) {
	link := g.Link(s.Model, s.Consumer, s.SAAS, s.URL, s.Offering)
	verdicts := []topology.Assessment{link.Assess()}
	for _, leftover := range link.Leftovers() {
		for _, connection := range leftover.Among {
			loose, _ := link.Offering.Connection(s.URL.Name, connection)
			verdicts = append(verdicts, loose.AssessUnseen())
		}
	}
	for _, verdict := range verdicts {
		switch {
		case verdict.Unit == "" || verdict.Health != topology.HealthError:
		case verdict.Offering:
			return verdict, s.URL.Model
		default:
			return verdict, s.Model.Ref
		}
	}
	return topology.Assessment{}, s.Model.Ref
}

func (s *RemoveRelation) remains(g *topology.Graph, seen lastSeen) Note {
	model, status := s.Model.Ref, g.Current(s.Model).Status
	switch hook, in := s.failedHook(g); {
	case seen == consumerUnread:
		return Notef(weightOfUnread(status.Err()), "cannot read %s: %s", model, status.Why())
	case hook.Unit != "":
		return Notef(Slow, "relation %s of %s cannot finish leaving: %s", s.Target(), model, hook.Detail).
			Fixing(command.HookLogFixes(in, hook.Unit)...)
	case seen == inConsumer:
		log := command.Advise("A unit that cannot finish its departure hooks holds a relation in place:").Run(command.DebugLog(model))
		return Notef(Slow, "relation %s may still be in %s", s.Target(), model).Fixing(log)
	case seen == cutOff:
		const format = "relation %s cannot leave %s while %s cannot reach %s"
		restore := command.Advise("Restore the connection between the controllers, and the removal finishes by itself.")
		return Notef(Slow, format, s.Target(), model, model.Controller, s.URL.Model.Controller).
			Fixing(restore, command.ForceSAASFix(model, s.SAAS.Application))
	}
	return Notef(Slow, "offer %s still lists a connection from %s", s.URL, model).
		Fixing(command.ClearLeftoversFixes(g.Consumption(s.Model, s.Offering, s.URL))...)
}

func (s *RemoveRelation) Diff() DiffLine {
	line := DiffLine{Text: s.Target()}
	switch shown := s.shownURL(s.stored); {
	case !s.Pending():
		line.Note = notThere
	case shown != s.URL:
		line.Note = "its SAAS has the URL " + shown.String()
	}
	return line
}

func (s *RemoveRelation) Shell() command.Script {
	if s.existing == nil {
		return command.Script{}
	}
	return command.Script{Commands: []command.Line{command.RemoveRelation(s.Model.Ref, s.existing.ID)}}
}

func (s *RemoveRelation) Arguments() Arguments { return s.arguments(s.existing) }
