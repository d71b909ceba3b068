package snapshot

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/doctor"
	"juju-xrel/internal/jsonfile"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

var frozen = []string{"snapshot-v1.json", "snapshot-v1-offer.json", "snapshot-v1-every-key.json"}

func sample(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile("../../testdata/formats/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func mustRead(t testing.TB, content string) *Snapshot {
	t.Helper()
	s, err := Read("file", strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestFrozenSamplesOpenAndAreWrittenAgainAsTheyAre(t *testing.T) {
	for _, name := range frozen {
		content := sample(t, name)
		again, err := mustRead(t, content).Encode()
		if err != nil || string(again) != content {
			t.Errorf("%s is written differently: %v\n%s", name, err, again)
		}
	}
}

func TestAModelWhoseUUIDTheFirstReleaseMadeUpOpensWithNone(t *testing.T) {
	s := mustRead(t, sample(t, "snapshot-v1-jaas.json"))
	model := s.Controllers[s.Store["jaas"]].Hosted["bob@example.test/store"]
	if model.UUID != "" || model.Presence != state.Present || state.FindOffer(model.Offers.Value, "books") == nil {
		t.Errorf("the model is %+v", model)
	}
}

const small = `{"version": 1, "kind": "snapshot", "time": "2026-01-02T03:04:05Z", "tool-version": "1.0",
"scopes": [{"controller": "north"}], "controller-names": {"north": "c1"},
"controllers": {"c1": {"name": "north", "user": "admin", "models": {"m1": {"name": "shop", "listed": true,
"status": {"read": "complete", "value": {
"applications": {"till": {"workload": {"status": "blocked", "message": "no database"}}},
"relations": [{"id": 1, "ends": [{"application": "till", "endpoint": "peers"}]}]}}}}}}}`

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	edited := func(old, replacement string) string {
		if !strings.Contains(small, old) {
			t.Fatalf("the sample lacks %s", old)
		}
		return strings.Replace(small, old, replacement, 1)
	}
	for _, test := range []struct{ content, want string }{
		{" \n", "it is empty"},
		{"offers: []", "it is not the JSON that 'juju-xrel snapshot' writes"},
		{sample(t, "plan-v1.json"), "it is not the JSON that 'juju-xrel snapshot' writes"},
		{"{}", "it is not the JSON that 'juju-xrel snapshot' writes"},
		{"```json\n" + small, "remove the Markdown fence"},
		{small[:len(small)-30], "it is cut short at line 6"},
		{small + small, "something follows the end of the snapshot"},
		{edited(`"version": 1`, `"version": 2`), "format version 2, and this juju-xrel reads up to 1"},
		{`{"controllers": [{"a": 1}], "kind": "snapshot", "version": 3}`, "format version 3"},
		{edited(`"version": 1`, `"version": "1"`), "(/version): it must be a number, not a string"},
		{edited(`"version": 1`, `"version": 0`), "it has no format version"},
		{edited(`"relations"`, `"relatoins"`),
			"line 6 (/controllers/c1/models/m1/status/value/relatoins): there is no such key"},
		{edited(`"listed": true`, `"listed": "yes"`), "it must be true or false, not a string"},
		{edited(`"listed": true`, `"listed": true, "listed": false`), "line 3: duplicate"},
		{edited(`"id": 1`, `"id": 1e99`), "1e99 is not a whole number"},
		{edited(`"id": 1, `, ``), `it lacks the key "id"`},
		{edited(`"complete"`, `"whole"`), `"whole" is not one of complete, denied`},
		{edited(`"complete"`, `"denied"`), `it has a value, so "read" must be complete or partial`},
		{edited(`"listed": true`, `"blocks": {"read": "complete"}`), `it lacks the key "value"`},
		{edited(`"shop"`, `"shop; reboot"`), `"shop; reboot" is not a valid name`},
		{edited(`"admin"`, `"--force"`), `"--force" is not a valid name`},
		{edited(`{"application": "till", "endpoint": "peers"}`, ``), "a relation has two ends"},
		{edited(`"north": "c1"`, `"north": "c2"`), `controller-names does not give "north" the UUID c1`},
		{edited(`no database`, strings.Repeat("a", maxText+1)), "it has a text of more than 64 KiB"},
		{edited(`"user": "admin"`,
			`"tunnel": {"service": {"value": {"external": [`+strings.Repeat(`"",`, jsonfile.MaxEntries)+`""]}}}`),
			"it has more than 1000000 entries"},
	} {
		_, err := Read("x.json", strings.NewReader(test.content))
		if err == nil || !strings.HasPrefix(err.Error(), "cannot read snapshot x.json: ") ||
			!strings.Contains(err.Error(), test.want) {
			t.Errorf("want %q, got %v", test.want, err)
		}
	}
}

// endless repeats a block for ever.
type endless []byte

func (e endless) Read(buffer []byte) (int, error) { return copy(buffer, e), nil }

func TestAnEndlessFileIsRefused(t *testing.T) {
	_, err := Read("x.json", io.MultiReader(strings.NewReader("{"), endless(bytes.Repeat([]byte(" "), 1<<20))))
	if err == nil || !strings.Contains(err.Error(), "it is larger than 128 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAFileAsPeopleSaveItIsTheSame(t *testing.T) {
	content := sample(t, "snapshot-v1.json")
	utf16, err := textunicode.UTF16(textunicode.LittleEndian, textunicode.UseBOM).NewEncoder().String(content)
	if err != nil {
		t.Fatal(err)
	}
	var decoded map[string]any
	if err := json.Unmarshal([]byte(content), &decoded); err != nil {
		t.Fatal(err)
	}
	sorted, _ := json.Marshal(decoded) // it has just been decoded
	want := mustRead(t, content)
	for name, variant := range map[string]string{
		"UTF-16": utf16, "BOM": "\ufeff" + content, "CRLF": strings.ReplaceAll(content, "\n", "\r\n"),
		"sorted": string(sorted),
	} {
		if !reflect.DeepEqual(mustRead(t, variant), want) {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestForeignTextIsMadePrintable(t *testing.T) {
	s := mustRead(t, strings.Replace(small, "no database", `\u001b[2J\nok\u202e`, 1))
	got := s.Controllers["c1"].Hosted["m1"].Status.Value.Applications["till"].Workload.Message
	if want := `\x1b[2J\nok\u202e`; got != want {
		t.Errorf("got %q", got)
	}
}

func TestMessagesLoseWhatMayBeASecret(t *testing.T) {
	const mixed = "try hunter2 or Xk3vQ9pLm2 or W3siaSI6IngifV0="
	if got := plainWords(mixed); got != "try [redacted] or [redacted] or [redacted]" {
		t.Errorf("got %s", got)
	}
	for _, message := range []string{
		"Waiting for database relation on postgresql-k8s/0 (PostgreSQL 14.12, TLS)",
		`hook failed: "db-relation-changed" for remote-app:db`,
		"dial tcp [2001:db8::1f]:17070: i/o timeout after 30s; x509: unknown authority",
		"cannot get discharge from https://10.0.0.9:17070/offeraccess: permission denied for bob@external",
		"model 5f0c2b1e-93d4-4a7b-8c11-0e9a6d7f3b42 is over 2 GiB",
	} {
		if got := plainWords(message); got != message {
			t.Errorf("%s: got %s", message, got)
		}
	}
}

// FuzzRead also runs the checks on whatever opens, since they trust what a controller would send.
func FuzzRead(f *testing.F) {
	f.Add(small)
	for _, name := range frozen {
		var compact bytes.Buffer
		if err := json.Compact(&compact, []byte(sample(f, name))); err != nil {
			f.Fatal(err)
		}
		f.Add(compact.String())
	}
	f.Fuzz(func(t *testing.T, content string) {
		s, err := Read("file", strings.NewReader(content))
		if err != nil {
			return
		}
		written, err := s.Encode()
		if err != nil {
			t.Fatal(err)
		}
		joined, _ := Join([]*Snapshot{s, mustRead(t, string(written))})
		query := observe.Query{Scopes: joined.Scopes, Reach: observe.FarEnds, Kinds: state.AllKinds | state.KindProbes}
		reader := observe.Reader{Store: store.OfSnapshot(joined.Store, joined.Models(), ""), Backend: joined.Backend}
		graph := topology.New(reader.Begin(t.Context()).Read(query))
		survey.Take(graph).Export()
		for _, f := range doctor.Examine(graph, nil).Findings {
			words := f.Explanation() + strings.Join(f.FixLines(), "")
			if strings.ContainsFunc(words, unicode.IsControl) {
				t.Errorf("%q is not printable", words)
			}
		}
	})
}
