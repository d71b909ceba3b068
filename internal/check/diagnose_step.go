package check

import (
	"errors"
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// SAASError is a consume that Juju accepted, and whose SAAS then reported a fault.
type SAASError struct{ SAAS state.SAAS }

func (e SAASError) Error() string {
	return fmt.Sprintf("SAAS %s has status %s: %s", e.SAAS.Name, e.SAAS.Status, e.SAAS.Message)
}

// DiagnoseStep explains why a step failed. The cause always keeps Juju's own words.
func DiagnoseStep(snapshot *topology.Graph, step *plan.Step, err error) Diagnosis {
	f := failedStep{step: step, err: err, snapshot: snapshot}
	if saas, ok := errors.AsType[SAASError](err); ok {
		return f.saasFault(saas.SAAS).diagnosis()
	}
	s := f.explain()
	s.seen = err.Error()
	return s.diagnosis()
}

type failedStep struct {
	step     *plan.Step
	err      error
	snapshot *topology.Graph
}

// model finds a model that the step concerns; nil if the snapshot lacks it.
func (f failedStep) model(ref juju.ModelRef) *topology.Model {
	for _, target := range f.snapshot.Targets {
		if target.Model != nil && target.Model.Ref == ref {
			return target.Model
		}
	}
	return nil
}

func (f failedStep) user(controller string) string {
	if c := f.snapshot.Controllers[controller]; c != nil {
		return c.User
	}
	return ""
}

func (f failedStep) saasFault(saas state.SAAS) symptom {
	step := f.step
	s := symptom{seen: SAASError{saas}.Error()}
	switch saas.Fault {
	case state.SAASNoPath:
		unreachable := unreachableSAAS{consuming: f.model(step.Model), offering: f.model(step.Offer.Model), here: step.Model, url: step.Offer, saas: saas}
		found := unreachable.diagnose()
		s = symptom{seen: found.Detail, why: found.Why, fix: found.FixLines()}
	case state.SAASRefused:
		s.why = lostAccess
		var users []string
		if step.User != "" {
			users = []string{step.User}
		}
		s.fix = regrant(step.Offer, users, f.user(step.Offer.Model.Controller))
	case state.SAASTerminated:
		s.why, s.fix = "The offer was removed while it was being consumed.", []string{againAdvice}
	default:
	}
	return s.withLog(step.Model)
}

const againAdvice = "# Run this again: it reads what exists now, and sends only what is missing."

func (f failedStep) explain() symptom {
	step, here := f.step, f.step.Model
	say := func(why string, fix ...string) symptom { return symptom{why: why, fix: fix} }
	if record, found := explainRecordFault(f.err.Error(), here.Controller); found {
		return say(record.Why, record.FixLines()...)
	}
	switch state.KindOf(f.err) {
	case state.Unreachable:
		return say("The controller could not be reached, so the call was not sent.", againAdvice)
	case state.ReplyLost:
		return say("The connection was lost, and the call may or may not have taken effect.", againAdvice)
	case state.LoginRefused:
		return say("The login is no longer accepted.", onController(here.Controller, "login"))
	case state.Migrated:
		return say("The model has moved to another controller.", advice("Name the model by its new controller, and run this again."))
	case state.Busy:
		return say("The controller is being upgraded, or the model migrated.", advice("Wait for that to end, then run this again."))
	case state.Blocked:
		if step.Change == plan.ChangeRemove {
			return say("Someone has run juju disable-command in the model.", advice("See which block it is, and lift it with juju enable-command once its owner agrees:"), inModel(here, "disabled-commands"))
		}
		return say("Someone has run juju disable-command in the model.", unblock(here, state.BlockAll)...)
	case state.PermissionDenied:
		return f.denied()
	case state.NotFound:
		return f.notFound()
	case state.AlreadyExists, state.NotUpdatable:
		return f.exists()
	case state.Dying:
		return say("Something that the step needs, or an earlier one of its kind, is still being removed.",
			advice("Wait until it has left the status, then run this again."), inModel(here, "status", "--relations"))
	case state.LimitReached:
		return say("The endpoint has as many relations as its charm allows.",
			advice("See which relation holds the slot, and remove it if it is no longer needed:"), inModel(here, "status", "--relations"))
	case state.InUse:
		return say("The offering side still counts a connection. "+neverForce, advice("See whose it is:"), inModel(here, "offers", step.Offer.Name))
	case state.NotRelatable:
		return say("The endpoints no longer fit; a charm or the offer may have changed since the plan.", againAdvice)
	case state.NotSupported:
		return say("This release of Juju, or this type of model, lacks the call.", shell.Command("juju", "show-controller", here.Controller))
	default:
		return symptom{}.withLog(here)
	}
}

func (f failedStep) denied() symptom {
	step, user := f.step, f.user(f.step.Model.Controller)
	switch {
	case step.Action == plan.ActionOffer:
		return symptom{why: "Only an admin of a model may change its offers.", fix: grantModel(step.Model, user, juju.ModelAdmin)}
	case step.Action == plan.ActionGrant:
		return symptom{
			why: "This controller lets only an admin of the offer grant access to it. Juju says the same of a mistyped user.",
			fix: []string{advice("Check the name, then ask an admin of the offer to run:"), grantOffer(step.Offer, step.User, step.Access)},
		}
	case step.Action == plan.ActionConsume && step.Change != plan.ChangeRemove:
		if model := f.model(step.Model); model != nil && (model.Controller.Superuser || model.Access >= juju.ModelWrite) {
			if c := f.snapshot.Controllers[step.Offer.Model.Controller]; c != nil && step.User != "" && !c.Superuser {
				return symptom{why: "Only a superuser may consume an offer in someone else's name.", fix: grantSuperuser(c)}
			}
			return symptom{
				why: "The offering controller hands over an offer only to a user with consume access.",
				fix: []string{advice("Ask an admin of the offer to run:"), grantOffer(step.Offer, f.user(step.Offer.Model.Controller), juju.OfferConsume)},
			}
		}
	}
	return symptom{why: "Changing a model's SAASes and relations needs write access to it.", fix: grantModel(step.Model, user, juju.ModelWrite)}
}

func (f failedStep) onJAAS() bool {
	c := f.snapshot.Controllers[f.step.Offer.Model.Controller]
	return c != nil && c.JAAS
}

// offerWasListed does not go by the offer's UUID, which JAAS may leave out.
func (f failedStep) offerWasListed() bool {
	model := f.model(f.step.Offer.Model)
	return model != nil && model.Offer(f.step.Offer.Name) != nil
}

func (f failedStep) notFound() symptom {
	switch step := f.step; {
	case step.Action == plan.ActionGrant && !juju.IsExternalUser(step.User):
		return symptom{why: "The user does not exist, or the offer has gone.", fix: []string{advice("Check the name. If it is right:"), onController(step.Model.Controller, "add-user", step.User)}}
	case f.onJAAS() && step.Action != plan.ActionRelate && f.offerWasListed():
		return symptom{why: danglingOffer, fix: []string{otherOfferName}}
	}
	return symptom{why: "Something that the plan relied on has been removed since it was read.", fix: []string{againAdvice}}
}

const otherOfferName = "# Use another offer name, with --application (application: in a manifest) for the application."

func (f failedStep) exists() symptom {
	switch step := f.step; {
	case step.Action == plan.ActionOffer && f.onJAAS() && step.Change == plan.ChangeCreate:
		return symptom{why: danglingOffer, fix: []string{otherOfferName}}
	case step.Action == plan.ActionOffer:
		return symptom{why: "An offer of that name exists, and this controller never updates one.", fix: []string{otherOfferName}}
	case step.Action == plan.ActionConsume:
		return symptom{why: "The name has been taken since the plan was made.", fix: []string{advice("Consume it under a free name, with --saas (saas: in a manifest).")}}
	}
	return symptom{why: "Someone else has made it since the plan was made.", fix: []string{againAdvice}}
}
