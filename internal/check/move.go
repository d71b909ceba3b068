package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// moveDoubts is the part of the target check that keeps a move from guessing what the new relations are to be.
func moveDoubts(in *Input) []Finding {
	moving := in.Plan.Moving
	if moving == nil {
		return nil
	}
	var findings []Finding
	// An obstacle may be why a consumer seems a stranger.
	if len(in.obstacles(plan.FindingNames)) == 0 {
		findings = lists.Map(moving.Strangers, func(a juju.ApplicationRef) Finding { return stranger(moving, a) })
	}
	var unknown []*plan.MovedConsumer
	for _, c := range moving.Consumers {
		if !c.Via.Known() && (c.New == nil && c.OldLink != nil || c.New != nil && c.New.Step.Pending()) {
			unknown = append(unknown, c)
		}
	}
	if len(unknown) > 0 {
		findings = append(findings, unknownVia(moving, unknown))
	}
	if moving.Request.Given.ConsumeAs == "" {
		findings = append(findings, changedUsers(moving)...)
	}
	return findings
}

func consumerNames(consumers []*plan.MovedConsumer) string {
	return listOf(consumers, func(c *plan.MovedConsumer) string { return c.Application.String() })
}

func stranger(moving *plan.Moving, application juju.ApplicationRef) Finding {
	old := moving.Request.Old.String()
	if endpoint := moving.Request.OldEndpoint; endpoint != "" {
		old += ":" + endpoint
	}
	return Finding{
		Status:  Fail,
		Subject: application.String(),
		Detail:  fmt.Sprintf("%s has no relation with %s", application, old),
		Why:     "Only a relation that exists can be moved. A new one is made with apply.",
		Fixes:   []Fix{advise("This lists the model's relations:").run(xrelCommand("status", application.Model.String()))},
	}
}

func noOldOffer(url juju.OfferURL, visible []string) Finding {
	f := Finding{
		Subject: url.String(),
		Detail:  fmt.Sprintf("%s shows no offer %s to move from", url.Model, url.Name),
		Why:     "The name may be mistyped, or the offer may not be shared with you.",
	}
	if nearest, found := prose.Nearest(url.Name, visible); found {
		f.Fixes = []Fix{advise("Did you mean %s?", nearest)}
	}
	f.Fixes = append(f.Fixes, Fix{}.run(xrelCommand("status", url.Model.String())))
	return f
}

func unknownVia(moving *plan.Moving, consumers []*plan.MovedConsumer) Finding {
	return Finding{
		Status:  Fail,
		Subject: moving.Request.Old.String(),
		Detail:  "cannot tell which via, if any, was given for " + consumerNames(consumers),
		Why: "Juju shows a via only in the subnets that a relation announces to its offer. " +
			"Without the same via, a firewall or the charm may turn the new relation's traffic away.",
		Fixes: []Fix{advise("Add --via CIDR,... if the relation was made with one, and --via %s if it was not.",
			manifest.NoVia)},
	}
}

