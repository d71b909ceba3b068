package render

import (
	"errors"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/survey"
)

// unread says what a report lacks.
func (p *printer) unread(gaps []survey.Gap, limits []string) {
	p.errorRows = rowsOfAnError * min(lists.Count(gaps, survey.Gap.Fatal), maxNamed+1)
	if p.folds() {
		// The error that ends the run names these.
		gaps = lists.Filter(gaps, func(gap survey.Gap) bool { return !gap.Fatal() })
	}
	p.section("Not read", len(gaps))
	for _, same := range lists.GroupBy(gaps, func(gap survey.Gap) string { return gap.Model.Controller }) {
		list(p, same, func(gap survey.Gap) {
			look := caution
			if gap.Fatal() {
				look = bad
			}
			p.entry(look, "unread", gap.Name+": "+gap.Err.Error())
		})
	}
	p.part("Limits")
	list(p, limits, func(limit string) { p.prose(plain, "", limit) })
}

// Unread is the error that follows a report, or nil. On a terminal it names few, so that the report stays in view.
func Unread(screen Screen, s *survey.Survey) error {
	errs := s.FatalErrors()
	if newPrinter(screen).folds() && len(errs) > maxNamed+1 {
		errs = append(errs[:maxNamed], errors.New(andMore(len(errs)-maxNamed)))
	}
	return errors.Join(errs...)
}
