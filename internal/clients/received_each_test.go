package clients_test

import (
	"fmt"
	"testing"

	"juju-xrel/internal/state"
)

func TestManyUnitsShareACallAndKeepTheirOwnOutcomes(t *testing.T) {
	t.Parallel()
	r := start(t, `
controllers:
  north:
    models:
      web:
        applications: {backend: , frontend: {units: 59}}
        relations: ["frontend:backend backend:website"]`)
	var units []string
	for i := range 60 {
		units = append(units, fmt.Sprint("frontend/", i))
	}
	found := r.model("north:admin/web").ReceivedByEach(t.Context(), units)
	for i, hosts := range found[:59] {
		if len(hosts.Value.Hosts) == 0 {
			t.Errorf("%s has %+v", units[i], hosts)
		}
	}
	r.equal([]any{found[59].Fault.Kind, r.count("UnitsInfo")}, []any{state.NotFound, 2})
}
