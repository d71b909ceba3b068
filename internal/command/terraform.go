package command

import (
	"slices"

	"juju-xrel/internal/lists"
)

// outsideTerraform lists the juju commands that only read, or that change what no resource of the provider describes.
// Any other may be undone by Terraform's next apply.
var outsideTerraform = []string{
	"status", "offers", "find-offers", "models", "controllers", "show-model", "show-unit", "show-user", "debug-log",
	"show-controller", "exec", "resolved", "resume-relation", "enable-command", "enable-user", "controller-config",
	"upgrade-controller", "upgrade-model", "bootstrap",
}

func (c Line) outsideTerraform() bool {
	if c[0] == "juju" {
		return slices.Contains(outsideTerraform, c[1])
	}
	return c[0] != "juju-xrel" || c[1] == "status" || c[1] == "doctor"
}

// outlastsTerraform holds for a fix with commands, none of which Terraform would undo.
func (f Fix) outlastsTerraform() bool {
	if f.Repair == RepairRecord {
		return true
	}
	commands := f.AllCommands()
	return len(commands) > 0 && !slices.ContainsFunc(commands, func(c Line) bool { return !c.outsideTerraform() })
}

// ForTerraform gives fixes to someone whose relations Terraform owns. advice says what to change in its
// configuration. It takes the place of every fix that is only words, since those speak of a request.
func ForTerraform(fixes []Fix, advice string) []Fix {
	kept := lists.Filter(fixes, func(f Fix) bool {
		return f.outlastsTerraform() || advice == "" && len(f.AllCommands()) == 0
	})
	if advice == "" {
		return kept
	}
	return append([]Fix{{Advice: advice}}, kept...)
}
