package observe

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// readRecords reads, in one call, what the controller has stored for models on other controllers.
// Asked about a model that has left it, a controller writes a record, so that is ruled out first.
func (c *controllerReader) readRecords(models []hostedModel) {
	unread := lists.Filter(models, func(model hostedModel) bool { return c.record(model.uuid).Read == state.Unread })
	if len(unread) == 0 {
		return
	}
	c.readRedirects(lists.Filter(c.notListed(unread), c.mayHaveHosted))
	redirects := c.redirectsResult()
	leaving := setOf(lists.Map(lists.Filter(c.listed(), isMigrating), uuidOf))
	records := map[juju.UUID]state.Fact[state.ExternalController]{}
	var safe []juju.UUID
	for _, model := range lists.Set(lists.Map(unread, hostedModel.id)) {
		switch redirect := redirects[model]; {
		case redirect.Known(), leaving[model]:
			why := fmt.Sprintf("the model was on %s, which would write a record if asked for it", c.name)
			records[model] = state.Missing[state.ExternalController](&state.Fault{Kind: state.Migrated, Message: why})
		case state.MayHaveLeft(redirect):
			records[model] = state.Missing[state.ExternalController](redirect.Err())
		default:
			safe = append(safe, model)
		}
	}
	maps.Copy(records, c.client.Records(c.ctx, safe))
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.Copy(c.records, records)
}

func (c *controllerReader) record(model juju.UUID) state.Fact[state.ExternalController] {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.records[model]
}

func isMigrating(model state.ModelSummary) bool { return model.Migration != "" }

// mayHaveHosted spares the logins about models that Juju could not have migrated from here.
func (c *controllerReader) mayHaveHosted(model hostedModel) bool {
	login := c.login.get().Value
	if c.redirectsInBulk() {
		return true
	}
	wasSeenHere := slices.ContainsFunc(c.cached[model.name], func(m state.ModelSummary) bool { return m.UUID == model.uuid })
	return wasSeenHere || catalog.RefusalBetween(login.Version, model.release).Reason == ""
}

// modelsToGuessAt lists those of an offering controller that the consuming one may have a record for. One record
// serves them all. Asking about some takes a login first, so it has only a few of those, and none that has no offers.
func modelsToGuessAt(from, to *controllerReader) []hostedModel {
	var models []hostedModel
	logins := 0
	for _, model := range to.hosted(to.listed()...) {
		if from.takesLogin(model) && from.mayHaveHosted(model) {
			if logins == ModelsAtOnce || to.foundModel(model.uuid).hasNoOffers() {
				continue
			}
			logins++
		}
		models = append(models, model)
	}
	return models
}

// hasNoOffers is false for nil, which stands for a model that has not been read.
func (m *modelReader) hasNoOffers() bool {
	return m != nil && m.currentOffers().Complete() && len(m.currentOffers().Value) == 0
}
