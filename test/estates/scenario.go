package estates

import "gopkg.in/yaml.v3"

type mapping = map[string]any

func asYAML(value mapping) string {
	var node yaml.Node
	if err := node.Encode(value); err != nil {
		panic(err)
	}
	foldFrom(&node, 5)
	text, err := yaml.Marshal(&node)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// foldFrom puts whatever lies deeper on one line, so that a failure's report stays short.
func foldFrom(node *yaml.Node, depth int) {
	if depth == 0 {
		node.Style |= yaml.FlowStyle
		return
	}
	for _, child := range node.Content {
		foldFrom(child, depth-1)
	}
}

// Scenario gives the estate in the sandbox's YAML.
func (e *Estate) Scenario() string {
	controllers, backing := mapping{}, []string{}
	for _, c := range e.controllers {
		controllers[c.name] = e.describeController(c)
		if c.behindJAAS {
			backing = append(backing, c.name)
		}
	}
	scenario := mapping{
		"controllers": controllers,
		"charms": mapping{
			"server": mapping{"provides": mapping{"a": "first", "b": "second"}},
			"till":   mapping{"requires": mapping{"x": "first", "y": "second"}},
			"kiosk":  mapping{"requires": mapping{"x": mapping{"interface": "first", "limit": 1}}},
		},
	}
	if len(backing) > 0 {
		scenario["jaas"] = mapping{jaasName: mapping{"controllers": backing}}
	}
	if e.slow {
		scenario["delays"] = mapping{"saas": "300ms", "register": "300ms", "join": "300ms", "remove": "400ms"}
	}
	return asYAML(scenario)
}

func (e *Estate) describeController(c *controller) mapping {
	client := mapping{"user": c.operator}
	if len(c.storeNames) > 0 {
		client["name"], client["aliases"] = c.storeNames[0], c.storeNames[1:]
	} else {
		client["absent"] = true
	}
	models := mapping{}
	for _, m := range e.offering {
		if m.controller == c {
			models[m.path()] = e.describeOffering(m)
		}
	}
	for _, m := range e.consuming {
		if m.controller == c {
			models[m.path()] = e.describeConsuming(m)
		}
	}
	users := mapping{c.user("bob"): "login", c.user("carol"): "login"}
	return mapping{"version": c.version, "cloud": "maas", "client": client, "users": users, "models": models}
}

// admins are the users as whom the operator may come to a model.
func (m *model) admins() []string { return []string{m.controller.operator, m.controller.user("admin")} }

func (m *model) describeAccess() mapping {
	access := mapping{}
	for _, user := range m.admins() {
		access[user] = "admin"
	}
	return access
}

func (e *Estate) describeOffering(m *model) mapping {
	applications, offers := mapping{}, mapping{}
	for _, o := range e.offers {
		if o.model != m {
			continue
		}
		if applications[o.name] = "server"; !o.exists {
			continue
		}
		connections := []mapping{}
		for _, from := range o.leftovers {
			connection := mapping{}
			if from != nil {
				connection["from"] = from.String()
			}
			connections = append(connections, connection)
		}
		offers[o.name] = mapping{"endpoints": o.endpoints, "grant": o.grants, "connections": connections}
	}
	return mapping{"access": m.describeAccess(), "applications": applications, "offers": offers}
}

func (e *Estate) describeConsuming(m *model) mapping {
	applications, saases, relations := mapping{"till": "till", "kiosk": "kiosk"}, mapping{}, []mapping{}
	if m.local {
		applications["cache"] = "server"
		relations = append(relations, mapping{"between": "till:y cache"})
	}
	for _, s := range e.saases {
		if s.model != m {
			continue
		}
		described := mapping{"offer": s.offer.id().String(), "nickname": s.nickname, "user": s.user}
		if saases[s.name] = described; s.terminated {
			described["state"] = "terminated"
		}
		for _, r := range s.relations {
			described := mapping{"between": r.application + ":" + r.endpoint + " " + s.name}
			if r.state != "" {
				described["state"] = r.state
			}
			relations = append(relations, described)
		}
	}
	return mapping{"access": m.describeAccess(), "applications": applications, "saas": saases, "relations": relations}
}
