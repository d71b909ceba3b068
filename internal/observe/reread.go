package observe

import (
	"context"
	"maps"
	"slices"

	"juju-xrel/internal/state"
)

// ModelToReread says what to read afresh of a model. The rest stays as it was.
type ModelToReread struct {
	// Model is as it was last read.
	Model          state.Model
	Status, Offers bool
	// Receivers are the applications whose relation data is wanted. One without a unit has none.
	Receivers []string
}

// Reread gives a model as it is now. It does not alter the one that it is given.
func (r Reader) Reread(ctx context.Context, wanted ModelToReread) state.Model {
	model := wanted.Model
	if model.Presence != state.Present {
		return model
	}
	controller := r.Backend(model.Ref.Controller)
	client := controller.Model(model.UUID)
	if wanted.Offers {
		model.Offers = state.Read(controller.Offers(ctx, model.Ref))
	}
	if wanted.Status && !model.Status.Denied() {
		// The applications that a request names are those whose charms were read.
		named := slices.Collect(maps.Keys(model.Charms))
		model.Status = trimmed(state.Read(client.Status(ctx)), func(status state.Status) []string {
			return append(named, crossModelApplications(status, model.Offers.Value)...)
		})
	}
	earlier := RelationData{Hosts: model.Received, Bags: model.Bags}
	received := readReceived(ctx, client, model.Status.Value, earlier, wanted.Receivers)
	model.Received, model.Bags = received.Hosts, received.Bags
	return model
}
