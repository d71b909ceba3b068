package terraform

import (
	"cmp"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Controllers is what the operator has said of the controllers that a file does not identify.
type Controllers struct {
	// Mapped gives the controller for an offering_controller or a provider's alias, and Default for the rest.
	Mapped  map[string]string
	Default string
}

// Names lists the controllers, the default first.
func (c Controllers) Names() []string {
	names := append([]string{c.Default}, slices.Sorted(maps.Values(c.Mapped))...)
	return lists.Filter(lists.Distinct(names), func(name string) bool { return name != "" })
}

// Unplaced says why a model that the file names is on none of the operator's controllers.
type Unplaced struct {
	// UUID is set if no controller lists it, and Key if that needs a controller of its own. With neither,
	// the default controller is missing.
	UUID juju.UUID
	Key  string
}

// UUIDs lists the models that are to be looked for: those of the resources that bear on a cross-model relation.
// Where these have none, any one model of their provider shows which controller that is.
func (f *File) UUIDs() []juju.UUID {
	var uuids []juju.UUID
	hasUUID := map[string]bool{}
	for _, use := range f.crossModelUses() {
		uuids = append(uuids, use.UUID)
		hasUUID[use.Provider.Key] = hasUUID[use.Provider.Key] || use.UUID != ""
	}
	for _, use := range f.modelUses() {
		if has, used := hasUUID[use.Provider.Key]; used && !has && use.UUID != "" {
			uuids, hasUUID[use.Provider.Key] = append(uuids, use.UUID), true
		}
	}
	return lists.Filter(lists.Set(uuids), func(uuid juju.UUID) bool { return uuid != "" })
}

// Keys lists the offering controllers and the aliases that the file has.
func (f *File) Keys() []string {
	keys := lists.Map(f.Providers, func(p Provider) string { return p.Alias })
	for _, use := range f.modelUses() {
		keys = append(keys, use.OfferingController, use.Provider.Alias)
	}
	return lists.Filter(lists.Set(keys), func(key string) bool { return key != "" })
}

// Place finds each model's controller. listed has the models of the operator's controllers. A model that two of
// them show, as a JAAS and a controller behind it do, is taken from the earlier.
func (f *File) Place(given Controllers, listed []state.ModelSummary) {
	p := &placer{
		file: f, given: given, byUUID: map[juju.UUID]juju.ModelRef{},
		ofProvider: map[string]string{}, missing: map[string]juju.UUID{},
	}
	for _, model := range slices.Backward(listed) {
		p.byUUID[model.UUID] = model.Ref
	}
	delete(p.byUUID, "")
	uses := f.modelUses()
	for _, use := range uses {
		switch ref, found := p.byUUID[use.UUID]; {
		case use.Provider.Key == "", use.UUID == "":
		case found:
			p.noteController(use.Provider, ref.Controller)
		default:
			p.missing[use.Provider.Key] = use.UUID
		}
	}
	for _, use := range uses {
		p.place(use.Model, "")
	}
	p.placeOffersOfRelations()
	p.placeOffersOfGrants()
	p.markPlanned(uses, listed)
}

// FollowMigrations places the offers of the relations that stay where their models are now. A migration takes a
// relation along, and leaves its offer_url as it was. It reports whether any has moved.
func (f *File) FollowMigrations(nowAt func(juju.ModelRef) juju.ModelRef) (moved bool) {
	for _, c := range f.Relations {
		if c.After == nil || c.Action.Changes() {
			continue
		}
		if offering := &c.After.Offer.Model; nowAt(offering.Ref).Name != "" {
			offering.Ref, moved = nowAt(offering.Ref), true
		}
	}
	return moved
}

type placer struct {
	file       *File
	given      Controllers
	byUUID     map[juju.UUID]juju.ModelRef
	ofProvider map[string]string
	// missing has, for a provider, one of its models that no controller lists.
	missing map[string]juju.UUID
}

// noteController lets one model that is found settle its provider's others, since a provider talks to one
// controller. Models on several, as behind a JAAS, settle nothing.
func (p *placer) noteController(provider Provider, controller string) {
	if earlier, seen := p.ofProvider[provider.Key]; seen && earlier != controller {
		controller = ""
	}
	p.ofProvider[provider.Key] = controller
}

// place sets a model's Ref. own is the controller of the resource that names it, if that is known.
func (p *placer) place(m *Model, own string) {
	m.Ref, m.Unplaced = juju.ModelRef{}, Unplaced{}
	if m.UUID != "" {
		m.Ref = p.byUUID[m.UUID]
		if !m.Placed() {
			m.Unplaced.UUID = m.UUID
		}
		return
	}
	controller, key := cmp.Or(own, p.controllerOf(m.Provider)), ""
	if p.needsOwnController(m.Provider) {
		key = m.Provider.Alias
	}
	// A model that the plan makes is on the controller of its own provider, whatever a consumer calls that.
	if m.OfferingController != "" && (!m.Planned || controller == "") {
		controller, key = p.given.Mapped[m.OfferingController], m.OfferingController
	}
	if controller == "" {
		m.Unplaced.Key = key
		if m.OfferingController == "" {
			m.Unplaced.UUID = p.missing[m.Provider.Key]
		}
		return
	}
	m.Ref = juju.ModelRef{Controller: controller, Owner: m.Owner, Name: m.Name}
}

// controllerOfOwn gives what is known of this very provider's controller, the default apart.
func (p *placer) controllerOfOwn(provider Provider) string {
	return cmp.Or(p.given.Mapped[provider.Alias], p.ofProvider[provider.Key])
}

func (p *placer) controllerOf(provider Provider) string {
	controller := p.controllerOfOwn(provider)
	// The default controller is not that of a provider whose models it lacks.
	if p.needsOwnController(provider) || p.missing[provider.Key] != "" {
		return controller
	}
	return cmp.Or(controller, p.given.Default)
}

// needsOwnController holds for an alias with addresses of its own. Any other is only another user.
func (p *placer) needsOwnController(provider Provider) bool {
	return provider.Alias != "" && provider.OwnAddresses && len(p.file.Providers) > 1
}

// placeOffersOfRelations puts an offer_url with no offering_controller on its integration's own controller.
func (p *placer) placeOffersOfRelations() {
	for _, r := range sidesOf(p.file.Relations) {
		switch offering := &r.Offer.Model; {
		case offering.UUID != "", offering.Planned, offering.OfferingController != "":
		case r.Model.Placed():
			p.place(offering, r.Model.Ref.Controller)
		case r.Model.UUID != "":
			// The default controller does not have that model, and so is not the one that is meant.
			offering.Ref, offering.Unplaced = juju.ModelRef{}, r.Model.Unplaced
		}
	}
}

// placeOffersOfGrants is for a grant whose provider says nothing. It goes by the one juju_offer that has its URL.
func (p *placer) placeOffersOfGrants() {
	type path struct{ owner, model, name string }
	pathOf := func(o OfferRef) path {
		return path{cmp.Or(o.Model.Ref.Owner, o.Model.Owner), cmp.Or(o.Model.Ref.Name, o.Model.Name), o.Name}
	}
	models := map[path][]juju.ModelRef{}
	for _, offer := range sidesOf(p.file.Offers) {
		if at := pathOf(offer.OfferRef); offer.Model.Placed() && !slices.Contains(models[at], offer.Model.Ref) {
			models[at] = append(models[at], offer.Model.Ref)
		}
	}
	for _, g := range sidesOf(p.file.Grants) {
		m, same := &g.Offer.Model, models[pathOf(g.Offer)]
		if len(same) == 1 && m.UUID == "" && (!m.Placed() || p.controllerOfOwn(m.Provider) == "") {
			m.Ref, m.Unplaced = same[0], Unplaced{}
		}
	}
}

// markPlanned finds the URLs that are written out for a model that the plan makes.
func (p *placer) markPlanned(uses []modelUse, listed []state.ModelSummary) {
	planned, staying := map[juju.ModelRef]bool{}, map[juju.ModelRef]bool{}
	for _, model := range listed {
		staying[model.Ref] = true
	}
	for _, c := range p.file.Models {
		if c.Action.Destroys() {
			delete(staying, c.Before.Ref)
		}
		if c.Action.Makes() && c.After.Placed() {
			planned[c.After.Ref] = true
		}
	}
	for _, use := range uses {
		bare := juju.ModelRef{Controller: use.Ref.Controller, Name: use.Ref.Name}
		if !use.old && use.UUID == "" && planned[bare] && !staying[use.Ref] {
			use.Ref, use.Planned = bare, true
		}
	}
}

func sidesOf[T any](changes []Change[T]) []*T {
	var sides []*T
	for _, c := range changes {
		sides = append(sides, c.Before, c.After)
	}
	return lists.Filter(sides, func(side *T) bool { return side != nil })
}
