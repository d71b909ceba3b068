//go:build interop

package interop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"juju-xrel/internal/sandbox"
)

const alertRules = "../../monitoring/alerts.yaml"

func promtool(t *testing.T, input string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), installed(t, "prometheus/usr/bin/promtool"), args...)
	cmd.Stdin = strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("promtool %s: %v\n%s\n%s", strings.Join(args, " "), err, out, input)
	}
}

func TestPromtoolPassesTheAlertRules(t *testing.T) {
	promtool(t, "", "check", "rules", "--lint-fatal", alertRules)
	promtool(t, "", "test", "rules", "testdata/alerts_test.yaml")
}

// troubledEstate has a controller that is down, one whose name needs escaping, and two
// connections that differ in nothing that a label shows.
const troubledEstate = `
controllers:
  east: {down: true}
  north:
    client: {name: 'nor"th'}
    models:
      web: {applications: {backend: }, offers: {backend: "backend:website"}}
  south:
    models:
      shop:
        applications: {paused: frontend, slow: frontend}
        saas: {backend: "north:web.backend"}
        relations: [{between: paused backend, state: suspended}, {between: slow backend, state: joining}]
  west:
    client: {absent: true}
    models:
      shop:
        applications: {a: frontend, b: frontend}
        saas: {backend: "north:web.backend"}
        relations: [a backend, b backend]
`

// metricsOf runs a command that is to exit with the code, and gives the file that it wrote.
func metricsOf(t *testing.T, sb *sandbox.Sandbox, code int, command ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "xrel.prom")
	cmd := exec.CommandContext(t.Context(), os.Getenv(binaryVariable), append(command, "--format=prometheus", "-o", file)...)
	cmd.Env = sb.Env()
	if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%v\n%s", err, out)
	}
	metrics, err := os.ReadFile(file)
	must(t, err)
	return string(metrics)
}

// TestPromtoolRaisesAlertsOnRealMetrics holds the rules to the names and labels that are really written.
func TestPromtoolRaisesAlertsOnRealMetrics(t *testing.T) {
	sb := start(t, troubledEstate, sandbox.Options{})
	for command, alerts := range map[string][]string{
		"status": {"JujuRelationBroken", "JujuRelationJoiningForLong", "JujuRelationUnknown", "JujuControllerDown"},
		"doctor": {
			"JujuRelationBroken", "JujuRelationJoiningForLong", "JujuRelationUnknown", "JujuControllerDown",
			"JujuXrelCheckFails",
		},
	} {
		metrics := metricsOf(t, sb, 1, command)
		promtool(t, metrics, "check", "metrics")
		promtool(t, "", "test", "rules", writeFile(t, t.TempDir(), "test.yaml", ruleTest(t, metrics, alerts)))
	}
}

// ruleTest holds each sample for an hour, and expects those alerts and no other.
func ruleTest(t *testing.T, metrics string, alerts []string) string {
	t.Helper()
	rules, err := filepath.Abs(alertRules)
	must(t, err)
	var test strings.Builder
	fmt.Fprintf(&test, "rule_files: [%q]\ntests:\n- interval: 1m\n  input_series:\n", rules)
	seen := map[string]bool{}
	for line := range strings.Lines(metrics) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		space := strings.LastIndexByte(line, ' ')
		series, value := line[:space], strings.TrimSpace(line[space:])
		if seen[series] {
			t.Errorf("%s is written twice", series)
		}
		seen[series] = true
		fmt.Fprintf(&test, "  - {series: %q, values: %sx60}\n", series, value)
	}
	test.WriteString("  promql_expr_test:\n  - expr: group by (alertname) (ALERTS{alertstate='firing'})\n")
	test.WriteString("    eval_time: 1h\n    exp_samples:\n")
	for _, alert := range alerts {
		fmt.Fprintf(&test, "    - {labels: '{alertname=%q}', value: 1}\n", alert)
	}
	return test.String()
}

// twoSites has a place for a fault of each application, each controller and the consuming model.
const twoSites = `
controllers:
  north:
    cloud: maas
    users: {bob: {disabled: DISABLED}}
    certificate-lifetime: LIFETIME
    models:
      web:
        applications: {backend: }
        offers: {backend: {endpoints: [website], grant: {bob: consume GRANT}}}
  south:
    cloud: maas
    records: {RECORD}
    models:
      shop:
        applications: {frontend: {WORKLOAD}}
        saas: {backend: {offer: "north:web.backend", user: bob}}
        relations: [RELATION]
`

const twoSitesManifest = `
offers:
  - url: north:web.backend
    grant: {bob: consume}
    consumers: [{application: south:shop.frontend, consume-as: bob}]
`

func TestOneCommandRaisesAnAlertForEachFault(t *testing.T) {
	healthy := []string{
		"DISABLED", "false", "LIFETIME", "8760h", " GRANT", "", "RECORD", "", "WORKLOAD", "", "RELATION", "frontend backend",
	}
	const fails, broken, record = "JujuXrelCheckFails", "JujuRelationBroken", "JujuStoredRecordWrong"
	for fault, test := range map[string]struct {
		place, value string
		cut          bool
		alerts       []string
	}{
		"none":                   {},
		"a blocked workload":     {"WORKLOAD", "status: blocked, message: no primary", false, []string{"JujuWorkloadNotReady"}},
		"a unit in error":        {"WORKLOAD", "fail-hook: config-changed", false, []string{broken, fails, "JujuWorkloadNotReady"}},
		"an ending certificate":  {"LIFETIME", "72h", false, []string{"JujuCertificateEndsSoon"}},
		"a wrong stored CA":      {"RECORD", "north: {wrong-ca: true}", false, []string{record}},
		"a wrong stored address": {"RECORD", `north: {addresses: ["192.0.2.99:17070"]}`, false, []string{record, fails}},
		"a disabled user":        {"DISABLED", "true", false, []string{fails}},
		"a cut route":            {cut: true, alerts: []string{broken, fails}},
		"a vanished relation":    {"RELATION", "", false, []string{broken, fails}},
		"drift":                  {" GRANT", ", mallory: consume", false, []string{"JujuManifestDrift"}},
	} {
		t.Run(fault, func(t *testing.T) {
			scenario := twoSites
			if test.place != "" {
				scenario = strings.Replace(scenario, test.place, test.value, 1)
			}
			sb := start(t, strings.NewReplacer(healthy...).Replace(scenario), sandbox.Options{})
			if test.cut {
				sb.Cut("south", "north")
			}
			metrics := metricsOf(t, sb, 0, "doctor", "--probe", "-f", writeFile(t, t.TempDir(), "m.yaml", twoSitesManifest))
			promtool(t, metrics, "check", "metrics")
			promtool(t, "", "test", "rules", writeFile(t, t.TempDir(), "test.yaml", ruleTest(t, metrics, test.alerts)))
		})
	}
}
