package clients

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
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
	found := make([]state.Fact[state.RelationData], len(units))
	var calls sync.WaitGroup
	for start := 0; start < len(units); start += unitsPerCall {
		batch := units[start:min(len(units), start+unitsPerCall)]
		calls.Go(func() {
			for i, answer := range m.receivedInOneCall(ctx, batch) {
				found[start+i] = state.Read(answer.data, answer.err)
			}
		})
	}
	calls.Wait()
	return found
}

// unitData is the outcome for one unit of a call.
type unitData struct {
	data state.RelationData
	err  error
}

func (m *Model) receivedInOneCall(ctx context.Context, units []string) []unitData {
	var params entities
	for _, unit := range units {
		params.Entities = append(params.Entities, entity{"unit-" + strings.ReplaceAll(unit, "/", "-")})
	}
	answers, callErr := readWith(ctx, m.conns, m.uuid, "relation data of "+strings.Join(units, " "),
		func(ctx context.Context, s *session) ([]unitData, error) {
			var reply results[item[unitInfo]]
			if err := s.call(ctx, "Application", "UnitsInfo", params, &reply); err != nil {
				return nil, err
			}
			if len(reply.Results) != len(units) {
				return nil, wrongCount(len(reply.Results), len(units))
			}
			answers := make([]unitData, len(units))
			for i, info := range reply.Results {
				answers[i].err = info.err()
				if answers[i].err == nil {
					application, _, _ := strings.Cut(units[i], "/")
					answers[i].data, answers[i].err = info.Result.digest(application, s.login.Version)
				}
			}
			return answers, nil
		})
	found := make([]unitData, len(units))
	for i, unit := range units {
		got := unitData{err: callErr}
		if callErr == nil {
			got = answers[i]
		}
		found[i] = unitData{got.data, m.controller.fail(got.err, "read the relation data of %s", unit)}
	}
	return found
}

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
	slices.SortFunc(data.Hosts, func(a, b state.Published) int {
		return cmp.Or(
			cmp.Compare(a.RelationID, b.RelationID),
			cmp.Compare(a.Key, b.Key),
			cmp.Compare(a.Host, b.Host),
			compareNumbered(a.Unit, b.Unit),
			cmp.Compare(a.Field, b.Field),
		)
	})
	data.Hosts = slices.Compact(data.Hosts)
	slices.SortStableFunc(data.Bags, func(a, b state.Bag) int { return cmp.Compare(a.RelationID, b.RelationID) })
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
