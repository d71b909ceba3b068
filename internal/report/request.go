package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/check"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
)

// Request is the resolved request, in a manifest's words.
type Request struct {
	Offers       []Offer            `json:"offers" yaml:"offers"`
	Ignore       []manifest.CheckID `json:"ignore,omitempty" yaml:"ignore,omitempty"`
	FromManifest bool               `json:"from-manifest" yaml:"from-manifest"`
	Only         []string           `json:"only,omitempty" yaml:"only,omitempty"`
	KeepGoing    bool               `json:"keep-going,omitempty" yaml:"keep-going,omitempty"`
	// BeforeOnly, MappedTo and MappedAway are set in a prune, which they keep from removing more than the manifest meant.
	BeforeOnly []Offer  `json:"before-only,omitempty" yaml:"before-only,omitempty"`
	MappedTo   []string `json:"mapped-to,omitempty" yaml:"mapped-to,omitempty"`
	MappedAway []string `json:"mapped-away,omitempty" yaml:"mapped-away,omitempty"`
	// Unnamed are the controllers of the environment that the prune searched, and that a * did not reach.
	Unnamed []string `json:"unnamed-controllers,omitempty" yaml:"unnamed-controllers,omitempty"`
}

// Offer is one requested offer.
type Offer struct {
	URL         string             `json:"url" yaml:"url"`
	Application string             `json:"application,omitempty" yaml:"application,omitempty"`
	Endpoints   []string           `json:"endpoints,omitempty" yaml:"endpoints,omitempty"`
	Grant       map[string]string  `json:"grant,omitempty" yaml:"grant,omitempty"`
	Ignore      []manifest.CheckID `json:"ignore,omitempty" yaml:"ignore,omitempty"`
	Consumers   []Consumer         `json:"consumers,omitempty" yaml:"consumers,omitempty"`
	Patterns    []Pattern          `json:"patterns,omitempty" yaml:"patterns,omitempty"`
	Exclusive   []string           `json:"exclusive,omitempty" yaml:"exclusive,omitempty"`
	// NoConsumers and NoGrants say that the manifest of an exclusive offer spells out an empty list.
	NoConsumers bool `json:"no-consumers,omitempty" yaml:"no-consumers,omitempty"`
	NoGrants    bool `json:"no-grants,omitempty" yaml:"no-grants,omitempty"`
}

// Consumer is one requested relation.
type Consumer struct {
	Application string             `json:"application" yaml:"application"`
	Endpoint    string             `json:"endpoint,omitempty" yaml:"endpoint,omitempty"`
	SAAS        string             `json:"saas,omitempty" yaml:"saas,omitempty"`
	Via         []string           `json:"via,omitempty" yaml:"via,omitempty"`
	ConsumeAs   string             `json:"consume-as,omitempty" yaml:"consume-as,omitempty"`
	Ignore      []manifest.CheckID `json:"ignore,omitempty" yaml:"ignore,omitempty"`
}

func newRequest(request manifest.Request) Request {
	saved := Request{
		Offers: orEmpty(lists.Map(request.Offers, newOffer)),
		Ignore: request.Ignore, FromManifest: request.FromManifest,
		Only: lists.Strings(request.Only), KeepGoing: request.KeepGoing,
	}
	if request.Prunes {
		saved.BeforeOnly, saved.Unnamed = lists.Map(request.BeforeOnly, newOffer), request.Unnamed
		saved.MappedTo, saved.MappedAway = lists.Strings(request.MappedTo), lists.Strings(request.MappedAway)
	}
	return saved
}

func newOffer(o manifest.OfferRequest) Offer {
	offer := Offer{
		URL: o.URL.String(), Application: o.Application, Endpoints: o.Endpoints, Grant: map[string]string{},
		Ignore: o.Ignore, Consumers: lists.Map(o.Consumers, newConsumer), Patterns: lists.Map(o.Patterns, newPattern),
		Exclusive: o.Exclusive.Items(),
	}
	if o.Exclusive.Any() {
		offer.NoConsumers, offer.NoGrants = o.NoConsumers, o.NoGrants
	}
	for _, grant := range o.Grants {
		offer.Grant[grant.User] = grant.Access.String()
	}
	return offer
}

