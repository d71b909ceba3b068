package world

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/scenario"
)

// End is one side of a relation. With neither an application nor a SAAS it stands for a
// consumer in another model.
type End struct {
	*Participant
	Endpoint Endpoint
	App      *Application
	saas     *SAAS
}

func (e End) String() string { return e.Name + ":" + e.Endpoint.Name }

// Relation is one model's record of a relation. Across models there are two.
type Relation struct {
	model *Model
	ID    int
	// Ends has the requirer first. A peer relation has only one.
	Ends            []End
	Status, Message string
	Since           time.Time
	state           scenario.RelationState
	Stage           hookStage
	Suspended       bool
	dying, gone     bool
	// Counterpart is the other model's record, once the relation is registered there.
	Counterpart *Relation

	// On the consuming side:
	SAAS *SAAS
	via  []string
	// lastAnnounced are the subnets for which the firewaller last asked.
	lastAnnounced []string
	// due means that the worker has seen the relation.
	due bool
	// diedSuspended means that it was suspended when its removal began.
	diedSuspended bool
	// Deserted means that the offered units have left its scope, which its status does not show.
	Deserted bool
	// These say what Juju only logs.
	unregistered, unpublished, unreadable error
	// waiting has a flag for each worker that can be stuck on the relation.
	waiting struct{ join, register, publish, secrets, suspend, remove bool }

	// On the offering side:
	Offer            *Offer
	User, SourceUUID string
	Subnets          []string
	Orphaned         bool
	lost             connectionLoss
	// consumerDeparted means that the consumer has said that its units left.
	consumerDeparted bool
}

func keyOf(ends []End) string {
	names := make([]string, len(ends))
	for i, e := range ends {
		names[i] = e.String()
	}
	return strings.Join(names, " ")
}

func (r *Relation) Key() string { return keyOf(r.Ends) }

func (r *Relation) Scope() string {
	if slices.ContainsFunc(r.Ends, func(e End) bool { return e.Endpoint.Scope == params.ScopeContainer }) {
		return params.ScopeContainer
	}
	return "global"
}

// Own is a participant's own end.
func (r *Relation) Own(p *Participant) End {
	if r.Ends[0].Participant == p {
		return r.Ends[0]
	}
	return r.Ends[len(r.Ends)-1]
}

// Other is the end that a participant is related to.
func (r *Relation) Other(p *Participant) End {
	if r.Ends[0].Participant == p {
		return r.Ends[len(r.Ends)-1]
	}
	return r.Ends[0]
}

// Local is the application's end of a cross-model relation.
func (r *Relation) Local() End {
	if r.Ends[0].App != nil {
		return r.Ends[0]
	}
	return r.Ends[1]
}

func (r *Relation) setStatus(status, message string) {
	r.Status, r.Message, r.Since = status, message, r.model.Now
}

// addRelation records a relation that has passed its checks, and sets the workers going.
func (m *Model) addRelation(ends []End) *Relation {
	r := &Relation{model: m, ID: m.NextRelation, Ends: ends}
	r.setStatus(params.StatusJoining, "")
	m.NextRelation++
	m.Relations = append(m.Relations, r)
	for _, e := range ends {
		e.Relations = append(e.Relations, r)
		if e.saas != nil {
			r.SAAS = e.saas
		}
	}
	m.after(m.Delays.Join, r.join)
	if r.SAAS != nil {
		m.after(m.Delays.Register, func() {
			r.due = true
			r.register()
		})
	}
	return r
}

// join is the local leader entering scope, which needs nothing from the other side.
func (r *Relation) join() {
	if r.gone || r.Status != params.StatusJoining {
		return
	}
	if !slices.ContainsFunc(r.Ends, func(e End) bool { return e.App != nil && len(e.App.Units()) > 0 }) {
		r.model.retryAfterChange(&r.waiting.join, r.join)
		return
	}
	if r.state != scenario.RelationJoining {
		r.setStatus(params.StatusJoined, "")
	}
	if r.SAAS == nil && r.Offer == nil {
		r.runHooks()
	}
}

// catchUp is what the worker does for each relation when it connects.
func (r *Relation) catchUp() {
	switch {
	case r.Counterpart == nil:
		r.register()
	case r.Counterpart.gone, r.dying:
		r.Destroy(r.Counterpart.gone)
	case r.Counterpart.Suspended != r.Suspended:
		r.Suspend(r.Counterpart.Suspended, r.Counterpart.Message)
	case r.SAAS.secretsMisdirected:
		r.readSecrets()
	}
}

