package world

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/scenario"
)

// SAAS is a consumed offer, and the worker that keeps it in touch with its source.
type SAAS struct {
	Participant
	URL, sourceUUID, offerUUID string
	// offerName is the offer's name at the time of consuming.
	offerName      string
	ControllerUUID string
	// consumeVersion says which of the model's SAASes for this offer it is, from 1.
	consumeVersion int
	// macaroon is nil if the macaroon was not one of the sandbox's.
	macaroon *offerMacaroon
	State    scenario.SAASState
	Since    time.Time
	// source is the offering model, while the worker holds a connection to it.
	source *Model
	// failure is why the worker last gave up.
	failure error
	// orphans are connections whose relations went while there was no way to say so.
	orphans       []*Relation
	waiting, gone bool
	// A migration leaves these behind: see migration_faults.go.
	uncounted, secretsMisdirected bool
}

// offer is what the worker is connected to, if anything.
func (s *SAAS) offer() *Offer {
	if s.source == nil {
		return nil
	}
	if o := s.source.Offers[s.offerName]; o != nil && o.UUID == s.offerUUID {
		return o
	}
	return nil
}

func (s *SAAS) Status() (status, info string) {
	o := s.offer()
	switch {
	case s.State == scenario.SAASTerminated:
		return "terminated", "offer has been removed"
	case s.State == scenario.SAASQuiet:
	case errors.Is(s.failure, errDischargeRefused) && s.Model.IsJuju4():
		// 4.0 shows this on the relations alone.
		return params.StatusActive, ""
	case s.failure != nil:
		return params.StatusError, s.failure.Error()
	case o != nil:
		return o.App.Workload()
	case s.source != nil, s.State == scenario.SAASStale:
		return params.StatusActive, ""
	}
	if s.Model.IsJuju4() {
		return "unknown", "waiting for first status update"
	}
	return "unknown", ""
}

// connect starts the worker, or checks the permission of one that is running.
func (s *SAAS) connect() {
	if s.gone || s.State == scenario.SAASTerminated || s.State == scenario.SAASStale {
		return
	}
	w := s.Model.World
	s.Since = w.Now
	s.failure = s.open()
	if s.failure != nil {
		s.source = nil
		if errors.Is(s.failure, errDischargeRefused) {
			s.suspendRelations()
		}
		w.retryAfterChange(&s.waiting, s.connect)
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
	if !o.renews(s.macaroon.user) {
		w.after(s.macaroon.expires.Sub(w.Now), s.connect)
	}
	for _, r := range s.orphans {
		r.consumerLeft()
	}
	s.orphans = nil
	for _, r := range s.Relations {
		r.catchUp()
	}
}

var errDischargeRefused = errors.New("third party refused discharge: cannot discharge: permission denied")

// suspendRelations follows a refused renewal. The offering side is not told.
func (s *SAAS) suspendRelations() {
	message := "offer permission revoked"
	if s.Model.IsJuju4() {
		message = "Offer permission revoked"
	}
	for _, r := range s.Relations {
		if !r.Suspended {
			r.Suspend(true, message)
		}
	}
}

func (s *SAAS) open() error {
	host := s.Model.Controller
	if s.source == nil {
		source, err := host.followRedirects(s.sourceUUID)
		if err != nil {
			return fmt.Errorf("cannot connect to external controller: opening facade to remote model: %w", err)
		}
		s.source = source
		for _, r := range s.Relations {
			if r.Counterpart != nil {
				r.Counterpart.registerAgain()
			}
		}
	}
	switch o := s.offer(); {
	case o == nil:
	case s.macaroon == nil || s.macaroon.offerUUID != o.UUID:
		return errors.New("watching status for offer: permission denied")
	case !o.renews(s.macaroon.user) && !host.Now.Before(s.macaroon.expires):
		at := s.source.Controller.Addresses[0]
		return fmt.Errorf(`watching status for offer: cannot get discharge from "https://%s/offeraccess": %w`,
			at, errDischargeRefused)
	}
	return nil
}

// redial is a fresh connection by another worker, which may fail while the
// SAAS's own still holds.
func (s *SAAS) redial() error {
	if s.State == scenario.SAASHeld && s.Model.building {
		return nil
	}
	if s.secretsMisdirected {
		return ErrRedirected
	}
	_, _, err := s.Model.Controller.openModel(s.sourceUUID)
	return err
}

// terminate follows the news that the offer is gone.
func (s *SAAS) terminate() {
	for _, r := range s.Relations {
		r.remove()
	}
	s.State, s.source, s.Since = scenario.SAASTerminated, nil, s.Model.Now
	if s.Model.IsJuju4() {
		s.remove()
	}
}

func (s *SAAS) Destroy(force bool) {
	if s.State == scenario.SAASDying && force {
		s.State = ""
	} else if s.hangsOnRemoval() && !force {
		s.State = scenario.SAASDying
	}
	s.Dying = true
	for _, r := range s.Relations {
		r.Destroy(force)
	}
	s.Model.after(s.Model.Delays.Remove, s.removeIfUnused)
}

// removeIfUnused removes a dying SAAS once its relations have gone.
func (s *SAAS) removeIfUnused() {
	if s.Dying && len(s.Relations) == 0 && s.State != scenario.SAASDying {
		s.remove()
		s.Model.Controller.dropUnusedRecord(s.ControllerUUID)
	}
}

func (s *SAAS) remove() {
	if s.gone {
		return
	}
	s.gone = true
	for _, r := range s.Relations {
		r.remove()
	}
	delete(s.Model.SAAS, s.Name)
}
