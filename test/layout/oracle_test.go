package layout_test

import (
	"go/build"
	"slices"
	"strings"
	"testing"
)

// An oracle that shared a package with the product could be wrong together with it.
func TestTheOracleImportsNothingOfTheProduct(t *testing.T) {
	independent := []string{"test/oracle", "test/estates"}
	for _, dir := range independent {
		pkg, err := build.ImportDir("../../"+dir, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range slices.Concat(pkg.Imports, pkg.TestImports, pkg.XTestImports) {
			if to, ours := strings.CutPrefix(imported, module); ours && layer(sandbox, to) < 0 && layer(independent, to) < 0 {
				t.Errorf("%s imports %s", dir, to)
			}
		}
	}
}
