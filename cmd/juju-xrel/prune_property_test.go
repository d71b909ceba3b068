package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/schema/schematest"
)

// drawnFleet is an estate with a manifest, the operator's rights and an outage.
type drawnFleet struct {
	Version string
	// Rights is the operator's place on north: superuser, model-admin or offer-admin.
	Rights string
	// Hidden keeps mall from the operator, and Outage is a controller that is down or a call that fails.
	Hidden       bool
	Outage, Only string
	Offers       []fleetOffer
}

type fleetOffer struct {
	Name                                string
	InFile, WholeConsumers, WholeGrants bool
	Had, Listed                         map[string]string
	// Users has the user behind each model's SAAS.
	Users map[string]string
	// Related and Named hold applications as controller:model.application.
	Related, Named []string
	// Pattern lists every till on south but depot's.
	Pattern bool
}

var (
	fleetModels = []string{"south:shop", "south:depot", "west:mall"}
	fleetLevels = []string{"", "read", "consume", "admin"}
)

const (
	everyone     = "everyone@external"
	externalUser = "eve@example.test"
)

func drawFleet(t *rapid.T) drawnFleet {
	pick := func(label string, quarters int, usual string, others ...string) string {
		if chance(t, label, quarters) {
			return rapid.SampledFrom(others).Draw(t, label)
		}
		return usual
	}
	f := drawnFleet{
		Version: pick("version", 2, "3.6", "4.0", "4.0", "2.9", "4.0.5"),
		Rights:  pick("rights", 1, "superuser", "model-admin", "offer-admin"),
		Hidden:  chance(t, "hidden", 1),
		Outage:  pick("outage", 1, "", "west", "FullStatus", "ListApplicationOffers", "ModelInfo"),
		Only:    pick("only", 1, "", "south:shop", "north:store.books", "south"),
	}
	for _, name := range []string{"books", "accounts"} {
		first := name == "books"
		o := fleetOffer{
			Name: name, InFile: first || chance(t, "in file", 3), Pattern: chance(t, "pattern", 1),
			WholeConsumers: chance(t, "whole consumers", 3), WholeGrants: chance(t, "whole grants", 2),
			Had: map[string]string{}, Listed: map[string]string{}, Users: map[string]string{},
		}
		o.WholeGrants = o.WholeGrants || first && !o.WholeConsumers
		for _, user := range []string{"bob", "carol", "keeper"} {
			if level := pick("had", 3, "", fleetLevels[1:]...); level != "" {
				o.Had[user] = level
			}
			if level := pick("listed", 1, "", fleetLevels[1:]...); level != "" {
				o.Listed[user] = level
			}
		}
		o.Had[everyone] = pick("everyone", 1, "read", "consume")
		o.drawConsumers(t, f, pick)
		f.Offers = append(f.Offers, o)
	}
	return f
}

func (o *fleetOffer) drawConsumers(t *rapid.T, f drawnFleet, pick func(string, int, string, ...string) string) {
	for _, model := range fleetModels {
		user := pick("user", 3, "admin", "bob", "carol", externalUser)
		for _, application := range []string{model + ".till", model + ".spare"} {
			related := chance(t, "related", 2)
			if related {
				o.Related, o.Users[model] = append(o.Related, application), user
			}
			unreachable := model == "west:mall" && (f.Hidden || f.Outage == "west")
			if !unreachable && chance(t, "named", 1) {
				o.Named = append(o.Named, application)
			}
		}
	}
	for _, user := range o.Users {
		if user == externalUser {
			o.Had[everyone] = "consume"
		} else if user != "admin" && o.Had[user] != "admin" {
			o.Had[user] = "consume"
		}
	}
}

func (f drawnFleet) scenario() string {
	offers := object{}
	store := object{"applications": object{"ledger-db": nil}, "offers": offers, "access": object{"keeper": "admin"}}
	north := object{"version": f.Version, "users": object{"bob": "login", "carol": "login"}}
	north["models"] = object{"store": store}
	if f.Rights != "superuser" {
		north["client"] = object{"user": "operator"}
		levels := map[string]string{"model-admin": "admin", "offer-admin": "read"}
		store["access"].(object)["operator"] = levels[f.Rights]
	}
	for _, o := range f.Offers {
		grants := object{"operator": "admin"}
		if f.Rights == "superuser" {
			grants = object{}
		}
		for user, level := range o.Had {
			grants[user] = level
		}
		offers[o.Name] = object{"application": "ledger-db", "endpoints": []string{"database"}, "grant": grants}
	}
	controllers := object{"north": north, "south": object{"models": object{}}, "west": object{"models": object{}}}
	if f.Hidden {
		controllers["west"].(object)["client"] = object{"user": "visitor"}
	}
	for _, model := range fleetModels {
		saas, relations := object{}, []string{}
		for _, o := range f.Offers {
			for _, related := range o.Related {
				if application, found := strings.CutPrefix(related, model+"."); found {
					saas[o.Name] = object{"offer": "north:store." + o.Name, "user": o.Users[model]}
					relations = append(relations, application+" "+o.Name)
				}
			}
		}
		controller, name, _ := strings.Cut(model, ":")
		controllers[controller].(object)["models"].(object)[name] = object{
			"applications": object{"till": nil, "spare": "till"}, "saas": saas, "relations": relations,
		}
	}
	return flowYAML(object{"controllers": controllers})
}

