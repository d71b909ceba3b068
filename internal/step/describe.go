package step

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/shell"
)

// DiffLine is a step's line in the plan, after its mark and action.
type DiffLine struct {
	Text string
	// Note says what the mark alone does not.
	Note string
	// Kept says that a removal leaves the thing in place, for the reason in Note.
	Kept bool
}

// Script is how the juju client takes a step.
type Script struct {
	// Advice says where the commands cannot do just what the step does.
	Advice   string
	Commands []Command
	// MayFail says that the commands fail if the step is true already, which cannot be seen.
	MayFail bool
	// OtherUser says that they would do something else if the operator ran them.
	OtherUser bool
}

// Command is a command line as its words, unquoted.
type Command []string

// String gives the command as a shell is to read it.
func (c Command) String() string { return shell.Command(c...) }

func modelCommand(model juju.ModelRef, name string, args ...string) Command {
	return slices.Concat(Command{"juju", name, "-m", model.String()}, args)
}

func controllerCommand(controller, name string, args ...string) Command {
	return slices.Concat(Command{"juju", name, "-c", controller}, args)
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
	Why      string
	Remedies []Remedy
}

// Remedy is a sentence of advice, a command, or both.
type Remedy struct {
	Advice  string
	Command Command
	// GivesAccess and LosesData say what the command risks.
	GivesAccess, LosesData bool
}

func explained(why string, remedies ...Remedy) (Explanation, bool) {
	return Explanation{Why: why, Remedies: remedies}, true
}

// askForModelAccess is the remedy for a refusal that more access to the step's model would lift.
func (p Place) askForModelAccess(level juju.ModelAccess) Remedy {
	ref := p.Model.Ref
	return Remedy{
		Advice:      "Ask an admin of " + ref.String() + " to run:",
		Command:     controllerCommand(ref.Controller, "grant", p.Model.Controller.User, level.String(), ref.Local()),
		GivesAccess: true,
	}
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

func otherOfferName() Remedy {
	return Remedy{
		Advice: "Use another offer name, with --application (application: in a manifest) for the application.",
	}
}

// removal is the part that the kinds which remove something have in common.
type removal struct {
	base
	// Kept says why the plan leaves the thing in place.
	Kept string
}

// Keep turns the step into one that changes nothing.
func (r *removal) Keep(why string) { r.change, r.Kept = NoChange, why }

func (r *removal) note() string {
	switch {
	case r.Kept != "":
		return "kept: " + r.Kept
	case !r.Pending():
		return "not there"
	}
	return ""
}

// labelled gives label and text together, or nothing if there is no text.
func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}
