package sandbox

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// release is a version of Juju.
type release struct{ major, minor, patch int }

// usualPatch gives a series the release that its schema was taken from.
var usualPatch = map[string]int{"2.9": 47, "3.1": 2, "3.6": 14, "4.0": 12}

func parseRelease(text string) (release, error) {
	fields := strings.Split(text, ".")
	numbers := []int{0, 0, usualPatch[text]}
	if len(fields) < 2 || len(fields) > len(numbers) {
		return release{}, fmt.Errorf("version %q is not like 3.6 or 3.6.14", text)
	}
	for i, field := range fields {
		n, err := strconv.ParseUint(field, 10, 16)
		if err != nil {
			return release{}, fmt.Errorf("version %q is not like 3.6 or 3.6.14", text)
		}
		numbers[i] = int(n)
	}
	return release{numbers[0], numbers[1], numbers[2]}, nil
}

func (r release) String() string { return fmt.Sprintf("%d.%d.%d", r.major, r.minor, r.patch) }

func (r release) compare(o release) int {
	return cmp.Or(cmp.Compare(r.major, o.major), cmp.Compare(r.minor, o.minor), cmp.Compare(r.patch, o.patch))
}

// from reports whether r is of the given series or a later one.
func (r release) from(major, minor int) bool { return r.compare(release{major, minor, 0}) >= 0 }

// atLeast reports whether r has a change, given the first release with it in
// each series that got it, oldest first. A series that is not named has the
// change only if it comes after the last one named.
func (r release) atLeast(firsts ...release) bool {
	for _, first := range firsts {
		if r.major == first.major && r.minor == first.minor {
			return r.patch >= first.patch
		}
	}
	return r.compare(firsts[len(firsts)-1]) > 0
}

// dqlite reports whether r is of the line that was rewritten for Juju 4.
func (r release) dqlite() bool { return r.major >= 4 }

// series is the nearest series whose schema is known.
func (r release) series() string {
	switch {
	case r.dqlite():
		return "4.0"
	case r.from(3, 6):
		return "3.6"
	case r.from(3, 2):
		return "3.4"
	case r.from(3, 0):
		return "3.1"
	}
	return "2.9"
}

// span is a run of facade versions. The zero value means that none is served.
type span struct{ oldest, newest int }

func (s span) has(version int) bool {
	return s.newest > 0 && s.oldest <= version && version <= s.newest
}

// audience is the kind of connection on which a facade is served.
type audience int

const (
	onController audience = 1 << iota
	onMachines
	onKubernetes
	onModels = onMachines | onKubernetes
)

// facades gives the versions served by 2.9, 3.1, 3.4, 3.6, 4.0 and a made-up
// newer release, which has some that no client knows.
var facades = map[string]struct {
	on       audience
	versions [6]span
}{
	"Action":            {onModels, [6]span{{7, 7}, {7, 7}, {7, 7}, {7, 7}, {7, 7}, {7, 7}}},
	"Admin":             {onController | onModels, [6]span{{3, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}}},
	"AllWatcher":        {onModels, [6]span{{1, 3}, {3, 3}, {3, 3}, {3, 3}}},
	"Application":       {onModels, [6]span{{13, 15}, {15, 17}, {15, 19}, {15, 22}, {19, 22}, {19, 23}}},
	"ApplicationOffers": {onController, [6]span{{3, 4}, {4, 4}, {4, 4}, {4, 5}, {5, 6}, {5, 7}}},
	"Block":             {onModels, [6]span{{2, 2}, {2, 2}, {2, 2}, {2, 2}, {2, 2}, {2, 2}}},
	"Charms":            {onModels, [6]span{{2, 5}, {5, 6}, {5, 7}, {5, 7}, {7, 7}, {7, 7}}},
	"Client":            {onModels, [6]span{{2, 6}, {6, 6}, {6, 7}, {6, 8}, {8, 8}, {8, 9}}},
	"Cloud":             {onController, [6]span{{5, 7}, {7, 7}, {7, 7}, {7, 7}, {7, 8}, {7, 8}}},
	"Controller":        {onController, [6]span{{9, 11}, {11, 11}, {11, 11}, {11, 12}, {12, 14}, {12, 15}}},
	"FirewallRules":     {onMachines, [6]span{{1, 1}, {1, 1}}},
	"ModelConfig":       {onController | onModels, [6]span{{2, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 4}, {3, 4}}},
	"ModelManager":      {onController, [6]span{{8, 9}, {9, 9}, {9, 9}, {9, 10}, {10, 11}, {10, 12}}},
	"Pinger":            {onController | onModels, [6]span{{1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}}},
	"SecretBackends":    {onController, [6]span{{}, {1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}}},
	"UserManager":       {onController, [6]span{{2, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}}},
}

func (r release) serves(facade string) span {
	column := slices.Index([]string{"2.9", "3.1", "3.4", "3.6", "4.0"}, r.series())
	if r.from(4, 1) {
		column++
	}
	return facades[facade].versions[column]
}

// schemaSeries names the schema that describes a facade version. A schema holds
// only its release's newest, so an older shape is looked up where it was newest.
func (r release) schemaSeries(facade string, version int) string {
	switch {
	case facade == "ApplicationOffers" && version < 5 && r.from(3, 6), facade == "Application" && version < 20 && r.from(3, 6):
		return "3.4"
	case facade == "ApplicationOffers" && version == 5, facade == "ModelManager" && version == 10:
		return "3.6"
	}
	return r.series()
}

// crossMajorCalls are left to a client of a neighbouring major version.
var crossMajorCalls = []string{
	"Client.FullStatus", "ModelConfig.ModelGet", "ModelManager.ListModels", "ModelManager.ModelInfo", "UserManager.UserInfo", "Pinger.Ping",
}

// admits applies the check that older 2.9 and 3.x make on every call after login.
func (r release) admits(client release, call string) bool {
	switch {
	case r.atLeast(release{2, 9, 47}, release{3, 1, 8}, release{3, 3, 1}), client.major == r.major:
		return true
	case r.major == 2 && client.major > 3:
		return false
	case r.major == 2 && !client.from(3, 1) && r.patch >= 42:
		return true
	case r.major == 3 && client.major == 2 && (r.minor == 0 || client.compare(release{2, 9, 42}) >= 0):
		return true
	}
	return slices.Contains(crossMajorCalls, call)
}

var versionNumber = regexp.MustCompile(`^(\d+\.\d+)(\.\d+|-[a-z]+\d+)(\.\d+)?$`)

// numeric reduces a client's version, such as 4.0-beta1 or 3.6.14.1, to what
// parseRelease takes. What Juju could not parse becomes empty.
func numeric(version string) string {
	parts := versionNumber.FindStringSubmatch(version)
	switch {
	case parts == nil:
		return ""
	case parts[2][0] == '-':
		return parts[1] + ".0"
	}
	return parts[1] + parts[2]
}
