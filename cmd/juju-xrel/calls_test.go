package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/sandbox"
	"juju-xrel/test/fleet"
)

// fleetRig starts a fleet, whose manifest is fleet.yaml. The many calls are
// not held to the schemas, since other tests do that.
func fleetRig(t *testing.T, f fleet.Fleet) *rig {
	t.Helper()
	r, err := startRig(f.Scenario(), t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	if err := os.WriteFile(filepath.Join(r.dir, "fleet.yaml"), []byte(f.Manifest()), 0o600); err != nil {
		t.Fatal(err)
	}
	return r
}

// handshakeTrips come before the first wave: TCP, TLS and WebSocket.
const handshakeTrips = 3

func planWaves(f fleet.Fleet) []wave {
	models := f.Models + 1
	// Each controller has one connection, and so has the consuming one's own model.
	connections := models + 3
	waves := []wave{
		{dial: connections, "Admin.Login": connections},
		{
			"Controller.ControllerConfig": 2, "ModelManager.ListModelSummaries": 2,
			"ApplicationOffers.ListApplicationOffers": 1,
			// Whether the offering model has left the consuming controller, which would then write a record.
			"ModelManager.ModelInfo": 1,

			"Client.FullStatus": models, "Block.List": models, "ModelConfig.ModelGet": models + 1,
			dial: 1, // the advertised address, whose TCP and TLS take this round trip and the next
		},
		{
			"Charms.CharmInfo": 2 * f.Offers, "Cloud.Cloud": 2,
			// The consuming controller's record of the offering one, and that one's own addresses.
			"Controller.ControllerAPIInfoForModels": 2,
			"SecretBackends.ListSecretBackends":     1, "ModelManager.ModelInfo": 1, "UserManager.UserInfo": 1,
		},
	}
	if f.Related {
		waves[2]["ApplicationOffers.GetConsumeDetails"] = 1
		waves[2]["Application.UnitsInfo"] = f.Models + 1
	}
	return waves
}

func applyWaves(f fleet.Fleet) []wave {
	return slices.Concat(planWaves(f), []wave{
		{"ApplicationOffers.ListApplicationOffers": 1}, // the look before an offer is written
		{"ApplicationOffers.Offer": 1},
		{"ApplicationOffers.ModifyOfferAccess": 1, "ApplicationOffers.GetConsumeDetails": f.Offers},
		{"Application.Consume": f.Models},
		{"Client.FullStatus": f.Models, "ApplicationOffers.ListApplicationOffers": 1},
	}, slices.Repeat([]wave{{"Application.AddRelation": f.Models}}, f.Offers))
}

func statusWaves(f fleet.Fleet) []wave {
	models := f.Models + 3
	return []wave{
		{dial: models + 2, "Admin.Login": models + 2},
		{"ModelManager.ListModelSummaries": 2, "Client.FullStatus": models, "ModelConfig.ModelGet": models},
		{"ApplicationOffers.ListApplicationOffers": 2},
		{"Application.UnitsInfo": f.Models + 1}, // the addresses that the relations carry
	}
}

func TestCallsAndRoundTrips(t *testing.T) {
	t.Parallel()
	one, many := fleet.Fleet{Offers: 1, Models: 1}, fleet.Fleet{Offers: 4, Models: 50}
	const plan, apply, rerun = "plan -f fleet.yaml", "apply -y --wait 0 -f fleet.yaml", "apply -f fleet.yaml"
	type cost struct{ trips, connections, logins, calls int }
	for _, test := range []struct {
		line  string
		fleet fleet.Fleet
		waves func(fleet.Fleet) []wave
		want  cost
	}{
		{plan, one, planWaves, cost{6, 5, 5, 22}},
		{apply, one, applyWaves, cost{12, 5, 5, 30}},
		{rerun, one.InPlace(), planWaves, cost{6, 5, 5, 25}},
		{"status", one.InPlace(), statusWaves, cost{7, 6, 6, 14}},
		{plan, many, planWaves, cost{6, 54, 54, 175}},
		{apply, many, applyWaves, cost{15, 54, 54, 483}},
		{rerun, many.InPlace(), planWaves, cost{6, 54, 54, 227}},
		{"status", many.InPlace(), statusWaves, cost{7, 55, 55, 161}},
	} {
		t.Run(fmt.Sprint(test.line, " ", test.fleet.Size()), func(t *testing.T) {
			t.Parallel()
			r, waves := fleetRig(t, test.fleet), test.waves(test.fleet)
			r.inLockstep(t, waves, strings.Fields(test.line)...)
			got := cost{trips: handshakeTrips + len(waves)}
			for _, stats := range r.Stats() {
				got.connections, got.logins = got.connections+stats.Connections, got.logins+stats.Logins
			}
			got.calls = r.countCalls(isWork)
			if got != test.want {
				t.Errorf("it costs %+v, want %+v", got, test.want)
			}
		})
	}
}

func isWork(call sandbox.Call) bool { return call.Facade != "Admin" && call.Facade != "Pinger" }

func (r *rig) countCalls(counts func(sandbox.Call) bool) int {
	return len(lists.Filter(r.Calls(), counts))
}

// These are the other shapes that make bench times. Their waits pass on the virtual clock, so their polls are exact.
func TestConnectionsCallsAndPolls(t *testing.T) {
	t.Parallel()
	const plan, apply, remove = "plan -f fleet.yaml", "apply -y -f fleet.yaml", "remove -y --offers -f fleet.yaml"
	one, many := fleet.Fleet{Offers: 1, Models: 1}, fleet.Fleet{Offers: 4, Models: 20}
	crowded := fleet.Fleet{Offers: 100, Models: 1}.InPlace()
	slow := func(f fleet.Fleet) fleet.Fleet {
		f.WorksAfter = time.Second
		return f
	}
	// statuses are among the calls, and are what a poll costs a model.
	type cost struct{ connections, calls, statuses int }
	for _, test := range []struct {
		name, line string
		fleet      fleet.Fleet
		want       cost
	}{
		{"plan through a tunnel", plan, fleet.Fleet{Offers: 1, Models: 1, Tunnel: true}, cost{5, 22, 2}},
		{"plan by patterns", plan, fleet.Fleet{Offers: 4, Models: 20, Patterns: true}, cost{24, 85, 21}},
		{"apply of one", apply, one, cost{5, 38, 7}},
		{"apply of one that takes a second", apply, slow(one), cost{5, 50, 15}},
		{"apply of many", apply, many, cost{24, 278, 83}},
		{"apply of many that take a second", apply, slow(many), cost{24, 366, 167}},
		{"snapshot of many", "snapshot", many.InPlace(), cost{25, 145, 23}},
		{"remove of many", remove, many.InPlace(), cost{25, 234, 85}},
		{"status of one crowded model", "status", crowded, cost{6, 16, 4}},
		{"rerun of one crowded model", apply, crowded, cost{5, 226, 2}},
		{"remove of one crowded model", remove, crowded, cost{6, 128, 9}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			r := fleetRig(t, test.fleet)
			r.xrel(t, exitOK, test.line)
			isStatus := func(call sandbox.Call) bool { return call.Method == "FullStatus" }
			got := cost{r.connections(), r.countCalls(isWork), r.countCalls(isStatus)}
			if got != test.want {
				t.Errorf("it costs %+v, want %+v", got, test.want)
			}
		})
	}
}

