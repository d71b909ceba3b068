package plan

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

// removals joins what a plan destroys to what exists.
type removals struct {
	Losses
	file  *terraform.File
	graph *topology.Graph

	// deleted holds the integrations that the plan destroys, by their consuming model.
	deleted map[juju.UUID][]terraform.Change[terraform.Relation]
	// made holds the cross-model relations that it makes.
	made map[madeRelation]terraform.Change[terraform.Relation]
	// relatedTo holds the SAASes that those use.
	relatedTo map[nameInModel]bool
	// newNames has the name that each replaced offer will have.
	newNames map[nameInModel]string
	// fates has the relations that the plan ends itself, and cut those that go with an offer or a SAAS.
	fates map[topology.RelationKey]Fate
	cut   map[topology.RelationKey]bool
	// destroyed holds what goes: models, and under a name their applications.
	destroyed map[nameInModel]bool
	lost      map[nameInModel]bool
}

// These go by the model's UUID, as a topology.RelationKey does.
type (
	nameInModel struct {
		model juju.UUID
		name  string
	}
	madeRelation struct {
		model              juju.UUID
		application, offer string
	}
)

func findRemovals(file *terraform.File, graph *topology.Graph) *removals {
	r := &removals{
		file: file, graph: graph,
		deleted: map[juju.UUID][]terraform.Change[terraform.Relation]{},
		made:    map[madeRelation]terraform.Change[terraform.Relation]{},
		fates:   map[topology.RelationKey]Fate{}, cut: map[topology.RelationKey]bool{},
		destroyed: map[nameInModel]bool{}, lost: map[nameInModel]bool{}, newNames: map[nameInModel]string{},
		relatedTo: map[nameInModel]bool{},
	}
	r.findDeletedRelations()
	all := file.Removals()
	for _, removal := range all {
		r.destroy(removal)
	}
	for _, removal := range all {
		r.findLostOffers(removal)
	}
	r.describeDeleted()
	for _, revocation := range file.Revocations() {
		r.findLostGrant(revocation)
	}
	r.findLostRights()
	return r
}

// model gives a model of the file that exists and was read, or nil.
func (r *removals) model(m terraform.Model) *topology.Model {
	if !m.Placed() || m.Planned {
		return nil
	}
	return r.graph.ModelNamed(m.Ref)
}

func (r *removals) uuidOf(m terraform.Model) juju.UUID {
	if model := r.model(m); model != nil {
		return model.UUID
	}
	return m.UUID
}

// fitting finds the relations of a model that fit two ends.
func (r *removals) fitting(m terraform.Model, a, b state.RelationEnd) []state.Relation {
	model := r.model(m)
	if model == nil {
		return nil
	}
	return lists.Filter(model.RelationsOf(a.Application, a.Endpoint), func(relation state.Relation) bool {
		return relation.Uses(b.Application, b.Endpoint)
	})
}

// keysBetween identifies the relations that fitting finds.
func (r *removals) keysBetween(m terraform.Model, a, b state.RelationEnd) []topology.RelationKey {
	return lists.Map(r.fitting(m, a, b), func(relation state.Relation) topology.RelationKey {
		return topology.RelationKey{Model: r.uuidOf(m), ID: relation.ID}
	})
}

func (r *removals) findDeletedRelations() {
	for _, c := range r.file.Offers {
		if c.Action == terraform.Replace {
			r.newNames[nameInModel{r.uuidOf(c.Before.Model), c.Before.Name}] = c.After.Name
		}
	}
	for _, c := range terraform.Made(r.file.Relations) {
		// A replacement most likely keeps what is not known yet.
		old, model := cmp.Or(c.Before, c.After), c.After.Model
		if !model.Known() {
			model = old.Model
		}
		application := cmp.Or(c.After.Consumer.Application, old.Consumer.Application)
		offer := cmp.Or(c.After.Offer.Name, old.Offer.Name)
		r.made[madeRelation{r.uuidOf(model), application, offer}] = c
		r.relatedTo[nameInModel{r.uuidOf(model), offer}] = true
	}
	for _, c := range terraform.Destroyed(r.file.Relations) {
		old, uuid := c.Before, r.uuidOf(c.Before.Model)
		r.deleted[uuid] = append(r.deleted[uuid], c)
		for _, relation := range r.keysBetween(old.Model, old.Consumer, old.SAAS) {
			r.fates[relation] = r.fateOf(old)
		}
	}
	for _, c := range terraform.Destroyed(r.file.LocalRelations) {
		for _, relation := range r.keysBetween(c.Before.Model, c.Before.Ends[0], c.Before.Ends[1]) {
			r.fates[relation] = Removed
		}
	}
}

