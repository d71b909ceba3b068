package jujucli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/jujucli"
	"juju-xrel/internal/sandbox/schema/schematest"
)

const twoControllers = `
current: south:shop
controllers:
  north: {version: "%s", users: {bob: login}, models: {db: {applications: {ledger-db: }}}}
  south: {version: "%[1]s", models: {shop: {applications: {till: }}}}
`

// terminal runs commands against a sandbox, as someone at a shell would.
type terminal struct {
	t   *testing.T
	sb  *sandbox.Sandbox
	env map[string]string
	// typed is the standard input of each command.
	typed string
}

func open(t *testing.T, scenario string) *terminal {
	t.Helper()
	parsed, err := sandbox.ParseScenario([]byte(scenario))
	if err != nil {
		t.Fatal(err)
	}
	sb, err := sandbox.Start(parsed, sandbox.Options{StoreDir: t.TempDir(), SchemaDir: schematest.Dir(t)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for _, violation := range sb.Violations() {
			t.Error(violation)
		}
		sb.Close()
	})
	term := &terminal{t: t, sb: sb, env: map[string]string{}}
	for _, pair := range sb.Env() {
		name, value, _ := strings.Cut(pair, "=")
		if !strings.EqualFold(name, "https_proxy") { // The sandbox's dialler takes its place.
			term.env[name] = value
		}
	}
	return term
}

// run checks a command's exit code, and that its output matches each pattern, or
// does not match one that starts with "!".
func (term *terminal) run(wantCode int, line string, patterns ...string) {
	term.t.Helper()
	var out strings.Builder
	code := jujucli.Run(term.t.Context(), jujucli.Env{
		Getenv: func(name string) string { return term.env[name] },
		Dial:   term.sb.Dial, Roots: term.sb.SystemRoots(),
		Stdin: strings.NewReader(term.typed), Stdout: &out, Stderr: &out,
	}, strings.Fields(line))
	if code != wantCode {
		term.t.Fatalf("juju %s: exit %d, want %d\n%s", line, code, wantCode, &out)
	}
	for _, pattern := range patterns {
		expr, negated := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile("(?m)"+expr).MatchString(out.String()) == negated {
			term.t.Errorf("juju %s: want %#q in\n%s", line, pattern, &out)
		}
	}
	for _, secret := range term.sb.Secrets() {
		if strings.Contains(out.String(), secret) {
			term.t.Errorf("juju %s printed a secret", line)
		}
	}
}

func eachRelease(t *testing.T, test func(term *terminal, release string)) {
	for _, release := range []string{"2.9", "3.1", "3.4", "3.6", "4.0"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			test(open(t, fmt.Sprintf(twoControllers, release)), release)
		})
	}
}

func TestARelationFromOfferToRemoval(t *testing.T) {
	eachRelease(t, func(term *terminal, release string) {
		term.run(0, "offer -c north db.ledger-db:database ledger", `available at "admin/db.ledger"`)
		term.run(0, "grant -c north bob consume db.ledger")
		term.run(1, "grant -c north bob read db.ledger", "access or greater")
		term.run(0, "revoke -c north bob consume db.ledger")
		term.run(0, "grant -c north bob consume db.ledger")
		term.run(0, "consume north:db.ledger books", "Added north:admin/db.ledger as books")
		if release == "2.9" {
			term.run(2, "relate till books --via 198.51.100.0/24", "--via option can only be used")
			term.run(0, "model-config egress-subnets=198.51.100.0/24")
			term.run(0, "add-relation till books")
		} else {
			term.run(0, "integrate till books --via 198.51.100.0/24")
		}
		term.run(0, "status --relations", `^books +active +north:admin/db.ledger$`, `till:db books:database +postgresql_client +joined`)
		term.run(0, "status -m north:db", `^ledger +ledger-db +1/1$`, "!^Relation")
		term.run(0, "offers -m north:db", `^ledger +admin +0 +joined +database +198.51.100.0/24$`)

		term.run(0, "suspend-relation -m north:db 0 --message audit")
		term.run(0, "status --relations", "suspended")
		term.run(0, "resume-relation -m north:db 0")
		term.run(0, "status --relations", "joined")

		term.run(1, "remove-offer north:admin/db.ledger", "cannot delete")
		term.run(0, "remove-relation till books")
		term.run(0, "remove-saas books")
		term.run(0, "remove-offer north:admin/db.ledger")
		term.run(0, "status --relations", "!books")
		term.run(0, "offers -m north:db", "!ledger")
	})
}

