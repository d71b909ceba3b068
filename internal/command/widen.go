package command

import (
	"net/netip"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// ListSetting is a model's setting that holds a list. Juju sets it whole, so a second line for it undoes the first.
type ListSetting struct {
	Model juju.ModelRef
	Key   string
}

// widening is what a fix adds to a list.
type widening struct {
	list    ListSetting
	entries []string
	fixFor  func(entries []string) Fix
}

// Widen gives the fix that adds entries to a list, in a form that WidenTogether can add more to.
func Widen(list ListSetting, entries []string, fixFor func(entries []string) Fix) Fix {
	fix := fixFor(entries)
	fix.widens = &widening{list, entries, fixFor}
	return fix
}

// WidenTogether gives all the fixes that widen one list the same line, with the entries of each.
// fixesOf points to the fixes of an item.
func WidenTogether[T any](items []T, fixesOf func(*T) *[]Fix) {
	widens := func(f Fix) bool { return f.widens != nil }
	var all []Fix
	for i := range items {
		all = append(all, lists.Filter(*fixesOf(&items[i]), widens)...)
	}
	joined := map[ListSetting]Fix{}
	for list, same := range lists.GroupBy(all, func(f Fix) ListSetting { return f.widens.list }) {
		entries := lists.FlatMap(same, func(f Fix) []string { return f.widens.entries })
		joined[list] = Widen(list, lists.Set(entries), same[0].widens.fixFor)
	}
	for i := range items {
		if fixes := fixesOf(&items[i]); slices.ContainsFunc(*fixes, widens) {
			*fixes = lists.Map(*fixes, func(f Fix) Fix {
				if widens(f) {
					return joined[f.widens.list]
				}
				return f
			})
		}
	}
}

// AdmitFix adds subnets to a model's allow-list, which must be known, and keeps the rest.
func AdmitFix(model *topology.Model, subnets []netip.Prefix) Fix {
	const key = "saas-ingress-allow"
	return Widen(ListSetting{model.Ref, key}, lists.Strings(subnets), func(subnets []string) Fix {
		list := prose.Commas(lists.Distinct(slices.Concat(lists.Strings(model.IngressAllow.Value), subnets)))
		line := InModel(model.Ref, "model-config", key+"="+list)
		if !catalog.HasSAASIngressAllow(model.Release()) {
			line = InModel(model.Ref, "set-firewall-rule", "juju-application-offer", "--whitelist", list)
		}
		return Advise("To admit %s:", prose.List(subnets)).Run(line).Risking(GivesAccess)
	})
}
