// Package layout_test holds the module to its architecture, by reading imports.
// Test files may import anything.
package layout_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "juju-xrel/"

// product lists the layers of the shipped binary. Imports point down only.
var product = []string{
	"cmd/juju-xrel",
	"internal/engine",
	"internal/manual",
	"docs/reference",
	"internal/render",
	"internal/report",
	"internal/apply",
	"internal/doctor",
	"internal/survey",
	"internal/snapshot",
	"internal/observe",
	"internal/clients",
	"internal/probe",
	"internal/repair",
	"internal/check",
	"internal/diagnose",
	"internal/finding",
	"internal/plan",
	"internal/step",
	"internal/command",
	"internal/topology",
	"internal/terraform",
	"internal/manifest",
	"internal/catalog",
	"internal/state",
	"internal/juju",
	"internal/jsonfile",
	"internal/filekind",
	"internal/sealed",
	"internal/shell",
	"internal/prose",
	"internal/clock",
	"internal/lists",
}

// sandbox lists the layers of the simulator. If it shared a package with the
// product, the two could be wrong together.
var sandbox = []string{
	"cmd/xrel-sandbox",
	"internal/sandbox/jujucli",
	"internal/sandbox",
	"internal/sandbox/api",
	"internal/sandbox/store",
	"internal/sandbox/world",
	"internal/sandbox/scenario",
	"internal/sandbox/kube",
	"internal/sandbox/network",
	"internal/sandbox/shell",
	"internal/sandbox/schema",
	"internal/sandbox/pki",
	"internal/sandbox/params",
	"internal/sandbox/permission",
	"internal/sandbox/release",
	"internal/sandbox/naming",
	"internal/sandbox/netaddr",
	"internal/sandbox/generic",
}

// pure lists the packages that decide from a snapshot, with no I/O.
var pure = []string{
	"internal/repair", "internal/diagnose", "internal/finding", "internal/command", "internal/terraform",
	"internal/check", "internal/plan", "internal/step", "internal/topology", "internal/manifest", "internal/catalog",
	"internal/state", "internal/juju", "internal/sealed", "internal/shell", "internal/prose", "internal/lists",
	"internal/jsonfile", "internal/filekind",
}

// source is a Go file that is not a test, whatever its build tags.
type source struct {
	name, dir string
	imports   []string
	syntax    *ast.File
}

func sources(t *testing.T) []source {
	t.Helper()
	root := os.DirFS("../..")
	var all []source
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go"), strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file := source{name: name, dir: path.Dir(name)}
		if file.syntax, err = parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution); err != nil {
			return err
		}
		for _, spec := range file.syntax.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			file.imports = append(file.imports, imported)
		}
		all = append(all, file)
		return nil
	}
	for _, top := range []string{"cmd", "internal"} {
		if err := fs.WalkDir(root, top, visit); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

// layer finds the innermost entry that is dir or holds it, or gives -1.
func layer(layers []string, dir string) int {
	for ; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if i := slices.Index(layers, dir); i >= 0 {
			return i
		}
	}
	return -1
}

// breach says why the package in one directory may not import that in another.
func breach(from, to string) string {
	layers := product
	if layer(sandbox, from) >= 0 {
		layers = sandbox
	}
	switch {
	case layer(layers, to) < 0:
		return "the product and the sandbox import only their own packages"
	case layer(layers, to) < layer(layers, from):
		return "imports point down the list of layers"
	case layer(pure, from) >= 0 && layer(pure, to) < 0:
		return "a package with no I/O imports only others like it"
	default:
		return ""
	}
}