func TestSettings(t *testing.T) {
	eachRelease(t, func(term *terminal, _ string) {
		term.run(0, "model-config egress-subnets=203.0.113.0/24", "!WARNING")
		term.run(0, "model-config egress-subnets", `^203.0.113.0/24$`)
		term.run(0, "model-config --reset egress-subnets")
		term.run(0, "model-config", "^egress-subnets$")
		term.run(1, "model-config no-such-key", "not found")
		term.run(0, "controller-config -c north public-dns-address=north.example.test:17070")
		term.run(0, "controller-config -c north public-dns-address", "^north.example.test:17070$")

		term.run(0, "offer -c north db.ledger-db:database")
		term.run(0, "disable-command all frozen for the audit")
		term.run(1, "relate till north:admin/db.ledger-db", "frozen for the audit")
		term.run(0, "disabled-commands", "^all +frozen for the audit$")
		term.run(0, "enable-command all")
		term.run(0, "disabled-commands", "No commands")
		term.run(0, "set-firewall-rule -m north:db juju-application-offer --whitelist 10.0.0.0/8")
		term.run(0, "relate till north:admin/db.ledger-db --via 198.51.100.0/24")
		term.run(0, "status --relations", "not in firewall whitelist")
	})
}

func TestUsersAndAccess(t *testing.T) {
	term := open(t, fmt.Sprintf(twoControllers, "3.6"))
	term.run(1, "grant carol read shop", "carol")
	term.run(0, "add-user carol", `User "carol" added`)
	term.run(0, "grant carol write shop")
	term.run(1, "grant carol read shop", "or greater")
	term.run(0, "grant carol superuser")
	term.run(1, "grant carol superuser", "or greater")
}

