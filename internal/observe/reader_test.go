package observe_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/state"
)

const threeControllers = `
controllers:
  north:
    models:
      web:
        applications: {backend: , local: frontend, other: ubuntu}
        offers: {backend: "backend:website", admin: "backend:admin"}
        relations: ["local:backend backend:website"]
  south:
    models:
      prod-a:
        applications: {frontend: , other: ubuntu}
        saas: {backend: "north:web.backend"}
        relations: ["frontend:backend backend"]
      prod-b: {applications: {shop: frontend, other: ubuntu}}
      test:
        applications: {console: }
        saas: {admin: "north:web.admin"}
        relations: ["console:admin admin"]
  west:
    models: {idle: {saas: {backend: "north:web.backend"}}}`

// statusesRead lists the models whose status is known, leaving out the controllers' own.
func statusesRead(estate state.Estate) []string {
	var names []string
	for _, controller := range estate.Controllers {
		for _, model := range controller.Hosted {
			if model.Status.Known() && !model.IsController {
				names = append(names, model.Ref.Name)
			}
		}
	}
	slices.Sort(names)
	return names
}

func TestReach(t *testing.T) {
	oneOffer := []juju.Scope{{Model: juju.ModelRef{Controller: "north", Name: "web"}, Offer: "admin"}}
	for name, test := range map[string]struct {
		scopes []juju.Scope // none for a request of offer backend
		reach  observe.Reach
		want   string
	}{
		"a request":                  {nil, observe.NamedOnly, "web"},
		"a request's connections":    {nil, observe.FarEnds, "prod-a web"},
		"the whole store":            {nil, observe.WholeStore, "idle prod-a prod-b test web"},
		"a scope":                    {scopes("north:web"), observe.NamedOnly, "web"},
		"an offering model's ends":   {scopes("north:web"), observe.FarEnds, "prod-a test web"},
		"one offer's ends":           {oneOffer, observe.FarEnds, "test web"},
		"a consuming model's offers": {scopes("west"), observe.FarEnds, "idle web"},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, threeControllers)
			query := observe.Query{Scopes: test.scopes, Reach: test.reach}
			if test.scopes == nil {
				query.Request = r.request("north:web.backend")
			}
			if got := strings.Join(statusesRead(r.Begin(t.Context()).Read(query)), " "); got != test.want {
				t.Errorf("it read %q, want %q", got, test.want)
			}
		})
	}
}

func TestWhatAnEndpointPublishesIsReadFromItsLocalPartners(t *testing.T) {
	r := start(t, `
controllers:
  north:
    models:
      web:
        applications: {backend: , local: frontend, other: ubuntu}
        relations: ["local:backend backend:website"]
  south: {models: {shop: {applications: {frontend: }}}}`)
	estate := r.plan("north:web.backend", "south:shop.frontend")
	received := r.model(estate, "north:web").Received
	if got := slices.Sorted(maps.Keys(received)); !slices.Equal(got, []string{"backend", "local"}) {
		t.Errorf("it read the data of %v", got)
	}
	if len(received["local"].Value) == 0 || len(r.calls("UnitsInfo")) != 1 {
		t.Errorf("%d calls gave %+v", len(r.calls("UnitsInfo")), received)
	}
}

func TestASearchReadsEachModelOnce(t *testing.T) {
	r := start(t, threeControllers)
	request := r.request("north:web.backend")
	reading := r.Begin(t.Context())
	defer reading.Close()
	estate := reading.Read(observe.Query{Request: request, Kinds: state.AllKinds, Searches: []observe.Search{{
		Offer:       request.Offers[0].URL,
		Controllers: []string{"south"},
		Model:       func(ref juju.ModelRef) bool { return strings.HasPrefix(ref.Name, "prod-") },
		Application: func(a state.Application) bool { return strings.Contains(a.Charm, "frontend") },
	}}})
	found := r.model(estate, "south:prod-b")
	applications := found.Status.Value.Applications
	if !found.Charms["shop"].Known() || len(applications["shop"].Units) == 0 || len(applications["other"].Units) > 0 {
		t.Errorf("got %+v", found)
	}
	if estate.Targets[found.Ref].Model != found.Key() || len(controller(estate, "south").Records) != 1 {
		t.Errorf("the targets are %v, and the records %v", estate.Targets, controller(estate, "south").Records)
	}
	got := statusesRead(estate)
	if !slices.Equal(got, []string{"prod-a", "prod-b", "web"}) || len(r.calls("FullStatus")) != 3 {
		t.Errorf("%d calls read %v", len(r.calls("FullStatus")), got)
	}

	r.ResetCalls()
	expanded := r.request("north:web.backend", "south:prod-a.frontend", "south:prod-b.shop")
	reading.Read(observe.Query{Request: expanded, Kinds: state.AllKinds})
	if calls := r.Calls(); len(calls) > 0 {
		t.Errorf("naming what was found cost %v", calls)
	}
}

