// Package juju has Juju's own names, URLs, versions and access levels.
package juju

import (
	"fmt"
	"regexp"
	"strings"

	"juju-xrel/internal/prose"
)

// UUID identifies a controller, a model or an offer. Names can be reused and
// differ between clients; this cannot.
type UUID string

// Juju's grammars, unanchored so that a JSON Schema can be built from them.
const (
	ModelPattern       = `[a-z0-9][a-z0-9-]*`
	ApplicationPattern = `[a-z][a-z0-9]*(?:-[a-z0-9]*[a-z][a-z0-9]*)*`
	EndpointPattern    = `[a-z][a-z0-9]*(?:[_-][a-z0-9]+)*`
	UserPattern        = userPart + `(?:@` + userPart + `)?`

	userPart = `[a-zA-Z0-9][a-zA-Z0-9.+-]*[a-zA-Z0-9]`
)

var (
	modelName       = regexp.MustCompile(`^` + ModelPattern + `$`)
	applicationName = regexp.MustCompile(`^` + ApplicationPattern + `$`)
	endpointName    = regexp.MustCompile(`^` + EndpointPattern + `$`)
	userName        = regexp.MustCompile(`^` + UserPattern + `$`)
)

// Everyone stands, in a grant, for any user of an identity provider, and for no local one.
const Everyone = "everyone@external"

const applicationRule = "lower-case letters, digits and hyphens, " +
	"starting with a letter and with a letter after each hyphen"

// CheckControllerName accepts what a URL can carry. The store itself takes any name.
func CheckControllerName(name string) error {
	plain := name == strings.TrimSpace(name) && name == prose.Printable(name)
	if name == "" || strings.ContainsAny(name, ":/") || !plain {
		return fmt.Errorf("%q is not a valid controller name", name)
	}
	return nil
}

// CheckModelName reports why name cannot be a model's.
func CheckModelName(name string) error {
	return checkName(modelName, "model", name, "lower-case letters, digits and hyphens")
}

// CheckApplicationName reports why name cannot be an application's.
func CheckApplicationName(name string) error {
	return checkName(applicationName, "application", name, applicationRule)
}

// CheckOfferName reports why name cannot be an offer's.
func CheckOfferName(name string) error {
	return checkName(applicationName, "offer", name, applicationRule)
}

// CheckSAASName reports why name cannot be a SAAS's.
func CheckSAASName(name string) error {
	return checkName(applicationName, "SAAS", name, applicationRule)
}

// CheckEndpointName reports why name cannot be an endpoint's.
func CheckEndpointName(name string) error {
	const rule = "lower-case letters, digits, hyphens and underscores, starting with a letter"
	return checkName(endpointName, "endpoint", name, rule)
}

// ParseUser validates a user name and gives it in the form controllers use.
func ParseUser(name string) (string, error) {
	if strings.HasSuffix(name, "#member") || strings.HasSuffix(name, "#assignee") {
		const format = "%q is a JAAS group or role, and only users can be named here: " +
			"use 'juju add-permission %[1]s consumer applicationoffer-OWNER/MODEL.OFFER', or remove-permission"
		return "", fmt.Errorf(format, name)
	}
	const rule = "two or more letters, digits, '.', '+' or '-', then an optional @domain"
	if err := checkName(userName, "user", name, rule); err != nil {
		return "", err
	}
	return PlainUser(name), nil
}

// PlainUser drops the domain that every local user has.
func PlainUser(name string) string { return strings.TrimSuffix(name, "@local") }

// SameUser compares user names as Juju does: without regard to case or to @local.
func SameUser(a, b string) bool { return UserKey(a) == UserKey(b) }

// UserKey is the same for every spelling of one user.
func UserKey(name string) string { return strings.ToLower(PlainUser(name)) }

// IsExternalUser reports whether an identity provider, not the controller, knows the user.
func IsExternalUser(name string) bool { return strings.Contains(PlainUser(name), "@") }

// SameOwner compares model owners. Early 4.0 wrote '@', '.' and '+' as '-'.
func SameOwner(a, b string) bool {
	return SameUser(a, b) || SameUser(hyphenated.Replace(a), b) || SameUser(a, hyphenated.Replace(b))
}

var hyphenated = strings.NewReplacer("@", "-", ".", "-", "+", "-")

func checkName(grammar *regexp.Regexp, kind, name, rule string) error {
	if !grammar.MatchString(name) {
		return fmt.Errorf("%q is not a valid %s name: use %s", name, kind, rule)
	}
	return nil
}

// charmRevision can be told from a name, in which a letter follows each hyphen somewhere.
var charmRevision = regexp.MustCompile(`-\d+$`)

// CharmName gives the name in a charm's URL.
func CharmName(url string) string {
	return charmRevision.ReplaceAllString(url[strings.LastIndexAny(url, ":/")+1:], "")
}