func TestTheRuleItself(t *testing.T) {
	for pair, allowed := range map[[2]string]bool{
		{"cmd/juju-xrel", "internal/clients/store"}:        true,
		{"internal/clients", "internal/clients/rpc"}:       true,
		{"internal/check", "internal/plan"}:                true,
		{"cmd/xrel-sandbox", "internal/sandbox"}:           true,
		{"internal/plan", "internal/check"}:                false,
		{"internal/check", "internal/probe"}:               false,
		{"cmd/juju-xrel", "internal/sandbox/kube"}:         false,
		{"internal/sandbox/api", "internal/sandbox/world"}: true,
		{"internal/sandbox/world", "internal/sandbox/api"}: false,
		{"internal/sandbox/store", "internal/sandbox"}:     false,
		{"internal/sandbox/kube", "internal/juju"}:         false,
		{"internal/apply", "test/bench"}:                   false,
	} {
		if reason := breach(pair[0], pair[1]); (reason == "") != allowed {
			t.Errorf("%s importing %s: got %q", pair[0], pair[1], reason)
		}
	}
}

// As every package is in one list and imports only from it, the shipped binary
// can hold no sandbox by any path.
func TestImportsPointDown(t *testing.T) {
	for _, file := range sources(t) {
		if layer(product, file.dir) < 0 && layer(sandbox, file.dir) < 0 {
			t.Errorf("%s is in no layer: add its package to this test", file.name)
		}
		for _, imported := range file.imports {
			if dir, ours := strings.CutPrefix(imported, module); ours {
				if reason := breach(file.dir, dir); reason != "" {
					t.Errorf("%s imports %s, but %s", file.name, dir, reason)
				}
			}
		}
	}
}

func TestLibrariesStayInTheirPlace(t *testing.T) {
	clients := []string{"internal/clients"}
	for _, file := range sources(t) {
		for library, users := range map[string][]string{
			"github.com/coder/websocket":            clients,
			"github.com/gorilla/websocket":          sandbox,
			"github.com/santhosh-tekuri/jsonschema": sandbox,
			"k8s.io/cri-streaming":                  sandbox,
			"k8s.io/client-go":                      sandbox,
			"k8s.io/client-go/kubernetes":           nil, // the clientset would double the binary
			"github.com/juju/juju":                  nil,
		} {
			uses := slices.ContainsFunc(file.imports, func(imported string) bool { return layer([]string{library}, imported) == 0 })
			if uses && layer(users, file.dir) < 0 {
				t.Errorf("%s imports %s, which is only for %q", file.name, library, users)
			}
		}
	}
}

func TestDecidingDoesNoIO(t *testing.T) {
	computing := []string{
		"context", "embed", "io", "sync", "gopkg.in/yaml.v3", "golang.org/x/text",
		"bufio", "github.com/go-json-experiment/json/jsontext", "reflect", "go.yaml.in/yaml/v4", "github.com/charmbracelet/x/ansi",
		"bytes", "cmp", "crypto/sha256", "crypto/x509", "encoding", "errors", "fmt", "iter", "maps", "math/bits", "net/netip",
		"net/url", "path", "regexp", "slices", "sort", "strconv", "strings", "unicode", "golang.org/x/net/http/httpproxy",
	}
	// These packages do I/O too, so each name that is used must be listed.
	partly := map[string][]string{
		"net":  {"JoinHostPort", "SplitHostPort"},
		"time": {"Duration", "Time", "Millisecond", "Second", "Minute", "Hour", "DateOnly"},
	}
	for _, file := range sources(t) {
		if layer(pure, file.dir) < 0 {
			continue
		}
		for _, imported := range file.imports {
			if !strings.HasPrefix(imported, module) && layer(computing, imported) < 0 && partly[imported] == nil {
				t.Errorf("%s imports %s, which is not listed as free of I/O", file.name, imported)
			}
		}
		for node := range ast.Preorder(file.syntax) {
			selector, ok := node.(*ast.SelectorExpr)
			if !ok {
				continue
			}
			from, ok := selector.X.(*ast.Ident)
			if !ok {
				continue
			}
			name := selector.Sel.Name
			unlisted := partly[from.Name] != nil && slices.Contains(file.imports, from.Name) && !slices.Contains(partly[from.Name], name)
			if unlisted || from.Name == "fmt" && (strings.HasPrefix(name, "Print") || strings.HasPrefix(name, "Scan")) || name == "FromEnvironment" {
				t.Errorf("%s uses %s.%s, which is not free of I/O", file.name, from.Name, name)
			}
		}
	}
}
