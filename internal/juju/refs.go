package juju

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// ModelRef names a model. A part that the operator left out is empty.
type ModelRef struct {
	Controller string // the name in the operator's own store
	Owner      string
	Name       string
}

// ParseModelRef reads [controller:][owner/]model.
func ParseModelRef(text string) (ModelRef, error) {
	var ref ModelRef
	if controller, rest, found := strings.Cut(text, ":"); found {
		if err := CheckControllerName(controller); err != nil {
			return ModelRef{}, err
		}
		ref.Controller, text = controller, rest
	}
	if owner, rest, found := strings.Cut(text, "/"); found {
		owner, err := ParseUser(owner)
		if err != nil {
			return ModelRef{}, err
		}
		ref.Owner, text = owner, rest
	}
	if err := CheckModelName(text); err != nil {
		return ModelRef{}, err
	}
	ref.Name = text
	return ref, nil
}

// Local is the name without the controller: owner/model.
func (m ModelRef) Local() string { return prefix(m.Owner, "/") + m.Name }

func (m ModelRef) String() string { return prefix(m.Controller, ":") + m.Local() }

// Compare orders models by controller, owner and name.
func (m ModelRef) Compare(o ModelRef) int {
	return cmp.Or(cmp.Compare(m.Controller, o.Controller), cmp.Compare(m.Owner, o.Owner), cmp.Compare(m.Name, o.Name))
}

// SamePath compares owners and names, and ignores the controllers.
func (m ModelRef) SamePath(o ModelRef) bool { return m.Name == o.Name && SameOwner(m.Owner, o.Owner) }

// MayMean is SamePath for a name whose owner may be left out.
func (m ModelRef) MayMean(model ModelRef) bool {
	return m.Name == model.Name && (m.Owner == "" || SameOwner(m.Owner, model.Owner))
}

// MayHaveBeenCalled ignores the controllers. Only a move into JAAS changes an owner, from a local to an external user.
func (m ModelRef) MayHaveBeenCalled(earlier ModelRef) bool {
	mapped := !IsExternalUser(earlier.Owner) && IsExternalUser(m.Owner)
	return earlier.MayMean(m) || m.Name == earlier.Name && mapped
}

// Offer gives the URL of the model's offer of that name.
func (m ModelRef) Offer(name string) OfferURL { return OfferURL{Model: m, Name: name} }

// OfferURL names an offer.
type OfferURL struct {
	Model ModelRef
	Name  string
}

// ParseOfferURL reads [controller:][owner/]model.offer[:endpoint].
func ParseOfferURL(text string) (url OfferURL, endpoint string, err error) {
	model, name, endpoint, err := splitQualified(text)
	if !strings.Contains(text, ".") {
		err = errors.New("it needs both a model and a name: use [controller:][owner/]model.offer[:endpoint]")
	}
	if err == nil {
		err = CheckOfferName(name)
	}
	if err != nil {
		return OfferURL{}, "", fmt.Errorf("cannot read offer %q: %w", text, err)
	}
	return OfferURL{Model: model, Name: name}, endpoint, nil
}

// Local is the URL as the offering controller takes it: owner/model.offer.
func (u OfferURL) Local() string { return u.Model.Local() + "." + u.Name }

func (u OfferURL) String() string { return u.Model.String() + "." + u.Name }

// JAASTag names the offer in JAAS's own calls and commands.
func (u OfferURL) JAASTag() string { return "applicationoffer-" + u.Local() }

// Compare orders offers by model and name.
func (u OfferURL) Compare(o OfferURL) int {
	return cmp.Or(u.Model.Compare(o.Model), cmp.Compare(u.Name, o.Name))
}

// SamePath reports whether two URLs agree in all but the controller, which is
// only some client's nickname.
func (u OfferURL) SamePath(o OfferURL) bool { return u.Name == o.Name && u.Model.SamePath(o.Model) }

// ApplicationRef names an application and, if not empty, one of its endpoints.
type ApplicationRef struct {
	Model    ModelRef
	Name     string
	Endpoint string
}

// ParseApplicationRef reads [[controller:][owner/]model.]application[:endpoint].
func ParseApplicationRef(text string) (ApplicationRef, error) {
	model, name, endpoint, err := splitQualified(text)
	if model.Name == "" && strings.Contains(endpoint, "/") {
		err = errors.New("it names no application: use [[controller:][owner/]model.]application[:endpoint]")
	}
	if err == nil {
		err = CheckApplicationName(name)
	}
	if err != nil {
		return ApplicationRef{}, fmt.Errorf("cannot read consumer %q: %w", text, err)
	}
	return ApplicationRef{Model: model, Name: name, Endpoint: endpoint}, nil
}

// Local is the name within its model: application[:endpoint].
func (a ApplicationRef) Local() string {
	if a.Endpoint == "" {
		return a.Name
	}
	return a.Name + ":" + a.Endpoint
}

func (a ApplicationRef) String() string { return prefix(a.Model.String(), ".") + a.Local() }

// Compare orders applications by model, name and endpoint.
func (a ApplicationRef) Compare(o ApplicationRef) int {
	return cmp.Or(a.Model.Compare(o.Model), cmp.Compare(a.Name, o.Name), cmp.Compare(a.Endpoint, o.Endpoint))
}

// splitQualified splits at the last dot: controllers and owners may hold dots,
// while applications, offers and endpoints cannot.
func splitQualified(text string) (model ModelRef, name, endpoint string, err error) {
	if dot := strings.LastIndexByte(text, '.'); dot >= 0 {
		model, err = ParseModelRef(text[:dot])
		if err != nil {
			return ModelRef{}, "", "", err
		}
		text = text[dot+1:]
	}
	name, endpoint, found := strings.Cut(text, ":")
	if found {
		err = CheckEndpointName(endpoint)
	}
	return model, name, endpoint, err
}

func prefix(part, separator string) string {
	if part == "" {
		return ""
	}
	return part + separator
}

// MayAgree compares the names of two endpoints, either of which may be left out for Juju to infer.
func MayAgree(a, b string) bool { return a == "" || b == "" || a == b }
