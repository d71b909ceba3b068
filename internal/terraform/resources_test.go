package terraform

import (
	"strings"
	"testing"
)

func refs(references ...string) object { return object{"references": references} }

func block(address, provider string, expressions object) object {
	local, isData := strings.CutPrefix(address, "data.")
	kind, name, _ := strings.Cut(local, ".")
	mode := map[bool]string{true: "data", false: "managed"}[isData]
	return object{
		"address": address, "mode": mode, "type": kind, "name": name,
		"provider_config_key": provider, "expressions": expressions,
	}
}

// tracedPlan has a module that offers an unnamed application in a new model, and a module that is given url.
func tracedPlan(url object) string {
	db := object{
		"resources": []object{
			block("juju_model.db", "juju.east", object{"name": object{"constant_value": "db"}}),
			block("juju_application.pg", "juju.east", object{"name": refs("var.name"), "model_uuid": refs("juju_model.db.uuid", "juju_model.db")}),
			block("juju_offer.pg", "juju.east", object{
				"application_name": refs("juju_application.pg.name", "juju_application.pg"),
				"model_uuid":       refs("juju_application.pg.model_uuid", "juju_application.pg"),
			}),
		},
		"outputs": object{
			"url":    object{"expression": refs("juju_offer.pg.url", "juju_offer.pg")},
			"circle": object{"expression": refs("var.circle")},
		},
	}
	shop := object{"resources": []object{
		block("data.juju_offer.db", "juju", object{"url": refs("var.url")}),
		block("juju_integration.db", "juju", object{"application": []object{
			{"offer_url": refs("data.juju_offer.db.url", "data.juju_offer.db")}, {"name": object{"constant_value": "till"}},
		}}),
	}}
	root := object{"module_calls": object{
		"db":   object{"module": db, "expressions": object{"circle": refs("module.db[0].circle")}},
		"shop": object{"module": shop, "expressions": object{"url": url}},
	}}
	return planOf(root,
		change("module.db[0].juju_model.db", "create", nil, object{"name": "db"}, object{"uuid": true}),
		change("module.db[0].juju_application.pg", "create", nil,
			object{"charm": []object{{"name": "postgresql"}}}, object{"name": true, "model_uuid": true}),
		change("module.db[0].juju_offer.pg", "create", nil, object{"endpoints": []string{"database"}},
			object{"name": true, "model_uuid": true, "application_name": true, "url": true}),
		change(`module.shop["a.b"].data.juju_offer.db`, "read", nil, object{}, object{"url": true}),
		change(`module.shop["a.b"].juju_integration.db`, "create", nil,
			object{"model_uuid": shopUUID, "application": []object{{"name": "till"}, {}}},
			object{"application": []object{{}, {"name": true, "offer_url": true}}}),
	)
}

func TestTracing(t *testing.T) {
	r := mustRead(t, tracedPlan(refs("module.db[0].url", "module.db[0]", "module.db")), Plan).Relations[0].After
	same(t, "the traced offer",
		[]any{r.Offer, r.Offer.Model.Planned, r.Offer.Model.Provider.Alias, r.SAAS.Application, r.Traced, r.Unknown},
		[]any{"db.postgresql", true, "east", "postgresql", true, ""})

	for want, url := range map[string]object{
		stopLocal:   refs("local.url"),
		stopEach:    refs("each.value.url", "each.value"),
		stopPart:    refs("module.db[0].url.first", "module.db[0].url", "module.db[0]"),
		stopSeveral: refs("module.db[0].url", "module.db[0]", "var.external"),
		stopUnknown: refs("module.db[0].circle"),
	} {
		r := mustRead(t, tracedPlan(url), Plan).Relations[0].After
		same(t, "a URL "+want, []any{r.Offer.Known(), r.Unknown}, []any{false, "its offer_url is " + want})
	}
	r = mustRead(t, tracedPlan(refs("module.db[1].url")), Plan).Relations[0].After
	same(t, "another instance's offer", r.Offer.Known(), false)
}

