package snapshot

// The names in this file are stored in files: add to them, and never change one.

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

var completenessNames = map[state.Completeness]string{
	state.Unread:   "unread",
	state.Denied:   "denied",
	state.Failed:   "failed",
	state.Partial:  "partial",
	state.Complete: "complete",
}

var faultKindNames = map[state.FaultKind]string{
	state.Unrecognised:     "unrecognised",
	state.Unreachable:      "unreachable",
	state.LoginRefused:     "login-refused",
	state.ReplyLost:        "reply-lost",
	state.Migrated:         "migrated",
	state.Busy:             "busy",
	state.PermissionDenied: "permission-denied",
	state.NotFound:         "not-found",
	state.NotSupported:     "not-supported",
	state.AlreadyExists:    "already-exists",
	state.Dying:            "dying",
	state.Blocked:          "blocked",
	state.LimitReached:     "limit-reached",
	state.InUse:            "in-use",
	state.NotUpdatable:     "not-updatable",
	state.NotRelatable:     "not-relatable",
	state.StillHeld:        "still-held",
	state.NotInSnapshot:    "not-in-snapshot",
}

var dialStageNames = map[state.DialStage]string{
	state.DialNoName:    "no-name",
	state.DialRefused:   "refused",
	state.DialSilent:    "silent",
	state.DialWrongPeer: "wrong-peer",
	state.DialOK:        "ok",
}

var saasFaultNames = map[state.SAASFault]string{
	state.SAASSound:      "none",
	state.SAASSilent:     "silent",
	state.SAASNoPath:     "no-path",
	state.SAASRefused:    "refused",
	state.SAASTerminated: "terminated",
}

var offerAccessNames = map[juju.OfferAccess]string{
	juju.OfferNone:    "none",
	juju.OfferRead:    "read",
	juju.OfferConsume: "consume",
	juju.OfferAdmin:   "admin",
}

var modelAccessNames = map[juju.ModelAccess]string{
	juju.ModelNone:  "none",
	juju.ModelRead:  "read",
	juju.ModelWrite: "write",
	juju.ModelAdmin: "admin",
}
