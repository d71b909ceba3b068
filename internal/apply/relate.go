package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/report"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// relate adds one model's relations one after another, because Juju's own
// checks of limits and duplicates race when two calls overlap there.
func (r *run) relate(ctx context.Context) {
	pending := lists.Filter(r.plan.Relations(), func(relation *plan.Relation) bool { return r.waiting(relation.Step) })
	byModel(r, "Relating", pending, relationModel, func(model *topology.Model, relations []*plan.Relation) {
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
					func(ctx context.Context) (effect, error) {
						status, err := r.Model(model).Status(ctx)
						found, exists := status.Between(consumer, saas)
						return effect{taken: exists && found.Status != state.Broken}, err
					}))
			}
		}
	})
}

// rollBack removes each SAAS that this run made and could not use. Offers and
// grants stay, since others may have begun to rely on them. A relation is never
// taken back: its departure hooks can destroy data.
func (r *run) rollBack(ctx context.Context) {
	useless := lists.Filter(r.plan.SAAS(), func(saas *plan.SAAS) bool {
		consume := r.ended(saas.Step)
		return saas.Step.Change == plan.ChangeCreate && consume.Ours && (consume.Result == report.Failed ||
			slices.ContainsFunc(saas.Relations, func(relation *plan.Relation) bool { return r.ended(relation.Step).Result == report.Failed }))
	})
	byModel(r, "Rolling back", useless, saasModel, func(model *topology.Model, list []*plan.SAAS) {
		for _, saas := range list {
			r.takeBack(ctx, saas)
		}
	})
}

func (r *run) takeBack(ctx context.Context, saas *plan.SAAS) {
	outcome := r.ended(saas.Step)
	ended := func(_ *plan.Step, _ bool, err error) {
		if err == nil {
			outcome.Result, outcome.Detail = report.RolledBack, cmp.Or(outcome.Detail, "its relation could not be made")
		} else {
			outcome.Detail = strings.TrimSpace(outcome.Detail + " The SAAS could not be taken back: " + prose.Printable(err.Error()))
			outcome.Fix = append(outcome.Fix,
				"# If the SAAS is not wanted, and has no relation:", "# "+shell.Command("juju", "remove-saas", "-m", saas.Model.Ref.String(), saas.Name))
		}
		r.end(saas.Step, outcome)
	}
	removal := r.saasRemoval(saas)
	switch effectOf, err := removal.look(ctx); {
	case ctx.Err() != nil:
	case err != nil:
		ended(saas.Step, false, err)
	case effectOf(saas.Step) == effect{}:
		r.send(ctx, removal, ended)
	}
}

// saasRemoval takes a SAAS away.
func (r *run) saasRemoval(saas *plan.SAAS) change {
	client := r.Model(saas.Model)
	return single(saas.Step,
		func(ctx context.Context) error { return client.RemoveSAAS(ctx, saas.Name) },
		func(ctx context.Context) (effect, error) {
			status, err := client.Status(ctx)
			return removalEffect(saas, status), err
		})
}

// removalEffect keeps a SAAS that has any relation, since Juju would take that too.
func removalEffect(saas *plan.SAAS, status state.Status) effect {
	switch others := status.RelationsOf(saas.Name, ""); {
	case leaving(status, saas.Name):
		return effect{taken: true}
	case !standsFor(status.SAAS[saas.Name], saas.Step):
		return effect{obstacle: errors.New("the name now stands for another offer")}
	case len(others) > 0:
		return effect{obstacle: errors.New(plan.UsedBy(saas.Name, others))}
	}
	return effect{}
}

// leaving reports whether a SAAS has gone or is on its way.
func leaving(status state.Status, name string) bool {
	saas, found := status.SAAS[name]
	return !found || saas.Dying
}
