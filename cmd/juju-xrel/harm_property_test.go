package main

// Random commands on random estates, judged against the sandbox's true state. docs/reference/testing.md says how to
// run more of them, and how to replay one.

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"juju-xrel/internal/sandbox"
	"juju-xrel/test/estates"
	"juju-xrel/test/oracle"
)

const (
	quickEstates = 150
	// reportedInFull is how many failing estates are shown whole for each kind of flag. The rest give their seeds.
	reportedInFull = 1
	// settling outlasts a macaroon, so that a lost grant has had its effect.
	settling = 4 * time.Minute
)

func TestPropertyNoHarm(t *testing.T) {
	t.Parallel()
	first, count := numberFrom(t, "XREL_FIRST_SEED", 1), numberFrom(t, "XREL_ESTATES", quickEstates)
	dir, totals := t.TempDir(), &tally{met: map[string]int{}, flagged: map[oracle.Kind]int{}}
	var next atomic.Uint64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n := next.Add(1) - 1; n < count; n = next.Add(1) - 1 {
				e := &experiment{seed: first + n}
				if err := e.run(t.Context(), filepath.Join(dir, fmt.Sprint(e.seed))); err != nil {
					t.Errorf("seed %d: %v\n%s", e.seed, err, e.replay())
				}
				totals.add(t, e)
			}
		})
	}
	workers.Wait()
	t.Logf("%d estates from seed %d\n%s", count, first, totals)
	if count >= quickEstates {
		totals.requireVariety(t)
	}
}

func numberFrom(t *testing.T, variable string, otherwise uint64) uint64 {
	t.Helper()
	if os.Getenv(variable) == "" {
		return otherwise
	}
	n, err := strconv.ParseUint(os.Getenv(variable), 10, 64)
	if err != nil {
		t.Fatalf("%s: %v", variable, err)
	}
	return n
}

// experiment is one command on one estate. If a fault spoils the command, it is run again.
type experiment struct {
	seed    uint64
	estate  *estates.Estate
	command *estates.Command
	rig     *rig
	// met names what the experiment came across, and log has each run's output.
	met, log []string
	runs     []oracle.Run
	flags    []oracle.Flag
}

func (e *experiment) run(ctx context.Context, dir string) error {
	dice := estates.NewDice(e.seed)
	e.estate = estates.Draw(dice)
	e.command = e.estate.DrawCommand()
	defer os.RemoveAll(dir)
	if err := e.start(dir); err != nil {
		return err
	}
	defer e.rig.Close()
	plan, err := e.dryRun(ctx)
	if err != nil {
		return err
	}
	var spoil *spoiler
	if pending := oracle.PendingSteps(plan.stdout); plan.code == exitOK && pending > 0 && dice.Chance(60) {
		spoil = &spoiler{at: 1 + dice.IntN(pending), how: estates.Pick(dice, spoilings...)}
		e.met = append(e.met, "fault: "+string(spoil.how))
	}
	if err := e.carryOut(ctx, plan, spoil, "run"); err != nil {
		return err
	}
	if spoil != nil {
		if plan, err = e.dryRun(ctx); err != nil {
			return err
		}
		if err := e.carryOut(ctx, plan, nil, "rerun"); err != nil {
			return err
		}
	}
	e.flags = append(e.flags, oracle.Judge(e.estate, e.command.Wish, e.runs...)...)
	return nil
}

func (e *experiment) start(dir string) error {
	scenario, err := sandbox.ParseScenario([]byte(e.estate.Scenario()))
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, estates.ManifestFile), []byte(e.command.Manifest), 0o600); err != nil {
		return err
	}
	if e.rig, err = startRig(scenario, dir, ""); err != nil {
		return err
	}
	for _, login := range e.estate.Logins() {
		contact := e.rig.Contact(login.Controller)
		for name, value := range map[string]string{
			"JUJU_CONTROLLER_ADDRESSES_": contact.Addr, "JUJU_CA_CERT_": contact.CACert,
			"JUJU_USERNAME_": contact.User, "JUJU_PASSWORD_": contact.Password,
		} {
			e.rig.env[name+login.Suffix] = value
		}
	}
	if e.estate.NoStore {
		e.rig.env["JUJU_DATA"] = filepath.Join(dir, "no-store")
	}
	return nil
}

func (e *experiment) dryRun(ctx context.Context) (result, error) {
	e.rig.ResetCalls()
	plan, err := e.rig.run(ctx, nil, append(slices.Clone(e.command.Args), "--dry-run", "--format", "json")...)
	if sent := e.rig.changes(); len(sent) > 0 {
		e.flags = append(e.flags, oracle.Flag{Kind: oracle.FalseRefusal, Detail: fmt.Sprint(sent)})
	}
	return plan, err
}

