// Package doubt words, for the target check, what leaves it in doubt which relations a command means.
package doubt

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
)

// OfMove keeps a move from guessing what the new relations are to be.
func OfMove(moving *plan.Moving, namesFound bool) []finding.Finding {
	if moving == nil {
		return nil
	}
	var findings []finding.Finding
	// An obstacle may be why an application seems to be no consumer.
	if namesFound {
		for _, application := range moving.NotConsumers {
			findings = append(findings, notAConsumer(moving, application))
		}
	}
	if unknown := lists.Filter(moving.Consumers, needsUnknownVia); len(unknown) > 0 {
		findings = append(findings, unknownVia(moving, unknown))
	}
	if moving.Request.Given.ConsumeAs == "" {
		findings = append(findings, changedUsers(moving)...)
	}
	return findings
}

// needsUnknownVia reports whether a consumer is still to be related, and its old relation's via is not known.
func needsUnknownVia(c *plan.MovedConsumer) bool {
	if c.New == nil {
		return c.OldLink != nil && !c.Via.Known()
	}
	return c.New.Step.Pending() && !c.Via.Known()
}

func ConsumerNames(consumers []*plan.MovedConsumer) string {
	return prose.ListOf(consumers, func(c *plan.MovedConsumer) string { return c.Application.String() })
}

func notAConsumer(moving *plan.Moving, application juju.ApplicationRef) finding.Finding {
	old := moving.Request.Old.String()
	if endpoint := moving.Request.OldEndpoint; endpoint != "" {
		old += ":" + endpoint
	}
	return finding.Finding{
		Status:  finding.Fail,
		Subject: application.String(),
		Detail:  fmt.Sprintf("%s has no relation with %s", application, old),
		Why:     "Only a relation that exists can be moved. A new one is made with apply.",
		Fixes: []command.Fix{command.Advise("This lists the model's relations:").
			Run(command.Xrel("status", application.Model.String()))},
	}
}

func NoOldOffer(url juju.OfferURL, visible []string) finding.Finding {
	f := finding.Finding{
		Subject: url.String(),
		Detail:  fmt.Sprintf("%s shows no offer %s to move from", url.Model, url.Name),
		Why:     "The name may be mistyped, or the offer may not be shared with you.",
	}
	if nearest, found := prose.Nearest(url.Name, visible); found {
		f.Fixes = []command.Fix{command.Advise("Did you mean %s?", nearest)}
	}
	f.Fixes = append(f.Fixes, command.Fix{}.Run(command.Xrel("status", url.Model.String())))
	return f
}

func unknownVia(moving *plan.Moving, consumers []*plan.MovedConsumer) finding.Finding {
	return finding.Finding{
		Status:  finding.Fail,
		Subject: moving.Request.Old.String(),
		Detail:  "cannot tell which via, if any, was given for " + ConsumerNames(consumers),
		Why: "Juju shows a via only in the subnets that a relation announces to its offer. " +
			"Without the same via, a firewall or the charm may turn the new relation's traffic away.",
		Fixes: []command.Fix{command.Advise("Add --via CIDR,... if the relation was made with one, and --via %s if it was not.",
			manifest.NoVia)},
	}
}

// changedUsers compares the user behind each old relation with the one behind the new.
func changedUsers(moving *plan.Moving) []finding.Finding {
	type users struct{ before, after string }
	replaced := lists.Filter(moving.Consumers, func(c *plan.MovedConsumer) bool {
		return c.OldLink != nil && c.New != nil && c.New.Step.Pending()
	})
	usersOf := func(c *plan.MovedConsumer) users { return users{c.OldLink.User().Value, c.NewUser().Value} }
	var findings []finding.Finding
	for u, consumers := range lists.GroupBy(replaced, usersOf) {
		f := finding.Finding{
			Status:  finding.Fail,
			Subject: moving.Request.New.String(),
			Why: "A relation works only while its user may consume the offer. " +
				"Revoking that user's access stops it.",
		}
		switch {
		case u.before == "" || u.after == "":
			f.Status = finding.Unknown
			f.Detail = "cannot tell whether the user stays the same for " + ConsumerNames(consumers)
			f.Fixes = []command.Fix{command.Advise("Juju names the user only on an offer's connections. " +
				"To choose the user of a new SAAS, add --consume-as USER.")}
		case juju.SameUser(u.before, u.after):
			continue
		default:
			f.Detail = fmt.Sprintf("the user would change from %s to %s for %s", u.before, u.after, ConsumerNames(consumers))
			f.Fixes = []command.Fix{userChangeFix(consumers, u.before, u.after)}
		}
		findings = append(findings, f)
	}
	return findings
}

// userChangeFix offers to keep the old user only where Juju would consume for them.
func userChangeFix(consumers []*plan.MovedConsumer, before, after string) command.Fix {
	offering := consumers[0].New.Offer.Model.Controller
	switch {
	case !slices.ContainsFunc(consumers, func(c *plan.MovedConsumer) bool { return c.New.SAAS.Existing == nil }):
		return command.Advise("The SAAS that exists keeps its user. Add --consume-as %s to accept that.", after)
	case offering.JAAS && !juju.IsExternalUser(before):
		return command.Advise("JAAS has no local users. Add --consume-as %s to accept the change.", after)
	case !offering.Superuser && !juju.SameUser(before, offering.User):
		const format = "Add --consume-as %s to accept the change. Only a superuser of %s can keep %s."
		return command.Advise(format, after, offering.Name, before)
	}
	return command.Advise("Add --consume-as %s to keep the user, or --consume-as %s to accept the change.", before, after)
}
