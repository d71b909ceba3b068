package world

import (
	"slices"

	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/scenario"
)

// KnowsKey reports whether a key means anything in the model's release.
func (m *Model) KnowsKey(key string) bool {
	switch version := m.Controller.Release; key {
	case KeyIngressAllow:
		return version.FromSeries(3, 2)
	case KeySecretBackend:
		return version.Major == 3
	}
	return true
}

// CheckSecretBackend takes auto or an added backend. No release lets a user choose a built-in one by name.
func (m *Model) CheckSecretBackend(name string) error {
	backend, added := m.Controller.SecretBackends[name]
	switch {
	case added && !m.IsJuju4() && !m.Controller.building: // A scenario's backend stopped after it was chosen.
		return PingBackend(backend)
	case added || name == "auto":
		return nil
	case m.IsJuju4() && slices.Contains([]string{"internal", scenario.Kubernetes, m.Name + "-local"}, name):
		return params.Errorf(params.CodeNotValid, "secret backend name %q not valid", name)
	}
	return params.Errorf(params.CodeNotFound, "secret backend %q not found", name)
}

func (m *Model) SetSecretBackend(name string) error {
	err := m.CheckSecretBackend(name)
	if err == nil {
		m.Settings[KeySecretBackend] = name
	}
	return err
}

// Inherited is what a reset gives a key, if a model default is set for it, and where that comes from.
func (c *Cloud) Inherited(key string) (value any, source string) {
	if value, ok := c.RegionDefaults[key]; ok {
		return value, "region"
	}
	if value, ok := c.Defaults[key]; ok {
		return value, "controller"
	}
	return nil, ""
}
