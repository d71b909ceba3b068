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

// admission is what a fix adds to a model's allow-list.
type admission struct {
	model   *topology.Model
	subnets []netip.Prefix
}

// AdmitFix adds subnets to a model's allow-list, which must be known, and keeps the rest.
func AdmitFix(model *topology.Model, subnets []netip.Prefix) Fix {
	list := prose.Commas(lists.Strings(lists.Distinct(slices.Concat(model.IngressAllow.Value, subnets))))
	line := InModel(model.Ref, "model-config", "saas-ingress-allow="+list)
	if !catalog.HasSAASIngressAllow(model.Release()) {
		line = InModel(model.Ref, "set-firewall-rule", "juju-application-offer", "--whitelist", list)
	}
	fix := Advise("To admit %s:", prose.List(lists.Strings(subnets))).Run(line).Risking(GivesAccess)
	fix.admits = admission{model, subnets}
	return fix
}

// AdmitTogether gives all the fixes that widen one allow-list the same line, with the subnets of each.
// A line sets the whole list, so a different one would undo it. fixesOf points to the fixes of an item.
func AdmitTogether[T any](items []T, fixesOf func(*T) *[]Fix) {
	subnets := map[juju.ModelRef][]netip.Prefix{}
	admits := func(f Fix) bool { return f.admits.model != nil }
	var admitting []*[]Fix
	for i := range items {
		fixes := fixesOf(&items[i])
		for _, f := range lists.Filter(*fixes, admits) {
			subnets[f.admits.model.Ref] = append(subnets[f.admits.model.Ref], f.admits.subnets...)
			admitting = append(admitting, fixes)
		}
	}
	joined := map[juju.ModelRef]Fix{}
	for _, fixes := range admitting {
		*fixes = lists.Map(*fixes, func(f Fix) Fix {
			if !admits(f) {
				return f
			}
			model := f.admits.model
			if !admits(joined[model.Ref]) {
				joined[model.Ref] = AdmitFix(model, lists.CIDRSet(subnets[model.Ref]))
			}
			return joined[model.Ref]
		})
	}
}
