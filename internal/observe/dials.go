package observe

import (
	"context"
	"slices"
	"sync"
	"time"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// leastGrace is the shortest wait for other addresses once one has answered.
const leastGrace = 250 * time.Millisecond

// dialler tries each of a controller's ordinary addresses once from this
// machine. One goroutine at a time may use it.
type dialler struct {
	probe   func(ctx context.Context, address, caCert string) state.Dial
	started map[string]bool

	mu    sync.Mutex
	ended map[string]state.Dial
	// slowest is the longest that an address took to answer.
	slowest time.Duration
	changed chan struct{}
}

func newDialler(probe func(ctx context.Context, address, caCert string) state.Dial) *dialler {
	return &dialler{probe: probe, started: map[string]bool{}, ended: map[string]state.Dial{}, changed: make(chan struct{}, 1)}
}

// begin starts on a list's ordinary addresses, and gives them.
func (d *dialler) begin(ctx context.Context, c *topology.Controller, advertised topology.Advertised) (ordinary []string) {
	for _, address := range advertised.Addresses {
		if c.Class(address, advertised.Addresses) != state.Ordinary {
			continue
		}
		if ordinary = append(ordinary, address); !d.started[address] {
			d.started[address] = true
			go d.try(ctx, address, advertised.CACert)
		}
	}
	return ordinary
}

func (d *dialler) try(ctx context.Context, address, caCert string) {
	began := time.Now()
	dial := d.probe(ctx, address, caCert)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ended[address] = dial; dial.Stage == state.DialOK {
		d.slowest = max(d.slowest, time.Since(began))
	}
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

// wait gives the outcomes for lists that begin gave. One good address settles a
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
