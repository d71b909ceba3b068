// Command jujulibs answers questions with the libraries that Juju itself uses.
// It is built against Debian's copies of them, so they are no dependency of the
// module. It reads one request from standard input, and writes its answer as JSON.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/go-macaroon-bakery/macaroon-bakery/v3/bakery"
	"github.com/go-macaroon-bakery/macaroon-bakery/v3/bakery/checkers"
	"github.com/go-macaroon-bakery/macaroon-bakery/v3/bakery/identchecker"
	"github.com/go-macaroon-bakery/macaroon-bakery/v3/httpbakery"
	"github.com/juju/names/v4"
	cookiejar "github.com/juju/persistent-cookiejar"
	"gopkg.in/macaroon.v2"
)

type request struct {
	// Jar is the file, and Host what its cookies are filed under.
	Jar, Host string
	// RootKey is the controller's secret. User is who logs in.
	RootKey, User string
	// Login has the parameters of a call to Admin.Login.
	Login struct {
		AuthTag   string `json:"auth-tag"`
		Macaroons []macaroon.Slice
	}
	Names []string
}

func main() {
	answer, err := run(os.Args[1])
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(answer)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(question string) (interface{}, error) {
	var r request
	if err := json.NewDecoder(os.Stdin).Decode(&r); err != nil {
		return nil, err
	}
	switch question {
	case "authenticate":
		return authenticate(r)
	case "names":
		return judgeNames(r.Names), nil
	case "tags":
		return nil, parseTags(r.Names)
	}
	jar, err := cookiejar.New(&cookiejar.Options{Filename: r.Jar})
	if err != nil {
		return nil, err
	}
	site := &url.URL{Scheme: "https", Host: r.Host, Path: "/"}
	switch question {
	case "login":
		return nil, login(r, jar, site)
	case "logout":
		jar.RemoveAll()
		return nil, jar.Save()
	case "macaroons":
		return httpbakery.MacaroonsForURL(jar, site), nil
	}
	return nil, fmt.Errorf("unknown question %q", question)
}

// rootKey is a store of one key, so that one run can verify what another minted.
type rootKey []byte

func (k rootKey) Get(context.Context, []byte) ([]byte, error)     { return k, nil }
func (k rootKey) RootKey(context.Context) ([]byte, []byte, error) { return k, []byte("0"), nil }

// login does what a controller and juju login do between them: it mints a macaroon
// with a third-party caveat, discharges that, and saves the two as a cookie.
func login(r request, jar *cookiejar.Jar, site *url.URL) error {
	const location = "https://controller.example.test/auth"
	ctx, identityKey := context.Background(), bakery.MustGenerateKey()
	locator := bakery.NewThirdPartyStore()
	locator.AddInfo(location, bakery.ThirdPartyInfo{PublicKey: identityKey.Public, Version: bakery.LatestVersion})
	controller := bakery.New(bakery.BakeryParams{
		RootKeyStore: rootKey(r.RootKey), Key: bakery.MustGenerateKey(), Locator: locator, Location: "juju model",
	})
	expiry := checkers.TimeBeforeCaveat(time.Now().Add(24 * time.Hour))
	authenticated := checkers.Caveat{Location: location, Condition: "is-authenticated-user " + r.User}
	caveats := []checkers.Caveat{expiry, checkers.NeedDeclaredCaveat(authenticated, "username")}
	minted, err := controller.Oven.NewMacaroon(ctx, bakery.LatestVersion, caveats, identchecker.LoginOp)
	if err != nil {
		return err
	}
	declare := func(context.Context, *bakery.ThirdPartyCaveatInfo) ([]checkers.Caveat, error) {
		return []checkers.Caveat{checkers.DeclaredCaveat("username", r.User), expiry}, nil
	}
	discharge := func(ctx context.Context, caveat macaroon.Caveat, payload []byte) (*bakery.Macaroon, error) {
		return bakery.Discharge(ctx, bakery.DischargeParams{
			Id: caveat.Id, Caveat: payload, Key: identityKey, Checker: bakery.ThirdPartyCaveatCheckerFunc(declare),
		})
	}
	bound, err := bakery.DischargeAll(ctx, minted, discharge)
	if err != nil {
		return err
	}
	if err := httpbakery.SetCookie(jar, site, minted.Namespace(), bound); err != nil {
		return err
	}
	return jar.Save()
}

// authenticate judges a login as a controller does, and names the user. A local user
// must be named by the tag too. Without a tag, only an external user gets in.
func authenticate(r request) (string, error) {
	controller := bakery.New(bakery.BakeryParams{RootKeyStore: rootKey(r.RootKey), Key: bakery.MustGenerateKey()})
	granted, err := controller.Checker.Auth(r.Login.Macaroons...).Allow(context.Background(), identchecker.LoginOp)
	if err != nil {
		return "", err
	}
	used := granted.Macaroons[granted.OpIndexes[identchecker.LoginOp]]
	user := names.NewUserTag(checkers.InferDeclared(checkers.New(nil).Namespace(), used)["username"])
	if r.Login.AuthTag != user.String() && (user.IsLocal() || r.Login.AuthTag != "") {
		return "", errors.New("the tag does not name the macaroon's user")
	}
	return user.Id(), nil
}

type nameVerdict struct {
	Model, Application, Offer, Endpoint bool
	// User is the name as controllers use it, or empty if it is no user's.
	User     string
	External bool
}

func judgeNames(list []string) []nameVerdict {
	var verdicts []nameVerdict
	for _, name := range list {
		verdict := nameVerdict{
			Model: names.IsValidModelName(name), Application: names.IsValidApplication(name),
			Offer: names.IsValidApplicationOffer(name), Endpoint: names.IsValidRelation("app:" + name),
		}
		if names.IsValidUser(name) {
			tag := names.NewUserTag(name)
			verdict.User, verdict.External = tag.Id(), !tag.IsLocal()
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts
}

func parseTags(tags []string) error {
	for _, tag := range tags {
		if _, err := names.ParseTag(tag); err != nil {
			return err
		}
	}
	return nil
}
