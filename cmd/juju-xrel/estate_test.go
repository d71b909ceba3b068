package main

// Random estates and requests for the properties.

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"juju-xrel/internal/lists"
)

// drawnEstate is a web of offers and relations. Each part may exist already, be requested, or both.
type drawnEstate struct {
	Version string
	// Consuming is the controller of the consuming models. The offers are on north.
	Consuming string
	Offers    []drawnOffer
}

type drawnOffer struct {
	Model, Name, Application string
	Exists, Requested        bool
	Endpoints                []string // those that it has, or is asked to have
	Had, Grants              map[string]string
	SAAS                     []drawnSAAS
}

type drawnSAAS struct {
	Model, Name, User string
	Exists            bool
	Relations         []drawnRelation
}

type drawnRelation struct {
	Consumer, Endpoint string // the endpoint is the offer's
	Via                []string
	Exists, Requested  bool
	// Spelt says that the request names the endpoints and owner, which could be inferred.
	Spelt bool
}

type object = map[string]any

var (
	offeredEndpoints = map[string][]string{"ledger-db": {"database", "metrics"}, "backend": {"website"}}
	consumersOf      = map[string][]string{"database": {"till", "spare-till"}, "metrics": {"scraper"}, "website": {"frontend", "kiosk"}}
	consumerEndpoint = map[string]string{"database": "db", "metrics": "metrics-endpoint", "website": "backend"}
)

// chance draws evenly, where rapid's own numbers favour small ones.
func chance(t *rapid.T, label string, quarters int) bool {
	n := 0
	for range 2 {
		if n *= 2; rapid.Bool().Draw(t, label) {
			n++
		}
	}
	return n >= 4-quarters
}

func drawGrants(t *rapid.T) map[string]string {
	grants := map[string]string{}
	for _, user := range []string{"bob", "carol"} {
		if chance(t, "granted", 2) {
			grants[user] = rapid.SampledFrom([]string{"read", "consume", "admin"}).Draw(t, "level")
		}
	}
	return grants
}

// drawnEstates draws those of one version. existing is the chance, in quarters, that each part exists.
func drawnEstates(version string, existing int) *rapid.Generator[drawnEstate] {
	return rapid.Custom(func(t *rapid.T) drawnEstate {
		e := drawnEstate{Version: version, Consuming: "north"}
		if chance(t, "two controllers", 3) {
			e.Consuming = "south"
		}
		for i, suffix := range []string{"one", "two", "three"} {
			if i > 0 && !chance(t, "another offer", 3) {
				break
			}
			offer := drawOffer(t, version, existing)
			offer.Requested = i == 0 || chance(t, "requested", 2)
			if chance(t, "alias", 2) || slices.ContainsFunc(e.Offers, func(o drawnOffer) bool { return o.Name == offer.Name }) {
				offer.Name += "-" + suffix
			}
			for _, model := range []string{"shop", "mall"} {
				if chance(t, "consumed", 3) {
					offer.SAAS = append(offer.SAAS, drawSAAS(t, version, existing, &offer, model))
				}
			}
			e.Offers = append(e.Offers, offer)
		}
		return e
	})
}

func drawOffer(t *rapid.T, version string, existing int) drawnOffer {
	o := drawnOffer{Model: "store", Application: "ledger-db", Exists: chance(t, "offer exists", existing), Had: drawGrants(t), Grants: drawGrants(t)}
	if chance(t, "other model", 2) {
		o.Model = "depot"
	}
	if chance(t, "other application", 1) {
		o.Application = "backend"
	}
	o.Name, o.Endpoints = o.Application, offeredEndpoints[o.Application]
	if version != "4.0" && chance(t, "narrow", 3) || chance(t, "narrow", 1) {
		o.Endpoints = o.Endpoints[:1]
	}
	return o
}

func drawSAAS(t *rapid.T, version string, existing int, offer *drawnOffer, model string) drawnSAAS {
	s := drawnSAAS{Model: model, Name: offer.Name, Exists: offer.Exists && chance(t, "SAAS exists", max(existing, 3))}
	if chance(t, "SAAS alias", 1) {
		s.Name = "my-" + offer.Name
	}
	if chance(t, "consume-as", 1) {
		if s.User = "bob"; s.Exists {
			offer.Had["bob"] = "consume"
		}
	}
	for _, endpoint := range offeredEndpoints[offer.Application] {
		offered := slices.Contains(offer.Endpoints, endpoint)
		for _, consumer := range consumersOf[endpoint] {
			r := drawnRelation{Consumer: consumer, Endpoint: endpoint, Spelt: chance(t, "spelt", 2)}
			r.Exists = s.Exists && offered && chance(t, "relation exists", existing)
			r.Requested = offer.Requested && (offered || !offer.Exists || version != "4.0") && chance(t, "relation requested", 2)
			if chance(t, "via", 2) {
				r.Via = []string{"198.51.100.0/24", "203.0.113.0/28"}[:rapid.IntRange(1, 2).Draw(t, "subnets")]
			}
			s.Relations = append(s.Relations, r)
		}
	}
	return s
}

