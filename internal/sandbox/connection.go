package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gorilla/websocket"

	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/schema"
)

// connection is one WebSocket.
type connection struct {
	server        *server
	socket        *websocket.Conn
	writing       sync.Mutex
	closed        chan struct{}
	modelUUID     string
	headerVersion string

	// The rest is under the world's lock.
	user          *user
	clientVersion release
	deviceLogin   bool
	watchers      map[string]*watcher
}

// request is one call, with what was true of its connection when it arrived.
type request struct {
	*site
	conn   *connection
	frame  params.Request
	method method
	// user is nil before login, and model on a connection to the controller.
	user  *user
	model *model
	// speaks is the release that answers. JAAS passes model connections on.
	speaks release
	// seen is the model's next relation id. Juju checks an AddRelation against
	// what was there before, whatever other calls add meanwhile.
	seen int
}

func (c *connection) read() {
	for {
		_, data, err := c.socket.ReadMessage()
		var frame params.Request
		if err != nil || json.Unmarshal(data, &frame) != nil {
			return
		}
		r := &request{site: c.server.site, conn: c, frame: frame, speaks: c.server.site.release}
		r.method = methods[r.name()]
		call, overlapped := r.arrive()
		intercept := c.server.sb.journal.begin(call, strings.HasPrefix(r.name(), "Admin.LoginWith") || r.name() == "Admin.Login", overlapped)
		go func() {
			var fault Fault
			if intercept != nil {
				fault = intercept(call)
			}
			r.serve(fault)
		}()
	}
}

func (r *request) name() string { return r.frame.Type + "." + r.frame.Request }

func (r *request) relates() bool { return r.model != nil && r.name() == "Application.AddRelation" }

func (r *request) arrive() (call Call, overlapped bool) {
	call = Call{
		Controller: r.site.name, Facade: r.frame.Type, Method: r.frame.Request, Version: r.frame.Version,
		Params: r.frame.Params, Changing: r.method.changing,
	}
	r.look(func() {
		if r.user = r.conn.user; r.user != nil {
			call.User = r.user.name
		}
		if r.model = r.byUUID[r.conn.modelUUID]; r.model != nil {
			call.Model, r.speaks, r.seen = r.model.path(), r.model.host.release, r.model.nextRelation
		}
		if r.relates() {
			r.model.relating++
			overlapped = r.model.relating > 1
		}
	})
	return call, overlapped
}

func (r *request) serve(fault Fault) {
	if r.model != nil && slices.Contains(r.model.hangs, r.name()) {
		fault = Hang()
	}
	data := r.reply(fault)
	if fault.kind == hangBefore || fault.kind == hangAfter {
		<-r.conn.closed
	}
	// The call is over before its reply leaves, or a client that waited its
	// turn could seem to overlap.
	if r.relates() {
		r.look(func() { r.model.relating-- })
	}
	r.conn.server.sb.journal.count(r.site.name, func(t *tally) { t.inFlight-- })
	r.conn.writing.Lock()
	defer r.conn.writing.Unlock()
	if fault.kind == dropBefore || fault.kind == dropAfter || r.conn.socket.WriteMessage(websocket.TextMessage, data) != nil {
		r.conn.socket.Close()
	}
}

// reply serves the call as far as the fault allows, and returns the frame to send.
func (r *request) reply(fault Fault) []byte {
	switch fault.kind {
	case dropBefore, hangBefore:
		return nil
	case respond:
		return r.envelope([]byte(fault.response))
	case failCall, failItems:
		if fault.kind == failCall || !r.method.bulk {
			return r.encode(nil, &fault.err)
		}
		return r.encode(each(bulkItems(r.frame.Params), func(json.RawMessage) error { return &fault.err }), nil)
	case nullLists:
		return r.replaceLists("null")
	case emptyLists:
		return r.replaceLists("[]")
	default:
		return r.encode(r.answer())
	}
}

// replaceLists serves the call, and puts another value in the place of each list at the top of the result.
func (r *request) replaceLists(replacement string) []byte {
	result, err := r.answer()
	var members map[string]json.RawMessage
	if err != nil || json.Unmarshal(must(json.Marshal(result)), &members) != nil {
		return r.encode(result, err)
	}
	for key, value := range members {
		if value[0] == '[' {
			members[key] = json.RawMessage(replacement)
		}
	}
	return r.envelope(must(json.Marshal(members)))
}

// envelope wraps a response by hand, as encoding it would scan a large one a second time.
func (r *request) envelope(response []byte) []byte {
	return fmt.Appendf(nil, `{"request-id":%d,"response":%s}`, r.frame.RequestID, response)
}

// bulkItems finds the list in a bulk call's params.
func bulkItems(data json.RawMessage) (items []json.RawMessage) {
	var members map[string]json.RawMessage
	if json.Unmarshal(data, &items) == nil || json.Unmarshal(data, &members) != nil {
		return items
	}
	for _, member := range members {
		items = append(items, bulkItems(member)...)
	}
	return items
}

func (r *request) answer() (result any, err error) {
	r.look(func() { err = r.admit() })
	if err != nil {
		return nil, err
	}
	r.conform((*schema.Set).Request, r.frame.Params)
	return r.method.run(r)
}

