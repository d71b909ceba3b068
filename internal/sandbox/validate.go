package sandbox

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// check builds the scenario, which is the sure way to find a name that refers to nothing.
func (sc *Scenario) check() error {
	_, err := build(sc, time.Now)
	return err
}

// problems gathers what is wrong with a scenario's values.
type problems []error

func (p *problems) add(where string, errs ...error) {
	for _, err := range errs {
		if err != nil {
			*p = append(*p, fmt.Errorf("%s: %w", where, err))
		}
	}
}

func require(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func checkIP(value string) error {
	return require(value == "" || isIP(value), "%q is not an IP address", value)
}

func checkUUID(value string) error {
	return require(value == "" || validUUID.MatchString(value), "%q is not a UUID", value)
}

func checkName(name string) error {
	return require(validApplication.MatchString(name), "%q is not a valid name", name)
}

func checkCIDRs(values []string) error {
	for _, value := range values {
		if _, err := netip.ParsePrefix(value); err != nil {
			return fmt.Errorf("invalid CIDR address: %s", value)
		}
	}
	return nil
}

// checkValues checks what can be checked without following names.
func (sc *Scenario) checkValues() error {
	if len(sc.Controllers) == 0 {
		return errors.New("it has no controllers")
	}
	var p problems
	for _, name := range sortedKeys(sc.Clouds) {
		p.add("cloud "+name, require(sc.Clouds[name].Type != "", "it has no type"))
	}
	for _, name := range sortedKeys(sc.Charms) {
		for _, e := range sc.Charms[name].endpoints() {
			p.add("charm "+name, require(e.Interface != "", "%s has no interface", e.name),
				require(e.Limit >= 0, "%s has a negative limit", e.name), oneOf("scope", e.Scope, "global", scopeContainer))
		}
	}
	for _, name := range sortedKeys(sc.Controllers) {
		sc.checkController(&p, "controller "+name, orZero(sc.Controllers[name]))
	}
	for _, name := range sortedKeys(sc.JAAS) {
		j := orZero(sc.JAAS[name])
		logins := []Login{LoginToken, LoginOldToken, LoginClientCredentials, LoggedOut}
		if j.Redirects {
			logins = []Login{LoginCookie, LoggedOut}
		}
		checkAccounts(&p, "jaas "+name, j.Users, j.Client, logins...)
		sc.checkAddresses(&p, "jaas "+name, sortedValues(j.PublicAddresses))
	}
	return errors.Join(p...)
}

func (sc *Scenario) checkController(p *problems, where string, c Controller) {
	p.add(where, checkUUID(c.UUID), oneOf("service-type", c.ServiceType, ServiceCluster, ServiceLoadBalancer, ServiceExternal))
	for _, q := range c.Quirks {
		p.add(where, oneOf("quirk", q, StrictGrants, AdvertisesPublicDNS, NoTimeoutCommand, ForceBreaksSiblings, OfferRemovalDropsSecrets, PrivateConfig))
	}
	for _, backend := range sortedValues(c.SecretBackends) {
		p.add(where, oneOf("backend type", backend.Type, "vault", kubernetes))
	}
	sc.checkAddresses(p, where, append(slices.Clone(c.Addresses), c.ClusterIP, c.PublicDNSAddress))
	checkAccounts(p, where, c.Users, c.Client, LoginPassword, LoginCookie, LoggedOut)
	for _, name := range sortedKeys(c.Models) {
		checkModel(p, where+": model "+name, orZero(c.Models[name]))
	}
}

// maxNodes is Juju's bound on a controller's machines.
const maxNodes = 7

func (sc *Scenario) checkAddresses(p *problems, where string, addresses []Address) {
	for _, a := range addresses {
		p.add(where, oneOf("laptop", a.Laptop, Answers, Refused, Silent, Unresolved), oneOf("peers", a.Peers, Answers, Refused, Silent, Unresolved),
			oneOf("scope", a.Scope, scopePublic, scopeCloud, scopeMachine), oneOf("advertise", a.Advertise, ToAgents, ToClients, ToNobody),
			require(0 <= a.Node && a.Node < maxNodes, "node %d is not from 0 to %d", a.Node, maxNodes-1))
		for _, name := range a.Near {
			_, ok := sc.Controllers[name]
			p.add(where, require(ok, "there is no controller %q", name))
		}
	}
}

func checkAccounts(p *problems, where string, users map[string]User, c Client, logins ...Login) {
	for _, name := range sortedKeys(users) {
		p.add(where, require(validUser.MatchString(name), "%q is not a valid user name", name), oneOf("access", level(users[name].Access), controllerLevels...))
	}
	p.add(where, oneOf("login", c.Login, logins...), oneOf("credential", c.Credential, CredentialWrong, CredentialExpired),
		oneOf("tunnel", c.Tunnel, TunnelWorks, TunnelNone, TunnelBadToken, TunnelNoPod, TunnelDown))
}

func checkModel(p *problems, where string, m Model) {
	p.add(where, checkUUID(m.UUID), checkIP(m.NAT), checkCIDRs(m.IngressAllow))
	for _, call := range m.Hangs {
		p.add(where, require(methods[call].run != nil, "there is no call %q to hang", call))
	}
	for _, access := range sortedValues(m.Access) {
		p.add(where, oneOf("access", level(access), modelLevels...))
	}
	for _, kind := range sortedKeys(m.Blocks) {
		p.add(where, oneOf("block", kind, "change", "remove", "destroy"))
	}
	for _, name := range sortedKeys(m.Applications) {
		a := orZero(m.Applications[name])
		p.add(where, checkIP(a.ServiceAddress))
		p.add(where, checkName(name), checkIP(a.Address), require(orZero(a.Units) >= 0, "%s has a negative number of units", name),
			oneOf("new-relations", a.NewRelations, RelationJoining, RelationOneSided, RelationLost))
	}
	for _, name := range sortedKeys(m.Offers) {
		o := orZero(m.Offers[name])
		p.add(where, checkName(name))
		for _, access := range sortedValues(o.Grant) {
			p.add(where, oneOf("grant", level(access), offerLevels...))
		}
		for _, c := range o.Connections {
			p.add(where, checkCIDRs(c.Subnets), oneOf("status", c.Status, statusJoining, statusJoined, statusSuspending, statusSuspended, statusError, "broken"))
		}
	}
	for _, name := range sortedKeys(m.SAAS) {
		p.add(where, checkName(name), oneOf("state", orZero(m.SAAS[name]).State, SAASDying, SAASTerminated, SAASStale, SAASHeld, SAASRenewed, SAASQuiet, SAASUnremovable))
	}
	for _, r := range m.Relations {
		p.add(where, checkCIDRs(r.Via), oneOf("state", r.State, RelationSuspended, RelationDying, RelationJoining, RelationOneSided, RelationError))
	}
}

// checkClients checks the names that only the client store uses.
func (b *builder) checkClients() error {
	var p problems
	taken := map[string]bool{}
	for _, s := range sortedValues(b.sites) {
		for _, name := range s.storeNames() {
			p.add(s.name, require(!taken[name], "the store has two controllers called %s", name),
				require(!strings.ContainsAny(name, `/\`), "%q cannot name a cookie jar", name))
			taken[name] = true
		}
		for _, name := range s.client.MissingModels {
			p.add(s.name, require(s.findModel(name) != nil, "there is no model %q to be missing", name))
		}
		tunnel := s.client.Tunnel != "" && s.client.Tunnel != TunnelNone
		p.add(s.name, require(!tunnel || s.controller != nil && s.controller.cloud.kubernetes(), "only a Kubernetes controller has a tunnel"))
	}
	if current := b.scenario.Current; current != "" {
		name, modelName, _ := strings.Cut(current, ":")
		s := b.sites[name]
		p.add("current", require(s != nil && (modelName == "" || s.findModel(modelName) != nil), "there is no %q", current))
	}
	return errors.Join(p...)
}
