package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Expansion is a request with the matches of its patterns among its consumers, and with nothing outside --only.
type Expansion struct {
	Request manifest.Request
	// Unsearched lists what a pattern reaches and could not be read. Unless it is empty, matches may be missing.
	Unsearched []Unsearched
}

// Unsearched is a controller or a model in which a pattern may have matches.
type Unsearched struct {
	Offer   juju.OfferURL
	Pattern manifest.Pattern
	Scope   juju.Scope
	Err     error
}

func (u Unsearched) String() string {
	return fmt.Sprintf("cannot search %s for %s: %s", u.Scope, u.Pattern, u.Err)
}

// Expand matches a request's patterns against the models that were searched for them. A request that is
// expanded already keeps its consumers, and only learns what the patterns match today. The error is a
// mistake in the request: too many relations, or two patterns that disagree about one.
func Expand(request manifest.Request, graph *topology.Graph) (Expansion, error) {
	request = request.WithUnnamed(graph.OnlyInSAASes)
	e := newExpander(request, graph)
	request.Offers = slices.Clone(request.Offers)
	var needed []juju.OfferURL
	for i := range request.Offers {
		offer := &request.Offers[i]
		if err := e.expandOffer(offer); err != nil {
			return Expansion{}, err
		}
		if e.isWithinOnly(*offer) {
			needed = append(needed, offer.URL)
		}
	}
	request.Expanded = request.HasPatterns()
	request, err := request.WithOffers(needed).Normalise()
	return Expansion{Request: request, Unsearched: e.unsearched}, err
}

type expander struct {
	request manifest.Request
	graph   *topology.Graph
	// written holds the consumers that the request writes out.
	written map[offerAndApplication][]manifest.ConsumerRequest
	// relations holds those that are asked for so far, to be counted against the limit.
	relations  map[relationKey]bool
	unsearched []Unsearched
}

// offerAndApplication has the consuming model's UUID, since a JAAS and a controller behind it may both show a model.
type offerAndApplication struct {
	offer       juju.OfferURL
	model       juju.UUID
	application string
}

type relationKey struct {
	offer         juju.OfferURL
	consumer      juju.ApplicationRef
	offerEndpoint string
}

func newExpander(request manifest.Request, graph *topology.Graph) *expander {
	e := &expander{
		request: request, graph: graph,
		written: map[offerAndApplication][]manifest.ConsumerRequest{}, relations: map[relationKey]bool{},
	}
	for _, offer := range request.Offers {
		url := fullURL(graph, offer.URL)
		for _, consumer := range offer.Consumers {
			e.relations[relationKey{url, consumer.Application, consumer.OfferEndpoint}] = true
			key := e.keyOf(url, consumer.Application)
			e.written[key] = append(e.written[key], consumer)
		}
	}
	return e
}

func (e *expander) keyOf(url juju.OfferURL, application juju.ApplicationRef) offerAndApplication {
	key := offerAndApplication{offer: url, application: application.Name}
	if model := e.graph.Targets[application.Model].Model; model != nil {
		key.model = model.UUID
	}
	return key
}

// fullName gives a model's name with its owner, if the model was found.
func fullName(graph *topology.Graph, ref juju.ModelRef) juju.ModelRef {
	if model := graph.Targets[ref].Model; model != nil {
		return model.Ref
	}
	return ref
}

func fullURL(graph *topology.Graph, url juju.OfferURL) juju.OfferURL {
	return juju.OfferURL{Model: fullName(graph, url.Model), Name: url.Name}
}

// isWithinOnly reports whether the run has anything to do with an expanded entry, or to say of it.
func (e *expander) isWithinOnly(offer manifest.OfferRequest) bool {
	offer.URL = fullURL(e.graph, offer.URL)
	if len(offer.Consumers) > 0 || offer.Incomplete {
		return true
	}
	return e.request.SelectsOffer(e.graph.Store, offer.URL) || len(e.request.Unmatched(e.graph.Store, offer)) > 0
}

