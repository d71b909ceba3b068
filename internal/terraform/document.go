package terraform

import (
	"maps"
	"slices"
	"strings"
)

// document is the file as it was decoded, before any value is traced.
type document struct {
	formatVersion string
	errored       bool
	// These go by the keys at the top. A state has values or, if it has no resources, only the two versions.
	isPlan, hasValues, hasOtherKeys bool

	// resources counts the managed Juju resources, and instances holds those of the types that matter.
	resources int
	instances []*instance
	providers map[string]Provider
	root      *moduleConfig
}

// The types of resource and data source that bear on cross-model relations.
const (
	typeIntegration = "juju_integration"
	typeOffer       = "juju_offer"
	typeAccess      = "juju_access_offer"
	typeJAASAccess  = "juju_jaas_access_offer"
	typeApplication = "juju_application"
	typeModel       = "juju_model"
	typeCharm       = "juju_charm"
	typeController  = "juju_controller"
)

var typesRead = slices.Concat(
	[]string{typeIntegration, typeOffer, typeAccess, typeJAASAccess, typeApplication, typeModel, typeCharm, typeController},
	slices.Collect(maps.Keys(rightKinds)),
)

// header is what identifies a resource, in every part of the file.
type header struct {
	address, resourceType, name string
	// Neither is set until the mode has been read.
	data, managed bool
}

// mayMatter goes by the address while the type is still to come, as in a file whose keys have been sorted.
func (h header) mayMatter() bool {
	if h.resourceType == "" {
		return h.address == "" || strings.Contains(h.address, "juju_")
	}
	return slices.Contains(typesRead, h.resourceType)
}

// block is the resource's address within its module, without an index.
func (h header) block() string {
	if h.data {
		return "data." + h.resourceType + "." + h.name
	}
	return h.resourceType + "." + h.name
}

// headerKey reads a key of the header, and skips any other.
func (d *decoder) headerKey(h *header, key string) {
	switch key {
	case "address":
		h.address = d.text()
	case "type":
		h.resourceType = d.text()
	case "name":
		h.name = d.text()
	case "mode":
		h.data = d.text() == "data"
		h.managed = !h.data
	default:
		d.skip()
	}
}

// instance is one instance of a resource or a data source.
type instance struct {
	header
	module string
	// deposed marks an old object that an earlier replacement has left under the same address.
	deposed       bool
	action        Action
	createFirst   bool
	before, after *values
}

func (d *decoder) document() *document {
	doc := &document{providers: map[string]Provider{}}
	d.object(func(key string) {
		doc.isPlan = doc.isPlan || key == "planned_values" || key == "resource_changes"
		doc.hasOtherKeys = doc.hasOtherKeys || key != "format_version" && key != "terraform_version"
		switch key {
		case "format_version":
			doc.formatVersion = d.text()
		case "errored":
			doc.errored = d.isTrue()
		case "resource_changes":
			d.list(func() { d.resourceChange(doc) })
		case "values":
			doc.hasValues = true
			d.member("root_module", func() { d.stateModule(doc, true) })
		case "prior_state":
			// A data source that Terraform has read is nowhere else.
			d.member("values", func() { d.member("root_module", func() { d.stateModule(doc, false) }) })
		case "configuration":
			d.configuration(doc)
		default:
			d.skip()
		}
	})
	return doc
}

func (d *decoder) resourceChange(doc *document) {
	in := &instance{}
	var actions []string
	var unknown *values
	d.object(func(key string) {
		switch {
		case key == "module_address":
			in.module = d.text()
		case key == "deposed":
			in.deposed = d.text() != ""
		case key == "change" && in.mayMatter():
			d.object(func(key string) {
				switch key {
				case "actions":
					d.list(func() { actions = append(actions, d.action()) })
				case "before":
					if slices.Equal(actions, []string{"no-op"}) {
						d.skip()
					} else {
						in.before = d.values()
					}
				case "after":
					in.after = d.values()
				case "after_unknown":
					unknown = d.values()
				default:
					d.skip()
				}
			})
		default:
			d.headerKey(&in.header, key)
		}
	})
	if !d.add(doc, in) {
		return
	}
	in.after.markUnknown(unknown)
	d.setAction(in, strings.Join(actions, ","))
}

func (d *decoder) action() string {
	d.keep(itemBytes)
	action := d.keepText(d.text())
	if action == "" {
		d.damaged("an action is empty")
	}
	return action
}

func (d *decoder) setAction(in *instance, actions string) {
	switch actions {
	case "no-op", "read":
		in.action, in.before = NoOp, nil
	case "create", "create,forget", "forget,create":
		in.action, in.before = Create, nil
	case "update":
		in.action = Update
	case "delete,create":
		in.action = Replace
	case "create,delete":
		in.action, in.createFirst = Replace, true
	case "delete", "forget":
		in.action, in.after = Action(actions), nil
	default:
		// Passing over it could hide a removal.
		d.damaged("a Juju resource has no action that this juju-xrel knows")
	}
	needsBefore := in.action != Create && in.action != NoOp
	needsAfter := in.action != Delete && in.action != Forget && !in.data
	if needsBefore && in.before == nil || needsAfter && in.after == nil {
		d.damaged("a change to a Juju resource lacks its values")
	}
}

// add counts a resource, and keeps it if its type matters.
func (d *decoder) add(doc *document, in *instance) bool {
	if in.address == "" || in.resourceType == "" {
		d.damaged("a resource lacks its address or its type")
		return false
	}
	if d.resources++; d.resources > maxResources {
		d.fail(errTooManyResources)
	}
	if strings.HasPrefix(in.resourceType, "juju_") && !in.data {
		doc.resources++
	}
	if !in.mayMatter() {
		return false
	}
	d.keep(resourceBytes + len(in.address) + len(in.module) + len(in.name))
	doc.instances = append(doc.instances, in)
	return true
}

// stateModule reads a module of a state: its data sources, and its resources too if withManaged is set.
func (d *decoder) stateModule(doc *document, withManaged bool) {
	var address string
	var own []*instance
	d.object(func(key string) {
		switch key {
		case "address":
			address = d.keepText(d.text())
		case "resources":
			d.list(func() {
				if in := d.stateResource(doc, withManaged); in != nil {
					own = append(own, in)
				}
			})
		case "child_modules":
			d.list(func() {
				if d.peek() == 'n' {
					d.damaged("a module is null")
				}
				d.stateModule(doc, withManaged)
			})
		default:
			d.skip()
		}
	})
	for _, in := range own {
		in.module = address
	}
}

func (d *decoder) stateResource(doc *document, withManaged bool) *instance {
	in := &instance{action: Exists}
	d.object(func(key string) {
		switch {
		case key == "deposed_key":
			in.deposed = d.text() != ""
		case key == "values" && in.mayMatter() && (withManaged || !in.managed):
			in.after = d.values()
		default:
			d.headerKey(&in.header, key)
		}
	})
	unwanted := in.address != "" && (in.deposed || !withManaged && !in.data)
	if unwanted || !d.add(doc, in) {
		return nil
	}
	if in.after == nil {
		d.damaged("a Juju resource lacks its values")
	}
	return in
}
