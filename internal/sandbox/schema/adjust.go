package schema

import (
	"maps"
	"slices"
	"strings"
)

// object is a decoded JSON object, in the form that the validator takes.
type object = map[string]any

// adjuster rewrites Juju's schemas, which describe Go types, to describe what
// encoding/json makes of those types. Unadjusted, they reject real traffic.
type adjuster struct {
	part   part
	source map[string]object
	// used collects the adjusted definitions that one call refers to.
	used object
}

// adjust returns a corrected copy of a schema.
func (a adjuster) adjust(in object) object {
	if name := refName(in); name != "" {
		a.define(name)
		return in
	}
	if in["additionalProperties"] == true {
		return object{} // An interface{} holds any value, not only an object.
	}
	out := maps.Clone(in)
	if kind, ok := in["type"].(string); ok {
		out["type"] = []any{kind, "null"}
	}
	if items, ok := in["items"].(object); ok {
		out["items"] = a.adjust(items)
	}
	for _, key := range []string{"properties", "patternProperties"} {
		if members, ok := in[key].(object); ok {
			out[key] = a.members(members)
		}
	}
	// "required" only means "no omitempty", which binds Juju but not its clients.
	delete(out, "required")
	if required, ok := in["required"].([]any); ok && a.part == resultPart {
		kept, _ := out["properties"].(object)
		required = slices.DeleteFunc(slices.Clone(required), func(name any) bool { return kept[name.(string)] == nil })
		if len(required) > 0 {
			out["required"] = required
		}
	}
	return out
}

func (a adjuster) members(in object) object {
	out := object{}
	for name, member := range in {
		member, _ := member.(object)
		switch {
		case a.embedded(name, member, in):
		case isBytes(name, member):
			out[name] = object{"type": []any{"string", "null"}}
		default:
			out[name] = a.adjust(member)
		}
	}
	return out
}

// embedded reports whether a member is an embedded struct, which the generator
// lists under its type's name as well as flattened among its siblings.
func (a adjuster) embedded(name string, member, siblings object) bool {
	if refName(member) != name {
		return false
	}
	fields, _ := a.source[name]["properties"].(object)
	for field := range fields {
		if siblings[field] == nil {
			return false
		}
	}
	return true
}

// isBytes tells a []byte, which travels as base64, from a true list of integers.
// The schemas give both the same type.
func isBytes(name string, member object) bool {
	items, _ := member["items"].(object)
	return items["type"] == "integer" && name != "versions"
}

func (a adjuster) define(name string) {
	if a.used[name] != nil {
		return
	}
	a.used[name] = object{} // Some types refer to themselves.
	switch name {
	// These have MarshalJSON methods, which the generator does not see.
	case "Macaroon":
		a.used[name] = object{"type": []any{"object", "null"}}
	case "Number", "Binary":
		a.used[name] = object{"type": []any{"string", "null"}}
	case "Delta":
		a.used[name] = object{"type": "array", "minItems": 3, "maxItems": 3, "items": []any{
			object{"type": "string"}, object{"enum": []any{"change", "remove"}}, object{"type": "object"},
		}}
	default:
		a.used[name] = a.adjust(a.source[name])
	}
}

func refName(schema object) string {
	ref, _ := schema["$ref"].(string)
	return strings.TrimPrefix(ref, "#/definitions/")
}

// dropNulls removes null members in place. python-libjuju sends them even under
// names that Juju does not know.
func dropNulls(value any) {
	switch value := value.(type) {
	case object:
		maps.DeleteFunc(value, func(_ string, member any) bool { return member == nil })
		for _, member := range value {
			dropNulls(member)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}
