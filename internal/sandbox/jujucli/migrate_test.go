package jujucli_test

import (
	"fmt"
	"strings"
	"testing"
)

// migration describes a source "old", a target "new" and a third controller, whose model shop consumes old's db.
type migration struct {
	from, to string
	// These add keys to the scenario, the target, the offering model and its offer.
	top, target, db, offer string
}

func (m migration) open(t *testing.T) *terminal {
	t.Helper()
	return open(t, fmt.Sprintf(`%s
controllers:
  old:
    version: %s
    models:
      db: {applications: {ledger-db: , backend: }, offers: {ledger: {application: ledger-db, endpoints: [database], %s},
        web: "backend:website"}, %s}
      site:
        applications: {frontend: , till: }
        saas: {web: "old:db.web", ledger: "old:db.ledger"}
        relations: [frontend web, till ledger]
      idle: {saas: {web: "old:db.web"}}
      plain:
  new: {version: %s, %s}
  third:
    version: 3.6.14
    models: {shop: {applications: {till: }, saas: {ledger: "old:db.ledger"}, relations: [till ledger]}}
`, m.top, m.from, m.offer, m.db, m.to, m.target))
}

// holds checks the true state for each piece of text, or for the lack of one that starts with "!".
func (term *terminal) holds(pieces ...string) {
	term.t.Helper()
	state := term.sb.State().String()
	for _, piece := range pieces {
		if text, negated := strings.CutPrefix(piece, "!"); strings.Contains(state, text) == negated {
			term.t.Errorf("want %q in\n%s", piece, state)
		}
	}
}

func TestMigrationsThatAreRefused(t *testing.T) {
	t.Parallel()
	for want, m := range map[string]migration{
		"higher version":        {from: "3.6.14", to: "3.6.9"},
		"at least version 2.9":  {from: "2.9.42", to: "3.6.14"},
		"required facades":      {from: "3.6.10", to: "4.0.14"},
		"is not implemented":    {from: "4.0.11", to: "4.0.14"},
		"Juju 4.1 or later":     {from: "4.0.12", to: "4.0.14"},
		"remove fan-config":     {from: "3.6.14", to: "4.0.14", db: "config: {fan-config: 10.0.0.0/16=252.0.0.0/8}"},
		"not found on target":   {from: "3.6.14", to: "4.0.14", target: "cloud: maas"},
		"- bob":                 {from: "3.6.14", to: "3.6.14", db: "access: {bob: read}"},
		`named "db" already`:    {from: "3.6.14", to: "3.6.14", target: "models: {db: }"},
		"connect to target":     {from: "3.6.14", to: "3.6.14", target: "addresses: [new-0]"},
		"permission denied":     {from: "3.6.14", to: "3.6.14", target: "client: {user: bob}"},
		"source prechecks fail": {from: "3.6.14", to: "3.6.14", db: "dying: true"},
	} {
		term := m.open(t)
		term.run(1, "migrate old:db new", want)
		term.holds("old:admin/db offer")
	}
	term := migration{from: "3.6.14", to: "3.6.14"}.open(t)
	term.run(1, "migrate old:controller new", "can't be migrated")
	term.sb.FailHook("old:db.backend", "update-status")
	term.run(1, "migrate old:db new", `unit backend/0 not idle or executing \(error\)`)
}

func TestMigrationsThatAbort(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		migration
		model, want string
	}{
		{migration{from: "3.1.10", to: "3.6.12"}, "db", "not a valid applicationoffer tag"},
		{migration{from: "3.6.14", to: "3.6.14", target: "cloud: maas"}, "plain", `cloud "lxd" not found`},
		{migration{from: "3.6.14", to: "4.0.14", offer: "grant: {bob: read}"}, "db", `"bob": user not found`},
		{migration{from: "3.6.14", to: "4.0.14"}, "db", "importing relations"},
		{migration{from: "3.6.14", to: "4.0.15"}, "db", "activation failed"},
		{migration{from: "3.6.14", to: "4.0.15"}, "idle", "no application UUID"},
	} {
		term := test.open(t)
		term.run(0, "migrate old:"+test.model+" new", "Migration started")
		term.run(0, "show-model old:"+test.model, "aborted", strings.ReplaceAll(test.want, " ", `\s+`))
		term.run(1, "show-model new:"+test.model, "not found")
	}
}

