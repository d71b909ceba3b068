package clients

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// databag is relation data. It holds passwords, and only its hosts and its use of secrets leave this package.
type databag map[text]any

type unitInfo struct {
	// Juju leaves the list out for a unit with no relation.
	Relations []relationData `json:"relation-data"`
}

type relationData struct {
	ID          *int    `json:"relation-id"`
	Endpoint    text    `json:"endpoint"`
	Application databag `json:"ApplicationData"`
	Units       map[text]struct {
		Data databag `json:"UnitData"`
	} `json:"unit-relation-data"`
}

// unitsPerCall bounds one UnitsInfo call, whose reply holds all the relation data of each unit.
const unitsPerCall = 50

// ReceivedByEach gives, in the order of the units, what is kept of the relation data that Juju shows for each,
// sorted. Whose data that is depends on the release, so each host and bag says who wrote it.
func (m *Model) ReceivedByEach(ctx context.Context, units []string) []state.Fact[state.RelationData] {
	return inBatches(units, unitsPerCall, func(batch []string) []state.Fact[state.RelationData] {
		return m.receivedInOneCall(ctx, batch)
	})
}

func (m *Model) receivedInOneCall(ctx context.Context, units []string) []state.Fact[state.RelationData] {
	params := tagged(lists.Map(units, unitTag)...)
	var release juju.Version
	var reply results[item[unitInfo]]
	callErr := m.conns.run(ctx, m.uuid, func(s *session) error {
		release = s.login.Version
		return s.call(ctx, "Application", "UnitsInfo", params, &reply)
	})
	infos, errs := each(reply, callErr, len(units))
	found := make([]state.Fact[state.RelationData], len(units))
	for i, unit := range units {
		data, err := state.RelationData{}, errs[i]
		if err == nil {
			application, _, _ := strings.Cut(unit, "/")
			data, err = infos[i].Result.digest(application, release)
		}
		found[i] = state.Read(data, m.controller.fail(err, "read the relation data of %s", unit))
	}
	return found
}

func unitTag(unit string) string { return "unit-" + strings.ReplaceAll(unit, "/", "-") }

func (u unitInfo) digest(application string, release juju.Version) (state.RelationData, error) {
	var data state.RelationData
	for _, relation := range u.Relations {
		// Early 2.9 gives no id, and the application's own data in place of the other side's.
		if relation.ID == nil {
			const why = "this release does not say which relation it belongs to"
			return state.RelationData{}, &state.Fault{Kind: state.NotSupported, Message: why}
		}
		relation.addTo(&data, application, release)
	}
	lists.Sort(data.Hosts, func(a, b state.Published) int {
		return cmp.Or(
			cmp.Compare(a.RelationID, b.RelationID),
			cmp.Compare(a.Key, b.Key),
			cmp.Compare(a.Host, b.Host),
			compareNumbered(a.Unit, b.Unit),
			cmp.Compare(a.Field, b.Field),
		)
	})
	data.Hosts = slices.Compact(data.Hosts)
	lists.Sort(data.Bags, func(a, b state.Bag) int { return cmp.Compare(a.RelationID, b.RelationID) })
	return data, nil
}

func (r relationData) addTo(data *state.RelationData, application string, release juju.Version) {
	// A peer relation has only the application's own units.
	peers := false
	for name := range r.Units {
		peers = peers || strings.HasPrefix(string(name), application+"/")
	}
	bag := state.Bag{RelationID: *r.ID, Endpoint: string(r.Endpoint), Own: peers || showsOwnApplicationData(release)}
	bag.SharesSecret, bag.AsksForSecrets = r.Application.sharesSecret(), r.Application.asksForSecrets()
	data.Bags = append(data.Bags, bag)
	data.Hosts = append(data.Hosts, r.Application.hosts(bag, "")...)

	ofUnits := state.Bag{RelationID: bag.RelationID, Endpoint: bag.Endpoint, OfUnits: true}
	ofUnits.Own = peers || !catalog.ShowsRemoteUnitData(release)
	joined := false
	for name, unit := range r.Units {
		// Juju writes a unit's addresses as it joins, so an empty bag is that of a unit which has not.
		joined = joined || len(unit.Data) > 0
		ofUnits.SharesSecret = ofUnits.SharesSecret || unit.Data.sharesSecret()
		data.Hosts = append(data.Hosts, unit.Data.hosts(ofUnits, string(name))...)
	}
	if joined {
		data.Bags = append(data.Bags, ofUnits)
	}
}

func showsOwnApplicationData(release juju.Version) bool { return release.AtLeast(4, 0) }
