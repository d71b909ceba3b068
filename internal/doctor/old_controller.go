package doctor

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/check"
	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// OldController is one that models have migrated from. Their consumers need its redirect until
// they have stored the new controller's addresses.
type OldController struct {
	*topology.Controller
	// Departed counts the models that it redirects, and Remaining those that it still has, its own apart.
	Departed, Remaining int
	// Waiting names the controllers that still turn to it for one of them.
	Waiting []string
	// Unchecked has a clause for each consumer, or kind of model, that could not be asked about.
	Unchecked []string

	findings []finding.Finding
}

// CanGo reports whether nothing that this client can see needs the controller any more.
func (o OldController) CanGo() bool { return o.Remaining+len(o.Waiting)+len(o.Unchecked) == 0 }

// Redirecting names the controllers that were seen to redirect a model.
func Redirecting(graph *topology.Graph) (names []string) {
	for _, c := range graph.DistinctControllers() {
		if len(departedFrom(c)) > 0 {
			names = append(names, c.Name)
		}
	}
	return names
}

func departedFrom(c *topology.Controller) []juju.UUID {
	asked := slices.Sorted(maps.Keys(c.Redirects))
	return lists.Filter(asked, func(model juju.UUID) bool { return c.Redirects[model].Known() })
}

// JudgeOldControllers adds whether each controller can go. The graph must have been read for them, as OldControllers.
func (e *Examination) JudgeOldControllers(names []string, ignore []finding.ID) {
	for _, name := range names {
		old := judgeOldController(e.Graph, e.Graph.Controllers[name])
		e.OldControllers = append(e.OldControllers, old)
		for _, f := range old.findings {
			// A relation in scope may have shown the same already.
			same := func(other finding.Finding) bool { return other.Cause == f.Cause }
			if !slices.ContainsFunc(e.Findings, same) {
				f.Ignored = slices.Contains(ignore, check.Migration)
				e.Findings = append(e.Findings, f.From(check.Migration))
			}
		}
	}
	e.Findings = worstFirst(e.Findings)
}

func judgeOldController(graph *topology.Graph, c *topology.Controller) OldController {
	departed := departedFrom(c)
	isOwn := func(model state.ModelSummary) bool { return model.IsController }
	old := OldController{Controller: c, Departed: len(departed)}
	old.Remaining = len(slices.DeleteFunc(slices.Clone(c.Models.Value), isOwn))
	if !c.ListsEveryModel() {
		old.Unchecked = append(old.Unchecked, "only a superuser sees all its models")
	}
	hosts := map[juju.UUID]*topology.Controller{}
	for _, other := range graph.DistinctControllers() {
		for _, model := range other.Models.Value {
			hosts[model.UUID] = other
		}
	}
	for _, consumer := range graph.DistinctControllers() {
		if consumer != c {
			old.addConsumer(graph, consumer, hosts)
		}
	}
	for _, uuid := range departed {
		if hosts[uuid] == nil {
			old.Unchecked = append(old.Unchecked, "a model went to a controller that you cannot see")
		} else if model := graph.Model(uuid); model != nil && hasHiddenConsumer(model, hosts) {
			old.Unchecked = append(old.Unchecked, fmt.Sprintf("%s may have a consumer that you cannot see", model.Ref))
		}
	}
	for _, model := range graph.Views {
		old.addOtherUses(graph, model)
	}
	old.Unchecked = lists.Distinct(old.Unchecked)
	return old
}

// addOtherUses finds what no redirect shows: an offer of the controller's own model,
// and a SAAS that names the controller and whose offer is nowhere to be seen.
func (o *OldController) addOtherUses(graph *topology.Graph, model *topology.Model) {
	if model.Controller == o.Controller {
		if model.IsController && len(model.Offers.Value) > 0 {
			o.Unchecked = append(o.Unchecked, "its own model offers "+offerNames(model.Offers.Value))
		}
		return
	}
	for _, saas := range model.Status.Value.SAAS {
		if saas.Fault == state.SAASTerminated || !graph.Store.Same(saas.URL.Model.Controller, o.Name) {
			continue
		}
		if offering, _ := graph.Locate(model, saas); offering == nil || !offering.Present() {
			o.Unchecked = append(o.Unchecked, fmt.Sprintf("%s consumes from it an offer that you cannot see", model.Ref))
		}
	}
}

