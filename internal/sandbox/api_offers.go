package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/params"
)

func (r *request) offer(p params.AddOffers) (errorResults, error) {
	if r.jaas == nil && r.speaks.dqlite() && len(p.Offers) != 1 {
		return errorResults{}, fmt.Errorf("expected exactly one offer, got %d", len(p.Offers))
	}
	return each(p.Offers, r.offerOne), nil
}

func (r *request) offerOne(p params.AddOffer) error {
	m, err := r.modelByTag(p.ModelTag)
	if err != nil {
		return err
	}
	if !m.allows(r.user.name, levelAdmin) {
		return errPermission
	}
	owner := r.user.name
	if p.OwnerTag != "" {
		if owner, err = untag("user", p.OwnerTag); err != nil {
			return err
		}
	}
	name, app := cmp.Or(p.OfferName, p.ApplicationName), m.applications[p.ApplicationName]
	existing := cmp.Or(m.offers[name], m.dangling[name])
	switch {
	case existing != nil && r.jaas != nil:
		return coded(codeAlreadyExists, "offer %s already exists, please use a different name", existing.url())
	case app == nil && m.dqlite():
		return coded(codeNotFound, "application %q not found in model %q", p.ApplicationName, m.uuid)
	case app == nil:
		return coded(codeNotFound, "getting offered application %s: application %q not found", p.ApplicationName, p.ApplicationName)
	}
	endpoints, err := app.offerable(name, p.Endpoints)
	if err == nil && !external(owner) && r.users[owner] == nil {
		err = coded(codeUserNotFound, "user %q not found", owner)
	}
	if err != nil {
		return fmt.Errorf("cannot add application offer %q: %w", name, err)
	}
	if existing == nil {
		existing = m.addOffer(name, owner, app, endpoints)
	} else if err := existing.update(app, endpoints); err != nil {
		return err
	}
	existing.description = cmp.Or(p.ApplicationDescription, existing.description)
	return nil
}

// offerable checks a request's endpoints, which map aliases to the charm's names.
func (a *application) offerable(name string, aliases map[string]string) ([]endpoint, error) {
	switch {
	case !validApplication.MatchString(name):
		return nil, coded(codeNotValid, "offer name %q not valid", name)
	case a.dying:
		return nil, fmt.Errorf("application %q is not alive", a.name)
	case len(aliases) == 0 && a.model.dqlite():
		return nil, coded(codeNotValid, "endpoints cannot be empty")
	}
	checksScope := a.model.host.release.atLeast(release{3, 3, 4}, release{3, 4, 0}, release{3, 5, 0}, release{3, 6, 0}, release{4, 0, 8})
	var endpoints []endpoint
	for _, alias := range sortedKeys(aliases) {
		picked, err := a.pick([]string{aliases[alias]})
		if err != nil {
			return nil, fmt.Errorf("getting relation endpoint for relation %q and application %q: %w", aliases[alias], a.name, err)
		}
		if picked[0].Scope == scopeContainer && checksScope {
			return nil, fmt.Errorf("can only offer endpoints with global scope, provided scope %q", scopeContainer)
		}
		picked[0].name = alias
		endpoints = append(endpoints, picked[0])
	}
	return endpoints, a.model.active()
}

// update replaces the offer's endpoints, and even its application, where the release allows it.
func (o *offer) update(app *application, endpoints []endpoint) error {
	dropped := func(e endpoint) bool { return !slices.Contains(endpoints, e) }
	if o.model.dqlite() {
		same := app == o.app && len(endpoints) == len(o.endpoints) && !slices.ContainsFunc(o.endpoints, dropped)
		if !same || !o.model.host.release.atLeast(release{4, 0, 13}) {
			return coded(codeBadRequest, "offer %q already exists, updating offers is not supported", o.name)
		}
		return nil
	}
	for _, c := range o.connections {
		name := c.local().endpoint.name
		if _, kept := named(endpoints, name); !kept {
			return fmt.Errorf("cannot update application offer %q: application endpoint %q has active consumers", o.name, name)
		}
	}
	o.app, o.endpoints = app, endpoints
	return nil
}

// offerModel finds the model of "[owner/]model.offer".
func (r *request) offerModel(url string) (*model, string, error) {
	path, name, ok := splitMember(url)
	code := ""
	if r.speaks.dqlite() {
		code = codeBadRequest
	}
	switch {
	case !ok:
		return nil, "", coded(code, "application offer URL is missing the name")
	case strings.Contains(path, ":"):
		return nil, "", coded(cmp.Or(code, codeNotSupported), "query for non-local application offers not supported")
	case strings.Contains(name, ":"):
		return nil, "", coded(code, "saas application %q shouldn't include endpoint", url)
	}
	m, err := r.modelByPath(qualify(path, r.user.name))
	return m, name, err
}

