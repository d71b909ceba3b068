package clients_test

import (
	"fmt"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/sandbox"
)

func TestOffersOnJAASAreGivenTheirModels(t *testing.T) {
	r := start(t, `
jaas:
  hub: {controllers: [east]}
controllers:
  east:
    models:
      own: {applications: {backend: }, offers: {web: "backend:website"}}
      bob@example.test/lent:
        applications: {backend: }
        offers: {web: {application: backend, endpoints: [website], grant: {alice@example.test: consume}}}
      carol@example.test/shown: {applications: {backend: }, offers: {web: "backend:website"}}`)
	for range 2 {
		var models []juju.UUID
		for _, offer := range must(r.pool.Controller("hub").FindOffers(t.Context(), juju.ModelRef{})) {
			models = append(models, offer.Model)
		}
		r.equal(models, []juju.UUID{r.uuid("east:alice@example.test/own"), r.uuid("east:bob@example.test/lent"), "unknown:carol@example.test/shown"})
	}
	r.equal([]int{r.count("ListModelSummaries"), r.count("GetConsumeDetails")}, []int{1, 1})
}

func TestRefusalsInTheWordsOfJAAS(t *testing.T) {
	r := start(t, fmt.Sprintf(jaas, "3.6", ""))
	model := r.pool.Controller("hub").Model(r.uuid("east:alice@example.test/db"))
	r.faults("List", sandbox.CallError("model migrating", "model is finishing migration, please retry later"))
	r.ok(errOf(model.Blocks(t.Context())))
	r.faults("List", sandbox.CallError("", "Missing permission for model-1234:admin"))
	r.fails(errOf(model.Blocks(t.Context())), juju.PermissionDenied)
}
