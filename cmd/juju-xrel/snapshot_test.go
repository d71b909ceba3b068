package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/snapshot"
	"juju-xrel/internal/state"
)

// offline leaves a command no store and no dialler that works.
func offline(sys *system) {
	sys.getenv = func(string) string { return "" }
	unplugged := errors.New("there is no network")
	sys.network.Dial = func(context.Context, string, string) (net.Conn, error) { return nil, unplugged }
	sys.network.LookupHost = func(context.Context, string) ([]string, error) { return nil, unplugged }
}

// snapshotDate is the one line by which a report from a snapshot differs from a live one.
var snapshotDate = regexp.MustCompile(`(?m)^(  "as-of": |as-of: |(// |%% |# )?As of the snapshot of ).*\n`)

func undated(report string) string { return snapshotDate.ReplaceAllString(report, "") }

// requireSameFrom runs a command live and from snapshot.json. run is the rig's.
func requireSameFrom(t stopper, run func(func(*system), string) result, line string) {
	t.Helper()
	live, replayed := run(nil, line), run(offline, line+" --from snapshot.json")
	replayed.stdout = undated(replayed.stdout)
	if live.code == replayed.code && live.stdout == replayed.stdout {
		return
	}
	liveLines, replayedLines := strings.Split(live.stdout, "\n"), strings.Split(replayed.stdout, "\n")
	only := func(a, b []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(a), func(l string) bool { return slices.Contains(b, l) }), "\n")
	}
	t.Fatalf("%s: exit %d live, %d from the file\n--- only live\n%s\n--- only from the file\n%s\n%s",
		line, live.code, replayed.code, only(liveLines, replayedLines), only(replayedLines, liveLines), replayed.stderr)
}

func (r *rig) runner(t stopper) func(func(*system), string) result {
	return func(adjust func(*system), line string) result {
		got, err := r.run(context.Background(), adjust, strings.Fields(line)...)
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		return got
	}
}

func TestPropertyFromEqualsLive(t *testing.T) {
	forEstates(t, 2, func(t *rapid.T, e drawnEstate, start func(string) trial, met reach) {
		r := start(e.scenario(false))
		fault := rapid.SampledFrom([]string{"none", "hook", "cut"}).Draw(t, "fault")
		switch {
		case fault == "hook":
			r.FailHook(e.Consuming+":shop.till", "db-relation-changed")
		case fault == "cut" && e.Consuming != "north":
			r.Cut("south", "north")
		}
		r.given(e.manifest(t, false), exitOK, "snapshot -o snapshot.json")
		r.requireNoChange("snapshot")
		scopes := []string{"", "north", "north:store", e.Consuming + ":shop", e.Offers[0].url()}
		scope := rapid.SampledFrom(scopes).Draw(t, "scope")
		lines := []string{"status " + scope, "doctor " + scope, "offers " + scope, "export " + scope, "plan -f manifest.yaml"}
		for _, line := range lines {
			met.note(strings.Fields(line)[0], false)
		}
		for _, line := range rapid.Permutation(lines).Draw(t, "commands")[:2] {
			met.note(strings.Fields(line)[0], true)
			requireSameFrom(t, r.runner(t), line+" --format json")
		}
		met.note("the whole store", scope == "")
		met.note("a failed hook", fault == "hook")
	})
}

func TestFromEqualsLiveInTheDefaultSandbox(t *testing.T) {
	t.Parallel()
	r := defaultRig(t)
	r.xrel(t, exitOK, "snapshot --probe -o snapshot.json")
	for _, line := range []string{
		"status", "export", "doctor", "doctor --all-pairs --probe", "doctor lxd", "offers", "offers --for lxd:shop.till",
		"doctor --migrate maas:web --to lxd",
		"plan maas:db.postgresql:database lxd:bench.sysbench --grant bob",
		"plan microk8s:db.postgresql-k8s:database lxd:bench.sysbench",
		"plan microk8s:db.postgresql-k8s:database lxd:bench.sysbench --probe",
		"plan maas:web.backend lxd:*.frontend",
		"plan maas:web.ledger lxd:shop.till --remove --offers",
		"plan maas:web.ledger lxd:shp.till",
	} {
		requireSameFrom(t, r.runner(t), line+" --format json")
	}
}

