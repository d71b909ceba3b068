package clients

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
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
			Status text `json:"status"`
			Info   text `json:"info"`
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
	login, err := c.site.login(ctx)
	if err != nil {
		return nil, err
	}
	model = juju.ModelRef{Owner: cmp.Or(model.Owner, login.User), Name: model.Name}
	c.site.mu.Lock()
	admin, known := c.site.lists[model]
	c.site.mu.Unlock()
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
		c.site.mu.Lock()
		c.site.lists[model] = !denied
		c.site.mu.Unlock()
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
	login, err := c.site.login(ctx)
	if err != nil {
		return nil, c.fail(err, what)
	}
	models = slices.Compact(slices.SortedFunc(slices.Values(models), juju.ModelRef.Compare))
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
		if namesakes[model.Name]++; n == len(batches) {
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
	return slices.DeleteFunc(offers, func(o state.Offer) bool { return !within(o, model) }), c.fail(err, "search the offers")
}

func within(offer state.Offer, model juju.ModelRef) bool {
	at := offer.URL.Model
	return (model.Name == "" || at.Name == model.Name) && (model.Owner == "" || juju.SameOwner(at.Owner, model.Owner))
}

func (c *Controller) queryOffers(ctx context.Context, method string, models ...juju.ModelRef) ([]state.Offer, error) {
	offers, err := readWith(ctx, c.site, "", fmt.Sprint(c.name, method, models), func(ctx context.Context, s *session) ([]state.Offer, error) {
		var params struct{ Filters []offerFilter }
		for _, model := range models {
			filter := offerFilter{Owner: &model.Owner, Model: model.Name}
			if s.facades["ApplicationOffers"] >= 6 {
				filter.Owner, filter.Qualifier = nil, filter.Owner
			}
			params.Filters = append(params.Filters, filter)
		}
		var reply results[wireOffer]
		if err := s.call(ctx, "ApplicationOffers", method, params, &reply); err != nil {
			return nil, err
		}
		var offers []state.Offer
		for _, wire := range reply.Results {
			offer, err := wire.digest(c.name, s.login, method == listOffers)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(models, func(m juju.ModelRef) bool { return within(offer, m) }) {
				offers = append(offers, offer)
			}
		}
		return sortOffers(offers), nil
	})
	if offers = slices.Clone(offers); err == nil {
		err = c.locate(ctx, offers)
	}
	if err != nil {
		return nil, err
	}
	return offers, nil
}

func sortOffers(offers []state.Offer) []state.Offer {
	slices.SortFunc(offers, func(a, b state.Offer) int { return a.URL.Compare(b.URL) })
	return slices.CompactFunc(offers, func(a, b state.Offer) bool { return a.URL == b.URL })
}

func (w wireOffer) digest(controller string, login state.Login, listed bool) (state.Offer, error) {
	url, _, err := juju.ParseOfferURL(string(w.URL))
	if err != nil {
		return state.Offer{}, err
	}
	url.Model.Controller = controller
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
	privileged := listed && !login.JAAS || login.Superuser || offer.AccessOf(login.User) == juju.OfferAdmin
	// Juju 3.6 names the application to anyone, but the charm only with the admin's details.
	detailed := w.Application != "" && (w.Charm != "" || login.JAAS || login.Version.AtLeast(4, 0))
	if offer.Admin = privileged && detailed; offer.Admin {
		offer.Application = string(w.Application)
	}
	switch {
	case listed && offer.Admin:
		offer.Connections = state.Know(w.connections())
	case listed && privileged:
		// Juju only logs its failure to gather these, and sends the rest.
		offer.Connections = state.Missing[[]state.Connection](&state.Fault{Message: fmt.Sprintf("controller %q left out the connections of %s", controller, url.Local())})
	default:
		offer.Connections = state.Missing[[]state.Connection](&state.Fault{Kind: state.PermissionDenied, Message: "only an admin of " + url.Model.String() + " may see an offer's connections"})
	}
	return offer, nil
}

func (w wireOffer) connections() []state.Connection {
	var connections []state.Connection
	for _, c := range w.Connections {
		ingress, _ := cidrs(c.Ingress)
		connections = append(connections, state.Connection{
			Model:      c.ModelTag.uuid("model-"),
			RelationID: c.RelationID,
			User:       c.User.userName(),
			Endpoint:   string(c.Endpoint),
			Status:     state.RelationStatus(c.Status.Status),
			Message:    string(c.Status.Info),
			Ingress:    lists.CIDRSet(ingress),
		})
	}
	slices.SortFunc(connections, func(a, b state.Connection) int { return a.RelationID - b.RelationID })
	return connections
}

// Offer creates an offer or, where the release allows it, replaces its endpoints.
func (c *Controller) Offer(ctx context.Context, spec step.OfferSpec) error {
	type newOffer struct {
		ModelTag    string            `json:"model-tag"`
		Name        string            `json:"offer-name"`
		Application string            `json:"application-name"`
		Description string            `json:"application-description"`
		Endpoints   map[string]string `json:"endpoints"`
		OwnerTag    string            `json:"owner-tag"`
	}
	// An alias other than the endpoint's own name would fail when a relation is registered.
	aliases := map[string]string{}
	for _, name := range spec.Endpoints {
		aliases[name] = name
	}
	err := c.site.changeEach(ctx, "", "ApplicationOffers", "Offer", 1, func(s *session) any {
		return struct{ Offers []newOffer }{[]newOffer{{modelTag(spec.Model), spec.Name, spec.Application, spec.Description, aliases, userTag(s.login.User)}}}
	})[0]
	if kindOf(err) == state.AlreadyExists {
		err = &state.Fault{Kind: state.NotUpdatable, Message: err.Error()}
	}
	return c.fail(err, "offer %s", spec.Name)
}

// Grant raises users' access to an offer, and gives the outcome for each. A
// user who already has the level counts as done.
func (c *Controller) Grant(ctx context.Context, url juju.OfferURL, grants []juju.Grant) []error {
	type change struct {
		UserTag string `json:"user-tag"`
		Action  string `json:"action"`
		Access  string `json:"access"`
		URL     string `json:"offer-url"`
	}
	var changes []change
	for _, grant := range grants {
		changes = append(changes, change{userTag(grant.User), "grant", grant.Access.String(), url.Local()})
	}
	errs := c.site.changeEach(ctx, "", "ApplicationOffers", "ModifyOfferAccess", len(grants), func(*session) any {
		return map[string][]change{"changes": changes}
	})
	for i, err := range errs {
		if err != nil && strings.HasSuffix(err.Error(), "access or greater") {
			err = nil
		}
		errs[i] = c.fail(err, "grant %s %s access to %s", grants[i].User, grants[i].Access, url.Local())
	}
	return errs
}

// RemoveOffer removes an offer that has no connection. It never forces.
func (c *Controller) RemoveOffer(ctx context.Context, url juju.OfferURL) error {
	err := c.site.changeEach(ctx, "", "ApplicationOffers", "DestroyOffers", 1, func(*session) any {
		return map[string][]string{"offer-urls": {url.Local()}}
	})[0]
	return c.fail(err, "remove offer %s", url.Local())
}
