package report

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
)

// Moved lists what differs between a saved plan and one made now from its
// request. If nothing does, every step still to do is one that was reviewed.
func (s *Saved) Moved(live *plan.Plan) []string {
	type key struct {
		action               plan.Action
		model, target, offer string
	}
	identities := map[string]juju.UUID{}
	reviewed := map[key]Step{}
	for _, step := range s.steps {
		for _, identity := range step.identities() {
			identities[identity.name] = identity.uuid
		}
		reviewed[key{step.Action, step.Model, step.Target, step.Offer}] = step
	}

	var moved []string
	for _, step := range live.Steps {
		now := newStep(step)
		for _, identity := range now.identities() {
			if was, saved := identities[identity.name]; saved && was != identity.uuid {
				moved = append(moved, fmt.Sprintf("%s is not the one that was planned for: its UUID was %s and is now %s", identity.name, was, identity.uuid))
			}
		}
		if !step.Pending() {
			continue
		}
		name := fmt.Sprintf("%s %s in %s", now.Action, now.Target, now.Model)
		switch was, found := reviewed[key{now.Action, now.Model, now.Target, now.Offer}]; {
		case !found:
			moved = append(moved, fmt.Sprintf("%s (%s) was not in the plan", name, now.Change))
		case was.Change == plan.ChangeNone:
			moved = append(moved, fmt.Sprintf("%s (%s) was not in the plan: it needed no change then", name, now.Change))
		default:
			for _, difference := range was.differences(now) {
				moved = append(moved, name+" has changed: "+difference)
			}
		}
	}
	for i, text := range moved {
		moved[i] = prose.Printable(text)
	}
	return lists.Set(moved)
}

type identity struct {
	name string
	uuid juju.UUID
}

// identities names the things that a step knows by UUID. One that does not
// exist yet has none, and so matches whatever comes to fulfil the step.
func (s Step) identities() []identity {
	controller := func(name string) string {
		before, _, _ := strings.Cut(name, ":")
		return "controller " + before
	}
	offerModel := s.Offer[:max(0, strings.LastIndexByte(s.Offer, '.'))]
	return slices.DeleteFunc([]identity{
		{controller(s.Model), s.ControllerUUID},
		{"model " + s.Model, s.ModelUUID},
		{controller(s.Offer), s.OfferControllerUUID},
		{"model " + offerModel, s.OfferModelUUID},
		{"offer " + s.Offer, s.OfferUUID},
	}, func(i identity) bool { return i.uuid == "" })
}

// differences compares every argument of two steps for one target.
func (s Step) differences(now Step) []string {
	var found []string
	after := now.arguments()
	for i, was := range s.arguments() {
		if was.value != after[i].value {
			found = append(found, fmt.Sprintf("its %s was %q and is now %q", was.name, was.value, after[i].value))
		}
	}
	return found
}

type argument struct{ name, value string }

func (s Step) arguments() []argument {
	relation := ""
	if s.RelationID != nil {
		relation = fmt.Sprint(*s.RelationID)
	}
	return []argument{
		{"change", string(s.Change)},
		{"application", s.Application},
		{"set of endpoints", strings.Join(s.Endpoints, ",")},
		{"set of new endpoints", strings.Join(s.Added, ",")},
		{"user", s.User},
		{"access", s.Access},
		{"SAAS", s.SAAS},
		{"stored URL", s.SAASURL},
		{"endpoint", s.Endpoint},
		{"offer endpoint", s.OfferEndpoint},
		{"via", strings.Join(s.Via, ",")},
		{"relation id", relation},
	}
}
