package manifest

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

const (
	manualFile = "../../docs/reference/manifest.md"
	schemaFile = "../../docs/manifest.schema.json"
)

// validator checks one YAML document against the editors' schema.
func validator(t *testing.T) func(text string) error {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			return err
		}
		return schema.Validate(document)
	}
}

type definition struct {
	Required    []string
	Properties  map[string]json.RawMessage
	Pattern     string
	Definitions map[string]definition
}

func TestSchemaManualAndFrozenFilesHaveEveryKey(t *testing.T) {
	var schema definition
	if err := json.Unmarshal([]byte(readFile(t, schemaFile)), &schema); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		section    section
		definition definition
		table      string
	}{
		{topLevel, schema, "Top level"},
		{offerSection, schema.Definitions["offer"], "Offer"},
		{consumerSection, schema.Definitions["consumerMapping"], "Consumer"},
	} {
		if keys := slices.Sorted(maps.Keys(test.definition.Properties)); !slices.Equal(keys, lists.Set(test.section.keys)) || !slices.Equal(test.definition.Required, []string{test.section.required}) {
			t.Errorf("in %s the schema has %q and requires %q", test.section.name, keys, test.definition.Required)
		}
		_, table, _ := strings.Cut(readFile(t, manualFile), "| "+test.table+" |")
		table, _, _ = strings.Cut(table, "\n\n")
		for _, key := range test.section.keys {
			if !strings.Contains(table, "\n| `"+key+"` |") || !strings.Contains(readFile(t, frozenFile)+readFile(t, frozenFleetFile), key+":") {
				t.Errorf("the manual or the frozen file lacks %q in %s", key, test.section.name)
			}
		}
	}

	for name, want := range map[string]string{
		"name": juju.ApplicationPattern, "endpoint": juju.EndpointPattern, "user": juju.UserPattern,
		"qualifiedName": `[^:/]+:(?:` + juju.UserPattern + `/)?` + juju.ModelPattern + `\.` + juju.ApplicationPattern + `(?::` + juju.EndpointPattern + `)?`,
		"charm":         nameGlobPattern,
		"pattern":       `[^:/]+:(?:` + juju.UserPattern + `/)?` + modelGlobPattern + `\.` + nameGlobPattern + `(?::` + juju.EndpointPattern + `)?`,
		"exception":     `[^:/]+:(?:` + juju.UserPattern + `/)?` + modelGlobPattern + `\.` + nameGlobPattern,
	} {
		if got := schema.Definitions[name].Pattern; got != "^"+want+"$" {
			t.Errorf("the schema's %s is %s, want ^%s$", name, got, want)
		}
	}
}

func TestTheManualsExamplesAreValid(t *testing.T) {
	validate := validator(t)
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readFile(t, manualFile), -1)
	if len(examples) == 0 {
		t.Error("the manual has no example")
	}
	for _, example := range append(examples, []string{1: readFile(t, frozenFile)}, []string{1: readFile(t, frozenFleetFile)}) {
		if _, err := parse(example[1]); err != nil {
			t.Error(err)
		}
		if err := validate(example[1]); err != nil {
			t.Error(err)
		}
	}
}

func TestSchemaAcceptsWhatEncodeWrites(t *testing.T) {
	validate := validator(t)
	rapid.Check(t, func(t *rapid.T) {
		if err := validate(checkRoundTrip(t, Request{Offers: anyOffers.Draw(t, "offers")}, nil)); err != nil {
			t.Fatal(err)
		}
	})
}

func TestSchemaRefusesWhatParseRefuses(t *testing.T) {
	beyondASchema := []string{
		"a check that cannot be ignored",
		"a doubled user", "two values for one key", "two values for exclusive", "a value far too long", "a tag", "a break that only YAML sees",
		"an overlay after a manifest", "a mistake in a later document", "a document tagged as nothing",
		"a tag's directive",
	}
	validate := validator(t)
	for _, test := range refused {
		if !slices.Contains(beyondASchema, test.summary) && validate(dedent(test.yaml)) == nil {
			t.Errorf("the schema accepts %s", test.summary)
		}
	}
}
