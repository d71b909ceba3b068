package clients

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
)

const (
	// listOffers is for admins, and the only call that gives connections on every release.
	listOffers = "ListApplicationOffers"
	findOffers = "FindApplicationOffers"
)

// offerFilter leaves the offer's name empty: Juju takes it for a substring or a pattern.
type offerFilter struct {
	Owner           *string    `json:"owner-name,omitempty"`
	Qualifier       *string    `json:"model-qualifier,omitempty"`
	Model           string     `json:"model-name"`
	Offer           string     `json:"offer-name"`
	Application     string     `json:"application-name"`
	Description     string     `json:"application-description"`
	ApplicationUser string     `json:"application-user"`
	Endpoints       []struct{} `json:"endpoints"`
	ConnectedUsers  []string   `json:"connected-users"`
	AllowedUsers    []string   `json:"allowed-users"`
}

// offerDetails is the part of an offer that Consume takes back.
type offerDetails struct {
	ModelTag    text           `json:"source-model-tag"`
	UUID        text           `json:"offer-uuid"`
	URL         text           `json:"offer-url"`
	Name        text           `json:"offer-name"`
	Description string         `json:"application-description"`
	Endpoints   []wireEndpoint `json:"endpoints,omitempty"`
}

type wireOffer struct {
	offerDetails
	Application text   `json:"application-name"`
	Charm       string `json:"charm-url"`
	Users       []struct {
		User   text   `json:"user"`
		Access string `json:"access"`
	} `json:"users"`
	Connections []struct {
		ModelTag   text `json:"source-model-tag"`
		RelationID int  `json:"relation-id"`
		User       text `json:"username"`
		Endpoint   text `json:"endpoint"`
		Status     struct {
			Status text    `json:"status"`
			Info   message `json:"info"`
		} `json:"status"`
		Ingress []string `json:"ingress-subnets"`
	} `json:"connections"`
}

// Offers lists what the user can see of one model's offers, sorted by name:
// the admin's view where that is allowed, and otherwise the consumer's.
func (c *Controller) Offers(ctx context.Context, model juju.ModelRef) ([]state.Offer, error) {
	offers, err := c.offers(ctx, model)
	return offers, c.fail(err, "list the offers of %s", model.Local())
}

func (c *Controller) offers(ctx context.Context, model juju.ModelRef) ([]state.Offer, error) {
	login, err := c.conns.login(ctx)
	if err != nil {
		return nil, err
	}
	model = juju.ModelRef{Owner: cmp.Or(model.Owner, login.User), Name: model.Name}
	c.conns.mu.Lock()
	admin, known := c.conns.mayListOffers[model]
	c.conns.mu.Unlock()
	if known && !admin {
		return c.queryOffers(ctx, findOffers, model)
	}
	find := sync.OnceValues(func() ([]state.Offer, error) { return c.queryOffers(ctx, findOffers, model) })
	// Until we know which view is ours, asking for both saves a round trip.
	if !known && !login.Superuser && !juju.SameOwner(model.Owner, login.User) {
		go find() //nolint:errcheck // the outcome is kept for the call below
	}
	offers, err := c.queryOffers(ctx, listOffers, model)
	denied := kindOf(err) == state.PermissionDenied
	if err == nil || denied {
		c.conns.mu.Lock()
		c.conns.mayListOffers[model] = !denied
		c.conns.mu.Unlock()
	}
	if denied {
		return find()
	}
	return offers, err
}

