package terraform

import (
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

var listed = []state.ModelSummary{
	{Ref: juju.ModelRef{Controller: "west", Owner: "admin", Name: "shop"}, UUID: shopUUID},
	{Ref: juju.ModelRef{Controller: "west", Owner: "admin", Name: "db"}, UUID: dbUUID},
}

func placed(t *testing.T, given Controllers, changes ...object) *File {
	t.Helper()
	file := mustRead(t, planOf(nil, changes...), Plan)
	file.Place(given, listed)
	return file
}

func TestWhichControllerHasAnOffer(t *testing.T) {
	relation := func(given Controllers, model object, far object) *Relation {
		model["application"] = []object{{"name": "till"}, far}
		return placed(t, given, change("juju_integration.db", "create", nil, model, nil)).Relations[0].After
	}
	own, elsewhere := object{"offer_url": "admin/db.ledger"}, object{"offer_url": "admin/db.ledger", "offering_controller": "west"}
	other := Controllers{Default: "other", Mapped: map[string]string{"west": "maas"}}

	same(t, "with no offering_controller", relation(other, object{"model_uuid": shopUUID}, own).Offer, "west:admin/db.ledger")
	same(t, "with a mapped one", relation(other, object{"model_uuid": shopUUID}, elsewhere).Offer, "maas:admin/db.ledger")
	same(t, "with a model's bare name", relation(other, object{"model": "shop"}, own).Offer, "other:admin/db.ledger")

	r := relation(Controllers{Default: "west"}, object{"model_uuid": shopUUID}, elsewhere)
	same(t, "a key is no name in the store", []any{r.Resolved(), r.Offer.Model.Unplaced}, []any{false, Unplaced{Key: "west"}})
	r = relation(Controllers{}, object{"model": "shop"}, own)
	same(t, "a name is not searched for", r.Resolved(), false)
	const lost = "33333333-3333-4333-8333-333333333333"
	r = relation(other, object{"model_uuid": lost}, own)
	same(t, "an unlisted UUID", []any{r.Model.Unplaced.UUID, r.Offer.Model.Placed()}, []any{lost, false})
}

func TestAWrittenURLMayMeanAPlannedModel(t *testing.T) {
	file := placed(t, Controllers{Default: "west"},
		change("juju_model.new", "create", nil, object{"name": "new"}, object{"uuid": true}),
		change("juju_integration.db", "create", nil, integration("admin/new.ledger"), nil))
	offer := file.Relations[0].After.Offer
	same(t, "the offer", []any{offer, offer.Model.Planned}, []any{"west:new.ledger", true})
}

func TestAnUpdateHidesOnlyTheSettingsThatItChanges(t *testing.T) {
	model := func(backend string, config object) object {
		return object{"name": "db", "uuid": dbUUID, "secret_backend": backend, "config": config}
	}
	old := model("auto", object{"egress-subnets": "10.0.0.0/8"})
	for _, test := range []struct {
		after, unknown object
		want           Settings
	}{
		{model("auto", object{"egress-subnets": "10.0.0.0/8", "logging-config": "x"}), nil, 0},
		{model("vault", object{"egress-subnets": "10.0.0.0/8"}), nil, SecretBackend},
		{model("auto", object{"saas-ingress-allow": "10.0.0.0/8"}), nil, EgressSubnets | IngressAllow},
		{model("auto", nil), object{"config": true}, EgressSubnets | IngressAllow | SecretBackend},
	} {
		file := mustRead(t, planOf(nil, change("juju_model.db", "update", old, test.after, test.unknown)), Plan)
		same(t, encode(test.after), file.Models[0].After.Changing, test.want)
	}
}

func TestRevocations(t *testing.T) {
	grants := func(key string, users ...string) object { return object{"offer_url": "admin/db.ledger", key: users} }
	jaas := func(access string) object {
		return object{"offer_url": "admin/db.ledger", "access": access, "users": []string{"ann@example.test"}}
	}
	const address, onJAAS = "juju_access_offer.db", "juju_jaas_access_offer.db"
	for _, test := range []struct {
		summary string
		change  object
		want    string
	}{
		{"taken out", change(address, "update", grants("consume", "ann", "bob"), grants("consume", "ann"), nil), "[{bob consume}] []"},
		{"lowered", change(address, "update", grants("consume", "bob"), grants("read", "bob"), nil), "[{bob consume}] []"},
		{"still consumes", change(address, "update", grants("admin", "bob"), grants("consume", "Bob"), nil), ""},
		{"replaced", change(address, "delete,create", grants("consume", "bob"), grants("consume", "bob"), nil), "[{bob consume}] [bob]"},
		{"forgotten", change(address, "forget", grants("consume", "bob"), nil, nil), ""},
		{"raised on JAAS", change(onJAAS, "delete,create", jaas("consumer"), jaas("administrator"), nil), ""},
		{"lowered on JAAS", change(onJAAS, "delete,create", jaas("consumer"), jaas("reader"), nil), "[{ann@example.test consume}] []"},
		{"replaced on JAAS", change(onJAAS, "delete,create", jaas("consumer"), jaas("consumer"), nil),
			"[{ann@example.test consume}] [ann@example.test]"},
		{"only a reader on JAAS", change(onJAAS, "delete", jaas("reader"), nil, nil), ""},
	} {
		got := []any{}
		for _, r := range placed(t, Controllers{Default: "west"}, test.change).Revocations() {
			got = append(got, r.Users, r.Regranted)
		}
		same(t, test.summary, got, "["+test.want+"]")
	}
}

func TestARenamedResourceHasASuccessor(t *testing.T) {
	offer := object{"model_uuid": dbUUID, "name": "ledger", "application_name": "pg", "endpoints": []string{"database"}}
	removals := placed(t, Controllers{},
		change("juju_offer.old", "delete", offer, nil, nil), change("juju_offer.new", "create", nil, offer, nil)).Removals()
	same(t, "removals", []any{len(removals), removals[0].Address, removals[0].Successor}, []any{1, "juju_offer.old", "juju_offer.new"})
}

func TestWhichControllerHasAnAlias(t *testing.T) {
	model := func(name string) object { return change("juju_model."+name, "create", nil, object{"name": name}, nil) }
	addresses := object{"controller_addresses": object{"constant_value": "192.0.2.1:17070"}}
	text := encode(object{
		"format_version": "1.2", "resource_changes": []object{model("far"), model("near"), model("own")},
		"configuration": object{
			"provider_config": object{
				"juju":      object{"name": "juju"},
				"juju.user": object{"name": "juju", "alias": "user"},
				"juju.far":  object{"name": "juju", "alias": "far", "expressions": addresses},
			},
			"root_module": object{"resources": []object{
				block("juju_model.far", "juju.far", nil), block("juju_model.near", "juju.user", nil),
				block("juju_model.own", "module.x:juju", nil),
			}},
		},
	})
	refs := func(given Controllers) (refs []juju.ModelRef) {
		file := mustRead(t, text, Plan)
		file.Place(given, listed)
		for _, c := range file.Models {
			refs = append(refs, c.After.Ref)
		}
		return refs
	}
	same(t, "by default", refs(Controllers{Default: "west"}), "[ west:near west:own]")
	same(t, "mapped", refs(Controllers{Mapped: map[string]string{"far": "maas"}}), "[maas:far  ]")
}
