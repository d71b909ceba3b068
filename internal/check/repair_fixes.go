package check

// The fixes that the repair command can carry out. Each holds its steps, so that what is printed is what is done.

import (
	"cmp"
	"slices"
	"strconv"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// bareOffer lets the rules that judge a plan's offer judge one that no plan holds.
func bareOffer(offering *topology.Model, url juju.OfferURL) *plan.Offer {
	return &plan.Offer{URL: url, Model: offering, Existing: offering.Offer(url.Name)}
}

func placeOf(c *topology.Consumption) step.Place {
	return step.Place{Model: c.Consuming, Offering: c.Offering, URL: c.URL}
}

func offerScope(url juju.OfferURL) juju.Scope { return juju.Scope{Model: url.Model, Offer: url.Name} }

// consumeGrant plans the grant that lets a user's relations last.
func consumeGrant(offer *plan.Offer, user string) *step.Grant {
	at := step.AtOffer(offer.Model, offer.URL)
	if offer.Model.Administers(user) {
		return step.NewRenewalGrant(at, user)
	}
	return step.NewGrant(at, juju.Grant{User: user, Access: juju.OfferConsume})
}

// grantBackFix gives consume back to the user behind a connection.
func grantBackFix(offer *plan.Offer, user string) Fix {
	fix := advise(restoreAccess).doing(consumeGrant(offer, user)).risking(GivesAccess)
	fix.Repair, fix.Scope, fix.Allow = RepairGrant, offerScope(offer.URL), []Repair{RepairGrant}
	fix.Asks = othersLackGrant(offer, user)
	return fix
}

// othersLackGrant reports whether a repair of the offer might give access to anyone but these users.
func othersLackGrant(offer *plan.Offer, users ...string) bool {
	return slices.ContainsFunc(offer.Existing.Connections.Value, func(c state.Connection) bool {
		return !slices.Contains(users, c.User) && !needsNoGrant(offer.Model, c.User) && !holdsConsume(offer, c.User)
	})
}

// refusalFixes is for a SAAS that the offering controller turns away.
func refusalFixes(c *topology.Consumption) []Fix {
	if fixes := lostAccessFixes(c, c.Connections(), true); len(fixes) > 0 {
		return fixes
	}
	return []Fix{regrantFix(c.URL, c.Users(), cmp.Or(c.Offering.Controller.User, c.Consuming.Controller.User))}
}

// lostAccessFixes gives those of the access check for the users who are sure to fail renewal.
func lostAccessFixes(c *topology.Consumption, connections []state.Connection, refused bool) []Fix {
	lost := lists.Filter(renewals(bareOffer(c.Offering, c.URL), connections, refused), Finding.Blocks)
	return flatMap(lost, func(f Finding) []Fix { return f.Fixes })
}

// resumeFixes resumes those of a link's connections that are suspended. That works only in the offering model.
func resumeFixes(link *topology.Link, connections []state.Connection) []Fix {
	suspended := lists.Distinct(lists.Map(lists.Filter(connections, isSuspended), connectionID))
	if len(suspended) == 0 {
		return consumerSideSuspensionFixes(link, connections)
	}
	offer, url := bareOffer(link.Offering, link.URL), link.URL
	plain := advise("If it should run again:").risking(GivesAccess)
	plain.Repair, plain.Allow = RepairResume, []Repair{RepairResume}
	regranting := plain
	regranting.Allow = []Repair{RepairGrant, RepairResume}
	var before, after []Fix
	var regranted []string
	for _, c := range offer.Existing.Connections.Value {
		if !slices.Contains(suspended, c.RelationID) {
			continue
		}
		resume := step.NewResume(step.AtOffer(offer.Model, url), c, consumerOfConnection(link, c))
		switch access, found := renewal(offer, c.User, false, true); {
		case found && slices.ContainsFunc(access.Fixes, Fix.repairable):
			regranting, regranted = regranting.doing(consumeGrant(offer, c.User), resume), append(regranted, c.User)
		case found && access.Status == Fail:
			after = append(after, access.Fixes...)
			after = append(after, advise("Do this only afterwards, or Juju "+
				"suspends it again:").doing(resume).conditional())
		case found && grantsUnlisted(offer.Model, c.User):
			grant := advise("Unless the user has access through a group:")
			grant = grant.run(grantOfferCommand(url, c.User, juju.OfferConsume))
			before, plain = append(before, grant.risking(GivesAccess).conditional()), plain.doing(resume)
		default:
			plain = plain.doing(resume)
		}
	}

	repairs := lists.Filter([]Fix{regranting, plain}, func(f Fix) bool { return len(f.Steps) > 0 })
	if len(repairs) > 0 {
		others := len(lists.Filter(offer.Existing.Connections.Value, isSuspended)) > len(suspended)
		repairs[0].Scope = offerScope(url)
		repairs[0].Asks = others || len(regranted) > 0 && othersLackGrant(offer, regranted...)
	}
	if len(repairs) > 1 {
		// The first one's command does both.
		repairs[1].Advice, repairs[1].Conditional = "", true
	}
	return slices.Concat(repairs, before, after)
}

func isSuspended(c state.Connection) bool { return c.Status.IsSuspended() }

func connectionID(c state.Connection) int { return c.RelationID }

// consumerOfConnection is empty unless the connection is from the link's own model.
func consumerOfConnection(link *topology.Link, c state.Connection) string {
	if link.Consuming == nil || link.Consuming.UUID != c.Model {
		return ""
	}
	if own := link.Connections(); len(own) == 1 && own[0].RelationID == c.RelationID {
		return link.Consumer.String()
	}
	return link.Consuming.Ref.String()
}

// consumerSideSuspensionFixes is for a suspension that the offer does not show. A refused renewal leaves one.
func consumerSideSuspensionFixes(link *topology.Link, connections []state.Connection) []Fix {
	url := link.URL
	if len(connections) == 0 {
		const advice = "An admin of %s can resume it with juju resume-relation, by the relation id that this shows:"
		return []Fix{advise(advice, url.Model).run(modelCommand(url.Model, "offers", url.Name))}
	}
	refused := link.Consumed().Fault == state.SAASRefused
	if fixes := lostAccessFixes(link.Consumption, connections, refused); len(fixes) > 0 {
		return fixes
	}
	relation, _ := link.Relation()
	fixes := []Fix{advise("The offering side has not suspended it. " +
		"The consuming side resumes once its user may consume the offer, and its controller can connect.")}
	if link.Consuming.Release().AtLeast(4, 0) {
		byHand := modelCommand(link.Consuming.Ref, "resume-relation", strconv.Itoa(relation.ID))
		fixes = append(fixes, advise("If someone suspended it in the consuming model:").run(byHand).conditional())
	}
	return fixes
}

// consumedOffer is an existing SAAS with the offer that it stands for.
type consumedOffer struct {
	step.Place
	saas state.SAAS
}

// refreshable reports whether the SAAS can be consumed again. Juju would destroy a terminated one by force.
func (c consumedOffer) refreshable() bool {
	return c.saas.Fault != state.SAASTerminated && !c.saas.Dying && c.Offering.Offer(c.URL.Name) != nil
}

// refreshableSAAS prefers a SAAS in a model that the user may change. It is nil if there is none.
func refreshableSAAS(relations []*plan.Relation) *consumedOffer {
	var found *consumedOffer
	for _, r := range relations {
		if r.SAAS.Existing == nil {
			continue
		}
		c := consumedOffer{step.Place{Model: r.Model, Offering: r.Offer.Model, URL: r.Offer.URL}, *r.SAAS.Existing}
		if c.refreshable() && (found == nil || !step.MayWrite(found.Model) && step.MayWrite(c.Model)) {
			found = &c
		}
	}
	return found
}

// consumeAgainFix rewrites the record, which only a consume can do. c may be nil.
func consumeAgainFix(r *topology.Route, c *consumedOffer) Fix {
	if c == nil {
		return advise("Consume any offer of %s in any model of %s, with juju-xrel apply. That rewrites the record.",
			r.Offerer.Name, r.Consumer.Name)
	}
	record := r.Record(c.Offering.UUID)
	refresh := step.NewRefresh(c.Place, c.saas, record.Stored.Value.Addresses, r.Advertised.Addresses)
	if mayHaveMigrated(r, c, record) {
		return advise("If the offering model has not moved from another controller, consume again. " +
			"If it has, Juju 3 may then tie it to both:").doing(refresh).conditional()
	}
	fix := advise("Consume again under the same name, which rewrites the record and leaves the SAAS as it is:")
	fix = fix.doing(refresh)
	fix.Repair, fix.Scope, fix.RepairOnly = RepairRecord, juju.Scope{Model: c.Model.Ref}, r.JujuOmitsPublicAddress()
	fix.Probed = slices.ContainsFunc(record.Addresses, topology.RouteAddress.FailsProbe)
	if losesStoredAddress(r, record) {
		fix.Allow, fix.Asks = []Repair{RepairRecord}, len(c.Model.Status.Value.SAAS) > 1
	}
	return fix
}

// mayHaveMigrated reports whether both the SAAS and the record may be those of the offering model's old controller.
func mayHaveMigrated(r *topology.Route, c *consumedOffer, record topology.Record) bool {
	nickname := c.saas.URL.Model.Controller
	return record.OtherCA && record.Outdated && nickname != r.Offerer.Name && !c.Model.Release().AtLeast(4, 0)
}

// losesStoredAddress is false for an address that fails a probe, as long as a new one passes it.
func losesStoredAddress(r *topology.Route, record topology.Record) bool {
	if !record.Stored.Known() {
		return state.KindOf(record.Stored.Err()) != state.NotFound
	}
	droppedAfterProbe := slices.ContainsFunc(record.Addresses, func(a topology.RouteAddress) bool {
		return a.FailsProbe() && !slices.Contains(r.Advertised.Addresses, a.Text)
	})
	return len(record.Unadvertised) > 0 || droppedAfterProbe && r.Outlook != topology.AnswersConsumer
}

// renewSAASFixes replaces a terminated SAAS whose offer exists again, and is nil for any other.
// user is empty for the operator's own.
func renewSAASFixes(at step.Place, name, user string) []Fix {
	saas := at.Model.Status.Value.SAAS[name]
	if at.Offering == nil || at.Offering.Offer(at.URL.Name) == nil || saas.Fault != state.SAASTerminated || saas.Dying {
		return nil
	}
	fix := advise("Remove the SAAS and consume the offer anew. Then apply again for its relations:")
	fix.Repair, fix.Scope = RepairSAAS, juju.Scope{Model: at.Model.Ref}
	if relations := at.Model.RelationsOf(name, ""); len(relations) > 0 {
		fix.Advice = "Remove the SAAS and consume the offer anew, then apply again. This ends its relations with " +
			consumersOn(name, relations) + ", whose data the charms may delete:"
		fix.Risk, fix.OnlyWay, fix.Allow = LosesData, true, []Repair{RepairSAAS}
	}
	consume := step.NewConsume(at, name, user, nil)
	if offer := bareOffer(at.Offering, at.URL); needsGrantToConsume(offer, consume) {
		fix = fix.doing(consumeGrant(offer, consume.ActingUser()))
		fix.Allow = append(fix.Allow, RepairGrant)
	}
	if consumeSpoilsRecord(at) {
		fix.Allow = append(fix.Allow, RepairRecord)
	}
	fix = fix.doing(step.NewRemoveSAAS(at, name, &saas), consume)
	fix.Asks = len(fix.Allow) > 0 && len(at.Model.Status.Value.SAAS) > 1
	if !consume.ForOtherUser() {
		return []Fix{fix}
	}
	// Only the request says for whom to consume, so neither repair SCOPE nor juju consume would do.
	fix.Scope, fix.RepairOnly = juju.Scope{}, true
	fix.Advice = "With a manifest, juju-xrel repair -f replaces the SAAS and makes its relations. By hand:"
	return []Fix{fix, replaceSAASFix(at.Model, name).onlyWay()}
}

// needsGrantToConsume is for a user in whose name the operator consumes, and for a model's admin, as in a plan.
func needsGrantToConsume(offer *plan.Offer, consume *step.Consume) bool {
	user := consume.ActingUser()
	switch {
	case needsNoGrant(offer.Model, user):
		return false
	case consume.ForOtherUser():
		return !holdsConsume(offer, user)
	}
	return ownGrantHidden(offer)
}

// consumeSpoilsRecord is the rule by which controller-record speaks against a new consume.
func consumeSpoilsRecord(at step.Place) bool {
	if topology.SameController(at.Model, at.Offering) {
		return false
	}
	route := topology.NewRoute(at.Model.Controller, at.Offering.Controller, at.Offering.Advertised(at.URL.Name))
	return route.Outlook <= topology.FailsClient && len(route.Record(at.Offering.UUID).Unadvertised) > 0
}

func consumersOn(saas string, relations []state.Relation) string {
	return listOf(relations, func(r state.Relation) string {
		_, consumer, _ := r.From(saas)
		return consumer.String()
	})
}
