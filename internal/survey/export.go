package survey

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/check"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Export gives what exists as a request, with a note for all that could not be
// read or that a manifest cannot say.
func (s *Survey) Export() (manifest.Request, []manifest.Note) {
	e := &export{Survey: s, rows: map[juju.OfferURL][]Relation{}}
	for _, row := range s.Relations {
		if row.Found {
			e.rows[row.Offer] = append(e.rows[row.Offer], row)
		} else {
			e.note(juju.OfferURL{},
				"left out: the relation of %s with %s, whose offer could not be found or read",
				row.Consumer, row.Offer)
		}
	}
	var request manifest.Request
	for _, model := range s.graph.Models {
		for _, offer := range model.Offers.Value {
			wanted := model.OfferInScope(offer.URL.Name) || len(e.rows[offer.URL]) > 0
			if wanted {
				request.Offers = append(request.Offers, e.offer(model, offer))
			}
		}
	}
	for _, saas := range s.Idle {
		e.note(saas.Offer, "left out: SAAS %s in %s, since %s", saas.Name, saas.Model, saas.Detail)
	}
	for _, connection := range s.Unseen {
		e.note(connection.Offer, "left out: a relation on %s from model %s, which could not be read",
			connection.Endpoint, connection.From)
	}
	for _, gap := range s.Gaps {
		e.note(juju.OfferURL{}, "%s", gap.Note())
	}
	for _, limit := range s.Limits {
		e.note(juju.OfferURL{}, "%s", limit)
	}
	return request, e.notes
}

// Note says in an export what the gap leaves out.
func (g Gap) Note() string { return fmt.Sprintf("left out: whatever is in %s: %s", g.Name, g.Err) }

type export struct {
	*Survey
	rows  map[juju.OfferURL][]Relation
	notes []manifest.Note
}

func (e *export) note(offer juju.OfferURL, format string, args ...any) {
	if note := (manifest.Note{Offer: offer, Text: fmt.Sprintf(format, args...)}); !slices.Contains(e.notes, note) {
		e.notes = append(e.notes, note)
	}
}

func (e *export) offer(model *topology.Model, offer state.Offer) manifest.OfferRequest {
	request := manifest.OfferRequest{URL: offer.URL, Endpoints: state.EndpointNames(offer.Endpoints)}
	if offer.Application != offer.URL.Name {
		request.Application = offer.Application
	}
	request.Grants = e.grants(model, &offer)
	switch {
	case !offer.Connections.Known():
		e.note(offer.URL,
			"its other consumers, and each relation's via and user, are shown only to an admin of the model")
	case !model.OfferInScope(offer.URL.Name) && len(offer.Connections.Value) > len(e.rows[offer.URL]):
		e.note(offer.URL, "left out: its consumers in models that were not asked for")
		request.Ignore = []finding.ID{check.ManifestDrift}
	}
	request.Consumers = e.consumers(offer, model.Controller.User)
	return request
}

func (e *export) grants(model *topology.Model, offer *state.Offer) []juju.Grant {
	if !offer.Admin {
		e.note(offer.URL, "its application and grants are shown only to an admin of the offer")
		return nil
	}
	grants := model.AddedGrants(offer)
	if model.Controller.JAAS && slices.ContainsFunc(grants, isToOneUser) {
		e.note(juju.OfferURL{}, "%s lists the members of its groups and roles as users, "+
			"so a grant here may be a group's", model.Controller.Name)
	}
	if model.HidesGrantTo(juju.Everyone) {
		e.note(juju.OfferURL{}, "%s does not show grants to %s", model.Controller.Name, juju.Everyone)
	} else if model.AccessTo(offer, juju.Everyone).Listed == juju.OfferNone {
		e.note(offer.URL, "%s has no access to this offer, but could read an offer made from this file", juju.Everyone)
	}
	return grants
}

func (e *export) consumers(offer state.Offer, operator string) []manifest.ConsumerRequest {
	var consumers []manifest.ConsumerRequest
	var hiddenVia, hiddenUser []string
	for _, row := range e.rows[offer.URL] {
		consumer, ok := e.consumer(offer, row, consumers)
		if !ok {
			continue
		}
		if row.User.Known() && !juju.SameUser(row.User.Value, operator) {
			consumer.ConsumeAs = row.User.Value
		}
		consumers = append(consumers, consumer)
		if !row.Via.Known() {
			hiddenVia = append(hiddenVia, row.Consumer.String())
		}
		if !row.User.Known() {
			hiddenUser = append(hiddenUser, row.Consumer.String())
		}
	}
	if len(hiddenVia) > 0 && offer.Connections.Known() {
		e.note(offer.URL, "Juju does not show the via, if any, of %s", strings.Join(lists.Set(hiddenVia), ", "))
	}
	if len(hiddenUser) > 0 && offer.Connections.Known() {
		e.note(offer.URL, "Juju does not show the consuming user of %s", strings.Join(lists.Set(hiddenUser), ", "))
	}
	return consumers
}

// consumer words one relation, unless a manifest cannot hold it beside those already listed.
func (e *export) consumer(
	offer state.Offer, row Relation, listed []manifest.ConsumerRequest,
) (manifest.ConsumerRequest, bool) {
	consumer := manifest.ConsumerRequest{Application: row.Consumer, Via: row.Via.Value}
	if row.SAAS.Application != offer.URL.Name {
		consumer.SAAS = row.SAAS.Application
	}
	used, found := state.FindEndpoint(offer.Endpoints, row.SAAS.Endpoint)
	if slices.ContainsFunc(offer.Endpoints, func(o state.Endpoint) bool {
		return o.Name != used.Name && o.Interface == used.Interface && o.Role == used.Role
	}) {
		consumer.OfferEndpoint = used.Name
	}
	switch {
	case row.Consumer.Name == "":
		e.note(offer.URL, "left out: a connection for which %s has no relation", row.Consumer.Model)
	case !found || row.Cause == topology.CauseOfferRemoved:
		e.note(offer.URL, "left out: the relation of %s, which is with an earlier form of this offer", row.Consumer)
	case row.Cause == topology.CauseLeaving:
		e.note(offer.URL, "left out: the relation of %s, which is being removed", row.Consumer)
	case slices.ContainsFunc(listed, func(c manifest.ConsumerRequest) bool {
		return c.Application == consumer.Application && c.OfferEndpoint == consumer.OfferEndpoint
	}):
		e.note(offer.URL, "left out: a second relation of %s, through SAAS %s", row.Consumer, row.SAAS.Application)
	default:
		if row.Health != topology.HealthOK && row.Health != topology.HealthUnknown {
			e.note(offer.URL, "the relation of %s is not healthy (%s), which a manifest cannot say",
				row.Consumer, row.Health)
		}
		return consumer, true
	}
	return consumer, false
}

func isToOneUser(grant juju.Grant) bool { return grant.User != juju.Everyone }
