package clients

import "juju-xrel/internal/clients/rpc"

// LimitReplies lowers the limit on a reply, so that a test's large ones are cheap.
func (p *Pool) LimitReplies(mebibytes int) {
	p.newLimits = func() *rpc.Limits { return rpc.NewLimits(mebibytes) }
	p.limits = p.newLimits()
}
