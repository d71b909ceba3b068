package check

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// symptom is a diagnosis in the parts that a finding has.
type symptom struct {
	// seen is a clause, and why whole sentences.
	seen, why string
	fix       []string
}

func (s symptom) diagnosis() Finding {
	return Finding{Status: Fail, Detail: s.seen, Why: s.why, Fix: s.fix}.printable()
}

func (s symptom) withLog(model juju.ModelRef) symptom {
	s.fix = slices.Concat(s.fix, []string{advice("The log may say more:"), debugLog(model)})
	return s
}

// DiagnoseLink explains a relation that is not healthy, and gives nothing for
// one that is.
func DiagnoseLink(link *topology.Link, verdict topology.Assessment) Diagnosis {
	if verdict.Cause == topology.NoCause {
		return Diagnosis{}
	}
	return examine(link, verdict).diagnosis()
}

// patient is an unhealthy relation with what is known of its ends.
type patient struct {
	link      *topology.Link
	near, far side
	// offering is nil where far has only a stand-in for its model.
	offering *topology.Model
}

func examine(link *topology.Link, verdict topology.Assessment) symptom {
	consuming, offering := link.Consuming, link.Offering
	if offering.Controller.UUID == "" {
		offering = nil
	}
	p := patient{link: link, offering: offering}
	p.near, p.far = linkSides(link)
	here, saas := link.Consumer.Model, link.Consuming.Status.Value.SAAS[link.SAAS.Application]
	s := symptom{seen: verdict.Detail}
	switch verdict.Cause {
	case topology.CauseUnread:
		s.why, s.fix = "One side alone does not show that a relation works.", []string{retryAdvice}
	case topology.CauseAbsent:
		s.fix = []string{againAdvice}
		if saas.Name != "" {
			s.fix = append(s.fix, advice("If it was added and has vanished, the log may say why:"), debugLog(here))
		}
	case topology.CauseOfferRemoved:
		s.why, s.fix = tiedForGood, offerGone(here, link.Consuming.Status.Value, saas.Name)
	case topology.CauseSuspended:
		s.why = "An admin suspended it, or its consuming user lost access for a time. Granting again does not resume it."
		s.fix = resume(p.far.model, link, link.Connections())
	case topology.CauseNoPath:
		s = noPath(consuming, offering, here, link.URL, saas, true).withLog(here)
	case topology.CauseRefused:
		s.why = lostAccess
		s.fix = regrant(link.URL, lists.Map(link.Connections(), func(c state.Connection) string { return c.User }), p.user())
		s = s.withLog(here)
	case topology.CauseRelationError:
		s = p.inError(s).withLog(here)
	case topology.CauseLeaving:
		s.why = "It cannot be made again until it has gone, and a failed departure hook can hold it for ever."
		s.fix = []string{inModel(here, "status", "--relations")}
		s = s.withLog(here)
	case topology.CauseHookFailed, topology.CauseUnitsFailed, topology.CauseHookRunning:
		s = p.hook(s, verdict)
	case topology.CauseNoUnits:
		s.why, s.fix = needsUnit, addUnit(p.near)
		if verdict.Offering {
			s.fix = addUnit(p.far)
		}
	case topology.CauseNotJoined, topology.CauseOneSided:
		s = p.stalled(s, verdict).withLog(here)
	case topology.NoCause:
	}
	return s
}

// user guesses who the operator is on the offering controller.
func (p patient) user() string {
	if user := p.far.model.Controller.User; user != "" {
		return user
	}
	return p.near.model.Controller.User
}

const needsUnit = "A relation is joined by units, so it stays joining until there is one."

func addUnit(s side) []string {
	if application, _ := s.application(); application.Subordinate {
		return []string{advice("Relate the subordinate %s to a principal application in its own model.", s.name)}
	}
	return []string{inModel(s.model.Ref, "add-unit", s.name)}
}

func readHookLog(model juju.ModelRef, unit string) []string {
	return []string{advice("The unit's log has the error:"), debugLog(model, "--include", unit), advice("Once that is mended:"), inModel(model, "resolved", unit)}
}

