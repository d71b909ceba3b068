package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// dayTwoEstate has one relation to break, and one that no repair may touch.
const dayTwoEstate = `
controllers:
  north:
    version: "%[1]s"
    users: {bob: login}
    models:
      store:
        applications: {backend: , exporter: }
        offers:
          backend: {endpoints: [website], grant: {bob: consume}}
          bystander: exporter:metrics-endpoint
  south:
    version: "%[1]s"
    records: {%[2]s}
    models:
      shop:
        applications: {frontend: , scraper: prometheus-k8s}
        saas:
          backend: {offer: "north:store.backend", user: bob%[3]s}
          bystander: north:store.bystander
        relations: [frontend backend, scraper bystander]
`

// withDelays makes a repair show only after a while. A child process cannot wait for that: its clock is not the sandbox's.
const withDelays = "delays: {saas: 1s, join: 1s, hook: 1s, remove: 1s, retry: 15s}\n"

const dayTwoManifest = `version: 1
offers:
  - url: north:store.backend
    consumers: ["south:shop.frontend"]
`

// dayTwo is an estate on one release, or behind JAAS, with the names that it has there.
type dayTwo struct {
	*rig
	names *strings.Replacer
}

func newDayTwo(t *testing.T, release, records, saas, delays string) dayTwo {
	scenario, names := fmt.Sprintf(dayTwoEstate, release, records, saas), strings.NewReplacer()
	if release == "jaas" {
		names = strings.NewReplacer("north:store", "jaas:store", "-c north", "-c jaas",
			"admin/store", "alice@example.test/store", "bob", "bob@example.test")
		scenario = strings.ReplaceAll(fmt.Sprintf(dayTwoEstate, "3.6", records, saas), "bob", "bob@example.test")
		scenario += "jaas: {jaas: {controllers: [north]}}\n"
	}
	d := dayTwo{newRig(t, scenario+delays), names}
	if err := os.WriteFile(filepath.Join(d.dir, "shop.yaml"), []byte(names.Replace(dayTwoManifest)), 0o600); err != nil {
		t.Fatal(err)
	}
	d.pass(t, time.Minute)
	return d
}

func (d dayTwo) do(t *testing.T, want exitCode, line string) result {
	t.Helper()
	return d.xrel(t, want, d.names.Replace(line))
}

func (d dayTwo) pass(t *testing.T, span time.Duration) {
	if err := d.clock.Sleep(t.Context(), span); err != nil {
		t.Fatal(err)
	}
}

// requireWorking waits for longer than Juju takes to renew a relation, so that a repair which only seems to work is found out.
func (d dayTwo) requireWorking(t *testing.T) {
	t.Helper()
	d.pass(t, 5*time.Minute)
	state := d.State()
	shop := state.Models["south:admin/shop"]
	for _, relation := range shop.Relations {
		if !relation.Registered || relation.Fault != "" || relation.Status != "joined" {
			t.Fatalf("a relation does not work:\n%s", state)
		}
	}
	if len(shop.Relations) != 2 || shop.SAAS["backend"].Status != "active" {
		t.Fatalf("something is missing:\n%s", state)
	}
}

func (d dayTwo) grants() map[string]string {
	all := map[string]string{}
	for _, model := range d.State().Models {
		for name, offer := range model.Offers {
			for user, level := range offer.Grants {
				all[name+" "+user] = level
			}
		}
	}
	return all
}

// breakage is a fault that repair claims to mend.
type breakage struct {
	name string
	// records and saas go into the estate.
	records, saas string
	// except is a release on which it cannot come about.
	except string
	cause  func(*testing.T, dayTwo)
	// found is in doctor's report.
	found string
	// arguments mend it, and allow is what they need besides.
	arguments, allow string
	// calls are the changing calls of the repair.
	calls []string
}

func restart(t *testing.T, d dayTwo) {
	d.SetDown("north", true)
	d.SetDown("north", false)
	d.pass(t, time.Minute)
}

var breakages = []breakage{
	{
		name: "wrong CA", records: "north: {wrong-ca: true}", cause: restart,
		found: "CA certificate", calls: []string{"Consume"},
	},
	{
		name: "old address", records: `north: {addresses: ["192.0.2.99:17070"]}`, cause: restart,
		found: "192.0.2.99", allow: "record", calls: []string{"Consume"},
	},
	{
		// 4.0 removes the SAAS with its offer.
		name: "offer made anew", except: "4.0", found: "has been removed", arguments: "-f shop.yaml",
		cause: func(t *testing.T, d dayTwo) {
			d.RemakeOffer("north:store.backend")
			d.pass(t, time.Minute)
		},
		calls: []string{"DestroyConsumedApplications", "Consume", "AddRelation"},
	},
	{
		name: "terminated with a relation", saas: ", state: terminated", cause: func(*testing.T, dayTwo) {},
		found: "has been removed", arguments: "-f shop.yaml", allow: "saas", calls: []string{"DestroyRelation"},
	},
	{
		name: "suspended", found: "suspended", allow: "resume", calls: []string{"SetRelationsSuspended"},
		cause: func(t *testing.T, d dayTwo) { d.do(t, exitOK, "suspend north:store.backend south:shop.frontend -y") },
	},
	{
		name: "revoked", found: "bob", allow: "grant,resume", calls: []string{"ModifyOfferAccess"},
		cause: func(t *testing.T, d dayTwo) {
			revoke := d.names.Replace("revoke -c north bob consume admin/store.backend")
			if got := d.juju(t.Context(), strings.Fields(revoke)...); got.code != exitOK {
				t.Fatal(got)
			}
			d.pass(t, 5*time.Minute)
		},
	},
}

