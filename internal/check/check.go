// Package check says what will break before a plan is applied, what is broken
// in an estate, and why a step failed. It does no I/O: the same graph and plan
// give the same words.
package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// ID names a check. Manifests and scripts depend on these strings.
type ID = manifest.CheckID

// Parts says which parts of a plan a check judges.
type Parts int

// The parts, which can be combined with |.
const (
	// Additions are the offers and relations that are to exist, whether or not they do already.
	Additions Parts = 1 << iota
	// Removals are those that are to go.
	Removals
)

// Concern is what a request must hold for a check to apply to it.
type Concern int

// The concerns.
const (
	AnyRequest Concern = iota
	OnRelations
	// OnRoutes is for relations between two controllers.
	OnRoutes
	OnManifests
)

// Check is one question about a plan or an estate.
type Check struct {
	ID       ID
	Question string
	// Mandatory checks cannot be ignored: when one fails there is no sound step to send.
	Mandatory bool
	// DoctorOnly checks look for what cannot keep a relation from forming today.
	DoctorOnly bool
	Judges     Parts
	// WithoutEndpoints says that the check can also judge a relation of which only the two models are known.
	WithoutEndpoints bool
	// About keeps the check from being named as skipped where it would not have applied.
	About Concern
	// Reads is what the engine must read for the check, and AdditionReads what more it takes to judge additions.
	Reads, AdditionReads state.Kind
	// Run gives no finding if the check does not apply, and an unknown one if it
	// applies and cannot decide. It must leave its input as it is.
	Run func(*Input) []Finding
}

// Run judges a plan. It gives the findings of every check that applies, passes
// included, in the order of All and then by subject.
func Run(graph *topology.Graph, p *plan.Plan) []Finding {
	return runChecks(newInput(graph, p).usingFacts(newInput), All()...)
}

// Rejudge repeats the checks on a controller's addresses with the real consume
// details, just before they are sent.
func Rejudge(graph *topology.Graph, saas *plan.SAAS, details topology.Advertised) []Finding {
	if topology.SameController(saas.Offer.Model, saas.Model) {
		return nil
	}
	in := &Input{
		Graph:          graph,
		Plan:           &plan.Plan{Offers: []*plan.Offer{saas.Offer}},
		parts:          Additions,
		offers:         []*plan.Offer{saas.Offer},
		wanted:         saas.Relations,
		consumeDetails: &details,
	}
	onAddresses := []ID{"controller-service-type", "dns-reachability", "controller-record"}
	return runChecks(in, lists.Filter(All(), func(c Check) bool { return slices.Contains(onAddresses, c.ID) })...)
}

// Reads gives the kinds of fact that the checks of those parts need.
func Reads(parts Parts, doctor bool) state.Kind {
	var kinds state.Kind
	for _, c := range All() {
		if c.runsFor(parts, doctor) {
			kinds |= c.Reads
		}
		if c.runsFor(parts&Additions, doctor) {
			kinds |= c.AdditionReads
		}
	}
	return kinds
}

// ValidateIgnore says why the operator cannot ignore a check, and gives nil if they can.
func ValidateIgnore(id ID) error {
	checks := All()
	ids := lists.Map(checks, func(c Check) ID { return c.ID })
	if i := slices.Index(ids, id); i >= 0 {
		if checks[i].Mandatory {
			return fmt.Errorf("check %q cannot be ignored: when it fails, no safe plan can be made", id)
		}
		return nil
	}
	if nearest, found := prose.Nearest(string(id), ids); found {
		return fmt.Errorf("there is no check %q: did you mean %q?", id, nearest)
	}
	return fmt.Errorf("there is no check %q: 'juju-xrel help checks' lists them", id)
}

func (c Check) runsFor(parts Parts, doctor bool) bool {
	return c.Judges&parts != 0 && (doctor || !c.DoctorOnly)
}

func runChecks(in *Input, checks ...Check) []Finding {
	var findings []Finding
	for _, c := range checks {
		if !c.runsFor(in.parts, in.Doctor) {
			continue
		}
		findings = append(findings, in.findingsWithFacts(c)...)
	}
	return joinCauses(findings)
}

func (in *Input) findings(c Check) []Finding {
	merged := mergeEqual(in.orSkipped(c, in.forCheck(c).runAroundUnknownOfferers(c)))
	return lists.Map(merged, func(f Finding) Finding { return settle(c, in, f) })
}
