//go:build interop

package interop

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/schema/schematest"
)

// libjujuScenario has the release, names, UUIDs and password of the recording.
const libjujuScenario = `
controllers:
  offering:
    version: 3.1.2
    uuid: aaaaaaaa-0000-4000-8000-000000000000
    users: {admin: {access: superuser, password: test-password}, bob: login}
    models:
      controller: {uuid: aaaaaaaa-0000-4000-8000-000000000001}
      db: {uuid: aaaaaaaa-0000-4000-8000-000000000002, applications: {postgresql: }}
  consuming:
    version: 3.1.2
    uuid: bbbbbbbb-0000-4000-8000-000000000000
    users: {admin: {access: superuser, password: test-password}}
    models:
      shop: {uuid: bbbbbbbb-0000-4000-8000-000000000002, applications: {webapp: till}}
`

type object = map[string]any

// recorded is one request that python-libjuju sent.
type recorded struct {
	Step, Controller, Path string
	Conn                   int
	Frame                  object
}

func (r recorded) call() string { return fmt.Sprint(r.Frame["type"], ".", r.Frame["request"]) }

func readRecording(t *testing.T) []recorded {
	dir := schematest.Dir(t)
	if dir == "" {
		missing(t, "python-libjuju's frames", errors.New("they are kept with the schemas"))
	}
	data, err := os.ReadFile(filepath.Join(dir, "libjuju-requests.jsonl"))
	must(t, err)
	var all []recorded
	for line := range bytes.Lines(data) {
		var r recorded
		must(t, json.Unmarshal(line, &r))
		all = append(all, r)
	}
	return all
}

type reply struct {
	ID       float64 `json:"request-id"`
	Error    string
	Response struct{ Results []object }
}

// failure is the envelope's error, or else the first item's.
func (r reply) failure() string {
	for _, item := range r.Response.Results {
		if e, ok := item["error"].(object); ok && r.Error == "" {
			return fmt.Sprint(e["message"])
		}
	}
	return r.Error
}

// replay is one of the recording's connections.
type replay struct {
	socket  *websocket.Conn
	replies map[float64]reply
}

// dialAsLibjuju sends no Origin header and no TLS server name.
func dialAsLibjuju(t *testing.T, controller sandbox.Contact, path string) *replay {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(controller.CACert))
	dialer := websocket.Dialer{TLSClientConfig: &tls.Config{
		InsecureSkipVerify: true, // Only the name goes unchecked, as in libjuju.
		VerifyConnection: func(state tls.ConnectionState) error {
			_, err := state.PeerCertificates[0].Verify(x509.VerifyOptions{Roots: roots})
			return err
		},
	}}
	socket, resp, err := dialer.DialContext(t.Context(), "wss://"+controller.Addr+path, nil)
	must(t, err)
	resp.Body.Close()
	t.Cleanup(func() { socket.Close() })
	must(t, socket.SetReadDeadline(time.Now().Add(patience)))
	return &replay{socket, map[float64]reply{}}
}

func (c *replay) await(t *testing.T, request recorded) reply {
	t.Helper()
	for {
		if r, ok := c.replies[request.Frame["request-id"].(float64)]; ok {
			return r
		}
		var r reply
		if err := c.socket.ReadJSON(&r); err != nil {
			t.Fatalf("%s: no reply to %s: %v", request.Step, request.call(), err)
		}
		c.replies[r.ID] = r
	}
}

