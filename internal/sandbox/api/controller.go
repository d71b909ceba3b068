package api

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/scenario"
	"juju-xrel/internal/sandbox/world"
)

func (r *request) controllerConfig(none) (*params.Config, error) {
	config := map[string]any{}
	switch c := r.Controller; {
	case c == nil && r.user.IsSuperuser():
		config["controller-uuid"], config["public-dns-address"] = r.UUID, r.Addresses[0].String()
	case c == nil:
	case c.HasQuirk(scenario.PrivateConfig) && !r.user.IsSuperuser():
		return nil, params.ErrPermission
	default:
		config = map[string]any{
			"api-port":         netaddr.APIPort,
			"controller-name":  c.Name,
			"controller-uuid":  c.UUID,
			"ca-cert":          c.CA.PEM,
			"auditing-enabled": true,
		}
		maps.Copy(config, c.Settings)
	}
	return &params.Config{Config: config}, nil
}

// configSet does not wake the updaters that are already connected.
func (r *request) configSet(p params.Config) (none, error) {
	if !r.user.IsSuperuser() {
		return none{}, params.ErrPermission
	}
	for key := range p.Config {
		switch key {
		case "public-dns-address": // No release validates it, though it is of no use without a port.
		case "api-port", "controller-name", "controller-uuid", "ca-cert":
			return none{}, fmt.Errorf("can't change %q after bootstrap", key)
		case "auditing-enabled", "juju-mgmt-space", "juju-ha-space":
		default:
			return none{}, fmt.Errorf("unknown controller config setting %q", key)
		}
	}
	maps.Copy(r.Controller.Settings, p.Config)
	return none{}, nil
}

func (r *request) controllerVersion(none) (params.ControllerVersion, error) {
	return params.ControllerVersion{Version: r.version.String()}, nil
}

// apiInfoForModels reads back the record of a consumed model's controller.
func (r *request) apiInfoForModels(p params.Entities) (params.Results[params.ControllerAPIInfo], error) {
	c := r.Controller
	return collect(p.Entities, func(e params.Entity) params.ControllerAPIInfo {
		uuid, err := naming.ParseTag("model", e.Tag)
		if err != nil {
			return params.ControllerAPIInfo{Error: params.WireError(err)}
		}
		if c.ByUUID[uuid] != nil {
			return params.ControllerAPIInfo{Addresses: c.ConsumeAddresses(), CACert: c.CA.PEM}
		}
		// Though this is a read, Juju saves what it knows of a migration's target.
		c.RecordOwnDeparture(uuid)
		rec, err := c.RecordOf(uuid)
		if err == nil {
			return params.ControllerAPIInfo{Addresses: rec.Addresses, CACert: rec.CACert}
		}
		if c.Release.IsJuju4() {
			// It looks for a redirect last, and passes on that error, which has no code.
			err = fmt.Errorf("getting redirection for model %q: model not redirected", uuid)
		}
		return params.ControllerAPIInfo{Error: params.WireError(err)}
	}), nil
}

// account finds a user whom the caller may ask about. Any external name has one.
func (r *request) account(tag string) (*world.User, error) {
	name, err := naming.ParseTag("user", tag)
	switch {
	case err != nil:
		return nil, err
	case name != r.user.Name && !r.user.IsSuperuser():
		return nil, params.ErrPermission
	case r.Users[name] != nil:
		return r.Users[name], nil
	case naming.IsExternalUser(name):
		return &world.User{Name: name}, nil
	}
	return nil, params.Errorf(params.CodeUserNotFound, "user %q not found", name)
}

func (r *request) userInfo(p params.UserInfoRequest) (params.Results[params.Result[params.UserInfo]], error) {
	if len(p.Entities) == 0 {
		for _, u := range generic.SortedValues(r.Users) {
			visible := u == r.user || r.user.IsSuperuser() && !naming.IsExternalUser(u.Name)
			if visible && (p.IncludeDisabled || !u.Disabled) {
				p.Entities = append(p.Entities, params.Entity{Tag: "user-" + u.Name})
			}
		}
	}
	return lookUp(p.Entities, func(e params.Entity) (*params.UserInfo, error) {
		if r.IsJIMM() && e.Tag != "user-"+r.user.Name {
			return nil, errJIMMUnauthorized
		}
		u, err := r.account(e.Tag)
		if err != nil {
			return nil, err
		}
		return &params.UserInfo{
			Username:    u.Name,
			Access:      string(u.Access),
			CreatedBy:   naming.AdminUser,
			DateCreated: r.Now.Add(-world.Age),
			Disabled:    u.Disabled,
		}, nil
	}), nil
}

