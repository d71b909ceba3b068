package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func target(j *judge) {
	type place struct {
		kind     plan.ObstacleKind
		model    juju.ModelRef
		name     string
		offer    juju.OfferURL
		consumer juju.ApplicationRef
	}
	for _, obstacles := range lists.GroupBy(lists.Filter(j.obstacles(), func(o plan.Obstacle) bool { return !j.migrating(o) }), func(o plan.Obstacle) place {
		switch o.Kind {
		case plan.NoOffer:
			return place{kind: o.Kind, offer: o.Offer}
		case plan.SeveralRelations:
			return place{kind: o.Kind, offer: o.Offer, consumer: o.Consumer}
		default:
			return place{kind: o.Kind, model: o.Model, name: o.Name}
		}
	}) {
		f := j.wrongTarget(obstacles[0])
		f.Status = Fail
		j.report(f)
	}
	j.otherwisePass(len(j.plan.Offers) > 0, "each name means one model and one application")
}

// obstacles lists those that the running check puts into words.
func (j *judge) obstacles() []plan.Obstacle {
	return lists.Filter(j.plan.Obstacles, func(o plan.Obstacle) bool { return o.Kind.Check() == j.id })
}

// migrating reports whether a read failed because its model is on the move, which is for model-ready to say.
func (j *judge) migrating(o plan.Obstacle) bool {
	model := j.index.models[o.Model]
	return o.Kind == plan.Unreadable && model != nil && model.Migration != ""
}

// controller gives the named controller, or a bare one if the run never reached it.
func (j *judge) controller(name string) *topology.Controller {
	if c := j.snapshot.Controllers[name]; c != nil {
		return c
	}
	return topology.Named(name)
}

func (j *judge) wrongTarget(o plan.Obstacle) Finding {
	switch o.Kind {
	case plan.NoModel:
		return j.noModel(o.Model)
	case plan.SeveralModels:
		return Finding{
			Subject: o.Model.String(),
			Detail:  fmt.Sprintf("controller %s has %d models called %s: %s", o.Model.Controller, len(o.Others), o.Model.Name, prose.List(o.Others)),
			Why:     "Picking one would be a guess, and could change someone else's model.",
			Fix:     []string{advice("Name the model with its owner: %s.", strings.Join(o.Others, " or "))},
		}
	case plan.NoApplication:
		return j.noApplication(o)
	case plan.NoOffer:
		return j.noOffer(o)
	case plan.SeveralRelations:
		return Finding{
			Subject: o.Consumer.String(),
			Detail:  fmt.Sprintf("%s has %d relations to %s: %s", o.Consumer.Name, len(o.Others), o.Offer, prose.List(o.Others)),
			Why:     "Removing a relation can destroy data, so none is picked by guessing.",
			Fix:     []string{advice("Name both endpoints of the one to remove, and its SAAS (--saas, or saas: in a manifest) if those differ.")},
		}
	default:
		return j.unreadable(o)
	}
}

func (j *judge) noModel(ref juju.ModelRef) Finding {
	c := j.controller(ref.Controller)
	f := Finding{
		Subject: ref.String(),
		Detail:  fmt.Sprintf("controller %s has no model %s that %s can see", ref.Controller, ref.Local(), c.User),
		Why:     "The name may be mistyped, or the model may have another owner, be on another controller, or not be shared with you.",
	}
	visible := lists.Map(c.Models.Value, func(m state.ModelSummary) string { return m.Ref.Name })
	near, _ := prose.Nearest(ref.Name, visible)
	var likely []string
	for _, other := range j.snapshot.Controllers {
		for _, model := range other.Models.Value {
			if model.Ref.Name == ref.Name || other == c && model.Ref.Name == near {
				likely = append(likely, model.Ref.String())
			}
		}
	}
	if len(likely) > 0 {
		f.Fix = []string{advice("Did you mean %s?", strings.Join(lists.Set(likely), " or "))}
	} else {
		f.Fix = j.elsewhere(ref)
	}
	f.Fix = append(f.Fix, onController(ref.Controller, "models"))
	return f
}

