package render

import (
	"math"

	"juju-xrel/internal/prose"
)

// maxMarkdown is in bytes. It leaves room for a few lines of one's own in a GitHub comment, which takes 65,536.
const maxMarkdown = 60_000

// roomForOmissions is more than omissions can take.
const roomForOmissions = 500

// fit says how many parts of each item there is room for. Every failure is named
// before any is explained, and explained before anything else is shown.
func fit(items []*item, room int) map[*item]int {
	const whole = math.MaxInt
	passes := []struct {
		importance importance
		parts      int
	}{
		{failure, 1}, {failure, 2}, {failure, whole},
		{removal, whole}, {warning, whole}, {change, whole}, {success, whole}, {routine, whole},
	}

	shown, opened := map[*item]int{}, map[*frame]bool{}
	for _, pass := range passes {
		for _, it := range items {
			if it.importance != pass.importance {
				continue
			}
			parts, cost := min(pass.parts, len(it.parts)), 0
			for _, part := range it.parts[shown[it]:parts] {
				cost += len(part)
			}
			for _, f := range []*frame{it.section, it.block} {
				if !opened[f] {
					cost += len(f.open()) + len(f.close())
				}
			}
			if cost <= room {
				room -= cost
				shown[it], opened[it.section], opened[it.block] = parts, true, true
			}
		}
	}
	return shown
}

// omissions says what fit has left out, if anything.
func omissions(items []*item, shown map[*item]int) string {
	omitted, shortened := map[importance]int{}, 0
	for _, it := range items {
		if shown[it] == 0 {
			omitted[it.importance]++
		} else if shown[it] < len(it.parts) {
			shortened++
		}
	}
	var counts []string
	count := func(n int, lead, noun string) {
		if n > 0 {
			counts = append(counts, lead+prose.Count(n, noun))
		}
	}
	count(omitted[failure], "", "failure")
	count(shortened, "details of ", "failure")
	count(omitted[removal], "", "removal")
	count(omitted[warning], "", "warning")
	count(omitted[change], "", "change")
	count(omitted[success]+omitted[routine], "", "other line")
	if len(counts) == 0 {
		return ""
	}
	return "> **Too long to show in full.** Left out: " + prose.List(counts) + ". `--format json` has everything.\n\n"
}
