package observe

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// DescribeFromSAAS makes up an entry for an offer on a controller that the store lacks, and lets a name
// lead to its model. The offer is shown as it would be to somebody who may only consume it.
func DescribeFromSAAS(estate *state.Estate, named juju.ModelRef, saas state.SAAS) {
	ref := saas.URL.Model
	hidden := denied("your Juju client has no controller %s", ref.Controller)
	if estate.Unregistered == nil {
		estate.Unregistered = map[string]state.Controller{}
	}
	controller, added := estate.Unregistered[ref.Controller]
	if !added {
		controller = state.Controller{Name: ref.Controller, Hosted: map[state.ModelKey]state.Model{}}
		estate.Unregistered[ref.Controller] = controller
	}
	key := state.KeyOfModel("", ref)
	model := controller.Hosted[key]
	model.Ref, model.Status = ref, state.Missing[state.Status](hidden)
	if state.FindOffer(model.Offers.Value, saas.URL.Name) == nil {
		offer := state.Offer{URL: saas.URL, Endpoints: saas.Endpoints, Connections: state.Missing[[]state.Connection](hidden)}
		model.Offers = state.Know(append(model.Offers.Value, offer))
	}
	controller.Hosted[key] = model
	estate.Targets[named] = state.Target{Model: key}
}
