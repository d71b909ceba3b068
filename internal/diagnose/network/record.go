package network

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

// RecordFault says what is wrong with a stored record; empty if nothing is.
func RecordFault(r *topology.Route, record topology.Record) string {
	from, to := r.Consumer.Name, r.Offerer.Name
	switch {
	case record.FailsProbe():
		return fmt.Sprintf("%s cannot connect to any address that it has stored for %s: %s", from, to,
			DescribeAddresses(record.Addresses))
	case record.OtherCA:
		return fmt.Sprintf("the CA certificate that %s has stored for %s is not that controller's", from, to)
	case record.Outdated:
		return fmt.Sprintf("%s has stored %s for %s, which today gives %s", from, AddressList(record.Addresses), to,
			AddressList(r.Addresses))
	case record.Outlook == topology.Unusable && r.Outlook > topology.FailsClient:
		return fmt.Sprintf("%s has stored only %s for %s, without %s", from, DescribeAddresses(record.Addresses), to,
			AddressList(r.Best()))
	}
	return ""
}

// ConsumedOffer is an existing SAAS with the offer that it stands for.
type ConsumedOffer struct {
	step.Place
	SAAS state.SAAS
}

// Refreshable reports whether the SAAS can be consumed again. Juju would destroy a terminated one by force.
func (c ConsumedOffer) Refreshable() bool {
	return c.SAAS.Fault != state.SAASTerminated && !c.SAAS.Dying && c.Offering.Offer(c.URL.Name) != nil
}

// RefreshableSAAS prefers a SAAS in a model that the user may change. It is nil if there is none.
func RefreshableSAAS(relations []*plan.Relation) *ConsumedOffer {
	var found *ConsumedOffer
	for _, r := range relations {
		if r.SAAS.Existing == nil {
			continue
		}
		c := ConsumedOffer{step.Place{Model: r.Model, Offering: r.Offer.Model, URL: r.Offer.URL}, *r.SAAS.Existing}
		if c.Refreshable() && (found == nil || !found.Model.MayWrite() && c.Model.MayWrite()) {
			found = &c
		}
	}
	return found
}

// ConsumeAgainFix rewrites the record, which only a consume can do. c may be nil.
func ConsumeAgainFix(r *topology.Route, c *ConsumedOffer) command.Fix {
	if c == nil {
		return command.Advise("Consume any offer of %s in any model of %s, with juju-xrel apply. That rewrites the record.",
			r.Offerer.Name, r.Consumer.Name)
	}
	record := r.Record(c.Offering.UUID)
	refresh := step.NewRefresh(c.Place, c.SAAS, record.Stored.Value.Addresses, r.Advertised.Addresses)
	if fixed, twice := catalog.RecordsMovedModelTwice(c.Model.Release()); twice && mayHaveMigrated(r, c, record) {
		return command.Advise("If the offering model has migrated, let %[1]s reach its old controller, whose redirect "+
			"mends the record. If that is gone, upgrade %[1]s to Juju %[2]s first, or it would tie the model to both. "+
			"After that, or if the model never moved, consume again:", r.Consumer.Name, fixed).Doing(refresh).AsConditional()
	}
	fix := command.Advise("Consume again under the same name, which rewrites the record and leaves the SAAS as it is:")
	fix = fix.Doing(refresh)
	fix.Repair, fix.Scope, fix.RepairOnly = command.RepairRecord, juju.Scope{Model: c.Model.Ref}, r.JujuOmitsPublicAddress()
	fix.Probed = slices.ContainsFunc(record.Addresses, topology.RouteAddress.FailsProbe)
	if losesStoredAddress(r, record) {
		fix.Allow, fix.OmitYes = []command.Repair{command.RepairRecord}, len(c.Model.Status.Value.SAAS) > 1
	}
	return fix
}

// mayHaveMigrated reports whether both the SAAS and the record may be those of the offering model's old controller.
func mayHaveMigrated(r *topology.Route, c *ConsumedOffer, record topology.Record) bool {
	nickname := c.SAAS.URL.Model.Controller
	return record.OtherCA && record.Outdated && nickname != r.Offerer.Name
}

// losesStoredAddress is false for an address that fails a probe, as long as a new one passes it.
func losesStoredAddress(r *topology.Route, record topology.Record) bool {
	if !record.Stored.Known() {
		return state.KindOf(record.Stored.Err()) != state.NotFound
	}
	droppedAfterProbe := slices.ContainsFunc(record.Addresses, func(a topology.RouteAddress) bool {
		return a.FailsProbe() && !slices.Contains(r.Advertised.Addresses, a.Text)
	})
	return len(record.Unadvertised) > 0 || droppedAfterProbe && r.Outlook != topology.AnswersConsumer
}

// NotFollowed is the warning for a consuming controller whose record of a migrated model is still that of its
// old controller. The fix is the way by which Juju itself mends such a record.
func NotFollowed(consumer, old, current string) finding.Finding {
	follow := command.Advise("Keep %[2]s running, and let %[1]s reach both it and %[3]s. %[1]s stores the new addresses "+
		"once it has been redirected and has connected to them. They are those that juju migrate was given for %[3]s.",
		consumer, old, current)
	return finding.Finding{
		Status:  finding.Warn,
		Subject: consumer,
		Detail: fmt.Sprintf("%s has not yet stored the addresses of %s, and still turns to %s for a model that has migrated",
			consumer, current, old),
		Why:   "Nobody tells a consumer of a migration. It finds the new controller only by the old one's redirect.",
		Fixes: []command.Fix{follow},
		Cause: finding.CauseOf("not-followed", consumer, old),
	}
}
