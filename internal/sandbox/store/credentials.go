package store

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net"
	"slices"
	"time"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/scenario"
	"juju-xrel/internal/sandbox/world"
)

type cookie struct {
	Name, Value, Domain, Path              string
	Secure, HttpOnly, Persistent, HostOnly bool
	Expires, Creation, LastAccess, Updated time.Time
	CanonicalHost                          string
}

// StoredCredential turns a credential into one that is refused, if the scenario says so.
func StoredCredential(c scenario.Client, credential string) string {
	if c.Credential != "" {
		return credential + "0"
	}
	return credential
}

// cookieLife is how long a local user's macaroons last.
const cookieLife = 24 * time.Hour

// credentials issues what the store holds for the server's user.
func credentials(s *world.Server, cookieHost string) (storedAccount, []cookie) {
	u, client := s.Users[s.Client.User], s.Client
	account := storedAccount{User: u.Name, Access: u.Access}
	usual := scenario.LoginPassword
	if s.IsJIMM() {
		usual = scenario.LoginToken
	} else if naming.IsExternalUser(u.Name) {
		usual = scenario.LoginCookie
	}
	// The client may read the sandbox's clock or the real one.
	clocks := []time.Time{s.Now, time.Now()}
	expires := slices.MaxFunc(clocks, time.Time.Compare).Add(cookieLife).UTC()
	if client.Credential == scenario.CredentialExpired {
		expires = slices.MinFunc(clocks, time.Time.Compare).Add(-time.Hour).UTC()
	}
	switch cmp.Or(client.Login, usual) {
	case scenario.LoginPassword:
		account.Password = StoredCredential(client, u.Password)
	case scenario.LoginOldToken:
		account.Type = "oauth2-device"
		fallthrough
	case scenario.LoginToken:
		account.Token = s.NewToken(u.Name, expires)
		acceptCredential(s, s, account.Token)
	case scenario.LoginCookie:
		jar := []cookie{newCookie(s, s, cookieHost, expires)}
		if s.JAAS != nil {
			// Each controller behind an older JAAS has its own cookie, filed under the address that was dialled.
			for _, c := range s.JAAS.Backing {
				c.EnsureUser(u.Name)
				if addresses := c.ClientAddresses(); len(addresses) > 0 {
					host, _, _ := net.SplitHostPort(addresses[0])
					jar = append(jar, newCookie(s, &c.Server, host, expires))
				}
			}
		}
		return account, jar
	case scenario.LoginClientCredentials, scenario.LoggedOut:
	}
	return account, nil
}

// newCookie logs the store's user in at one server.
func newCookie(s *world.Server, at *world.Server, host string, expires time.Time) cookie {
	mac := s.NewMacaroon(
		"juju model "+at.UUID,
		"declared username "+s.Client.User,
		"time-before "+expires.Format(time.RFC3339),
	)
	acceptCredential(s, at, mac.Signature)
	made := expires.Add(-cookieLife)
	return cookie{
		Name:   "macaroon-" + hex.EncodeToString(generic.Must(base64.RawURLEncoding.DecodeString(mac.Signature))),
		Value:  s.KeepSecret(base64.StdEncoding.EncodeToString(generic.Must(json.Marshal([]*params.Macaroon{mac})))),
		Domain: host, CanonicalHost: host, Path: "/", Persistent: true, HostOnly: true,
		Expires: expires, Creation: made, LastAccess: made, Updated: made,
	}
}

// acceptCredential makes a token or a macaroon good for the store's user at one server, unless the scenario spoils it.
func acceptCredential(s *world.Server, at *world.Server, credential string) {
	if s.Client.Credential == "" {
		at.Logins[credential] = s.Client.User
	}
}
