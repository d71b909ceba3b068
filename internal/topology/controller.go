package topology

import (
	"cmp"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/state"
)

// Controller is one controller, or one JAAS.
type Controller struct {
	state.Controller
	// Own is the controller's own model, with just its summary and configuration.
	// It is nil unless that was needed and the user can see it.
	Own *Model
}

// Named gives a controller of which only the name is known.
func Named(name string) *Controller { return &Controller{Controller: state.Controller{Name: name}} }

// UpdatesOffers reports whether offering again changes an existing offer.
func (c *Controller) UpdatesOffers() bool { return !c.JAAS && catalog.UpdatesOffers(c.Version) }

// OwnSummary finds the controller's own model among those that the user can see.
func (c *Controller) OwnSummary() (state.ModelSummary, bool) {
	for _, model := range c.Models.Value {
		if model.IsController && !c.JAAS {
			return model, true
		}
	}
	return state.ModelSummary{}, false
}

// Cluster identifies the Kubernetes cluster that the controller runs in; empty if unknown.
func (c *Controller) Cluster() state.ClusterID {
	var cloud state.ClusterID
	if own, found := c.OwnSummary(); found && own.Kubernetes {
		cloud = c.Clouds[own.Cloud].Value.Cluster
	}
	return cmp.Or(c.Tunnel.Cluster, cloud)
}
