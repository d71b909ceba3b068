package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

var offerConflictCheck = Check{
	ID:        "offer-conflict",
	Question:  "Can the offer be made or extended without taking over another?",
	Mandatory: true,
	Judges:    Additions,
	Endpoints: OneEndpoint,
	Needs:     ConsumingSideOnly,
	Run:       checkOfferConflict,
	InTerraform: TerraformUse{
		Advice: "Give the juju_offer another name. To take over the offer that exists, use an import block.",
	},
}

func checkOfferConflict(in *Input) []Finding {
	findings := in.failObstacles(in.obstacles(plan.ReusingOffer), explainOfferConflict)
	findings = append(findings, madeAlready(in)...)
	if len(in.Offers) == 0 {
		return findings
	}
	for _, offer := range lists.Filter(in.Offers, isDangling) {
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: offer.URL.String(),
			Detail: fmt.Sprintf("%s lists offer %s, but the status of %s does not",
				offer.Model.Controller.Name, offer.URL.Name, offer.Model.Ref),
			Why: step.DanglingOffer,
			Fixes: []Fix{command.Advise("Use another offer name, such as %s, with --application (application: in a manifest).",
				freeOffer(in, offer.Model.Ref, offer.URL.Name))},
			Affected: append(finding.Affecting(offer.Relations...), finding.AffectingOffer(offer)...),
		})
	}
	return in.orPass(findings, "no offer is repointed, and none loses an endpoint")
}

func explainOfferConflict(in *Input, o plan.Obstacle) Finding {
	url := o.Offer
	switch reason := o.Reason.(type) {
	case plan.OtherApplication:
		return Finding{
			Subject: url.String(),
			Detail: fmt.Sprintf("offer %s is of application %s, and the request is for %s",
				url.Name, reason.Offered, reason.Requested),
			Why: "Offering again under that name would repoint the offer for all its consumers, or be refused.",
			Fixes: []Fix{command.Advise("Give the offer of %s its own name, such as %s, "+
				"or leave the application out to use the existing offer.",
				reason.Requested, freeOffer(in, url.Model, reason.Requested))},
		}
	case plan.OfferNotUpdatable:
		missing := prose.List(reason.Missing)
		beside := command.Advise("Offer %s under a new name, such as %s, with --application %s (application: in a manifest).",
			missing, freeOffer(in, url.Model, url.Name), cmp.Or(reason.Application, "NAME"))
		return Finding{
			Subject: url.String(),
			Detail: fmt.Sprintf("offer %s lacks %s, and %s never updates an offer",
				url.Name, missing, url.Model.Controller),
			Why: "Juju 4.0 and JAAS refuse to change an existing offer, " +
				"and removing it would cut off its consumers.",
			Fixes: append([]Fix{beside}, successorFixes(in, url, reason.Missing, nil)...),
		}
	}
	return unexplained(o)
}

func isDangling(offer *plan.Offer) bool {
	model := offer.Model
	// Only an admin's status lists offers.
	statusListsOffers := model.Status.Known() && model.Access == juju.ModelAdmin
	_, inStatus := model.Status.Value.Offers[offer.URL.Name]
	return model.Controller.JAAS && offer.Existing != nil && statusListsOffers && !inStatus
}

// freeOffer suggests the URL of an offer that the model does not have.
func freeOffer(in *Input, ref juju.ModelRef, like string) juju.OfferURL {
	model := in.Model(ref)
	taken := func(name string) bool {
		return model != nil && (model.Offer(name) != nil || model.OfferExistsUnlisted(name))
	}
	return juju.OfferURL{Model: ref, Name: freeName(like, "offer", taken)}
}

// freeName gives name, or else name-suffix, name-suffix2 and so on: the first that is not taken.
func freeName(name, suffix string, taken func(string) bool) string {
	candidate := name
	for n := 1; taken(candidate); n++ {
		candidate = name + "-" + suffix
		if n > 1 {
			candidate += strconv.Itoa(n)
		}
	}
	return candidate
}

