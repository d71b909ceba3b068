package terraform

import (
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// Duplicate is a resource that makes what an earlier one of the same plan makes.
type Duplicate struct {
	First, Second string
	// Subject names the offer, or the consumer of the relation.
	Subject string
	IsOffer bool
	// Sure says that the two cannot both be had.
	Sure bool
}

// Duplicates lists those of a placed plan. They need no controller, and so are found for what is only planned too.
func (f *File) Duplicates() []Duplicate {
	return append(f.duplicateOffers(), f.duplicateRelations()...)
}

func (f *File) duplicateOffers() []Duplicate {
	var found []Duplicate
	for url, same := range lists.GroupBy(f.resolvedOffers(), offerURL) {
		for _, second := range same[1:] {
			a, b := same[0].After, second.After
			differ := a.Application != b.Application || !slices.Equal(a.Endpoints, b.Endpoints)
			found = append(found, Duplicate{
				First: same[0].Address, Second: second.Address, Subject: url.String(), IsOffer: true,
				Sure: differ && !a.Traced && !b.Traced,
			})
		}
	}
	return found
}

func (f *File) duplicateRelations() []Duplicate {
	type pair struct {
		model       juju.ModelRef
		application string
		offer       juju.OfferURL
	}
	pairOf := func(c Change[Relation]) pair {
		return pair{c.After.Model.Ref, c.After.Consumer.Application, c.After.Offer.URL()}
	}
	var found []Duplicate
	relations := lists.Filter(Made(f.Relations), func(c Change[Relation]) bool { return c.After.Resolved() })
	for _, same := range lists.GroupBy(relations, pairOf) {
		for i, second := range same {
			b := second.After
			at := slices.IndexFunc(same[:i], func(c Change[Relation]) bool { return c.After.MayHaveEndpointsOf(b) })
			if at >= 0 {
				a := same[at].After
				found = append(found, Duplicate{
					First: same[at].Address, Second: second.Address, Subject: b.ConsumerRef().String(),
					Sure: a.Consumer == b.Consumer && a.SAAS == b.SAAS && !a.Traced && !b.Traced,
				})
			}
		}
	}
	return found
}

// MayHaveEndpointsOf compares the endpoints of two relations, any of which may be left to Juju.
func (r *Relation) MayHaveEndpointsOf(other *Relation) bool {
	return juju.MayAgree(r.Consumer.Endpoint, other.Consumer.Endpoint) && juju.MayAgree(r.SAAS.Endpoint, other.SAAS.Endpoint)
}
