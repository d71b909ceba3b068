package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/snapshot"
	"juju-xrel/internal/state"
)

func TestFileThatLacksWhatARelationRefersToIsNeverOK(t *testing.T) {
	t.Parallel()
	type models struct{ offering, consuming *state.Model }
	for lack, remove := range map[string]func(models){
		"nothing":                 func(models) {},
		"the consumer":            func(m models) { clear(m.consuming.Status.Value.Applications) },
		"the SAAS":                func(m models) { clear(m.consuming.Status.Value.SAAS) },
		"the offered application": func(m models) { clear(m.offering.Status.Value.Applications) },
		"the offering status":     func(m models) { m.offering.Status = state.Fact[state.Status]{} },
		"the offers":              func(m models) { m.offering.Offers = state.Fact[[]state.Offer]{} },
		"this offer":              func(m models) { m.offering.Offers = state.Excerpt[[]state.Offer](nil, "the rest") },
		"the connections":         func(m models) { m.offering.Offers.Value[0].Connections = state.Fact[[]state.Connection]{} },
	} {
		estate := fleetEstate(1, 1)
		north, south := estate.Controllers["north"].Hosted, estate.Controllers["south"].Hosted
		offering, consuming := north["uuid-of-hub"], south["uuid-of-shop0"]
		remove(models{&offering, &consuming})
		north["uuid-of-hub"], south["uuid-of-shop0"] = offering, consuming
		scopes := []juju.Scope{{Model: juju.ModelRef{Controller: "north"}}, {Model: juju.ModelRef{Controller: "south"}}}
		content, err := snapshot.Of(estate, scopes, "test").Encode()
		file := filepath.Join(t.TempDir(), "snapshot.json")
		if err == nil {
			err = os.WriteFile(file, content, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		sys := system{stdout: &out, stderr: &out, clock: clock.NewVirtual(time.Now())}
		offline(&sys)
		code := run(t.Context(), sys, []string{"status", "--exit-code", "--format", "json", "--from", file})
		isOK := strings.Contains(out.String(), `"health": "ok"`)
		if want := lack == "nothing"; isOK != want || (code == exitOK) != want {
			t.Errorf("without %s: exit %d\n%s", lack, code, &out)
		}
	}
}
