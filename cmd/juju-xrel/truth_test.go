package main

// What the controllers truly hold, against which reports are judged.

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/report"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/step"
)

// stopper is a *testing.T or a *rapid.T.
type stopper interface {
	Helper()
	Fatalf(format string, args ...any)
}

func documentOf(t stopper, got result) report.Document {
	t.Helper()
	var document report.Document
	if err := json.Unmarshal([]byte(got.stdout), &document); err != nil {
		t.Fatalf("%v\n%s", err, got)
	}
	return document
}

// relationBetween finds a relation whichever of its ends is the requirer.
func relationBetween(model sandbox.ModelState, a, b string) (sandbox.RelatedState, bool) {
	if relation, found := model.Relations[a+" "+b]; found {
		return relation, true
	}
	relation, found := model.Relations[b+" "+a]
	return relation, found
}

// isSo reports whether the thing that a step makes or removes is there.
func isSo(state sandbox.State, s report.Step) bool {
	model := state.Models[s.Model]
	offer, offered := model.Offers[s.Offer[strings.LastIndex(s.Offer, ".")+1:]]
	has := func(have, want []string) bool {
		return !slices.ContainsFunc(want, func(name string) bool { return !slices.Contains(have, name) })
	}
	switch s.Action {
	case step.ActionOffer:
		return offered && has(offer.Endpoints, s.Endpoints)
	case step.ActionGrant:
		levels := []string{"read", "consume", "admin"}
		return slices.Index(levels, offer.Grants[s.User]) >= slices.Index(levels, s.Access)
	case step.ActionConsume:
		saas, found := model.SAAS[s.SAAS]
		return found && has(saas.Endpoints, s.Added)
	default:
		_, found := relationBetween(model, s.Application+":"+s.Endpoint, s.SAAS+":"+s.OfferEndpoint)
		return found
	}
}

func isFulfilled(state sandbox.State, s report.Step) bool {
	return isSo(state, s) != (s.Change == step.Remove)
}

// requireTrueReport holds each step's result, and each relation's health, to the state.
func requireTrueReport(t stopper, state sandbox.State, got result) {
	t.Helper()
	document := documentOf(t, got)
	for _, s := range document.Steps {
		if s.Change != step.NoChange && (s.Result == apply.Done) != isFulfilled(state, s) || s.Result == "" {
			t.Fatalf("%s %s is said to be %q, but the state is\n%s%s", s.Action, s.Target, s.Result, state, got)
		}
	}
	for _, r := range document.Relations {
		model, consumer, _ := strings.Cut(r.Consumer, ".")
		relation, found := relationBetween(state.Models[model], consumer, r.SAAS+":"+r.Endpoint)
		works := found && relation.Registered && relation.Fault == "" && !relation.Dying
		if r.Health == "ok" && !works || r.Health == "absent" && found {
			t.Fatalf("%s is said to be %s, but the state is\n%s%s", r.Consumer, r.Health, state, got)
		}
	}
}

// callOf names the call that sends a step.
func callOf(s report.Step) string {
	if s.Change == step.Remove {
		return map[step.Action]string{step.ActionOffer: "DestroyOffers", step.ActionConsume: "DestroyConsumedApplications", step.ActionRelate: "DestroyRelation"}[s.Action]
	}
	return map[step.Action]string{step.ActionOffer: "Offer", step.ActionGrant: "ModifyOfferAccess", step.ActionConsume: "Consume", step.ActionRelate: "AddRelation"}[s.Action]
}

// holdings lists all that exists with its UUID or id, so that a thing made anew is not the same.
func holdings(state sandbox.State) []string {
	var all []string
	add := func(words ...any) { all = append(all, strings.TrimSpace(fmt.Sprintln(words...))) }
	for name, model := range state.Models {
		for offerName, offer := range model.Offers {
			add(name, "offer", offerName, offer.UUID, offer.Application)
			for _, endpoint := range offer.Endpoints {
				add(name, "offer", offerName, "endpoint", endpoint)
			}
			for user, level := range offer.Grants {
				for _, implied := range map[string][]string{"read": {"read"}, "consume": {"read", "consume"}, "admin": {"read", "consume", "admin"}}[level] {
					add(name, "offer", offerName, "grant", user, implied)
				}
			}
			for _, connection := range offer.Connections {
				add(name, "offer", offerName, "connection", connection)
			}
		}
		for saasName, saas := range model.SAAS {
			add(name, "saas", saasName, saas.URL, saas.OfferUUID, saas.User, saas.Status, saas.Dying)
		}
		for key, relation := range model.Relations {
			// A connection's id depends on the order of registration, and 4.0 deserts a relation that stays.
			relation.Connection, relation.Deserted = 0, false
			add(name, "relation", key, relation)
		}
	}
	slices.Sort(all)
	return all
}

// lacking lists the wanted items that are not among those had.
func lacking(wanted, had []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(item string) bool { return slices.Contains(had, item) })
}
