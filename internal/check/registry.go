package check

import "juju-xrel/internal/manifest"

// All lists every check, in the order in which findings are shown.
func All() []Check {
	return []Check{
		targetCheck(),

		endpointMatchCheck(),

		offerConflictCheck(),

		saasConflictCheck(),

		accessCheck(),

		modelReadyCheck(),

		endpointLimitCheck(),

		adapt(manifest.CheckControllerServiceType, "Does the offering controller's Kubernetes service let the consuming controller in?", controllerServiceType, nil),

		adapt(manifest.CheckDNSReachability, "Will the consuming controller be given an address that it can use?", dnsReachability, nil),

		adapt(manifest.CheckControllerRecord, "Would consuming spoil the address by which other models reach that controller?", controllerRecord, nil),

		adapt(manifest.CheckHTTPProxy, "Does an HTTP proxy stand between the two controllers?", httpProxy, nil),

		adapt(manifest.CheckSecretBackend, "Will the consumer's units be able to fetch the secrets shared with them?", secretBackend, nil),

		adapt(manifest.CheckSecretDirection, "Would secrets have to travel from the consumer, which Juju does not allow?", secretDirection, nil),

		adapt(manifest.CheckIngress, "Will firewalls and allow-lists let the consumer's traffic through?", ingress, nil),

		adapt(manifest.CheckWorkloadAddress, "Might a charm hand over an address that works only inside its cluster?", workloadAddress, nil),

		adapt(manifest.CheckVersionSkew, "Have these Juju releases been reported to fail together?", versionSkew, nil),

		relationHealthCheck(),

		workloadStatusCheck(),

		manifestDriftCheck(),

		removalImpactCheck(),
	}
}
