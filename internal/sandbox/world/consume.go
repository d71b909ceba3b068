package world

import (
	"cmp"
	"fmt"
	"net"
	"slices"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/scenario"
)

// Consume never contacts the offering controller, and stores its addresses
// before it looks at anything else.
func (m *Model) Consume(p params.Consume) error {
	sourceUUID, err := naming.ParseTag("model", p.SourceModelTag)
	if err != nil {
		return err
	}
	s := &SAAS{
		Participant: Participant{Name: cmp.Or(p.ApplicationAlias, p.OfferName), Model: m}, Since: m.Now,
		URL: p.OfferURL, sourceUUID: sourceUUID, offerUUID: p.OfferUUID, offerName: p.OfferName,
	}
	if p.ExternalController != nil {
		s.ControllerUUID, err = m.Controller.storeDetails(*p.ExternalController, sourceUUID)
		if err != nil {
			return err
		}
	}
	if p.Macaroon != nil {
		s.macaroon = m.macaroons[p.Macaroon.Signature]
	}
	for _, e := range p.Endpoints {
		if Role(e.Role) == Peer && m.IsJuju4() {
			return params.Errorf(params.CodeNotValid, "endpoint role %q not valid", e.Role)
		}
		s.Endpoints = append(s.Endpoints, m.saasEndpoint(e))
	}
	if m.IsJuju4() {
		return m.consumeOnce(s)
	}
	existing := m.SAAS[s.Name]
	switch {
	case existing == nil:
	case existing.sourceUUID != sourceUUID:
		return params.Errorf(params.CodeAlreadyExists,
			"saas application called %q from a different model already exists", s.Name)
	case existing.Dying:
		return params.Errorf(params.CodeAlreadyExists, "saas application called %q exists but is terminating", s.Name)
	case existing.State == scenario.SAASTerminated:
		existing.remove()
	default:
		// It keeps its offer and its macaroon, whatever was sent.
		return existing.merge(s.Endpoints)
	}
	if m.Applications[s.Name] != nil {
		return params.Errorf(params.CodeAlreadyExists,
			"cannot add saas application %q: local application with same name already exists", s.Name)
	}
	return m.addSAAS(s)
}

// consumeOnce is 4.0's rule: a second name for an offer is accepted and ignored.
func (m *Model) consumeOnce(s *SAAS) error {
	for _, existing := range m.SAAS {
		if existing.offerUUID == s.offerUUID {
			return nil
		}
	}
	if m.SAAS[s.Name] != nil || m.Applications[s.Name] != nil {
		return params.Errorf(params.CodeAlreadyExists, "application %q already exists", s.Name)
	}
	return m.addSAAS(s)
}

func (m *Model) addSAAS(s *SAAS) error {
	err := m.checkAlive()
	if !naming.ValidApplication.MatchString(s.Name) {
		err = params.Errorf(params.CodeNotValid, "name %q not valid", s.Name)
	} else if _, _, ok := naming.SplitMember(s.URL); !ok && s.URL != "" {
		err = fmt.Errorf("validating offer URL: %q has no offer name", s.URL)
	}
	if err != nil {
		return fmt.Errorf("cannot add saas application %q: %w", s.Name, err)
	}
	m.SAAS[s.Name], s.consumeVersion = s, m.nextConsumeVersion(s.offerUUID)
	m.after(m.Delays.SAAS, s.connect)
	return nil
}

// saasEndpoint is a SAAS's copy of an endpoint. Before 4.0 it has no limit.
func (m *Model) saasEndpoint(e params.RemoteEndpoint) Endpoint {
	if !m.IsJuju4() {
		e.Limit = 0
	}
	return Endpoint{scenario.Endpoint{Interface: e.Interface, Limit: e.Limit}, e.Name, Role(e.Role)}
}

func (s *SAAS) merge(endpoints []Endpoint) error {
	merged := slices.Clone(s.Endpoints)
	for _, e := range endpoints {
		if known, ok := findEndpoint(merged, e.Name); !ok {
			merged = append(merged, e)
		} else if known != e {
			return fmt.Errorf("conflicting endpoint %s", e.Name)
		}
	}
	s.Endpoints = merged
	return nil
}

// storeDetails saves what a client says of the offering controller, and returns its UUID.
func (c *Controller) storeDetails(d params.ExternalController, modelUUID string) (string, error) {
	uuid, err := naming.ParseTag("controller", d.ControllerTag)
	if err != nil || uuid == c.UUID {
		return uuid, err
	}
	if len(d.Addrs) == 0 {
		return "", params.Errorf(params.CodeNotValid, "empty controller api addresses not valid")
	}
	for _, address := range d.Addrs {
		_, _, err := net.SplitHostPort(address)
		if _, _, portErr := netaddr.SplitHostPort(address, netaddr.APIPort); err != nil || portErr != nil {
			return "", params.Errorf(params.CodeNotValid, "controller api address %q not valid", address)
		}
	}
	if movesModelBetweenRecords(c.Release) {
		c.unlistModel(modelUUID)
	}
	c.saveRecord(uuid, d.ControllerAlias, d.CACert, d.Addrs, modelUUID)
	return uuid, nil
}

// RemoteEndpoint is an offered endpoint. Before 4.0 its limit is always 0.
func (m *Model) RemoteEndpoint(e Endpoint) params.RemoteEndpoint {
	out := params.RemoteEndpoint{Name: e.Name, Role: string(e.Role), Interface: e.Interface}
	if m.IsJuju4() {
		out.Limit = e.Limit
	}
	return out
}

// ConsumeDetails is how a consumer is to reach the controller, as told by it or by its JAAS.
func (c *Controller) ConsumeDetails(toldBy *Server) params.ExternalController {
	d := params.ExternalController{ControllerTag: "controller-" + c.UUID, Addrs: c.ConsumeAddresses(), CACert: c.CA.PEM}
	if toldBy.JAAS != nil {
		d.ControllerAlias = c.Name
		if c.PublicName != nil {
			d.Addrs, d.CACert = []string{c.PublicName.String()}, ""
		}
	}
	return d
}
