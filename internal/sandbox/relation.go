package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	statusJoining    = "joining"
	statusJoined     = "joined"
	statusSuspending = "suspending"
	statusSuspended  = "suspended"
	statusError      = "error"
	statusActive     = "active"
)

// end is one side of a relation. With neither app nor saas it stands for a
// consumer in another model.
type end struct {
	*party
	endpoint endpoint
	app      *application
	saas     *saas
}

func (e end) String() string { return e.name + ":" + e.endpoint.name }

// relation is one model's record of a relation. Across models there are two.
type relation struct {
	model *model
	id    int
	// ends has the requirer first. A peer relation has only one.
	ends            []end
	status, message string
	since           time.Time
	state           RelationState
	stage           hookStage
	suspended       bool
	dying, gone     bool
	// twin is the other model's record, once the relation is registered there.
	twin *relation

	// On the consuming side:
	saas *saas
	via  []string
	// lastAnnounced are the subnets for which the firewaller last asked.
	lastAnnounced []string
	// due means that the worker has seen the relation.
	due bool
	// These say what Juju only logs.
	unregistered, unpublished, unreadable error
	// waiting has a flag for each worker that can be stuck on the relation.
	waiting struct{ join, register, publish, secrets, suspend, remove bool }

	// On the offering side:
	offer            *offer
	user, sourceUUID string
	subnets          []string
	orphaned         bool
}

func keyOf(ends []end) string {
	names := make([]string, len(ends))
	for i, e := range ends {
		names[i] = e.String()
	}
	return strings.Join(names, " ")
}

func (r *relation) key() string { return keyOf(r.ends) }

func (r *relation) scope() string {
	if slices.ContainsFunc(r.ends, func(e end) bool { return e.endpoint.Scope == scopeContainer }) {
		return scopeContainer
	}
	return "global"
}

func (r *relation) own(p *party) end {
	if r.ends[0].party == p {
		return r.ends[0]
	}
	return r.ends[len(r.ends)-1]
}

func (r *relation) other(p *party) end {
	if r.ends[0].party == p {
		return r.ends[len(r.ends)-1]
	}
	return r.ends[0]
}

// local is the application's end of a cross-model relation.
func (r *relation) local() end {
	if r.ends[0].app != nil {
		return r.ends[0]
	}
	return r.ends[1]
}

func (r *relation) setStatus(status, message string) {
	r.status, r.message, r.since = status, message, r.model.now
}

// addRelation records a relation that has passed its checks, and sets the workers going.
func (m *model) addRelation(ends []end) *relation {
	r := &relation{model: m, id: m.nextRelation, ends: ends}
	r.setStatus(statusJoining, "")
	m.nextRelation++
	m.relations = append(m.relations, r)
	for _, e := range ends {
		e.relations = append(e.relations, r)
		if e.saas != nil {
			r.saas = e.saas
		}
	}
	m.after(m.delays.Join, r.join)
	if r.saas != nil {
		m.after(m.delays.Register, func() { r.due = true; r.register() })
	}
	return r
}

// join is the local leader entering scope, which needs nothing from the other side.
func (r *relation) join() {
	if r.gone || r.status != statusJoining {
		return
	}
	if !slices.ContainsFunc(r.ends, func(e end) bool { return e.app != nil && len(e.app.units()) > 0 }) {
		r.model.await(&r.waiting.join, r.join)
		return
	}
	if r.state != RelationJoining {
		r.setStatus(statusJoined, "")
	}
	if r.saas == nil && r.offer == nil {
		r.runHooks()
	}
}

// catchUp is what the worker does for each relation when it connects.
func (r *relation) catchUp() {
	switch {
	case r.twin == nil:
		r.register()
	case r.twin.gone, r.dying:
		r.destroy(r.twin.gone)
	case r.twin.suspended != r.suspended:
		r.suspend(r.twin.suspended, r.twin.message)
	}
}

// register tells the offering model of the relation. No status shows a failure.
func (r *relation) register() {
	if r.gone || r.dying || !r.due || r.twin != nil {
		return
	}
	o := r.saas.offer()
	if o == nil {
		return
	}
	offered, err := r.admission(o)
	if r.unregistered = err; err != nil {
		r.model.await(&r.waiting.register, r.register)
		return
	}
	r.pair(o, offered)
}

