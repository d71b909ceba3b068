package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/doctor"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/observe"
	"juju-xrel/internal/snapshot"
	"juju-xrel/internal/state"
	"juju-xrel/internal/survey"
	"juju-xrel/internal/topology"
)

// Recording is an estate to be stored, with what its maker should hear of.
type Recording struct {
	Estate state.Estate
	// Unread says what in scope did not answer.
	Unread error
	// The rest is set for offers only. Foreign lists their models of which the user is no admin.
	Foreign []juju.ModelRef
	// Unusable warns of offers that no other controller could use.
	Unusable []finding.Finding
}

// Record reads all that any command could ask about the scopes, relations that do not exist yet included.
// offersOnly says that the scopes are offers, and that only what their consumers need is to be kept.
func (s *Session) Record(ctx context.Context, scopes []juju.Scope, offersOnly, probe bool) (*Recording, error) {
	estate, err := s.readForSnapshot(ctx, scopes, offersOnly, probe)
	if err != nil {
		return nil, err
	}
	graph := topology.New(estate)
	recording := &Recording{Estate: estate, Unread: Unread(survey.Take(graph))}
	if !offersOnly {
		return recording, nil
	}
	for _, scope := range scopes {
		if model := graph.ModelNamed(scope.Model); model != nil && model.ApplicationInScope(scope.Offer) {
			return nil, InputError{fmt.Errorf("%s is an application: a snapshot is of an offer, a model or a controller", scope)}
		}
	}
	recording.Estate, recording.Unusable = snapshot.OffersOnly(estate), doctor.UnusableOffers(graph)
	for _, model := range graph.Views {
		if model.InScope && !model.Administers(model.Controller.User) {
			recording.Foreign = append(recording.Foreign, model.Ref)
		}
	}
	return recording, nil
}

func (s *Session) readForSnapshot(ctx context.Context, scopes []juju.Scope, offersOnly, probe bool) (state.Estate, error) {
	r := s.begin(ctx)
	defer r.close()
	query := observe.Query{Scopes: scopes, Kinds: state.AllKinds | state.KindOfferedRelations}
	if !offersOnly {
		query.Reach, query.Searches = observe.FarEnds, lists.Map(scopes, everyApplicationIn)
	}
	if err := r.readScopes(query); err != nil {
		return state.Estate{}, err
	}
	query.Request = possibleRelations(r.graph)
	if !offersOnly {
		query.Routes = Doctor{Scopes: scopes, Named: true}.routes(r.graph.Store)
	}
	query.Kinds |= probing(probe)
	if err := r.readEstate(query); err != nil {
		return state.Estate{}, err
	}
	recorded := r.observed.ReadForSnapshot()
	recorded.Time = r.graph.Time
	return recorded, ctx.Err()
}

// everyApplicationIn has each application of a scope read as if a request named it.
func everyApplicationIn(scope juju.Scope) observe.Search {
	return observe.Search{
		Controllers: []string{scope.Model.Controller},
		Model:       func(ref juju.ModelRef) bool { return scope.Model.Name == "" || scope.Model.MayMean(ref) },
		Application: func(state.Application) bool { return true },
	}
}

// possibleRelations asks for each offer in scope, and for a new one in each model, with a consumer on each
// controller in scope. Which application consumes makes no difference to what is read, so none is named.
func possibleRelations(graph *topology.Graph) manifest.Request {
	consumers := map[string]manifest.ConsumerRequest{}
	for _, model := range graph.Views {
		if model.WhollyInScope() && model.Listed {
			consumers[model.Controller.Name] = manifest.ConsumerRequest{Application: juju.ApplicationRef{Model: model.Ref}}
		}
	}
	request := manifest.Request{FromManifest: true}
	for _, model := range graph.Views {
		if model.WhollyInScope() {
			newOffer := manifest.OfferRequest{URL: juju.OfferURL{Model: model.Ref}}
			newOffer.Consumers = slices.Collect(maps.Values(consumers))
			request.Offers = append(request.Offers, newOffer)
		}
		for _, offer := range model.Offers.Value {
			if model.OfferInScope(offer.URL.Name) {
				url := model.Ref.Offer(offer.URL.Name)
				request.Offers = append(request.Offers, manifest.OfferRequest{URL: url})
			}
		}
	}
	return request
}
