package clients

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/sealed"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
)

// ticket is what a ConsumeDetails seals: all that goes from one controller to the other untouched.
type ticket struct {
	Offer struct {
		offerDetails
		spaces
	} `json:"offer"`
	Macaroon json.RawMessage `json:"macaroon"`
}

// spaces is known to Application before version 20 only.
type spaces struct {
	Spaces   json.RawMessage `json:"spaces,omitempty"`
	Bindings json.RawMessage `json:"bindings,omitempty"`
}

type externalController struct {
	Tag       text   `json:"controller-tag"`
	Alias     string `json:"controller-alias"`
	Addresses []text `json:"addrs"`
	CACert    string `json:"ca-cert"`
}

type consumeDetails struct {
	failure
	ticket
	Controller externalController `json:"external-controller"`
}

const gettingDetails = "get the consume details of %s"

// ConsumeDetails asks for what another model needs to consume an offer. It
// changes nothing. asUser is empty for the caller; naming another takes a superuser.
func (c *Controller) ConsumeDetails(
	ctx context.Context, url juju.OfferURL, asUser string,
) (step.ConsumeDetails, error) {
	wire, err := c.consumeDetails(ctx, url, asUser)
	if err != nil {
		return step.ConsumeDetails{}, c.fail(err, gettingDetails, url.Local())
	}
	encoded, err := json.Marshal(wire.ticket)
	return step.ConsumeDetails{
		Offer:      juju.UUID(wire.Offer.UUID),
		Controller: wire.Controller.digest(),
		Ticket:     sealed.New(encoded),
	}, c.fail(err, gettingDetails, url.Local())
}

func (e externalController) digest() state.ExternalController {
	addresses := lists.Filter(plainStrings(e.Addresses), hasPort)
	return state.ExternalController{UUID: e.Tag.uuid("controller-"), Addresses: addresses, CACert: e.CACert}
}

// offersPerCall bounds one GetConsumeDetails call, for each offer of which the controller makes a macaroon.
const offersPerCall = 50

// OfferAddresses gives the controller as the consume details of each of one model's offers describe it.
func (c *Controller) OfferAddresses(ctx context.Context, urls []juju.OfferURL) []state.Fact[state.ExternalController] {
	perCall := offersPerCall
	// JAAS passes each offer on to a controller behind it, one after another.
	if login, _ := c.conns.login(ctx); login.JAAS {
		perCall = 1
	}
	return inBatches(urls, perCall, func(batch []juju.OfferURL) (found []state.Fact[state.ExternalController]) {
		details, errs := c.detailsOfEach(ctx, batch, "")
		for i, url := range batch {
			found = append(found, state.Read(details[i].Controller.digest(), c.fail(errs[i], gettingDetails, url.Local())))
		}
		return found
	})
}

func (c *Controller) consumeDetails(ctx context.Context, url juju.OfferURL, asUser string) (consumeDetails, error) {
	details, errs := c.detailsOfEach(ctx, []juju.OfferURL{url}, asUser)
	return details[0], errs[0]
}

// detailsOfEach gives the details and the outcome for each offer, from one call.
func (c *Controller) detailsOfEach(
	ctx context.Context, urls []juju.OfferURL, asUser string,
) ([]consumeDetails, []error) {
	local := lists.Map(urls, juju.OfferURL.Local)
	call := func(ctx context.Context, s *session) (reply results[consumeDetails], err error) {
		var params struct {
			URLs struct {
				URLs          []string `json:"offer-urls"`
				BakeryVersion int      `json:"bakery-version"`
			} `json:"offer-urls"`
			UserTag string `json:"user-tag,omitempty"`
		}
		params.URLs.URLs, params.URLs.BakeryVersion = local, bakeryVersion
		// Juju refuses the tag from anyone but a superuser, even if it is their own.
		if asUser != "" && !juju.SameUser(asUser, s.login.User) {
			params.UserTag = userTag(asUser)
		}
		err = s.call(ctx, "ApplicationOffers", "GetConsumeDetails", params, &reply)
		return reply, err
	}
	reply, err := readWith(ctx, c.conns, "", fmt.Sprintf("details of %s as %s", local, asUser), call)
	return each(reply, err, len(urls))
}

func (d consumeDetails) err() error {
	switch {
	case d.Error != nil:
		return d.Error
	case d.Offer.UUID == "" || len(d.Macaroon) == 0 || string(d.Macaroon) == "null":
		return errEmptyReply
	case d.Offer.Endpoints == nil:
		return errNoList("endpoints")
	case d.Controller.Tag != "" && d.Controller.Addresses == nil:
		// Consume would store this over the addresses that other relations use.
		return errNoList("addresses")
	}
	return nil
}

// consumeArg has the offer's fields flattened into it.
type consumeArg struct {
	offerDetails
	spaces
	Macaroon   json.RawMessage     `json:"macaroon"`
	Controller *externalController `json:"external-controller,omitempty"`
	SAAS       string              `json:"application-alias"`
}

func newConsumeArg(spec step.ConsumeSpec) (consumeArg, error) {
	var t ticket
	if err := json.Unmarshal(spec.Details.Ticket.Open(), &t); err != nil {
		return consumeArg{}, errors.New("its consume details hold no ticket")
	}
	arg := consumeArg{offerDetails: t.Offer.offerDetails, spaces: t.Offer.spaces, Macaroon: t.Macaroon, SAAS: spec.SAAS}
	arg.URL = text(spec.URL.String())
	if given := spec.Details.Controller; given.UUID != "" {
		arg.Controller = &externalController{
			Tag:    text("controller-" + given.UUID),
			Alias:  spec.URL.Model.Controller,
			CACert: given.CACert,
		}
		for _, address := range given.Addresses {
			arg.Controller.Addresses = append(arg.Controller.Addresses, text(address))
		}
	}
	return arg, nil
}

// Consume adds a SAAS for each offer in one call, and gives the outcome of each.
// The addresses in each spec's details are the ones that the controller stores.
func (m *Model) Consume(ctx context.Context, specs []step.ConsumeSpec) []error {
	errs := make([]error, len(specs))
	var args []consumeArg
	for i, spec := range specs {
		arg, err := newConsumeArg(spec)
		errs[i] = err
		if err == nil {
			args = append(args, arg)
		}
	}
	params := func(s *session) any {
		if s.facades["Application"] >= 20 {
			for i := range args {
				args[i].spaces = spaces{}
			}
		}
		return map[string][]consumeArg{"args": args}
	}
	consume := change{model: m.uuid, facade: "Application", method: "Consume", params: params}
	outcomes := m.conns.sendBulk(ctx, consume, len(args))
	for i, spec := range specs {
		if errs[i] == nil {
			errs[i], outcomes = outcomes[0], outcomes[1:]
		}
		errs[i] = m.controller.fail(errs[i], "consume %s", spec.URL)
	}
	return errs
}
