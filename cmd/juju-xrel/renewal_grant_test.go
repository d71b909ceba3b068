package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"juju-xrel/internal/report"
	"juju-xrel/internal/step"
)

// renewalEstate has an offer that admin made, in a model of which ops is an admin too.
const renewalEstate = `
controllers:
  north:
    version: "%s"
    client: {user: %s}
    users: {ops: login}
    models:
      store:
        access: {ops: admin}
        applications: {ledger-db: , backend: }
        offers: {ledger-db: "ledger-db:database"}
  south:
    models:
      shop: {applications: {till: , frontend: }}
`

func isGrant(s report.Step) bool { return s.Action == step.ActionGrant }

func TestAModelsAdminIsGrantedConsumeWithANewConsume(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, version, user, arguments string
		granted                        bool
	}{
		{"as themselves", "3.6", "ops", tillRelation, true},
		{"on 4.0", "4.0", "ops", tillRelation, true},
		{"by consume-as", "3.6", "admin", tillRelation + " --consume-as ops", true},
		{"not where being an admin is enough", "3.1", "ops", tillRelation, false},
		{"not as a superuser", "3.6", "admin", tillRelation, false},
		{"not on an offer of their own making", "3.6", "ops", "north:store.backend south:shop.frontend", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, fmt.Sprintf(renewalEstate, c.version, c.user))
			got := r.xrel(t, exitOK, "apply -y --format json "+c.arguments)
			level := r.State().Models["north:admin/store"].Offers["ledger-db"].Grants["ops"]
			if slices.ContainsFunc(documentOf(t, got).Steps, isGrant) != c.granted || (level == "consume") != c.granted {
				t.Errorf("ops holds %q after\n%s", level, got)
			}
			r.xrel(t, exitOK, "plan --exit-code "+c.arguments)
		})
	}
}

func TestASavedPlanWithoutTheRenewalGrantIsNotStale(t *testing.T) {
	t.Parallel()
	r := newRig(t, fmt.Sprintf(renewalEstate, "3.6", "ops"))
	document := documentOf(t, r.xrel(t, exitOK, "plan --format json "+tillRelation))
	document.Steps = slices.DeleteFunc(document.Steps, isGrant)
	older, err := json.Marshal(document)
	if err == nil {
		err = os.WriteFile(filepath.Join(r.dir, "plan.json"), older, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	r.xrel(t, exitOK, "apply --plan plan.json")
	r.requireState(t, "offer ledger-db grant ops consume\n")
}
