package observe_test

import "testing"

func TestRecordsOfATunnelledControllerTakeOneCall(t *testing.T) {
	r := start(t, `
controllers:
  north: {cloud: k8s, models: {store: {applications: {postgresql: }}, other: {}}}
  south: {cloud: k8s, service-type: loadbalancer, models: {shop: {applications: {till: }}}}
`)
	estate := r.plan("north:store.postgresql", "south:shop.till")
	calls := 0
	for _, call := range r.calls("ControllerAPIInfoForModels") {
		if call.Controller == "south" {
			calls++
		}
	}
	if _, read := controller(estate, "south").Records[r.uuid("north:admin/other")]; calls != 1 || !read {
		t.Errorf("got %d calls, and the other model's record read: %v", calls, read)
	}
}
