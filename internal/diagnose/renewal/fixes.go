package renewal

import (
	"cmp"
	"slices"
	"strconv"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// RegrantFix gives the grants that restore the users behind a SAAS. If Juju does
// not show them, the operator's own user is the likeliest.
func RegrantFix(url juju.OfferURL, users []string, own string) command.Fix {
	fix := command.Advise(restoreAccess)
	if len(users) == 0 {
		fix = command.Advise("As an admin of the offer, restore the access of whoever consumed it. If that was %s:", own)
		users = []string{own}
	}
	for _, user := range lists.Set(users) {
		fix = fix.Run(command.GrantOffer(url, user, juju.OfferConsume))
	}
	return fix.Risking(command.GivesAccess)
}

func (o Offer) scope() juju.Scope { return juju.Scope{Model: o.URL.Model, Offer: o.URL.Name} }

// ConsumeGrant plans the grant that lets a user's relations last.
func (o Offer) ConsumeGrant(user string) *step.Grant {
	at := step.AtOffer(o.Model, o.URL)
	if o.Model.Administers(user) {
		return step.NewRenewalGrant(at, user)
	}
	return step.NewGrant(at, juju.Grant{User: user, Access: juju.OfferConsume})
}

// grantBackFix gives consume back to the user behind a connection.
func (o Offer) grantBackFix(user string) command.Fix {
	fix := command.Advise(restoreAccess).Doing(o.ConsumeGrant(user)).Risking(command.GivesAccess)
	fix.Repair, fix.Scope, fix.Allow = command.RepairGrant, o.scope(), []command.Repair{command.RepairGrant}
	fix.OmitYes = o.othersLackGrant(user)
	return fix
}

// takeDownFix is the way out for users whose access was meant to end.
func (o Offer) takeDownFix(users ...string) command.Fix {
	isOne := func(name string) bool {
		return slices.ContainsFunc(users, func(user string) bool { return juju.SameUser(name, user) })
	}
	var consumers []juju.ApplicationRef
	suspended := slices.ContainsFunc(o.existing().Connections.Value, func(c state.Connection) bool {
		return isOne(c.User) && topology.IsSuspended(c)
	})
	for _, link := range o.Links {
		if known := link.User(); known.Known() && isOne(known.Value) {
			relation, _ := link.Relation()
			consumers, suspended = append(consumers, link.Consumer), suspended || relation.Status.IsSuspended()
		}
	}
	fix := command.Advise("Or, if the access was meant to end, take the relation down.").Risking(command.LosesData)
	var ofEachModel [][]string
	for _, same := range lists.GroupBy(consumers, func(c juju.ApplicationRef) juju.ModelRef { return c.Model }) {
		ofEachModel = append(ofEachModel, lists.Set(lists.Strings(same)))
	}
	if len(consumers) == 0 {
		fix.Advice, ofEachModel = fix.Advice+" Fill in CONSUMER.", [][]string{{"CONSUMER"}}
	}
	var flags []string
	if suspended {
		fix.Advice += " Its connection stays on the offer, and doctor then says how to clear that."
		flags = []string{"--ignore", "removal-impact"}
	}
	for _, names := range ofEachModel {
		fix = fix.Run(command.Xrel(slices.Concat([]string{"remove", o.URL.String()}, names, flags)...))
	}
	return fix
}

// othersLackGrant reports whether a repair of the offer might give access to anyone but these users.
func (o Offer) othersLackGrant(users ...string) bool {
	return slices.ContainsFunc(o.existing().Connections.Value, func(c state.Connection) bool {
		return !slices.Contains(users, c.User) && o.accessOf(c.User).NeedsGrant()
	})
}

// RefusalFixes is for a SAAS that the offering controller turns away.
func RefusalFixes(c *topology.Consumption) []command.Fix {
	if fixes := lostAccessFixes(c, c.Connections(), topology.RenewalSigns{Refused: true}); len(fixes) > 0 {
		return fixes
	}
	return []command.Fix{RegrantFix(c.URL, c.Users(), cmp.Or(c.Offering.Controller.User, c.Consuming.Controller.User))}
}

// lostAccessFixes gives those of the access check for the users who are sure to fail renewal.
func lostAccessFixes(c *topology.Consumption, connections []state.Connection, signs topology.RenewalSigns) []command.Fix {
	lost := lists.Filter(Offer{c.Offering, c.URL, c.Links}.JudgeAll(connections, signs), finding.Finding.Blocks)
	return lists.FlatMap(lost, func(f finding.Finding) []command.Fix { return f.Fixes })
}

// ResumeFixes resumes some suspended relations of one offer.
func ResumeFixes(links ...*topology.Link) []command.Fix {
	link, connections := links[0], lists.FlatMap(links, (*topology.Link).Connections)
	if !slices.ContainsFunc(connections, topology.IsSuspended) {
		return consumerSideSuspensionFixes(link, connections)
	}
	offer := Offer{link.Offering, link.URL, slices.Concat(link.Links, links[1:])}
	return offer.resumeFixes(connections)
}

// ResumeUnseenFixes resumes a suspended connection whose consuming side cannot be seen.
func (o Offer) ResumeUnseenFixes(c state.Connection) []command.Fix {
	return o.resumeFixes([]state.Connection{c})
}

// resumeFixes works in the offering model, as Juju demands.
func (o Offer) resumeFixes(connections []state.Connection) []command.Fix {
	suspended := lists.Distinct(lists.Map(lists.Filter(connections, topology.IsSuspended), topology.ConnectionID))
	plain := command.Advise("If it should run again:").Risking(command.GivesAccess)
	plain.Repair, plain.Allow = command.RepairResume, []command.Repair{command.RepairResume}
	regranting := plain
	regranting.Allow = []command.Repair{command.RepairGrant, command.RepairResume}
	var before, after []command.Fix
	var regranted []string
	for _, c := range o.existing().Connections.Value {
		if !slices.Contains(suspended, c.RelationID) {
			continue
		}
		resume := step.NewResume(step.AtOffer(o.Model, o.URL), c, o.consumerOf(c))
		switch access, found := o.Judge(c.User, topology.RenewalSigns{Suspended: true}); {
		case found && slices.ContainsFunc(access.Fixes, command.Fix.Repairable):
			regranting, regranted = regranting.Doing(o.ConsumeGrant(c.User), resume), append(regranted, c.User)
		case found && access.Status == finding.Fail:
			last := command.Advise("Do this only afterwards, or Juju suspends it again:").Doing(resume).AsConditional()
			after = append(slices.Concat(after, access.Fixes), last)
		case found && o.accessOf(c.User).MayHoldUnlisted != "":
			grant := command.Advise("Unless the user has access that is not listed:").Run(o.grantLine(c.User))
			before, plain = append(before, grant.Risking(command.GivesAccess).AsConditional()), plain.Doing(resume)
		default:
			plain = plain.Doing(resume)
		}
	}

	if len(regranted) > 0 {
		after = append(after, o.takeDownFix(lists.Set(regranted)...))
	}

	repairs := lists.Filter([]command.Fix{regranting, plain}, func(f command.Fix) bool { return len(f.Steps) > 0 })
	if len(repairs) > 0 {
		others := lists.Count(o.existing().Connections.Value, topology.IsSuspended) > len(suspended)
		repairs[0].Scope = o.scope()
		repairs[0].OmitYes = others || len(regranted) > 0 && o.othersLackGrant(regranted...)
	}
	if len(repairs) > 1 {
		// The first one's command does both.
		repairs[1].Advice, repairs[1].Conditional = "", true
	}
	return slices.Concat(repairs, before, after)
}

// consumerOf says whose a connection is, as closely as the offer's links show that. It may be empty.
func (o Offer) consumerOf(c state.Connection) string {
	model := ""
	for _, link := range o.Links {
		if own := link.Connections(); len(own) == 1 && own[0].RelationID == c.RelationID {
			return link.Consumer.String()
		}
		if link.Consuming.UUID == c.Model {
			model = link.Consuming.Ref.String()
		}
	}
	return model
}

// consumerSideSuspensionFixes is for a suspension that the offer does not show. A refused renewal leaves one.
func consumerSideSuspensionFixes(link *topology.Link, connections []state.Connection) []command.Fix {
	url := link.URL
	if len(connections) == 0 {
		const advice = "An admin of %s can resume it with juju resume-relation, by the relation id that this shows:"
		return []command.Fix{command.Advise(advice, url.Model).Run(command.InModel(url.Model, "offers", url.Name))}
	}
	signs := topology.RenewalSigns{Refused: link.Consumed().Fault == state.SAASRefused}
	if fixes := lostAccessFixes(link.Consumption, connections, signs); len(fixes) > 0 {
		return fixes
	}
	relation, _ := link.Relation()
	fixes := []command.Fix{command.Advise("The offering side has not suspended it. " +
		"The consuming side resumes once its user may consume the offer, and its controller can connect.")}
	if link.Consuming.Release().AtLeast(4, 0) {
		byHand := command.InModel(link.Consuming.Ref, "resume-relation", strconv.Itoa(relation.ID))
		fixes = append(fixes, command.Advise("If someone suspended it in the consuming model:").Run(byHand).AsConditional())
	}
	return fixes
}

// NeedsGrantToConsume is for a user in whose name the operator consumes, and for a model's admin, as in a plan.
func (o Offer) NeedsGrantToConsume(consume *step.Consume) bool {
	access := o.accessOf(consume.ActingUser())
	return (consume.ForOtherUser() || access.Masked) && access.NeedsGrant()
}
