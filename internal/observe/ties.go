package observe

import (
	"cmp"
	"maps"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// readTies reads what topology needs to grade the ties of the SAASes that have been read to the offers that have.
// Where each SAAS names the controller that lists its connections, as is usual, it makes no call.
func (r *Reading) readTies() {
	offering := map[string][]*modelReader{}
	var consuming []*modelReader
	for _, c := range r.controllers {
		for _, m := range c.foundModels() {
			if len(m.currentOffers().Value) > 0 {
				offering[m.summary.Ref.Name] = append(offering[m.summary.Ref.Name], m)
			}
			consuming = append(consuming, m)
		}
	}
	// namesakesOf holds, for each controller, the offering models on others of which it may have a namesake.
	namesakesOf := map[*controllerReader][]*modelReader{}
	r.unresolved = nil
	for _, m := range consuming {
		for _, saas := range m.currentStatus().Value.SAAS {
			for _, candidate := range offering[saas.URL.Model.Name] {
				for _, name := range r.controllersToAsk(m, saas, candidate) {
					if !r.store.Has(name) {
						r.unresolved = append(r.unresolved, name)
						continue
					}
					r.addController(name)
					c := r.controller(name)
					namesakesOf[c] = append(namesakesOf[c], candidate)
				}
			}
		}
	}
	lists.InParallel(slices.Collect(maps.Keys(namesakesOf)), func(c *controllerReader) {
		for _, m := range lists.Distinct(namesakesOf[c]) {
			c.readNamesake(m)
		}
	})
}

// Unresolved lists the controllers that could have graded a tie in the last query, and that the store lacks.
func (r *Reading) Unresolved() []string { return r.unresolved }

// controllersToAsk lists those that can say whether a SAAS stands for a model's offer.
func (r *Reading) controllersToAsk(consuming *modelReader, saas state.SAAS, offering *modelReader) []string {
	offer := offering.offer(saas.URL.Name)
	if offer == nil || !offering.mayBeNamedBy(saas.URL) || saas.Fault == state.SAASTerminated {
		return nil
	}
	nameIn := func(saas state.SAAS) string { return cmp.Or(saas.URL.Model.Controller, consuming.controller.name) }
	namesOffering := func(saas state.SAAS) bool { return r.controller(nameIn(saas)) == offering.controller }
	status := consuming.currentStatus().Value
	lacksConnection := offer.Connections.Complete() && offering.countConnections(offer, consuming) == 0
	if namesOffering(saas) {
		if saas.Fault == state.SAASSound && lacksConnection && hasJoined(status, saas.Name) {
			// Whoever consumed it may have had that name for another controller.
			return r.reader.Store.Names()
		}
		return nil
	}
	if lacksConnection && !saas.URL.SamePath(offer.URL) {
		// Another owner's model of that name may have left the same controller for any other.
		return append([]string{nameIn(saas)}, r.reader.Store.Names()...)
	}
	// Beside a SAAS that names the offering controller and explains its connections, this one is another offer's.
	consumed, explained := false, 0
	for _, other := range status.SAAS {
		if other.URL.SamePath(offer.URL) && other.Fault != state.SAASTerminated && namesOffering(other) {
			consumed, explained = true, explained+len(status.RelationsOf(other.Name, ""))
		}
	}
	if consumed && explained >= offering.countConnections(offer, consuming) {
		return nil
	}
	return []string{nameIn(saas)}
}

func hasJoined(status state.Status, saas string) bool {
	return slices.ContainsFunc(status.RelationsOf(saas, ""), func(r state.Relation) bool { return r.Status == state.Joined })
}

// readNamesake reads the controller's model with the name of an offering one, or else whether it redirects that one.
func (c *controllerReader) readNamesake(offering *modelReader) {
	if c == offering.controller || c.listingError() != nil {
		return
	}
	namesakes := indexByName(c.listed()).named(offering.summary.Ref)
	if len(namesakes) == 0 && offering.uuid != "" {
		c.redirects.need(offering.uuid)
	}
	for _, summary := range namesakes {
		m := c.add(summary, true)
		// Only the status shows that a listing of connections was not cut short.
		if len(m.readOffers()) > 0 && m.currentStatus().Read == state.Unread {
			m.readStatus(func(state.Status) []string { return nil })
		}
	}
}