func TestPropertySnapshotHoldsNoSecret(t *testing.T) {
	t.Parallel()
	const scenario = `
controllers:
  east: {cloud: microk8s}
  north:
    users: {bob: {password: Vq83kd0PLx}}
    models:
      store:
        applications: {ledger-db: {status: blocked, message: "bob cannot log in with Vq83kd0PLx"}}
        offers: {ledger: "ledger-db:database"}
  south:
    models:
      shop:
        applications: {till: }
        saas: {ledger: "north:store.ledger"}
        relations: ["till:db ledger"]
`
	r := newRig(t, scenario)
	id := regexp.MustCompile(`"relation-id": (\d+)`).FindStringSubmatch(r.xrel(t, exitOK, "snapshot north").stdout)[1]
	forms := []string{"%s", "use %s now", "password=%s", "(%s).", "postgres://app:%s@db.test/app", "https://x.test/?t=%s"}
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.SampledFrom(r.Secrets()).Draw(t, "secret")
		message := fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), secret)
		proxy := fmt.Sprintf("juju-https-proxy=http://bob:%s@squid.test:3128/?key=%[1]s", secret)
		for _, args := range [][]string{
			{"model-config", "-m", "south:shop", proxy},
			{"model-config", "-m", "south:controller", proxy},
			{"disable-command", "-m", "north:store", "--", "destroy-model", message}, // a random secret may begin with -
			{"suspend-relation", "-m", "north:store", id, "--message", message},
		} {
			if got := r.juju(t.Context(), args...); got.code != exitOK {
				t.Fatalf("juju %v: %s", args, got)
			}
		}
		scope := rapid.SampledFrom([]string{"", "north:store.ledger"}).Draw(t, "scope")
		// The rig fails a run whose output holds any of the sandbox's secrets.
		got := r.runner(t)(nil, "snapshot "+scope)
		if scope == "" && (!strings.Contains(got.stdout, "squid.test") || !strings.Contains(got.stdout, "suspend")) {
			t.Fatalf("the snapshot lacks the proxy or the suspension: %s", got)
		}
		r.juju(t.Context(), "resume-relation", "-m", "north:store", id)
	})
}

func TestFrozenSnapshotStillAnswers(t *testing.T) {
	r := newRig(t, "controllers: {unused: }")
	file, err := filepath.Abs(filepath.Join(checkout, "testdata/formats/snapshot-v1.json"))
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"status --format prometheus": "juju_xrel_last_run_timestamp_seconds 1798209184",
		"status":                     "3 cross-model relations: 1 error, 1 suspended, 1 ok.",
		"plan maas:db.postgresql:database lxd:bench.sysbench --format json": `"action": "relate"`,
	} {
		got, err := r.run(t.Context(), offline, append(strings.Fields(line), "--from", file)...)
		if err != nil || got.code != exitOK || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: %v\n%s", line, err, got)
		}
	}
}

