package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"juju-xrel/internal/check"
	"juju-xrel/internal/filekind"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
)

func parseManifest(name string, r io.Reader) (manifest.Request, error) {
	return manifest.Parse(name, r, check.ValidateIgnore)
}

// readManifests reads the files and directories that -f names.
func (g *globals) readManifests(ctx context.Context, names []string) (manifest.Request, error) {
	files, err := g.manifestFiles(names)
	if err != nil {
		return manifest.Request{}, badInput(err)
	}
	var union manifest.Union
	for _, name := range files {
		request, err := readInput(ctx, g.system, name, filekind.Manifest, parseManifest)
		if err != nil {
			return manifest.Request{}, err
		}
		if err := union.Add(request); err != nil {
			return manifest.Request{}, badInput(err)
		}
	}
	request, err := union.Request()
	if err != nil {
		return manifest.Request{}, badInput(err)
	}
	g.passedOver = passedOver{files: g.manifestsBelow(names, files), read: request}
	g.notePassedOver()
	return request, nil
}

// manifestFiles puts its manifests in the place of each directory.
func (s system) manifestFiles(names []string) ([]string, error) {
	var files []string
	for _, name := range names {
		if !s.isDirectory(name) {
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

func (s system) manifestsIn(directory string) ([]string, error) {
	entries, err := os.ReadDir(s.path(directory))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", directory, withoutPath(err))
	}
	var files []string
	for _, entry := range entries {
		if file := filepath.Join(directory, entry.Name()); isVisibleYAML(entry.Name()) && !s.isDirectory(file) {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("directory %s has no *.yaml or *.yml file (subdirectories are not read)", directory)
	}
	return files, nil
}

// isVisibleYAML leaves out hidden files, as a shell's *.yaml does: an editor's or a CI system's are no manifests.
func isVisibleYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(name))) && name[0] != '.'
}

func (s system) isDirectory(name string) bool {
	if name == "" || name == "-" {
		return false
	}
	info, err := os.Stat(s.path(name))
	return err == nil && info.IsDir()
}

// passedOver holds the manifests in the subdirectories of those that -f names, which are not part of the request.
type passedOver struct {
	files []string
	// read is the request as it was written, before any --map.
	read manifest.Request
}

// manifestsBelow finds the manifests under the directories among names, but for those that were read.
// It follows links, as -f itself does, and so takes each file or directory once.
func (s system) manifestsBelow(names, read []string) []string {
	seen := map[string]bool{}
	for _, file := range read {
		seen[followLinks(s.path(file))] = true
	}
	var found []string
	waiting := lists.Filter(names, s.isDirectory)
	for len(waiting) > 0 {
		name := waiting[0]
		waiting = waiting[1:]
		target := followLinks(s.path(name))
		if seen[target] {
			continue
		}
		seen[target] = true
		if s.isDirectory(name) {
			waiting = append(waiting, s.directoriesAndYAMLIn(name)...)
		} else if s.holdsManifest(name) {
			found = append(found, name)
		}
	}
	return lists.Set(found)
}

func (s system) directoriesAndYAMLIn(directory string) []string {
	// What cannot be listed is no reason to refuse the files that could be read.
	entries, _ := os.ReadDir(s.path(directory))
	var names []string
	for _, entry := range entries {
		name := filepath.Join(directory, entry.Name())
		if isVisibleYAML(entry.Name()) || entry.Name()[0] != '.' && s.isDirectory(name) {
			names = append(names, name)
		}
	}
	return names
}

func (s system) holdsManifest(name string) bool {
	// Opening a pipe would wait for a writer.
	if info, err := os.Stat(s.path(name)); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(s.path(name))
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, filekind.HeadSize))
	if kind := filekind.OfHead(head); kind != (filekind.Kind{}) {
		return kind == filekind.Manifest
	}
	// YAML has more ways to write a key than the head is searched for.
	_, err = parseManifest(name, io.MultiReader(bytes.NewReader(head), file))
	return err == nil
}

func (g *globals) notePassedOver() {
	const mostNamed = 3
	files := g.passedOver.files
	if len(files) > mostNamed {
		files = append(slices.Clone(files[:mostNamed]), fmt.Sprintf("%d more", len(files)-mostNamed))
	}
	if len(files) > 0 {
		g.note("-f does not read subdirectories, and has passed over " + prose.List(files))
	}
}

// checkPassedOver refuses a prune of an offer that a manifest in a subdirectory has a line for,
// since what that line lists would look unlisted.
func (g *globals) checkPassedOver(ctx context.Context) error {
	controllers := g.store.UUIDs()
	for _, file := range g.passedOver.files {
		unread, err := readInput(ctx, g.system, file, filekind.Manifest, parseManifest)
		if err != nil {
			return badInput(fmt.Errorf("cannot tell whether the prune would remove what %s lists: %w", file, err))
		}
		for _, pruned := range g.passedOver.read.Offers {
			isPruned := func(offer manifest.OfferRequest) bool {
				return offer.URL.SamePath(pruned.URL) && controllers.Same(offer.URL.Model.Controller, pruned.URL.Model.Controller)
			}
			if pruned.Exclusive.Any() && slices.ContainsFunc(unread.Offers, isPruned) {
				const format = "%s is in a subdirectory, so the prune of %s would remove what it lists: " +
					"add it with -f, or name the files that are meant in place of their directory"
				return badInput(fmt.Errorf(format, file, pruned.URL))
			}
		}
	}
	return nil
}
