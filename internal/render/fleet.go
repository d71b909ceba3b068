package render

import (
	"fmt"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
)

// matches says of each pattern how much it found. In brief, it does so once for all the offers that share a pattern.
func (p *printer) matches(request manifest.Request) {
	var briefs []string
	for _, offer := range request.Offers {
		for _, pattern := range offer.Patterns {
			matched := prose.Count(len(pattern.Matches), "application") + " matched"
			switch {
			case pattern.Searched == 0 && len(request.Only) > 0:
			case p.brief():
				briefs = append(briefs, fmt.Sprintf("%s: %s", pattern, matched))
			default:
				modelOf := func(a juju.ApplicationRef) juju.ModelRef { return a.Model }
				models := lists.Distinct(lists.Map(pattern.Matches, modelOf))
				p.entry(plain, "pattern", fmt.Sprintf("%s -> %s: %s, in %d of %s searched",
					pattern, offer.URL, matched, len(models), prose.Count(pattern.Searched, "model")))
			}
		}
	}
	for _, text := range lists.Distinct(briefs) {
		p.entry(plain, "pattern", text)
	}
}

// spared names what a prune leaves although it is not listed.
func (p *printer) spared(all []plan.Spared) {
	write := func(spared plan.Spared) {
		style := plain
		if spared.InDoubt {
			style = caution
		}
		p.entry(style, "spared", fmt.Sprintf("%s: %s", spared, spared.Reason))
	}
	var unread []plan.Spared
	for _, spared := range all {
		if spared.MayBeListed {
			unread = append(unread, spared)
		} else {
			write(spared)
		}
	}
	list(p, unread, write)
}

// leftOut lists what --keep-going passes over, with each cause once.
func (p *printer) leftOut(parts []plan.LeftOut) {
	for _, same := range lists.GroupBy(parts, func(part plan.LeftOut) string { return part.Reason }) {
		p.gap()
		list(p, same, func(part plan.LeftOut) { p.entry(bad, "LEFT OUT", part.String()) })
		reason := same[0].Reason
		if same[0].Check != "" {
			reason = fmt.Sprintf("%s: %s", same[0].Check, reason)
		}
		p.prose(plain, indent, reason)
		p.fix(same[0].Fix)
	}
}