// OffersOf is Offers for many models, sorted by URL. It passes over those that are gone.
func (c *Controller) OffersOf(ctx context.Context, models []juju.ModelRef) ([]state.Offer, error) {
	const what = "list the offers"
	if len(models) == 0 {
		return nil, nil
	}
	login, err := c.conns.login(ctx)
	if err != nil {
		return nil, c.fail(err, what)
	}
	models = slices.Compact(lists.Sorted(slices.Values(models), juju.ModelRef.Compare))
	// JAAS hands every filter to each controller behind it, and silently drops the answer of one that lacks a model.
	if login.JAAS {
		offers, err := c.offersOfEach(ctx, models)
		return offers, c.fail(err, what)
	}
	// Juju 3 resolves each model name once a call, whatever the owner, so namesakes go in separate calls.
	var batches [][]juju.ModelRef
	namesakes := map[string]int{}
	for _, model := range models {
		n := namesakes[model.Name]
		namesakes[model.Name]++
		if n == len(batches) {
			batches = append(batches, nil)
		}
		batches[n] = append(batches[n], model)
	}
	offers, err := gather(batches, func(batch []juju.ModelRef) ([]state.Offer, error) {
		offers, err := c.queryOffers(ctx, listOffers, batch...)
		if kind := kindOf(err); kind != state.PermissionDenied && kind != state.NotFound {
			return offers, err
		}
		// One such model fails the whole call.
		return c.offersOfEach(ctx, batch)
	})
	return offers, c.fail(err, what)
}

func (c *Controller) offersOfEach(ctx context.Context, models []juju.ModelRef) ([]state.Offer, error) {
	return gather(models, func(model juju.ModelRef) ([]state.Offer, error) {
		offers, err := c.offers(ctx, model)
		if kindOf(err) == state.NotFound {
			return nil, nil
		}
		return offers, err
	})
}

func gather[T any](parts []T, list func(T) ([]state.Offer, error)) ([]state.Offer, error) {
	lists, errs := make([][]state.Offer, len(parts)), make([]error, len(parts))
	var wg sync.WaitGroup
	for i, part := range parts {
		wg.Go(func() { lists[i], errs[i] = list(part) })
	}
	wg.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return sortOffers(slices.Concat(lists...)), nil
}

// FindOffers lists the offers that the user may read, in models that they need
// not be able to list. An empty owner or name matches any, though Juju 3 then
// searches only one of several models of the same name.
func (c *Controller) FindOffers(ctx context.Context, model juju.ModelRef) ([]state.Offer, error) {
	// Juju would take a missing owner for the caller.
	search := model
	if model.Owner == "" || model.Name == "" {
		search = juju.ModelRef{}
	}
	offers, err := c.queryOffers(ctx, findOffers, search)
	offers = slices.DeleteFunc(offers, func(o state.Offer) bool { return !within(o, model) })
	return offers, c.fail(err, "search the offers")
}

func within(offer state.Offer, model juju.ModelRef) bool {
	at := offer.URL.Model
	return (model.Name == "" || at.Name == model.Name) && (model.Owner == "" || juju.SameOwner(at.Owner, model.Owner))
}

func (c *Controller) queryOffers(ctx context.Context, method string, models ...juju.ModelRef) ([]state.Offer, error) {
	query := func(ctx context.Context, s *session) ([]state.Offer, error) {
		var params struct{ Filters []offerFilter }
		for _, model := range models {
			filter := offerFilter{Owner: &model.Owner, Model: model.Name}
			if s.facades["ApplicationOffers"] >= 6 {
				filter.Owner, filter.Qualifier = nil, filter.Owner
			}
			params.Filters = append(params.Filters, filter)
		}
		var reply listing[wireOffer]
		if err := s.call(ctx, "ApplicationOffers", method, params, &reply); err != nil {
			return nil, err
		}
		if !reply.Results.Present {
			return nil, errNoList("offers")
		}
		var offers []state.Offer
		for _, wire := range reply.Results.Value {
			offer, err := wire.digest(c, s.login, method == listOffers)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(models, func(m juju.ModelRef) bool { return within(offer, m) }) {
				offers = append(offers, offer)
			}
		}
		return sortOffers(offers), nil
	}
	offers, err := readWith(ctx, c.conns, "", fmt.Sprint(c.name, method, models), query)
	if err != nil {
		return nil, err
	}
	offers = slices.Clone(offers)
	if err := c.locate(ctx, offers); err != nil {
		return nil, err
	}
	return offers, c.completeUsersOnJAAS(ctx, offers)
}