func (r *removals) describeDeleted() {
	deployed := map[nameInModel]terraform.Change[terraform.Application]{}
	for _, c := range terraform.Made(r.file.Applications) {
		deployed[nameInModel{r.uuidOf(c.After.Model), c.After.Name}] = c
	}
	for _, c := range terraform.Destroyed(r.file.Relations) {
		for _, relation := range r.fitting(c.Before.Model, c.Before.Consumer, c.Before.SAAS) {
			d := r.deletedRelation(c, relation)
			losesOffer := r.cut[topology.RelationKey{Model: d.Model.UUID, ID: relation.ID}]
			goes := d.LosesSAAS || losesOffer && !catalog.KeepsTerminatedSAAS(d.Model.Release())
			if !goes && !r.destroyed[nameInModel{model: d.Model.UUID}] {
				d.Namesake = deployed[nameInModel{d.Model.UUID, c.Before.SAAS.Application}]
			}
			r.Deleted = append(r.Deleted, d)
		}
	}
}

func (r *removals) deletedRelation(c terraform.Change[terraform.Relation], deleted state.Relation) DeletedRelation {
	model := r.model(c.Before.Model)
	d := DeletedRelation{
		Address: c.Address, Model: model, Suspended: deleted.Status.IsSuspended(),
		LosesSAAS: c.Before.LosesSAAS, Successor: r.renamedTo(c),
	}
	for _, relation := range model.RelationsThrough(model.Status.Value.SAAS[c.Before.SAAS.Application]) {
		key := topology.RelationKey{Model: model.UUID, ID: relation.ID}
		switch {
		case relation.ID == deleted.ID:
			d.CrossModelRelation = relation
		case r.fates[key] == Stays:
			d.Sharing = append(d.Sharing, relation.Consumer)
			r.cut[key] = r.cut[key] || d.LosesSAAS
		}
	}
	return d
}

func (r *removals) fateOf(deleted *terraform.Relation) Fate {
	if r.remaker(deleted).After != nil {
		return Remade
	}
	return Removed
}

// remaker gives the integration that relates the same application to an offer of the same name, or to the one that
// replaces that. It is the zero value if there is none.
func (r *removals) remaker(deleted *terraform.Relation) terraform.Change[terraform.Relation] {
	key := madeRelation{r.uuidOf(deleted.Model), deleted.Consumer.Application, deleted.Offer.Name}
	if name, renamed := r.newNames[nameInModel{r.uuidOf(deleted.Offer.Model), key.offer}]; renamed && r.made[key].After == nil {
		key.offer = name
	}
	return r.made[key]
}

// renamedTo gives the address of a new resource that asks for just what a deleted one did.
func (r *removals) renamedTo(c terraform.Change[terraform.Relation]) string {
	next := r.remaker(c.Before)
	if c.Action != terraform.Delete || next.Action != terraform.Create {
		return ""
	}
	old, now := c.Before, next.After
	if !old.MayHaveEndpointsOf(now) || old.Offer.URL() != now.Offer.URL() || !slices.Equal(old.Via, now.Via) {
		return ""
	}
	return next.Address
}

// destroy ends the relations of an application or a model that goes.
func (r *removals) destroy(removal terraform.Removal) {
	if removal.Thing == terraform.AnOffer || removal.Unknown != "" {
		return
	}
	r.destroyed[nameInModel{r.uuidOf(removal.Model), removal.Name}] = true
	model := r.model(removal.Model)
	if model == nil {
		return
	}
	relations := model.Status.Value.Relations
	if removal.Thing == terraform.AnApplication {
		relations = model.RelationsOf(removal.Name, "")
	}
	for _, relation := range relations {
		key := topology.RelationKey{Model: model.UUID, ID: relation.ID}
		if r.fates[key] != Stays {
			continue
		}
		r.fates[key] = Removed
		near, far, _ := relation.From(removal.Name)
		if saas, remote := model.Status.Value.SAAS[far.Application]; remote && removal.Successor != "" {
			consumer := juju.ApplicationRef{Model: model.Ref, Name: near.Application, Endpoint: near.Endpoint}
			r.Dropped = append(r.Dropped, DroppedRelation{Cause: removal, Consumer: consumer, Offer: saas.URL})
		}
	}
}

func (r *removals) cannotList(address, why, advice string) {
	r.Unlisted = append(r.Unlisted, UnlistedRemoval{Address: address, Gap: terraform.Gap{Why: why, Advice: advice}})
}

// offeringModel gives the model of something that is taken away. If its consumers cannot all be seen, it says so.
func (r *removals) offeringModel(address string, doubt terraform.Doubt, m terraform.Model) *topology.Model {
	model := r.model(m)
	if doubt.Unknown != "" {
		model = nil
	}
	switch target := r.graph.Targets[m.Ref]; {
	case len(target.Candidates) > 1:
		r.cannotList(address, fmt.Sprintf("%s has several models called %s", m.Ref.Controller, m.Ref.Name),
			"Declare the model with a data.juju_model, which has its UUID.")
	case target.Presence == state.Moved:
		r.cannotList(address, fmt.Sprintf("model %s has moved", m.Ref), "Give its new controller with -c or --map.")
	case model == nil || !model.Offers.Complete() || !model.Administers(model.Controller.User):
		r.Unlisted = append(r.Unlisted, UnlistedRemoval{Address: address, Gap: doubt.Gap(m), Offering: model})
	}
	return model
}

