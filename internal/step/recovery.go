package step

import (
	"slices"
	"time"

	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// recoveryPatience is how long a fault may still show after it has been mended.
// The consuming controller notices only when its worker next starts.
const recoveryPatience = 90 * time.Second

// NewRecovery plans no change. It confirms an existing relation whose fault the plan's other steps mend.
func NewRecovery(g *topology.Graph, at Place, ends Ends) *Relate {
	s := NewRelate(g, at, ends, nil)
	s.recovering = true
	return s
}

// mayRecover reports whether a relation's fault is one that outlasts its cause for a while.
func mayRecover(link *topology.Link, verdict topology.Assessment, elapsed time.Duration) bool {
	if elapsed >= recoveryPatience {
		return false
	}
	switch verdict.Cause {
	case topology.CauseNoPath, topology.CauseRefused:
		return true
	case topology.CauseSuspended:
		return slices.ContainsFunc(link.Connections(), func(c state.Connection) bool { return !c.Status.IsSuspended() })
	default:
		return false
	}
}
