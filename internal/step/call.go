package step

import (
	"context"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/topology"
)

// Call says how a step is sent.
type Call struct {
	// Send gives one error for each step. Make it with alone or together.
	Send Sender
	// Shared says that a model's neighbouring steps of this kind go in one call, which Juju works through in order.
	Shared bool
	// Prepare, if set, fetches what the call needs. It changes nothing.
	Prepare func(context.Context, API) error

	// Reads is what Observe needs of the step's model.
	Reads Reads
	// LookFirst has the step observed on a new reading just before it is sent.
	// Juju has no compare-and-set, so nothing else protects what others have done since the plan.
	LookFirst bool
	// Postponed, if set, says that a step which that look finds Unknown or Premature
	// waits for a better one, and labels the wait. Otherwise the step fails.
	Postponed string
	// Verify, if set, is given each later reading, and reports a change that someone else has made.
	Verify func(*topology.Graph) error
	// Undo, if set, takes the step back when it turns out to be of no use. It is observed first.
	Undo Step
}

// Sender makes one call for steps of one kind in one model.
type Sender func(ctx context.Context, api API, steps []Step) []error

// alone is for a step that has its call to itself.
func alone(send func(context.Context, API) error) Sender {
	return func(ctx context.Context, api API, _ []Step) []error { return []error{send(ctx, api)} }
}

// together is for a kind whose steps share a call.
func together[T Step](send func(context.Context, API, []T) []error) Sender {
	return func(ctx context.Context, api API, steps []Step) []error {
		return send(ctx, api, lists.Map(steps, func(s Step) T { return s.(T) }))
	}
}

// Reads is a set of the parts of a model that a run can read again.
type Reads int

// The parts.
const (
	ReadStatus Reads = 1 << iota
	ReadOffers
)

// Parts lists them all.
var Parts = []Reads{ReadStatus, ReadOffers}

// Has reports whether all of parts are in the set.
func (r Reads) Has(parts Reads) bool { return r&parts == parts }

// Delivery is what came of a step's call.
type Delivery int

// The deliveries.
const (
	// NotSent: the step needed no change, or its turn never came.
	NotSent Delivery = iota
	// Spared: it would have removed something that someone else had begun to use.
	Spared
	// Refused: it failed, and had no effect.
	Refused
	// Unanswered: its reply was lost, and whether it took effect is not known.
	Unanswered
	// Found: someone else had just made it true.
	Found
	// Inferred: its reply was lost, and a reading then showed it true.
	Inferred
	// Accepted: Juju said yes.
	Accepted
)

// Ours reports whether this run made the change.
func (d Delivery) Ours() bool { return d == Accepted || d == Inferred }

// Effective reports whether the step became true during the run, whoever made it so.
func (d Delivery) Effective() bool { return d.Ours() || d == Found }
