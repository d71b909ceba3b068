package survey

import (
	"fmt"
	"slices"

	"juju-xrel/internal/check/doubt"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Narrow keeps just a request's relations, and adds those of them that do not
// exist. arguments are the flags that name the request.
func (s *Survey) Narrow(request manifest.Request, arguments []string) {
	plan := append([]string{"juju-xrel", "plan"}, arguments...)
	fix := command.Fix{Advice: "See what making it would take:", Commands: []command.Line{plan}}
	byConsumer := map[juju.ApplicationRef][]int{}
	for i, row := range s.Relations {
		consumer := juju.ApplicationRef{Model: row.Consumer.Model, Name: row.Consumer.Name}
		byConsumer[consumer] = append(byConsumer[consumer], i)
	}
	var rows []Relation
	kept := map[int]bool{}
	for _, offer := range request.Offers {
		owners := s.graph.Targets[offer.URL.Model].Candidates
		offer.URL.Model = s.resolve(offer.URL.Model)
		for _, pattern := range request.Unmatched(s.graph.Store, offer) {
			rows = append(rows, unmatched(offer.URL, pattern))
		}
		for _, want := range offer.Consumers {
			target := s.graph.Targets[want.Application.Model]
			want.Application.Model = s.resolve(want.Application.Model)
			if len(owners) > 1 {
				rows = append(rows, undecided(offer.URL, want, mayMean(offer.URL.Model, owners)))
				continue
			}
			found := false
			consumer := juju.ApplicationRef{Model: want.Application.Model, Name: want.Application.Name}
			for _, i := range byConsumer[consumer] {
				row, fits := s.fit(s.Relations[i], offer.URL, want)
				found = found || fits
				if fits && !kept[i] {
					kept[i], rows = true, append(rows, ofApplication(row, offer.Application, fix))
				}
			}
			if !found {
				rows = append(rows, s.missing(offer.URL, want, target, fix))
			}
		}
	}
	s.Relations, s.Unused, s.Idle, s.Unseen, s.Limits = rows, nil, nil, nil, nil
	s.sort()
}

// unmatched stands for the relation that a pattern with no match should have.
func unmatched(url juju.OfferURL, pattern manifest.Pattern) Relation {
	unmatched := doubt.NoMatch(pattern)
	row := undecided(url, pattern.Consumer, unmatched.Detail)
	row.Health, row.Cause = topology.HealthAbsent, topology.CauseAbsent
	row.Diagnosis = finding.Finding{Fixes: unmatched.Fixes}
	return row
}

// ofApplication gives a relation as absent if its offer is of another application than the one wanted.
func ofApplication(row Relation, wanted string, fix command.Fix) Relation {
	if wanted == "" || row.Application == "" || row.Application == wanted {
		return row
	}
	row.Assessment = topology.Unhealthy(topology.HealthAbsent, topology.CauseAbsent,
		"there is no such relation: offer %s is of application %s, and the manifest says %s",
		row.Offer.Name, row.Application, wanted)
	row.Diagnosis = finding.Finding{Fixes: []command.Fix{fix}}
	return row
}

func (s *Survey) resolve(ref juju.ModelRef) juju.ModelRef {
	if model := s.graph.Targets[ref].Model; model != nil {
		return model.Ref
	}
	return ref
}

// fit reports whether a relation may be the one wanted, and gives it as it is to be shown.
func (s *Survey) fit(row Relation, url juju.OfferURL, want manifest.ConsumerRequest) (Relation, bool) {
	path := url
	if path.Model.Owner == "" {
		path.Model.Owner = row.Offer.Model.Owner
	}
	differs := func(wanted, have string) bool { return wanted != "" && wanted != have }
	if !row.Offer.SamePath(path) || differs(want.Application.Endpoint, row.Consumer.Endpoint) ||
		differs(want.OfferEndpoint, row.SAAS.Endpoint) || differs(want.SAAS, row.SAAS.Application) {
		return row, false
	}
	if controller, known := s.graph.Store[row.Offer.Model.Controller]; known {
		return row, controller == s.graph.Store[url.Model.Controller]
	}
	if row.Offer == path {
		return row, true
	}
	// The nickname is some other client's, and no connection explains it.
	if row.Health == topology.HealthOK && (want.SAAS == "" || s.showsConnections(url)) {
		row.Assessment = topology.Unhealthy(topology.HealthUnknown, topology.CauseUnread,
			"SAAS %s stands for %s, which may or may not be %s", row.SAAS.Application, row.Offer, url)
	}
	return row, true
}

func (s *Survey) showsConnections(url juju.OfferURL) bool {
	return slices.ContainsFunc(s.graph.Views, func(m *topology.Model) bool {
		return m.Ref == url.Model && m.Access == juju.ModelAdmin
	})
}

// missing is a wanted relation that was not found in the model that target names.
func (s *Survey) missing(
	url juju.OfferURL, want manifest.ConsumerRequest, target topology.Target, fix command.Fix,
) Relation {
	model := want.Application.Model
	row := undecided(url, want, "")
	switch {
	case target.Err() != nil:
		row.Detail = fmt.Sprintf("cannot read %s: %s", model, target.Err())
	case len(target.Candidates) > 1:
		row.Detail = mayMean(model, target.Candidates)
	case target.Model == nil && s.graph.Controllers[model.Controller].Superuser:
		row.Health, row.Cause = topology.HealthAbsent, topology.CauseAbsent
		row.Detail = fmt.Sprintf("there is no model %s", model)
	case target.Model == nil:
		row.Detail = fmt.Sprintf("you can see no model %s", model)
	case !target.Model.Status.Known():
		row.Detail = fmt.Sprintf("cannot read %s: %s", model, target.Model.Status.Why())
	default:
		row.Health, row.Cause, row.Detail = topology.HealthAbsent, topology.CauseAbsent, "there is no such relation"
		row.Diagnosis = finding.Finding{Fixes: []command.Fix{fix}}
	}
	return row
}

// undecided is a wanted relation that may or may not exist.
func undecided(url juju.OfferURL, want manifest.ConsumerRequest, detail string) Relation {
	return Relation{
		Offer: url, Consumer: want.Application,
		SAAS:       state.RelationEnd{Application: want.SAAS, Endpoint: want.OfferEndpoint},
		Assessment: topology.Unhealthy(topology.HealthUnknown, topology.CauseUnread, "%s", detail),
	}
}

func mayMean(model juju.ModelRef, candidates []juju.ModelRef) string {
	return fmt.Sprintf("%s may mean %s", model, prose.List(lists.Strings(candidates)))
}
