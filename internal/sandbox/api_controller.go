package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"slices"

	"juju-xrel/internal/sandbox/params"
)

func (r *request) controllerConfig(none) (*params.Config, error) {
	config := map[string]any{}
	switch c := r.controller; {
	case c == nil && r.user.superuser():
		config["controller-uuid"], config["public-dns-address"] = r.uuid, r.addresses[0].String()
	case c == nil:
	case c.has(PrivateConfig) && !r.user.superuser():
		return nil, errPermission
	default:
		config = map[string]any{"api-port": apiPort, "controller-name": c.name, "controller-uuid": c.uuid, "ca-cert": c.ca.PEM, "auditing-enabled": true}
		maps.Copy(config, c.settings)
	}
	return &params.Config{Config: config}, nil
}

// configSet does not wake the updaters that are already connected.
func (r *request) configSet(p params.Config) (none, error) {
	if !r.user.superuser() {
		return none{}, errPermission
	}
	for key, value := range p.Config {
		switch text := fmt.Sprint(value); key {
		case "public-dns-address":
			if _, _, err := net.SplitHostPort(text); err != nil && text != "" {
				return none{}, fmt.Errorf("invalid public DNS address: %w", err)
			}
		case "api-port", "controller-name", "controller-uuid", "ca-cert":
			return none{}, fmt.Errorf("can't change %q after bootstrap", key)
		case "auditing-enabled", "juju-mgmt-space", "juju-ha-space":
		default:
			return none{}, fmt.Errorf("unknown controller config setting %q", key)
		}
	}
	maps.Copy(r.controller.settings, p.Config)
	return none{}, nil
}

func (r *request) controllerVersion(none) (params.ControllerVersion, error) {
	return params.ControllerVersion{Version: r.speaks.String()}, nil
}

// apiInfoForModels reads back the record of a consumed model's controller.
func (r *request) apiInfoForModels(p params.Entities) (params.Results[params.ControllerAPIInfo], error) {
	c := r.controller
	return collect(p.Entities, func(e params.Entity) params.ControllerAPIInfo {
		uuid, err := untag("model", e.Tag)
		if err != nil {
			return params.ControllerAPIInfo{Error: wireError(err)}
		}
		if c.byUUID[uuid] != nil {
			return params.ControllerAPIInfo{Addresses: c.consumeAddresses(), CACert: c.ca.PEM}
		}
		rec, err := c.recordOf(uuid)
		if err == nil {
			return params.ControllerAPIInfo{Addresses: rec.addresses, CACert: rec.caCert}
		}
		if m := c.moved[uuid]; m != nil {
			// Though this is a read, Juju saves what it knows of the migration's target.
			c.follow(m)
			return params.ControllerAPIInfo{Addresses: m.host.agentAddresses(), CACert: m.host.ca.PEM}
		}
		return params.ControllerAPIInfo{Error: wireError(err)}
	}), nil
}

// account finds a user whom the caller may ask about. Any external name has one.
func (r *request) account(tag string) (*user, error) {
	name, err := untag("user", tag)
	switch {
	case err != nil:
		return nil, err
	case name != r.user.name && !r.user.superuser():
		return nil, errPermission
	case r.users[name] != nil:
		return r.users[name], nil
	case external(name):
		return &user{name: name}, nil
	}
	return nil, coded(codeUserNotFound, "user %q not found", name)
}

func (r *request) userInfo(p params.UserInfoRequest) (params.Results[params.Result[params.UserInfo]], error) {
	if len(p.Entities) == 0 {
		for _, u := range sortedValues(r.users) {
			if (u == r.user || r.user.superuser() && !external(u.name)) && (p.IncludeDisabled || !u.disabled) {
				p.Entities = append(p.Entities, params.Entity{Tag: "user-" + u.name})
			}
		}
	}
	return lookUp(p.Entities, func(e params.Entity) (*params.UserInfo, error) {
		u, err := r.account(e.Tag)
		if err != nil {
			return nil, err
		}
		return &params.UserInfo{Username: u.name, Access: string(u.access), CreatedBy: adminUser, DateCreated: r.now.Add(-age), Disabled: u.disabled}, nil
	}), nil
}

