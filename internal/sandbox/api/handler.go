// Package api serves Juju's WebSocket API from a world, records the calls and injects faults into them.
package api

import (
	"net/http"
	"strings"

	"github.com/gorilla/websocket"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/world"
)

// Handler serves the API of one controller or JAAS.
type Handler struct {
	Server  *world.Server
	Journal *Journal
	// SchemaDir, if set, holds the facade schemas against which calls are checked.
	SchemaDir string
	// Exec, if set, runs the scripts of Action.Run in place of the simulated machine.
	Exec func(controller, script string) (stdout, stderr string, code int)
}

// Juju never checks the origin.
var upgrader = websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}

// ServeHTTP takes /api and /model/UUID/api, after any prefix.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, ok := strings.CutSuffix(r.URL.Path, "/api")
	_, modelUUID, forModel := strings.Cut(path, "/model/")
	if !ok || forModel && !naming.ValidUUID.MatchString(modelUUID) {
		http.NotFound(w, r)
		return
	}
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer socket.Close()
	c := &connection{
		handler: h, socket: socket, closed: make(chan struct{}),
		modelUUID: modelUUID, headerVersion: r.Header.Get("X-Juju-ClientVersion"),
	}
	defer close(c.closed)
	h.Journal.count(h.Server.Name, func(t *counters) {
		t.Connections++
		t.open++
	})
	defer h.Journal.count(h.Server.Name, func(t *counters) { t.open-- })
	c.read()
}