func hasHiddenConsumer(model *topology.Model, hosts map[juju.UUID]*topology.Controller) bool {
	isHidden := func(c state.Connection) bool { return hosts[c.Model] == nil }
	return model.Offers.Err() != nil || slices.ContainsFunc(model.Offers.Value, func(offer state.Offer) bool {
		return !offer.Connections.Complete() || slices.ContainsFunc(offer.Connections.Value, isHidden)
	})
}

// addConsumer judges what another controller has stored for each model that has left.
func (o *OldController) addConsumer(
	graph *topology.Graph, consumer *topology.Controller, hosts map[juju.UUID]*topology.Controller,
) {
	if consumer.Err() != nil {
		o.Unchecked = append(o.Unchecked, consumer.Name+" does not answer")
		return
	}
	for _, model := range slices.Concat(departedFrom(o.Controller), o.leftWithoutRedirect(consumer)) {
		record, host := consumer.Records[model], hosts[model]
		switch kind := state.KindOf(record.Err()); {
		case host == consumer, kind == state.NotFound:
		case kind == state.Migrated && !consumesFrom(graph, consumer, graph.Model(model)):
		case catalog.PathFaultOf(record.Why()) == catalog.PathRecordedTwice, o.IsStoredAs(record.Value):
			o.addWaiting(consumer, host)
			return
		case kind == state.Migrated, namesFormerHost(graph, record.Value, model):
			// A model that has moved twice is found through both redirects.
			o.Unchecked = append(o.Unchecked, consumer.Name+" may be led through it to a model that has moved twice")
		case !record.Known() || !o.APIInfo.Known():
			o.Unchecked = append(o.Unchecked, "what "+consumer.Name+" has stored cannot be read")
		}
	}
}

// leftWithoutRedirect lists the models that a consumer looks for on the controller, which no longer has them.
// Juju shows a redirect only to a user with a grant on the model, and a superuser may have none.
func (o *OldController) leftWithoutRedirect(consumer *topology.Controller) []juju.UUID {
	return lists.Filter(slices.Sorted(maps.Keys(consumer.Records)), func(model juju.UUID) bool {
		isSame := func(listed state.ModelSummary) bool { return listed.UUID == model }
		return o.IsStoredAs(consumer.Records[model].Value) && !slices.ContainsFunc(o.Models.Value, isSame)
	})
}

// consumesFrom goes by the model's name alone, and takes nil for a model that cannot be seen.
func consumesFrom(graph *topology.Graph, consumer *topology.Controller, offering *topology.Model) bool {
	namesIt := func(saas state.SAAS) bool { return offering != nil && saas.URL.Model.Name == offering.Ref.Name }
	return slices.ContainsFunc(graph.Views, func(model *topology.Model) bool {
		saases := slices.Collect(maps.Values(model.Status.Value.SAAS))
		return model.Controller == consumer && slices.ContainsFunc(saases, namesIt)
	})
}

func namesFormerHost(graph *topology.Graph, record state.ExternalController, model juju.UUID) bool {
	return slices.ContainsFunc(graph.DistinctControllers(), func(c *topology.Controller) bool {
		return c.Redirects[model].Known() && c.IsStoredAs(record)
	})
}

// addWaiting takes nil for a host that is not in the store.
func (o *OldController) addWaiting(consumer, host *topology.Controller) {
	newName := "the new controller"
	if host != nil {
		newName = host.Name
	}
	o.Waiting = append(o.Waiting, consumer.Name)
	o.findings = append(o.findings, network.NotFollowed(consumer.Name, o.Name, newName))
}

// Verdict says in a clause whether the controller can go.
func (o OldController) Verdict() string {
	switch {
	case len(o.Waiting) > 0:
		return "it is still needed by " + prose.List(o.Waiting) + ", for the way to a model that has left"
	case o.Remaining > 0:
		return "it still has " + prose.Count(o.Remaining, "model")
	case len(o.Unchecked) > 0:
		return "it may still be needed: " + prose.List(o.Unchecked)
	}
	return "it has no model left, and no controller that this client knows still turns to it"
}
