package sandbox

import (
	"fmt"
	"slices"

	"juju-xrel/internal/sandbox/params"
)

// changeUsers applies a superuser's change to local accounts.
func (r *request) changeUsers(p params.Entities, verb string, change func(*user)) (errorResults, error) {
	if !r.user.superuser() {
		return errorResults{}, errPermission
	}
	if err := r.controller.controllerModel().blocked(blockChange); err != nil {
		return errorResults{}, err
	}
	defer r.recheckAllOffers()
	return each(p.Entities, func(e params.Entity) error {
		u, err := r.account(e.Tag)
		switch {
		case err != nil:
			return err
		case external(u.name):
			return coded(codeUserNotFound, "user %q not found", u.name)
		case u.name == adminUser && verb != "enable":
			return fmt.Errorf("cannot %s controller owner %q", verb, u.name)
		}
		change(u)
		return nil
	}), nil
}

func (s *site) recheckAllOffers() {
	for _, m := range sortedValues(s.models) {
		m.recheckOffers()
	}
}

func (r *request) enableUser(p params.Entities) (errorResults, error) {
	return r.changeUsers(p, "enable", func(u *user) { u.disabled = false })
}

func (r *request) disableUser(p params.Entities) (errorResults, error) {
	return r.changeUsers(p, "disable", func(u *user) { u.disabled = true })
}

func (r *request) removeUser(p params.Entities) (errorResults, error) {
	return r.changeUsers(p, "delete", func(u *user) { r.forgetUser(u.name) })
}

// forgetUser removes an account, with its logins and grants. The connections made in its name stay.
func (s *site) forgetUser(name string) {
	delete(s.users, name)
	for credential, holder := range s.logins {
		if holder == name {
			delete(s.logins, credential)
		}
	}
	for _, m := range s.models {
		delete(m.access, name)
		for _, o := range m.offers {
			delete(o.grants, name)
		}
	}
}

// modifyCloudAccess knows one level: admin is kept as add-model, which is all that reading a cloud needs.
func (r *request) modifyCloudAccess(p params.AccessChanges) (errorResults, error) {
	return each(p.Changes, func(p params.AccessChange) error {
		c, err := r.cloudByTag(p.CloudTag)
		if err != nil {
			return err
		}
		if !r.user.superuser() {
			return errPermission
		}
		u, err := r.account(p.UserTag)
		if err != nil {
			return err
		}
		held := level("")
		if slices.Contains(u.clouds, c.name) {
			held = levelAddModel
		}
		to, err := r.changeLevel(cloudLevels, "cloud", u.name, held, p)
		if err != nil {
			return err
		}
		u = r.ensureUser(u.name)
		u.clouds = without(u.clouds, c.name)
		if to != "" {
			u.clouds = append(u.clouds, c.name)
		}
		return nil
	}), nil
}
