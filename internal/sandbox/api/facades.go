package api

import (
	"regexp"
	"slices"

	"juju-xrel/internal/sandbox/release"
)

// versionRange is a run of facade versions. The zero value means that none is served.
type versionRange struct{ oldest, newest int }

func (s versionRange) has(version int) bool {
	return s.newest > 0 && s.oldest <= version && version <= s.newest
}

// connectionKind is the kind of connection on which a facade is served.
type connectionKind int

const (
	onController connectionKind = 1 << iota
	onMachines
	onKubernetes
	onModels = onMachines | onKubernetes
)

// facades gives the versions served by 2.9, 3.1, 3.4, 3.6, 4.0 and a made-up
// newer release, which has some that no client knows.
var facades = map[string]struct {
	on       connectionKind
	versions [6]versionRange
}{
	"Action":            {onModels, [6]versionRange{{7, 7}, {7, 7}, {7, 7}, {7, 7}, {7, 7}, {7, 7}}},
	"Admin":             {onController | onModels, [6]versionRange{{3, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}}},
	"AllWatcher":        {onModels, [6]versionRange{{1, 3}, {3, 3}, {3, 3}, {3, 3}}},
	"Application":       {onModels, [6]versionRange{{13, 15}, {15, 17}, {15, 19}, {15, 22}, {19, 22}, {19, 23}}},
	"ApplicationOffers": {onController, [6]versionRange{{3, 4}, {4, 4}, {4, 4}, {4, 5}, {5, 6}, {5, 7}}},
	"Block":             {onModels, [6]versionRange{{2, 2}, {2, 2}, {2, 2}, {2, 2}, {2, 2}, {2, 2}}},
	"Charms":            {onModels, [6]versionRange{{2, 5}, {5, 6}, {5, 7}, {5, 7}, {7, 7}, {7, 7}}},
	"Client":            {onModels, [6]versionRange{{2, 6}, {6, 6}, {6, 7}, {6, 8}, {8, 8}, {8, 9}}},
	"Cloud":             {onController, [6]versionRange{{5, 7}, {7, 7}, {7, 7}, {7, 7}, {7, 8}, {7, 8}}},
	"Controller":        {onController, [6]versionRange{{9, 11}, {11, 11}, {11, 11}, {11, 12}, {12, 14}, {12, 15}}},
	"FirewallRules":     {onMachines, [6]versionRange{{1, 1}, {1, 1}}},
	"JIMM":              {onController, [6]versionRange{{4, 4}, {4, 4}, {4, 4}, {4, 4}, {4, 4}, {4, 4}}},
	"ModelConfig":       {onController | onModels, [6]versionRange{{2, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 4}, {3, 4}}},
	"ModelManager":      {onController, [6]versionRange{{8, 9}, {9, 9}, {9, 9}, {9, 10}, {10, 11}, {10, 12}}},
	"Pinger":            {onController | onModels, [6]versionRange{{1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}}},
	"SecretBackends":    {onController, [6]versionRange{{}, {1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}}},
	"UserManager":       {onController, [6]versionRange{{2, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}}},
}

func servedVersions(r release.Release, facade string) versionRange {
	column := slices.Index([]string{"2.9", "3.1", "3.4", "3.6", "4.0"}, r.Series())
	if r.FromSeries(4, 1) {
		column++
	}
	return facades[facade].versions[column]
}

// schemaSeries names the schema that describes a facade version. A schema holds
// only its release's newest, so an older shape is looked up where it was newest.
func schemaSeries(r release.Release, facade string, version int) string {
	switch {
	case facade == "ApplicationOffers" && version < 5 && r.FromSeries(3, 6),
		facade == "Application" && version < 20 && r.FromSeries(3, 6):
		return "3.4"
	case facade == "ApplicationOffers" && version == 5, facade == "ModelManager" && version == 10:
		return "3.6"
	}
	return r.Series()
}

// crossMajorCalls are left to a client of a neighbouring major version.
var crossMajorCalls = []string{
	"Client.FullStatus", "ModelConfig.ModelGet", "ModelManager.ListModels",
	"ModelManager.ModelInfo", "UserManager.UserInfo", "Pinger.Ping",
}

// admitsClient applies the check that older 2.9 and 3.x make on every call after login.
func admitsClient(r release.Release, client release.Release, call string) bool {
	switch {
	case r.AtLeast(release.New(2, 9, 47), release.New(3, 1, 8), release.New(3, 3, 1)), client.Major == r.Major:
		return true
	case r.Major == 2 && client.Major > 3:
		return false
	case r.Major == 2 && !client.FromSeries(3, 1) && r.Patch >= 42:
		return true
	case r.Major == 3 && client.Major == 2 && (r.Minor == 0 || client.Compare(release.New(2, 9, 42)) >= 0):
		return true
	}
	return slices.Contains(crossMajorCalls, call)
}

var versionNumber = regexp.MustCompile(`^(\d+\.\d+)(\.\d+|-[a-z]+\d+)(\.\d+)?$`)

// numeric reduces a client's version, such as 4.0-beta1 or 3.6.14.1, to what
// release.Parse takes. What Juju could not parse becomes empty.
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
