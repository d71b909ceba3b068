package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The items of the key exclusive.
const (
	exclusiveConsumers = "consumers"
	exclusiveGrants    = "grants"
)

// Exclusive says which of an offer's lists are whole, so that what they lack is surplus.
type Exclusive struct {
	Consumers, Grants bool
	// origin is where a manifest gives the key, even with an empty list.
	origin string
}

// ParseExclusive reads the items of the key exclusive.
func ParseExclusive(items []string) (Exclusive, error) {
	for _, item := range items {
		if err := checkExclusive(item); err != nil {
			return Exclusive{}, err
		}
	}
	return exclusiveOf(items), nil
}

func checkExclusive(item string) error {
	if item != exclusiveConsumers && item != exclusiveGrants {
		return fmt.Errorf("exclusive takes [consumers], [grants] or [consumers, grants], not %q", item)
	}
	return nil
}

func exclusiveOf(items []string) Exclusive {
	return Exclusive{
		Consumers: slices.Contains(items, exclusiveConsumers),
		Grants:    slices.Contains(items, exclusiveGrants),
	}
}

// Any reports whether either list is whole.
func (e Exclusive) Any() bool { return e.Consumers || e.Grants }

// Items gives the value as a manifest has it.
func (e Exclusive) Items() []string {
	var items []string
	if e.Consumers {
		items = append(items, exclusiveConsumers)
	}
	if e.Grants {
		items = append(items, exclusiveGrants)
	}
	return items
}

func (e Exclusive) String() string { return "[" + strings.Join(e.Items(), ", ") + "]" }

// uniteExclusive gives the one value that an offer's entries have.
func uniteExclusive(same []OfferRequest) (Exclusive, error) {
	var united Exclusive
	var value singleValue
	for _, o := range same {
		if o.Exclusive == (Exclusive{}) {
			continue
		}
		if conflict := value.set(o.Exclusive.String(), o.Exclusive.origin); conflict != nil {
			conflict.Subject, conflict.Key = "offer "+o.URL.String(), "exclusive"
			return Exclusive{}, conflict
		}
		united = o.Exclusive
	}
	return united, nil
}

// CheckPrunable refuses a request that gives --prune nothing to act on, or that may have lost a list by accident.
func (r Request) CheckPrunable() error {
	if !slices.ContainsFunc(r.Offers, func(offer OfferRequest) bool { return offer.Exclusive.Any() }) {
		return errors.New("--prune acts only on offers marked exclusive, and none is: " +
			`add "exclusive: [consumers, grants]" to each offer whose entry is the whole list`)
	}
	return r.CheckExclusiveLists()
}

// CheckExclusiveLists refuses an exclusive list that is empty, unless the manifest spells that out.
func (r Request) CheckExclusiveLists() error {
	const format = "offer %s has exclusive %s and lists none: to prune them all, write %q"
	for _, o := range r.Offers {
		switch {
		case o.Exclusive.Consumers && len(o.Consumers)+len(o.Patterns) == 0 && !o.NoConsumers:
			return At(o.Exclusive.origin, fmt.Errorf(format, o.URL, exclusiveConsumers, "consumers: []"))
		case o.Exclusive.Grants && len(o.Grants) == 0 && !o.NoGrants:
			return At(o.Exclusive.origin, fmt.Errorf(format, o.URL, exclusiveGrants, "grant: {}"))
		}
	}
	return nil
}
