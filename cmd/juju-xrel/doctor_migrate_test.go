package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/sandbox"
)

const (
	moveStore = "--migrate north:store --to west"
	moveShop  = "--migrate south:shop --to west"
	// hasBob is all that a target needs to take either model of soundEstate.
	hasBob = "version: 3.6.9, users: {bob: login}"
)

var alarming = regexp.MustCompile(`(?m)^(warn|fail) `)

func west(keys string) string { return "all: {west: {" + keys + "}}" }

// migrate runs doctor, and requires that Juju be asked for no migration and that nothing be called safe.
func (r *rig) migrate(t *testing.T, arguments string) (complaints []string, text string) {
	t.Helper()
	document, _ := r.doctor(t, arguments)
	got, err := r.run(t.Context(), nil, strings.Fields("doctor "+arguments)...)
	if err != nil || strings.Contains(got.stdout, "safe") {
		t.Errorf("%v\n%s", err, got)
	}
	if slices.ContainsFunc(r.Calls(), func(call sandbox.Call) bool {
		return strings.Contains(call.Method,
			"Migration")
	}) {
		t.Errorf("doctor %s called InitiateMigration", arguments)
	}
	// These are known of every such move on 3.6, and have cases of their own.
	reported := func(line string) bool { return strings.HasPrefix(line, "warn migration: in a move from") }
	return slices.DeleteFunc(complaintsOf(document), reported), got.stdout
}

func TestDoctorMigrateFindsWhatGetsWorse(t *testing.T) {
	t.Parallel()
	const proxy = `, models: {controller: {config: {juju-https-proxy: "http://proxy.example.test:3128"}}}`
	for _, test := range []struct{ name, changes, arguments, want string }{
		{"a sound offering model", west(hasBob), moveStore, ""},
		{"a sound consuming model", west(hasBob), moveShop, ""},
		{"a fault that stays as it is", west("version: 3.6.14") + ", north: {version: 3.6.14}", moveShop, ""},
		{"a closed target", west(hasBob + ", addresses: [west-0]"), moveStore, "fail dns-reachability: west-0"},
		{"a closed target can consume", west(hasBob + ", addresses: [west-0]"), moveShop, ""},
		{"a firewall", west(hasBob + ", cannot-reach: [north]"), moveShop + " --probe",
			"fail dns-reachability: west cannot"},
		{"a proxy", west(hasBob + proxy), moveShop, "warn http-proxy: west would dial north"},
		{"a faulty release", west("version: 3.6.18"), moveShop, "warn version-skew: 3.6.18"},
		{"a certificate", west(hasBob + ", certificate-lifetime: 48h"), moveShop, "warn certificate: west"},
		{"no consuming user", west("version: 3.6.9"), moveStore, "fail migration: suspend this user's relations"},
		{"a disabled one", west("version: 3.6.9, users: {bob: {disabled: true}}"), moveStore,
			"fail migration: bob is disabled"},
		{"no member", west(hasBob) + ", shop: {access: {carol: read}}", moveShop,
			"fail migration: west has no user carol"},
		{"no grantee", west("version: 3.6.9") + ", " + idle, moveStore, "warn migration: west has no user bob"},
		{"no grantee on 4.0", west("version: 4.0.15") + ", " + idle, moveStore, "fail migration: fails the import"},
		{"only a superuser", west(hasBob) + ", north: {users: {bob: superuser}}, offer: {grant: {}}", moveStore,
			"warn migration: only as a superuser"},
		{"an older target", west(`version: "3.4"`), moveShop, "fail migration: may not be older"},
		{"a name that is taken", west(hasBob + ", models: {shop: }"), moveShop, "fail migration: already has a model"},
		{"no cloud", west(hasBob + ", cloud: maas"), moveShop, "warn migration: no cloud lxd"},
		{"no backend", west(hasBob) + `, store: {secret-backend: vault},
			north: {secret-backends: {vault: {type: vault, endpoint: "https://vault.example.test"}}}`, moveStore,
			"warn migration: no secret backend vault"},
		{"an unhealthy relation", west(hasBob) + ", " + inState("suspended"), moveShop,
			"warn migration: can stop the migration"},
		{"a bad record", west(hasBob) + ", south: {records: {north: {wrong-ca: true}}}, " + held, moveShop,
			"warn migration: That record moves with the model"},
		{"an unseen consumer", west(hasBob) + ", south: {client: {absent: true}}", moveStore,
			"unknown migration: have to reach west"},
		{"an unseen offer", west(hasBob) + ", north: {client: {absent: true}}", moveShop,
			"unknown migration: west would have to"},
		{"users that may not be read", west(hasBob + ", client: {user: bob}"), moveStore,
			"unknown migration: superuser"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			complaints, text := estateWith(t, test.changes).migrate(t, test.arguments)
			head, words, _ := strings.Cut(test.want, ": ")
			matching := lists.Filter(complaints, func(line string) bool {
				return strings.HasPrefix(line, head) && strings.Contains(line, words)
			})
			if (len(matching) > 0) != (test.want != "") {
				t.Errorf("want %q, got:\n%s", test.want, text)
			}
			if strings.Contains(text, "no known obstacle") == alarming.MatchString(text) {
				t.Errorf("the verdict is wrong:\n%s", text)
			}
		})
	}
}

