// Package diagnose says why a relation, a SAAS or a step has failed. Its subpackages hold what is known of each
// topic, so that a check which foresees a fault and a diagnosis which meets it give the same cause and fix.
package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/releases"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Link explains a relation that is not healthy, and gives nothing for one that is.
func Link(link *topology.Link, verdict topology.Assessment) finding.Finding {
	if verdict.Cause == topology.NoCause {
		return finding.Finding{}
	}
	ends := linkEnds{link: link}
	ends.consumer, ends.offered = topology.SidesOf(link)
	f := ends.diagnose(verdict)
	f.Status, f.Detail = finding.Fail, cmp.Or(f.Detail, verdict.Detail)
	f.Origin = cmp.Or(f.Origin, ends.origin(verdict, f))
	return f.Printable()
}

// linkEnds is a relation with both its ends.
type linkEnds struct {
	link              *topology.Link
	consumer, offered topology.Side
}

// origin says what relations with this diagnosis have in common, where its Cause is too narrow or is not set.
func (e linkEnds) origin(verdict topology.Assessment, f finding.Finding) finding.Cause {
	offerer := e.link.Offering.Controller
	switch {
	case verdict.Cause == topology.CauseOfferRemoved:
		return offerRemovedCause(e.link.URL)
	case offerer.Err() != nil && (verdict.Cause == topology.CauseNoPath || verdict.Cause == topology.CauseUnread):
		return finding.DownCause(offerer.Name)
	case verdict.Cause == topology.CauseSuspended:
		return SuspendedCause(e.link.URL)
	case f.Cause != "":
		return ""
	case verdict.Cause == topology.CauseNoUnits, verdict.Cause == topology.CauseHookRunning:
		return finding.CauseOf(fmt.Sprint(verdict.Cause), e.side(verdict).ApplicationName())
	}
	return finding.CauseOf(fmt.Sprint(verdict.Cause), e.link.URL.String(), f.Why)
}

// side gives the end at which a cause was seen.
func (e linkEnds) side(verdict topology.Assessment) topology.Side {
	if verdict.Offering {
		return e.offered
	}
	return e.consumer
}

func (e linkEnds) diagnose(verdict topology.Assessment) finding.Finding {
	link, here := e.link, e.link.Consumer.Model
	if verdict.MayBeWith.Name != "" {
		return mayBeWithOtherOffer(link, verdict)
	}
	switch verdict.Cause {
	case topology.CauseAbsent:
		return e.absent()
	case topology.CauseOfferRemoved:
		stale := StaleSAAS(link.Consumption, link.SAAS.Application, Wanted{}, topology.NothingNamed)
		return finding.Finding{Why: stale.Why, Fixes: stale.Fixes, Cause: stale.Cause}
	case topology.CauseSuspended:
		return suspension(link)
	case topology.CauseNoPath:
		return withModelLog(here, UnreachableSAAS(link.Consumption, link.Consumed()))
	case topology.CauseRefused:
		return withModelLog(here, renewal.Refusal(link.URL, renewal.RefusalFixes(link.Consumption)...))
	case topology.CauseRelationError:
		return withModelLog(here, explainRefusedSubnet(link))
	case topology.CauseLeaving:
		f := DyingSAAS(link.Consuming, link.Offering, link.SAAS.Application)
		f.Subject, f.Detail = "", ""
		return withModelLog(here, f)
	case topology.CauseHookFailed, topology.CauseUnitsFailed:
		return e.failedHook(verdict)
	case topology.CauseHookRunning:
		log := command.DebugLog(e.side(verdict).Model.Ref, "--include", verdict.Unit)
		return finding.Finding{
			Why:   "The charm has not finished setting the relation up, and may only need longer.",
			Fixes: []command.Fix{command.Fix{}.Run(log)},
		}
	case topology.CauseNoUnits:
		return NoUnit(e.side(verdict))
	case topology.CauseNotJoined:
		return withModelLog(here, e.notJoined())
	case topology.CauseOneSided:
		if f, lost := LostConnections(link.Consumption, link.SAAS.Application); lost {
			return f
		}
		return withModelLog(here, e.unregistered())
	default:
		if successor := link.SuccessorInJAAS(); successor != nil {
			return mayHaveMovedIntoJAAS(link, successor)
		}
		f := finding.Finding{
			Why:   "One side alone does not show that a relation works.",
			Fixes: []command.Fix{unreadLinkFix(link)},
		}
		if link.MayHaveLeftSilentController() {
			f.Fixes = append(f.Fixes, command.RetiredControllerFix(link.Offering.Controller.Name))
		}
		return f
	}
}

// suspension does not speak of resuming where only the consuming side is suspended, which a grant does end.
func suspension(link *topology.Link) finding.Finding {
	connections := link.Connections()
	f := finding.Finding{Why: WasSuspended, Fixes: renewal.ResumeFixes(link)}
	if len(connections) > 0 && !slices.ContainsFunc(connections, topology.IsSuspended) {
		f.Why = "Only the consuming side is suspended, as it is while its user is refused."
	}
	return f
}

// unreadLinkFix does not advise another try where that would be denied as this one was.
func unreadLinkFix(link *topology.Link) command.Fix {
	if link.Consuming.Status.Known() && link.Offering.Status.Denied() && link.Offering.Offers.Known() {
		return command.Advise("Ask an admin of %s to look at the offered application.", link.URL.Model)
	}
	if offerer := link.Offering.Controller; !link.Offering.Present() && offerer.ListsEveryModel() {
		return command.Advise("If it is on a controller that this client lacks, add that with juju register.")
	}
	return command.RetryFix(cmp.Or(link.Offering.Controller.Err(), link.Consuming.Status.Err(), link.Offering.Status.Err()))
}

