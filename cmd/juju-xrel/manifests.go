package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
)

// manifestFlags are -f, and the flags that say how to read it.
type manifestFlags struct {
	*globals
	files, only, mapping []string
}

func addManifestFlags(cmd *cobra.Command, g *globals) *manifestFlags {
	m := &manifestFlags{globals: g}
	addManifests(cmd, &m.files)
	cmd.Flags().StringArrayVar(&m.only, "only", nil,
		"with -f: keep only the relations with an end in `SCOPE`, such as lxd:bench")
	cmd.Flags().StringArrayVar(&m.mapping, "map", nil, "replace a controller or a model in the file, as `FROM=TO`")
	return m
}

func addManifests(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVarP(files, "file", "f", nil,
		"read a manifest `FILE`, a directory of them, or - for standard input; repeatable")
}

// checkHasFiles refuses --only and --map without -f.
func (m *manifestFlags) checkHasFiles() error {
	switch {
	case len(m.files) > 0:
		return nil
	case len(m.only) > 0:
		return errors.New("--only goes only with -f: it selects a part of a manifest")
	case len(m.mapping) > 0:
		return errors.New("--map goes only with -f: it renames the controllers of a manifest")
	}
	return nil
}

// request reads the manifests. changes says that the command would carry the request out.
func (m *manifestFlags) request(ctx context.Context, changes bool) (manifest.Request, error) {
	request, err := m.readManifests(ctx, m.files)
	if err == nil && len(m.mapping) > 0 {
		request, err = m.mapped(request)
	}
	if err == nil {
		request, err = m.withStarredNames(request)
	}
	if err == nil {
		request.Only, err = m.parseOnly()
	}
	if err == nil {
		err = m.loadControllers(request)
	}
	if err != nil {
		return manifest.Request{}, err
	}
	request.Flags = m.flags()
	return request, m.checkManifestScope(request.WithinOnly(m.store.UUIDs()), changes)
}

func (m *manifestFlags) mapped(request manifest.Request) (manifest.Request, error) {
	mapping, err := manifest.ParseMapping(m.mapping)
	if err != nil {
		return manifest.Request{}, err
	}
	request, unused, err := request.Map(mapping)
	if err != nil {
		return manifest.Request{}, badInput(err)
	}
	for _, pair := range unused {
		m.noteNoEffect("--map "+pair, "the manifest has no such name")
	}
	return request, nil
}

func (m *manifestFlags) parseOnly() ([]juju.Scope, error) {
	var scopes []juju.Scope
	for _, text := range m.only {
		scope, err := parseOneScope(m.store, text)
		if err == nil {
			err = m.store.Has(scope.Model.Controller)
		}
		if err != nil {
			return nil, badInput(fmt.Errorf("--only: %w", err))
		}
		scopes = append(scopes, scope)
	}
	return scopes, nil
}

func (m *manifestFlags) flags() manifest.Flags {
	return manifest.Flags{Files: m.files, Mapping: m.mapping, Only: m.only}
}
