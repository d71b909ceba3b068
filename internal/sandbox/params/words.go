package params

// The scopes of an address.
const (
	ScopePublic  = "public"
	ScopeCloud   = "local-cloud"
	ScopeMachine = "local-machine"
)

// ScopeContainer is the scope of an endpoint that relates a subordinate to its principal.
const ScopeContainer = "container"

// The statuses of relations and workloads.
const (
	StatusJoining    = "joining"
	StatusJoined     = "joined"
	StatusSuspending = "suspending"
	StatusSuspended  = "suspended"
	StatusError      = "error"
	StatusActive     = "active"
)