// sockets counts a command's open connections by address. The controller's own
// count would lag, since it hears of a close only later.
type sockets struct {
	mu   sync.Mutex
	open map[string]int
	peak int
}

func (s *sockets) add(address string, n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open[address] += n
	s.peak = max(s.peak, s.open[address])
}

type countedConn struct {
	net.Conn
	closed func()
}

func (c countedConn) Close() error {
	c.closed()
	return c.Conn.Close()
}

func TestMoreModelsThanConnections(t *testing.T) {
	t.Parallel()
	f := fleet.Fleet{Offers: 1, Models: 70}
	r := fleetRig(t, f)
	for _, step := range []struct {
		line    string
		working int
	}{
		{"apply -y -f fleet.yaml", f.Size()},
		{"status --exit-code", f.Size()},
		{"remove -y --offers -f fleet.yaml", 0},
	} {
		counted := &sockets{open: map[string]int{}}
		got, err := r.run(t.Context(), func(sys *system) {
			sys.network.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
				conn, err := r.Dial(ctx, network, address)
				if err != nil {
					return nil, err
				}
				counted.add(address, 1)
				return countedConn{conn, sync.OnceFunc(func() { counted.add(address, -1) })}, nil
			}
		}, strings.Fields(step.line)...)
		if err != nil || got.code != exitOK || fleet.Working(r.State()) != step.working {
			t.Fatalf("%s: want %d working relations; %v\n%s", step.line, step.working, err, got)
		}
		if counted.peak > 64 {
			t.Errorf("%s had %d connections to one controller at once", step.line, counted.peak)
		}
	}
}

