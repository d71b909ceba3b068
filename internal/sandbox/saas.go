package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// saas is a consumed offer, and the worker that keeps it in touch with its source.
type saas struct {
	party
	url, sourceUUID, offerUUID string
	// offerName is the offer's name at the time of consuming.
	offerName      string
	controllerUUID string
	// pass is nil if the macaroon was not one of the sandbox's.
	pass  *pass
	state SAASState
	since time.Time
	// source is the offering model, while the worker holds a connection to it.
	source *model
	// failure is why the worker last gave up.
	failure error
	// orphans are connections whose relations went while there was no way to say so.
	orphans       []*relation
	waiting, gone bool
}

// offer is what the worker is connected to, if anything.
func (s *saas) offer() *offer {
	if s.source == nil {
		return nil
	}
	if o := s.source.offers[s.offerName]; o != nil && o.uuid == s.offerUUID {
		return o
	}
	return nil
}

func (s *saas) status() (status, info string) {
	o := s.offer()
	switch {
	case s.state == SAASTerminated:
		return "terminated", "offer has been removed"
	case s.state == SAASQuiet:
	case errors.Is(s.failure, errDischargeRefused) && s.model.dqlite():
		// 4.0 shows this on the relations alone.
		return statusActive, ""
	case s.failure != nil:
		return statusError, s.failure.Error()
	case o != nil:
		return o.app.workload()
	case s.source != nil, s.state == SAASStale:
		return statusActive, ""
	}
	if s.model.dqlite() {
		return "unknown", "waiting for first status update"
	}
	return "unknown", ""
}

// connect starts the worker, or checks the permission of one that is running.
func (s *saas) connect() {
	if s.gone || s.state == SAASTerminated || s.state == SAASStale {
		return
	}
	w := s.model.world
	s.since = w.now
	if s.failure = s.open(); s.failure != nil {
		s.source = nil
		if errors.Is(s.failure, errDischargeRefused) {
			s.suspendRelations()
		}
		w.await(&s.waiting, s.connect)
		return
	}
	o := s.offer()
	if o == nil {
		s.terminate()
		return
	}
	if !slices.Contains(o.consumers, s) {
		o.consumers = append(o.consumers, s)
	}
	if !o.renews(s.pass.user) {
		w.after(s.pass.expires.Sub(w.now), s.connect)
	}
	for _, r := range s.orphans {
		r.leave()
	}
	s.orphans = nil
	for _, r := range s.relations {
		r.catchUp()
	}
}

var errDischargeRefused = errors.New("third party refused discharge: cannot discharge: permission denied")

// suspendRelations follows a refused renewal. The offering side is not told.
func (s *saas) suspendRelations() {
	message := "offer permission revoked"
	if s.model.dqlite() {
		message = "Offer permission revoked"
	}
	for _, r := range s.relations {
		if !r.suspended {
			r.suspend(true, message)
		}
	}
}

func (s *saas) open() error {
	host := s.model.host
	if s.source == nil {
		source, err := host.openModel(s.sourceUUID)
		if errors.Is(err, errRedirected) {
			host.follow(source)
			source, err = host.openModel(s.sourceUUID)
		}
		if err != nil {
			return fmt.Errorf("cannot connect to external controller: opening facade to remote model: %w", err)
		}
		s.source = source
	}
	switch o := s.offer(); {
	case o == nil:
	case s.pass == nil || s.pass.offerUUID != o.uuid:
		return errors.New("watching status for offer: permission denied")
	case !o.renews(s.pass.user) && !host.now.Before(s.pass.expires):
		at := s.source.host.addresses[0]
		return fmt.Errorf(`watching status for offer: cannot get discharge from "https://%s/offeraccess": %w`,
			at, errDischargeRefused)
	}
	return nil
}

// redial is a fresh connection by another worker, which may fail while the
// SAAS's own still holds.
func (s *saas) redial() error {
	if s.state == SAASHeld && s.model.building {
		return nil
	}
	_, err := s.model.host.openModel(s.sourceUUID)
	return err
}

// terminate follows the news that the offer is gone.
func (s *saas) terminate() {
	for _, r := range s.relations {
		r.remove()
	}
	s.state, s.source, s.since = SAASTerminated, nil, s.model.now
	if s.model.dqlite() {
		s.remove()
	}
}

func (s *saas) destroy(force bool) {
	if s.state == SAASDying && force {
		s.state = ""
	}
	s.dying = true
	for _, r := range s.relations {
		r.destroy(force)
	}
	s.model.after(s.model.delays.Remove, s.reap)
}

// reap removes a dying SAAS once its relations have gone.
func (s *saas) reap() {
	if s.dying && len(s.relations) == 0 && s.state != SAASDying {
		s.remove()
		s.model.host.dropUnusedRecord(s.controllerUUID)
	}
}

func (s *saas) remove() {
	if s.gone {
		return
	}
	s.gone = true
	for _, r := range s.relations {
		r.remove()
	}
	delete(s.model.saas, s.name)
}
