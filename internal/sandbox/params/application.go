package params

type Consume struct {
	OfferDetails
	Macaroon           *Macaroon           `json:"macaroon"`
	ExternalController *ExternalController `json:"external-controller"`
	ApplicationAlias   string              `json:"application-alias"`
}

type AddRelation struct {
	Endpoints []string `json:"endpoints"`
	ViaCIDRs  []string `json:"via-cidrs"`
}

type AddRelationResult struct {
	Endpoints map[string]CharmRelation `json:"endpoints"`
}

type CharmRelation struct {
	Name      string `json:"name"`
	Role      string `json:"role"`
	Interface string `json:"interface"`
	Optional  bool   `json:"optional"`
	Limit     int    `json:"limit"`
	Scope     string `json:"scope"`
}

type DestroyRelation struct {
	Endpoints  []string `json:"endpoints"`
	RelationID int      `json:"relation-id"`
	Force      bool     `json:"force"`
}

type DestroyConsumed struct {
	Applications []DestroyConsumedApplication `json:"applications"`
}

type DestroyConsumedApplication struct {
	ApplicationTag string `json:"application-tag"`
	Force          bool   `json:"force"`
}

type RelationSuspended struct {
	RelationID int    `json:"relation-id"`
	Message    string `json:"message"`
	Suspended  bool   `json:"suspended"`
}

type ApplicationInfo struct {
	Tag              string            `json:"tag"`
	Charm            string            `json:"charm,omitempty"`
	Principal        bool              `json:"principal"`
	Exposed          bool              `json:"exposed"`
	Remote           bool              `json:"remote"`
	Life             string            `json:"life"`
	EndpointBindings map[string]string `json:"endpoint-bindings,omitempty"`
}

type ApplicationGet struct {
	Application string `json:"application"`
}

type CharmURLOrigin struct {
	URL         string      `json:"url"`
	CharmOrigin CharmOrigin `json:"charm-origin"`
	Error       *Error      `json:"error,omitempty"`
}

type CharmOrigin struct {
	Source string `json:"source"`
	Type   string `json:"type"`
	ID     string `json:"id"`
	Risk   string `json:"risk,omitempty"`
}

type UnitInfo struct {
	Tag             string                 `json:"tag"`
	WorkloadVersion string                 `json:"workload-version"`
	Machine         string                 `json:"machine,omitempty"`
	OpenedPorts     []string               `json:"opened-ports"`
	PublicAddress   string                 `json:"public-address,omitempty"`
	Address         string                 `json:"address,omitempty"`
	Charm           string                 `json:"charm"`
	Leader          bool                   `json:"leader,omitempty"`
	Life            string                 `json:"life"`
	RelationData    []EndpointRelationData `json:"relation-data,omitempty"`
}

type EndpointRelationData struct {
	RelationID       int                     `json:"relation-id"`
	Endpoint         string                  `json:"endpoint"`
	CrossModel       bool                    `json:"cross-model"`
	RelatedEndpoint  string                  `json:"related-endpoint"`
	ApplicationData  map[string]string       `json:"ApplicationData"`
	UnitRelationData map[string]RelationData `json:"unit-relation-data"`
}

type RelationData struct {
	InScope  bool              `json:"InScope"`
	UnitData map[string]string `json:"UnitData"`
}

type CharmURL struct {
	URL string `json:"url"`
}

type Charm struct {
	Revision int            `json:"revision"`
	URL      string         `json:"url"`
	Config   None           `json:"config"`
	Meta     CharmMeta      `json:"meta"`
	Manifest *CharmManifest `json:"manifest,omitempty"`
}

type CharmManifest struct {
	Bases []CharmBase `json:"bases"`
}

type CharmBase struct {
	Name    string `json:"name"`
	Channel string `json:"channel"`
}

type CharmMeta struct {
	Name        string                   `json:"name"`
	Summary     string                   `json:"summary"`
	Description string                   `json:"description"`
	Subordinate bool                     `json:"subordinate"`
	Provides    map[string]CharmRelation `json:"provides,omitempty"`
	Requires    map[string]CharmRelation `json:"requires,omitempty"`
	Peers       map[string]CharmRelation `json:"peers,omitempty"`
}

type AddUnits struct {
	Application string `json:"application"`
	NumUnits    int    `json:"num-units"`
}

type AddUnitsResult struct {
	Units []string `json:"units"`
}

type ScaleApplications struct {
	Applications []ScaleApplication `json:"applications"`
}

type ScaleApplication struct {
	ApplicationTag string `json:"application-tag"`
	Scale          int    `json:"scale"`
	ScaleChange    int    `json:"scale-change"`
}

type ScaleResult struct {
	Info  *ScaleInfo `json:"info,omitempty"`
	Error *Error     `json:"error,omitempty"`
}

type ScaleInfo struct {
	NumUnits int `json:"num-units"`
}

type UnitsResolved struct {
	Tags  Entities `json:"tags"`
	Retry bool     `json:"retry"`
	All   bool     `json:"all"`
}
