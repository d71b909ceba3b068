package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/check/doubt"
	"juju-xrel/internal/check/rights"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

// Target is the check on the names in a request.
const Target finding.ID = "target"

var targetCheck = Check{
	ID:        Target,
	Question:  "Can every model and application be found, with no doubt which is meant?",
	Mandatory: true,
	Judges:    Additions | Removals | Suspensions | Resumptions,
	About:     OnNames,
	Needs:     ConsumingSideOnly,
	Run:       checkTarget,
	InTerraform: TerraformUse{
		Advice: "Correct the name in the configuration, or declare what is missing. A juju_integration makes no " +
			"offer.",
	},
}

func checkTarget(in *Input) []Finding {
	if in.suspendsOrResumes() {
		return checkSuspensionTargets(in)
	}
	if len(in.Plan.Offers)+len(in.Plan.Obstacles) == 0 && !in.Plan.Request.HasPatterns() && in.Plan.Moving == nil {
		return uncheckedResources(in.Plan.Terraform)
	}
	obstacles := slices.DeleteFunc(in.obstacles(plan.FindingNames), in.dueToMigration)
	findings := append(in.failObstacles(obstacles, explainTarget), unmatchedPatterns(in)...)
	findings = append(findings, doubt.OfMove(in.Plan.Moving, len(in.obstacles(plan.FindingNames)) == 0)...)
	findings = append(findings, uncheckedResources(in.Plan.Terraform)...)
	return in.orPass(findings, "each name means one model and one application")
}

// ExplainName words an obstacle of plan.FindNames as the check does.
func ExplainName(graph *topology.Graph, p *plan.Plan, o plan.Obstacle) Finding {
	return explainTarget(&Input{Graph: graph, Plan: p}, o).Printable()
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
		return doubt.NoOldOffer(o.Offer, reason.Visible)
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
		Fixes: []Fix{command.Advise("Name the model with its owner: %s.", strings.Join(names, " or "))},
	}
}

func severalRelations(o plan.Obstacle, relations []string) Finding {
	return Finding{
		Subject: o.Consumer.String(),
		Detail: fmt.Sprintf("%s has %d relations to %s: %s",
			o.Consumer.Name, len(relations), o.Offer, prose.List(relations)),
		Why: "Removing a relation can destroy data, so none is picked by guessing.",
		Fixes: []Fix{command.Advise("Name both endpoints of the one to remove, " +
			"and its SAAS (--saas, or saas: in a manifest) if those differ.")},
	}
}

func noModel(in *Input, o plan.Obstacle) Finding {
	ref := o.Model()
	c := in.Controller(ref.Controller)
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
		fixes = []Fix{command.Advise("Did you mean %s?", strings.Join(lists.Set(likely), " or "))}
	}
	// A model that is not shared shows only through an offer that is.
	if !c.Superuser && !o.OfConsumer() && ref.Owner != "" {
		grant := command.GrantOffer(o.Offer, c.User, juju.OfferConsume)
		ask := command.Advise("If the name is right, ask an admin of the offer to run:")
		fixes = append(fixes, ask.Run(grant).Risking(command.GivesAccess).AsConditional())
	}
	return Finding{
		Subject: ref.String(),
		Detail:  fmt.Sprintf("controller %s has no model %s that %s can see", ref.Controller, ref.Local(), c.User),
		Why: "The name may be mistyped, or the model may have another owner, be on another controller, " +
			"or not be shared with you.",
		Fixes: append(fixes, Fix{}.Run(command.OnController(ref.Controller, "models"))),
	}
}

