package main

import (
	"errors"
	"slices"
	"strings"

	"juju-xrel/internal/engine"
)

func (o *doctorOptions) migration(args []string) (engine.Migration, error) {
	switch {
	case len(o.migrate) == 0 || slices.Contains(o.migrate, "") || o.to == "":
		return engine.Migration{}, errors.New("give both --migrate MODEL and --to CONTROLLER")
	case o.output.format == formatPrometheus:
		return engine.Migration{}, errors.New("--format prometheus does not go with --migrate: metrics describe only what exists")
	}
	migration := engine.Migration{Target: strings.TrimSuffix(o.to, ":"), Probe: o.probe}
	for _, name := range o.migrate {
		model, err := o.store.Current(o.controller, name)
		if err != nil {
			return engine.Migration{}, badInput(err)
		}
		if strings.HasSuffix(name, ":") {
			// That is the whole controller here, and not its current model.
			model.Owner, model.Name = "", ""
		}
		migration.Models = append(migration.Models, model)
	}
	const reason = "--migrate judges the relations of its models"
	if len(args) > 0 {
		o.noteNoEffect("SCOPE", reason)
	}
	if o.allPairs {
		o.noteNoEffect("--all-pairs", reason)
	}
	if o.model != "" {
		o.noteNoEffect("-m", reason)
	}
	lacksController := func(name string) bool { return !strings.Contains(name, ":") }
	if o.controller != "" && !slices.ContainsFunc(o.migrate, lacksController) {
		o.noteNoEffect("-c", "--migrate names its controller")
	}
	return migration, nil
}
