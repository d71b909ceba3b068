// Package filekind recognises the files that get given to the wrong flag, to say what they are and where they go.
package filekind

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Kind is a kind of file. The zero value is for one that is not recognised.
type Kind struct {
	name string
	// advice says what to do with such a file.
	advice string
}

// The kinds that a flag takes.
var (
	Manifest  = Kind{"a manifest", "a manifest goes with -f"}
	SavedPlan = Kind{"a saved plan", "it goes with --plan, of apply or remove"}
	Snapshot  = Kind{"a snapshot", "it goes with --from or --facts"}
	Terraform = Kind{"Terraform's JSON", "it goes with --terraform, of plan or status"}
)

const showPlan = "give the output of 'terraform show -json PLANFILE' to plan --terraform"

var (
	report     = Kind{"a report", "no flag reads one, but 'export' writes a manifest and 'snapshot' a snapshot"}
	compressed = Kind{"compressed", "unpack it with gunzip"}

	binaryPlan = Kind{"a binary plan from 'terraform plan -out'", showPlan}
	events     = Kind{"the event stream of 'terraform plan -json' or 'apply -json'", "plan with -out, and " + showPlan}
	rawState   = Kind{"a raw state file", "give the output of 'terraform show -json STATEFILE' to status --terraform"}
	wrapperLog = Kind{"the output of the setup-terraform action's wrapper", "set terraform_wrapper: false"}

	jujuStatus  = Kind{"the output of 'juju status'", "'juju-xrel export' writes a manifest, and 'snapshot' a snapshot"}
	bundle      = Kind{"a Juju bundle", "deploy it with 'juju deploy', and 'juju-xrel export' then writes a manifest"}
	clientStore = Kind{"a file of Juju's client store or a sandbox's scenario", "the store is found through JUJU_DATA"}
	charm       = Kind{"a charm's metadata", "no flag reads that"}
	kubernetes  = Kind{"a Kubernetes file", "no flag reads one"}
)

// Misplaced completes "it is ..." for a file of this kind that stands in the place of another.
// found is false if the kind is the wanted one, or is not recognised.
func (k Kind) Misplaced(want Kind) (description string, found bool) {
	return fmt.Sprintf("%s, not %s: %s", k.name, want.name, k.advice), k != want && k != Kind{}
}

// HeadSize is how much of a file OfHead needs.
const HeadSize = 64 << 10

// OfHead goes by the beginning of a file.
func OfHead(head []byte) Kind {
	// A head may end within a character, and what comes before that is still of use.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head)
	begins := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	switch {
	case begins("\x1f\x8b"):
		return compressed
	case begins("PK\x03\x04") && bytes.Contains(text, []byte("tfplan")):
		return binaryPlan
	case begins("[command]"):
		return wrapperLog
	}
	return OfKeys(topLevelKeys(text))
}

// OfKeys goes by the keys at the top level of a document.
func OfKeys(keys []string) Kind {
	has := func(oneOf ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(oneOf, key) })
	}
	foreignToManifest := func(key string) bool { return key != "version" && key != "offers" }
	switch {
	case has("@level", "@message"):
		return events
	case has("lineage"):
		return rawState
	case has("format_version", "terraform_version"):
		return Terraform
	case has("tool-version", "controller-names"):
		return Snapshot
	case has("goal"):
		return SavedPlan
	case has("version") && has("relations", "complete"):
		return report
	case has("model") && has("applications"):
		return jujuStatus
	case has("offers") && !slices.ContainsFunc(keys, foreignToManifest):
		return Manifest
	case has("offers", "version"):
		return Kind{} // perhaps one of ours, with a mistake that its reader can name
	case has("applications", "bundle", "machines", "saas", "relations"):
		return bundle
	case has("controllers", "credentials", "clouds"):
		return clientStore
	case has("provides", "requires", "peers"):
		return charm
	case has("apiVersion"):
		return kubernetes
	}
	return Kind{}
}

var yamlKey = regexp.MustCompile(`(?m)^([\w-]+):`)

func topLevelKeys(text []byte) []string {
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