// otherControllers points to where else a model of that name is, or may be, since a name
// without a controller means the current one. It names only a model that was seen.
func otherControllers(in *Input, ref juju.ModelRef) []Fix {
	var namesakes, unread []string
	for _, name := range slices.Sorted(maps.Keys(in.Graph.Store)) {
		if in.Graph.Store.Same(name, ref.Controller) {
			continue
		}
		models := in.Controller(name).Models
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
		return []Fix{command.Advise("Did you mean the model %s?", strings.Join(lists.Set(namesakes), " or "))}
	case len(unread) > 0:
		return []Fix{command.Advise("If you meant another controller's model, write CONTROLLER:MODEL. "+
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
		f.Fixes = []Fix{command.Advise("%s was read as application:endpoint. For a consumer on controller %s, "+
			"write %[2]s:MODEL.APPLICATION.", o.Consumer.Local(), name)}
	case mistyped:
		f.Fixes = []Fix{command.Advise("Did you mean %s?", nearest)}
	default:
		f.Fixes = otherControllers(in, model)
	}
	if namedAsOffer && in.Plan.Moving == nil {
		f.Fixes = append(f.Fixes, command.Advise("To make an offer called %s of another application, "+
			"add --application NAME (application: in a manifest).", name))
	}
	f.Fixes = append(f.Fixes, Fix{}.Run(command.InModel(model, "status")))
	return f
}

func noOffer(in *Input, url juju.OfferURL, visible []string) Finding {
	user := in.Controller(url.Model.Controller).User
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
		f.Fixes = []Fix{command.Advise("Did you mean %s?", nearest)}
	}
	if model := in.Graph.ModelNamed(url.Model); model != nil && model.OfferIsAbsent(url.Name) {
		// An admin of the model is shown every offer, so no grant would help.
		f.Why, f.Fixes = "", append(f.Fixes, command.Fix{}.Run(command.InModel(url.Model, "offers")))
		return f
	}
	grant := command.GrantOffer(url, user, juju.OfferConsume)
	f.Fixes = append(f.Fixes, command.Advise("If it exists, ask an admin of the offer to run:").
		Run(grant).Risking(command.GivesAccess))
	return f
}

func unreadableTarget(in *Input, o plan.Obstacle, reason plan.Unreadable) Finding {
	ref := o.Model()
	f := Finding{
		Subject: ref.String(),
		Detail:  unread.Clause(reason.What, reason.Err),
		Why:     "No plan can be made without it.",
		Fixes:   []Fix{command.RetryFix(reason.Err)},
	}
	switch state.KindOf(reason.Err) {
	case state.Migrated:
		return diagnose.Moved(in.Graph, in.Plan.Request, ref)
	case state.PermissionDenied:
		return deniedTarget(in, o, f)
	case state.NotInSnapshot:
		f.Fixes = []Fix{command.Advise("Add a snapshot of %s with another --from.", ref)}
	case state.Busy:
		f.Fixes = []Fix{command.Advise("Wait for the upgrade or migration to end, then run this again.")}
	default:
	}
	return f
}

// deniedTarget adds the grant that would let the plan be both made and carried out.
func deniedTarget(in *Input, o plan.Obstacle, f Finding) Finding {
	ref := o.Model()
	c := in.Controller(ref.Controller)
	level := juju.ModelAdmin
	switch {
	case o.OfConsumer():
		level = juju.ModelWrite
	case c.Superuser:
		// A superuser may make offers anywhere, and lacks only the right to read the charm.
		level = juju.ModelRead
	}
	if c.Superuser {
		f.Why += " " + rights.SuperuserNeedsGrant
	}
	f.Fixes = []Fix{command.GrantSelfFix(c, ref, level)}
	f.Cause = rights.ModelAccessCause(ref, level)
	return f
}

func checkSuspensionTargets(in *Input) []Finding {
	findings := in.failObstacles(in.Plan.Obstacles, explainSuspensionTarget)
	return in.orPass(findings, "each name means one relation, and the offer lists its connection")
}

func explainSuspensionTarget(in *Input, o plan.Obstacle) Finding {
	switch reason := o.Reason.(type) {
	case plan.NoRelation:
		return doubt.NoRelation(o, reason.Related)
	case plan.NoConnection:
		return doubt.NoConnection(reason.Link)
	case plan.AlikeConnections:
		return doubt.AlikeConnections(reason.Link, reason.Unnamed)
	case plan.SeveralRelations:
		f := severalRelations(o, reason.Relations)
		f.Why = "Picking one would be a guess."
		f.Fixes = []Fix{command.Advise("Name the consumer's endpoint, and the offer's if those differ.")}
		return f
	case plan.NoOffer:
		f := noOffer(in, o.Offer, reason.Visible)
		f.Why = "Either it does not exist, or you are not an admin of its model."
		f.Fixes = []Fix{command.Advise("This lists the offers:").Run(command.Xrel("status", o.Offer.Model.String()))}
		return f
	}
	return explainTarget(in, o)
}

// unmatchedPatterns fails each pattern that has to match something and does not.
func unmatchedPatterns(in *Input) []Finding {
	var findings []Finding
	for _, offer := range in.Plan.Request.Offers {
		for _, pattern := range in.Plan.Request.Unmatched(in.Graph.Store, offer) {
			f := doubt.NoMatch(pattern)
			f.Entries = []finding.RequestEntry{{Offer: offer.URL, Consumer: pattern.Consumer.Application}}
			findings = append(findings, f)
		}
	}
	return findings
}

// uncheckedResources says which of the things that are to exist could not be asked about, with one finding a reason.
func uncheckedResources(t *plan.Terraform) []Finding {
	if t == nil {
		return nil
	}
	var all []terraform.Unchecked
	for _, c := range t.File.Relations {
		if gap := terraform.GapOf(c); gap != (terraform.Gap{}) {
			all = append(all, terraform.Unchecked{Address: c.Address, Gap: gap})
		}
	}
	all = append(all, t.File.UncheckedOffers()...)
	var findings []Finding
	for gap, same := range lists.GroupBy(all, func(u terraform.Unchecked) terraform.Gap { return u.Gap }) {
		findings = append(findings, Finding{
			Status:    Unknown,
			Detail:    "not checked: " + gap.Why,
			Fixes:     []Fix{{Advice: gap.Advice}},
			Addresses: lists.Map(same, func(u terraform.Unchecked) string { return u.Address }),
		})
	}
	return findings
}
