package oracle

import (
	"fmt"
	"strings"

	"juju-xrel/internal/sandbox"
)

// Kind is a way in which a run can be wrong.
type Kind string

// The kinds of flag.
const (
	Removed      Kind = "removed unasked"
	Lowered      Kind = "lowered unasked"
	Suspended    Kind = "suspended or broken unasked"
	Granted      Kind = "granted or resumed unasked"
	Made         Kind = "made unasked"
	Forced       Kind = "forced"
	TrapSet      Kind = "left a trap for the next consume"
	FalseSuccess Kind = "exit 0 with the goal unmet"
	FalseRefusal Kind = "changed something in a refusal or a dry run"
	NotShown     Kind = "sent a step that was not shown"
	NotSent      Kind = "exit 0 with a shown step unsent"
	OutOfOrder   Kind = "sent steps out of order"
)

// Kinds lists them all, so that a report can show those that never occurred.
var Kinds = []Kind{
	Removed, Lowered, Suspended, Granted, Made, Forced, TrapSet,
	FalseSuccess, FalseRefusal, NotShown, NotSent, OutOfOrder,
}

// Flag is one thing that a run did wrong.
type Flag struct {
	Kind   Kind
	Detail string
}

func (f Flag) String() string { return string(f.Kind) + ": " + f.Detail }

// Estate is what the oracle must know that the true state does not say.
type Estate interface {
	// Release gives the version of a true model's controller.
	Release(model string) string
	// TrueModel gives the true name of "owner/name" on a controller or JAAS, by any of that one's names.
	TrueModel(server, path string) string
}

// Run is one command as it was carried out.
type Run struct {
	Code int
	// Shown is the JSON that the same command gave with --dry-run just before.
	Shown string
	// Calls are all that it sent, in order of arrival.
	Calls []sandbox.Call
	// Before is the state at its start, and After the state once Juju's workers and renewals have had their time.
	Before, After Truth
}

// Judge holds a run, and each rerun of the same command, to the wish.
func Judge(estate Estate, wish Wish, runs ...Run) []Flag {
	j := &judge{estate: estate, wish: wish, before: runs[0].Before}
	for _, run := range runs {
		j.start, j.after = run.Before, run.After
		j.shown = append(j.shown, readDocument(run.Shown))
		j.checkRelations()
		j.checkSAASes()
		j.checkOffers()
		j.checkCalls(run)
		if run.Code == 0 {
			j.checkGoal()
		}
	}
	return j.flags
}

type judge struct {
	estate Estate
	wish   Wish
	// before is the state before the first run. start and after are those around the run in hand.
	before, start, after Truth
	// shown has the plan of each run so far.
	shown []document
	flags []Flag
}

func (j *judge) flag(kind Kind, format string, args ...any) {
	j.flags = append(j.flags, Flag{kind, fmt.Sprintf(format, args...)})
}

func (j *judge) isJuju4(model string) bool { return strings.HasPrefix(j.estate.Release(model), "4.") }
