package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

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
	text, err := jsonfile.Text(r, maxSize)
	switch {
	case errors.Is(err, jsonfile.ErrEmpty):
		return nil, fmt.Errorf("%w: see whether %s failed", err, showCommand(want))
	case errors.Is(err, jsonfile.ErrNoObject):
		return nil, wrongInput(want, err.Error())
	case err != nil:
		return nil, err
	}
	d := &decoder{json: jsonfile.NewDecoder(text)}
	doc := d.document()
	// A later format explains more than where its decoding stopped.
	if major, _, _ := strings.Cut(doc.formatVersion, "."); major != "" && major != "0" && major != "1" {
		return nil, errors.New("its format_version is newer than 1.x, which this juju-xrel reads: upgrade juju-xrel")
	}
	d.expectEnd()
	if d.err != nil {
		return nil, d.explain(want)
	}
	if err := cmp.Or(doc.checkKind(want), doc.checkCounts()); err != nil {
		return nil, err
	}
	return doc.file(want), nil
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

func (doc *document) checkKind(want Kind) error {
	switch {
	case doc.formatVersion == "", !doc.isPlan && !doc.hasValues && doc.hasOtherKeys:
		return wrongInput(want, "it is JSON of another kind")
	case !doc.isPlan && want == Plan:
		return fmt.Errorf("it is a state, which goes with status --terraform: for a plan, give the output of %s",
			showCommand(Plan))
	case doc.isPlan && want == State:
		return fmt.Errorf("it is a plan, which goes with plan --terraform: for the state, give the output of %s",
			showCommand(State))
	case doc.errored:
		return errors.New("'terraform plan' failed, so changes are missing from it: mend that error, and plan again")
	}
	return nil
}
