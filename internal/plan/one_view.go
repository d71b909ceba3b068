package plan

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/topology"
)

// consumerLine is where a request names a consuming model.
type consumerLine struct {
	offer juju.OfferURL
	ref   *juju.ModelRef
	view  *topology.Model
}

// ThroughOneView names each consuming model in one way, where a request has it both through a JAAS and on the
// controller behind that. Otherwise it would be planned twice, and each name's steps would race with the other's.
func ThroughOneView(request manifest.Request, graph *topology.Graph) (_ manifest.Request, renamed bool) {
	var lines []consumerLine
	request.Offers = slices.Clone(request.Offers)
	for i := range request.Offers {
		offer := &request.Offers[i]
		offer.Consumers = slices.Clone(offer.Consumers)
		for j := range offer.Consumers {
			ref := &offer.Consumers[j].Application.Model
			if view := graph.ModelNamed(*ref); view != nil && view.Status.Known() {
				lines = append(lines, consumerLine{offer.URL, ref, view})
			}
		}
	}
	for _, ofModel := range lists.GroupBy(lines, func(line consumerLine) juju.UUID { return line.view.UUID }) {
		chosen := viewForAll(request, graph, ofModel)
		for _, line := range ofModel {
			if chosen != nil && line.view != chosen {
				*line.ref, renamed = chosen.Ref, true
			}
		}
	}
	return request, renamed
}

// viewForAll gives the first view in which the operator may write, and under whose name --only keeps
// every line, as it must when a saved plan is read again. It is nil if there is none.
func viewForAll(request manifest.Request, graph *topology.Graph, lines []consumerLine) *topology.Model {
	views := lists.Distinct(lists.Map(lines, func(line consumerLine) *topology.Model { return line.view }))
	slices.SortFunc(views, func(a, b *topology.Model) int { return a.Ref.Compare(b.Ref) })
	for _, view := range views {
		dropped := func(line consumerLine) bool { return !request.Selects(graph.Store, line.offer, view.Ref) }
		if view.MayWrite() && !slices.ContainsFunc(lines, dropped) {
			return view
		}
	}
	return nil
}
