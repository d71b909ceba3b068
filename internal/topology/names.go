package topology

import "juju-xrel/internal/juju"

// ModelNames names the models that the controllers list, whether or not they were read.
func (g *Graph) ModelNames() map[juju.UUID]juju.ModelRef {
	names := map[juju.UUID]juju.ModelRef{}
	for _, controller := range g.Controllers {
		for _, model := range controller.Models.Value {
			// A JAAS and a controller behind it may both list a model.
			if have, found := names[model.UUID]; !found || model.Ref.Compare(have) < 0 {
				names[model.UUID] = model.Ref
			}
		}
	}
	return names
}
