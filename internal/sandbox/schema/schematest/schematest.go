// Package schematest finds Juju's facade schemas for tests. They are third-party
// data and are kept outside the repository.
package schematest

import (
	"os"
	"path/filepath"
	"testing"
)

// Dir returns the directory of the schemas: $XREL_SCHEMAS, or ../shared/schemas
// beside the repository. If it is absent Dir logs that and returns "", except
// with CI=true, when it fails the test.
func Dir(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("XREL_SCHEMAS")
	if dir == "" {
		dir = filepath.Join(moduleRoot(), "..", "shared", "schemas")
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		_, err = os.ReadDir(dir)
	}
	switch {
	case err == nil:
		return dir
	case os.Getenv("CI") == "true":
		t.Fatalf("cannot find Juju's schemas, which CI requires: %v", err)
	default:
		t.Logf("frames are not checked against Juju's schemas (set XREL_SCHEMAS): %v", err)
	}
	return ""
}

// moduleRoot is the nearest directory, from the working one up, with a go.mod.
func moduleRoot() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return "."
}
