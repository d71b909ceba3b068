package clients_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
)

func lone(settings string) string {
	return fmt.Sprintf("controllers: {north: {models: {shop: {access: {bob: read, eve@example.test: read}}}, %s}}", settings)
}

func TestLogins(t *testing.T) {
	for client, refusal := range map[string]string{
		"user: bob": "",
		"user: bob, login: cookie, registered: true":    "",
		"user: eve@example.test, login: cookie":         "",
		"user: bob, credential: wrong":                  "the password of bob was refused",
		"user: bob, login: cookie, credential: expired": "the login has expired",
		"user: bob, login: cookie, credential: wrong":   "the login has expired",
		"login: none": "you are not logged in",
	} {
		for _, release := range []string{"2.9", "4.0"} {
			t.Run(release+" "+client, func(t *testing.T) {
				r := start(t, lone(fmt.Sprintf("version: %q, client: {%s}", release, client)))
				_, modelErr := r.model("north:admin/shop").Status(t.Context())
				login, err := r.pool.Controller("north").Login(t.Context())
				if refusal == "" {
					r.ok(err, modelErr)
					r.equal([]any{login.User, login.Superuser}, []any{r.Contact("north").User, false})
					return
				}
				r.fails(err, state.LoginRefused, `cannot log in to controller "north": `+refusal+": run juju login -c north")
				r.equal(modelErr, err)
				r.ResetCalls()
				r.equal([]any{errOf(r.pool.Controller("north").Models(t.Context())), len(r.Calls())}, []any{err, 0})
			})
		}
	}
}

const jaas = `
controllers:
  east: {version: "3.6", models: {db: {applications: {ledger-db: }, offers: {ledger: "ledger-db:database"}}}}
  west: {version: "%s", models: {shop: {applications: {ledger-db: }, offers: {spare: "ledger-db:database"}}}}
jaas:
  hub: {controllers: [east, west], %s}
`

func TestJAAS(t *testing.T) {
	for settings, refusal := range map[string]string{
		"client: {login: token}":                                 "",
		"client: {login: old-token}":                             "",
		"client: {login: client-credentials}":                    "",
		"redirects: true":                                        "",
		"client: {login: token, credential: expired}":            "the session has expired",
		"client: {login: client-credentials, credential: wrong}": "JUJU_CLIENT_ID and JUJU_CLIENT_SECRET were refused",
		"client: {login: none}":                                  "you are not logged in",
	} {
		t.Run(settings, func(t *testing.T) {
			r := start(t, fmt.Sprintf(jaas, "4.0", settings))
			ctx, hub := t.Context(), r.pool.Controller("hub")
			login, err := hub.Login(ctx)
			if refusal != "" {
				r.fails(err, state.LoginRefused, refusal, "juju login -c hub")
				return
			}
			r.ok(err)
			r.equal([]any{login.JAAS, login.User, len(login.Addresses)}, []any{true, r.Contact("hub").User, 0})
			var refs []juju.ModelRef
			for _, model := range must(hub.Models(ctx)) {
				r.equal(len(must(hub.Model(model.UUID).Status(ctx)).Applications), 1)
				refs = append(refs, model.Ref)
			}
			offers := must(hub.OffersOf(ctx, refs))
			r.equal([]any{len(offers), offers[0].Connections.Known()}, []any{2, true})
			r.equal(string(must(hub.ConsumeDetails(ctx, offers[0].URL, "")).Controller.UUID), r.Contact("east").UUID)
			r.fails(hub.Offer(ctx, step.OfferSpec{Model: offers[0].Model, Name: "ledger", Application: "ledger-db", Endpoints: []string{"database"}})[0], state.NotUpdatable)
		})
	}
}

func TestClientCredentialsGoOnlyToJAAS(t *testing.T) {
	r := start(t, lone(""), withEnv(map[string]string{"JUJU_CLIENT_ID": "ci", "JUJU_CLIENT_SECRET": "for-jaas-only"}))
	r.equal(must(r.pool.Controller("north").Login(t.Context())).User, "admin")
	r.equal(slices.ContainsFunc(r.Calls(), func(c sandbox.Call) bool { return strings.Contains(string(c.Params), "for-jaas-only") }), false)
}

func TestAStaleVersionInTheStore(t *testing.T) {
	for _, test := range []struct {
		real, stored string
		logins       int
	}{{"2.9", "3.6.14", 3}, {"3.6", "2.8.1", 3}, {"3.6", "4.0.1", 3}, {"3.6", "3.1.0", 2}, {"4.0", "3.6.14", 2}} {
		r := start(t, lone(fmt.Sprintf("version: %q, client: {agent-version: %s}", test.real, test.stored)))
		r.ok(errOf(r.pool.Controller("north").Config(t.Context())), errOf(r.model("north:admin/shop").Blocks(t.Context())))
		r.equal(r.count("Login"), test.logins)
	}
}

