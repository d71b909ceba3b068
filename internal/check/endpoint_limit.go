package check

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var endpointLimitCheck = Check{
	ID:          "endpoint-limit",
	Question:    "Would either endpoint end up with more relations than its charm allows?",
	About:       OnRelations,
	Judges:      Additions,
	Reads:       state.KindCharms,
	Needs:       ConsumingSideOnly,
	MayUseFacts: true,
	Run:         checkEndpointLimit,
	InTerraform: TerraformUse{
		Advice: "Delete a juju_integration on that endpoint in the same plan, without create_before_destroy, or " +
			"declare another juju_application.",
	},
}

func checkEndpointLimit(in *Input) []Finding {
	if len(in.Wanted) == 0 {
		return nil
	}
	names := in.Graph.ModelNames()
	var findings []Finding
	for _, use := range endpointUses(in) {
		if use.Endpoint.Limit > 0 {
			use.findHolders(in.Graph, names)
		}
		if f, found := use.judge(); found {
			findings = append(findings, f)
		}
	}
	return in.orPass(findings, "no relation is added past an endpoint's limit")
}

// endpointUse is who has, and who wants, one endpoint.
type endpointUse struct {
	topology.Side
	// An application may consume on the endpoint that it offers. Its one limit covers both.
	// These lists have the relations that are to go, too.
	consuming, offered []*plan.Relation
	holders            []slotHolder
	// listing says whether the holders are all there are.
	listing state.Fact[[]topology.Holder]
	// unregistered exist in their consuming models, and the offer lists no connection for them.
	unregistered []*plan.Relation
}

// slotHolder is an existing relation on an endpoint.
type slotHolder struct {
	name      string
	takesSlot bool
	remove    []command.Line
	// requested says that the request may ask for this very relation.
	requested bool
}

func endpointUses(in *Input) []*endpointUse {
	type key struct {
		model    *topology.Model
		endpoint string
	}
	byEndpoint := map[key]*endpointUse{}
	var uses []*endpointUse
	useOf := func(s topology.Side) *endpointUse {
		k := key{s.Model, s.Local()}
		if byEndpoint[k] == nil {
			byEndpoint[k] = &endpointUse{Side: s}
			uses = append(uses, byEndpoint[k])
		}
		return byEndpoint[k]
	}
	for _, r := range slices.Concat(in.Wanted, in.Leaving) {
		if existsOnUnusableSAAS(r) {
			continue
		}
		consuming, offering := useOf(plan.ConsumingSide(r)), useOf(plan.OfferingSide(r))
		consuming.consuming = append(consuming.consuming, r)
		offering.offered = append(offering.offered, r)
	}
	return uses
}

// existsOnUnusableSAAS reports whether an obstructed relation exists already, on a SAAS that cannot serve.
// Whatever mends the SAAS ends or adopts that relation, so it needs no second slot.
func existsOnUnusableSAAS(r *plan.Relation) bool {
	isOffer := func(far state.RelationEnd) bool {
		return r.Model.Status.Value.SAAS[far.Application].URL.SamePath(r.Offer.URL)
	}
	return r.Obstructed && slices.ContainsFunc(r.Model.FarEnds(r.Consumer.Name, r.Endpoint.Name), isOffer)
}

func (u *endpointUse) wanted() []*plan.Relation {
	return lists.Filter(slices.Concat(u.consuming, u.offered), func(r *plan.Relation) bool { return !r.Offer.Leaving })
}

