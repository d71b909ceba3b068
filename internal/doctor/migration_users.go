package doctor

import (
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/renewal"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Users lists those whom the models or their offers name. A migration makes none of them.
func (m Migration) Users() []string { return lists.Set(lists.FlatMap(m.Models, usersOf)) }

func usersOf(model *topology.Model) []string {
	names := slices.AppendSeq([]string{model.Ref.Owner}, maps.Keys(model.Members.Value))
	for _, offer := range model.Offers.Value {
		names = append(names, lists.Map(offer.Users, juju.Grantee)...)
		names = append(names, lists.Map(offer.Connections.Value, topology.ConnectionUser)...)
	}
	return lists.Filter(lists.Set(names), func(name string) bool { return name != "" && name != juju.Everyone })
}

const usersStayBehind = "A migration does not create users. Grants move with the model, by user name."

func (m *movingModel) missingUsers() []finding.Finding {
	var findings []finding.Finding
	if !m.target.JAAS {
		findings = lists.FlatMap(usersOf(m.Model), m.judgeUser)
	}
	if !m.Members.Known() {
		const what = "who has access to the model"
		findings = append(findings, unread.Model(m.Model, what, m.Members.Err(), juju.ModelAdmin, usersStayBehind))
	}
	return findings
}

func (m *movingModel) judgeUser(name string) []finding.Finding {
	target, record := m.target, m.target.Users[name]
	switch {
	case juju.IsExternalUser(name):
		return []finding.Finding{m.externalUsers()}
	case target.AccountOf(name) == topology.AccountMissing, record.Value.Disabled:
		return []finding.Finding{m.unusableUser(name)}
	case !record.Known():
		what := "whether " + target.Name + " has the model's users"
		return []finding.Finding{unread.Controller(target, what, record.Err(), usersStayBehind)}
	case target.IsSuperuser(name):
		return nil
	}
	return m.formerSuperuser(name)
}

// externalUsers is one finding for all of them, since a controller's answer about one proves nothing.
func (m *movingModel) externalUsers() finding.Finding {
	f := finding.Finding{
		Subject: m.target.Name,
		Detail: fmt.Sprintf("cannot tell whether %s accepts %s", m.target.Name,
			prose.List(lists.Filter(usersOf(m.Model), juju.IsExternalUser))),
		Why: "External users need both controllers to have one identity URL.",
		Fixes: []command.Fix{command.Advise("Compare the two:").Run(
			command.OnController(m.Controller.Name, "controller-config"),
			command.OnController(m.target.Name, "controller-config"),
		)},
	}
	if catalog.ImportNeedsGrantees(m.target.Version) {
		f.Why += " Juju 4 also fails the import unless each one with a grant on an offer is known there."
	}
	return f
}

// offersUsedBy lists the model's offers that have a connection in the user's name.
func (m *movingModel) offersUsedBy(name string) []state.Offer {
	theirs := func(c state.Connection) bool { return juju.SameUser(c.User, name) }
	return lists.Filter(m.Offers.Value, func(offer state.Offer) bool {
		return slices.ContainsFunc(offer.Connections.Value, theirs)
	})
}

func (m *movingModel) unusableUser(name string) finding.Finding {
	target, missing := m.target, m.target.AccountOf(name) == topology.AccountMissing
	f := m.obstacle(fmt.Sprintf("user %s is disabled on %s", name, target.Name), usersStayBehind)
	f.Subject = name + " on " + target.Name
	line := command.OnController(target.Name, "enable-user", name)
	if missing {
		f.Detail = fmt.Sprintf("%s has no user %s", target.Name, name)
		line = command.OnController(target.Name, "add-user", name)
	}
	f.Fixes = []command.Fix{command.Advise("If %s is meant to have access:", name).Run(line).Risking(command.GivesAccess)}

	_, member := m.Members.Value[name]
	granted := slices.ContainsFunc(m.Offers.Value, func(o state.Offer) bool {
		// A grant that Juju would not show may be there, and would fail the import all the same.
		grant := m.AccessTo(&o, name).Grant
		return grant.Value > juju.OfferNone || !grant.Known()
	})
	switch {
	case missing && (member || juju.SameUser(name, m.Ref.Owner)):
		f.Why += " Juju refuses the migration if the target lacks a user who has access to the model."
	case granted && catalog.ImportNeedsGrantees(target.Version):
		f.Why += " On Juju 4 a grant to such a user fails the import, after the prechecks have passed."
	case len(m.offersUsedBy(name)) > 0:
		f.Why += " The migration would succeed, and Juju would suspend this user's relations within three minutes."
	case granted && slices.ContainsFunc(relationsOf(m.served), lacksConnection):
		f.Status = finding.Warn
		f.Why += " A relation has no connection to name its user. If that is this one, Juju would suspend it."
	default:
		f.Status, f.Affected = finding.Warn, nil
		f.Why += " This user could use nothing there, but no relation is known to depend on them."
	}
	return f
}

func lacksConnection(r *plan.Relation) bool { return !r.Link().Registered() }

// formerSuperuser finds relations that rest on superuser access alone, which stays with the old controller.
func (m *movingModel) formerSuperuser(name string) []finding.Finding {
	source := m.Controller
	if !source.IsSuperuser(name) {
		return nil
	}
	ungranted := lists.Filter(m.offersUsedBy(name), func(o state.Offer) bool {
		return o.ListedAccess(name) < juju.OfferConsume
	})
	if len(ungranted) == 0 {
		return nil
	}
	grants := lists.Map(ungranted, func(o state.Offer) command.Line {
		return command.GrantOffer(o.URL, name, juju.OfferConsume)
	})
	detail := fmt.Sprintf("%s consumes %s only as a superuser of %s, and is not a superuser of %s",
		name, offerNames(ungranted), source.Name, m.target.Name)
	grant := command.Advise("A grant does move with the offer:").Run(grants...).Risking(command.GivesAccess)
	f := m.risk(detail, "Superuser access does not move with a model. "+renewal.Rule, grant)
	f.Subject = name + " on " + m.target.Name
	return []finding.Finding{f}
}