func TestAModelThatIsGone(t *testing.T) {
	for _, release := range []string{"2.9", "3.6", "4.0"} {
		r := start(t, lone(fmt.Sprintf("version: %q", release)))
		old := r.model("north:admin/shop")
		r.RemakeModel("north:admin/shop")
		r.fails(errOf(old.Status(t.Context())), state.NotFound)
		r.ok(errOf(r.model("north:admin/shop").Status(t.Context())))
	}
}

func TestAMigratedModel(t *testing.T) {
	r := start(t, `controllers: {north: {}, east: {client: {name: dawn}, models: {shop: {migrated-from: north}}}}`)
	r.fails(errOf(r.pool.Controller("north").Model(r.uuid("east:admin/shop")).Status(t.Context())), state.Migrated, `migrated to controller "dawn"`)
	r.equal(r.Stats()["east"].Connections, 0)
}

func TestTheFirstGoodAddressWins(t *testing.T) {
	const dead = "{value: 192.0.2.1, laptop: silent}, {value: 192.0.2.2, laptop: refused}, {value: gone.example.test, laptop: unresolved}"
	for _, good := range []string{"192.0.2.9", `"2001:db8::9"`, "ctl.example.test"} {
		r := start(t, lone("addresses: ["+dead+", "+good+"]"))
		r.ok(errOf(r.pool.Controller("north").Login(t.Context())))
		raced := len(r.Dialled())
		r.ok(errOf(r.model("north:admin/shop").Status(t.Context())))
		r.equal(len(r.Dialled()), raced+1)
	}

	r := start(t, lone("addresses: ["+dead+"]"), briefly)
	_, err := r.pool.Controller("north").Login(t.Context())
	r.fails(err, state.Unreachable, `cannot reach controller "north": 192.0.2.1:17070: no answer; 192.0.2.2:17070: connection refused; gone.example.test:17070: the name does not resolve`)
	dialled := len(r.Dialled())
	r.equal(r.model("north:admin/shop").RemoveSAAS(t.Context(), "any")[0], err)
	r.equal(len(r.Dialled()), dialled)
}

func TestNoCredentialGoesToAStranger(t *testing.T) {
	r := start(t, lone("client: {wrong-ca: true}"))
	r.fails(errOf(r.pool.Controller("north").Login(t.Context())), state.Unreachable, "its certificate is not signed by the expected CA")
	r.equal(len(r.Calls()), 0)

	r = start(t, fmt.Sprintf(jaas, "3.6", ""), func(r *rig, config *clients.Config) {
		config.Roots = start(t, fmt.Sprintf(jaas, "3.6", "")).SystemRoots()
	})
	r.fails(errOf(r.pool.Controller("hub").Login(t.Context())), state.Unreachable, "its certificate")
	r.equal(len(r.Calls()), 0)
}

// withStored sets one key of a controller's entry in controllers.yaml.
func withStored(controller, key string, value any) option {
	return func(r *rig, _ *clients.Config) {
		path := filepath.Join(r.StoreDir(), "controllers.yaml")
		var file struct{ Controllers map[string]map[string]any }
		r.ok(yaml.Unmarshal(must(os.ReadFile(path)), &file))
		file.Controllers[controller][key] = value
		r.ok(os.WriteFile(path, must(yaml.Marshal(file)), 0o600))
	}
}

func TestAPublicHostnameStandsInForTheCA(t *testing.T) {
	foreignCA := start(t, lone("")).Contact("north").CACert
	for hostname, trusted := range map[string]bool{"hub.example.test": true, "other.example.test": false, "": false} {
		r := start(t, fmt.Sprintf(jaas, "3.6", ""), withStored("hub", "ca-cert", foreignCA), withStored("hub", "public-hostname", hostname))
		r.equal(errOf(r.pool.Controller("hub").Login(t.Context())) == nil, trusted)
	}
}

func TestTheDNSCacheStandsInForDNS(t *testing.T) {
	r := start(t, lone(""), withStored("north", "api-endpoints", []string{"gone.example.test:17070"}),
		withStored("north", "dns-cache", map[string][]string{"gone.example.test": {"192.0.2.10"}}))
	r.ok(errOf(r.pool.Controller("north").Login(t.Context())))
}

