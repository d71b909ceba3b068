//go:build interop

package interop

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"juju-xrel/internal/sandbox"
)

const (
	cookieScenario = `
controllers:
  north:
    version: %[1]s
    users: {%[2]s: superuser}
    client: {user: %[2]s, login: cookie}
    models: {db: {access: {%[2]s: admin}, applications: {postgresql: }}}
  south: {version: %[1]s, models: {bench: {applications: {sysbench: }}}}
`
	cookieRequest = " north:admin/db.postgresql:database south:bench.sysbench"

	// rootKey is the secret with which the controller signs its macaroons.
	rootKey = "the root key of north"
)

// jarOf names a controller's jar and the host that Juju files its cookies under, when it has no public name.
func jarOf(sb *sandbox.Sandbox, controller string) question {
	return question{Jar: filepath.Join(sb.StoreDir(), "cookies", controller+".json"), Host: sb.Contact(controller).UUID}
}

// logIn has Juju's libraries add a login to a jar, and write the whole file anew.
func logIn(t *testing.T, libraries jujuLibraries, jar question, user, key string) {
	t.Helper()
	jar.User, jar.RootKey = user, key
	must(t, libraries.ask("login", jar, nil))
}

// guardWithBakery refuses each login to north that the bakery does not take for that user's, and counts the rest.
// The sandbox verifies no signature, so behind this guard it is satisfied by its own cookie, which stays in the jar.
func guardWithBakery(sb *sandbox.Sandbox, libraries jujuLibraries, user string) *atomic.Int32 {
	var admitted atomic.Int32
	sb.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Controller != "north" || call.Name() != "Admin.Login" {
			return sandbox.Fault{}
		}
		var named string
		err := libraries.ask("authenticate", question{RootKey: rootKey, Login: call.Params}, &named)
		if err != nil || named != user {
			return sandbox.CallError("unauthorized access", "invalid entity name or password")
		}
		admitted.Add(1)
		return sandbox.Fault{}
	})
	return &admitted
}

func testCookieLogin(t *testing.T, libraries jujuLibraries) {
	for _, release := range releases {
		for _, user := range []string{"bob", "ann@example.test"} {
			t.Run(release+" "+user, func(t *testing.T) {
				t.Parallel()
				sb := start(t, fmt.Sprintf(cookieScenario, release, user), sandbox.Options{})
				jar := jarOf(sb, "north")
				logIn(t, libraries, jar, user, rootKey)
				before, err := os.ReadFile(jar.Jar)
				must(t, err)
				admitted := guardWithBakery(sb, libraries, user)

				xrel(t, sb.Env(), 0, "apply -y"+cookieRequest).wantConfirmed(t)
				if admitted.Load() == 0 {
					t.Error("the bakery judged no login")
				}
				after, err := os.ReadFile(jar.Jar)
				must(t, err)
				if !bytes.Equal(before, after) {
					t.Error("the jar was changed")
				}
			})
		}
	}
}

func testCookiesThatAreSent(t *testing.T, libraries jujuLibraries) {
	const behindJAAS = `
jaas: {jimm: {controllers: [north], hostname: jaas.example.test, redirects: true}}
controllers: {north: {models: {db: {applications: {postgresql: }}}}}`
	for _, c := range []struct{ summary, scenario, controller, publicName string }{
		{"under the controller's UUID", fmt.Sprintf(cookieScenario, "3.6", "bob"), "north", ""},
		{"under a public name", behindJAAS, "jimm", "jaas.example.test"},
	} {
		t.Run(c.summary, func(t *testing.T) {
			sb := start(t, c.scenario, sandbox.Options{})
			jar := jarOf(sb, c.controller)
			if c.publicName != "" {
				jar.Host = c.publicName
			}
			logIn(t, libraries, jar, "bob", rootKey)
			logIn(t, libraries, jar, "bob", "an earlier root key")
			logIn(t, libraries, question{Jar: jar.Jar, Host: "identity.example.test"}, "bob", "another service's key")
			var theirs []json.RawMessage
			must(t, libraries.ask("macaroons", jar, &theirs))
			if len(theirs) != 3 {
				t.Fatalf("Juju's jar gives %d logins, want the sandbox's and two of the bakery's", len(theirs))
			}

			xrel(t, sb.Env(), 0, "status -c "+c.controller)
			calls := sb.Calls()
			first := slices.IndexFunc(calls, func(call sandbox.Call) bool { return call.Name() == "Admin.Login" })
			var sent struct{ Macaroons []json.RawMessage }
			must(t, json.Unmarshal(calls[first].Params, &sent))
			if !slices.Equal(canonical(t, sent.Macaroons), canonical(t, theirs)) {
				t.Errorf("the %d logins that were sent are not the %d that Juju sends", len(sent.Macaroons), len(theirs))
			}
		})
	}
}

// canonical sorts JSON values, and the keys within them.
func canonical(t *testing.T, values []json.RawMessage) []string {
	t.Helper()
	var texts []string
	for _, value := range values {
		var decoded any
		must(t, json.Unmarshal(value, &decoded))
		texts = append(texts, fmt.Sprint(decoded))
	}
	slices.Sort(texts)
	return texts
}

func testRefusedCookies(t *testing.T, libraries jujuLibraries) {
	for summary, spoil := range map[string]func(*testing.T, question){
		"signed with another key": func(t *testing.T, jar question) { logIn(t, libraries, jar, "bob", "another key") },
		"another user's":          func(t *testing.T, jar question) { logIn(t, libraries, jar, "carol", rootKey) },
		"after juju logout": func(t *testing.T, jar question) {
			logIn(t, libraries, jar, "bob", rootKey)
			must(t, libraries.ask("logout", jar, nil))
		},
	} {
		t.Run(summary, func(t *testing.T) {
			sb := start(t, fmt.Sprintf(cookieScenario, "3.6", "bob"), sandbox.Options{})
			spoil(t, jarOf(sb, "north"))
			guardWithBakery(sb, libraries, "bob")
			if out := xrel(t, sb.Env(), 1, "plan"+cookieRequest); !strings.Contains(out.all, "juju login -c north") {
				t.Errorf("want advice to log in, in\n%s", out.all)
			}
		})
	}
}
