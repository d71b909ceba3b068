package report

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/step"
)

// Differences lists what differs between a saved plan and one made now from its
// request. If nothing does, every step still to do is one that was reviewed.
func (s *Saved) Differences(live *plan.Plan) []string {
	identities := map[string]juju.UUID{}
	reviewed := map[stepKey]Step{}
	for _, saved := range s.steps {
		for _, identity := range saved.identities() {
			identities[identity.name] = identity.uuid
		}
		// A plan that both removes and makes one thing has two steps for it.
		reviewed[saved.key()] = saved
	}

	changes := s.changedMatches(live)
	for _, planned := range live.Steps {
		now := newStep(planned)
		for _, identity := range now.identities() {
			if was, saved := identities[identity.name]; saved && was != identity.uuid {
				const format = "%s is not the one that was planned for: its UUID was %s and is now %s"
				changes = append(changes, fmt.Sprintf(format, identity.name, was, identity.uuid))
			}
		}
		if planned.Pending() && !now.Remarks.Implied {
			changes = append(changes, now.unreviewed(reviewed)...)
		}
	}
	for i, text := range changes {
		changes[i] = prose.Printable(text)
	}
	return lists.Set(changes)
}

type stepKey struct {
	action               step.Action
	model, target, offer string
	removes              bool
}

func (s Step) key() stepKey {
	return stepKey{s.Action, s.Model, s.Target, s.Offer, s.Change == step.Remove}
}

// unreviewed says how a pending step differs from what was reviewed.
func (s Step) unreviewed(reviewed map[stepKey]Step) []string {
	name := fmt.Sprintf("%s %s in %s", s.Action, s.Target, s.Model)
	was, found := reviewed[s.key()]
	if !found {
		opposite := s.key()
		opposite.removes = !opposite.removes
		was, found = reviewed[opposite]
	}
	switch {
	case !found:
		return []string{fmt.Sprintf("%s (%s) was not in the plan", name, s.Change)}
	case was.Change == step.NoChange:
		return []string{fmt.Sprintf("%s (%s) was not in the plan: it needed no change then", name, s.Change)}
	}
	return lists.Map(was.differences(s), func(difference string) string { return name + " has changed: " + difference })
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
		{"level held", s.Had},
		{"SAAS", s.SAAS},
		{"stored URL", s.SAASURL},
		{"endpoint", s.Endpoint},
		{"offer endpoint", s.OfferEndpoint},
		{"via", strings.Join(s.Via, ",")},
		{"relation id", relation},
		{"set of dropped addresses", strings.Join(s.Dropped, ",")},
	}
}
