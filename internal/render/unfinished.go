package render

import (
	"juju-xrel/internal/apply"
	"juju-xrel/internal/command"
	"juju-xrel/internal/plan"
)

// BeforeMove gives the commands that finish a move if its process is killed.
func BeforeMove(screen Screen, moving *plan.Moving) string {
	p := newPrinter(screen)
	p.commandsTo("If this run is cut short, finish it with:", moving.Finish(moving.Consumers))
	return p.String()
}

// finishOrMoveBack says how to finish a move that has stopped, and how to take it back.
func (p *printer) finishOrMoveBack(outcome *apply.Outcome) {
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
	p.pasteable("  ", command.Texts(command.Fix{Commands: commands}))
	p.gap()
}
