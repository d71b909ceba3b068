package survey

import (
	"cmp"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Fit is one way to relate an application to an offer.
type Fit struct {
	Offer    juju.OfferURL
	Endpoint state.Endpoint
	Consumer juju.ApplicationRef

	// The rest is filled in by Judge.

	// Status is the worst verdict that plan would give, and Findings are all that are no pass.
	Status   finding.Status
	Findings []finding.Finding
	// Related says that the relation exists.
	Related bool
}

// Request is what the fit's command asks for.
func (f Fit) Request() manifest.OfferRequest {
	consumer := manifest.ConsumerRequest{Application: f.Consumer, OfferEndpoint: f.Endpoint.Name}
	return manifest.OfferRequest{
		URL: f.Offer, Endpoints: []string{f.Endpoint.Name}, Consumers: []manifest.ConsumerRequest{consumer},
	}
}

// Command makes the relation.
func (f Fit) Command() string {
	return shell.Command("juju-xrel", "apply", f.Offer.String()+":"+f.Endpoint.Name, f.Consumer.String())
}

// KeepFitting keeps the offers that the filter's application can be related to, and gives
// the request whose reading Judge needs. An offer in the application's own model is of no use to it.
func (l *OfferList) KeepFitting(consuming *topology.Model) manifest.Request {
	application := l.Filter.For
	application.Model = consuming.Ref
	endpoints := consuming.Charms[application.Name].Value.Endpoints
	var request manifest.Request
	fits := map[juju.OfferURL][]Fit{}
	for model, offer := range offersInScope(l.graph) {
		if model.UUID == consuming.UUID {
			continue
		}
		for _, pair := range plan.Pairs(endpoints, application.Endpoint, l.Filter.endpointsOf(offer)) {
			fit := Fit{Offer: offer.URL, Endpoint: pair.Offered, Consumer: application}
			fit.Consumer.Endpoint = pair.Consumer.Name
			fits[offer.URL] = append(fits[offer.URL], fit)
		}
	}
	for i, offer := range l.Offers {
		l.Offers[i].Fits = fits[offer.URL]
		request.Offers = append(request.Offers, lists.Map(fits[offer.URL], Fit.Request)...)
	}
	l.Offers = lists.Filter(l.Offers, func(offer Offer) bool { return len(offer.Fits) > 0 })
	l.Filter.For = application
	return request
}

// Judge plans and checks each fit by itself, and puts the best offers first.
func (l *OfferList) Judge(graph *topology.Graph) error {
	for _, offer := range l.Offers {
		for i := range offer.Fits {
			if err := offer.Fits[i].judge(graph); err != nil {
				return err
			}
		}
		lists.Sort(offer.Fits, betterFirst)
	}
	lists.Sort(l.Offers, func(a, b Offer) int { return betterFirst(a.Fits[0], b.Fits[0]) })
	return nil
}

func betterFirst(a, b Fit) int {
	return cmp.Or(a.Status.Severity()-b.Status.Severity(), lists.TrueFirst(a.Related, b.Related))
}

func (f *Fit) judge(graph *topology.Graph) error {
	planned, err := plan.Make(manifest.Request{Offers: []manifest.OfferRequest{f.Request()}}, graph, plan.Create)
	if err != nil {
		return err
	}
	for _, obstacle := range planned.Obstacles {
		// plan itself would give no verdict, and exit 1.
		if state.NoAnswer(obstacle.Err()) {
			f.Findings = []finding.Finding{{ID: check.Target, Subject: f.Offer.String(), Detail: obstacle.Err().Error()}}
			return nil
		}
	}
	f.Related = slices.ContainsFunc(planned.Relations(), func(r *plan.Relation) bool { return !r.Pending() })
	f.Findings = lists.Filter(check.Run(graph, planned), func(f finding.Finding) bool { return f.Status != finding.Pass })
	lists.Sort(f.Findings, func(a, b finding.Finding) int { return b.Status.Severity() - a.Status.Severity() })
	f.Status = finding.Pass
	if len(f.Findings) > 0 {
		f.Status = f.Findings[0].Status
	}
	return nil
}
