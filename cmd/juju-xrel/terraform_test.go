package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// namesakes has models and offers with names that the plans of public modules use, so that the checks have work.
const namesakes = `
controllers:
  east:
    models:
      db: {applications: {postgresql: }, offers: {postgresql: "postgresql:database"}}
      pki: {applications: {certificates: postgresql}, offers: {certificates: "certificates:database"}}
  west: {}
`

var forAManifest = regexp.MustCompile(`in a manifest|--saas|--via|--application|juju (offer|grant|consume|integrate)`)

func TestPlansOfPublicModulesShowNoSecretAndRefuseNoGuess(t *testing.T) {
	dir, _ := filepath.Abs(filepath.Join(checkout, "..", "shared", "terraform"))
	paths, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	if len(paths) == 0 && os.Getenv("CI") != "" {
		t.Fatal("cannot find ../shared/terraform, which CI requires")
	}
	if len(paths) == 0 {
		t.Skip("left out: plans of public modules, since there is no ../shared/terraform")
	}
	r := newRig(t, namesakes)
	for _, path := range paths {
		command, want := "plan", exitOK
		switch {
		case strings.HasSuffix(path, "-state.json") && !strings.Contains(path, "remote"):
			command = "status"
		case strings.Contains(path, "remote"):
			want = exitRefused // it names a model outright, and east has none of that name
		}
		formats := []string{"json"}
		if strings.Contains(readText(t, path), "CANARY") {
			formats = append(formats, "tabular", "markdown", "yaml")
		}
		for _, format := range formats {
			got, err := r.run(t.Context(), func(*system) {},
				command, "--terraform", path, "-c", "east", "--map", "east=east", "--debug", "--format", format)
			if err != nil {
				t.Fatal(err)
			}
			all := got.stdout + got.stderr
			if got.code != want || strings.Contains(all, "CANARY") || forAManifest.MatchString(all) {
				t.Errorf("%s as %s:\n%s", filepath.Base(path), format, got)
			}
		}
	}
}
