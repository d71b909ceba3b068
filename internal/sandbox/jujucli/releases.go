package jujucli

import (
	"cmp"
	"fmt"
)

// release is a series of Juju. No command's syntax is known to differ within one.
type release struct{ major, minor int }

var (
	juju30 = release{3, 0}
	juju31 = release{3, 1}
	juju32 = release{3, 2}
	juju40 = release{4, 0}
)

// added and removed give the first release with, and without, a command's name or one of its flags.
var (
	added = map[string]release{
		"add-secret-backend":          juju31,
		"exec wait":                   juju30,
		"integrate":                   juju30,
		"model-defaults cloud":        juju30,
		"model-defaults region":       juju30,
		"model-secret-backend":        juju40,
		"set-firewall-rule allowlist": juju32,
		"status integrations":         juju30,
		"update-secret-backend":       juju31,
	}
	removed = map[string]release{
		"add-relation":  juju30,
		"exec operator": juju40,
		"exec timeout":  juju30,
	}
)

func parseRelease(version string) (release, error) {
	var r release
	if _, err := fmt.Sscanf(version, "%d.%d", &r.major, &r.minor); err != nil {
		return r, fmt.Errorf("cannot read the version %q in the client store: %w", version, err)
	}
	return r, nil
}

func (r release) before(other release) bool {
	return cmp.Or(cmp.Compare(r.major, other.major), cmp.Compare(r.minor, other.minor)) < 0
}

// has takes a key of added and removed. What neither lists is in every release.
func (r release) has(syntax string) bool {
	end, ends := removed[syntax]
	return !r.before(added[syntax]) && (!ends || r.before(end))
}
