// Package permission has Juju's levels of access, and their order.
package permission

import (
	"slices"

	"juju-xrel/internal/sandbox/naming"
)

// Level is a degree of access. The empty level is none.
type Level string

const (
	Read      Level = "read"
	Consume   Level = "consume"
	Write     Level = "write"
	Admin     Level = "admin"
	AddModel  Level = "add-model"
	Login     Level = "login"
	Superuser Level = "superuser"
)

// Levels lists the levels of one kind of thing, lowest first.
type Levels []Level

var (
	OfferLevels      = Levels{Read, Consume, Admin}
	ModelLevels      = Levels{Read, Write, Admin}
	CloudLevels      = Levels{AddModel, Admin}
	ControllerLevels = Levels{Login, Superuser}
)

func (l Levels) Covers(held, wanted Level) bool {
	return slices.Index(l, held) >= slices.Index(l, wanted)
}

// Below is what revoking a level leaves.
func (l Levels) Below(revoked Level) Level {
	if i := slices.Index(l, revoked); i > 0 {
		return l[i-1]
	}
	return ""
}

// Held is a user's level, counting what all external users were granted.
func (l Levels) Held(grants map[string]Level, user string) Level {
	if naming.IsExternalUser(user) && !l.Covers(grants[user], grants[naming.Everyone]) {
		return grants[naming.Everyone]
	}
	return grants[user]
}

func SetLevel(grants map[string]Level, user string, to Level) {
	if to == "" {
		delete(grants, user)
	} else {
		grants[user] = to
	}
}
