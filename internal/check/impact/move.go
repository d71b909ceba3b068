package impact

import (
	"fmt"
	"slices"

	"juju-xrel/internal/check/doubt"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// OfMove says what a move takes away, and what it leaves behind.
func OfMove(graph *topology.Graph, moving *plan.Moving) []finding.Finding {
	leaving := lists.Filter(moving.Consumers, func(c *plan.MovedConsumer) bool {
		return c.Old != nil && c.Old.Step.Pending()
	})
	var findings []finding.Finding
	// add ends a finding's detail with the consumers' names, and drops it if there are none.
	add := func(consumers []*plan.MovedConsumer, f finding.Finding) {
		if len(consumers) > 0 {
			f.Subject, f.Detail = moving.Request.Old.String(), f.Detail+doubt.ConsumerNames(consumers)
			f.Affected = finding.Affecting(lists.Map(consumers, func(c *plan.MovedConsumer) *plan.Relation { return c.Old })...)
			findings = append(findings, f)
		}
	}
	add(leaving, finding.Finding{
		Status: finding.Warn,
		Detail: "the old relation is removed for ",
		Why:    "A move copies no data. Each consumer is without the service until its new relation is up.",
		Fixes:  []command.Fix{command.Advise("Back up the data first, and bring over what the new offer needs.")},
	})
	stranded := lists.Filter(leaving, cutOff)
	add(stranded, finding.Finding{
		Status: finding.Fail,
		Detail: "the old offer cannot be reached from ",
		Why:    "The old relation may never finish leaving, and the new one is made only after it has.",
		Fixes:  strandedFixes(moving, stranded),
	})
	add(lists.Filter(leaving, changesVia), finding.Finding{
		Status: finding.Warn,
		Detail: "--via replaces another via for ",
		Why:    "The flag holds for every consumer of this command.",
		Fixes:  []command.Fix{command.Advise("To keep a relation's via, move that consumer by name, without --via.")},
	})
	return append(findings, LeftByMove(graph, moving)...)
}

// cutOff reports whether the move would wait in vain for the old relation to go, on one side or the other.
func cutOff(c *plan.MovedConsumer) bool {
	link, saas := c.OldLink, c.OldLink.Consumed()
	return link.Consuming.CannotFinishRemoval(saas) || saas.Fault == state.SAASNoPath && len(link.Connections()) > 0
}

func strandedFixes(moving *plan.Moving, stranded []*plan.MovedConsumer) []command.Fix {
	restore := command.Advise("Restore the connection between the controllers first. This shows the cause:")
	fixes := []command.Fix{restore.Run(statusOfOld(moving))}
	for _, saas := range lists.Distinct(lists.Map(stranded, func(c *plan.MovedConsumer) *plan.SAAS { return c.Old.SAAS })) {
		fixes = append(fixes, command.ForceSAASFix(saas.Model.Ref, saas.Name))
	}
	return append(fixes, command.Advise("After force, relate its consumers to %s with juju-xrel apply.", moving.Request.New))
}

func changesVia(c *plan.MovedConsumer) bool {
	before := c.OldLink.Via().Value
	return len(before) > 0 && !slices.Equal(lists.CIDRSet(before), lists.CIDRSet(c.Via.Value))
}

func statusOfOld(moving *plan.Moving) command.Line {
	return command.Xrel("status", moving.Request.Old.String())
}

// LeftByMove says what a move leaves on the old offer, or cannot rule out.
func LeftByMove(graph *topology.Graph, moving *plan.Moving) []finding.Finding {
	findings := lists.Map(moving.Doubts, func(doubt plan.MoveDoubt) finding.Finding { return doubtOfMove(moving, doubt) })
	if len(moving.Request.Consumers) > 0 || moving.Old == nil {
		return findings
	}
	findings = append(findings, leftOnLikelyTies(moving.Unproven, func(links []*topology.Link) []command.Line {
		return []command.Line{moving.Naming(lists.Map(links, func(l *topology.Link) juju.ApplicationRef { return l.Consumer }))}
	})...)
	old := moving.Request.Old
	if len(moving.Unseen) > 0 {
		findings = append(findings, finding.Finding{
			Status:  finding.Warn,
			Subject: old.String(),
			Detail: fmt.Sprintf("no relation that you can see accounts for %s on %s",
				prose.ListOf(moving.Unseen, graph.ModelNames().Describe), old),
			Why: "It is not moved. Its model is out of your reach, or the connection has outlived its relation.",
			Fixes: []command.Fix{command.Advise("Have the model's owner move it. This lists what is left:").
				Run(statusOfOld(moving))},
		})
	}
	if offer := moving.Old.Offer(old.Name); offer != nil && !offer.Connections.Complete() {
		findings = append(findings, finding.Finding{
			Status:  finding.Unknown,
			Subject: old.String(),
			Detail:  fmt.Sprintf("not all connections of %s are listed: %s", old, offer.Connections.Why()),
			Why:     "A consumer in a model that you cannot see would stay on it.",
			Fixes:   []command.Fix{command.Advise("Name the consumers, to move just those.")},
		})
	}
	return lists.Map(findings, finding.Finding.Printable)
}

// withIdleSAASes says what a doubt rests on, and how to end it, where no move would remove the old SAAS.
func withIdleSAASes(f finding.Finding, doubt plan.MoveDoubt) finding.Finding {
	partial := lists.Map(doubt.Partial, func(missing plan.MissingRelation) juju.ApplicationRef { return missing.Consumer })
	consumer := slices.Concat(doubt.Unrelated, partial)[0]
	var removals []command.Line
	for _, saas := range doubt.Idle {
		f.Why += fmt.Sprintf(" SAAS %s has the URL %s and no relation, and may stand for the old offer.", saas.Name, saas.URL)
		removals = append(removals, command.Xrel("remove", saas.Offer.String(), consumer.String(), "--saas", saas.Name))
	}
	end := command.Advise("If none has lost a relation, removing the unused SAAS ends the doubt:")
	f.Fixes = append(f.Fixes, end.Run(removals...).AsConditional())
	return f
}

func doubtOfMove(moving *plan.Moving, doubt plan.MoveDoubt) finding.Finding {
	unrelated := lists.Map(doubt.Unrelated, juju.ApplicationRef.Local)
	// An endpoint with some other relation may have been moved elsewhere, or have no room for one more.
	bare := lists.Filter(doubt.Unrelated, func(a juju.ApplicationRef) bool {
		return len(doubt.Model.RelationsOf(a.Name, a.Endpoint)) == 0
	})
	var restoring []command.Line
	if len(bare) > 0 {
		restoring = append(restoring, moving.Naming(bare))
	}
	for _, missing := range doubt.Partial {
		unrelated = append(unrelated, missing.Consumer.Local()+" on endpoint "+missing.Offered)
		restoring = append(restoring, moving.Restoring(missing))
	}
	f := finding.Finding{
		Status:  finding.Warn,
		Subject: doubt.Model.Ref.String(),
		Detail: fmt.Sprintf("%s may be half moved: it had a SAAS for each of the two offers, and neither is related to %s",
			doubt.Model.Ref, prose.List(unrelated)),
		Why: "A move that was cut short may have removed a relation. The old SAAS stays, as the only sign of that.",
	}
	if !moving.Request.ViaGiven {
		restoring = lists.Map(restoring, func(line command.Line) command.Line { return append(line, "--via", manifest.NoVia) })
	}
	if len(restoring) > 0 {
		relate := command.Advise("Use the command that the earlier run printed. " +
			"Without it, name here only those that used the old offer, with their via:")
		f.Fixes = append(f.Fixes, relate.Run(restoring...).AsConditional())
	}
	if len(doubt.Idle) > 0 {
		return withIdleSAASes(f, doubt)
	}
	here := lists.Filter(moving.Consumers, func(c *plan.MovedConsumer) bool { return c.Application.Model == doubt.Model.Ref })
	names := lists.Map(here, func(c *plan.MovedConsumer) juju.ApplicationRef { return c.Application })
	ending := []command.Line{moving.Naming(lists.Distinct(names))}
	if len(doubt.Partial) > 0 {
		// Only naming the offered endpoints too settles such a doubt.
		ending = moving.Finish(here)
	}
	if len(here) > 0 {
		finish := command.Advise("If none has lost a relation, this ends the move and removes the old SAAS:")
		f.Fixes = append(f.Fixes, finish.Run(ending...).AsConditional())
	}
	return f
}
