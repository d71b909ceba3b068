package terraform

import (
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"juju-xrel/internal/jsonfile"
	"juju-xrel/internal/manifest"
)

type object = map[string]any

const (
	dbUUID   = "11111111-1111-4111-8111-111111111111"
	shopUUID = "22222222-2222-4222-8222-222222222222"
)

func encode(document any) string {
	text, err := json.MarshalIndent(document, "", " ")
	if err != nil {
		panic(err)
	}
	return string(text)
}

func mustRead(t *testing.T, text string, kind Kind) *File {
	t.Helper()
	file, err := Read("file", strings.NewReader(text), kind)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// change writes an entry of resource_changes.
func change(address, actions string, before, after, unknown object) object {
	parts := splitAddress(address)
	last, mode := len(parts)-2, "managed"
	name, _, _ := strings.Cut(parts[last+1], "[")
	module := parts[:last]
	if last > 0 && parts[last-1] == "data" {
		module, mode = parts[:last-1], "data"
	}
	return object{
		"address": address, "module_address": strings.Join(module, "."), "mode": mode, "type": parts[last], "name": name,
		"change": object{"actions": strings.Split(actions, ","), "before": before, "after": after, "after_unknown": unknown},
	}
}

func planOf(root object, changes ...object) string {
	return encode(object{
		"format_version": "1.2", "planned_values": object{}, "resource_changes": changes,
		"configuration": object{"root_module": root},
	})
}

func integration(url string) object {
	return object{"model_uuid": shopUUID, "application": []object{{"offer_url": url}, {"name": "till", "endpoint": "db"}}}
}

var smallPlan = planOf(nil, change("juju_integration.db", "create", nil, integration("admin/db.ledger"), nil))

func TestBadInputIsNamedAndNeverQuoted(t *testing.T) {
	for _, test := range []struct {
		text string
		kind Kind
		want string
	}{
		{"", Plan, "it is empty"},
		{"PK\x03\x04SECRET", Plan, "not a JSON object: give the output of 'terraform show -json PLANFILE'"},
		{`{"version":4,"serial":1,"lineage":"SECRET","resources":[]}`, State, "JSON of another kind"},
		{`{"@level":"info","@message":"SECRET"}` + "\n" + `{"@level":"info"}`, Plan, "something follows"},
		{`{"format_version":"1.2","variables":{"SECRET":{"value":"SECRET`, Plan, "cut short after 62 bytes"},
		{`{"format_version":"2.0-SECRET","resource_changes":{}}`, Plan, "newer than 1.x"},
		{`{"format_version":"1.2","variables":{"SECRET":SECRET}}`, Plan, "not valid JSON at byte 47"},
		{`{"SECRET":` + strings.Repeat("[", 20_000), Plan, "nests more than 200 deep"},
		{"```json\n{}", Plan, "Markdown fence"},
		{`{"format_version":"1.0"}`, Plan, "it is a state, which goes with status --terraform"},
		{smallPlan, State, "it is a plan, which goes with plan --terraform"},
		{smallPlan + "SECRET", Plan, "something follows"},
		{smallPlan + smallPlan, Plan, "something follows"},
		{`{"format_version":"1.0","valid":true}`, State, "JSON of another kind"},
		{`{"SECRET":{"value":"SECRET"}}`, State, "JSON of another kind"},
		{`{"format_version":"1.2","planned_values":{},"errored":true}`, Plan, "'terraform plan' failed"},
		{smallPlan + "\n::debug::stdout: SECRET", Plan, "terraform_wrapper: false"},
		{`resource "SECRET" "x" {}`, Plan, "not a JSON object"},
		{`{"format_version":"1.2","resource_changes":[null]}`, Plan, "lacks its address"},
		{`{"format_version":"1.2","resource_changes":"SECRET"}`, Plan, "a list was expected"},
		{planOf(nil, change("juju_offer.x", "SECRET", object{}, object{}, nil)), Plan, "no action that this juju-xrel knows"},
		{planOf(nil, change("juju_offer.x", "delete", nil, nil, nil)), Plan, "lacks its values"},
	} {
		_, err := Read("file", strings.NewReader(test.text), test.kind)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.60q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestEveryCutIsCalledOne(t *testing.T) {
	for end := 1; end < len(smallPlan); end++ {
		_, err := Read("file", strings.NewReader(smallPlan[:end]), Plan)
		if err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut at %d: %v", end, err)
		}
	}
}

func TestAFailedReadKeepsItsCause(t *testing.T) {
	cause := errors.New("the disk is gone")
	input := io.MultiReader(strings.NewReader("{"+strings.Repeat(" ", 9000)), iotest.ErrReader(cause))
	if _, err := Read("file", input, Plan); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	windows := strings.ReplaceAll(smallPlan, "\n", "\r\n") + "\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"CRLF": windows, "BOM": "\ufeff" + smallPlan, "UTF-16": utf16} {
		if !reflect.DeepEqual(mustRead(t, text, Plan), mustRead(t, smallPlan, Plan)) {
			t.Errorf("%s changes the result", name)
		}
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(buffer []byte) (int, error) {
	n := copy(buffer, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func endlessAfter(beginning, repeated string) io.Reader {
	text := strings.Repeat(repeated, 1+(64<<10)/len(repeated))
	return io.MultiReader(strings.NewReader(`{"format_version":"1.2",`+beginning), &endless{text: text})
}

type endlessInput struct {
	name, beginning, repeated string
	want                      error
}

var errTooLarge = jsonfile.TooLarge(maxSize)

var quickToRefuse = []endlessInput{
	{"long strings", `"x":[`, `"` + strings.Repeat("a", 60<<10) + `",`, errTooLarge},
	{"string", `"x":"`, "a", jsonfile.ErrLongValue},
	{"keys", `"x":`, `{"` + strings.Repeat("k", 64<<10) + `":`, jsonfile.ErrTooDeep},
	{"long names", `"resource_changes":[{"change":{"after":{"users":[`, `"` + strings.Repeat("a", maxText) + `",`, errTooMuchKept},
}

var slowToRefuse = []endlessInput{
	{"size", `"x":[`, `"` + strings.Repeat("a", 14) + `",`, errTooLarge},
	{"zeros", `"x":[`, "0,", jsonfile.ErrTooManyTokens},
	{"blocks", `"resource_changes":[{"change":{"after":{"charm":[`, "{},", errTooMuchKept},
	{"nulls", `"resource_changes":[{"change":{"after":{"users":[`, "null,", errTooMuchKept},
	{"names", `"resource_changes":[{"change":{"after":{"users":[`, `"a",`, errTooMuchKept},
	{"calls", `"configuration":{"root_module":{"resources":[{"expressions":{"application":[`, "{},", errTooMuchKept},
	{"others", `"resource_changes":[`, `{"address":"a","type":"b"},`, errTooManyResources},
	{"spaces", `"x":`, " ", jsonfile.ErrLongValue},
	{"modules", `"configuration":{"root_module":{"module_calls":{`, `"a":{"module":{}},`, errTooMuchKept},
	{"resources", `"resource_changes":[`, `{"address":"a","type":"juju_offer","change":{"actions":["create"],"after":{}}},`, errTooMuchKept},
}

func TestLimitsApplyWhileReading(t *testing.T) {
	for _, test := range quickToRefuse {
		if _, err := Read("file", endlessAfter(test.beginning, test.repeated), Plan); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, err, test.want)
		}
	}
}

func TestARequestsLimitsApplyBeforeAnyTracing(t *testing.T) {
	const relation = `{"address":"a","type":"juju_integration","change":{"actions":["create"],"after":{}}}`
	users := strings.Repeat(`"bob",`, manifest.MaxGrants)
	for changes, want := range map[string]error{
		strings.Repeat(relation+",", manifest.MaxRelations) + relation:                                                     errTooManyRelations,
		`{"address":"a","type":"juju_access_offer","change":{"actions":["create"],"after":{"read":[` + users + `"eve"]}}}`: errTooManyGrants,
	} {
		text := `{"format_version":"1.2","resource_changes":[` + changes + `]}`
		if _, err := Read("file", strings.NewReader(text), Plan); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, test := range append(slowToRefuse, quickToRefuse...) {
		b.Run(test.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read("file", endlessAfter(test.beginning, test.repeated), Plan); !errors.Is(err, test.want) {
					b.Fatalf("got %v, want %v", err, test.want)
				}
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	f.Add(smallPlan)
	f.Add(tracedPlan(refs("module.db[0].url", "module.db[0]", "module.db")))
	f.Add(oldState)
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range []Kind{Plan, State} {
			file, err := Read("file", strings.NewReader(text), kind)
			if err != nil {
				if strings.ContainsAny(err.Error(), "\"\n") {
					t.Errorf("the error quotes something: %v", err)
				}
				continue
			}
			for _, c := range file.Relations {
				if r := c.Latest(); r.Unknown == "" && (!r.Offer.Known() || !r.Model.Known() || r.Consumer.Application == "") {
					t.Errorf("%s lacks a value, and does not say so: %+v", c.Address, r)
				}
			}
		}
	})
}
