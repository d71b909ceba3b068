package diagnose

import (
	"fmt"
	"strings"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

func placeOf(c *topology.Consumption) step.Place {
	return step.Place{Model: c.Consuming, Offering: c.Offering, URL: c.URL}
}

// Wanted is what a request says of a SAAS that is to be consumed anew. It is zero where there is no request.
type Wanted struct {
	// ConsumeAs is empty for the operator's own user.
	ConsumeAs string
	// InManifest says that repair can be given the manifest, which names the user and the relations.
	InManifest bool
}

// renewSAASFixes replaces a terminated SAAS whose own offer exists again, and is nil for any other.
func renewSAASFixes(c *topology.Consumption, name string, wanted Wanted, naming topology.Naming) []command.Fix {
	at, saas := placeOf(c), c.Consuming.Status.Value.SAAS[name]
	removable, isTied := c.Removable(name, naming)
	if !isTied || c.Offer == nil || saas.Fault != state.SAASTerminated || saas.Dying {
		return nil
	}
	consumers := consumersOn(at.Model, name)
	fix := adviseRenewal(consumers, wanted)
	fix.Repair, fix.Scope = command.RepairSAAS, juju.Scope{Model: at.Model.Ref}
	// Juju does not show who consumed the old one, and the offer may have been removed to shut them out.
	if consumers != "" || !wanted.InManifest {
		fix.Allow = []command.Repair{command.RepairSAAS}
	}
	consume := step.NewConsume(at, name, wanted.ConsumeAs, nil)
	if offer := (renewal.Offer{Model: at.Offering, URL: at.URL}); offer.NeedsGrantToConsume(consume) {
		fix = fix.Doing(offer.ConsumeGrant(consume.ActingUser()))
		fix.Allow = append(fix.Allow, command.RepairGrant)
	}
	if consumeSpoilsRecord(at) {
		fix.Allow = append(fix.Allow, command.RepairRecord)
	}
	fix = fix.Doing(step.NewRemoveSAAS(at, name, removable), consume)
	fix.OmitYes = len(fix.Allow) > 0 && len(at.Model.Status.Value.SAAS) > 1
	fix.RepairOnly = consume.ForOtherUser()
	if !fix.RepairOnly || wanted.InManifest {
		return []command.Fix{fix}
	}
	// Only the request says for whom to consume, so neither repair SCOPE nor juju consume would do.
	fix.Scope = juju.Scope{}
	fix.Advice = "With a manifest, juju-xrel repair -f replaces the SAAS and makes its relations. By hand:"
	return []command.Fix{fix, ReplaceSAASFix(at.Model, name).AsOnlyWay()}
}

// adviseRenewal words the replacing of a terminated SAAS. consumers is empty if it has no relation to lose.
func adviseRenewal(consumers string, wanted Wanted) command.Fix {
	const loss = "%s, whose data the charms may delete:"
	var fix command.Fix
	switch {
	case consumers == "" && wanted.InManifest:
		return command.Advise("Replace the SAAS, and make its listed relations:")
	case consumers == "":
		return command.Advise("Remove the SAAS and consume the offer anew. Then apply again for its relations:")
	case wanted.InManifest:
		fix = command.Advise("Replace the SAAS, and make its listed relations again. This ends those with "+loss, consumers)
	default:
		fix = command.Advise("Remove the SAAS and consume the offer anew, then apply again. "+
			"This ends its relations with "+loss, consumers)
	}
	return fix.Risking(command.LosesData).AsOnlyWay()
}

func consumersOn(model *topology.Model, saas string) string {
	return prose.ListOf(model.FarEnds(saas, ""), state.RelationEnd.String)
}

// consumeSpoilsRecord is the rule by which controller-record speaks against a new consume.
func consumeSpoilsRecord(at step.Place) bool {
	if topology.SameController(at.Model, at.Offering) {
		return false
	}
	route := routeAt(at)
	return route.Outlook <= topology.FailsClient && len(route.Record(at.Offering.UUID).Unadvertised) > 0
}

// DyingSAAS explains a SAAS that is being removed. offering may be nil.
func DyingSAAS(model, offering *topology.Model, name string) finding.Finding {
	why, fixes := command.StuckSAAS(model, offering, name)
	return finding.Finding{
		Subject: finding.SAASSubject(model, name),
		Detail:  fmt.Sprintf("SAAS %s is being removed", name),
		Why:     strings.TrimSpace("Until it has gone, Juju can neither relate to it nor reuse its name. " + why),
		Fixes:   fixes,
		Origin:  finding.CauseOf("dying-saas", model.Ref.String(), name),
	}
}

// StaleSAAS explains a SAAS whose offer has been removed.
func StaleSAAS(c *topology.Consumption, name string, wanted Wanted, naming topology.Naming) finding.Finding {
	url := c.URL
	if c.Tie(name) != topology.TieProven {
		url = c.Consuming.Status.Value.SAAS[name].URL
	}
	return finding.Finding{
		Subject: finding.SAASSubject(c.Consuming, name),
		Detail:  fmt.Sprintf("SAAS %s stands for an offer %s that has been removed", name, url),
		Why:     "A SAAS is tied to one offer for good. A new offer of the same name does not revive it.",
		Fixes:   offerGoneFixes(c, name, wanted, naming),
		Cause:   finding.CauseOf("stale-saas", c.Consuming.Ref.String(), name),
		Origin:  offerRemovedCause(c.URL),
	}
}

// ReplaceSAASFix is for a SAAS that only consuming afresh can mend.
func ReplaceSAASFix(model *topology.Model, name string) command.Fix {
	fix := command.Advise("Remove the SAAS, then apply again:")
	if consumers := consumersOn(model, name); consumers != "" {
		fix = command.Advise("Remove the SAAS, then apply again. "+
			"This ends its relations with %s, whose data the charms may delete:", consumers)
	}
	fix.Advice = secondSAASCaution(model, name) + fix.Advice
	return fix.Run(command.InModel(model.Ref, "remove-saas", name)).Risking(command.LosesData)
}

// secondSAASCaution is a sentence to put before advice that removes a SAAS, or empty if its successor exposes nothing.
func secondSAASCaution(model *topology.Model, name string) string {
	saas := model.Status.Value.SAAS[name]
	beside := model.RelationsBeside(saas.URL)
	if len(beside) == 0 || saas.Fault == state.SAASTerminated {
		return ""
	}
	consumers := lists.Set(lists.Map(beside, func(r topology.CrossModelRelation) string { return r.Consumer.Application }))
	return fmt.Sprintf("Before Juju 4.0, relating %s through a new SAAS ends its other relations to that model. ",
		prose.List(consumers))
}

// offerGoneFixes is for a SAAS whose offer is missing. Unless Juju has terminated
// it, only a nickname says that we looked on the right controller.
func offerGoneFixes(c *topology.Consumption, name string, wanted Wanted, naming topology.Naming) []command.Fix {
	if fixes := renewSAASFixes(c, name, wanted, naming); fixes != nil {
		return fixes
	}
	model := c.Consuming
	saas := model.Status.Value.SAAS[name]
	if saas.Fault == state.SAASTerminated {
		return []command.Fix{ReplaceSAASFix(model, name).AsOnlyWay()}
	}
	return []command.Fix{
		command.Advise("Juju has not terminated the SAAS. "+
			"First make sure that whoever consumed %s meant the same controller as you.", saas.URL),
		ReplaceSAASFix(model, name),
	}
}
