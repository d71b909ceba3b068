package check

import (
	"fmt"

	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
)

// unmatchedPatterns fails each pattern that has to match something and does not.
func unmatchedPatterns(in *Input) []Finding {
	var findings []Finding
	for _, offer := range in.Plan.Request.Offers {
		for _, pattern := range in.Plan.Request.Unmatched(in.Graph.Store, offer) {
			f := NoMatch(pattern)
			f.entries = []requestEntry{{offer.URL, pattern.Consumer.Application}}
			findings = append(findings, f)
		}
	}
	return findings
}

// NoMatch explains a pattern that matches nothing.
func NoMatch(pattern manifest.Pattern) Finding {
	return Finding{
		Status:  Fail,
		Subject: pattern.Consumer.Application.String(),
		Detail: fmt.Sprintf("pattern %s matches no application in the %s searched",
			pattern, prose.Count(pattern.Searched, "model")),
		Why: "A name may be mistyped. A pattern searches only the models that you can see, " +
			"and skips the offer's own model and models named controller.",
		Fixes: []Fix{advise("Correct the pattern. If it may match nothing, give it allow-empty: true in a manifest.")},
	}
}
