package report

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"juju-xrel/internal/jsonfile"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

var frozenFiles = []string{"plan-v1.json", "plan-v1-removal.json"}

func frozen(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../testdata/formats/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func mustRead(t *testing.T, text string) *Saved {
	t.Helper()
	saved, err := Read("plan.json", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

// written gives a saved plan back as a file.
func (s *Saved) written(t *testing.T) string {
	t.Helper()
	var text bytes.Buffer
	if err := WriteJSON(&text, Document{Version: Version, Goal: goals[s.Goal], Probe: s.Probe, Request: newRequest(s.Request), Steps: s.steps}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestFrozenPlansOpenWhole(t *testing.T) {
	for _, name := range frozenFiles {
		text := frozen(t, name)
		var was, now map[string]any
		if json.Unmarshal([]byte(text), &was) != nil || json.Unmarshal([]byte(mustRead(t, text).written(t)), &now) != nil {
			t.Fatalf("%s is not JSON", name)
		}
		for _, key := range []string{"goal", "probe", "request", "steps"} {
			if !reflect.DeepEqual(was[key], now[key]) {
				t.Errorf("%s: %s was\n%v\nand is read as\n%v", name, key, was[key], now[key])
			}
		}
	}
}

func TestPlansAsShellsAndLaterReleasesSaveThem(t *testing.T) {
	text := frozen(t, "plan-v1.json")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for name, variant := range map[string]string{
		"CRLF":              strings.ReplaceAll(text, "\n", "\r\n"),
		"a byte-order mark": "\ufeff" + text,
		"UTF-16":            wide,
		"a new key":         strings.Replace(text, "{", `{"signed-by": ["someone"],`, 1),
	} {
		if !reflect.DeepEqual(mustRead(t, variant), mustRead(t, text)) {
			t.Errorf("%s changes the plan", name)
		}
	}
}

var damage = []struct{ old, new, want string }{
	{`"version": 1,`, ``, "no format version"},
	{`"version": 1`, `"version": 2`, "format version 2"},
	{`"version": 1`, `"version": "1"`, "damaged at line 2: version cannot be a JSON string"},
	{`"goal": "create"`, `"goal": "remove"`, `does not go with the goal "remove"`},
	{`"goal": "create"`, `"goal": "destroy"`, `its goal is "destroy"`},
	{`"probe": false,`, `"probe": false,,`, "damaged at line 4"},
	{`"steps"`, `"stops"`, "it has no steps"},
	{`"offers"`, `"others"`, "has no offer"},
	{`"action": "offer"`, `"action": "deploy"`, `step 1 has the unknown action "deploy"`},
	{`"model-uuid"`, `"model-id"`, "step 1 lacks the UUID"},
	{`"url": "north:`, `"url": "`, "must name a controller"},
	{`"application": "south:`, `"application": "`, "must name a controller"},
	{`"carol": "admin"`, `"carol": "root"`, "not an access level"},
	{`"198.51.100.0/24"`, `"0.0.0.0/0"`, "would admit every address"},
	{`"saas": "site"`, `"saas": "Site"`, "not a valid SAAS name"},
	{`"manifest-drift"`, `"saas-conflict"`, "cannot be ignored"},
}

func TestDamagedPlansAreRefusedWithTheCause(t *testing.T) {
	text := frozen(t, "plan-v1.json")
	refused := func(r io.Reader, want string) {
		t.Helper()
		if _, err := Read("plan.json", r); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "plan.json") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, d := range damage {
		refused(strings.NewReader(strings.Replace(text, d.old, d.new, 1)), d.want)
	}
	for end := 1; end < len(text)-1; end += 97 {
		refused(strings.NewReader(text[:end]), "damaged")
	}
	refused(strings.NewReader(text+text), "damaged")
	refused(strings.NewReader(" \n"), "empty")
	refused(strings.NewReader("```json\n"+text+"```\n"), "Markdown fence")
	refused(strings.NewReader("// reviewed\n"+text), "remove the comment")
	refused(strings.NewReader("{\"version\": 1,\n}"), "line 2: remove the comma")
	refused(strings.NewReader(`{"version": 1, "steps": [`+strings.Repeat("0,", jsonfile.MaxEntries)+"0]}"), "entries")
	refused(strings.NewReader(`{"version": 1, "steps": [null]}`), "step 1 has the unknown action")
	refused(strings.NewReader(`{"version": 1, "request": {"offers": [{"url": "a:b.c", "consumers": [`+
		strings.Repeat("null,", manifest.MaxRelations)+"null]}]}}"), "more than 10000 relations")
	refused(strings.NewReader(`{"version": 1, "request": {"offers": [{"grant": {`+
		strings.Repeat(`"bob":"read",`, manifest.MaxGrants+1)), "more than 50000 grants")
	refused(io.MultiReader(strings.NewReader("{"), endless{}), "larger than 64 MiB")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

// Whatever is accepted must mean the same when saved again, and be safe to compare with a live plan.
func FuzzSavedPlan(f *testing.F) {
	for _, name := range frozenFiles {
		f.Add(frozen(f, name))
	}
	for _, d := range damage {
		f.Add(strings.Replace(frozen(f, frozenFiles[0]), d.old, d.new, 1))
	}
	f.Add(`{"version":1,"goal":"remove","request":{"offers":[{"url":"a:b.c","consumers":[{"application":"d:e.f"}]}]},"steps":[{"action":"relate","change":"none"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		saved, err := Read("plan.json", strings.NewReader(text))
		if err != nil {
			return
		}
		if first := saved.written(t); mustRead(t, first).written(t) != first {
			t.Errorf("it does not read back as\n%s", first)
		}
		model := &topology.Model{Controller: topology.Named("a")}
		unreviewed := step.NewOffer(step.AtOffer(model, juju.OfferURL{Name: "\x00"}), "", nil)
		if len(saved.Differences(&plan.Plan{Steps: []step.Step{unreviewed}})) == 0 {
			t.Error("a step that it does not hold is allowed")
		}
	})
}
