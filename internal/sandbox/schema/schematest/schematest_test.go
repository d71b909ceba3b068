package schematest

import (
	"os"
	"path/filepath"
	"testing"
)

type recorder struct {
	testing.TB
	logged, failed bool
}

func (r *recorder) Logf(string, ...any)   { r.logged = true }
func (r *recorder) Fatalf(string, ...any) { r.failed = true }

func TestDir(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	beside, pkg := filepath.Join(root, "shared", "schemas"), filepath.Join(root, "repo", "pkg")
	for _, dir := range []string{beside, pkg} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(root, "repo", "go.mod"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Chdir(pkg)
	for _, tc := range []struct {
		name, env, ci, want string
		logged, failed      bool
	}{
		{name: "beside the repository", want: beside},
		{name: "named", env: root, ci: "true", want: root},
		{name: "absent", env: "nowhere", logged: true},
		{name: "absent in CI", env: "nowhere", ci: "true", failed: true},
	} {
		t.Setenv("XREL_SCHEMAS", tc.env)
		t.Setenv("CI", tc.ci)
		r := &recorder{TB: t}
		if got := Dir(r); got != tc.want || r.logged != tc.logged || r.failed != tc.failed {
			t.Errorf("%s: got %q, logged %v, failed %v", tc.name, got, r.logged, r.failed)
		}
	}
}