func TestActions(t *testing.T) {
	old, fresh := integration("admin/db.ledger"), integration("admin/db.books")
	for actions, want := range map[string][]any{
		"no-op":         {NoOp, false, false, true},
		"update":        {Update, false, true, true},
		"delete,create": {Replace, false, true, true},
		"create,delete": {Replace, true, true, true},
		"create,forget": {Create, false, false, true},
		"delete":        {Delete, false, true, false},
		"forget":        {Forget, false, true, false},
	} {
		c := mustRead(t, planOf(nil, change("juju_integration.db", actions, old, fresh, nil)), Plan).Relations[0]
		same(t, actions, []any{c.Action, c.CreateFirst, c.Before != nil, c.After != nil}, want)
	}
}

func TestAnIntegrationThatGoesFromAnApplicationToAnOffer(t *testing.T) {
	local := object{"model_uuid": shopUUID, "application": []object{{"name": "pg"}, {"name": "till", "endpoint": "db"}}}
	file := mustRead(t, planOf(nil, change("juju_integration.db", "delete,create", local, integration("db.ledger"), nil)), Plan)
	same(t, "actions", []any{file.LocalRelations[0].Action, file.Relations[0].Action}, []any{Delete, Create})
}

func TestAnImportedRelationKeepsItsSAAS(t *testing.T) {
	values := integration("admin/db.ledger")
	values["id"] = shopUUID + ":accounts:database:till:db"
	file := mustRead(t, planOf(nil, change("juju_integration.db", "no-op", values, values, nil)), Plan)
	same(t, "SAAS", file.Relations[0].After.SAAS.Application, "accounts")
}

func TestWhatIsNoNameIsNotKept(t *testing.T) {
	values := integration("postgres://root:SECRET@db")
	values["via"] = "SECRET"
	file := mustRead(t, planOf(nil,
		change("juju_integration.db", "create", nil, values, nil),
		change("juju_access_offer.db", "create", nil, object{"offer_url": "admin/db.ledger", "read": []string{"SECRET!"}}, nil),
		change("random_password.x", "create", nil, object{"id": "SECRET", "name": object{"users": 1}}, nil),
	), Plan)
	r := file.Relations[0].After
	same(t, "doubts", []any{r.Unknown, r.ViaUnknown, file.Grants[0].After.Incomplete, file.Resources},
		[]any{"its offer_url is " + stopInvalid, true, true, 2})
	if strings.Contains(encode(file), "SECRET") {
		t.Errorf("got %s", encode(file))
	}
}

func TestWhetherTheProviderForces(t *testing.T) {
	for want, values := range map[Force]object{
		ForceAlways: {}, ForceAllowed: {"allow_force_destroy": true}, ForceNever: {"allow_force_destroy": nil},
	} {
		file := mustRead(t, planOf(nil, change("juju_offer.db", "delete", values, nil, nil)), Plan)
		same(t, encode(values), file.Offers[0].Before.Force, want)
	}
}

// oldState is of a provider before 0.15: resources name their model, and an offer has one endpoint.
const oldState = `{"format_version":"1.0","values":{"root_module":{"resources":[
{"address":"juju_model.db","type":"juju_model","name":"db","values":{"name":"db","id":"` + dbUUID + `"}}],
"child_modules":[{"address":"module.pg","resources":[{"address":"module.pg.juju_offer.x","type":"juju_offer","name":"x",
"values":{"model":"db","name":"ledger","application_name":"pg","endpoint":"database"}}]}]}}}`

func TestAStateOfAnOldProvider(t *testing.T) {
	c := mustRead(t, oldState, State).Offers[0]
	same(t, "the offer", []any{c.Action, c.After.Model.UUID, c.After.OfferRef, c.After.Endpoints},
		[]any{Exists, dbUUID, "db.ledger", []string{"database"}})
}

func TestADataSourceDescribesOnlyItsOwnRevision(t *testing.T) {
	application := func(name string, revision int) object {
		charm := []object{{"name": "till", "revision": revision}}
		return change("juju_application."+name, "create", nil, object{"model_uuid": shopUUID, "name": name, "charm": charm}, nil)
	}
	described := object{"charm": "till", "revision": 7, "requires": object{"db": "postgresql_client"}}
	file := mustRead(t, planOf(nil, change("data.juju_charm.till", "read", nil, described, nil),
		application("a", 7), application("b", 8)), Plan)
	same(t, "endpoints", []any{len(file.Applications[0].After.Endpoints), len(file.Applications[1].After.Endpoints)}, []any{2, 0})
}
