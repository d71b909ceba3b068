package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

const targetID ID = "target"

func targetCheck() Check {
	return Check{
		ID:        targetID,
		Question:  "Can every model and application be found, with no doubt which is meant?",
		Mandatory: true,
		Judges:    Additions | Removals,
		Run:       checkTarget,
	}
}

func checkTarget(in *Input) []Finding {
	if len(in.Plan.Offers)+len(in.Plan.Obstacles) == 0 && !in.Plan.Request.HasPatterns() && in.Plan.Moving == nil {
		return nil
	}
	obstacles := slices.DeleteFunc(in.obstacles(plan.FindingNames), in.dueToMigration)
	findings := append(in.failObstacles(obstacles, explainTarget), unmatchedPatterns(in)...)
	findings = append(findings, moveDoubts(in)...)
	return in.orPass(findings, "each name means one model and one application")
}

func explainTarget(in *Input, o plan.Obstacle) Finding {
	switch reason := o.Reason.(type) {
	case plan.NoModel:
		return noModel(in, o)
	case plan.SeveralModels:
		return severalModels(o.Model(), lists.Strings(reason.Candidates))
	case plan.NoApplication:
		return noApplication(in, o, reason)
	case plan.NoOffer:
		return noOffer(in, o.Offer, reason.Visible)
	case plan.NoOldOffer:
		return noOldOffer(o.Offer, reason.Visible)
	case plan.SeveralRelations:
		return severalRelations(o, reason.Relations)
	case plan.Unreadable:
		return unreadableTarget(in, o, reason)
	}
	return unexplained(o)
}

func severalModels(ref juju.ModelRef, names []string) Finding {
	return Finding{
		Subject: ref.String(),
		Detail: fmt.Sprintf("controller %s has %d models called %s: %s",
			ref.Controller, len(names), ref.Name, prose.List(names)),
		Why:   "Picking one would be a guess, and could change someone else's model.",
		Fixes: []Fix{advise("Name the model with its owner: %s.", strings.Join(names, " or "))},
	}
}

func severalRelations(o plan.Obstacle, relations []string) Finding {
	return Finding{
		Subject: o.Consumer.String(),
		Detail: fmt.Sprintf("%s has %d relations to %s: %s",
			o.Consumer.Name, len(relations), o.Offer, prose.List(relations)),
		Why: "Removing a relation can destroy data, so none is picked by guessing.",
		Fixes: []Fix{advise("Name both endpoints of the one to remove, " +
			"and its SAAS (--saas, or saas: in a manifest) if those differ.")},
	}
}

func noModel(in *Input, o plan.Obstacle) Finding {
	ref := o.Model()
	c := in.controller(ref.Controller)
	visible := lists.Map(c.Models.Value, func(m state.ModelSummary) string { return m.Ref.Name })
	nearest, _ := prose.Nearest(ref.Name, visible)
	var likely []string
	for _, other := range in.Graph.Controllers {
		for _, model := range other.Models.Value {
			if model.Ref.Name == ref.Name || other == c && model.Ref.Name == nearest {
				likely = append(likely, model.Ref.String())
			}
		}
	}
	fixes := otherControllers(in, ref)
	if len(likely) > 0 {
		fixes = []Fix{advise("Did you mean %s?", strings.Join(lists.Set(likely), " or "))}
	}
	// A model that is not shared shows only through an offer that is.
	if !c.Superuser && !o.OfConsumer() && ref.Owner != "" {
		grant := grantOfferCommand(o.Offer, c.User, juju.OfferConsume)
		ask := advise("If the name is right, ask an admin of the offer to run:")
		fixes = append(fixes, ask.run(grant).risking(GivesAccess).conditional())
	}
	return Finding{
		Subject: ref.String(),
		Detail:  fmt.Sprintf("controller %s has no model %s that %s can see", ref.Controller, ref.Local(), c.User),
		Why: "The name may be mistyped, or the model may have another owner, be on another controller, " +
			"or not be shared with you.",
		Fixes: append(fixes, Fix{}.run(controllerCommand(ref.Controller, "models"))),
	}
}

// otherControllers points to where else a model of that name is, or may be, since a name
// without a controller means the current one. It names only a model that was seen.
func otherControllers(in *Input, ref juju.ModelRef) []Fix {
	var namesakes, unread []string
	for _, name := range slices.Sorted(maps.Keys(in.Graph.Store)) {
		if in.Graph.Store[name] == in.Graph.Store[ref.Controller] {
			continue
		}
		models := in.controller(name).Models
		if !models.Known() {
			unread = append(unread, name)
		}
		for _, model := range models.Value {
			if model.Ref.Name == ref.Name {
				namesakes = append(namesakes, model.Ref.String())
			}
		}
	}
	switch {
	case len(namesakes) > 0:
		return []Fix{advise("Did you mean the model %s?", strings.Join(lists.Set(namesakes), " or "))}
	case len(unread) > 0:
		return []Fix{advise("If you meant another controller's model, write CONTROLLER:MODEL. "+
			"This client also knows %s.",
			prose.List(unread))}
	}
	return nil
}