// admission is the offering model's check of a consumer's relation.
func (r *relation) admission(o *offer) (end, error) {
	// The consumer knows the alias, and Juju looks it up among the charm's names.
	name := r.own(&r.saas.party).endpoint.name
	ep, known := named(o.app.endpoints, name)
	offered := end{party: &o.app.party, endpoint: ep, app: o.app}
	_, listed := named(o.endpoints, name)
	switch {
	case r.state == RelationOneSided:
		return offered, errors.New("the offering model never heard of it")
	case r.model.host.release == release{4, 0, 3} && !o.model.dqlite():
		r.setStatus(statusJoining, "")
		r.state = RelationJoining
		return offered, errors.New("a 4.0.3 controller cannot register a relation with an older one")
	case !known || !listed:
		return offered, fmt.Errorf("relation endpoint %s not found", name)
	case o.model.building:
		return offered, nil
	case o.model.spec.Migrating:
		return offered, errors.New(codeMigrating)
	case o.app.dying:
		return offered, fmt.Errorf("application %q is not alive", o.app.name)
	case o.model.dqlite():
		return offered, o.model.active()
	}
	return offered, errors.Join(o.model.active(), offered.room(o.model.nextRelation))
}

// pair makes the offering model's record of the relation.
func (r *relation) pair(o *offer, offered end) {
	r.twin = o.connect(offered, r.local().endpoint, r.model.uuid, r.saas.pass.user, r.local().name)
	r.twin.twin = r
	r.publish()
	r.runHooks()
	r.twin.runHooks()
}

// connect adds a connection. The consumer is known only by a token.
func (o *offer) connect(offered end, far endpoint, sourceUUID, user, consumer string) *relation {
	token := strings.ReplaceAll(uuidOf(sourceUUID, consumer), "-", "")
	r := o.model.addRelation(ordered(offered, end{party: &party{name: "remote-" + token, model: o.model}, endpoint: far}))
	r.offer, r.sourceUUID, r.user = o, sourceUUID, user
	o.connections = append(o.connections, r)
	return r
}

// suspend suspends or resumes this record, and the consumer's if it is listening.
func (r *relation) suspend(suspended bool, message string) {
	m := r.model
	if r.suspended = suspended; suspended {
		r.setStatus(statusSuspending, message)
		m.after(m.delays.Hook, r.finishSuspending)
	} else {
		r.setStatus(statusJoining, "")
		m.after(m.delays.Join, r.join)
	}
	if r.offer != nil && r.twin != nil && r.twin.saas.source != nil {
		r.twin.suspend(suspended, message)
	}
}

// finishSuspending is the leader running the relation's broken hook, as it would for a removal.
func (r *relation) finishSuspending() {
	if r.gone || r.status != statusSuspending {
		return
	}
	for _, e := range r.ends {
		if e.app != nil && len(e.app.units()) > 0 && e.app.heldByHook(e.app.units()[0]) {
			r.model.await(&r.waiting.suspend, r.finishSuspending)
			return
		}
	}
	r.setStatus(statusSuspended, r.message)
}

func (r *relation) destroy(force bool) {
	r.dying = true
	r.model.after(r.model.delays.Remove, func() { r.depart(force) })
}

// occupied reports whether some unit cannot leave the relation: a local one
// that is held by a hook or, before 4.0, a remote one that cannot be told to.
func (r *relation) occupied() bool {
	if r.state == RelationDying || slices.ContainsFunc(r.ends, func(e end) bool { return e.app != nil && e.app.wedged() }) {
		return true
	}
	unheard := r.saas != nil && r.saas.source == nil && r.twin != nil
	return unheard && !r.model.dqlite() && !r.suspended && len(r.twin.local().app.units()) > 0
}

// depart ends a dying relation once its units have left.
func (r *relation) depart(force bool) {
	if r.gone {
		return
	}
	if !force && r.occupied() {
		r.model.await(&r.waiting.remove, func() { r.depart(false) })
		return
	}
	r.remove()
	switch {
	case r.twin == nil || r.twin.gone:
	case r.offer != nil:
		if r.twin.saas.source != nil {
			r.twin.destroy(force)
		}
	case r.saas.source != nil:
		r.twin.leave()
	default:
		r.saas.orphans = append(r.saas.orphans, r.twin)
	}
}

// leave is the offering side hearing that its consumer has gone.
func (r *relation) leave() {
	if r.offer.lingers {
		r.setStatus("broken", "")
	} else {
		r.destroy(false)
	}
}

func (r *relation) remove() {
	if r.gone {
		return
	}
	r.gone = true
	r.model.relations = without(r.model.relations, r)
	for _, e := range r.ends {
		e.relations = without(e.relations, r)
	}
	if r.offer != nil {
		r.offer.connections = without(r.offer.connections, r)
	}
	if r.saas != nil {
		r.saas.reap()
	}
	r.model.repaired()
}
