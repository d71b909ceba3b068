package main

import (
	"fmt"
	"strings"
	"testing"
)

// requestEstate gives two controllers of one release. Each argument holds more keys, in YAML's flow style, for
// north, its model web, south and its model shop. web has the application backend unless it names its own.
func requestEstate(north, web, south, shop string) string {
	if !strings.Contains(web, "applications:") {
		web = "applications: {backend: }, " + web
	}
	if !strings.Contains(shop, "applications:") {
		shop = "applications: {frontend: , second: frontend, console: }, " + shop
	}
	return fmt.Sprintf(`
controllers:
  north: {version: VERSION, models: {web: {%s}}, %s}
  south: {version: VERSION, models: {shop: {%s}}, %s}
`, web, north, shop, south)
}

const (
	planWebsite = "plan north:admin/web.backend:website south:admin/shop.frontend"
	planSecond  = "plan north:admin/web.backend:website south:admin/shop.second"
	planConsole = "plan north:admin/web.backend:admin south:admin/shop.console"

	websiteOffered = `offers: {backend: "backend:website"}`
	grantedToBob   = `offers: {backend: {endpoints: [website], grant: {bob: consume}}}`
	consumedByBob  = `saas: {backend: {offer: "north:web.backend", user: bob}}, relations: ["frontend:backend backend"]`
	runByBob       = `client: {user: bob}, users: {bob: login, admin: {password: ` + adminPassword + `}}`
)

func TestFixesOfNamesAndEndpoints(t *testing.T) {
	const twoPairs = `charms: {mirror: {requires: {one: http, two: http}}}`
	testFixes(t, []fixCase{{
		name:     "a mistyped model",
		scenario: requestEstate("", "", "", ""),
		command:  "plan north:wbe.backend:website south:shop.frontend", check: "target", status: "fail",
		after: planWebsite,
	}, {
		name:     "a mistyped application",
		scenario: requestEstate("", "", "", ""),
		command:  "plan north:web.backend:website south:shop.frontned", check: "target", status: "fail",
		after: planWebsite,
	}, {
		name:     "a model that is not shared",
		scenario: requestEstate(runByBob, websiteOffered, "", ""),
		command:  planWebsite, check: "target", status: "fail", adminOf: "north", uncomment: "^# juju grant",
	}, {
		name: "an offer that is not granted",
		scenario: requestEstate(runByBob, `offers: {backend: "backend:website", `+
			`other: {application: backend, endpoints: [admin], grant: {bob: read}}}`, "", ""),
		command: planWebsite, check: "target", status: "fail", adminOf: "north",
	}, {
		name:     "a consuming model that is not shared",
		scenario: requestEstate("", "", runByBob, ""),
		command:  planWebsite, check: "target", status: "fail", looksOnly: true,
	}, {
		name:     "two pairs fit",
		scenario: twoPairs + requestEstate("", "", "", "applications: {frontend: mirror}"),
		command:  planWebsite, check: "endpoint-match", status: "fail",
		after: planWebsite + ":one",
	}, {
		name:     "no pair fits",
		scenario: requestEstate("", websiteOffered, "", "applications: {frontend: till}"),
		command:  planWebsite, check: "endpoint-match", status: "fail", looksOnly: true,
	}, {
		name:     "the offer is of another application",
		scenario: requestEstate("", "applications: {backend: , next: backend}, "+websiteOffered, "", ""),
		command:  planWebsite + " --application next", check: "offer-conflict", status: "fail",
		after: "plan north:admin/web.next:website south:admin/shop.frontend",
	}, {
		name: "an offer that cannot be extended", releases: []string{"4.0"},
		scenario: requestEstate("", websiteOffered, "", ""),
		command:  planConsole, check: "offer-conflict", status: "fail",
		after: "plan north:admin/web.backend-offer:admin south:admin/shop.console --application backend",
	}})
}

func TestFixesOfSAASes(t *testing.T) {
	inState := func(state string) string {
		return requestEstate("", websiteOffered, "", `saas: {backend: {offer: "north:web.backend", state: `+state+`}}`)
	}
	const stale = `saas: {backend: {offer: "north:web.backend", state: stale}}, relations: ["frontend:backend backend"]`
	testFixes(t, []fixCase{{
		name: "terminated", scenario: inState("terminated"),
		command: planWebsite, check: "saas-conflict", status: "fail",
	}, {
		name: "dying", scenario: inState("dying"),
		command: planWebsite, check: "saas-conflict", status: "fail", looksOnly: true,
	}, {
		name: "tied to an earlier offer", releases: []string{"2.9", "3.6"},
		scenario: requestEstate("", websiteOffered, "", stale),
		command:  planSecond, check: "saas-conflict", status: "warn", uncomment: "^# juju remove-saas",
	}, {
		name:     "an application has the name",
		scenario: requestEstate("", "", "", "applications: {frontend: , backend: }"),
		command:  planWebsite, check: "saas-conflict", status: "fail",
		after: planWebsite + " --saas backend-web",
	}, {
		name: "it lacks an endpoint", releases: []string{"4.0"},
		scenario: requestEstate("", `offers: {backend: "backend:website,admin"}`,
			"", `saas: {backend: {offer: "north:web.backend", endpoints: [website]}}`),
		command: planConsole, check: "saas-conflict", status: "fail", uncomment: "^# juju remove-saas",
	}})
}

