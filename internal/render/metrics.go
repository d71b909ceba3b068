package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/check"
	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/terraform"
)

// StatusMetrics gives a survey in Prometheus's text format.
func StatusMetrics(s *survey.Survey, now time.Time) string {
	return writeGauges(surveyGauges(s, now)...)
}

// DoctorMetrics is StatusMetrics with the findings, the ends of the certificates and a manifest's drift.
func DoctorMetrics(e *doctor.Examination, now time.Time) string {
	expiry := newGauge("juju_xrel_certificate_expiry_timestamp_seconds",
		"When the controller's certificate, or its CA, ends.", "controller")
	for _, c := range e.Graph.DistinctControllers() {
		if end := c.EarliestExpiry(); !end.IsZero() {
			expiry.add(end.Unix(), c.Name)
		}
	}
	drift := newGauge("juju_xrel_manifest_drift", "Ways in which an offer differs from its manifest.", "offer")
	for _, offer := range lists.Sorted(maps.Keys(e.Drift), juju.OfferURL.Compare) {
		drift.add(int64(e.Drift[offer]), offer.String())
	}
	gauges := append(surveyGauges(e.Survey, now), findingsGauge(e.Findings), expiry)
	if e.Drift != nil {
		gauges = append(gauges, drift)
	}
	return writeGauges(gauges...)
}

func surveyGauges(s *survey.Survey, now time.Time) []*gauge {
	health := newGauge("juju_xrel_relation_health",
		"1 for the health that a cross-model relation has, and 0 for each other.",
		"consumer", "offer", "endpoint", "health")
	workload := newGauge("juju_xrel_relation_workload_ready",
		"0 if a workload of the relation is blocked, waiting or in error, and 1 if not.", "consumer", "offer", "endpoint")
	for _, relation := range s.WorstHealths() {
		if ready := relation.WorkloadsReady; ready.Known() {
			workload.add(oneIf(ready.Value), relation.Consumer, relation.Offer, relation.Endpoint)
		}
		for _, h := range survey.Healths {
			health.add(oneIf(h == relation.Health), relation.Consumer, relation.Offer, relation.Endpoint, string(h))
		}
	}
	up := newGauge("juju_xrel_controller_up",
		"1 if the controller accepted the login and listed its models, and 0 if not.", "controller")
	unread := newGauge("juju_xrel_unread_models",
		"Models in scope that did not answer, although their controller did.", "controller")
	controllers := s.Controllers()
	for _, name := range slices.Sorted(maps.Keys(controllers)) {
		up.add(oneIf(controllers[name].Up), name)
		unread.add(int64(controllers[name].UnreadModels), name)
	}
	lastRun := newGauge("juju_xrel_last_run_timestamp_seconds", "When these metrics were written.")
	lastRun.add(now.Unix())
	gauges := []*gauge{health, workload, up, unread, lastRun}
	if s.Terraform != nil {
		unchecked := newGauge("juju_xrel_terraform_unchecked_relations",
			"Cross-model relations of Terraform's state that could not be checked, and so have no health.")
		unchecked.add(int64(s.Terraform.Count(terraform.None)))
		gauges = append(gauges, unchecked)
	}
	return gauges
}

// findingsGauge has a zero for each verdict that a check did not give, so that no series comes and goes.
func findingsGauge(findings []finding.Finding) *gauge {
	type verdict struct {
		id     finding.ID
		status finding.Status
	}
	counts := map[verdict]int{}
	for _, f := range findings {
		if !f.Ignored {
			counts[verdict{f.ID, f.Status}]++
		}
	}
	g := newGauge("juju_xrel_findings", "Findings of each check, by verdict.", "check", "status")
	for _, c := range check.All() {
		for _, status := range []finding.Status{finding.Fail, finding.Warn, finding.Unknown, finding.Pass} {
			g.add(int64(counts[verdict{c.ID, status}]), string(c.ID), status.String())
		}
	}
	return g
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// gauge is one metric with its samples. Prometheus's own library would add 1.7 MB to the binary for these lines.
type gauge struct {
	name   string
	labels []string
	lines  []string
}

func newGauge(name, help string, labels ...string) *gauge {
	header := []string{"# HELP " + name + " " + help, "# TYPE " + name + " gauge"}
	return &gauge{name: name, labels: labels, lines: header}
}

// labelEscaper has no rule for a line break, since prose.Printable leaves none.
var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// add takes a value for each of the gauge's labels.
func (g *gauge) add(value int64, labelValues ...string) {
	var pairs []string
	for i, text := range labelValues {
		pairs = append(pairs, g.labels[i]+`="`+labelEscaper.Replace(prose.Printable(text))+`"`)
	}
	series := g.name
	if len(pairs) > 0 {
		series += "{" + strings.Join(pairs, ",") + "}"
	}
	g.lines = append(g.lines, fmt.Sprintf("%s %d", series, value))
}

func writeGauges(gauges ...*gauge) string {
	var text strings.Builder
	for _, g := range gauges {
		text.WriteString(strings.Join(g.lines, "\n") + "\n")
	}
	return text.String()
}
