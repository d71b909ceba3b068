package topology

import (
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// IdleCandidates lists the SAASes with no relation whose ties may have been likely while they had one.
// A likely tie rests on a connection, so it is lost with the last relation.
func (c *Consumption) IdleCandidates() []state.SAAS {
	t := tieGrader{graph: c.graph, consuming: c.Consuming, offering: c.Offering, url: c.URL}
	return lists.Filter(t.samePath(), func(saas state.SAAS) bool {
		if t.isRelated(saas) {
			return false
		}
		lead := t.lead(saas)
		return lead == leadsNowhere || lead == leadsToUnverified && len(t.namedHere()) == 0
	})
}
