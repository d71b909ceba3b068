package params

type AddOffers struct {
	Offers []AddOffer `json:"Offers"`
}

type AddOffer struct {
	ModelTag               string            `json:"model-tag"`
	OfferName              string            `json:"offer-name"`
	ApplicationName        string            `json:"application-name"`
	ApplicationDescription string            `json:"application-description"`
	Endpoints              map[string]string `json:"endpoints"`
	OwnerTag               string            `json:"owner-tag"`
}

type OfferFilters struct {
	Filters []OfferFilter `json:"Filters"`
}

type OfferFilter struct {
	OwnerName       string           `json:"owner-name"`
	ModelQualifier  string           `json:"model-qualifier"`
	ModelName       string           `json:"model-name"`
	OfferName       string           `json:"offer-name"`
	ApplicationName string           `json:"application-name"`
	Endpoints       []RemoteEndpoint `json:"endpoints"`
}

type OfferURLs struct {
	OfferURLs []string `json:"offer-urls"`
	Force     bool     `json:"force"`
}

type RemoteEndpoint struct {
	Name      string `json:"name"`
	Role      string `json:"role"`
	Interface string `json:"interface"`
	Limit     int    `json:"limit"`
}

type OfferUser struct {
	User        string `json:"user"`
	DisplayName string `json:"display-name"`
	Access      string `json:"access"`
}

type OfferDetails struct {
	SourceModelTag         string            `json:"source-model-tag"`
	OfferUUID              string            `json:"offer-uuid"`
	OfferURL               string            `json:"offer-url"`
	OfferName              string            `json:"offer-name"`
	ApplicationDescription string            `json:"application-description"`
	Endpoints              []RemoteEndpoint  `json:"endpoints,omitempty"`
	Bindings               map[string]string `json:"bindings,omitempty"`
	Users                  []OfferUser       `json:"users,omitempty"`
}

type OfferAdminDetails struct {
	OfferDetails
	ApplicationName string            `json:"application-name"`
	CharmURL        string            `json:"charm-url"`
	Connections     []OfferConnection `json:"connections,omitempty"`
}

type OfferConnection struct {
	SourceModelTag string       `json:"source-model-tag"`
	RelationID     int          `json:"relation-id"`
	Username       string       `json:"username"`
	Endpoint       string       `json:"endpoint"`
	Status         EntityStatus `json:"status"`
	IngressSubnets []string     `json:"ingress-subnets"`
}

// AccessChanges is the input of the calls that grant and revoke.
type AccessChanges struct {
	Changes []AccessChange `json:"changes"`
}

type AccessChange struct {
	UserTag  string `json:"user-tag"`
	Action   string `json:"action"`
	Access   string `json:"access"`
	OfferURL string `json:"offer-url"`
	ModelTag string `json:"model-tag"`
	CloudTag string `json:"cloud-tag"`
}

type ConsumeDetailsArg struct {
	OfferURLs OfferURLs `json:"offer-urls"`
	UserTag   string    `json:"user-tag"`
}

type ConsumeDetails struct {
	Offer              *OfferDetails       `json:"offer,omitempty"`
	Macaroon           *Macaroon           `json:"macaroon,omitempty"`
	ExternalController *ExternalController `json:"external-controller,omitempty"`
	Error              *Error              `json:"error,omitempty"`
}

type ExternalController struct {
	ControllerTag   string   `json:"controller-tag"`
	ControllerAlias string   `json:"controller-alias"`
	Addrs           []string `json:"addrs"`
	CACert          string   `json:"ca-cert"`
}
