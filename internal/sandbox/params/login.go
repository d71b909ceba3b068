package params

import "encoding/json"

// Login is the input of every kind of login, JIMM's included.
type Login struct {
	AuthTag       string       `json:"auth-tag"`
	Credentials   string       `json:"credentials"`
	Macaroons     [][]Macaroon `json:"macaroons"`
	ClientVersion string       `json:"client-version"`
	SessionToken  string       `json:"session-token"`
	ClientID      string       `json:"client-id"`
	ClientSecret  string       `json:"client-secret"`
}

// Macaroon is the version 2 JSON form.
type Macaroon struct {
	Caveats   []Caveat `json:"c"`
	Location  string   `json:"l,omitempty"`
	ID        string   `json:"i"`
	Signature string   `json:"s64"`
}

type Caveat struct {
	ID string `json:"i"`
}

type LoginResult struct {
	DischargeRequired       *Macaroon        `json:"discharge-required,omitempty"`
	BakeryDischargeRequired *Macaroon        `json:"bakery-discharge-required,omitempty"`
	DischargeRequiredError  string           `json:"discharge-required-error,omitempty"`
	Servers                 [][]HostPort     `json:"servers,omitempty"`
	PublicDNSName           string           `json:"public-dns-name,omitempty"`
	ModelTag                string           `json:"model-tag,omitempty"`
	ControllerTag           string           `json:"controller-tag,omitempty"`
	UserInfo                *AuthUserInfo    `json:"user-info,omitempty"`
	Facades                 []FacadeVersions `json:"facades,omitempty"`
	ServerVersion           string           `json:"server-version,omitempty"`
}

type HostPort struct {
	Value string `json:"value"`
	Type  string `json:"type"`
	Scope string `json:"scope"`
	Port  int    `json:"port"`
}

type AuthUserInfo struct {
	DisplayName      string `json:"display-name"`
	Identity         string `json:"identity"`
	ControllerAccess string `json:"controller-access"`
	ModelAccess      string `json:"model-access"`
}

type FacadeVersions struct {
	Name     string `json:"name"`
	Versions []int  `json:"versions"`
}

type RedirectInfo struct {
	Servers         [][]HostPort `json:"servers"`
	CACert          string       `json:"ca-cert"`
	ControllerTag   string       `json:"controller-tag,omitempty"`
	ControllerAlias string       `json:"controller-alias,omitempty"`
}

type DeviceLogin struct {
	VerificationURI string `json:"verification-uri"`
	UserCode        string `json:"user-code"`
}

type SessionToken struct {
	SessionToken string `json:"session-token"`
}

type WatcherID struct {
	WatcherID string `json:"watcher-id"`
}

// Deltas are triples of kind, operation and entity.
type Deltas struct {
	Deltas [][3]json.RawMessage `json:"deltas"`
}
