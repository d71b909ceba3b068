package observe

import (
	"context"
	"slices"
	"sync"
	"time"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

// leastGrace is the shortest wait for other addresses once one has answered.
const leastGrace = 250 * time.Millisecond

// probeFunc tries one address from this machine.
type probeFunc func(ctx context.Context, address, caCert string) state.Dial

// dialler tries each of a controller's ordinary addresses once. One goroutine at a time may wait on it.
type dialler struct {
	probe probeFunc

	mu      sync.Mutex
	started map[string]bool
	ended   map[string]state.Dial
	// slowest is the longest that an address took to answer.
	slowest time.Duration
	changed chan struct{}
}

func newDialler(probe probeFunc) *dialler {
	return &dialler{
		probe:   probe,
		started: map[string]bool{},
		ended:   map[string]state.Dial{},
		changed: make(chan struct{}, 1),
	}
}

// begin starts on the addresses that have not been tried.
func (d *dialler) begin(ctx context.Context, addresses []string, caCert string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, address := range addresses {
		if !d.started[address] {
			d.started[address] = true
			go d.try(ctx, address, caCert)
		}
	}
}

func (d *dialler) try(ctx context.Context, address, caCert string) {
	began := time.Now()
	dial := d.probe(ctx, address, caCert)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ended[address] = dial
	if succeeded(dial) {
		d.slowest = max(d.slowest, time.Since(began))
	}
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

// wait gives the outcomes for lists that were begun. One good address settles a
// list, and most controllers also advertise some that drop packets. So once each
// list has one, the rest get as long again, and then count as not tried.
func (d *dialler) wait(advertised [][]string) map[string]state.Dial {
	addresses := lists.Set(slices.Concat(advertised...))
	var enough <-chan time.Time
	for late := false; ; {
		dials, slowest := d.outcomes(addresses)
		if late || len(dials) == len(addresses) {
			return dials
		}
		answers := func(address string) bool { return dials[address].Stage == state.DialOK }
		unsettled := func(list []string) bool { return len(list) > 0 && !slices.ContainsFunc(list, answers) }
		if enough == nil && !slices.ContainsFunc(advertised, unsettled) {
			enough = time.After(max(leastGrace, slowest))
		}
		select {
		case <-d.changed:
		case <-enough:
			late = true
		}
	}
}

func (d *dialler) outcomes(addresses []string) (map[string]state.Dial, time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	dials := map[string]state.Dial{}
	for _, address := range addresses {
		if dial, ended := d.ended[address]; ended {
			dials[address] = dial
		}
	}
	return dials, d.slowest
}