func (r *request) addUser(p params.AddUsers) (params.Results[params.AddUserResult], error) {
	if !r.user.IsSuperuser() {
		return params.Results[params.AddUserResult]{}, params.ErrPermission
	}
	return collect(p.Users, func(p params.AddUser) params.AddUserResult {
		if !naming.ValidUser.MatchString(p.Username) || naming.IsExternalUser(p.Username) {
			return params.AddUserResult{
				Error: params.WireError(fmt.Errorf("failed to create user: invalid user name %q", p.Username)),
			}
		}
		if r.Users[p.Username] != nil {
			err := params.Errorf(params.CodeAlreadyExists, "failed to create user: user %s already exists", p.Username)
			return params.AddUserResult{Error: params.WireError(err)}
		}
		u, out := r.EnsureUser(p.Username), params.AddUserResult{Tag: "user-" + p.Username}
		if p.Password == "" {
			out.SecretKey = world.RandomBytes(32)
		} else {
			u.Password = r.KeepSecret(p.Password)
		}
		return out
	}), nil
}

func (r *request) controllerAccess(p params.Entities) (params.Results[params.Result[params.UserAccess]], error) {
	return lookUp(p.Entities, func(e params.Entity) (*params.UserAccess, error) {
		u, err := r.account(e.Tag)
		if err != nil {
			return nil, err
		}
		return &params.UserAccess{UserTag: e.Tag, Access: string(u.Access)}, nil
	}), nil
}

func (r *request) modifyControllerAccess(p params.AccessChanges) (errorResults, error) {
	return each(p.Changes, func(p params.AccessChange) error {
		if !r.user.IsSuperuser() {
			return params.ErrPermission
		}
		u, err := r.account(p.UserTag)
		if err != nil {
			return err
		}
		to, err := r.changeLevel(permission.ControllerLevels, "controller", u.Name, u.Access, p)
		if err != nil {
			return err
		}
		r.EnsureUser(u.Name).Access = to
		r.ScheduleRenewals()
		return nil
	}), nil
}

func (r *request) cloud(p params.Entities) (params.Results[params.CloudResult], error) {
	return collect(p.Entities, func(e params.Entity) params.CloudResult {
		name, err := naming.ParseTag("cloud", e.Tag)
		c := r.Clouds[name]
		switch {
		case err != nil:
		case !r.user.IsSuperuser() && !slices.Contains(r.user.Clouds, name), c == nil:
			// Juju does not tell a forbidden cloud from a missing one.
			err = params.Errorf(params.CodeNotFound, "cloud %q not found", name)
		default:
			return params.CloudResult{Cloud: describeCloud(c, r.Controller != nil && r.Controller.Cloud == c)}
		}
		return params.CloudResult{Error: params.WireError(err)}
	}), nil
}

func describeCloud(c *world.Cloud, hostsController bool) *params.Cloud {
	out := &params.Cloud{Type: c.Type, Endpoint: c.Endpoint, IsControllerCloud: hostsController}
	if c.Region != "" {
		out.Regions = []params.CloudRegion{{Name: c.Region, Endpoint: c.Endpoint}}
	}
	if c.IsKubernetes() {
		out.CACertificates, out.HostCloudRegion = []string{c.CA.PEM}, cmp.Or(c.HostCloud, "other")
		if c.HostCloud != "" && c.Region != "" {
			out.HostCloudRegion += "/" + c.Region
		}
	}
	return out
}

// updateCloud takes a new endpoint, and nothing else of the definition.
func (r *request) updateCloud(p params.UpdateClouds) (errorResults, error) {
	if !r.user.IsSuperuser() {
		return errorResults{}, params.ErrPermission
	}
	return each(p.Clouds, func(p params.UpdateCloud) error {
		c, err := r.cloudByTag("cloud-" + p.Name)
		if err == nil && p.Cloud.Endpoint != c.Endpoint {
			c.Endpoint, c.Unreachable = p.Cloud.Endpoint, false
		}
		return err
	}), nil
}
