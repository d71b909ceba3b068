package api

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gorilla/websocket"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/schema"
	"juju-xrel/internal/sandbox/world"
)

// connection is one WebSocket.
type connection struct {
	handler       *Handler
	socket        *websocket.Conn
	writing       sync.Mutex
	closed        chan struct{}
	modelUUID     string
	headerVersion string

	// The rest is under the world's lock.
	user          *world.User
	clientVersion release.Release
	deviceLogin   bool
	watchers      map[string]*watcher
}

// request is one call, with what was true of its connection when it arrived.
type request struct {
	*world.Server
	conn   *connection
	frame  params.Request
	method method
	// user is nil before login, and model on a connection to the controller.
	user  *world.User
	model *world.Model
	// version is the release that answers. JAAS passes model connections on.
	version release.Release
	// nextRelationAtArrival is the model's next relation id. Juju checks an AddRelation against
	// what was there before, whatever other calls add meanwhile.
	nextRelationAtArrival int
}

func (c *connection) read() {
	for {
		_, data, err := c.socket.ReadMessage()
		var frame params.Request
		if err != nil || json.Unmarshal(data, &frame) != nil {
			return
		}
		r := &request{Server: c.handler.Server, conn: c, frame: frame, version: c.handler.Server.Release}
		r.method = methods[r.name()]
		call, overlapped := r.arrive()
		isLogin := strings.HasPrefix(r.name(), "Admin.LoginWith") || r.name() == "Admin.Login"
		intercept := c.handler.Journal.begin(call, isLogin, overlapped)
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
		Controller: r.Name, Facade: r.frame.Type, Method: r.frame.Request, Version: r.frame.Version,
		Params: r.frame.Params, Changing: r.method.changing,
	}
	r.WithLock(func() {
		r.user = r.conn.user
		if r.user != nil {
			call.User = r.user.Name
		}
		r.model = r.ByUUID[r.conn.modelUUID]
		if r.model != nil {
			call.Model = r.model.Path()
			r.version, r.nextRelationAtArrival = r.model.Controller.Release, r.model.NextRelation
		}
		if r.relates() {
			r.model.Relating++
			overlapped = r.model.Relating > 1
		}
	})
	return call, overlapped
}

func (r *request) serve(fault Fault) {
	if r.model != nil && slices.Contains(r.model.Hangs, r.name()) {
		fault = Hang()
	}
	data := r.reply(fault)
	if fault.kind == hangBefore || fault.kind == hangAfter {
		<-r.conn.closed
	}
	// The call is over before its reply leaves, or a client that waited its
	// turn could seem to overlap.
	if r.relates() {
		r.WithLock(func() { r.model.Relating-- })
	}
	r.conn.handler.Journal.count(r.Name, func(t *counters) { t.inFlight-- })
	r.conn.writing.Lock()
	defer r.conn.writing.Unlock()
	if fault.kind == dropBefore || fault.kind == dropAfter {
		r.conn.socket.Close()
		return
	}
	if err := r.conn.socket.WriteMessage(websocket.TextMessage, data); err != nil {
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
	if err != nil || json.Unmarshal(generic.Must(json.Marshal(result)), &members) != nil {
		return r.encode(result, err)
	}
	for key, value := range members {
		if value[0] == '[' {
			members[key] = json.RawMessage(replacement)
		}
	}
	return r.envelope(generic.Must(json.Marshal(members)))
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
	r.WithLock(func() { err = r.admit() })
	if err != nil {
		return nil, err
	}
	r.checkSchema((*schema.Set).Request, r.frame.Params)
	return r.method.run(r)
}

func (r *request) encode(result any, err error) []byte {
	if err == nil && result != nil {
		var response []byte
		response, err = json.Marshal(result)
		if err == nil {
			r.checkSchema((*schema.Set).Reply, response)
			return r.envelope(response)
		}
	}
	reply := params.Reply{RequestID: r.frame.RequestID, Response: json.RawMessage("{}")}
	if e := params.WireError(err); e != nil {
		reply.Error, reply.ErrorCode, reply.ErrorInfo = e.Message, e.Code, e.Info
	}
	return generic.Must(json.Marshal(reply))
}

// checkSchema holds a half of the call against the release's schema. There is none for JIMM's own calls.
func (r *request) checkSchema(check func(*schema.Set, string, string, json.RawMessage) error, data json.RawMessage) {
	h := r.conn.handler
	if h.SchemaDir == "" || r.JAAS != nil && (r.frame.Type == "Admin" || r.frame.Type == "JIMM") {
		return
	}
	set, err := schema.Load(h.SchemaDir, schemaSeries(r.version, r.frame.Type, r.frame.Version))
	if err == nil {
		err = check(set, r.frame.Type, r.frame.Request, data)
	}
	if err != nil {
		h.Journal.violation(r.Name + ": " + err.Error())
	}
}
