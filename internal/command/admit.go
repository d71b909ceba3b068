package command

import (
	"net/netip"
	"slices"

	"juju-xrel/internal/catalog"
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

// joinAdmissions puts one fix for each allow-list first, in place of several. Each sets the whole list, so a
// second would undo the first.
func joinAdmissions(fixes []Fix) []Fix {
	admitting := lists.Filter(fixes, func(f Fix) bool { return f.admits.model != nil })
	var joined []Fix
	for model, same := range lists.GroupBy(admitting, func(f Fix) *topology.Model { return f.admits.model }) {
		subnets := lists.FlatMap(same, func(f Fix) []netip.Prefix { return f.admits.subnets })
		joined = append(joined, AdmitFix(model, lists.Distinct(subnets)))
	}
	return append(joined, lists.Filter(fixes, func(f Fix) bool { return f.admits.model == nil })...)
}
