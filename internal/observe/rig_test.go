package observe_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/state"
)

// rig is a reader and the sandbox that it reads.
type rig struct {
	*sandbox.Sandbox
	observe.Reader
	Pool *clients.Pool
	t    *testing.T
}

func start(t *testing.T, scenario string) *rig {
	t.Helper()
	t.Parallel()
	parsed, err := sandbox.ParseScenario([]byte(scenario))
	if err != nil {
		t.Fatal(err)
	}
	virtual := clock.NewVirtual(time.Now())
	r := &rig{t: t}
	if r.Sandbox, err = sandbox.Start(parsed, sandbox.Options{StoreDir: t.TempDir(), Now: virtual.Now}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	env := map[string]string{"JUJU_DATA": r.StoreDir()}
	if r.Store, err = store.Open(func(name string) string { return env[name] }); err != nil {
		t.Fatal(err)
	}
	r.Pool = clients.New(clients.Config{
		Store: r.Store, Dial: r.Dial, LookupHost: r.LookupHost, Roots: r.SystemRoots(),
		Clock: virtual, Timeout: time.Minute,
	})
	t.Cleanup(r.Pool.Close)
	r.Backend = observe.Live(r.Pool)
	return r
}

func (r *rig) request(offer string, consumers ...string) manifest.Request {
	r.t.Helper()
	arguments := manifest.Arguments{Offer: offer, Consumers: consumers}
	request, err := arguments.Request()
	if err != nil {
		r.t.Fatal(err)
	}
	return request
}

// plan reads what a plan of the relations would.
func (r *rig) plan(offer string, consumers ...string) state.Estate {
	r.t.Helper()
	return r.Begin(r.t.Context()).Read(observe.Query{Request: r.request(offer, consumers...), Kinds: state.AllKinds})
}

// scopes takes CONTROLLER[:MODEL] names.
func scopes(names ...string) []juju.Scope {
	return lists.Map(names, func(name string) juju.Scope {
		controller, model, _ := strings.Cut(name, ":")
		return juju.Scope{Model: juju.ModelRef{Controller: controller, Name: model}}
	})
}

func controller(estate state.Estate, name string) state.Controller {
	return estate.Controllers[estate.Store[name]]
}

func (r *rig) uuid(model string) juju.UUID { return juju.UUID(r.ModelUUID(model)) }

func (r *rig) model(estate state.Estate, name string) state.Model {
	host, _, _ := strings.Cut(name, ":")
	return controller(estate, host).Hosted[state.ModelKey(r.uuid(name))]
}

func (r *rig) calls(method string) []sandbox.Call {
	return lists.Filter(r.Calls(), func(call sandbox.Call) bool { return call.Method == method })
}

// askedAbout reports whether a controller was asked for a model's addresses.
func (r *rig) askedAbout(controller, model string) bool {
	return slices.ContainsFunc(r.calls("ControllerAPIInfoForModels"), func(call sandbox.Call) bool {
		return call.Controller == controller && strings.Contains(string(call.Params), r.ModelUUID(model))
	})
}
