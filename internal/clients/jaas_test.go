package clients_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/state"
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
		r.equal(models, []juju.UUID{r.uuid("east:alice@example.test/own"), r.uuid("east:bob@example.test/lent"), ""})
	}
	r.equal([]int{r.count("ListModelSummaries"), r.count("GetConsumeDetails")}, []int{1, 1})
}

func TestRefusalsInTheWordsOfJAAS(t *testing.T) {
	r := start(t, fmt.Sprintf(jaas, "3.6", ""))
	model := r.pool.Controller("hub").Model(r.uuid("east:alice@example.test/db"))
	r.faults("List", sandbox.CallError("model migrating", "model is finishing migration, please retry later"))
	r.ok(errOf(model.Blocks(t.Context())))
	r.faults("List", sandbox.CallError("", "Missing permission for model-1234:admin"))
	r.fails(errOf(model.Blocks(t.Context())), state.PermissionDenied)
}

func TestARedirectTakesOnlyTheCookieOfItsController(t *testing.T) {
	r := start(t, fmt.Sprintf(jaas, "3.6", "redirects: true"))
	path := filepath.Join(r.StoreDir(), "cookies", "hub.json")
	var jar []json.RawMessage
	r.ok(json.Unmarshal(must(os.ReadFile(path)), &jar))
	// The last is west's.
	r.ok(os.WriteFile(path, must(json.Marshal(jar[:2])), 0o600))
	hub := r.pool.Controller("hub")
	r.ok(errOf(hub.Model(r.uuid("east:alice@example.test/db")).Status(t.Context())))
	r.fails(errOf(hub.Model(r.uuid("west:alice@example.test/shop")).Status(t.Context())), state.LoginRefused, "run juju status on that model")
	for _, call := range r.Calls() {
		if call.Controller == "west" && bytes.Contains(call.Params, []byte("declared")) {
			t.Error("west was sent another controller's cookie")
		}
	}
}
