package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
)

// record is what a consuming controller has stored about an offering one. All
// of its models share it.
type record struct {
	alias, caCert string
	addresses     []string
	models        map[string]bool
	// watching is the controller to which the address updater is connected.
	watching *controller
	waiting  bool
}

// reach dials one address from a controller, and says who answered. Of several
// at one address it prefers the one wanted.
func (c *controller) reach(hostPort, wantedCA string) (Reach, *site) {
	outcome, found := Reach(""), (*site)(nil)
	for _, a := range c.hosts[hostPort] {
		switch r := a.fromPeer(c); {
		case r == Answers && a.site.down:
			outcome = Refused
		case r != Answers:
			outcome = r
		case found == nil, a.site.controller != nil && a.site.controller.ca.PEM == wantedCA:
			found = a.site
		}
	}
	switch host, _, _ := net.SplitHostPort(hostPort); {
	case found != nil:
		return Answers, found
	case outcome != "":
		return outcome, nil
	case loopback(host):
		return Refused, nil
	case isIP(host):
		return Silent, nil
	}
	return Unresolved, nil
}

// proxied reports whether the controller's agent would send host to its HTTP proxy.
func (c *controller) proxied(host string) bool {
	m := c.controllerModel()
	exempt := "juju-no-proxy"
	if m.setting("juju-https-proxy") == "" && m.setting("juju-http-proxy") == "" {
		if exempt = "no-proxy"; m.setting("https-proxy") == "" && m.setting("http-proxy") == "" {
			return false
		}
	}
	ip, _ := netip.ParseAddr(host)
	return !slices.ContainsFunc(m.list(exempt), func(entry string) bool {
		if prefix, err := netip.ParsePrefix(entry); err == nil {
			return prefix.Contains(ip)
		}
		if bare, _, err := net.SplitHostPort(entry); err == nil {
			entry = bare
		}
		return entry == "*" || entry == host || strings.HasSuffix(host, "."+strings.TrimLeft(entry, "*."))
	})
}

// dial races a record's addresses, as a consuming controller's workers do.
func (c *controller) dial(rec *record) (*controller, error) {
	// When all fail, Juju reports the one that tells it most.
	var certificate, dns, proxy, refused error
	for _, hostPort := range rec.addresses {
		host, _, _ := net.SplitHostPort(hostPort)
		outcome, answered := c.reach(hostPort, rec.caCert)
		switch {
		case c.proxied(host) && !c.spec.ProxyAllows:
			proxy = errors.New("unable to connect to API: Forbidden")
		case outcome == Unresolved:
			dns = fmt.Errorf("cannot resolve %q: lookup %s: no such host", host, host)
		case outcome == Refused:
			refused = fmt.Errorf("unable to connect to API: dial tcp %s: connect: connection refused", hostPort)
		case outcome == Answers:
			if certificate = answered.verify(host, rec.caCert); certificate == nil {
				return answered.controller, nil
			}
		}
	}
	return nil, cmp.Or(certificate, dns, proxy, refused, errors.New("api connection open timed out"))
}

// verify is a controller's check of the certificate that it finds at host.
func (s *site) verify(host, caCert string) error {
	switch c := s.controller; {
	case c != nil && caCert == c.ca.PEM && s.now.After(c.certificateExpires):
		return errors.New("unable to connect to API: x509: certificate has expired or is not yet valid")
	case c != nil && caCert == c.ca.PEM:
		return nil
	case caCert == "" && isIP(host):
		return fmt.Errorf("unable to connect to API: x509: cannot validate certificate for %s because it doesn't contain any IP SANs", host)
	case c != nil && caCert == "" && c.publicName != nil && c.publicName.host == host:
		return nil
	}
	return errors.New("unable to connect to API: x509: certificate signed by unknown authority")
}