type missingModelError struct{ error }

func (e missingModelError) Unwrap() error { return e.error }

func (r *request) modelByPath(path string) (*model, error) {
	if r.models[path] == nil {
		return nil, missingModelError{coded(codeNotFound, "model %q not found", path)}
	}
	return r.models[path], nil
}

func (r *request) modifyOfferAccess(p params.AccessChanges) (errorResults, error) {
	return each(p.Changes, r.changeOfferAccess), nil
}

func (r *request) changeOfferAccess(p params.AccessChange) error {
	m, name, err := r.offerModel(p.OfferURL)
	if err != nil {
		return err
	}
	o, caller, access := m.offers[name], r.user.name, level(p.Access)
	switch {
	case o == nil && r.user.superuser():
		return coded(codeNotFound, "offer %q not found", name)
	case o == nil, !o.allows(caller, levelAdmin):
		return errPermission
	case m.host.has(StrictGrants) && !r.user.superuser() && offerLevels.held(o.grants, caller) != levelAdmin:
		return errPermission
	case !slices.Contains(offerLevels, access):
		return coded(codeNotValid, "could not modify offer access: %q offer access not valid", access)
	}
	target, err := untag("user", p.UserTag)
	if err != nil {
		return fmt.Errorf("could not modify offer access: %w", err)
	}
	held := o.grants[target]
	switch unknown := !external(target) && r.users[target] == nil; {
	case p.Action != "grant" && p.Action != "revoke":
		return fmt.Errorf("unknown action %q", p.Action)
	case unknown && m.dqlite():
		return fmt.Errorf("could not %s offer access for %q: user not found", p.Action, target)
	case unknown:
		return coded(codeNotFound, "could not %s offer access: user %q does not exist locally: user %q not found", p.Action, target, target)
	case p.Action == "revoke" && r.jimm():
		return o.revokeThroughJIMM(target, access)
	case p.Action == "revoke":
		return o.revoke(target, access)
	case !offerLevels.covers(held, access):
		o.grants[target] = access
	case r.jaas != nil:
	case m.dqlite():
		return fmt.Errorf("could not grant offer access for %q: user already has %q access or greater", target, access)
	default:
		return fmt.Errorf("user already has %q access or greater", access)
	}
	return nil
}

// revoke sets the level below the named one. It does so whatever the user held, and so can raise them.
func (o *offer) revoke(user string, access level) error {
	m, held := o.model, o.grants[user]
	switch {
	case held == "" && m.dqlite():
		return nil
	case held == "":
		return coded(codeNotFound, "could not revoke offer access: offer user %q does not exist", user)
	}
	setLevel(o.grants, user, offerLevels.below(access))
	if !m.dqlite() || m.host.release.compare(release{4, 0, 16}) >= 0 {
		for _, c := range o.connections {
			if c.user == user && !c.suspended && !o.allows(user, levelConsume) {
				c.suspend(true, "")
			}
		}
	}
	o.recheck()
	return nil
}

// revokeThroughJIMM removes only the named level, and then fails if the user still has it by another route.
func (o *offer) revokeThroughJIMM(user string, access level) error {
	if o.grants[user] == access {
		delete(o.grants, user)
		o.recheck()
	}
	if o.allows(user, access) {
		return errors.New("unable to completely revoke given access due to other relations")
	}
	return nil
}

func (r *request) destroyOffers(p params.OfferURLs) (errorResults, error) {
	return each(p.OfferURLs, func(url string) error {
		m, name, err := r.offerModel(url)
		if err != nil {
			return err
		}
		switch o := m.offers[name]; {
		case !m.allows(r.user.name, levelAdmin):
			return errPermission
		case o == nil && m.dqlite():
			return errors.New("getting offer UUID: offer not found")
		case o == nil:
			return coded(codeNotFound, "cannot delete application offer %q: offer %q not found", name, name)
		case len(o.connections) == 0, p.Force:
			o.remove()
			return nil
		case m.dqlite():
			return fmt.Errorf("cannot delete offer %q, it has %d connections", o.uuid, len(o.connections))
		case len(o.connections) == 1:
			return fmt.Errorf("cannot delete application offer %q: offer has 1 relation", name)
		default:
			return fmt.Errorf("cannot delete application offer %q: offer has %d relations", name, len(o.connections))
		}
	}), nil
}
