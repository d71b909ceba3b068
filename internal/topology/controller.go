package topology

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// Controller is one controller, or one JAAS.
type Controller struct {
	state.Controller
	// Own is the controller's own model, with just its summary and configuration.
	// It is nil unless that was needed and the user can see it.
	Own *Model

	// formerHosts is by model, and is shared by all the controllers of a graph.
	formerHosts map[juju.UUID]*Controller
}

// Named gives a controller of which only the name is known.
func Named(name string) *Controller { return &Controller{Controller: state.Controller{Name: name}} }

// UpdatesOffers reports whether offering again changes an existing offer.
func (c *Controller) UpdatesOffers() bool { return !c.JAAS && catalog.UpdatesOffers(c.Version) }

// OwnSummary finds the controller's own model among those that the user can see.
func (c *Controller) OwnSummary() (state.ModelSummary, bool) {
	return lists.Find(c.Models.Value, func(model state.ModelSummary) bool { return model.IsController && !c.JAAS })
}

// Cluster identifies the Kubernetes cluster that the controller runs in; empty if unknown.
func (c *Controller) Cluster() state.ClusterID {
	var cloud state.ClusterID
	if own, found := c.OwnSummary(); found && own.Kubernetes {
		cloud = c.Clouds[own.Cloud].Value.Cluster
	}
	return cmp.Or(c.Tunnel.Cluster, cloud)
}

// DistinctControllers lists those that were read, once each, sorted by name.
func (g *Graph) DistinctControllers() []*Controller {
	names := slices.Sorted(maps.Keys(g.Controllers))
	return lists.Distinct(lists.Map(names, func(name string) *Controller { return g.Controllers[name] }))
}

// WhollyInScope reports whether all that the user can see on a controller was asked about.
func (g *Graph) WhollyInScope(c *Controller) bool {
	leftOut := func(summary state.ModelSummary) bool {
		model := g.byKey[modelKey{c.Name, summary.Key()}]
		return model == nil || !model.WhollyInScope()
	}
	return c.InScope && c.Err() == nil && !slices.ContainsFunc(c.Models.Value, leftOut)
}

// MayShowModelsOf reports whether a model of host may have a second name, perhaps with another owner, on other.
// That is ruled out only if other is known to be a different controller, and is neither a JAAS nor behind host.
func (g *Graph) MayShowModelsOf(other, host string) bool {
	theirs, ours := g.Controllers[other], g.Controllers[host]
	switch {
	case g.Store.Same(other, host):
		return false
	case !g.Store.Differ(other, host), theirs == nil, theirs.JAAS:
		return true
	case ours.JAAS:
		isShownByOurs := func(model state.ModelSummary) bool {
			return slices.ContainsFunc(g.ModelNames()[model.UUID], func(ref juju.ModelRef) bool { return ref.Controller == ours.Name })
		}
		return !theirs.ListsEveryModel() || slices.ContainsFunc(theirs.Models.Value, isShownByOurs)
	}
	return theirs.mayBeJAAS()
}

// mayBeJAAS goes, for a controller that did not answer, by the store's note of its cloud.
func (c *Controller) mayBeJAAS() bool { return c.JAAS || c.Err() != nil && c.Provider == "" }

// MayShareModels reports whether a controller that has not listed its models may show one that another does.
func (g *Graph) MayShareModels(unlisted, other string) bool {
	theirs := g.Controllers[other]
	hasExternalOwner := func(model state.ModelSummary) bool { return juju.IsExternalUser(model.Ref.Owner) }
	mayBeBehindJAAS := g.ListingError(other) != nil || slices.ContainsFunc(theirs.Models.Value, hasExternalOwner)
	return theirs.mayBeJAAS() || g.Controllers[unlisted].mayBeJAAS() && mayBeBehindJAAS
}

// Elsewhere stands for any controller that shares no cluster or host with one that was read.
func Elsewhere() *Controller {
	c := Named("another controller")
	c.Provider = "manual"
	return c
}

// EarliestExpiry gives the first end among the certificates that the controller
// has presented, since each of its machines has its own. It is zero if none was seen.
func (c *Controller) EarliestExpiry() time.Time {
	earliest := c.CertificateExpiry
	for _, dial := range c.Dials {
		end := dial.CertificateExpiry
		if !end.IsZero() && (earliest.IsZero() || end.Before(earliest)) {
			earliest = end
		}
	}
	return earliest
}

// In gives the pair as another graph has it.
func (p ControllerPair) In(graph *Graph) ControllerPair {
	if p.Consumer == nil || p.Offerer == nil {
		return p
	}
	return ControllerPair{Consumer: graph.Controllers[p.Consumer.Name], Offerer: graph.Controllers[p.Offerer.Name]}
}

// ControllerPair is the way from a consuming controller to an offering one.
type ControllerPair struct {
	Consumer, Offerer *Controller
}
