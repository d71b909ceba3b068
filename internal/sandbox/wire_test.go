package sandbox_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/schema/schematest"
)

// The tests write JSON by hand, so that they share no type with the simulator.
type object = map[string]any

// rig is a sandbox on a clock that only the test moves.
type rig struct {
	*sandbox.Sandbox
	t       *testing.T
	elapsed atomic.Int64
}

func start(t *testing.T, scenario string, args ...any) *rig {
	t.Helper()
	sc, err := sandbox.ParseScenario(fmt.Appendf(nil, scenario, args...))
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t}
	now := func() time.Time { return time.Unix(1_800_000_000, r.elapsed.Load()) }
	if r.Sandbox, err = sandbox.Start(sc, sandbox.Options{StoreDir: t.TempDir(), Now: now, SchemaDir: schematest.Dir(t)}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		r.Close()
		for _, violation := range r.Violations() {
			t.Error(violation)
		}
	})
	return r
}

func (r *rig) wait(d time.Duration) { r.elapsed.Add(int64(d)) }

// has checks the state for texts, or with a leading ! for their absence.
func (r *rig) has(texts ...string) {
	r.t.Helper()
	contains(r.t, r.State().String(), texts...)
}

func contains(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if wanted, negated := strings.CutPrefix(text, "!"); strings.Contains(got, wanted) == negated {
			t.Errorf("want %q in:\n%s", text, got)
		}
	}
}

type client struct {
	t        *testing.T
	socket   *websocket.Conn
	versions map[string]int
	lastID   int
}

// open connects to "controller" or "controller:model" and does not log in.
func (r *rig) open(target string, header http.Header) *client {
	r.t.Helper()
	controller, model, _ := strings.Cut(target, ":")
	contact, path := r.Contact(controller), "/api"
	if len(model) == len(contact.UUID) {
		path = "/model/" + model + "/api"
	} else if model != "" {
		path = "/model/" + r.ModelUUID(target) + "/api"
	}
	config := &tls.Config{RootCAs: x509.NewCertPool(), ServerName: "juju-apiserver"}
	if config.RootCAs.AppendCertsFromPEM([]byte(contact.CACert)); controller == "jaas" {
		config = &tls.Config{RootCAs: r.SystemRoots(), ServerName: "jaas.example.test"}
	}
	dialer := websocket.Dialer{NetDialContext: r.Dial, TLSClientConfig: config}
	socket, resp, err := dialer.Dial("wss://"+contact.Addr+path, header)
	if err != nil {
		r.t.Fatal(err)
	}
	resp.Body.Close()
	r.t.Cleanup(func() { socket.Close() })
	return &client{t: r.t, socket: socket, versions: map[string]int{"Admin": 3}}
}

// login logs in as admin, or as a user whose password the scenario makes "pw".
func (r *rig) login(target string, user ...string) *client {
	r.t.Helper()
	controller, _, _ := strings.Cut(target, ":")
	p := object{"auth-tag": "user-admin", "credentials": r.Contact(controller).Password}
	if len(user) > 0 {
		p = object{"auth-tag": "user-" + user[0], "credentials": "pw"}
	}
	p["client-version"] = r.open(target, nil).call("Admin.Login", p).ok().at("server-version").value
	c := r.open(target, nil)
	c.adopt(c.call("Admin.Login", p))
	return c
}

// adopt takes the newest version of each facade from a login's reply.
func (c *client) adopt(login reply) {
	c.t.Helper()
	for _, f := range login.ok().at("facades").value.([]any) {
		versions := f.(object)["versions"].([]any)
		c.versions[f.(object)["name"].(string)] = int(versions[len(versions)-1].(float64))
	}
}

func (c *client) send(name string, params object) {
	c.t.Helper()
	facade, method, _ := strings.Cut(name, ".")
	c.lastID++
	frame := object{"request-id": c.lastID, "type": facade, "version": c.versions[facade], "request": method, "params": params}
	if facade == "AllWatcher" {
		frame["Id"] = "1"
	}
	if err := c.socket.WriteJSON(frame); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) receive() reply {
	c.t.Helper()
	var frame object
	if err := c.socket.ReadJSON(&frame); err != nil {
		return reply{t: c.t, failure: "dropped"}
	}
	out := reply{t: c.t, value: frame["response"], frame: frame}
	if message, failed := frame["error"]; failed {
		code, _ := frame["error-code"].(string)
		out.failure = fmt.Sprintf("call [%s] %s", code, message)
	} else if item := out.at("results.0.error"); item.value != nil {
		out.failure = fmt.Sprintf("item [%s] %s", item.at("code").value, item.at("message").value)
	}
	return out
}

