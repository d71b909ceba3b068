package sandbox_test

import "testing"

func TestUpdaterKeepsAFullerListFromJuju369(t *testing.T) {
	for version, want := range map[string]string{"3.6.8": "north 198.51.100.10:17070\n", "3.6.9": "north 10.152.183.10:17070,"} {
		start(t, `
controllers:
  north: {cloud: eks, models: {store: {applications: {backend: }, offers: {web: "backend:website"}}}}
  south: {version: %s, models: {shop: {saas: {web: "north:store.web"}}}}`, version).has("south record " + want)
	}
}
