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

// recheck follows a loss of access. The consumers notice when their macaroons lapse.
func (o *offer) recheck() {
	for _, s := range o.consumers {
		if s.pass != nil && !o.allows(s.pass.user, levelConsume) {
			o.model.after(s.pass.expires.Sub(o.model.now), s.connect)
		}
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
