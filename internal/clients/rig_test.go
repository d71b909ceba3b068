package clients_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/schema/schematest"
	"juju-xrel/internal/state"
)

// rig is a pool and the sandbox that it talks to. When a test ends, every call
// must have fitted its schema and no secret may have been shown.
type rig struct {
	*sandbox.Sandbox
	t     *testing.T
	pool  *clients.Pool
	clock *clock.Virtual
	shown []string
}

type option func(*rig, *clients.Config)

// briefly is for tests that wait out a silent address.
func briefly(_ *rig, config *clients.Config) { config.Timeout = 300 * time.Millisecond }

func withEnv(pairs map[string]string) option {
	return func(_ *rig, config *clients.Config) {
		rest := config.Getenv
		config.Getenv = func(key string) string {
			if value, set := pairs[key]; set {
				return value
			}
			return rest(key)
		}
	}
}

func (r *rig) env(key string) string {
	for _, pair := range r.Env() {
		if value, found := strings.CutPrefix(pair, key+"="); found {
			return value
		}
	}
	return ""
}

func start(t *testing.T, scenario string, options ...option) *rig {
	t.Helper()
	parsed, err := sandbox.ParseScenario([]byte(scenario))
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, clock: clock.NewVirtual(time.Now())}
	if r.Sandbox, err = sandbox.Start(parsed, sandbox.Options{StoreDir: t.TempDir(), Now: r.clock.Now, SchemaDir: schematest.Dir(t)}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	var debug bytes.Buffer
	config := clients.Config{Dial: r.Dial, LookupHost: r.LookupHost, Roots: r.SystemRoots(), Clock: r.clock, Debug: &debug, Timeout: time.Minute}
	config.Getenv = func(key string) string {
		if strings.HasPrefix(key, "JUJU_") {
			return r.env(key)
		}
		return ""
	}
	for _, option := range options {
		option(r, &config)
	}
	if config.Store, err = store.Open(config.Getenv); err != nil {
		t.Fatal(err)
	}
	r.pool = clients.New(config)
	t.Cleanup(func() {
		r.pool.Close()
		for _, violation := range r.Violations() {
			t.Error(violation)
		}
		shown := debug.String() + strings.Join(r.shown, "\n")
		for _, secret := range r.Secrets() {
			if strings.Contains(shown, secret) {
				t.Errorf("a secret was shown in:\n%s", shown)
			}
		}
	})
	return r
}

func (r *rig) uuid(model string) juju.UUID { return juju.UUID(r.ModelUUID(model)) }

func (r *rig) model(name string) *clients.Model {
	controller, _, _ := strings.Cut(name, ":")
	return r.pool.Controller(controller).Model(r.uuid(name))
}

func (r *rig) count(method string) (n int) {
	for _, call := range r.Calls() {
		if call.Method == method {
			n++
		}
	}
	return n
}

// faults gives each call of a method the next fault, until none is left.
func (r *rig) faults(method string, faults ...sandbox.Fault) {
	queue := make(chan sandbox.Fault, len(faults))
	for _, fault := range faults {
		queue <- fault
	}
	close(queue)
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Method == method {
			return <-queue
		}
		return sandbox.Fault{}
	})
}

func (r *rig) ok(errs ...error) {
	r.t.Helper()
	for _, err := range errs {
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

func (r *rig) fails(err error, kind state.FaultKind, words ...string) {
	r.t.Helper()
	if err == nil || state.KindOf(err) != kind {
		r.t.Fatalf("got kind %d, want %d: %v", state.KindOf(err), kind, err)
	}
	r.shown = append(r.shown, err.Error())
	for _, word := range append(words, `controller "`) {
		if !strings.Contains(err.Error(), word) {
			r.t.Errorf("%q lacks %q", err, word)
		}
	}
}

func (r *rig) equal(got, want any) {
	r.t.Helper()
	r.shown = append(r.shown, fmt.Sprintf("%+v", got))
	if !reflect.DeepEqual(got, want) {
		r.t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func ref(text string) juju.ModelRef { return must(juju.ParseModelRef(text)) }

func offerURL(text string) juju.OfferURL {
	url, _, err := juju.ParseOfferURL(text)
	return must(url, err)
}
