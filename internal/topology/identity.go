package topology

// A SAAS holds only the URL that its consumer typed, and the controller in that is the consumer's own
// name for it. So which offer a SAAS stands for has to be worked out, and is known only to a degree.

import (
	"cmp"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Tie is how surely a SAAS stands for an offer.
type Tie int

// The values of Tie.
const (
	// TieOther: the SAAS has another path, or names a controller that lists its connection or cannot be ruled out.
	TieOther Tie = iota
	// TieUndecided: only the operator can say.
	TieUndecided
	// TieLikely: the offer has a connection that nothing else explains, and the URL leads to no other.
	// A redirect into JAAS, which does not give the former owner, counts as much where connections were lost.
	TieLikely
	// TieProven: the URL names the offering controller, or one that redirects there, and nothing says otherwise.
	TieProven
)

// Ties sorts a model's SAASes by their ties to one offer. Each list is sorted by name.
type Ties struct {
	// Ours has the proven and the likely ones, and any that the operator says stand for the offer.
	Ours      []state.SAAS
	Undecided []state.SAAS

	// unverified has those that name another controller, which was not seen to list their connections.
	unverified []state.SAAS
	// graded has every SAAS with the offer's path. A model has few of those.
	graded []Removable
}

// Tie gives the grade of the SAAS of that name.
func (t Ties) Tie(saas string) Tie { return t.named(saas).tie }

func (t Ties) named(saas string) Removable {
	graded, _ := lists.Find(t.graded, func(r Removable) bool { return r.saas.Name == saas })
	return graded
}

// Proven lists the SAASes that are sure to stand for the offer.
func (t Ties) Proven() []state.SAAS {
	return lists.Filter(t.Ours, func(saas state.SAAS) bool { return t.Tie(saas.Name) == TieProven })
}

// inDoubt lists the SAASes that are not taken for the offer's, and whose relations may yet explain a connection.
func (t Ties) inDoubt() []state.SAAS { return slices.Concat(t.Undecided, t.unverified) }

// Naming is how closely the operator has named what is to be removed.
type Naming int

// The values of Naming.
const (
	NothingNamed Naming = iota
	ConsumerNamed
	SAASNamed
)

// Removable is a SAAS that may be taken away with its relations. Every step that removes either needs one,
// and only Ties.Removable makes one. The zero value lets nothing be removed.
type Removable struct {
	saas state.SAAS
	tie  Tie
}

// SAAS has no name in the zero value.
func (r Removable) SAAS() state.SAAS { return r.saas }

// Tie gives the grade on which the removal rests.
func (r Removable) Tie() Tie { return r.tie }

// Removable lets a SAAS be taken away if its tie is sure enough. The more closely it was named, the less that takes.
func (t Ties) Removable(saas string, naming Naming) (Removable, bool) {
	least := [...]Tie{NothingNamed: TieProven, ConsumerNamed: TieLikely, SAASNamed: TieUndecided}[naming]
	if t.Tie(saas) < least {
		return Removable{}, false
	}
	return t.named(saas), true
}

// assume takes the undecided SAASes with one stored URL to stand for the offer. Their grade stays as it is.
func (t Ties) assume(stored juju.OfferURL) Ties {
	assumed := func(saas state.SAAS) bool { return saas.URL == stored }
	t.Ours = slices.Concat(t.Ours, lists.Filter(t.Undecided, assumed))
	t.Undecided = slices.DeleteFunc(slices.Clone(t.Undecided), assumed)
	return t
}

// urlLead is where the controller in a SAAS's URL leads, seen from one offer with that SAAS's path.
type urlLead int

const (
	leadsHere urlLead = iota
	// leadsProbablyHere: it does unless a namesake has left the same controller for one that the store lacks.
	leadsProbablyHere
	// leadsNowhere: the store lacks the controller, or that is sure to have no such model.
	leadsNowhere
	// leadsToNoConnection: another controller has the model, and no connection for the SAAS's relations.
	leadsToNoConnection
	// leadsToUnverified: another controller may have the connection.
	leadsToUnverified
	// leadsToConnection: another controller lists one.
	leadsToConnection
)

// tieGrader grades one model's SAASes against one offer.
type tieGrader struct {
	graph               *Graph
	consuming, offering *Model
	url                 juju.OfferURL
}

func (g *Graph) ties(consuming, offering *Model, url juju.OfferURL) Ties {
	t := tieGrader{graph: g, consuming: consuming, offering: offering, url: url}
	var ties Ties
	for _, saas := range t.samePath() {
		lead := t.lead(saas)
		tie := t.grade(saas, lead)
		ties.graded = append(ties.graded, Removable{saas: saas, tie: tie})
		switch {
		case tie >= TieLikely:
			ties.Ours = append(ties.Ours, saas)
		case tie == TieUndecided:
			ties.Undecided = append(ties.Undecided, saas)
		case lead == leadsToUnverified && t.isRelated(saas):
			ties.unverified = append(ties.unverified, saas)
		}
	}
	return ties
}

func (t tieGrader) grade(saas state.SAAS, lead urlLead) Tie {
	switch {
	case lead == leadsHere && t.lacksConnectionOf(saas) && t.namesakeHasUnexplained():
		return TieUndecided
	case lead == leadsHere:
		return TieProven
	case lead == leadsProbablyHere:
		return TieLikely
	case !t.mayExplain(saas) || t.unexplained() <= 0:
		if lead == leadsNowhere {
			return TieUndecided
		}
		return TieOther
	case t.hasRival(saas) || t.namesakeHasUnexplained():
		return TieUndecided
	}
	return TieLikely
}

func (t tieGrader) samePath() []state.SAAS {
	return lists.Filter(t.consuming.SAASesNamedLike(t.url), func(s state.SAAS) bool {
		return s.URL.SamePath(t.url) || t.graph.mayHaveHadURL(t.offering, s.URL)
	})
}

func (t tieGrader) isRelated(saas state.SAAS) bool {
	return len(t.consuming.index().relations[saas.Name]) > 0
}

func (t tieGrader) connections() int {
	return len(t.offering.connectionsFrom(t.url.Name, t.consuming.UUID))
}

// namedHere lists the SAASes whose URLs lead to the offer. A terminated one stood for an earlier offer of that name.
func (t tieGrader) namedHere() []state.SAAS {
	return lists.Filter(t.samePath(), func(saas state.SAAS) bool {
		return saas.Fault != state.SAASTerminated && t.lead(saas) == leadsHere
	})
}

// unexplained counts the connections from the model beyond the relations of the SAASes that name the offer.
func (t tieGrader) unexplained() int {
	count := t.connections()
	for _, saas := range t.namedHere() {
		count -= len(t.consuming.index().relations[saas.Name])
	}
	return count
}

// mayExplain reports whether a connection could be that of a SAAS whose URL does not lead here.
func (t tieGrader) mayExplain(saas state.SAAS) bool {
	lead := t.lead(saas)
	// A model that names both controllers means two offers, and what is unexplained is left over.
	namesOnlyTheOther := lead == leadsToNoConnection && len(t.namedHere()) == 0
	return t.isRelated(saas) && (lead == leadsNowhere || namesOnlyTheOther)
}

// hasRival reports whether another SAAS would explain the same connections as well.
func (t tieGrader) hasRival(saas state.SAAS) bool {
	return slices.ContainsFunc(t.samePath(), func(other state.SAAS) bool {
		outranked := other.Fault == state.SAASTerminated && saas.Fault != state.SAASTerminated
		return other.Name != saas.Name && !outranked && t.mayExplain(other)
	})
}

// lacksConnectionOf reports whether the offer is sure to list no connection, though it would if the SAAS were its own.
func (t tieGrader) lacksConnectionOf(saas state.SAAS) bool {
	if !t.isRelated(saas) || saas.Fault == state.SAASNoPath || saas.Fault == state.SAASTerminated {
		return false
	}
	offer := t.offering.Offer(t.url.Name)
	if offer == nil {
		return t.offering.Presence == state.Absent || t.offering.OfferIsAbsent(t.url.Name)
	}
	// Only the status shows that a listing was not cut short.
	return offer.Connections.Complete() && t.offering.Status.Known() && t.connections() == 0
}

// namesakes gives a grader for each other offer with the same path.
func (t tieGrader) namesakes() []tieGrader {
	var graders []tieGrader
	for _, model := range t.graph.modelsCalled(t.url.Model.Name) {
		url := model.Ref.Offer(t.url.Name)
		if url.SamePath(t.url) && !SameModel(model, t.offering) {
			graders = append(graders, tieGrader{graph: t.graph, consuming: t.consuming, offering: model, url: url})
		}
	}
	return graders
}

func (t tieGrader) namesakeHasUnexplained() bool {
	return slices.ContainsFunc(t.namesakes(), func(other tieGrader) bool {
		return other.connections() > 0 && len(other.namedHere()) == 0
	})
}

func (t tieGrader) lead(saas state.SAAS) urlLead {
	if !saas.URL.SamePath(t.url) {
		return t.leadAfterNewOwner(saas)
	}
	store := t.graph.Store
	name := cmp.Or(saas.URL.Model.Controller, t.consuming.Controller.Name)
	if saas.URL.Model.Controller == t.url.Model.Controller || store.Same(name, t.url.Model.Controller) {
		return leadsHere
	}
	if !store.Has(name) {
		return leadsNowhere
	}
	lead := t.leadThrough(t.graph.Controllers[name], saas)
	if saas.URL.Model.Controller == "" && lead != leadsHere && lead != leadsToConnection {
		// Some clients store no controller even for another controller's offer.
		return leadsNowhere
	}
	return lead
}

// leadThrough asks another controller than the offering one, which is nil if it was not read.
func (t tieGrader) leadThrough(named *Controller, saas state.SAAS) urlLead {
	if named == nil {
		return leadsToUnverified
	}
	if t.offering.UUID != "" && t.graph.byKey[modelKey{named.Name, t.offering.Key()}] != nil {
		return leadsHere // one is a JAAS, and the other is behind it
	}
	for _, namesake := range t.namesakes() {
		switch {
		case namesake.offering.Controller != named:
		case namesake.connections() > 0:
			return leadsToConnection
		case namesake.lacksConnectionOf(saas):
			return leadsToNoConnection
		default:
			return leadsToUnverified
		}
	}
	listsNamesake := slices.ContainsFunc(named.Models.Value, func(model state.ModelSummary) bool {
		return t.url.Model.SamePath(model.Ref)
	})
	switch {
	case listsNamesake:
		return leadsToUnverified
	case named.Redirects[t.offering.UUID].Known():
		return leadsHere
	case named.ListsEveryModel():
		return leadsNowhere
	}
	return leadsToUnverified
}

// Locate finds the model whose offer a SAAS stands for, and the offer's URL. The model is nil if no controller
// in the store is known to hold it, and a stand-in with the reason if one should and could not be read.
func (g *Graph) Locate(consuming *Model, saas state.SAAS) (*Model, juju.OfferURL) {
	for _, model := range g.modelsCalled(saas.URL.Model.Name) {
		url := model.Ref.Offer(saas.URL.Name)
		mayFit := saas.URL.SamePath(url) || g.mayHaveHadURL(model, saas.URL)
		if mayFit && g.ties(consuming, model, url).Tie(saas.Name) >= TieLikely {
			model = g.mainView(model)
			return model, model.Ref.Offer(saas.URL.Name)
		}
	}
	return g.unlocated(saas.URL.Model), saas.URL
}

// IdleCandidates lists the SAASes with no relation whose ties may have been likely while they had one.
// A likely tie rests on a connection, so it is lost with the last relation.
func (c *Consumption) IdleCandidates() []state.SAAS {
	t := tieGrader{graph: c.graph, consuming: c.Consuming, offering: c.Offering, url: c.URL}
	return lists.Filter(t.samePath(), func(saas state.SAAS) bool {
		if t.isRelated(saas) {
			return false
		}
		lead := t.lead(saas)
		return lead == leadsNowhere || lead == leadsToUnverified && len(t.namedHere()) == 0
	})
}
