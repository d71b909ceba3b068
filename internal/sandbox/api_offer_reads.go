package sandbox

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/params"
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
	for _, m := range sortedValues(r.models) {
		f := p.Filters[0]
		f.OwnerName, f.ModelQualifier, f.ModelName = m.owner, m.owner, m.name
		everywhere = append(everywhere, f)
	}
	return r.queryOffers(everywhere, false)
}

func (r *request) queryOffers(filters []params.OfferFilter, listing bool) (offerResults, error) {
	var found offerResults
	if len(filters) == 0 {
		return found, errors.New("at least one offer filter is required")
	}
	seen, byName, hosts := map[*offer]bool{}, map[string]*model{}, map[*controller]bool{}
	for _, f := range filters {
		// Each version ignores the other's key, and then assumes the caller.
		owner := f.OwnerName
		if r.frame.Version >= 6 {
			owner = f.ModelQualifier
		}
		if f.ModelName == "" {
			return found, errors.New("application offer filter must specify a model name")
		}
		m, err := r.modelByPath(cmp.Or(owner, r.user.name) + "/" + f.ModelName)
		if err != nil {
			return found, err
		}
		if r.jaas == nil && !m.dqlite() {
			// 3.x resolves a name once in a call, whoever its owner.
			m = cmp.Or(byName[m.name], m)
			byName[m.name] = m
		}
		if hosts[m.host] = true; listing && len(hosts) > 1 {
			// JAAS lists from one backing controller, or from none.
			return offerResults{}, nil
		}
		if listing && r.jaas == nil && !m.allows(r.user.name, levelAdmin) {
			return found, errPermission
		}
		pattern, err := m.namePattern(f.OfferName)
		if err != nil {
			return found, err
		}
		for _, o := range r.knownOffers(m) {
			if !seen[o] && pattern.MatchString(o.name) && o.matches(f) && o.allows(r.user.name, levelRead) {
				seen[o], found.Results = true, append(found.Results, r.adminDetails(o, listing))
			}
		}
	}
	return found, nil
}

func (r *request) knownOffers(m *model) []*offer {
	if r.jaas != nil {
		return append(sortedValues(m.offers), sortedValues(m.dangling)...)
	}
	return sortedValues(m.offers)
}

// namePattern reads a name filter, which matches any part of a name.
func (m *model) namePattern(filter string) (*regexp.Regexp, error) {
	if literal := strings.TrimSuffix(strings.TrimPrefix(filter, "^"), "$"); m.dqlite() && regexp.QuoteMeta(literal) != literal {
		return nil, coded(codeNotValid, "offer name filter %q not valid", filter)
	}
	return regexp.Compile(filter)
}

func (o *offer) matches(f params.OfferFilter) bool {
	if f.ApplicationName != "" && f.ApplicationName != o.app.name {
		return false
	}
	return len(f.Endpoints) == 0 || slices.ContainsFunc(f.Endpoints, func(want params.RemoteEndpoint) bool {
		return slices.ContainsFunc(o.endpoints, func(e endpoint) bool {
			return cmp.Or(want.Name, e.name) == e.name && cmp.Or(want.Interface, e.Interface) == e.Interface && cmp.Or(role(want.Role), e.role) == e.role
		})
	})
}

// remoteEndpoint is an offered endpoint. Before 4.0 its limit is always 0.
func (m *model) remoteEndpoint(e endpoint) params.RemoteEndpoint {
	out := params.RemoteEndpoint{Name: e.name, Role: string(e.role), Interface: e.Interface}
	if m.dqlite() {
		out.Limit = e.Limit
	}
	return out
}

// offerDetails is an offer as one user may see it.
func (r *request) offerDetails(o *offer, user string) params.OfferDetails {
	d := params.OfferDetails{
		SourceModelTag: o.model.tag(), OfferUUID: o.uuid, OfferURL: o.url(), OfferName: o.name,
		ApplicationDescription: cmp.Or(o.description, "The "+o.app.charm+" charm."),
		Users:                  []params.OfferUser{{User: user, Access: string(o.level(user))}},
	}
	// Juju keeps these in a map, so a client must not count on their order.
	for _, e := range slices.Backward(o.endpoints) {
		d.Endpoints = append(d.Endpoints, o.model.remoteEndpoint(e))
	}
	if r.frame.Version < 5 {
		d.Bindings = bindings(o.endpoints)
	}
	if o.allows(user, levelAdmin) {
		for _, other := range without(sortedKeys(o.grants), user) {
			hidden := other == everyone || orZero(r.users[other]).disabled
			if !hidden || !o.model.dqlite() {
				d.Users = append(d.Users, params.OfferUser{User: other, Access: string(o.grants[other])})
			}
		}
	}
	return d
}

func bindings(endpoints []endpoint) map[string]string {
	spaces := map[string]string{}
	for _, e := range endpoints {
		if !e.implicit() {
			spaces[e.name] = "alpha"
		}
	}
	return spaces
}

