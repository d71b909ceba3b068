package step

import (
	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// DiffLine is a step's line in the plan, after its mark and action.
type DiffLine struct {
	Text string
	// Note says what the mark alone does not.
	Note string
	// Kept says that a removal leaves the thing in place, for the reason in Note.
	Kept bool
}

// Arguments are a step's keys in the JSON document. A kind leaves empty those that it has no use for.
type Arguments struct {
	Application   string   `json:"application,omitempty" yaml:"application,omitempty"`
	Endpoints     []string `json:"endpoints,omitempty" yaml:"endpoints,omitempty"`
	Added         []string `json:"added,omitempty" yaml:"added,omitempty"`
	User          string   `json:"user,omitempty" yaml:"user,omitempty"`
	Access        string   `json:"access,omitempty" yaml:"access,omitempty"`
	Had           string   `json:"had,omitempty" yaml:"had,omitempty"`
	SAAS          string   `json:"saas,omitempty" yaml:"saas,omitempty"`
	SAASURL       string   `json:"saas-url,omitempty" yaml:"saas-url,omitempty"`
	Endpoint      string   `json:"endpoint,omitempty" yaml:"endpoint,omitempty"`
	OfferEndpoint string   `json:"offer-endpoint,omitempty" yaml:"offer-endpoint,omitempty"`
	Via           []string `json:"via,omitempty" yaml:"via,omitempty"`
	RelationID    *int     `json:"relation-id,omitempty" yaml:"relation-id,omitempty"`
	Consumer      string   `json:"consumer,omitempty" yaml:"consumer,omitempty"`
	Message       string   `json:"message,omitempty" yaml:"message,omitempty"`
	// Dropped lists the stored addresses that a consume takes out of the record.
	Dropped []string `json:"dropped-addresses,omitempty" yaml:"dropped-addresses,omitempty"`

	Remarks Remarks `json:"-" yaml:"-"`
}

// Remarks say how a step came to be as it is. They are no part of its call.
type Remarks struct {
	// Unlisted marks a grant that the controller does not show, and that is sent without knowing.
	Unlisted bool
	// Kept says why a removal leaves the thing in place.
	Kept string
	// Implied marks a step that only goes with another, and so needs no review of its own.
	Implied bool
}

// Explanation says why something went wrong, and what to do about it.
type Explanation struct {
	Why   string
	Fixes []command.Fix
}

func explained(why string, fixes ...command.Fix) (Explanation, bool) {
	return Explanation{Why: why, Fixes: fixes}, true
}

// askForModelAccess is the fix for a refusal that more access to the step's model would lift.
func (p Place) askForModelAccess(level juju.ModelAccess) command.Fix {
	return command.GrantModelFix(p.Model.Ref, p.Model.Controller.User, level)
}

func (p Place) needsModelWrite() (Explanation, bool) {
	const why = "Changing a model's SAASes and relations needs write access to it."
	return explained(why, p.askForModelAccess(juju.ModelWrite))
}

func (p Place) needsModelAdmin() (Explanation, bool) {
	return explained("Only an admin of a model may change its offers.", p.askForModelAccess(juju.ModelAdmin))
}

// danglingOnJAAS explains an offer that JAAS lists and then cannot find.
func (p Place) danglingOnJAAS() (Explanation, bool) {
	if !p.Offering.Controller.JAAS || p.plannedOffer() == nil {
		return Explanation{}, false
	}
	return explained(DanglingOffer, otherOfferName())
}

// DanglingOffer is the reason for JAAS's contradictory answers about one offer.
const DanglingOffer = "JAAS can keep its record of an offer whose application was removed. Such an offer cannot " +
	"be consumed, made again or removed."

func otherOfferName() command.Fix {
	return command.Fix{
		Advice: "Use another offer name, with --application (application: in a manifest) for the application.",
	}
}

// removal is the part that the removals of a SAAS and of an offer have in common.
type removal struct {
	base
	// Kept says why the plan leaves the thing in place.
	Kept string
}

// Keep turns the step into one that changes nothing.
func (r *removal) Keep(why string) { r.change, r.Kept = NoChange, why }

// notThere is the note on a removal that finds nothing to remove.
const notThere = "not there"

func (r *removal) diff(text string) DiffLine {
	switch {
	case r.Kept != "":
		return DiffLine{Text: text, Note: "kept: " + r.Kept, Kept: true}
	case !r.Pending():
		return DiffLine{Text: text, Note: notThere}
	}
	return DiffLine{Text: text}
}

// labelled gives label and text together, or nothing if there is no text.
func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

// OfFix gives the steps that a fix holds.
func OfFix(fix command.Fix) []Step {
	return lists.Map(fix.Steps, func(s command.Step) Step { return s.(Step) })
}
