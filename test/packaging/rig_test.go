//go:build packaging

// Package packaging_test installs the product in each documented way, outside
// the checkout, and runs its main job against the sandbox. A missing tool fails.
package packaging_test

import (
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	checkout = "../.."
	// release tags the copy of the checkout, so that the true version is known.
	release = "v1.2.3"
	// maxBinary is the promise in the manual.
	maxBinary = 20_000_000

	healthy = "maas:db.postgresql:database lxd:bench.sysbench --grant bob"
	refused = "microk8s:db.postgresql-k8s:database lxd:bench.sysbench"
)

// Made once by TestMain.
var (
	// origin is a repository of the working tree, uncommitted changes included.
	origin string
	// sandbox is xrel-sandbox, with no juju-xrel beside it.
	sandbox string
	// prefix is where make install has put the product.
	prefix string
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "xrel-packaging-")
	if err == nil {
		err = setUp(dir)
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	os.RemoveAll(dir)
	os.Exit(code)
}

func setUp(dir string) error {
	// What make or git was told about the checkout must not reach the copies.
	for _, name := range []string{"MAKEFLAGS", "MAKELEVEL", "PREFIX", "DESTDIR", "PLATFORMS", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"} {
		os.Unsetenv(name)
	}
	origin, sandbox, prefix = filepath.Join(dir, "origin"), filepath.Join(dir, "xrel-sandbox"), filepath.Join(dir, "a prefix")
	out, err := script(checkout, `
		export GIT_CONFIG_GLOBAL=/dev/null
		mkdir "$1"
		git -c safe.directory="$(pwd -P)" ls-files -z --cached --others --exclude-standard |
			tar --null --ignore-failed-read -T - -c | tar --no-same-owner -x -C "$1"
		cd "$1"
		git init -q && git config user.name test && git config user.email test@example.test
		git add . && git commit -qm Release && git tag "$2"
		make build install PREFIX="$3"
		mv bin/xrel-sandbox "$4"
		make clean`, origin, release, prefix, sandbox).CombinedOutput()
	if err != nil {
		return fmt.Errorf("cannot build and install a copy of the checkout: %w\n%s", err, out)
	}
	return nil
}

// script is a bash script that stops at its first failure, with args as $1 and on.
func script(dir, text string, args ...string) *exec.Cmd {
	cmd := exec.Command("bash", append([]string{"-euo", "pipefail", "-c", text, "script"}, args...)...)
	cmd.Dir = dir
	return cmd
}

// inSandbox runs a script as a user with an empty home and bin on the PATH.
func inSandbox(t *testing.T, bin, text string, args ...string) *exec.Cmd {
	inner := script("", text, args...)
	cmd := exec.Command(sandbox, append([]string{"--"}, inner.Args...)...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"HOME=" + cmd.Dir, "PATH=" + bin + ":/usr/bin:/bin", "LC_ALL=C.UTF-8", "TERM=dumb"}
	return cmd
}

// output gives both streams of a command that must succeed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

// clone fetches the release through a git URL.
func clone(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	output(t, script(dir, `git clone -q "file://$1" .`, origin))
	return dir
}

// mainJob is a script for any POSIX shell: a refused plan, an apply, and a plan
// with nothing left to do, each started by command.
func mainJob(command string) string {
	return fmt.Sprintf(`
		expect() { want=$1; shift; got=0; "$@" || got=$?; [ $got = $want ] || { echo "$*: exit $got, want $want"; exit 1; }; }
		expect 3 %[1]s plan %[2]s
		expect 4 %[1]s plan --exit-code %[3]s
		expect 0 %[1]s apply -y %[3]s
		expect 0 %[1]s plan --exit-code %[3]s
	`, command, refused, healthy)
}

func wantMainJob(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	wantText(t, output(t, cmd), "controller-service-type", "+ offer", "+ grant", "+ consume", "+ relate")
}

// wantProduct tries the juju-xrel in bin.
func wantProduct(t *testing.T, bin string) {
	t.Helper()
	wantVersion(t, bin, release)
	wantMainJob(t, inSandbox(t, bin, mainJob("juju-xrel")))
}

func wantVersion(t *testing.T, bin, want string) {
	t.Helper()
	if got := output(t, exec.Command(filepath.Join(bin, "juju-xrel"), "version")); got != want {
		t.Errorf("version says %q, want %s", got, want)
	}
}

func wantText(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func wantSmall(t *testing.T, binary string) {
	t.Helper()
	info, err := os.Stat(binary)
	if err != nil {
		t.Fatal(err)
	}
	if t.Logf("%s has %d bytes", binary, info.Size()); info.Size() > maxBinary {
		t.Errorf("%s is larger than %d bytes", binary, maxBinary)
	}
}

// wantNotices requires, in dir, a notice for each module that the binary itself says is linked in.
func wantNotices(t *testing.T, dir, binary string) {
	t.Helper()
	info, err := buildinfo.ReadFile(binary)
	if err != nil || len(info.Deps) == 0 {
		t.Fatalf("cannot list the modules of %s: %v", binary, err)
	}
	lines := strings.Split(readFile(t, dir, "THIRD-PARTY-NOTICES"), "\n")
	headings := []string{"Go (the standard library)"}
	for _, module := range info.Deps {
		headings = append(headings, module.Path)
	}
	for _, heading := range headings {
		if !slices.Contains(lines, heading) {
			t.Errorf("there is no notice for %s", heading)
		}
	}
}

// wantStatic checks a Linux binary, which may have to run on another snap's base.
func wantStatic(t *testing.T, binary string) {
	t.Helper()
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Errorf("%s needs a dynamic linker", binary)
	}
	if _, err := file.Symbols(); !errors.Is(err, elf.ErrNoSymbols) {
		t.Errorf("%s is not stripped", binary)
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
