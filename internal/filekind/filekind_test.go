package filekind

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestOfHead(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("[command]/bin/terraform\r\n{}")
	if err != nil {
		t.Fatal(err)
	}
	for head, want := range map[string]Kind{
		"version: 1\noffers: []":                   Manifest,
		`{"version":1,"goal":"create","steps":[nu`: SavedPlan,
		`{"version":1,"tool-version":"1.0"}`:       Snapshot,
		`{"format_version":"1.2","variables":{"a`:  Terraform,
		`{"version":1,"relations":[]}`:             report,
		"\x1f\x8b\x08":                             compressed,

		"PK\x03\x04\x14\x00\x08\x00tfplanUT":                          binaryPlan,
		`{"version":4,"terraform_version":"1.9.5","lineage":""}`:      rawState,
		`{"@level":"info","@message":"x"}` + "\n" + `{"@level":"in`:   events,
		"[command]/bin/terraform show -json\n" + `{"format_version":`: wrapperLog,
		wide: wrapperLog,

		`{"model":{},"applications":{},"offers":{}}`: jujuStatus,
		"bundle: kubernetes\napplications: {}":       bundle,
		"controllers:\n  lxd: {}":                    clientStore,
		"name: pg\nprovides: {}":                     charm,
		"apiVersion: v1":                             kubernetes,

		// The reader says more of these than their kind could.
		"offers: []\nsaas: x":                            {},
		`{"version":1,"kind":"snapshot","controllers":{`: {},
		"PK\x03\x04metadata.yaml":                        {},
		"":                                               {},
	} {
		if got := OfHead([]byte(head)); got != want {
			t.Errorf("%q is %q, want %q", head, got.name, want.name)
		}
	}
}

func TestMisplaced(t *testing.T) {
	description, found := rawState.Misplaced(Terraform)
	if !found || !strings.Contains(description, "'terraform show -json STATEFILE'") {
		t.Errorf("got %q, %t", description, found)
	}
	for _, kind := range []Kind{Manifest, {}} {
		if _, found := kind.Misplaced(Manifest); found {
			t.Errorf("%q is misplaced", kind.name)
		}
	}
}
