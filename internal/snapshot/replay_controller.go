package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// replayedController is a recorded controller, with what the queries have asked of it.
type replayedController struct {
	state.Controller
	models map[juju.UUID]*replayedModel
	byName map[string][]*replayedModel

	// showsListed and showsAllOffers say what is shown of the models that were not asked for.
	showsListed, showsAllOffers bool
	showsDials, needsAllModels  bool
}

// replayedModel is a recorded model, with what the queries have asked of it.
type replayedModel struct {
	state.Model
	host   *replayedController
	offers map[string]*state.Offer
	// connected holds the consuming models of each offer.
	connected map[consumedBy]bool

	read, showsOffers bool
	whollyInScope     bool
	scopedOffers      []string
	// needsWholeStatus and lacksOffer say that a snapshot of just some offers will not do.
	needsWholeStatus bool
	lacksOffer       string
}

type consumedBy struct {
	offer string
	model juju.UUID
}

func newReplayedController(recorded state.Controller) *replayedController {
	c := &replayedController{
		Controller: recorded, models: map[juju.UUID]*replayedModel{}, byName: map[string][]*replayedModel{},
	}
	for _, model := range recorded.Hosted {
		c.add(model)
	}
	for _, summary := range recorded.Models.Value {
		if c.models[summary.UUID] == nil {
			c.add(state.Model{ModelSummary: summary, Listed: true})
		}
	}
	return c
}

func (c *replayedController) add(model state.Model) {
	m := &replayedModel{Model: model, host: c, offers: map[string]*state.Offer{}, connected: map[consumedBy]bool{}}
	for i, offer := range model.Offers.Value {
		m.offers[offer.URL.Name] = &model.Offers.Value[i]
		for _, connection := range offer.Connections.Value {
			m.connected[consumedBy{offer.URL.Name, connection.Model}] = true
		}
	}
	c.models[model.UUID] = m
	c.byName[model.Ref.Name] = append(c.byName[model.Ref.Name], m)
}

// resolve prefers the models that the user is listed. offering admits those that show only their offers.
func (c *replayedController) resolve(ref juju.ModelRef, offering bool) (*replayedModel, state.Target) {
	named := lists.Filter(c.byName[ref.Name], func(m *replayedModel) bool {
		return ref.Owner == "" || juju.SameOwner(m.Ref.Owner, ref.Owner)
	})
	fits := lists.Filter(named, func(m *replayedModel) bool { return m.Listed })
	if len(fits) == 0 && offering {
		fits = named
	}
	switch {
	case len(fits) == 1:
		return fits[0], state.Target{Model: fits[0].UUID}
	case len(fits) > 1:
		candidates := lists.Map(fits, func(m *replayedModel) juju.ModelRef { return m.Ref })
		slices.SortFunc(candidates, juju.ModelRef.Compare)
		return nil, state.Target{Candidates: candidates}
	case isExcerpt(c.Models):
		return nil, state.Target{Fault: notHeld("model " + ref.String())}
	}
	return nil, state.Target{Fault: state.FaultOf(cmp.Or(c.Err(), c.Models.Err()))}
}

// readOffering reads the model that a SAAS's URL may mean here, and reports whether that settles the search.
func (c *replayedController) readOffering(url juju.OfferURL, consuming juju.UUID, related bool) bool {
	for _, m := range c.byName[url.Model.Name] {
		if url.SamePath(juju.OfferURL{Model: m.Ref, Name: url.Name}) {
			m.read = true
			offer := m.offers[url.Name]
			return !related || offer != nil && (!offer.Connections.Known() || m.connected[consumedBy{url.Name, consuming}])
		}
	}
	return false
}

func (m *replayedModel) needOffer(name string) {
	m.showsOffers = true
	if m.offers[name] == nil && isExcerpt(m.Offers) {
		m.lacksOffer = name
	}
}

// withMissingUsers answers for each name as a look-up would, if the snapshot lists every local user.
func (c *replayedController) withMissingUsers(names []string) map[string]state.Fact[state.User] {
	if !c.UsersListed {
		return c.Users
	}
	users, byKey := map[string]state.Fact[state.User]{}, map[string]state.Fact[state.User]{}
	maps.Copy(users, c.Users)
	for name, user := range c.Users {
		byKey[juju.UserKey(name)] = user
	}
	for _, name := range names {
		user, listed := byKey[juju.UserKey(name)]
		switch {
		case listed:
			users[name] = user
		case name != "" && !juju.IsExternalUser(name):
			missing := &state.Fault{Kind: state.NotFound, Message: fmt.Sprintf("%s has no user %s", c.Name, name)}
			users[name] = state.Missing[state.User](missing)
		}
	}
	return users
}

func (c *replayedController) shown() state.Controller {
	shown := c.Controller
	if !c.showsDials {
		shown.Dials = nil
	}
	if c.needsAllModels && isExcerpt(c.Models) {
		shown.Models.Read = state.Failed
	}
	shown.Hosted = map[juju.UUID]state.Model{}
	for uuid, m := range c.models {
		if m.read || c.showsAllOffers || c.showsListed && m.Listed {
			shown.Hosted[uuid] = m.shown(c.showsAllOffers)
		}
	}
	return shown
}

func (m *replayedModel) shown(withOffers bool) state.Model {
	shown := m.Model
	if !m.read && m.Listed {
		shown = state.Model{ModelSummary: m.ModelSummary, Listed: true}
	}
	shown.InScope, shown.OnlyOffers = m.whollyInScope || len(m.scopedOffers) > 0, nil
	if !m.whollyInScope {
		shown.OnlyOffers = lists.Set(m.scopedOffers)
	}
	if m.read && (m.Status.Read == state.Unread || m.needsWholeStatus && isExcerpt(m.Status)) {
		shown.Status = lacking[state.Status]("the status of " + m.Ref.String())
	}
	switch {
	case !withOffers && !m.showsOffers:
		shown.Offers = state.Fact[[]state.Offer]{}
	case m.lacksOffer != "":
		shown.Offers = lacking[[]state.Offer]("offer " + juju.OfferURL{Model: m.Ref, Name: m.lacksOffer}.String())
	case m.read && m.Offers.Read == state.Unread:
		shown.Offers = lacking[[]state.Offer]("the offers of " + m.Ref.String())
	default:
		shown.Offers = m.Offers
	}
	return shown
}
