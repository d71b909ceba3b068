package step

import (
	"context"
	"errors"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// RemoveSAAS removes a SAAS that has no relation left, and waits until it has gone.
type RemoveSAAS struct {
	removal
	SAAS string

	// Removable is zero in the step that takes back a run's own consume.
	Removable topology.Removable

	// isOurs tells the SAAS that is meant from another that has taken its name.
	isOurs func(state.SAAS) bool
	// whyNot, if set, may find in a later reading a reason to keep the SAAS.
	whyNot func(*topology.Graph) string
	// whyAfterOffer, if set, says why the SAAS must outlast its offer.
	whyAfterOffer string
}

// NewRemoveSAAS plans the removal of a SAAS. It changes nothing unless that is the one which may be removed.
func NewRemoveSAAS(at Place, name string, removable topology.Removable) *RemoveSAAS {
	existing := removable.SAAS()
	s := newRemoveSAAS(at, name, func(saas state.SAAS) bool { return saas.Name == existing.Name && saas.URL == existing.URL })
	s.Removable = removable
	if existing.Name != name {
		s.change = NoChange
	}
	return s
}

// shownURL is a SAAS's own URL, so that a plan never hides which controller that names.
func (p Place) shownURL(stored juju.OfferURL) juju.OfferURL {
	if stored.Name == "" || stored.Model.Controller == "" && topology.SameController(p.Model, p.Offering) {
		return p.URL
	}
	return stored
}

func newRemoveSAAS(at Place, name string, isOurs func(state.SAAS) bool) *RemoveSAAS {
	s := &RemoveSAAS{SAAS: name, isOurs: isOurs}
	s.Place, s.change = at, Remove
	return s
}

func (*RemoveSAAS) Kind() Kind {
	return Kind{Action: ActionConsume, Name: "remove-saas", Activity: "Removing SAAS", Rank: 60}
}

func (s *RemoveSAAS) Target() string { return s.SAAS }

// Observe spares a SAAS that has any relation, since Juju would take that too.
func (s *RemoveSAAS) Observe(g *topology.Graph) Effect {
	model := g.Current(s.Model)
	saas, found := model.Status.Value.SAAS[s.SAAS]
	switch relations := model.RelationsOf(s.SAAS, ""); {
	case !model.Status.Known():
		return Effect{State: Unknown, Reason: model.Status.Err()}
	case !found || saas.Dying:
		return Effect{State: Done, Reason: errors.New("it has gone, or is being removed already")}
	case !s.isOurs(saas):
		return Effect{State: Conflict, Reason: raced("the name now stands for another offer")}
	case len(relations) > 0:
		return Effect{State: Conflict, Reason: raced("%s", UsedBy(s.SAAS, relations))}
	case s.whyNot != nil:
		if why := s.whyNot(g); why != "" {
			return Effect{State: Premature, Reason: errors.New(why)}
		}
	}
	return Effect{State: Pending}
}

// UsedBy says which relations keep a SAAS in place.
func UsedBy(saas string, relations []state.Relation) string {
	users := lists.Map(relations, func(relation state.Relation) string {
		_, far, _ := relation.From(saas)
		return far.String()
	})
	return "still used by " + prose.List(lists.Set(users))
}

// AfterOffer has the SAAS go only once the plan has removed its offer. Otherwise it goes first.
func (s *RemoveSAAS) AfterOffer(why string) { s.whyAfterOffer = why }

func (s *RemoveSAAS) precedesOffer() bool { return s.whyAfterOffer == "" }

func (s *RemoveSAAS) Needs(set *Set) []Need {
	needs := required(ofSAAS[*RemoveRelation](set, s.Model, s.SAAS), "its relation may still exist on one side")
	if s.precedesOffer() {
		return needs
	}
	return append(needs, required(ofOffer[*RemoveOffer](set, s.URL), s.whyAfterOffer)...)
}

func (s *RemoveSAAS) Call(*Set) Call {
	return Call{Send: together(s.send), Shared: true, Reads: ReadStatus, LookFirst: true, Postponed: awaitingRemoval}
}

func (s *RemoveSAAS) send(ctx context.Context, api API, steps []*RemoveSAAS) []error {
	return api.Model(s.Model).RemoveSAAS(ctx, lists.Map(steps, (*RemoveSAAS).Target)...)
}

func (s *RemoveSAAS) Wait(*Set) Wait {
	if !s.Pending() {
		return Wait{}
	}
	return Wait{Judge: s.judge, Activity: awaitingRemoval, Model: ReadStatus, Report: s.report}
}

func (s *RemoveSAAS) hasGone(g *topology.Graph) bool {
	status := g.Current(s.Model).Status
	saas, found := status.Value.SAAS[s.SAAS]
	return status.Known() && (!found || !s.isOurs(saas))
}

func (s *RemoveSAAS) judge(look Look) Progress {
	if s.hasGone(look.Graph) {
		return Progress{Stage: Reached}
	}
	return Progress{Stage: Waiting}
}

func (s *RemoveSAAS) report(look Look) Report {
	note := Notef(Slow, "SAAS %s may still be in %s", s.SAAS, s.Model.Ref)
	status := look.Graph.Current(s.Model).Status
	switch {
	case look.Delivery == Spared || s.hasGone(look.Graph):
		return Report{}
	case state.NoAnswer(status.Err()):
		note = Notef(Unreachable, "cannot read %s: %s", s.Model.Ref, status.Why())
	case look.Delivery == NotSent:
		note = Notef(Slow, "SAAS %s stays in %s", s.SAAS, s.Model.Ref)
	}
	if status.Value.SAAS[s.SAAS].Dying {
		note.Why, note.Fixes = command.StuckSAAS(s.Model, s.Offering, s.SAAS)
	}
	return note.report()
}

func (s *RemoveSAAS) Diff() DiffLine {
	return s.diff(s.shownURL(s.Removable.SAAS().URL).String() + " as " + s.SAAS)
}

func (s *RemoveSAAS) Shell() command.Script {
	return command.Script{
		Advice: "First wait until the relation has gone on both sides. " +
			"This also removes any relation that " + s.SAAS + " still has.",
		Commands: []command.Line{command.InModel(s.Model.Ref, "remove-saas", s.SAAS)},
	}
}

func (s *RemoveSAAS) Arguments() Arguments {
	return Arguments{SAAS: s.SAAS, SAASURL: storedURL(s.Removable.SAAS().URL), Remarks: Remarks{Kept: s.Kept}}
}
