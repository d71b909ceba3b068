package main

import (
	"context"
	"maps"
	"net"
	"sync"
	"testing"
	"time"

	"juju-xrel/internal/sandbox"
)

// wave is what a command sends in one round trip: calls by name, and dials.
type wave map[string]int

const dial = "dial"

// lockstep answers no call until all of its wave has arrived. A command can
// then finish only if it needs no more round trips than there are waves, which
// shows its depth without timing it.
type lockstep struct {
	t *testing.T

	mu      sync.Mutex
	missing []wave
	// gates has one for each wave. The first opened of them are closed channels.
	gates  []chan struct{}
	opened int
}

// inLockstep runs a command line, and requires exactly these waves of it.
func (r *rig) inLockstep(t *testing.T, waves []wave, args ...string) {
	t.Helper()
	r.inWaves(t, waves, func(dialler dialFunc) {
		adjust := func(sys *system) { sys.network.Dial = dialler }
		got, err := r.run(t.Context(), adjust, append(args, "--timeout", "5m")...)
		if err != nil || got.code != exitOK {
			t.Errorf("%v\n%s", err, got)
		}
	})
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// inWaves requires exactly these waves of a function, which must use the dialler that it is given.
func (r *rig) inWaves(t *testing.T, waves []wave, run func(dialFunc)) {
	t.Helper()
	l := &lockstep{t: t}
	for _, w := range waves {
		l.missing, l.gates = append(l.missing, maps.Clone(w)), append(l.gates, make(chan struct{}))
	}
	r.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Facade != "Pinger" {
			<-l.arrive(call.Name())
		}
		return sandbox.Fault{}
	})
	defer time.AfterFunc(time.Minute, l.end).Stop()
	run(func(ctx context.Context, network, address string) (net.Conn, error) {
		l.arrive(dial)
		return r.Dial(ctx, network, address)
	})
	l.end()
}

// arrive puts something in the first wave that lacks it, and gives that wave's gate.
func (l *lockstep) arrive(name string) <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, w := range l.missing {
		if w[name] == 0 {
			continue
		}
		if w[name]--; w[name] == 0 {
			delete(w, name)
		}
		for l.opened < len(l.gates) && len(l.missing[l.opened]) == 0 {
			l.open()
		}
		return l.gates[i]
	}
	l.t.Errorf("one %s too many", name)
	for l.opened < len(l.gates) {
		l.open()
	}
	return l.gates[0]
}

func (l *lockstep) open() {
	close(l.gates[l.opened])
	l.opened++
}

// end reports the wave that is being waited for, if any, and lets everything through.
func (l *lockstep) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.opened < len(l.gates) {
		l.t.Errorf("wave %d still lacks %v", l.opened+1, l.missing[l.opened])
	}
	for l.opened < len(l.gates) {
		l.open()
	}
}
