package check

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
		controllerServiceTypeCheck(),
		dnsReachabilityCheck(),
		controllerRecordCheck(),
		httpProxyCheck(),
		secretBackendCheck(),
		secretDirectionCheck(),
		ingressCheck(),
		workloadAddressCheck(),
		versionSkewCheck(),
		relationHealthCheck(),
		workloadStatusCheck(),
		manifestDriftCheck(),
		removalImpactCheck(),
		certificateCheck(),
		migrationCheck(),
	}
}
