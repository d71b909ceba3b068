package check

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
)

func notPassed(findings []Finding) []Finding {
	return lists.Filter(findings, func(f Finding) bool { return f.Status != Pass })
}

func TestPlainSetupOnlyPasses(t *testing.T) {
	for _, stage := range []func(*world){func(*world) {}, func(w *world) { w.offer() }, func(w *world) { w.relate(state.Joined) }} {
		w := newWorld()
		stage(w)
		if findings := notPassed(Run(w.snapshot, w.plan(t))); len(findings) > 0 {
			t.Error(words(findings))
		}
	}
}

func TestConsumeOnlyUserIsNeverBlockedOrReassured(t *testing.T) {
	w := newWorld()
	w.consumeOnly()
	findings := notPassed(Run(w.snapshot, w.plan(t)))
	want := []finding.ID{"model-ready", "endpoint-limit", "secret-backend", "ingress", "workload-address"}
	if got := lists.Map(findings, func(f Finding) finding.ID { return f.ID }); !slices.Equal(lists.Distinct(got), want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for i, f := range findings {
		if f.Status != Unknown || !strings.Contains(f.Detail, "access to north:admin/store") || (f.SameAs == "") != (i == 0) {
			t.Error(words([]Finding{f}))
		}
	}
}

func TestWhatWasNotResolvedDoesNotPass(t *testing.T) {
	w := newWorld()
	w.till().Application.Name = "til"
	findings := Run(w.snapshot, w.plan(t))
	ran := lists.Filter(findings, func(f Finding) bool { return !f.Skipped })
	if verdicts(notPassed(ran)) != "fail" || !ofCheck(findings, "endpoint-match")[0].Skipped {
		t.Error(words(findings))
	}
}

func TestWaivers(t *testing.T) {
	id := []finding.ID{"secret-backend"}
	doomed := func(setup func(*world)) func(*world) {
		return func(w *world) {
			onKubernetes(w.store, "one", localAPI)
			w.kiosk()
			setup(w)
		}
	}
	testRules(t, "secret-backend", []rule{
		{"for the run", doomed(func(w *world) { w.request.Ignore = id }), "fail class ignored", nil},
		{"for the offer", doomed(func(w *world) { w.asked().Ignore = id }), "fail class ignored", nil},
		{"for one of two consumers", doomed(func(w *world) { w.till().Ignore = id }), "fail class", nil},
		{"for the only one with a step", doomed(func(w *world) {
			w.relate(state.Joined)
			w.asked().Consumers[1].Ignore = id
		}), "fail class ignored", nil},
	})
}

func TestRemovalRunsFewChecks(t *testing.T) {
	w := newWorld()
	w.hideNorth()
	w.relate(state.RelationError)
	w.goal = plan.Remove
	findings := Run(w.snapshot, w.plan(t))
	want := []finding.ID{"target", "access", "model-ready", "removal-impact"}
	if got := lists.Map(findings, func(f Finding) finding.ID { return f.ID }); !slices.Equal(got, want) || len(notPassed(findings)) > 0 {
		t.Error(words(findings))
	}
}

func TestForeignTextStaysText(t *testing.T) {
	w := newWorld()
	w.shop.Blocks.Value = []state.Block{{Kind: state.BlockAll, Message: "x\n+ offer forged\x1b[2J"}}
	w.south.Own.Config.Value.JujuProxy = state.Proxy{HTTP: "http://squid", NoProxy: "$(reboot)"}
	w.advertise("a.test\nreboot:17070")
	findings := Run(w.snapshot, w.plan(t))
	for _, f := range findings {
		if text := f.Subject + f.Detail + f.Why + strings.Join(f.FixLines(), ""); strings.ContainsAny(text, "\n\x1b") {
			t.Errorf("%s has a control character: %q", f.ID, text)
		}
	}
	if text := words(findings); !strings.Contains(text, " 'juju-no-proxy=$(reboot),") {
		t.Errorf("the fix is not quoted:\n%s", text)
	}
}

// fleet asks for one relation from each of many applications, spread over models.
// Those of every second model exist already.
func fleet(models, applications int) *world {
	w := newWorld()
	w.hideNorth()
	onKubernetes(w.store, "one", localAPI)
	w.request.FromManifest = true
	for m := range models {
		w.shop = w.model(w.south, fmt.Sprint("shop", m))
		for a := range applications {
			name := fmt.Sprint("till", a)
			deploy(w.shop, name, db)
			w.want(w.shop, name)
			if m%2 == 0 {
				w.consume()
				link(w.shop, state.Joined, name+":db", "ledger-db:database")
				w.connect(w.shop.UUID, state.Joined)
			}
		}
	}
	return w
}

func TestOneCauseIsOneFinding(t *testing.T) {
	w := fleet(20, 5)
	findings := Run(w.snapshot, w.plan(t))
	want := []finding.ID{"controller-service-type", "dns-reachability", "secret-backend", "workload-address"}
	if got := lists.Map(notPassed(findings), func(f Finding) finding.ID { return f.ID }); !slices.Equal(got, want) {
		t.Error(words(notPassed(findings)))
	}
	slices.Reverse(w.asked().Consumers)
	slices.Reverse(w.store.Details["ledger-db"].Value.Addresses)
	if again := Run(w.snapshot, w.plan(t)); !reflect.DeepEqual(findings, again) {
		t.Errorf("the order of the input changed the findings:\n%s", words(again))
	}
}

func BenchmarkRun(b *testing.B) {
	for _, shape := range [][2]int{{2000, 1}, {100, 20}, {2, 1000}} {
		b.Run(fmt.Sprintf("%d models of %d", shape[0], shape[1]), func(b *testing.B) {
			w := fleet(shape[0], shape[1])
			p := w.plan(b)
			for b.Loop() {
				Run(w.snapshot, p)
			}
		})
	}
}
