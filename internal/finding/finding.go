// Package finding has what a check or a diagnosis says: its verdict, its cause, what it affects and how to fix it.
package finding

import (
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// Status is what a check concluded. Left unset, it is Unknown and never a pass.
type Status int

// The verdicts.
const (
	Unknown Status = iota
	Pass
	Warn
	Fail
)

func (s Status) String() string { return [...]string{"unknown", "pass", "warn", "fail"}[s] }

// Severity orders the verdicts from a pass, through unknown, to a failure.
func (s Status) Severity() int { return slices.Index([]Status{Pass, Unknown, Warn, Fail}, s) }

// Evidence says how a verdict on an address was reached. Other findings have none.
type Evidence string

// The kinds of Evidence.
const (
	// ByClass: from the kind of address alone.
	ByClass Evidence = "class"
	// ByClient: from a dial by this client, which says little of the path between controllers.
	ByClient Evidence = "client"
	// ByConsumer: from the consuming controller, by a probe or a live connection.
	ByConsumer Evidence = "consumer"
)

// Finding is a verdict on one cause, however many relations that touches. The
// diagnosis of a failed step or of an unhealthy relation is one too.
type Finding struct {
	Status Status
	// Subject is the controller, model, offer or endpoint where the cause lies.
	Subject string
	// Detail is a clause that says what was seen. Why is whole sentences on why it matters; a pass has none.
	Detail, Why string
	// Fixes come in the order in which they are to be read.
	Fixes    []command.Fix
	Evidence Evidence
	Affected []Affected
	// Unconditional keeps a failure one whatever is pending, and --ignore does not lift it.
	Unconditional bool
	// Addresses names the resources of a plan of Terraform's that it bears on, the foremost first.
	Addresses []string
	// Origin is the one thing to mend, where that is wider than Cause. Findings that share it each keep their own fix.
	Origin Cause
	// Brief is Detail without the names of what is affected, if it has those.
	Brief string
	// Cause is set if another check may see the same fault.
	Cause Cause

	// The rest is filled in after the check has run.

	ID ID
	// Found is the check's own verdict. Status is milder if the failure bears on no step, or on no relation.
	Found Status
	// Ignored says that this is a failure or a warning, and that everything it affects ignores the check.
	Ignored bool
	// SameAs names the check whose finding explains this one's cause. It is empty on that finding itself.
	SameAs ID
	// Also lists the other checks that this finding speaks for.
	Also []ID
	// Skipped says that the check could not run, because part of the request could not be resolved.
	Skipped bool
	// OnRoute says that the check judges routes, and MayUseFacts that the command has --facts, which could settle it.
	OnRoute, MayUseFacts bool
	// AsOf is when the snapshot was taken that the finding rests on; zero if all was read live.
	AsOf time.Time

	// Denial is set on an unknown that more access would settle.
	Denial Denial
	// Entries is set on a failure to resolve those parts of the request.
	Entries []RequestEntry
}

// Blocks reports whether the finding stops a run.
func (f Finding) Blocks() bool { return f.Status == Fail && !f.Ignored }

// Explanation gives what was seen and why it matters as one paragraph.
func (f Finding) Explanation() string {
	if f.Why == "" {
		return f.Detail
	}
	return strings.TrimSuffix(f.Detail, ".") + ". " + f.Why
}

// FixLines gives the finding's fixes as lines to paste into a shell.
func (f Finding) FixLines() []string { return command.Lines(f.Fixes...) }

// Printable makes safe whatever a charm or a controller put into the words.
func (f Finding) Printable() Finding {
	f.Subject = prose.Printable(f.Subject)
	f.Detail = prose.Printable(f.Detail)
	f.Why = prose.Printable(f.Why)
	return f
}

// From makes a finding ready to show under a check's ID, where that check's runner did not make it.
func (f Finding) From(check ID) Finding {
	f.ID, f.Found = check, f.Status
	return f.Printable()
}

// Affects gives the finding with more that it affects.
func (f Finding) Affects(affected []Affected) Finding {
	f.Affected = slices.Concat(f.Affected, affected)
	return f
}

// ID names a check. Manifests and scripts depend on these strings.
type ID = manifest.CheckID

// Relations lists those that the finding bears on.
func (f Finding) Relations() []*plan.Relation {
	relations := lists.Distinct(lists.Map(f.Affected, func(a Affected) *plan.Relation { return a.Relation }))
	return lists.Filter(relations, func(r *plan.Relation) bool { return r != nil })
}

// RequestEntry is an offer, or one consumer of it.
type RequestEntry struct {
	Offer    juju.OfferURL
	Consumer juju.ApplicationRef
}

func SAASSubject(model *topology.Model, name string) string { return model.Ref.String() + "." + name }

// LackOfAccess is the one cause of every unknown that more access would settle.
const LackOfAccess Cause = "lack-of-access"

// Denial is something that a user may not read, with the right that would show it.
type Denial struct {
	What, User string
	// The right is a level of access to a model, a cloud or a controller. rank orders the levels on one target.
	Level, Target string
	Rank          int
}

// Cause identifies a fault, whichever check sees it. The empty cause is shared with no other finding.
type Cause string

// CauseOf names a kind of fault and where it lies, as in CauseOf("no-path", from.Name, to.Name).
func CauseOf(kind string, where ...string) Cause {
	return Cause(kind + " " + strings.Join(where, " "))
}

// NoPathCause is that of a consuming controller which cannot reach an offering one.
func NoPathCause(consumer, offerer string) Cause { return CauseOf("no-path", consumer, offerer) }

// DownCause is that of all that follows from a controller which does not answer.
func DownCause(controller string) Cause { return CauseOf("down", controller) }
