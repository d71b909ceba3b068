package clients

import (
	"context"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

// LimitReplies lowers the limit on a reply, so that a test's large ones are cheap.
func (p *Pool) LimitReplies(mebibytes int) {
	p.newLimits = func() *rpc.Limits { return rpc.NewLimits(mebibytes) }
	p.limits = p.newLimits()
}

// Status reads the model's status with all its units.
func (m *Model) Status(ctx context.Context) (state.Status, error) {
	reply, err := m.ReadStatus(ctx)
	if err != nil {
		return state.Status{}, err
	}
	return reply.withUnits(reply.wire.digest(m.conns.pool.redactor()), func(string) bool { return true })
}

// Received is ReceivedByEach for one unit.
func (m *Model) Received(ctx context.Context, unit string) ([]state.Published, error) {
	found := m.receivedInOneCall(ctx, []string{unit})[0]
	return found.Value.Hosts, found.Err()
}

// Record is Records for one model.
func (c *Controller) Record(ctx context.Context, model juju.UUID) (state.ExternalController, error) {
	return c.Records(ctx, []juju.UUID{model})[model].Outcome()
}

// IsHang reports whether err is that of a call which was not answered within the call timeout.
func IsHang(err error) bool { return hangOf(err) != nil }
