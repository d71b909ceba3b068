package render

import (
	"slices"
	"strings"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/step"
)

// Shell gives a script of the juju commands that take a plan's steps. The
// findings are its comments. The commands of a refused plan are comments too,
// so that piping it to a shell changes nothing.
func Shell(planned *plan.Plan, findings []finding.Finding) string {
	p := newPrinter(Screen{})
	p.line(plain, "#!/bin/sh")
	p.line(plain, "# These commands do not check, wait for or confirm anything.")
	if warning := planned.DataWarning(); warning != "" {
		p.line(plain, "# %s", warning)
	}
	refused := slices.ContainsFunc(findings, finding.Finding.Blocks)
	for _, problem := range finding.Problems(findings) {
		explained := newPrinter(Screen{})
		explained.problem(problem)
		p.line(plain, "#")
		for line := range strings.Lines(explained.String()) {
			p.text.WriteString("# " + line)
		}
	}
	p.line(plain, "set -e")
	if refused {
		p.line(plain, "echo 'This plan was refused: see the comments in it.' >&2")
		p.line(plain, "exit 3")
	}
	withheld := p.commands(planned.Steps, refused)
	switch {
	case refused:
	case withheld:
		p.line(plain, "echo 'Some commands are left to be run as another user: see the comments in this script.' >&2")
		p.line(plain, "exit 1")
	case planned.Pending() == 0:
		p.line(plain, "# Nothing to do.")
	}
	return p.String()
}

// commands writes each pending step's commands, and reports whether any are left to another user.
func (p *printer) commands(steps []step.Step, refused bool) bool {
	set, withheld := step.NewSet(steps), map[step.Step]bool{}
	for _, s := range lists.Filter(steps, step.Step.Pending) {
		script := s.Shell()
		needsWithheld := slices.ContainsFunc(set.Before(s), func(need step.Need) bool { return withheld[need.Step] })
		if script.OtherUser || needsWithheld {
			withheld[s] = true
		}
		if script.Advice != "" {
			p.line(plain, "# %s", script.Advice)
		}
		for _, words := range script.Commands {
			switch command := shell.Command(words...); {
			case refused || withheld[s]:
				p.line(plain, "# %s", command)
			case script.MayFail:
				p.line(plain, "%s || true", command)
			default:
				p.line(plain, "%s", command)
			}
		}
	}
	return len(withheld) > 0
}
