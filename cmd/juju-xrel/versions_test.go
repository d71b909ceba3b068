package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/report"
	"juju-xrel/internal/topology"
)

var releases = []string{"2.9", "3.1", "3.4", "3.6", "4.0"}

// twoControllers is a healthy estate. north and south are further keys of
// those controllers, each followed by a comma.
func twoControllers(north, south string) string {
	return fmt.Sprintf(`
delays: {saas: 1s, join: 1s, register: 2s, hook: 1s, remove: 1s}
controllers:
  north: {%s models: {store: {applications: {backend: }}}}
  south: {%s models: {shop: {applications: {frontend: }}}}
`, north, south)
}

// lifeOfRelation takes one relation through plan, apply, rerun, status and
// remove, and holds each to what the controllers truly have. It gives the
// findings of the first plan that are not passes.
func lifeOfRelation(t *testing.T, r *rig, offering, consuming, grant string) []report.Check {
	t.Helper()
	request := fmt.Sprintf("%s:store.backend %s:shop.frontend", offering, consuming)
	unchanging := func(want exitCode, line string, document any) {
		t.Helper()
		r.ResetCalls()
		if err := json.Unmarshal([]byte(r.xrel(t, want, line+" --format json").stdout), document); err != nil {
			t.Fatal(err)
		}
		if changes := r.changes(); len(changes) > 0 {
			t.Fatalf("%s sent %v", line, changes)
		}
	}
	confirmed := func(what string, relations []report.Relation) {
		t.Helper()
		if len(relations) != 1 || relations[0].Health != topology.HealthOK || relations[0].Confirmed != topology.ConfirmedBoth {
			t.Fatalf("%s gives %+v, want one relation that is ok on both sides", what, relations)
		}
	}

	var planned, rerun, status report.Document
	unchanging(exitPending, "plan --exit-code --grant "+grant+" "+request, &planned)

	r.xrel(t, exitOK, "apply -y --grant "+grant+" "+request)
	state := r.State().String()
	for _, want := range []string{"offer backend grant " + grant + " consume", "offer backend connection south:", "relation frontend:backend backend:website joined"} {
		if !strings.Contains(state, want) || strings.Contains(state, "fault=") || strings.Contains(state, "traffic=") {
			t.Fatalf("after apply, want %q and no fault in:\n%s", want, state)
		}
	}

	unchanging(exitOK, "apply --grant "+grant+" "+request, &rerun)
	confirmed("a rerun", rerun.Relations)
	for _, scope := range []string{offering, consuming + ":shop"} {
		unchanging(exitOK, "status --exit-code "+scope, &status)
		confirmed("status "+scope, status.Relations)
	}

	r.xrel(t, exitOK, "remove -y --offers "+request)
	for name, model := range r.State().Models {
		if len(model.Offers)+len(model.SAAS)+len(model.Relations) > 0 {
			t.Fatalf("after remove, %s still has %+v", name, model)
		}
	}
	unchanging(exitOK, "plan --exit-code --remove --offers "+request, new(report.Document))
	return slices.DeleteFunc(planned.Checks, func(c report.Check) bool { return c.Status == "pass" })
}

func TestEveryPairOfVersions(t *testing.T) {
	t.Parallel()
	for i, offering := range releases {
		for j, consuming := range releases {
			t.Run(offering+" to "+consuming, func(t *testing.T) {
				t.Parallel()
				// The store's version is right for one pair in five, and out of date for the rest.
				stored := func(k int) string { return releases[k%len(releases)] + ".1" }
				r := newRig(t, twoControllers(
					fmt.Sprintf("version: %q, users: {bob: login}, client: {agent-version: %s},", offering, stored(j)),
					fmt.Sprintf("version: %q, client: {agent-version: %s},", consuming, stored(i))))
				for _, finding := range lifeOfRelation(t, r, "north", "south", "bob") {
					if finding.ID != "version-skew" || finding.Status != "warn" || offering == consuming {
						t.Errorf("a healthy estate gives %+v", finding)
					}
				}
			})
		}
	}
}