func TestSandboxAcceptsLibjujuFrames(t *testing.T) {
	recording := readRecording(t)
	sb := start(t, libjujuScenario, sandbox.Options{})
	conns := map[int]*replay{}
	var details object
	var watching []recorded
	for _, r := range recording {
		if conns[r.Conn] == nil {
			conns[r.Conn] = dialAsLibjuju(t, sb.Contact(r.Controller), r.Path)
		}
		if r.call() == "Application.Consume" {
			// The client echoed these from the stub that it was recorded against.
			arg := r.Frame["params"].(object)["args"].([]any)[0].(object)
			arg["macaroon"], arg["external-controller"] = details["macaroon"], details["external-controller"]
			arg["offer-uuid"] = details["offer"].(object)["offer-uuid"]
		}
		must(t, conns[r.Conn].socket.WriteJSON(r.Frame))
		if r.call() == "AllWatcher.Next" {
			watching = append(watching, r) // It stays pending while other calls go by.
			continue
		}
		got := conns[r.Conn].await(t, r)
		switch {
		case r.Step == "integrate_url" && r.call() == "Application.AddRelation":
			// The stub let the same relation be added twice.
			if !strings.Contains(got.Error, `cannot add relation "webapp:db postgresql:database"`) {
				t.Errorf("the repeated relation gives %q", got.Error)
			}
		case got.failure() != "":
			t.Fatalf("%s: %s: %s", r.Step, r.call(), got.failure())
		case r.call() == "ApplicationOffers.GetConsumeDetails":
			details = got.Response.Results[0]
		case r.call() == "Application.AddRelation":
			xrel(t, sb.Env(), 0, "plan --exit-code offering:db.postgresql consuming:shop.webapp --grant bob")
			xrel(t, sb.Env(), 0, "status consuming:shop").wantConfirmed(t)
		}
	}
	for _, r := range watching {
		if got := conns[r.Conn].await(t, r); got.Error != "" && !strings.Contains(got.Error, "stopped") {
			t.Errorf("%s: %s: %s", r.Step, r.call(), got.Error)
		}
	}
	if got := sb.State().String(); strings.Contains(got, "postgresql") {
		t.Errorf("the removals left\n%s", got)
	}
}

// shape maps the path of each member of a JSON value to its type. A member that
// is only ever null has the type "".
type shape map[string]string

func (s shape) add(path string, value any) {
	if value != nil {
		s[path] = fmt.Sprintf("%T", value)
	} else if s[path] == "" {
		s[path] = ""
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.add(path+"[]", item)
		}
	case object:
		for name, member := range value {
			if !strings.HasSuffix(path, ".macaroon") { // Clients pass it on unread.
				s.add(path+"."+name, member)
			}
		}
	}
}

func parent(path string) string { return path[:max(strings.LastIndexAny(path, ".["), 0)] }

// The two clients may differ in these members.
var (
	// libjuju writes its login by hand, with less than the schema has.
	onlyOurs = []string{
		"Admin.Login.bakery-version", "Admin.Login.cli-args", "Admin.Login.macaroons", "Admin.Login.nonce",
		"Admin.Login.user-data",
	}

	onlyTheirs = []string{
		"ApplicationOffers.DestroyOffers.force",                       // We never force.
		"ApplicationOffers.ListApplicationOffers.Filters[].endpoints", // It is empty.
		"Application.Consume.args[].spaces",                           // It is empty.
		"Application.Consume.args[].users",                            // The offer's grants are nothing to the consumer.
	}
)

func TestOurRequestsHaveLibjujuNames(t *testing.T) {
	theirs, ours := shape{}, shape{}
	for _, r := range readRecording(t) {
		theirs.add(r.call(), r.Frame["params"])
	}
	sb := start(t, libjujuScenario, sandbox.Options{})
	const request = " offering:db.postgresql:database consuming:shop.webapp"
	xrel(t, sb.Env(), 0, "apply --yes --grant bob --consume-as bob --via 198.51.100.0/24"+request)
	xrel(t, sb.Env(), 0, "remove --yes --offers"+request)
	for _, call := range sb.Calls() {
		if name := call.Name(); theirs[name] != "" {
			var params any = object{}
			if len(call.Params) > 0 {
				must(t, json.Unmarshal(call.Params, &params))
			}
			ours.add(name, params)
		}
	}
	for _, name := range []string{
		"Admin.Login", "ApplicationOffers.Offer", "ApplicationOffers.ListApplicationOffers", "ApplicationOffers.ModifyOfferAccess",
		"ApplicationOffers.GetConsumeDetails", "Application.Consume", "Application.AddRelation",
		"Application.DestroyConsumedApplications", "ApplicationOffers.DestroyOffers",
	} {
		if ours[name] == "" {
			t.Errorf("there is no %s to compare", name)
		}
	}

	// libjuju sends every member that it knows, if only as null.
	for _, path := range slices.Sorted(maps.Keys(ours)) {
		kind, known := theirs[path]
		parentKind, parentKnown := theirs[parent(path)]
		switch {
		case slices.Contains(onlyOurs, path), parentKnown && parentKind == "":
		case !known:
			t.Errorf("libjuju has no %s", path)
		case kind != "" && ours[path] != "" && kind != ours[path]:
			t.Errorf("%s is %s, and in libjuju %s", path, ours[path], kind)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(theirs)) {
		if theirs[path] != "" && ours[parent(path)] != "" && ours[path] == "" && !slices.Contains(onlyTheirs, path) {
			t.Errorf("we leave out %s", path)
		}
	}
}
