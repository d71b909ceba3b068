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

// dialler tries each of a controller's ordinary addresses once, from this machine.
type dialler struct {
	probe func(ctx context.Context, address, caCert string) state.Dial

	mu      sync.Mutex
	started map[string]*timedDial
}

// timedDial has its outcome once ended is closed.
type timedDial struct {
	state.Dial
	address string
	took    time.Duration
	ended   chan struct{}
}

// begin starts on the addresses that have not been tried.
func (d *dialler) begin(ctx context.Context, addresses []string, caCert string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, address := range addresses {
		if d.started[address] == nil {
			dial := &timedDial{address: address, ended: make(chan struct{})}
			d.started[address] = dial
			go func() {
				defer close(dial.ended)
				began := time.Now()
				dial.Dial = d.probe(ctx, address, caCert)
				dial.took = time.Since(began)
			}()
		}
	}
}

// wait gives the outcomes for lists that were begun. One good address settles a
// list, and most controllers also advertise some that drop packets. So once each
// list has one, the rest get as long again, and then count as not tried.
func (d *dialler) wait(advertised [][]string) map[string]state.Dial {
	addresses := lists.Set(slices.Concat(advertised...))
	ended := make(chan *timedDial, len(addresses))
	d.mu.Lock()
	for _, address := range addresses {
		dial := d.started[address]
		go func() {
			<-dial.ended
			ended <- dial
		}()
	}
	d.mu.Unlock()

	dials, grace := map[string]state.Dial{}, leastGrace
	answers := func(address string) bool { return succeeded(dials[address]) }
	unsettled := func(list []string) bool { return len(list) > 0 && !slices.ContainsFunc(list, answers) }
	var enough <-chan time.Time
	for range addresses {
		select {
		case dial := <-ended:
			dials[dial.address] = dial.Dial
			if enough == nil && answers(dial.address) {
				grace = max(grace, dial.took)
			}
		case <-enough:
			return dials
		}
		if enough == nil && !slices.ContainsFunc(advertised, unsettled) {
			enough = time.After(grace)
		}
	}
	return dials
}