// changedUsers compares the user behind each old relation with the one behind the new.
func changedUsers(moving *plan.Moving) []Finding {
	type users struct{ before, after string }
	replaced := lists.Filter(moving.Consumers, func(c *plan.MovedConsumer) bool {
		return c.OldLink != nil && c.New != nil && c.New.Step.Pending()
	})
	usersOf := func(c *plan.MovedConsumer) users { return users{c.OldLink.User().Value, c.NewUser().Value} }
	var findings []Finding
	for u, consumers := range lists.GroupBy(replaced, usersOf) {
		f := Finding{
			Status:  Fail,
			Subject: moving.Request.New.String(),
			Why: "A relation works only while its user may consume the offer. " +
				"Revoking that user's access stops it.",
		}
		switch {
		case u.before == "" || u.after == "":
			f.Status = Unknown
			f.Detail = "cannot tell whether the user stays the same for " + consumerNames(consumers)
			f.Fixes = []Fix{advise("Juju names the user only on an offer's connections. " +
				"To choose the user of a new SAAS, add --consume-as USER.")}
		case juju.SameUser(u.before, u.after):
			continue
		default:
			f.Detail = fmt.Sprintf("the user would change from %s to %s for %s", u.before, u.after, consumerNames(consumers))
			f.Fixes = []Fix{advise("Add --consume-as %s to keep the user, or --consume-as %s to accept the change.",
				u.before, u.after)}
			if !slices.ContainsFunc(consumers, func(c *plan.MovedConsumer) bool { return c.New.SAAS.Existing == nil }) {
				f.Fixes = []Fix{advise("The SAAS that exists keeps its user. Add --consume-as %s to accept that.", u.after)}
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// moveImpact is the removal-impact check of a move.
func moveImpact(in *Input) []Finding {
	moving := in.Plan.Moving
	leaving := lists.Filter(moving.Consumers, func(c *plan.MovedConsumer) bool {
		return c.Old != nil && c.Old.Step.Pending()
	})
	var findings []Finding
	add := func(f Finding, applies func(*plan.MovedConsumer) bool) {
		consumers := lists.Filter(leaving, applies)
		if len(consumers) > 0 {
			f.Subject, f.Detail = moving.Request.Old.String(), f.Detail+consumerNames(consumers)
			f.Affected = affecting(lists.Map(consumers, func(c *plan.MovedConsumer) *plan.Relation { return c.Old })...)
			findings = append(findings, f)
		}
	}
	add(Finding{
		Status: Warn,
		Detail: "the old relation is removed for ",
		Why: "A charm on either side may delete data when its relation goes, and a move copies no data. " +
			"Each consumer is without the service until its new relation is up.",
		Fixes: []Fix{advise("Back up the data first, and bring over what the new offer needs.")},
	}, func(*plan.MovedConsumer) bool { return true })
	add(Finding{
		Status: Fail,
		Detail: "the old offer cannot be reached from ",
		Why:    "The old relation may never finish leaving, and the new one is made only after it has.",
		Fixes: []Fix{advise("Restore the connection between the controllers first. " +
			"This shows the cause:").run(statusOfOld(moving))},
	}, func(c *plan.MovedConsumer) bool { return c.OldLink.Consumed().Fault == state.SAASNoPath })
	add(Finding{
		Status: Warn,
		Detail: "a suspended relation is replaced by a working one for ",
		Why:    "Somebody may have suspended it on purpose.",
		Fixes:  []Fix{advise("To leave it where it is, name only the other consumers.")},
	}, func(c *plan.MovedConsumer) bool { return c.Old.Existing.Status.IsSuspended() })
	add(Finding{
		Status: Warn,
		Detail: "--via replaces another via for ",
		Why:    "The flag holds for every consumer of this command.",
		Fixes:  []Fix{advise("To keep a relation's via, move that consumer by name, without --via.")},
	}, func(c *plan.MovedConsumer) bool {
		before := c.OldLink.Via().Value
		return len(before) > 0 && !slices.Equal(lists.CIDRSet(before), lists.CIDRSet(c.Via.Value))
	})
	return append(findings, LeftByMove(in.Graph, moving)...)
}

func statusOfOld(moving *plan.Moving) Command {
	return xrelCommand("status", moving.Request.Old.String())
}

// LeftByMove says what a move of all consumers leaves on the old offer, or cannot rule out.
func LeftByMove(graph *topology.Graph, moving *plan.Moving) []Finding {
	if len(moving.Request.Consumers) > 0 || moving.Old == nil {
		return nil
	}
	findings := lists.Map(moving.HalfMoved, func(half plan.HalfMoved) Finding { return halfMoved(moving, half) })
	old := moving.Request.Old
	if len(moving.Unseen) > 0 {
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: old.String(),
			Detail: fmt.Sprintf("no relation that you can see accounts for %s on %s",
				listOf(moving.Unseen, nameModels(graph).describe), old),
			Why:   "It is not moved. Its model is out of your reach, or the connection has outlived its relation.",
			Fixes: []Fix{advise("Have the model's owner move it. This lists what is left:").run(statusOfOld(moving))},
		})
	}
	if offer := moving.Old.Offer(old.Name); offer != nil && !offer.Connections.Complete() {
		findings = append(findings, Finding{
			Status:  Unknown,
			Subject: old.String(),
			Detail:  fmt.Sprintf("not all connections of %s are listed: %s", old, offer.Connections.Why()),
			Why:     "A consumer in a model that you cannot see would stay on it.",
			Fixes:   []Fix{advise("Name the consumers, to move just those.")},
		})
	}
	return lists.Map(findings, Finding.printable)
}

func halfMoved(moving *plan.Moving, half plan.HalfMoved) Finding {
	f := Finding{
		Status:  Warn,
		Subject: half.Model.Ref.String(),
		Detail:  fmt.Sprintf("%s is half moved: it has a SAAS for each of the two offers", half.Model.Ref),
		Why:     "The model is left as it is. Only a command that names its consumers can finish it.",
	}
	if len(half.Related) > 0 {
		finish := advise("Finish those that have a relation:").run(moving.Naming(half.Related))
		if len(half.Unrelated) > 0 {
			finish = finish.conditional()
		}
		f.Fixes = []Fix{finish}
	}
	if len(half.Unrelated) > 0 {
		f.Detail += ", and neither is related to " + prose.List(lists.Map(half.Unrelated, juju.ApplicationRef.Local))
		f.Why = "A move that was cut short may have removed a relation. " + f.Why
		command := moving.Naming(half.Unrelated)
		if !moving.Request.ViaGiven {
			command = append(command, "--via", manifest.NoVia)
		}
		relate := advise("Use the command that the earlier run printed. " +
			"Without it, name here only those that used the old offer, with their via:")
		f.Fixes = slices.Insert(f.Fixes, 0, relate.run(command).conditional())
	}
	return f
}
