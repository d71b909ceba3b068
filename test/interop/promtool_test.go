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

// metricsOf runs a command that is to exit 1, and gives the file that it wrote all the same.
func metricsOf(t *testing.T, sb *sandbox.Sandbox, command string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "xrel.prom")
	cmd := exec.CommandContext(t.Context(), os.Getenv(binaryVariable), command, "--format", "prometheus", "-o", file)
	cmd.Env = sb.Env()
	if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 {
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
		"status": {"JujuRelationBroken", "JujuRelationJoiningForLong", "JujuControllerDown"},
		"doctor": {"JujuRelationBroken", "JujuRelationJoiningForLong", "JujuControllerDown", "JujuXrelCheckFails"},
	} {
		metrics := metricsOf(t, sb, command)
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
