package manifest

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"juju-xrel/internal/juju"
)

// Arguments is a request as typed on the command line.
type Arguments struct {
	Offer     string   // [controller:][owner/]model.name[:endpoint]
	Consumers []string // [[controller:][owner/]model.]application[:endpoint]

	Application, SAAS, ConsumeAs string
	Grants                       []string // USER[=LEVEL], alone or joined by commas
	Via                          []string // CIDRs, alone or joined by commas

	// Current gives the default controller and model, with unset parts empty.
	// It is called at most once, and only if an argument leaves one out.
	Current func() (juju.ModelRef, error)
}

// Request gives the normalised request. Every model in it has its controller and name.
func (a Arguments) Request() (Request, error) {
	named, err := parseOfferArgument(a.Offer)
	// juju integrate takes its two sides in either order.
	if err != nil && a.Offer != "" && !strings.Contains(a.Offer, ".") && len(a.Consumers) > 0 {
		err = fmt.Errorf("%w, and put the offer before its consumers", err)
	}
	if err != nil {
		return Request{}, err
	}
	offer, err := a.offerFlags()
	if err != nil {
		return Request{}, err
	}
	consumer, err := a.consumerFlags()
	if err != nil {
		return Request{}, err
	}
	applications := make([]juju.ApplicationRef, len(a.Consumers))
	for i, text := range a.Consumers {
		applications[i], err = ParseConsumer(text)
		if err != nil {
			return Request{}, err
		}
	}

	// Defaults come last, so that a typing mistake is reported before a missing store.
	current := func() (juju.ModelRef, error) { return juju.ModelRef{}, nil }
	if a.Current != nil {
		current = sync.OnceValues(a.Current)
	}
	if err := complete(&named.url.Model, a.Offer, current); err != nil {
		return Request{}, err
	}
	for i, text := range a.Consumers {
		if err := complete(&applications[i].Model, text, current); err != nil {
			return Request{}, err
		}
		consumer.Application = applications[i]
		if IsPattern(text) {
			offer.Patterns = append(offer.Patterns, Pattern{Consumer: consumer})
		} else {
			offer.Consumers = append(offer.Consumers, consumer)
		}
	}
	named.applyTo(&offer)
	return Merge(Request{Offers: []OfferRequest{offer}})
}

// Incomplete reports whether some argument leaves out its controller, and whether one leaves out its model.
// It is for arguments that Request has accepted.
func (a Arguments) Incomplete() (controller, model bool) {
	if offer, err := parseOfferArgument(a.Offer); err == nil {
		controller = offer.url.Model.Controller == ""
	}
	for _, text := range a.Consumers {
		if consumer, err := ParseConsumer(text); err == nil {
			controller = controller || consumer.Model.Controller == ""
			model = model || consumer.Model.Name == ""
		}
	}
	return controller, model
}

func parseOfferArgument(text string) (offerArgument, error) {
	if text == "" {
		return offerArgument{}, errors.New(
			"no offer is named: give [controller:][owner/]model.offer[:endpoint], or a manifest with -f")
	}
	// shop.yaml would otherwise be the offer "yaml" in the model "shop".
	if slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(text)) && !strings.Contains(text, ":") {
		return offerArgument{}, fmt.Errorf(
			"%q looks like a file: pass a manifest with -f, or put the controller before an offer of that name", text)
	}
	url, endpoint, err := juju.ParseOfferURL(text)
	return offerArgument{url, endpoint}, err
}

func (a Arguments) offerFlags() (offer OfferRequest, err error) {
	offer.Application, err = flagValue("--application", a.Application, checked(juju.CheckApplicationName))
	if err != nil {
		return offer, err
	}
	offer.Grants, err = flagValues("--grant", a.Grants, parseGrant)
	return offer, err
}

// consumerFlags gives what every consumer has in common.
func (a Arguments) consumerFlags() (consumer ConsumerRequest, err error) {
	if len(a.Consumers) == 0 {
		const unused = "%s applies to a consumer, and none is named after the offer"
		switch {
		case a.SAAS != "":
			return consumer, fmt.Errorf(unused, "--saas")
		case len(a.Via) > 0:
			return consumer, fmt.Errorf(unused, "--via")
		case a.ConsumeAs != "":
			return consumer, fmt.Errorf(unused, "--consume-as")
		}
	}
	return a.consumerValues()
}

func (a Arguments) consumerValues() (consumer ConsumerRequest, err error) {
	if consumer.SAAS, err = flagValue("--saas", a.SAAS, checked(juju.CheckSAASName)); err != nil {
		return consumer, err
	}
	if consumer.ConsumeAs, err = flagValue("--consume-as", a.ConsumeAs, juju.ParseUser); err != nil {
		return consumer, err
	}
	consumer.Via, err = flagValues("--via", a.Via, ParseVia)
	return consumer, err
}

func parseGrant(text string) (grant juju.Grant, err error) {
	user, level, hasLevel := strings.Cut(text, "=")
	if grant.User, err = juju.ParseUser(user); err != nil {
		return grant, err
	}
	grant.Access = juju.OfferConsume
	if hasLevel {
		grant.Access, err = juju.ParseOfferAccess(level)
	}
	return grant, err
}

// flagValue reads a flag that may be unset.
func flagValue(flag, text string, parse func(string) (string, error)) (string, error) {
	if text == "" {
		return "", nil
	}
	value, err := parse(text)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", flag, err)
	}
	return value, nil
}

func flagValues[T any](flag string, texts []string, parse func(string) (T, error)) ([]T, error) {
	var values []T
	for _, text := range texts {
		for item := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(item))
			if err != nil {
				return nil, fmt.Errorf("cannot read %s: %w", flag, err)
			}
			values = append(values, value)
		}
	}
	return values, nil
}

// ParseApplication reads the name of one application, and fills in what that leaves out of its model.
func ParseApplication(text string, current func() (juju.ModelRef, error)) (juju.ApplicationRef, error) {
	application, err := juju.ParseApplicationRef(text)
	if err == nil {
		err = complete(&application.Model, text, current)
	}
	return application, err
}

// complete fills in what argument left out of its model.
func complete(model *juju.ModelRef, argument string, current func() (juju.ModelRef, error)) error {
	if model.Controller != "" {
		return nil
	}
	fallback, err := current()
	if err != nil {
		return err
	}
	if model.Name == "" {
		*model = fallback
	}
	model.Controller = fallback.Controller
	switch {
	case model.Name == "":
		return fmt.Errorf("cannot tell which model %q is in: there is no current model, "+
			"so write controller:model.%s or pass -m", argument, argument)
	case model.Controller == "":
		return fmt.Errorf("cannot tell which controller %q is on: there is no current controller, "+
			"so name one or pass -c", argument)
	}
	return nil
}
