package check

import (
	"reflect"
	"slices"
	"testing"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/state"
)

func TestTheChecksDeclareWhatIsRead(t *testing.T) {
	if got := Reads(Additions); got != state.AllKinds {
		t.Errorf("no check of additions asks for the kinds %b", state.AllKinds&^got)
	}
	if got, want := Reads(Removals), state.KindBlocks|state.KindModelConfig; got != want {
		t.Errorf("a removal reads the kinds %b, want %b", got, want)
	}
}

// forgetAllBut leaves every kind of fact unread that is not among kinds.
func (w *world) forgetAllBut(kinds state.Kind) {
	forget := func(kind state.Kind, facts ...any) {
		for _, fact := range facts {
			if !kinds.Has(kind) {
				reflect.ValueOf(fact).Elem().SetZero()
			}
		}
	}
	for _, c := range w.snapshot.Controllers {
		forget(state.KindUsers, &c.Users)
		forget(state.KindSecretBackends, &c.SecretBackends)
		forget(state.KindClouds, &c.Clouds)
		forget(state.KindAddresses, &c.Config, &c.APIInfo, &c.Tunnel.Service, &c.Dials)
		forget(state.KindRecords, &c.Records)
	}
	for _, m := range w.snapshot.Models {
		if m.IsController {
			forget(state.KindControllerProxy, &m.Config)
			continue
		}
		forget(state.KindModelConfig, &m.Config)
		forget(state.KindBlocks, &m.Blocks)
		forget(state.KindCharms, &m.Charms)
		forget(state.KindRelationData|state.KindSharedSecrets, &m.Received, &m.Bags)
		forget(state.KindUsers, &m.Members)
		forget(state.KindSecretBackends, &m.SecretBackend)
		forget(state.KindIngress, &m.IngressAllow)
		forget(state.KindAddresses, &m.Details)
	}
}

// holdToDeclaredFacts fails if a check says anything else once the facts that it does not declare are gone.
// Every case of every check goes through it.
func holdToDeclaredFacts(t *testing.T, w *world, id finding.ID) {
	t.Helper()
	all := All()
	c := all[slices.IndexFunc(all, func(c Check) bool { return c.ID == id })]
	in := newInput(w.snapshot, w.plan(t))
	withAll := words(runChecks(in, c))
	w.forgetAllBut(c.readsFor(in.parts))
	if got := words(runChecks(in, c)); got != withAll {
		t.Errorf("%s uses a kind of fact that it does not declare. With only those that it does:\n%s", id, got)
	}
}
