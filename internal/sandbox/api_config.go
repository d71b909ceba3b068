package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/params"
)

// configured is the model that ModelConfig acts on. On a connection to the
// controller that is the controller's own.
func (r *request) configured(wanted level, blocks ...string) (*model, error) {
	m := r.model
	if m == nil && r.controller != nil {
		m = r.controller.controllerModel()
	}
	if m == nil {
		return nil, errPermission
	}
	// Only ModelGet lets a superuser through without a grant.
	if !r.granted(m, wanted) && (r.frame.Request != "ModelGet" || !m.allows(r.user.name, wanted)) {
		return nil, errPermission
	}
	return m, m.blocked(blocks...)
}

// knows reports whether a key means anything in the model's release.
func (m *model) knows(key string) bool {
	switch version := m.host.release; key {
	case keyIngressAllow:
		return version.from(3, 2)
	case keySecretBackend:
		return version.major == 3
	}
	return true
}

func (r *request) modelGet(none) (*params.ModelConfig, error) {
	m, err := r.configured(levelRead)
	if err != nil {
		return nil, err
	}
	config := map[string]params.ConfigValue{}
	for key, value := range modelDefaults {
		config[key] = params.ConfigValue{Value: value, Source: "default"}
	}
	// Not every value is a string.
	config["automatically-retry-hooks"] = params.ConfigValue{Value: true, Source: "default"}
	config["net-bond-reconfigure-delay"] = params.ConfigValue{Value: 17, Source: "default"}
	own := map[string]any{"name": m.name, "uuid": m.uuid, "type": m.cloud.Type, "agent-version": m.host.release.String()}
	maps.Copy(own, m.settings)
	for key, value := range own {
		inherited, source := m.cloud.inherited(key)
		if source == "" || fmt.Sprint(inherited) != fmt.Sprint(value) {
			source = "model"
		}
		config[key] = params.ConfigValue{Value: value, Source: source}
	}
	maps.DeleteFunc(config, func(key string, _ params.ConfigValue) bool { return !m.knows(key) })
	return &params.ModelConfig{Config: config}, nil
}

func checkSubnetSetting(key string, subnets []string) error {
	switch {
	case key == keyEgress && slices.Contains(subnets, "0.0.0.0/0"):
		return fmt.Errorf("CIDR %q not allowed", "0.0.0.0/0")
	case key == keyIngressAllow && len(subnets) == 0:
		return fmt.Errorf("empty %s in model configuration", key)
	}
	return checkCIDRs(subnets)
}

func (r *request) modelSet(p params.Config) (none, error) {
	m, err := r.configured(levelWrite, blockChange)
	if err != nil {
		return none{}, err
	}
	// Juju takes a key that it does not know, to no effect.
	maps.DeleteFunc(p.Config, func(key string, _ any) bool { return !m.knows(key) })
	for key, value := range p.Config {
		switch text := fmt.Sprint(value); key {
		case keyEgress, keyIngressAllow:
			err = checkSubnetSetting(key, splitList(text))
		case keySecretBackend:
			err = m.checkSecretBackend(text)
		case "name", "uuid", "type", "agent-version":
			err = fmt.Errorf("cannot change %s", key)
		}
		if err != nil {
			return none{}, err
		}
	}
	maps.Copy(m.settings, p.Config)
	m.announceChanges()
	return none{}, nil
}

// modelUnset gives each key its inherited default, which it does not test.
func (r *request) modelUnset(p params.ModelUnset) (none, error) {
	m, err := r.configured(levelWrite, blockChange)
	if err != nil {
		return none{}, err
	}
	for _, key := range p.Keys {
		if !m.knows(key) {
			continue
		}
		delete(m.settings, key)
		if value, source := m.cloud.inherited(key); source != "" {
			m.settings[key] = value
		}
	}
	m.announceChanges()
	return none{}, nil
}

func (r *request) getSecretBackend(none) (*params.StringResult, error) {
	m, err := r.configured(levelRead)
	if err != nil {
		return nil, err
	}
	return &params.StringResult{Result: m.setting(keySecretBackend)}, nil
}

func (r *request) setSecretBackend(p params.SetSecretBackend) (params.ErrorResult, error) {
	m, err := r.configured(levelAdmin)
	if err != nil {
		return params.ErrorResult{}, err
	}
	return params.ErrorResult{Error: wireError(m.setSecretBackend(p.SecretBackendName))}, nil
}

// checkSecretBackend takes auto or an added backend. No release lets a user choose a built-in one by name.
func (m *model) checkSecretBackend(name string) error {
	_, added := m.host.secretBackends[name]
	switch {
	case added || name == "auto":
		return nil
	case m.dqlite() && slices.Contains([]string{"internal", kubernetes, m.name + "-local"}, name):
		return coded(codeNotValid, "secret backend name %q not valid", name)
	}
	return coded(codeNotFound, "secret backend %q not found", name)
}

