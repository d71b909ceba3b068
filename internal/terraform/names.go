package terraform

import (
	"cmp"
	"regexp"

	"juju-xrel/internal/juju"
)

var uuidForm = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// side is the values of an instance before or after its change, and what has been found out about them.
type side struct {
	*tracer
	in     *instance
	values *values
	doubt  *Doubt
	// hops counts the resources that the tracing has gone through.
	hops int
}

// at moves on to the resource that a value was traced to.
func (s side) at(in *instance) side {
	s.doubt.Traced = true
	s.in, s.values = in, in.after
	s.hops++
	return s
}

// giveUp records the first value that is needed and cannot be found.
func (s side) giveUp(key attribute, stop string) {
	if s.doubt.Unknown != "" {
		return
	}
	whose := "its "
	if s.hops > 0 {
		whose = "the " + s.in.resourceType + "'s "
	}
	s.doubt.Unknown = whose + string(key) + " is " + cmp.Or(stop, stopUnknown)
	s.doubt.Invalid = stop == stopInvalid
}

func (s side) trace(key attribute) source { return s.traceIn(s.config(s.in).blockConfig, key) }

func (s side) traceIn(block blockConfig, key attribute) source {
	switch {
	case s.hops >= maxHops, s.config(s.in).providerKey == "":
		return source{stop: stopUnknown}
	case !block.recorded:
		return source{stop: stopDynamic}
	}
	return s.origin(s.in, block.expression(key))
}

// valid gives a text that is a name of that kind. Any other may be anything, and goes no further.
func valid(text string, check func(string) error) string {
	if text == "" || len(text) > maxText || check(text) != nil {
		return ""
	}
	return text
}

// name gives a value that is needed.
func (s side) name(v value, check func(string) error) string {
	name := valid(v.text, check)
	switch {
	case v.unknown:
		s.giveUp(v.key, stopUnknown)
	case name == "":
		s.giveUp(v.key, stopInvalid)
	}
	return name
}

func asUUID(text string) juju.UUID {
	if !uuidForm.MatchString(text) {
		return ""
	}
	return juju.UUID(text)
}

func asUser(text string) string {
	user, err := juju.ParseUser(text)
	if err != nil || len(user) > maxText {
		return ""
	}
	return user
}

// model gives the model that a resource is in.
func (s side) model() Model {
	v := s.values.get(attrModelUUID)
	if !s.values.has(attrModelUUID) {
		v = s.values.get(attrModelName)
	}
	if v.unknown {
		from := s.trace(v.key)
		switch {
		case from.is(typeModel, attrUUID, attrID, attrName):
			return s.at(from.in).ownModel()
		case from.is(typeApplication, v.key), from.is(typeOffer, v.key), from.is(typeIntegration, v.key):
			return s.at(from.in).model()
		}
		s.giveUp(v.key, from.stop)
		return Model{Provider: s.provider(s.in)}
	}
	m := Model{UUID: asUUID(v.text), Provider: s.provider(s.in)}
	if m.UUID == "" && v.key == attrModelName && len(v.text) <= maxText {
		if ref, err := juju.ParseModelRef(v.text); err == nil {
			m.Owner, m.Name = ref.Owner, ref.Name
		}
	}
	if !m.Known() {
		s.giveUp(v.key, stopInvalid)
	}
	return m
}

// ownModel gives the model that a juju_model stands for, as a resource or a data source.
func (s side) ownModel() Model {
	m := Model{
		// Before provider 0.15 the UUID is only in the id.
		UUID:     cmp.Or(asUUID(s.values.get(attrUUID).text), asUUID(s.values.get(attrID).text)),
		Owner:    asUser(s.values.get(attrOwner).text),
		Name:     valid(s.values.get(attrName).text, juju.CheckModelName),
		Planned:  s.in.action.Makes() && s.values == s.in.after,
		Provider: s.provider(s.in),
	}
	if m.Planned {
		m.UUID = ""
	}
	if !m.Known() {
		s.name(s.values.get(attrName), juju.CheckModelName)
	}
	return m
}

// offerAt gives the offer that an offer_url names. block has its expression.
func (s side) offerAt(url value, block blockConfig) OfferRef {
	if url.unknown {
		from := s.traceIn(block, attrOfferURL)
		switch {
		case !from.is(typeOffer, attrURL, attrID):
			s.giveUp(attrOfferURL, from.stop)
			return OfferRef{}
		case !from.in.data:
			return s.at(from.in).ownOffer()
		}
		s.doubt.Traced = true
		url = from.in.after.get(attrURL)
	}
	ref := s.parseURL(url.text)
	switch {
	case url.unknown:
		s.giveUp(attrOfferURL, stopUnknown)
	case !ref.Known():
		s.giveUp(attrOfferURL, stopInvalid)
	}
	return ref
}

func (s side) parseURL(text string) OfferRef {
	url, endpoint, err := juju.ParseOfferURL(text)
	if err != nil || endpoint != "" || len(text) > maxText {
		return OfferRef{}
	}
	model := Model{Owner: url.Model.Owner, Name: url.Model.Name, Provider: s.provider(s.in)}
	// Providers before 1.1 take a controller in the URL, and ignore it when they consume the offer.
	if !s.in.action.Makes() || s.values == s.in.before {
		model.OfferingController = url.Model.Controller
	}
	return OfferRef{Model: model, Name: url.Name}
}

// ownOffer gives the offer that a juju_offer stands for.
func (s side) ownOffer() OfferRef {
	ref := OfferRef{Model: s.model()}
	if url := s.parseURL(s.values.get(attrURL).text); url.Known() {
		ref.Model.Owner, ref.Model.Name = url.Model.Owner, url.Model.Name
	}
	ref.Name = s.nameOr(juju.CheckOfferName, side.offeredApplication)
	return ref
}

func (s side) offeredApplication() string {
	return s.applicationAt(s.values.get(attrApplicationName), s.config(s.in).blockConfig)
}

// applicationAt gives the application that an attribute names. block has its expression.
func (s side) applicationAt(name value, block blockConfig) string {
	if !name.unknown {
		return s.name(name, juju.CheckApplicationName)
	}
	from := s.traceIn(block, name.key)
	if from.is(typeApplication, attrName) {
		return s.at(from.in).ownApplication()
	}
	s.giveUp(name.key, from.stop)
	return ""
}

// ownApplication gives the name of a juju_application.
func (s side) ownApplication() string {
	return s.nameOr(juju.CheckApplicationName, func(s side) string {
		return s.name(s.charmBlock().get(attrName), juju.CheckApplicationName)
	})
}

func (s side) charmBlock() *values {
	for _, key := range []attribute{attrCharm, attrLocalCharm} {
		if blocks := s.values.get(key).blocks; len(blocks) > 0 {
			return blocks[0]
		}
	}
	return nil
}

// nameOr gives a resource's name, for which the provider has a default.
func (s side) nameOr(check func(string) error, byDefault func(side) string) string {
	name := s.values.get(attrName)
	if !name.isSet() {
		return byDefault(s)
	}
	if !name.unknown {
		return s.name(name, check)
	}
	from := s.trace(attrName)
	switch {
	case from.leftOut:
		s.doubt.Traced = s.doubt.Traced || s.config(s.in).expression(attrName).reference != ""
		return byDefault(s)
	case from.is(typeApplication, attrName):
		return s.at(from.in).ownApplication()
	}
	s.giveUp(attrName, from.stop)
	return ""
}
