package params

import "time"

type StatusParams struct {
	Patterns []string `json:"patterns"`
}

type FullStatus struct {
	Model               ModelStatus                        `json:"model"`
	Machines            map[string]MachineStatus           `json:"machines"`
	Applications        map[string]ApplicationStatus       `json:"applications"`
	RemoteApplications  map[string]RemoteApplicationStatus `json:"remote-applications"`
	Offers              map[string]OfferStatus             `json:"offers"`
	Relations           []RelationStatus                   `json:"relations"`
	ControllerTimestamp time.Time                          `json:"controller-timestamp"`
	Branches            None                               `json:"branches"`
}

type ModelStatus struct {
	Name             string         `json:"name"`
	Type             string         `json:"type"`
	CloudTag         string         `json:"cloud-tag"`
	Region           string         `json:"region,omitempty"`
	Version          string         `json:"version"`
	AvailableVersion string         `json:"available-version"`
	ModelStatus      DetailedStatus `json:"model-status"`
	MeterStatus      *MeterStatus   `json:"meter-status,omitzero"`
	SLA              string         `json:"sla,omitzero"`
}

type MeterStatus struct {
	Color   string `json:"color"`
	Message string `json:"message"`
}

type DetailedStatus struct {
	Status  string     `json:"status"`
	Info    string     `json:"info"`
	Data    StatusData `json:"data"`
	Since   *time.Time `json:"since"`
	Kind    string     `json:"kind"`
	Version string     `json:"version"`
	Life    string     `json:"life"`
}

// StatusData is the one key that Juju lets through to clients.
type StatusData struct {
	RelationID *int `json:"relation-id,omitempty"`
}

type MachineStatus struct {
	AgentStatus        DetailedStatus `json:"agent-status"`
	InstanceStatus     DetailedStatus `json:"instance-status"`
	ModificationStatus DetailedStatus `json:"modification-status"`
	DNSName            string         `json:"dns-name"`
	IPAddresses        []string       `json:"ip-addresses,omitempty"`
	InstanceID         string         `json:"instance-id"`
	DisplayName        string         `json:"display-name"`
	Series             string         `json:"series,omitzero"`
	Base               Base           `json:"base"`
	ID                 string         `json:"id"`
	Containers         None           `json:"containers"`
	Constraints        string         `json:"constraints"`
	Hardware           string         `json:"hardware"`
	Jobs               []string       `json:"jobs"`
	HasVote            bool           `json:"has-vote"`
	WantsVote          bool           `json:"wants-vote"`
}

type ApplicationStatus struct {
	Charm            string                `json:"charm"`
	CharmVersion     string                `json:"charm-version"`
	CharmProfile     string                `json:"charm-profile"`
	Series           string                `json:"series,omitzero"`
	Base             Base                  `json:"base"`
	Exposed          bool                  `json:"exposed"`
	Life             string                `json:"life"`
	Relations        map[string][]string   `json:"relations"`
	CanUpgradeTo     string                `json:"can-upgrade-to"`
	SubordinateTo    []string              `json:"subordinate-to"`
	Units            map[string]UnitStatus `json:"units"`
	MeterStatuses    *None                 `json:"meter-statuses,omitzero"`
	Status           DetailedStatus        `json:"status"`
	WorkloadVersion  string                `json:"workload-version"`
	EndpointBindings map[string]string     `json:"endpoint-bindings"`
	Scale            int                   `json:"int,omitempty"`
	PublicAddress    string                `json:"public-address"`
}

type UnitStatus struct {
	AgentStatus     DetailedStatus        `json:"agent-status"`
	WorkloadStatus  DetailedStatus        `json:"workload-status"`
	WorkloadVersion string                `json:"workload-version"`
	Machine         string                `json:"machine"`
	OpenedPorts     []string              `json:"opened-ports"`
	PublicAddress   string                `json:"public-address"`
	Charm           string                `json:"charm"`
	Subordinates    map[string]UnitStatus `json:"subordinates"`
	Leader          bool                  `json:"leader,omitempty"`
	ProviderID      string                `json:"provider-id,omitempty"`
	Address         string                `json:"address,omitempty"`
}

type RemoteApplicationStatus struct {
	OfferURL  string              `json:"offer-url"`
	OfferName string              `json:"offer-name"`
	Endpoints []RemoteEndpoint    `json:"endpoints"`
	Life      string              `json:"life"`
	Relations map[string][]string `json:"relations"`
	Status    DetailedStatus      `json:"status"`
}

type OfferStatus struct {
	OfferName            string                    `json:"offer-name"`
	ApplicationName      string                    `json:"application-name"`
	Charm                string                    `json:"charm"`
	Endpoints            map[string]RemoteEndpoint `json:"endpoints"`
	ActiveConnectedCount int                       `json:"active-connected-count"`
	TotalConnectedCount  int                       `json:"total-connected-count"`
}

type RelationStatus struct {
	ID        int              `json:"id"`
	Key       string           `json:"key"`
	Interface string           `json:"interface"`
	Scope     string           `json:"scope"`
	Endpoints []EndpointStatus `json:"endpoints"`
	Status    DetailedStatus   `json:"status"`
}

type EndpointStatus struct {
	Application string `json:"application"`
	Name        string `json:"name"`
	Role        string `json:"role"`
	Subordinate bool   `json:"subordinate"`
}