func (e *expander) expandOffer(offer *manifest.OfferRequest) error {
	url := fullURL(e.graph, offer.URL)
	// A name without an owner may have turned out to lie outside --only.
	offer.Consumers = lists.Filter(offer.Consumers, func(c manifest.ConsumerRequest) bool {
		return e.request.Selects(e.graph.Store, url, fullName(e.graph, c.Application.Model))
	})
	offer.Patterns = slices.Clone(offer.Patterns)
	for i := range offer.Patterns {
		pattern := &offer.Patterns[i]
		e.search(offer.URL, pattern)
		offer.Incomplete = offer.Incomplete || pattern.Partial
		if e.request.Expanded {
			continue
		}
		for _, match := range pattern.Matches {
			consumer := pattern.Consumer
			consumer.Application.Model, consumer.Application.Name = match.Model, match.Name
			if e.isWrittenOut(*offer, consumer) {
				continue
			}
			offer.Consumers = append(offer.Consumers, consumer)
			e.relations[relationKey{url, consumer.Application, consumer.OfferEndpoint}] = true
		}
		if len(e.relations) > manifest.MaxRelations {
			const format = "with the matches of %s there are more than %d relations: take a part at a time with --only"
			return manifest.At(pattern.Consumer.Origin, fmt.Errorf(format, pattern, manifest.MaxRelations))
		}
	}
	return nil
}

// isWrittenOut reports whether a consumer that is written out is the same relation as a match, or settles which
// of several the match means. Where the charms do not tell them apart, only the endpoints that they name do.
func (e *expander) isWrittenOut(offer manifest.OfferRequest, match manifest.ConsumerRequest) bool {
	written := e.written[e.keyOf(fullURL(e.graph, offer.URL), match.Application)]
	return slices.ContainsFunc(written, func(c manifest.ConsumerRequest) bool {
		ours, theirs := e.possiblePairs(offer, c), e.possiblePairs(offer, match)
		if len(ours) > 0 && len(theirs) > 0 {
			return slices.ContainsFunc(ours, func(pair Pair) bool { return slices.Contains(theirs, pair) })
		}
		return juju.MayAgree(c.Application.Endpoint, match.Application.Endpoint) &&
			juju.MayAgree(c.OfferEndpoint, match.OfferEndpoint)
	})
}

// possiblePairs lists the relations that a consumer may turn out to be.
func (e *expander) possiblePairs(offer manifest.OfferRequest, c manifest.ConsumerRequest) []Pair {
	offering, consuming := e.graph.Targets[offer.URL.Model].Model, e.graph.Targets[c.Application.Model].Model
	if offering == nil || consuming == nil {
		return nil
	}
	existing := offering.Offer(offer.URL.Name)
	charm := offering.Charms[offer.OfferedApplication(existing)]
	offered := charm.Value.Endpoints
	if existing != nil && !charm.Known() {
		offered = existing.Endpoints
	}
	near := consuming.Charms[c.Application.Name].Value.Endpoints
	return Pairs(near, c.Application.Endpoint, narrowedTo(offered, c.OfferEndpoint))
}

// search sets a pattern's matches, and its count of models.
func (e *expander) search(url juju.OfferURL, pattern *manifest.Pattern) {
	pattern.Matches, pattern.Searched, pattern.Partial = nil, 0, false
	pattern.MayMatchOutside = e.mayReachAModel(*pattern)
	for _, ref := range e.modelsInReach(url, pattern) {
		var status state.Fact[state.Status]
		if model := e.graph.Targets[ref].Model; model != nil {
			if e.excepts(pattern, juju.ApplicationRef{Model: ref, Name: "*"}) {
				continue
			}
			status = model.Status
		}
		if !status.Complete() {
			e.noteUnsearched(url, pattern, ref, status.Fault.Err())
			continue
		}
		pattern.Searched++
		for _, name := range slices.Sorted(maps.Keys(status.Value.Applications)) {
			application := juju.ApplicationRef{Model: ref, Name: name}
			charm := status.Value.Applications[name].Charm
			if pattern.Fits(name, charm) && !e.excepts(pattern, application) && !e.mayExcept(url, pattern, application) {
				pattern.Matches = append(pattern.Matches, application)
			}
		}
	}
}

// mayReachAModel is false if all of a pattern's controllers have listed their models, and it is for none of them.
func (e *expander) mayReachAModel(pattern manifest.Pattern) bool {
	reached := func(model state.ModelSummary) bool { return pattern.Reaches(e.graph.Store, model.Ref) }
	return slices.ContainsFunc(e.request.ControllersOf(e.graph.Store, pattern), func(name string) bool {
		return e.graph.ListingError(name) != nil || slices.ContainsFunc(e.graph.Controllers[name].Models.Value, reached)
	})
}

