package terraform

import "slices"

// attribute is a key of a resource or of one of its blocks.
type attribute string

// These are all the attributes that are decoded. Each holds names, and none a secret.
const (
	attrID                 attribute = "id"
	attrName               attribute = "name"
	attrUUID               attribute = "uuid"
	attrOwner              attribute = "owner"
	attrModelUUID          attribute = "model_uuid"
	attrModelName          attribute = "model" // before provider 1.0
	attrURL                attribute = "url"
	attrApplicationName    attribute = "application_name"
	attrEndpoint           attribute = "endpoint"
	attrEndpoints          attribute = "endpoints" // from provider 0.20
	attrAllowForce         attribute = "allow_force_destroy"
	attrApplication        attribute = "application"
	attrOfferURL           attribute = "offer_url"
	attrOfferingController attribute = "offering_controller"
	attrVia                attribute = "via"
	attrAdmin              attribute = "admin"
	attrConsume            attribute = "consume"
	attrRead               attribute = "read"
	attrAccess             attribute = "access"
	attrUsers              attribute = "users"
	attrServiceAccounts    attribute = "service_accounts"
	attrGroups             attribute = "groups"
	attrRoles              attribute = "roles"
	attrIdPGroups          attribute = "idp_groups"
	attrCharm              attribute = "charm"
	attrLocalCharm         attribute = "local_charm"
	attrRevision           attribute = "revision"
	attrProvides           attribute = "provides"
	attrRequires           attribute = "requires"
	attrSecretBackend      attribute = "secret_backend"
	attrConfig             attribute = "config" // only the keys of settingKeys
)

var attributesRead = []attribute{
	attrID, attrName, attrUUID, attrOwner, attrModelUUID, attrModelName, attrURL, attrApplicationName, attrEndpoint,
	attrEndpoints, attrAllowForce, attrApplication, attrOfferURL, attrOfferingController, attrVia, attrAdmin,
	attrConsume, attrRead, attrAccess, attrUsers, attrServiceAccounts, attrGroups, attrRoles, attrIdPGroups,
	attrCharm, attrLocalCharm, attrRevision, attrProvides, attrRequires, attrSecretBackend, attrConfig,
}

// values holds the attributes of a resource or a block. A nil one has none.
type values struct{ attributes []value }

// value is one attribute.
type value struct {
	key attribute
	// text is a string, a number or a boolean.
	text string
	// items are the strings of a set, or the keys and values of a map in turn.
	items  []string
	blocks []*values
	// unknown says that the value, or a member of the set, is known only after the apply.
	unknown bool
}

func (v *values) find(key attribute) *value {
	if v != nil {
		for i := range v.attributes {
			if v.attributes[i].key == key {
				return &v.attributes[i]
			}
		}
	}
	return nil
}

func (v *values) has(key attribute) bool { return v.find(key) != nil }

func (v *values) get(key attribute) value {
	if found := v.find(key); found != nil {
		return *found
	}
	return value{key: key}
}

// lookup gives the value of a map's key.
func (v value) lookup(name string) string {
	for i := 0; i+1 < len(v.items); i += 2 {
		if v.items[i] == name {
			return v.items[i+1]
		}
	}
	return ""
}

func (v value) isSet() bool { return v.text != "" || v.unknown }

// markUnknown applies after_unknown, which has the shape of the values, with true for each that is left out.
func (v *values) markUnknown(marks *values) {
	if v == nil || marks == nil {
		return
	}
	for _, mark := range marks.attributes {
		if !v.has(mark.key) {
			v.attributes = append(v.attributes, value{key: mark.key})
		}
		marked := v.find(mark.key)
		marked.unknown = marked.unknown || mark.text == "true" || slices.Contains(mark.items, "true")
		for i, block := range marked.blocks[:min(len(marked.blocks), len(mark.blocks))] {
			block.markUnknown(mark.blocks[i])
		}
	}
}

// values reads an object of attributes. It accepts any shape, since the resource may yet turn out not to be Juju's.
func (d *decoder) values() *values {
	if d.peek() != '{' {
		d.skip()
		return nil
	}
	v := &values{}
	d.object(func(key string) {
		i := slices.Index(attributesRead, attribute(key))
		// Most attributes are null. That of allow_force_destroy alone says something: the provider's version.
		if i < 0 || v.has(attributesRead[i]) || d.peek() == 'n' && attributesRead[i] != attrAllowForce {
			d.skip()
			return
		}
		v.attributes = append(v.attributes, d.value(attributesRead[i]))
	})
	// Appending has left room for up to as many again.
	v.attributes = slices.Clone(v.attributes)
	return v
}

func (d *decoder) value(key attribute) value {
	v := value{key: key}
	d.keep(valueBytes)
	switch kind := d.peek(); {
	case kind == '[':
		d.list(func() { d.item(&v) })
	case kind == '{' && (key == attrProvides || key == attrRequires || key == attrConfig):
		d.object(func(name string) {
			if key == attrConfig && settingKeys[name] == 0 {
				d.skip()
				return
			}
			d.keep(valueBytes)
			v.items = append(v.items, d.keepText(name), d.keepText(d.plainValue()))
		})
	default:
		v.text = d.keepText(d.plainValue())
	}
	return v
}

func (d *decoder) item(v *value) {
	d.keep(itemBytes)
	switch d.peek() {
	case '{':
		v.blocks = append(v.blocks, d.values())
	case 'n':
		d.skip()
		v.unknown = true
	default:
		v.items = append(v.items, d.keepText(d.plainValue()))
	}
}

// plainValue gives a string, a number or a boolean as text, and nothing for any other value.
func (d *decoder) plainValue() string {
	if kind := d.peek(); kind == 'n' || kind == '{' || kind == '[' {
		d.skip()
		return ""
	}
	return d.scalar()
}
