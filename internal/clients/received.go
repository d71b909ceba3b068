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

// databag is relation data. It holds passwords, and only the hosts in it leave this package.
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

// ReceivedByEach lists, in the order of the units, the hosts in the relation data that Juju shows for
// each, sorted. Whose data that is depends on the release, so each host says who wrote it.
func (m *Model) ReceivedByEach(ctx context.Context, units []string) []state.Fact[[]state.Published] {
	found := make([]state.Fact[[]state.Published], len(units))
	var calls sync.WaitGroup
	for start := 0; start < len(units); start += unitsPerCall {
		batch := units[start:min(len(units), start+unitsPerCall)]
		calls.Go(func() {
			for i, answer := range m.receivedInOneCall(ctx, batch) {
				found[start+i] = state.Read(answer.hosts, answer.err)
			}
		})
	}
	calls.Wait()
	return found
}

// unitHosts is the outcome for one unit of a call.
type unitHosts struct {
	hosts []state.Published
	err   error
}

func (m *Model) receivedInOneCall(ctx context.Context, units []string) []unitHosts {
	var params entities
	for _, unit := range units {
		params.Entities = append(params.Entities, entity{"unit-" + strings.ReplaceAll(unit, "/", "-")})
	}
	answers, callErr := readWith(ctx, m.conns, m.uuid, "relation data of "+strings.Join(units, " "),
		func(ctx context.Context, s *session) ([]unitHosts, error) {
			var reply results[item[unitInfo]]
			if err := s.call(ctx, "Application", "UnitsInfo", params, &reply); err != nil {
				return nil, err
			}
			if len(reply.Results) != len(units) {
				return nil, wrongCount(len(reply.Results), len(units))
			}
			answers := make([]unitHosts, len(units))
			for i, info := range reply.Results {
				answers[i].err = info.err()
				if answers[i].err == nil {
					application, _, _ := strings.Cut(units[i], "/")
					answers[i].hosts, answers[i].err = info.Result.hosts(application, s.login.Version)
				}
			}
			return answers, nil
		})
	found := make([]unitHosts, len(units))
	for i, unit := range units {
		got := unitHosts{err: callErr}
		if callErr == nil {
			got = answers[i]
		}
		found[i] = unitHosts{slices.Clone(got.hosts), m.controller.fail(got.err, "read the relation data of %s", unit)}
	}
	return found
}

func (u unitInfo) hosts(application string, release juju.Version) ([]state.Published, error) {
	var found []state.Published
	for _, relation := range u.Relations {
		// Early 2.9 gives no id, and the application's own data in place of the other side's.
		if relation.ID == nil {
			const why = "this release does not say which relation it belongs to"
			return nil, &state.Fault{Kind: state.NotSupported, Message: why}
		}
		found = append(found, relation.hosts(application, release)...)
	}
	slices.SortFunc(found, func(a, b state.Published) int {
		return cmp.Or(
			cmp.Compare(a.RelationID, b.RelationID),
			cmp.Compare(a.Key, b.Key),
			cmp.Compare(a.Host, b.Host),
			compareNumbered(a.Unit, b.Unit),
			cmp.Compare(a.Field, b.Field),
		)
	})
	return slices.Compact(found), nil
}

func (r relationData) hosts(application string, release juju.Version) []state.Published {
	var found []state.Published
	add := func(bag databag, unit text, own bool) {
		published := state.Published{RelationID: *r.ID, Endpoint: string(r.Endpoint), Own: own, Unit: string(unit)}
		for key, value := range bag.written() {
			for _, held := range keyedHostsIn(string(key), value) {
				published.Key, published.Field, published.Host = string(key), held.field(string(key)), held.host
				found = append(found, published)
			}
		}
	}
	// A peer relation has only the application's own units.
	peers := false
	for name, unit := range r.Units {
		ours := strings.HasPrefix(string(name), application+"/")
		peers = peers || ours
		add(unit.Data, name, ours || !catalog.ShowsRemoteUnitData(release))
	}
	add(r.Application, "", peers || showsOwnApplicationData(release))
	return found
}

func showsOwnApplicationData(release juju.Version) bool { return release.AtLeast(4, 0) }
