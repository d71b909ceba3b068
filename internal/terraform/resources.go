package terraform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// file gives each resource its meaning.
func (doc *document) file(kind Kind) *File {
	t := newTracer(doc)
	f := &File{Kind: kind, Resources: doc.resources}
	lists.Sort(doc.instances, func(a, b *instance) int { return cmp.Compare(a.address, b.address) })
	for _, key := range slices.Sorted(maps.Keys(doc.providers)) {
		f.Providers = append(f.Providers, doc.providers[key])
	}
	charms, rewrite := t.describedCharms(), doc.rewrite()
	for _, in := range doc.instances {
		if in.data {
			continue
		}
		switch in.resourceType {
		case typeIntegration:
			f.addIntegration(t, in)
		case typeOffer:
			f.Offers = append(f.Offers, changeOf(t, in, side.offer))
		case typeAccess, typeJAASAccess:
			f.Grants = append(f.Grants, changeOf(t, in, func(s side) *Grants { return s.grants(rewrite) }))
		case typeApplication:
			application := func(s side) *Application { return s.application(charms) }
			f.Applications = append(f.Applications, changeOf(t, in, application))
		case typeModel:
			f.Models = append(f.Models, changeOf(t, in, side.managedModel))
		case typeController:
			if in.action.Destroys() {
				f.DestroyedControllers = append(f.DestroyedControllers, prose.Printable(in.address))
			}
		case typeCharm:
		default:
			f.Rights = append(f.Rights, changeOf(t, in, side.right))
		}
	}
	f.completeModels(t)
	return f
}

func changeOf[T any](t *tracer, in *instance, read func(side) *T) Change[T] {
	c := Change[T]{Address: prose.Printable(in.address), Action: in.action, CreateFirst: in.createFirst}
	if in.before != nil {
		c.Before = read(side{tracer: t, in: in, values: in.before, doubt: &Doubt{}})
	}
	if in.after != nil {
		c.After = read(side{tracer: t, in: in, values: in.after, doubt: &Doubt{}})
	}
	return c
}

func (s side) offer() *Offer {
	o := &Offer{OfferRef: s.ownOffer(), Application: s.offeredApplication()}
	endpoints := s.values.get(attrEndpoints)
	if s.values.get(attrEndpoint).isSet() {
		endpoints = s.values.get(attrEndpoint)
		endpoints.items = []string{endpoints.text}
	}
	if endpoints.unknown {
		s.giveUp(endpoints.key, stopUnknown)
	}
	for _, text := range endpoints.items {
		if name := s.name(value{key: endpoints.key, text: text}, juju.CheckEndpointName); name != "" {
			o.Endpoints = append(o.Endpoints, name)
		}
	}
	o.Endpoints = lists.Set(o.Endpoints)
	switch {
	case s.values.get(attrAllowForce).text == "true":
		o.Force = ForceAllowed
	case s.values.has(attrAllowForce):
		o.Force = ForceNever
	}
	o.Doubt = *s.doubt
	return o
}

var jaasLevels = map[string]juju.OfferAccess{
	"reader": juju.OfferRead, "consumer": juju.OfferConsume, "administrator": juju.OfferAdmin,
}

const serviceAccountDomain = "@serviceaccount"

// rewrite goes by the forms of the resources: an offer had one endpoint before 0.20, and models had names before 1.0.
func (doc *document) rewrite() Rewrite {
	rewrite := RewriteNever
	for _, in := range doc.instances {
		switch values := cmp.Or(in.after, in.before); {
		case in.resourceType == typeOffer && values.has(attrEndpoint) && !values.has(attrEndpoints):
			return RewriteAlways
		case values.has(attrModelName):
			rewrite = RewritePerhaps
		}
	}
	return rewrite
}

func (s side) grants(rewrite Rewrite) *Grants {
	g := &Grants{
		Offer: s.offerAt(s.values.get(attrOfferURL), s.config(s.in).blockConfig),
		JAAS:  s.in.resourceType == typeJAASAccess,
	}
	if g.JAAS {
		level, known := jaasLevels[s.values.get(attrAccess).text]
		if g.Incomplete = !known; known {
			g.addListed(s.values, level)
		}
	} else {
		g.Rewrite = rewrite
		g.add(s.values.get(attrAdmin), juju.OfferAdmin, "")
		g.add(s.values.get(attrConsume), juju.OfferConsume, "")
		g.add(s.values.get(attrRead), juju.OfferRead, "")
	}
	g.Users, g.Doubt = manifest.HighestGrants(g.Users), *s.doubt
	return g
}

