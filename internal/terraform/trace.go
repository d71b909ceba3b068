package terraform

import (
	"cmp"
	"strings"

	"juju-xrel/internal/juju"
)

// maxHops ends a circle of references, which Terraform itself would have refused.
const maxHops = 64

// tracer follows references, to find the values that a plan leaves unknown.
type tracer struct {
	doc       *document
	instances map[string]*instance
	modules   map[string]*module
}

// module is one instance of a module.
type module struct {
	address string
	parent  *module // nil for the root
	// call and config are nil if the configuration no longer has the module.
	call   *moduleCall
	config *moduleConfig
}

func newTracer(doc *document) *tracer {
	t := &tracer{doc: doc, instances: map[string]*instance{}, modules: map[string]*module{"": {config: doc.root}}}
	for _, in := range doc.instances {
		// A data source that is to be read again is in the prior state too, with its old values.
		outdated := in.action == Exists && t.instances[in.address] != nil
		if !in.deposed && !outdated {
			t.instances[in.address] = in
		}
	}
	return t
}

// splitAddress splits an address or a reference at the dots that are not within an index.
func splitAddress(address string) []string {
	var parts []string
	start, quoted := 0, false
	for i := 0; i < len(address); i++ {
		switch c := address[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == '.' && !quoted:
			parts = append(parts, address[start:i])
			start = i + 1
		}
	}
	return append(parts, address[start:])
}

func (m *module) addressOf(local string) string {
	if m.address == "" {
		return local
	}
	return m.address + "." + local
}

// child gives an instance of a module that m calls. name has the instance's index, if there is one.
func (m *module) child(name string) *module {
	child := &module{address: m.addressOf("module." + name), parent: m}
	call, _, _ := strings.Cut(name, "[")
	if m.config != nil && m.config.calls[call] != nil {
		child.call = m.config.calls[call]
		child.config = child.call.module
	}
	return child
}

func (t *tracer) module(address string) *module {
	if known := t.modules[address]; known != nil {
		return known
	}
	m, parts := t.modules[""], splitAddress(address)
	for i := 1; i < len(parts) && m.config != nil; i += 2 {
		m = m.child(parts[i])
	}
	t.modules[address] = m
	return m
}

// config gives the block of an instance. It is empty if the file has none.
func (t *tracer) config(in *instance) resourceConfig {
	if m := t.module(in.module).config; m != nil {
		return m.resources[in.block()]
	}
	return resourceConfig{}
}

func (t *tracer) provider(in *instance) Provider {
	key := t.config(in).providerKey
	if provider, found := t.doc.providers[key]; found {
		return provider
	}
	if key == "" && len(t.doc.providers) == 1 {
		for _, only := range t.doc.providers {
			return only
		}
	}
	inherited := key[strings.LastIndexByte(key, ':')+1:]
	_, alias, _ := strings.Cut(inherited, ".")
	return cmp.Or(t.doc.providers[inherited], Provider{Key: inherited, Alias: valid(alias, juju.CheckControllerName)})
}

// source is where the references of an expression end.
type source struct {
	// in and key are an attribute of a resource or a data source. in is nil if none was reached.
	in  *instance
	key attribute
	// leftOut says that they end at a value that Terraform knows. Since the result is unknown, that is null.
	leftOut bool
	// stop completes "its offer_url is ...", if they can be followed no further.
	stop string
}

const (
	stopUnknown = "not known until the apply"
	stopLocal   = "behind a local, which a plan does not record"
	stopDynamic = "behind a dynamic block, which a plan does not record"
	stopEach    = "behind for_each or count"
	stopSeveral = "made of several values"
	stopPart    = "a part of an object that is not known until the apply"
	stopInvalid = "not of a form that Juju takes"
)

// follow goes through variables and outputs.
func (t *tracer) follow(m *module, e expression) source {
	for range maxHops {
		parts := splitAddress(e.reference)
		switch {
		case e.several:
			return source{stop: stopSeveral}
		case e.reference == "":
			return source{leftOut: true, stop: stopUnknown}
		case parts[0] == "local":
			return source{stop: stopLocal}
		case parts[0] == "each", parts[0] == "count":
			return source{stop: stopEach}
		case parts[0] == "var" && m.parent == nil:
			e = expression{}
		case parts[0] == "var":
			if len(parts) != 2 || strings.Contains(parts[1], "[") || m.call == nil {
				return source{stop: stopPart}
			}
			m, e = m.parent, m.call.inputs[parts[1]]
		case parts[0] == "module":
			if len(parts) != 3 || strings.Contains(parts[2], "[") {
				return source{stop: stopPart}
			}
			if m = m.child(parts[1]); m.config == nil {
				return source{stop: stopUnknown}
			}
			e = m.config.outputs[parts[2]]
		default:
			last := len(parts) - 1
			in := t.instances[m.addressOf(strings.Join(parts[:last], "."))]
			if in == nil || in.after == nil {
				return source{stop: stopUnknown}
			}
			return source{in: in, key: attribute(parts[last])}
		}
	}
	return source{stop: stopUnknown}
}

// origin follows an expression of an instance. It also goes through each data source that only hands on its argument.
func (t *tracer) origin(in *instance, e expression) source {
	for range maxHops {
		from := t.follow(t.module(in.module), e)
		if from.in == nil || !from.in.data || !from.in.after.get(from.key).unknown {
			return from
		}
		key := from.key
		if key == attrID {
			key = map[string]attribute{typeModel: attrUUID, typeOffer: attrURL}[from.in.resourceType]
		}
		in, e = from.in, t.config(from.in).expression(key)
		if e.reference == "" || !in.after.get(key).unknown {
			return from
		}
	}
	return source{stop: stopUnknown}
}

// is reports whether the source is one of those attributes, of that type.
func (s source) is(resourceType string, keys ...attribute) bool {
	for _, key := range keys {
		if s.in != nil && s.in.resourceType == resourceType && s.key == key {
			return true
		}
	}
	return false
}
