package doctor

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/releases"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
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

// URLChanges is empty unless the target is a JAAS.
func (m Migration) URLChanges() []URLChange {
	if !m.Target.JAAS {
		return nil
	}
	var changes []URLChange
	for _, model := range m.Models {
		for _, offer := range model.Offers.Value {
			changes = append(changes, URLChange{From: offer.URL, To: urlInJAAS(offer.URL, m.Target)})
		}
	}
	return changes
}

func urlInJAAS(url juju.OfferURL, jaas *topology.Controller) juju.OfferURL {
	url.Model.Controller, url.Model.Owner = jaas.Name, command.IdentityOf(url.Model.Owner)
	return url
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
			Why:     "The owner changes too, and with it the URL of each offer.",
			Fixes: []command.Fix{
				command.Advise("Give each a line in users.yaml, as in %q, or null for no access.",
					users[0]+": "+users[0]+"@example.com"),
				command.Advise("Give the new owner a credential on %s with the name of the model's own.", jaas),
			},
		})
	}
	return findings
}

// obstaclesInJAAS finds what a JAAS would refuse of the model, or leave behind.
func (m *movingModel) obstaclesInJAAS() []finding.Finding {
	var findings []finding.Finding
	if !catalog.MigratesIntoJAAS(m.Release()) {
		findings = append(findings, m.risk(
			releases.Runs(m.Model)+", which may be too old to log in to a JAAS for a migration",
			"Juju learnt that in mid-2025: https://github.com/juju/juju/pull/20133",
			command.Advise("Bring the model to Juju 3.6.9 or later first.")))
	}
	if external := lists.Filter(usersOf(m.Model), juju.IsExternalUser); len(external) > 0 {
		findings = append(findings, finding.Finding{
			Status: finding.Warn,
			Detail: fmt.Sprintf("%s may refuse a model with external users: %s", m.target.Name, prose.List(external)),
			Why:    "It wants every user of the model and its offers in the mapping file, and takes only local names there.",
			Fixes: []command.Fix{command.Advise("If it does, their access must be revoked first, " +
				"which suspends their relations, and granted again afterwards.")},
		})
	}
	if grants := lists.FlatMap(m.Offers.Value, m.grantsInJAAS); len(grants) > 0 {
		findings = append(findings, finding.Finding{
			Status: finding.Warn,
			Detail: m.target.Name + " takes over no grant on an offer",
			Why:    "A relation is suspended within three minutes, unless its user's new identity may consume the offer.",
			Fixes: []command.Fix{command.Advise("As soon as the model has moved, with each <USER>'s identity:").
				Run(grants...).Risking(command.GivesAccess).AsConditional()},
		})
	}
	return findings
}

// grantsInJAAS gives the offer back to those who consume it, or may.
func (m *movingModel) grantsInJAAS(offer state.Offer) []command.Line {
	users := lists.Map(offer.Connections.Value, topology.ConnectionUser)
	users = append(users, lists.Map(consumeGrants(&offer), juju.Grantee)...)
	return lists.Map(lists.Set(users), func(user string) command.Line {
		return command.GrantOffer(urlInJAAS(offer.URL, m.target), command.IdentityOf(user), juju.OfferConsume)
	})
}

// jaasMigrateLines start the migration with JAAS's plugin. That finds the model only among those that the client
// has stored for the current controller, and a switch to it stores it.
func jaasMigrateLines(model *topology.Model, jaas string) []command.Line {
	return []command.Line{
		{"juju", "switch", model.Ref.String()},
		{
			"juju", "jaas", "migrate", model.Ref.Local(), jaas,
			"--backing-controller", "CONTROLLER", "--user-mapping", "users.yaml",
		},
	}
}
