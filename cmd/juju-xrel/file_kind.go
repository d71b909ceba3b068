package main

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// fileKind is a kind of file that this tool reads or writes.
type fileKind struct {
	name string
	// use says where such a file goes.
	use string
}

var (
	manifestFile  = fileKind{"a manifest", "a manifest goes with -f"}
	savedPlanFile = fileKind{"a saved plan", "it goes with --plan, of apply or remove"}
	snapshotFile  = fileKind{"a snapshot", "it goes with --from or --facts"}
	terraformFile = fileKind{"Terraform's JSON", "it goes with --terraform, of plan or status"}
	reportFile    = fileKind{"a report", "no flag reads one, but 'export' writes a manifest and 'snapshot' a snapshot"}
)

// headSize is how much of a file is looked at to tell its kind.
const headSize = 64 << 10

// wrongKind says so if a file that could not be read as one kind begins as another does. Otherwise it gives nil.
func wrongKind(name string, head []byte, want fileKind) error {
	if kind, known := kindOfFile(head); known && kind != want {
		return fmt.Errorf("%s is %s, not %s: %s", name, kind.name, want.name, kind.use)
	}
	return nil
}

// kindOfFile goes by the keys at the top level of a file's beginning.
func kindOfFile(head []byte) (kind fileKind, known bool) {
	keys := topLevelKeys(head)
	has := func(key string) bool { return slices.Contains(keys, key) }
	foreignToManifest := func(key string) bool { return key != "version" && key != "offers" }
	switch {
	case has("format_version"), has("terraform_version"):
		return terraformFile, true
	case has("tool-version"), has("controller-names"):
		return snapshotFile, true
	case has("goal"):
		return savedPlanFile, true
	case has("version") && (has("relations") || has("complete")):
		return reportFile, true
	}
	return manifestFile, has("offers") && !slices.ContainsFunc(keys, foreignToManifest)
}

var yamlKey = regexp.MustCompile(`(?m)^([\w-]+):`)

func topLevelKeys(head []byte) []string {
	// A head may end within a character, and what comes before that is still of use.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head)
	var keys []string
	for _, match := range yamlKey.FindAllSubmatch(text, -1) {
		keys = append(keys, string(match[1]))
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return keys
	}
	for decoder.PeekKind() == '"' {
		key, err := decoder.ReadToken()
		if err != nil {
			break
		}
		keys = append(keys, key.String())
		if decoder.SkipValue() != nil {
			break
		}
	}
	return keys
}
