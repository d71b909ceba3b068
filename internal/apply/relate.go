package apply

import (
	"context"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/report"
)

// relate adds one model's relations one after another, because Juju's own
// checks of limits and duplicates race when two calls overlap there.
func (r *run) relate(ctx context.Context) {
	pending := where(r.plan.Relations(), func(relation *plan.Relation) bool { return r.waiting(relation.Step) })
	byModel(r, "Relating", pending, relationModel, func(model *juju.Model, relations []*plan.Relation) {
		for _, relation := range relations {
			consumer, saas := relation.Ends()
			switch consume := relation.SAAS.Step; {
			case !r.offered(relation):
				r.skipAfter(ctx, "the endpoint was not offered", relation.Step)
			case !r.holds(consume) && (consume.Change == plan.ChangeCreate || r.ended(consume).Ours || slices.Contains(consume.Added, saas.Endpoint)):
				r.skipAfter(ctx, "the offer was not consumed", relation.Step)
			default:
				r.deliver(ctx, single(relation.Step,
					func(ctx context.Context) error { return r.Model(model).Relate(ctx, consumer, saas, relation.Via) },
					func(ctx context.Context) (bool, error) {
						status, err := r.Model(model).Status(ctx)
						found, exists := status.Between(consumer, saas)
						return exists && found.Status != juju.Broken, err
					}))
			}
		}
	})
}

// rollBack removes each SAAS that this run made and could not use. Offers and
// grants stay, since others may have begun to rely on them. A relation is never
// taken back: its departure hooks can destroy data.
func (r *run) rollBack(ctx context.Context) {
	useless := where(r.plan.SAAS(), func(saas *plan.SAAS) bool {
		consume := r.ended(saas.Step)
		return saas.Step.Change == plan.ChangeCreate && consume.Ours && (consume.Result == report.Failed ||
			slices.ContainsFunc(saas.Relations, func(relation *plan.Relation) bool { return r.ended(relation.Step).Result == report.Failed }))
	})
	byModel(r, "Rolling back", useless, saasModel, func(model *juju.Model, list []*plan.SAAS) {
		client := r.Model(model)
		for _, saas := range list {
			status, err := client.Status(ctx)
			if err != nil || ctx.Err() != nil || !pointsAt(status.SAAS[saas.Name], saas.Offer.URL) || len(status.RelationsOf(saas.Name, "")) > 0 {
				continue
			}
			outcome := r.ended(saas.Step)
			inFlight := context.WithoutCancel(ctx)
			err = client.RemoveSAAS(inFlight, saas.Name)
			if juju.KindOf(err) == juju.ReplyLost {
				_ = r.Clock.Sleep(inFlight, settleTime) // inFlight never ends
				if status, readErr := client.Status(inFlight); readErr == nil && leaving(status, saas.Name) {
					err = nil
				}
			}
			if err == nil {
				outcome.Result = report.RolledBack
			} else {
				outcome.Fix = append(outcome.Fix,
					"# the unused SAAS could not be taken back ("+err.Error()+"); to remove it:",
					juju.Command("juju", "remove-saas", "-m", model.Ref.String(), saas.Name))
			}
			if outcome.Detail == "" {
				outcome.Detail = "its relation could not be made"
			}
			r.end(saas.Step, outcome)
		}
	})
}

// leaving reports whether a SAAS has gone or is on its way.
func leaving(status juju.Status, name string) bool {
	saas, found := status.SAAS[name]
	return !found || saas.Dying
}