func (r *request) encode(result any, err error) []byte {
	if err == nil && result != nil {
		var response []byte
		if response, err = json.Marshal(result); err == nil {
			r.conform((*schema.Set).Reply, response)
			return r.envelope(response)
		}
	}
	reply := params.Reply{RequestID: r.frame.RequestID, Response: json.RawMessage("{}")}
	if e := wireError(err); e != nil {
		reply.Error, reply.ErrorCode, reply.ErrorInfo = e.Message, e.Code, e.Info
	}
	return must(json.Marshal(reply))
}

// conform holds a half of the call against the release's schema. There is none for JIMM's logins.
func (r *request) conform(check func(*schema.Set, string, string, json.RawMessage) error, data json.RawMessage) {
	sb := r.conn.server.sb
	if sb.options.SchemaDir == "" || r.jaas != nil && r.frame.Type == "Admin" {
		return
	}
	set, err := schema.Load(sb.options.SchemaDir, r.speaks.schemaSeries(r.frame.Type, r.frame.Version))
	if err == nil {
		err = check(set, r.frame.Type, r.frame.Request, data)
	}
	if err != nil {
		sb.journal.violation(r.site.name + ": " + err.Error())
	}
}

// audience is the kind of connection that the request came on.
func (r *request) audience() audience {
	switch {
	case r.conn.modelUUID == "":
		return onController
	case r.model != nil && r.model.cloud.kubernetes():
		return onKubernetes
	}
	return onMachines
}

// served is the versions of a facade that the other end has.
func (r *request) served(facade string) span {
	if r.jaas != nil && facade == "SecretBackends" {
		return span{}
	}
	return r.speaks.serves(facade)
}

// admit makes the checks that come before any method.
func (r *request) admit() error {
	facade, version := r.frame.Type, r.frame.Version
	served := r.served(facade)
	switch on := facades[facade].on; {
	case r.frame.RequestID == 0:
		return errors.New("request-id 0 selects a legacy format, which the sandbox does not speak")
	case facade == "Admin":
		return r.admitLogin()
	case r.user == nil || served == span{}:
		return r.unknown(`unknown object type %q`, `unknown facade type %q`, facade)
	case !served.has(version):
		return r.unknown(`unknown version (%d) of interface %q`, `unknown version %d for facade type %q`, version, facade)
	case on&r.audience() == 0 && r.audience() == onController:
		return coded(codeNotSupported, "facade %q not supported for controller API connection", facade)
	case on == onMachines && r.audience() == onKubernetes:
		return coded(codeNotSupported, "facade %q not supported on container models", facade)
	case on&r.audience() == 0:
		return coded(codeNotSupported, "facade %q not supported for model API connection", facade)
	case r.method.run == nil, version < r.method.since, r.name() == "Client.WatchAll" && r.speaks.dqlite(), r.jaas != nil && r.method.notOnJAAS:
		return r.noSuchMethod()
	case r.jaas == nil && !r.speaks.admits(r.conn.clientVersion, r.name()):
		return coded(codeIncompatible, "client version %s is not compatible with server version %s", r.conn.clientVersion, r.speaks)
	case r.conn.modelUUID != "" && r.model == nil:
		return coded(codeModelNotFound, "unknown model: %q", r.conn.modelUUID)
	case r.model != nil && r.model.spec.Migrating && facade != "Pinger" && r.name() != "Client.FullStatus":
		return coded(codeMigrating, codeMigrating)
	}
	return nil
}

func (r *request) unknown(older, newer string, args ...any) error {
	if r.speaks.from(3, 6) {
		return coded(codeNotImplemented, newer, args...)
	}
	return coded(codeNotImplemented, older, args...)
}

func (r *request) noSuchMethod() error {
	return coded(codeNotImplemented, "no such request - method %s(%d).%s is not implemented", r.frame.Type, r.frame.Version, r.frame.Request)
}

// needs checks the caller's access to the connection's model, and then its blocks.
func (r *request) needs(wanted level, blocks ...string) error {
	if !r.model.allows(r.user.name, wanted) {
		return errPermission
	}
	return r.model.blocked(blocks...)
}

// needsGrant is needs for the calls that a superuser may not make without a grant on the model.
func (r *request) needsGrant(wanted level, blocks ...string) error {
	if !r.granted(r.model, wanted) {
		return errPermission
	}
	return r.model.blocked(blocks...)
}

// needsGrantFromJuju4 is needs for the reads that only 4.0 refuses to such a superuser.
func (r *request) needsGrantFromJuju4(wanted level) error {
	if r.model.dqlite() {
		return r.needsGrant(wanted)
	}
	return r.needs(wanted)
}

// granted reports whether the caller holds a grant on a model. JAAS gives its administrators one on each.
func (r *request) granted(m *model, wanted level) bool {
	if r.jaas != nil {
		return m.allows(r.user.name, wanted)
	}
	return modelLevels.covers(modelLevels.held(m.access, r.user.name), wanted)
}

// modelByTag finds a model that the caller can name on this connection.
func (r *request) modelByTag(tag string) (*model, error) {
	uuid, err := untag("model", tag)
	if err != nil {
		return nil, err
	}
	if r.byUUID[uuid] == nil {
		return nil, coded(codeNotFound, "model %q not found", uuid)
	}
	return r.byUUID[uuid], nil
}
