package apply

// Two moves of one consumer can overlap. Juju accepts the removal of a relation that is already on its way out,
// and no read shows that it is, so each move takes the removal for its own. What does show is the other move's
// SAAS, which it consumed before it removed anything, and later its relation.

import (
	"slices"
	"time"

	"juju-xrel/internal/command"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// turnTime lets a move that has the earlier turn see the old relation gone, and relate.
const turnTime = slowPause + time.Second

// handover is a move's removal of a relation, with the relation that is to take its place.
type handover struct {
	next *step.Relate
	// own has the SAASes of the consumer's model that the plan has a step for.
	own map[string]bool
	// before is the consuming model as it was last read before the removal was sent.
	before *topology.Model
}

// beginHandovers is called for a task that is about to be sent.
func (r *run) beginHandovers(removal *task) {
	for _, dependent := range removal.dependents {
		next, relates := dependent.step.(*step.Relate)
		if relates && slices.ContainsFunc(dependent.needs, func(n need) bool { return n.task == removal && n.ByThisRun }) {
			h := &handover{next: next, own: r.ownSAASes(next.Model), before: r.readings.graph().Current(next.Model)}
			removal.handover, dependent.handover = h, h
		}
	}
}

func (r *run) ownSAASes(model *topology.Model) map[string]bool {
	own := map[string]bool{}
	for _, t := range r.tasks {
		if t.model() == model {
			own[t.step.Arguments().SAAS] = true
		}
	}
	return own
}

// turn is how long the old relation must have been gone before this run relates. Two moves that see each other's
// SAAS get different turns: the one that consumed first has the earlier, and names settle a tie.
func (h *handover) turn(graph *topology.Graph) time.Duration {
	model, own := graph.Current(h.next.Model), h.next.SAAS.Application
	endpoints := h.next.Model.Charms[h.next.Consumer.Application].Value.Endpoints
	turns := 0
	for name, saas := range model.Status.Value.SAAS {
		fits := len(plan.Pairs(endpoints, h.next.Consumer.Endpoint, saas.Endpoints)) > 0
		if h.own[name] || !fits || len(model.RelationsOf(name, "")) > 0 {
			continue
		}
		behind := 0
		if _, cameFirst := h.next.Model.Status.Value.SAAS[name]; cameFirst {
			behind += 2
		}
		if name < own {
			behind++
		}
		turns = max(turns, behind)
	}
	return time.Duration(turns) * turnTime
}

// rivals names the far ends of the relations that someone else has given the consumer's endpoint since the removal.
func (h *handover) rivals(graph *topology.Graph) []string {
	consumer := h.next.Consumer
	var rivals []string
	for _, relation := range graph.Current(h.next.Model).RelationsOf(consumer.Application, consumer.Endpoint) {
		_, far, _ := relation.From(consumer.Application)
		if _, hadIt := h.before.Between(consumer, far); !hadIt && !h.own[far.Application] {
			rivals = append(rivals, far.String())
		}
	}
	return rivals
}

// rivalNotes tells of a consumer that someone else related while this run was moving it.
func (h *handover) rivalNotes(graph *topology.Graph) []step.Note {
	rivals := h.rivals(graph)
	if len(rivals) == 0 {
		return nil
	}
	model := h.next.Model.Ref
	status := command.Advise("Ask who else is changing that model. This shows what it has now:").
		Run(command.Xrel("status", model.String()))
	const format = "someone else related %s of %s to %s during the move"
	note := step.Notef(step.Incomplete, format, h.next.Consumer, model, prose.List(rivals))
	return []step.Note{note.Because("Two moves may have overlapped.", status)}
}
