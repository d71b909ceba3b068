package check

import (
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

type check struct {
	id       manifest.CheckID
	question string
	// create judges a plan that makes relations, and remove one that takes them away. Either may be nil.
	create, remove func(*judge)
}

// checks lists every check, in the order of manifest.CheckIDs.
func checks() []check {
	return []check{
		{manifest.CheckTarget, "Can every model and application be found, with no doubt which is meant?", target, target},
		{manifest.CheckEndpointMatch, "Can the two applications be related across models in just one way?", endpointMatch, nil},
		{manifest.CheckOfferConflict, "Can the offer be made or extended without taking over another?", offerConflict, nil},
		{manifest.CheckSAASConflict, "Is the SAAS name free, or already a sound link to this very offer?", saasConflict, saasObstacles},
		{manifest.CheckAccess, "Do you, and the user who consumes, hold the rights that are needed?", access, stepAccess},
		{manifest.CheckModelReady, "Are both models and applications in a state to take a change?", modelReady, modelReady},
		{manifest.CheckEndpointLimit, "Would either endpoint end up with more relations than its charm allows?", endpointLimit, nil},
		{manifest.CheckControllerServiceType, "Does the offering controller's Kubernetes service let the consuming controller in?", controllerServiceType, nil},
		{manifest.CheckDNSReachability, "Will the consuming controller be given an address that it can use?", dnsReachability, nil},
		{manifest.CheckControllerRecord, "Would consuming spoil the address by which other models reach that controller?", controllerRecord, nil},
		{manifest.CheckHTTPProxy, "Does an HTTP proxy stand between the two controllers?", httpProxy, nil},
		{manifest.CheckSecretBackend, "Will the consumer's units be able to fetch the secrets shared with them?", secretBackend, nil},
		{manifest.CheckSecretDirection, "Would secrets have to travel from the consumer, which Juju does not allow?", secretDirection, nil},
		{manifest.CheckIngress, "Will firewalls and allow-lists let the consumer's traffic through?", ingress, nil},
		{manifest.CheckWorkloadAddress, "Might a charm hand over an address that works only inside its cluster?", workloadAddress, nil},
		{manifest.CheckVersionSkew, "Have these Juju releases been reported to fail together?", versionSkew, nil},
		{manifest.CheckRelationHealth, "Do the requested relations that exist already work?", relationHealth, nil},
		{manifest.CheckManifestDrift, "Has what exists moved away from what the manifest says?", manifestDrift, nil},
		{manifest.CheckRemovalImpact, "Does anyone else depend on what is to be removed?", nil, removalImpact},
	}
}

// Run gives the findings of every check that applies, passes included, in the
// order of manifest.CheckIDs and then by subject.
func Run(snapshot *topology.Graph, p *plan.Plan) []Finding {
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
func Rejudge(snapshot *topology.Graph, saas *plan.SAAS, real topology.Advertised) []Finding {
	if topology.SameController(saas.Offer.Model, saas.Model) {
		return nil
	}
	j := &judge{snapshot: snapshot, routes: []*route{newRoute(saas.Relations, real)}}
	findings := j.run(manifest.CheckControllerServiceType, controllerServiceType)
	findings = append(findings, j.run(manifest.CheckDNSReachability, dnsReachability)...)
	return append(findings, j.run(manifest.CheckControllerRecord, controllerRecord)...)
}

// Question gives the one line that says what a check asks.
func Question(id manifest.CheckID) string {
	for _, c := range checks() {
		if c.id == id {
			return c.question
		}
	}
	return ""
}
