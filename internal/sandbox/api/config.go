package api

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/scenario"
	"juju-xrel/internal/sandbox/world"
)

// configured is the model that ModelConfig acts on. On a connection to the
// controller that is the controller's own.
func (r *request) configured(wanted permission.Level, blocks ...string) (*world.Model, error) {
	m := r.model
	if m == nil && r.Controller != nil {
		m = r.Controller.ControllerModel()
	}
	if m == nil {
		return nil, params.ErrPermission
	}
	// Only ModelGet lets a superuser through without a grant.
	if !r.granted(m, wanted) && (r.frame.Request != "ModelGet" || !m.Allows(r.user.Name, wanted)) {
		return nil, params.ErrPermission
	}
	return m, m.CheckBlocks(blocks...)
}

func (r *request) modelGet(none) (*params.ModelConfig, error) {
	m, err := r.configured(permission.Read)
	if err != nil {
		return nil, err
	}
	config := map[string]params.ConfigValue{}
	for key, value := range world.ModelDefaults {
		config[key] = params.ConfigValue{Value: value, Source: "default"}
	}
	// Not every value is a string.
	config["automatically-retry-hooks"] = params.ConfigValue{Value: true, Source: "default"}
	config["net-bond-reconfigure-delay"] = params.ConfigValue{Value: 17, Source: "default"}
	own := map[string]any{
		"name":          m.Name,
		"uuid":          m.UUID,
		"type":          m.Cloud.Type,
		"agent-version": m.Controller.Release.String(),
	}
	maps.Copy(own, m.Settings)
	for key, value := range own {
		inherited, source := m.Cloud.Inherited(key)
		if source == "" || fmt.Sprint(inherited) != fmt.Sprint(value) {
			source = "model"
		}
		config[key] = params.ConfigValue{Value: value, Source: source}
	}
	maps.DeleteFunc(config, func(key string, _ params.ConfigValue) bool { return !m.KnowsKey(key) })
	return &params.ModelConfig{Config: config}, nil
}

func checkSubnetSetting(key string, subnets []string) error {
	switch {
	case key == world.KeyEgress && slices.Contains(subnets, "0.0.0.0/0"):
		return fmt.Errorf("CIDR %q not allowed", "0.0.0.0/0")
	case key == world.KeyIngressAllow && len(subnets) == 0:
		return fmt.Errorf("empty %s in model configuration", key)
	}
	return netaddr.CheckCIDRs(subnets)
}

func (r *request) modelSet(p params.Config) (none, error) {
	m, err := r.configured(permission.Write, world.BlockChange)
	if err != nil {
		return none{}, err
	}
	// Juju takes a key that it does not know, to no effect.
	maps.DeleteFunc(p.Config, func(key string, _ any) bool { return !m.KnowsKey(key) })
	for key, value := range p.Config {
		switch text := fmt.Sprint(value); key {
		case world.KeyEgress, world.KeyIngressAllow:
			err = checkSubnetSetting(key, world.SplitList(text))
		case world.KeySecretBackend:
			err = m.CheckSecretBackend(text)
		case "name", "uuid", "type", "agent-version":
			err = fmt.Errorf("cannot change %s", key)
		}
		if err != nil {
			return none{}, err
		}
	}
	maps.Copy(m.Settings, p.Config)
	m.AnnounceChanges()
	return none{}, nil
}

// modelUnset gives each key its inherited default, which it does not test.
func (r *request) modelUnset(p params.ModelUnset) (none, error) {
	m, err := r.configured(permission.Write, world.BlockChange)
	if err != nil {
		return none{}, err
	}
	for _, key := range p.Keys {
		if !m.KnowsKey(key) {
			continue
		}
		delete(m.Settings, key)
		if value, source := m.Cloud.Inherited(key); source != "" {
			m.Settings[key] = value
		}
	}
	m.AnnounceChanges()
	return none{}, nil
}

func (r *request) getSecretBackend(none) (*params.StringResult, error) {
	m, err := r.configured(permission.Read)
	if err != nil {
		return nil, err
	}
	return &params.StringResult{Result: m.Setting(world.KeySecretBackend)}, nil
}

func (r *request) setSecretBackend(p params.SetSecretBackend) (params.ErrorResult, error) {
	m, err := r.configured(permission.Admin)
	if err != nil {
		return params.ErrorResult{}, err
	}
	return params.ErrorResult{Error: params.WireError(m.SetSecretBackend(p.SecretBackendName))}, nil
}

func activeBackend(m *world.Model) params.SecretBackendResult {
	name := m.Setting(world.KeySecretBackend)
	if name == "auto" && m.Cloud.IsKubernetes() {
		return params.SecretBackendResult{
			ID:     m.UUID,
			Status: params.StatusActive,
			Result: params.SecretBackend{Name: m.Name + "-local", BackendType: scenario.Kubernetes},
		}
	}
	return describeBackend(m.Controller, name)
}

