package world

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/scenario"
)

// record is what a consuming controller has stored about an offering one. All
// of its models share it.
type record struct {
	alias, CACert string
	Addresses     []string
	models        map[string]bool
	// watching is the controller to which the address updater is connected.
	watching *Controller
	waiting  bool
}

// Reach dials one address from a controller, and says who answered. Of several
// at one address it prefers the one wanted.
func (c *Controller) Reach(hostPort, wantedCA string) (scenario.Reach, *Server) {
	outcome, found := scenario.Reach(""), (*Server)(nil)
	for _, a := range c.Hosts[hostPort] {
		switch r := a.fromPeer(c); {
		case r == scenario.Answers && a.server.Down:
			outcome = scenario.Refused
		case r != scenario.Answers:
			outcome = r
		case found == nil, a.server.Controller != nil && a.server.Controller.CA.PEM == wantedCA:
			found = a.server
		}
	}
	switch host, _, _ := net.SplitHostPort(hostPort); {
	case found != nil:
		return scenario.Answers, found
	case outcome != "":
		return outcome, nil
	case netaddr.IsLoopback(host):
		return scenario.Refused, nil
	case netaddr.IsIP(host):
		return scenario.Silent, nil
	}
	return scenario.Unresolved, nil
}

// proxied reports whether the controller's agent would send host to its HTTP proxy.
func (c *Controller) proxied(host string) bool {
	m := c.ControllerModel()
	exempt := "juju-no-proxy"
	if m.Setting("juju-https-proxy") == "" && m.Setting("juju-http-proxy") == "" {
		exempt = "no-proxy"
		if m.Setting("https-proxy") == "" && m.Setting("http-proxy") == "" {
			return false
		}
	}
	ip, _ := netip.ParseAddr(host)
	if ip.Is6() {
		host = "[" + host + "]"
	}
	// The agent cuts each entry at its last colon, which spoils a bare IPv6 address or subnet. It would honour
	// a list of just "*", but never gets one: the API server adds its own addresses.
	return !slices.ContainsFunc(m.ListSetting(exempt), func(entry string) bool {
		if cut := strings.LastIndexAny(entry, ":]"); cut >= 0 && entry[cut] == ':' {
			entry = entry[:cut]
		}
		if prefix, err := netip.ParsePrefix(entry); err == nil {
			return prefix.Contains(ip)
		}
		return strings.HasSuffix("."+host, "."+strings.TrimPrefix(entry, "."))
	})
}

// dial races a record's addresses, as a consuming controller's workers do.
func (c *Controller) dial(rec *record) (*Controller, error) {
	// When all fail, Juju reports the one that tells it most.
	var certificate, dns, proxy, refused error
	for _, hostPort := range rec.Addresses {
		host, _, _ := net.SplitHostPort(hostPort)
		outcome, answered := c.Reach(hostPort, rec.CACert)
		switch {
		case c.proxied(host) && !c.spec.ProxyAllows:
			proxy = errors.New("unable to connect to API: Forbidden")
		case outcome == scenario.Unresolved:
			dns = fmt.Errorf("cannot resolve %q: lookup %s: no such host", host, host)
		case outcome == scenario.Refused:
			refused = fmt.Errorf("unable to connect to API: dial tcp %s: connect: connection refused", hostPort)
		case outcome == scenario.Answers:
			certificate = answered.verify(host, rec.CACert)
			if certificate == nil {
				return answered.Controller, nil
			}
		}
	}
	return nil, cmp.Or(certificate, dns, proxy, refused, errors.New("api connection open timed out"))
}

// verify is a controller's check of the certificate that it finds at host.
func (s *Server) verify(host, caCert string) error {
	switch c := s.Controller; {
	case c != nil && caCert == c.CA.PEM && s.Now.After(c.CertificateExpires):
		return errors.New("unable to connect to API: x509: certificate has expired or is not yet valid")
	case c != nil && caCert == c.CA.PEM:
		return nil
	case caCert == "" && netaddr.IsIP(host):
		return fmt.Errorf("unable to connect to API: x509: cannot validate certificate for %s "+
			"because it doesn't contain any IP SANs",
			host)
	case c != nil && caCert == "" && c.PublicName != nil && c.PublicName.Host == host:
		return nil
	}
	return errors.New("unable to connect to API: x509: certificate signed by unknown authority")
}

