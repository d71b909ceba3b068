package check

import (
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

func ofCheck(findings []Finding, id finding.ID) []Finding {
	return lists.Filter(findings, func(f Finding) bool { return f.ID == id })
}

func TestAnEmptyPlanHasNoFindings(t *testing.T) {
	w := newWorld()
	if findings := slices.Concat(Run(w.snapshot, &plan.Plan{}), RunOnExisting(w.snapshot, nil, Doctor{UnusedRoutes: nil}, All())); len(findings) > 0 {
		t.Error(words(findings))
	}
}

func TestDoctorFailsWhatAPlanOnlyWarnsOf(t *testing.T) {
	w := newWorld()
	w.relate(state.Joined).User = "bob"
	w.connect("unseen", state.Joined).User = "carol"
	w.store.InScope = true
	w.north.Users["bob"] = state.Know(state.User{Disabled: true})
	w.north.Users["carol"] = state.Know(state.User{OwnModelAccess: state.Know(juju.ModelNone)})
	p := w.plan(t)
	if findings := ofCheck(Run(w.snapshot, p), "access"); verdicts(findings) != "warn" {
		t.Errorf("plan:\n%s", words(findings))
	}
	findings := ofCheck(RunOnExisting(w.snapshot, p, Doctor{UnusedRoutes: nil}, All()), "access")
	if verdicts(findings) != "fail, fail" {
		t.Fatalf("doctor:\n%s", words(findings))
	}
	disabled, ungranted := findings[0], findings[1]
	if disabled.Affected[0].Relation != p.Relations()[0] || ungranted.SameAs != "" {
		t.Errorf("bob's relation is not named, or carol is hidden behind him:\n%s", words(findings))
	}
	if fix := ungranted.Fixes[0]; fix.Repair != command.RepairGrant || len(fix.Steps) != 1 || !step.OfFix(fix)[0].Pending() {
		t.Errorf("carol's grant cannot be repaired: %+v", fix)
	}
}

func TestAnUnusedRouteOnlyWarns(t *testing.T) {
	w := newWorld()
	in := newInput(w.snapshot, nil)
	in.Doctor = &Doctor{}
	dormant := Check{ID: "dormant", Judges: Additions, InDoctor: DoctorUse{Only: true}, Run: func(*Input) []Finding {
		return []Finding{{Status: Fail, Affected: []finding.Affected{{Route: topology.ControllerPair{Consumer: w.south, Offerer: w.north}}}}}
	}}
	if f := runChecks(in, dormant)[0]; f.Status != Warn || f.Found != Fail {
		t.Errorf("got %s, found as %s", f.Status, f.Found)
	}
	if findings := runChecks(newInput(w.snapshot, nil), dormant); len(findings) > 0 {
		t.Error("a plan ran a check that is only for doctor")
	}
}

func TestTheGravestHeededFindingSpeaksForItsCause(t *testing.T) {
	findings := joinCauses([]Finding{
		{ID: "ignored", Status: Fail, Ignored: true, Cause: "x"},
		{ID: "warns", Status: Warn, Cause: "x"},
		{ID: "fails", Status: Fail, Cause: "x"},
		{ID: "fails-too", Status: Fail, Cause: "x"},
		{ID: "other", Status: Fail, Cause: "y"},
	})
	got := lists.Map(findings, func(f Finding) finding.ID { return f.SameAs })
	if want := []finding.ID{"fails", "fails", "", "fails", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []finding.ID{"ignored", "warns", "fails-too"}; !slices.Equal(findings[2].Also, want) {
		t.Errorf("it speaks for %q, want %q", findings[2].Also, want)
	}
}

func TestAWrongNameHidesNoCheckOnTheModels(t *testing.T) {
	w := newWorld()
	w.till().Application.Name = "til"
	w.shop.Dying = true
	findings := Run(w.snapshot, w.plan(t))
	if verdicts(ofCheck(findings, "model-ready")) != "fail" || !ofCheck(findings, "endpoint-limit")[0].Skipped {
		t.Error(words(findings))
	}
}

func TestARelationThatLeavesMakesRoom(t *testing.T) {
	w := newWorld()
	limit(w.store, "ledger-db", 1)
	w.relate(state.Joined)
	w.goal = plan.Remove
	removal := w.plan(t)
	w.goal, w.asked().Consumers = plan.Create, nil
	w.kiosk()
	both := w.plan(t)
	if findings := runChecks(newInput(w.snapshot, both), endpointLimitCheck); verdicts(findings) != "fail" {
		t.Errorf("without the removal:\n%s", words(findings))
	}
	both.Offers = append(both.Offers, removal.Offers...)
	if findings := runChecks(newInput(w.snapshot, both), endpointLimitCheck); verdicts(findings) != "pass" {
		t.Errorf("with it:\n%s", words(findings))
	}
}

func TestOnlyTheOneWayOutDestroysWhenPasted(t *testing.T) {
	remove := command.Advise("Remove it:").Run(command.Line{"juju", "remove-saas", "a b"}).Risking(command.LosesData)
	got := strings.Join(command.Lines(remove, remove.AsOnlyWay(), remove.AsOnlyWay().AsConditional()), "\n")
	const want = "# Remove it:\n# juju remove-saas 'a b'\n" +
		"# Remove it:\njuju remove-saas 'a b'\n" +
		"# Remove it:\n# juju remove-saas 'a b'"
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}
