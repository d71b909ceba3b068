package sandbox

import (
	"encoding/base64"
	"errors"
	"fmt"
	"time"

	"juju-xrel/internal/sandbox/params"
)

// jimm reports whether the site takes JIMM's own logins in place of Juju's.
func (s *site) jimm() bool { return s.jaas != nil && !s.jaas.Redirects }

func (r *request) admitLogin() error {
	switch version := r.frame.Version; {
	case r.jimm() && r.frame.Request == "Login":
		return coded(codeNotSupported, "JIMM does not support login from old clients")
	case !r.jimm() && version != 3:
		return coded(codeNotSupported, "this version of Juju does not support login from old clients")
	case r.method.run == nil, version < r.method.since, version > 4:
		return r.noSuchMethod()
	case r.user != nil:
		return errors.New("already logged in")
	}
	return nil
}

func (r *request) login(p params.Login) (*params.LoginResult, error) {
	var name string
	if p.AuthTag != "" {
		var err error
		if name, err = untag("user", p.AuthTag); err != nil {
			return nil, errCredentials
		}
	}
	// Juju takes a client that says nothing of its version for a 2.0.
	var err error
	if r.conn.clientVersion, err = parseRelease(numeric(p.ClientVersion)); err != nil {
		r.conn.clientVersion = release{major: 2}
	}
	if p.Credentials != "" {
		if u := r.users[name]; u == nil || external(name) || u.password != p.Credentials {
			return nil, errCredentials
		}
		return r.enter(r.users[name])
	}
	for _, slice := range p.Macaroons {
		if len(slice) == 0 || r.logins[slice[0].Signature] == "" {
			continue
		}
		holder := r.logins[slice[0].Signature]
		if name != "" && name != holder {
			return nil, errPermission
		}
		return r.enter(r.users[holder])
	}
	// This is a success, in which nobody is logged in.
	wanted := &params.Macaroon{ID: "sandbox", Signature: "undischarged", Caveats: []params.Caveat{{ID: "is-authenticated-user " + name}}}
	return &params.LoginResult{DischargeRequired: wanted, BakeryDischargeRequired: wanted, DischargeRequiredError: "invalid login macaroon"}, nil
}

// enter finishes a login once the user is known.
func (r *request) enter(u *user) (*params.LoginResult, error) {
	if u.disabled {
		return nil, errCredentials
	}
	result := &params.LoginResult{
		ControllerTag: "controller-" + r.uuid, ServerVersion: r.speaks.String(),
		UserInfo: &params.AuthUserInfo{Identity: "user-" + u.name, ControllerAccess: string(u.access)},
	}
	if r.conn.modelUUID != "" {
		if err := r.enterModel(u); err != nil {
			return nil, err
		}
		result.ModelTag, result.UserInfo.ModelAccess = r.model.tag(), string(r.model.level(u.name))
	} else if u.access == "" {
		return nil, errPermission
	}
	if r.controller != nil {
		result.Servers = r.controller.servers()
	}
	for _, name := range sortedKeys(facades) {
		// A Kubernetes model lists facades that it will then refuse.
		served, on := r.served(name), onModels
		if r.audience() == onController {
			on = onController
		}
		if facades[name].on&on == 0 || served == (span{}) {
			continue
		}
		f := params.FacadeVersions{Name: name}
		for v := served.oldest; v <= served.newest; v++ {
			f.Versions = append(f.Versions, v)
		}
		result.Facades = append(result.Facades, f)
	}
	r.conn.user = u
	return result, nil
}

func (r *request) enterModel(u *user) error {
	if r.controller != nil {
		if m := r.controller.moved[r.conn.modelUUID]; m != nil && (r.speaks.dqlite() || u.superuser() || m.allows(u.name, levelRead)) {
			to := m.host
			return &params.Error{Code: codeRedirect, Message: errRedirected.Error(), Info: &params.RedirectInfo{
				Servers: to.servers(), CACert: to.ca.PEM, ControllerTag: "controller-" + to.uuid, ControllerAlias: to.name,
			}}
		}
	}
	announced, _ := parseRelease(numeric(r.conn.headerVersion))
	switch {
	case r.model == nil && r.speaks.dqlite():
		return errCredentials
	case r.model == nil:
		return coded(codeModelNotFound, "unknown model: %q", r.conn.modelUUID)
	case !r.model.allows(u.name, levelRead):
		return errPermission
	case r.jaas != nil && r.jaas.Redirects:
		return coded(codeRedirect, "%s", errRedirected)
	case r.jaas != nil && r.model.dqlite() && !announced.dqlite():
		return coded(codeNotSupported, "a client older than 4.0 cannot use a model on Juju %s", r.speaks)
	}
	return nil
}

func (r *request) redirectInfo(none) (*params.RedirectInfo, error) {
	if r.jaas == nil || !r.jaas.Redirects || r.model == nil {
		return nil, errors.New("not redirected")
	}
	return &params.RedirectInfo{Servers: r.model.host.servers(), CACert: r.model.host.ca.PEM}, nil
}

func (r *request) loginWithToken(p params.Login) (*params.LoginResult, error) {
	holder := r.logins[p.SessionToken]
	if holder == "" {
		return nil, coded(codeTokenInvalid, "JIMM session token expired")
	}
	return r.enter(r.users[holder])
}

func (r *request) loginWithClientCredentials(p params.Login) (*params.LoginResult, error) {
	if p.ClientID != serviceAccount || p.ClientSecret != r.jaas.clientSecret {
		return nil, coded(codeUnauthorized, "invalid client credentials")
	}
	return r.enter(r.ensureUser(serviceAccount + "@serviceaccount"))
}

func (r *request) loginDevice(none) (params.DeviceLogin, error) {
	r.conn.deviceLogin = true
	return params.DeviceLogin{VerificationURI: "https://" + r.addresses[0].host + "/device", UserCode: "SANDBOX"}, nil
}

// deviceToken answers as if the store's user had finished in the browser.
func (r *request) deviceToken(none) (params.SessionToken, error) {
	if !r.conn.deviceLogin {
		return params.SessionToken{}, errors.New("no device login is under way")
	}
	token := r.newToken(r.client.User, r.now.Add(time.Hour))
	r.logins[token] = r.client.User
	return params.SessionToken{SessionToken: token}, nil
}

// newToken returns a JWT wrapped in base64, as JIMM issues them.
func (w *world) newToken(user string, expires time.Time) string {
	part := base64.RawURLEncoding.EncodeToString
	jwt := part([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + part(fmt.Appendf(nil, `{"exp":%d,"sub":%q}`, expires.Unix(), user)) + "." + part(randomBytes(32))
	return w.keepSecret(base64.StdEncoding.EncodeToString([]byte(jwt)))
}
