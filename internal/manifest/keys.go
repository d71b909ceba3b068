package manifest

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/prose"
)

// section is a kind of mapping in the format.
type section struct {
	name     string
	keys     []string
	required string
}

var (
	topLevel = section{name: "the top level", keys: []string{"version", "offers"}, required: "offers"}

	offerSection = section{
		name:     "an offer",
		keys:     []string{"url", "application", "endpoints", "grant", "ignore", "consumers", "exclusive"},
		required: "url",
	}
	consumerSection = section{
		name: "a consumer",
		keys: []string{
			"application", "endpoint", "saas", "via", "consume-as", "ignore", "charm", "except", "allow-empty",
		},
		required: "application",
	}
)

func find(entries []entry, key string) (entry, bool) {
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.key == key }); i >= 0 {
		return entries[i], true
	}
	return entry{}, false
}

// checkKeys refuses an unknown, doubled or missing key in the mapping at line.
func (p *parser) checkKeys(s section, entries []entry, line int) error {
	_, complete := find(entries, s.required)
	for i, e := range entries {
		if !slices.Contains(s.keys, e.key) {
			// Without "offers" this may be any file, and its keys are not ours to show.
			return p.errorAt(e.line, "%s", s.unknownKey(e, complete || s.name != topLevel.name))
		}
		if first, doubled := find(entries[:i], e.key); doubled {
			return p.errorAt(e.line, "key %q is given twice in %s, first on line %d%s",
				e.key, s.name, first.line, s.doubledHint(e.key))
		}
	}
	if !complete {
		return p.errorAt(line, "%s needs the key %q", s.name, s.required)
	}
	return nil
}

func (s section) doubledHint(key string) string {
	switch {
	case s.name == topLevel.name:
		return `: put "---" between two manifests`
	case key == s.required:
		return `: start each entry with "- "`
	default:
		return ""
	}
}

func (s section) unknownKey(e entry, quotable bool) string {
	const longestQuoted = 64
	unknown := fmt.Sprintf("unknown key %q in %s", e.key, s.name)
	near, isNear := prose.Nearest(e.key, s.keys)
	for _, other := range []section{offerSection, consumerSection, topLevel} {
		switch {
		case !slices.Contains(other.keys, e.key):
		case isNear && strings.TrimSuffix(near, "s") == strings.TrimSuffix(e.key, "s"):
			return fmt.Sprintf("%s: did you mean %q? (%q belongs in %s)", unknown, near, e.key, other.name)
		default:
			return fmt.Sprintf("%s: it belongs in %s, so check the indentation", unknown, other.name)
		}
	}
	if isNear {
		return fmt.Sprintf("%s: did you mean %q?", unknown, near)
	}
	if !quotable || len(e.key) > longestQuoted || strings.Contains(e.key, "://") {
		unknown = "unknown key in " + s.name
	}
	last := len(s.keys) - 1
	unknown += ": the keys are " + strings.Join(s.keys[:last], ", ") + " and " + s.keys[last]
	switch {
	case e.value.Anchor != "":
		unknown += " (put an anchor on its value's first use)"
	case s.name == consumerSection.name && strings.Contains(e.value.Value, "."):
		unknown += " (controller:model.application has no space after the colon)"
	}
	return unknown
}