// register tells the offering model of the relation. No status shows a failure.
func (r *Relation) register() {
	if r.gone || r.dying || !r.due || r.Counterpart != nil {
		return
	}
	o := r.SAAS.offer()
	if o == nil {
		return
	}
	offered, err := r.checkRegistration(o)
	r.unregistered = err
	if err != nil {
		r.model.retryAfterChange(&r.waiting.register, r.register)
		return
	}
	r.pair(o, offered)
}

// checkRegistration is the offering model's check of a consumer's relation.
func (r *Relation) checkRegistration(o *Offer) (End, error) {
	// The consumer knows the alias, and Juju looks it up among the charm's names.
	name := r.Own(&r.SAAS.Participant).Endpoint.Name
	ep, known := findEndpoint(o.App.Endpoints, name)
	offered := End{Participant: &o.App.Participant, Endpoint: ep, App: o.App}
	_, listed := findEndpoint(o.Endpoints, name)
	switch {
	case r.state == scenario.RelationOneSided:
		return offered, errors.New("the offering model never heard of it")
	case r.model.Controller.Release == release.New(4, 0, 3) && !o.Model.IsJuju4():
		r.setStatus(params.StatusJoining, "")
		r.state = scenario.RelationJoining
		return offered, errors.New("a 4.0.3 controller cannot register a relation with an older one")
	case !known || !listed:
		return offered, fmt.Errorf("relation endpoint %s not found", name)
	case o.Model.building:
		return offered, nil
	case o.Model.Spec.Migrating:
		return offered, errors.New(params.CodeMigrating)
	case o.App.Dying:
		return offered, fmt.Errorf("application %q is not alive", o.App.Name)
	case o.Model.IsJuju4():
		return offered, o.Model.checkAlive()
	}
	return offered, errors.Join(o.Model.checkAlive(), offered.checkLimit(o.Model.NextRelation))
}

// pair makes the offering model's record of the relation.
func (r *Relation) pair(o *Offer, offered End) {
	consumer := o.Model.proxyFor(r.model.UUID, r.Local().Name, r.SAAS.consumeVersion)
	r.Counterpart = consumer.suspendedLeftover(o, offered, r.Local().Endpoint)
	if r.Counterpart != nil {
		r.Suspend(true, r.Counterpart.Message)
	} else {
		r.Counterpart = o.connect(offered, r.Local().Endpoint, r.model.UUID, r.SAAS.macaroon.user, consumer)
	}
	r.Counterpart.Counterpart = r
	r.publish()
	r.runHooks()
	r.Counterpart.runHooks()
}

// connect adds a connection. The consumer is known only by a token.
func (o *Offer) connect(offered End, far Endpoint, sourceUUID, user string, consumer *proxy) *Relation {
	remote := End{Participant: &consumer.Participant, Endpoint: far}
	r := o.Model.addRelation(requirerFirst(offered, remote))
	r.Offer, r.SourceUUID, r.User = o, sourceUUID, user
	o.Connections = append(o.Connections, r)
	return r
}

// Suspend suspends or resumes this record, and the consumer's if it is listening.
func (r *Relation) Suspend(suspended bool, message string) {
	m := r.model
	r.Suspended = suspended
	if suspended {
		r.setStatus(params.StatusSuspending, message)
		m.after(m.Delays.Hook, r.finishSuspending)
	} else {
		r.setStatus(params.StatusJoining, "")
		m.after(m.Delays.Join, r.join)
	}
	if r.Offer != nil && r.Counterpart != nil && r.Counterpart.SAAS.source != nil {
		r.Counterpart.Suspend(suspended, message)
	}
}

// finishSuspending is the leader running the relation's broken hook, as it would for a removal.
func (r *Relation) finishSuspending() {
	if r.gone || r.Status != params.StatusSuspending {
		return
	}
	for _, e := range r.Ends {
		if e.App != nil && len(e.App.Units()) > 0 && e.App.heldByHook(e.App.Units()[0]) {
			r.model.retryAfterChange(&r.waiting.suspend, r.finishSuspending)
			return
		}
	}
	r.setStatus(params.StatusSuspended, r.Message)
}
