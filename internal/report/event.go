package report

import (
	"time"

	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// EventKind says what an Event is about.
type EventKind string

// The kinds of Event.
const (
	EventHealth EventKind = "health"
	EventUnread EventKind = "unread"
	EventRead   EventKind = "read"
)

// Event is one line of status --watch.
type Event struct {
	Version int       `json:"version"`
	Time    string    `json:"time"`
	Event   EventKind `json:"event"`
	// Name is the controller or model of an EventUnread or an EventRead, and Error why it is unread.
	Name  string `json:"name,omitempty"`
	Error string `json:"error,omitempty"`
	// Relation is set for an EventHealth, and Previous too unless the relation is seen for the first time.
	*Relation
	Previous topology.Health `json:"previous,omitempty"`
}

// NewEvents describes the changes of one survey.
func NewEvents(changes survey.Changes, now time.Time) []Event {
	var events []Event
	add := func(event Event) {
		event.Version, event.Time = Version, now.UTC().Format(time.RFC3339)
		events = append(events, event)
	}
	for _, gap := range changes.Lost {
		add(Event{Event: EventUnread, Name: gap.Name, Error: gap.Err.Error()})
	}
	for _, gap := range changes.Regained {
		add(Event{Event: EventRead, Name: gap.Name})
	}
	for _, change := range changes.Healths {
		add(Event{Event: EventHealth, Relation: new(newRelation(change.Relation)), Previous: change.Previous})
	}
	return events
}
