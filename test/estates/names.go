package estates

import (
	"slices"
	"strings"
)

// names lists all by which this client reaches the controller's models.
func (c *controller) names() []string {
	names := slices.Clone(c.storeNames)
	if c.envName != "" {
		names = append(names, c.envName)
	}
	if c.behindJAAS {
		names = append(names, jaasName)
	}
	return names
}

func (c *controller) known() bool { return len(c.names()) > 0 }

func (c *controller) answersTo(name string) bool { return slices.Contains(c.names(), name) }

// isSearched reports whether a search of all controllers reaches one. Beside a store, it passes over the environment's.
func (e *Estate) isSearched(c *controller) bool {
	return len(c.storeNames) > 0 || c.behindJAAS || e.NoStore && c.known()
}

// colleaguesName is a name that this client does not know.
func (c *controller) colleaguesName() string { return "their-" + c.name }

func (e *Estate) models() []*model { return slices.Concat(e.offering, e.consuming) }

// Release implements oracle.Estate.
func (e *Estate) Release(trueModel string) string {
	name, _, _ := strings.Cut(trueModel, ":")
	return e.controllers[slices.IndexFunc(e.controllers, func(c *controller) bool { return c.name == name })].version
}

// TrueModel implements oracle.Estate.
func (e *Estate) TrueModel(server, path string) string {
	// A controller of the environment that no request names goes by the ending of its variables.
	server = strings.ReplaceAll(server, "_", "-")
	for _, m := range e.models() {
		if m.path() == path && (m.controller.name == server || m.controller.answersTo(server)) {
			return m.String()
		}
	}
	return server + ":" + path
}

// Login is a controller whose credentials the environment must have.
type Login struct {
	// Suffix ends the variables' names.
	Suffix     string
	Controller string
}

// Logins lists those that come from the environment.
func (e *Estate) Logins() (logins []Login) {
	for _, c := range e.controllers {
		if c.envName != "" {
			logins = append(logins, Login{strings.ToUpper(strings.ReplaceAll(c.envName, "-", "_")), c.name})
		}
	}
	return logins
}

// ref is a model as the operator writes it.
type ref struct {
	*model
	// server is the name of its controller or JAAS, which the client may not know.
	server   string
	hasOwner bool
}

func (r ref) resolves() bool { return r.controller.answersTo(r.server) }

// local is the part after the controller.
func (r ref) local() string {
	if r.hasOwner {
		return r.path()
	}
	return r.name
}

func (r ref) String() string { return r.server + ":" + r.local() }

// refer draws a way to write a model. Now and then it cannot be resolved, and still means that model.
func (e *Estate) refer(m *model) ref {
	r := ref{model: m, server: m.controller.colleaguesName()}
	if m.controller.known() && !e.trait("a name that cannot be resolved", 1) {
		r.server = Pick(e.dice, m.controller.names()...)
	}
	shared := slices.ContainsFunc(e.models(), func(other *model) bool {
		return other != m && other.name == m.name && other.controller.answersTo(r.server)
	})
	r.hasOwner = e.dice.Chance(30) || shared && !e.trait("a name that cannot be resolved", 3)
	return r
}

// lookalikes lists the relations of a model that no client can tell from relations with an offer. Their SAAS has that
// offer's path under a name that is unknown here, and the offer lists a connection from the model that seems to be theirs.
func (e *Estate) lookalikes(m *model, o *offer) []tie {
	return e.ties(func(t tie) bool {
		disguised := t.offer != o && t.offer.id().Path() == o.id().Path() && !t.proven()
		return t.model == m && disguised && slices.Contains(o.leftovers, m)
	})
}

// proven reports whether the stored URL leads this client to the offer.
func (s *saas) proven() bool {
	return s.nickname == "-" || s.offer.model.controller.answersTo(s.nickname)
}