func noApplication(in *Input, o plan.Obstacle, missing plan.NoApplication) Finding {
	model, name := o.Model(), missing.Name
	f := Finding{
		Subject: model.String() + "." + name,
		Detail:  fmt.Sprintf("model %s has no application %s", model, name),
		Why:     "Only a deployed application can be offered or related.",
	}
	namedAsOffer := !o.OfConsumer() && name == o.Offer.Name
	if namedAsOffer {
		f.Detail = fmt.Sprintf("model %s has no offer or application called %s", model, name)
	}
	if len(missing.Deployed) > 0 {
		f.Detail += "; it has " + prose.List(missing.Deployed)
	}

	_, isController := in.Graph.Store[name]
	nearest, mistyped := prose.Nearest(name, missing.Deployed)
	switch {
	case isController && o.Consumer.Endpoint != "":
		f.Fixes = []Fix{advise("%s was read as application:endpoint. For a consumer on controller %s, "+
			"write %[2]s:MODEL.APPLICATION.", o.Consumer.Local(), name)}
	case mistyped:
		f.Fixes = []Fix{advise("Did you mean %s?", nearest)}
	default:
		f.Fixes = otherControllers(in, model)
	}
	if namedAsOffer && in.Plan.Moving == nil {
		f.Fixes = append(f.Fixes, advise("To make an offer called %s of another application, "+
			"add --application NAME (application: in a manifest).", name))
	}
	f.Fixes = append(f.Fixes, Fix{}.run(modelCommand(model, "status")))
	return f
}

func noOffer(in *Input, url juju.OfferURL, visible []string) Finding {
	user := in.controller(url.Model.Controller).User
	f := Finding{
		Subject: url.String(),
		Detail:  fmt.Sprintf("%s can see no offer %s in %s", user, url.Name, url.Model),
		Why: "Either it does not exist or it has not been granted to you, " +
			"and only an admin of the model can make it.",
	}
	if len(visible) > 0 {
		f.Detail += ", only " + prose.List(visible)
	}
	if nearest, found := prose.Nearest(url.Name, visible); found {
		f.Fixes = []Fix{advise("Did you mean %s?", nearest)}
	}
	grant := grantOfferCommand(url, user, juju.OfferConsume)
	f.Fixes = append(f.Fixes, advise("If it exists, ask an admin of the offer to run:").run(grant).risking(GivesAccess))
	return f
}

func unreadableTarget(in *Input, o plan.Obstacle, unread plan.Unreadable) Finding {
	ref := o.Model()
	f := Finding{
		Subject: ref.String(),
		Detail:  cannotRead(unread.What, unread.Err),
		Why:     "No plan can be made without it.",
		Fixes:   []Fix{retryFix()},
	}
	switch state.KindOf(unread.Err) {
	case state.Migrated:
		f.Detail = fmt.Sprintf("model %s has moved to another controller: %s", ref, unread.Err)
		f.Why = "Its offers and relations moved with it, and the old controller only redirects."
		f.Fixes = []Fix{advise("Name the model by its new controller, registering that first if this client lacks it.").
			run(Command{"juju", "controllers"})}
	case state.PermissionDenied:
		return deniedTarget(in, o, f)
	case state.NotInSnapshot:
		f.Fixes = []Fix{advise("Add a snapshot of %s with another --from.", ref)}
	case state.Busy:
		f.Fixes = []Fix{advise("Wait for the upgrade or migration to end, then run this again.")}
	default:
	}
	return f
}

// deniedTarget adds the grant that would let the plan be both made and carried out.
func deniedTarget(in *Input, o plan.Obstacle, f Finding) Finding {
	ref := o.Model()
	c := in.controller(ref.Controller)
	level := juju.ModelAdmin
	switch {
	case o.OfConsumer():
		level = juju.ModelWrite
	case c.Superuser:
		// A superuser may make offers anywhere, and lacks only the right to read the charm.
		level = juju.ModelRead
	}
	if c.Superuser {
		f.Why += " " + superuserNeedsGrant
	}
	f.Fixes = []Fix{grantSelfFix(c, ref, level)}
	f.Cause = modelAccessCause(ref, level)
	return f
}
