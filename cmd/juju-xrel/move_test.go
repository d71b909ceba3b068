package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/sandbox"
)

// moveEstate has two offers of one name, and consumers whose endpoint takes one relation.
// In model a, an application that no test names shares the SAAS.
const moveEstate = `
delays: {saas: 1s, join: 1s, register: 1s, remove: 1s}
charms:
  client: {requires: {backend: {interface: http, limit: 1}}}
controllers:
  north:
    version: "%[1]s"
    users: {bob: login}
    models:
      store:
        applications: {backend: }
        offers: {web: {application: backend, endpoints: [website], grant: {bob: consume}}}
  east:
    version: "%[1]s"
    models:
      store:
        applications: {backend: }
        offers: {web: "backend:website"}
  south:
    version: "%[1]s"
    models:
      a:
        applications: {client: , bystander: client}
        saas: {web: "north:store.web"}
        relations: [client web, bystander web]
      b:
        applications: {client: }
        saas: {web: "north:store.web"}
        relations: [{between: client web, via: [203.0.113.0/24]}]
`

const moveBoth = "move -y north:store.web east:store.web south:a.client south:b.client --saas next"

// wiring lists each SAAS, and each relation with its via. A relation that does not work is marked.
func wiring(r *rig) []string {
	var lines []string
	for name, model := range r.State().Models {
		for saas, consumed := range model.SAAS {
			lines = append(lines, fmt.Sprint(name, " ", saas, " ", consumed.URL))
		}
		for key, relation := range model.Relations {
			works := relation.Registered && relation.Fault == "" && !relation.Dying
			lines = append(lines, fmt.Sprint(name, " ", key, " ", relation.Via, " ", works))
		}
	}
	return lists.Set(lines)
}

func requireWiring(t *testing.T, r *rig, want []string) {
	t.Helper()
	if got := wiring(r); !slices.Equal(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

var movedWiring = []string{
	"south:admin/a bystander:backend web:website [] true",
	"south:admin/a client:backend next:website [] true",
	"south:admin/a next east:admin/store.web",
	"south:admin/a web north:admin/store.web",
	"south:admin/b client:backend next:website [203.0.113.0/24] true",
	"south:admin/b next east:admin/store.web",
}

// printedMoves finds the move commands that stand on lines of their own.
func printedMoves(text string) []string {
	lines := lists.Map(strings.Split(text, "\n"), strings.TrimSpace)
	return lists.Filter(lines, func(line string) bool { return strings.HasPrefix(line, "juju-xrel move ") })
}

func (r *rig) pasteMoves(t *testing.T, commands []string) {
	t.Helper()
	if len(commands) == 0 {
		t.Fatal("no command was printed")
	}
	for _, command := range commands {
		r.xrel(t, exitOK, strings.TrimPrefix(command, "juju-xrel ")+" -y")
	}
}

func TestMoveOnEveryRelease(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2.9", "3.6", "4.0"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, fmt.Sprintf(moveEstate, version))
			got := r.xrel(t, exitOK, moveBoth+" --format json")
			requireTrueReport(t, r.State(), got)
			requireWiring(t, r, movedWiring)
			calls := lists.Map(r.changes(), func(call sandbox.Call) string { return call.Method })
			want := "Consume DestroyRelation AddRelation Consume DestroyRelation AddRelation DestroyConsumedApplications"
			if strings.Join(calls, " ") != want || documentOf(t, got).Goal != "move" {
				t.Errorf("sent %v\n%s", calls, got)
			}
			r.ResetCalls()
			r.pasteMoves(t, printedMoves(got.stderr))
			if changes := r.changes(); len(changes) > 0 {
				t.Errorf("a second run sent %v", changes)
			}
		})
	}
}

func TestMoveThroughJAAS(t *testing.T) {
	t.Parallel()
	scenario := fmt.Sprintf(moveEstate, "3.6") + "jaas: {jimm: {controllers: [north, east, south]}}"
	// Behind one JAAS, two models cannot share a name.
	before, after, _ := strings.Cut(scenario, "east:")
	scenario = before + "east:" + strings.Replace(after, "store:", "depot:", 1)
	r := newRig(t, scenario)
	got := r.xrel(t, exitOK, "move -y jimm:store.web jimm:depot.web --saas next --format json")
	requireMoved := func(line string) {
		if strings.Contains(line, "web:website") || strings.HasSuffix(line, "false") {
			t.Errorf("after the move there is %s\n%s", line, got)
		}
	}
	lines := wiring(r)
	for _, line := range lines {
		requireMoved(line)
	}
	if len(lines) != 5 {
		t.Errorf("want two SAASes and three relations, got %q", lines)
	}
}

