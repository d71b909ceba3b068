package check

import (
	"errors"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
)

// DiagnoseStep explains why a step failed. The detail always keeps Juju's own words.
func DiagnoseStep(s step.Step, err error) Finding {
	if saas, ok := errors.AsType[step.SAASError](err); ok {
		return withModelLog(diagnoseSAAS(s, saas), s.Where().Model.Ref).printable()
	}
	f := explainFailure(s, err)
	f.Detail = err.Error()
	return f.printable()
}

// Explained gives a step's own account of something as a finding.
func Explained(detail string, explanation step.Explanation) Finding {
	return Finding{Detail: detail, Why: explanation.Why, Fixes: lists.Map(explanation.Remedies, remedyFix)}.printable()
}

// Doubt gives the warning for a step that may not have turned out as it was asked for.
func Doubt(s step.Step, note step.Note) Finding {
	f := Explained(note.Detail, note.Explanation)
	f.ID, f.Subject = ManifestDrift, s.Where().Model.Ref.String()
	f.Status, f.Found = Warn, Warn
	return f
}

// UndoByHand gives the fix for a rollback that could not be made.
func UndoByHand(undo step.Step) Fix {
	return advise("If it is not wanted, and nothing uses it:").doing(undo).risking(LosesData)
}

func remedyFix(remedy step.Remedy) Fix {
	fix := Fix{Advice: remedy.Advice}
	if remedy.Command != nil {
		fix = fix.run(remedy.Command)
	}
	switch {
	case remedy.LosesData:
		fix.Risk = LosesData
	case remedy.GivesAccess:
		fix.Risk = GivesAccess
	}
	return fix
}

func runAgainFix() Fix {
	return advise("Run this again: it reads what exists now, and sends only what is missing.")
}

func withModelLog(f Finding, model juju.ModelRef) Finding {
	f.Fixes = append(f.Fixes, advise("The log may say more:").run(debugLogCommand(model)))
	return f
}

func diagnoseSAAS(s step.Step, err step.SAASError) Finding {
	at, f := s.Where(), Finding{Detail: err.Error()}
	switch err.SAAS.Fault {
	case state.SAASNoPath:
		unreachable := unreachableSAAS{consuming: at.Model, offering: at.Offering, here: at.Model.Ref, url: at.URL}
		unreachable.saas = err.SAAS
		return unreachable.diagnose()
	case state.SAASRefused:
		var users []string
		if user := s.Arguments().User; user != "" {
			users = []string{user}
		}
		f.Why, f.Fixes = lostAccess, []Fix{regrantFix(at.URL, users, at.Offering.Controller.User)}
	case state.SAASTerminated:
		f.Why, f.Fixes = "The offer was removed while it was being consumed.", []Fix{runAgainFix()}
	default:
	}
	return f
}

func explainFailure(s step.Step, err error) Finding {
	at := s.Where()
	if record, found := explainRecordFault(err.Error(), at.Model.Ref.Controller); found {
		return record
	}
	if _, raced := errors.AsType[step.RaceError](err); raced {
		return Finding{
			Why: "Juju cannot lock a model between a check and a change. The other person's change is left as it is.",
			Fixes: []Fix{advise("Agree with them on what should exist. " +
				"Then run this again: it reads what exists now.")},
		}
	}
	if explanation, particular := s.Explain(state.KindOf(err)); particular {
		return Explained("", explanation)
	}
	return explainFault(s, state.KindOf(err))
}

// explainFault covers the refusals that mean the same for every kind of step.
func explainFault(s step.Step, fault state.FaultKind) Finding {
	here := s.Where().Model.Ref
	say := func(why string, fix Fix) Finding { return Finding{Why: why, Fixes: []Fix{fix}} }
	relations := modelCommand(here, "status", "--relations")
	switch fault {
	case state.Unreachable:
		return say("The controller could not be reached, so the call was not sent.", runAgainFix())
	case state.ReplyLost:
		return say("No reply came, and the call may or may not have taken effect.", runAgainFix())
	case state.LoginRefused:
		return say("The login is no longer accepted.", Fix{}.run(controllerCommand(here.Controller, "login")))
	case state.Migrated:
		return say("The model has moved to another controller.",
			advise("Name the model by its new controller, and run this again."))
	case state.Busy:
		return say("The controller is being upgraded, or the model migrated.",
			advise("Wait for that to end, then run this again."))
	case state.Blocked:
		fix := unblockFix(here, state.BlockAll)
		if s.Change() == step.Remove {
			fix = advise("See which block it is, and lift it with juju enable-command once its owner agrees:")
			fix = fix.run(modelCommand(here, "disabled-commands"))
		}
		return say("Someone has run juju disable-command in the model.", fix)
	case state.NotFound:
		return say("Something that the plan relied on has been removed since it was read.", runAgainFix())
	case state.AlreadyExists, state.NotUpdatable:
		return say("Someone else has made it since the plan was made.", runAgainFix())
	case state.Dying:
		return say("Juju is still removing something that this step needs or would replace.",
			advise("Wait until it has left the status, then run this again.").run(relations))
	case state.LimitReached:
		return say("The endpoint has as many relations as its charm allows.",
			advise("See which relation holds the slot, and remove it if it is no longer needed:").run(relations))
	case state.InUse:
		return say("The offering side still counts a connection. "+neverForce,
			advise("See whose it is:").run(modelCommand(here, "offers", s.Where().URL.Name)))
	case state.NotRelatable:
		return say("The endpoints no longer fit; a charm or the offer may have changed since the plan.", runAgainFix())
	case state.NotSupported:
		return say("This release of Juju, or this type of model, lacks the call.",
			Fix{}.run(Command{"juju", "show-controller", here.Controller}))
	default:
		return withModelLog(Finding{}, here)
	}
}
