package api

import (
	"fmt"
	"slices"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/world"
)

// changeUsers applies a superuser's change to local accounts.
func (r *request) changeUsers(p params.Entities, verb string, change func(*world.User)) (errorResults, error) {
	if !r.user.IsSuperuser() {
		return errorResults{}, params.ErrPermission
	}
	if err := r.Controller.ControllerModel().CheckBlocks(world.BlockChange); err != nil {
		return errorResults{}, err
	}
	defer r.ScheduleRenewals()
	return each(p.Entities, func(e params.Entity) error {
		u, err := r.account(e.Tag)
		switch {
		case err != nil:
			return err
		case naming.IsExternalUser(u.Name):
			return params.Errorf(params.CodeUserNotFound, "user %q not found", u.Name)
		case u.Name == naming.AdminUser && verb != "enable":
			return fmt.Errorf("cannot %s controller owner %q", verb, u.Name)
		}
		change(u)
		return nil
	}), nil
}

func (r *request) enableUser(p params.Entities) (errorResults, error) {
	return r.changeUsers(p, "enable", func(u *world.User) { u.Disabled = false })
}

func (r *request) disableUser(p params.Entities) (errorResults, error) {
	return r.changeUsers(p, "disable", func(u *world.User) { u.Disabled = true })
}

func (r *request) removeUser(p params.Entities) (errorResults, error) {
	return r.changeUsers(p, "delete", func(u *world.User) { r.ForgetUser(u.Name) })
}

// modifyCloudAccess knows one level: admin is kept as add-model, which is all that reading a cloud needs.
func (r *request) modifyCloudAccess(p params.AccessChanges) (errorResults, error) {
	return each(p.Changes, func(p params.AccessChange) error {
		c, err := r.cloudByTag(p.CloudTag)
		if err != nil {
			return err
		}
		if !r.user.IsSuperuser() {
			return params.ErrPermission
		}
		u, err := r.account(p.UserTag)
		if err != nil {
			return err
		}
		held := permission.Level("")
		if slices.Contains(u.Clouds, c.Name) {
			held = permission.AddModel
		}
		to, err := r.changeLevel(permission.CloudLevels, "cloud", u.Name, held, p)
		if err != nil {
			return err
		}
		u = r.EnsureUser(u.Name)
		u.Clouds = generic.Without(u.Clouds, c.Name)
		if to != "" {
			u.Clouds = append(u.Clouds, c.Name)
		}
		return nil
	}), nil
}
