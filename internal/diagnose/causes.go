package diagnose

import (
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/topology"
)

// Each of these is found in more than one way, and is shown once because all give it the same cause.

// HookCause is that of an application's failed hook.
func HookCause(model juju.ModelRef, application string) finding.Cause {
	return finding.CauseOf("hook", model.String(), application)
}

// LimitCause is that of an endpoint which is full.
func LimitCause(end topology.Side) finding.Cause { return finding.CauseOf("limit", end.String()) }

// ProxyCause is that of a controller which dials others through an HTTP proxy.
func ProxyCause(controller string) finding.Cause { return finding.CauseOf("proxy", controller) }

// SuspendedCause is that of an offer's suspended relations.
func SuspendedCause(url juju.OfferURL) finding.Cause {
	return finding.CauseOf("suspended", url.String())
}

func offerRemovedCause(url juju.OfferURL) finding.Cause {
	return finding.CauseOf("offer-removed", url.String())
}

// UnitInError explains a unit that has failed a hook, for no known reason.
func UnitInError(model juju.ModelRef, application, unit string) finding.Finding {
	return finding.Finding{Why: unitsInError, Fixes: command.HookLogFixes(model, unit), Cause: HookCause(model, application)}
}

// NoUnit explains an application that has none.
func NoUnit(s topology.Side) finding.Finding {
	fix := command.Fix{}.Run(command.InModel(s.Model.Ref, "add-unit", s.Name))
	if application, _ := s.Application(); application.Subordinate {
		fix = command.Advise("Relate the subordinate %s to a principal application in its own model.", s.Name)
	}
	const why = "A relation is joined by units, so it stays joining until there is one."
	return finding.Finding{Why: why, Fixes: []command.Fix{fix}}
}
