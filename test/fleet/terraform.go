package fleet

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
)

type object = map[string]any

// modelUUID is made from the name, so that a Terraform plan and a scenario agree on it.
func modelUUID(name string) string {
	sum := sha256.Sum256([]byte(name))
	digits := fmt.Sprintf("%x", sum)
	return digits[:8] + "-0000-4000-8000-" + digits[8:20]
}

// terraformPlan collects the four places in which Terraform writes of each resource.
type terraformPlan struct{ changes, planned, prior, configured []object }

func (p *terraformPlan) add(resourceType, action string, values object) {
	name := fmt.Sprint("r", len(p.changes))
	entry := func(more object) object {
		maps.Copy(more, object{"address": resourceType + "." + name, "mode": "managed", "type": resourceType, "name": name})
		return more
	}
	const provider = "registry.terraform.io/juju/juju"
	change := object{"actions": []string{action}, "after": values, "after_unknown": object{}, "after_sensitive": object{}}
	stored := entry(object{"provider_name": provider, "schema_version": 1, "values": values, "sensitive_values": object{}})
	if action == "no-op" {
		change["before"] = values
		p.prior = append(p.prior, stored)
	}
	key := "juju"
	if resourceType == "juju_offer" || resourceType == "juju_access_offer" {
		key = "juju." + Offering
	}
	expressions := object{}
	for attribute := range values {
		expressions[attribute] = object{"references": []string{"var." + attribute}}
	}
	p.changes = append(p.changes, entry(object{"provider_name": provider, "change": change}))
	p.planned = append(p.planned, stored)
	p.configured = append(p.configured, entry(object{"provider_config_key": key, "expressions": expressions}))
}

// TerraformPlan asks for the same as Manifest. Applications that it leaves alone bring it to f.Resources.
func (f Fleet) TerraformPlan() ([]byte, error) {
	p := &terraformPlan{}
	for _, offer := range f.OfferNames() {
		url := "admin/" + OfferingModel + "." + offer
		p.add("juju_offer", "create", object{
			"model_uuid": modelUUID(OfferingModel), "name": offer, "application_name": offer, "endpoints": []string{Endpoint},
		})
		p.add("juju_access_offer", "create", object{"offer_url": url, "consume": []string{Grantee}})
		for _, r := range f.Relations(offer) {
			ends := []object{{"name": r.Application}, {"offer_url": url, "offering_controller": Offering}}
			p.add("juju_integration", "create", object{"model_uuid": modelUUID(r.Model), "application": ends})
		}
	}
	for i := len(p.changes); i < f.Resources; i++ {
		p.add("juju_application", "no-op", object{
			"model_uuid": modelUUID(fmt.Sprint("team", i%f.Models)), "name": fmt.Sprint("other", i), "units": 1,
			"charm":  []object{{"name": "ubuntu", "channel": "latest/stable", "revision": 26, "base": "ubuntu@24.04"}},
			"config": object{"hostname": "other"}, "constraints": "arch=amd64", "trust": false, "expose": []object{},
		})
	}
	module := func(resources []object) object { return object{"root_module": object{"resources": resources}} }
	return json.Marshal(object{
		"format_version": "1.2", "planned_values": module(p.planned), "resource_changes": p.changes,
		"prior_state": object{"values": module(p.prior)}, "configuration": module(p.configured),
	})
}
