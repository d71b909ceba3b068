package world

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"time"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
)

// macaroonLife is how long a macaroon is taken on trust. After that, each use
// asks again whether its user may consume.
const macaroonLife = 3 * time.Minute

// offerMacaroon is what a macaroon for an offer stands for.
type offerMacaroon struct {
	offerUUID, user string
	expires         time.Time
}

// IssueMacaroon returns a macaroon that lets a user consume the offer.
func (o *Offer) IssueMacaroon(user string) *params.Macaroon {
	w := o.Model.World
	expires := w.Now.Add(macaroonLife)
	mac := w.NewMacaroon("juju model "+o.Model.UUID, "declared username "+user, "declared offer-uuid "+o.UUID,
		"time-before "+expires.UTC().Format(time.RFC3339))
	w.macaroons[mac.Signature] = &offerMacaroon{o.UUID, user, expires}
	return mac
}

// ScheduleRenewals follows a change of access to the model.
func (m *Model) ScheduleRenewals() {
	for _, o := range generic.SortedValues(m.Offers) {
		o.scheduleRenewals()
	}
}

// ScheduleRenewals follows a change to an account.
func (s *Server) ScheduleRenewals() {
	for _, m := range generic.SortedValues(s.Models) {
		m.ScheduleRenewals()
	}
}

// renews reports whether a user's macaroon for the offer would be renewed. It takes more than getting one does.
func (o *Offer) renews(name string) bool {
	c := o.Model.Controller
	name = cmp.Or(o.Model.identities[name], name)
	account := c.Users[name]
	if c.frontingJAAS != nil && c.frontingJAAS.Users[name] != nil {
		account = c.frontingJAAS.Users[name]
	}
	switch {
	case account == nil && !naming.IsExternalUser(name), account != nil && account.Disabled:
		return false
	case c.isSuperuser(name),
		permission.OfferLevels.Covers(o.held(name), permission.Consume):
		return true
	case c.frontingJAAS == nil && c.Release.FromSeries(3, 2):
		// These releases look for an admin in the wrong model.
		return c.ControllerModel().Allows(name, permission.Admin)
	}
	return o.Model.Allows(name, permission.Admin)
}

// scheduleRenewals follows a loss of access. The consumers notice when their macaroons
// lapse, and one that has been in good use is taken to have just been renewed.
func (o *Offer) scheduleRenewals() {
	m := o.Model
	for _, s := range o.consumers {
		if s.macaroon == nil || s.failure != nil || o.renews(s.macaroon.user) {
			continue
		}
		if !m.Now.Before(s.macaroon.expires) {
			s.macaroon.expires = m.Now.Add(macaroonLife)
		}
		m.after(s.macaroon.expires.Sub(m.Now), s.connect)
	}
}

// NewMacaroon returns a macaroon with a random signature, which stands in for the cryptography.
func (w *World) NewMacaroon(location string, caveats ...string) *params.Macaroon {
	signature := w.KeepSecret(base64.RawURLEncoding.EncodeToString(RandomBytes(32)))
	mac := &params.Macaroon{Location: location, ID: "sandbox", Signature: signature}
	for _, caveat := range caveats {
		mac.Caveats = append(mac.Caveats, params.Caveat{ID: caveat})
	}
	return mac
}

// NewToken returns a JWT wrapped in base64, as JIMM issues them.
func (w *World) NewToken(user string, expires time.Time) string {
	encode := base64.RawURLEncoding.EncodeToString
	header := []byte(`{"alg":"HS256","typ":"JWT"}`)
	claims := fmt.Appendf(nil, `{"exp":%d,"sub":%q}`, expires.Unix(), user)
	jwt := encode(header) + "." + encode(claims) + "." + encode(RandomBytes(32))
	return w.KeepSecret(base64.StdEncoding.EncodeToString([]byte(jwt)))
}

func RandomBytes(n int) []byte {
	b := make([]byte, n)
	rand.Read(b)
	return b
}
