package observe

import (
	"context"
	"maps"
	"slices"
	"sync"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// followLostConnections reads every model that the store leads to, if a migration may have
// lost the connections by which the consumers of a model in scope would be found.
func (q *queryReader) followLostConnections(c *controllerReader, named []*modelReader) {
	login := c.login.get().Value
	if _, loses := catalog.MigrationFaultBehind(catalog.NoConnection, login.Version); !loses && !login.JAAS {
		return
	}
	// The store's cache still has such a model on its old controller. A JAAS that shows it too has no cloud there.
	wasElsewhere := func(m *modelReader) bool {
		for other := range q.open {
			isSame := func(cached state.ModelSummary) bool {
				// A controller behind a JAAS has the model too, under the same owner.
				return cached.UUID == m.uuid && (!login.JAAS || !cached.Ref.SamePath(m.summary.Ref))
			}
			if other != c && other.stored.Provider != "" && slices.ContainsFunc(other.cached[m.summary.Ref.Name], isSame) {
				wanted := q.wantedOfModel(m)
				return wanted.inScope() && len(m.readOffers()) > 0
			}
		}
		return false
	}
	if !slices.ContainsFunc(named, wasElsewhere) {
		return
	}
	lists.InParallel(slices.Collect(maps.Keys(q.open)), func(other *controllerReader) {
		q.open[other]()
		q.startModels(q.claim(other.foundModels()))
	})
}

// followMoves finds where each model that has moved is now. Only the store's cache shows a move at no cost,
// and a name may outlive that, so each model that is missing is looked for too.
func (r *Reading) followMoves() {
	// These readers stay out of the estate, so that a controller which does not answer is no gap in it.
	listing := newLazyMap(r.ctx, func(ctx context.Context, name string) ([]state.ModelSummary, error) {
		return r.reader.Backend(name).Models(ctx)
	})
	var searches sync.WaitGroup
	defer searches.Wait()
	for _, c := range r.controllers {
		c.mu.Lock()
		targets := maps.Clone(c.targets)
		c.mu.Unlock()
		for ref, target := range targets {
			unplaced := target.Presence == state.Moved && target.NowAt.Name == ""
			// Only a superuser can tell that a model is absent. To anyone else it is just not shown.
			notShown := target.Presence == state.PresenceUnread && target.Fault == state.Fault{} && len(target.Candidates) == 0
			missing := target.Model == "" && (target.Presence == state.Absent || notShown)
			if !unplaced && !missing {
				continue
			}
			// It may have moved on from the controller that the redirect names, or be behind a JAAS.
			places := lists.Filter(r.store.Sorted(), func(name string) bool { return r.store.Differ(name, c.name) })
			searches.Go(func() {
				listing.need(places...)
				c.findMoved(ref, lists.FlatMap(places, func(name string) []state.ModelSummary {
					return listing.at(name).get().Value
				}))
			})
		}
	}
}

// findMoved records where a model went, if just one of those elsewhere has its name and is redirected from here.
func (c *controllerReader) findMoved(ref juju.ModelRef, elsewhere []state.ModelSummary) {
	moved := lists.Filter(elsewhere, func(model state.ModelSummary) bool {
		return model.Ref.MayHaveBeenCalled(ref) && c.redirects.at(model.UUID).get().Known()
	})
	if len(lists.Set(lists.Map(moved, func(model state.ModelSummary) juju.UUID { return model.UUID }))) != 1 {
		return
	}
	now := moved[0]
	why := state.Fault{Kind: state.Migrated, Message: "the model has migrated, and is now " + now.Ref.String()}
	c.setTarget(ref, state.Target{Presence: state.Moved, NowAt: now.Ref, Fault: why})
}

// mayBeNamedBy reports whether a SAAS's URL may mean this model, whatever controller it names.
func (m *modelReader) mayBeNamedBy(url juju.OfferURL) bool {
	if m.controller.login.get().Value.JAAS {
		return m.summary.Ref.MayHaveBeenCalled(url.Model)
	}
	return url.Model.SamePath(m.summary.Ref)
}