func (m *model) setSecretBackend(name string) error {
	err := m.checkSecretBackend(name)
	if err == nil {
		m.settings[keySecretBackend] = name
	}
	return err
}

func (m *model) activeBackend() params.SecretBackendResult {
	name := m.setting(keySecretBackend)
	if name == "auto" && m.cloud.kubernetes() {
		return params.SecretBackendResult{ID: m.uuid, Status: statusActive, Result: params.SecretBackend{Name: m.name + "-local", BackendType: kubernetes}}
	}
	return m.host.backend(name)
}

// backend describes one of the controller's secret backends, or else its database.
func (c *controller) backend(name string) params.SecretBackendResult {
	out := params.SecretBackendResult{ID: c.uuid, Status: statusActive, Result: params.SecretBackend{Name: "internal", BackendType: "controller"}}
	if b, ok := c.secretBackends[name]; ok {
		out.ID = uuidOf("backend", c.name, name)
		out.Result = params.SecretBackend{Name: name, BackendType: cmp.Or(b.Type, "vault"), Config: map[string]string{"endpoint": b.Endpoint}}
	}
	return out
}

func (r *request) listSecretBackends(p params.ListSecretBackends) (out params.Results[params.SecretBackendResult], err error) {
	if p.Reveal && !r.user.superuser() {
		return out, errPermission
	}
	for _, name := range append([]string{"internal"}, sortedKeys(r.controller.secretBackends)...) {
		if len(p.Names) == 0 || slices.Contains(p.Names, name) {
			out.Results = append(out.Results, r.controller.backend(name))
		}
	}
	return out, nil
}

func (r *request) addSecretBackends(p params.Args[params.AddSecretBackend]) (errorResults, error) {
	if !r.user.superuser() {
		return errorResults{}, errPermission
	}
	backends := r.controller.secretBackends
	return each(p.Args, func(p params.AddSecretBackend) error {
		_, taken := backends[p.Name]
		endpoint, _ := p.Config["endpoint"].(string)
		switch {
		case p.Name == "" || p.Name == "auto" || p.Name == "internal":
			return coded(codeNotValid, "backend %q not valid", p.Name)
		case p.BackendType != "vault" && p.BackendType != kubernetes:
			return coded(codeNotFound, "no registered provider for %q", p.BackendType)
		case endpoint == "":
			return fmt.Errorf("invalid config for provider %q: endpoint: expected string, got nothing", p.BackendType)
		case taken:
			return coded(codeAlreadyExists, "secret backend %q already exists", p.Name)
		}
		if token, _ := p.Config["token"].(string); token != "" {
			r.keepSecret(token)
		}
		backends[p.Name] = SecretBackend{Type: p.BackendType, Endpoint: endpoint}
		return nil
	}), nil
}

func (r *request) listBlocks(none) (params.Results[params.Result[params.Block]], error) {
	m := r.model
	return lookUp(sortedKeys(m.blocks), func(kind string) (*params.Block, error) {
		return &params.Block{ID: strconv.Itoa(slices.Index(blockTypes, kind)), Tag: m.tag(), Type: kind, Message: m.blocks[kind]}, nil
	}), r.needsGrant(levelRead)
}

var blockTypes = []string{blockDestroy, blockRemove, blockChange}

func (r *request) switchBlock(p params.Block, apply func()) (params.ErrorResult, error) {
	err := r.needsGrant(levelWrite)
	if err == nil && !slices.Contains(blockTypes, p.Type) {
		err = coded(codeNotValid, "block type %q not valid", p.Type)
	}
	if err == nil {
		apply()
	}
	return params.ErrorResult{Error: wireError(err)}, nil
}

func (r *request) switchBlockOn(p params.Block) (params.ErrorResult, error) {
	return r.switchBlock(p, func() { r.model.blocks[p.Type] = p.Message })
}

func (r *request) switchBlockOff(p params.Block) (params.ErrorResult, error) {
	return r.switchBlock(p, func() { delete(r.model.blocks, p.Type) })
}

const offerService = "juju-application-offer"

func (r *request) listFirewallRules(none) (out params.FirewallRules, err error) {
	out.Rules = []params.FirewallRule{}
	if _, set := r.model.settings[keyIngressAllow]; set {
		out.Rules = []params.FirewallRule{{KnownService: offerService, WhitelistCIDRs: r.model.list(keyIngressAllow)}}
	}
	return out, r.needs(levelRead)
}

func (r *request) setFirewallRules(p params.Args[params.FirewallRule]) (errorResults, error) {
	if err := r.needs(levelAdmin, blockChange); err != nil {
		return errorResults{}, err
	}
	return each(p.Args, func(rule params.FirewallRule) error {
		if rule.KnownService != offerService {
			return coded(codeNotImplemented, "rules for %q are not implemented", rule.KnownService)
		}
		err := checkCIDRs(rule.WhitelistCIDRs)
		if err == nil {
			r.model.settings[keyIngressAllow] = strings.Join(rule.WhitelistCIDRs, ",")
		}
		return err
	}), nil
}
