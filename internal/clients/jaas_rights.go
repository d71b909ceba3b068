package clients

// An offer's users on JAAS are effective rights, in a list that may be cut short. JIMM's own facade says more.

import (
	"context"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
)

// wireTuple says that a user or a group has a relation to a target.
type wireTuple struct {
	Object   text `json:"object"`
	Relation text `json:"relation"`
	Target   text `json:"target_object"`
}

type tupleQuery struct {
	Tuple wireTuple `json:"tuple"`
	Token string    `json:"continuation_token,omitempty"`
}

func (c *Controller) completeUsersOnJAAS(ctx context.Context, offers []state.Offer) error {
	login, err := c.conns.login(ctx)
	if err != nil || !login.JAAS {
		return err
	}
	for i := range offers {
		c.askAboutUnlistedConsumers(ctx, &offers[i], login.User)
	}
	return ctx.Err()
}

// askAboutUnlistedConsumers asks about each user who is behind a connection and not listed as able to consume, if JAAS
// lets the operator ask. The operator is left out: that answer counts
// the groups of their identity provider, which a renewal does not.
func (c *Controller) askAboutUnlistedConsumers(ctx context.Context, offer *state.Offer, operator string) {
	users := lists.Map(offer.Connections.Value, func(c state.Connection) string { return c.User })
	for _, user := range lists.Set(users) {
		listed := offer.ListedAccess(user) >= juju.OfferConsume
		if listed || !juju.IsExternalUser(user) || juju.SameUser(user, operator) {
			continue
		}
		tuple := wireTuple{text(userTag(user)), text(juju.OfferConsume.JAASRelation()), text(offer.URL.JAASTag())}
		answer, err := read[struct {
			Allowed bool `json:"allowed"`
		}](ctx, c.conns, "", "JIMM", "CheckRelation", tupleQuery{Tuple: tuple})
		if err != nil {
			return
		}
		if answer.Allowed {
			offer.Users = manifest.HighestGrants(append(offer.Users, juju.Grant{User: user, Access: juju.OfferConsume}))
		} else {
			offer.Denied = append(offer.Denied, user)
		}
	}
}

// StoredGrants lists the grants on an offer that JAAS holds in users' own names. Only its admins may ask.
func (c *Controller) StoredGrants(ctx context.Context, url juju.OfferURL) ([]juju.Grant, error) {
	var grants []juju.Grant
	query := tupleQuery{Tuple: wireTuple{Target: text(url.JAASTag())}}
	for {
		page, err := read[struct {
			Tuples []wireTuple `json:"tuples"`
			Token  string      `json:"continuation_token"`
		}](ctx, c.conns, "", "JIMM", "ListRelationshipTuples", query)
		if err != nil {
			return nil, c.fail(err, "list the stored grants of %s", url.Local())
		}
		for _, tuple := range page.Tuples {
			user, isUser := strings.CutPrefix(string(tuple.Object), "user-")
			for level := juju.OfferRead; isUser && level <= juju.OfferAdmin; level++ {
				if string(tuple.Relation) == level.JAASRelation() {
					grants = append(grants, juju.Grant{User: user, Access: level})
				}
			}
		}
		if page.Token == "" || page.Token == query.Token {
			return manifest.HighestGrants(grants), nil
		}
		query.Token = page.Token
	}
}
