package manifest

import (
	"os"
	"strings"
	"testing"
)

// The lines that follow these are line 3 and line 5.
const (
	inOffer    = "offers:\n- url: k8s:db.pg\n"
	inConsumer = inOffer + "  consumers:\n  - application: lxd:shop.till\n"
	inPattern  = inOffer + "  consumers:\n  - application: lxd:*.agent\n"
)

// refused specifies each message, from its line number on.
var refused = []struct{ summary, yaml, want string }{
	// Keys.
	{"a misspelt key", "ofers: []", `1: unknown key "ofers" in the top level: did you mean "offers"?`},
	{"the wrong letter case", "offers:\n- URL: k8s:db.pg", `2: unknown key "URL" in an offer: did you mean "url"?`},
	{"a plural", inOffer + "  grants: {bob: read}", `3: unknown key "grants" in an offer: did you mean "grant"?`},
	{"an underscore", inConsumer + "    consume_as: bob", `5: unknown key "consume_as" in a consumer: did you mean "consume-as"?`},
	{"a consumer's key in an offer", inConsumer + "  saas: ledger", `5: unknown key "saas" in an offer: it belongs in a consumer, so check the indentation`},
	{"an offer's key at the top", inOffer + "consumers: []", `3: unknown key "consumers" in the top level: it belongs in an offer`},
	{"a key that is both misspelt and misplaced", inOffer + "  endpoint: db", `3: unknown key "endpoint" in an offer: did you mean "endpoints"? ("endpoint" belongs in a consumer)`},
	{"a key like no other", inOffer + "  owner: bob", `3: unknown key "owner" in an offer: the keys are url, application, endpoints, grant, ignore, consumers and exclusive`},
	{"a key that only holds an anchor", "common: &c {saas: a}\noffers: []", `1: unknown key "common" in the top level: the keys are version and offers (put an anchor on its value's first use)`},
	{"a misspelt key in a merged mapping", inOffer + "  <<:\n    ignor: ingress", `4: unknown key "ignor" in an offer: did you mean "ignore"?`},
	{"a doubled key", inConsumer + "    saas: a\n    saas: a", `6: key "saas" is given twice in a consumer, first on line 5`},
	{"a forgotten dash", inOffer + "  url: k8s:db.redis", `3: key "url" is given twice in an offer, first on line 2: start each entry with "- "`},
	{"two files joined with no separator", inOffer + inOffer, `3: key "offers" is given twice in the top level, first on line 1: put "---" between two manifests`},
	{"a doubled user", inOffer + "  grant:\n    bob: admin\n    Bob@local: read", `5: user "Bob" is given twice in grant, first on line 4`},
	{"no offers key", "version: 1", `1: the top level needs the key "offers"`},
	{"no URL", "offers:\n- application: pg", `2: an offer needs the key "url"`},
	{"no application", inConsumer + "  - saas: ledger", `5: a consumer needs the key "application"`},

	// Values.
	{"a later version, whatever its keys", "relations2: []\nversion: 2", `2: cannot read a version 2 manifest: this juju-xrel reads version 1`},
	{"a version that is no number", "version: v1\noffers: []", `1: version must be 1`},
	{"an offer with no controller", "offers:\n- url: db.pg", `2: cannot read offer "db.pg": a manifest always names controller and model, as in controller:db.pg`},
	{"a consumer with no model", inOffer + "  consumers: till", `3: cannot read consumer "till": a manifest always names controller and model`},
	{"a space after the controller", inOffer + "  consumers:\n  - lxd: shop.till", `4: unknown key "lxd" in a consumer: the keys are application, endpoint, saas, via, consume-as, ignore, charm, except and allow-empty (controller:model.application has no space after the colon)`},
	{"a bare URL as an offer", "offers:\n- k8s:db.pg", `2: an offer is a mapping such as "url: controller:model.offer", not plain text`},
	{"consumers without dashes", inOffer + "  consumers:\n    lxd:a.till\n    lxd:b.till", `4: cannot read consumer "lxd:a.till lxd:b.till"`},
	{"an empty item", inOffer + "  consumers:\n  -\n  - lxd:shop.till", `4: a consumer has no value`},
	{"an empty value", inConsumer + "    saas:", `5: saas has no value`},
	{"null as a name", inOffer + "  application: null", `3: application has no value: if null is a name, write "null" in quotes`},
	{"a list for a single value", inConsumer + "    endpoint: [a, b]", `5: endpoint takes a single value, not a list`},
	{"a list in a list", inOffer + "  endpoints: [[a]]", `3: an item of endpoints takes a single value, not a list`},
	{"a list without brackets", inConsumer + "    via: 192.0.2.0/24, 198.51.100.0/24", `5: "192.0.2.0/24, 198.51.100.0/24" is not a CIDR such as 198.51.100.0/24 (a list needs brackets: [a, b])`},
	{"an address for a CIDR", inConsumer + "    via: 192.0.2.1", `5: "192.0.2.1" is not a CIDR: for this one address write 192.0.2.1/32`},
	{"a name in capitals", inOffer + "  application: PG", `3: "PG" is not a valid application name`},
	{"a level in capitals", inOffer + "  grant: {bob: Consume}", `3: "Consume" is not an access level: use read, consume or admin`},
	{"a grant as a list", inOffer + "  grant: [bob]", `3: grant is a mapping of user to level such as {bob: consume}, not a list`},
	{"a grant with no level", inOffer + "  grant: {bob}", `3: the level for bob has no value`},
	{"a grant with no space", inOffer + "  grant: {bob:consume}", `3: a grant is a user, a colon, a space and a level`},
	{"a check that cannot be ignored", inOffer + "  ignore: target", `3: check "target" is refused`},
	{"two values for one key", inConsumer + "    saas: a\n  - {application: 'lxd:shop.till', saas: b}", `6: consumer lxd:shop.till has two values for saas: "a" (m.yaml:4) and "b" (m.yaml:6)`},
	{"a value far too long", inOffer + "  application: " + strings.Repeat("a", 513), `3: application is longer than 512 bytes`},

	// Fleets.
	{"a pattern without quotes", inOffer + "  consumers:\n  - *:*.agent", `4: cannot read the YAML: a pattern that starts with * needs quotes`},
	{"a pattern without a controller", inOffer + "  consumers: '*.agent'", `3: cannot read consumer "*.agent": a manifest always names controller and model`},
	{"a pattern without an application", inOffer + "  consumers: east:*", `3: cannot read pattern "east:*": it names no application`},
	{"a * for an owner", inOffer + "  consumers: east:*/shop.agent", `3: cannot read pattern "east:*/shop.agent": an owner takes no *`},
	{"a * for an endpoint", inOffer + "  consumers: east:shop.agent:*", `3: cannot read pattern "east:shop.agent:*": an endpoint takes no *`},
	{"another wildcard", inOffer + "  consumers: east:prod-?*.agent", `3: cannot read pattern "east:prod-?*.agent": "prod-?*" can match no name`},
	{"a * in an offer", "offers:\n- url: k8s:*.pg", `2: cannot read offer "k8s:*.pg"`},
	{"a charm with no pattern", inConsumer + "    charm: till", `5: charm goes only with a pattern, and lxd:shop.till has no *`},
	{"a charm's URL", inPattern + "    charm: ch:agent", `5: "ch:agent" is not a charm's name`},
	{"an exception with no application", inPattern + "    except: lxd:shop", `5: cannot read "lxd:shop" in except: write controller:model.application`},
	{"an exception with an endpoint", inPattern + "    except: lxd:shop.agent:logs", `5: cannot read "lxd:shop.agent:logs" in except: it leaves out whole applications`},
	{"a word for true", inPattern + "    allow-empty: maybe", `5: allow-empty takes true or false, not "maybe"`},
	{"exclusive as a switch", inOffer + "  exclusive: true", `3: exclusive takes [consumers], [grants] or [consumers, grants], not "true"`},
	{"two values for exclusive", inOffer + "  exclusive: grants\n- url: k8s:db.pg\n  exclusive: []", `5: offer k8s:db.pg has two values for exclusive: "[grants]" (m.yaml:3) and "[]" (m.yaml:5)`},

	// YAML.
	{"an empty file", "", `1: the manifest is empty`},
	{"only comments", "# offers:\n---\n", `1: the manifest is empty`},
	{"a tab before a key", inOffer + "→application: pg", `3: cannot read the YAML: a tab is used for indentation`},
	{"a tab before a dash", "offers:\n→- url: k8s:db.pg", `2: cannot read the YAML: a tab is used for indentation`},
	{"a tab after spaces", inConsumer + "  →saas: a", `5: cannot read the YAML: a tab is used for indentation`},
	{"a key indented too little", inConsumer + "    saas: a\n   via: []\n    ignore: []", `6: cannot read the YAML: did not find expected key: check the indentation`},
	{"a key indented too much", inOffer + "    application: pg", `3: cannot read the YAML: a key is not allowed here`},
	{"a forgotten colon", inOffer + "  consumers\n  - lxd:shop.till\n", `3: cannot read the YAML: could not find expected ':'`},
	{"an open quote", inOffer + "  application: 'pg\n  endpoints: db\n", `3: cannot read the YAML: a quotation mark is not closed`},
	{"an open bracket", inOffer + "  endpoints: [a, b\n  application: pg\n", `3: cannot read the YAML: did not find expected ',' or ']'`},
	{"a mistake in a later document", inOffer + "---\n" + inOffer + " saas: [", `6: cannot read the YAML:`},
	{"a merge conflict", inOffer + "<<<<<<< HEAD\n  application: a\n=======\n  application: b\n>>>>>>> main\n", `3: cannot read the YAML: a merge conflict is unresolved`},
	{"a comment as in JavaScript", "// shop\n{\n  \"offers\": []\n}", `1: cannot read the YAML: a comment starts with #`},
	{"an open quote before another document", inOffer + "  application: 'pg\n---\n", `3: cannot read the YAML: a quotation mark is not closed`},
	{"an unfilled template", inOffer + "  grant: {{ users }}", `3: a key must be a name, not a mapping: is a {{template}} unfilled?`},
	{"an alias with no anchor", inOffer + "  consumers: *all", `3: cannot read the YAML: an alias (*) has no matching anchor (&) above it`},
	{"a tab that is not at fault", "{\n→\"offers\": \"\\q\"}", `2: cannot read the YAML: found unknown escape character`},
	{"a tag", inOffer + "  consumers: !include all.yaml", `3: cannot read a YAML tag (!)`},
	{"a tag's directive", "%TAG !a! b\n---\n" + inOffer, `1: cannot read a YAML tag: remove the %TAG directive`},
	{"a list tagged as nothing", inOffer + "  consumers: !!null lxd:shop.till", `3: cannot read a YAML tag (!)`},
	{"a document tagged as nothing", inOffer + "--- !!null offers", `3: this is not a manifest`},
	{"two merge keys", inOffer + "  <<: {}\n  <<: {}", `4: the merge key (<<) is given twice`},
	{"a merge of text", inOffer + "  <<: defaults", `3: a merge key (<<) takes a mapping or a list of mappings, not plain text`},
	{"a mapping that merges itself", "offers:\n- &a {<<: *a}", `2: a mapping merges itself`},
	{"a list that holds itself", "offers: &a [*a]", `1: an offer is a mapping`},

	// Text that is not what it seems.
	{"typographic quotes", inOffer + "  application: “pg”", `3: "“pg”" is not a valid application name: use lower-case letters, digits and hyphens, starting with a letter and with a letter after each hyphen (the line holds a typographic quote or dash: retype it)`},
	{"non-breaking spaces", inOffer + "\u00a0\u00a0application: pg", `3: unknown key "\u00a0\u00a0application" in the top level: the keys are version and offers (the line holds a non-breaking or invisible space: retype it)`},
	{"a non-breaking space after a key", "version:\u00a01\noffers: []", `1: cannot read the YAML: a key's colon needs a plain space after it (the line holds a non-breaking`},
	{"a Markdown fence", "```yaml\n" + inOffer + "```", `1: cannot read the YAML: remove the Markdown fence`},
	{"a break that only YAML sees", inOffer + "  # note\u2028  grant: {eve: admin}", `3: remove the control character U+2028`},
	{"terminal colours", "\x1b[32moffers\x1b[0m: []", `1: remove the control character U+001B`},
	{"Latin-1 in a value", "offers:\n- url: b\xfccher:db.pg", `2: url is not valid text: save the file as UTF-8`},
	{"a binary file", "\x7fELF\x02\x01\x01\x00", `1: remove the control character U+007F`},
	{"a zero byte", inOffer + "\x00", `3: this is not a text file`},

	// Other files.
	{"a bundle", "bundle: kubernetes\napplications:\n  pg: {charm: postgresql-k8s, offers: {pg: {}}}", `1: this looks like a Juju bundle, not a manifest`},
	{"an overlay after a manifest", inOffer + "---\nsaas:\n  pg: {url: admin/db.pg}", `4: this looks like a Juju bundle`},
	{"juju status", "model: {name: db}\napplications: {}\noffers: {}", `1: this looks like the output of 'juju status'`},
	{"the client store", "controllers: {}", `1: this looks like a file of Juju's client store`},
	{"a charm", "name: pg\nprovides: {}", `1: this looks like a charm's metadata`},
	{"a Kubernetes object", "apiVersion: v1\nkind: Pod", `1: this looks like a Kubernetes file`},
	{"a bare list", "- url: k8s:db.pg", `1: this is not a manifest: it holds a list where "offers:" should be`},
}

func TestRefused(t *testing.T) {
	for _, test := range refused {
		t.Run(test.summary, func(t *testing.T) {
			request, err := parse(dedent(test.yaml))
			wantError(t, request, err, "m.yaml:"+test.want)
		})
	}
}

func TestAMessageDoesNotRepeatASecret(t *testing.T) {
	for _, text := range []string{
		"hunter2",
		"hunter2: x",
		"password: *hunter2",
		"password: !hunter2",
		"controllers:\n  lxd: {password: hunter2}",
		inOffer + "  password: hunter2",
		"offers:\n- url: postgresql://bob:hunter2@db.example.test/shop",
	} {
		if _, err := parse(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestAFileThatCannotBeRead(t *testing.T) {
	dir, err := os.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	request, err := Parse("a\nb", dir, someChecks)
	wantError(t, request, err, `a\nb: cannot read the manifest: `)
}
