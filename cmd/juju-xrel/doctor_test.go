package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/report"
	"juju-xrel/internal/sandbox"
	"juju-xrel/test/fleet"
)

func routeLines(document report.Doctor) []string {
	return lists.Map(document.Routes, func(r report.Route) string {
		return fmt.Sprintf("%s>%s %s %s %d", r.Consumer, r.Offerer, r.Status, r.Evidence, r.Relations)
	})
}

func TestDoctorRoutes(t *testing.T) {
	t.Parallel()
	const fresh, inUse = "all: {pod: {cloud: microk8s}}", "south>north pass client 1"
	for _, test := range []struct {
		name, changes, arguments string
		code                     exitCode
		want                     []string
	}{
		{"only those in use", fresh, "", exitOK, []string{inUse}},
		{"a model adds none", fresh, "south:shop", exitOK, []string{inUse}},
		{"an unused one fails and only warns", fresh, "pod", exitOK, []string{
			"north>pod fail class 0", "pod>north pass client 0", "pod>south pass client 0", "south>pod fail class 0",
		}},
		{"strict counts its warning", fresh, "--strict", exitPending, []string{inUse}},
		{"all pairs", "", "--all-pairs --strict", exitOK, []string{"north>south pass client 0", inUse}},
		{"two names are one controller", "north: {client: {aliases: [prod]}}", "--all-pairs", exitOK,
			[]string{"north>south pass client 0", inUse}},
		{"a probe is better evidence", "", "--probe", exitOK, []string{"south>north pass consumer 1"}},
		{"a SAAS that cannot connect", "south: {cannot-reach: [north]}", "", exitPending,
			[]string{"south>north fail consumer 1"}},
		{"a controller that is down", "all: {west: {down: true}}", "north", exitOK, []string{
			"north>south pass client 0", "north>west unknown  0", inUse, "west>north unknown  0",
		}},
		{"one in scope that is down", "all: {west: {down: true}}", "", exitFailed, []string{inUse}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			document, got := estateWith(t, test.changes).doctor(t, test.arguments)
			if routes := routeLines(document); got.code != test.code || !slices.Equal(routes, test.want) {
				t.Errorf("exit %d with %q, want exit %d with %q\n%v", got.code, routes, test.code, test.want,
					complaintsOf(document))
			}
		})
	}
}

func TestDoctorProbesOnceFromEachConsumingController(t *testing.T) {
	t.Parallel()
	for arguments, want := range map[string]int{"--all-pairs": 3, "": 1, "--migrate north:store --to west": 1} {
		r := estateWith(t, "all: {west: {version: 3.6.9}}")
		r.doctor(t, "--probe "+arguments)
		sent := r.changes()
		controllers := lists.Set(lists.Map(sent, func(call sandbox.Call) string { return call.Controller }))
		if len(sent) != want || len(controllers) != want {
			t.Errorf("doctor --probe %s sent %v, want one operation to each of %d", arguments, sent, want)
		}
	}
}

func TestDoctorFindsWhatNobodyCouldConsume(t *testing.T) {
	t.Parallel()
	// Releases with a known fault would be warned of too.
	const offering = `controllers: {pod: {version: 3.6.9, cloud: %s, users: {bob: login},
  models: {web: {applications: {backend: },
    offers: {backend: {application: backend, endpoints: [website], grant: {%s}}}}}}}`
	for _, test := range []struct{ scenario, arguments, want string }{
		{"controllers: {pod: {cloud: microk8s}}", "", "no other controller could consume from it"},
		{"controllers: {pod: {cloud: microk8s}}", "pod", "no other controller could consume from it"},
		{"controllers: {pod: {addresses: [pod-0]}}", "", "pod-0:17070"},
		{"controllers: {pod: {version: 3.6.9, cloud: microk8s, service-type: loadbalancer}}", "", ""},
		{fmt.Sprintf(offering, "microk8s", "bob: consume"), "pod:web.backend",
			"bob may consume, but no other controller"},
		{fmt.Sprintf(offering, "microk8s", "bob: read"), "pod:web.backend", ""},
		{fmt.Sprintf(offering, "lxd", "bob: consume"), "", ""},
	} {
		document, _ := newRig(t, test.scenario).doctor(t, test.arguments)
		if test.want != "" {
			requireComplaint(t, document, "warn dns-reachability: "+test.want)
		} else if lines := complaintsOf(document); len(lines) > 0 {
			t.Errorf("%s: %v", test.scenario, lines)
		}
	}
}

