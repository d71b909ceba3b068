package api

import (
	"maps"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/world"
)

func (r *request) cloudByTag(tag string) (*world.Cloud, error) {
	name, err := naming.ParseTag("cloud", tag)
	if err != nil {
		return nil, err
	}
	if r.Clouds[name] == nil {
		return nil, params.Errorf(params.CodeNotFound, "cloud %q not found", name)
	}
	return r.Clouds[name], nil
}

// defaultsOf finds the model defaults of a cloud or of its region. No cloud means the controller's own.
func (r *request) defaultsOf(cloudTag, region string) (map[string]any, error) {
	if !r.user.IsSuperuser() {
		return nil, params.ErrPermission
	}
	if cloudTag == "" {
		cloudTag = "cloud-" + r.Controller.Cloud.Name
	}
	c, err := r.cloudByTag(cloudTag)
	switch {
	case err != nil:
		return nil, err
	case region == "":
		return c.Defaults, nil
	case region != c.Region:
		return nil, params.Errorf(params.CodeNotFound, "region %q not found", region)
	}
	return c.RegionDefaults, nil
}

// setModelDefaults changes no model that exists, and does not test secret-backend.
func (r *request) setModelDefaults(p params.SetModelDefaults) (errorResults, error) {
	if err := r.Controller.ControllerModel().CheckBlocks(world.BlockChange); err != nil {
		return errorResults{}, err
	}
	return each(p.Config, func(p params.ModelDefaultValues) error {
		defaults, err := r.defaultsOf(p.CloudTag, p.CloudRegion)
		if err == nil {
			maps.Copy(defaults, p.Config)
		}
		return err
	}), nil
}

func (r *request) unsetModelDefaults(p params.UnsetModelDefaults) (errorResults, error) {
	if !r.user.IsSuperuser() {
		return errorResults{}, params.ErrPermission
	}
	if err := r.Controller.ControllerModel().CheckBlocks(world.BlockChange); err != nil {
		return errorResults{}, err
	}
	return each(p.Keys, func(p params.ModelUnsetKeys) error {
		defaults, err := r.defaultsOf(p.CloudTag, p.CloudRegion)
		for _, key := range p.Keys {
			delete(defaults, key)
		}
		return err
	}), nil
}

func (r *request) modelDefaultsForClouds(
	p params.Entities,
) (out params.Results[params.ModelDefaultsResult], err error) {
	if !r.user.IsSuperuser() {
		return out, params.ErrPermission
	}
	return collect(p.Entities, func(e params.Entity) params.ModelDefaultsResult {
		c, err := r.cloudByTag(e.Tag)
		if err != nil {
			return params.ModelDefaultsResult{Error: params.WireError(err)}
		}
		config := map[string]params.ModelDefault{}
		for key, value := range world.ModelDefaults {
			if r.Controller.ControllerModel().KnowsKey(key) {
				config[key] = params.ModelDefault{Default: value}
			}
		}
		for key, value := range c.Defaults {
			config[key] = params.ModelDefault{Default: config[key].Default, Controller: value}
		}
		for key, value := range c.RegionDefaults {
			entry := config[key]
			entry.Regions = []params.RegionDefault{{RegionName: c.Region, Value: value}}
			config[key] = entry
		}
		return params.ModelDefaultsResult{Config: config}
	}), nil
}
