package clients

import (
	"context"

	"golang.org/x/sync/errgroup"

	"juju-xrel/internal/lists"
)

// Identify logs in to those of the named controllers that come from the environment, and to any other that has
// been loaded from there and has no UUID yet, since only they can tell which controller they are. It must come
// before any other use of them. The error says that one is not the store's controller of that name. One that
// does not answer gives its error to each later call.
func (p *Pool) Identify(ctx context.Context, names []string) error {
	var logins errgroup.Group
	known := p.config.Store.UUIDs()
	unidentified := lists.Filter(known.Sorted(), func(name string) bool { return !known.Identified(name) })
	for _, name := range lists.Distinct(append(unidentified, names...)) {
		if entry, err := p.config.Store.Controller(name); err == nil && entry.Variables != "" {
			c := p.Controller(name)
			logins.Go(func() error {
				c.identifyOnce.Do(func() { c.otherController = c.identify(ctx) })
				return c.otherController
			})
		}
	}
	return logins.Wait()
}

func (c *Controller) identify(ctx context.Context) error {
	login, err := c.conns.login(ctx)
	if err != nil {
		// If it answered later, nobody would have checked which controller it is.
		c.conns.unidentified.Store(&err)
		return nil //nolint:nilerr // Each later call gives the error, as for any controller that is down.
	}
	if err := c.conns.pool.config.Store.Identify(c.name, login.UUID); err != nil {
		return err
	}
	c.entry.UUID = login.UUID
	return nil
}
