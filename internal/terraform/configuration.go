package terraform

import (
	"slices"
	"strings"

	"juju-xrel/internal/juju"
)

// moduleConfig is the text of a module, which all its instances share.
type moduleConfig struct {
	// resources holds the blocks by their address within the module.
	resources map[string]resourceConfig
	calls     map[string]*moduleCall
	outputs   map[string]expression
}

type moduleCall struct {
	inputs map[string]expression
	module *moduleConfig
}

type resourceConfig struct {
	providerKey string
	blockConfig
	// ends are the application blocks of an integration. A dynamic block is not among them.
	ends []blockConfig
}

// blockConfig has the expressions of the attributes that are decoded.
type blockConfig struct {
	// recorded is false of a block that the file does not have.
	recorded    bool
	expressions []namedExpression
}

type namedExpression struct {
	key attribute
	expression
}

func (b blockConfig) expression(key attribute) expression {
	for _, named := range b.expressions {
		if named.key == key {
			return named.expression
		}
	}
	return expression{}
}

// expression is what an expression refers to. A constant refers to nothing, and its value is never decoded.
type expression struct {
	// reference is the first, without the shorter ones that Terraform lists after it.
	reference string
	several   bool
}

func (d *decoder) configuration(doc *document) {
	d.object(func(key string) {
		switch key {
		case "provider_config":
			d.object(func(key string) { d.provider(doc, key) })
		case "root_module":
			doc.root = d.moduleConfig()
		default:
			d.skip()
		}
	})
}

// loginKeys are those of a provider's block that name a user.
var loginKeys = []string{"username", "client_id", "offering_controllers"}

func (d *decoder) provider(doc *document, key string) {
	provider := Provider{Key: key}
	configured, isJuju := false, false
	d.object(func(key string) {
		switch key {
		case "alias":
			provider.Alias = valid(d.text(), juju.CheckControllerName)
		case "name", "full_name":
			name := d.text()
			isJuju = isJuju || name == "juju" || strings.HasSuffix(name, "/juju")
		case "expressions":
			d.object(func(key string) {
				configured = true
				provider.OwnUser = provider.OwnUser || slices.Contains(loginKeys, key)
				provider.OwnAddresses = provider.OwnAddresses || key == "controller_addresses"
				d.skip()
			})
		default:
			d.skip()
		}
	})
	d.keep(resourceBytes + len(key) + len(provider.Alias))
	// A child module's entry with no settings only stands for the provider that it inherits.
	if isJuju && (configured || !strings.Contains(key, ":")) {
		doc.providers[key] = provider
	}
}

func (d *decoder) moduleConfig() *moduleConfig {
	m := &moduleConfig{
		resources: map[string]resourceConfig{}, calls: map[string]*moduleCall{}, outputs: map[string]expression{},
	}
	d.keep(moduleBytes)
	d.object(func(key string) {
		switch key {
		case "resources":
			d.list(func() { d.resourceConfig(m) })
		case "module_calls":
			d.object(func(name string) {
				d.keep(moduleBytes + len(name))
				m.calls[name] = d.moduleCall()
			})
		case "outputs":
			d.object(func(name string) {
				d.member("expression", func() { d.namedReference(m.outputs, name) })
			})
		default:
			d.skip()
		}
	})
	return m
}

func (d *decoder) moduleCall() *moduleCall {
	call := &moduleCall{inputs: map[string]expression{}}
	d.object(func(key string) {
		switch key {
		case "module":
			call.module = d.moduleConfig()
		case "expressions":
			d.object(func(name string) { d.namedReference(call.inputs, name) })
		default:
			d.skip()
		}
	})
	return call
}

// namedReference reads an expression, and keeps it unless it is a constant.
func (d *decoder) namedReference(into map[string]expression, name string) {
	if e := d.expression(); e.reference != "" {
		d.keep(mapEntryBytes + len(name) + len(e.reference))
		into[name] = e
	}
}

func (d *decoder) resourceConfig(m *moduleConfig) {
	var h header
	var config resourceConfig
	d.object(func(key string) {
		switch {
		case key == "provider_config_key":
			config.providerKey = d.text()
		case key == "expressions" && h.mayMatter():
			config.blockConfig = d.blockConfig(&config.ends)
		default:
			d.headerKey(&h, key)
		}
	})
	switch {
	case h.resourceType == "":
		d.damaged("a resource lacks its type")
	case h.mayMatter():
		d.keep(resourceBytes + len(config.providerKey))
		m.resources[d.keepText(h.block())] = config
	}
}

// blockConfig adds the block's own application blocks to ends.
func (d *decoder) blockConfig(ends *[]blockConfig) blockConfig {
	b := blockConfig{recorded: true}
	d.keep(itemBytes)
	if d.peek() != '{' {
		d.skip()
		return b
	}
	d.object(func(name string) {
		switch key := attribute(name); {
		case !slices.Contains(attributesRead, key), b.expression(key).reference != "":
			d.skip()
		case key == attrApplication && d.peek() == '[':
			d.list(func() { *ends = append(*ends, d.blockConfig(new([]blockConfig))) })
		default:
			if e := d.expression(); e.reference != "" {
				d.keep(itemBytes + len(key) + len(e.reference))
				b.expressions = append(b.expressions, namedExpression{key, e})
			}
		}
	})
	return b
}

func (d *decoder) expression() expression {
	var e expression
	if d.peek() != '{' {
		d.skip()
		return e
	}
	d.member("references", func() {
		if d.peek() != '[' {
			d.skip()
			return
		}
		d.list(func() { d.reference(&e) })
	})
	return e
}

func (d *decoder) reference(e *expression) {
	reference := d.plainValue()
	switch {
	case len(reference) > maxText:
		e.reference, e.several = "?", true
	case e.reference == "":
		e.reference = reference
	case !leadsTo(reference, e.reference):
		e.several = true
	}
}

// leadsTo reports whether a reference is another, or the beginning of it.
func leadsTo(prefix, reference string) bool {
	rest, found := strings.CutPrefix(reference, prefix)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
