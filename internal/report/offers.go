package report

import (
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Offers is the document of the offers command.
type Offers struct {
	Version int `json:"version" yaml:"version"`
	Dated   `yaml:",inline"`
	Offers  []ListedOffer `json:"offers" yaml:"offers"`
	// Complete says that no offer in scope can be missing.
	Complete bool     `json:"complete" yaml:"complete"`
	Unread   []Gap    `json:"unread" yaml:"unread"`
	Limits   []string `json:"limits,omitempty" yaml:"limits,omitempty"`
}

// ListedOffer is one offer with its use.
type ListedOffer struct {
	URL string `json:"url" yaml:"url"`
	// Application is empty if the user is not shown it.
	Application       string            `json:"application" yaml:"application"`
	Endpoints         []OfferedEndpoint `json:"endpoints" yaml:"endpoints"`
	Grants            map[string]string `json:"grants" yaml:"grants"`
	GrantsComplete    bool              `json:"grants-complete" yaml:"grants-complete"`
	Consumers         []OfferConsumer   `json:"consumers" yaml:"consumers"`
	ConsumersComplete bool              `json:"consumers-complete" yaml:"consumers-complete"`
	// Limits says why something is not complete, or the right unknown.
	Limits []string `json:"limits,omitempty" yaml:"limits,omitempty"`
	// Right comes with --user, and the rest with --for. Status and Apply are those of the best fit.
	Right  topology.Right `json:"right,omitempty" yaml:"right,omitempty"`
	Status string         `json:"status,omitempty" yaml:"status,omitempty"`
	Apply  string         `json:"apply,omitempty" yaml:"apply,omitempty"`
	Fits   []Fit          `json:"fits,omitempty" yaml:"fits,omitempty"`
}

// OfferedEndpoint has null for a number that is not known exactly. A limit of 0 is none.
type OfferedEndpoint struct {
	Name      string     `json:"name" yaml:"name"`
	Interface string     `json:"interface" yaml:"interface"`
	Role      state.Role `json:"role" yaml:"role"`
	Limit     *int       `json:"limit" yaml:"limit"`
	Used      *int       `json:"used" yaml:"used"`
}

// OfferConsumer is a relation to an offer. Consumer is a model's name or UUID if no more is known.
type OfferConsumer struct {
	Consumer string          `json:"consumer" yaml:"consumer"`
	SAAS     string          `json:"saas,omitempty" yaml:"saas,omitempty"`
	Endpoint string          `json:"endpoint" yaml:"endpoint"`
	User     string          `json:"user,omitempty" yaml:"user,omitempty"`
	Health   topology.Health `json:"health" yaml:"health"`
}

// Fit is one way to relate an application to an offer.
type Fit struct {
	Endpoint string  `json:"endpoint" yaml:"endpoint"`
	Consumer string  `json:"consumer" yaml:"consumer"`
	Status   string  `json:"status" yaml:"status"`
	Related  bool    `json:"related" yaml:"related"`
	Apply    string  `json:"apply" yaml:"apply"`
	Checks   []Check `json:"checks" yaml:"checks"`
}

// NewOffers describes a list of offers.
func NewOffers(list *survey.OfferList) *Offers {
	return &Offers{
		Version:  Version,
		Offers:   orEmpty(lists.Map(list.Offers, newListedOffer)),
		Complete: list.Complete(),
		Unread:   orEmpty(lists.Map(list.Gaps, newGap)),
		Limits:   slices.Concat(list.Unlisted, list.Hints),
	}
}

func newListedOffer(offer survey.Offer) ListedOffer {
	entry := ListedOffer{
		URL: offer.URL.String(), Application: offer.Application,
		Endpoints: lists.Map(offer.Endpoints, newOfferedEndpoint),
		Grants:    map[string]string{}, GrantsComplete: offer.Grants.Complete(),
		Consumers: []OfferConsumer{}, ConsumersComplete: offer.Consumers.Complete(),
		Limits: offer.Limits(), Right: offer.Right, Fits: lists.Map(offer.Fits, newFit),
	}
	for _, grant := range offer.Grants.Value {
		entry.Grants[grant.User] = grant.Access.String()
	}
	for _, r := range offer.Consumers.Value {
		entry.Consumers = append(entry.Consumers, OfferConsumer{
			Consumer: r.ConsumerName(), SAAS: r.SAAS.Application, Endpoint: r.SAAS.Endpoint,
			User: r.User.Value, Health: r.Health,
		})
	}
	if len(entry.Fits) > 0 {
		entry.Status, entry.Apply = entry.Fits[0].Status, entry.Fits[0].Apply
	}
	return entry
}

func newOfferedEndpoint(e survey.OfferedEndpoint) OfferedEndpoint {
	return OfferedEndpoint{
		Name: e.Name, Interface: e.Interface, Role: e.Role, Limit: exact(e.Limit), Used: exact(e.Used),
	}
}

func exact(number state.Fact[int]) *int {
	if !number.Complete() {
		return nil
	}
	return &number.Value
}

func newFit(fit survey.Fit) Fit {
	return Fit{
		Endpoint: fit.Endpoint.Name, Consumer: fit.Consumer.String(), Status: fit.Status.String(), Related: fit.Related,
		Apply: fit.Command(), Checks: orEmpty(lists.Map(fit.Findings, NewCheck)),
	}
}
