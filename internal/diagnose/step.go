package diagnose

import (
	"errors"
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// Step explains why a step failed. The detail always keeps Juju's own words.
func Step(s step.Step, err error) finding.Finding {
	if saas, ok := errors.AsType[step.SAASError](err); ok {
		return withModelLog(s.Where().Model.Ref, diagnoseSAAS(s, saas)).Printable()
	}
	f := explainFailure(s, err)
	f.Detail = err.Error()
	return f.Printable()
}

// Explained gives a step's own account of something as a finding.
func Explained(detail string, explanation step.Explanation) finding.Finding {
	return finding.Finding{Detail: detail, Why: explanation.Why, Fixes: explanation.Fixes}.Printable()
}

// UndoByHand gives the fix for a rollback that could not be made.
func UndoByHand(undo step.Step) command.Fix {
	return command.Advise("If it is not wanted, and nothing uses it:").Doing(undo).Risking(command.LosesData)
}

func withModelLog(model juju.ModelRef, f finding.Finding) finding.Finding {
	f.Fixes = append(f.Fixes, command.LogFix(model))
	return f
}

func diagnoseSAAS(s step.Step, err step.SAASError) finding.Finding {
	at, f := s.Where(), finding.Finding{Detail: err.Error()}
	switch err.SAAS.Fault {
	case state.SAASNoPath:
		return newUnreachable(at, err.SAAS).diagnose()
	case state.SAASRefused:
		var users []string
		if consume, ok := s.(*step.Consume); ok && consume.User != "" {
			users = []string{consume.User}
		}
		f = renewal.Refusal(at.URL, renewal.RegrantFix(at.URL, users, at.Offering.Controller.User))
		f.Detail = err.Error()
	case state.SAASTerminated:
		f.Why, f.Fixes = "The offer was removed while it was being consumed.", []command.Fix{command.RunAgainFix()}
	default:
	}
	return f
}

func explainFailure(s step.Step, err error) finding.Finding {
	at := s.Where()
	if record, found := explainRecordFault(err.Error(), at.Model.Ref.Controller); found {
		return record
	}
	if _, raced := errors.AsType[step.RaceError](err); raced {
		return finding.Finding{
			Why: "Juju cannot lock a model between a check and a change. The other person's change is left as it is.",
			Fixes: []command.Fix{command.Advise("Agree with them on what should exist. " +
				"Then run this again: it reads what exists now.")},
		}
	}
	if explanation, particular := s.Explain(state.KindOf(err)); particular {
		return Explained("", explanation)
	}
	return explainFault(s, state.KindOf(err))
}

// explainFault covers the refusals that mean the same for every kind of step.
func explainFault(s step.Step, fault state.FaultKind) finding.Finding {
	here := s.Where().Model.Ref
	say := func(why string, fix command.Fix) finding.Finding {
		return finding.Finding{Why: why, Fixes: []command.Fix{fix}}
	}
	relations := command.InModel(here, "status", "--relations")
	switch fault {
	case state.Unreachable:
		return say("The controller could not be reached, so the call was not sent.", command.RunAgainFix())
	case state.ReplyLost:
		return say("No reply came, and the call may or may not have taken effect.", command.RunAgainFix())
	case state.LoginRefused:
		return say("The login is no longer accepted.", command.Fix{}.Run(command.OnController(here.Controller, "login")))
	case state.Migrated:
		return say("The model has moved to another controller.",
			command.Advise("Name the model by its new controller, and run this again."))
	case state.Busy:
		return say("The controller is being upgraded, or the model migrated.",
			command.Advise("Wait for that to end, then run this again."))
	case state.Blocked:
		fix := command.UnblockFix(here, state.BlockAll)
		if s.Change() == step.Remove {
			fix = command.Advise("See which block it is, and lift it with juju enable-command once its owner agrees:")
			fix = fix.Run(command.InModel(here, "disabled-commands"))
		}
		return say("Someone has run juju disable-command in the model.", fix)
	case state.NotFound:
		return say("Something that the plan relied on has been removed since it was read.", command.RunAgainFix())
	case state.AlreadyExists, state.NotUpdatable:
		return say("Someone else has made it since the plan was made.", command.RunAgainFix())
	case state.Dying:
		return say("Juju is still removing something that this step needs or would replace.",
			command.Advise("Wait until it has left the status, then run this again.").Run(relations))
	case state.LimitReached:
		return say("The endpoint has as many relations as its charm allows.",
			command.Advise("See which relation holds the slot, and remove it if it is no longer needed:").Run(relations))
	case state.InUse:
		return say("The offering side still counts a connection. "+command.ForcedOfferRemovalHarms,
			command.Advise("See whose it is:").Run(command.InModel(here, "offers", s.Where().URL.Name)))
	case state.NotRelatable:
		return say("The endpoints no longer fit; a charm or the offer may have changed since the plan.", command.RunAgainFix())
	case state.NotSupported:
		return say("This release of Juju, or this type of model, lacks the call.",
			command.Fix{}.Run(command.Line{"juju", "show-controller", here.Controller}))
	default:
		return withModelLog(here, finding.Finding{})
	}
}

// BusyModel gives the failure for a model that is being migrated or destroyed, if it is.
func BusyModel(model *topology.Model) (finding.Finding, bool) {
	f := finding.Finding{Status: finding.Fail, Subject: model.Ref.String()}
	switch {
	case model.Migration != "":
		f.Detail = fmt.Sprintf("%s is being migrated to another controller (%s)", model.Ref, model.Migration)
		f.Why = "Juju refuses changes meanwhile, " +
			"and a SAAS made now would point at the controller that the model is leaving."
		wait := command.Advise("Wait for the migration to end, then name the model by its new controller.")
		f.Fixes = []command.Fix{wait.Run(command.Line{"juju", "show-model", model.Ref.String()})}
	case model.Dying:
		f.Detail = fmt.Sprintf("%s is being destroyed", model.Ref)
		f.Why = "Its applications, offers and relations are going with it."
		f.Fixes = []command.Fix{command.Advise("Use another model, or wait until this one has gone and make it again.")}
	default:
		return finding.Finding{}, false
	}
	return f, true
}
