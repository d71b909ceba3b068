package check

import (
	"fmt"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
)

func endpointMatch(j *judge) {
	for _, o := range j.obstacles() {
		f := j.mismatch(o)
		f.Status = Fail
		j.report(f)
	}
	j.otherwisePass(len(j.plan.Offers) > 0, "every endpoint can cross models, and each relation has one pair that fits")
}

func (j *judge) mismatch(o plan.Obstacle) Finding {
	f := Finding{Subject: o.Model.String() + "." + o.Name}
	application, endpoint, _ := strings.Cut(o.Name, ":")
	switch o.Kind {
	case plan.NoEndpoint:
		f.Detail = fmt.Sprintf("%s has no endpoint %s", application, endpoint)
		f.Why = "A relation needs an endpoint that the charm declares and the offer includes."
		f.Fix = []string{chooseEndpoint(application, o.Others)}
		if near, found := prose.Nearest(endpoint, o.Others); found {
			f.Fix = []string{advice("Did you mean %s:%s?", application, near)}
		}
	case plan.PeerEndpoint:
		f.Detail = o.Name + " is a peer endpoint"
		f.Why = "It joins the units of one application to each other. Juju may let it be offered, but nothing can relate to it."
		f.Fix = []string{advice("Name an endpoint that %s provides or requires, or leave it out to have it inferred.", application)}
	case plan.ContainerEndpoint:
		f.Detail = o.Name + " has container scope"
		f.Why = containerScope
		f.Fix = []string{besidePrincipal}
	case plan.EndpointNeeded:
		f.Subject = o.Offer.String()
		f.Detail = fmt.Sprintf("the new offer of %s names no endpoint, and has no consumer to infer one from", o.Name)
		f.Why = "An offer needs at least one endpoint."
		f.Fix = []string{chooseEndpoint(o.Offer.String(), o.Others)}
	case plan.SeveralPairs:
		f.Subject = o.Consumer.String()
		f.Detail = fmt.Sprintf("%d pairs of endpoints fit between %s and %s: %s", len(o.Pairs), o.Consumer.Name, o.Offer, listPairs(o))
		f.Why = "Juju would refuse the relation as ambiguous, after the offer and the SAAS had been made."
		f.Fix = j.planPairs(o)
	default:
		return j.noPair(o)
	}
	return f
}

const (
	containerScope  = "Such a relation ties a subordinate to a principal on the same machine, so it cannot cross models."
	besidePrincipal = "# Deploy the subordinate in its principal's model, and relate one of its other endpoints across models."
)

func chooseEndpoint(owner string, endpoints []string) string {
	if len(endpoints) == 0 {
		return advice("%s has no endpoint that can cross models.", owner)
	}
	return advice("Name one, as in %s:%s. There is a choice of %s.", owner, endpoints[0], prose.List(endpoints))
}

func (j *judge) noPair(o plan.Obstacle) Finding {
	f := Finding{
		Subject: o.Consumer.String(),
		Detail:  fmt.Sprintf("no pair of endpoints fits between %s and %s", o.Consumer.Local(), o.Offer),
		Why:     "A relation needs one interface on both sides, which one provides and the other requires. Juju would say so only after the offer and the SAAS had been made.",
	}
	switch {
	case len(o.Pairs) > 0:
		f.Detail += " as named; what does fit is " + listPairs(o)
		f.Fix = j.planPairs(o)
	case len(o.Others) > 0:
		f.Detail += fmt.Sprintf(", except %s, which has container scope", prose.List(o.Others))
		f.Why, f.Fix = containerScope, []string{besidePrincipal}
	default:
		f.Detail += j.consumerInterfaces(o.Consumer)
		f.Fix = []string{advice("Check that these are the applications you meant. This shows what is offered already:"), shell.Command("juju", "find-offers", "--url", o.Offer.Model.String())}
	}
	return f
}

// consumerInterfaces says what the other side would have to speak.
func (j *judge) consumerInterfaces(ref juju.ApplicationRef) string {
	model := j.index.models[ref.Model]
	if model == nil {
		return ""
	}
	endpoints := lists.Filter(model.Charms[ref.Name].Value.Endpoints, func(e state.Endpoint) bool {
		return e.Role != state.Peer && e.Interface != state.JujuInfo && (ref.Endpoint == "" || e.Name == ref.Endpoint)
	})
	var parts []string
	for role, group := range lists.GroupBy(endpoints, func(e state.Endpoint) state.Role { return e.Role }) {
		verb := "provides "
		if role == state.Requirer {
			verb = "requires "
		}
		parts = append(parts, verb+listOf(group, func(e state.Endpoint) string { return e.Interface }))
	}
	if len(parts) == 0 {
		return ": " + ref.Name + " declares no endpoint"
	}
	return ": " + ref.Local() + " " + strings.Join(parts, ", and ")
}

func listPairs(o plan.Obstacle) string {
	return listOf(o.Pairs, func(p plan.Pair) string {
		return fmt.Sprintf("%s:%s with %s:%s (%s)", o.Consumer.Name, p.Consumer.Name, o.Offer.Name, p.Offered.Name, p.Offered.Interface)
	})
}

func (j *judge) planPairs(o plan.Obstacle) []string {
	var flags []string
	for _, offer := range j.plan.Request.Offers {
		if offer.URL == o.Offer && offer.Application != "" && offer.Application != o.Offer.Name {
			flags = []string{"--application", offer.Application}
		}
	}
	commands := lists.Map(o.Pairs, func(p plan.Pair) string {
		consumer := o.Consumer
		consumer.Endpoint = p.Consumer.Name
		return xrel(append([]string{"plan", o.Offer.String() + ":" + p.Offered.Name, consumer.String()}, flags...)...)
	})
	return append([]string{advice("Name the pair that you want (in a manifest, endpoint: names the offer's):")}, capped(commands)...)
}