func TestAControllerThatTheStoreLacks(t *testing.T) {
	r := start(t, lone(""))
	r.fails(errOf(r.pool.Controller("nowhere").Login(t.Context())), state.Unreachable, "not in the Juju client store")
}

func TestTunnel(t *testing.T) {
	r := start(t, lone("cloud: microk8s"))
	ctx, north := t.Context(), r.pool.Controller("north")
	_, provider, tunnel := north.Stored()
	r.equal([]any{provider, tunnel.Namespace, len(r.Dialled())}, []any{"kubernetes", "controller-north", 0})
	r.equal(must(north.Service(ctx)), state.Service{Type: "ClusterIP", ClusterIP: "10.152.183.10"})
	r.equal([]any{must(north.Cloud(ctx, "microk8s")).Cluster, tunnel.Cluster != ""}, []any{tunnel.Cluster, true})
	r.ok(errOf(r.model("north:admin/shop").Status(ctx)))
	r.DropConnections("north")
	r.ok(errOf(r.model("north:admin/shop").Status(ctx)))
	r.equal(slices.Contains(r.Dialled(), "10.152.183.10:17070"), false)

	for condition, words := range map[string]string{
		"bad-token": "refused the token in proxy-config",
		"no-pod":    `service "controller-service" in namespace "controller-north" has no pod`,
		"down":      "the Kubernetes API at https://",
	} {
		r := start(t, lone("cloud: microk8s, client: {tunnel: "+condition+"}"))
		r.fails(errOf(r.pool.Controller("north").Login(t.Context())), state.Unreachable, words)
	}
}

// halfDeadConn fails to write once it is cut, and tells its reader nothing, as a link that a firewall has forgotten.
type halfDeadConn struct {
	net.Conn
	cut atomic.Bool
}

func (c *halfDeadConn) Write(p []byte) (int, error) {
	if c.cut.Load() {
		return 0, syscall.EPIPE
	}
	return c.Conn.Write(p)
}

func TestAForwardThatDiedUnnoticedIsMadeAgain(t *testing.T) {
	dialled := make(chan *halfDeadConn, 16)
	r := start(t, lone("cloud: microk8s"), func(r *rig, config *clients.Config) {
		config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := r.Dial(ctx, network, address)
			if err != nil {
				return nil, err
			}
			wrapped := &halfDeadConn{Conn: conn}
			dialled <- wrapped
			return wrapped, nil
		}
	})
	r.ok(errOf(r.pool.Controller("north").Login(t.Context())))
	for len(dialled) > 0 {
		(<-dialled).cut.Store(true)
	}
	r.ok(errOf(r.model("north:admin/shop").Status(t.Context())))
	r.equal(len(dialled) > 0, true)
}

func TestProbe(t *testing.T) {
	const scenario = `
controllers:
  north: {addresses: [192.0.2.1, {value: 192.0.2.2, laptop: refused}, {value: 192.0.2.3, laptop: silent}, {value: gone.example.test, laptop: unresolved}]}
  south: {addresses: [ctl.example.test]}`
	r := start(t, scenario, briefly)
	r.equal(r.pool.Controller("north").Probe(t.Context(), "192.0.2.3:17070", "").Stage, state.DialSilent)

	r = start(t, scenario)
	north := r.pool.Controller("north")
	for address, stage := range map[string]state.DialStage{
		"192.0.2.1:17070":         state.DialOK,
		"192.0.2.2:17070":         state.DialRefused,
		"gone.example.test:17070": state.DialNoName,
		"ctl.example.test:17070":  state.DialWrongPeer,
		"no port":                 state.DialNoName,
	} {
		r.equal([]any{address, north.Probe(t.Context(), address, "").Stage}, []any{address, stage})
	}
	r.equal(north.Probe(t.Context(), "ctl.example.test:17070", r.Contact("south").CACert).Stage, state.DialOK)
	r.equal(len(r.Calls()), 0)
}

func TestAnExternalUsersAccessIsTheirOwn(t *testing.T) {
	for _, release := range []string{"2.9", "3.6", "4.0"} {
		r := start(t, fmt.Sprintf(`
controllers:
  north:
    version: %q
    client: {user: bob@external}
    models:
      shop: {access: {bob@external: write}}
      store: {access: {bob@external: read, bob: admin}}`, release))
		models := must(r.pool.Controller("north").Models(t.Context()))
		r.equal([]juju.ModelAccess{models[0].Access, models[1].Access}, []juju.ModelAccess{juju.ModelWrite, juju.ModelRead})
	}
}
