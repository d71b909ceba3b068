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

// Offer creates an offer or, where the release allows it, replaces its endpoints.
func (c *Controller) Offer(ctx context.Context, spec step.OfferSpec) error {
	type newOffer struct {
		ModelTag    string            `json:"model-tag"`
		Name        string            `json:"offer-name"`
		Application string            `json:"application-name"`
		Description string            `json:"application-description"`
		Endpoints   map[string]string `json:"endpoints"`
		OwnerTag    string            `json:"owner-tag"`
	}
	// An alias other than the endpoint's own name would fail when a relation is registered.
	aliases := map[string]string{}
	for _, name := range spec.Endpoints {
		aliases[name] = name
	}
	params := func(s *session) any {
		return map[string][]newOffer{"Offers": {{
			ModelTag:    modelTag(spec.Model),
			Name:        spec.Name,
			Application: spec.Application,
			Description: spec.Description,
			Endpoints:   aliases,
			OwnerTag:    userTag(s.login.User),
		}}}
	}
	err := c.conns.sendBulk(ctx, offerChange(c.conns.modelName(spec.Model), "Offer", params), 1)[0]
	if kindOf(err) == state.AlreadyExists {
		err = &state.Fault{Kind: state.NotUpdatable, Message: err.Error()}
	}
	return c.fail(err, "offer %s", spec.Name)
}

// Grant raises users' access to an offer, and gives the outcome for each. A
// user who already has the level counts as done.
func (c *Controller) Grant(ctx context.Context, url juju.OfferURL, grants []juju.Grant) []error {
	changes := lists.Map(grants, func(grant juju.Grant) step.AccessChange { return step.AccessChange{Grant: grant} })
	return c.ChangeAccess(ctx, url, changes)
}

// ChangeAccess grants and revokes levels on an offer in one call, and gives the outcome of each.
func (c *Controller) ChangeAccess(ctx context.Context, url juju.OfferURL, changes []step.AccessChange) []error {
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
		return accessChange{userTag(change.User), action, change.Access.String(), url.Local()}
	})
	params := fixed(map[string][]accessChange{"changes": wire})
	errs := c.conns.sendBulk(ctx, offerChange(url.Model.Local(), "ModifyOfferAccess", params), len(changes))
	for i, err := range errs {
		switch {
		case err == nil:
		case strings.HasSuffix(err.Error(), "access or greater"):
			err = nil
		case strings.Contains(err.Error(), "unable to completely revoke"):
			err = &state.Fault{Kind: state.StillHeld, Message: err.Error()}
		}
		errs[i] = c.fail(err, "%s %s %s access to %s", wire[i].Action, changes[i].User, changes[i].Access, url.Local())
	}
	return errs
}

// RemoveOffer removes an offer that has no connection. It never forces.
func (c *Controller) RemoveOffer(ctx context.Context, url juju.OfferURL) error {
	params := fixed(map[string][]string{"offer-urls": {url.Local()}})
	err := c.conns.sendBulk(ctx, offerChange(url.Model.Local(), "DestroyOffers", params), 1)[0]
	return c.fail(err, "remove offer %s", url.Local())
}