func sortOffers(offers []state.Offer) []state.Offer {
	lists.Sort(offers, func(a, b state.Offer) int { return a.URL.Compare(b.URL) })
	return slices.CompactFunc(offers, func(a, b state.Offer) bool { return a.URL == b.URL })
}

func (w wireOffer) digest(controller *Controller, login state.Login, listed bool) (state.Offer, error) {
	url, _, err := juju.ParseOfferURL(string(w.URL))
	if err != nil {
		return state.Offer{}, err
	}
	// An update sends the whole set of endpoints, and would drop those that were left out here.
	if w.Endpoints == nil {
		return state.Offer{}, errNoList("the endpoints of " + url.Local())
	}
	url.Model.Controller = controller.name
	offer := state.Offer{
		URL:         url,
		UUID:        juju.UUID(w.UUID),
		Model:       w.ModelTag.uuid("model-"),
		Description: w.Description,
		Endpoints:   endpoints(w.Endpoints),
	}
	for _, user := range w.Users {
		if level, err := juju.ParseOfferAccess(user.Access); err == nil {
			offer.Users = append(offer.Users, juju.Grant{User: user.User.userName(), Access: level})
		}
	}
	offer.Users = manifest.HighestGrants(offer.Users)
	// JAAS lists offers for anyone, and leaves out what is not theirs to see.
	privileged := listed && !login.JAAS || login.Superuser || offer.ListedAccess(login.User) == juju.OfferAdmin
	// Juju 3.6 names the application to anyone, but the charm only with the admin's details.
	detailed := w.Application != "" && (w.Charm != "" || login.JAAS || login.Version.AtLeast(4, 0))
	offer.Admin = privileged && detailed
	// Juju lists an admin among the users, whatever they hold.
	if offer.Admin && w.Users == nil && !login.JAAS {
		return state.Offer{}, errNoList("the users of " + url.Local())
	}
	if offer.Admin {
		offer.Application = string(w.Application)
	}
	switch {
	case listed && offer.Admin:
		offer.Connections = state.Know(w.connections(controller.conns.pool.redactor()))
		if !login.JAAS {
			markUnlistedConnections(&offer, login.Version)
		}
	case listed && privileged:
		// Juju only logs its failure to gather these, and sends the rest.
		why := fmt.Sprintf("controller %q left out the connections of %s", controller.name, url.Local())
		offer.Connections = state.Missing[[]state.Connection](&state.Fault{Message: why})
	default:
		why := "only an admin of " + url.Model.String() + " may see an offer's connections"
		offer.Connections = state.Missing[[]state.Connection](&state.Fault{Kind: state.PermissionDenied, Message: why})
	}
	return offer, nil
}

// markUnlistedConnections makes the empty list of a release that never fills it a partial one.
func markUnlistedConnections(offer *state.Offer, release juju.Version) {
	if !catalog.ListsConnections(release) && offer.Connections.Complete() && len(offer.Connections.Value) == 0 {
		why := fmt.Sprintf("Juju %s lists no connections of an offer", release)
		offer.Connections = state.KnowPart[[]state.Connection](nil, why)
	}
}

func (w wireOffer) connections(r *redactor) []state.Connection {
	var connections []state.Connection
	for _, c := range w.Connections {
		ingress, _ := cidrs(c.Ingress)
		connections = append(connections, state.Connection{
			Model:      c.ModelTag.uuid("model-"),
			RelationID: c.RelationID,
			User:       c.User.userName(),
			Endpoint:   string(c.Endpoint),
			Status:     state.RelationStatus(c.Status.Status),
			Message:    r.clean(c.Status.Info),
			Ingress:    lists.CIDRSet(ingress),
		})
	}
	lists.Sort(connections, func(a, b state.Connection) int { return a.RelationID - b.RelationID })
	return connections
}
