package terraform

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/state"
)

func mayCrossModels(integration *values) bool {
	_, far, known := ends(integration)
	return integration != nil && (far != nil || !known)
}

// addIntegration lists an integration as what it is. One that goes from a local application to an offer,
// or back, is the deletion of one kind of relation and the creation of the other.
func (f *File) addIntegration(t *tracer, in *instance) {
	if c, found := ofOneKind(changeOf(t, in, side.relation)); found {
		if in.action == Update && in.before.has(attrModelName) && c.Before != nil && leavesItsOffer(c) {
			c.Before.LosesSAAS = true
			if c.After != nil {
				c.Action = Replace
			}
		}
		f.Relations = append(f.Relations, c)
	}
	if c, found := ofOneKind(changeOf(t, in, side.localRelation)); found {
		f.LocalRelations = append(f.LocalRelations, c)
	}
}

// leavesItsOffer is false of a URL that is not known yet, since a replaced offer mostly keeps it.
func leavesItsOffer(c Change[Relation]) bool {
	if c.After == nil {
		return true
	}
	differ := func(old, next string) bool { return old != "" && next != "" && old != next }
	old, next := c.Before.Offer, c.After.Offer
	return differ(old.Name, next.Name) || differ(old.Model.Name, next.Model.Name) || differ(old.Model.Owner, next.Model.Owner)
}

func ofOneKind[T any](c Change[T]) (Change[T], bool) {
	if c.Action == Update && (c.Before == nil || c.After == nil) {
		c.Action = Replace
	}
	switch {
	case c.Action == Replace && c.Before == nil:
		c.Action = Create
	case c.Action == Replace && c.After == nil:
		c.Action = Delete
	}
	return c, c.Latest() != nil
}

// ends tells the two application blocks apart. far is nil for a relation within one model, and both are nil if
// the blocks are unknown. The name says nothing: on the far side it is unknown at first, and null later.
func ends(integration *values) (near, far *values, known bool) {
	set := integration.get(attrApplication)
	if set.unknown || len(set.blocks) != 2 {
		return nil, nil, false
	}
	near, far = set.blocks[0], set.blocks[1]
	if remoteness(near) > remoteness(far) {
		near, far = far, near
	}
	if remoteness(far) == 0 {
		return near, nil, true
	}
	return near, far, true
}

// remoteness ranks a block by how sure it is to be an offer. A name rules an offer_url out.
func remoteness(block *values) int {
	url := block.get(attrOfferURL)
	switch {
	case url.text != "":
		return 2
	case url.unknown && block.get(attrName).text == "":
		return 1
	}
	return 0
}

// endConfigs finds the expressions of the two blocks, whose order is not that of their values.
// One that is dynamic, or cannot be told from the other, is empty.
func (s side) endConfigs() (near, far blockConfig) {
	blocks := s.config(s.in).ends
	only := func(key attribute) blockConfig {
		having := lists.Filter(blocks, func(b blockConfig) bool { return b.expression(key).reference != "" })
		switch len(having) {
		case 0:
			return blockConfig{}
		case 1:
			return having[0]
		}
		return blockConfig{recorded: true, expressions: []namedExpression{{key, expression{several: true}}}}
	}
	return only(attrName), only(attrOfferURL)
}

func (s side) relation() *Relation {
	if !mayCrossModels(s.values) {
		return nil
	}
	r := &Relation{}
	if near, far, known := ends(s.values); known {
		nearConfig, farConfig := s.endConfigs()
		r.Offer = s.offerAt(far.get(attrOfferURL), farConfig)
		s.setOfferingController(&r.Offer.Model, far.get(attrOfferingController))
		r.Consumer.Application = s.applicationAt(near.get(attrName), nearConfig)
		r.Consumer.Endpoint = s.endpointAt(near, nearConfig)
		r.SAAS = state.RelationEnd{Application: s.saasName(r), Endpoint: s.endpointAt(far, farConfig)}
	} else {
		s.giveUp(attrApplication, stopUnknown)
	}
	r.Model = s.model()
	r.setVia(s.values.get(attrVia))
	r.Doubt = *s.doubt
	return r
}

func (s side) setOfferingController(model *Model, key value) {
	if key.isSet() {
		model.OfferingController = s.name(key, juju.CheckControllerName)
	}
}

func endpointOf(block *values) string {
	return valid(block.get(attrEndpoint).text, juju.CheckEndpointName)
}

// endpointAt gives a block's endpoint. One that is unknown is mostly left out, but may be computed.
func (s side) endpointAt(block *values, config blockConfig) string {
	if block.get(attrEndpoint).unknown && config.recorded && !s.traceIn(config, attrEndpoint).leftOut {
		s.doubt.Traced = true
	}
	return endpointOf(block)
}

// saasName goes by the id, model:application:endpoint:application:endpoint, since an imported relation may
// use a SAAS of any name.
func (s side) saasName(r *Relation) string {
	id := strings.SplitN(s.values.get(attrID).text, ":", 6)
	isOld := s.values == s.in.before || !s.in.action.Changes()
	if isOld && len(id) == 5 {
		names := []string{id[1], id[3]}
		if i := slices.Index(names, r.Consumer.Application); i >= 0 && valid(names[1-i], juju.CheckSAASName) != "" {
			return names[1-i]
		}
	}
	return r.Offer.Name
}

// setVia reads the list as the provider does, which drops empty items.
func (r *Relation) setVia(via value) {
	if via.unknown || len(via.text) > maxText {
		r.ViaUnknown = true
		return
	}
	for _, text := range lists.Map(strings.Split(via.text, ","), strings.TrimSpace) {
		switch cidr, err := manifest.ParseVia(text); {
		case text == "":
		case err == nil:
			r.Via = append(r.Via, cidr)
		default:
			// Juju's own test lets ::/0 pass.
			_, err := netip.ParsePrefix(text)
			r.ViaUnknown, r.ViaRefused = true, r.ViaRefused || err != nil || text == "0.0.0.0/0"
		}
	}
	r.Via = lists.CIDRSet(r.Via)
}

// CheckVias fails if the plan makes a relation with a via that Juju would refuse. It does not quote the value.
func (f *File) CheckVias() error {
	for _, c := range Made(f.Relations) {
		if c.After.ViaRefused {
			return fmt.Errorf("%s: Juju would refuse its via, which must list CIDRs such as 198.51.100.0/24, "+
				"and not 0.0.0.0/0", c.Address)
		}
	}
	return nil
}

func (s side) localRelation() *LocalRelation {
	if mayCrossModels(s.values) {
		return nil
	}
	r := &LocalRelation{Model: s.model()}
	for i, block := range s.values.get(attrApplication).blocks {
		name := valid(block.get(attrName).text, juju.CheckApplicationName)
		r.Ends[i] = state.RelationEnd{Application: name, Endpoint: endpointOf(block)}
	}
	return r
}
