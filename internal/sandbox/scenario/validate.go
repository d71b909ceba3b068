package scenario

import (
	"errors"
	"fmt"
	"slices"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
)

// Problems gathers what is wrong with a scenario's values.
type Problems []error

func (p *Problems) Add(where string, errs ...error) {
	for _, err := range errs {
		if err != nil {
			*p = append(*p, fmt.Errorf("%s: %w", where, err))
		}
	}
}

func checkIP(value string) error {
	return generic.Require(value == "" || netaddr.IsIP(value), "%q is not an IP address", value)
}

func checkUUID(value string) error {
	return generic.Require(value == "" || naming.ValidUUID.MatchString(value), "%q is not a UUID", value)
}

func checkName(name string) error {
	return generic.Require(naming.ValidApplication.MatchString(name), "%q is not a valid name", name)
}

// Validate checks what can be checked without following names.
func (sc *Scenario) Validate() error {
	if len(sc.Controllers) == 0 {
		return errors.New("it has no controllers")
	}
	var p Problems
	for _, name := range generic.SortedKeys(sc.Clouds) {
		p.Add("cloud "+name, generic.Require(sc.Clouds[name].Type != "", "it has no type"))
	}
	for _, name := range generic.SortedKeys(sc.Charms) {
		charm := sc.Charms[name]
		for _, endpoints := range []map[string]Endpoint{charm.Provides, charm.Requires, charm.Peers} {
			checkEndpoints(&p, "charm "+name, endpoints)
		}
	}
	for _, name := range generic.SortedKeys(sc.Controllers) {
		sc.checkController(&p, "controller "+name, generic.OrZero(sc.Controllers[name]))
	}
	for _, name := range generic.SortedKeys(sc.JAAS) {
		j := generic.OrZero(sc.JAAS[name])
		logins := []Login{LoginToken, LoginOldToken, LoginClientCredentials, LoggedOut}
		if j.Redirects {
			logins = []Login{LoginCookie, LoggedOut}
		}
		checkAccounts(&p, "jaas "+name, j.Users, j.Client, logins...)
		sc.checkAddresses(&p, "jaas "+name, generic.SortedValues(j.PublicAddresses))
	}
	return errors.Join(p...)
}

func checkEndpoints(p *Problems, where string, endpoints map[string]Endpoint) {
	for _, name := range generic.SortedKeys(endpoints) {
		e := endpoints[name]
		p.Add(where,
			generic.Require(e.Interface != "", "%s has no interface", name),
			generic.Require(e.Limit >= 0, "%s has a negative limit", name),
			oneOf("scope", e.Scope, "global", params.ScopeContainer))
	}
}

func (sc *Scenario) checkController(p *Problems, where string, c Controller) {
	p.Add(where,
		checkUUID(c.UUID),
		oneOf("service-type", c.ServiceType, ServiceCluster, ServiceLoadBalancer, ServiceExternal),
	)
	for _, q := range c.Quirks {
		p.Add(where,
			oneOf("quirk", q, StrictGrants, AdvertisesPublicDNS, NoTimeoutCommand, ForceBreaksSiblings,
				OfferRemovalDropsSecrets, PrivateConfig),
		)
	}
	for _, backend := range generic.SortedValues(c.SecretBackends) {
		p.Add(where, oneOf("backend type", backend.Type, "vault", Kubernetes))
	}
	sc.checkAddresses(p, where, append(slices.Clone(c.Addresses), c.ClusterIP, c.PublicDNSAddress))
	checkAccounts(p, where, c.Users, c.Client, LoginPassword, LoginCookie, LoggedOut)
	for _, name := range generic.SortedKeys(c.Models) {
		checkModel(p, where+": model "+name, generic.OrZero(c.Models[name]))
	}
}

// maxNodes is Juju's bound on a controller's machines.
const maxNodes = 7

func (sc *Scenario) checkAddresses(p *Problems, where string, addresses []Address) {
	for _, a := range addresses {
		p.Add(where,
			oneOf("laptop", a.Laptop, Answers, Refused, Silent, Unresolved),
			oneOf("peers", a.Peers, Answers, Refused, Silent, Unresolved),
			oneOf("scope", a.Scope, params.ScopePublic, params.ScopeCloud, params.ScopeMachine),
			oneOf("advertise", a.Advertise, ToAgents, ToClients, ToNobody),
			generic.Require(0 <= a.Node && a.Node < maxNodes, "node %d is not from 0 to %d", a.Node, maxNodes-1),
		)
		for _, name := range a.Near {
			_, ok := sc.Controllers[name]
			p.Add(where, generic.Require(ok, "there is no controller %q", name))
		}
	}
}

func checkAccounts(p *Problems, where string, users map[string]User, c Client, logins ...Login) {
	for _, name := range generic.SortedKeys(users) {
		p.Add(where,
			generic.Require(naming.ValidUser.MatchString(name), "%q is not a valid user name", name),
			oneOf("access", permission.Level(users[name].Access), permission.ControllerLevels...),
		)
	}
	p.Add(where,
		oneOf("login", c.Login, logins...),
		oneOf("credential", c.Credential, CredentialWrong, CredentialExpired),
		oneOf("tunnel", c.Tunnel, TunnelWorks, TunnelNone, TunnelBadToken, TunnelNoPod, TunnelDown),
	)
}

func checkModel(p *Problems, where string, m Model) {
	p.Add(where, checkUUID(m.UUID), checkIP(m.NAT), netaddr.CheckCIDRs(m.IngressAllow))
	for _, access := range generic.SortedValues(m.Access) {
		p.Add(where, oneOf("access", permission.Level(access), permission.ModelLevels...))
	}
	for _, kind := range generic.SortedKeys(m.Blocks) {
		p.Add(where, oneOf("block", kind, "change", "remove", "destroy"))
	}
	for _, name := range generic.SortedKeys(m.Applications) {
		a := generic.OrZero(m.Applications[name])
		p.Add(where, checkIP(a.ServiceAddress))
		p.Add(where,
			checkName(name),
			checkIP(a.Address),
			generic.Require(generic.OrZero(a.Units) >= 0, "%s has a negative number of units", name),
			oneOf("new-relations", a.NewRelations, RelationJoining, RelationOneSided, RelationLost),
		)
	}
	for _, name := range generic.SortedKeys(m.Offers) {
		o := generic.OrZero(m.Offers[name])
		p.Add(where, checkName(name))
		for _, access := range generic.SortedValues(o.Grant) {
			p.Add(where, oneOf("grant", permission.Level(access), permission.OfferLevels...))
		}
		for _, c := range o.Connections {
			p.Add(where,
				netaddr.CheckCIDRs(c.Subnets),
				oneOf("status", c.Status, params.StatusJoining, params.StatusJoined, params.StatusSuspending,
					params.StatusSuspended, params.StatusError, "broken"),
			)
		}
	}
	for _, name := range generic.SortedKeys(m.SAAS) {
		p.Add(where,
			checkName(name),
			oneOf("state", generic.OrZero(m.SAAS[name]).State, SAASDying, SAASTerminated, SAASStale, SAASHeld,
				SAASRenewed, SAASQuiet, SAASUnremovable),
		)
	}
	for _, r := range m.Relations {
		p.Add(where,
			netaddr.CheckCIDRs(r.Via),
			oneOf("state", r.State, RelationSuspended, RelationDying, RelationJoining, RelationOneSided,
				RelationUnlisted, RelationError),
		)
	}
}

// oneOf accepts the empty string, which is always the default.
func oneOf[S ~string](what string, value S, allowed ...S) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s %q is not one of %v", what, value, allowed)
}
