package impact

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
)

// OfRepair warns of the relations that go with a terminated SAAS.
func OfRepair(leaving, wanted []*plan.Relation) []finding.Finding {
	return lists.Map(leaving, func(r *plan.Relation) finding.Finding {
		f := finding.Finding{
			Status:  finding.Warn,
			Subject: r.Consumer.String(),
			Detail:  fmt.Sprintf("its relation goes with the terminated SAAS %s", r.SAAS.Name),
			Why:     "Juju removes a SAAS only along with its relations.",
			Fixes: []command.Fix{command.Advise("The plan makes the relation anew. " +
				"Keep a backup of what the old one held.")},
			Affected: finding.Affecting(r),
		}
		remade := slices.ContainsFunc(wanted, func(other *plan.Relation) bool {
			return other.Consumer == r.Consumer && other.Offer.URL == r.Offer.URL
		})
		if !remade {
			f.Detail += ", and is not made again"
			f.Fixes = []command.Fix{relateAgainFix(r).AsConditional()}
		}
		return f
	})
}

func relateAgainFix(r *plan.Relation) command.Fix {
	apply := command.Xrel("apply", r.Offer.URL.String()+":"+r.Offered.Name, r.Consumer.String())
	return command.Advise("Afterwards, relate it to the new offer, adding any --via that it had:").Run(apply)
}
