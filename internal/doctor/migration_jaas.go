package doctor

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/releases"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// UsersToMap lists the local users for whom a migration into JAAS needs an outside identity.
func (m Migration) UsersToMap() []string {
	if !m.Target.JAAS {
		return nil
	}
	return slices.DeleteFunc(m.Users(), juju.IsExternalUser)
}

// URLChange is an offer's URL before and after a migration into JAAS.
type URLChange struct{ From, To juju.OfferURL }

// URLChanges has a blank, such as <admin>, for the identity to which a local owner is mapped.
func (m Migration) URLChanges() []URLChange {
	if !m.Target.JAAS {
		return nil
	}
	var changes []URLChange
	for _, model := range m.Models {
		for _, offer := range model.Offers.Value {
			to := offer.URL
			to.Model.Controller = m.Target.Name
			if !juju.IsExternalUser(to.Model.Owner) {
				to.Model.Owner = "<" + to.Model.Owner + ">"
			}
			changes = append(changes, URLChange{From: offer.URL, To: to})
		}
	}
	return changes
}

// intoJAAS says what is different about a JAAS as the target.
func (m Migration) intoJAAS() []finding.Finding {
	if !m.Target.JAAS {
		return nil
	}
	jaas := m.Target.Name
	findings := []finding.Finding{{
		Subject: jaas,
		Detail:  fmt.Sprintf("%s does not show which controller behind it would take a model", jaas),
		Why:     "That one's release and addresses decide whether the relations go on working.",
		Fixes:   []command.Fix{command.Advise("Ask the operators of %s, and see that every consumer can reach it.", jaas)},
	}}
	if users := m.UsersToMap(); len(users) > 0 {
		findings = append(findings, finding.Finding{
			Status:  finding.Warn,
			Subject: jaas,
			Detail:  fmt.Sprintf("%s has no local users, so the user mapping file needs %s", jaas, prose.List(users)),
			Why: "A relation lasts only while the identity that its user is mapped to may consume the offer. " +
				"The owner changes too, and with it the URL of each offer.",
			Fixes: []command.Fix{command.Advise("Give each a line in users.yaml, as in %q. "+
				"Map an external user to themselves, and to null anyone who is to have no access.",
				users[0]+": "+users[0]+"@example.com")},
		})
	}
	for _, model := range m.Models {
		if !catalog.MigratesIntoJAAS(model.Release()) {
			findings = append(findings, finding.Finding{
				Status:   finding.Warn,
				Detail:   releases.Runs(model) + ", which may be too old to log in to a JAAS for a migration",
				Why:      "Juju learnt that in mid-2025: https://github.com/juju/juju/pull/20133",
				Fixes:    []command.Fix{command.Advise("Bring the model to Juju 3.6.9 or later first.")},
				Affected: []finding.Affected{stops(model)},
			})
		}
	}
	return findings
}

// jaasMigrateLines start the migration with JAAS's plugin, which takes the model from the current controller.
func jaasMigrateLines(model *topology.Model, jaas string) []command.Line {
	return []command.Line{
		{"juju", "switch", model.Controller.Name},
		{
			"juju", "jaas", "migrate", model.Ref.Local(), jaas,
			"--backing-controller", "CONTROLLER", "--user-mapping", "users.yaml",
		},
	}
}
