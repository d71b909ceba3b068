// Package schema checks API frames against the JSON schemas that Juju generates
// from its own types, so that a client and a simulator written by the same
// people cannot agree on a wrong field name.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// ErrUnknown is wrapped by the errors for a release, facade or method that the
// schemas do not describe. They lack Juju 3.5, JIMM and most agent facades.
var ErrUnknown = errors.New("no schema")

// part is a half of a call, by its name in the schema files.
type part string

const (
	paramsPart part = "Params"
	resultPart part = "Result"
)

// Set holds the facades of one Juju release. It is safe for concurrent use.
type Set struct {
	release string
	facades map[string]json.RawMessage

	mu       sync.Mutex
	compiled map[call]*jsonschema.Schema
}

type call struct {
	facade, method string
	part           part
}

// loaded maps a file's path to its Set. Tests start hundreds of controllers, and
// what a Set answers never changes, so sharing one cannot couple them.
var loaded sync.Map

// Load returns the schemas in dir for a release such as "3.6". A full version
// such as "3.6.14" means its release.
func Load(dir, release string) (*Set, error) {
	release = series(release)
	path, err := find(dir, release)
	if err != nil {
		return nil, err
	}
	if set, ok := loaded.Load(path); ok {
		return set.(*Set), nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read schemas: %w", err)
	}
	var facades []struct {
		Name   string
		Schema json.RawMessage
	}
	if err := json.Unmarshal(data, &facades); err != nil {
		return nil, fmt.Errorf("cannot parse %s: %w", path, err)
	}
	set := &Set{release: release, facades: map[string]json.RawMessage{}, compiled: map[call]*jsonschema.Schema{}}
	for _, f := range facades {
		set.facades[f.Name] = f.Schema
	}
	shared, _ := loaded.LoadOrStore(path, set)
	return shared.(*Set), nil
}

// series cuts "3.6.14" or "3.4-beta1" down to major and minor.
func series(version string) string {
	fields := strings.FieldsFunc(version, func(r rune) bool { return r == '.' || r == '-' })
	return strings.Join(fields[:min(len(fields), 2)], ".")
}

func find(dir, release string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", fmt.Errorf("cannot read schemas: %w", err)
	}
	for _, e := range entries {
		version, isJuju := strings.CutPrefix(e.Name(), "juju-")
		version, isJSON := strings.CutSuffix(version, ".json")
		if isJuju && isJSON && series(version) == release {
			return filepath.Abs(filepath.Join(dir, e.Name()))
		}
	}
	return "", fmt.Errorf("%w for Juju %s in %s", ErrUnknown, release, dir)
}

// Request checks a call's params. Like Juju, it lets a client leave out any
// member or send null for it.
func (s *Set) Request(facade, method string, params json.RawMessage) error {
	return s.check(call{facade, method, paramsPart}, params)
}

// Reply checks a call's result. Every member that Juju always writes must be
// there, if only as null.
func (s *Set) Reply(facade, method string, result json.RawMessage) error {
	return s.check(call{facade, method, resultPart}, result)
}

func (s *Set) check(c call, data json.RawMessage) error {
	compiled, err := s.schema(c)
	if err != nil {
		return err
	}
	what := fmt.Sprintf("%s.%s %s", c.facade, c.method, strings.ToLower(string(c.part)))
	var value any
	if len(bytes.TrimSpace(data)) > 0 {
		if value, err = jsonschema.UnmarshalJSON(bytes.NewReader(data)); err != nil {
			return fmt.Errorf("cannot parse %s: %w", what, err)
		}
	}
	if value == nil {
		value = object{}
	}
	if c.part == paramsPart {
		dropNulls(value)
	}
	err = compiled.Validate(value)
	var invalid *jsonschema.ValidationError
	if errors.As(err, &invalid) {
		return fmt.Errorf("%s: not as in Juju %s: %s", what, s.release, strings.Join(causes(invalid), "; "))
	}
	return err
}

// causes flattens the validator's tree. Its leaves name members and types but
// no values, which may be passwords.
func causes(e *jsonschema.ValidationError) []string {
	if len(e.Causes) == 0 {
		return []string{e.Error()}
	}
	var all []string
	for _, cause := range e.Causes {
		all = append(all, causes(cause)...)
	}
	return all
}

func (s *Set) schema(c call) (*jsonschema.Schema, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if compiled, ok := s.compiled[c]; ok {
		return compiled, nil
	}
	compiled, err := s.compile(c)
	if err != nil {
		return nil, err
	}
	s.compiled[c] = compiled
	return compiled, nil
}

func (s *Set) compile(c call) (*jsonschema.Schema, error) {
	var facade struct {
		Properties  map[string]struct{ Properties map[part]object }
		Definitions map[string]object
	}
	if raw, ok := s.facades[c.facade]; ok {
		if err := json.Unmarshal(raw, &facade); err != nil {
			return nil, fmt.Errorf("cannot parse the schema of %s: %w", c.facade, err)
		}
	}
	method, ok := facade.Properties[c.method]
	if !ok {
		return nil, fmt.Errorf("%w for %s.%s in Juju %s", ErrUnknown, c.facade, c.method, s.release)
	}
	root, ok := method.Properties[c.part]
	if !ok {
		root = object{"type": "object", "additionalProperties": false}
	}
	a := adjuster{part: c.part, source: facade.Definitions, used: object{}}
	doc := object{"allOf": []any{a.adjust(root)}, "definitions": a.used}

	const url = "urn:juju:call"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft4)
	if err := compiler.AddResource(url, doc); err != nil {
		return nil, fmt.Errorf("cannot load the schema of %s.%s: %w", c.facade, c.method, err)
	}
	compiled, err := compiler.Compile(url)
	if err != nil {
		return nil, fmt.Errorf("cannot compile the schema of %s.%s: %w", c.facade, c.method, err)
	}
	return compiled, nil
}
