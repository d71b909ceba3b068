package sandbox_test

import "testing"

func TestWhichReleasesOfferAContainerScope(t *testing.T) {
	const refused = "can only offer endpoints with global scope"
	for version, failure := range map[string]string{"2.9": "", "3.3.3": "", "3.3.4": refused, "4.0.7": "", "4.0.8": refused} {
		r := start(t, related, version)
		r.offer(r.login("north"), "xx", "grafana-agent", "juju-info").fails(failure)
	}
}
