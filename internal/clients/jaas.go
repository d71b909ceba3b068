package clients

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// locate fills in the model of offers that came without one, as a recent JAAS
// lists them. It leaves out their own UUIDs too, which nothing depends on.
func (c *Controller) locate(ctx context.Context, offers []state.Offer) error {
	if !slices.ContainsFunc(offers, func(o state.Offer) bool { return o.Model == "" }) {
		return nil
	}
	login, err := c.conns.login(ctx)
	if err != nil {
		return err
	}
	// Offers are polled, and JAAS asks every controller behind it for this list.
	listed, err := share(ctx, c.conns.kept, readKey{what: "models of " + c.name}, c.Models)
	if err != nil {
		return err
	}
	uuids := map[juju.ModelRef]juju.UUID{}
	releases := map[juju.ModelRef]juju.Version{}
	for _, model := range listed {
		uuids[model.Ref] = model.UUID
		releases[model.Ref] = model.Version
	}
	usable := map[juju.ModelRef][]juju.OfferURL{}
	for _, offer := range offers {
		if model := offer.URL.Model; uuids[model] == "" && offer.ListedAccess(login.User) >= juju.OfferConsume {
			usable[model] = append(usable[model], offer.URL)
		}
	}
	var wg sync.WaitGroup
	var mu sync.Mutex
	for model, urls := range usable {
		wg.Go(func() {
			uuid := c.modelOf(ctx, urls)
			mu.Lock()
			defer mu.Unlock()
			uuids[model] = uuid
		})
	}
	wg.Wait()
	for i, offer := range offers {
		markUnlistedConnections(&offers[i], releases[offer.URL.Model])
		// Someone who may only read an offer has no way to learn its model's UUID, so that stays empty.
		offers[i].Model = cmp.Or(offer.Model, uuids[offer.URL.Model])
	}
	return ctx.Err()
}

// modelOf learns a model's UUID from the consume details of any of its offers that has some.
func (c *Controller) modelOf(ctx context.Context, urls []juju.OfferURL) juju.UUID {
	for _, url := range urls {
		key := readKey{what: "model of " + url.Local()}
		uuid, err := share(ctx, c.conns.kept, key, func(ctx context.Context) (juju.UUID, error) {
			details, err := c.consumeDetails(ctx, url, "")
			return details.Offer.ModelTag.uuid("model-"), err
		})
		if err == nil {
			return uuid
		}
	}
	return ""
}
