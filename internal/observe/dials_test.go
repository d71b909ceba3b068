package observe

import (
	"context"
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"juju-xrel/internal/state"
)

func TestDialsWaitOnlyWhileTheVerdictIsOpen(t *testing.T) {
	const (
		quick, near, far = "192.0.2.1:17070", "192.0.2.2:17070", "192.0.2.3:17070"
		silent, refused  = "192.0.2.4:17070", "192.0.2.5:17070"
		ms               = time.Millisecond
	)
	network := map[string]struct {
		after time.Duration
		stage state.DialStage
	}{
		quick: {100 * ms, state.DialOK}, near: {300 * ms, state.DialOK}, far: {900 * ms, state.DialOK},
		silent: {2000 * ms, state.DialSilent}, refused: {50 * ms, state.DialRefused},
	}
	for name, test := range map[string]struct {
		lists [][]string
		took  time.Duration
		tried []string
	}{
		"all answer": {[][]string{{quick, near}}, 300 * ms, []string{quick, near}},
		"a good one beside a silent": {
			[][]string{{silent, quick, near}}, 100*ms + leastGrace, []string{quick, near},
		},
		"a slow link gets as long more": {[][]string{{far, silent}}, 1800 * ms, []string{far}},
		"a refusal settles nothing":     {[][]string{{refused, silent}}, 2000 * ms, []string{refused, silent}},
		"each list needs its own":       {[][]string{{quick}, {silent}}, 2000 * ms, []string{quick, silent}},
		"nothing to try":                {[][]string{nil}, 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				d := &dialler{started: map[string]*timedDial{}, probe: func(ctx context.Context, address, _ string) state.Dial {
					select {
					case <-time.After(network[address].after):
					case <-ctx.Done():
					}
					return state.Dial{Stage: network[address].stage}
				}}
				began := time.Now()
				for _, list := range test.lists {
					d.begin(t.Context(), list, "")
				}
				want := map[string]state.Dial{}
				for _, address := range test.tried {
					want[address] = state.Dial{Stage: network[address].stage}
				}
				if got := d.wait(test.lists); !maps.Equal(got, want) || time.Since(began) != test.took {
					t.Errorf("got %v after %s, want %v after %s", got, time.Since(began), want, test.took)
				}
			})
		})
	}
}
