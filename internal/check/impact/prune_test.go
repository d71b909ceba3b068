package impact

import (
	"errors"
	"strings"
	"testing"

	"juju-xrel/internal/finding"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestAPruneIsRefusedUnlessAllItsListingsWereRead(t *testing.T) {
	failure := errors.New("no reply")
	for want, spoil := range map[string]func(*plan.Offer){
		"": func(*plan.Offer) {},
		"cut short": func(o *plan.Offer) {
			o.Existing.Admin, o.Existing.Connections = false, state.KnowPart([]state.Connection{}, "cut short")
		},
		"is shown its grants":    func(o *plan.Offer) { o.Existing.Admin = false },
		"counts its connections": func(o *plan.Offer) { o.Model.Status = state.Missing[state.Status](failure) },
		"the model's admins":     func(o *plan.Offer) { o.Surplus.AdminsUnread = true },
	} {
		offer := &plan.Offer{
			Request:  manifest.OfferRequest{Exclusive: manifest.Exclusive{Grants: true}},
			Model:    &topology.Model{Controller: &topology.Controller{}},
			Existing: &state.Offer{Admin: true, Connections: state.Know([]state.Connection{})},
		}
		offer.Model.Status = state.Know(state.Status{})
		spoil(offer)
		got := OfPrune(&topology.Graph{}, &plan.Plan{}, []*plan.Offer{offer})
		refused := len(got) == 1 && got[0].Status == finding.Fail && got[0].Unconditional
		if want == "" && len(got) > 0 || want != "" && (!refused || !strings.Contains(got[0].Detail, want)) {
			t.Errorf("want a refusal that says %q, got %+v", want, got)
		}
	}
}
