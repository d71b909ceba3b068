package impact

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

const mayDeleteData = "A charm may delete a relation's data when that ends."

// OfTerraform says whom a plan of Terraform's cuts off. It gives nothing for a plan that takes nothing away.
func OfTerraform(t *plan.Terraform) []finding.Finding {
	names := t.Before.ModelNames()
	findings := slices.Concat(
		lists.FlatMap(t.LostOffers, func(lost plan.LostOffer) []finding.Finding { return lostOffer(lost, names) }),
		lists.FlatMap(t.LostGrants, func(lost plan.LostGrant) []finding.Finding { return lostGrant(lost, names) }),
		lists.FlatMap(t.LostRights, func(lost plan.LostRight) []finding.Finding { return lostRight(lost, names) }),
		lists.FlatMap(t.LostOffers, possibleUsers),
		lists.FlatMap(t.Deleted, uncleanDeletion),
		droppedRelations(t.Dropped),
		unlistedRemovals(t.Unlisted),
	)
	if len(findings) == 0 && (t.Any() || len(t.LostRights) > 0) {
		return []finding.Finding{{Status: finding.Pass, Detail: "nothing is removed that anyone else uses"}}
	}
	return findings
}

// nameConsumers names every one, since a plan of Terraform's shows them nowhere else.
func nameConsumers(consumers []plan.Consumer, names topology.ModelNames) string {
	return strings.Join(lists.Set(lists.Map(consumers, func(c plan.Consumer) string {
		if c.Link != nil {
			return c.Link.Consumer.String()
		}
		return names.Describe(*c.Connection)
	})), ", ")
}

func withFate(consumers []plan.Consumer, fate plan.Fate) []plan.Consumer {
	return lists.Filter(consumers, func(c plan.Consumer) bool { return c.Fate == fate })
}

// describeRemoval says what the plan does, as in "replaces offer db".
func describeRemoval(lost plan.LostOffer) string {
	verb, cause := "deletes", lost.Cause
	if cause.Replaced {
		verb = "replaces"
	}
	if cause.Thing == terraform.AnOffer {
		return fmt.Sprintf("the plan %s offer %s", verb, cause.Name)
	}
	name := cause.Name
	if cause.Thing == terraform.AModel {
		name = lost.Offering.Ref.Name
	}
	return fmt.Sprintf("the plan %s %s %s, and with it offer %s,", verb, cause.Thing, name, lost.Offer.URL.Name)
}

func lostOffer(lost plan.LostOffer, names topology.ModelNames) []finding.Finding {
	cause := lost.Cause
	f := finding.Finding{
		Status: finding.Warn, Subject: lost.URL().String(), Addresses: []string{cause.Address},
		Detail: describeRemoval(lost), Fixes: keepOfferFixes(cause),
	}
	staying, remade := withFate(lost.Consumers, plan.Stays), withFate(lost.Consumers, plan.Remade)
	switch {
	case len(staying) > 0:
		f.Status = finding.Fail
		f.Detail += fmt.Sprintf(" under %s that it does not remove: %s",
			prose.Count(len(staying), "relation"), nameConsumers(staying, names))
		f.Why = whatHappensToConsumers(cause)
		f.Fixes = append(f.Fixes, forceFixes(cause)...)
		f.Fixes = append(f.Fixes, command.Advise("If they are to go, have their owners remove them first."))
	case cause.Thing == terraform.AnOffer && cause.CreateFirst && cause.Successor == cause.Address:
		f.Detail += ", and makes the new one first"
		f.Why = "Both have one name, so destroying the old offer would remove the new one."
		f.Fixes = []command.Fix{command.Advise("Take create_before_destroy off the offer, or give the new one another name.")}
	case len(remade) > 0:
		f.Detail += fmt.Sprintf(" and ends %s that it makes again: %s",
			prose.Count(len(remade), "relation"), nameConsumers(remade, names))
		f.Why = "Each is down in between. " + mayDeleteData
	case cause.Thing == terraform.AnApplication && cause.Successor != "":
		f.Detail += " which has no other consumer"
		f.Why = "Juju removes an offer and its grants with their application. " +
			"Terraform sees that, and makes them again, only on its next run."
		f.Fixes = append(f.Fixes, command.Advise("To replace both in one run, give the juju_offer "+
			"lifecycle { replace_triggered_by = [%s.id] }.", cause.Block()))
	case len(lost.IdleSAAS) > 0:
		f.Detail = strings.TrimSuffix(f.Detail, ",") + ", which terminates SAAS " + prose.List(lost.IdleSAAS)
		f.Why = "A SAAS is tied to one offer for good, even if it has no relation now."
	default:
		return nil
	}
	return []finding.Finding{f}
}