func TestDoctorMigrateLeadsWithFirstCrossings(t *testing.T) {
	t.Parallel()
	r := newRig(t, `
controllers:
  pod:
    version: 3.6.9
    cloud: microk8s
    models:
      store:
        applications: {ledger-db: }
        offers: {ledger-db: "ledger-db:database"}
      shop:
        applications: {till: }
        saas: {ledger-db: "pod:store.ledger-db"}
        relations: ["till:db ledger-db"]
  west: {version: 3.6.9, cloud: microk8s, service-type: loadbalancer}
`)
	r.xrel(t, exitOK, "doctor --strict")
	const lead = "Relations that would cross controllers for the first time\n" +
		"crosses   pod:admin/shop.till:db -> pod:admin/store.ledger-db:database\n"
	for model, wanted := range map[string][]string{
		"store": {"\nfail      secret-backend: west:admin/store\n", "issues/23311"},
		"shop":  {"\nfail      secret-backend: pod:admin/store\n", "issues/22517"},
	} {
		_, text := r.migrate(t, "--migrate pod:"+model+" --to west")
		if !strings.HasPrefix(text, lead) || !strings.Contains(text, wanted[0]) || !strings.Contains(text, wanted[1]) {
			t.Errorf("want the crossing, and then %q:\n%s", wanted, text)
		}
	}
	document, got := r.doctor(t, "--migrate pod:store --to west")
	if routes := routeLines(document); got.code != exitPending || len(document.Migration.FirstCrossings) != 1 ||
		!slices.Equal(routes, []string{"pod>west pass client 1"}) {
		t.Errorf("%v\n%s", routes, got)
	}
}

func TestDoctorMigrateRefusesBadInput(t *testing.T) {
	t.Parallel()
	r := estateWith(t, west("down: true"))
	for arguments, want := range map[string]string{
		"--migrate north:store":                 "give both",
		"--to south":                            "give both",
		"--migrate= --to=":                      "give both",
		"--migrate north: --to north":           "already",
		"--migrate north:stor --to south":       "no model",
		"--migrate north:store --to nowhere":    "nowhere",
		"--migrate north:store --to north":      "already",
		"--migrate north:controller --to south": "cannot be migrated",
		moveStore + " --format prometheus":      "does not go with",
	} {
		if got := r.xrel(t, exitUsage, "doctor "+arguments); !strings.Contains(got.stderr, want) {
			t.Errorf("%s: want %q\n%s", arguments, want, got)
		}
	}
	if got := r.xrel(t, exitFailed, "doctor "+moveStore); got.stdout != "" {
		t.Errorf("a target that is down was judged:\n%s", got)
	}
}
