package survey

import (
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/check/doubt"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// OfRequest surveys just a request's relations, those that do not exist included.
func OfRequest(graph *topology.Graph, request manifest.Request) *Survey {
	names := plan.FindNames(request, graph)
	r := requestSurvey{
		Survey:    &Survey{graph: graph},
		names:     names,
		obstacles: map[finding.RequestEntry]plan.Obstacle{},
		planFix:   command.Advise("See what making it would take:").Run(command.PlanManifest(request.Flags)),
	}
	for _, o := range names.Obstacles {
		r.obstacles[finding.RequestEntry{Offer: o.Offer, Consumer: o.Consumer}] = o
	}
	listed := map[identity]bool{}
	for _, offer := range names.Request.Offers {
		for _, pattern := range request.Unmatched(graph.Store, offer) {
			row := notFound(offer.URL, pattern.Consumer, state.Absent, doubt.NoMatch(pattern))
			row.Ignore = slices.Concat(request.Ignore, offer.Ignore, pattern.Consumer.Ignore)
			r.Relations = append(r.Relations, row)
		}
		for _, want := range offer.Consumers {
			for _, row := range r.rows(offer, want) {
				row.Ignore = slices.Concat(request.Ignore, offer.Ignore, want.Ignore)
				// Two lines may name one relation.
				if id := exactIdentity(row); !listed[id] || row.Health == topology.HealthAbsent {
					listed[id], r.Relations = true, append(r.Relations, row)
				}
			}
		}
	}
	r.addGaps()
	r.finish()
	return r.Survey
}

type requestSurvey struct {
	*Survey
	names     *plan.Plan
	obstacles map[finding.RequestEntry]plan.Obstacle
	planFix   command.Fix
}

func (r requestSurvey) rows(offer manifest.OfferRequest, want manifest.ConsumerRequest) []Relation {
	if o, found := r.obstacles[finding.RequestEntry{Offer: offer.URL, Consumer: want.Application}]; found {
		return []Relation{r.obstructed(o, want)}
	}
	links := r.graph.LinksTo(
		r.graph.ModelNamed(want.Application.Model), r.graph.ModelNamed(offer.URL.Model), offer.URL,
		state.RelationEnd{Application: want.Application.Name, Endpoint: want.Application.Endpoint},
		state.RelationEnd{Application: want.SAAS, Endpoint: want.OfferEndpoint})
	// Without the offering side a relation still shows in its consumer's model, unless the offer's name is wrong.
	o, obstructed := r.obstacles[finding.RequestEntry{Offer: offer.URL}]
	target := r.graph.Targets[offer.URL.Model]
	switch {
	case target.Presence == state.Moved || len(target.Candidates) > 1:
		return []Relation{r.obstructed(o, want)}
	case len(links) > 0:
	case obstructed && o.Err() == nil:
		row := r.obstructed(o, want)
		row.Health, row.Cause = topology.HealthAbsent, topology.CauseAbsent
		return []Relation{row}
	default:
		return []Relation{r.unrelated(offer.URL, want)}
	}
	var rows []Relation
	for _, link := range links {
		row, flags := r.relation(link), r.names.Request.Flags
		if row.Cause == topology.CauseOfferRemoved && flags.Given() {
			row.Diagnosis.Fixes = staleSAAS(link.Consumption, link.SAAS.Application, want).Fixes
		}
		row.Diagnosis.Fixes = command.Under(flags, row.Diagnosis.Fixes)
		if offer.Application != "" && row.Application != "" && row.Application != offer.Application {
			row = r.absent(offer.URL, want, ": offer "+offer.URL.Name+" is of application "+row.Application+
				", and the manifest says "+offer.Application)
		}
		rows = append(rows, row)
	}
	return rows
}

func staleSAAS(c *topology.Consumption, name string, want manifest.ConsumerRequest) finding.Finding {
	wanted := diagnose.Wanted{ConsumeAs: want.ConsumeAs, InManifest: true}
	return diagnose.StaleSAAS(c, name, wanted, topology.NothingNamed).Printable()
}

// unrelated is a wanted relation whose names all lead somewhere. It may have gone with an earlier offer.
func (r requestSurvey) unrelated(url juju.OfferURL, want manifest.ConsumerRequest) Relation {
	consumption := r.graph.Consumption(r.graph.ModelNamed(want.Application.Model), r.graph.ModelNamed(url.Model), url)
	usable := lists.Filter(consumption.Ours, func(s state.SAAS) bool { return want.SAAS == "" || s.Name == want.SAAS })
	flags := r.names.Request.Flags
	if len(usable) != 1 || usable[0].Fault != state.SAASTerminated || !flags.Given() {
		return r.absent(url, want, "")
	}
	why := staleSAAS(consumption, usable[0].Name, want)
	why.Detail, why.Fixes = "there is no such relation: "+why.Detail, command.Under(flags, why.Fixes)
	return notFound(url, want, state.Absent, why)
}

func (r requestSurvey) absent(url juju.OfferURL, want manifest.ConsumerRequest, reason string) Relation {
	why := finding.Finding{Detail: "there is no such relation" + reason, Fixes: []command.Fix{r.planFix}}
	return notFound(url, want, state.Absent, why)
}

// obstructed says of a name that leads nowhere what plan says.
func (r requestSurvey) obstructed(o plan.Obstacle, want manifest.ConsumerRequest) Relation {
	target := r.graph.Targets[o.Model()]
	presence := target.Presence
	if missing, is := o.Reason.(plan.NoApplication); is {
		presence = r.graph.ModelNamed(o.Model()).ApplicationPresence(missing.Name)
	}
	row := notFound(o.Offer, want, presence, check.ExplainName(r.graph, r.names, o))
	row.Misnamed = target.Presence == state.Moved || len(target.Candidates) > 1
	return row
}

// notFound is a wanted relation with no link. It is absent only if what it needs is known to be.
func notFound(url juju.OfferURL, want manifest.ConsumerRequest, needed state.Presence, why finding.Finding) Relation {
	row := Relation{
		Offer: url, Consumer: want.Application,
		SAAS:       state.RelationEnd{Application: want.SAAS, Endpoint: want.OfferEndpoint},
		Assessment: topology.Unhealthy(topology.HealthUnknown, topology.CauseUnread, "%s", why.Detail),
		Diagnosis:  why,
	}
	if needed == state.Absent {
		row.Health, row.Cause = topology.HealthAbsent, topology.CauseAbsent
	}
	return row
}
