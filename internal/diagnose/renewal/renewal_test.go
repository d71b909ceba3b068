package renewal

import (
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// newOffer gives north's store.db as its admin reads it. bob is an enabled user with no grant on it.
func newOffer() Offer {
	c := topology.Named("north")
	c.Login = state.Login{UUID: "north", User: "admin", Superuser: true, Version: juju.Version{Major: 3, Minor: 6, Patch: 14}}
	c.Users = map[string]state.Fact[state.User]{"bob": enabled, "carol": enabled}
	m := &topology.Model{Controller: c}
	m.Ref, m.Access = juju.ModelRef{Controller: "north", Owner: "admin", Name: "store"}, juju.ModelAdmin
	m.Members = state.Know(map[string]juju.ModelAccess{"admin": juju.ModelAdmin})
	m.Offers = state.Know([]state.Offer{{
		URL: m.Ref.Offer("db"), Admin: true, Connections: state.Know([]state.Connection{}),
		Users: []juju.Grant{{User: "admin", Access: juju.OfferAdmin}},
	}})
	return Offer{Model: m, URL: m.Ref.Offer("db")}
}

var enabled = state.Know(state.User{OwnModelAccess: state.Know(juju.ModelNone)})

func grant(o Offer) {
	o.existing().Users = append(o.existing().Users, juju.Grant{User: "bob", Access: juju.OfferConsume})
}

func account(user state.Fact[state.User]) func(Offer) {
	return func(o Offer) { o.Model.Controller.Users["bob"] = user }
}

var disable = account(state.Know(state.User{Disabled: true}))

func connect(o Offer, user string, status state.RelationStatus) state.Connection {
	connections := &o.existing().Connections.Value
	*connections = append(*connections, state.Connection{RelationID: 7 + len(*connections), User: user, Status: status})
	return (*connections)[len(*connections)-1]
}

// pasted lists the lines of some fixes that pasting them would run.
func pasted(fixes []command.Fix) []string {
	return lists.Filter(command.Lines(fixes...), func(line string) bool { return !strings.HasPrefix(line, "#") })
}

func TestJudge(t *testing.T) {
	const repair = "juju-xrel repair north:admin/store.db --allow grant"
	for _, c := range []struct {
		summary string
		setup   func(Offer)
		signs   topology.RenewalSigns
		// want is the start of the status and the detail, and is empty for no finding.
		want   string
		pastes []string
	}{
		{summary: "a grant", setup: grant},
		{
			summary: "a grant that the plan gives", setup: func(Offer) {},
			signs: topology.RenewalSigns{Granting: []juju.Grant{{User: "bob", Access: juju.OfferConsume}}},
		},
		{summary: "a superuser", setup: account(state.Know(state.User{Superuser: true}))},
		{
			summary: "no grant", setup: func(Offer) {},
			want: "fail: bob consumed offer db and no longer has", pastes: []string{repair + " -y"},
		},
		{
			summary: "the repair would let another user in too, so it asks",
			setup:   func(o Offer) { connect(o, "carol", state.Joined) },
			want:    "fail: bob consumed offer db and no longer has", pastes: []string{repair},
		},
		{
			summary: "disabled", setup: disable,
			want: "fail: user bob is disabled", pastes: []string{"juju enable-user -c north bob"},
		},
		{
			summary: "removed", setup: account(state.Missing[state.User](&state.Fault{Kind: state.NotFound, Message: "gone"})),
			want: "fail: bob consumed offer db and has been removed",
		},
		{
			summary: "grants that are not shown", setup: func(o Offer) { o.existing().Admin = false },
			want: "unknown: cannot tell whether bob",
		},
		{
			summary: "a refusal settles that", setup: func(o Offer) { o.existing().Admin = false },
			signs: topology.RenewalSigns{Refused: true},
			want:  "fail: bob consumed offer db and no longer has", pastes: []string{repair + " -y"},
		},
		{
			summary: "a local user on JAAS has an identity to fill in",
			setup:   func(o Offer) { o.Model.Controller.JAAS = true },
			signs:   topology.RenewalSigns{Refused: true},
			want:    "fail: bob consumed offer db before its model moved into JAAS",
		},
	} {
		offer := newOffer()
		c.setup(offer)
		f, found := offer.Judge("bob", c.signs)
		got := f.Status.String() + ": " + f.Detail
		if found != (c.want != "") || !strings.HasPrefix(got, c.want) || !slices.Equal(pasted(f.Fixes), c.pastes) {
			t.Errorf("%s: got %s\n%s", c.summary, got, strings.Join(f.FixLines(), "\n"))
		}
	}
}

func TestARelationIsResumedOnlyOnceItsUserMayConsume(t *testing.T) {
	const repair = "juju-xrel repair north:admin/store.db --allow "
	for _, c := range []struct {
		summary string
		setup   func(Offer)
		want    string
	}{
		{"the user has a grant", grant, repair + "resume -y"},
		{"the user has lost it", func(Offer) {}, repair + "grant,resume -y"},
		{"the user is disabled", disable, "juju enable-user -c north bob"},
		{"the repair would resume another too, so it asks", func(o Offer) {
			grant(o)
			connect(o, "bob", state.Suspended)
		}, repair + "resume"},
	} {
		offer := newOffer()
		c.setup(offer)
		fixes := offer.ResumeUnseenFixes(connect(offer, "bob", state.Suspended))
		if !slices.Equal(pasted(fixes), []string{c.want}) {
			t.Errorf("%s: want just %q, and got:\n%s", c.summary, c.want, strings.Join(command.Lines(fixes...), "\n"))
		}
	}
}

func TestRegrantFix(t *testing.T) {
	grantTo := func(user string) string { return "juju grant -c north " + user + " consume admin/store.db" }
	for _, c := range []struct{ users, want []string }{
		{nil, []string{grantTo("admin")}},
		{[]string{"carol", "bob", "carol"}, []string{grantTo("bob"), grantTo("carol")}},
	} {
		fix := RegrantFix(newOffer().URL, c.users, "admin")
		if got := pasted([]command.Fix{fix}); !slices.Equal(got, c.want) || fix.Risk != command.GivesAccess {
			t.Errorf("for %q: got %q, with the risk %s", c.users, got, fix.Risk)
		}
	}
}
