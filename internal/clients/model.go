package clients

import (
	"context"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
)

// Model is the client of one model. Its connection does not wait for the controller's.
type Model struct {
	controller *Controller
	conns      *controllerConns
	uuid       juju.UUID
}

// Connected reports whether a call could be made now without a new connection.
func (m *Model) Connected() bool {
	m.conns.pool.connMu.Lock()
	defer m.conns.pool.connMu.Unlock()
	return m.conns.open[m.uuid] != nil
}

var publishedCharm = regexp.MustCompile(`^(ch|cs):.*-\d+$`)

// IsPublishedCharm reports whether a URL means the same charm in every model. A local one does not.
func IsPublishedCharm(url string) bool { return publishedCharm.MatchString(url) }

// Charm reads the metadata of a charm that the model uses.
func (m *Model) Charm(ctx context.Context, url string) (state.Charm, error) {
	key := readKey{model: m.uuid, what: "charm " + url}
	if IsPublishedCharm(url) {
		key.model = ""
	}
	// Another model may be reading the same charm. Its failure or its hang says nothing about this one.
	var readingHere atomic.Bool
	waiting, giveUp := context.WithCancel(ctx)
	defer giveUp()
	timer := time.AfterFunc(m.conns.pool.config.Timeout/2, func() {
		if !readingHere.Load() {
			giveUp()
		}
	})
	defer timer.Stop()
	charm, err := share(waiting, m.conns.kept, key, func(ctx context.Context) (state.Charm, error) {
		readingHere.Store(true)
		return m.readCharm(ctx, url)
	})
	gaveUp := waiting.Err() != nil
	if err != nil && (gaveUp || !readingHere.Load()) {
		charm, err = m.readCharm(ctx, url)
		if err == nil {
			remember(m.conns.kept, key, charm)
		}
	}
	charm.Endpoints = slices.Clone(charm.Endpoints)
	return charm, m.controller.fail(err, "read charm %s", url)
}

func (m *Model) readCharm(ctx context.Context, url string) (state.Charm, error) {
	reply, err := read[struct {
		Meta *struct {
			Provides map[text]wireEndpoint `json:"provides"`
			Requires map[text]wireEndpoint `json:"requires"`
			Peers    map[text]wireEndpoint `json:"peers"`
		} `json:"meta"`
		Manifest struct {
			Bases []struct{} `json:"bases"`
		} `json:"manifest"`
	}](ctx, m.conns, m.uuid, "Charms", "CharmInfo", map[string]string{"url": url})
	if err != nil {
		return state.Charm{}, err
	} else if reply.Meta == nil {
		return state.Charm{}, errEmptyReply
	}
	// A subordinate may require an endpoint of this name, which then hides the implicit one.
	byName := map[text]wireEndpoint{
		state.JujuInfo: {Name: state.JujuInfo, Role: text(state.Provider), Interface: state.JujuInfo},
	}
	declare := func(role state.Role, declared map[text]wireEndpoint) {
		for name, endpoint := range declared {
			endpoint.Name, endpoint.Role = name, text(role)
			byName[name] = endpoint
		}
	}
	declare(state.Provider, reply.Meta.Provides)
	declare(state.Requirer, reply.Meta.Requires)
	declare(state.Peer, reply.Meta.Peers)
	return state.Charm{
		Endpoints:   endpoints(slices.Collect(maps.Values(byName))),
		HasManifest: state.Know(len(reply.Manifest.Bases) > 0),
	}, nil
}

var blockKinds = map[string]state.BlockKind{
	"BlockChange":  state.BlockAll,
	"BlockRemove":  state.BlockRemove,
	"BlockDestroy": state.BlockDestroy,
}

// Blocks lists what juju disable-command has stopped, sorted.
func (m *Model) Blocks(ctx context.Context) ([]state.Block, error) {
	const what = "list the model's disabled commands"
	reply, err := read[results[item[struct {
		Type    string  `json:"type"`
		Message message `json:"message"`
	}]]](ctx, m.conns, m.uuid, "Block", "List", nil)
	// Juju leaves the list out if nothing is blocked.
	var blocks []state.Block
	for _, block := range reply.Results {
		if err := block.err(); err != nil {
			return nil, m.controller.fail(err, what)
		}
		if kind, known := blockKinds[block.Result.Type]; known {
			blocks = append(blocks, state.Block{Kind: kind, Message: m.conns.pool.redactor().clean(block.Result.Message)})
		}
	}
	lists.Sort(blocks, func(a, b state.Block) int { return strings.Compare(string(a.Kind), string(b.Kind)) })
	return blocks, m.controller.fail(err, what)
}

func (m *Model) change(ctx context.Context, method string, params any) error {
	return m.conns.send(ctx, change{model: m.uuid, facade: "Application", method: method, params: fixed(params)}, nil)
}

// Relate adds a relation. The caller must not let two overlap in one model, where Juju's own checks race.
func (m *Model) Relate(ctx context.Context, a, b state.RelationEnd, via []netip.Prefix) error {
	params := struct {
		Endpoints []string `json:"endpoints"`
		Via       []string `json:"via-cidrs,omitempty"`
	}{[]string{a.String(), b.String()}, lists.Strings(via)}
	return m.controller.fail(m.change(ctx, "AddRelation", params), "relate %s and %s", a, b)
}

// RemoveRelation starts the removal of a relation. It never forces.
func (m *Model) RemoveRelation(ctx context.Context, id int) error {
	err := m.change(ctx, "DestroyRelation", map[string]int{"relation-id": id})
	return m.controller.fail(err, "remove relation %d", id)
}

// RemoveSAAS starts the removal of each SAAS, and of any relation that it has, in one call. It never forces.
func (m *Model) RemoveSAAS(ctx context.Context, names ...string) []error {
	params := map[string][]map[string]string{}
	for _, name := range names {
		entry := map[string]string{"application-tag": "application-" + name}
		params["applications"] = append(params["applications"], entry)
	}
	removal := change{
		model:  m.uuid,
		facade: "Application",
		method: "DestroyConsumedApplications",
		params: fixed(params),
	}
	errs := m.conns.sendBulk(ctx, removal, len(names))
	for i, name := range names {
		errs[i] = m.controller.fail(errs[i], "remove SAAS %s", name)
	}
	return errs
}

// SetSuspended suspends or resumes relations of the model's offers in one call, and gives the outcome of each.
func (m *Model) SetSuspended(ctx context.Context, specs []step.SuspendSpec) []error {
	type arg struct {
		RelationID int    `json:"relation-id"`
		Suspended  bool   `json:"suspended"`
		Message    string `json:"message"`
	}
	var args []arg
	for _, spec := range specs {
		args = append(args, arg(spec))
	}
	params := fixed(map[string][]arg{"args": args})
	call := change{model: m.uuid, facade: "Application", method: "SetRelationsSuspended", params: params}
	errs := m.conns.sendBulk(ctx, call, len(specs))
	for i, spec := range specs {
		if spec.Suspended {
			errs[i] = m.controller.fail(errs[i], "suspend relation %d", spec.RelationID)
		} else {
			errs[i] = m.controller.fail(errs[i], "resume relation %d", spec.RelationID)
		}
	}
	return errs
}
