package observe

import (
	"context"
	"maps"
	"slices"
	"time"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// clusterIPTimeout bounds the dial of a cluster IP. One that this host routes answers in
// milliseconds. The rest is room for a busy machine, since silence leads to a refusal.
const clusterIPTimeout = time.Second

// withConfig adds the controller's configuration to withModels.
func (c *controllerReader) withConfig() *topology.Controller {
	known := c.withModels()
	known.Config = c.config.get()
	return known
}

// withAddresses adds the controller's own account of its addresses to withConfig.
func (c *controllerReader) withAddresses() *topology.Controller {
	known := c.withConfig()
	known.APIInfo = c.apiInfo.get()
	return known
}

// readAPIInfo asks the controller about a model that it hosts, which makes it give its
// own addresses. Asked about one that has left, it would write a record of the new
// controller, so the model must be one that it has just listed and that is staying.
func (c *controllerReader) readAPIInfo() state.Fact[state.ExternalController] {
	known := c.withModels()
	staying := lists.Filter(known.Models.Value, func(model state.ModelSummary) bool {
		return model.Migration == "" && !model.Dying
	})
	if known.JAAS || len(staying) == 0 {
		return state.Fact[state.ExternalController]{}
	}
	model := staying[0]
	// A controller's own model can never leave it.
	if own, visible := known.OwnSummary(); visible {
		model = own
	}
	return state.Read(c.client.OwnAddresses(c.ctx, model.UUID))
}

// readService reads the Kubernetes Service of a controller that the store has a tunnel to.
func (c *controllerReader) readService() {
	if c.stored.Tunnel.Configured() {
		c.service.need()
	}
}

// prefetchAddresses starts on what the login alone shows. That is which addresses
// are ordinary only if the store says what the controller runs on.
func (c *controllerReader) prefetchAddresses() {
	if c.stored.Tunnel.Configured() {
		c.service.prefetch()
	}
	if c.stored.Provider != "" {
		known := c.atLogin()
		c.beginDials(known, known.Estimate(), false)
	}
}

// beginDials starts to try a list of the controller's addresses from this machine.
// It gives the ordinary addresses and, if they are wanted, the cluster IPs.
func (c *controllerReader) beginDials(
	known *topology.Controller, advertised topology.Advertised, withClusterIPs bool,
) (ordinary, clusterIPs []string) {
	for _, address := range advertised.Addresses {
		class := known.Class(address, advertised.Addresses)
		if class == state.Ordinary {
			ordinary = append(ordinary, address)
		} else if class == state.ClusterIP && withClusterIPs {
			clusterIPs = append(clusterIPs, address)
			c.clusterIPs.at(address).prefetch()
		}
	}
	c.dialler.begin(c.ctx, ordinary, advertised.CACert)
	return ordinary, clusterIPs
}

// finishDials records how the addresses answered. A cluster IP is waited for only if
// no ordinary address works, and recorded only if it answers: its silence means nothing.
func (c *controllerReader) finishDials(advertised []topology.Advertised, withClusterIPs bool) {
	known := c.withAddresses()
	var ordinary [][]string
	var clusterIPs []string
	for _, list := range advertised {
		moreOrdinary, moreClusterIPs := c.beginDials(known, list, withClusterIPs)
		ordinary = append(ordinary, moreOrdinary)
		clusterIPs = append(clusterIPs, moreClusterIPs...)
	}
	dials := c.dialler.wait(ordinary)
	maps.DeleteFunc(dials, func(_ string, dial state.Dial) bool { return dial == state.Dial{} })
	if !slices.ContainsFunc(slices.Collect(maps.Values(dials)), succeeded) {
		for _, address := range clusterIPs {
			if dial := c.clusterIPs.at(address).get().Value; succeeded(dial) {
				dials[address] = dial
			}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.Copy(c.dials, dials)
}

func succeeded(dial state.Dial) bool { return dial.Stage == state.DialOK }

func (c *controllerReader) dialClusterIP(ctx context.Context, address string) (state.Dial, error) {
	ctx, cancel := context.WithTimeout(ctx, clusterIPTimeout)
	defer cancel()
	return c.client.Probe(ctx, address, ""), nil
}

func (c *controllerReader) answersAtOrdinaryAddress() bool {
	clusterIPs := c.clusterIPs.results()
	c.mu.Lock()
	defer c.mu.Unlock()
	for address, dial := range c.dials {
		if _, inCluster := clusterIPs[address]; succeeded(dial) && !inCluster {
			return true
		}
	}
	return false
}

// probe tries addresses from the controller itself, in one operation. One goroutine at a time may call it.
func (c *controllerReader) probe(addresses []string) {
	if c.probes == nil {
		c.probes = map[string]state.Fact[state.Dial]{}
	}
	addresses = lists.Filter(addresses, func(address string) bool { return c.probes[address].Read == state.Unread })
	known := c.withModels()
	if own, visible := known.OwnSummary(); visible {
		maps.Copy(c.probes, c.model(own.UUID).client.ProbeFrom(c.ctx, addresses))
		return
	}
	err := denied("%s cannot see the controller model of %s", known.User, c.name)
	for _, address := range addresses {
		c.probes[address] = state.Missing[state.Dial](err)
	}
}
