package sandbox

import (
	"cmp"
	"fmt"
	"net"
	"slices"

	"juju-xrel/internal/sandbox/params"
)

func (r *request) consume(p params.Args[params.Consume]) (errorResults, error) {
	if err := r.needsGrant(levelWrite, blockChange); err != nil {
		return errorResults{}, err
	}
	return each(p.Args, r.model.consume), nil
}

// consume never contacts the offering controller, and stores its addresses
// before it looks at anything else.
func (m *model) consume(p params.Consume) error {
	sourceUUID, err := untag("model", p.SourceModelTag)
	if err != nil {
		return err
	}
	s := &saas{
		party: party{name: cmp.Or(p.ApplicationAlias, p.OfferName), model: m}, since: m.now,
		url: p.OfferURL, sourceUUID: sourceUUID, offerUUID: p.OfferUUID, offerName: p.OfferName,
	}
	if p.ExternalController != nil {
		if s.controllerUUID, err = m.host.storeDetails(*p.ExternalController, sourceUUID); err != nil {
			return err
		}
	}
	if p.Macaroon != nil {
		s.pass = m.passes[p.Macaroon.Signature]
	}
	for _, e := range p.Endpoints {
		if role(e.Role) == peer && m.dqlite() {
			return coded(codeNotValid, "endpoint role %q not valid", e.Role)
		}
		s.endpoints = append(s.endpoints, m.saasEndpoint(e))
	}
	if m.dqlite() {
		return m.consumeOnce(s)
	}
	existing := m.saas[s.name]
	switch {
	case existing == nil:
	case existing.sourceUUID != sourceUUID:
		return coded(codeAlreadyExists, "saas application called %q from a different model already exists", s.name)
	case existing.dying:
		return coded(codeAlreadyExists, "saas application called %q exists but is terminating", s.name)
	case existing.state == SAASTerminated:
		existing.remove()
	default:
		// It keeps its offer and its macaroon, whatever was sent.
		return existing.merge(s.endpoints)
	}
	if m.applications[s.name] != nil {
		return coded(codeAlreadyExists, "cannot add saas application %q: local application with same name already exists", s.name)
	}
	return m.addSAAS(s)
}

// consumeOnce is 4.0's rule: a second name for an offer is accepted and ignored.
func (m *model) consumeOnce(s *saas) error {
	for _, existing := range m.saas {
		if existing.offerUUID == s.offerUUID {
			return nil
		}
	}
	if m.saas[s.name] != nil || m.applications[s.name] != nil {
		return coded(codeAlreadyExists, "application %q already exists", s.name)
	}
	return m.addSAAS(s)
}

func (m *model) addSAAS(s *saas) error {
	err := m.active()
	if !validApplication.MatchString(s.name) {
		err = coded(codeNotValid, "name %q not valid", s.name)
	} else if _, _, ok := splitMember(s.url); !ok && s.url != "" {
		err = fmt.Errorf("validating offer URL: %q has no offer name", s.url)
	}
	if err != nil {
		return fmt.Errorf("cannot add saas application %q: %w", s.name, err)
	}
	m.saas[s.name] = s
	m.after(m.delays.SAAS, s.connect)
	return nil
}

// saasEndpoint is a SAAS's copy of an endpoint. Before 4.0 it has no limit.
func (m *model) saasEndpoint(e params.RemoteEndpoint) endpoint {
	if !m.dqlite() {
		e.Limit = 0
	}
	return endpoint{Endpoint{Interface: e.Interface, Limit: e.Limit}, e.Name, role(e.Role)}
}

func (s *saas) merge(endpoints []endpoint) error {
	merged := slices.Clone(s.endpoints)
	for _, e := range endpoints {
		if known, ok := named(merged, e.name); !ok {
			merged = append(merged, e)
		} else if known != e {
			return fmt.Errorf("conflicting endpoint %s", e.name)
		}
	}
	s.endpoints = merged
	return nil
}

// storeDetails saves what a client says of the offering controller, and returns its UUID.
func (c *controller) storeDetails(d params.ExternalController, modelUUID string) (string, error) {
	uuid, err := untag("controller", d.ControllerTag)
	if err != nil || uuid == c.uuid {
		return uuid, err
	}
	if len(d.Addrs) == 0 {
		return "", coded(codeNotValid, "empty controller api addresses not valid")
	}
	for _, address := range d.Addrs {
		_, _, err := net.SplitHostPort(address)
		if _, _, portErr := splitHostPort(address, apiPort); err != nil || portErr != nil {
			return "", coded(codeNotValid, "controller api address %q not valid", address)
		}
	}
	c.saveRecord(uuid, d.ControllerAlias, d.CACert, d.Addrs, modelUUID)
	return uuid, nil
}

func (r *request) destroyConsumed(p params.DestroyConsumed) (errorResults, error) {
	if err := r.needsGrant(levelWrite, blockRemove, blockChange); err != nil {
		return errorResults{}, err
	}
	return each(p.Applications, func(p params.DestroyConsumedApplication) error {
		name, err := untag("application", p.ApplicationTag)
		switch s := r.model.saas[name]; {
		case err != nil:
			return err
		case s == nil && r.model.dqlite():
		case s == nil:
			return coded(codeNotFound, "saas application %q not found", name)
		case s.state == SAASUnremovable:
			return coded(codeNotFound, "cannot destroy saas application %q: refcount %q not found", name, "controller#"+s.controllerUUID)
		default:
			s.destroy(p.Force)
		}
		return nil
	}), nil
}
