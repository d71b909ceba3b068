package check

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
)

type check struct {
	id       juju.CheckID
	question string
	// create judges a plan that makes relations, and remove one that takes them away. Either may be nil.
	create, remove func(*judge)
}

// checks lists every check, in the order of juju.CheckIDs.
func checks() []check {
	return []check{
		{juju.CheckTarget, "Does each name mean exactly one model and application?", target, target},
		{juju.CheckEndpointMatch, "Does exactly one pair of endpoints fit, in interface, role and scope?", endpointMatch, nil},
		{juju.CheckOfferConflict, "Would an offer be repointed, or updated where that is refused?", offerConflict, nil},
		{juju.CheckSAASConflict, "Is the SAAS name taken, stale, dying or doubled?", saasConflict, saasObstacles},
		{juju.CheckAccess, "May this user take every step, and may the consuming user go on consuming?", access, stepAccess},
		{juju.CheckModelReady, "Is either model blocked, migrating or dying, or an application dying?", modelReady, modelReady},
		{juju.CheckEndpointLimit, "Is there room on both endpoints, counting existing and planned relations?", endpointLimit, nil},
		{juju.CheckControllerServiceType, "Is a Kubernetes offering controller exposed beyond its cluster, or the consuming one inside it?", controllerServiceType, nil},
		{juju.CheckDNSReachability, "Is any advertised address usable from the consuming controller?", dnsReachability, nil},
		{juju.CheckControllerRecord, "Would consuming replace a usable stored address, which other models rely on, with none?", controllerRecord, nil},
		{juju.CheckHTTPProxy, "Would the consuming controller dial through a proxy?", httpProxy, nil},
		{juju.CheckSecretBackend, "Can consuming units reach the offering model's secret backend?", secretBackend, nil},
		{juju.CheckSecretDirection, "Is the side that owns the secrets the consuming one?", secretDirection, nil},
		{juju.CheckIngress, "Do the announced subnets fit the allow-list, and is a port open?", ingress, nil},
		{juju.CheckWorkloadAddress, "Will a workload publish an address that the other side cannot use?", workloadAddress, nil},
		{juju.CheckVersionSkew, "Is this pair of versions known to give trouble?", versionSkew, nil},
		{juju.CheckRelationHealth, "Is an existing relation suspended, in error, one-sided or failing a hook?", relationHealth, nil},
		{juju.CheckManifestDrift, "Has an offer in the manifest unlisted connections, or a relation another via or user?", manifestDrift, nil},
		{juju.CheckRemovalImpact, "Would a removal cut off anyone else?", nil, removalImpact},
	}
}

// Run gives the findings of every check that applies, passes included, in the
// order of juju.CheckIDs and then by subject.
func Run(snapshot *juju.Snapshot, p *plan.Plan) []Finding {
	j := &judge{snapshot: snapshot, plan: p, relations: p.Relations(), index: newIndex(snapshot)}
	if !p.Goal.Removes() {
		j.routes = findRoutes(j.relations)
	}
	var findings []Finding
	for _, c := range checks() {
		test := c.create
		if p.Goal.Removes() {
			test = c.remove
		}
		if test != nil {
			findings = append(findings, j.run(c.id, test)...)
		}
	}
	return findings
}

// Rejudge repeats the checks on addresses with the real consume details, just
// before they are sent.
func Rejudge(snapshot *juju.Snapshot, saas *plan.SAAS, real juju.Advertised) []Finding {
	if juju.SameController(saas.Offer.Model, saas.Model) {
		return nil
	}
	j := &judge{snapshot: snapshot, routes: []*route{newRoute(saas.Relations, real)}}
	findings := j.run(juju.CheckControllerServiceType, controllerServiceType)
	findings = append(findings, j.run(juju.CheckDNSReachability, dnsReachability)...)
	return append(findings, j.run(juju.CheckControllerRecord, controllerRecord)...)
}

// Question gives the one line that says what a check asks.
func Question(id juju.CheckID) string {
	for _, c := range checks() {
		if c.id == id {
			return c.question
		}
	}
	return ""
}
