package sandbox

import (
	"maps"

	"juju-xrel/internal/sandbox/params"
)

// inherited is what a reset gives a key, if a model default is set for it, and where that comes from.
func (c *cloud) inherited(key string) (value any, source string) {
	if value, ok := c.regionDefaults[key]; ok {
		return value, "region"
	}
	if value, ok := c.defaults[key]; ok {
		return value, "controller"
	}
	return nil, ""
}

func (r *request) cloudByTag(tag string) (*cloud, error) {
	name, err := untag("cloud", tag)
	if err != nil {
		return nil, err
	}
	if r.clouds[name] == nil {
		return nil, coded(codeNotFound, "cloud %q not found", name)
	}
	return r.clouds[name], nil
}

// defaultsOf finds the model defaults of a cloud or of its region. No cloud means the controller's own.
func (r *request) defaultsOf(cloudTag, region string) (map[string]any, error) {
	if !r.user.superuser() {
		return nil, errPermission
	}
	if cloudTag == "" {
		cloudTag = "cloud-" + r.controller.cloud.name
	}
	c, err := r.cloudByTag(cloudTag)
	switch {
	case err != nil:
		return nil, err
	case region == "":
		return c.defaults, nil
	case region != c.Region:
		return nil, coded(codeNotFound, "region %q not found", region)
	}
	return c.regionDefaults, nil
}

// setModelDefaults changes no model that exists, and does not test secret-backend.
func (r *request) setModelDefaults(p params.SetModelDefaults) (errorResults, error) {
	if err := r.controller.controllerModel().blocked(blockChange); err != nil {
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
	if !r.user.superuser() {
		return errorResults{}, errPermission
	}
	if err := r.controller.controllerModel().blocked(blockChange); err != nil {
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

func (r *request) modelDefaultsForClouds(p params.Entities) (out params.Results[params.ModelDefaultsResult], err error) {
	if !r.user.superuser() {
		return out, errPermission
	}
	return collect(p.Entities, func(e params.Entity) params.ModelDefaultsResult {
		c, err := r.cloudByTag(e.Tag)
		if err != nil {
			return params.ModelDefaultsResult{Error: wireError(err)}
		}
		config := map[string]params.ModelDefault{}
		for key, value := range modelDefaults {
			if r.controller.controllerModel().knows(key) {
				config[key] = params.ModelDefault{Default: value}
			}
		}
		for key, value := range c.defaults {
			config[key] = params.ModelDefault{Default: config[key].Default, Controller: value}
		}
		for key, value := range c.regionDefaults {
			entry := config[key]
			entry.Regions = []params.RegionDefault{{RegionName: c.Region, Value: value}}
			config[key] = entry
		}
		return params.ModelDefaultsResult{Config: config}
	}), nil
}
