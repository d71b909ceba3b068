package state

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"juju-xrel/internal/juju"
)

func TestAFactSaysHowMuchWasRead(t *testing.T) {
	denied := fmt.Errorf("on north: %w", &Fault{Kind: PermissionDenied, Message: "no access"})
	for summary, test := range map[string]struct {
		fact   Fact[int]
		read   Completeness
		value  int
		failed bool
		why    string
	}{
		"never asked":           {Fact[int]{}, Unread, 0, false, "not read"},
		"missing for no reason": {Missing[int](nil), Unread, 0, false, "not read"},
		"answered":              {Read(7, nil), Complete, 7, false, "not read"},
		"answered in part":      {Read(7, Incomplete{Fault{Message: "cut short"}}), Partial, 7, false, "cut short"},
		"an excerpt":            {Excerpt(7, "the rest"), Partial, 7, false, "the snapshot does not hold the rest"},
		"denied, and wrapped":   {Read(7, denied), Denied, 0, true, "on north: no access"},
		"failed":                {Read(7, errors.New("boom")), Failed, 0, true, "boom"},
	} {
		fact := test.fact
		if fact.Read != test.read || fact.Value != test.value || (fact.Err() != nil) != test.failed {
			t.Errorf("%s: %+v, with the error %v", summary, fact, fact.Err())
		}
		if !fact.Complete() && fact.Why() != test.why {
			t.Errorf("%s: the reason is %q", summary, fact.Why())
		}
		if again := Read(fact.Outcome()); fact.Read != Unread && again != fact {
			t.Errorf("%s: its outcome is read as %+v", summary, again)
		}
	}
}

func TestAModelMayHaveLeftAControllerThatCouldNotSay(t *testing.T) {
	failed := func(kind FaultKind) Fact[Destination] { return Missing[Destination](&Fault{Kind: kind, Message: "no"}) }
	for summary, test := range map[string]struct {
		redirect Fact[Destination]
		want     bool
	}{
		"redirected":            {Know(Destination{Name: "south"}), true},
		"no answer":             {failed(Unreachable), true},
		"refused":               {failed(PermissionDenied), true},
		"not redirected":        {failed(NotFound), false},
		"not asked":             {Fact[Destination]{}, false},
		"not asked in the file": {failed(NotInSnapshot), false},
	} {
		if got := MayHaveLeft(test.redirect); got != test.want {
			t.Errorf("%s: %v", summary, got)
		}
	}
}

func TestAHostIsClassedByItsSpelling(t *testing.T) {
	for address, want := range map[string]AddressClass{
		"10.152.183.1:17070":             Ordinary,
		"[2001:db8::1]:17070":            Ordinary,
		"juju.example.com.":              Ordinary,
		"svc.example.com":                Ordinary,
		"127.0.0.1:17070":                Loopback,
		"[::ffff:127.0.0.1]":             Loopback,
		"0.0.0.0":                        Loopback,
		"Juju.Localhost":                 Loopback,
		"controller-service.north.svc":   ClusterName,
		"db.shop.svc.cluster.local:5432": ClusterName,
		"db.shop.svc.cluster.corp":       ClusterName,
		"juju-0:17070":                   Unqualified,
	} {
		if got := ClassOfHost(HostOf(address)); got != want {
			t.Errorf("%s is classed as %s, not as %s", address, got, want)
		}
	}
}

func TestOnlyExternalUsersAreListedWithWhatEveryoneHas(t *testing.T) {
	offer := Offer{Users: []juju.Grant{
		{User: "alice", Access: juju.OfferAdmin},
		{User: "bob@example.com", Access: juju.OfferRead},
		{User: juju.Everyone, Access: juju.OfferConsume},
	}}
	for user, want := range map[string]juju.OfferAccess{
		"Alice@local":       juju.OfferAdmin,
		"bob@example.com":   juju.OfferConsume,
		"carol@example.com": juju.OfferConsume,
		"carol":             juju.OfferNone,
	} {
		if got := offer.ListedAccess(user); got != want {
			t.Errorf("%s has %s, not %s", user, got, want)
		}
	}
}

func TestUnitsAreKeptOnlyNextToACrossModelRelation(t *testing.T) {
	relation := func(applications ...string) (r Relation) {
		for _, name := range applications {
			r.Ends = append(r.Ends, RelationEnd{Application: name, Endpoint: "db"})
		}
		return r
	}
	status := Status{
		SAAS: map[string]SAAS{"ledger": {Name: "ledger"}},
		Relations: []Relation{
			relation("till", "ledger"), relation("till", "cache"), relation("cache"),
			relation("api", "proxy"), relation("proxy", "dns"),
		},
	}
	got := slices.Sorted(maps.Keys(status.TakingPart([]string{"api"})))
	if want := []string{"api", "proxy", "till"}; !slices.Equal(got, want) {
		t.Errorf("%v take part, not %v", got, want)
	}
}