// addListed reads the lists that all of JAAS's access resources have.
func (g *Grants) addListed(v *values, level juju.OfferAccess) {
	g.add(v.get(attrUsers), level, "")
	g.add(v.get(attrServiceAccounts), level, serviceAccountDomain)
	if level < juju.OfferConsume {
		return
	}
	for _, key := range []attribute{attrGroups, attrRoles, attrIdPGroups} {
		if v.get(key).unknown {
			g.Groups = append(g.Groups, string(key)+"/planned")
		}
		for _, id := range v.get(key).items {
			g.Groups = append(g.Groups, string(key)+"/"+id)
		}
	}
	g.Groups = lists.Set(g.Groups)
}

func (g *Grants) add(users value, level juju.OfferAccess, domain string) {
	g.Incomplete = g.Incomplete || users.unknown
	for _, text := range users.items {
		user := asUser(strings.TrimSuffix(text, domain) + domain)
		if user == "" {
			g.Incomplete = true
			continue
		}
		g.Users = append(g.Users, juju.Grant{User: user, Access: level})
	}
}

// settingKeys are the keys of a juju_model's config that are decoded. Their values are only compared.
var settingKeys = map[string]Settings{
	"egress-subnets": EgressSubnets, "saas-ingress-allow": IngressAllow, "secret-backend": SecretBackend,
}

func (s side) managedModel() *Model {
	m := s.ownModel()
	if s.in.action != Update || s.values != s.in.after {
		return &m
	}
	before, after := s.in.before.get(attrConfig), s.values.get(attrConfig)
	for key, setting := range settingKeys {
		if after.unknown || before.lookup(key) != after.lookup(key) {
			m.Changing |= setting
		}
	}
	backend := s.values.get(attrSecretBackend)
	if backend.unknown || backend.text != s.in.before.get(attrSecretBackend).text {
		m.Changing |= SecretBackend
	}
	return &m
}

func (s side) application(described map[Charm][]state.Endpoint) *Application {
	a := &Application{Model: s.model(), Name: s.ownApplication(), Charm: charmOf(s.charmBlock(), attrName)}
	a.Endpoints, a.Doubt = described[a.Charm], *s.doubt
	return a
}

func charmOf(v *values, nameKey attribute) Charm {
	charm := Charm{Name: valid(v.get(nameKey).text, juju.CheckApplicationName)}
	if revision := v.get(attrRevision).text; strings.Trim(revision, "0123456789") == "" {
		charm.Revision = revision
	}
	return charm
}

// describedCharms gives the endpoints of each charm that a data.juju_charm has read.
func (t *tracer) describedCharms() map[Charm][]state.Endpoint {
	charms := map[Charm][]state.Endpoint{}
	for _, in := range t.doc.instances {
		if in.resourceType != typeCharm || t.instances[in.address] != in {
			continue
		}
		charm, provides, requires := charmOf(in.after, attrCharm), in.after.get(attrProvides), in.after.get(attrRequires)
		if charm.Name == "" || charm.Revision == "" || provides.unknown || requires.unknown {
			continue
		}
		endpoints := slices.Concat(endpointsOf(provides, state.Provider), endpointsOf(requires, state.Requirer))
		if _, declared := state.FindEndpoint(endpoints, state.JujuInfo); !declared {
			implicit := state.Endpoint{Name: state.JujuInfo, Role: state.Provider, Interface: state.JujuInfo}
			endpoints = append(endpoints, implicit)
		}
		lists.Sort(endpoints, func(a, b state.Endpoint) int { return cmp.Compare(a.Name, b.Name) })
		charms[charm] = endpoints
	}
	return charms
}

func endpointsOf(interfaces value, role state.Role) []state.Endpoint {
	var endpoints []state.Endpoint
	for i := 0; i+1 < len(interfaces.items); i += 2 {
		name := valid(interfaces.items[i], juju.CheckEndpointName)
		kind := valid(interfaces.items[i+1], juju.CheckEndpointName)
		if name != "" && kind != "" {
			endpoints = append(endpoints, state.Endpoint{Name: name, Role: role, Interface: kind})
		}
	}
	return endpoints
}