func TestNewerReleaseIsTriedWithAWarning(t *testing.T) {
	t.Parallel()
	for newer, versions := range map[string][2]string{"north": {"4.1.0", "4.0"}, "south": {"4.0", "5.0.1"}} {
		t.Run(newer, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, twoControllers(fmt.Sprintf("version: %q, users: {bob: login},", versions[0]), fmt.Sprintf("version: %q,", versions[1])))
			findings := lifeOfRelation(t, r, "north", "south", "bob")
			if !slices.ContainsFunc(findings, func(c report.Check) bool {
				return c.Status == "warn" && c.Subject == newer && strings.Contains(c.Detail, "newer than any release")
			}) {
				t.Errorf("no warning about %s in %+v", newer, findings)
			}
		})
	}
}

// login is one way in which the store can know a controller.
type login struct {
	name string
	// client holds keys of the store's entry, and jaas those of a JAAS in front of the controller.
	client, jaas string
	viaJAAS      bool
}

var logins = []login{
	{name: "password", client: "login: password"},
	{name: "cookie", client: "login: cookie, registered: true"},
	{name: "JAAS token", client: "login: token", viaJAAS: true},
	{name: "old JAAS token", client: "login: old-token", viaJAAS: true},
	{name: "client credentials", client: "login: client-credentials", viaJAAS: true},
	{name: "JAAS that redirects", client: "login: cookie", jaas: "redirects: true,", viaJAAS: true},
}

// estate puts the login, with further keys, on the named controllers. It gives
// the names under which the store then has north and south.
func (l login) estate(version, more string, on ...string) (scenario, north, south string) {
	names := map[string]string{"north": "north", "south": "south"}
	keys := map[string]string{}
	client := fmt.Sprintf("client: {%s, %s},", l.client, more)
	for name := range names {
		keys[name] = fmt.Sprintf("version: %q,", version)
	}
	for _, name := range on {
		if l.viaJAAS {
			names[name] = "jimm"
		} else {
			keys[name] += client
		}
	}
	scenario = twoControllers(keys["north"], keys["south"])
	if l.viaJAAS {
		scenario += fmt.Sprintf("jaas: {jimm: {%s %s controllers: [%s]}}", l.jaas, client, strings.Join(on, ", "))
	}
	return scenario, names["north"], names["south"]
}

func TestEveryKindOfLogin(t *testing.T) {
	t.Parallel()
	for _, l := range logins {
		for version, sides := range map[string][][]string{"3.6": {{"north"}, {"south"}, {"north", "south"}}, "4.0": {{"north", "south"}}} {
			for _, on := range sides {
				t.Run(fmt.Sprint(l.name, " on ", version, " ", on), func(t *testing.T) {
					t.Parallel()
					scenario, north, south := l.estate(version, "", on...)
					for _, finding := range lifeOfRelation(t, newRig(t, scenario), north, south, "carol@example.test") {
						// JAAS keeps some things from its users, which is no reason for alarm.
						if finding.Status != "unknown" || !l.viaJAAS {
							t.Errorf("a healthy estate gives %+v", finding)
						}
					}
				})
			}
		}
	}
}

func TestRefusedLoginNamesTheControllerAndTheCure(t *testing.T) {
	t.Parallel()
	for _, l := range logins {
		for _, fault := range []string{"wrong", "expired", "logged out"} {
			more := "credential: " + fault
			if fault == "logged out" {
				l.client, more = "login: none", ""
			}
			for _, side := range []string{"north", "south"} {
				scenario, north, south := l.estate("3.6", more, side)
				t.Run(l.name+" "+fault+" on "+side, func(t *testing.T) {
					t.Parallel()
					r, name := newRig(t, scenario), map[string]string{"north": north, "south": south}[side]
					request := fmt.Sprintf(" %s:store.backend %s:shop.frontend", north, south)
					for _, line := range []string{"plan" + request, "apply -y" + request, "status " + name, "export " + name} {
						got := r.xrel(t, exitFailed, line)
						if strings.Count(got.stderr, fmt.Sprintf("ERROR cannot log in to controller %q", name)) != 1 || !strings.Contains(got.stderr, "juju login -c "+name) {
							t.Errorf("%s: want the controller and the cure, once:\n%s", line, got)
						}
					}
					if changes := r.changes(); len(changes) > 0 {
						t.Errorf("sent %v", changes)
					}
				})
			}
		}
	}
}