func possibleUsers(lost plan.LostOffer) []finding.Finding {
	if len(lost.Doubtful) == 0 {
		return nil
	}
	return []finding.Finding{{
		Status: finding.Warn, Subject: lost.URL().String(), Addresses: []string{lost.Cause.Address},
		Detail: fmt.Sprintf("offer %s goes, and these may use it: %s",
			lost.Offer.URL.Name, strings.Join(lists.Strings(lost.Doubtful), ", ")),
		Why:   "Their SAAS has its path, under a controller's name that nothing here settles.",
		Fixes: []command.Fix{command.Advise("Ask their owners which controller they mean, before you apply.")},
	}}
}

// uncleanDeletion tells what else comes of deleting a relation. Terraform does nothing to avoid Juju's traps.
func uncleanDeletion(d plan.DeletedRelation) []finding.Finding {
	base := finding.Finding{
		Status: finding.Warn, Subject: finding.SAASSubject(d.Model, d.SAAS.Name), Addresses: []string{d.Address},
	}
	var findings []finding.Finding
	if d.Suspended && d.SAAS.Fault != state.SAASTerminated {
		f := base
		f.Detail = fmt.Sprintf("the relation of %s is suspended, and would not leave cleanly", d.Consumer)
		f.Why = suspendedStays
		f.Fixes = []command.Fix{command.Advise("Have an admin of the offer resume it before you apply.")}
		findings = append(findings, f)
	}
	if d.Successor != "" {
		f := base
		f.Detail = fmt.Sprintf("the plan removes the relation of %s, and makes it again under another address", d.Consumer)
		f.Why = "It is down in between. " + mayDeleteData
		f.Fixes = []command.Fix{adviseMove(d.Address, d.Successor)}
		findings = append(findings, f)
	}
	if d.Namesake.After != nil {
		f := base
		f.Addresses = []string{d.Namesake.Address}
		f.Detail = fmt.Sprintf("the plan deploys an application under the name of SAAS %s", d.SAAS.Name)
		f.Why = "The provider never removes a SAAS. It would remove the relation, and Juju would then refuse the name."
		f.Fixes = []command.Fix{command.Advise("Give the juju_application another name.")}
		if !d.Namesake.After.Traced {
			f.Status = finding.Fail
		}
		findings = append(findings, f)
	}
	switch f := base; {
	case len(d.Sharing) == 0:
	case d.LosesSAAS:
		f.Status = finding.Fail
		f.Detail = fmt.Sprintf("the plan removes SAAS %s under %s that it does not remove: %s",
			d.SAAS.Name, prose.Count(len(d.Sharing), "relation"), strings.Join(lists.Strings(d.Sharing), ", "))
		f.Why = "To change an offer_url, a provider before 0.23 removes the old SAAS with all its relations. " + mayDeleteData
		f.Fixes = []command.Fix{command.Advise("Make this change with provider 0.23 or later.")}
		findings = append(findings, f)
	case catalog.RemovalEmptiesSharedSAAS(d.Model.Release()):
		f.Detail, f.Why = describeSharedSAAS(d.Model, d.SAAS.Name, prose.List(lists.Strings(d.Sharing)))
		f.Fixes = []command.Fix{command.Advise("Replace the SAAS's other integrations in the same plan, with -replace.")}
		findings = append(findings, f)
	}
	return findings
}

func whatHappensToConsumers(cause terraform.Removal) string {
	const cut = "That ends those relations, and their charms may delete their data."
	switch {
	case cause.Thing == terraform.AnApplication:
		return "The provider does not force this. Juju refuses to remove an application whose offer has connections, " +
			"so the apply would fail part of the way through."
	case cause.Thing == terraform.AModel:
		return "The provider does not force this, but Juju destroys a model whoever uses its offers. " + cut
	case cause.Force == terraform.ForceAlways:
		return "This provider is older than 2.1: it waits five minutes, and then removes the offer by force. " + cut
	case cause.Force == terraform.ForceAllowed:
		return "The offer has allow_force_destroy, so after its timeout the provider removes it by force. " + cut
	}
	return "The provider will not force it, since allow_force_destroy is off. " +
		"The apply would fail at its timeout, after removing any relations of its own to the offer."
}