// The speed of juju-xrel is measured against these calls, so there must be none to spare.
func TestTheFourCommandsMakeOnlyJujusCalls(t *testing.T) {
	term := open(t, fmt.Sprintf(twoControllers, "3.6"))
	term.run(0, "offer -c north db.ledger-db:database")
	term.run(0, "grant -c north bob consume db.ledger-db")
	term.run(0, "consume north:admin/db.ledger-db")
	term.run(0, "integrate till ledger-db")
	var got []string
	for _, call := range term.sb.Calls() {
		got = append(got, call.Controller+" "+call.Method)
	}
	want := []string{
		"north Login", "north Offer", "north Login", "north ModifyOfferAccess",
		"north Login", "north GetConsumeDetails", "south Login", "south Consume", "south Login", "south AddRelation",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestWaysIn(t *testing.T) {
	const model = "models: {web: {applications: {backend: }}}"
	controller := func(keys string) string { return "controllers: {c: {" + keys + ", " + model + "}}" }
	jaas := func(client string) string {
		return "controllers: {backing: {" + model + "}}\njaas: {c: {controllers: [backing], client: {" + client + "}}}"
	}
	for _, tc := range []struct {
		summary, scenario string
		code              int
		want              string
	}{
		{"a tunnel", controller("cloud: microk8s"), 0, "^backend/0"},
		{"a tunnel with a bad token", controller("cloud: microk8s, client: {tunnel: bad-token}"), 1, "401 Unauthorized"},
		{"a tunnel with no pod", controller("cloud: microk8s, client: {tunnel: no-pod}"), 1, "no pods for service"},
		{"one live address of three", controller("addresses: [{value: 192.0.2.1, laptop: silent}, {value: 192.0.2.2, laptop: refused}, 192.0.2.3]"), 0, "^backend/0"},
		{"the wrong CA", controller("client: {wrong-ca: true}"), 1, "certificate"},
		{"a wrong password", controller("client: {credential: wrong}"), 1, "invalid entity name or password"},
		{"a cookie", controller("client: {login: cookie}"), 0, "^backend/0"},
		{"an expired cookie", controller("client: {login: cookie, credential: expired}"), 1, "expired"},
		{"no login", controller("client: {login: none}"), 1, "not logged in"},
		{"a model that is not cached", controller("client: {missing-models: [web]}"), 0, "^backend/0"},
		{"a model that is not cached, on 4.0", controller(`version: "4.0", client: {missing-models: [web]}`), 0, "^backend/0"},
		{"a JAAS token", jaas("login: token"), 0, "^backend/0"},
		{"a JAAS token from 3.5", jaas("login: old-token"), 0, "^backend/0"},
		{"JAAS client credentials", jaas("login: client-credentials"), 0, "^backend/0"},
	} {
		t.Run(tc.summary, func(t *testing.T) {
			t.Parallel()
			open(t, tc.scenario).run(tc.code, "status -m c:web", tc.want)
		})
	}
}

func TestSwitch(t *testing.T) {
	term := open(t, fmt.Sprintf(twoControllers, "3.6"))
	term.run(0, "switch north", "^south:admin/shop -> north:admin/db$")
	term.run(0, "offer ledger-db:database", "admin/db.ledger-db")
	term.run(1, "switch south:absent", "not found")
	term.run(0, "switch south:controller")
	term.run(0, "switch", "^south:admin/controller$")
	term.env["JUJU_MODEL"] = "north:db"
	term.run(0, "status", "^ledger-db/0")
	term.run(1, "switch south", "JUJU_MODEL is overriding")
	term.env["JUJU_CONTROLLER"] = "south"
	term.run(1, "status", "conflicts")
}

func TestForcedRemovalAsksFirst(t *testing.T) {
	term := open(t, fmt.Sprintf(twoControllers, "3.6"))
	term.run(0, "offer -c north db.ledger-db:database")
	term.run(0, "relate till north:admin/db.ledger-db")
	term.run(1, "remove-offer -c north ledger-db --force", "aborted")
	term.run(0, "offers -m north:db", "ledger-db")
	term.typed = "y\n"
	term.run(0, "remove-offer -c north ledger-db --force")
	term.run(0, "offers -m north:db", "!ledger-db")
}

// A fix that juju-xrel prints must fail here if it would fail in Juju.
func TestMistakesAreFoundBeforeConnecting(t *testing.T) {
	term := open(t, fmt.Sprintf(twoControllers, "3.6"))
	term.run(2, "offer -m north:db ledger-db:database", "not defined: -m")
	term.run(2, "consume -c south north:db.ledger", "not defined: -c")
	term.run(1, "offer -c north a.b/db.ledger-db:database", "not valid")
	term.run(1, "offer -c north db.ledger-db", "endpoints must conform")
	term.run(1, "consume north:admin/db.ledger:database", "shouldn't include endpoint")
	term.run(2, "consume north:db.ledger books-2", "invalid application name")
	term.run(2, "integrate till books --via 0.0.0.0/0", "not allowed")
	term.run(2, "integrate till books --via 10.0.0.1", "invalid CIDR")
	term.run(2, "integrate till", "too few arguments")
	term.run(2, "grant bob consume shop", `"consume" model access not valid`)
	term.run(2, "remove-relation till", `relation ID "till" not valid`)
	term.run(1, "remove-saas books --no-wait", "requires --force")
	term.run(1, "status -m west:shop", "controller west not found")
	term.run(2, "no-such-command", "not a juju command")
	term.run(2, "grant bob write south:admin/shop.x.y", "not valid")
	term.run(2, "grant bob write south:shop", "not valid")
	term.run(2, "enable-user bob carol", "unrecognized args")
	term.run(2, "grant-cloud bob consume lxd", "cloud access not valid")
	term.run(2, "show-model -m shop", "not defined: -m")
	term.run(2, "show-controller -c north", "not defined: -c")
	term.run(2, "model-config a b", "multiple keys")
	term.run(2, "model-config a b=c", "simultaneously")
	term.run(2, "model-config a=b --reset a", "cannot set and reset")
	term.run(2, "model-config --reset a=b", "--reset accepts")
	term.run(2, "resolved till", "unit name")
	term.run(2, "resolved --all till/0", "not supported")
	term.run(2, "exec -- hostname", "must specify a target")
	term.run(2, "exec --unit till -- hostname", "not valid")
	term.run(2, "add-secret-backend safe vault", "config file or key values")
	term.run(2, "debug-log --tail --no-tail", "not valid")
	term.run(1, "debug-log --replay", "for ever")
	term.run(1, "update-k8s microk8s -c north -f clouds.yaml", "built-in cloud")
	term.run(0, "help", "juju integrate")
	term.run(0, "help offer", `^Usage: juju offer \[-c`)
	if calls := term.sb.Calls(); len(calls) > 0 {
		t.Errorf("%d calls were made", len(calls))
	}
}

func TestPlugins(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the plugin is a shell script")
	}
	term := open(t, fmt.Sprintf(twoControllers, "3.6"))
	term.env["PATH"] = t.TempDir()
	const plugin = "#!/bin/sh\nread -r answer\necho \"[$*] [$JUJU_MODEL] [$JUJU_CONTROLLER] [$answer]\"\nexit 3\n"
	if err := os.WriteFile(filepath.Join(term.env["PATH"], "juju-echo"), []byte(plugin), 0o700); err != nil {
		t.Fatal(err)
	}
	term.typed = "yes\n"
	exactly := func(line string) string { return `\A` + regexp.QuoteMeta(line) + `\n\z` }
	term.run(3, "--debug echo plan -m shop -c south", exactly("[plan -m shop -c south] [shop] [south] [yes]"))
	term.run(3, "echo --model=shop", exactly("[--model=shop] [] [] [yes]"))
	term.run(3, "help echo plan", exactly("[--help plan] [] [] [yes]"))
	term.run(1, "echo -c", "needs an argument")
}
