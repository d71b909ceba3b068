// Package manifest turns what the operator wrote, a YAML file or a command's
// arguments, into a request, and a request back into a file.
package manifest

import (
	"errors"
	"fmt"
	"io"

	"juju-xrel/internal/prose"
)

// MaxSize bounds a manifest, both as stored and with its aliases expanded.
const MaxSize = 8 << 20

// maxValues bounds the keys and values in a manifest. The YAML library takes
// some 200 bytes for each, so MaxSize alone would allow a gigabyte.
const maxValues = 500_000

// formatVersion is the newest format that Parse reads and the one Encode writes.
const formatVersion = 1

// Parse reads one file of any number of YAML documents into a normalised
// request. The name is used only in messages and origins.
func Parse(name string, r io.Reader, validIgnore IgnoreValidator) (Request, error) {
	p := &parser{name: prose.Printable(name), validIgnore: validIgnore}
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return Request{}, fmt.Errorf("%s: cannot read the manifest: %w", p.name, err)
	}
	if len(data) > MaxSize {
		return Request{}, fmt.Errorf("%s: cannot read a manifest of more than %d MiB", p.name, MaxSize>>20)
	}
	if err := p.setText(data); err != nil {
		return Request{}, err
	}

	request, empty := Request{FromManifest: true}, true
	for root, err := range documents(p.text) {
		if err != nil {
			return Request{}, p.syntaxError(err)
		}
		offers, err := p.document(root)
		if err != nil {
			return Request{}, err
		}
		request.Offers = append(request.Offers, offers...)
		empty = false
	}
	// An empty file is what a failed generator leaves; it must not pass for "nothing to do".
	if empty {
		return Request{}, p.errorAt(1,
			`the manifest is empty: list the offers under "offers", or write "offers: []" for none`)
	}
	return Merge(request)
}

// Merge unites the requests of files or arguments: lists and grants are
// joined, and two values for a key that takes one are a *ConflictError.
func Merge(requests ...Request) (Request, error) {
	var all Request
	for _, request := range requests {
		all.Offers = append(all.Offers, request.Offers...)
		all.Ignore = append(all.Ignore, request.Ignore...)
		all.MappedTo = append(all.MappedTo, request.MappedTo...)
		all.MappedAway = append(all.MappedAway, request.MappedAway...)
		all.FromManifest = all.FromManifest || request.FromManifest
	}
	merged, err := all.Normalise()
	if conflict, ok := errors.AsType[*ConflictError](err); ok && conflict.Origins[1] != "" {
		return Request{}, fmt.Errorf("%s: %w", conflict.Origins[1], err)
	}
	if err != nil {
		return Request{}, err
	}
	if err := merged.CheckLimits(); err != nil {
		return Request{}, err
	}
	return merged, nil
}

// Union merges requests as they are read, so that one past a limit is refused before the rest take up memory.
type Union struct {
	requests []Request
	// unmerged counts what was added since the last merge.
	unmerged int
}

// Add merges only now and then, since merging after each of many small files would take quadratic time.
func (u *Union) Add(request Request) error {
	u.requests = append(u.requests, request)
	c := request.count()
	u.unmerged += c.offers + c.relations + c.patterns + c.grants
	if u.unmerged <= MaxRelations {
		return nil
	}
	merged, err := u.Request()
	*u = Union{requests: []Request{merged}}
	return err
}

// Request gives all that was added.
func (u *Union) Request() (Request, error) { return Merge(u.requests...) }