func (b breakage) start(t *testing.T, release, delays string) dayTwo {
	d := newDayTwo(t, release, b.records, b.saas, delays)
	b.cause(t, d)
	d.ResetCalls()
	return d
}

func (b breakage) command() string {
	if b.allow == "" {
		return "repair -y " + b.arguments
	}
	return "repair -y --allow " + b.allow + " " + b.arguments
}

var dayTwoReleases = []string{"2.9", "3.6", "4.0", "jaas"}

func TestRepairMendsWhatDoctorFinds(t *testing.T) {
	t.Parallel()
	for _, b := range breakages {
		for _, release := range dayTwoReleases {
			if release == b.except {
				continue
			}
			t.Run(b.name+"/"+release, func(t *testing.T) {
				t.Parallel()
				d := b.start(t, release, withDelays)
				report := d.do(t, exitPending, "doctor --exit-code")
				if !strings.Contains(report.stdout, b.found) || !strings.Contains(report.stdout, "juju-xrel repair ") {
					t.Fatalf("doctor does not find %q, or does not lead with repair\n%s", b.found, report)
				}
				if b.allow != "" {
					before := d.grants()
					got := d.do(t, exitUnconfirmed, "repair -y "+b.arguments)
					if len(d.changes()) > 0 || !maps.Equal(before, d.grants()) || !strings.Contains(got.stdout, "--allow") {
						t.Fatalf("without --allow it sent %v\n%s", d.changes(), got)
					}
				}
				document := documentOf(t, d.do(t, exitOK, b.command()+" --format json"))
				for _, entry := range document.Checks {
					if entry.Status == "fail" || document.Goal != "repair" {
						t.Errorf("goal %s still reports %+v", document.Goal, entry)
					}
				}
				d.requireWorking(t)
				d.do(t, exitOK, "doctor --exit-code")
				d.ResetCalls()
				d.do(t, exitOK, b.command())
				if len(d.changes()) > 0 {
					t.Errorf("a second run sent %v", d.changes())
				}
			})
		}
	}
}

func TestSuspendAndResumeOnEveryRelease(t *testing.T) {
	t.Parallel()
	for _, release := range dayTwoReleases {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			d := newDayTwo(t, release, "", "", withDelays)
			d.do(t, exitOK, "suspend north:store.backend south:shop.frontend -y --message audit")
			for key, relation := range d.State().Models["south:admin/shop"].Relations {
				if suspended := relation.Status == "suspended" && relation.Message == "audit"; suspended != strings.Contains(key, "frontend") {
					t.Errorf("%s is %s", key, relation.Status)
				}
			}
			d.do(t, exitOK, "resume north:store.backend south:shop.frontend -y")
			d.requireWorking(t)
		})
	}
}

var finishingCommand = regexp.MustCompile(`(?m)^ +juju-xrel (apply .*)$`)

// Each changing call of each command meets each mishap. A rerun, or the printed command, then finishes the job.
func TestDayTwoFaultMatrix(t *testing.T) {
	t.Parallel()
	for _, m := range mishaps {
		// The wrong CA takes the same call as the old address, and leaves no trace in the state to wait for.
		for _, b := range breakages[1:] {
			for _, method := range b.calls {
				t.Run(b.name+"/"+method+"/"+m.name, func(t *testing.T) {
					t.Parallel()
					d := b.start(t, "3.6", "")
					got := d.suffer(t, m, method, b.command())
					if printed := finishingCommand.FindStringSubmatch(got.stderr); printed != nil && got.code != exitOK {
						d.pass(t, time.Minute)
						if d.State().Models["south:admin/shop"].SAAS["backend"].Status != "terminated" {
							d.do(t, exitOK, printed[1]+" -y")
						}
					}
					d.do(t, exitOK, b.command())
					d.requireWorking(t)
				})
			}
		}
		t.Run("suspend and resume/"+m.name, func(t *testing.T) {
			t.Parallel()
			d := newDayTwo(t, "3.6", "", "", "")
			for _, command := range []string{"suspend", "resume"} {
				line := command + " north:store.backend south:shop.frontend -y"
				d.suffer(t, m, "SetRelationsSuspended", line)
				d.do(t, exitOK, line)
			}
			d.requireWorking(t)
		})
	}
}

// suffer runs a command whose first call of a method meets a mishap. The bystander must come to no harm.
func (d dayTwo) suffer(t *testing.T, m mishap, method, line string) result {
	bystander := func() []string {
		return slices.DeleteFunc(holdings(d.State()), func(held string) bool {
			return !strings.Contains(held, "bystander") || strings.Contains(held, " saas ") || strings.Contains(held, " relation ")
		})
	}
	before := bystander()
	got := m.run(t, job{}, d.rig, method, strings.Fields(line))
	if got.code != m.code {
		t.Fatalf("want exit %d\n%s", m.code, got)
	}
	if lost := lacking(before, bystander()); len(lost) > 0 {
		t.Fatalf("lost %q\n%s", lost, got)
	}
	d.Intercept(nil)
	return got
}
