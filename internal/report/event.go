package report

import (
	"slices"
	"time"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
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
	// EventFound and EventCleared are for a failure or a warning of doctor.
	EventFound   EventKind = "found"
	EventCleared EventKind = "cleared"
)

// Event is one line of --watch.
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
	// Check is set for an EventFound and an EventCleared.
	Check *Check `json:"check,omitempty"`
}

// EventLog compares each read of a watch with the last. Its zero value has seen none.
type EventLog struct {
	tracker  survey.Tracker
	problems []finding.Finding
}

// Next describes what has changed.
func (l *EventLog) Next(s *survey.Survey, findings []finding.Finding, now time.Time) []Event {
	var events []Event
	changes := l.tracker.Next(s)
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
	problems := lists.Filter(findings, func(f finding.Finding) bool {
		return (f.Status == finding.Fail || f.Status == finding.Warn) && f.SameAs == ""
	})
	for _, f := range problemsNotIn(problems, l.problems) {
		add(Event{Event: EventFound, Check: new(NewCheck(f))})
	}
	for _, f := range problemsNotIn(l.problems, problems) {
		// What could not be read may be as broken as it was.
		undecided := func(now finding.Finding) bool {
			return now.ID == f.ID && (now.Skipped || now.Status == finding.Unknown && now.Subject == f.Subject)
		}
		if slices.ContainsFunc(s.Gaps, survey.Gap.Fatal) || slices.ContainsFunc(findings, undecided) {
			problems = append(problems, f)
		} else {
			add(Event{Event: EventCleared, Check: new(NewCheck(f))})
		}
	}
	l.problems = problems
	return events
}

func problemsNotIn(problems, others []finding.Finding) []finding.Finding {
	return lists.Filter(problems, func(f finding.Finding) bool {
		same := func(o finding.Finding) bool { return o.ID == f.ID && o.Subject == f.Subject && o.Status == f.Status }
		return !slices.ContainsFunc(others, same)
	})
}
