//go:build packaging

package packaging_test

import (
	"debug/buildinfo"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestMakeInstall(t *testing.T) {
	wantProduct(t, prefix+"/bin")
	wantSmall(t, prefix+"/bin/juju-xrel")
	wantStatic(t, prefix+"/bin/juju-xrel")
}

func TestManFindsAPageForEachCommand(t *testing.T) {
	for _, command := range []string{"plan", "apply", "remove", "status", "export"} {
		page := output(t, inSandbox(t, prefix+"/bin", `MANWIDTH=200 man "juju-xrel-$1"`, command))
		wantText(t, page, "SYNOPSIS", "juju-xrel "+command, "--timeout", "EXAMPLE")
	}
}

func TestDestdirFromAGitURLAndUninstall(t *testing.T) {
	source, stage := clone(t), t.TempDir()
	output(t, script(source, `umask 077; make install PREFIX=/opt/xrel DESTDIR="$1"`, stage))
	wantProduct(t, stage+"/opt/xrel/bin")
	if got := output(t, script(stage, `find opt ! -perm -o=r -o -path '*sandbox*'`)); got != "" {
		t.Errorf("these are private, or should not be installed:\n%s", got)
	}
	if got := output(t, script(source, `git status --porcelain`)); got != "" {
		t.Errorf("building changed the clone:\n%s", got)
	}
	if got := output(t, script(source, `make -s uninstall PREFIX=/opt/xrel DESTDIR="$1"; find "$1" -type f`, stage)); got != "" {
		t.Errorf("uninstall left:\n%s", got)
	}
}

func TestGoInstall(t *testing.T) {
	source, bin := clone(t), t.TempDir()
	// The flag is Go's default, which a machine's GOFLAGS may have turned off.
	const install = `GOBIN="$1" go install -buildvcs=auto ./cmd/juju-xrel`
	output(t, script(source, install, bin))
	wantProduct(t, bin)

	output(t, script(source, `echo >>Makefile; `+install, bin))
	wantVersion(t, bin, release+"+dirty")
}

func TestAChangedCloneIsNotTheRelease(t *testing.T) {
	source := clone(t)
	output(t, script(source, `echo >>Makefile; make bin/juju-xrel`))
	wantVersion(t, source+"/bin", release+"-dirty")
}

// The tree is unpacked inside a clone, whose version is not its own.
func TestSourceArchive(t *testing.T) {
	source := clone(t)
	output(t, script(source, `git archive --prefix=unpacked/ HEAD | tar -x; make -C unpacked bin/juju-xrel`))
	wantVersion(t, source+"/unpacked/bin", "unknown")
	output(t, script(source, `make -C unpacked install VERSION="$1" PREFIX="$PWD/usr"`, release))
	wantProduct(t, source+"/usr/bin")
}

func TestDistCoversEveryPlatform(t *testing.T) {
	const platforms = "linux/amd64 linux/arm64 linux/ppc64le linux/s390x darwin/amd64 darwin/arm64 windows/amd64"
	wantText(t, output(t, script(clone(t), `make -n dist`)), platforms)
}

// Each platform costs minutes to compile, so this builds one of each system and byte order.
func TestDist(t *testing.T) {
	native := runtime.GOOS + "/" + runtime.GOARCH
	platforms := []string{native, "linux/s390x", "darwin/arm64", "windows/amd64"}
	platforms = slices.Compact(platforms)
	source := clone(t)
	output(t, script(source, `make dist PLATFORMS="$1"`, strings.Join(platforms, " ")))
	sums := output(t, script(source+"/dist", `sha256sum --check --strict SHA256SUMS`))

	for _, platform := range platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		t.Run(goos+"_"+goarch, func(t *testing.T) {
			dir, name := t.TempDir(), fmt.Sprintf("juju-xrel_%s_%s_%s", release, goos, goarch)
			archive, unpack, binary := name+".tar.gz", `tar -xzf "$1"`, filepath.Join(dir, name, "bin/juju-xrel")
			if goos == "windows" {
				archive, unpack, binary = name+".zip", `unzip -q "$1"`, binary+".exe"
			}
			wantText(t, sums, archive+": OK")
			files := output(t, script(dir, unpack+`; find . -type f`, filepath.Join(source, "dist", archive)))
			for _, file := range []string{
				"README.md", "SECURITY.md", "docs/manifest.schema.json", "monitoring/alerts.yaml",
				"share/man/man1/juju-xrel.1", "share/zsh/site-functions/_juju-xrel",
			} {
				wantText(t, files, name+"/"+file)
			}

			info, err := buildinfo.ReadFile(binary)
			if err != nil {
				t.Fatal(err)
			}
			wantText(t, info.String(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
			wantNotices(t, filepath.Join(dir, name), binary)
			wantSmall(t, binary)
			if platform == native {
				wantProduct(t, filepath.Dir(binary))
			}
		})
	}
}
