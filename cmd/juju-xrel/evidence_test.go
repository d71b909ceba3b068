package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// The provider's one relation has settled with no secret, on an interface that the catalogue lacks.
const silentProvider = `
charms:
  caller: {requires: {api: in-house}}
  server: {provides: {api: in-house}}
controllers:
  lxd:
    models:
      head: {applications: {idle: caller}}
      far: {applications: {server: , caller: }, relations: [caller server]}`

// without takes a key out of a JSON document, at every depth.
func without(key string, value any) {
	switch value := value.(type) {
	case map[string]any:
		delete(value, key)
		for _, inner := range value {
			without(key, inner)
		}
	case []any:
		for _, inner := range value {
			without(key, inner)
		}
	}
}

func TestAnOlderSnapshotDoesNotShowThatNoSecretPasses(t *testing.T) {
	t.Parallel()
	r := newRig(t, silentProvider)
	path := filepath.Join(t.TempDir(), "estate.json")
	doubts := func() bool {
		found := r.complaints(t, "plan lxd:head.idle lxd:far.server --from "+path)
		return slices.ContainsFunc(found, func(c complaint) bool { return c.ID == "secret-direction" && c.Status == "unknown" })
	}
	r.xrel(t, exitOK, "snapshot lxd -o "+path)
	if doubts() {
		t.Error("the snapshot has lost the evidence")
	}

	var document any
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &document)
	}
	without("relation-bags", document)
	if err == nil {
		text, err = json.Marshal(document)
	}
	if err == nil {
		err = os.WriteFile(path, text, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if !doubts() {
		t.Error("what was not read is taken for evidence")
	}
}
