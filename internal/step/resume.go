package step

import (
	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// ActionResume is the action of a Resume.
const ActionResume Action = "resume"

// Resume lets a suspended connection of an offer run again. It waits for the offering
// side alone: a step from NewRecovery confirms the relation as a whole.
type Resume struct{ onConnection }

// NewResume plans the end of a suspension.
func NewResume(at Place, connection state.Connection, consumer string) *Resume {
	return &Resume{newOnConnection(at, connection, consumer, false)}
}

func (*Resume) Kind() Kind {
	return Kind{Action: ActionResume, Name: "resume-relation", Activity: "Resuming", Rank: 45}
}

// Needs puts the user's grant first. Without it Juju refuses, or suspends the relation again.
func (s *Resume) Needs(set *Set) []Need {
	grants := lists.Filter(ofOffer[*Grant](set, s.URL), func(g *Grant) bool {
		return juju.SameUser(g.User, s.Connection.User)
	})
	return required(grants, s.Connection.User+" was not granted access")
}

func (s *Resume) Wait(*Set) Wait {
	return Wait{Judge: s.judge, Activity: "Waiting for the offer to resume", Model: ReadOffers, Report: s.report}
}

func (s *Resume) judge(look Look) Progress {
	switch effect := s.Observe(look.Graph); effect.State {
	case Done:
		return Progress{Stage: Reached}
	case Conflict:
		return failed(effect.Reason)
	default:
		return Progress{Stage: Waiting}
	}
}

func (s *Resume) report(look Look) Report {
	if !look.Delivery.Effective() || look.Reached {
		return Report{}
	}
	return Notef(Slow, "%s is not confirmed resumed in %s", s.Target(), s.Model.Ref).report()
}

// Explain covers both refusals, for which Juju has the same words.
func (s *Resume) Explain(fault state.FaultKind) (Explanation, bool) {
	switch {
	case fault != state.PermissionDenied:
		return Explanation{}, false
	case !s.Model.MayWrite():
		return explained(changingNeedsWrite, s.askForModelAccess(juju.ModelWrite))
	}
	user := s.Connection.User
	grant := command.Advise("If %s is meant to have access:", user).Run(command.GrantOffer(s.URL, user, juju.OfferConsume))
	return explained("Juju resumes a relation only if the user who consumed its offer may still do so.",
		grant.Risking(command.GivesAccess))
}

func (s *Resume) Diff() DiffLine {
	if !s.Pending() {
		return DiffLine{Text: s.describe(), Note: "not suspended here"}
	}
	return DiffLine{Text: s.describe(), Note: labelled("was: ", s.Connection.Message)}
}

func (s *Resume) Shell() command.Script {
	return command.Script{Commands: []command.Line{command.InModel(s.Model.Ref, "resume-relation", s.id())}}
}