func TestBusyControllerIsGivenTime(t *testing.T) {
	t.Parallel()
	f := fleet.Fleet{Offers: 2, Models: 3}
	t.Run("until it answers", func(t *testing.T) {
		r := fleetRig(t, f)
		var mu sync.Mutex
		tries := map[string]int{}
		r.Intercept(func(call sandbox.Call) sandbox.Fault {
			mu.Lock()
			defer mu.Unlock()
			key := call.String() + string(call.Params)
			if tries[key]++; tries[key] <= 2 {
				return sandbox.TryAgain()
			}
			return sandbox.Fault{}
		})
		got := r.xrel(t, exitOK, "apply -y -f fleet.yaml")
		if strings.Contains(got.stdout, "unknown") || fleet.Working(r.State()) != f.Size() {
			t.Errorf("want every check made and every relation working:\n%s", got)
		}
	})
	t.Run("but not for ever", func(t *testing.T) {
		r := fleetRig(t, fleet.Fleet{Offers: 1, Models: 1})
		var sent []time.Time // one try follows another
		r.Intercept(func(call sandbox.Call) sandbox.Fault {
			if call.Method != "AddRelation" {
				return sandbox.Fault{}
			}
			sent = append(sent, r.clock.Now())
			return sandbox.TryAgain()
		})
		r.xrel(t, exitFailed, "apply -y -f fleet.yaml")
		if len(sent) != 8 {
			t.Fatalf("%d tries, want 8", len(sent))
		}
		for i := range len(sent) - 1 {
			if pause, want := sent[i+1].Sub(sent[i]), 100*time.Millisecond<<i; pause != want {
				t.Errorf("pause %d is %s, want %s", i+1, pause, want)
			}
		}
	})
}

func TestProgressOfARun(t *testing.T) {
	t.Parallel()
	counts := regexp.MustCompile(`(?m)^.*: \d+ of \d+$`)
	const apply = "apply -y -f fleet.yaml"
	t.Run("a terminal sees each step counted", func(t *testing.T) {
		r := fleetRig(t, fleet.Fleet{Offers: 1, Models: 1, Consumers: 3})
		got, err := r.run(t.Context(), func(sys *system) { sys.errWidth = 80 }, strings.Fields(apply)...)
		rest := got.stderr
		for _, want := range []string{
			"Offering: 0 of 1", "Granting: 0 of 1", "Consuming: 0 of 1",
			"Waiting for each SAAS to reach its offer: 0 of 1",
			"Relating: 0 of 3", "Relating: 1 of 3", "Relating: 2 of 3",
			"Confirming each relation from both sides: 0 of 3",
		} {
			var found bool
			if _, rest, found = strings.Cut(rest, "\r\x1b[2K"+want); !found || err != nil {
				t.Fatalf("%v; %q is not drawn in its turn in %q", err, want, got.stderr)
			}
		}
		if !strings.HasSuffix(rest, "\r\x1b[2K") {
			t.Errorf("the line is left on the screen: %q", rest)
		}
	})
	t.Run("a log of a small run has only its waits", func(t *testing.T) {
		got := fleetRig(t, fleet.Fleet{Offers: 1, Models: 1}).xrel(t, exitOK, apply)
		want := []string{
			"Waiting for each SAAS to reach its offer: 0 of 1", "Confirming each relation from both sides: 0 of 1",
		}
		if !slices.Equal(counts.FindAllString(got.stderr, -1), want) {
			t.Errorf("want only %q in:\n%s", want, got.stderr)
		}
	})
	t.Run("a log of a large run has tenths", func(t *testing.T) {
		got := fleetRig(t, fleet.Fleet{Offers: 1, Models: 2, Consumers: 50}).xrel(t, exitOK, apply)
		if strings.Count(got.stderr, "\nRelating: ") != 11 || !strings.Contains(got.stderr, "\nRelating: 100 of 100\n") ||
			strings.ContainsAny(got.stderr, "\r\x1b") {
			t.Errorf("want 11 plain lines for relating in:\n%s", got.stderr)
		}
	})
}

func TestAnInterruptEndsTheRetriesOfABusyChange(t *testing.T) {
	r := defaultRig(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if !call.Changing {
			return sandbox.Fault{}
		}
		interrupt()
		return sandbox.TryAgain()
	})
	got, err := r.run(ctx, nil, "apply", "-y", "maas:db.postgresql", "lxd:bench.sysbench")
	if sent := len(r.changes()); err != nil || got.code != exitInterrupted || sent != 1 {
		t.Errorf("the change was sent %d times: %v\n%s", sent, err, got)
	}
}
