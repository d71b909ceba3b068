package diagnose

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestASubnetIsAdmittedOnlyWhole(t *testing.T) {
	subnets := func(text string) []netip.Prefix { return lists.Map(strings.Fields(text), netip.MustParsePrefix) }
	for _, test := range []struct{ allowed, announced, refused string }{
		{"", "192.0.2.0/24", ""},
		{"192.0.2.0/24", "192.0.2.7/32 198.51.100.7/32", "198.51.100.7/32"},
		{"192.0.2.0/25 192.0.2.128/25", "192.0.2.0/24", "192.0.2.0/24"},
		{"0.0.0.0/0", "2001:db8::1/128", "2001:db8::1/128"},
	} {
		model := &topology.Model{}
		model.IngressAllow = state.Know(subnets(test.allowed))
		if got := NotAdmitted(model, subnets(test.announced)); !slices.Equal(got, subnets(test.refused)) {
			t.Errorf("%q refuses %v of %q", test.allowed, got, test.announced)
		}
	}
}
