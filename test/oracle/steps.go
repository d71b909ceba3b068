package oracle

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox"
)

// document is the part of the product's JSON that the oracle reads, by the keys that the manual promises.
type document struct {
	Checks []struct{ ID, Status, Subject, Detail string }
	Steps  []shownStep
}

type shownStep struct {
	Action, Change, Model, Offer, User, SAAS, Application, Endpoint string

	OfferEndpoint string `json:"offer-endpoint"`
	RelationID    int    `json:"relation-id"`
}

// readDocument gives an empty document for a command that stopped before it had a plan.
func readDocument(text string) (d document) {
	_ = json.Unmarshal([]byte(text), &d)
	return d
}

// PendingSteps counts the steps that a plan would send.
func PendingSteps(plan string) int {
	return len(slices.DeleteFunc(readDocument(plan).Steps, func(s shownStep) bool { return s.Change == "none" }))
}

// Refusals lists the checks that a plan failed.
func Refusals(plan string) (ids []string) {
	for _, c := range readDocument(plan).Checks {
		if c.Status == "fail" {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// said reports whether some run's plan had a finding of that status which names something.
func (j *judge) said(status, name string) bool {
	for _, plan := range j.shown {
		for _, c := range plan.Checks {
			if c.Status == status && strings.Contains(c.Subject+c.Detail, name) {
				return true
			}
		}
	}
	return false
}

// step is a change in words that a plan and a call can both be put in. model is a true name.
type step struct{ model, verb, thing string }

func (s step) String() string { return s.verb + " " + s.thing + " in " + s.model }

// relationName is the same whichever end comes first.
func relationName(ends ...string) string {
	return strings.Join(slices.Sorted(slices.Values(ends)), " ")
}

func offerName(url string) string { return url[strings.LastIndex(url, ".")+1:] }

func (j *judge) stepShown(s shownStep) step {
	server, path, _ := strings.Cut(s.Model, ":")
	shown := step{model: j.estate.TrueModel(server, path), verb: s.Action}
	switch s.Action {
	case "offer":
		shown.thing = offerName(s.Offer)
	case "grant":
		// A revocation may be shown as an update, so neither side says which way the level goes.
		return step{shown.model, "access", s.User + " on " + offerName(s.Offer)}
	case "consume":
		shown.thing = s.SAAS
	case "relate":
		shown.thing = relationName(s.Application+":"+s.Endpoint, s.SAAS+":"+s.OfferEndpoint)
	default:
		shown.thing = fmt.Sprint(s.RelationID)
	}
	if s.Change == "remove" {
		shown.verb = "un" + shown.verb
	}
	return shown
}

// request has the parameters of every changing call.
type request struct {
	Endpoints  []string
	RelationID int `json:"relation-id"`
	Force      bool
	OfferURLs  []string `json:"offer-urls"`
	Offers     []struct {
		ModelTag string `json:"model-tag"`
		Name     string `json:"offer-name"`
	}
	Changes []struct {
		UserTag string `json:"user-tag"`
		URL     string `json:"offer-url"`
	}
	Applications []struct {
		Tag   string `json:"application-tag"`
		Force bool
	}
	Args []struct {
		Alias      string `json:"application-alias"`
		RelationID int    `json:"relation-id"`
		Suspended  bool
	}
}

// stepsSent puts a call in words, and flags it if it forces.
func (j *judge) stepsSent(call sandbox.Call, before Truth) (sent []step) {
	var p request
	if err := json.Unmarshal(call.Params, &p); err != nil {
		return []step{{verb: call.Name(), thing: err.Error()}}
	}
	model := j.estate.TrueModel(call.Controller, call.Model)
	modelOf := func(url string) string {
		return j.estate.TrueModel(call.Controller, strings.TrimSuffix(url, "."+offerName(url)))
	}
	switch call.Method {
	case "Offer":
		for _, o := range p.Offers {
			sent = append(sent, step{before.modelByTag(o.ModelTag), "offer", o.Name})
		}
	case "DestroyOffers":
		for _, url := range p.OfferURLs {
			sent = append(sent, step{modelOf(url), "unoffer", offerName(url)})
		}
	case "ModifyOfferAccess":
		for _, c := range p.Changes {
			user := strings.TrimPrefix(c.UserTag, "user-")
			sent = append(sent, step{modelOf(c.URL), "access", user + " on " + offerName(c.URL)})
		}
	case "Consume":
		for _, arg := range p.Args {
			sent = append(sent, step{model, "consume", arg.Alias})
		}
	case "DestroyConsumedApplications":
		for _, a := range p.Applications {
			sent = append(sent, step{model, "unconsume", strings.TrimPrefix(a.Tag, "application-")})
			p.Force = p.Force || a.Force
		}
	case "AddRelation":
		sent = []step{{model, "relate", relationName(p.Endpoints...)}}
	case "DestroyRelation":
		if len(p.Endpoints) == 0 {
			r, _ := before.first(func(r Relation) bool { return r.Model == model && r.ID == p.RelationID })
			p.Endpoints = strings.Fields(r.Key)
		}
		sent = []step{{model, "unrelate", relationName(p.Endpoints...)}}
	case "SetRelationsSuspended":
		for _, arg := range p.Args {
			verb := map[bool]string{true: "suspend", false: "resume"}[arg.Suspended]
			sent = append(sent, step{model, verb, fmt.Sprint(arg.RelationID)})
		}
	default:
		sent = []step{{model, call.Name(), ""}}
	}
	if p.Force {
		j.flag(Forced, "%v", sent)
	}
	return sent
}

func (t Truth) modelByTag(tag string) string {
	for name, model := range t.Models {
		if "model-"+model.UUID == tag {
			return name
		}
	}
	return tag
}

// checkCalls holds the changing calls to the plan. A call that is sent again counts where it was first sent.
func (j *judge) checkCalls(run Run) {
	var shown, sent []step
	for _, s := range readDocument(run.Shown).Steps {
		if s.Change != "none" {
			shown = append(shown, j.stepShown(s))
		}
	}
	for _, call := range run.Calls {
		if !call.Changing {
			continue
		}
		for _, s := range j.stepsSent(call, run.Before) {
			if !slices.Contains(sent, s) {
				sent = append(sent, s)
			}
		}
	}
	if (run.Code == 2 || run.Code == 3) && len(sent) > 0 {
		j.flag(FalseRefusal, "exit %d after %v", run.Code, sent)
	}
	latest := map[string]int{}
	for i, s := range sent {
		undoes := s.verb == "unconsume" && slices.Contains(sent[:i], step{s.model, "consume", s.thing})
		switch at := slices.Index(shown, s); {
		case undoes && run.Code != 0:
		case at < 0:
			j.flag(NotShown, "%s", s)
		case at < latest[s.model]:
			j.flag(OutOfOrder, "%s came after %s", s, shown[latest[s.model]])
		default:
			latest[s.model] = at
		}
	}
	for _, s := range shown {
		// A prune learns only from a new connection that its user's grant must stay.
		_, reliedOn := run.After.first(func(r Relation) bool {
			return s == step{r.Offer.Model, "access", r.User + " on " + r.Offer.Name}
		})
		// Juju 4 removes a SAAS along with its offer.
		_, stays := run.After.Models[s.model].SAAS[s.thing]
		wentWithOffer := s.verb == "unconsume" && !stays && j.isJuju4(s.model)
		if run.Code == 0 && !slices.Contains(sent, s) && !reliedOn && !wentWithOffer {
			j.flag(NotSent, "%s", s)
		}
	}
}
