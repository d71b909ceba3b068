// Package renewal says why Juju refuses to renew a user's relations, and how to bring them back.
package renewal

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

const lostAccess = "A SAAS works only while the user who consumed it may still do so. " +
	"Juju suspends or refuses its relations otherwise, new ones too."

const Rule = "Juju checks the consuming user every three minutes. " +
	"The user must be enabled, and be a superuser or have consume access to the offer. " +
	"If not, Juju suspends their relations."

const restoreAccess = "As an admin of the offer, restore the consuming user's access:"

// cause is shared by all findings that an offer's refusal to renew explains.
func cause(url juju.OfferURL) finding.Cause { return finding.CauseOf("renewal", url.String()) }

// Refusal explains an offer that turns its consuming user away.
func Refusal(url juju.OfferURL, fixes ...command.Fix) finding.Finding {
	return finding.Finding{Why: lostAccess, Fixes: fixes, Cause: cause(url)}
}

// Offer is an existing offer whose users are judged.
type Offer struct {
	Model *topology.Model
	URL   juju.OfferURL
	// Links are those of its relations that are known from the consuming side.
	Links []*topology.Link
}

func (o Offer) existing() *state.Offer { return o.Model.Offer(o.URL.Name) }

func (o Offer) accessOf(user string) topology.Access { return o.Model.AccessTo(o.existing(), user) }

// isMapped is true of a local user on JAAS, who is from before a migration. JAAS grants such a name nothing.
func (o Offer) isMapped(user string) bool {
	return o.Model.Controller.JAAS && !juju.IsExternalUser(user)
}

func (o Offer) grantLine(user string) command.Line {
	if o.isMapped(user) {
		user = command.IdentityOf(user)
	}
	return command.GrantOffer(o.URL, user, juju.OfferConsume)
}

// JudgeAll judges the user of each connection. It sets signs.Suspended for each.
func (o Offer) JudgeAll(connections []state.Connection, signs topology.RenewalSigns) []finding.Finding {
	var findings []finding.Finding
	for user, own := range lists.GroupBy(connections, topology.ConnectionUser) {
		signs.Suspended = slices.ContainsFunc(own, topology.IsSuspended)
		if f, found := o.Judge(user, signs); found {
			findings = append(findings, f)
		}
	}
	return findings
}

// Judge says why Juju will, or may, refuse to renew a user's relations.
func (o Offer) Judge(user string, signs topology.RenewalSigns) (finding.Finding, bool) {
	c, renewal := o.Model.Controller, o.accessOf(user).Renewal(signs)
	switch renewal.Outcome {
	case topology.Renewed:
		return finding.Finding{}, false
	case topology.RenewedIfEnabled:
		return unread.Controller(c, "whether the consuming users are enabled", c.Users[user].Err(), Rule), true
	case topology.UserRemoved:
		return o.removedUser(user), true
	case topology.UserDisabled:
		f := DisabledUser(c, user)
		f.Cause = cause(o.URL)
		return f, true
	case topology.GrantLost:
		return o.lostGrant(user), true
	case topology.GrantProbablyLost:
		return o.probablyLostGrant(user), true
	default:
		return o.doubtfulGrant(user, renewal.Reason), true
	}
}

// DisabledUser is for one who is to have access.
func DisabledUser(c *topology.Controller, user string) finding.Finding {
	enable := command.Advise("If %s is meant to have access:", user).Run(command.OnController(c.Name, "enable-user", user))
	return finding.Finding{
		Status:  finding.Fail,
		Subject: user + " on " + c.Name,
		Detail:  fmt.Sprintf("user %s is disabled on %s", user, c.Name),
		Why:     "A disabled user cannot log in, whatever they are granted. " + Rule,
		Fixes:   []command.Fix{enable.Risking(command.GivesAccess)},
	}
}

func (o Offer) removedUser(user string) finding.Finding {
	c := o.Model.Controller
	return finding.Finding{
		Status:  finding.Fail,
		Subject: o.URL.String(),
		Detail:  fmt.Sprintf("%s consumed offer %s and has been removed from %s", user, o.URL.Name, c.Name),
		Why:     Rule,
		Fixes: []command.Fix{command.Advise("A SAAS keeps the user that it was made with. Remove each with juju remove-saas, " +
			"and apply again as another user. The charms may delete the data of its relations.").Risking(command.LosesData)},
		Cause: cause(o.URL),
	}
}

func (o Offer) lostGrant(user string) finding.Finding {
	f := Refusal(o.URL, o.grantBackFix(user), o.takeDownFix(user))
	f.Status, f.Subject = finding.Fail, o.URL.String()
	f.Detail = fmt.Sprintf("%s consumed offer %s and no longer has consume access to it", user, o.URL.Name)
	if o.isMapped(user) {
		f.Detail = fmt.Sprintf("%s consumed offer %s before its model moved into JAAS, and is refused there",
			user, o.URL.Name)
		f.Fixes[0] = command.Advise("JAAS goes by the identity that %s was mapped to. Fill that in:", user).
			Run(o.grantLine(user)).Risking(command.GivesAccess).AsConditional()
	}
	if o.Model.Administers(user) {
		f.Detail = fmt.Sprintf("%s consumed offer %s as an admin of its model, and holds no grant on it",
			user, o.URL.Name)
		f.Why = Rule + " From Juju 3.2, being an admin of the model is not enough."
	}
	return f
}

func (o Offer) probablyLostGrant(user string) finding.Finding {
	f := o.lostGrant(user)
	f.Status = finding.Warn
	f.Detail = fmt.Sprintf("%s consumed offer %s and is no longer listed with consume access to it", user, o.URL.Name)
	f.Why += " JAAS can cut that list short, and did not answer a question about this user."
	ask := command.Advise("An admin of the JAAS can make sure:").OnJAAS(o.Model.Controller.Name,
		"check-permission", "user-"+user, juju.OfferConsume.JAASRelation(), o.URL.JAASTag())
	f.Fixes = append(f.Fixes, ask)
	return f
}

func (o Offer) doubtfulGrant(user, reason string) finding.Finding {
	grant := command.Advise("To be sure, an admin of the offer can run this. " +
		"Juju refuses it if the user has the grant already:")
	grant = grant.Run(o.grantLine(user))
	return finding.Finding{
		Status:  finding.Unknown,
		Subject: o.URL.String(),
		Detail: fmt.Sprintf("cannot tell whether %s, who consumed offer %s, holds a grant on it: %s",
			user, o.URL.Name, reason),
		Why:   Rule,
		Fixes: []command.Fix{grant.Risking(command.GivesAccess).AsConditional()},
	}
}
