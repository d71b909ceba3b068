package check

import (
	"slices"

	"juju-xrel/internal/juju"
)

// symptom is a diagnosis in the parts that a finding has.
type symptom struct {
	// seen is a clause, and why whole sentences.
	seen, why string
	fix       []string
}

func (s symptom) diagnosis() Finding {
	return Finding{Status: Fail, Detail: s.seen, Why: s.why, Fix: s.fix}.printable()
}

func (s symptom) withLog(model juju.ModelRef) symptom {
	s.fix = slices.Concat(s.fix, []string{advice("The log may say more:"), debugLog(model)})
	return s
}

func (s symptom) finding() Finding {
	return Finding{Detail: s.seen, Why: s.why, Fixes: asFixes(s.fix...)}
}
