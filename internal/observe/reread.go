package observe

import (
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"juju-xrel/internal/lists"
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

// Reread gives the models as they are now, in the same order. It does not alter those it is given.
func (r Reader) Reread(ctx context.Context, models []ModelToReread) []state.Model {
	fresh := make([]state.Model, len(models))
	byController := map[string][]int{}
	for i, wanted := range models {
		if wanted.Model.Presence != state.Present {
			fresh[i] = wanted.Model
			continue
		}
		controller := wanted.Model.Ref.Controller
		byController[controller] = append(byController[controller], i)
	}
	lists.InParallel(slices.Collect(maps.Keys(byController)), func(name string) {
		controller := r.Backend(name)
		var group errgroup.Group
		group.SetLimit(ModelsAtOnce)
		connected := func(i int) bool { return controller.Model(models[i].Model.UUID).Connected() }
		for _, i := range connectedFirst(byController[name], connected) {
			group.Go(func() error {
				fresh[i] = reread(ctx, controller, models[i])
				return nil
			})
		}
		_ = group.Wait() // failures are in the facts
	})
	return fresh
}

func reread(ctx context.Context, controller ControllerBackend, wanted ModelToReread) state.Model {
	model, client := wanted.Model, controller.Model(wanted.Model.UUID)
	var offers sync.WaitGroup
	if wanted.Offers {
		offers.Go(func() { model.Offers = state.Read(controller.Offers(ctx, wanted.Model.Ref)) })
	}
	if wanted.Status && !model.Status.Denied() {
		reply := state.Read(client.Status(ctx))
		offers.Wait()
		// The applications that a request names are those whose charms were read.
		named := slices.Collect(maps.Keys(model.Charms))
		model.Status = trimmed(reply, func(status state.Status) []string {
			return append(named, crossModelApplications(status, model.Offers.Value)...)
		})
	}
	earlier := RelationData{Hosts: model.Received, Bags: model.Bags}
	received := readReceived(ctx, client, model.Status.Value, earlier, wanted.Receivers)
	model.Received, model.Bags = received.Hosts, received.Bags
	offers.Wait()
	return model
}
