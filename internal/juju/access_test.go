package juju_test

import (
	"fmt"
	"slices"
	"testing"

	"juju-xrel/internal/juju"
)

func TestParseOfferAccess(t *testing.T) {
	for text, want := range map[string]juju.OfferAccess{
		"read": juju.OfferRead, "consume": juju.OfferConsume, "admin": juju.OfferAdmin,
		"none": juju.OfferNone, "write": juju.OfferNone, "Admin": juju.OfferNone, "": juju.OfferNone,
	} {
		if got, err := juju.ParseOfferAccess(text); got != want || (err != nil) != (want == juju.OfferNone) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestLevelsRiseFromNone(t *testing.T) {
	offer := slices.Sorted(slices.Values([]juju.OfferAccess{juju.OfferAdmin, juju.OfferConsume, juju.OfferRead, 0}))
	model := slices.Sorted(slices.Values([]juju.ModelAccess{juju.ModelAdmin, juju.ModelWrite, juju.ModelRead, 0}))
	if got, want := fmt.Sprint(offer, model), "[none read consume admin] [none read write admin]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