func (r *request) adminDetails(o *offer, listing bool) params.OfferAdminDetails {
	d := params.OfferAdminDetails{OfferDetails: r.offerDetails(o, r.user.name)}
	if r.jimm() {
		// JIMM passes offers through Juju's client types, which have no place for either.
		d.SourceModelTag, d.OfferUUID = "", ""
	}
	if o.model.host.release.series() == "3.6" {
		d.ApplicationName = o.app.name
	}
	if !o.allows(r.user.name, levelAdmin) {
		return d
	}
	d.ApplicationName, d.CharmURL = o.app.name, o.app.charmURL()
	if !o.model.host.release.listsConnections(listing) {
		return d
	}
	for _, c := range o.connections {
		if c.orphaned && !o.model.dqlite() {
			// Juju logs the failure, and sends what it had gathered: the other users come last.
			d.Users = d.Users[:min(1, len(d.Users))]
			break
		}
		d.Connections = append(d.Connections, params.OfferConnection{
			SourceModelTag: "model-" + c.sourceUUID, RelationID: c.id, Username: c.user, Endpoint: c.local().endpoint.name,
			Status: params.EntityStatus{Status: c.status, Info: c.message, Since: new(c.since)}, IngressSubnets: c.subnets,
		})
	}
	return d
}

// listsConnections reports whether ListApplicationOffers, or else the other listings, show an offer's connections.
func (r release) listsConnections(listing bool) bool {
	return !r.dqlite() || r.atLeast(release{4, 0, 12}) || listing && r.atLeast(release{4, 0, 6})
}

// visibleOffer hides an offer from those who may not read it.
func (r *request) visibleOffer(url, user string) (*offer, error) {
	m, name, err := r.offerModel(url)
	if err != nil {
		return nil, err
	}
	o := m.offers[name]
	if o == nil && r.jaas != nil {
		o = m.dangling[name]
	}
	if o == nil || !o.allows(user, levelRead) {
		return nil, coded(codeNotFound, "application offer %q not found", m.path()+"."+name)
	}
	return o, nil
}

// missingModel is the error with which 3.x fails a whole call for one bad URL.
func (r *request) missingModel(urls []string) error {
	for _, url := range urls {
		if _, _, err := r.offerModel(url); errors.As(err, new(missingModelError)) && r.jaas == nil && !r.speaks.dqlite() {
			return err
		}
	}
	return nil
}

func (r *request) showOffers(p params.OfferURLs) (params.Results[params.Result[params.OfferAdminDetails]], error) {
	return lookUp(p.OfferURLs, func(url string) (*params.OfferAdminDetails, error) {
		o, err := r.visibleOffer(url, r.user.name)
		if err != nil {
			return nil, err
		}
		return new(r.adminDetails(o, false)), nil
	}), r.missingModel(p.OfferURLs)
}

func (r *request) consumeDetails(p params.ConsumeDetailsArg) (nothing params.Results[params.ConsumeDetails], err error) {
	user := r.user.name
	if p.UserTag != "" {
		if !r.user.superuser() {
			return nothing, errPermission
		}
		if user, err = untag("user", p.UserTag); err != nil {
			return nothing, err
		}
	}
	if err := r.missingModel(p.OfferURLs.OfferURLs); err != nil {
		return nothing, err
	}
	return collect(p.OfferURLs.OfferURLs, func(url string) params.ConsumeDetails {
		d, err := r.consumeDetailsFor(url, user)
		d.Error = wireError(err)
		return d
	}), nil
}

func (r *request) consumeDetailsFor(url, user string) (d params.ConsumeDetails, err error) {
	// 4.0 checks the caller, and leaves the named user to the first renewal.
	checked := user
	if r.speaks.dqlite() {
		checked = r.user.name
	}
	o, err := r.visibleOffer(url, checked)
	if err != nil {
		return d, err
	}
	if o.model.offers[o.name] != o {
		return d, coded(codeNotFound, "application offer %q not found", o.url())
	}
	// A superuser gets a macaroon even for a named user who may not consume.
	allowed := o.allows(r.user.name, levelConsume)
	if allowed || !o.model.dqlite() {
		d.Offer, d.ExternalController = new(r.offerDetails(o, user)), new(o.model.host.details(r.site))
	}
	if !allowed {
		return d, errPermission
	}
	if o.model.dqlite() {
		d.Offer.Users, d.Offer.ApplicationDescription = nil, ""
	}
	d.Macaroon = o.issue(user)
	return d, nil
}

// details is how a consumer is to reach the controller, as told by it or by its JAAS.
func (c *controller) details(toldBy *site) params.ExternalController {
	d := params.ExternalController{ControllerTag: "controller-" + c.uuid, Addrs: c.consumeAddresses(), CACert: c.ca.PEM}
	if toldBy.jaas != nil {
		if d.ControllerAlias = c.name; c.publicName != nil {
			d.Addrs, d.CACert = []string{c.publicName.String()}, ""
		}
	}
	return d
}
