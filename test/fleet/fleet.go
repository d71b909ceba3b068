// Package fleet describes the estate on which speed is measured and calls are
// counted: offers in one model of controller north, each consumed in every
// model of controller south.
package fleet

import (
	"fmt"
	"strings"
	"time"

	"juju-xrel/internal/sandbox"
)

// Names that every fleet shares.
const (
	Offering, Consuming = "north", "south"
	// Spare is an empty controller, to which models could be migrated.
	Spare         = "west"
	OfferingModel = "services"
	// Endpoint is that of both ends of each relation.
	Endpoint = "api"
	// Grantee is given consume access to each offer.
	Grantee = "bob"
)

// Fleet is an estate of Offers times Models times Consumers relations.
type Fleet struct {
	Offers, Models int
	// Consumers is the number of applications that use each offer in each model; at least 1.
	Consumers int
	// Related means that the offers, grants and relations exist already.
	Related bool
	// Tunnel puts the offering controller behind a Kubernetes port-forward.
	Tunnel bool
	// Silent gives the offering controller a second address, which drops packets.
	Silent bool
	// WithSpare adds the controller Spare.
	WithSpare bool
	// OtherUnits is the size of an application in each model that takes no part.
	OtherUnits int
	// Patterns has the manifest give each offer one pattern in place of its consumers.
	Patterns bool
	// Resources is the size of the Terraform plan, if the fleet is to have one.
	Resources int
	// WorksAfter is the time from AddRelation until the relation works on both sides.
	WorksAfter time.Duration
}

// Relation is one consumer of an offer.
type Relation struct{ Model, Application string }

// Size is the number of relations.
func (f Fleet) Size() int { return f.Offers * f.Models * max(1, f.Consumers) }

// InPlace gives the same fleet with its offers, grants and relations made.
func (f Fleet) InPlace() Fleet {
	f.Related = true
	return f
}

// OfferNames lists the offers, which are named after their applications.
func (f Fleet) OfferNames() []string { return numbered("service", f.Offers) }

// Relations lists the consumers of one offer.
func (f Fleet) Relations(offer string) []Relation {
	var relations []Relation
	for _, model := range numbered("team", f.Models) {
		for _, application := range numbered(offer+"-client", max(1, f.Consumers)) {
			relations = append(relations, Relation{model, application})
		}
	}
	return relations
}

func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

// URL is the full name of an offer.
func URL(offer string) string { return Offering + ":admin/" + OfferingModel + "." + offer }

// Manifest asks for the whole fleet.
func (f Fleet) Manifest() string {
	var text strings.Builder
	text.WriteString("offers:\n")
	for _, offer := range f.OfferNames() {
		fmt.Fprintf(&text, "  - url: %s\n    grant: {%s: consume}\n    consumers:\n", URL(offer), Grantee)
		if f.Patterns {
			fmt.Fprintf(&text, "      - %s:*.%s-client*\n", Consuming, offer)
			continue
		}
		for _, r := range f.Relations(offer) {
			fmt.Fprintf(&text, "      - %s:admin/%s.%s\n", Consuming, r.Model, r.Application)
		}
	}
	return text.String()
}

// Scenario gives the fleet's controllers. Each offer and its consumers have charms of their own.
func (f Fleet) Scenario() *sandbox.Scenario {
	services := f.newModel()
	north := &sandbox.Controller{
		Users:  map[string]sandbox.User{Grantee: {}},
		Models: map[string]*sandbox.Model{OfferingModel: services},
	}
	south := &sandbox.Controller{Models: map[string]*sandbox.Model{}}
	if f.Tunnel {
		// The consumers are in the same cluster, or the plan would be refused.
		north.Cloud, south.Cloud, south.ServiceType = "k8s", "k8s", sandbox.ServiceLoadBalancer
	}
	if f.Silent {
		north.Addresses = []sandbox.Address{{Value: "192.0.2.10"}, {Value: "192.0.2.99", Laptop: sandbox.Silent}}
	}
	charms := map[string]sandbox.Charm{}
	for _, offer := range f.OfferNames() {
		endpoints := map[string]sandbox.Endpoint{Endpoint: {Interface: offer}}
		charms[offer] = sandbox.Charm{Provides: endpoints, Ports: []string{"8080/tcp"}}
		charms[offer+"-client"] = sandbox.Charm{Requires: endpoints}
		services.Applications[offer] = &sandbox.Application{}
		if f.Related {
			grant := map[string]string{Grantee: "consume"}
			services.Offers[offer] = &sandbox.Offer{Endpoints: []string{Endpoint}, Grant: grant}
		}
		for _, r := range f.Relations(offer) {
			if south.Models[r.Model] == nil {
				south.Models[r.Model] = f.newModel()
			}
			model := south.Models[r.Model]
			model.Applications[r.Application] = &sandbox.Application{Charm: offer + "-client"}
			if f.Related {
				model.SAAS[offer] = &sandbox.SAAS{Offer: URL(offer)}
				model.Relations = append(model.Relations, sandbox.Relation{Between: r.Application + " " + offer})
			}
		}
	}
	if f.Resources > 0 {
		services.UUID = modelUUID(OfferingModel)
		for name, model := range south.Models {
			model.UUID = modelUUID(name)
		}
	}
	controllers := map[string]*sandbox.Controller{Offering: north, Consuming: south}
	if f.WithSpare {
		controllers[Spare] = &sandbox.Controller{}
	}
	return &sandbox.Scenario{
		Charms:      charms,
		Controllers: controllers,
		Delays:      sandbox.Delays{Join: f.WorksAfter, Register: f.WorksAfter},
	}
}

func (f Fleet) newModel() *sandbox.Model {
	model := &sandbox.Model{
		Applications: map[string]*sandbox.Application{},
		Offers:       map[string]*sandbox.Offer{},
		SAAS:         map[string]*sandbox.SAAS{},
	}
	if f.OtherUnits > 0 {
		model.Applications["ubuntu"] = &sandbox.Application{Units: &f.OtherUnits}
	}
	return model
}

// Working counts the relations that the offering side knows and that have no fault.
func Working(state sandbox.State) (n int) {
	for _, model := range state.Models {
		for _, relation := range model.Relations {
			if relation.Registered && relation.Fault == "" {
				n++
			}
		}
	}
	return n
}