// successorFixes make a copy of an offer that has more endpoints, and move consumers to it. They are for
// an offer or a SAAS that Juju never updates. With no consuming model, all the offer's consumers are moved.
func successorFixes(in *Input, url juju.OfferURL, missing []string, consuming *topology.Model) []Fix {
	offering := in.Model(url.Model)
	offer := offering.Offer(url.Name)
	if offer == nil || offer.Application == "" {
		return nil
	}
	successor := freeOffer(in, url.Model, url.Name)
	move, connections := command.Xrel("move", url.String(), successor.String()), offer.Connections.Value
	if consuming != nil {
		use := in.Graph.Consumption(consuming, offering, url)
		if len(use.Links) == 0 {
			return nil
		}
		consumers := lists.Map(use.Links, func(link *topology.Link) string { return link.Consumer.String() })
		move, connections = append(move, lists.Set(consumers)...), use.Connections()
	} else if offer.Connections.Complete() && len(connections) == 0 {
		return nil
	}
	users := lists.Set(lists.Map(connections, func(c state.Connection) string { return c.User }))
	if len(users) == 1 && !juju.SameUser(users[0], offering.Controller.User) {
		move = append(move, "--consume-as", users[0])
	}

	names := lists.Set(slices.Concat(state.EndpointNames(offer.Endpoints), missing))
	endpoints := lists.Map(names, func(name string) state.Endpoint { return state.Endpoint{Name: name} })
	create := step.NewOffer(step.AtOffer(offering, successor), offer.Application, endpoints).Shell().Commands
	for _, grant := range offering.AddedGrants(offer) {
		if !offering.Administers(grant.User) {
			create = append(create, command.GrantOffer(successor, grant.User, grant.Access))
		}
	}
	return []Fix{
		command.Advise("To have one offer for all, make %s with every endpoint and the same grants:", successor).
			Run(create...),
		command.Advise("Then move the consumers to it, and use that name in your request. " +
			"Each relation is made anew, so a charm may delete its data:").Run(move).Risking(command.LosesData),
	}
}

// madeAlready finds the offers and relations that a plan is to make, and that will be there when it tries.
func madeAlready(in *Input) []Finding {
	t := in.Plan.Terraform
	if t == nil {
		return nil
	}
	findings := lists.Map(t.File.Duplicates(), madeTwice)
	add := func(subject, what string, resources []plan.Resource, kind plan.ResourceKind) {
		makers := lists.Filter(resources, func(r plan.Resource) bool { return r.Kind == kind && r.Action.Makes() })
		if len(makers) == 0 {
			return
		}
		findings = append(findings, Finding{
			Status: Warn, Subject: subject, Addresses: addressesOf(makers),
			Detail: "the plan makes this " + what + ", which exists already",
			Why:    "Juju would refuse, or change what someone else made. Terraform would then own that, and may remove it.",
			Fixes: []Fix{command.Advise("To take it over, use an import block. " +
				"If the plan replaces it, take create_before_destroy off.")},
		})
	}
	for _, offer := range lists.Filter(in.Offers, func(offer *plan.Offer) bool { return offer.Existing != nil }) {
		add(offer.URL.String(), "offer", t.ResourcesOf(offer.URL, juju.ApplicationRef{}), plan.OfferResource)
	}
	for _, r := range lists.Filter(in.Wanted, func(r *plan.Relation) bool { return r.Existing != nil }) {
		add(r.Consumer.String(), "relation", t.ResourcesOfRelation(r), plan.RelationResource)
	}
	return findings
}

func madeTwice(d terraform.Duplicate) Finding {
	f := Finding{
		Status: Warn, Subject: d.Subject, Addresses: []string{d.Second, d.First},
		Detail: "two resources make this relation",
		Why:    "Juju refuses the second, so the apply would fail part of the way through.",
		Fixes:  []Fix{command.Advise("Keep one juju_integration. If they are two relations, name their endpoints.")},
	}
	if d.IsOffer {
		f.Detail = "two resources make this offer"
		f.Why = "Juju refuses the second, or changes the first to match. Destroying either would remove the offer."
		f.Fixes = []Fix{command.Advise("Keep one juju_offer, or give each a name of its own.")}
	}
	switch {
	case d.Sure:
		f.Status = Fail
	case !d.IsOffer:
		f.Detail = "probably: " + f.Detail
	}
	return f
}
