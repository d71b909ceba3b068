package doctor

import (
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// ModelVerdict is what the findings of a forecast come to for one model.
type ModelVerdict struct {
	Model *topology.Model
	// Status is the worst of its findings, and Findings has those that do not pass, worst first.
	Status   finding.Status
	Findings []finding.Finding
	// HeldBack says that its migration is likely to be refused, to abort or to lose something,
	// or that a model which it consumes from is held back.
	HeldBack bool
	// Without lists the held-back models that it waits for or, if it can go, that it would leave behind.
	Without []*topology.Model
	// Commands start its migration. A model that is held back has none, nor has one that leaves a JAAS.
	Commands []command.Line
}

// verdicts gives one for each model, in an order in which they can go.
func (m Migration) verdicts(moving []*movingModel, findings []finding.Finding) []*ModelVerdict {
	byUUID := map[juju.UUID]*ModelVerdict{}
	all := lists.Map(offeringFirst(moving), func(model *movingModel) *ModelVerdict {
		byUUID[model.UUID] = &ModelVerdict{Model: model.Model, Status: finding.Pass}
		return byUUID[model.UUID]
	})
	for _, f := range findings {
		if f.Status == finding.Pass {
			continue
		}
		concerned := lists.Map(modelsConcerned(f), func(model *topology.Model) *ModelVerdict { return byUUID[model.UUID] })
		if len(concerned) == 0 {
			concerned = all
		}
		for _, verdict := range lists.Distinct(concerned) {
			verdict.add(f)
		}
	}
	for _, model := range moving {
		if byUUID[model.UUID].HeldBack {
			holdConsumersBack(model, moving, byUUID)
		}
	}
	isHeldBack := func(model *topology.Model) bool { return byUUID[model.UUID] != nil && byUUID[model.UUID].HeldBack }
	for _, model := range moving {
		if verdict := byUUID[model.UUID]; verdict.HeldBack {
			verdict.Without = lists.Filter(model.relatedModels(model.saases), isHeldBack)
		} else {
			verdict.Without = lists.Filter(model.relatedModels(model.served), isHeldBack)
			verdict.Commands = m.migrateLines(model.Model)
		}
	}
	return all
}

// holdConsumersBack keeps them behind the model, for the reason that offeringFirst gives.
func holdConsumersBack(offering *movingModel, moving []*movingModel, verdicts map[juju.UUID]*ModelVerdict) {
	for _, saas := range offering.served {
		if verdict := verdicts[saas.Model.UUID]; verdict != nil && !verdict.HeldBack {
			verdict.HeldBack = true
			isConsumer := func(model *movingModel) bool { return model.UUID == saas.Model.UUID }
			holdConsumersBack(moving[slices.IndexFunc(moving, isConsumer)], moving, verdicts)
		}
	}
}

// add does nothing on nil, which stands for a model that stays.
func (v *ModelVerdict) add(f finding.Finding) {
	if v == nil {
		return
	}
	if f.Status.Severity() > v.Status.Severity() {
		v.Status = f.Status
	}
	if f.SameAs == "" {
		v.Findings = append(v.Findings, f)
	}
	holdsIt := func(a finding.Affected) bool { return a.Model == v.Model && a.Pending }
	v.HeldBack = v.HeldBack || f.Status == finding.Fail || slices.ContainsFunc(f.Affected, holdsIt)
}

// modelsConcerned lists those that a finding names, or else both ends of what it affects.
// It is empty for a finding on a controller or a route, which concerns them all.
func modelsConcerned(f finding.Finding) []*topology.Model {
	models := f.Models()
	if len(models) > 0 {
		return models
	}
	for _, affected := range f.Affected {
		if affected.Relation != nil {
			models = append(models, affected.Relation.Model)
		}
		if affected.Offer != nil {
			models = append(models, affected.Offer.Model)
		}
	}
	return models
}

// relatedModels lists the other models that some of its SAASes, or of those for its offers, join it to.
func (m *movingModel) relatedModels(saases []*plan.SAAS) []*topology.Model {
	var models []*topology.Model
	for _, saas := range saases {
		models = append(models, saas.Model, saas.Offer.Model)
	}
	return lists.Filter(lists.Distinct(models), func(model *topology.Model) bool { return model != m.Model })
}

// offeringFirst puts each model after those that it consumes from. On some releases a consumer
// that leaves first takes no record of its old controller along, and is cut off until they follow.
func offeringFirst(moving []*movingModel) []*movingModel {
	waiting := map[*topology.Model]*movingModel{}
	for _, model := range moving {
		waiting[model.Model] = model
	}
	var ordered []*movingModel
	var place func(*topology.Model)
	place = func(model *topology.Model) {
		next := waiting[model]
		if next == nil {
			return
		}
		delete(waiting, model)
		for _, saas := range next.saases {
			place(saas.Offer.Model)
		}
		ordered = append(ordered, next)
	}
	for _, model := range moving {
		place(model.Model)
	}
	return ordered
}

// LackingSuperuser names the controllers on which the user lacks the superuser access that juju migrate takes.
func (m Migration) LackingSuperuser() []string {
	controllers := append(lists.Map(m.Models, func(model *topology.Model) *topology.Controller {
		return model.Controller
	}), m.Target)
	lacking := lists.Filter(controllers, func(c *topology.Controller) bool { return !c.Superuser })
	return lists.Set(lists.Map(lacking, func(c *topology.Controller) string { return c.Name }))
}

func (m Migration) migrateLines(model *topology.Model) []command.Line {
	switch {
	case model.Controller.JAAS:
		return nil
	case m.Target.JAAS:
		return jaasMigrateLines(model, m.Target.Name)
	}
	return []command.Line{{"juju", "migrate", model.Ref.String(), m.Target.Name}}
}