func TestALaterQueryGetsUnitsThatAnEarlierOneDropped(t *testing.T) {
	r := start(t, threeControllers)
	reading := r.Begin(t.Context())
	defer reading.Close()
	units := func(query observe.Query) int {
		return len(r.model(reading.Read(query), "south:prod-b").Status.Value.Applications["shop"].Units)
	}
	before := units(observe.Query{Scopes: scopes("south:prod-b")})
	after := units(observe.Query{Request: r.request("north:web.backend", "south:prod-b.shop")})
	if before != 0 || after != 1 {
		t.Errorf("it had %d units, and then %d", before, after)
	}
}

func TestAHungModelHoldsBackNoOther(t *testing.T) {
	r := start(t, threeControllers)
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Model == "admin/prod-a" && call.Facade != "Admin" {
			return sandbox.Hang()
		}
		return sandbox.Fault{}
	})
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	const others = 4 // south's other three, and the far end of one of them
	r.Progress = func(done, _ int) {
		if done == others {
			giveUp()
		}
	}
	estate := r.Begin(ctx).Read(observe.Query{Scopes: scopes("south"), Reach: observe.FarEnds, Kinds: state.AllKinds})
	if got := statusesRead(estate); !slices.Equal(got, []string{"prod-b", "test", "web"}) {
		t.Errorf("it read %v", got)
	}
	if hung := r.model(estate, "south:prod-a").Status; hung.Read != state.Failed {
		t.Errorf("the hung status is %+v", hung)
	}
}

func TestAFailedListingIsNoEmptyOne(t *testing.T) {
	broken := sandbox.CallError("", "no reachable servers")
	for name, test := range map[string]struct {
		method string
		fault  sandbox.Fault
		want   state.Completeness
	}{
		"a null list of models":      {"ListModelSummaries", sandbox.NullLists(), state.Failed},
		"a failed list of models":    {"ListModelSummaries", broken, state.Failed},
		"a failed search for offers": {"FindApplicationOffers", broken, state.Partial},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, `controllers: {north: {client: {user: bob}, models: {web: {access: {bob: read}}}}}`)
			r.Intercept(func(call sandbox.Call) sandbox.Fault {
				if call.Method == test.method {
					return test.fault
				}
				return sandbox.Fault{}
			})
			north := controller(r.Begin(t.Context()).Read(observe.Query{Scopes: scopes("north")}), "north")
			if north.Models.Read != test.want {
				t.Errorf("the models are %+v", north.Models)
			}
		})
	}
}

func TestRereadGivesFreshValuesAndAltersNoOldOne(t *testing.T) {
	r := start(t, threeControllers)
	estate := r.plan("north:web.backend", "south:prod-a.frontend")
	web, shop := r.model(estate, "north:web"), r.model(estate, "south:prod-a")
	delete(web.Received, "backend")
	r.FailHook("south:prod-a.frontend", "backend-relation-changed")
	r.ResetCalls()
	fresh := []state.Model{
		r.Reread(t.Context(), observe.ModelToReread{Model: shop, Status: true}),
		r.Reread(t.Context(), observe.ModelToReread{Model: web, Offers: true, Receivers: []string{"backend", "missing"}}),
	}
	failed := func(model state.Model) bool { return model.Status.Value.Applications["frontend"].Units[0].Hook.Failed }
	if !failed(fresh[0]) || failed(shop) || !fresh[0].Charms["frontend"].Known() {
		t.Errorf("it was %+v, and is %+v", shop, fresh[0])
	}
	if !fresh[1].Received["backend"].Known() || !fresh[1].Received["local"].Known() || web.Received["backend"].Known() {
		t.Errorf("it was %+v, and is %+v", web.Received, fresh[1].Received)
	}
	if calls := r.Calls(); len(calls) != 3 {
		t.Errorf("it cost %v", calls)
	}
}
