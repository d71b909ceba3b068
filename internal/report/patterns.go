package report

import (
	"cmp"
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
)

// Pattern is one pattern with what it matched. Its matches are among the offer's consumers too.
type Pattern struct {
	Consumer   `yaml:",inline"`
	Charm      string   `json:"charm,omitempty" yaml:"charm,omitempty"`
	Except     []string `json:"except,omitempty" yaml:"except,omitempty"`
	AllowEmpty bool     `json:"allow-empty,omitempty" yaml:"allow-empty,omitempty"`
	// Controllers are those that --map has put in place of a controller with a *.
	Controllers    []string `json:"controllers,omitempty" yaml:"controllers,omitempty"`
	Matches        []string `json:"matches" yaml:"matches"`
	ModelsSearched int      `json:"models-searched" yaml:"models-searched"`
}

func newPattern(p manifest.Pattern) Pattern {
	return Pattern{
		Consumer: newConsumer(p.Consumer), Charm: p.Charm, Except: lists.Strings(p.Except), AllowEmpty: p.AllowEmpty,
		Controllers: p.Mapped, Matches: orEmpty(lists.Strings(p.Matches)), ModelsSearched: p.Searched,
	}
}

func (p Pattern) parse() (manifest.Pattern, error) {
	consumer, err := p.Consumer.parse(manifest.ParseConsumer)
	except, exceptErr := parseAll(p.Except, manifest.ParseExcept)
	matches, matchesErr := parseAll(p.Matches, juju.ParseApplicationRef)
	pattern := manifest.Pattern{
		Consumer: consumer, Charm: p.Charm, Except: except, AllowEmpty: p.AllowEmpty,
		Mapped: p.Controllers, Matches: matches, Searched: p.ModelsSearched,
	}
	return pattern, cmp.Or(err, exceptErr, matchesErr, optional(p.Charm, manifest.CheckCharm))
}

func parseAll[From, To any](items []From, parse func(From) (To, error)) ([]To, error) {
	var parsed []To
	for _, item := range items {
		value, err := parse(item)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, value)
	}
	return parsed, nil
}

// changedMatches says how the patterns match otherwise than when the plan was saved.
func (s *Saved) changedMatches(live *plan.Plan) []string {
	before, now := matchesOf(s.Request), matchesOf(live.Asked())
	var changes []string
	for m := range now {
		if !before[m] {
			changes = append(changes, fmt.Sprintf("pattern %s has a new match: %s", m.pattern, m.application))
		}
	}
	// Under --keep-going a match may only be out of sight, and is then listed as left out.
	unread := slices.ContainsFunc(live.LeftOut, func(part plan.LeftOut) bool { return part.Check == "" })
	for m := range before {
		if !now[m] && !unread {
			changes = append(changes, fmt.Sprintf("pattern %s has lost a match: %s", m.pattern, m.application))
		}
	}
	return changes
}

type match struct {
	offer, pattern string
	application    juju.ApplicationRef
}

func matchesOf(request manifest.Request) map[match]bool {
	matches := map[match]bool{}
	for _, offer := range request.Offers {
		for _, pattern := range offer.Patterns {
			for _, application := range pattern.Matches {
				// The offer's model has no owner in a plan that could not reach it. The steps compare its UUID.
				matches[match{offer.URL.Name, pattern.String(), application}] = true
			}
		}
	}
	return matches
}

// LeftOut is a part of the request that --keep-going passed over.
type LeftOut struct {
	Offer string `json:"offer" yaml:"offer"`
	// Consumer is absent if the whole offer was left out.
	Consumer string           `json:"consumer,omitempty" yaml:"consumer,omitempty"`
	Check    manifest.CheckID `json:"check,omitempty" yaml:"check,omitempty"`
	Detail   string           `json:"detail" yaml:"detail"`
	Fix      []string         `json:"fix,omitempty" yaml:"fix,omitempty"`
}

func newLeftOut(part plan.LeftOut) LeftOut {
	return LeftOut{
		Offer: part.Offer.String(), Consumer: part.Consumer.String(),
		Check: part.Check, Detail: part.Reason, Fix: command.Lines(part.Fix...),
	}
}
