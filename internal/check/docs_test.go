package check

import (
	"encoding/json"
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

func TestTheManifestSchemaListsEveryCheckThatCanBeIgnored(t *testing.T) {
	content, err := os.ReadFile("../../docs/manifest.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema struct {
		Definitions struct {
			Check struct{ Examples []finding.ID }
		}
	}
	if err := json.Unmarshal(content, &schema); err != nil {
		t.Fatal(err)
	}
	optional := lists.Filter(All(), func(c Check) bool { return !c.Mandatory })
	want := lists.Map(optional, func(c Check) finding.ID { return c.ID })
	if got := schema.Definitions.Check.Examples; !slices.Equal(got, want) {
		t.Errorf("the schema lists %v, want %v", got, want)
	}
}