// findHolders lists the relations that will still be on the endpoint once the plan's removals are done.
func (u *endpointUse) findHolders(graph *topology.Graph, names topology.ModelNames) {
	requested, leaving := map[int]bool{}, map[int]bool{}
	for _, r := range lists.Filter(u.consuming, plan.Exists) {
		requested[r.Existing.ID], leaving[r.Existing.ID] = !r.Offer.Leaving, r.Offer.Leaving
	}
	for _, r := range lists.Filter(u.offered, plan.Exists) {
		link := r.Link()
		switch {
		case r.Offer.Leaving:
			markFirstUnmarked(leaving, link.Connections())
		case !markFirstUnmarked(requested, link.Connections()):
			u.unregistered = append(u.unregistered, r)
		}
	}

	// An application that only has the offer's name may be another, with relations of its own.
	if !u.Hidden {
		u.listing = u.Model.Holders(u.Name, u.Endpoint.Name)
	}
	for _, h := range u.listing.Value {
		if leaving[h.RelationID] {
			continue
		}
		name := topology.RelationName(h.RelationID) + " with " + h.Far.String()
		if h.Offer != "" {
			name = names.Describe(h.Connection) + " to offer " + h.Offer
		}
		u.holders = append(u.holders, slotHolder{
			name:      name,
			takesSlot: u.Model.TakesSlot(h),
			remove:    diagnose.FreeSlot(graph, u.Model, h),
			requested: requested[h.RelationID],
		})
	}
	for _, r := range u.unregistered {
		u.holders = append(u.holders, slotHolder{
			name:      "the relation from " + r.Consumer.String(),
			takesSlot: u.Model.TakesSlot(topology.Holder{Suspended: r.Existing.Status.IsSuspended()}),
			remove:    []command.Line{command.RemoveRelation(r.Model.Ref, r.Existing.ID)},
			requested: true,
		})
	}
}

// markFirstUnmarked counts one of the connections that may be a relation's, and reports whether there was one.
func markFirstUnmarked(marked map[int]bool, connections []state.Connection) bool {
	for _, c := range connections {
		if !marked[c.RelationID] {
			marked[c.RelationID] = true
			return true
		}
	}
	return false
}

func (u *endpointUse) judge() (Finding, bool) {
	limit, wanted := u.Endpoint.Limit, u.wanted()
	added := lists.Filter(wanted, plan.IsNew)
	counted := lists.Filter(u.holders, func(h slotHolder) bool { return h.takesSlot })
	total := len(counted) + len(added)
	var f Finding
	switch {
	case limit > 0 && total > limit && len(wanted) > 0:
		return u.overLimit(counted, added), true
	case len(added) == 0, u.Undeployed():
		return Finding{}, false
	case len(u.offered) > 0 && !u.Limit().Known():
		err := cmp.Or(u.Model.Charms[u.Name].Err(), u.Model.Status.Err())
		f = unread.Model(u.Model, "the relation limits of the offered endpoints", err, juju.ModelAdmin, u.why())
	case limit == 0:
		return Finding{}, false
	case u.holdersMayBeHidden(limit - total):
		f = u.unreadHolders()
	case len(u.holders)+len(added) > limit:
		f = u.roomWhileSuspended()
	default:
		return Finding{}, false
	}
	return f.Affects(finding.AffectingRelate(added...)), true
}

func (u *endpointUse) why() string {
	if len(u.offered) > 0 {
		return "Juju accepts a relation past an offered endpoint's limit, but the relation never forms. " +
			"The error appears only in the log."
	}
	return "Juju refuses a relation past the limit, after the offer and the SAAS have been made."
}

func (u *endpointUse) takes() string {
	return fmt.Sprintf("%s takes %s", u.Local(), prose.Count(u.Endpoint.Limit, "relation"))
}

// holdersMayBeHidden reports whether relations that were not listed could use up the spare slots.
func (u *endpointUse) holdersMayBeHidden(spare int) bool {
	switch {
	case u.listing.Complete():
		return false
	case u.Model.Offers.Err() != nil:
		return true
	case !u.Model.Administers(u.Model.Controller.User):
		// A consumer's endpoint is seldom offered too, and only an admin could tell.
		return len(u.offered) > 0
	case !u.Model.Status.Known():
		return true
	}
	unlisted := 0
	for _, offer := range u.Model.OffersOf(u.Name) {
		if !offer.Connections.Known() {
			return true
		}
		unlisted += u.Model.Unlisted(offer)
	}
	return unlisted > spare
}

