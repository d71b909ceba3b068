// Package estates draws random estates for the sandbox, and random commands on them, each with what it truly asks for.
// Like the oracle, it imports nothing of the product.
package estates

import (
	"slices"
	"strings"

	"juju-xrel/test/oracle"
)

// Estate is some controllers, and what one operator's client knows of them.
type Estate struct {
	// NoStore says that every login comes from the environment.
	NoStore bool
	// Traits names each notable thing that was drawn, for the report.
	Traits map[string]bool

	dice        Dice
	controllers []*controller
	// offering and consuming are the models. None is both.
	offering, consuming []*model
	offers              []*offer
	saases              []*saas
	slow                bool
}

type controller struct {
	name, version string
	// operator is the user whom the client logs in as.
	operator string
	// storeNames and envName are this client's own names for it. It may have none.
	storeNames []string
	envName    string
	behindJAAS bool
}

type model struct {
	controller  *controller
	owner, name string
	// local says that two of its own applications are related.
	local bool
}

func (m *model) path() string { return m.owner + "/" + m.name }

func (m *model) String() string { return m.controller.name + ":" + m.path() }

// offer is an application of an offering model, and the offer of that name if there is one.
type offer struct {
	model     *model
	name      string
	exists    bool
	endpoints []string
	grants    map[string]string
	// leftovers has the model of each connection with no relation: nil for one that is nowhere to be seen.
	leftovers []*model
}

func (o *offer) id() oracle.Offer { return oracle.Offer{Model: o.model.String(), Name: o.name} }

type saas struct {
	model *model
	offer *offer
	// nickname is the controller's name in the stored URL.
	name, nickname, user string
	terminated           bool
	relations            []relation
}

type relation struct {
	end
	state string
}

// end is an endpoint of a consuming application.
type end struct{ application, endpoint string }

// Every consuming model has these ends. That of kiosk has a limit of 1.
var ends = []end{{"till", "x"}, {"till", "y"}, {"kiosk", "x"}}

// offered gives the endpoint that fits on an offer.
func (e end) offered() string { return map[string]string{"x": "a", "y": "b"}[e.endpoint] }

func link(m *model, e end, o *offer) oracle.Link {
	return oracle.Link{Model: m.String(), Application: e.application, Endpoint: e.endpoint, Offer: o.id()}
}

const (
	jaasName = "cloud"
	jaasUser = "alice@example.test"
	// externalUser can consume through the grant to everyone.
	externalUser = "eve@example.test"
)

// Draw draws an estate.
func Draw(d Dice) *Estate {
	e := &Estate{dice: d, Traits: map[string]bool{}}
	e.drawControllers()
	e.drawModels()
	for _, m := range e.offering {
		for _, name := range []string{"ledger", "books"} {
			e.drawOffer(m, name)
		}
	}
	for _, m := range e.consuming {
		for _, o := range e.offers {
			if o.exists && d.Chance(160/len(e.offers)) {
				e.drawSAAS(m, o)
			}
		}
	}
	e.slow = e.trait("slow workers", 25)
	return e
}

// trait draws whether the estate has something, and notes it if so.
func (e *Estate) trait(name string, percent int) bool {
	has := e.dice.Chance(percent)
	e.Traits[name] = e.Traits[name] || has
	return has
}

func (e *Estate) drawControllers() {
	fronted := e.trait("JAAS", 20)
	e.NoStore = !fronted && e.trait("no client store", 8)
	for _, name := range []string{"prod", "staging", "apps", "edge"} {
		c := &controller{name: name, operator: "admin"}
		c.version = Pick(e.dice, "2.9", "3.1", "3.4", "3.6", "3.6", "3.6", "3.6", "4.0.5", "4.0.14", "4.0.14")
		c.behindJAAS = fronted && (name == "prod" && e.dice.Chance(50) || name == "apps")
		if c.behindJAAS {
			c.version = "3.6"
		} else if e.trait("an operator who is no superuser", 10) {
			c.operator = "ops"
		}
		e.Traits["release "+c.version[:3]] = true
		e.drawNames(c)
		e.controllers = append(e.controllers, c)
	}
}

func (e *Estate) drawNames(c *controller) {
	switch {
	case c.behindJAAS && e.dice.Chance(50):
	case (c.name == "prod" || c.name == "edge") && e.trait("a controller that is unknown here", 10):
	case e.NoStore, e.trait("a controller only in the environment", 6):
		c.envName = "ci-" + c.name
	default:
		c.storeNames = []string{c.name}
		if e.trait("a controller with two names in the store", 10) {
			c.storeNames = append(c.storeNames, c.name+"-again")
		}
		if e.trait("a second name from the environment", 12) {
			c.envName = "ci-" + c.name
		}
	}
}

