package clients

import (
	"context"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
)

func offerChange(model, method string, params func(*session) any) change {
	return change{about: model, facade: "ApplicationOffers", method: method, params: params}
}

// Offer creates offers in one model or, where the release allows it, replaces their endpoints.
// Like the calls below it gives the outcome of each, and Juju works through them in order.
func (c *Controller) Offer(ctx context.Context, specs ...step.OfferSpec) []error {
	params := func(s *session) any {
		offers := lists.Map(specs, func(spec step.OfferSpec) newOffer { return newOfferOf(spec, s.login.User) })
		return map[string][]newOffer{"Offers": offers}
	}
	errs := c.conns.sendBulk(ctx, offerChange(c.conns.modelName(specs[0].Model), "Offer", params), len(specs))
	for i, err := range errs {
		if kindOf(err) == state.AlreadyExists {
			err = &state.Fault{Kind: state.NotUpdatable, Message: err.Error()}
		}
		errs[i] = c.fail(err, "offer %s", specs[i].Name)
	}
	return errs
}

type newOffer struct {
	ModelTag    string            `json:"model-tag"`
	Name        string            `json:"offer-name"`
	Application string            `json:"application-name"`
	Description string            `json:"application-description"`
	Endpoints   map[string]string `json:"endpoints"`
	OwnerTag    string            `json:"owner-tag"`
}

func newOfferOf(spec step.OfferSpec, owner string) newOffer {
	// An alias other than the endpoint's own name would fail when a relation is registered.
	aliases := map[string]string{}
	for _, name := range spec.Endpoints {
		aliases[name] = name
	}
	return newOffer{
		ModelTag:    modelTag(spec.Model),
		Name:        spec.Name,
		Application: spec.Application,
		Description: spec.Description,
		Endpoints:   aliases,
		OwnerTag:    userTag(owner),
	}
}

// ChangeAccess grants and revokes levels on the offers of one model. A grant of a level that is held counts as done.
func (c *Controller) ChangeAccess(ctx context.Context, changes ...step.AccessChange) []error {
	type accessChange struct {
		UserTag string `json:"user-tag"`
		Action  string `json:"action"`
		Access  string `json:"access"`
		URL     string `json:"offer-url"`
	}
	wire := lists.Map(changes, func(change step.AccessChange) accessChange {
		action := "grant"
		if change.Revoke {
			action = "revoke"
		}
		return accessChange{userTag(change.User), action, change.Access.String(), change.Offer.Local()}
	})
	params := fixed(map[string][]accessChange{"changes": wire})
	errs := c.conns.sendBulk(ctx, offerChange(changes[0].Offer.Model.Local(), "ModifyOfferAccess", params), len(changes))
	for i, err := range errs {
		switch {
		case err == nil:
		case strings.HasSuffix(err.Error(), "access or greater"):
			err = nil
		case strings.Contains(err.Error(), "unable to completely revoke"):
			err = &state.Fault{Kind: state.StillHeld, Message: err.Error()}
		}
		errs[i] = c.fail(err, "%s %s %s access to %s", wire[i].Action, changes[i].User, changes[i].Access, wire[i].URL)
	}
	return errs
}

// RemoveOffers removes offers of one model that have no connection. It never forces.
func (c *Controller) RemoveOffers(ctx context.Context, urls ...juju.OfferURL) []error {
	params := fixed(map[string][]string{"offer-urls": lists.Map(urls, juju.OfferURL.Local)})
	errs := c.conns.sendBulk(ctx, offerChange(urls[0].Model.Local(), "DestroyOffers", params), len(urls))
	for i, url := range urls {
		errs[i] = c.fail(errs[i], "remove offer %s", url.Local())
	}
	return errs
}