func (r *removals) findLostOffers(removal terraform.Removal) {
	model := r.offeringModel(removal.Address, removal.Doubt, removal.Model)
	if model == nil {
		return
	}
	var offers []*state.Offer
	switch removal.Thing {
	case terraform.AnOffer:
		offers = append(offers, r.offer(removal.Address, removal.Model, removal.Name))
	case terraform.AnApplication:
		if model.ApplicationPresence(removal.Name) == state.Absent {
			r.noteMissing(removal.Address, removal.Model, "application "+removal.Name)
		}
		offers = model.OffersOf(removal.Name)
	case terraform.AModel:
		offers = lists.Map(model.Offers.Value, func(o state.Offer) *state.Offer { return model.Offer(o.URL.Name) })
	}
	for _, offer := range offers {
		if offer == nil || r.lost[nameInModel{model.UUID, offer.URL.Name}] {
			continue
		}
		r.lost[nameInModel{model.UUID, offer.URL.Name}] = true
		used := r.useOf(model, offer, r.graph.Models)
		for _, consumer := range used.Consumers {
			if link := consumer.Link; link != nil {
				r.cut[link.Key()] = true
			}
		}
		used.Doubtful = lists.Filter(r.graph.PossibleUsers(model, used.URL()), func(u topology.PossibleUser) bool {
			key := topology.RelationKey{Model: u.Model.UUID, ID: u.ID}
			return !r.cut[key] && r.fates[key] == Stays
		})
		r.noteShortListing(removal.Address, used)
		r.LostOffers = append(r.LostOffers, LostOffer{UsedOffer: used, Cause: removal})
	}
}

// offer gives nil for one that has gone already, or that Juju fails to describe.
func (r *removals) offer(address string, m terraform.Model, name string) *state.Offer {
	model := r.model(m)
	switch {
	case model.OfferExistsUnlisted(name):
		r.Unlisted = append(r.Unlisted, UnlistedRemoval{Address: address, Offering: model})
	case model.OfferPresence(name) == state.Absent:
		r.noteMissing(address, m, "offer "+name)
	}
	return model.Offer(name)
}

// noteMissing doubts a model that was found by its name alone, and lacks what Terraform has just seen in it.
func (r *removals) noteMissing(address string, m terraform.Model, what string) {
	if m.UUID == "" {
		why := fmt.Sprintf("%s has no %s, so the plan may mean another model of that name", r.model(m).Ref, what)
		r.cannotList(address, why, "Check -c and --map.")
	}
}

func (r *removals) noteShortListing(address string, used UsedOffer) {
	if !used.Offer.Connections.Complete() || !used.Offering.ListsConnections() {
		r.Unlisted = append(r.Unlisted, UnlistedRemoval{Address: address, Offering: used.Offering})
	}
}

// useByUsers is useOf for what is taken from a user. The snapshot of an offer does not say who is behind a connection.
func (r *removals) useByUsers(address string, model *topology.Model, offer *state.Offer) UsedOffer {
	used := r.useOf(model, offer, r.connectedModels(offer))
	r.noteShortListing(address, used)
	if slices.ContainsFunc(used.Offer.Connections.Value, func(c state.Connection) bool { return !topology.NamesUser(c) }) {
		r.cannotList(address, fmt.Sprintf("the connections to %s do not name their users", used.URL()),
			"Run this against the controller, or a snapshot of all of it.")
	}
	for i, c := range used.Consumers {
		// A SAAS outlives its relations, so a new one on it has their user, whichever application it is for.
		if c.Fate == Removed && c.Link != nil && r.relatedTo[nameInModel{c.Link.Key().Model, c.Link.SAAS.Application}] {
			used.Consumers[i].Fate = Remade
		}
	}
	return used
}

func (r *removals) findLostGrant(revocation terraform.Revocation) {
	if r.lost[nameInModel{r.uuidOf(revocation.Offer.Model), revocation.Offer.Name}] {
		return
	}
	model := r.offeringModel(revocation.Address, revocation.Doubt, revocation.Offer.Model)
	if model == nil {
		return
	}
	if offer := r.offer(revocation.Address, revocation.Offer.Model, revocation.Offer.Name); offer != nil {
		used := r.useByUsers(revocation.Address, model, offer)
		r.LostGrants = append(r.LostGrants, LostGrant{UsedOffer: used, Cause: revocation})
	}
}

// endsUnawares reports whether the plan leaves an integration alone, and yet ends its relation.
func (r *removals) endsUnawares(c terraform.Change[terraform.Relation]) bool {
	if c.After == nil || c.Action.Changes() {
		return false
	}
	return slices.ContainsFunc(r.keysBetween(c.After.Model, c.After.Consumer, c.After.SAAS), func(key topology.RelationKey) bool {
		return r.cut[key] || r.fates[key] != Stays
	})
}
