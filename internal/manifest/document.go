package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/filekind"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

func (p *parser) document(root *yaml.Node) ([]OfferRequest, error) {
	if target(root).Kind != yaml.MappingNode {
		return nil, p.errorAt(root.Line, `this is not a manifest: it holds %s where "offers:" should be`, kindOf(root))
	}
	entries, err := p.entries(root, 0)
	if err != nil {
		return nil, err
	}
	// This is asked of each document, since an overlay may follow a manifest.
	kind := filekind.OfKeys(lists.Map(entries, func(e entry) string { return e.key }))
	if description, found := kind.Misplaced(filekind.Manifest); found {
		return nil, p.errorAt(root.Line, "this looks like %s", description)
	}
	// The version goes first: a later format's keys are not misspellings.
	if version, found := find(entries, "version"); found {
		if err := p.checkVersion(version); err != nil {
			return nil, err
		}
	}
	if err := p.checkKeys(topLevel, entries, root.Line); err != nil {
		return nil, err
	}
	offers, _ := find(entries, "offers")
	return list(p, offers.value, p.offer)
}

func (p *parser) checkVersion(e entry) error {
	text, err := p.word(e.value, e.key)
	if err != nil {
		return err
	}
	version, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 8)
	switch {
	case err != nil, version == 0:
		return p.errorAt(e.line, "version must be %d", formatVersion)
	case version > formatVersion:
		return p.errorAt(e.line, "cannot read a version %d manifest: this juju-xrel reads version %d, so upgrade it",
			version, formatVersion)
	}
	return nil
}

// section lists the keys of a mapping that has only those of s, each once.
func (p *parser) section(s section, n *yaml.Node) ([]entry, error) {
	entries, err := p.entries(n, 0)
	if err != nil {
		return nil, err
	}
	return entries, p.checkKeys(s, entries, n.Line)
}

func (p *parser) offer(n *yaml.Node) (OfferRequest, error) {
	offer := OfferRequest{Origin: p.origin(n.Line)}
	if target(n).Kind != yaml.MappingNode {
		const format = `an offer is a mapping such as "url: controller:model.offer", not %s`
		return offer, p.errorAt(n.Line, format, kindOf(n))
	}
	entries, err := p.section(offerSection, n)
	if err != nil {
		return offer, err
	}
	var url offerArgument
	for _, e := range entries {
		switch e.key {
		case "url":
			url, err = scalar(p, e.value, e.key, parseFullOffer)
		case "application":
			offer.Application, err = scalar(p, e.value, e.key, checked(juju.CheckApplicationName))
		case "endpoints":
			offer.Endpoints, err = scalars(p, e, checked(juju.CheckEndpointName))
		case "grant":
			offer.Grants, err = p.grants(e.value)
			offer.NoGrants = isSpeltEmpty(e.value)
		case "ignore":
			offer.Ignore, err = scalars(p, e, p.validIgnore.parse)
		case "consumers":
			err = p.consumers(e.value, &offer)
			offer.NoConsumers = isSpeltEmpty(e.value)
		case "exclusive":
			offer.Exclusive, err = p.exclusive(e)
		}
		if err != nil {
			return offer, err
		}
	}
	url.applyTo(&offer)
	return offer, nil
}

// isSpeltEmpty holds for [] and {}, and not for a key whose items have all been deleted or commented out.
func isSpeltEmpty(n *yaml.Node) bool {
	n = target(n)
	return n.Kind != yaml.ScalarNode && len(n.Content) == 0
}

func (p *parser) exclusive(e entry) (Exclusive, error) {
	items, err := scalars(p, e, checked(checkExclusive))
	exclusive := exclusiveOf(items)
	exclusive.origin = p.origin(e.line)
	return exclusive, err
}

func (p *parser) grants(n *yaml.Node) ([]juju.Grant, error) {
	if isNull(target(n)) {
		return nil, nil
	}
	if target(n).Kind != yaml.MappingNode {
		return nil, p.errorAt(n.Line, "grant is a mapping of user to level such as {bob: consume}, not %s", kindOf(n))
	}
	entries, err := p.entries(n, 0)
	if err != nil {
		return nil, err
	}
	var grants []juju.Grant
	lines := make(map[string]int)
	for _, e := range entries {
		if strings.ContainsAny(e.key, ":=") {
			return nil, p.errorAt(e.line, "a grant is a user, a colon, a space and a level, as in {bob: consume}")
		}
		key := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: e.key, Line: e.line}
		user, err := scalar(p, key, "a user in grant", juju.ParseUser)
		if err != nil {
			return nil, err
		}
		if first, doubled := lines[strings.ToLower(user)]; doubled {
			return nil, p.errorAt(e.line, "user %q is given twice in grant, first on line %d", user, first)
		}
		lines[strings.ToLower(user)] = e.line
		access, err := scalar(p, e.value, "the level for "+user, juju.ParseOfferAccess)
		if err != nil {
			return nil, err
		}
		grants = append(grants, juju.Grant{User: user, Access: access})
	}
	return grants, nil
}

