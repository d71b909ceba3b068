package sandbox

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	validApplication = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]*[a-z][a-z0-9]*)*$`)
	validModel       = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
	validUser        = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9.+-]*[a-zA-Z0-9](@[a-zA-Z0-9][a-zA-Z0-9.+-]*[a-zA-Z0-9])?$`)
	anyUUID          = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	validUUID        = regexp.MustCompile("^" + anyUUID.String() + "$")
)

const (
	adminUser = "admin"
	everyone  = "everyone@external"
)

func external(user string) bool { return strings.Contains(user, "@") }

// uuidOf derives a UUID, so that one scenario always gives the same ones.
func uuidOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	sum[6], sum[8] = sum[6]&0x0f|0x40, sum[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// untag returns what a tag of the given kind names.
func untag(kind, tag string) (string, error) {
	id, ok := strings.CutPrefix(tag, kind+"-")
	switch kind {
	case "user":
		id = strings.TrimSuffix(id, "@local")
		ok = ok && validUser.MatchString(id)
	case "model", "controller":
		ok = ok && validUUID.MatchString(id)
	case "application":
		ok = ok && validApplication.MatchString(id)
	}
	if !ok {
		return "", fmt.Errorf("%q is not a valid %s tag", tag, kind)
	}
	return id, nil
}

// qualify gives "[owner/]name" its owner.
func qualify(name, owner string) string {
	if strings.Contains(name, "/") {
		return name
	}
	return owner + "/" + name
}

// splitMember splits "model.member". An owner may contain dots, a member may not.
func splitMember(name string) (model, member string, ok bool) {
	dot := strings.LastIndex(name, ".")
	if dot <= strings.LastIndex(name, "/") {
		return "", "", false
	}
	return name[:dot], name[dot+1:], true
}

// level is a degree of access. The empty level is none.
type level string

const (
	levelRead      level = "read"
	levelConsume   level = "consume"
	levelWrite     level = "write"
	levelAdmin     level = "admin"
	levelAddModel  level = "add-model"
	levelLogin     level = "login"
	levelSuperuser level = "superuser"
)

// ladder lists the levels of one kind of thing, lowest first.
type ladder []level

var (
	offerLevels      = ladder{levelRead, levelConsume, levelAdmin}
	modelLevels      = ladder{levelRead, levelWrite, levelAdmin}
	cloudLevels      = ladder{levelAddModel, levelAdmin}
	controllerLevels = ladder{levelLogin, levelSuperuser}
)

func (l ladder) covers(held, wanted level) bool {
	return slices.Index(l, held) >= slices.Index(l, wanted)
}

// below is what revoking a level leaves.
func (l ladder) below(revoked level) level {
	if i := slices.Index(l, revoked); i > 0 {
		return l[i-1]
	}
	return ""
}

// held is a user's level, counting what all external users were granted.
func (l ladder) held(grants map[string]level, user string) level {
	if external(user) && !l.covers(grants[user], grants[everyone]) {
		return grants[everyone]
	}
	return grants[user]
}

func setLevel(grants map[string]level, user string, to level) {
	if to == "" {
		delete(grants, user)
	} else {
		grants[user] = to
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}
