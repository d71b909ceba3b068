package check

import (
	"testing"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestTarget(t *testing.T) {
	testRules(t, "target", []rule{
		{"every name is found", func(*world) {}, "pass", nil},
		{"a mistyped model is one finding for all its consumers", func(w *world) {
			w.kiosk().Application.Model.Name, w.till().Application.Model.Name = "shpo", "shpo"
		}, "fail", says("no model admin/shpo", "Did you mean south:admin/shop?")},
		{"the model is on the other controller", func(w *world) { w.asked().URL.Model.Controller = "south" }, "fail", says("Did you mean north:admin/store?")},
		{"or on one that was not read", func(w *world) {
			w.asked().URL.Model.Controller = "south"
			delete(w.snapshot.Controllers, "north")
		}, "fail", says("write CONTROLLER:MODEL. This client also knows north.")},
		{"the model has another owner", func(w *world) { w.asked().URL.Model.Owner = "ops" }, "fail", says("Did you mean north:admin/store?")},
		{"two owners have the name", func(w *world) {
			w.asked().URL.Model.Owner = ""
			w.snapshot.Targets[w.asked().URL.Model] = topology.Target{Target: state.Target{Candidates: []juju.ModelRef{w.store.Ref, {Controller: "north", Owner: "ops", Name: "store"}}}}
		}, "fail", says("north:admin/store or north:ops/store")},
		{"both applications are wrong", func(w *world) { w.asked().URL.Name, w.till().Application.Name = "books", "til" }, "fail, fail",
			says("no offer or application called books; it has ledger-db", "--application NAME", "Did you mean till?")},
		{"the offer is not granted", func(w *world) {
			w.consumeOnly()
			w.asked().URL.Name = "books"
		}, "fail", says("only ledger-db", "juju grant -c north bob consume admin/store.books")},
		{"the model has migrated", func(w *world) {
			w.snapshot.Targets[w.store.Ref] = topology.Target{Target: state.Target{Fault: state.Fault{Kind: state.Migrated, Message: "it is on east"}}}
		}, "fail", says("has moved to another controller: it is on east")},
		{"the consuming model may not be read", func(w *world) {
			as(w.south, "bob")
			w.shop.Status = state.Missing[state.Status](errDenied)
		}, "fail", says("juju grant -c south bob write admin/shop")},
		{"a consumed offer that a reader of the model cannot see", func(w *world) {
			w.consume()
			w.reader()
			w.store.Offers.Value = nil
		}, "fail", says("bob can see no offer ledger-db", "juju grant -c north bob consume")},
	})
}

func TestEndpointMatch(t *testing.T) {
	testRules(t, "endpoint-match", []rule{
		{"one pair fits", func(*world) {}, "pass", nil},
		{"a mistyped endpoint", func(w *world) { w.till().OfferEndpoint = "databse" }, "fail", says("Did you mean ledger-db:database?")},
		{"the named pair does not fit and another does", func(w *world) { w.till().OfferEndpoint = "metrics" }, "fail",
			says("juju-xrel plan north:admin/store.ledger-db:database south:admin/shop.till:db")},
		{"both provide", func(w *world) { deploy(w.shop, "till", database) }, "fail", says("till provides postgresql_client; ledger-db provides postgresql_client, prometheus_scrape")},
		{"two pairs fit", func(w *world) {
			deploy(w.shop, "till", db, state.Endpoint{Name: "replica", Role: state.Requirer, Interface: db.Interface})
		}, "fail", says("2 pairs", "south:admin/shop.till:replica")},
		{"only a container-scoped pair fits", func(w *world) { w.shop.Charms["till"].Value.Endpoints[0].Container = true }, "fail", says("container scope")},
		{"a peer endpoint", func(w *world) {
			deploy(w.store, "ledger-db", state.Endpoint{Name: "cluster", Role: state.Peer})
			w.asked().Endpoints = []string{"cluster"}
		}, "fail", says("ledger-db:cluster is a peer endpoint")},
		{"nothing to infer from", func(w *world) { w.asked().Consumers = nil }, "fail", says("database and metrics")},
		{"the suggested plan keeps the application", func(w *world) {
			deploy(w.shop, "till", db, state.Endpoint{Name: "replica", Role: state.Requirer, Interface: db.Interface})
			w.asked().URL.Name, w.asked().Application = "books", "ledger-db"
		}, "fail", says("south:admin/shop.till:replica --application ledger-db")},
	})
}

func TestOfferConflict(t *testing.T) {
	extend := func(w *world) {
		w.offer()
		w.asked().Endpoints = []string{"metrics"}
	}
	testRules(t, "offer-conflict", []rule{
		{"3.6 adds an endpoint", extend, "pass", nil},
		{"4.0 does not", func(w *world) {
			extend(w)
			w.north.Version = juju.Version{Major: 4, Patch: 12}
		}, "fail", says("lacks metrics", "north:admin/store.ledger-db-offer")},
		{"the offer is of another application", func(w *world) { w.offer().Application, w.asked().Application = "old-db", "ledger-db" }, "fail", says("is of application old-db")},
		{"JAAS lists an offer that the model lacks", func(w *world) {
			w.offer()
			w.north.JAAS = true
			delete(w.store.Status.Value.Offers, "ledger-db")
		}, "warn", says("the status of north:admin/store does not")},
	})
}

func TestSAASConflict(t *testing.T) {
	named := func(name string) func(*state.SAAS) { return func(s *state.SAAS) { s.Name = name } }
	from := func(controller string) func(*state.SAAS) {
		return func(s *state.SAAS) { s.URL.Model.Controller = controller }
	}
	testRules(t, "saas-conflict", []rule{
		{"the SAAS is reused under its own name", func(w *world) { w.consume(named("books")) }, "pass", nil},
		{"another name is insisted on", func(w *world) {
			w.consume(named("books"))
			w.till().SAAS = "ledger"
		}, "fail", says("--saas books")},
		{"an application has the name, for two consumers", func(w *world) {
			w.kiosk()
			deploy(w.shop, "ledger-db")
			deploy(w.shop, "ledger-db-store")
		}, "fail", says("--saas ledger-db-store2")},
		{"the name is that of the same path on another controller", func(w *world) {
			w.controller("east", "192.0.2.12").Superuser = false
			w.consume(from("east"))
		}, "fail", says("If the model has moved from east to north")},
		{"that controller is sure to have no such model", func(w *world) {
			w.controller("east", "192.0.2.12")
			w.consume(from("east"))
		}, "fail", says("cannot tell whether SAAS ledger-db (east:admin/store.ledger-db)")},
		{"the nickname is unknown", func(w *world) { w.consume(from("prod")) }, "fail", says("ledger-db (prod:admin/store.ledger-db)")},
		{"terminated", func(w *world) {
			w.relate(state.Joined)
			w.consume(fault(state.SAASTerminated, ""))
		}, "fail", says("ends its relations with till:db", "juju remove-saas -m south:admin/shop ledger-db")},
		{"dying", func(w *world) { w.consume(func(s *state.SAAS) { s.Dying = true }) }, "fail", says("is being removed")},
		{"doubled, with nothing to choose by", func(w *world) {
			w.consume(named("one"))
			w.consume(named("two"))
		}, "fail", says("2 times, as one and two")},
		{"doubled, and one is related", func(w *world) {
			w.relate(state.Joined)
			w.consume(named("spare"))
		}, "warn", says("ledger-db and spare")},
		{"the offer knows none of its relations", func(w *world) {
			w.consume()
			link(w.shop, state.Joined, "kiosk:db", "ledger-db:database")
		}, "warn", says("earlier offer")},
		{"an active SAAS whose offer is missing is not removed by pasting", func(w *world) {
			w.consume()
			w.store.Offers.Value, w.store.Status.Value.Offers = nil, nil
		}, "fail", says("meant the same controller", "# juju remove-saas")},
	})
}

func TestAccess(t *testing.T) {
	grant := func(w *world, user string) { w.asked().Grants = []juju.Grant{{User: user, Access: juju.OfferConsume}} }
	demoted := func(w *world) {
		w.relate(state.Suspended).User = "bob"
		w.north.Users["bob"] = state.Know(state.User{OwnModelAccess: state.Know(juju.ModelNone)})
	}
	modelAdmin := func(w *world) {
		w.relate(state.Joined).User = "bob"
		w.north.Users["bob"] = state.Know(state.User{OwnModelAccess: state.Know(juju.ModelNone)})
		w.store.Members.Value["bob"] = juju.ModelAdmin
	}
	grantOnAnothers := func(w *world) {
		w.offer().Users = append(w.offer().Users, juju.Grant{User: "ops", Access: juju.OfferAdmin})
		as(w.north, "ops")
		grant(w, "bob@external")
	}
	testRules(t, "access", []rule{
		{"consume is enough for an existing offer", (*world).consumeOnly, "pass", nil},
		{"read is not", func(w *world) {
			w.consumeOnly()
			w.offer().Users[0].Access, w.store.Details["ledger-db"] = juju.OfferRead, state.Missing[state.ExternalController](errDenied)
		}, "fail", says("juju grant -c north bob consume admin/store.ledger-db")},
		{"consume through a group", func(w *world) {
			w.consumeOnly()
			w.offer().Users = nil
		}, "pass", nil},
		{"offering needs admin", func(w *world) {
			as(w.north, "bob")
			w.store.Access = juju.ModelWrite
		}, "fail", says("juju grant -c north bob admin admin/store")},
		{"consuming needs write", func(w *world) {
			as(w.south, "bob")
			w.shop.Access = juju.ModelRead
		}, "fail", says("bob has read access to south:admin/shop, and needs write")},
		{"read is enough with nothing to do", func(w *world) {
			w.relate(state.Joined)
			as(w.south, "bob")
			w.shop.Access = juju.ModelRead
		}, "pass", nil},
		{"no such user", func(w *world) {
			grant(w, "bob")
			w.north.Users["bob"] = state.Missing[state.User](errNotFound)
		}, "fail", says("juju add-user -c north bob")},
		{"an external user needs no record", func(w *world) { grant(w, "bob@external") }, "pass", nil},
		{"only a superuser can look a user up", func(w *world) {
			as(w.north, "ops")
			grant(w, "bob")
			w.north.Users["bob"] = state.Missing[state.User](errDenied)
		}, "unknown", says("only a superuser")},
		{"a model admin grants on another's offer", grantOnAnothers, "pass", nil},
		{"which an older release refuses", func(w *world) {
			grantOnAnothers(w)
			w.north.Version.Patch = 2
		}, "warn", says("juju grant -c north bob@external consume admin/store.ledger-db")},
		{"or on their own", func(w *world) {
			w.offer()
			as(w.north, "admin")
			grant(w, "bob@external")
		}, "pass", nil},
		{"4.0 hides the grant that an external user may hold", func(w *world) {
			w.relate(state.Joined).User, w.north.Version = "bob@external", juju.Version{Major: 4}
		}, "unknown", says("everyone@external")},
		{"a consumer may not grant", func(w *world) {
			w.consumeOnly()
			grant(w, "carol@external")
		}, "fail", says("not an admin of offer")},
		{"consume-as needs a superuser", func(w *world) {
			as(w.north, "ops")
			w.till().ConsumeAs = "bob@external"
		}, "fail", says("not a superuser")},
		{"lost access only warns with nothing to send", demoted, "warn", says("bob consumed offer ledger-db and no longer")},
		{"and stops a new relation on that SAAS", func(w *world) {
			demoted(w)
			w.kiosk()
		}, "fail", nil},
		{"unless the plan restores it", func(w *world) {
			demoted(w)
			w.kiosk()
			grant(w, "bob")
		}, "pass", nil},
		{"a refused SAAS with no connection", func(w *world) { w.consume(fault(state.SAASRefused, "permission denied")) }, "fail", says("whoever consumed it")},
		{"a failed read does not rule out a JAAS group", func(w *world) {
			w.consumeOnly()
			w.north.JAAS, w.offer().Users, w.store.Details["ledger-db"] = true, nil, state.Missing[state.ExternalController](errBroken)
		}, "unknown", says("database is locked")},
		{"nothing shows the user behind a SAAS with no relation", func(w *world) { w.consume() }, "unknown", says("cannot tell who consumed")},
		{"a superuser needs a grant on another's model", func(w *world) { w.shop.Granted = state.Know(juju.ModelRead) }, "fail",
			says("even a superuser needs a grant", "juju grant -c south admin write admin/shop")},
		{"which may be unknown", func(w *world) { w.south.User = "root" }, "unknown", says("cannot tell whether root has been granted")},
		{"a disabled user is behind a relation", func(w *world) {
			w.relate(state.Joined).User = "bob"
			w.north.Users["bob"] = state.Know(state.User{Superuser: true, Disabled: true})
		}, "warn", says("juju enable-user -c north bob")},
		{"or is to consume", func(w *world) {
			w.till().ConsumeAs = "bob"
			w.north.Users["bob"] = state.Know(state.User{Disabled: true})
		}, "fail", says("user bob is disabled")},
		{"a removed user", func(w *world) {
			w.relate(state.Joined).User = "bob"
			w.north.Users["bob"] = state.Missing[state.User](errNotFound)
		}, "warn", says("has been removed from north")},
		{"an admin of the model is not renewed", modelAdmin, "warn", says("From Juju 3.2", "juju grant -c north bob consume")},
		{"but was on 3.1", func(w *world) {
			modelAdmin(w)
			w.north.Version = juju.Version{Major: 3, Minor: 1, Patch: 10}
		}, "pass", nil},
		{"and cannot see their own grant", func(w *world) {
			modelAdmin(w)
			as(w.north, "bob")
			w.north.Models.Value[0].Access = juju.ModelNone
			w.offer().Users = append(w.offer().Users, juju.Grant{User: "bob", Access: juju.OfferAdmin})
		}, "unknown", says("as an admin of each offer")},
		{"a listing that was cut short shows no loss", func(w *world) {
			w.relate(state.Joined).User = "bob"
			w.north.Users["bob"] = state.Know(state.User{})
			w.offer().Connections = state.KnowPart(w.offer().Connections.Value, "cut short")
			w.kiosk()
		}, "unknown", says("cut short")},
	})
}

func TestModelReady(t *testing.T) {
	block := func(m *topology.Model, kind state.BlockKind) {
		m.Blocks.Value = []state.Block{{Kind: kind, Message: "freeze"}}
	}
	testRules(t, "model-ready", []rule{
		{"a blocked consuming model", func(w *world) { block(w.shop, state.BlockAll) }, "fail", says("freeze", "juju enable-command -m south:admin/shop all")},
		{"with nothing to do", func(w *world) {
			w.relate(state.Joined)
			block(w.shop, state.BlockAll)
		}, "warn", nil},
		{"Juju lets a blocked model offer", func(w *world) { block(w.store, state.BlockAll) }, "warn", nil},
		{"but not consume as well", func(w *world) {
			deploy(w.store, "kiosk", db)
			w.want(w.store, "kiosk").SAAS = "books"
			block(w.store, state.BlockAll)
		}, "fail, warn", says("refuses to change a blocked model", "does not apply blocks to offers")},
		{"a block on removals spares a new relation", func(w *world) { block(w.shop, state.BlockRemove) }, "pass", nil},
		{"and stops a removal", func(w *world) {
			w.relate(state.Joined)
			w.goal = plan.Remove
			block(w.shop, state.BlockRemove)
		}, "fail", says("enable-command -m south:admin/shop remove-object")},
		{"blocks that cannot be read", func(w *world) { w.shop.Blocks = state.Missing[[]state.Block](errBroken) }, "unknown", says("database is locked")},
		{"a migration", func(w *world) { w.store.Migration = "exporting" }, "fail", says("(exporting)")},
		{"one that stops the reading cannot be waived", func(w *world) {
			w.store.Migration, w.request.Ignore = "exporting", []finding.ID{"model-ready"}
			w.store.Charms["ledger-db"] = state.Missing[state.Charm](&state.Fault{Kind: state.Busy, Message: "model migration in progress"})
		}, "fail", nil},
		{"a dying model and a dying application", func(w *world) {
			w.shop.Dying = true
			change(w.store, "ledger-db", func(a *state.Application) { a.Dying = true })
		}, "fail, fail", nil},
		{"a connected SAAS names the old controller", func(w *world) {
			w.controller("east", "192.0.2.12")
			w.relate(state.Joined)
			w.consume(func(s *state.SAAS) { s.URL.Model.Controller = "east" })
		}, "warn", says("names controller east, but its offer is on north")},
		{"the offering model's blocks are unread", func(w *world) { w.store.Blocks = state.Missing[[]state.Block](errBroken) }, "unknown", says("database is locked")},
		{"what was not read is said once", func(w *world) {
			w.shop.Blocks = state.Missing[[]state.Block](&state.Fault{Message: `cannot read the blocks on controller "south": database is locked`})
		}, "unknown", says("cannot read the model's blocks: database is locked")},
		{"its status is unread", func(w *world) {
			w.offer()
			w.store.Status = state.Missing[state.Status](errBroken)
		}, "unknown", says("whether the offered application is being removed")},
		{"an unread model does not pass with nothing to send", func(w *world) {
			w.relate(state.Joined)
			w.consumeOnly()
		}, "unknown, unknown", says("the state of the model")},
	})
}

func TestEndpointLimit(t *testing.T) {
	testRules(t, "endpoint-limit", []rule{
		{"the consumer's is in use", func(w *world) {
			limit(w.shop, "till", 1)
			link(w.shop, state.Joined, "till:db", "pg:database")
		}, "fail", says("relation 0 with pg:database", "\n    # juju remove-relation -m south:admin/shop 0")},
		{"a choice of holders is not to be pasted", func(w *world) {
			limit(w.shop, "till", 2)
			link(w.shop, state.Joined, "till:db", "pg:database")
			link(w.shop, state.Joined, "till:db", "spare:database")
		}, "fail", says("# juju remove-relation -m south:admin/shop 0", "# juju remove-relation -m south:admin/shop 1")},
		{"the request fills the offered one twice", func(w *world) {
			limit(w.store, "ledger-db", 1)
			w.kiosk()
		}, "fail", says("the plan adds 2", "Ask for at most 1 relation")},
		{"another offer of the endpoint holds it", func(w *world) {
			limit(w.store, "ledger-db", 1)
			w.connect(w.model(w.south, "depot").UUID, state.Joined)
			w.offer().URL.Name = "books"
			w.store.Status.Value.Offers = map[string]int{"books": 0}
		}, "fail", says("relation 7 from south:admin/depot (user admin) to offer books", "juju remove-relation -m north:admin/store 7")},
		{"a connection that status lists too counts once", func(w *world) {
			limit(w.store, "ledger-db", 2)
			w.connect("elsewhere", state.Joined).RelationID = link(w.store, state.Joined, "ledger-db:database", "remote-1:db").ID
		}, "pass", nil},
		{"an application of the offer's name may be another", (*world).reader, "unknown", says("the relation limits")},
		{"and its relations do not fill the offer", func(w *world) {
			w.north.Version = juju.Version{Major: 4, Patch: 12}
			w.offer().Endpoints[0].Limit = 1
			w.reader()
			delete(w.store.Charms, "ledger-db")
			link(w.store, state.Joined, "ledger-db:database", "audit:db")
		}, "unknown", says("who else uses ledger-db:database")},
		{"filled by the relation that is requested", func(w *world) {
			limit(w.store, "ledger-db", 1)
			limit(w.shop, "till", 1)
			w.relate(state.Joined)
		}, "pass", nil},
		{"the other holder is suspended", func(w *world) {
			limit(w.store, "ledger-db", 1)
			w.connect("elsewhere", state.Suspended)
		}, "warn", says("stays suspended")},
		{"which 4.0 counts", func(w *world) {
			limit(w.store, "ledger-db", 1)
			w.north.Version = juju.Version{Major: 4, Patch: 12}
			w.connect("elsewhere", state.Suspended)
		}, "fail", says("counts a suspended relation")},
		{"a release that lists no connections", func(w *world) {
			limit(w.store, "ledger-db", 1)
			w.offer().Connections = state.Missing[[]state.Connection](&state.Fault{Kind: state.NotSupported, Message: "not listed"})
		}, "unknown", says("not all that use it are listed")},
		{"the relation on a terminated SAAS needs no second slot", func(w *world) {
			limit(w.shop, "till", 1)
			w.relate(state.Joined)
			w.consume(fault(state.SAASTerminated, ""))
		}, "pass", nil},
		{"an existing relation was never let in", func(w *world) {
			limit(w.store, "ledger-db", 1)
			w.relate(state.Joined).Model = "elsewhere"
		}, "warn", says("the relation from south:admin/shop.till:db")},
		{"3.6 hides the limit from a consumer", (*world).consumeOnly, "unknown", says("needs admin access to north:admin/store")},
		{"4.0 shows it", func(w *world) {
			w.consumeOnly()
			w.north.Version, w.offer().Endpoints[0].Limit = juju.Version{Major: 4}, 1
			w.kiosk()
		}, "fail", nil},
	})
}
