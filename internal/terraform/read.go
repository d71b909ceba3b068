package terraform

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"juju-xrel/internal/jsonfile"
)

// Read opens a plan or a state, and refuses it unless it is of the wanted kind. The name is used only in messages.
func Read(name string, r io.Reader, want Kind) (*File, error) {
	file, err := read(r, want)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s as a Terraform %s: %w", name, want, err)
	}
	return file, nil
}

// read decodes as the bytes come, so that the file is never in memory.
func read(r io.Reader, want Kind) (*File, error) {
	// PowerShell's redirection writes UTF-16 with a byte-order mark.
	text := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err := checkBeginning(text, want); err != nil {
		return nil, err
	}
	d := newDecoder(text)
	doc := d.document()
	if err := doc.checkForeign(want); err != nil {
		return nil, err
	}
	d.expectEnd()
	if d.err != nil {
		return nil, d.explain(want)
	}
	if err := doc.checkKind(want); err != nil {
		return nil, err
	}
	return doc.file(want)
}

// showCommand writes a document of that kind.
func showCommand(kind Kind) string {
	if kind == Plan {
		return "'terraform show -json PLANFILE'"
	}
	return "'terraform show -json'"
}

func wrongInput(want Kind, what string) error {
	return fmt.Errorf("%s: give the output of %s", what, showCommand(want))
}

// checkBeginning names what is given in place of JSON.
func checkBeginning(r *bufio.Reader, want Kind) error {
	beginning, err := r.Peek(r.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	beginning = bytes.TrimSpace(beginning)
	starts := func(prefix string) bool { return bytes.HasPrefix(beginning, []byte(prefix)) }
	switch {
	case len(beginning) == 0 && err != nil:
		return fmt.Errorf("it is empty: see whether %s failed", showCommand(want))
	case len(beginning) == 0:
		return nil
	case starts("PK\x03\x04") && want == State:
		return wrongInput(want, "it is a binary plan, and status takes the state after the apply")
	case starts("PK\x03\x04"):
		return wrongInput(want, "it is a binary plan, as 'terraform plan -out' writes")
	case starts("[command]"):
		return errors.New("the wrapper of the setup-terraform action has written into it: set terraform_wrapper: false")
	}
	if err = jsonfile.CheckBeginning(beginning); errors.Is(err, jsonfile.ErrNoObject) {
		return wrongInput(want, err.Error())
	}
	return err
}

// checkForeign names a document that is something else. That explains more than where its decoding stopped.
func (doc *document) checkForeign(want Kind) error {
	major, _, _ := strings.Cut(doc.formatVersion, ".")
	switch {
	case doc.has["@level"], doc.has["@message"]:
		return wrongInput(want, "it is the stream of events that 'terraform plan -json' or 'apply -json' writes")
	case doc.has["lineage"], doc.has["serial"]:
		if want == Plan {
			return wrongInput(want, "it is a raw state file")
		}
		return errors.New("it is a raw state file: give the output of 'terraform show -json STATEFILE'")
	case doc.formatVersion != "" && major != "0" && major != "1":
		return errors.New("its format_version is newer than 1.x, which this juju-xrel reads: upgrade juju-xrel")
	}
	return nil
}

func (doc *document) checkKind(want Kind) error {
	isPlan := doc.has["planned_values"] || doc.has["resource_changes"]
	// A state with no resources has nothing but its versions.
	isState := !isPlan && (doc.has["values"] || !doc.hasOtherKeys)
	switch {
	case doc.formatVersion == "", !isPlan && !isState:
		return wrongInput(want, "it is JSON of another kind")
	case isState && want == Plan:
		return fmt.Errorf("it is a state, which goes with status --terraform: for a plan, give the output of %s",
			showCommand(Plan))
	case isPlan && want == State:
		return fmt.Errorf("it is a plan, which goes with plan --terraform: for the state, give the output of %s",
			showCommand(State))
	case doc.errored:
		return errors.New("'terraform plan' failed, so changes are missing from it: mend that error, and plan again")
	}
	return nil
}