func (o drawnOffer) url() string { return "north:admin/" + o.Model + "." + o.Name }

// scenario gives the estate as it is, or stripped of every offer and relation.
func (e drawnEstate) scenario(stripped bool) string {
	models := map[string]object{}
	for _, name := range []string{"store", "depot"} {
		models[name] = object{"applications": object{"ledger-db": nil, "backend": nil}, "offers": object{}}
	}
	for _, name := range []string{"shop", "mall"} {
		models[name] = object{
			"applications": object{"till": nil, "spare-till": "till", "scraper": "prometheus-k8s", "frontend": nil, "kiosk": "frontend"},
			"saas":         object{}, "relations": []object{},
		}
	}
	for _, o := range e.Offers {
		if stripped || !o.Exists {
			continue
		}
		models[o.Model]["offers"].(object)[o.Name] = object{"application": o.Application, "endpoints": o.Endpoints, "grant": o.Had}
		for _, s := range o.SAAS {
			model := models[s.Model]
			if s.Exists {
				model["saas"].(object)[s.Name] = object{"offer": o.url(), "user": s.User}
			}
			for _, r := range s.Relations {
				if r.Exists {
					model["relations"] = append(model["relations"].([]object), object{"between": r.Consumer + " " + s.Name + ":" + r.Endpoint, "via": r.Via})
				}
			}
		}
	}
	controllers := map[string]object{}
	for name, model := range models {
		controller := "north"
		if model["saas"] != nil {
			controller = e.Consuming
		}
		if controllers[controller] == nil {
			controllers[controller] = object{"version": e.Version, "users": object{"bob": "login", "carol": "login"}, "models": object{}}
		}
		controllers[controller]["models"].(object)[name] = model
	}
	return flowYAML(object{"controllers": controllers})
}

// manifest gives the request. Shuffled, its lists are in any order, and an offer's consumers may be spread over several entries.
func (e drawnEstate) manifest(t *rapid.T, shuffled bool) string {
	var entries []object
	for _, o := range e.Offers {
		if !o.Requested {
			continue
		}
		var together []object
		for _, consumer := range e.consumers(o) {
			if shuffled && chance(t, "apart", 1) {
				entries = append(entries, object{"url": o.url(), "consumers": []object{consumer}})
			} else {
				together = append(together, consumer)
			}
		}
		endpoints := o.Endpoints
		if shuffled {
			together, endpoints = rapid.Permutation(together).Draw(t, "consumers"), rapid.Permutation(endpoints).Draw(t, "endpoints")
		}
		entry := object{"url": o.url(), "application": o.Application, "endpoints": endpoints}
		if len(o.Grants) > 0 {
			entry["grant"] = o.Grants
		}
		if len(together) > 0 {
			entry["consumers"] = together
		}
		entries = append(entries, entry)
	}
	if shuffled {
		entries = rapid.Permutation(entries).Draw(t, "offers")
	}
	return flowYAML(object{"offers": entries})
}

func (e drawnEstate) consumers(o drawnOffer) []object {
	var list []object
	for _, s := range o.SAAS {
		for _, r := range s.Relations {
			if !r.Requested {
				continue
			}
			consumer := object{"application": e.Consuming + ":" + s.Model + "." + r.Consumer}
			if r.Spelt {
				consumer = object{"application": fmt.Sprintf("%s:admin/%s.%s:%s", e.Consuming, s.Model, r.Consumer, consumerEndpoint[r.Endpoint]), "endpoint": r.Endpoint}
			}
			if s.Name != o.Name && (r.Spelt || !s.Exists) {
				consumer["saas"] = s.Name
			}
			if s.User != "" {
				consumer["consume-as"] = s.User
			}
			if r.Via != nil {
				consumer["via"] = r.Via
			}
			list = append(list, consumer)
		}
	}
	return list
}

func flowYAML(value object) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// reach counts the kinds of case that a property has met, since one that never met a kind says nothing of it.
type reach map[string]int

func (r reach) note(kind string, met bool) {
	if r[kind] += 0; met {
		r[kind]++
	}
}

func (r reach) require(t stopper) {
	t.Helper()
	if missed := slices.DeleteFunc(slices.Collect(maps.Keys(r)), func(kind string) bool { return r[kind] > 0 }); len(missed) > 0 {
		t.Fatalf("no case had: %s", strings.Join(lists.Set(missed), "; "))
	}
}
