package sandbox

// State returns a copy of the state, as of the sandbox's clock.
func (sb *Sandbox) State() State { return sb.world.State() }

// Calls lists the calls so far, in order of arrival.
func (sb *Sandbox) Calls() []Call { return sb.journal.Calls() }

// Stats returns the counts so far, by controller.
func (sb *Sandbox) Stats() map[string]Stats { return sb.journal.Stats() }

// ResetCalls clears Calls and Stats.
func (sb *Sandbox) ResetCalls() { sb.journal.Reset() }

// Intercept shows f each call before it is served; nil stops that. f is called
// from many goroutines, may block, and may call the sandbox's other methods.
func (sb *Sandbox) Intercept(f func(Call) Fault) { sb.journal.Intercept(f) }

// Violations lists the requests and replies that did not fit their release's schema.
func (sb *Sandbox) Violations() []string { return sb.journal.Violations() }
