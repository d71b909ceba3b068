package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"juju-xrel/internal/jsonfile"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/step"
)

var savedFormat = jsonfile.Format{
	// The largest request gives about a third of this.
	MaxSize: 64 << 20,
	Shape: jsonfile.Under("request", jsonfile.Under("offers", &jsonfile.Shape{
		Entry: &jsonfile.Shape{Fields: map[string]*jsonfile.Shape{
			"consumers": {Most: manifest.MaxRelations, TooMany: manifest.ErrTooManyRelations},
			"grant":     {Most: manifest.MaxGrants, TooMany: manifest.ErrTooManyGrants, Table: true},
		}},
	})),
}

// Saved is a plan that someone has reviewed.
type Saved struct {
	Goal    plan.Goal
	Probe   bool
	Request manifest.Request
	// Pruning is set if the goal is plan.Prune.
	Pruning plan.Pruning
	steps   []Step
}

// Keep gives a plan as it would be read back from a file.
func Keep(p *plan.Plan) *Saved {
	return &Saved{Goal: p.Goal, Request: p.Asked(), steps: New(p, nil, nil).Steps}
}

// Read opens a saved plan. The name is used only in messages.
func Read(name string, r io.Reader) (*Saved, error) {
	saved, err := read(r)
	if err != nil {
		// The error may quote a value of any length.
		return nil, fmt.Errorf("cannot read saved plan %s: %.1000w", name, err)
	}
	return saved, nil
}

func read(r io.Reader) (*Saved, error) {
	text, err := savedFormat.Open(r)
	if errors.Is(err, jsonfile.ErrNoObject) {
		return nil, errors.New("it is not the JSON that 'plan --save' writes")
	}
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(text)
	if err != nil {
		return nil, err
	}

	var o outline
	err = json.Unmarshal(data, &o)
	// A later format need not fit this one's types, and a wrong type does not stop the decoding.
	switch {
	case o.Version > Version:
		return nil, fmt.Errorf("it has format version %d, and this juju-xrel reads up to %d: upgrade it", o.Version, Version)
	case err != nil:
		return nil, damaged(data, err)
	}
	if err := o.check(); err != nil {
		return nil, err
	}
	var d struct {
		Document
		// These hide the parts that a run finds out anew, and that so need no memory.
		Checks    []struct{} `json:"checks"`
		Relations []struct{} `json:"relations"`
	}
	// A list of large items that grew by itself would take several times its size.
	d.Steps = slices.Grow(d.Steps, len(o.Steps))
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, damaged(data, err)
	}
	return d.saved()
}

// outline is what can be checked of a saved plan before its steps and offers, which are large, are built.
type outline struct {
	Version int `json:"version"`
	Request struct {
		Offers []struct {
			URL string `json:"url"`
		} `json:"offers"`
	} `json:"request"`
	Steps []struct {
		Action step.Action `json:"action"`
	} `json:"steps"`
}

func (o outline) check() error {
	if o.Version < 1 {
		return errors.New("it has no format version")
	}
	for i, saved := range o.Steps {
		if !slices.Contains(step.Actions(), saved.Action) {
			return fmt.Errorf("step %d has the unknown action %q", i+1, saved.Action)
		}
	}
	for i, offer := range o.Request.Offers {
		if offer.URL == "" {
			return fmt.Errorf("offer %d has no url", i+1)
		}
	}
	return nil
}

// savedGoals are those of the plans that can be carried out from a file.
var savedGoals = []plan.Goal{plan.Create, plan.Prune, plan.Remove, plan.RemoveOffers}

func (d Document) saved() (*Saved, error) {
	goal := slices.Index(goals, d.Goal)
	if !slices.Contains(savedGoals, plan.Goal(goal)) {
		return nil, fmt.Errorf("its goal is %q, not create, prune, remove or remove-offers", d.Goal)
	}
	if d.Steps == nil {
		return nil, errors.New("it has no steps")
	}
	request, err := d.Request.parse()
	if err != nil {
		return nil, err
	}
	changes := []step.Change{step.NoChange, step.Create, step.Update}
	if plan.Goal(goal).Removes() {
		changes = []step.Change{step.NoChange, step.Remove}
	}
	var pruning plan.Pruning
	if plan.Goal(goal) == plan.Prune {
		changes = append(changes, step.Remove)
		if pruning, err = d.pruning(); err != nil {
			return nil, err
		}
	}
	for i, saved := range d.Steps {
		switch {
		case !slices.Contains(changes, saved.Change):
			const format = "step %d has the change %q, which does not go with the goal %q"
			return nil, fmt.Errorf(format, i+1, saved.Change, d.Goal)
		case saved.Change != step.NoChange && (saved.ModelUUID == "" || saved.ControllerUUID == ""):
			return nil, fmt.Errorf("step %d lacks the UUID of its model or controller", i+1)
		}
	}
	return &Saved{Goal: plan.Goal(goal), Probe: d.Probe, Request: request, Pruning: pruning, steps: d.Steps}, nil
}

var trailingComma = regexp.MustCompile(`,\s*[]}]$`)

// damaged words a decoding error with its line, and without Go's type names.
func damaged(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if trailingComma.Match(data[:min(int(syntax.Offset), len(data))]) {
			return fmt.Errorf("it is damaged at line %d: remove the comma before the bracket", line(syntax.Offset))
		}
		return fmt.Errorf("it is damaged at line %d: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		const format = "it is damaged at line %d: %s cannot be a JSON %s"
		return fmt.Errorf(format, line(wrong.Offset), wrong.Field, wrong.Value)
	}
	return err
}

// Controllers names those on which the plan has a step. A prune's need not be in its request.
func (s *Saved) Controllers() []string {
	return lists.Set(lists.Map(s.steps, func(saved Step) string {
		controller, _, _ := strings.Cut(saved.Model, ":")
		return controller
	}))
}
