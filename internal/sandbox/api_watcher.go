package sandbox

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"juju-xrel/internal/sandbox/params"
)

// watcher is an AllWatcher, which some clients wait on as soon as they connect.
// It remembers what it has sent, by "kind id".
type watcher struct {
	sent map[string]json.RawMessage
}

// watchInterval is how often a waiting watcher looks again. Nothing else would
// move the world's clock for it.
const watchInterval = 50 * time.Millisecond

func (r *request) watchAll(none) (params.WatcherID, error) {
	if r.conn.watchers == nil {
		r.conn.watchers = map[string]*watcher{}
	}
	id := strconv.Itoa(len(r.conn.watchers) + 1)
	r.conn.watchers[id] = &watcher{}
	return params.WatcherID{WatcherID: id}, r.needs(levelRead)
}

func (r *request) watcherStop(none) (none, error) {
	if r.conn.watchers[r.frame.ID] == nil {
		return none{}, coded(codeNotFound, "unknown watcher id")
	}
	r.conn.watchers[r.frame.ID] = nil
	return none{}, nil
}

func (r *request) watcherNext(none) (out params.Deltas, err error) {
	stopped := coded(codeStopped, "watcher was stopped")
	for {
		r.look(func() {
			if w := r.conn.watchers[r.frame.ID]; w != nil {
				out.Deltas = w.advance(r.model.entities())
			} else {
				err = stopped
			}
		})
		if err != nil || len(out.Deltas) > 0 {
			return out, err
		}
		select {
		case <-time.After(watchInterval):
		case <-r.conn.closed:
			return out, stopped
		}
	}
}

func (w *watcher) advance(now map[string]json.RawMessage) (deltas [][3]json.RawMessage) {
	add := func(key, operation string, entity json.RawMessage) {
		kind, _, _ := strings.Cut(key, " ")
		deltas = append(deltas, [3]json.RawMessage{must(json.Marshal(kind)), must(json.Marshal(operation)), entity})
	}
	for _, key := range sortedKeys(now) {
		if !bytes.Equal(now[key], w.sent[key]) {
			add(key, "change", now[key])
		}
	}
	for _, key := range sortedKeys(w.sent) {
		if now[key] == nil {
			add(key, "remove", w.sent[key])
		}
	}
	w.sent = now
	return deltas
}

// entities describes the model as a watcher does. No schema covers these shapes.
func (m *model) entities() map[string]json.RawMessage {
	type fields = map[string]any
	all := map[string]json.RawMessage{}
	add := func(kind, id string, entity fields) {
		entity["model-uuid"] = m.uuid
		all[kind+" "+id] = must(json.Marshal(entity))
	}
	current := func(status, message string) fields { return fields{"current": status, "message": message} }
	add("model", m.uuid, fields{"name": m.name, "owner": m.owner, "life": life(m.spec.Dying), "status": current(m.status())})
	for name, a := range m.applications {
		status := current(a.workload())
		add("application", name, fields{"name": name, "charm-url": a.charmURL(), "subordinate": a.subordinate, "life": life(a.dying), "status": status})
		for _, u := range a.units() {
			add("unit", u.name, fields{"name": u.name, "application": name, "machine-id": u.machine, "workload-status": current(a.unitWorkload(u)), "agent-status": current("idle", "")})
		}
	}
	for name, s := range m.saas {
		add("remoteApplication", name, fields{"name": name, "offer-url": s.url, "life": life(s.dying), "status": current(s.status())})
	}
	for name, o := range m.offers {
		add("applicationOffer", name, fields{"offer-name": name, "offer-uuid": o.uuid, "application-name": o.app.name, "total-connected-count": len(o.connections)})
	}
	for _, r := range m.relations {
		var endpoints []fields
		for _, e := range r.ends {
			endpoints = append(endpoints, fields{"application-name": e.name, "relation": e.endpoint.charmRelation()})
		}
		add("relation", r.key(), fields{"key": r.key(), "id": r.id, "endpoints": endpoints})
	}
	return all
}
