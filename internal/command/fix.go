package command

import (
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
)

// Fix is one thing to do about a finding: a sentence, and the commands that go with it.
type Fix struct {
	Advice string
	// Steps are what this tool can do itself. Commands are all else, and come after them.
	Steps    []Step
	Commands []Line
	Risk     Risk
	// OnlyWay says that there is no other fix, so that a destructive command is given ready to paste.
	OnlyWay bool
	// Conditional commands suit only some cases, or have a blank to fill in.
	Conditional bool
	// Remark says that there is nothing to do, which only a document that must have a fix needs to say.
	Remark bool
	// Example says that its commands only look, so that one serves for all that share a cause.
	Example bool
	// Repair is set if the repair command can carry the fix out.
	Repair Repair
	// Allow lists the kinds that repair needs --allow for, because somebody may have meant that state.
	Allow []Repair
	// Scope is where repair finds the fault. If it is set, the fix leads with that command.
	Scope juju.Scope
	// Manifest is given to that command too, if the fault was found under -f.
	Manifest manifest.Flags
	// OmitYes says that the command may find more to do in that scope, so that it is given without -y.
	OmitYes bool
	// Probed says that a probe bears on the fix, so that repair has to make one too.
	Probed bool
	// RepairOnly says that no juju command does just what the steps do.
	RepairOnly bool

	widens *widening
}

// Step is a change that this tool can make itself. Package step has them all.
type Step interface{ Shell() Script }

// Risk is the worst that a fix can do.
type Risk int

// The risks, mildest first.
const (
	NoRisk Risk = iota
	// GivesAccess lets a user or a network in, whom somebody may have meant to keep out.
	GivesAccess
	// Disrupts restarts or upgrades something that is in use.
	Disrupts
	// LosesData ends a relation, whose data a charm may then delete.
	LosesData
)

func (r Risk) String() string {
	return [...]string{"none", "gives-access", "disrupts", "loses-data"}[r]
}

// Repair is a kind of fix that the repair command can plan.
type Repair string

// The kinds of Repair, named as --allow takes them.
const (
	RepairRecord Repair = "record"
	RepairSAAS   Repair = "saas"
	RepairGrant  Repair = "grant"
	RepairResume Repair = "resume"
)

// Advise starts a fix with its sentence.
func Advise(format string, args ...any) Fix { return Fix{Advice: fmt.Sprintf(format, args...)} }

// Remark is a fix that offers none.
func Remark(format string, args ...any) Fix {
	return Fix{Advice: fmt.Sprintf(format, args...), Remark: true}
}

// Doing adds steps to a fix.
func (f Fix) Doing(steps ...Step) Fix {
	f.Steps = slices.Concat(f.Steps, steps)
	return f
}

// Run adds commands to a fix.
func (f Fix) Run(commands ...Line) Fix {
	f.Commands = slices.Concat(f.Commands, commands)
	return f
}

// Risking sets the worst that a fix can do.
func (f Fix) Risking(risk Risk) Fix {
	f.Risk = risk
	return f
}

func (f Fix) AsOnlyWay() Fix {
	f.OnlyWay = true
	return f
}

func (f Fix) AsConditional() Fix {
	f.Conditional = true
	return f
}

// ByHand gives a fix as juju commands, without the repair that it would lead with.
func (f Fix) ByHand() Fix {
	f.Scope = juju.Scope{}
	return f
}

// WithoutByHand leaves out the juju commands that a fix's repair command stands for.
func (f Fix) WithoutByHand() Fix {
	f.RepairOnly = f.RepairOnly || f.leadsWithRepair()
	return f
}

// commentedOut reports whether the commands go behind a #, since people paste a fix whole.
func (f Fix) commentedOut() bool { return f.Conditional || f.Risk >= Disrupts && !f.OnlyWay }

func (f Fix) leadsWithRepair() bool { return f.Scope != juju.Scope{} }

// AllCommands gives what the steps do as juju commands, and then the rest.
func (f Fix) AllCommands() []Line {
	ofSteps := lists.FlatMap(f.Steps, func(s Step) []Line { return s.Shell().Commands })
	return slices.Concat(ofSteps, f.Commands)
}

// Repairs lists the kinds that --allow takes.
func Repairs() []Repair { return []Repair{RepairRecord, RepairSAAS, RepairGrant, RepairResume} }

func (f Fix) Repairable() bool { return f.Repair != "" }

// Withheld lists the kinds that a fix needs allowed, and that are not.
func (f Fix) Withheld(allowed []Repair) []Repair {
	return lists.Filter(f.Allow, func(kind Repair) bool { return !slices.Contains(allowed, kind) })
}

// KindList gives kinds as --allow takes them.
func KindList(kinds []Repair) string {
	return prose.Commas(lists.Set(lists.Map(kinds, func(kind Repair) string { return string(kind) })))
}

// repairCommand has -y, like the juju commands that it stands for, unless it may do more than the fix says.
func (f Fix) repairCommand() Line {
	line := Xrel("repair", f.Scope.String())
	if flags := f.Manifest; flags.Given() {
		// A record is refreshed through any model, which need not be the manifest's.
		if f.Repair != RepairRecord {
			flags.Only = []string{f.Scope.String()}
		}
		line = append(Xrel("repair"), flags.Words()...)
	}
	if len(f.Allow) > 0 {
		line = append(line, "--allow", KindList(f.Allow))
	}
	if f.Probed {
		line = append(line, "--probe")
	}
	if !f.OmitYes {
		line = append(line, "-y")
	}
	return line
}

// Under makes the repair commands of some fixes keep the manifest, whose users and relations they would otherwise drop.
func Under(flags manifest.Flags, fixes []Fix) []Fix {
	return lists.Map(fixes, func(f Fix) Fix {
		f.Manifest = flags
		f.OmitYes = f.OmitYes || flags.Given() && f.Repair == RepairRecord && len(f.Allow) > 0
		return f
	})
}