func adviseMove(from, to string) command.Fix {
	return command.Advise("If the resource was only renamed, add a moved block with from = %s and to = %s.", from, to)
}

func keepOfferFixes(cause terraform.Removal) []command.Fix {
	var fix command.Fix
	switch {
	case cause.Successor != "" && cause.Successor != cause.Address:
		fix = adviseMove(cause.Address, cause.Successor)
	case len(cause.NewEndpoints) > 0:
		fix = command.Advise("Leave this offer's endpoints as they were, and add a second juju_offer, "+
			"under another name, for %s.", prose.List(cause.NewEndpoints))
	case cause.Replaced && cause.Thing == terraform.AnOffer:
		fix = command.Advise("Leave this offer as it was, and add a second juju_offer under another name.")
	case cause.Replaced:
		fix = command.Advise("Undo what 'terraform plan' marks as forcing the replacement, "+
			"or add a second %s with offers of its own.", cause.Thing)
	default:
		fix = command.Advise("Keep the resource. To stop managing it, use a removed block with destroy = false.")
	}
	return []command.Fix{fix}
}

func forceFixes(cause terraform.Removal) []command.Fix {
	switch {
	case cause.Thing != terraform.AnOffer:
		return nil
	case cause.Force == terraform.ForceAlways:
		return []command.Fix{command.Advise("From provider 2.1, an offer is forced only with allow_force_destroy.")}
	case cause.Force == terraform.ForceAllowed:
		return []command.Fix{command.Advise("To rule force out, first apply allow_force_destroy = false by itself.")}
	}
	return nil
}

func droppedRelations(dropped []plan.DroppedRelation) []finding.Finding {
	var findings []finding.Finding
	for address, same := range lists.GroupBy(dropped, func(d plan.DroppedRelation) string { return d.Cause.Address }) {
		cause, consumer := same[0].Cause, same[0].Consumer
		consumer.Endpoint = ""
		offers := prose.ListOf(same, func(d plan.DroppedRelation) string { return d.Offer.String() })
		findings = append(findings, finding.Finding{
			Status: finding.Warn, Subject: consumer.String(), Addresses: []string{address},
			Detail: fmt.Sprintf("the plan replaces application %s, and does not make its relations to %s again",
				cause.Name, offers),
			Why: "They go with the application. Terraform makes its own again only on its next run. " + mayDeleteData,
			Fixes: []command.Fix{command.Advise("Give each juju_integration lifecycle { replace_triggered_by = [%s.id] }.",
				cause.Block())},
		})
	}
	return findings
}

func unlistedRemovals(unlisted []plan.UnlistedRemoval) []finding.Finding {
	var findings []finding.Finding
	for gap, same := range lists.GroupBy(unlisted, gapInListing) {
		addresses := lists.Distinct(lists.Map(same, func(u plan.UnlistedRemoval) string { return u.Address }))
		findings = append(findings, finding.Finding{
			Status: finding.Unknown, Addresses: addresses,
			Detail: fmt.Sprintf("cannot list who depends on %s: %s", prose.Count(len(addresses), "removal"), gap.Why),
			Why:    "The plan may cut consumers that are not named here.",
			Fixes:  []command.Fix{{Advice: gap.Advice}},
		})
	}
	return findings
}

func gapInListing(u plan.UnlistedRemoval) terraform.Gap {
	const askOwners = "Ask the teams that may consume it, before you apply."
	switch model := u.Offering; {
	case u.Gap != terraform.Gap{}:
		return u.Gap
	case model == nil:
		return terraform.Gap{Why: "you can see no such model", Advice: "Check -c and --map, and your access to the model."}
	case model.Offers.Err() != nil:
		return terraform.Gap{Why: model.Offers.Why(), Advice: askOwners}
	case !model.Administers(model.Controller.User):
		return terraform.Gap{
			Why:    fmt.Sprintf("only an admin of %s is shown its offers' connections", model.Ref),
			Advice: "Run this as an admin of that model.",
		}
	default:
		return terraform.Gap{Why: fmt.Sprintf("Juju does not list every connection to %s", model.Ref), Advice: askOwners}
	}
}
