package world

import (
	"slices"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/scenario"
)

// Destroy starts a removal. Without force it waits for the units to leave.
func (r *Relation) Destroy(force bool) {
	if !r.dying && r.SAAS != nil {
		r.diedSuspended = r.Suspended
		r.desertSiblings()
	}
	r.dying = true
	r.model.after(r.model.Delays.Remove, func() { r.depart(force) })
}

// DestroyAsAsked is Destroy for a client. An offering model on 4.0 takes the call for a connection and never
// finishes it, forced or not.
func (r *Relation) DestroyAsAsked(force bool) {
	if r.Offer == nil || !r.model.IsJuju4() {
		r.Destroy(force)
	}
}

// desertSiblings is 4.0.1 to 4.0.15 taking the offered units out of every relation of the SAAS.
func (r *Relation) desertSiblings() {
	version := r.model.Controller.Release
	if version.Compare(release.New(4, 0, 1)) < 0 || version.Compare(release.New(4, 0, 15)) > 0 {
		return
	}
	for _, sibling := range r.SAAS.Relations {
		if sibling != r && sibling.Counterpart != nil {
			sibling.Deserted = true
		}
	}
}

// hasUnitsInScope reports whether some unit cannot leave the relation: a local one
// that is held by a hook, or a remote one that cannot be told to.
func (r *Relation) hasUnitsInScope() bool {
	switch {
	case r.state == scenario.RelationDying,
		slices.ContainsFunc(r.Ends, func(e End) bool { return e.App != nil && e.App.anyUnitHeldByHook() }):
		return true
	case r.Suspended, r.model.IsJuju4():
		return false
	case r.Offer != nil:
		consumerIsGone := r.Counterpart == nil || r.Counterpart.gone || r.Counterpart.model.Controller.Down
		return consumerIsGone && !r.consumerDeparted
	}
	unheard := r.SAAS != nil && r.SAAS.source == nil && r.Counterpart != nil
	return unheard && len(r.Counterpart.Local().App.Units()) > 0
}

// depart ends a dying relation once its units have left.
func (r *Relation) depart(force bool) {
	if r.gone {
		return
	}
	if !force && r.hasUnitsInScope() {
		r.model.retryAfterChange(&r.waiting.remove, func() { r.depart(false) })
		return
	}
	r.remove()
	switch {
	case r.Counterpart == nil || r.Counterpart.gone:
	case r.Offer != nil:
		if r.Counterpart.SAAS.source != nil {
			r.Counterpart.Destroy(force)
		}
	case r.diedSuspended && r.Suspended:
		// The consuming worker does nothing for a suspended relation, dying or not, so the connection stays.
	case r.SAAS.source != nil:
		r.Counterpart.consumerLeft()
	default:
		r.SAAS.orphans = append(r.SAAS.orphans, r.Counterpart)
	}
}

// consumerLeft is the offering side hearing that its consumer has gone. A connection that lingers keeps its status.
func (r *Relation) consumerLeft() {
	if !r.Offer.lingers {
		r.consumerDeparted = true
		r.Destroy(false)
	}
}

func (r *Relation) remove() {
	if r.gone {
		return
	}
	r.gone = true
	r.model.Relations = generic.Without(r.model.Relations, r)
	for _, e := range r.Ends {
		e.Relations = generic.Without(e.Relations, r)
	}
	if r.Offer != nil {
		r.Offer.Connections = generic.Without(r.Offer.Connections, r)
	}
	if r.SAAS != nil {
		r.SAAS.removeIfUnused()
	}
	r.model.WakeFailedWorkers()
}
