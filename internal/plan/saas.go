package plan

import (
	"cmp"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// requestedRelation is a relation whose endpoints are settled and whose SAAS is not.
type requestedRelation struct {
	request  manifest.ConsumerRequest
	relation *Relation
}

// saasName is the name of a SAAS in a model.
type saasName struct {
	model *topology.Model
	name  string
}

// planRelations gives each relation its SAAS, then plans both.
func (p *planner) planRelations(offer *Offer, relations []requestedRelation) error {
	for model, group := range lists.GroupBy(relations, func(w requestedRelation) *topology.Model { return w.relation.Model }) {
		if err := p.planModel(offer, model, group); err != nil {
			return err
		}
	}
	for _, saas := range offer.SAAS {
		p.addConsumeStep(saas)
	}
	return nil
}

func (p *planner) planModel(offer *Offer, model *topology.Model, relations []requestedRelation) error {
	ties := p.ties(model, offer)
	var named []string
	for _, want := range relations {
		if want.request.SAAS != "" {
			named = append(named, want.request.SAAS)
		}
	}
	named = lists.Set(named)

	for _, want := range relations {
		relation := want.relation
		at := requestEntry{offer: offer.URL, consumer: relation.Consumer}
		name, ok, naming := want.request.SAAS, true, topology.SAASNamed
		if name == "" {
			naming = topology.NothingNamed
			name, ok = p.defaultName(at, relation, ties, named)
		}
		if ok {
			relation.SAAS = p.usableSAAS(at, offer, model, ties, name, naming)
		}
		if relation.SAAS == nil {
			p.obstruct(relation, want.request)
			continue
		}
		if key := (saasName{model, name}); p.claimed[key] == nil {
			p.claimed[key] = relation.SAAS
			offer.SAAS = append(offer.SAAS, relation.SAAS)
		}
		have, user := relation.SAAS.ConsumeAs, want.request.ConsumeAs
		if have != "" && user != "" && !juju.SameUser(have, user) {
			return &manifest.ConflictError{
				Subject: "SAAS " + name + " in " + model.Ref.String(), Key: "consume-as",
				Values: [2]string{have, user}, Origins: [2]string{"", want.request.Origin},
			}
		}
		relation.SAAS.ConsumeAs = cmp.Or(have, user)

		if existing, found := model.Between(relation.Ends()); found && relation.SAAS.Existing != nil {
			relation.Existing = &existing
		}
		p.addRelation(relation, step.NewRelate(p.graph, offer.placeIn(model), relation.stepEnds(), relation.Via))
	}
	return nil
}

// defaultName picks the SAAS for a relation that names none. named lists the
// names that the model's other consumers of the offer ask for.
func (p *planner) defaultName(
	at requestEntry, relation *Relation, ties topology.Ties, named []string,
) (string, bool) {
	ours := namesOf(ties.Ours)
	if live := namesOf(notTerminated(ties.Ours)); len(live) > 0 {
		ours = live
	}
	related := lists.Filter(ours, func(name string) bool {
		_, found := relation.Model.Between(
			state.RelationEnd{Application: relation.Consumer.Name, Endpoint: relation.Consumer.Endpoint},
			state.RelationEnd{Application: name, Endpoint: relation.Offered.Name})
		return found
	})
	switch {
	case len(related) == 1:
		return related[0], true
	case len(named) == 1:
		return named[0], true
	case len(ours) == 1:
		return ours[0], true
	case len(ours) > 1:
		p.block(at, SeveralSAASes{Names: ours})
	case len(notTerminated(ties.Undecided)) > 0:
		p.block(at, Undecided{Names: namesOf(notTerminated(ties.Undecided))})
	case len(named) > 1:
		return named[0], true // the clash is reported for the entry that asks for the second name
	default:
		return relation.Offer.URL.Name, true
	}
	return "", false
}

// usableSAAS gives the SAAS of that name, planned already or not, or records why the name cannot serve.
func (p *planner) usableSAAS(
	at requestEntry, offer *Offer, model *topology.Model, ties topology.Ties, name string, naming topology.Naming,
) *SAAS {
	block := func(reason Reason) *SAAS {
		p.block(at, reason)
		return nil
	}
	if planned := p.claimed[saasName{model, name}]; planned != nil {
		if planned.Offer != offer {
			return block(NameOfOtherOffer{Name: name, Other: planned.Offer.URL})
		}
		return planned
	}
	saas := &SAAS{Name: name, Offer: offer, Model: model}
	existing, exists := model.Status.Value.SAAS[name]
	_, local := model.Status.Value.Applications[name]
	local = local || model.ApplicationPresence(name) == state.Planned
	others := namesOf(notTerminated(ties.Ours))
	// One model's SAASes are planned together, so they are the last.
	for _, planned := range slices.Backward(offer.SAAS) {
		if planned.Model != model {
			break
		}
		others = append(others, planned.Name)
	}
	switch {
	case local:
		return block(NameOfApplication{Name: name})
	case !exists && len(others) > 0 && (offer.Existing != nil || len(others) > len(notTerminated(ties.Ours))):
		// 3.x would make a second SAAS, and 4.0 would report success and make none.
		return block(ConsumedAlready{Requested: name, Names: lists.Set(others)})
	case !exists:
	case ties.Tie(name) == topology.TieOther && existing.Fault != state.SAASTerminated:
		return block(NameOfOtherOffer{Name: name, Other: existing.URL})
	case existing.Dying:
		return block(SAASDying{Name: name})
	case existing.Fault == state.SAASTerminated && offer.Existing != nil && p.Goal == Repair:
		// Other steps of the plan remove it first.
	case existing.Fault == state.SAASTerminated || offer.Existing == nil:
		return block(Stale{Name: name, Naming: naming})
	default:
		saas.Existing = &existing
	}
	return saas
}

func (p *planner) addConsumeStep(saas *SAAS) {
	needed := lists.Map(saas.Relations, func(r *Relation) string { return r.Offered.Name })
	s := step.NewConsume(saas.Offer.placeIn(saas.Model), saas.Name, saas.ConsumeAs, needed)
	saas.Step = s
	p.Steps = append(p.Steps, s)
	if saas.Existing != nil {
		saas.findOthers()
	}
	if s.Change() == step.Update && !catalog.UpdatesSAAS(saas.Model.Release()) {
		at := requestEntry{offer: saas.Offer.URL, consumer: saas.Relations[0].Consumer}
		p.block(at, SAASNotUpdatable{Name: saas.Name, Missing: s.Added})
	}
}

// ActingUser names the user on the offering controller whom a new SAAS is tied to.
func (s *SAAS) ActingUser() string { return cmp.Or(s.ConsumeAs, s.Offer.Model.Controller.User) }

func (s *SAAS) findOthers() {
	named := map[int]bool{}
	for _, r := range s.Relations {
		if r.Existing != nil {
			named[r.Existing.ID] = true
		}
	}
	s.Others = lists.Filter(s.Model.RelationsOf(s.Name, ""), func(r state.Relation) bool { return !named[r.ID] })
}

func notTerminated(all []state.SAAS) []state.SAAS {
	return lists.Filter(all, func(s state.SAAS) bool { return s.Fault != state.SAASTerminated })
}

func namesOf(all []state.SAAS) []string {
	return lists.Map(all, func(s state.SAAS) string { return s.Name })
}