// recordOf finds the one record that lists a model.
func (c *controller) recordOf(modelUUID string) (*record, error) {
	var records []*record
	for _, rec := range c.records {
		if rec.models[modelUUID] {
			records = append(records, rec)
		}
	}
	switch len(records) {
	case 0:
		return nil, coded(codeNotFound, "external controller with model %s not found", modelUUID)
	case 1:
		return records[0], nil
	}
	return nil, fmt.Errorf("expected 1 controller with model %s, got %d", modelUUID, len(records))
}

var errRedirected = errors.New("redirection to alternative server required")

// openModel makes a new connection to a model that has been consumed. With
// errRedirected it returns the model at its new home.
func (c *controller) openModel(uuid string) (*model, error) {
	if m := c.byUUID[uuid]; m != nil {
		return m, nil
	}
	rec, err := c.recordOf(uuid)
	if err != nil {
		return nil, err
	}
	far, err := c.dial(rec)
	switch {
	case err != nil:
		return nil, err
	case far.moved[uuid] != nil:
		return far.moved[uuid], errRedirected
	case far.byUUID[uuid] == nil:
		return nil, fmt.Errorf("unknown model: %q", uuid)
	}
	return far.byUUID[uuid], nil
}

// saveRecord replaces what is stored about a controller, and adds a model to it.
func (c *controller) saveRecord(uuid, alias, caCert string, addresses []string, modelUUID string) {
	rec := c.records[uuid]
	if rec == nil {
		rec = &record{models: map[string]bool{}}
		c.records[uuid] = rec
		// With no delays, a SAAS that comes with the record still connects first.
		c.after(0, func() { c.after(c.delays.Updater, func() { c.update(rec) }) })
	}
	rec.alias, rec.caCert, rec.addresses = alias, caCert, addresses
	rec.models[modelUUID] = true
}

// dropUnusedRecord deletes a record with the last SAAS from its controller, as releases before 4.0 do.
func (c *controller) dropUnusedRecord(uuid string) {
	if c.release.dqlite() {
		return
	}
	for _, m := range c.models {
		for _, s := range m.saas {
			if s.controllerUUID == uuid {
				return
			}
		}
	}
	delete(c.records, uuid)
}

// follow ties a migrated model to its new controller.
func (c *controller) follow(m *model) {
	for _, rec := range c.records {
		delete(rec.models, m.uuid)
	}
	c.saveRecord(m.host.uuid, m.host.name, m.host.ca.PEM, m.host.agentAddresses(), m.uuid)
}

// update is the address updater. Once it gets through it takes the other
// controller's word for the addresses, without trying them first.
func (c *controller) update(rec *record) {
	if rec.watching != nil {
		return
	}
	far, err := c.dial(rec)
	if err == nil {
		if list := far.updaterAddresses(); len(list) > 0 && c.replacesAddresses(rec.addresses, list) {
			rec.addresses = list
			c.repaired()
			far, err = c.dial(rec)
		}
	}
	if rec.watching = far; err != nil {
		c.await(&rec.waiting, func() { c.update(rec) })
	}
}

// replacesAddresses is the updater's rule. From 3.6.9 it keeps a stored list that has all the fetched addresses.
func (c *controller) replacesAddresses(stored, fetched []string) bool {
	if !c.release.atLeast(release{3, 6, 9}) {
		return !slices.Equal(stored, fetched)
	}
	return slices.ContainsFunc(fetched, func(address string) bool { return !slices.Contains(stored, address) })
}

// sever drops the connections that c's workers hold to another controller.
func (c *controller) sever(to *controller, keep func(*saas) bool) {
	for _, rec := range sortedValues(c.records) {
		if rec.watching == to {
			rec.watching = nil
			c.update(rec)
		}
	}
	for _, m := range sortedValues(c.models) {
		for _, s := range sortedValues(m.saas) {
			if s.source != nil && s.source.host == to && to != c && !keep(s) {
				s.source = nil
				s.connect()
			}
		}
	}
}