// describeBackend describes one of the controller's secret backends, or else its database.
func describeBackend(c *world.Controller, name string) params.SecretBackendResult {
	out := params.SecretBackendResult{
		ID:     c.UUID,
		Status: params.StatusActive,
		Result: params.SecretBackend{Name: "internal", BackendType: "controller"},
	}
	if b, ok := c.SecretBackends[name]; ok {
		out.ID = naming.UUIDOf("backend", c.Name, name)
		out.Result = params.SecretBackend{
			Name:        name,
			BackendType: cmp.Or(b.Type, "vault"),
			Config:      map[string]string{"endpoint": b.Endpoint},
		}
		if err := world.PingBackend(b); err != nil {
			out.Status, out.Message = params.StatusError, err.Error()
		}
	}
	return out
}

func (r *request) listSecretBackends(
	p params.ListSecretBackends,
) (out params.Results[params.SecretBackendResult], err error) {
	if p.Reveal && !r.user.IsSuperuser() {
		return out, params.ErrPermission
	}
	for _, name := range append([]string{"internal"}, generic.SortedKeys(r.Controller.SecretBackends)...) {
		if len(p.Names) == 0 || slices.Contains(p.Names, name) {
			out.Results = append(out.Results, describeBackend(r.Controller, name))
		}
	}
	return out, nil
}

func (r *request) addSecretBackends(p params.Args[params.AddSecretBackend]) (errorResults, error) {
	if !r.user.IsSuperuser() {
		return errorResults{}, params.ErrPermission
	}
	backends := r.Controller.SecretBackends
	return each(p.Args, func(p params.AddSecretBackend) error {
		_, taken := backends[p.Name]
		endpoint, _ := p.Config["endpoint"].(string)
		switch {
		case p.Name == "" || p.Name == "auto" || p.Name == "internal":
			return params.Errorf(params.CodeNotValid, "backend %q not valid", p.Name)
		case p.BackendType != "vault" && p.BackendType != scenario.Kubernetes:
			return params.Errorf(params.CodeNotFound, "no registered provider for %q", p.BackendType)
		case endpoint == "":
			return fmt.Errorf("invalid config for provider %q: endpoint: expected string, got nothing", p.BackendType)
		case taken:
			return params.Errorf(params.CodeAlreadyExists, "secret backend %q already exists", p.Name)
		}
		if token, _ := p.Config["token"].(string); token != "" {
			r.KeepSecret(token)
		}
		backends[p.Name] = scenario.SecretBackend{Type: p.BackendType, Endpoint: endpoint}
		return nil
	}), nil
}

func (r *request) listBlocks(none) (params.Results[params.Result[params.Block]], error) {
	m := r.model
	return lookUp(generic.SortedKeys(m.Blocks), func(kind string) (*params.Block, error) {
		return &params.Block{
			ID:      strconv.Itoa(slices.Index(blockTypes, kind)),
			Tag:     m.Tag(),
			Type:    kind,
			Message: m.Blocks[kind],
		}, nil
	}), r.needsGrant(permission.Read)
}

var blockTypes = []string{world.BlockDestroy, world.BlockRemove, world.BlockChange}

func (r *request) switchBlock(p params.Block, apply func()) (params.ErrorResult, error) {
	err := r.needsGrant(permission.Write)
	if err == nil && !slices.Contains(blockTypes, p.Type) {
		err = params.Errorf(params.CodeNotValid, "block type %q not valid", p.Type)
	}
	if err == nil {
		apply()
	}
	return params.ErrorResult{Error: params.WireError(err)}, nil
}

func (r *request) switchBlockOn(p params.Block) (params.ErrorResult, error) {
	return r.switchBlock(p, func() { r.model.Blocks[p.Type] = p.Message })
}

func (r *request) switchBlockOff(p params.Block) (params.ErrorResult, error) {
	return r.switchBlock(p, func() { delete(r.model.Blocks, p.Type) })
}

const offerService = "juju-application-offer"

func (r *request) listFirewallRules(none) (out params.FirewallRules, err error) {
	out.Rules = []params.FirewallRule{}
	if _, set := r.model.Settings[world.KeyIngressAllow]; set {
		out.Rules = []params.FirewallRule{
			{KnownService: offerService, WhitelistCIDRs: r.model.ListSetting(world.KeyIngressAllow)},
		}
	}
	return out, r.needs(permission.Read)
}

func (r *request) setFirewallRules(p params.Args[params.FirewallRule]) (errorResults, error) {
	if err := r.needs(permission.Admin, world.BlockChange); err != nil {
		return errorResults{}, err
	}
	return each(p.Args, func(rule params.FirewallRule) error {
		if rule.KnownService != offerService {
			return params.Errorf(params.CodeNotImplemented, "rules for %q are not implemented", rule.KnownService)
		}
		err := netaddr.CheckCIDRs(rule.WhitelistCIDRs)
		if err == nil {
			r.model.Settings[world.KeyIngressAllow] = strings.Join(rule.WhitelistCIDRs, ",")
		}
		return err
	}), nil
}
