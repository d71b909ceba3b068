package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"juju-xrel/internal/report"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/step"
)

// faultEstate has, beside what each job needs, an offer with a grant, a SAAS and a relation that no job names.
const faultEstate = `
controllers:
  north:
    version: "%[1]s"
    users: {bob: login, carol: login}
    models:
      store:
        applications: {ledger-db: , backend: }
        offers:
          bystander: {application: backend, endpoints: [website], grant: {carol: consume}}
          %[2]s
  south:
    version: "%[1]s"
    models:
      shop:
        applications: {till: , frontend: , second-till: till, scraper: prometheus-k8s}
        saas:
          bystander: "north:store.bystander"
          %[3]s
        relations: [frontend bystander, %[4]s]
`

// job is a command with one step for each of its calls.
type job struct {
	name, command, arguments string
	versions                 []string
	offer, saas, relation    string
	// calls are those that get a fault.
	calls []string
	// refused, if set, fails in the first run whatever else happens.
	refused string
}

const (
	ledgerOffer = `ledger-db: {endpoints: [database], grant: {bob: read}}`
	ledgerSAAS  = `ledger-db: "north:store.ledger-db"`
	newRelation = "north:store.ledger-db:database south:shop.till --grant bob"
)

var (
	bothSeries = []string{"3.6", "4.0"}
	jobs       = []job{
		{
			name: "create", command: "apply", arguments: newRelation, versions: bothSeries,
			calls: []string{"Offer", "ModifyOfferAccess", "Consume", "AddRelation"},
		},
		{
			name: "update", command: "apply", arguments: "north:store.ledger-db:metrics south:shop.scraper --grant bob", versions: []string{"3.6"},
			offer: ledgerOffer, saas: ledgerSAAS, relation: "till ledger-db",
			calls: []string{"Offer", "ModifyOfferAccess", "Consume", "AddRelation"},
		},
		{
			// 4.0 updates only a grant. The SAAS is idle, and not this run's to take back.
			name: "adopt", command: "apply", arguments: newRelation, versions: []string{"4.0"},
			offer: ledgerOffer, saas: ledgerSAAS,
			calls: []string{"ModifyOfferAccess", "AddRelation"},
		},
		{
			name: "rollback", command: "apply", arguments: newRelation, versions: bothSeries,
			refused: "AddRelation", calls: []string{"DestroyConsumedApplications"},
		},
		{
			name: "remove", command: "remove", arguments: "north:store.ledger-db south:shop.till --offers", versions: bothSeries,
			offer: ledgerOffer, saas: ledgerSAAS, relation: "till ledger-db",
			calls: []string{"DestroyRelation", "DestroyConsumedApplications", "DestroyOffers"},
		},
	}
)

func (j job) start(t *testing.T, version string) *rig {
	return newRig(t, fmt.Sprintf(faultEstate, version, j.offer, j.saas, j.relation))
}

func (j job) planning() string {
	return map[string]string{"apply": "plan", "remove": "plan --remove"}[j.command]
}

// strike gives the first call of a method to fault, and refuses the job's own.
func (j job) strike(r *rig, method string, fault func() sandbox.Fault) {
	var struck atomic.Bool
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		switch {
		case call.Method == j.refused:
			return sandbox.CallError("", "the database is on fire")
		case call.Method == method && struck.CompareAndSwap(false, true):
			return fault()
		}
		return sandbox.Fault{}
	})
}

// hold starts the program, and returns when the call has arrived and not yet been served.
func (j job) hold(t *testing.T, r *rig, method string, args []string) (c *child, release func(sandbox.Fault)) {
	arrived, released := make(chan struct{}), make(chan sandbox.Fault)
	j.strike(r, method, func() sandbox.Fault {
		close(arrived)
		select {
		case fault := <-released:
			return fault
		case <-t.Context().Done():
			return sandbox.DropBefore()
		}
	})
	c = r.spawn(t, args...)
	select {
	case <-arrived:
	case <-c.ended:
		t.Fatalf("%s was never called\n%s", method, c.result())
	}
	return c, func(fault sandbox.Fault) { released <- fault }
}

const killed exitCode = -1

// mishap disturbs one call of a run.
type mishap struct {
	name string
	code exitCode
	// sent is how often the call is made.
	sent int
	run  func(t *testing.T, j job, r *rig, method string, args []string) result
}

func inProcess(fault sandbox.Fault) func(*testing.T, job, *rig, string, []string) result {
	return func(t *testing.T, j job, r *rig, method string, args []string) result {
		j.strike(r, method, func() sandbox.Fault { return fault })
		got, err := r.run(t.Context(), nil, args...)
		if err != nil {
			t.Fatal(err)
		}
		return got
	}
}

