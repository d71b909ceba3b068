//go:build interop

package interop

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/sandbox"
)

// jujuLibraries is the path of the program in testdata/jujulibs.
type jujuLibraries string

// question is that program's request.
type question struct {
	Jar, Host     string
	RootKey, User string
	Login         json.RawMessage `json:",omitempty"`
	Names         []string
}

func buildJujuLibraries(t *testing.T) jujuLibraries {
	t.Helper()
	debian := installed(t, "jujulibs/usr/share/gocode")
	gopath := t.TempDir()
	dir := filepath.Join(gopath, "src", "jujulibs")
	must(t, os.CopyFS(dir, os.DirFS("testdata/jujulibs")))
	// Without modules, Go finds an import that ends in /v3 only for a program that has a go.mod.
	writeFile(t, dir, "go.mod", "module jujulibs\n")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", "jujulibs")
	build.Dir = dir
	build.Env = append(build.Environ(), "GO111MODULE=off", "CGO_ENABLED=0", "GOPATH="+gopath+":"+debian)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("cannot build against Juju's libraries: %v\n%s", err, out)
	}
	return jujuLibraries(filepath.Join(dir, "jujulibs"))
}

// ask decodes the answer into answer, unless that is nil.
func (j jujuLibraries) ask(name string, q question, answer any) error {
	input, err := json.Marshal(q)
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd := exec.Command(string(j), name)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%s: %w: %s", name, err, &stderr)
	}
	if answer == nil {
		return nil
	}
	return json.Unmarshal(out, answer)
}

func TestJujusOwnLibraries(t *testing.T) {
	libraries := buildJujuLibraries(t)
	for name, test := range map[string]func(*testing.T, jujuLibraries){
		"names":                    testNames,
		"tags":                     testTags,
		"cookie login":             testCookieLogin,
		"cookies that are sent":    testCookiesThatAreSent,
		"cookies that are refused": testRefusedCookies,
	} {
		t.Run(name, func(t *testing.T) { test(t, libraries) })
	}
}

// candidateNames has every string of up to five characters, one from each class
// that the grammars tell apart, and each of the shorter ones with a domain.
func candidateNames() []string {
	all := []string{"", "db\n", "db 2", "db/0", "a:b", "bücher", "bob@LOCAL", "postgresql-k8s", "a-1-b", "a-1b-2c"}
	shorter := []string{""}
	for range 5 {
		var longer []string
		for _, name := range shorter {
			all = append(all, name+"@local", name+"@external", "bob@"+name)
			for _, c := range "aB1-_.+@" {
				longer = append(longer, name+string(c))
			}
		}
		all, shorter = append(all, longer...), longer
	}
	return all
}

func testNames(t *testing.T, libraries jujuLibraries) {
	type verdict struct {
		Model, Application, Offer, Endpoint bool
		User                                string
		External                            bool
	}
	candidates := candidateNames()
	var theirs []verdict
	must(t, libraries.ask("names", question{Names: candidates}, &theirs))
	for i, name := range candidates {
		user, err := juju.ParseUser(name)
		ours := verdict{
			Model: juju.CheckModelName(name) == nil, Application: juju.CheckApplicationName(name) == nil,
			Offer: juju.CheckOfferName(name) == nil, Endpoint: juju.CheckEndpointName(name) == nil,
			User: user, External: err == nil && juju.IsExternalUser(name),
		}
		if ours != theirs[i] {
			t.Fatalf("%q is %+v to us, and %+v to Juju", name, ours, theirs[i])
		}
		if valid := juju.CheckSAASName(name) == nil; valid != theirs[i].Application {
			t.Fatalf("%q as a SAAS's name: valid is %v to us, but not to Juju", name, valid)
		}
	}
}

var tagInParams = regexp.MustCompile(`"(?:[a-z]+-)?tag":"([^"]+)"`)

func testTags(t *testing.T, libraries jujuLibraries) {
	sb := start(t, fmt.Sprintf(jujulibScenario, "3.6"), sandbox.Options{})
	xrel(t, sb.Env(), 0, "apply -y --probe"+jujulibRequest+" --grant ann.lee+ops@example.test")
	xrel(t, sb.Env(), 0, "remove -y north:db.postgresql:database south:bench.sysbench")
	var tags []string
	for _, call := range sb.Calls() {
		for _, match := range tagInParams.FindAllSubmatch(call.Params, -1) {
			tags = append(tags, string(match[1]))
		}
	}
	for _, kind := range []string{"user-ann", "model-", "controller-", "application-"} {
		if !slices.ContainsFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, kind) }) {
			t.Errorf("no tag that was sent starts with %s", kind)
		}
	}
	must(t, libraries.ask("tags", question{Names: tags}, nil))
}
