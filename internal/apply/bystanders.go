package apply

// A run ends by reading again what it has made and what it could have disturbed. A confirmation may be minutes
// old by then, and Juju has ways of breaking one relation when another is changed.

import (
	"cmp"
	"context"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// bystanders are the relations that worked when the run began, and that it did not ask to change.
type bystanders struct {
	links []*topology.Link
	// connections are those of which only the offering end was read.
	connections []topology.LooseConnection
}

// nameInModel is an application, a SAAS or an offer in a model.
type nameInModel struct {
	model *topology.Model
	name  string
}

// findBystanders goes by the steps that were sent, and the graph that they were planned from.
func (r *run) findBystanders(planned *topology.Graph) bystanders {
	var consumers, offered []nameInModel
	for _, t := range lists.Filter(r.tasks, (*task).wasSent) {
		at, arguments := t.step.Where(), t.step.Arguments()
		if arguments.SAAS != "" {
			consumers = append(consumers, nameInModel{at.Model, arguments.Application}, nameInModel{at.Model, arguments.SAAS})
		}
		if offer := at.Offering.Offer(at.URL.Name); offer != nil && offer.Application != "" {
			offered = append(offered, nameInModel{at.Offering, offer.Application})
		}
	}

	var found bystanders
	for _, touched := range lists.Distinct(append(consumers, offered...)) {
		for _, link := range planned.LinksOf(touched.model, touched.name) {
			if r.asked.isBystander(link) {
				found.links = append(found.links, link)
			}
		}
		for _, offer := range touched.model.OffersOf(touched.name) {
			for _, connection := range offer.Connections.Value {
				loose := topology.LooseConnection{Connection: connection, Offering: touched.model, Offer: offer}
				if touched.name != "" && !r.asked.coversConnection(loose) && worked(planned, loose) {
					found.connections = append(found.connections, loose)
				}
			}
		}
	}
	found.links = lists.Distinct(found.links)
	return found
}

// batchHasHarmed keeps a rollout from doing to each model what it has done to one.
// It goes by the readings that confirmed the batch in hand.
func (r *run) batchHasHarmed(planned *topology.Graph) bool {
	graph := r.readings.graph()
	for _, t := range r.tasks {
		if t.batch != r.batch || !t.wasSent() {
			continue
		}
		for _, link := range planned.LinksOf(t.model(), t.step.Arguments().Application) {
			if r.asked.isBystander(link) && hasStopped(link.In(graph).Assess()) {
				return true
			}
		}
	}
	return false
}

func (t *task) wasSent() bool { return t.delivery != step.NotSent && t.delivery != step.Spared }

// worked is false for a connection that is known to have outlived its relation, or to be on its way out.
func worked(planned *topology.Graph, c topology.LooseConnection) bool {
	if consuming := planned.Model(c.Model); consuming != nil {
		if planned.Consumption(consuming, c.Offering, c.Offer.URL).CountLeftovers(c.Endpoint) > 0 {
			return false
		}
	}
	return c.Status == state.Joined && !c.AssessUnseen().Settled()
}

// asked is what a plan answers for itself.
type asked struct {
	relations map[topology.RelationKey]bool
	// uses has each model that the plan has a relation of, with the offer. Its connections cannot be told apart.
	uses    map[useKey]bool
	revokes map[nameInModel][]*step.Revoke
}

type useKey struct {
	consuming, offering juju.UUID
	offer               string
}

func newAsked(p *plan.Plan) asked {
	a := asked{relations: map[topology.RelationKey]bool{}, uses: map[useKey]bool{}, revokes: map[nameInModel][]*step.Revoke{}}
	for _, r := range p.Relations() {
		a.uses[useKey{r.Model.UUID, r.Offer.Model.UUID, r.Offer.URL.Name}] = true
		if r.Existing != nil {
			a.relations[topology.RelationKey{Model: r.Model.UUID, ID: r.Existing.ID}] = true
		}
	}
	// A prune means to take no grant that a relation needs.
	if p.Goal == plan.Revoke {
		for _, offer := range p.Offers {
			a.revokes[nameInModel{offer.Model, offer.URL.Name}] = offer.Revokes
		}
	}
	return a
}

func (a asked) isBystander(link *topology.Link) bool {
	return !a.relations[link.Key()] && link.Assess().Health == topology.HealthOK
}

func (a asked) coversConnection(c topology.LooseConnection) bool {
	for _, revoke := range a.revokes[nameInModel{c.Offering, c.Offer.URL.Name}] {
		if juju.SameUser(c.User, revoke.User) || c.Offering.Relies(c.Offer, c.User, revoke.User) {
			return true
		}
	}
	return a.uses[useKey{c.Model, c.Offering.UUID, c.Offer.URL.Name}]
}

// lookAgain ends a run that has waited. It takes back the confirmation of any of the plan's relations that has
// since stopped working, and tells of the bystanders that have.
func (r *run) lookAgain(ctx context.Context, planned *topology.Graph) []step.Note {
	if r.Wait == 0 || r.lastSent == 0 || ctx.Err() != nil {
		return nil
	}
	watched, confirmed := r.findBystanders(planned), r.confirmedTasks()
	confirmedLinks := lists.Map(confirmed, func(t *task) *topology.Link { return t.step.(*step.Relate).Link(planned) })
	wanted := map[*topology.Model]step.Reads{}
	want := func(model *topology.Model, parts step.Reads) {
		if model.Present() && !r.isFresh(model, parts) {
			wanted[model] |= parts
		}
	}
	for _, link := range slices.Concat(confirmedLinks, watched.links) {
		want(link.Consuming, step.ReadStatus)
		// An offering side that the plan did not read has nothing to be compared with.
		if link.Offering.Offers.Known() {
			want(link.Offering, step.ReadStatus|step.ReadOffers)
		}
	}
	for _, c := range watched.connections {
		want(c.Offering, step.ReadStatus|step.ReadOffers)
	}
	if !r.collectAll(ctx, wanted) {
		return nil
	}

	graph := r.readings.graph()
	var notes []step.Note
	for i, link := range confirmedLinks {
		switch verdict := link.In(graph).Assess(); {
		case hasStopped(verdict):
			confirmed[i].passed, confirmed[i].report.Health = false, verdict
		case verdict.Health == topology.HealthUnknown:
			notes = append(notes, notSeenAgain(link.String(), verdict.Detail))
		}
	}
	return append(notes, watched.notes(graph)...)
}

// notes tells of the bystanders that a later graph does not show to be working.
func (b bystanders) notes(graph *topology.Graph) (notes []step.Note) {
	// A relation that was read from both ends is told of once.
	told := map[useKey]bool{}
	for _, link := range b.links {
		for _, note := range linkNotes(link.In(graph)) {
			notes, told[useKey{link.Consuming.UUID, link.Offering.UUID, link.URL.Name}] = append(notes, note), true
		}
	}
	for _, c := range b.connections {
		if !told[useKey{c.Model, c.Offering.UUID, c.Offer.URL.Name}] {
			notes = append(notes, connectionNotes(graph, c)...)
		}
	}
	return notes
}

// confirmedTasks lists the tasks of the relations that were confirmed, in the models that the run has changed.
func (r *run) confirmedTasks() []*task {
	changed := map[*topology.Model]bool{}
	for _, t := range lists.Filter(r.tasks, (*task).wasSent) {
		changed[t.model()], changed[t.step.Where().Offering] = true, true
	}
	return lists.Filter(r.tasks, func(t *task) bool {
		_, relates := t.step.(*step.Relate)
		return relates && t.passed && changed[t.model()]
	})
}

// hasStopped is false for a hook that is running, since any change sets some off.
func hasStopped(verdict topology.Assessment) bool {
	return verdict.Health != topology.HealthOK && verdict.Health != topology.HealthUnknown &&
		verdict.Cause != topology.CauseHookRunning
}

func linkNotes(link *topology.Link) []step.Note {
	switch verdict := link.Assess(); {
	case verdict.Health == topology.HealthAbsent:
		offer := link.URL.String() + ":" + link.SAAS.Endpoint
		apply := command.Xrel("apply", offer, link.Consumer.String(), "--saas", link.SAAS.Application)
		remake := command.Advise("Unless somebody meant to remove it, make it again, with any --via that it had:")
		return []step.Note{harmed(link.String(), "it has gone").Fixing(remake.Run(apply).AsConditional())}
	case hasStopped(verdict):
		diagnosis := diagnose.Link(link, verdict)
		return []step.Note{harmed(link.String(), verdict.Detail).Because(diagnosis.Why, diagnosis.Fixes...)}
	case verdict.Health == topology.HealthUnknown:
		return []step.Note{notSeenAgain(link.String(), verdict.Detail)}
	}
	return nil
}

func connectionNotes(graph *topology.Graph, was topology.LooseConnection) []step.Note {
	offering := graph.Current(was.Offering)
	now, listed := offering.Connection(was.Offer.URL.Name, was.Connection)
	var detail string
	switch offer := offering.Offer(was.Offer.URL.Name); {
	case listed && now.Status.IsSuspended():
		detail = "it is suspended"
	case listed && now.AssessUnseen().Settled():
		detail = cmp.Or(now.AssessUnseen().Detail, "it is in error")
	case listed:
		return nil
	case offering.OfferIsAbsent(was.Offer.URL.Name) || offer != nil && offer.Connections.Complete():
		detail = "it has gone"
	default:
		return []step.Note{notSeenAgain("the connections of "+was.Offer.URL.String(), "they are not all listed")}
	}
	status := command.Advise("This says more:").Run(command.Xrel("status", was.Offer.URL.String()))
	name := graph.ModelNames().Describe(was.Connection) + " on " + was.Offer.URL.String()
	return []step.Note{harmed(name, detail).Fixing(status)}
}

func harmed(name, detail string) step.Note {
	return step.Notef(step.Incomplete, "%s worked when the run began, and was not to be changed: %s", name, detail)
}

func notSeenAgain(name, why string) step.Note {
	return step.Notef(step.Incomplete, "cannot see whether the run has harmed %s: %s", name, why)
}
