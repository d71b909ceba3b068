package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// dedent lets YAML stand indented in a table: it drops the tabs that start each
// line. An arrow stands for a tab that is meant.
func dedent(text string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(text, "\n")) {
		out.WriteString(strings.TrimLeft(line, "\t"))
	}
	return strings.ReplaceAll(out.String(), "→", "\t")
}

func parse(text string) (Request, error) { return Parse("m.yaml", strings.NewReader(text), someChecks) }

// describe shows all of a request but its origins, without relying on Encode:
// one line for each offer, and an indented one for each of its consumers.
func describe(request Request) string {
	var lines []string
	add := func(line string, fields ...any) {
		for i := 0; i < len(fields); i += 2 {
			if value := fmt.Sprint(fields[i+1]); value != "" && value != "[]" {
				line += fmt.Sprintf(" %s=%s", fields[i], value)
			}
		}
		lines = append(lines, line)
	}
	for _, o := range request.Offers {
		add(o.URL.String(), "application", o.Application, "endpoints", o.Endpoints, "grant", o.Grants, "ignore", o.Ignore, "exclusive", o.Exclusive)
		for _, c := range o.Consumers {
			add("  "+c.Application.String(), "endpoint", c.OfferEndpoint, "saas", c.SAAS, "via", c.Via, "consume-as", c.ConsumeAs, "ignore", c.Ignore)
		}
		for _, p := range o.Patterns {
			c := p.Consumer
			add("  pattern "+p.String(), "endpoint", c.OfferEndpoint, "saas", c.SAAS, "via", c.Via, "consume-as", c.ConsumeAs, "ignore", c.Ignore,
				"except", p.Except, "mapped", p.Mapped, "allow-empty", strings.TrimPrefix(fmt.Sprint(p.AllowEmpty), "false"))
		}
	}
	return strings.Join(lines, "\n")
}

func wantRequest(t *testing.T, got Request, err error, want string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if describe(got) != dedent(want) {
		t.Errorf("got\n%s\nwant\n%s", describe(got), dedent(want))
	}
}

// wantError matches the start of the message.
func wantError(t *testing.T, got Request, err error, want string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), want) || len(got.Offers) > 0 {
		t.Errorf("got  %v\n%.500s\nwant %s", err, describe(got), want)
	}
}

var ignorable = []CheckID{"access", "ingress", "manifest-drift", "workload-address"}

// someChecks stands in for the list of checks, which this package does not have.
func someChecks(id CheckID) error {
	if !slices.Contains(ignorable, id) {
		return fmt.Errorf("check %q is refused", id)
	}
	return nil
}