// Whatever befalls a call, the commands that were printed before it finish the move.
func TestMoveSurvivesEveryMishap(t *testing.T) {
	t.Parallel()
	for _, version := range bothSeries {
		for _, method := range []string{"Consume", "DestroyRelation", "AddRelation", "DestroyConsumedApplications"} {
			for _, m := range mishaps {
				// The releases differ only in what a call leaves behind.
				if version == "4.0" && !strings.HasSuffix(m.name, "-after") {
					continue
				}
				t.Run(version+"/"+method+"/"+m.name, func(t *testing.T) {
					t.Parallel()
					// A child process has the real clock, so nothing may take time.
					_, estate, _ := strings.Cut(fmt.Sprintf(moveEstate, version), "1s}\n")
					r := newRig(t, estate)
					kept := lists.Filter(holdings(r.State()), func(held string) bool {
						return strings.Contains(held, "bystander") || strings.Contains(held, " grant ")
					})
					got := m.run(t, job{}, r, method, strings.Fields(moveOne+" --format json"))
					if got.code != m.code {
						t.Fatalf("want exit %d\n%s", m.code, got)
					}
					if got.code != killed {
						requireTrueReport(t, r.State(), got)
					}
					r.Intercept(nil)
					r.pasteMoves(t, printedMoves(got.stderr))
					r.xrel(t, exitOK, moveBoth)
					requireWiring(t, r, movedWiring)
					if lost := lacking(kept, holdings(r.State())); len(lost) > 0 {
						t.Errorf("lost %q", lost)
					}
				})
			}
		}
	}
}

const moveOne = "move -y north:store.web east:store.web south:b.client --saas next"

// From wherever a move stops, one printed command finishes it and the other takes it back.
func TestMoveThatStopsGoesEitherWay(t *testing.T) {
	t.Parallel()
	for _, version := range bothSeries {
		for _, method := range []string{"Consume", "DestroyRelation", "AddRelation", "DestroyConsumedApplications"} {
			for _, way := range []string{"finish", "back"} {
				t.Run(version+"/"+method+"/"+way, func(t *testing.T) {
					t.Parallel()
					r := newRig(t, fmt.Sprintf(moveEstate, version))
					before := wiring(r)
					job{}.strike(r, method, func() sandbox.Fault { return sandbox.ItemError("", "the disk is full") })
					document := documentOf(t, r.xrel(t, exitFailed, moveOne+" --format json"))
					if way == "back" {
						r.pasteMoves(t, document.MoveBack)
						requireWiring(t, r, before)
						return
					}
					r.pasteMoves(t, document.Finish)
					requireWiring(t, r, slices.Concat(before[:3], movedWiring[4:]))
				})
			}
		}
	}
}

func TestMoveToADeadOfferBreaksNothing(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2.9", "3.6", "4.0"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			const cutOff = "  south:\n    cannot-reach: [east]\n"
			r := newRig(t, strings.Replace(fmt.Sprintf(moveEstate, version), "  south:\n", cutOff, 1))
			before, wired := holdings(r.State()), wiring(r)
			document := documentOf(t, r.xrel(t, exitFailed, moveBoth+" --format json"))
			if lost := lacking(before, holdings(r.State())); len(lost) > 0 || len(r.changes()) != 1 {
				t.Fatalf("lost %q, and sent %v", lost, r.changes())
			}
			r.pasteMoves(t, document.MoveBack)
			requireWiring(t, r, wired)
		})
	}
}

func TestMoveBackFromARelationThatNeverJoins(t *testing.T) {
	t.Parallel()
	for _, version := range bothSeries {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			const sound = "{backend: }\n        offers: {web: \""
			const stuck = "{backend: {new-relations: joining}}\n        offers: {web: \""
			r := newRig(t, strings.Replace(fmt.Sprintf(moveEstate, version), sound, stuck, 1))
			before := wiring(r)
			got := r.xrel(t, exitUnconfirmed, moveBoth+" --wait 40s")
			_, back, _ := strings.Cut(got.stdout, "consumers back:")
			if len(r.changes()) != 3 || len(printedMoves(back)) != 1 || len(printedMoves(got.stdout)) != 3 {
				t.Fatalf("sent %v\n%s", r.changes(), got)
			}
			r.pasteMoves(t, printedMoves(back))
			requireWiring(t, r, before)
		})
	}
}

func TestFixesThatMove(t *testing.T) {
	t.Parallel()
	const estate = `
controllers:
  north:
    version: %s
    users: {bob: login}
    models:
      store:
        applications: {ledger-db: }
        offers: {ledger: {application: ledger-db, endpoints: [database], grant: {bob: consume}}}
  south:
    version: VERSION
    models:
      shop:
        applications: {till: , scraper: prometheus-k8s}
        saas: {ledger: {offer: "north:store.ledger", user: bob}}
        relations: [till ledger]
`
	fixedOffer := fixCase{
		name: "offer", releases: []string{"4.0"}, scenario: fmt.Sprintf(estate, "VERSION"),
		command: "plan north:store.ledger:metrics south:shop.scraper", check: "offer-conflict", status: "fail",
		uncomment: "^# juju-xrel move", fill: strings.NewReplacer("juju-xrel move", "juju-xrel move -y"),
		after: "plan north:store.ledger-offer:metrics south:shop.scraper",
		then: func(t *testing.T, r *rig) {
			requireWiring(t, r, []string{
				"south:admin/shop ledger-offer north:admin/store.ledger-offer",
				"south:admin/shop till:db ledger-offer:database [] true",
			})
		},
	}
	fixedSAAS := fixedOffer
	fixedSAAS.name, fixedSAAS.scenario, fixedSAAS.check = "SAAS", fmt.Sprintf(estate, `"3.6"`), "saas-conflict"
	testFixes(t, []fixCase{fixedOffer, fixedSAAS})
}
