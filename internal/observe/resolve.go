package observe

import (
	"cmp"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

func refOf(model state.ModelSummary) juju.ModelRef { return model.Ref }

// modelsByName holds models by their names, without the owner.
type modelsByName map[string][]state.ModelSummary

func indexByName(models []state.ModelSummary) modelsByName {
	return maps.Collect(lists.GroupBy(models, func(model state.ModelSummary) string { return model.Ref.Name }))
}

// named lists the models that fit a name, whose owner may be left out.
func (index modelsByName) named(ref juju.ModelRef) []state.ModelSummary {
	return lists.Filter(index[ref.Name], func(model state.ModelSummary) bool { return ref.MayMean(model.Ref) })
}

// all lists the models in the order of their names.
func (index modelsByName) all() []state.ModelSummary {
	return lists.FlatMap(slices.Sorted(maps.Keys(index)), func(name string) []state.ModelSummary { return index[name] })
}

// resolve finds the model that a name means, records the outcome, and gives nil unless
// exactly one fits. offering says that it is of use even if the user sees only its offers.
func (c *controllerReader) resolve(ref juju.ModelRef, listed modelsByName, offering bool) *modelReader {
	fits, err := listed.named(ref), c.listingError()
	isListed := len(fits) > 0
	if !isListed && err == nil && offering {
		fits, err = c.findByOffers(ref)
	}
	if len(fits) == 1 {
		c.setTarget(ref, state.Target{Presence: state.Present, Model: fits[0].Key()})
		return c.add(fits[0], isListed)
	}
	if len(fits) == 0 && c.answers() {
		if c.summaries.get().IsExcerpt() {
			err = state.NotHeld("model " + ref.String())
		}
		c.setTarget(ref, c.notFound(ref, err))
		return nil
	}
	target := state.Target{Fault: state.FaultOf(err), Candidates: lists.Map(fits, refOf)}
	lists.Sort(target.Candidates, juju.ModelRef.Compare)
	c.setTarget(ref, target)
	return nil
}

// notFound says what has become of a model that the controller does not show. err is that of the search.
func (c *controllerReader) notFound(ref juju.ModelRef, err error) state.Target {
	for _, guess := range c.cached.named(ref) {
		if redirect := c.redirects.at(guess.UUID).get(); redirect.Known() {
			// The refusal of the user's own login says more, but Juju 3 gives it only if they had a grant.
			why := "the model has migrated to " + cmp.Or(redirect.Value.Name, "another controller")
			if refusal := c.model(guess.UUID).migratedError(); refusal != nil {
				why = refusal.Error()
			}
			return state.Target{Presence: state.Moved, Fault: state.Fault{Kind: state.Migrated, Message: why}}
		}
	}
	if err == nil && c.withModels().ListsEveryModel() {
		return state.Target{Presence: state.Absent}
	}
	return state.Target{Fault: state.FaultOf(err)}
}

// findByOffers looks for models that the controller does not list for this user.
func (c *controllerReader) findByOffers(ref juju.ModelRef) ([]state.ModelSummary, error) {
	ref.Controller = c.name
	offers := state.Read(c.client.FindOffers(c.ctx, ref))
	if searchFailed(offers.Err()) {
		return nil, offers.Err()
	}
	models := lists.Map(lists.Groups(offers.Value, state.Offer.ModelKey), summaryOf)
	return indexByName(models).named(ref), nil
}

func (c *controllerReader) setTarget(ref juju.ModelRef, target state.Target) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.targets[ref] = target
}

// target gives the model that a name has been resolved to, or nil.
func (c *controllerReader) target(ref juju.ModelRef) *modelReader {
	c.mu.Lock()
	key := c.targets[ref].Model
	c.mu.Unlock()
	return c.foundAt(key)
}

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