// RecordOf finds the one record that lists a model.
func (c *Controller) RecordOf(modelUUID string) (*record, error) {
	var records []*record
	for _, rec := range c.records {
		if rec.models[modelUUID] {
			records = append(records, rec)
		}
	}
	switch len(records) {
	case 0:
		return nil, params.Errorf(params.CodeNotFound, "external controller with model %s not found", modelUUID)
	case 1:
		return records[0], nil
	}
	return nil, fmt.Errorf("expected 1 controller with model %s, got %d", modelUUID, len(records))
}

var ErrRedirected = errors.New("redirection to alternative server required")

// openModel makes a new connection to a model that has been consumed. With
// ErrRedirected it returns where the model went.
func (c *Controller) openModel(uuid string) (*Model, *Departure, error) {
	if m := c.ByUUID[uuid]; m != nil {
		return m, nil, nil
	}
	rec, err := c.RecordOf(uuid)
	if err != nil {
		return nil, nil, err
	}
	return c.openModelAt(rec, uuid)
}

func (c *Controller) openModelAt(rec *record, uuid string) (*Model, *Departure, error) {
	far, err := c.dial(rec)
	switch {
	case err != nil:
		return nil, nil, err
	case far.MigratedModels[uuid] != nil:
		return nil, far.MigratedModels[uuid], ErrRedirected
	case far.ByUUID[uuid] == nil:
		return nil, nil, fmt.Errorf("unknown model: %q", uuid)
	}
	return far.ByUUID[uuid], nil, nil
}

// saveRecord replaces what is stored about a controller, and adds a model to it.
func (c *Controller) saveRecord(uuid, alias, caCert string, addresses []string, modelUUID string) {
	rec := c.records[uuid]
	if rec == nil {
		rec = &record{models: map[string]bool{}}
		c.records[uuid] = rec
		// With no delays, a SAAS that comes with the record still connects first.
		c.after(0, func() { c.after(c.Delays.Updater, func() { c.runUpdater(rec) }) })
	}
	rec.alias, rec.CACert, rec.Addresses = alias, caCert, addresses
	rec.models[modelUUID] = true
}

// dropUnusedRecord deletes a record with the last SAAS from its controller, as releases before 4.0 do.
func (c *Controller) dropUnusedRecord(uuid string) {
	if c.Release.IsJuju4() {
		return
	}
	for _, m := range c.Models {
		for _, s := range m.SAAS {
			if s.ControllerUUID == uuid {
				return
			}
		}
	}
	delete(c.records, uuid)
}

// runUpdater is the address updater. Once it gets through it takes the other
// controller's word for the addresses, without trying them first.
func (c *Controller) runUpdater(rec *record) {
	if rec.watching != nil {
		return
	}
	far, err := c.dial(rec)
	if err == nil {
		if list := far.updaterAddresses(); len(list) > 0 && c.replacesAddresses(rec.Addresses, list) {
			rec.Addresses = list
			c.WakeFailedWorkers()
			far, err = c.dial(rec)
		}
	}
	rec.watching = far
	if err != nil {
		c.retryAfterChange(&rec.waiting, func() { c.runUpdater(rec) })
	}
}

// replacesAddresses is the updater's rule. From 3.6.9 it keeps a stored list that has all the fetched addresses.
func (c *Controller) replacesAddresses(stored, fetched []string) bool {
	if !c.Release.AtLeast(release.New(3, 6, 9)) {
		return !slices.Equal(stored, fetched)
	}
	return slices.ContainsFunc(fetched, func(address string) bool { return !slices.Contains(stored, address) })
}

// dropConnectionsTo drops the connections that c's workers hold to another controller.
// A SAAS that the scenario says is held keeps its own until the start.
func (c *Controller) dropConnectionsTo(to *Controller) {
	for _, rec := range generic.SortedValues(c.records) {
		if rec.watching == to {
			rec.watching = nil
			c.runUpdater(rec)
		}
	}
	for _, m := range generic.SortedValues(c.Models) {
		for _, s := range generic.SortedValues(m.SAAS) {
			held := c.building && s.State == scenario.SAASHeld
			if s.source != nil && s.source.Controller == to && to != c && !held {
				s.source = nil
				s.connect()
			}
		}
	}
}
