package api

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/scenario"
	"juju-xrel/internal/sandbox/world"
)

func (r *request) offer(p params.AddOffers) (errorResults, error) {
	if r.JAAS == nil && r.version.IsJuju4() && len(p.Offers) != 1 {
		return errorResults{}, fmt.Errorf("expected exactly one offer, got %d", len(p.Offers))
	}
	return each(p.Offers, r.offerOne), nil
}

func (r *request) offerOne(p params.AddOffer) error {
	m, err := r.modelByTag(p.ModelTag)
	if err != nil {
		return err
	}
	if !m.Allows(r.user.Name, permission.Admin) {
		return params.ErrPermission
	}
	owner := r.user.Name
	if p.OwnerTag != "" {
		owner, err = naming.ParseTag("user", p.OwnerTag)
		if err != nil {
			return err
		}
	}
	name, app := cmp.Or(p.OfferName, p.ApplicationName), m.Applications[p.ApplicationName]
	existing := cmp.Or(m.Offers[name], m.Dangling[name])
	switch {
	case existing != nil && r.JAAS != nil:
		return params.Errorf(params.CodeAlreadyExists, "offer %s already exists, please use a different name",
			existing.URL())
	case app == nil && m.IsJuju4():
		return params.Errorf(params.CodeNotFound, "application %q not found in model %q", p.ApplicationName, m.UUID)
	case app == nil:
		return params.Errorf(params.CodeNotFound, "getting offered application %s: application %q not found",
			p.ApplicationName, p.ApplicationName)
	}
	endpoints, err := app.Offerable(name, p.Endpoints)
	if err == nil && !naming.IsExternalUser(owner) && r.Users[owner] == nil {
		err = params.Errorf(params.CodeUserNotFound, "user %q not found", owner)
	}
	if err != nil {
		return fmt.Errorf("cannot add application offer %q: %w", name, err)
	}
	if existing == nil {
		existing = m.AddOffer(name, owner, app, endpoints)
	} else if err := existing.Update(app, endpoints); err != nil {
		return err
	}
	existing.Description = cmp.Or(p.ApplicationDescription, existing.Description)
	return nil
}

// offerModel finds the model of "[owner/]model.offer".
func (r *request) offerModel(url string) (*world.Model, string, error) {
	path, name, ok := naming.SplitMember(url)
	code := ""
	if r.version.IsJuju4() {
		code = params.CodeBadRequest
	}
	switch {
	case !ok:
		return nil, "", params.Errorf(code, "application offer URL is missing the name")
	case strings.Contains(path, ":"):
		return nil, "", params.Errorf(cmp.Or(code, params.CodeNotSupported),
			"query for non-local application offers not supported")
	case strings.Contains(name, ":"):
		return nil, "", params.Errorf(code, "saas application %q shouldn't include endpoint", url)
	}
	m, err := r.modelByPath(naming.Qualify(path, r.user.Name))
	return m, name, err
}

type missingModelError struct{ error }

func (e missingModelError) Unwrap() error { return e.error }

func (r *request) modelByPath(path string) (*world.Model, error) {
	if r.Models[path] == nil {
		return nil, missingModelError{params.Errorf(params.CodeNotFound, "model %q not found", path)}
	}
	return r.Models[path], nil
}

func (r *request) modifyOfferAccess(p params.AccessChanges) (errorResults, error) {
	return each(p.Changes, r.changeOfferAccess), nil
}

func (r *request) changeOfferAccess(p params.AccessChange) error {
	m, name, err := r.offerModel(p.OfferURL)
	if err != nil {
		return err
	}
	o, caller, access := m.Offers[name], r.user.Name, permission.Level(p.Access)
	switch {
	case o == nil && r.user.IsSuperuser():
		return params.Errorf(params.CodeNotFound, "offer %q not found", name)
	case o == nil, !o.Allows(caller, permission.Admin):
		return params.ErrPermission
	case m.Controller.HasQuirk(scenario.StrictGrants) && !r.user.IsSuperuser() &&
		permission.OfferLevels.Held(o.Grants, caller) != permission.Admin:
		return params.ErrPermission
	case !slices.Contains(permission.OfferLevels, access):
		return params.Errorf(params.CodeNotValid, "could not modify offer access: %q offer access not valid", access)
	}
	target, err := naming.ParseTag("user", p.UserTag)
	if err != nil {
		return fmt.Errorf("could not modify offer access: %w", err)
	}
	held := o.Grants[target]
	switch unknown := !naming.IsExternalUser(target) && r.Users[target] == nil; {
	case p.Action != "grant" && p.Action != "revoke":
		return fmt.Errorf("unknown action %q", p.Action)
	case r.IsJIMM() && !naming.IsExternalUser(target):
		return errLocalUser
	case r.IsJIMM() && p.Action == "grant" && o.Allows(target, access):
		// JIMM writes nothing for a level that is held by any route.
	case unknown && m.IsJuju4():
		return fmt.Errorf("could not %s offer access for %q: user not found", p.Action, target)
	case unknown:
		return params.Errorf(params.CodeNotFound,
			"could not %s offer access: user %q does not exist locally: user %q not found", p.Action, target, target)
	case p.Action == "revoke" && r.IsJIMM():
		return o.RevokeThroughJIMM(target, access)
	case p.Action == "revoke":
		return o.Revoke(target, access)
	case !permission.OfferLevels.Covers(held, access):
		o.Grants[target] = access
	case r.JAAS != nil:
	case m.IsJuju4():
		return fmt.Errorf("could not grant offer access for %q: user already has %q access or greater", target, access)
	default:
		return fmt.Errorf("user already has %q access or greater", access)
	}
	return nil
}

func (r *request) destroyOffers(p params.OfferURLs) (errorResults, error) {
	return each(p.OfferURLs, func(url string) error {
		m, name, err := r.offerModel(url)
		if err != nil {
			return err
		}
		switch o := m.Offers[name]; {
		case !m.Allows(r.user.Name, permission.Admin):
			return params.ErrPermission
		case o == nil && m.IsJuju4():
			return errors.New("getting offer UUID: offer not found")
		case o == nil:
			return params.Errorf(params.CodeNotFound, "cannot delete application offer %q: offer %q not found", name,
				name)
		case len(o.Connections) == 0, p.Force:
			o.Remove()
			return nil
		case m.IsJuju4():
			return fmt.Errorf("cannot delete offer %q, it has %d connections", o.UUID, len(o.Connections))
		case len(o.Connections) == 1:
			return fmt.Errorf("cannot delete application offer %q: offer has 1 relation", name)
		default:
			return fmt.Errorf("cannot delete application offer %q: offer has %d relations", name, len(o.Connections))
		}
	}), nil
}
