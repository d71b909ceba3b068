package check

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// DiagnoseLink explains a relation that is not healthy, and gives nothing for one that is.
func DiagnoseLink(link *topology.Link, verdict topology.Assessment) Finding {
	if verdict.Cause == topology.NoCause {
		return Finding{}
	}
	ends := linkEnds{link: link}
	ends.near, ends.far = linkSides(link)
	f := ends.diagnose(verdict)
	f.Status, f.Detail = Fail, cmp.Or(f.Detail, verdict.Detail)
	return f.printable()
}

// linkEnds is a relation with its consuming end, near, and its offering end, far.
type linkEnds struct {
	link      *topology.Link
	near, far side
}

// side gives the end at which a cause was seen.
func (e linkEnds) side(verdict topology.Assessment) side {
	if verdict.Offering {
		return e.far
	}
	return e.near
}

func (e linkEnds) diagnose(verdict topology.Assessment) Finding {
	link, here := e.link, e.link.Consumer.Model
	switch verdict.Cause {
	case topology.CauseAbsent:
		return e.absent()
	case topology.CauseOfferRemoved:
		return Finding{
			Why:   tiedForGood,
			Fixes: offerGoneFixes(placeOf(link.Consumption), link.SAAS.Application, ""),
			Cause: causeOf("stale-saas", here.String(), link.SAAS.Application),
		}
	case topology.CauseSuspended:
		return Finding{
			Why:   wasSuspended,
			Fixes: resumeFixes(link, link.Connections()),
		}
	case topology.CauseNoPath:
		return e.withLog(e.noPath())
	case topology.CauseRefused:
		return e.withLog(Finding{
			Why:   lostAccess,
			Fixes: refusalFixes(link.Consumption),
			Cause: causeOf("renewal", link.URL.String()),
		})
	case topology.CauseRelationError:
		return e.withLog(explainRefusedSubnet(link))
	case topology.CauseLeaving:
		return e.withLog(Finding{
			Why:   "It cannot be made again until it has gone. A failed departure hook can keep it from ever going.",
			Fixes: []Fix{{Commands: []Command{modelCommand(here, "status", "--relations")}}},
		})
	case topology.CauseHookFailed, topology.CauseUnitsFailed:
		return e.failedHook(verdict)
	case topology.CauseHookRunning:
		log := debugLogCommand(e.side(verdict).model.Ref, "--include", verdict.Unit)
		return Finding{
			Why:   "The charm has not finished setting the relation up, and may only need longer.",
			Fixes: []Fix{{Commands: []Command{log}}},
		}
	case topology.CauseNoUnits:
		return Finding{Why: needsUnit, Fixes: []Fix{addUnitFix(e.side(verdict))}}
	case topology.CauseNotJoined:
		return e.withLog(e.notJoined())
	case topology.CauseOneSided:
		return e.withLog(e.unregistered())
	default:
		return Finding{Why: "One side alone does not show that a relation works.", Fixes: []Fix{unreadLinkFix(link)}}
	}
}

// unreadLinkFix does not advise another try where that would be denied as this one was.
func unreadLinkFix(link *topology.Link) Fix {
	if link.Consuming.Status.Known() && link.Offering.Status.Denied() && link.Offering.Offers.Known() {
		return advise("Ask an admin of %s to look at the offered application.", link.URL.Model)
	}
	return retryFix()
}

func (e linkEnds) withLog(f Finding) Finding {
	f.Fixes = append(slices.Clone(f.Fixes), advise("The log may say more:").run(debugLogCommand(e.near.model.Ref)))
	return f
}

func (e linkEnds) absent() Finding {
	f := Finding{Fixes: []Fix{advise("Run this again: it reads what exists now, and sends only what is missing.")}}
	if e.link.Consumed().Name != "" {
		log := debugLogCommand(e.near.model.Ref)
		f.Fixes = append(f.Fixes, advise("If it was added and has vanished, the log may say why:").run(log))
	}
	return f
}

func (e linkEnds) noPath() Finding {
	link := e.link
	return unreachableSAAS{
		consuming: link.Consuming,
		offering:  link.Offering,
		here:      link.Consumer.Model,
		url:       link.URL,
		saas:      link.Consumed(),
		staying:   true,
	}.diagnose()
}

const (
	wasSuspended = "An admin suspended it, or its consuming user lost access for a time. Granting again does not resume it."
	needsUnit    = "A relation is joined by units, so it stays joining until there is one."
	unitsInError = "A unit in error runs no other hook, so it takes no part in the relation until that is resolved."
)