func (e linkEnds) absent() finding.Finding {
	f := finding.Finding{Fixes: []command.Fix{command.RunAgainFix()}}
	if e.link.Consumed().Name != "" {
		log := command.DebugLog(e.consumer.Model.Ref)
		f.Fixes = append(f.Fixes, command.Advise("If it was added and has vanished, the log may say why:").Run(log))
	}
	return f
}

const (
	WasSuspended = "An admin suspended it, or its consuming user lost access for a time. Granting again does not resume it."
	unitsInError = "A unit in error runs no other hook, so it takes no part in the relation until that is resolved."
)

// failedHook explains a hook by what is known to break one, since status gives only its name.
func (e linkEnds) failedHook(verdict topology.Assessment) finding.Finding {
	failed := e.side(verdict)
	f := finding.Finding{Why: unitsInError}
	if verdict.Cause == topology.CauseHookFailed && !verdict.Offering {
		// Secrets are read, and wrongly shared, on the consuming side.
		f = explainSecrets(e.consumer, e.offered, e.link)
		if misdirected, known := e.misdirectedSecrets(); known && f.Cause == "" {
			f = misdirected
		}
	}
	f.Fixes = slices.Concat(f.Fixes, command.HookLogFixes(failed.Model.Ref, verdict.Unit))
	f.Cause = cmp.Or(f.Cause, HookCause(failed.Model.Ref, failed.Name))
	return f
}

// explainByRelease explains a relation by a known fault of its releases.
func explainByRelease(fault finding.Finding) finding.Finding {
	return finding.Finding{Why: fmt.Sprintf("It may matter that %s. %s", fault.Detail, fault.Why), Fixes: fault.Fixes}
}

// notJoined explains a relation that stays joining, for which Juju records no error.
func (e linkEnds) notJoined() finding.Finding {
	application, _ := e.consumer.Application()
	if unit, failed := lists.Find(application.Units, func(u state.Unit) bool { return u.Hook.Failed }); failed {
		return finding.Finding{
			Why: fmt.Sprintf("Unit %s has failed its %s hook, and runs no other until that is resolved.", unit.Name,
				unit.Hook.Name),
			Fixes: []command.Fix{command.Fix{}.Run(command.InModel(e.consumer.Model.Ref, "resolved", unit.Name))},
			Cause: HookCause(e.consumer.Model.Ref, e.consumer.Name),
		}
	}
	if faults := releases.Faults(e.offered, e.consumer, e.link); len(faults) > 0 {
		return explainByRelease(faults[0])
	}
	if application.Subordinate {
		return finding.Finding{
			Why: "A subordinate's relation has been reported to stay joining although its data flows, so it may be working.",
		}
	}
	return finding.Finding{Why: "Juju records no error. It may only need longer."}
}

// unregistered explains a relation that the offer does not know, for which Juju records no error either.
func (e linkEnds) unregistered() finding.Finding {
	link := e.link
	declared, limitKnown := state.FindEndpoint(e.offered.Model.Charms[e.offered.Name].Value.Endpoints, e.offered.Endpoint.Name)
	limit := max(declared.Limit, e.offered.Endpoint.Limit)
	holders := lists.Filter(link.Offering.Holders(e.offered.Name, e.offered.Endpoint.Name).Value, link.Offering.TakesSlot)
	if limit > 0 && len(holders) >= limit {
		removals := lists.FlatMap(holders, func(h topology.Holder) []command.Line {
			return FreeSlot(link.Graph(), link.Offering, h)
		})
		return finding.Finding{
			Why: fmt.Sprintf("%s takes %s and is full, so the offering side refuses to register this one.",
				e.offered.Local(), prose.Count(limit, "relation")),
			Fixes: []command.Fix{command.Advise("Remove this relation, or one that holds a slot. " +
				"Its charm may delete that relation's data:").
				Run(removals...).Risking(command.LosesData)},
			Cause: LimitCause(e.offered),
		}
	}
	if faults := releases.Faults(e.offered, e.consumer, e.link); len(faults) > 0 {
		return explainByRelease(faults[0])
	}
	why := "The consuming controller has not registered it with the offering one. It may be slow"
	if !limitKnown && limit == 0 {
		why += ", or the offered endpoint may be full"
	}
	// Any connection from the model shows that the SAAS is tied to this very offer.
	if len(link.Consumption.Connections()) > 0 {
		return finding.Finding{Why: why + "."}
	}
	return finding.Finding{
		Why: why + ", or the SAAS may be tied to an earlier offer of the same name.",
		Fixes: []command.Fix{
			command.Advise("If it stays so and the log names no limit:"),
			ReplaceSAASFix(link.Consuming, link.SAAS.Application),
		},
	}
}

// LinkWithFacts is Link with what the graph's facts add to it. The health itself is always read live.
func LinkWithFacts(graph *topology.Graph, link *topology.Link, assessment topology.Assessment) finding.Finding {
	live := Link(link, assessment)
	if graph.WithFacts == nil {
		return live
	}
	consumer := state.RelationEnd{Application: link.Consumer.Name, Endpoint: link.Consumer.Endpoint}
	filled := graph.WithFacts.Link(link.Consuming, consumer, link.SAAS, link.URL, link.Offering)
	f := Link(filled, assessment)
	if f.Explanation() == live.Explanation() {
		return live
	}
	f.AsOf = graph.FactsTime
	return f
}
