package network

import (
	"fmt"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
)

// OnlyRedirected is why an old controller must stay.
const OnlyRedirected = "Nobody tells a consumer of a migration. It finds the new controller only by the old one's redirect."

// NotFollowed says that a consuming controller's record of a migrated model is still that of its old controller.
func NotFollowed(consumer, old, current string) string {
	return fmt.Sprintf("%s has not yet stored the addresses of %s, and still turns to %s for a model that has migrated",
		consumer, current, old)
}

// NotFollowedCause is the cause of all that comes of that.
func NotFollowedCause(consumer, old string) finding.Cause {
	return finding.CauseOf("not-followed", consumer, old)
}

// FollowRedirectFix is the way by which Juju itself mends such a record.
func FollowRedirectFix(consumer, old, current string) command.Fix {
	return command.Advise("Keep %[2]s running, and let %[1]s reach both it and %[3]s. %[1]s stores the new addresses "+
		"once it has been redirected and has connected to them. They are those that juju migrate was given for %[3]s.",
		consumer, old, current)
}