func (u *endpointUse) unreadHolders() Finding {
	err := cmp.Or(u.Model.Status.Err(), u.Model.Offers.Err())
	if err != nil || !u.Model.Administers(u.Model.Controller.User) {
		what := fmt.Sprintf("who else uses %s, which takes %s", u.Local(), prose.Count(u.Endpoint.Limit, "relation"))
		return unread.Model(u.Model, what, err, juju.ModelAdmin, u.why())
	}
	return Finding{
		Status:  Unknown,
		Subject: u.String(),
		Detail:  fmt.Sprintf("%s, and not all that use it are listed: %s", u.takes(), u.listing.Why()),
		Why:     u.why(),
		Fixes: []Fix{command.Advise("To list all its relations, run juju show-unit on a unit of %s in %s.",
			u.Name, u.Model.Ref)},
	}
}

func (u *endpointUse) roomWhileSuspended() Finding {
	suspended := lists.Filter(u.holders, func(h slotHolder) bool { return !h.takesSlot })
	removals := lists.FlatMap(suspended, holderRemoval)
	return Finding{
		Status:  Warn,
		Subject: u.String(),
		Detail: fmt.Sprintf("%s, and has room only while %s stays suspended",
			u.takes(), prose.ListOf(suspended, holderName)),
		Why: "This release of Juju does not count a suspended relation. " +
			"Resuming it later would give the charm more relations than it allows.",
		Fixes: []Fix{command.Advise("If it is not coming back:").Run(removals...).Risking(command.LosesData)},
	}
}

func holderName(h slotHolder) string { return h.name }

func holderRemoval(h slotHolder) []command.Line { return h.remove }

func (u *endpointUse) overLimit(counted []slotHolder, added []*plan.Relation) Finding {
	f := Finding{
		Status:  Fail,
		Subject: u.String(),
		Detail:  u.takes(),
		Why:     u.why(),
		Fixes:   u.makeRoom(counted),
		Cause:   diagnose.LimitCause(u.Side),
	}
	if len(counted) > 0 {
		f.Detail += fmt.Sprintf(" and has %d: %s", len(counted), prose.List(lists.Map(counted, holderName)))
	}
	if len(added) > 0 {
		f.Detail += fmt.Sprintf("; the plan adds %d, with %s", len(added), prose.List(lists.Map(added, u.otherEnd)))
	}
	countedWhileSuspended := func(h topology.Holder) bool { return h.Suspended && u.Model.TakesSlot(h) }
	if slices.ContainsFunc(u.listing.Value, countedWhileSuspended) {
		f.Why += " Juju 4 counts a suspended relation too."
	}
	shutOut := slices.Concat(added, u.unregistered)
	if len(shutOut) == 0 {
		// All were let in, as happens when a suspended relation is resumed or a charm lowers its limit.
		f.Status, shutOut = Warn, u.wanted()
		f.Why = "The charm has more relations than it is written for, and Juju will refuse any other."
	}
	return f.Affects(finding.AffectingRelate(shutOut...))
}

func (u *endpointUse) otherEnd(r *plan.Relation) string {
	if r.Model == u.Model && r.Consumer.Name == u.Name {
		return r.Offer.URL.String()
	}
	return r.Consumer.String()
}

func (u *endpointUse) makeRoom(counted []slotHolder) []Fix {
	var fixes []Fix
	asksTooMany := len(u.wanted()) > u.Endpoint.Limit
	if asksTooMany {
		fixes = append(fixes, command.Advise("Ask for at most %s on %s, or deploy another %s for the rest.",
			prose.Count(u.Endpoint.Limit, "relation"), u.Local(), u.Name))
	}
	// Removing a requested relation would only have the next run ask for it again.
	others := lists.Filter(counted, func(h slotHolder) bool { return !h.requested })
	if len(others) == 0 {
		return fixes
	}
	remove := command.Advise("To make room, remove a relation that is no longer needed. " +
		"Its charm may delete that relation's data:")
	return append(fixes, remove.Run(lists.FlatMap(others, holderRemoval)...).Risking(command.LosesData))
}