func addUnitFix(s side) Fix {
	if application, _ := s.application(); application.Subordinate {
		return advise("Relate the subordinate %s to a principal application in its own model.", s.name)
	}
	return Fix{Commands: []Command{modelCommand(s.model.Ref, "add-unit", s.name)}}
}

func hookLogFixes(model juju.ModelRef, unit string) []Fix {
	return []Fix{
		advise("The unit's log has the error:").run(debugLogCommand(model, "--include", unit)),
		advise("Once that is fixed:").run(modelCommand(model, "resolved", unit)),
	}
}

// failedHook explains a hook by what is known to break one, since status gives only its name.
func (e linkEnds) failedHook(verdict topology.Assessment) Finding {
	failed := e.side(verdict)
	f := Finding{Why: "Juju's status does not say why."}
	switch {
	case verdict.Cause == topology.CauseUnitsFailed:
		f.Why = unitsInError
	case !verdict.Offering:
		// Secrets are read, and wrongly shared, on the consuming side.
		f = explainSecrets(e.near, e.far, e.link.URL)
	}
	f.Fixes = slices.Concat(f.Fixes, hookLogFixes(failed.model.Ref, verdict.Unit))
	f.Cause = cmp.Or(f.Cause, causeOf("hook", failed.whole()))
	return f
}

// blameRelease explains a relation by a known fault of the two releases, if there is one.
func (e linkEnds) blameRelease() (Finding, bool) {
	warnings := releaseFaults(e.far, e.near)
	if len(warnings) == 0 {
		return Finding{}, false
	}
	first := warnings[0]
	why := fmt.Sprintf("It may matter that %s. %s", first.Detail, first.Why)
	return Finding{Why: why, Fixes: first.Fixes}, true
}

// notJoined explains a relation that stays joining, for which Juju records no error.
func (e linkEnds) notJoined() Finding {
	application, _ := e.near.application()
	if i := slices.IndexFunc(application.Units, func(u state.Unit) bool { return u.Hook.Failed }); i >= 0 {
		unit := application.Units[i]
		return Finding{
			Why:   fmt.Sprintf("Unit %s has failed its %s hook, and runs no other until that is resolved.", unit.Name, unit.Hook.Name),
			Fixes: []Fix{{Commands: []Command{modelCommand(e.near.model.Ref, "resolved", unit.Name)}}},
			Cause: causeOf("hook", e.near.whole()),
		}
	}
	if f, blamed := e.blameRelease(); blamed {
		return f
	}
	if application.Subordinate {
		return Finding{Why: "A subordinate's relation has been reported to stay joining although its data flows, so it may be working."}
	}
	return Finding{Why: "Juju records no error. It may only need longer."}
}

// unregistered explains a relation that the offer does not know, for which Juju records no error either.
func (e linkEnds) unregistered() Finding {
	link := e.link
	declared, limitKnown := state.FindEndpoint(e.far.model.Charms[e.far.name].Value.Endpoints, e.far.endpoint.Name)
	limit := max(declared.Limit, e.far.endpoint.Limit)
	holders := lists.Filter(link.Offering.Holders(e.far.name, e.far.endpoint.Name).Value, link.Offering.TakesSlot)
	if limit > 0 && len(holders) >= limit {
		removals := lists.Map(holders, func(h topology.Holder) Command {
			return removeRelationCommand(link.URL.Model, h.RelationID)
		})
		return Finding{
			Why: fmt.Sprintf("%s takes %s and is full, so the offering side refuses to register this one.",
				e.far.local(), prose.Count(limit, "relation")),
			Fixes: []Fix{advise("Remove this relation, or one that holds a slot. Its charm may delete that relation's data:").
				run(removals...).risking(LosesData)},
			Cause: causeOf("limit", e.far.String()),
		}
	}
	if f, blamed := e.blameRelease(); blamed {
		return f
	}
	slow := "It may be slow"
	if !limitKnown && limit == 0 {
		slow = "It may be slow, or the offered endpoint may be full"
	}
	// Any connection from the model shows that the SAAS is tied to this very offer.
	if len(link.Consumption.Connections()) > 0 {
		return Finding{Why: "The consuming controller has not registered it with the offering one. " + slow + "."}
	}
	saas := link.SAAS.Application
	return Finding{
		Why: "The consuming controller has not registered it with the offering one. " + slow +
			", or the SAAS may be tied to an earlier offer of the same name.",
		Fixes: []Fix{advise("If it stays so and the log names no limit:"), replaceSAASFix(link.Consuming, saas)},
	}
}