func (e *Estate) drawModels() {
	prod, staging, apps, edge := e.controllers[0], e.controllers[1], e.controllers[2], e.controllers[3]
	add := func(models *[]*model, c *controller, owner, name string) {
		*models = append(*models, &model{controller: c, owner: c.user(owner), name: name, local: e.dice.Chance(20)})
	}
	add(&e.offering, prod, "admin", "db")
	add(&e.offering, staging, "admin", "db")
	add(&e.consuming, apps, "admin", "shop")
	add(&e.consuming, edge, "admin", Pick(e.dice, "shop", "mall"))
	if e.trait("one model name with several owners", 12) {
		add(&e.offering, prod, "owen", "db")
	}
	if e.trait("one model name with several owners", 20) {
		add(&e.consuming, apps, "owen", "shop")
	} else if e.dice.Chance(50) {
		add(&e.consuming, Pick(e.dice, prod, staging, apps), "admin", "depot")
	}
}

// user spells a user's name as the controller needs it: JAAS has no local users.
func (c *controller) user(name string) string {
	switch {
	case !c.behindJAAS || strings.Contains(name, "@"):
		return name
	case name == "admin":
		return jaasUser
	}
	return name + "@example.test"
}

func (e *Estate) drawOffer(m *model, name string) {
	o := &offer{model: m, name: name, endpoints: []string{"a", "b"}, grants: map[string]string{}}
	o.exists = e.dice.Chance(map[string]int{"ledger": 95, "books": 70}[name])
	e.offers = append(e.offers, o)
	if !o.exists {
		return
	}
	if e.dice.Chance(15) {
		o.endpoints = o.endpoints[:1]
	}
	for _, user := range []string{"bob", "carol"} {
		if e.dice.Chance(40) {
			o.grants[m.controller.user(user)] = Pick(e.dice, "read", "consume", "admin")
		}
	}
	if e.trait("a leftover connection", 12) {
		o.leftovers = append(o.leftovers, Pick(e.dice, append(slices.Clone(e.consuming), nil)...))
	}
}

func (e *Estate) drawSAAS(m *model, o *offer) {
	s := &saas{model: m, offer: o, name: e.freeSAASName(m, o), nickname: e.drawNickname(m, o), user: e.drawUser(o)}
	e.saases = append(e.saases, s)
	if s.terminated = e.trait("a terminated SAAS", 4); s.terminated {
		return
	}
	for _, candidate := range ends {
		full := candidate.application == "kiosk" && slices.ContainsFunc(e.saases, func(other *saas) bool {
			return other.model == m && other.has(candidate)
		})
		if full || !slices.Contains(o.endpoints, candidate.offered()) || !e.dice.Chance(50) {
			continue
		}
		r := relation{end: candidate}
		if e.trait("a suspended relation", 7) {
			r.state = "suspended"
		} else if e.trait("a relation that its offer does not list", 2) {
			r.state = "unlisted"
		}
		s.relations = append(s.relations, r)
	}
}

func (s *saas) has(wanted end) bool {
	return slices.ContainsFunc(s.relations, func(r relation) bool { return r.end == wanted })
}

// freeSAASName is the offer's name, or where a namesake has that, a name that no other offer would get.
func (e *Estate) freeSAASName(m *model, o *offer) string {
	if slices.ContainsFunc(e.saases, func(s *saas) bool { return s.model == m && s.name == o.name }) {
		e.Traits["SAASes of namesakes in one model"] = true
		return o.alias()
	}
	return o.name
}

func (o *offer) alias() string {
	return o.name + "-" + o.model.controller.name + "-" + o.model.owner[:1]
}

func (e *Estate) drawNickname(m *model, o *offer) string {
	far := o.model.controller
	switch {
	case far == m.controller && e.dice.Chance(50):
		return "-"
	case len(far.names()) == 0, e.trait("a colleague's name for a controller", 15):
		return far.colleaguesName()
	}
	return Pick(e.dice, far.names()...)
}

// drawUser picks who consumed the offer, and gives them the access that they need.
func (e *Estate) drawUser(o *offer) string {
	switch {
	case e.trait("a user who consumes through everyone@external", 8):
		o.grants[oracle.Everyone] = "consume"
		if e.dice.Chance(60) {
			o.grants[externalUser] = "read"
		}
		return externalUser
	case e.dice.Chance(30):
		user := o.model.controller.user("bob")
		if o.grants[user] != "admin" {
			o.grants[user] = "consume"
		}
		return user
	}
	return o.model.owner
}

// saasOf gives a model's live SAAS for an offer, or nil.
func (e *Estate) saasOf(m *model, o *offer) *saas {
	i := slices.IndexFunc(e.saases, func(s *saas) bool { return s.model == m && s.offer == o && !s.terminated })
	if i < 0 {
		return nil
	}
	return e.saases[i]
}

// tie is one relation that the estate has.
type tie struct {
	*saas
	relation
}

func (t tie) link() oracle.Link { return link(t.model, t.end, t.offer) }

// visible is false for a relation that neither its offer nor a search of all models shows.
func (e *Estate) visible(t tie) bool {
	return t.state != "unlisted" || e.isSearched(t.model.controller)
}

// traceable reports whether a connection or a stored URL leads from a relation to its offer.
func (e *Estate) traceable(t tie) bool { return t.state != "unlisted" || e.visible(t) && t.proven() }

// ties lists the relations that pass a test.
func (e *Estate) ties(keep func(tie) bool) (all []tie) {
	for _, s := range e.saases {
		for _, r := range s.relations {
			if t := (tie{s, r}); keep(t) {
				all = append(all, t)
			}
		}
	}
	return all
}
