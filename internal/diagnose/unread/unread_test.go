package unread

import (
	"errors"
	"strings"
	"testing"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestAGrantIsAdvisedOnlyForALackOfAccess(t *testing.T) {
	const grant = "juju grant -c north bob admin ann/db"
	for summary, test := range map[string]struct {
		held juju.ModelAccess
		err  error
		fix  string
	}{
		"denied":                {juju.ModelRead, &state.Fault{Kind: state.PermissionDenied, Message: "no"}, grant},
		"not worth asking":      {juju.ModelRead, nil, grant},
		"not read, by an admin": {juju.ModelAdmin, nil, "Run this again"},
		"failed":                {juju.ModelRead, errors.New("database is locked"), "Run this again"},
		"not in the file":       {juju.ModelRead, &state.Fault{Kind: state.NotInSnapshot, Message: "no"}, "another --from"},
	} {
		t.Run(summary, func(t *testing.T) {
			model := &topology.Model{Controller: topology.Named("north")}
			model.Controller.User, model.Access = "bob", test.held
			model.Ref = juju.ModelRef{Controller: "north", Owner: "ann", Name: "db"}
			f := Model(model, "its users", test.err, juju.ModelAdmin, "")
			fix := strings.Join(f.FixLines(), "\n")
			if f.Status != finding.Unknown || !strings.Contains(fix, test.fix) || (f.Cause == finding.LackOfAccess) != (test.fix == grant) {
				t.Errorf("got %s with the cause %q, and %q", f.Status, f.Cause, fix)
			}
		})
	}
}
