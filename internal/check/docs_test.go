package check

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
)

func TestValidateIgnore(t *testing.T) {
	for id, want := range map[finding.ID]string{
		"ingress": "<nil>",
		"ingres":  `there is no check "ingres": did you mean "ingress"?`,
		"weather": `there is no check "weather": 'juju-xrel help checks' lists them`,
		"target":  `check "target" cannot be ignored`,
	} {
		if got := fmt.Sprint(ValidateIgnore(id)); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}

func TestManualIsInStep(t *testing.T) {
	content, err := os.ReadFile("../../docs/reference/checks.md")
	if err != nil {
		t.Fatal(err)
	}
	parts := strings.Split(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n## ")
	sections := map[string]string{}
	var documented []finding.ID
	for _, section := range parts[1:] {
		title, body, _ := strings.Cut(section, "\n")
		sections[title] = strings.Join(strings.Fields(body), " ")
		if title == strings.ToLower(title) {
			documented = append(documented, finding.ID(title))
		}
	}
	ids := lists.Map(All(), func(c Check) finding.ID { return c.ID })
	if !slices.Equal(documented, ids) {
		t.Fatalf("the manual has sections for %v, want %v", documented, ids)
	}

	onRemoval := regexp.MustCompile("`remove` runs only .*").FindString(parts[0])
	for _, c := range All() {
		body := sections[string(c.ID)]
		for _, want := range []string{c.Question, "**Reads:**", "**Cannot see**", "**Fix:**"} {
			if !strings.Contains(body, want) {
				t.Errorf("the section on %s lacks %q", c.ID, want)
			}
		}
		if !strings.Contains(body, "**Fails**") && !strings.Contains(body, "**Warns**") {
			t.Errorf("the section on %s does not say when it fails or warns", c.ID)
		}
		if strings.Contains(body, "cannot be ignored") != c.Mandatory {
			t.Errorf("the section on %s is wrong about whether it can be ignored", c.ID)
		}
		if strings.Contains(onRemoval, "`"+string(c.ID)+"`") != (c.Judges&Removals != 0) {
			t.Errorf("the manual is wrong about whether remove runs %s", c.ID)
		}
	}
}
