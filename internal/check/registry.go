package check

import (
	"fmt"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// All lists every check, in the order in which findings are shown.
func All() []Check {
	return []Check{
		targetCheck,
		endpointMatchCheck,
		offerConflictCheck,
		saasConflictCheck,
		accessCheck,
		modelReadyCheck,
		endpointLimitCheck,
		controllerServiceTypeCheck,
		dnsReachabilityCheck,
		controllerRecordCheck,
		httpProxyCheck,
		secretBackendCheck,
		secretDirectionCheck,
		ingressCheck,
		workloadAddressCheck,
		versionSkewCheck,
		relationHealthCheck,
		workloadStatusCheck,
		manifestDriftCheck,
		removalImpactCheck,
		certificateCheck,
		migrationCheck,
	}
}

// Reads gives the kinds of fact that the checks of those parts need.
func Reads(parts Parts) state.Kind {
	var kinds state.Kind
	for _, c := range All() {
		kinds |= c.readsFor(parts)
	}
	return kinds
}

func (c Check) readsFor(parts Parts) state.Kind {
	switch {
	case c.Judges&parts == 0, c.InDoctor.Only:
		return 0
	case c.Judges&parts&Additions != 0:
		return c.Reads | c.AdditionReads
	}
	return c.Reads
}

// ValidateIgnore says why the operator cannot ignore a check, and gives nil if they can.
func ValidateIgnore(id finding.ID) error {
	switch c, found := lists.Find(All(), func(c Check) bool { return c.ID == id }); {
	case c.Mandatory:
		return fmt.Errorf("check %q cannot be ignored: when it fails, no safe plan can be made", id)
	case found:
		return nil
	}
	ids := lists.Map(All(), func(c Check) finding.ID { return c.ID })
	if nearest, found := prose.Nearest(string(id), ids); found {
		return fmt.Errorf("there is no check %q: did you mean %q?", id, nearest)
	}
	return fmt.Errorf("there is no check %q: 'juju-xrel help checks' lists them", id)
}
