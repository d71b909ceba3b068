package terraform

import (
	"fmt"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

// Checked says how much of a relation the checks could judge.
type Checked string

// The values of Checked.
const (
	Whole Checked = "whole"
	Part  Checked = "part"
	None  Checked = "none"
)

// Covered is one cross-model relation of a file, and how far it was checked.
type Covered struct {
	Change[Relation]
	Checked Checked
	// Why is a clause on what is lacking, unless the relation was checked whole.
	Why string
}

// Coverage is what a run could make of a file.
type Coverage struct {
	File      *File
	Relations []Covered
	// UnlistedRemovals counts the removals whose consumers could not be listed.
	UnlistedRemovals int
	// UncheckedOffers counts the changes to offers and grants that could not be checked.
	UncheckedOffers int
}

// Count counts the relations that were checked so far.
func (c *Coverage) Count(checked Checked) int {
	return lists.Count(c.Relations, func(r Covered) bool { return r.Checked == checked })
}

// HasGaps reports whether anything was not checked whole. It is false of nil.
func (c *Coverage) HasGaps() bool {
	if c == nil {
		return false
	}
	return c.UnlistedRemovals > 0 || c.Count(Whole) < len(c.Relations) || c.UncheckedOffers > 0
}

// String gives the counts as sentences.
func (c *Coverage) String() string {
	if c.File.Resources == 0 {
		return fmt.Sprintf("The Terraform %s has no Juju resource.", c.File.Kind)
	}
	var sentences []string
	if c.UnlistedRemovals > 0 {
		removals := prose.Count(c.UnlistedRemovals, "removal")
		sentences = append(sentences, fmt.Sprintf("The consumers of %s could not be listed.", removals))
	}
	if n := c.UncheckedOffers; n > 0 {
		sentences = append(sentences, fmt.Sprintf("Could not check %s to offers or grants.", prose.Count(n, "change")))
	}
	return strings.Join(append(sentences, c.describeRelations()), " ")
}

func (c *Coverage) describeRelations() string {
	if len(c.Relations) == 0 {
		return fmt.Sprintf("The Terraform %s has no cross-model relation of its own.", c.File.Kind)
	}
	return "Cross-model relations: " + c.Counts() + "."
}

// Counts says how many relations were checked how far, as in "2 checked in full and 1 not checked".
func (c *Coverage) Counts() string {
	words := map[Checked]string{Whole: "checked in full", Part: "checked in part", None: "not checked"}
	var counts []string
	for _, checked := range []Checked{Whole, Part, None} {
		if n := c.Count(checked); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, words[checked]))
		}
	}
	return prose.List(counts)
}

// Gap is why a resource cannot be checked at all. The zero value is for one that can.
type Gap struct {
	// Why is a clause, and Advice a sentence on what would close the gap.
	Why, Advice string
}

// Gap is for a resource with this doubt that names those models.
func (d Doubt) Gap(models ...Model) Gap {
	if d.Invalid {
		return Gap{Why: d.Unknown, Advice: "Correct that value in the configuration, or the apply is likely to fail."}
	}
	if d.Unknown != "" {
		return Gap{
			Why:    d.Unknown,
			Advice: "Refer to the resource directly or through outputs and variables, or check the state after the apply.",
		}
	}
	for _, m := range models {
		switch unplaced := m.Unplaced; {
		case m.Ref.Controller != "":
		case unplaced.UUID != "":
			return Gap{
				Why:    fmt.Sprintf("no known controller lists model %s for you", unplaced.UUID),
				Advice: "Log in to its controller, as a user who can read the model. Name one in the environment with -c.",
			}
		case unplaced.Key != "":
			return Gap{
				Why:    fmt.Sprintf("the file does not say which controller %s is", unplaced.Key),
				Advice: fmt.Sprintf("Add --map %s=CONTROLLER.", unplaced.Key),
			}
		default:
			return Gap{Why: "the file does not say which controller it is on", Advice: "Add -c CONTROLLER."}
		}
	}
	return Gap{}
}

// GapOf is for a relation as it will be. One that only goes needs no offer.
func GapOf(c Change[Relation]) Gap {
	if c.After == nil {
		return c.Before.Gap(c.Before.Model)
	}
	return c.After.Gap(c.After.Model, c.After.Offer.Model)
}

// Unchecked is a resource that cannot be checked at all.
type Unchecked struct {
	Address string
	Gap     Gap
}

// UncheckedOffers lists those among the offers and the grants that a placed plan makes.
func (f *File) UncheckedOffers() []Unchecked {
	var all []Unchecked
	for _, c := range Made(f.Offers) {
		all = append(all, Unchecked{c.Address, c.After.Gap(c.After.Model)})
	}
	for _, c := range f.Grants {
		if c.After != nil && c.Action.Changes() {
			all = append(all, Unchecked{c.Address, c.After.Gap(c.After.Offer.Model)})
		}
	}
	return lists.Filter(all, func(u Unchecked) bool { return u.Gap != Gap{} })
}

// Add lists a relation. lacks is a clause on what the checks could not judge, and is empty if there is nothing.
func (c *Coverage) Add(change Change[Relation], lacks string) {
	covered := Covered{Change: change, Checked: Part, Why: lacks}
	switch r, gap := change.After, GapOf(change); {
	case gap != Gap{}:
		covered.Checked, covered.Why = None, gap.Why
	case r != nil && r.Model.Planned && r.Offer.Model.Planned:
		covered.Checked, covered.Why = None, "neither model exists yet"
	case r == nil && lacks != "":
		covered.Checked = None
	case lacks != "":
	case r != nil && r.Traced:
		covered.Why = "a value is not known yet, and was traced"
	case r != nil && r.ViaUnknown:
		covered.Why = "its via is not known yet, or cannot be judged"
	default:
		covered.Checked = Whole
	}
	c.Relations = append(c.Relations, covered)
}

// Consumer names the consuming end as far as it is known.
func (c Covered) Consumer() string {
	r := c.Latest()
	ref := r.ConsumerRef()
	if !r.Model.Placed() {
		ref.Model = juju.ModelRef{Owner: r.Model.Owner, Name: r.Model.Name}
	}
	if ref.Name == "" {
		return ""
	}
	return ref.String()
}

// Advice says what would let the relation be checked. It is empty unless something keeps it from every check.
func (c Covered) Advice() string { return GapOf(c.Change).Advice }
