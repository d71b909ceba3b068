package main

// What the controllers truly hold, against which reports are judged.

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
	"juju-xrel/internal/sandbox"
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
func isSo(state sandbox.State, step report.Step) bool {
	model := state.Models[step.Model]
	offer, offered := model.Offers[step.Offer[strings.LastIndex(step.Offer, ".")+1:]]
	has := func(have, want []string) bool {
		return !slices.ContainsFunc(want, func(name string) bool { return !slices.Contains(have, name) })
	}
	switch step.Action {
	case plan.ActionOffer:
		return offered && has(offer.Endpoints, step.Endpoints)
	case plan.ActionGrant:
		levels := []string{"read", "consume", "admin"}
		return slices.Index(levels, offer.Grants[step.User]) >= slices.Index(levels, step.Access)
	case plan.ActionConsume:
		saas, found := model.SAAS[step.SAAS]
		return found && has(saas.Endpoints, step.Added)
	default:
		_, found := relationBetween(model, step.Application+":"+step.Endpoint, step.SAAS+":"+step.OfferEndpoint)
		return found
	}
}

func isFulfilled(state sandbox.State, step report.Step) bool {
	return isSo(state, step) != (step.Change == plan.ChangeRemove)
}

// requireTrueReport holds each step's result, and each relation's health, to the state.
func requireTrueReport(t stopper, state sandbox.State, got result) {
	t.Helper()
	document := documentOf(t, got)
	for _, step := range document.Steps {
		if step.Change != plan.ChangeNone && (step.Result == report.Done) != isFulfilled(state, step) || step.Result == "" {
			t.Fatalf("%s %s is said to be %q, but the state is\n%s%s", step.Action, step.Target, step.Result, state, got)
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
func callOf(step report.Step) string {
	if step.Change == plan.ChangeRemove {
		return map[plan.Action]string{plan.ActionOffer: "DestroyOffers", plan.ActionConsume: "DestroyConsumedApplications", plan.ActionRelate: "DestroyRelation"}[step.Action]
	}
	return map[plan.Action]string{plan.ActionOffer: "Offer", plan.ActionGrant: "ModifyOfferAccess", plan.ActionConsume: "Consume", plan.ActionRelate: "AddRelation"}[step.Action]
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
