package sandbox

import (
	"crypto/rand"
	"encoding/base64"
	"time"

	"juju-xrel/internal/sandbox/params"
)

type offer struct {
	model       *model
	name, uuid  string
	description string
	app         *application
	// endpoints are under their aliases, which only consumers see.
	endpoints []endpoint
	grants    map[string]level
	// connections are this model's ends of its consumers' relations.
	connections []*relation
	// consumers are the SAASes that have connected at some time.
	consumers []*saas
	lingers   bool
}

func (o *offer) url() string { return o.model.path() + "." + o.name }

// level is a user's access, which for the model's admins is always admin.
func (o *offer) level(user string) level {
	if o.model.allows(user, levelAdmin) {
		return levelAdmin
	}
	return offerLevels.held(o.grants, user)
}

func (o *offer) allows(user string, wanted level) bool {
	return offerLevels.covers(o.level(user), wanted)
}

func (m *model) addOffer(name, owner string, app *application, endpoints []endpoint) *offer {
	o := &offer{
		model: m, name: name, uuid: m.successor(m.uuid + name), app: app, endpoints: endpoints,
		grants: map[string]level{everyone: levelRead, owner: levelAdmin},
	}
	m.offers[name] = o
	return o
}

// remove takes the offer away, with any relations that it still has.
func (o *offer) remove() {
	m := o.model
	if len(o.connections) > 0 && m.host.has(ForceBreaksSiblings) {
		for _, r := range o.app.relations {
			if r.offer != nil && r.offer != o {
				r.destroy(true)
			}
		}
	}
	for _, r := range o.connections {
		r.remove()
	}
	delete(m.offers, o.name)
	for _, s := range o.consumers {
		if s.source != nil {
			m.after(m.delays.Remove, s.terminate)
		}
	}
	if app := m.applications[o.name]; app != nil && m.host.has(OfferRemovalDropsSecrets) {
		app.secretsLost = true
		for _, r := range app.relations {
			r.readSecrets()
		}
	}
}

// renews reports whether a user's macaroon for the offer would be renewed. It takes more than getting one does.
func (o *offer) renews(name string) bool {
	c := o.model.host
	account := c.users[name]
	if c.front != nil && c.front.users[name] != nil {
		account = c.front.users[name]
	}
	switch {
	case account == nil && !external(name), account != nil && account.disabled:
		return false
	case c.superuser(name), offerLevels.covers(offerLevels.held(o.grants, name), levelConsume):
		return true
	case c.front == nil && c.release.from(3, 2):
		// These releases look for an admin in the wrong model.
		return c.controllerModel().allows(name, levelAdmin)
	}
	return o.model.allows(name, levelAdmin)
}

// recheck follows a loss of access. The consumers notice when their macaroons
// lapse, and one that has been in good use is taken to have just been renewed.
func (o *offer) recheck() {
	m := o.model
	for _, s := range o.consumers {
		if s.pass == nil || s.failure != nil || o.renews(s.pass.user) {
			continue
		}
		if !m.now.Before(s.pass.expires) {
			s.pass.expires = m.now.Add(passLife)
		}
		m.after(s.pass.expires.Sub(m.now), s.connect)
	}
}

// passLife is how long a macaroon is taken on trust. After that, each use
// asks again whether its user may consume.
const passLife = 3 * time.Minute

// pass is what a macaroon for an offer stands for.
type pass struct {
	offerUUID, user string
	expires         time.Time
}

func (o *offer) issue(user string) *params.Macaroon {
	w := o.model.world
	expires := w.now.Add(passLife)
	mac := w.newMacaroon("juju model "+o.model.uuid, "declared username "+user, "declared offer-uuid "+o.uuid,
		"time-before "+expires.UTC().Format(time.RFC3339))
	w.passes[mac.Signature] = &pass{o.uuid, user, expires}
	return mac
}

func (w *world) newMacaroon(location string, caveats ...string) *params.Macaroon {
	signature := w.keepSecret(base64.RawURLEncoding.EncodeToString(randomBytes(32)))
	mac := &params.Macaroon{Location: location, ID: "sandbox", Signature: signature}
	for _, caveat := range caveats {
		mac.Caveats = append(mac.Caveats, params.Caveat{ID: caveat})
	}
	return mac
}

func randomBytes(n int) []byte {
	b := make([]byte, n)
	rand.Read(b)
	return b
}
