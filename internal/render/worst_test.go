package render

import "testing"

func TestTheLastLinesNameTheWorstProblemWhole(t *testing.T) {
	const long = "frankfurt-prod:admin/checkout-frontend.grafana-agent:dashboards"
	for _, test := range []struct{ who, what, want string }{
		{"a:b/c.d", "the relation is suspended: maintenance", "Worst: a:b/c.d: the relation is suspended: maintenance\n"},
		{
			"12 relations", "controller east cannot reach cos: cannot connect to external controller: timeout",
			"Worst: 12 relations: controller east cannot reach cos\n",
		},
		{long, "unit agent/0 failed its install hook", "Worst: unit agent/0 failed its install hook\n    in " + long + "\n"},
		{
			long, "monitoring-team consumed offer metrics and no longer has consume access to it",
			"Worst: monitoring-team consumed offer metrics and no longer has consume access\nto it, in " + long + "\n",
		},
		{"east", "the certificate of east has expired", "Worst: the certificate of east has expired\n"},
	} {
		p := newPrinter(Screen{Width: 80})
		if p.worst(bad, test.who, test.what); p.String() != test.want {
			t.Errorf("got %q, want %q", p.String(), test.want)
		}
	}
}
