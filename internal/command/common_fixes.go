package command

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// GrantOfferFix has an admin of an offer grant access to it.
func GrantOfferFix(url juju.OfferURL, user string, level juju.OfferAccess) Fix {
	return Advise("Ask an admin of the offer to run:").Run(GrantOffer(url, user, level)).Risking(GivesAccess)
}

// GrantModelFix has an admin of a model grant access to it.
func GrantModelFix(model juju.ModelRef, user string, level juju.ModelAccess) Fix {
	grant := OnController(model.Controller, "grant", user, level.String(), model.Local())
	return Advise("Ask an admin of %s to run:", model).Run(grant).Risking(GivesAccess)
}

// GrantSelfFix gives the operator's own user access to a model.
func GrantSelfFix(c *topology.Controller, model juju.ModelRef, level juju.ModelAccess) Fix {
	fix := GrantModelFix(model, c.User, level)
	if c.Superuser {
		fix.Advice = "As a superuser, you can grant yourself that:"
	}
	return fix
}

// GrantSuperuserFix is for what only a superuser may do.
func GrantSuperuserFix(c *topology.Controller) Fix {
	if c.JAAS {
		fix := Advise("Ask an admin of %s to run this for you, or to run with the jaas plugin:", c.Name)
		return fix.OnJAAS(c.Name, "add-permission", "user-"+c.User, "administrator", JAASItself).Risking(GivesAccess)
	}
	grant := OnController(c.Name, "grant", c.User, "superuser")
	return Advise("Ask a superuser of %s to run this for you, or to run:", c.Name).Run(grant).Risking(GivesAccess)
}

// RetryFix is for a read that has failed. It advises another try only if the fault may pass.
func RetryFix(err error) Fix {
	switch state.KindOf(err) {
	case state.NotInSnapshot:
		return Advise("Add a snapshot that has it with another --from, or read the controllers themselves.")
	case state.LoginRefused:
		return Advise("Log in to that controller again, with juju login.")
	case state.Unreachable:
		return Advise("Find out why the controller does not answer. Once it does, run this again.")
	case state.PermissionDenied:
		return Advise("Ask someone who may read it to run this.")
	case state.NotSupported, state.NotFound:
		return Remark("That controller does not show it.")
	default:
		return Advise("Run this again; --debug shows the call that fails.")
	}
}

func HookLogFixes(model juju.ModelRef, unit string) []Fix {
	return []Fix{
		Advise("The unit's log has the error:").Run(DebugLog(model, "--include", unit)),
		Advise("Once that is fixed:").Run(InModel(model, "resolved", unit)),
	}
}

// RunAgainFix is for a change that was cut short.
func RunAgainFix() Fix {
	return Advise("Run this again: it reads what exists now, and sends only what is missing.")
}

func UnblockFix(model juju.ModelRef, kinds ...state.BlockKind) Fix {
	fix := Advise("Once whoever set the block agrees:")
	for _, kind := range slices.Sorted(slices.Values(kinds)) {
		fix = fix.Run(InModel(model, "enable-command", string(kind)))
	}
	return fix
}

// JAASItself is the target of a right on a whole JAAS.
const JAASItself = "controller-jimm"

// OnJAAS adds a command of the jaas plugin. That takes no -c, and changing
// the current controller must not happen to someone who pastes the fix whole.
func (f Fix) OnJAAS(controller string, words ...string) Fix {
	return f.Run(Line{"juju", "switch", controller}, slices.Concat(Line{"juju"}, words)).AsConditional()
}

// LogFix points to a model's log.
func LogFix(model juju.ModelRef) Fix {
	return Fix{Advice: "The log may say more:", Commands: []Line{DebugLog(model)}, Example: true}
}
