package api

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/world"
)

type offerResults = params.Results[params.OfferAdminDetails]

func (r *request) listOffers(p params.OfferFilters) (offerResults, error) {
	return r.queryOffers(p.Filters, true)
}

func (r *request) findOffers(p params.OfferFilters) (offerResults, error) {
	if len(p.Filters) != 1 || p.Filters[0].ModelName != "" {
		return r.queryOffers(p.Filters, false)
	}
	var everywhere []params.OfferFilter
	for _, m := range generic.SortedValues(r.Models) {
		f := p.Filters[0]
		f.OwnerName, f.ModelQualifier, f.ModelName = m.Owner, m.Owner, m.Name
		everywhere = append(everywhere, f)
	}
	if len(everywhere) == 0 {
		// Only a JAAS can have no model, and it was given a filter.
		return offerResults{Results: []params.OfferAdminDetails{}}, nil
	}
	return r.queryOffers(everywhere, false)
}

func (r *request) queryOffers(filters []params.OfferFilter, listing bool) (offerResults, error) {
	var found offerResults
	if len(filters) == 0 {
		return found, errors.New("at least one offer filter is required")
	}
	seen, byName, hosts := map[*world.Offer]bool{}, map[string]*world.Model{}, map[*world.Controller]bool{}
	for _, f := range filters {
		// Each version ignores the other's key, and then assumes the caller.
		owner := f.OwnerName
		if r.frame.Version >= 6 {
			owner = f.ModelQualifier
		}
		if f.ModelName == "" {
			return found, errors.New("application offer filter must specify a model name")
		}
		m, err := r.modelByPath(cmp.Or(owner, r.user.Name) + "/" + f.ModelName)
		if err != nil {
			return found, err
		}
		if r.JAAS == nil && !m.IsJuju4() {
			// 3.x resolves a name once in a call, whoever its owner.
			m = cmp.Or(byName[m.Name], m)
			byName[m.Name] = m
		}
		hosts[m.Controller] = true
		if listing && len(hosts) > 1 {
			// JAAS lists from one backing controller, or from none.
			return offerResults{}, nil
		}
		if listing && r.JAAS == nil && !m.Allows(r.user.Name, permission.Admin) {
			return found, params.ErrPermission
		}
		pattern, err := namePattern(m, f.OfferName)
		if err != nil {
			return found, err
		}
		for _, o := range r.knownOffers(m) {
			if !seen[o] && pattern.MatchString(o.Name) && matchesFilter(o, f) &&
				o.Allows(r.user.Name, permission.Read) {
				seen[o], found.Results = true, append(found.Results, r.adminDetails(o, listing))
			}
		}
	}
	return found, nil
}

func (r *request) knownOffers(m *world.Model) []*world.Offer {
	if r.JAAS != nil {
		return append(generic.SortedValues(m.Offers), generic.SortedValues(m.Dangling)...)
	}
	return generic.SortedValues(m.Offers)
}

// namePattern reads a name filter, which matches any part of a name.
func namePattern(m *world.Model, filter string) (*regexp.Regexp, error) {
	if literal := strings.TrimSuffix(strings.TrimPrefix(filter, "^"), "$"); m.IsJuju4() &&
		regexp.QuoteMeta(literal) != literal {
		return nil, params.Errorf(params.CodeNotValid, "offer name filter %q not valid", filter)
	}
	return regexp.Compile(filter)
}

func matchesFilter(o *world.Offer, f params.OfferFilter) bool {
	if f.ApplicationName != "" && f.ApplicationName != o.App.Name {
		return false
	}
	return len(f.Endpoints) == 0 || slices.ContainsFunc(f.Endpoints, func(want params.RemoteEndpoint) bool {
		return slices.ContainsFunc(o.Endpoints, func(e world.Endpoint) bool {
			return cmp.Or(want.Name, e.Name) == e.Name && cmp.Or(want.Interface, e.Interface) == e.Interface &&
				cmp.Or(world.Role(want.Role), e.Role) == e.Role
		})
	})
}

// offerDetails is an offer as one user may see it.
func (r *request) offerDetails(o *world.Offer, user string) params.OfferDetails {
	d := params.OfferDetails{
		SourceModelTag: o.Model.Tag(), OfferUUID: o.UUID, OfferURL: o.URL(), OfferName: o.Name,
		ApplicationDescription: cmp.Or(o.Description, "The "+o.App.Charm+" charm."),
		Users:                  []params.OfferUser{{User: user, Access: string(o.Level(user))}},
	}
	// Juju keeps these in a map, so a client must not count on their order.
	for _, e := range slices.Backward(o.Endpoints) {
		d.Endpoints = append(d.Endpoints, o.Model.RemoteEndpoint(e))
	}
	if r.frame.Version < 5 {
		d.Bindings = bindings(o.Endpoints)
	}
	if r.IsJIMM() {
		d.Users = r.effectiveUsers(o, user)
	} else if o.Allows(user, permission.Admin) {
		for _, other := range generic.Without(generic.SortedKeys(o.Grants), user) {
			hidden := other == naming.Everyone || generic.OrZero(r.Users[other]).Disabled
			if !world.IsGroupOrRole(other) && (!hidden || !o.Model.IsJuju4()) {
				d.Users = append(d.Users, params.OfferUser{User: other, Access: string(o.Grants[other])})
			}
		}
	}
	return d
}

