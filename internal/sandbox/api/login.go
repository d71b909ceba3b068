package api

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/scenario"
	"juju-xrel/internal/sandbox/world"
)

func (r *request) admitLogin() error {
	switch version := r.frame.Version; {
	case r.IsJIMM() && r.frame.Request == "Login":
		return params.Errorf(params.CodeNotSupported, "JIMM does not support login from old clients")
	case !r.IsJIMM() && version != 3:
		return params.Errorf(params.CodeNotSupported, "this version of Juju does not support login from old clients")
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
		name, err = naming.ParseTag("user", p.AuthTag)
		if err != nil {
			return nil, params.ErrCredentials
		}
	}
	// Juju takes a client that says nothing of its version for a 2.0.
	var err error
	r.conn.clientVersion, err = release.Parse(numeric(p.ClientVersion))
	if err != nil {
		r.conn.clientVersion = release.New(2, 0, 0)
	}
	if name == anonymousUser && len(p.Macaroons) == 0 {
		// The sandbox's controllers do not use the API among themselves, so only the redirect is served.
		return nil, cmp.Or[error](r.redirectAtLogin(name), params.ErrCredentials)
	}
	if p.Credentials != "" {
		if u := r.Users[name]; u == nil || naming.IsExternalUser(name) || u.Password != p.Credentials {
			return nil, params.ErrCredentials
		}
		return r.enter(r.Users[name])
	}
	for _, slice := range p.Macaroons {
		if len(slice) == 0 || r.Logins[slice[0].Signature] == "" {
			continue
		}
		holder := r.Logins[slice[0].Signature]
		if name != "" && name != holder {
			return nil, params.ErrPermission
		}
		return r.enter(r.Users[holder])
	}
	// This is a success, in which nobody is logged in.
	wanted := &params.Macaroon{
		ID:        "sandbox",
		Signature: "undischarged",
		Caveats:   []params.Caveat{{ID: "is-authenticated-user " + name}},
	}
	return &params.LoginResult{
		DischargeRequired:       wanted,
		BakeryDischargeRequired: wanted,
		DischargeRequiredError:  "invalid login macaroon",
	}, nil
}

// enter finishes a login once the user is known.
func (r *request) enter(u *world.User) (*params.LoginResult, error) {
	if u.Disabled {
		return nil, params.ErrCredentials
	}
	result := &params.LoginResult{
		ControllerTag: "controller-" + r.UUID, ServerVersion: r.version.String(),
		UserInfo: &params.AuthUserInfo{Identity: "user-" + u.Name, ControllerAccess: r.controllerAccessAtLogin(u)},
	}
	if r.conn.modelUUID != "" {
		if err := r.enterModel(u); err != nil {
			return nil, err
		}
		result.ModelTag, result.UserInfo.ModelAccess = r.model.Tag(), string(r.model.Level(u.Name))
	} else if u.Access == "" {
		return nil, params.ErrPermission
	}
	if r.Controller != nil {
		result.Servers = loginServers(r.Controller)
	}
	for _, name := range generic.SortedKeys(facades) {
		// A Kubernetes model lists facades that it will then refuse.
		served, on := r.served(name), onModels
		if r.connectionKind() == onController {
			on = onController
		}
		if facades[name].on&on == 0 || served == (versionRange{}) {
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

// anonymousUser is the name under which one controller logs in to another's model.
const anonymousUser = "jujuanonymous"

// redirectAtLogin is nil unless the model has left. Before 4.0 a named user needs to have had a grant on it.
func (r *request) redirectAtLogin(user string) error {
	if r.Controller == nil {
		return nil
	}
	departure := r.Controller.MigratedModels[r.conn.modelUUID]
	if departure == nil || !r.version.IsJuju4() && user != anonymousUser && !departure.Members[user] {
		return nil
	}
	to := departure.Controller
	return &params.Error{
		Code:    params.CodeRedirect,
		Message: world.ErrRedirected.Error(),
		Info: &params.RedirectInfo{
			Servers: loginServers(to),
			CACert:  to.CA.PEM, ControllerTag: "controller-" + to.UUID, ControllerAlias: departure.Alias,
		},
	}
}

func (r *request) enterModel(u *world.User) error {
	if err := r.redirectAtLogin(u.Name); err != nil {
		return err
	}
	announced, _ := release.Parse(numeric(r.conn.headerVersion))
	switch {
	case r.model == nil && r.version.IsJuju4():
		return params.ErrCredentials
	case r.model == nil:
		return params.Errorf(params.CodeModelNotFound, "unknown model: %q", r.conn.modelUUID)
	case !r.model.Allows(u.Name, permission.Read):
		return params.ErrPermission
	case r.JAAS != nil && r.JAAS.Redirects:
		return params.Errorf(params.CodeRedirect, "%s", world.ErrRedirected)
	case r.JAAS != nil && r.model.IsJuju4() && !announced.IsJuju4():
		return params.Errorf(params.CodeNotSupported, "a client older than 4.0 cannot use a model on Juju %s",
			r.version)
	}
	return nil
}

func (r *request) redirectInfo(none) (*params.RedirectInfo, error) {
	if r.JAAS == nil || !r.JAAS.Redirects || r.model == nil {
		return nil, errors.New("not redirected")
	}
	return &params.RedirectInfo{Servers: loginServers(r.model.Controller), CACert: r.model.Controller.CA.PEM}, nil
}

func (r *request) loginWithToken(p params.Login) (*params.LoginResult, error) {
	holder := r.Logins[p.SessionToken]
	if holder == "" {
		return nil, params.Errorf(params.CodeTokenInvalid, "JIMM session token expired")
	}
	return r.enter(r.Users[holder])
}

func (r *request) loginWithClientCredentials(p params.Login) (*params.LoginResult, error) {
	if p.ClientID != world.ServiceAccount || p.ClientSecret != r.JAAS.ClientSecret {
		return nil, params.Errorf(params.CodeUnauthorized, "invalid client credentials")
	}
	return r.enter(r.EnsureUser(world.ServiceAccount + "@serviceaccount"))
}

func (r *request) loginDevice(none) (params.DeviceLogin, error) {
	r.conn.deviceLogin = true
	return params.DeviceLogin{VerificationURI: "https://" + r.Addresses[0].Host + "/device", UserCode: "SANDBOX"}, nil
}

// deviceToken answers as if the store's user had finished in the browser.
func (r *request) deviceToken(none) (params.SessionToken, error) {
	if !r.conn.deviceLogin {
		return params.SessionToken{}, errors.New("no device login is under way")
	}
	token := r.NewToken(r.Client.User, r.Now.Add(time.Hour))
	r.Logins[token] = r.Client.User
	return params.SessionToken{SessionToken: token}, nil
}

// loginServers is the list in a login reply, where each machine adds its loopback.
func loginServers(c *world.Controller) [][]params.HostPort {
	var servers [][]params.HostPort
	for _, node := range c.Advertised(scenario.ToClients) {
		var list []params.HostPort
		for _, a := range node {
			list = append(list, params.HostPort{Value: a.Host, Type: a.Type(), Scope: a.Scope, Port: a.Port})
		}
		if !c.Cloud.IsKubernetes() &&
			!slices.ContainsFunc(node, func(a *world.Address) bool { return netaddr.IsLoopback(a.Host) }) {
			list = append(list,
				params.HostPort{Value: "127.0.0.1", Type: "ipv4", Scope: params.ScopeMachine, Port: node[0].Port},
				params.HostPort{Value: "::1", Type: "ipv6", Scope: params.ScopeMachine, Port: node[0].Port})
		}
		servers = append(servers, list)
	}
	return servers
}