func TestAnOfferWithNoGrantAbortsUntilItHasOne(t *testing.T) {
	term := migration{from: "3.5.3", to: "3.6.13"}.open(t)
	term.run(0, "revoke -c old everyone@external read db.web")
	term.run(0, "revoke -c old admin read db.web")
	term.run(0, "migrate old:db new")
	term.run(0, "show-model old:db", `acl:\s+expected\s+map`)
	term.run(0, "grant -c old everyone@external read db.web")
	term.run(0, "migrate old:db new")
	term.run(0, "show-model new:db", "!aborted")
}

func TestConsumersFollowTheRedirect(t *testing.T) {
	term := migration{from: "3.6.29", to: "3.6.29"}.open(t)
	term.run(0, "migrate old:db new")
	term.run(1, "status -m old:db", `migrated to controller "new"`)
	term.run(0, "status -m third:shop", "^ledger +active +old:admin/db.ledger$")
	term.holds("third record new", "old record new", "new:admin/db offer ledger connection third:admin/shop", "!fault")
	term.sb.SetDown("old", true)
	term.holds("third:admin/shop saas ledger old:admin/db.ledger database admin active")
}

func TestAConsumerThatCannotReachTheTargetKeepsItsRecord(t *testing.T) {
	term := migration{from: "3.6.14", to: "3.6.14"}.open(t)
	term.sb.Cut("third", "new")
	term.run(0, "migrate old:db new")
	term.holds("!third record new", "cannot connect to external controller")
	term.run(0, "consume -m third:shop new:db.ledger")
	term.holds("expected 1 controller with model")
}

func TestWhatMigrationsLose(t *testing.T) {
	t.Parallel()
	term := migration{from: "3.6.14", to: "3.6.14"}.open(t)
	term.run(0, "migrate old:db new")
	term.holds("!connection", "!fault")
	term.sb.Cut("third", "new")
	term.sb.Mend("third", "new")
	term.holds("connection third:admin/shop")
	term.run(0, "migrate old:site new")
	term.run(0, "remove-saas -m new:site web")
	term.holds("new:admin/site saas web")
	term.run(0, "remove-saas -m new:site web --force")
	term.holds("!new:admin/site saas web")

	for from, want := range map[string]string{"3.6.23": "external controller with model", "3.6.24": "!fault"} {
		term = migration{from: from, to: "3.6.24"}.open(t)
		term.run(0, "migrate old:site new")
		term.holds(want)
	}

	term = migration{from: "3.6.28", to: "4.0.16"}.open(t)
	term.run(0, "migrate old:site new")
	term.holds("new:admin/site saas ledger", "!new:admin/site saas web")
	term.run(0, "migrate old:db new")
	term.holds("lost the relation's data")

	term = migration{from: "3.6.28", to: "4.1.0"}.open(t)
	term.run(0, "consume -m old:idle old:db.web again")
	term.run(0, "migrate old:idle new")
	term.holds("new:admin/idle saas again", "!new:admin/idle saas web")
	term.run(0, "migrate old:db new")
	term.holds("creating remote secret client: redirection")
}

func TestOlderReleasesMigrateOnADryRun(t *testing.T) {
	for from, want := range map[string]string{"3.6.12": "exporting model", "3.6.13": "!exporting model"} {
		term := migration{from: from, to: "3.6.14", top: "delays: {migration: 1h}"}.open(t)
		term.run(0, "migrate old:plain new --dry-run")
		term.run(0, "show-model old:plain", want)
	}
}

func TestAddingTheModelsCloudToTheTarget(t *testing.T) {
	term := open(t, `controllers: {old: {models: {db: , pods: {cloud: k8s}, micro: {cloud: microk8s}}}, new: {cloud: maas}}`)
	term.run(1, "add-cloud -c new lxd", "not whitelisted")
	term.run(0, "add-cloud -c new lxd --force")
	term.run(0, "add-k8s -c new k8s")
	term.run(1, "add-k8s -c new microk8s", "built-in cloud")
	for _, model := range []string{"db", "pods"} {
		term.run(0, "migrate old:"+model+" new")
		term.run(0, "show-model new:"+model)
	}
}
