package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"juju-xrel/internal/check"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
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
	cmd.Flags().StringArrayVar(&m.mapping, "map", nil, "replace a controller's name in the file, as `FROM=TO`")
	completeFlag(cmd, "only", g.completeScope)
	return m
}

func addManifests(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVarP(files, "file", "f", nil,
		"read a manifest `FILE`, a directory of them, or - for standard input; repeatable")
	extensions := []string{"yaml", "yml"}
	completeFlag(cmd, "file", cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt))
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
		m.noteNoEffect("--map "+pair, "the manifest does not name that controller")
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

func parseManifest(name string, r io.Reader) (manifest.Request, error) {
	return manifest.Parse(name, r, check.ValidateIgnore)
}

func (s system) readManifests(ctx context.Context, names []string) (manifest.Request, error) {
	files, err := s.manifestFiles(names)
	if err != nil {
		return manifest.Request{}, badInput(err)
	}
	var requests []manifest.Request
	for _, name := range files {
		request, err := readInput(ctx, s, name, parseManifest)
		if err != nil {
			return manifest.Request{}, err
		}
		requests = append(requests, request)
	}
	request, err := manifest.Merge(requests...)
	return request, badInput(err)
}

// manifestFiles puts its manifests in the place of each directory.
func (s system) manifestFiles(names []string) ([]string, error) {
	var files []string
	for _, name := range names {
		if name == "" || name == "-" || !s.isDirectory(name) {
			files = append(files, name)
			continue
		}
		found, err := s.manifestsIn(name)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return lists.Set(files), nil
}

// manifestsIn leaves out hidden files, as a shell's *.yaml does: an editor's or a CI system's are no manifests.
func (s system) manifestsIn(directory string) ([]string, error) {
	entries, err := os.ReadDir(s.path(directory))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", directory, withoutPath(err))
	}
	var files []string
	for _, entry := range entries {
		file := filepath.Join(directory, entry.Name())
		isYAML := slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(file)))
		if isYAML && !strings.HasPrefix(entry.Name(), ".") && !s.isDirectory(file) {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("directory %s has no *.yaml or *.yml file (subdirectories are not read)", directory)
	}
	return files, nil
}

func (s system) isDirectory(name string) bool {
	info, err := os.Stat(s.path(name))
	return err == nil && info.IsDir()
}