// excepts holds whichever of its model's names the exception uses.
func (e *expander) excepts(pattern *manifest.Pattern, application juju.ApplicationRef) bool {
	model := e.graph.Targets[application.Model].Model
	excepted := func(name juju.ModelRef) bool {
		return pattern.Excepts(e.graph.Store, juju.ApplicationRef{Model: name, Name: application.Name})
	}
	hasLeft := func(name string) bool {
		former := e.graph.Controllers[name]
		return former != nil && former.Redirects[model.UUID].Known()
	}
	formerHosts := ExceptedElsewhere(e.graph.Store, *pattern, application)
	return slices.ContainsFunc(e.graph.NamesOf(model), excepted) || slices.ContainsFunc(formerHosts, hasLeft)
}

// ExceptedElsewhere lists the other controllers on which an exception fits the name of an application's model,
// which may have migrated from one of them. An exception for all of a controller's models is for that place alone.
func ExceptedElsewhere(store juju.ControllerNames, pattern manifest.Pattern, application juju.ApplicationRef) []string {
	picksModels := func(except juju.ApplicationRef) bool { return except.Model.Name != "*" }
	pattern.Except = lists.Filter(pattern.Except, picksModels)
	if juju.IsExternalUser(application.Model.Owner) {
		// Only a move into JAAS changes the owner.
		application.Model.Owner = ""
	}
	return pattern.MayExceptOn(store, application)
}

// mayExcept holds if an exception may mean an application through a controller that
// has not said whether it shows the model, or has had it. It notes that controller as unsearched.
func (e *expander) mayExcept(url juju.OfferURL, pattern *manifest.Pattern, application juju.ApplicationRef) bool {
	formerHosts := ExceptedElsewhere(e.graph.Store, *pattern, application)
	doubts := map[string]error{}
	for _, name := range formerHosts {
		if e.graph.MayHaveLeft(application.Model, name) {
			doubts[name] = e.graph.Controllers[name].Redirects[e.graph.Targets[application.Model].Model.UUID].Err()
		}
	}
	if e.graph.MayHaveAlias(application.Model) {
		for _, name := range pattern.MayExceptOn(e.graph.Store, application) {
			if err := e.graph.ListingError(name); err != nil {
				doubts[name] = err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(doubts)) {
		err := fmt.Errorf("cannot tell whether except means %s by its name there: %w", application, doubts[name])
		e.noteUnsearched(url, pattern, juju.ModelRef{Controller: name}, err)
	}
	return len(doubts) > 0
}

// modelsInReach names each model once, however many controllers of the store show it.
func (e *expander) modelsInReach(url juju.OfferURL, pattern *manifest.Pattern) []juju.ModelRef {
	store, full := e.graph.Store, fullURL(e.graph, url)
	passed := map[juju.UUID]bool{}
	if own := e.graph.Targets[url.Model].Model; own != nil {
		passed[own.UUID] = true
	}
	var refs []juju.ModelRef
	for _, name := range e.request.ControllersToSearch(store, full, *pattern) {
		if err := e.graph.ListingError(name); err != nil {
			e.noteUnsearched(url, pattern, juju.ModelRef{Controller: name}, err)
			continue
		}
		for _, model := range e.graph.Controllers[name].Models.Value {
			ref := model.Ref
			ref.Controller = name
			if !passed[model.UUID] && e.request.Searches(store, full, *pattern, ref) {
				passed[model.UUID] = true
				refs = append(refs, ref)
			}
		}
	}
	lists.Sort(refs, juju.ModelRef.Compare)
	return refs
}

func (e *expander) noteUnsearched(url juju.OfferURL, pattern *manifest.Pattern, where juju.ModelRef, err error) {
	pattern.Partial = true
	e.unsearched = append(e.unsearched, Unsearched{
		Offer: fullURL(e.graph, url), Pattern: *pattern, Scope: juju.Scope{Model: where}, Err: cmp.Or(err, errNotRead),
	})
}

var errNotRead = errors.New("it was not read")
