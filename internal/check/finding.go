package check

import (
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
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
	Fixes    []Fix
	Evidence Evidence
	Affected []Affected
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
	// AsOf is when the snapshot was taken that the finding rests on; zero if all was read live.
	AsOf time.Time

	// denial is set on an unknown that more access would settle.
	denial denial
	// entries is set on a failure to resolve those parts of the request.
	entries []requestEntry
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
func (f Finding) FixLines() []string { return FixLines(f.Fixes...) }

// printable makes safe whatever a charm or a controller put into the words.
func (f Finding) printable() Finding {
	f.Subject = prose.Printable(f.Subject)
	f.Detail = prose.Printable(f.Detail)
	f.Why = prose.Printable(f.Why)
	return f
}

// affects gives the finding with more that it affects.
func (f Finding) affects(affected ...Affected) Finding {
	f.Affected = slices.Concat(f.Affected, affected)
	return f
}

// Affected is a relation, an offer or an unused route that a finding bears on.
type Affected struct {
	// Relation is nil if only the offer is affected, and Offer too if only a route is.
	Relation *plan.Relation
	Offer    *plan.Offer
	Route    ControllerPair
	// Pending says that the fault spoils a step that is to be sent.
	Pending bool
}

// affecting is for a fault that spoils the consume or the relate step of relations.
func affecting(relations ...*plan.Relation) []Affected {
	return lists.Map(relations, func(r *plan.Relation) Affected {
		return Affected{Relation: r, Offer: r.Offer, Pending: r.Pending()}
	})
}

// affectingRelate is for a fault that spoils only the making of relations.
func affectingRelate(relations ...*plan.Relation) []Affected {
	return lists.Map(relations, func(r *plan.Relation) Affected {
		return Affected{Relation: r, Offer: r.Offer, Pending: r.Step.Pending()}
	})
}

// affectingOffer is for a fault in an offer. pending says that it spoils one of the offer's own steps.
func affectingOffer(offer *plan.Offer, pending bool) Affected {
	return Affected{Offer: offer, Pending: pending}
}

func anyPending(affected []Affected) bool {
	return slices.ContainsFunc(affected, func(a Affected) bool { return a.Pending })
}

// listOf names each item once, as "a, b and c".
func listOf[T any](items []T, name func(T) string) string {
	return prose.List(lists.Set(lists.Map(items, name)))
}

func commas(items []string) string { return strings.Join(items, ",") }
