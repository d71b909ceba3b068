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
}

// credential is one way to log in.
type credential struct {
	method rpc.Method
	params func(clientVersion string) any
	// refusal says what it means if the controller turns it down.
	refusal *loginError
}

func (s *site) clientCredentials() (id, secret string, set bool) {
	id, secret = s.pool.config.Getenv("JUJU_CLIENT_ID"), s.pool.config.Getenv("JUJU_CLIENT_SECRET")
	return id, secret, id != "" && secret != ""
}

// takesTokens reports whether the controller is a JAAS with its own logins. A
// service account's secret must not be shown to every controller in the store.
func (s *site) takesTokens() bool {
	_, _, set := s.clientCredentials()
	return s.entry.OIDC || set && s.entry.CACert == "" && s.entry.User == ""
}

func (s *site) credential(ctx context.Context) (credential, error) {
	if s.takesTokens() {
		return s.tokenCredential()
	}
	request := loginRequest{Credentials: string(s.entry.Password.Open()), BakeryVersion: bakeryVersion}
	refusal := fmt.Sprintf("the password of %s was refused", s.entry.User)
	// An external user is named by the macaroons alone.
	if s.entry.User != "" && (request.Credentials != "" || !juju.IsExternalUser(s.entry.User)) {
		request.AuthTag = userTag(s.entry.User)
	}
	if request.Credentials == "" {
		var err error
		request.Macaroons, err = s.macaroons(ctx, s.entry)
		switch refusal = "the login has expired"; {
		case err != nil:
			return credential{}, s.refusal(err.Error())
		case len(request.Macaroons) == 0 && s.entry.User == "":
			return credential{}, s.refusal("you are not logged in")
		case len(request.Macaroons) == 0:
			return credential{}, s.refusal(refusal)
		}
	}
	return request.credential(s.refusal(refusal)), nil
}

// redirectedCredential is for a controller that we were sent on to. Like Juju's
// client, it gives no account, and only the cookies filed under that controller's addresses.
func (s *site) redirectedCredential(to *destination) (credential, error) {
	there := store.Controller{Name: s.entry.Name}
	for _, e := range to.endpoints {
		there.Endpoints = append(there.Endpoints, e.address)
	}
	macaroons, err := s.macaroons(s.pool.ctx, there)
	if err != nil {
		return credential{}, s.refusal(err.Error())
	}
	// juju login would renew only the cookie of the controller that redirects.
	refusal := &loginError{kind: state.LoginRefused, reason: "the model is on another controller, where the login has expired: run juju status on that model"}
	return loginRequest{Macaroons: macaroons, BakeryVersion: bakeryVersion}.credential(refusal), nil
}

func (s *site) macaroons(ctx context.Context, of store.Controller) ([]json.RawMessage, error) {
	sealed, err := s.pool.config.Store.Macaroons(ctx, of, s.pool.config.Clock)
	var macaroons []json.RawMessage
	for _, macaroon := range sealed {
		macaroons = append(macaroons, macaroon.Open())
	}
	return macaroons, err
}

func (r loginRequest) credential(refusal *loginError) credential {
	return credential{rpc.Method{Facade: "Admin", Version: 3, Name: "Login"}, func(clientVersion string) any {
		r.ClientVersion = clientVersion
		return r
	}, refusal}
}

func (s *site) tokenCredential() (credential, error) {
	if id, secret, set := s.clientCredentials(); set {
		return credential{rpc.Method{Facade: "Admin", Version: 4, Name: "LoginWithClientCredentials"}, func(string) any {
			return map[string]string{"client-id": id, "client-secret": secret}
		}, s.refusal("JUJU_CLIENT_ID and JUJU_CLIENT_SECRET were refused; correct them, or unset them and log in yourself")}, nil
	}
	token := s.entry.Token.Open()
	if token == nil {
		return credential{}, s.refusal("you are not logged in")
	}
	return credential{rpc.Method{Facade: "Admin", Version: 4, Name: "LoginWithSessionToken"}, func(string) any {
		return map[string]string{"session-token": string(token)}
	}, s.refusal("the session has expired")}, nil
}

func (s *site) refusal(why string) *loginError {
	return &loginError{kind: state.LoginRefused, reason: why + ": run " + shell.Command("juju", "login", "-c", s.entry.Name)}
}
