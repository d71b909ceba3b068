package params

import "time"

// Model names its owner by tag or, from ModelManager 11, by qualifier.
type Model struct {
	Name      string `json:"name"`
	UUID      string `json:"uuid"`
	Type      string `json:"type"`
	OwnerTag  string `json:"owner-tag,omitzero"`
	Qualifier string `json:"qualifier,omitzero"`
}

type UserModels struct {
	UserModels []UserModel `json:"user-models"`
}

type UserModel struct {
	Model          Model      `json:"model"`
	LastConnection *time.Time `json:"last-connection"`
}

type SummariesRequest struct {
	UserTag string `json:"user-tag"`
	All     bool   `json:"all"`
}

// ModelDetails is what ModelSummary and ModelInfo share.
type ModelDetails struct {
	Model
	ControllerUUID string       `json:"controller-uuid"`
	IsController   bool         `json:"is-controller"`
	ProviderType   string       `json:"provider-type"`
	CloudTag       string       `json:"cloud-tag"`
	CloudRegion    string       `json:"cloud-region,omitempty"`
	Life           string       `json:"life"`
	Status         EntityStatus `json:"status"`
	Migration      *Migration   `json:"migration,omitempty"`
	SLA            *SLA         `json:"sla,omitzero"`
	AgentVersion   string       `json:"agent-version"`
}

type Migration struct {
	Status string     `json:"status"`
	Start  time.Time  `json:"start"`
	End    *time.Time `json:"end,omitempty"`
}

type SLA struct {
	Level string `json:"level"`
	Owner string `json:"owner"`
}

type ModelSummary struct {
	ModelDetails
	UserAccess     string     `json:"user-access"`
	LastConnection *time.Time `json:"last-connection"`
	Counts         []None     `json:"counts"`
}

type ModelInfo struct {
	ModelDetails
	Users          []ModelUser           `json:"users"`
	Machines       []ModelMachine        `json:"machines"`
	SecretBackends []SecretBackendResult `json:"secret-backends,omitzero"`
}

type ModelMachine struct {
	ID string `json:"id"`
}

type ModelUser struct {
	ModelTag       string     `json:"model-tag"`
	User           string     `json:"user"`
	DisplayName    string     `json:"display-name"`
	LastConnection *time.Time `json:"last-connection"`
	Access         string     `json:"access"`
}

type ModelConfig struct {
	Config map[string]ConfigValue `json:"config"`
}

type ConfigValue struct {
	Value  any    `json:"value"`
	Source string `json:"source"`
}

// Config is a set of settings, whose values are of mixed types.
type Config struct {
	Config map[string]any `json:"config"`
}

type ModelUnset struct {
	Keys []string `json:"keys"`
}

type SetSecretBackend struct {
	SecretBackendName string `json:"secret-backend-name"`
}

type ListSecretBackends struct {
	Names  []string `json:"names"`
	Reveal bool     `json:"reveal"`
}

type SecretBackendResult struct {
	Result     SecretBackend `json:"result"`
	ID         string        `json:"id"`
	NumSecrets int           `json:"num-secrets"`
	Status     string        `json:"status"`
	Message    string        `json:"message,omitempty"`
	Error      *Error        `json:"error,omitempty"`
}

type SecretBackend struct {
	Name        string            `json:"name"`
	BackendType string            `json:"backend-type"`
	Config      map[string]string `json:"config"`
}

type Block struct {
	ID      string `json:"id"`
	Tag     string `json:"tag"`
	Type    string `json:"type"`
	Message string `json:"message,omitempty"`
}

type FirewallRules struct {
	Rules []FirewallRule `json:"Rules"`
}

type FirewallRule struct {
	KnownService   string   `json:"known-service"`
	WhitelistCIDRs []string `json:"whitelist-cidrs,omitempty"`
}

type SetModelDefaults struct {
	Config []ModelDefaultValues `json:"config"`
}

type ModelDefaultValues struct {
	CloudTag    string         `json:"cloud-tag"`
	CloudRegion string         `json:"cloud-region"`
	Config      map[string]any `json:"config"`
}

type UnsetModelDefaults struct {
	Keys []ModelUnsetKeys `json:"keys"`
}

type ModelUnsetKeys struct {
	CloudTag    string   `json:"cloud-tag"`
	CloudRegion string   `json:"cloud-region"`
	Keys        []string `json:"keys"`
}

type ModelDefaultsResult struct {
	Config map[string]ModelDefault `json:"config"`
	Error  *Error                  `json:"error,omitempty"`
}

type ModelDefault struct {
	Default    any             `json:"default,omitempty"`
	Controller any             `json:"controller,omitempty"`
	Regions    []RegionDefault `json:"regions,omitempty"`
}

type RegionDefault struct {
	RegionName string `json:"region-name"`
	Value      any    `json:"value"`
}

type AddSecretBackend struct {
	Name        string         `json:"name"`
	BackendType string         `json:"backend-type"`
	Config      map[string]any `json:"config"`
}