func (p *parser) consumers(n *yaml.Node, offer *OfferRequest) error {
	items, err := p.items(n)
	if err != nil {
		return err
	}
	for _, item := range items {
		entry, err := p.consumer(item)
		if err != nil {
			return err
		}
		if IsPattern(entry.Consumer.Application.String()) {
			offer.Patterns = append(offer.Patterns, entry)
		} else {
			offer.Consumers = append(offer.Consumers, entry.Consumer)
		}
	}
	return nil
}

// consumer gives a plain consumer as a pattern with no * in it.
func (p *parser) consumer(n *yaml.Node) (pattern Pattern, err error) {
	consumer := &pattern.Consumer
	p.relations++
	if p.relations > MaxRelations {
		return pattern, p.errorAt(n.Line, "%w", ErrTooManyRelations)
	}
	consumer.Origin = p.origin(n.Line)
	if target(n).Kind != yaml.MappingNode {
		consumer.Application, err = scalar(p, n, "a consumer", parseFullConsumer)
		return pattern, err
	}
	entries, err := p.section(consumerSection, n)
	if err != nil {
		return pattern, err
	}
	for _, e := range entries {
		switch e.key {
		case "application":
			consumer.Application, err = scalar(p, e.value, e.key, parseFullConsumer)
		case "endpoint":
			consumer.OfferEndpoint, err = scalar(p, e.value, e.key, checked(juju.CheckEndpointName))
		case "saas":
			consumer.SAAS, err = scalar(p, e.value, e.key, checked(juju.CheckSAASName))
		case "via":
			consumer.Via, err = scalars(p, e, ParseVia)
		case "consume-as":
			consumer.ConsumeAs, err = scalar(p, e.value, e.key, juju.ParseUser)
		case "ignore":
			consumer.Ignore, err = scalars(p, e, p.validIgnore.parse)
		case "charm":
			pattern.Charm, err = scalar(p, e.value, e.key, checked(CheckCharm))
		case "except":
			pattern.Except, err = scalars(p, e, ParseExcept)
		case "allow-empty":
			pattern.AllowEmpty, err = scalar(p, e.value, e.key, parseAllowEmpty)
		}
		if err != nil {
			return pattern, err
		}
	}
	for _, key := range []string{"charm", "except", "allow-empty"} {
		if e, given := find(entries, key); given && !IsPattern(consumer.Application.String()) {
			return pattern, p.errorAt(e.line, "%s goes only with a pattern, and %s has no *", key, consumer.Application)
		}
	}
	return pattern, nil
}

func parseAllowEmpty(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	}
	return false, fmt.Errorf("allow-empty takes true or false, not %q", text)
}

// offerArgument is an offer's URL with the endpoint that may follow it.
type offerArgument struct {
	url      juju.OfferURL
	endpoint string
}

// applyTo names the offer and gives the endpoint to the consumers that name none.
func (a offerArgument) applyTo(offer *OfferRequest) {
	offer.URL = a.url
	if a.endpoint == "" {
		return
	}
	offer.Endpoints = append(offer.Endpoints, a.endpoint)
	for i := range offer.Consumers {
		offer.Consumers[i].OfferEndpoint = cmp.Or(offer.Consumers[i].OfferEndpoint, a.endpoint)
	}
	for i := range offer.Patterns {
		consumer := &offer.Patterns[i].Consumer
		consumer.OfferEndpoint = cmp.Or(consumer.OfferEndpoint, a.endpoint)
	}
}

// A file means the same to everyone who runs it, whatever their current model.
var errIncomplete = errors.New("a manifest always names controller and model")

func parseFullOffer(text string) (offerArgument, error) {
	url, endpoint, err := juju.ParseOfferURL(text)
	if err == nil && url.Model.Controller == "" {
		err = fmt.Errorf("cannot read offer %q: %w, as in controller:%s", text, errIncomplete, text)
	}
	return offerArgument{url, endpoint}, err
}

func parseFullConsumer(text string) (juju.ApplicationRef, error) {
	ref, err := ParseConsumer(text)
	if err == nil && ref.Model.Controller == "" {
		err = fmt.Errorf("cannot read consumer %q: %w, as in controller:model.application", text, errIncomplete)
	}
	return ref, err
}

func checked(check func(string) error) func(string) (string, error) {
	return func(name string) (string, error) { return name, check(name) }
}
