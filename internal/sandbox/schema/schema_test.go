package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"juju-xrel/internal/sandbox/schema/schematest"
)

func load(t *testing.T, release string) (*Set, string) {
	t.Helper()
	dir := schematest.Dir(t)
	if dir == "" {
		t.Skip("no schemas")
	}
	set, err := Load(dir, release)
	if err != nil {
		t.Fatal(err)
	}
	return set, dir
}

func TestRecordedRequestsPass(t *testing.T) {
	set, dir := load(t, "3.1")
	data, err := os.ReadFile(filepath.Join(dir, "libjuju-requests.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	count := 0
	for line := range bytes.Lines(data) {
		var record struct {
			Frame struct {
				Type, Request string
				Params        json.RawMessage
			}
		}
		if err := json.Unmarshal(line, &record); err != nil {
			t.Fatal(err)
		}
		count++
		wg.Go(func() {
			if err := set.Request(record.Frame.Type, record.Frame.Request, record.Frame.Params); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if count == 0 {
		t.Error("the recording is empty")
	}
}

func TestShapes(t *testing.T) {
	const address = `"value":"192.0.2.1","type":"ipv4","scope":"public"`
	for _, tc := range []struct {
		name, release, call string
		part                part
		data, want          string
	}{
		{"misspelt member", "3.6", "ApplicationOffers.ModifyOfferAccess", paramsPart, `{"changes":[{"offer_url":"a/b.c"}]}`, "offer_url"},
		{"wrong type", "3.6", "Admin.Login", paramsPart, `{"macaroons":"hunter2"}`, "/macaroons"},
		{"macaroons", "3.6", "Admin.Login", paramsPart, `{"macaroons":[[{"i":"x"}]]}`, ""},
		{"no params", "3.6", "Pinger.Ping", paramsPart, ``, ""},
		{"params where none are taken", "3.6", "Pinger.Ping", paramsPart, `{"a":1}`, "'a'"},
		{"broken JSON", "3.6", "Pinger.Ping", paramsPart, `{`, "cannot parse"},
		{"owner before 4.0", "3.6.14", "ApplicationOffers.ListApplicationOffers", paramsPart, `{"Filters":[{"owner-name":"a"}]}`, ""},
		{"owner in 4.0", "4.0", "ApplicationOffers.ListApplicationOffers", paramsPart, `{"Filters":[{"owner-name":"a"}]}`, "owner-name"},
		{"embedded struct, flat", "2.9", "Admin.Login", resultPart, `{"servers":[[{` + address + `,"port":1}]]}`, ""},
		{"embedded struct, nested", "2.9", "Admin.Login", resultPart, `{"servers":[[{` + address + `,"port":1,"Address":{}}]]}`, "Address"},
		{"missing member", "3.4", "Admin.RedirectInfo", resultPart, `{"servers":[]}`, "ca-cert"},
		{"null member", "3.4", "Admin.RedirectInfo", resultPart, `{"servers":null,"ca-cert":""}`, ""},
		{"integers", "3.6", "Admin.Login", resultPart, `{"facades":[{"name":"A","versions":[1]}]}`, ""},
		{"bytes", "3.6", "UserManager.AddUser", resultPart, `{"results":[{"secret-key":"AA=="}]}`, ""},
		{"bytes as integers", "3.6", "UserManager.AddUser", resultPart, `{"results":[{"secret-key":[0]}]}`, "secret-key"},
		{"any value", "3.6", "ModelConfig.ModelGet", resultPart, `{"config":{"a":{"value":3,"source":"model"}}}`, ""},
		{"any error info", "3.6", "Application.Consume", resultPart, `{"results":[{"error":{"message":"","code":"","info":{"a":"b"}}}]}`, ""},
		{"delta", "3.6", "AllWatcher.Next", resultPart, `{"deltas":[["model","change",{}]]}`, ""},
		{"delta as a struct", "3.6", "AllWatcher.Next", resultPart, `{"deltas":[{"removed":false,"entity":{}}]}`, "/deltas/0"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			set, _ := load(t, tc.release)
			facade, method, _ := strings.Cut(tc.call, ".")
			check := set.Request
			if tc.part == resultPart {
				check = set.Reply
			}
			err := check(facade, method, json.RawMessage(tc.data))
			if (err == nil) != (tc.want == "") || err != nil && !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
			if err != nil && strings.Contains(err.Error(), "hunter2") {
				t.Errorf("the error quotes a value: %v", err)
			}
		})
	}
}

func TestEveryCallCompiles(t *testing.T) {
	for _, release := range []string{"2.9", "4.0"} {
		set, _ := load(t, release)
		for name, raw := range set.facades {
			var facade struct{ Properties map[string]json.RawMessage }
			if err := json.Unmarshal(raw, &facade); err != nil {
				t.Fatal(err)
			}
			for method := range facade.Properties {
				for _, p := range []part{paramsPart, resultPart} {
					if _, err := set.schema(call{name, method, p}); err != nil {
						t.Error(err)
					}
				}
			}
		}
	}
}

func TestUnknown(t *testing.T) {
	set, dir := load(t, "3.6")
	_, noRelease := Load(dir, "3.5")
	for _, err := range []error{noRelease, set.Request("JIMM", "Version", nil), set.Reply("Admin", "Logon", nil)} {
		if !errors.Is(err, ErrUnknown) {
			t.Errorf("got %v, want ErrUnknown", err)
		}
	}
	if again, _ := Load(dir, "3.6.2"); again != set {
		t.Error("a second Load read the file again")
	}
}
