package topology

import (
	"fmt"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

const ann = "ann@example.test"

// offering is a model on a controller of that release, whose superuser admin is the operator, and its one offer.
func offering(t *testing.T, release string, grants ...juju.Grant) (*Model, *state.Offer) {
	t.Helper()
	c := Named("north")
	c.User, c.Superuser, c.JAAS = "admin", true, release == "jaas"
	c.Version, _ = juju.ParseVersion(release)
	c.Users = map[string]state.Fact[state.User]{
		"bob": state.Know(state.User{}), ann: state.Know(state.User{}), "root": state.Know(state.User{Superuser: true}),
		"off": state.Know(state.User{Disabled: true}), "boss": state.Know(state.User{OwnModelAccess: state.Know(juju.ModelNone)}),
		"gone": state.Missing[state.User](&state.Fault{Kind: state.NotFound, Message: "no such user"}),
	}
	read := state.Model{Members: state.Know(map[string]juju.ModelAccess{"boss": juju.ModelAdmin})}
	offer := &state.Offer{Admin: true, Users: grants, Connections: state.Know[[]state.Connection](nil)}
	return newModel(read, c), offer
}

func consume(users ...string) []juju.Grant {
	return lists.Map(users, func(user string) juju.Grant { return juju.Grant{User: user, Access: juju.OfferConsume} })
}

func TestWhoMayConsumeAndWhoseRelationsLast(t *testing.T) {
	var crowd []juju.Grant
	for i := range jaasUserLimit {
		crowd = append(crowd, consume(fmt.Sprintf("user%d@example.test", i))...)
	}
	for _, c := range []struct {
		name, release, user string
		grants              []juju.Grant
		right               Right
		renewal             RenewalOutcome
		grantKnown          bool
	}{
		{"a grant", "3.6.14", "bob", consume("bob"), RightGrant, Renewed, true},
		{"no grant", "3.1.8", "bob", nil, RightNone, GrantLost, true},
		{"no grant, and the controller model's admins unread", "3.6.14", "bob", nil, RightNone, RenewalUnknown, true},
		{"a superuser", "3.6.14", "root", nil, RightSuperuser, Renewed, true},
		{"a model's admin before 3.2", "3.1.8", "boss", nil, RightModelAdmin, Renewed, true},
		{"a model's admin since", "3.6.14", "boss", nil, RightModelAdmin, GrantLost, true},
		{"a disabled user", "3.6.14", "off", consume("off"), RightNone, UserDisabled, true},
		{"a removed user", "3.6.14", "gone", nil, RightNone, UserRemoved, true},
		{"everyone", "3.6.14", ann, consume(juju.Everyone), RightEveryone, Renewed, true},
		{"everyone is no local user", "3.1.8", "bob", consume(juju.Everyone), RightNone, GrantLost, true},
		{"Juju 4 hides everyone", "4.0.14", ann, nil, RightUnknown, RenewalUnknown, true},
		{"Juju 4 hides a disabled user", "4.0.14", "off", nil, RightNone, UserDisabled, false},
		{"JAAS lists effective rights", "jaas", ann, nil, RightNone, GrantProbablyLost, true},
		{"JAAS may cut a long list", "jaas", ann, crowd, RightUnknown, RenewalUnknown, false},
	} {
		model, offer := offering(t, c.release, c.grants...)
		access := model.AccessTo(offer, c.user)
		right, _ := model.ConsumeRight(offer, c.user)
		renewal := access.Renewal(RenewalSigns{}).Outcome
		if right != c.right || renewal != c.renewal || access.Grant.Known() != c.grantKnown {
			t.Errorf("%s: right %s, renewal %d, grant known %t", c.name, right, renewal, access.Grant.Known())
		}
	}
}
