package check

import (
	"fmt"
	"strings"

	"juju-xrel/internal/command"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

var endpointMatchCheck = Check{
	ID:        "endpoint-match",
	Question:  "Can the two applications be related across models in just one way?",
	Mandatory: true,
	Judges:    Additions,
	Reads:     state.KindCharms,
	Needs:     ConsumingSideOnly,
	Run:       checkEndpointMatch,
	InTerraform: TerraformUse{
		Advice: "A juju_offer's endpoints must be its charm's. A juju_integration's two must fit each other, " +
			"and the far one must be offered.",
	},
}

func checkEndpointMatch(in *Input) []Finding {
	findings := in.failObstacles(in.obstacles(plan.ChoosingEndpoints), explainMismatch)
	if len(in.Offers) == 0 {
		return findings
	}
	return in.orPass(findings, "every endpoint can cross models, and each relation has one pair that fits")
}

const (
	containerScope = "Such a relation ties a subordinate to a principal on the same machine, " +
		"so it cannot cross models."
	besidePrincipal = "Deploy the subordinate in its principal's model, " +
		"and relate one of its other endpoints across models."
)

func explainMismatch(in *Input, o plan.Obstacle) Finding {
	subject := func(end state.RelationEnd) string { return o.Model().String() + "." + end.String() }
	switch reason := o.Reason.(type) {
	case plan.NoEndpoint:
		return Finding{
			Subject: subject(reason.Named),
			Detail:  fmt.Sprintf("%s has no endpoint %s", reason.Named.Application, reason.Named.Endpoint),
			Why:     "A relation needs an endpoint that the charm declares and the offer includes.",
			Fixes:   []Fix{otherEndpointFix(reason)},
		}
	case plan.PeerEndpoint:
		return Finding{
			Subject: subject(reason.Named),
			Detail:  reason.Named.String() + " is a peer endpoint",
			Why: "It joins the units of one application to each other. " +
				"Juju may let it be offered, but nothing can relate to it.",
			Fixes: []Fix{command.Advise("Name an endpoint that %s provides or requires, or leave it out to have it inferred.",
				reason.Named.Application)},
		}
	case plan.ContainerEndpoint:
		return Finding{
			Subject: subject(reason.Named),
			Detail:  reason.Named.String() + " has container scope",
			Why:     containerScope,
			Fixes:   []Fix{command.Advise(besidePrincipal)},
		}
	case plan.EndpointNeeded:
		return Finding{
			Subject: o.Offer.String(),
			Detail: fmt.Sprintf("the new offer of %s names no endpoint, and has no consumer to infer one from",
				reason.Application),
			Why:   "An offer needs at least one endpoint.",
			Fixes: []Fix{chooseEndpointFix(o.Offer.String(), reason.Offerable)},
		}
	case plan.SeveralPairs:
		return Finding{
			Subject: o.Consumer.String(),
			Detail: fmt.Sprintf("%d pairs of endpoints fit between %s and %s: %s",
				len(reason.Pairs), o.Consumer.Name, o.Offer, listPairs(o, reason.Pairs)),
			Why:   "Juju would refuse the relation as ambiguous, after the offer and the SAAS had been made.",
			Fixes: []Fix{choosePairFix(in, o, reason.Pairs)},
		}
	case plan.NoPair:
		return noPair(in, o, reason)
	}
	return unexplained(o)
}

func otherEndpointFix(missing plan.NoEndpoint) Fix {
	if nearest, found := prose.Nearest(missing.Named.Endpoint, missing.Offerable); found {
		return command.Advise("Did you mean %s:%s?", missing.Named.Application, nearest)
	}
	return chooseEndpointFix(missing.Named.Application, missing.Offerable)
}

func chooseEndpointFix(owner string, endpoints []string) Fix {
	if len(endpoints) == 0 {
		return command.Advise("%s has no endpoint that can cross models.", owner)
	}
	return command.Advise("Name one, as in %s:%s. There is a choice of %s.", owner, endpoints[0], prose.List(endpoints))
}

func noPair(in *Input, o plan.Obstacle, none plan.NoPair) Finding {
	f := Finding{
		Subject: o.Consumer.String(),
		Detail:  fmt.Sprintf("no pair of endpoints fits between %s and %s", o.Consumer.Local(), o.Offer),
		Why: "One side must provide an interface that the other requires. " +
			"Juju would say so only after the offer and the SAAS had been made.",
	}
	sides := listInterfaces(o.Consumer.Local(), none.Consumer) + "; " + listInterfaces(o.Offer.Name, none.Offered)
	switch {
	case len(none.Unnamed) > 0:
		f.Detail += fmt.Sprintf(" as named: %s; what does fit is %s", sides, listPairs(o, none.Unnamed))
		f.Fixes = []Fix{choosePairFix(in, o, none.Unnamed)}
	case len(none.Container) > 0:
		f.Detail += fmt.Sprintf(", except %s, which has container scope", listPairs(o, none.Container))
		f.Why = containerScope
		f.Fixes = []Fix{command.Advise(besidePrincipal)}
	default:
		f.Detail += ": " + sides
		f.Fixes = []Fix{command.Advise("Check that these are the applications you meant, " +
			"and that their charms' channels agree.")}
		// juju find-offers fails if there is none.
		if model := in.Model(o.Offer.Model); model != nil && len(model.Offers.Value) > 0 {
			find := command.Line{"juju", "find-offers", "--url", model.Ref.String()}
			f.Fixes = append(f.Fixes, command.Advise("This shows what is offered already:").Run(find))
		}
	}
	return f
}

// listInterfaces says what one side provides and requires.
func listInterfaces(name string, endpoints []state.Endpoint) string {
	var clauses []string
	for _, side := range []struct {
		role state.Role
		verb string
	}{{state.Provider, "provides"}, {state.Requirer, "requires"}} {
		declared := lists.Filter(endpoints, func(e state.Endpoint) bool {
			implicit := e.Name == state.JujuInfo && e.Role == state.Provider
			return e.Role == side.role && !implicit
		})
		// In full, since the one left out may be the near miss.
		interfaces := lists.Set(lists.Map(declared, func(e state.Endpoint) string { return e.Interface }))
		if len(interfaces) > 0 {
			clauses = append(clauses, side.verb+" "+strings.Join(interfaces, ", "))
		}
	}
	if len(clauses) == 0 {
		return name + " declares no endpoint"
	}
	return name + " " + strings.Join(clauses, " and ")
}

func listPairs(o plan.Obstacle, pairs []plan.Pair) string {
	return prose.ListOf(pairs, func(p plan.Pair) string {
		return fmt.Sprintf("%s:%s with %s:%s (%s)",
			o.Consumer.Name, p.Consumer.Name, o.Offer.Name, p.Offered.Name, p.Offered.Interface)
	})
}

func choosePairFix(in *Input, o plan.Obstacle, pairs []plan.Pair) Fix {
	var flags []string
	for _, offer := range in.Plan.Request.Offers {
		if offer.URL == o.Offer && offer.Application != "" && offer.Application != o.Offer.Name {
			flags = []string{"--application", offer.Application}
		}
	}
	commands := lists.Map(pairs, func(p plan.Pair) command.Line {
		consumer := o.Consumer
		consumer.Endpoint = p.Consumer.Name
		return append(command.Xrel("plan", o.Offer.String()+":"+p.Offered.Name, consumer.String()), flags...)
	})
	return command.Advise("Name the pair that you want (in a manifest, endpoint: names the offer's):").Run(commands...)
}