// resume gives the fix for suspended connections, which works only in the offering model and by its own numbers.
func resume(offering *topology.Model, link *topology.Link, connections []state.Connection) []string {
	suspended := lists.Filter(connections, func(c state.Connection) bool { return c.Status.IsSuspended() })
	if len(suspended) == 0 {
		return []string{advice("An admin of %s can resume it with juju resume-relation, by the relation id that this shows:", link.URL.Model), inModel(link.URL.Model, "offers", link.URL.Name)}
	}
	var grants, resumes []string
	for _, c := range suspended {
		if link.Offer.AccessOf(c.User) < juju.OfferConsume && !offering.Administers(c.User) {
			grant := []string{grantOffer(link.URL, c.User, juju.OfferConsume)}
			if grantsUnlisted(offering, c.User) {
				grant = withheld("Unless the user has access through a group:", grant[0])
			}
			grants = append(grants, grant...)
		}
		resumes = append(resumes, inModel(link.URL.Model, "resume-relation", strconv.Itoa(c.RelationID)))
	}
	return slices.Concat([]string{advice("If it should run again:")}, capped(grants), capped(resumes))
}

func (p patient) inError(s symptom) symptom {
	text := s.seen
	for _, c := range p.link.Connections() {
		text += " " + c.Message
	}
	before, _, refused := strings.Cut(text, " not in firewall whitelist")
	if !refused {
		return s
	}
	s.why = fmt.Sprintf("The allow-list of %s does not cover the subnet that the consumer announced.", p.link.URL.Model)
	s.fix = []string{advice("Add the subnet to saas-ingress-allow in %s, or remove the relation and make it again with an admitted --via.", p.link.URL.Model)}
	subnet, err := netip.ParsePrefix(before[strings.LastIndexByte(before, ' ')+1:])
	if err == nil && len(p.far.model.IngressAllow.Value) > 0 {
		s.fix = []string{advice("Remove the relation and make it again with an admitted --via, or admit the subnet:"), admit(p.far.model, []netip.Prefix{subnet})}
	}
	return s
}

// hook explains a hook by what is known to break one, since status gives only its name.
func (p patient) hook(s symptom, verdict topology.Assessment) symptom {
	model := p.near.model.Ref
	if verdict.Offering {
		model = p.link.URL.Model
	}
	if verdict.Cause == topology.CauseHookRunning {
		s.why = "The charm has not finished setting the relation up, and may only need longer."
		s.fix = []string{debugLog(model, "--include", verdict.Unit)}
		return s
	}
	s.why = "Juju's status does not say why."
	// Secrets are read, and wrongly shared, on the consuming side.
	if !verdict.Offering {
		s = p.secretTrouble(s)
	}
	s.fix = slices.Concat(s.fix, readHookLog(model, verdict.Unit))
	return s
}

// secretTrouble adds what is known to break a hook that reads a secret. Of an
// interface that is not known to carry one, it says only what was seen to be wrong.
func (p patient) secretTrouble(s symptom) symptom {
	carries, warnings := sharesSecrets(p.far.endpoint.Interface), p.skew()
	// Without the offering model its release is not known, and may have secrets.
	possible := haveSecrets(p.near.model, p.far.model) || p.far.model.Release() == (juju.Version{}) && p.near.model.Release().AtLeast(3, 1)
	b, _, read := backendOf(p.far.model)
	cutOff := possible && read && b.reach(p.far.model, p.near.model) == outside
	switch {
	case possible && carries && p.far.endpoint.Role == state.Requirer:
		s.why = fmt.Sprintf("The likely cause is that %s owns the credentials and is on the consuming side. %s", p.near.name, onlyOfferingShares)
		s.fix = []string{swapAdvice, xrel("plan", p.near.String(), p.far.String())}
	case cutOff && carries:
		s.why = fmt.Sprintf("The likely cause is that %s keeps its secrets in %s, which the unit cannot reach.", p.far.model.Ref, b)
		s.fix = moveSecrets(p.far.model, b)
	case cutOff:
		s.why += fmt.Sprintf(" If the charm reads a secret: %s keeps those in %s, which the unit cannot reach.", p.far.model.Ref, b)
	case len(warnings) > 0:
		s.why, s.fix = fmt.Sprintf("It may matter that %s. %s", warnings[0].Detail, warnings[0].Why), warnings[0].Fix
	case possible && carries && !read && p.far.model.Listed && p.far.model.SecretBackend.Err() == nil:
		s.why = fmt.Sprintf("Credentials for %s come as a secret, which the unit may be unable to read.", p.far.endpoint.Interface)
		s.fix = []string{advice("This checks the secret backend, and changes nothing:"), xrel("plan", p.link.URL.String()+":"+p.far.endpoint.Name, p.near.String())}
	case possible && carries:
		s.why += " If the log speaks of sharing consumer secrets, the charm needs another revision: only the offering side may share one."
		if read && b.endpoint != "" {
			s.why += fmt.Sprintf(" If it shows a failed dial, the unit cannot reach the offering model's secrets, in %s.", b)
		}
	}
	return s
}

