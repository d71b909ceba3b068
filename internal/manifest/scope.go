package manifest

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// inScope reports whether scope covers model. A scope without a name is a whole
// controller. An owner that either of them leaves out may be anyone.
func inScope(scope, model juju.ModelRef) bool {
	if scope.Controller != model.Controller {
		return false
	}
	sameOwner := scope.Owner == "" || model.Owner == "" || juju.UserKey(scope.Owner) == juju.UserKey(model.Owner)
	return scope.Name == "" || scope.Name == model.Name && sameOwner
}

// entries lists the consumers and the patterns, each as it was written.
func (o OfferRequest) entries() []ConsumerRequest {
	return slices.Concat(o.Consumers, lists.Map(o.Patterns, func(p Pattern) ConsumerRequest { return p.Consumer }))
}

// Outside names the relations with no end in scope, and the offers outside it that have no consumer.
func (r Request) Outside(scope juju.ModelRef) []string {
	beyond := func(only juju.Scope) bool { return !inScope(scope, only.Model) }
	if len(r.Only) > 0 && !slices.ContainsFunc(r.Only, beyond) {
		return nil
	}
	var outside []string
	for _, offer := range r.Offers {
		if inScope(scope, offer.URL.Model) {
			continue
		}
		if len(offer.Consumers)+len(offer.Patterns) == 0 {
			outside = append(outside, offer.URL.String())
		}
		for _, consumer := range offer.entries() {
			if !inScope(scope, consumer.Application.Model) {
				outside = append(outside, consumer.Application.String()+" -> "+offer.URL.String())
			}
		}
	}
	return outside
}

// CrossesControllers reports whether some consumer names a controller other than its offer's.
func (r Request) CrossesControllers() bool {
	for _, offer := range r.Offers {
		for _, consumer := range offer.entries() {
			if consumer.Application.Model.Controller != offer.URL.Model.Controller {
				return true
			}
		}
	}
	return false
}
