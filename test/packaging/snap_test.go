//go:build packaging

package packaging_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"juju-xrel/internal/sandbox/schema/schematest"
)

// snapMeta is what snapcraft passes on to meta/snap.yaml.
type snapMeta struct {
	Name, Title, Summary, Description string
	Base, Grade, Confinement          string
	Apps                              map[string]struct {
		Command, Completer string
		Plugs              []string
	}
	Slots map[string]struct {
		Interface, Content string
		Read               []string
	}
}

// recipe has only the keys that buildSnap honours, and is decoded strictly: the
// schema misses a misspelling in a part.
type recipe struct {
	snapMeta  `yaml:",inline"`
	AdoptInfo string `yaml:"adopt-info"`
	Platforms map[string]*struct{}
	Parts     map[string]struct {
		Plugin, Source string
		SourceType     string   `yaml:"source-type"`
		BuildSnaps     []string `yaml:"build-snaps"`
		BuildPackages  []string `yaml:"build-packages"`
		OverrideBuild  string   `yaml:"override-build"`
		Prime          []string
	}
}

func readRecipe(t *testing.T) recipe {
	t.Helper()
	decoder := yaml.NewDecoder(strings.NewReader(readFile(t, checkout, "snap/snapcraft.yaml")))
	decoder.KnownFields(true)
	var r recipe
	if err := decoder.Decode(&r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRecipeFitsSnapcraftsSchema(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(cmp.Or(schematest.Dir(t), "$XREL_SCHEMAS"), "snapcraft.json"))
	if err != nil {
		t.Fatal(err)
	}
	var document map[string]any
	if err := yaml.Unmarshal([]byte(readFile(t, checkout, "snap/snapcraft.yaml")), &document); err != nil {
		t.Fatal(err)
	}
	if err := schema.Validate(document); err != nil {
		t.Error(err)
	}
	if document["confinement"] = "loose"; schema.Validate(document) == nil {
		t.Error("the schema accepts anything")
	}
}

func TestRecipeIsStrictWithTheFewestPlugs(t *testing.T) {
	r := readRecipe(t)
	if r.Base != "core24" || r.Confinement != "strict" || r.Grade != "devel" {
		t.Errorf("the snap is %s on %s, of grade %s", r.Confinement, r.Base, r.Grade)
	}
	want := []string{"home", "juju-client-observe", "network"}
	if output(t, script(checkout, `grep -rlE --include='*.go' --exclude='*_test.go' '\.Listen(TCP)?\(|portforward\.New' internal/clients || true`)) != "" {
		want = append(want, "network-bind")
	}
	if got := r.Apps[r.Name].Plugs; !slices.Equal(got, want) {
		t.Errorf("the plugs are %q, want %q", got, want)
	}
	for _, plug := range want {
		wantText(t, readFile(t, checkout, "docs/how-to/install.md"), "| `"+plug+"` |")
	}
	for _, snap := range r.Parts[r.AdoptInfo].BuildSnaps {
		if track, found := strings.CutPrefix(snap, "go/"); found {
			wantText(t, readFile(t, checkout, "go.mod"), "\ngo "+strings.TrimSuffix(track, "/stable"))
		}
	}
}

// buildSnap does snapcraft's work for the one part, and gives the tree that is
// found in the packed snap.
func buildSnap(t *testing.T, r recipe) string {
	t.Helper()
	part, dir := r.Parts[r.AdoptInfo], t.TempDir()
	if len(r.Parts) != 1 || part.Plugin != "nil" || part.Source != "." || part.SourceType != "git" {
		t.Fatalf("cannot stand in for snapcraft with the parts %+v", r.Parts)
	}
	output(t, script(clone(t), `
		work=$1 CRAFT_PART_INSTALL=$1/install
		craftctl() { [ "$1 ${2%%=*}" = "set version" ] && printf %s "${2#*=}" >"$work/version"; }
		`+part.OverrideBuild+`
		shift
		mkdir -p "$work/prime/meta"
		cd "$CRAFT_PART_INSTALL" && cp -a --parents "$@" "$work/prime"`, append([]string{dir}, part.Prime...)...))

	meta, err := yaml.Marshal(struct {
		snapMeta      `yaml:",inline"`
		Version       string
		Architectures []string
	}{r.snapMeta, readFile(t, dir, "version"), []string{runtime.GOARCH}})
	if err == nil {
		err = os.WriteFile(dir+"/prime/meta/snap.yaml", meta, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	// An unknown interface is only a warning.
	if warnings := output(t, script(dir, `snap pack --check-skeleton prime`)); warnings != "" {
		t.Errorf("snap pack says: %s", warnings)
	}
	output(t, script(dir, `snap pack prime; unsquashfs -d unpacked "$1"`, r.Name+"_"+release+"_"+runtime.GOARCH+".snap"))
	return dir + "/unpacked"
}

func TestSnap(t *testing.T) {
	r := readRecipe(t)
	root, app := buildSnap(t, r), r.Apps[r.Name]
	binary := filepath.Join(root, app.Command)

	t.Run("the main job", func(t *testing.T) {
		wantStatic(t, binary)
		wantProduct(t, filepath.Dir(binary))
	})
	t.Run("notices", func(t *testing.T) { wantNotices(t, root, binary) })
	t.Run("completion", func(t *testing.T) {
		wantText(t, output(t, script(root, `source "$1"; complete -p "$2"`, app.Completer, r.Name)), "-F ")
	})
	t.Run("the content slot", func(t *testing.T) {
		slot := r.Slots["jaas-plugin"]
		if slot.Interface != "content" || slot.Content != "jaas-plugin" || len(slot.Read) != 1 {
			t.Fatalf("the slot %+v does not fit Juju's plug", slot)
		}
		mounted := strings.Replace(slot.Read[0], "$SNAP", root, 1)
		wantPlugin(t, func(text string) *exec.Cmd { return inSandbox(t, "/nowhere", confineJuju+text, mounted) })
	})

	// snapd moves HOME, and until the plug is connected the store cannot be opened.
	const asSnap = `
		mkdir -p .local/share snap/juju-xrel/x1
		cp -R "$JUJU_DATA" .local/share/juju
		unset JUJU_DATA
		export SNAP=$1 SNAP_NAME=juju-xrel SNAP_INSTANCE_NAME=juju-xrel SNAP_REAL_HOME=$HOME HOME=$HOME/snap/juju-xrel/x1
	`
	t.Run("the store is in the real home", func(t *testing.T) {
		wantMainJob(t, inSandbox(t, filepath.Dir(binary), asSnap+mainJob("juju-xrel"), root))
	})
	t.Run("an unreadable store", func(t *testing.T) {
		got := output(t, inSandbox(t, filepath.Dir(binary), asSnap+`
			chmod 0 .local/share/juju/*.yaml
			[ "$(id -u)" != 0 ] || powerless="setpriv --bounding-set=-all --inh-caps=-all"
			${powerless-} juju-xrel plan `+healthy+` || echo "exit $?"`, root))
		wantText(t, got, "sudo snap connect juju-xrel:juju-client-observe", "exit 2")
	})
}
