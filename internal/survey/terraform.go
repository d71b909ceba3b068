package survey

import (
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/terraform"
	"juju-xrel/internal/topology"
)

// OfTerraform surveys the relations of a placed state. request is the one that the file gives.
func OfTerraform(graph *topology.Graph, file *terraform.File, request manifest.Request) *Survey {
	s := OfRequest(graph, request)
	s.Terraform = &terraform.Coverage{File: file}
	type key struct {
		consumer juju.ApplicationRef
		saas     string
	}
	keyOf := func(consumer juju.ApplicationRef, saas string) key {
		if model := graph.ModelNamed(consumer.Model); model != nil {
			consumer.Model = model.Ref
		}
		consumer.Endpoint = ""
		return key{consumer, saas}
	}
	rows := map[key][]*Relation{}
	for i := range s.Relations {
		row := &s.Relations[i]
		at := keyOf(row.Consumer, row.SAAS.Application)
		rows[at] = append(rows[at], row)
	}
	for _, c := range file.Relations {
		r, lacks := c.After, "it was not found"
		for _, row := range rows[keyOf(r.ConsumerRef(), r.SAAS.Application)] {
			if fits(r.Consumer.Endpoint, row.Consumer.Endpoint) && fits(r.SAAS.Endpoint, row.SAAS.Endpoint) {
				lacks = row.ownedBy(c.Address)
			}
		}
		s.Terraform.Add(c, lacks)
	}
	return s
}

func fits(named, endpoint string) bool { return named == "" || named == endpoint }

// ownedBy gives a relation its resource, and says what could not be judged of it.
func (r *Relation) ownedBy(address string) (lacks string) {
	r.Address = address
	advice := fmt.Sprintf("Terraform owns this relation, so mend the cause in its configuration. "+
		"To have the relation made anew, which may delete its data: %s",
		shell.Command("terraform", "apply", "-replace="+address))
	switch r.Health {
	case topology.HealthUnknown:
		r.Diagnosis.Fixes = nil
		return "its health is unknown"
	case topology.HealthAbsent:
		advice = "Run terraform plan, which should notice that the relation is missing."
	case topology.HealthOK, topology.HealthJoining:
		advice = "Give it time, as with --wait 5m."
	default:
	}
	if len(r.Diagnosis.Fixes) > 0 {
		r.Diagnosis.Fixes = command.ForTerraform(r.Diagnosis.Fixes, advice)
	}
	return ""
}