// elsewhere points to the store's other controllers, since a name without one means the current one.
func (j *judge) elsewhere(ref juju.ModelRef) []string {
	others := lists.Filter(slices.Sorted(maps.Keys(j.snapshot.Store)), func(name string) bool {
		return j.snapshot.Store[name] != j.snapshot.Store[ref.Controller]
	})
	if len(others) == 0 {
		return nil
	}
	return []string{advice("If you meant another controller's model, name it, as in %s:%s. This client also knows %s.", others[0], ref.Name, prose.List(others))}
}

func (j *judge) noApplication(o plan.Obstacle) Finding {
	f := Finding{
		Subject: o.Model.String() + "." + o.Name,
		Detail:  fmt.Sprintf("model %s has no application %s", o.Model, o.Name),
		Why:     "Only a deployed application can be offered or related.",
	}
	offered := o.Consumer.Name == ""
	if offered && o.Name == o.Offer.Name {
		f.Detail = fmt.Sprintf("model %s has no offer or application called %s", o.Model, o.Name)
	}
	if len(o.Others) > 0 {
		f.Detail += "; it has " + prose.List(o.Others)
	}
	if _, controller := j.snapshot.Store[o.Name]; controller && o.Consumer.Endpoint != "" {
		f.Fix = []string{advice("%s was read as application:endpoint. For a consumer on controller %s, write %[2]s:MODEL.APPLICATION.", o.Consumer.Local(), o.Name)}
	} else if near, found := prose.Nearest(o.Name, o.Others); found {
		f.Fix = []string{advice("Did you mean %s?", near)}
	} else {
		f.Fix = j.elsewhere(o.Model)
	}
	if offered && o.Name == o.Offer.Name {
		f.Fix = append(f.Fix, advice("To make an offer called %s of another application, add --application NAME (application: in a manifest).", o.Name))
	}
	f.Fix = append(f.Fix, inModel(o.Model, "status"))
	return f
}

func (j *judge) noOffer(o plan.Obstacle) Finding {
	user := j.controller(o.Model.Controller).User
	f := Finding{
		Subject: o.Offer.String(),
		Detail:  fmt.Sprintf("%s can see no offer %s in %s", user, o.Offer.Name, o.Model),
		Why:     "Either it does not exist or it has not been granted to you, and only an admin of the model can make it.",
	}
	if len(o.Others) > 0 {
		f.Detail += ", only " + prose.List(o.Others)
	}
	if near, found := prose.Nearest(o.Offer.Name, o.Others); found {
		f.Fix = []string{advice("Did you mean %s?", near)}
	}
	f.Fix = append(f.Fix, advice("If it exists, ask an admin of the offer to run:"), grantOffer(o.Offer, user, juju.OfferConsume))
	return f
}

func (j *judge) unreadable(o plan.Obstacle) Finding {
	f := Finding{
		Subject: o.Model.String(),
		Detail:  cannotRead(o.Name, o.Err),
		Why:     "Without it there is no telling which steps are needed.",
		Fix:     []string{retryAdvice},
	}
	switch state.KindOf(o.Err) {
	case state.Migrated:
		f.Detail = fmt.Sprintf("model %s has moved to another controller: %s", o.Model, o.Err)
		f.Why = "Its offers and relations moved with it, and the old controller only redirects."
		f.Fix = []string{advice("Name the model by its new controller, registering that first if this client lacks it."), shell.Command("juju", "controllers")}
	case state.PermissionDenied:
		level := juju.ModelWrite
		if o.Consumer.Name == "" {
			level = juju.ModelAdmin
		}
		f.Fix = grantModel(o.Model, j.controller(o.Model.Controller).User, level)
	case state.Busy:
		f.Fix = []string{advice("Wait for the upgrade or migration to end, then run this again.")}
	default:
	}
	return f
}