func (r *request) addUser(p params.AddUsers) (params.Results[params.AddUserResult], error) {
	if !r.user.superuser() {
		return params.Results[params.AddUserResult]{}, errPermission
	}
	return collect(p.Users, func(p params.AddUser) params.AddUserResult {
		if !validUser.MatchString(p.Username) || external(p.Username) {
			return params.AddUserResult{Error: wireError(fmt.Errorf("failed to create user: invalid user name %q", p.Username))}
		}
		if r.users[p.Username] != nil {
			return params.AddUserResult{Error: wireError(coded(codeAlreadyExists, "failed to create user: user %s already exists", p.Username))}
		}
		u, out := r.ensureUser(p.Username), params.AddUserResult{Tag: "user-" + p.Username}
		if p.Password == "" {
			out.SecretKey = randomBytes(32)
		} else {
			u.password = r.keepSecret(p.Password)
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
		return &params.UserAccess{UserTag: e.Tag, Access: string(u.access)}, nil
	}), nil
}

func (r *request) modifyControllerAccess(p params.AccessChanges) (errorResults, error) {
	return each(p.Changes, func(p params.AccessChange) error {
		if !r.user.superuser() {
			return errPermission
		}
		u, err := r.account(p.UserTag)
		if err != nil {
			return err
		}
		to, err := r.changeLevel(controllerLevels, "controller", u.name, u.access, p)
		if err != nil {
			return err
		}
		r.ensureUser(u.name).access = to
		r.recheckAllOffers()
		return nil
	}), nil
}

func (r *request) cloud(p params.Entities) (params.Results[params.CloudResult], error) {
	return collect(p.Entities, func(e params.Entity) params.CloudResult {
		name, err := untag("cloud", e.Tag)
		c := r.clouds[name]
		switch {
		case err != nil:
		case !r.user.superuser() && !slices.Contains(r.user.clouds, name), c == nil:
			// Juju does not tell a forbidden cloud from a missing one.
			err = coded(codeNotFound, "cloud %q not found", name)
		default:
			return params.CloudResult{Cloud: c.details(r.controller != nil && r.controller.cloud == c)}
		}
		return params.CloudResult{Error: wireError(err)}
	}), nil
}

func (c *cloud) details(hostsController bool) *params.Cloud {
	out := &params.Cloud{Type: c.Type, Endpoint: c.Endpoint, IsControllerCloud: hostsController}
	if c.Region != "" {
		out.Regions = []params.CloudRegion{{Name: c.Region, Endpoint: c.Endpoint}}
	}
	if c.kubernetes() {
		out.CACertificates, out.HostCloudRegion = []string{c.ca.PEM}, cmp.Or(c.HostCloud, "other")
		if c.HostCloud != "" && c.Region != "" {
			out.HostCloudRegion += "/" + c.Region
		}
	}
	return out
}

// updateCloud takes a new endpoint, and nothing else of the definition.
func (r *request) updateCloud(p params.UpdateClouds) (errorResults, error) {
	if !r.user.superuser() {
		return errorResults{}, errPermission
	}
	return each(p.Clouds, func(p params.UpdateCloud) error {
		c, err := r.cloudByTag("cloud-" + p.Name)
		if err == nil && p.Cloud.Endpoint != c.Endpoint {
			c.Endpoint, c.Unreachable = p.Cloud.Endpoint, false
		}
		return err
	}), nil
}

// initiateMigration starts a migration that never ends. A release that does not know dry-run ignores it.
func (r *request) initiateMigration(p params.InitiateMigration) (out params.Results[params.MigrationResult], err error) {
	if !r.user.superuser() {
		return out, errPermission
	}
	knowsDryRun := r.speaks.atLeast(release{3, 6, 13}, release{4, 0, 12})
	return collect(p.Specs, func(spec params.MigrationSpec) params.MigrationResult {
		m, err := r.modelByTag(spec.ModelTag)
		result := params.MigrationResult{ModelTag: spec.ModelTag, Error: wireError(err)}
		if err == nil && (!p.DryRun || !knowsDryRun) {
			m.spec.Migrating, result.MigrationID = true, m.uuid+":0"
		}
		return result
	}), nil
}
