package secrets

import (
	"testing"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func TestEvidenceOutranksTheCatalogueAndThatAGuess(t *testing.T) {
	const unlisted, onRequest, always, never = "in-house", "postgresql_client", "ldap", "http"
	type conduct = topology.Conduct
	var (
		shares  = conduct{Written: topology.Written{SharesSecret: true}}
		settled = conduct{Settled: true, RequestSettled: true}
		asks    = conduct{Settled: true, RequestSettled: true, Written: topology.Written{AsksForSecrets: true}}
	)
	for summary, test := range map[string]struct {
		name, charm string
		requires    bool
		// here and elsewhere are the owner's, and reader is the other end's elsewhere.
		here, elsewhere, reader conduct
		want                    Sharing
	}{
		"a guess":                        {name: unlisted, want: Sharing{catalog.Sometimes, Guessed}},
		"a guess about a requirer":       {name: unlisted, requires: true, want: Sharing{catalog.Never, Guessed}},
		"a guess gives way to the other": {name: unlisted, reader: shares, want: Sharing{catalog.Never, Guessed}},
		"the catalogue":                  {name: always, want: Sharing{catalog.Always, Listed}},
		"the interface's usual charm":    {name: "keystone", charm: "keystone-k8s", want: Sharing{catalog.Sometimes, Listed}},
		"a charm that shares none":       {name: "keystone", charm: "keystone", want: Sharing{catalog.Never, Listed}},
		"which is seen to after all": {
			name: "keystone", charm: "keystone", elsewhere: shares, want: Sharing{catalog.Always, SeenElsewhere},
		},
		"seen against the catalogue":   {name: never, elsewhere: shares, want: Sharing{catalog.Always, SeenElsewhere}},
		"not seen against it":          {name: always, elsewhere: settled, want: Sharing{catalog.Never, SeenElsewhere}},
		"this relation outranks those": {name: always, here: settled, elsewhere: shares, want: Sharing{catalog.Never, SeenHere}},
		"one that may go unread":       {name: "oauth", here: shares, want: Sharing{catalog.Sometimes, SeenHere}},
		"nobody else has asked":        {name: onRequest, elsewhere: settled, want: Sharing{catalog.Always, Listed}},
		"the reader does not ask":      {name: onRequest, reader: settled, want: Sharing{catalog.Sometimes, NotAskedFor}},
		"the reader asks":              {name: onRequest, elsewhere: shares, reader: asks, want: Sharing{catalog.Always, SeenElsewhere}},
		"an unlisted one on request": {
			name: unlisted, elsewhere: shares, reader: settled, want: Sharing{catalog.Sometimes, NotAskedFor},
		},
	} {
		t.Run(summary, func(t *testing.T) {
			model := &topology.Model{}
			model.Status = state.Know(state.Status{Applications: map[string]state.Application{"owner": {Charm: "ch:" + test.charm}}})
			side := topology.Side{Model: model, Name: "owner", Endpoint: state.Endpoint{Interface: test.name, Role: state.Provider}}
			if test.requires {
				side.Endpoint.Role = state.Requirer
			}
			owner := end{Side: side, here: test.here, elsewhere: test.elsewhere}
			if got := owner.sharingWith(end{elsewhere: test.reader}); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
