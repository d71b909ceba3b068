package engine

import (
	"context"

	"juju-xrel/internal/clients"
	"juju-xrel/internal/clock"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/snapshot"
	"juju-xrel/internal/state"
)

// Files are the snapshots that a session reads. With neither, all is read live.
type Files struct {
	// From answers every query, and no controller is contacted.
	From *snapshot.Snapshot
	// Facts is shown to the checks in the places that the user may not read.
	Facts *snapshot.Snapshot
	// FactsUnused is called as a session ends that had no such place.
	FactsUnused func()
}

// source is where a session's estates come from.
type source struct {
	observe.Reader
	Pool  *clients.Pool
	files Files
	clock clock.Clock
	// factsUnused says that the last estate had no place for the facts.
	factsUnused bool
}

// reading answers queries that depend on one another's results.
type reading struct {
	*observe.Reading
	source *source
	// The stand-ins that one query needed are part of every later answer too.
	unknownOfferers []string
	standInRequest  manifest.Request
}

// Begin starts a reading, which the caller must close.
func (s *source) Begin(ctx context.Context) *reading {
	return &reading{source: s, Reading: s.Reader.Begin(ctx)}
}

// Read answers a query, and gives all that has been read so far.
func (r *reading) Read(query observe.Query) state.Estate {
	estate, s := r.Reading.Read(query), r.source
	estate.Time = s.clock.Now()
	if from := s.files.From; from != nil {
		estate.Time = from.Time
	}
	if facts := s.files.Facts; facts != nil {
		estate.WithFacts, estate.FactsTime = facts.Fill(estate), facts.Earliest
		s.factsUnused = estate.WithFacts == nil
	}
	return estate
}
