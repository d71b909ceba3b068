package apply

import (
	"context"
	"fmt"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/report"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// presence is where a relation that is being removed can still be seen.
type presence int

const (
	gone presence = iota
	inConsumer
	// cutOff: it is in the consuming model, where before 4.0 it goes only on word
	// from an offering controller that cannot be reached from there.
	cutOff
	inOffer
	// unread: the consuming model did not answer.
	unread
	// unheard: it has left the consuming model, and the offering one has only just stopped answering.
	unheard
)

// presence goes by the latest reading. An offering side that cannot be read
// does not hold the consuming side back for long.
func (r *run) presence(relation *plan.Relation) presence {
	status := r.latest(relation.Model).Status
	switch {
	case !status.Known():
		return unread
	case relation.Existing != nil && slices.ContainsFunc(status.Value.Relations, func(s state.Relation) bool { return s.ID == relation.Existing.ID }):
		if relation.Model.CutOff(status.Value.SAAS[relation.SAAS.Name]) {
			return cutOff
		}
		return inConsumer
	case r.mayComeBack(relation.Offer.Model):
		return unheard
	}
	// A connection does not name its application, so they can only be counted.
	// Any that were left over before this relation was removed are not its own.
	allowed := 0
	if relation.Existing != nil {
		allowed = max(0, r.surplus(relation, relation.Model, relation.Offer.Model))
	}
	if r.surplus(relation, r.latest(relation.Model), r.latest(relation.Offer.Model)) > allowed {
		return inOffer
	}
	return gone
}

// surplus counts the offer's connections from a model beyond the relations that the model has to it.
func (r *run) surplus(relation *plan.Relation, consuming, offering *topology.Model) int {
	offer := offering.Offer(relation.Offer.URL.Name)
	if offer == nil {
		return 0
	}
	endpoint := relation.Offered.Name
	n := offer.CountFrom(consuming.UUID, endpoint)
	match := r.snapshot.MatchSAAS(consuming, relation.Offer.URL, offer)
	for _, saas := range slices.Concat(match.Ours, match.Undecided) {
		n -= consuming.Status.Value.CountOf(saas.Name, endpoint)
	}
	return n
}

func (r *run) allGone(relations []*plan.Relation) bool {
	return !slices.ContainsFunc(relations, func(relation *plan.Relation) bool { return r.presence(relation) != gone })
}

func (r *run) saasRemains(saas *plan.SAAS) bool {
	status := r.latest(saas.Model).Status
	seen, found := status.Value.SAAS[saas.Name]
	return saas.Existing != nil && (!status.Known() || found && seen.URL == saas.Existing.URL)
}

// saasKept reports whether the run chose to leave a SAAS that the plan removes.
func (r *run) saasKept(saas *plan.SAAS) bool {
	status := r.latest(saas.Model).Status
	return r.ended(saas.Step).Result == report.Skipped && status.Known() && !leaving(status.Value, saas.Name)
}

// account says what a removal has left behind, and why.
func (r *run) account(ctx context.Context) {
	for _, offer := range r.plan.Offers {
		for _, saas := range offer.SAAS {
			for _, relation := range saas.Relations {
				r.accountRelation(relation)
			}
			switch {
			case r.waiting(saas.Step):
				r.skipAfter(ctx, "its relation has not been seen to go on both sides", saas.Step)
				r.remains(r.outcome.Waited, nil, "SAAS %s stays in %s", saas.Name, saas.Model.Ref)
			case saas.Step.Pending() && r.saasRemains(saas) && !r.saasKept(saas):
				r.remains(r.outcome.Waited, nil, "SAAS %s has not been seen to leave %s", saas.Name, saas.Model.Ref)
			}
		}
		if r.waiting(offer.Step) {
			r.skipAfter(ctx, "something still uses it", offer.Step)
		}
		r.accountOffer(offer)
	}
}

func (r *run) accountRelation(relation *plan.Relation) {
	verdict := topology.Assessment{Health: topology.HealthUnknown, Confirmed: topology.NotConfirmed}
	name, model, url := relation.Step.Target(), relation.Model.Ref, relation.Offer.URL
	switch offering := r.latest(relation.Offer.Model); r.presence(relation) {
	case unread:
		status := r.latest(relation.Model).Status
		r.outcome.Unreachable = r.outcome.Unreachable || state.NoAnswer(status.Err())
		verdict.Detail = r.remains(true, nil, "cannot read %s: %s", model, status.Why())
	case inConsumer:
		fix := []string{"# a unit that cannot finish its departure hooks holds a relation in place", shell.Command("juju", "debug-log", "-m", model.String(), "--replay")}
		verdict.Detail = r.remains(r.outcome.Waited, fix, "relation %s has not been seen to leave %s", name, model)
	case cutOff:
		fix := []string{
			"# Mend the path, and it goes by itself. If the offering controller is gone for good, this ends all the SAAS's relations:",
			"# " + shell.Command("juju", "remove-saas", "-m", model.String(), relation.SAAS.Name, "--force"),
		}
		verdict.Detail = r.remains(r.outcome.Waited, fix, "relation %s cannot leave %s while %s cannot reach %s", name, model, model.Controller, url.Model.Controller)
	case inOffer:
		fix := []string{
			"# a forced removal of the offer would clear it, but would also cut off every other consumer",
			shell.Command("juju", "offers", "-m", url.Model.String(), url.Name),
		}
		verdict.Health = topology.HealthAbsent
		verdict.Detail = r.remains(r.outcome.Waited, fix, "offer %s still lists a connection from %s", url, model)
	case gone, unheard:
		verdict.Health, verdict.Confirmed = topology.HealthAbsent, topology.ConfirmedBoth
		if seen := offering.Offer(url.Name); !offering.Offers.Known() || seen != nil && !seen.Connections.Known() || offering.Status.Value.Unlisted(seen) > 0 ||
			seen == nil && !offering.Administers(offering.Controller.User) || offering.Omits(url.Name) {
			verdict.Confirmed, verdict.Detail = topology.ConfirmedConsumer, "gone on the consuming side; the offering side could not be read"
		}
	}
	r.outcome.Relations = append(r.outcome.Relations, report.RelationOutcome{Relation: relation, Assessment: verdict})
}

func (r *run) accountOffer(offer *plan.Offer) {
	offering := r.latest(offer.Model)
	seen := offering.Offer(offer.URL.Name)
	switch {
	case !offering.Offers.Known() && r.ended(offer.Step).Result != report.Done && (offer.Step != nil || !offering.Offers.Denied()):
		r.remains(true, nil, "the side of offer %s was not cleaned or confirmed: %s", offer.URL, offering.Offers.Why())
	case offer.Step == nil || r.ended(offer.Step).Result == report.Done:
	case offer.Step.Kept != "" && (seen != nil || offer.Existing == nil):
		r.remains(true, nil, "offer %s stays: %s", offer.URL, offer.Step.Kept)
	case offering.Omits(offer.URL.Name):
		r.remains(true, nil, "offer %s stays: it is in its model's status, but Juju does not list it", offer.URL)
	case seen == nil:
	case len(seen.Connections.Value) > 0:
		r.remains(r.outcome.Waited, nil, "offer %s stays: it has %s", offer.URL, prose.Count(len(seen.Connections.Value), "connection"))
	default:
		r.remains(r.outcome.Waited, nil, "offer %s stays", offer.URL)
	}
}

// remains notes something left behind, and gives the note's text. incomplete is
// false if not having waited explains it.
func (r *run) remains(incomplete bool, fix []string, format string, args ...any) string {
	cause := prose.Printable(fmt.Sprintf(format, args...))
	if !incomplete {
		fix = nil
	}
	r.outcome.Incomplete = r.outcome.Incomplete || incomplete
	if !slices.ContainsFunc(r.outcome.Remaining, func(d check.Diagnosis) bool { return d.Detail == cause }) {
		r.outcome.Remaining = append(r.outcome.Remaining, check.Diagnosis{Detail: cause, Fix: fix})
	}
	return cause
}