var mishaps = []mishap{
	{"error", exitFailed, 1, inProcess(sandbox.ItemError("", "the disk is full"))},
	{"lost-before", exitOK, 2, inProcess(sandbox.DropBefore())},
	{"lost-after", exitOK, 1, inProcess(sandbox.DropAfter())},
	{"SIGINT", exitInterrupted, 1, func(t *testing.T, j job, r *rig, method string, args []string) result {
		c, release := j.hold(t, r, method, args)
		c.interrupt(t)
		// A call to another model may have left just before the signal. Those that follow the held one cannot have.
		time.Sleep(300 * time.Millisecond)
		before := len(r.changes())
		release(sandbox.Fault{})
		got := c.result()
		if after := r.changes()[before:]; len(after) > 0 {
			t.Errorf("sent after the interruption: %v", after)
		}
		return got
	}},
	{"SIGKILL-before", killed, 1, func(t *testing.T, j job, r *rig, method string, args []string) result {
		c, release := j.hold(t, r, method, args)
		_ = c.Process.Kill() // the exit code shows whether it died of this
		defer release(sandbox.DropBefore())
		return c.result()
	}},
	{"SIGKILL-after", killed, 1, func(t *testing.T, j job, r *rig, method string, args []string) result {
		c, release := j.hold(t, r, method, args)
		_ = c.Process.Kill()
		got, before := c.result(), r.State().String()
		release(sandbox.DropAfter())
		eventually(t, method+" to take effect", func() bool { return r.State().String() != before })
		return got
	}},
}

// undisturbed is what a job does when nothing goes wrong.
type undisturbed struct {
	steps []report.Step
	end   string
	// kept is all that exists both before and after.
	kept []string
}

func (j job) undisturbed(t *testing.T, version string) undisturbed {
	r := j.start(t, version)
	before := holdings(r.State())
	got := r.xrel(t, exitOK, j.command+" -y --format json "+j.arguments)
	gone := lacking(before, holdings(r.State()))
	if j.command == "apply" && len(gone) > 0 || strings.Contains(strings.Join(gone, " "), "bystander") {
		t.Fatalf("lost: %q", gone)
	}
	return undisturbed{documentOf(t, got).Steps, r.State().String(), lacking(before, gone)}
}

func TestFaultMatrix(t *testing.T) {
	t.Parallel()
	for _, j := range jobs {
		for _, version := range j.versions {
			t.Run(j.name+"/"+version, func(t *testing.T) {
				t.Parallel()
				want := j.undisturbed(t, version)
				for _, method := range j.calls {
					for _, m := range mishaps {
						for _, by := range []string{"arguments", "plan"} {
							t.Run(method+"/"+m.name+"/"+by, func(t *testing.T) { j.suffer(t, version, method, m, by == "plan", want) })
						}
					}
				}
			})
		}
	}
}

func (j job) suffer(t *testing.T, version, method string, m mishap, saved bool, want undisturbed) {
	r := j.start(t, version)
	line := j.command + " --format json -y " + j.arguments
	if saved {
		r.xrel(t, exitOK, j.planning()+" --save plan.json "+j.arguments)
		line = j.command + " --format json --plan plan.json"
	}

	got := m.run(t, j, r, method, strings.Fields(line))
	if j.refused != "" && m.code == exitOK {
		m.code = exitFailed
	}
	if err := r.leak(got.stdout + got.stderr); err != nil || got.code != m.code {
		t.Fatalf("want exit %d; %v\n%s", m.code, err, got)
	}
	if sent := slices.DeleteFunc(r.changes(), func(c sandbox.Call) bool { return c.Method != method }); len(sent) != m.sent {
		t.Errorf("%s was sent %d times, not %d", method, len(sent), m.sent)
	}
	state := r.State()
	if got.code != killed {
		requireTrueReport(t, state, got)
	}
	if lost := lacking(want.kept, holdings(state)); len(lost) > 0 {
		t.Fatalf("lost: %q\n%s", lost, got)
	}

	var due, sent []string
	for _, s := range want.steps {
		if s.Change != step.NoChange && !isFulfilled(state, s) {
			due = append(due, callOf(s))
		}
	}
	if got.code == exitOK && len(due) > 0 {
		t.Fatalf("exit 0 with %v still to do\n%s", due, got)
	}
	r.Intercept(nil)
	r.ResetCalls()
	again := r.xrel(t, exitOK, line)
	for _, call := range r.changes() {
		sent = append(sent, call.Method)
	}
	if !slices.Equal(sent, due) {
		t.Errorf("the second run sent %v, and only %v was due", sent, due)
	}
	state = r.State()
	requireTrueReport(t, state, again)
	if lost := lacking(want.kept, holdings(state)); len(lost) > 0 || state.String() != want.end {
		t.Errorf("lost %q, and ended at\n%sand not\n%s", lost, state, want.end)
	}
}

func TestSecondInterruptEndsAtOnce(t *testing.T) {
	t.Parallel()
	j := jobs[0]
	r := j.start(t, "3.6")
	c, release := j.hold(t, r, "Consume", strings.Fields("apply -y "+newRelation))
	c.interrupt(t)
	if err := c.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	// The call is still held, so only the second signal can end the program.
	got := c.result()
	release(sandbox.DropBefore())
	if got.code != exitInterrupted || !strings.Contains(got.stderr, "a call in flight may have taken effect") {
		t.Fatal(got)
	}
	r.xrel(t, exitOK, "apply -y "+newRelation)
}

// A reply that is lost every time ends the step as failed, and never in an endless loop.
func TestRepliesThatAreAlwaysLost(t *testing.T) {
	t.Parallel()
	r := jobs[0].start(t, "3.6")
	var attempts atomic.Int32
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Method != "AddRelation" {
			return sandbox.Fault{}
		}
		attempts.Add(1)
		return sandbox.DropBefore()
	})
	got := r.xrel(t, exitFailed, "apply -y --format json "+newRelation)
	requireTrueReport(t, r.State(), got)
	if attempts.Load() != 3 {
		t.Errorf("%d attempts", attempts.Load())
	}
}