func newConsumer(c manifest.ConsumerRequest) Consumer {
	return Consumer{
		Application: c.Application.String(), Endpoint: c.OfferEndpoint, SAAS: c.SAAS,
		Via: lists.Strings(c.Via), ConsumeAs: c.ConsumeAs, Ignore: c.Ignore,
	}
}

// parse holds a saved request to the same rules as a manifest.
func (r Request) parse() (manifest.Request, error) {
	only, onlyErr := parseAll(r.Only, juju.ParseScope)
	beforeOnly, beforeOnlyErr := parseAll(r.BeforeOnly, Offer.parse)
	mappedTo, toErr := parseAll(r.MappedTo, juju.ParseScope)
	mappedAway, awayErr := parseAll(r.MappedAway, juju.ParseScope)
	offers, offersErr := parseAll(r.Offers, Offer.parse)
	request := manifest.Request{
		Offers: offers, Ignore: r.Ignore, FromManifest: r.FromManifest, Only: only, KeepGoing: r.KeepGoing,
		BeforeOnly: beforeOnly, MappedTo: mappedTo, MappedAway: mappedAway, Unnamed: r.Unnamed,
	}
	switch err := cmp.Or(checkIgnores(r.Ignore), onlyErr, beforeOnlyErr, toErr, awayErr, offersErr); {
	case err != nil:
		return manifest.Request{}, err
	case r.Offers == nil || len(r.Offers) == 0 && !r.FromManifest:
		// A manifest may list no offer, and its plan says so with an empty list.
		return manifest.Request{}, errors.New("its request has no offer")
	}
	if err := request.CheckLimits(); err != nil {
		return manifest.Request{}, err
	}
	request.Expanded = request.HasPatterns()
	return request.Normalise()
}

func (o Offer) parse() (manifest.OfferRequest, error) {
	url, endpoint, err := juju.ParseOfferURL(o.URL)
	if err == nil && (endpoint != "" || url.Model.Controller == "") {
		err = fmt.Errorf("offer %q must name a controller and no endpoint", o.URL)
	}
	offer := manifest.OfferRequest{URL: url, Application: o.Application, Endpoints: o.Endpoints, Ignore: o.Ignore}
	errs := []error{err, optional(o.Application, juju.CheckApplicationName), checkIgnores(o.Ignore)}
	for _, endpoint := range o.Endpoints {
		errs = append(errs, juju.CheckEndpointName(endpoint))
	}
	for _, name := range slices.Sorted(maps.Keys(o.Grant)) {
		user, userErr := juju.ParseUser(name)
		level, levelErr := juju.ParseOfferAccess(o.Grant[name])
		offer.Grants = append(offer.Grants, juju.Grant{User: user, Access: level})
		errs = append(errs, userErr, levelErr)
	}
	for _, c := range o.Consumers {
		consumer, err := c.parse(juju.ParseApplicationRef)
		offer.Consumers, errs = append(offer.Consumers, consumer), append(errs, err)
	}
	offer.NoConsumers, offer.NoGrants = o.NoConsumers, o.NoGrants
	offer.Exclusive, err = manifest.ParseExclusive(o.Exclusive)
	errs = append(errs, err)
	offer.Patterns, err = parseAll(o.Patterns, Pattern.parse)
	return offer, cmp.Or(append(errs, err)...)
}

func (c Consumer) parse(parseName func(string) (juju.ApplicationRef, error)) (manifest.ConsumerRequest, error) {
	ref, err := parseName(c.Application)
	if err == nil && ref.Model.Controller == "" {
		err = fmt.Errorf("consumer %q must name a controller and a model", c.Application)
	}
	consumer := manifest.ConsumerRequest{Application: ref, OfferEndpoint: c.Endpoint, SAAS: c.SAAS, Ignore: c.Ignore}
	errs := []error{
		err, optional(c.Endpoint, juju.CheckEndpointName), optional(c.SAAS, juju.CheckSAASName), checkIgnores(c.Ignore),
	}
	if c.ConsumeAs != "" {
		consumer.ConsumeAs, err = juju.ParseUser(c.ConsumeAs)
		errs = append(errs, err)
	}
	consumer.Via, err = parseAll(c.Via, manifest.ParseVia)
	return consumer, cmp.Or(append(errs, err)...)
}

func checkIgnores(ids []manifest.CheckID) error {
	return cmp.Or(lists.Map(ids, check.ValidateIgnore)...)
}

func optional(name string, check func(string) error) error {
	if name == "" {
		return nil
	}
	return check(name)
}