func TestFixesOfAccess(t *testing.T) {
	const (
		otherSuperuser = `client: {user: root}, users: {root: superuser}`
		readByBob      = `offers: {backend: {endpoints: [website], grant: {bob: read}}}`
	)
	testFixes(t, []fixCase{{
		name:     "offering needs admin",
		scenario: requestEstate(runByBob, "access: {bob: write}", "", ""),
		command:  planWebsite, check: "access", status: "fail", adminOf: "north",
	}, {
		name:     "consuming needs write",
		scenario: requestEstate("", "", runByBob, "access: {bob: read}"),
		command:  planWebsite, check: "access", status: "fail", adminOf: "south",
	}, {
		name:     "a superuser who may only read",
		scenario: requestEstate("", "", otherSuperuser, "access: {root: read}"),
		command:  planWebsite, check: "access", status: "fail", then: applies(planWebsite),
	}, {
		name:     "a superuser with no grant on the consuming model",
		scenario: requestEstate("", "", otherSuperuser, ""),
		command:  planWebsite, check: "target", status: "fail", then: applies(planWebsite),
	}, {
		name:     "a superuser with no grant on the offering model",
		scenario: requestEstate(otherSuperuser, "", "", ""),
		command:  planWebsite, check: "target", status: "fail", then: applies(planWebsite),
	}, {
		name:     "the offer may only be read",
		scenario: requestEstate(runByBob, readByBob, "", ""),
		command:  planWebsite, check: "access", status: "fail", adminOf: "north",
	}, {
		name:     "granting needs an admin of the offer",
		scenario: requestEstate(runByBob, grantedToBob, "", ""),
		command:  planWebsite + " --grant carol@external", check: "access", status: "fail", adminOf: "north",
		after: planWebsite,
	}, {
		name:     "consuming as another needs a superuser",
		scenario: requestEstate(runByBob, "access: {bob: admin}", "", ""),
		command:  planWebsite + " --consume-as carol@external", check: "access", status: "fail", adminOf: "north",
	}, {
		name:     "no such user",
		scenario: requestEstate("", "", "", ""),
		command:  planWebsite + " --grant carol", check: "access", status: "fail",
	}, {
		name:     "a disabled user",
		scenario: requestEstate("users: {bob: {disabled: true}}", grantedToBob, "", consumedByBob),
		command:  planSecond, check: "access", status: "fail", then: applies(planSecond),
	}, {
		name: "an admin of the model with no grant", releases: []string{"3.6", "4.0"},
		scenario: requestEstate("", "access: {bob: admin}, "+websiteOffered, "", consumedByBob),
		command:  planSecond, check: "access", status: "fail", then: applies(planSecond),
	}, {
		name:     "what a user with only consume cannot read",
		scenario: requestEstate(runByBob, grantedToBob, "", ""),
		command:  planWebsite, check: "model-ready", status: "unknown", adminOf: "north",
	}})
}

// applies carries out a plan, which must end confirmed.
func applies(plan string) func(*testing.T, *rig) {
	return func(t *testing.T, r *rig) {
		t.Helper()
		r.xrel(t, 0, "apply -y"+strings.TrimPrefix(plan, "plan"))
	}
}

func TestFixesOfModelsAndLimits(t *testing.T) {
	const anyCommand = "^# juju"
	const (
		related  = `saas: {backend: "north:web.backend"}, relations: ["frontend:backend backend"]`
		adminTwo = `applications: {console: , other: console}, saas: {backend: "north:web.backend"}, relations: `
		offered  = `offers: {backend: "backend:admin"}`
	)
	suspended := requestEstate("", offered, "", adminTwo+`[{between: "other:admin backend", state: suspended}]`)
	testFixes(t, []fixCase{{
		name:     "a blocked consuming model",
		scenario: requestEstate("", "", "", "blocks: {change: frozen}"),
		command:  planWebsite, check: "model-ready", status: "fail", then: applies(planWebsite),
	}, {
		name:     "two blocks on a removal",
		scenario: requestEstate("", websiteOffered, "", "blocks: {change: frozen, remove: keep}, "+related),
		command:  planWebsite + " --remove", check: "model-ready", status: "fail",
	}, {
		name:     "a blocked offering model",
		scenario: requestEstate("", "blocks: {change: frozen}", "", ""),
		command:  planWebsite, check: "model-ready", status: "warn",
	}, {
		name: "a dying application", releases: []string{"2.9", "3.6", "4.0.3", "4.0"},
		scenario: requestEstate("", "", "", "applications: {frontend: {dying: true}}"),
		command:  planWebsite, check: "model-ready", status: "fail", looksOnly: true,
	}, {
		name:     "a migrating model",
		scenario: requestEstate("", "migrating: true", "", ""),
		command:  planWebsite, check: "model-ready", status: "fail", looksOnly: true,
	}, {
		name:     "the offered endpoint is full",
		scenario: requestEstate("", offered, "", adminTwo+`["other:admin backend"]`),
		command:  planConsole, check: "endpoint-limit", status: "fail", uncomment: anyCommand, then: applies(planConsole),
	}, {
		name: "the consumer's endpoint is full",
		scenario: requestEstate("", "applications: {postgresql: }", "",
			`applications: {sysbench: , local: postgresql}, relations: ["sysbench:postgresql local:database"]`),
		command: "plan north:web.postgresql:database south:shop.sysbench", check: "endpoint-limit", status: "fail",
		uncomment: anyCommand,
	}, {
		name: "a suspended relation may come back", releases: []string{"2.9", "3.6"}, scenario: suspended,
		command: planConsole, check: "endpoint-limit", status: "warn", uncomment: "^# juju remove-relation",
	}, {
		name: "a suspended relation holds the slot", releases: []string{"4.0"}, scenario: suspended,
		command: planConsole, check: "endpoint-limit", status: "fail", uncomment: anyCommand,
	}})
}