// fleetEstate has one offer, and perModel healthy relations to it in each of as many models as that takes.
func fleetEstate(relations, perModel int) state.Estate {
	login := func(uuid juju.UUID) state.Login {
		return state.Login{UUID: uuid, User: "admin", Superuser: true, Version: juju.Version{Major: 3, Minor: 6, Patch: 14}}
	}
	newModel := func(controller, name string) state.Model {
		model := state.Model{Listed: true, Config: state.Know(state.ModelConfig{})}
		model.Ref, model.UUID = juju.ModelRef{Controller: controller, Owner: "admin", Name: name}, juju.UUID("uuid-of-"+name)
		model.Access, model.Offers = juju.ModelAdmin, state.Know[[]state.Offer](nil)
		model.Status = state.Know(state.Status{Applications: map[string]state.Application{}, SAAS: map[string]state.SAAS{}})
		model.Charms = map[string]state.Fact[state.Charm]{}
		return model
	}
	deploy := func(model state.Model, name string, n int, endpoints ...state.Endpoint) netip.Addr {
		address, active := netip.AddrFrom4([4]byte{10, 0, byte(n >> 8), byte(n)}), state.Workload{Status: "active"}
		model.Status.Value.Applications[name] = state.Application{
			Name: name, Charm: "ch:amd64/jammy/agent-1", Workload: active,
			Units: []state.Unit{{Name: name + "/0", Address: address.String(), Workload: active}},
		}
		model.Charms[name] = state.Know(state.Charm{Endpoints: endpoints})
		return address
	}
	served := state.Endpoint{Name: "web", Role: state.Provider, Interface: "http"}
	declared := []state.Endpoint{{Name: "backend", Role: state.Requirer, Interface: "http"}}
	for _, name := range []string{"certificates", "juju-info", "logging", "tracing"} {
		declared = append(declared, state.Endpoint{Name: name, Role: state.Requirer, Interface: name})
	}
	offering := newModel("north", "hub")
	deploy(offering, "server", 0, served)
	offer := state.Offer{URL: juju.OfferURL{Model: offering.Ref, Name: "server"}, Application: "server", Admin: true}
	offer.Endpoints, offer.Connections = []state.Endpoint{served}, state.Know[[]state.Connection](nil)
	south := state.Controller{Name: "south", Login: login("south"), Hosted: map[state.ModelKey]state.Model{}}
	south.Models.Read = state.Complete
	for start := 0; start < relations; start += perModel {
		model := newModel("south", fmt.Sprintf("shop%d", start))
		model.Status.Value.SAAS["server"] = state.SAAS{
			Name: "server", URL: offer.URL, Endpoints: offer.Endpoints, Status: "active",
		}
		for n := start; n < start+perModel; n++ {
			name := fmt.Sprintf("agent%d", n)
			address := deploy(model, name, n, declared...)
			model.Status.Value.Relations = append(model.Status.Value.Relations, state.Relation{
				ID: n, Interface: "http", Status: state.Joined,
				Ends: []state.RelationEnd{{Application: name, Endpoint: "backend"}, {Application: "server", Endpoint: "web"}},
			})
			offer.Connections.Value = append(offer.Connections.Value, state.Connection{
				Model: model.UUID, RelationID: n, User: "admin", Endpoint: "web", Status: state.Joined,
				Ingress: []netip.Prefix{netip.PrefixFrom(address, 32)},
			})
		}
		south.Hosted[model.Key()], south.Models.Value = model, append(south.Models.Value, model.ModelSummary)
	}
	offering.Offers.Value, offering.Status.Value.Offers = []state.Offer{offer}, map[string]int{"server": relations}
	north := state.Controller{Name: "north", Login: login("north")}
	north.Hosted = map[state.ModelKey]state.Model{offering.Key(): offering}
	north.Models = state.Know([]state.ModelSummary{offering.ModelSummary})
	return state.Estate{
		Time:        time.Now(),
		Store:       map[string]juju.UUID{"north": "north", "south": "south"},
		Controllers: map[juju.UUID]state.Controller{"north": north, "south": south},
	}
}

// BenchmarkStatusFrom runs the whole command. With XREL_KEEP_SNAPSHOTS set to a directory, it leaves its files there.
func BenchmarkStatusFrom(b *testing.B) {
	dir := cmp.Or(os.Getenv("XREL_KEEP_SNAPSHOTS"), b.TempDir())
	scopes := []juju.Scope{{Model: juju.ModelRef{Controller: "north"}}, {Model: juju.ModelRef{Controller: "south"}}}
	for _, size := range [][2]int{{1000, 4}, {10000, 4}, {1000, 1000}, {10000, 10000}} {
		name := fmt.Sprintf("%d-in-%d-models", size[0], size[0]/size[1])
		b.Run(name, func(b *testing.B) {
			content, err := snapshot.Of(fleetEstate(size[0], size[1]), scopes, "benchmark").Encode()
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, name+".json"), content, 0o600)
			}
			if err != nil {
				b.Fatal(err)
			}
			sys := system{stdout: io.Discard, stderr: os.Stderr, dir: dir, clock: clock.Wall{}}
			offline(&sys)
			args := []string{"status", "--exit-code", "--from", name + ".json"}
			b.ReportAllocs()
			for b.Loop() {
				if code := run(b.Context(), sys, args); code != exitOK {
					b.Fatalf("exit %d", code)
				}
			}
		})
	}
}
