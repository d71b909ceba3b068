package finding

import "strings"

// Cause identifies a fault, whichever check sees it. The empty cause is shared with no other finding.
type Cause string

// CauseOf names a kind of fault and where it lies, as in CauseOf("no-path", from.Name, to.Name).
func CauseOf(kind string, where ...string) Cause {
	return Cause(kind + " " + strings.Join(where, " "))
}

// NoPathCause is that of a consuming controller which cannot reach an offering one.
func NoPathCause(consumer, offerer string) Cause { return CauseOf("no-path", consumer, offerer) }
