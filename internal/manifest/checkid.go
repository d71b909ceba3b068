package manifest

import (
	"fmt"
	"slices"

	"juju-xrel/internal/prose"
)

// CheckID names a check. Manifests and scripts depend on these strings.
type CheckID string

// The checks.
const (
	CheckTarget                CheckID = "target"
	CheckEndpointMatch         CheckID = "endpoint-match"
	CheckOfferConflict         CheckID = "offer-conflict"
	CheckSAASConflict          CheckID = "saas-conflict"
	CheckAccess                CheckID = "access"
	CheckModelReady            CheckID = "model-ready"
	CheckEndpointLimit         CheckID = "endpoint-limit"
	CheckControllerServiceType CheckID = "controller-service-type"
	CheckDNSReachability       CheckID = "dns-reachability"
	CheckControllerRecord      CheckID = "controller-record"
	CheckHTTPProxy             CheckID = "http-proxy"
	CheckSecretBackend         CheckID = "secret-backend"
	CheckSecretDirection       CheckID = "secret-direction"
	CheckIngress               CheckID = "ingress"
	CheckWorkloadAddress       CheckID = "workload-address"
	CheckVersionSkew           CheckID = "version-skew"
	CheckRelationHealth        CheckID = "relation-health"
	CheckManifestDrift         CheckID = "manifest-drift"
	CheckRemovalImpact         CheckID = "removal-impact"
)

// CheckIDs lists every check, in the order in which findings are shown.
func CheckIDs() []CheckID {
	return []CheckID{
		CheckTarget, CheckEndpointMatch, CheckOfferConflict, CheckSAASConflict, CheckAccess, CheckModelReady,
		CheckEndpointLimit, CheckControllerServiceType, CheckDNSReachability, CheckControllerRecord, CheckHTTPProxy,
		CheckSecretBackend, CheckSecretDirection, CheckIngress, CheckWorkloadAddress, CheckVersionSkew,
		CheckRelationHealth, CheckManifestDrift, CheckRemovalImpact,
	}
}

// Ignorable is false for the checks whose failure leaves no sound step to send.
func (id CheckID) Ignorable() bool {
	return !slices.Contains([]CheckID{CheckTarget, CheckEndpointMatch, CheckOfferConflict, CheckSAASConflict}, id)
}

// ParseIgnore reads the ID of a check that the operator wants to ignore.
func ParseIgnore(text string) (CheckID, error) {
	id := CheckID(text)
	if !slices.Contains(CheckIDs(), id) {
		if near, found := prose.Nearest(text, CheckIDs()); found {
			return "", fmt.Errorf("there is no check %q: did you mean %q?", text, near)
		}
		return "", fmt.Errorf("there is no check %q: 'juju-xrel help checks' lists them", text)
	}
	if !id.Ignorable() {
		return "", fmt.Errorf("check %q cannot be ignored: when it fails there is no sound step to send", text)
	}
	return id, nil
}
