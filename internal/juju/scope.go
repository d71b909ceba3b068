package juju

import (
	"errors"
	"fmt"
	"strings"
)

// ScopeSyntax is how a scope is written.
const ScopeSyntax = "CONTROLLER[:[OWNER/]MODEL[.OFFER]]"

// Scope is a controller, a model or an offer.
type Scope struct {
	// Model has no name for a whole controller.
	Model ModelRef
	// Offer is empty for a whole model.
	Offer string
}

// ParseScope reads ScopeSyntax. Controllers and owners may hold dots, so only
// a dot after the last slash or colon starts the offer.
func ParseScope(text string) (Scope, error) {
	scope, err := parseScope(text)
	if err != nil {
		return Scope{}, fmt.Errorf("cannot read %q as %s: %w", text, ScopeSyntax, err)
	}
	return scope, nil
}

func parseScope(text string) (Scope, error) {
	controller, rest, _ := strings.Cut(text, ":")
	if rest == "" {
		return Scope{Model: ModelRef{Controller: controller}}, CheckControllerName(controller)
	}
	if strings.Contains(rest, ":") {
		return Scope{}, errors.New("a scope names no endpoint")
	}
	model, offer := text, ""
	if dot := strings.LastIndexByte(text, '.'); dot > strings.LastIndexAny(text, "/:") {
		model, offer = text[:dot], text[dot+1:]
		if err := CheckOfferName(offer); err != nil {
			return Scope{}, err
		}
	}
	ref, err := ParseModelRef(model)
	return Scope{Model: ref, Offer: offer}, err
}

func (s Scope) String() string {
	switch {
	case s.Model.Name == "":
		return s.Model.Controller
	case s.Offer == "":
		return s.Model.String()
	}
	return OfferURL{Model: s.Model, Name: s.Offer}.String()
}
