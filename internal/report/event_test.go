package report

import (
	"testing"
	"time"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/survey"
)

func TestAFindingIsClearedOnlyByACheckThatRan(t *testing.T) {
	warning := finding.Finding{ID: "manifest-drift", Status: finding.Warn, Subject: "east:admin/db.backend"}
	for name, c := range map[string]struct {
		next    finding.Finding
		cleared bool
	}{
		"it passes":                    {finding.Finding{ID: warning.ID, Status: finding.Pass}, true},
		"it was skipped":               {finding.Finding{ID: warning.ID, Skipped: true}, false},
		"it cannot tell":               {finding.Finding{ID: warning.ID, Subject: warning.Subject}, false},
		"it cannot tell of some other": {finding.Finding{ID: warning.ID, Subject: "east:admin/db.other"}, true},
	} {
		var log EventLog
		log.Next(&survey.Survey{}, []finding.Finding{warning}, time.Time{})
		events := log.Next(&survey.Survey{}, []finding.Finding{c.next}, time.Time{})
		if cleared := len(events) == 1 && events[0].Event == EventCleared; cleared != c.cleared {
			t.Errorf("%s: got %+v", name, events)
		}
	}
}
