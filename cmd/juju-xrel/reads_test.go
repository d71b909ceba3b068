package main

import (
	"testing"
	"time"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
	"juju-xrel/test/fleet"
)

// Reading all that the checks need of 200 relations takes two round trips more than the plan of one, and a dial.
func TestRoundTripsToReadEverything(t *testing.T) {
	t.Parallel()
	f := fleet.Fleet{Offers: 4, Models: 50, Related: true}
	r := fleetRig(t, f)
	models := f.Models + 3
	waves := []wave{
		{dial: models + 2, "Admin.Login": models + 2},
		{
			"Controller.ControllerConfig": 2, "ModelManager.ListModelSummaries": 2,
			"Client.FullStatus": models, "ModelConfig.ModelGet": models, "Block.List": models,
		},
		{"ApplicationOffers.ListApplicationOffers": 2, "Cloud.Cloud": 2},
		{
			"Charms.CharmInfo": 2 * f.Offers, "Application.UnitsInfo": f.Models + 1,
			"SecretBackends.ListSecretBackends": 1, "ModelManager.ModelInfo": 2,
		},
		{"Controller.ControllerAPIInfoForModels": 2, dial: 1},
	}
	r.inWaves(t, waves, func(dialler dialFunc) {
		getenv := func(name string) string { return r.env[name] }
		clientStore, err := store.Open(getenv)
		if err != nil {
			t.Fatal(err)
		}
		config := clients.Config{Store: clientStore, Dial: dialler, LookupHost: r.LookupHost, Timeout: 5 * time.Minute}
		pool := clients.New(config)
		defer pool.Close()
		query := observe.Query{Reach: observe.FarEnds, Kinds: state.AllKinds}
		for _, name := range clientStore.Names() {
			query.Scopes = append(query.Scopes, juju.Scope{Model: juju.ModelRef{Controller: name}})
		}
		observe.Reader{Store: clientStore, Backend: observe.Live(pool)}.Begin(t.Context()).Read(query)
	})
}
