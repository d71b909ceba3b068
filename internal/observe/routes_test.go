package observe_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
)

func TestExactAddressesNeedNoOffer(t *testing.T) {
	r := start(t, `
controllers:
  north:
    addresses: [{value: 192.0.2.50, advertise: clients}, {value: 192.0.2.51, advertise: agents}]
    models: {web: {applications: {backend: }}}
  south: {models: {shop: {applications: {frontend: }}}}`)
	north := controller(r.plan("north:web.backend", "south:shop.frontend"), "north")
	const forAgents = "192.0.2.51:17070"
	if given := north.APIInfo.Value; !slices.Equal(given.Addresses, []string{forAgents}) || given.CACert == "" {
		t.Errorf("got %+v", north.APIInfo)
	}
	if len(north.Dials) != 1 || north.Dials[forAgents].Stage != state.DialOK {
		t.Errorf("the dials are not of those addresses: %v", north.Dials)
	}
}

func TestNoControllerIsAskedAboutAModelThatLeavesIt(t *testing.T) {
	t.Run("it has left the consuming controller", func(t *testing.T) {
		r := start(t, `
controllers:
  north: {models: {web: {migrated-from: south, applications: {backend: }}}}
  south: {models: {shop: {applications: {frontend: }}}}`)
		south := controller(r.plan("north:web.backend", "south:shop.frontend"), "south")
		record := south.Records[r.uuid("north:web")]
		if r.askedAbout("south", "north:web") || record.Fault.Kind != state.Migrated {
			t.Errorf("the record is %+v", record)
		}
	})
	t.Run("it is leaving the offering controller", func(t *testing.T) {
		r := start(t, `
controllers:
  north:
    client: {user: bob}
    models: {web: {migrating: true, access: {bob: admin}, applications: {backend: }}}
  south: {models: {shop: {applications: {frontend: }}}}`)
		north := controller(r.plan("north:web.backend", "south:shop.frontend"), "north")
		if r.askedAbout("north", "north:web") || north.APIInfo.Read != state.Unread || len(north.Dials) == 0 {
			t.Errorf("got %+v, and dials %v", north.APIInfo, north.Dials)
		}
	})
}

const staleRecord = `
controllers:
  north:
    addresses: [192.0.2.50]
    users: {bob: {disabled: true}}
    models:
      web:
        applications: {backend: }
        offers: {backend: {endpoints: [website], grant: {bob: consume}}}
  south:
    records: {north: {addresses: ["192.0.2.99:17070"]}}
    models:
      shop:
        applications: {frontend: }
        saas: {backend: {offer: "north:web.backend", user: bob}}
        relations: ["frontend:backend backend"]
  west: {addresses: [192.0.2.60]}`

func TestARequestAndAScopeReadTheSameOfARelation(t *testing.T) {
	for _, name := range []string{"request", "north", "north:web", "south:shop"} {
		t.Run(name, func(t *testing.T) {
			r := start(t, staleRecord)
			query := observe.Query{Scopes: scopes(name), Reach: observe.FarEnds}
			if name == "request" {
				query = observe.Query{Request: r.request("north:web.backend", "south:shop.frontend")}
			}
			query.Kinds = state.AllKinds | state.KindProbes
			estate := r.Begin(t.Context()).Read(query)
			north, south := controller(estate, "north"), controller(estate, "south")
			web, shop := r.model(estate, "north:web"), r.model(estate, "south:shop")
			const given, stored = "192.0.2.50:17070", "192.0.2.99:17070"
			probed := slices.Sorted(maps.Keys(south.Probes))
			for what, holds := range map[string]bool{
				"the stored record":       slices.Equal(south.Records[web.UUID].Value.Addresses, []string{stored}),
				"both addresses probed":   slices.Equal(probed, []string{given, stored}),
				"one operation":           len(r.calls("Run")) == 1,
				"the connection's user":   north.Users["bob"].Value.Disabled && web.Members.Known(),
				"both charms":             web.Charms["backend"].Known() && shop.Charms["frontend"].Known(),
				"the offering end's data": len(web.Received["backend"].Value) > 0,
				"the consumer's data":     len(shop.Received["frontend"].Value) > 0,
				"the secret backends":     web.SecretBackend.Known() && north.SecretBackends.Known(),
				"the allow-list":          web.IngressAllow.Known(),
				"the consumer's proxy":    south.OwnConfig.Known(),
				"the offerer's addresses": north.APIInfo.Known() && north.Dials[given].Stage == state.DialOK,
				"only two controllers":    len(estate.Controllers) == 2,
			} {
				if !holds {
					t.Errorf("it lacks %s", what)
				}
			}
		})
	}
}

func TestRoutesNeedNoRelation(t *testing.T) {
	r := start(t, staleRecord)
	estate := r.Begin(t.Context()).Read(observe.Query{
		Scopes: scopes("south"),
		Routes: []observe.Route{{Consumer: "south", Offerer: "west"}, {Consumer: "west", Offerer: "south"}},
		Reach:  observe.FarEnds,
		Kinds:  state.AllKinds | state.KindProbes,
	})
	south, west := controller(estate, "south"), controller(estate, "west")
	if !west.APIInfo.Known() || !west.OwnConfig.Known() || west.InScope || len(west.Probes) != 1 {
		t.Errorf("west is %+v", west)
	}
	if len(south.Probes) != 3 || len(r.calls("Run")) != 2 {
		t.Errorf("%d operations probed %v", len(r.calls("Run")), south.Probes)
	}
}

func TestAClusterIPIsDialledOnlyWhereOneHostCouldRouteIt(t *testing.T) {
	const clusterIP = "10.152.183.10:17070"
	for _, test := range []struct {
		cloud, laptop     string
		dialled, recorded bool
	}{
		{"lxd", "answers", true, true},
		{"lxd", "refused", true, false},
		{"maas", "answers", false, false},
	} {
		t.Run(test.cloud+" "+test.laptop, func(t *testing.T) {
			r := start(t, fmt.Sprintf(`
controllers:
  north: {cloud: microk8s, cluster-ip: {laptop: %s}, models: {web: {applications: {backend: }}}}
  south: {cloud: %s, models: {shop: {applications: {frontend: }}}}`, test.laptop, test.cloud))
			dials := controller(r.plan("north:web.backend", "south:shop.frontend"), "north").Dials
			_, recorded := dials[clusterIP]
			if slices.Contains(r.Dialled(), clusterIP) != test.dialled || recorded != test.recorded {
				t.Errorf("it dialled %v, and recorded %v", r.Dialled(), dials)
			}
		})
	}
}