func bindings(endpoints []world.Endpoint) map[string]string {
	spaces := map[string]string{}
	for _, e := range endpoints {
		if !e.Implicit() {
			spaces[e.Name] = "alpha"
		}
	}
	return spaces
}

func (r *request) adminDetails(o *world.Offer, listing bool) params.OfferAdminDetails {
	d := params.OfferAdminDetails{OfferDetails: r.offerDetails(o, r.user.Name)}
	if r.IsJIMM() {
		// JIMM passes offers through Juju's client types, which have no place for either.
		d.SourceModelTag, d.OfferUUID = "", ""
	}
	if o.Model.Controller.Release.Series() == "3.6" {
		d.ApplicationName = o.App.Name
	}
	if !o.Allows(r.user.Name, permission.Admin) {
		return d
	}
	d.ApplicationName, d.CharmURL = o.App.Name, o.App.CharmURL()
	if !listsConnections(o.Model.Controller.Release, listing) {
		return d
	}
	for _, c := range o.Connections {
		if c.Orphaned && !o.Model.IsJuju4() {
			// Juju logs the failure, and sends what it had gathered: the other users come last.
			if !r.IsJIMM() {
				d.Users = d.Users[:min(1, len(d.Users))]
			}
			break
		}
		d.Connections = append(d.Connections, params.OfferConnection{
			SourceModelTag: "model-" + c.SourceUUID, RelationID: c.ID,
			Username: c.User, Endpoint: c.Local().Endpoint.Name,
			Status: params.EntityStatus{
				Status: c.Status,
				Info:   c.Message,
				Since:  new(c.Since),
			}, IngressSubnets: c.Subnets,
		})
	}
	return d
}

// listsConnections reports whether ListApplicationOffers, or else the other listings, show an offer's connections.
func listsConnections(r release.Release, listing bool) bool {
	return !r.IsJuju4() || r.AtLeast(release.New(4, 0, 12)) || listing && r.AtLeast(release.New(4, 0, 6))
}

// visibleOffer hides an offer from those who may not read it.
func (r *request) visibleOffer(url, user string) (*world.Offer, error) {
	m, name, err := r.offerModel(url)
	if err != nil {
		return nil, err
	}
	o := m.Offers[name]
	if o == nil && r.JAAS != nil {
		o = m.Dangling[name]
	}
	if o == nil || !o.Allows(user, permission.Read) {
		return nil, params.Errorf(params.CodeNotFound, "application offer %q not found", m.Path()+"."+name)
	}
	return o, nil
}

// missingModel is the error with which 3.x fails a whole call for one bad URL.
func (r *request) missingModel(urls []string) error {
	for _, url := range urls {
		if _, _, err := r.offerModel(url); errors.As(err, new(missingModelError)) && r.JAAS == nil &&
			!r.version.IsJuju4() {
			return err
		}
	}
	return nil
}

func (r *request) showOffers(p params.OfferURLs) (params.Results[params.Result[params.OfferAdminDetails]], error) {
	return lookUp(p.OfferURLs, func(url string) (*params.OfferAdminDetails, error) {
		o, err := r.visibleOffer(url, r.user.Name)
		if err != nil {
			return nil, err
		}
		return new(r.adminDetails(o, false)), nil
	}), r.missingModel(p.OfferURLs)
}

func (r *request) consumeDetails(
	p params.ConsumeDetailsArg,
) (nothing params.Results[params.ConsumeDetails], err error) {
	user := r.user.Name
	if p.UserTag != "" {
		if !r.user.IsSuperuser() {
			return nothing, params.ErrPermission
		}
		user, err = naming.ParseTag("user", p.UserTag)
		if err != nil {
			return nothing, err
		}
	}
	if err := r.missingModel(p.OfferURLs.OfferURLs); err != nil {
		return nothing, err
	}
	return collect(p.OfferURLs.OfferURLs, func(url string) params.ConsumeDetails {
		d, err := r.consumeDetailsFor(url, user)
		d.Error = params.WireError(err)
		return d
	}), nil
}

func (r *request) consumeDetailsFor(url, user string) (d params.ConsumeDetails, err error) {
	// 4.0 checks the caller, and leaves the named user to the first renewal.
	checked := user
	if r.version.IsJuju4() {
		checked = r.user.Name
	}
	o, err := r.visibleOffer(url, checked)
	if err != nil {
		return d, err
	}
	if o.Model.Offers[o.Name] != o {
		return d, params.Errorf(params.CodeNotFound, "application offer %q not found", o.URL())
	}
	// A superuser gets a macaroon even for a named user who may not consume.
	allowed := o.Allows(r.user.Name, permission.Consume)
	if allowed || !o.Model.IsJuju4() {
		d.Offer, d.ExternalController = new(r.offerDetails(o, user)), new(o.Model.Controller.ConsumeDetails(r.Server))
	}
	if !allowed {
		return d, params.ErrPermission
	}
	if o.Model.IsJuju4() {
		d.Offer.Users, d.Offer.ApplicationDescription = nil, ""
	}
	d.Macaroon = o.IssueMacaroon(user)
	return d, nil
}
