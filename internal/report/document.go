// Package report is the document that --format json and --save give: how it is
// made, how a saved one is read, and whether it still holds. Its keys are a
// promise to scripts: they may be added to, and never changed.
package report

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"gopkg.in/yaml.v2"

	"juju-xrel/internal/apply"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// Version is the format of the documents that this release writes.
const Version = 1

// Document is a plan and, after a run, what became of it.
type Document struct {
	Version int `json:"version" yaml:"version"`
	Dated   `yaml:",inline"`
	Goal    Goal `json:"goal" yaml:"goal"`
	// Probe says that the checks were run with --probe, as they will be again.
	Probe bool `json:"probe" yaml:"probe"`
	// MaxRemove is set in a prune.
	MaxRemove *int       `json:"max-remove,omitempty" yaml:"max-remove,omitempty"`
	Request   Request    `json:"request" yaml:"request"`
	Checks    []Check    `json:"checks" yaml:"checks"`
	Steps     []Step     `json:"steps" yaml:"steps"`
	Relations []Relation `json:"relations" yaml:"relations"`
	// Remaining lists what a removal has not seen go.
	Remaining []string `json:"remaining,omitempty" yaml:"remaining,omitempty"`
	// RemainingFix has the lines that would finish it.
	RemainingFix []string  `json:"remaining-fix,omitempty" yaml:"remaining-fix,omitempty"`
	LeftOut      []LeftOut `json:"left-out,omitempty" yaml:"left-out,omitempty"`
	Spared       []Spared  `json:"spared,omitempty" yaml:"spared,omitempty"`
	// Finish and MoveBack are the commands that go on from a move that has stopped.
	Finish    []string   `json:"finish,omitempty" yaml:"finish,omitempty"`
	MoveBack  []string   `json:"move-back,omitempty" yaml:"move-back,omitempty"`
	Terraform *Terraform `json:"terraform,omitempty" yaml:"terraform,omitempty"`
}

// Goal is the document's word for a plan.Goal.
type Goal string

// goals is indexed by plan.Goal.
var goals = []Goal{"create", "remove", "remove-offers", "move", "prune", "revoke", "suspend", "resume", "repair"}

// Relation is one cross-model relation's health.
type Relation struct {
	Offer    string `json:"offer" yaml:"offer"`
	Consumer string `json:"consumer" yaml:"consumer"`
	SAAS     string `json:"saas" yaml:"saas"`
	Endpoint string `json:"endpoint" yaml:"endpoint"`
	// Address is its resource in a state of Terraform's.
	Address string `json:"address,omitempty" yaml:"address,omitempty"`
	// User and Via come from status, where Juju shows them.
	User      string                `json:"user,omitempty" yaml:"user,omitempty"`
	Via       []string              `json:"via,omitempty" yaml:"via,omitempty"`
	Health    topology.Health       `json:"health" yaml:"health"`
	Confirmed topology.Confirmation `json:"confirmed" yaml:"confirmed"`
	Detail    string                `json:"detail" yaml:"detail"`
	Workload  []Workload            `json:"workload,omitempty" yaml:"workload,omitempty"`
	Addresses []UnusableAddress     `json:"unusable-addresses,omitempty" yaml:"unusable-addresses,omitempty"`
	Cause     string                `json:"cause,omitempty" yaml:"cause,omitempty"`
	Fix       []string              `json:"fix,omitempty" yaml:"fix,omitempty"`
	// AsOf is when the snapshot of --facts was taken, if the cause rests on it.
	AsOf string `json:"as-of,omitempty" yaml:"as-of,omitempty"`
}

// New describes a plan. outcome is nil unless the plan was carried out.
func New(p *plan.Plan, findings []finding.Finding, outcome *apply.Outcome) *Document {
	d := &Document{
		Version: Version, Goal: goals[p.Goal], Request: newRequest(p.Asked()),
		Steps: []Step{}, LeftOut: lists.Map(p.LeftOut, newLeftOut),
	}
	if p.Goal == plan.Prune {
		d.MaxRemove, d.Spared = &p.MaxRemove, lists.Map(p.Spared(), newSpared)
	}
	if outcome == nil {
		outcome = &apply.Outcome{}
	}
	if outcome.Recheck != nil {
		findings = outcome.Recheck.Findings
	}
	d.Checks = orEmpty(lists.Map(slices.Concat(findings, outcome.Findings), NewCheck))
	for _, s := range p.Steps {
		entry, ended := newStep(s), outcome.Steps[s]
		entry.Result, entry.Detail, entry.Fix = ended.Result, ended.Detail, command.Lines(ended.Fix...)
		d.Steps = append(d.Steps, entry)
	}
	d.Relations = orEmpty(lists.Map(outcome.Relations, newAppliedRelation))
	d.Finish, d.MoveBack = lists.Strings(outcome.Finish), lists.Strings(outcome.Back)
	for _, remains := range outcome.Remaining {
		d.Remaining = append(d.Remaining, remains.Explanation())
		d.RemainingFix = append(d.RemainingFix, remains.FixLines()...)
	}
	return d
}

func newAppliedRelation(r apply.RelationOutcome) Relation {
	entry := newHealth(r.Assessment, r.Diagnosis)
	entry.Offer, entry.Consumer = r.Relation.Offer.URL.String(), r.Relation.Consumer.String()
	entry.SAAS, entry.Endpoint = r.Relation.SAAS.Name, r.Relation.Offered.Name
	return entry
}

// newHealth is the part of a relation's entry that apply and status share.
func newHealth(a topology.Assessment, diagnosis finding.Finding) Relation {
	return Relation{
		Health: a.Health, Confirmed: a.Confirmed, Detail: a.Detail,
		Workload: lists.Map(a.Workload, newWorkload), Addresses: lists.FlatMap(a.Addresses, newUnusableAddresses),
		Cause: diagnosis.Explanation(), Fix: diagnosis.FixLines(), AsOf: timestamp(diagnosis.AsOf),
	}
}

// orEmpty gives a list that JSON shows as [], and never as null.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

// WriteJSON writes a document one key a line, so that two of them can be compared with diff.
func WriteJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// Dated is the part of a document that tells a report from a snapshot from a live one.
type Dated struct {
	AsOf string `json:"as-of,omitempty" yaml:"as-of,omitempty"`
}

// SetAsOf takes the time of the snapshot, or zero.
func (d *Dated) SetAsOf(taken time.Time) { d.AsOf = timestamp(taken) }

// WriteYAML writes a document with the library that Juju's own commands use, so that it is laid out as theirs are.
func WriteYAML(w io.Writer, document any) error {
	encoder := yaml.NewEncoder(w)
	return errors.Join(encoder.Encode(document), encoder.Close())
}