func TestDoctorFindsARemovedUser(t *testing.T) {
	t.Parallel()
	r := estateWith(t, "")
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Name() == "UserManager.UserInfo" {
			return sandbox.ItemError("user not found", `user "bob" is permanently deleted`)
		}
		return sandbox.Fault{}
	})
	document, _ := r.doctor(t, "")
	requireComplaint(t, document, "fail access: has been removed from north")
}

func TestDoctorPutsTheWidestCauseFirst(t *testing.T) {
	t.Parallel()
	document, _ := estateWith(t, `north: {certificate-lifetime: 72h}, store: {dying: true},
		shop: {applications: {till: , kiosk: till, zero: {charm: till, units: 0}},
		relations: ["till:db ledger-db", "kiosk:db ledger-db", "zero:db ledger-db"]}`).doctor(t, "")
	heads := lists.Map(document.Checks[:3], func(c report.Check) string { return c.Status + " " + string(c.ID) })
	if want := []string{"fail model-ready", "fail relation-health", "warn certificate"}; !slices.Equal(heads, want) {
		t.Errorf("got %v, want %v", heads, want)
	}
}

func TestDoctorExplainsOneCauseOnce(t *testing.T) {
	t.Parallel()
	r := estateWith(t, `north: {addresses: [north-0]}, all: {east: {version: 3.6.9, models: {shop: {
		applications: {till: }, saas: {ledger-db: "north:store.ledger-db"}, relations: ["till:db ledger-db"]}}}}`)
	got := r.xrel(t, exitPending, "doctor --exit-code").stdout
	if !strings.Contains(got, "east and south cannot use") || !strings.Contains(got, "\nFound 1 failure") {
		t.Error(got)
	}
}

func TestDoctorAgreesWithPlanAndStatus(t *testing.T) {
	t.Parallel()
	for _, changes := range []string{
		"south: {cannot-reach: [north]}", "north: {cloud: k8s, service-type: cluster}",
		"north: {users: {bob: {disabled: true}}}",
		"north: {cloud: microk8s, service-type: loadbalancer}", "saas: {state: terminated}", inState("suspended"),
		"south: {records: {north: {wrong-ca: true}}}, " + held, "db: {fail-hook: database-relation-changed}",
	} {
		t.Run(changes, func(t *testing.T) {
			t.Parallel()
			r := estateWith(t, changes)
			document, _ := r.doctor(t, "")
			for _, planned := range r.complaints(t, "plan north:store.ledger-db south:shop.till") {
				same := func(c report.Check) bool {
					return string(c.ID) == planned.ID && c.Detail == planned.Detail && slices.Equal(c.Fix, planned.Fix)
				}
				if planned.Status != "unknown" && !slices.ContainsFunc(document.Checks, same) {
					t.Errorf("plan says %+v, and doctor %+v", planned, complaintsOf(document))
				}
			}
			var status report.Status
			if err := json.Unmarshal([]byte(r.xrel(t, exitOK, "status --format json").stdout), &status); err != nil {
				t.Fatal(err)
			}
			if fmt.Sprint(status.Relations) != fmt.Sprint(document.Relations) {
				t.Errorf("status says %+v, and doctor %+v", status.Relations, document.Relations)
			}
		})
	}
}

func TestDoctorOfRealCharms(t *testing.T) {
	t.Parallel()
	dir := realDataDir(t)
	charms := readYAML[struct{ Charms map[string]yamlMap }](t, dir, "charms.yaml").Charms
	data := readYAML[struct {
		Topologies map[string]realTopology
		Pairings   []realPairing
	}](t, dir, "pairings.yaml")
	working := lists.Filter(data.Pairings, func(p realPairing) bool { return p.Expect == "" })
	for topology, pairings := range lists.GroupBy(working, func(p realPairing) string { return p.Topology }) {
		t.Run(topology, func(t *testing.T) {
			t.Parallel()
			scenario, relations := realEstate(pairings, data.Topologies[topology], charms)
			r := newRigOf(t, scenario)
			// A doubt that apply had stays, and takes a paragraph. One warning on the release is doctor's own.
			const paragraph = 8
			mostLines := 15
			for _, arguments := range relations {
				applied := r.xrel(t, exitOK, "apply -y "+arguments).stdout
				mostLines += paragraph * len(lists.Set(regexp.MustCompile(`(?m)^warn .*`).FindAllString(applied, -1)))
			}
			got := r.xrel(t, exitOK, "doctor --exit-code").stdout
			if strings.Count(got, "\n") > mostLines || !strings.HasSuffix(got, fmt.Sprintf(": %d ok.\n", len(pairings))) {
				t.Errorf("want a few lines on %d healthy relations:\n%s", len(pairings), got)
			}
		})
	}
}

