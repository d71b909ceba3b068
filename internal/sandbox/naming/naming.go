// Package naming has Juju's rules for names, tags and UUIDs.
package naming

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

var (
	ValidApplication = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]*[a-z][a-z0-9]*)*$`)
	ValidModel       = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
	ValidUser        = regexp.MustCompile(
		`^[a-zA-Z0-9][a-zA-Z0-9.+-]*[a-zA-Z0-9](@[a-zA-Z0-9][a-zA-Z0-9.+-]*[a-zA-Z0-9])?$`,
	)
	AnyUUID   = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	ValidUUID = regexp.MustCompile("^" + AnyUUID.String() + "$")
)

const (
	AdminUser = "admin"
	Everyone  = "everyone@external"
)

func IsExternalUser(user string) bool { return strings.Contains(user, "@") }

// UUIDOf derives a UUID, so that one scenario always gives the same ones.
func UUIDOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	sum[6], sum[8] = sum[6]&0x0f|0x40, sum[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// ParseTag returns what a tag of the given kind names.
func ParseTag(kind, tag string) (string, error) {
	id, ok := strings.CutPrefix(tag, kind+"-")
	switch kind {
	case "user":
		id = strings.TrimSuffix(id, "@local")
		ok = ok && ValidUser.MatchString(id)
	case "model", "controller":
		ok = ok && ValidUUID.MatchString(id)
	case "application":
		ok = ok && ValidApplication.MatchString(id)
	}
	if !ok {
		return "", fmt.Errorf("%q is not a valid %s tag", tag, kind)
	}
	return id, nil
}

// Qualify gives "[owner/]name" its owner.
func Qualify(name, owner string) string {
	if strings.Contains(name, "/") {
		return name
	}
	return owner + "/" + name
}

// SplitMember splits "model.member". An owner may contain dots, a member may not.
func SplitMember(name string) (model, member string, ok bool) {
	dot := strings.LastIndex(name, ".")
	if dot <= strings.LastIndex(name, "/") {
		return "", "", false
	}
	return name[:dot], name[dot+1:], true
}

func UnitTag(name string) string { return "unit-" + strings.Replace(name, "/", "-", 1) }