func (c *client) call(name string, params object) reply {
	c.t.Helper()
	c.send(name, params)
	return c.receive()
}

type reply struct {
	t     *testing.T
	value any
	frame object
	// failure is "call [code] message" or, for the first result, "item [code] message".
	failure string
}

func (r reply) ok() reply {
	r.t.Helper()
	if r.failure != "" {
		r.t.Fatal(r.failure)
	}
	return r
}

// fails takes an empty text to mean success.
func (r reply) fails(text string) {
	r.t.Helper()
	if !strings.Contains(r.failure, text) || text == "" && r.failure != "" {
		r.t.Errorf("got failure %q, want %q", r.failure, text)
	}
}

// at follows a dotted path of keys and indexes.
func (r reply) at(path string) reply {
	for step := range strings.SplitSeq(path, ".") {
		members, _ := r.value.(object)
		items, _ := r.value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(items) {
			r.value = items[i]
		} else {
			r.value = members[step]
		}
	}
	return r
}

// has checks the value's JSON, as contains does.
func (r reply) has(texts ...string) {
	r.t.Helper()
	data, err := json.Marshal(r.value)
	if err != nil {
		r.t.Fatal(err)
	}
	contains(r.t, string(data), texts...)
}

func list(items ...any) []any { return items }

func entities(tag string) object { return object{"entities": list(object{"tag": tag})} }

func (r *rig) offer(c *client, name, application string, endpoints ...string) reply {
	r.t.Helper()
	aliases := object{}
	for _, e := range endpoints {
		aliases[e] = e
	}
	return c.call("ApplicationOffers.Offer", object{"Offers": list(object{
		"model-tag": "model-" + r.ModelUUID("north:store"), "offer-name": name, "application-name": application, "endpoints": aliases,
	})})
}

func (c *client) access(action, user, level string) reply {
	c.t.Helper()
	return c.call("ApplicationOffers.ModifyOfferAccess", object{"changes": list(object{
		"user-tag": "user-" + user, "action": action, "access": level, "offer-url": "admin/store.db",
	})})
}

func (c *client) details(url string) reply {
	c.t.Helper()
	return c.call("ApplicationOffers.GetConsumeDetails", object{"offer-urls": object{"offer-urls": list(url)}})
}

func (c *client) consume(details reply, alias string) reply {
	c.t.Helper()
	d := details.ok().at("results.0")
	arg := object{"macaroon": d.at("macaroon").value, "external-controller": d.at("external-controller").value, "application-alias": alias}
	for _, key := range []string{"source-model-tag", "offer-uuid", "offer-url", "offer-name", "endpoints"} {
		arg[key] = d.at("offer." + key).value
	}
	return c.call("Application.Consume", object{"args": list(arg)})
}

func (c *client) relate(a, b string, via ...string) reply {
	c.t.Helper()
	return c.call("Application.AddRelation", object{"endpoints": list(a, b), "via-cidrs": via})
}

func (c *client) unrelate(a, b string, force bool) reply {
	c.t.Helper()
	return c.call("Application.DestroyRelation", object{"endpoints": list(a, b), "force": force})
}

func (c *client) removeSAAS(name string) reply {
	c.t.Helper()
	return c.call("Application.DestroyConsumedApplications", object{"applications": list(object{"application-tag": "application-" + name})})
}

func (c *client) removeOffer(force bool) reply {
	c.t.Helper()
	return c.call("ApplicationOffers.DestroyOffers", object{"offer-urls": list("admin/store.db"), "force": force})
}

func (c *client) status() reply {
	c.t.Helper()
	return c.call("Client.FullStatus", nil).ok()
}

func (c *client) listOffers(name string) reply {
	c.t.Helper()
	key := "owner-name"
	if c.versions["ApplicationOffers"] >= 6 {
		key = "model-qualifier"
	}
	return c.call("ApplicationOffers.ListApplicationOffers", object{"Filters": list(object{key: "admin", "model-name": "store", "offer-name": name})})
}
