package api

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/world"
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
	return params.WatcherID{WatcherID: id}, r.needs(permission.Read)
}

func (r *request) watcherStop(none) (none, error) {
	if r.conn.watchers[r.frame.ID] == nil {
		return none{}, params.Errorf(params.CodeNotFound, "unknown watcher id")
	}
	r.conn.watchers[r.frame.ID] = nil
	return none{}, nil
}

func (r *request) watcherNext(none) (out params.Deltas, err error) {
	stopped := params.Errorf(params.CodeStopped, "watcher was stopped")
	for {
		r.WithLock(func() {
			if w := r.conn.watchers[r.frame.ID]; w != nil {
				out.Deltas = w.advance(watchedEntities(r.model))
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
		deltas = append(
			deltas,
			[3]json.RawMessage{generic.Must(json.Marshal(kind)), generic.Must(json.Marshal(operation)), entity},
		)
	}
	for _, key := range generic.SortedKeys(now) {
		if !bytes.Equal(now[key], w.sent[key]) {
			add(key, "change", now[key])
		}
	}
	for _, key := range generic.SortedKeys(w.sent) {
		if now[key] == nil {
			add(key, "remove", w.sent[key])
		}
	}
	w.sent = now
	return deltas
}

// watchedEntities describes the model as a watcher does. No schema covers these shapes.
func watchedEntities(m *world.Model) map[string]json.RawMessage {
	type fields = map[string]any
	all := map[string]json.RawMessage{}
	add := func(kind, id string, entity fields) {
		entity["model-uuid"] = m.UUID
		all[kind+" "+id] = generic.Must(json.Marshal(entity))
	}
	current := func(status, message string) fields { return fields{"current": status, "message": message} }
	add("model", m.UUID, fields{
		"name": m.Name, "owner": m.Owner, "life": world.Life(m.Spec.Dying), "status": current(m.Status()),
	})
	for name, a := range m.Applications {
		status := current(a.Workload())
		add("application", name, fields{
			"name":        name,
			"charm-url":   a.CharmURL(),
			"subordinate": a.Subordinate,
			"life":        world.Life(a.Dying),
			"status":      status,
		})
		for _, u := range a.Units() {
			add("unit", u.Name, fields{
				"name":            u.Name,
				"application":     name,
				"machine-id":      u.Machine,
				"workload-status": current(a.UnitWorkload(u)),
				"agent-status":    current("idle", ""),
			})
		}
	}
	for name, s := range m.SAAS {
		add("remoteApplication", name, fields{
			"name": name, "offer-url": s.URL, "life": world.Life(s.Dying), "status": current(s.Status()),
		})
	}
	for name, o := range m.Offers {
		add("applicationOffer", name, fields{
			"offer-name":            name,
			"offer-uuid":            o.UUID,
			"application-name":      o.App.Name,
			"total-connected-count": len(o.Connections),
		})
	}
	for _, r := range m.Relations {
		var endpoints []fields
		for _, e := range r.Ends {
			endpoints = append(endpoints, fields{"application-name": e.Name, "relation": charmRelation(e.Endpoint)})
		}
		add("relation", r.Key(), fields{"key": r.Key(), "id": r.ID, "endpoints": endpoints})
	}
	return all
}
