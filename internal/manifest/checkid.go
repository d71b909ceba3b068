package manifest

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

// IgnoreValidator says why a check cannot be ignored, or that there is none of that name. It gives nil if it can.
type IgnoreValidator func(CheckID) error

func (valid IgnoreValidator) parse(text string) (CheckID, error) {
	return CheckID(text), valid(CheckID(text))
}
