package clients

import (
	"context"
	"encoding/json"
	"fmt"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
)

type loginRequest struct {
	AuthTag       string            `json:"auth-tag"`
	Credentials   string            `json:"credentials"`
	Nonce         string            `json:"nonce"`
	Macaroons     []json.RawMessage `json:"macaroons"`
	UserData      string            `json:"user-data"`
	BakeryVersion int               `json:"bakery-version"`
	ClientVersion string            `json:"client-version"`
	// CLIArgs is what the audit log gives as the command.
	CLIArgs string `json:"cli-args"`
}

// credential is one way to log in.
type credential struct {
	method rpc.Method
	params func(clientVersion string) any
	// refusal says what it means if the controller turns it down.
	refusal *loginError
}

func (c *controllerConns) clientCredentials() (id, secret string, set bool) {
	if c.entry.ClientID != "" {
		return c.entry.ClientID, string(c.entry.ClientSecret.Open()), true
	}
	id, secret = c.pool.config.Getenv("JUJU_CLIENT_ID"), c.pool.config.Getenv("JUJU_CLIENT_SECRET")
	return id, secret, id != "" && secret != ""
}

// takesTokens reports whether the controller is a JAAS with its own logins. A
// service account's secret must not be shown to every controller in the store.
func (c *controllerConns) takesTokens() bool {
	_, _, set := c.clientCredentials()
	return c.entry.OIDC || set && c.entry.CACert == "" && c.entry.User == ""
}

func (c *controllerConns) credential(ctx context.Context) (credential, error) {
	if c.takesTokens() {
		return c.tokenCredential()
	}
	request := loginRequest{Credentials: string(c.entry.Password.Open()), BakeryVersion: bakeryVersion}
	refusal := fmt.Sprintf("the password of %s was refused", c.entry.User)
	// An external user is named by the macaroons alone.
	if c.entry.User != "" && (request.Credentials != "" || !juju.IsExternalUser(c.entry.User)) {
		request.AuthTag = userTag(c.entry.User)
	}
	if request.Credentials == "" {
		var err error
		request.Macaroons, err = c.macaroons(ctx, c.entry)
		refusal = "the login has expired"
		switch {
		case err != nil:
			return credential{}, c.refusal(err.Error())
		case len(request.Macaroons) == 0 && c.entry.User == "":
			return credential{}, c.refusal("you are not logged in")
		case len(request.Macaroons) == 0:
			return credential{}, c.refusal(refusal)
		}
	}
	return request.credential(c.refusal(refusal)), nil
}

// redirectedCredential is for a controller that we were sent on to. Like Juju's
// client, it gives no account, and only the cookies filed under that controller's addresses.
func (c *controllerConns) redirectedCredential(to *destination) (credential, error) {
	there := store.Controller{Name: c.entry.Name}
	for _, e := range to.endpoints {
		there.Endpoints = append(there.Endpoints, e.address)
	}
	macaroons, err := c.macaroons(c.pool.ctx, there)
	if err != nil {
		return credential{}, c.refusal(err.Error())
	}
	// juju login would renew only the cookie of the controller that redirects.
	refusal := &loginError{
		kind:   state.LoginRefused,
		reason: "the model is on another controller, where the login has expired: run juju status on that model",
	}
	return loginRequest{Macaroons: macaroons, BakeryVersion: bakeryVersion}.credential(refusal), nil
}

func (c *controllerConns) macaroons(ctx context.Context, of store.Controller) ([]json.RawMessage, error) {
	sealed, err := c.pool.config.Store.Macaroons(ctx, of, c.pool.config.Clock)
	var macaroons []json.RawMessage
	for _, macaroon := range sealed {
		macaroons = append(macaroons, macaroon.Open())
	}
	return macaroons, err
}

func (r loginRequest) credential(refusal *loginError) credential {
	return credential{rpc.Method{Facade: "Admin", Version: 3, Name: "Login"}, func(clientVersion string) any {
		r.ClientVersion, r.CLIArgs = clientVersion, "juju-xrel"
		return r
	}, refusal}
}

func (c *controllerConns) tokenCredential() (credential, error) {
	if id, secret, set := c.clientCredentials(); set {
		const refused = "JUJU_CLIENT_ID and JUJU_CLIENT_SECRET were refused; " +
			"correct them, or unset them and log in yourself"
		return credential{
			method:  rpc.Method{Facade: "Admin", Version: 4, Name: "LoginWithClientCredentials"},
			params:  func(string) any { return map[string]string{"client-id": id, "client-secret": secret} },
			refusal: c.refusal(refused),
		}, nil
	}
	token := c.entry.Token.Open()
	if token == nil {
		return credential{}, c.refusal("you are not logged in")
	}
	return credential{
		method:  rpc.Method{Facade: "Admin", Version: 4, Name: "LoginWithSessionToken"},
		params:  func(string) any { return map[string]string{"session-token": string(token)} },
		refusal: c.refusal("the session has expired"),
	}, nil
}

func (c *controllerConns) refusal(why string) *loginError {
	if c.entry.Variables != "" {
		return &loginError{kind: state.LoginRefused, reason: "the login in " + c.entry.Login() + " was refused"}
	}
	command := shell.Command("juju", "login", "-c", c.entry.Name)
	return &loginError{kind: state.LoginRefused, reason: why + ": run " + command}
}
