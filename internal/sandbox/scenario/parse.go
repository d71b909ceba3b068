package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Parse reads a scenario from YAML, and refuses unknown keys.
func Parse(data []byte) (*Scenario, error) {
	var doc yaml.Node
	err := yaml.NewDecoder(bytes.NewReader(data)).Decode(&doc)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	}
	if err != nil {
		return nil, err
	}
	if err := expand(doc.Content[0], reflect.TypeFor[Scenario](), 0); err != nil {
		return nil, err
	}
	sc := new(Scenario)
	if err := doc.Decode(sc); err != nil {
		return nil, err
	}
	return sc, nil
}

// maxDepth is beyond any valid scenario, and stops a merge key that includes itself.
const maxDepth = 32

// expand checks a node's keys against t, and rewrites short forms as mappings.
func expand(n *yaml.Node, t reflect.Type, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("line %d: nested too deeply", n.Line)
	}
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case n.Kind == yaml.ScalarNode && t.Kind() == reflect.Struct && n.Tag != "!!null":
		return expandShortForm(n, t)
	case n.Kind == yaml.SequenceNode && t.Kind() == reflect.Slice:
		for _, item := range n.Content {
			if err := expand(item, t.Elem(), depth+1); err != nil {
				return err
			}
		}
	case n.Kind == yaml.MappingNode && (t.Kind() == reflect.Map || t.Kind() == reflect.Struct):
		for pair := range slices.Chunk(n.Content, 2) {
			inner, err := valueType(t, pair[0])
			if err != nil {
				return err
			}
			if err := expand(pair[1], inner, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func valueType(t reflect.Type, key *yaml.Node) (reflect.Type, error) {
	if key.Tag == "!!merge" {
		return t, nil
	}
	if t.Kind() == reflect.Map {
		return t.Elem(), nil
	}
	var known []string
	for field := range t.Fields() {
		if field.Tag.Get("yaml") == key.Value {
			return field.Type, nil
		}
		known = append(known, field.Tag.Get("yaml"))
	}
	return nil, fmt.Errorf("line %d: unknown key %q; known here: %s", key.Line, key.Value, strings.Join(known, ", "))
}

func expandShortForm(n *yaml.Node, t reflect.Type) error {
	var long any
	switch t {
	case reflect.TypeFor[Address]():
		long = map[string]string{"value": n.Value}
	case reflect.TypeFor[User]():
		long = map[string]string{"access": n.Value}
	case reflect.TypeFor[Application]():
		long = map[string]string{"charm": n.Value}
	case reflect.TypeFor[SAAS]():
		long = map[string]string{"offer": n.Value}
	case reflect.TypeFor[Relation]():
		long = map[string]string{"between": n.Value}
	case reflect.TypeFor[Endpoint]():
		long = map[string]string{"interface": n.Value}
	case reflect.TypeFor[Offer]():
		app, endpoints, ok := strings.Cut(n.Value, ":")
		if !ok {
			return fmt.Errorf("line %d: offer %q is not application:endpoint", n.Line, n.Value)
		}
		long = Offer{Application: app, Endpoints: strings.Split(endpoints, ",")}
	default:
		return fmt.Errorf("line %d: expected keys and values, found %q", n.Line, n.Value)
	}
	return n.Encode(long)
}