func (p patient) skew() []Finding {
	if p.offering == nil || p.offering.Release() == (juju.Version{}) {
		return nil
	}
	return skew(releaseOf(p.offering), releaseOf(p.near.model))
}

// stalled explains a relation that never completes, for which Juju records no error.
func (p patient) stalled(s symptom, verdict topology.Assessment) symptom {
	application := p.link.Consuming.Status.Value.Applications[p.near.name]
	stuck := lists.Filter(application.Units, func(u state.Unit) bool { return u.Hook.Failed })
	limit, holders := p.occupied()
	warnings := p.skew()
	switch {
	case verdict.Cause == topology.CauseOneSided && limit > 0 && len(holders) >= limit:
		s.why = fmt.Sprintf("%s takes %s and is full, so the offering side refuses to register this one.", p.far.local(), prose.Count(limit, "relation"))
		s.fix = append([]string{advice("Remove this relation, or one that holds a slot. Its charm may delete that relation's data:")},
			withheld(capped(lists.Map(holders, func(id int) string { return removeRelation(p.link.URL.Model, id) }))...)...)
	case verdict.Cause == topology.CauseNotJoined && len(stuck) > 0:
		s.why = fmt.Sprintf("Unit %s has failed its %s hook, and runs no other until that is resolved.", stuck[0].Name, stuck[0].Hook.Name)
		s.fix = []string{inModel(p.near.model.Ref, "resolved", stuck[0].Name)}
	case len(warnings) > 0:
		s.why, s.fix = fmt.Sprintf("It may matter that %s. %s", warnings[0].Detail, warnings[0].Why), warnings[0].Fix
	case verdict.Cause == topology.CauseOneSided && len(p.link.Connections()) > 0:
		s.why = "The consuming controller has not registered one of them with the offering one, and Juju does not say which. It may be slow, or the offered endpoint may be full."
	case verdict.Cause == topology.CauseOneSided:
		s.why = "The consuming controller has not registered it with the offering one. It may be slow, the offered endpoint may be full, or the SAAS may be tied to an earlier offer of the same name."
		s.fix = append([]string{advice("If it stays so and the log names no limit:")},
			withheld(replaceSAAS(p.near.model.Ref, p.link.SAAS.Application, p.link.Consuming.Status.Value.RelationsOf(p.link.SAAS.Application, ""))...)...)
	case application.Subordinate:
		s.why = "A subordinate's relation has been reported to stay joining although its data flows, so it may be working."
	default:
		s.why = "Juju records no error. It may only need longer."
	}
	return s
}

// occupied gives the offered endpoint's limit and the offering model's numbers for the relations on it.
func (p patient) occupied() (limit int, holders []int) {
	declared, _ := state.FindEndpoint(p.far.model.Charms[p.far.name].Value.Endpoints, p.far.endpoint.Name)
	if limit = max(declared.Limit, p.far.endpoint.Limit); limit == 0 {
		return 0, nil
	}
	for _, relation := range p.link.Offering.Status.Value.RelationsOf(p.far.name, p.far.endpoint.Name) {
		if !relation.Status.IsSuspended() {
			holders = append(holders, relation.ID)
		}
	}
	for _, offer := range p.link.Offering.Offers.Value {
		for _, c := range offer.Connections.Value {
			if offer.Application == p.far.name && c.Endpoint == p.far.endpoint.Name && !c.Status.IsSuspended() {
				holders = append(holders, c.RelationID)
			}
		}
	}
	return limit, lists.Set(holders)
}
