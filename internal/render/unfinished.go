package render

import (
	"fmt"
	"slices"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
)

// BeforeMove gives the commands that finish a move if its process is killed.
func BeforeMove(screen Screen, moving *plan.Moving) string {
	p := newPrinter(screen)
	p.commandsTo("If this run is cut short, finish it with:", moving.Finish(moving.Consumers))
	return p.String()
}

// waysOn says how to finish a move that has stopped, and how to take it back.
func (p *printer) waysOn(outcome *apply.Outcome) {
	p.commandsTo("To finish the move:", outcome.Finish)
	back := "To move the unfinished consumers back:"
	if outcome.StillLeaving {
		back = "An old relation is still leaving, although Juju shows it as joined. " +
			"Only after it has gone, this moves the unfinished consumers back:"
	}
	p.commandsTo(back, outcome.Back)
}

// commandsTo never wraps a command or leaves one out, since each is to be pasted.
func (p *printer) commandsTo(purpose string, commands []command.Line) {
	if len(commands) == 0 {
		return
	}
	p.gap()
	p.prose(plain, "", purpose)
	lines := lists.Strings(commands)
	if p.Markdown {
		p.markdown.commands(lines)
		return
	}
	for _, line := range lines {
		p.line(plain, "  %s", line)
	}
	p.gap()
}

// stillBroken explains what a check after the run has found. recheck may be nil.
func (p *printer) stillBroken(recheck *apply.Recheck) {
	if recheck != nil {
		p.problems(recheck.Broken)
	}
}

// recheckSummary never says that all is well where a check warns or could not decide.
func recheckSummary(recheck *apply.Recheck) string {
	if len(recheck.Broken) > 0 {
		return prose.Count(len(finding.Problems(recheck.Broken)), "fault") + " left"
	}
	if slices.ContainsFunc(recheck.Findings, func(f finding.Finding) bool { return f.Status == finding.Fail && f.Ignored }) {
		return "only checks that you chose to ignore still fail. Run doctor to see them"
	}
	doubts := lists.Filter(finding.Problems(recheck.Findings), func(p finding.Problem) bool { return !p[0].Ignored })
	if len(doubts) == 0 {
		return "the checks find nothing broken"
	}
	return fmt.Sprintf("the checks find nothing broken. Run doctor to see %s",
		prose.Count(len(doubts), "other finding"))
}