func (f drawnFleet) manifest() string {
	var entries []object
	for _, o := range f.Offers {
		consumers, exclusive := []any{}, []string{}
		for _, named := range o.Named {
			consumers = append(consumers, named)
		}
		if o.Pattern {
			consumers = append(consumers, object{"application": "south:*.till", "except": []string{"south:depot.till"}})
		}
		if o.WholeConsumers {
			exclusive = append(exclusive, "consumers")
		}
		if o.WholeGrants {
			exclusive = append(exclusive, "grants")
		}
		if o.InFile {
			url := "north:admin/store." + o.Name
			entries = append(entries, object{
				"url": url, "exclusive": exclusive, "grant": o.Listed, "consumers": consumers,
			})
		}
	}
	return flowYAML(object{"offers": entries})
}

func (f drawnFleet) selects(o fleetOffer) bool {
	return f.Only == "" || f.Only == "north:store."+o.Name
}

// whyRelationStays is empty for one that the prune may remove.
func (f drawnFleet) whyRelationStays(o fleetOffer, application string) string {
	switch {
	case !o.InFile || !o.WholeConsumers:
		return "relation not exclusive"
	case slices.Contains(o.Named, application), o.Pattern && application == "south:shop.till":
		return "relation listed"
	case o.Pattern && application == "south:depot.till":
		return "relation excepted"
	case !f.selects(o) && !strings.HasPrefix(application, f.Only):
		return "relation out of scope"
	case strings.HasPrefix(application, "west") && (f.Hidden || f.Outage == "west"):
		return "relation unseen"
	case f.Rights == "offer-admin" || f.Version == "4.0.5":
		return "listing partial"
	}
	return ""
}

// leastGrant gives the level that a user must be left with, and why.
func (f drawnFleet) leastGrant(o fleetOffer, user string, after sandbox.OfferState) (level, why string) {
	relies := slices.ContainsFunc(after.Connections, func(c sandbox.ConnectionState) bool {
		return c.User == user || user == everyone && c.User == externalUser
	})
	switch {
	case !o.InFile || !o.WholeGrants || !f.selects(o):
		return o.Had[user], "grant not exclusive, or out of scope"
	case user == "keeper":
		return o.Had[user], "grant of a model admin"
	case user == everyone && strings.HasPrefix(f.Version, "4.0"):
		return o.Had[user], "grant hidden"
	case relies && o.Listed[user] != "admin":
		return "consume", "grant relied on"
	case user == everyone:
		return "read", "default grant"
	}
	return o.Listed[user], "grant listed"
}

// judge requires all that is protected to be there, and after a whole success nothing else.
func (f drawnFleet) judge(t *rapid.T, before, after sandbox.State, got result, met reach) {
	rank := func(level string) int { return slices.Index(fleetLevels, level) }
	// With --only, an offer that has no listed consumer in scope is not selected at all.
	whole := got.code == exitOK && f.Outage == ""
	for _, o := range f.Offers {
		for _, application := range o.Related {
			model, name, _ := strings.Cut(strings.Replace(application, ":", ":admin/", 1), ".")
			was, _ := relationBetween(before.Models[model], name+":db", o.Name+":database")
			now, found := relationBetween(after.Models[model], name+":db", o.Name+":database")
			why := f.whyRelationStays(o, application)
			met.note(why, true)
			met.note("relation removed", !found)
			harmed := !found || now.ID != was.ID || now.Dying || now.Status != was.Status
			if why != "" && harmed || why == "" && found && whole && f.selects(o) {
				t.Fatalf("%s -> %s (%q) is %+v\n%s", application, o.Name, why, now, got)
			}
		}
		offer := after.Models["north:admin/store"].Offers[o.Name]
		for user, had := range o.Had {
			least, why := f.leastGrant(o, user, offer)
			now := rank(offer.Grants[user])
			met.note(why, true)
			met.note("grant lowered", now < rank(had) && now > 0)
			met.note("grant removed", now == 0)
			raised := now > max(rank(had), rank(o.Listed[user]))
			surplus := whole && now > max(rank(least), rank(o.Listed[user]))
			if now < min(rank(had), rank(least)) || raised || surplus {
				t.Fatalf("%s had %s on %s, and has %q (%s)\n%s", user, had, o.Name, offer.Grants[user], why, got)
			}
		}
		if offer.Grants["admin"] != "admin" || f.Rights != "superuser" && offer.Grants["operator"] != "admin" {
			t.Fatalf("the caller or the owner lost their grant on %s\n%s", o.Name, got)
		}
	}
}

func TestPropertyPruneTakesOnlyTheSurplus(t *testing.T) {
	t.Parallel()
	dir, schemas, met := t.TempDir(), schematest.Dir(t), reach{}
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.Custom(drawFleet).Draw(t, "fleet")
		r := startTrial(t, f.scenario(), dir, schemas)
		r.writeManifest(t, f.manifest())
		line := "apply -y --prune --max-remove 12 --wait 20s -f manifest.yaml"
		if f.Only != "" {
			line += " --only " + f.Only
		}
		prune := func() result {
			got, err := r.run(t.Context(), nil, strings.Fields(line)...)
			if err != nil {
				t.Fatal(err)
			}
			return got
		}
		before := r.State()
		r.SetDown("west", f.Outage == "west")
		r.Intercept(func(call sandbox.Call) sandbox.Fault {
			spared := call.Method == "FullStatus" && call.Controller != "west"
			if call.Method == f.Outage && !spared {
				return sandbox.CallError("", "the database is on fire")
			}
			return sandbox.Fault{}
		})
		got := prune()
		f.judge(t, before, r.State(), got, met)
		for _, code := range []exitCode{exitOK, exitRefused, exitUnconfirmed} {
			met.note(fmt.Sprint("exit ", code), got.code == code)
		}
		var again result
		if got.code != exitRefused && got.code != exitUsage {
			r.ResetCalls()
			again = prune()
		}
		if sent := r.changes(); len(sent) > 0 {
			t.Fatalf("a refused or second run sent %v\n%s%s", sent, got, again)
		}
	})
	met.require(t)
}
