// Package check says what will break before a plan is applied, and what is broken in an estate. It does no I/O: the
// same graph and plan give the same words. check.go, input.go, registry.go and run*.go are the runner, and every
// other file is one check.
package check

import (
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Parts says which parts of a plan a check judges.
type Parts int

// The parts, which can be combined with |.
const (
	// Additions are the offers and relations that are to exist, whether or not they do already.
	Additions Parts = 1 << iota
	// Removals are those that are to go.
	Removals
	// Suspensions and Resumptions are the relations that those two commands name.
	Suspensions
	Resumptions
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
	// OnNames is for the check that reports what could not be resolved, and so is not skipped for that.
	OnNames
)

// Sides says what a check needs. It matters for a relation whose offering controller this client does not have.
type Sides int

// The sides that a check needs.
const (
	// BothSides is for a check that is unknown there.
	BothSides Sides = iota
	// BothSidesToPass is unknown too, unless the consuming side alone makes it fail.
	BothSidesToPass
	// ConsumingSideOnly runs as usual.
	ConsumingSideOnly
)

// Endpoints says how much of a relation must be resolved for a check to judge it in full.
type Endpoints int

// The endpoints that a check needs.
const (
	BothEndpoints Endpoints = iota
	// OneEndpoint gives the interface of a relation whose other application is not deployed.
	OneEndpoint
	// NoEndpoint is for a check that goes by the two models alone.
	NoEndpoint
)

// Check is one question about a plan or an estate. It declares all that steers the runner.
type Check struct {
	ID       finding.ID
	Question string
	// Mandatory checks cannot be ignored: when one fails there is no sound step to send.
	Mandatory bool
	Judges    Parts
	Endpoints Endpoints
	// About keeps the check from being named as skipped where it would not have applied.
	About Concern
	Needs Sides
	// Reads is what the engine must read for the check, and AdditionReads what more it takes to judge additions.
	Reads, AdditionReads state.Kind
	// MayUseFacts lets the file of --facts fill in what the user may not read. No file has
	// a say in what is to be sent, who may send it, or whether it has worked.
	MayUseFacts bool
	// Rejudged checks run again on the real consume details, just before those are sent.
	Rejudged    bool
	InDoctor    DoctorUse
	InTerraform TerraformUse
	// Run gives no finding if the check does not apply, and an unknown one if it
	// applies and cannot decide. It must leave its input as it is.
	Run func(*Input) []Finding
}

// DoctorUse says how doctor runs a check.
type DoctorUse struct {
	// Only is for a check that looks for what cannot keep a relation from forming today.
	Only bool
	// EveryRelation gives the check those relations too whose offering side is gone or unknown.
	EveryRelation bool
	// Forecasts says that the verdict depends on which controller hosts a model, so that --migrate compares it.
	Forecasts bool
	// Reports is what doctor finds beyond the relations, and gives under this check's ID.
	Reports Extra
}

// Extra is a kind of finding that only doctor makes, since no request names what it is about.
type Extra int

// The extras.
const (
	NoExtra Extra = iota
	DeadSAASes
	ClosedControllers
	LooseEnds
	MigrationObstacles
	ReleaseFaults
)

// Doctor is what doctor adds to a run.
type Doctor struct {
	// UnusedRoutes are to be judged although no relation takes them.
	UnusedRoutes []topology.ControllerPair
	// Unread names what bears on the scope and could not be read. No check then passes for everything.
	Unread []string
	Extras map[Extra]func(*Input) []Finding
}

// The words that every check uses on nearly every line. Other packages take them from finding and command.
type (
	Finding = finding.Finding
	Fix     = command.Fix
)

// The verdicts.
const (
	Unknown = finding.Unknown
	Pass    = finding.Pass
	Warn    = finding.Warn
	Fail    = finding.Fail
)
