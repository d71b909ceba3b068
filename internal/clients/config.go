package clients

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"strings"

	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

type setting struct {
	Value string `json:"value"`
}

// modelSettings names the few keys that are read; the rest, which may hold secrets, are never decoded.
type modelSettings struct {
	EgressSubnets setting  `json:"egress-subnets"`
	IngressAllow  *setting `json:"saas-ingress-allow"`
	SecretBackend setting  `json:"secret-backend"`
	FirewallMode  setting  `json:"firewall-mode"`
	FanConfig     setting  `json:"fan-config"`
	Containers    setting  `json:"container-networking-method"`
	JujuHTTP      setting  `json:"juju-http-proxy"`
	JujuHTTPS     setting  `json:"juju-https-proxy"`
	JujuNoProxy   setting  `json:"juju-no-proxy"`
	HTTP          setting  `json:"http-proxy"`
	HTTPS         setting  `json:"https-proxy"`
	NoProxy       setting  `json:"no-proxy"`
}

func (s modelSettings) fanKeys() (keys []string) {
	if s.FanConfig.Value != "" {
		keys = append(keys, "fan-config")
	}
	if s.Containers.Value == "fan" {
		keys = append(keys, "container-networking-method")
	}
	return keys
}

// settings is read once a run, since nothing that we do changes it.
func (m *Model) settings(ctx context.Context) (modelSettings, error) {
	key := readKey{model: m.uuid, what: "settings"}
	return share(ctx, m.conns.kept, key, func(ctx context.Context) (modelSettings, error) {
		reply, err := read[struct {
			Config *modelSettings `json:"config"`
		}](ctx, m.conns, m.uuid, "ModelConfig", "ModelGet", nil)
		if err != nil || reply.Config == nil {
			return modelSettings{}, cmp.Or(err, errEmptyReply)
		}
		return *reply.Config, nil
	})
}

// Config reads the model's configuration.
func (m *Model) Config(ctx context.Context) (state.ModelConfig, error) {
	s, err := m.settings(ctx)
	egress, _ := cidrs(strings.Split(s.EgressSubnets.Value, ","))
	proxy := func(http, https, noProxy setting) state.Proxy {
		return state.Proxy{
			HTTP:  withoutCredentials(http.Value),
			HTTPS: withoutCredentials(https.Value),
			// This list is judged and added to, so it is never cut.
			NoProxy: prose.Printable(noProxy.Value),
		}
	}
	return state.ModelConfig{
		EgressSubnets: egress,
		JujuProxy:     proxy(s.JujuHTTP, s.JujuHTTPS, s.JujuNoProxy),
		LegacyProxy:   proxy(s.HTTP, s.HTTPS, s.NoProxy),
		FirewallMode:  readable(s.FirewallMode.Value),
		FanKeys:       state.Know(s.fanKeys()),
	}, m.controller.fail(err, "read the model's configuration")
}

// SecretBackend gives auto, internal or a backend's name. Juju 2.9 gives NotSupported.
func (m *Model) SecretBackend(ctx context.Context) (string, error) {
	backend, err := m.secretBackend(ctx)
	if err != nil {
		return "", m.controller.fail(err, "read the model's secret backend")
	}
	return cmp.Or(readable(backend), "auto"), nil
}

func (m *Model) secretBackend(ctx context.Context) (string, error) {
	s, err := m.conns.session(ctx, m.uuid)
	if err != nil {
		return "", err
	}
	if s.facades["ModelConfig"] >= 4 {
		reply, err := read[item[string]](ctx, m.conns, m.uuid, "ModelConfig", "GetModelSecretBackend", nil)
		if err := cmp.Or(err, reply.err()); err != nil {
			return "", err
		}
		return *reply.Result, nil
	}
	settings, err := m.settings(ctx)
	if err == nil && settings.SecretBackend.Value == "" && !s.login.Version.AtLeast(3, 0) {
		err = &state.Fault{Kind: state.NotSupported, Message: "Juju " + s.login.Version.String() + " has no secrets"}
	}
	return settings.SecretBackend.Value, err
}

// IngressAllow gives the subnets from which the model's offers may be used. Empty allows all.
func (m *Model) IngressAllow(ctx context.Context) ([]netip.Prefix, error) {
	texts, err := m.ingressAllow(ctx)
	allowed, allParsed := cidrs(texts)
	if !allParsed {
		allowed, err = nil, errors.New("one of its entries is not a CIDR")
	}
	return allowed, m.controller.fail(err, "read the model's ingress allow-list")
}

func (m *Model) ingressAllow(ctx context.Context) ([]string, error) {
	s, err := m.conns.session(ctx, m.uuid)
	if err != nil {
		return nil, err
	}
	// The setting took over from the firewall rule in 3.2.
	if _, served := s.facades["FirewallRules"]; !served || s.login.Version.AtLeast(3, 2) {
		settings, err := m.settings(ctx)
		if settings.IngressAllow == nil {
			return nil, err
		}
		return strings.Split(settings.IngressAllow.Value, ","), nil
	}
	reply, err := read[struct {
		Rules []struct {
			Service string   `json:"known-service"`
			CIDRs   []string `json:"whitelist-cidrs"`
		} `json:"Rules"`
	}](ctx, m.conns, m.uuid, "FirewallRules", "ListFirewallRules", nil)
	// A Kubernetes model lists the facade but refuses it, and so can have no rule.
	if kindOf(err) == state.NotSupported {
		return nil, nil
	}
	if err == nil && reply.Rules == nil {
		return nil, errNoList("rules")
	}
	for _, rule := range reply.Rules {
		if rule.Service == "juju-application-offer" {
			return rule.CIDRs, nil
		}
	}
	return nil, err
}
