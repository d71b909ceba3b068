package clients

import (
	"maps"
	"slices"
	"time"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// loginLifetime bounds how long a watch goes by what a login said, such as the end of the controller's certificate.
const loginLifetime = time.Hour

// Refresh prepares for another read of the same things, as in a watch. It keeps the connections that
// work. A controller that has failed is tried afresh, with whatever the client store now says of it.
func (p *Pool) Refresh() {
	p.Forget()
	p.connMu.Lock()
	defer p.connMu.Unlock()
	ended := map[*controllerConns]bool{}
	for _, conns := range p.allConns {
		if conns.forgetFailures() || p.config.Clock.Now().Sub(conns.began) > loginLifetime {
			ended[conns] = true
			conns.close()
		}
	}
	if len(ended) == 0 {
		return
	}
	p.config.Store.Reload()
	p.knownSecrets.Store(nil)
	p.allConns = slices.DeleteFunc(p.allConns, func(conns *controllerConns) bool { return ended[conns] })
	maps.DeleteFunc(p.byAccount, func(_ account, conns *controllerConns) bool { return ended[conns] })
	maps.DeleteFunc(p.controllers, func(_ string, c *Controller) bool { return ended[c.conns] })
}

// forgetFailures lets what was refused be asked again, and reports whether the
// controller could not be reached or refused the credentials. It needs the pool's connMu.
func (c *controllerConns) forgetFailures() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.mayListOffers)
	clear(c.hungChanges)
	failed := c.neverReached != nil || c.outage != nil || c.unidentified.Load() != nil
	maps.DeleteFunc(c.refused, func(model juju.UUID, err error) bool {
		// A model that only the store's cache has would cost a login each time.
		exists := model == "" || c.modelNames[model] != ""
		failed = failed || exists && kindOf(err) == state.LoginRefused
		return exists
	})
	return failed
}

// close ends all the connections, and any that is still being made. It needs the pool's connMu.
func (c *controllerConns) close() {
	c.closed = true
	if c.stored.tunnel != nil {
		c.stored.tunnel.Close()
	}
	for _, conn := range c.open {
		conn.close()
	}
}
