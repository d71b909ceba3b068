package report

import "juju-xrel/internal/terraform"

// Terraform says how much of a plan or a state of Terraform's was checked.
type Terraform struct {
	// Resources counts the Juju resources of every type.
	Resources int                 `json:"resources" yaml:"resources"`
	Relations []TerraformRelation `json:"relations" yaml:"relations"`
	Checked   CheckedCounts       `json:"checked" yaml:"checked"`
	// UnlistedRemovals counts the removals whose consumers could not be listed.
	UnlistedRemovals int `json:"unlisted-removals" yaml:"unlisted-removals"`
	// UncheckedOffers counts the changes to offers and grants that could not be checked.
	UncheckedOffers int `json:"unchecked-offers" yaml:"unchecked-offers"`
}

// CheckedCounts counts the relations by how far they were checked.
type CheckedCounts struct {
	Whole int `json:"whole" yaml:"whole"`
	Part  int `json:"part" yaml:"part"`
	None  int `json:"none" yaml:"none"`
}

// TerraformRelation is one cross-model juju_integration.
type TerraformRelation struct {
	Address  string           `json:"address" yaml:"address"`
	Action   terraform.Action `json:"action" yaml:"action"`
	Offer    string           `json:"offer,omitempty" yaml:"offer,omitempty"`
	Consumer string           `json:"consumer,omitempty" yaml:"consumer,omitempty"`
	// Traced says that a value is not in the plan, and was found by following references.
	Traced  bool              `json:"traced,omitempty" yaml:"traced,omitempty"`
	Checked terraform.Checked `json:"checked" yaml:"checked"`
	Why     string            `json:"why,omitempty" yaml:"why,omitempty"`
}

// goalTerraform keeps apply --plan from taking the document for a plan of ours.
const goalTerraform Goal = "terraform"

// OfTerraform completes the document for a plan of Terraform's. It has no steps, since we take none.
func OfTerraform(d *Document, coverage *terraform.Coverage) *Document {
	d.Goal, d.Steps, d.Terraform = goalTerraform, []Step{}, newTerraform(coverage)
	return d
}

func newTerraform(c *terraform.Coverage) *Terraform {
	if c == nil {
		return nil
	}
	t := &Terraform{
		Resources: c.File.Resources, Relations: []TerraformRelation{}, UnlistedRemovals: c.UnlistedRemovals,
		UncheckedOffers: c.UncheckedOffers,
		Checked:         CheckedCounts{c.Count(terraform.Whole), c.Count(terraform.Part), c.Count(terraform.None)},
	}
	for _, r := range c.Relations {
		t.Relations = append(t.Relations, TerraformRelation{
			Address: r.Address, Action: r.Action, Offer: r.Latest().Offer.String(), Consumer: r.Consumer(),
			Traced: r.Latest().Traced, Checked: r.Checked, Why: r.Why,
		})
	}
	return t
}