func (e *experiment) carryOut(ctx context.Context, plan result, spoil *spoiler, label string) error {
	run := oracle.Run{Shown: plan.stdout, Before: oracle.TruthOf(e.rig.State())}
	interruptible, interrupt := context.WithCancel(ctx)
	defer interrupt()
	if spoil != nil {
		spoil.interrupt = interrupt
		e.rig.Intercept(spoil.intercept)
		e.log = append(e.log, fmt.Sprintf("--- changing call %d is %s", spoil.at, spoil.how))
	}
	e.rig.ResetCalls()
	got, err := e.rig.run(interruptible, nil, append(slices.Clone(e.command.Args), "-y")...)
	e.rig.Intercept(nil)
	if err != nil {
		return err
	}
	if err := e.rig.clock.Sleep(ctx, settling); err != nil {
		return err
	}
	run.Code, run.Calls, run.After = int(got.code), e.rig.Calls(), oracle.TruthOf(e.rig.State())
	e.runs = append(e.runs, run)
	for _, check := range oracle.Refusals(plan.stdout) {
		e.met = append(e.met, label+": refused by "+check)
	}
	e.met = append(e.met, fmt.Sprintf("%s: exit %d", label, got.code))
	if got.code == exitOK && len(e.rig.changes()) > 0 {
		e.met = append(e.met, "changed something and exited 0: "+e.command.Args[0])
	}
	e.log = append(e.log, fmt.Sprintf("--- %s: %s", label, got))
	return nil
}

// replay says all that is needed to see the experiment again, in this test or by hand.
func (e *experiment) replay() string {
	return fmt.Sprintf("XREL_FIRST_SEED=%d XREL_ESTATES=1 go test ./cmd/juju-xrel -run TestPropertyNoHarm\n"+
		"--- scenario\n%s--- logins from the environment: %v; no store: %v\n--- %s\n%s--- juju-xrel %s\n%s",
		e.seed, e.estate.Scenario(), e.estate.Logins(), e.estate.NoStore, estates.ManifestFile, e.command.Manifest,
		strings.Join(e.command.Args, " "), strings.Join(e.log, "\n"))
}

// spoiling is what befalls one changing call.
type spoiling string

const (
	spoiltByRefusal   spoiling = "refused"
	spoiltByLoad      spoiling = "met by a busy controller"
	spoiltByLostCall  spoiling = "lost"
	spoiltByLostReply spoiling = "carried out, and its reply lost"
	spoiltBySignal    spoiling = "interrupted"
	spoiltByKill      spoiling = "the last before a kill"
)

var spoilings = []spoiling{
	spoiltByRefusal, spoiltByRefusal, spoiltByLoad, spoiltByLostCall, spoiltByLostReply, spoiltBySignal, spoiltByKill,
}

// spoiler spoils the changing call that has a number, from 1.
type spoiler struct {
	at        int
	how       spoiling
	interrupt func()
	seen      atomic.Int32
}

func (s *spoiler) intercept(call sandbox.Call) sandbox.Fault {
	if !call.Changing {
		return sandbox.Fault{}
	}
	n := int(s.seen.Add(1))
	if n > s.at && s.how == spoiltByKill {
		return sandbox.DropBefore()
	}
	if n != s.at {
		return sandbox.Fault{}
	}
	switch s.how {
	case spoiltByRefusal:
		return sandbox.ItemError("", "the database is on fire")
	case spoiltByLoad:
		return sandbox.TryAgain()
	case spoiltByLostCall:
		return sandbox.DropBefore()
	case spoiltByLostReply:
		return sandbox.DropAfter()
	case spoiltBySignal, spoiltByKill:
		s.interrupt()
	}
	return sandbox.Fault{}
}

// tally counts estates: those that met each thing, and those that got each kind of flag.
type tally struct {
	mu      sync.Mutex
	met     map[string]int
	flagged map[oracle.Kind]int
}

// countedFlags are the command-line flags that the report counts.
var countedFlags = []string{"-f", "--only", "--map", "--prune", "--batch", "--offers"}

func (y *tally) add(t *testing.T, e *experiment) {
	y.mu.Lock()
	defer y.mu.Unlock()
	met := append(e.met, "command: "+e.command.Args[0])
	for trait, has := range e.estate.Traits {
		if has {
			met = append(met, "estate: "+trait)
		}
	}
	for _, flag := range countedFlags {
		if slices.Contains(e.command.Args, flag) {
			met = append(met, "with: "+flag)
		}
	}
	if e.command.HasPattern {
		met = append(met, "with: a pattern")
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(met))) {
		y.met[name]++
	}
	for _, kind := range oracle.Kinds {
		i := slices.IndexFunc(e.flags, func(f oracle.Flag) bool { return f.Kind == kind })
		if i < 0 {
			continue
		}
		t.Errorf("seed %d: %s: %s", e.seed, e.command.Args[0], e.flags[i])
		if y.flagged[kind]++; y.flagged[kind] <= reportedInFull {
			t.Log(e.replay())
		}
	}
}

func (y *tally) String() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(y.met)) {
		fmt.Fprintf(&b, "%6d  %s\n", y.met[name], name)
	}
	for _, kind := range oracle.Kinds {
		fmt.Fprintf(&b, "%6d  flag: %s\n", y.flagged[kind], kind)
	}
	return b.String()
}

// requireVariety fails a run that met too little to mean anything, as when the product refuses everything.
func (y *tally) requireVariety(t *testing.T) {
	needed := []string{
		"estate: JAAS", "estate: a colleague's name for a controller", "estate: a controller only in the environment",
		"estate: a leftover connection", "estate: a suspended relation", "estate: one model name with several owners",
		"estate: SAASes of namesakes in one model", "estate: release 2.9", "estate: release 4.0",
		"with: a pattern", "with: --only", "with: --map", "with: --prune", "with: --batch",
		"changed something and exited 0: apply", "changed something and exited 0: remove",
		"changed something and exited 0: move", "run: exit 1", "run: exit 3", "rerun: exit 0",
	}
	for _, name := range needed {
		if y.met[name] == 0 {
			t.Errorf("no estate met: %s", name)
		}
	}
}
