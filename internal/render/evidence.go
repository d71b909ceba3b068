package render

import (
	"fmt"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

// passedByClient says which passes were not seen from the consuming controller, whose path may differ from ours.
func (p *printer) passedByClient(findings []finding.Finding) {
	dialled := lists.Filter(findings, func(f finding.Finding) bool {
		return f.Status == finding.Pass && f.Evidence == finding.ByClient
	})
	if len(dialled) == 0 {
		return
	}
	ids := lists.Distinct(lists.Map(dialled, func(f finding.Finding) string { return string(f.ID) }))
	controllers := lists.Set(lists.Map(dialled, func(f finding.Finding) string { return f.Subject }))
	const format = "%s passed only because this machine reaches %s. " +
		"Add --probe to test the path from the consuming controller."
	p.prose(plain, indent, fmt.Sprintf(format, prose.List(ids), prose.List(controllers)))
}