// realEstate gives each pairing two models of its own on one set of controllers, and the arguments that relate them.
func realEstate(pairings []realPairing, topology realTopology, charms map[string]yamlMap) (yamlMap, []string) {
	controllers, used := map[string]yamlMap{}, yamlMap{}
	var relations []string
	for i, pairing := range pairings {
		scenario, arguments := pairing.scenario(topology, charms)
		maps.Copy(used, scenario["charms"].(yamlMap))
		for name, controller := range scenario["controllers"].(map[string]yamlMap) {
			models := controller["models"].(yamlMap)
			if controllers[name] == nil {
				controllers[name], controller["models"] = controller, yamlMap{}
			}
			for model, content := range models {
				renamed := fmt.Sprint(model, i)
				controllers[name]["models"].(yamlMap)[renamed] = content
				arguments = strings.Replace(arguments, ":"+model+".", ":"+renamed+".", 1)
			}
		}
		relations = append(relations, arguments)
	}
	return yamlMap{"charms": used, "controllers": controllers}, relations
}

func TestDoctorMatrixFitsTheScreen(t *testing.T) {
	t.Parallel()
	controllers := yamlMap{"site-30": yamlMap{"cloud": "microk8s"}}
	for i := 1; i < 30; i++ {
		controllers[fmt.Sprintf("site-%02d", i)] = yamlMap{}
	}
	r := newRigOf(t, yamlMap{"controllers": controllers})
	r.env["NO_COLOR"] = "1"
	const row = "\nfail      site-01 -> site-30\n"
	for _, width := range []int{50, 80, 200} {
		got, err := r.run(t.Context(), func(sys *system) { sys.outWidth = width }, "doctor", "--all-pairs")
		_, matrix, _ := strings.Cut(got.stdout, "Routes from")
		matrix, _, _ = strings.Cut(matrix, "\n\n")
		tooLong := slices.ContainsFunc(strings.Split(matrix, "\n"), func(line string) bool { return len(line) > width })
		if err != nil || tooLong || !strings.Contains(matrix, row) || !strings.Contains(matrix, "pass      841 routes") {
			t.Errorf("at %d columns, want the row %q: %v\n%s", width, row, err, got)
		}
	}
}

func TestDoctorInOtherFormats(t *testing.T) {
	t.Parallel()
	r := estateWith(t, "all: {west: {down: true}}, "+inState("suspended"))
	for format, wanted := range map[string][]string{
		"markdown": {"### Found 1 failure.", "- **skipped** "},
		"yaml":     {"\nroutes:\n", "\nrelations:\n"},
		"prometheus": {`juju_xrel_findings{check="relation-health",status="fail"} 1`,
			`juju_xrel_controller_up{controller="west"} 0`},
	} {
		got := r.xrel(t, exitFailed, "doctor --format "+format).stdout
		for _, want := range wanted {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, got)
			}
		}
	}
}

func TestDoctorRoundTrips(t *testing.T) {
	t.Parallel()
	f := fleet.Fleet{Offers: 4, Models: 50, Related: true}
	models := f.Models + 3
	waves := []wave{
		{dial: models + 2, "Admin.Login": models + 2},
		{
			"Controller.ControllerConfig": 2, "ModelManager.ListModelSummaries": 2,
			"Client.FullStatus": models, "Block.List": models, "ModelConfig.ModelGet": models,
		},
		{"ApplicationOffers.ListApplicationOffers": 2, "Cloud.Cloud": 2},
		{
			"Charms.CharmInfo": 2 * f.Offers, "Application.UnitsInfo": f.Models + 1,
			"SecretBackends.ListSecretBackends": 1, "ModelManager.ModelInfo": 2,
		},
		{"Controller.ControllerAPIInfoForModels": 2, dial: 1},
	}
	fleetRig(t, f).inLockstep(t, waves, "doctor", "--exit-code")
	planOfOne := handshakeTrips + len(planWaves(fleet.Fleet{Offers: 1, Models: 1}))
	if trips := handshakeTrips + len(waves); trips > 2*planOfOne {
		t.Errorf("it takes %d round trips, and the plan of one relation %d", trips, planOfOne)
	}
}
