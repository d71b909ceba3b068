package doubt

import (
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
)

// NoMatch explains a pattern that matches nothing.
func NoMatch(pattern manifest.Pattern) finding.Finding {
	return finding.Finding{
		Status:  finding.Fail,
		Subject: pattern.Consumer.Application.String(),
		Detail: fmt.Sprintf("pattern %s matches no application in the %s searched",
			pattern, prose.Count(pattern.Searched, "model")),
		Why: "A name may be mistyped. A pattern searches only the models that you can see, " +
			"and skips the offer's own model and models named controller.",
		Fixes: []command.Fix{command.Advise("Correct the pattern. If it may match nothing, " +
			"give it allow-empty: true in a manifest.")},
	}
}
