package terraform

import (
	"cmp"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// modelUse is a place where a resource names a model. old says that it is among the values before a change.
type modelUse struct {
	*Model
	old bool
}

func usesOf[T any](changes []Change[T], models func(*T) []*Model) []modelUse {
	var uses []modelUse
	for _, c := range changes {
		for _, side := range []*T{c.Before, c.After} {
			if side == nil {
				continue
			}
			for _, model := range models(side) {
				uses = append(uses, modelUse{Model: model, old: side == c.Before})
			}
		}
	}
	return uses
}

// crossModelUses leaves out the resources that cannot make or cut a cross-model relation.
func (f *File) crossModelUses() []modelUse {
	return slices.Concat(
		usesOf(f.Relations, func(r *Relation) []*Model { return []*Model{&r.Model, &r.Offer.Model} }),
		usesOf(f.Offers, func(o *Offer) []*Model { return []*Model{&o.Model} }),
		usesOf(f.Grants, func(g *Grants) []*Model { return []*Model{&g.Offer.Model} }),
		usesOf(lists.Filter(f.Rights, withdraws), func(r *Right) []*Model { return []*Model{&r.Model} }),
		usesOf(Destroyed(f.Models), func(m *Model) []*Model { return []*Model{m} }),
		usesOf(Destroyed(f.Applications), func(a *Application) []*Model { return []*Model{&a.Model} }),
	)
}

// modelUses may list a use twice.
func (f *File) modelUses() []modelUse {
	return slices.Concat(
		f.crossModelUses(),
		usesOf(f.Models, func(m *Model) []*Model { return []*Model{m} }),
		usesOf(f.Applications, func(a *Application) []*Model { return []*Model{&a.Model} }),
		usesOf(f.LocalRelations, func(r *LocalRelation) []*Model { return []*Model{&r.Model} }),
	)
}

// completeModels gives a name to each model that has only a UUID, where another resource has both. Before
// provider 1.0 it is the other way round: resources have the name, and only a juju_model has the UUID.
func (f *File) completeModels(t *tracer) {
	uses := f.modelUses()
	described := uses
	for _, in := range t.doc.instances {
		if in.data && in.resourceType == typeModel && in.after != nil {
			model := side{tracer: t, in: in, values: in.after, doubt: &Doubt{}}.ownModel()
			described = append(described, modelUse{Model: &model})
		}
	}
	index := indexModels(described)
	for _, use := range uses {
		if use.UUID == "" && use.Name != "" && !use.Planned && use.Owner == "" && use.OfferingController == "" {
			index.identify(use)
		}
		if named, found := index.byUUID[use.UUID]; found {
			use.Owner, use.Name = cmp.Or(use.Owner, named.Owner), cmp.Or(use.Name, named.Name)
		}
	}
}

type modelName struct{ provider, name string }

type modelIndex struct {
	byUUID map[juju.UUID]Model
	// byName has an empty UUID for a name that several models have.
	byName  map[modelName]juju.UUID
	planned map[modelName]bool
}

func indexModels(uses []modelUse) modelIndex {
	index := modelIndex{byUUID: map[juju.UUID]Model{}, byName: map[modelName]juju.UUID{}, planned: map[modelName]bool{}}
	for _, use := range uses {
		name := modelName{use.Provider.Key, use.Name}
		switch {
		case use.Name == "":
		case use.Planned:
			index.planned[name] = true
		case use.UUID != "":
			if index.byUUID[use.UUID].Owner == "" {
				index.byUUID[use.UUID] = *use.Model
			}
			if earlier, seen := index.byName[name]; seen && earlier != use.UUID {
				index.byName[name] = ""
			} else {
				index.byName[name] = use.UUID
			}
		}
	}
	return index
}

// identify finds the juju_model that a bare name means.
func (index modelIndex) identify(use modelUse) {
	name := modelName{use.Provider.Key, use.Name}
	if index.planned[name] && !use.old {
		use.Planned = true
		return
	}
	use.UUID = index.byName[name]
}
