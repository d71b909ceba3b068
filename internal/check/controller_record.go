package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/network"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var controllerRecordCheck = Check{
	ID:          "controller-record",
	Question:    "Has the consuming controller stored the right addresses and CA for the offering one?",
	About:       OnRoutes,
	Judges:      Additions,
	Endpoints:   NoEndpoint,
	Reads:       state.KindRecords | state.KindAddresses | state.KindClouds | state.KindControllerProxy,
	MayUseFacts: true,
	Rejudged:    true,
	Run:         checkControllerRecord,
}

const (
	recordIsShared = "A controller keeps one address list for each other controller, shared by all its models, " +
		"and every consume overwrites it."
	recordIsDialled = "An open connection keeps working, which hides this. " +
		"But secrets and firewall changes each need a new connection, and so does a restart."
)

func checkControllerRecord(in *Input) []Finding {
	var findings []Finding
	for _, r := range in.Routes() {
		if len(r.Relations) == 0 && r.Record("").Stored.Known() {
			findings = append(findings, JudgeRecordInUse(r, r.Record("")))
		}
		consumes := lists.Filter(r.Relations, func(r *plan.Relation) bool { return r.SAAS.Step.Pending() })
		if len(consumes) > 0 {
			record := r.Record(consumes[0].Offer.Model.UUID)
			findings = append(findings, judgeRecordOverwrite(network.UsedRoute{Route: r.Route, Relations: consumes}, record))
			continue
		}
		// A model that has migrated may be tied to another record than its controller's other models.
		for offering, relations := range lists.GroupBy(r.Relations, plan.OfferingModel) {
			findings = append(findings, JudgeRecordInUse(network.UsedRoute{Route: r.Route, Relations: relations},
				r.Record(offering.UUID)))
		}
	}
	return findings
}

// judgeRecordOverwrite judges a record that a consume of the plan is about to replace.
func judgeRecordOverwrite(r network.UsedRoute, record topology.Record) Finding {
	from, to := r.Consumer.Name, r.Offerer.Name
	f := Finding{Status: Pass, Subject: from, Affected: r.Affected()}
	switch {
	case len(r.Addresses) == 0:
		f.Detail = fmt.Sprintf("apply compares what %s has stored with the addresses from %s before it consumes", from,
			to)
	case r.Outlook > topology.FailsClient:
		f.Detail = fmt.Sprintf("consuming stores a usable address for %s", to)
	case len(record.Unadvertised) > 0:
		f.Status = Fail
		f.Why = recordIsShared + " Every relation between the two controllers would fail when it next connects."
		if r.Outlook > topology.Unusable {
			f.Status = Warn
			f.Why = recordIsShared + " If the new addresses do not work from there, every relation between the two " +
				"controllers fails when it next connects."
		}
		f.Detail = fmt.Sprintf("%s reaches %s at %s, and consuming would replace that with %s",
			from, to, network.AddressList(record.Unadvertised), network.DescribeAddresses(r.Addresses))
		f.Fixes = []Fix{keepStoredFix(r.Offerer, record)}
	case record.Stored.Known() || state.KindOf(record.Stored.Err()) == state.NotFound:
		f.Detail = fmt.Sprintf("%s has no better address stored for %s", from, to)
	default:
		return recordUnread(r, record, recordIsShared+" The new addresses may not work, and the old ones would be "+
			"lost.")
	}
	return f
}

// JudgeRecordInUse judges a record that the plan leaves as it is.
func JudgeRecordInUse(r network.UsedRoute, record topology.Record) Finding {
	if !record.Stored.Known() {
		return recordMissing(r, record)
	}
	from, to := r.Consumer.Name, r.Offerer.Name
	f := Finding{Status: Warn, Subject: from, Why: recordIsDialled, Affected: r.Affected()}
	f.Detail = network.RecordFault(r.Route, record)
	if f.Detail == "" || onlyRouteIsCut(r, record) {
		f.Status, f.Why = Pass, ""
		f.Detail = fmt.Sprintf("what %s has stored for %s agrees with what %s gives today", from, to, to)
		return f
	}
	switch {
	case record.FailsProbe():
		f.Status, f.Evidence = Fail, finding.ByConsumer
	case record.OtherCA && slices.ContainsFunc(r.Relations, plan.IsNew):
		// No new connection can be verified, and a new relation needs one to announce its subnets.
		f.Status = Fail
	}
	if record.FailsProbe() || !r.Connected {
		f.Cause = finding.NoPathCause(from, to)
	}
	if old := formerHost(r); old != nil && record.OtherCA && !record.FailsProbe() {
		notFollowed := network.NotFollowed(from, old.Name, to)
		notFollowed.Status = f.Status
		return notFollowed.Affects(r.Affected())
	}
	f.Fixes = recordFixes(r.Route, record, network.RefreshableSAAS(r.Relations))
	return f
}

// onlyRouteIsCut reports whether a record fails a probe although it is right. dns-reachability tells of that.
func onlyRouteIsCut(r network.UsedRoute, record topology.Record) bool {
	notGiven := func(a topology.RouteAddress) bool { return !slices.Contains(r.Advertised.Addresses, a.Text) }
	isRight := !record.OtherCA && !slices.ContainsFunc(record.Addresses, notGiven)
	// With a connection still up, dns-reachability only warns, which raises no alert.
	return isRight && record.FailsProbe() && r.Outlook == topology.Unusable && !r.Connected
}

// formerHost gives the controller from which the route's offering model has migrated, or nil.
func formerHost(r network.UsedRoute) *topology.Controller {
	if len(r.Relations) == 0 {
		return nil
	}
	return r.Relations[0].Offer.Model.FormerHost()
}

// recordFixes mends a faulty record. saas may be nil.
func recordFixes(r *topology.Route, record topology.Record, saas *network.ConsumedOffer) []Fix {
	// Consuming again would lose a forwarder that only the operator knows of.
	storedIsBetter := r.Outlook <= topology.FailsClient || record.Outlook == topology.AnswersConsumer
	switch {
	case storedIsBetter && len(record.Unadvertised) > 0 && !record.OtherCA:
		return []Fix{keepStoredFix(r.Offerer, record)}
	case r.Outlook == topology.Unusable:
		_, fixes := network.ExplainUnusable(r)
		return fixes
	}
	fixes := []Fix{network.ConsumeAgainFix(r, saas)}
	if len(record.Unadvertised) > 0 {
		fixes = append(network.ProbeFixes(r), fixes...)
	}
	return fixes
}

func keepStoredFix(c *topology.Controller, record topology.Record) Fix {
	if c.JAAS {
		return network.AdvertiseFix(c)
	}
	best := slices.MaxFunc(record.Unadvertised, func(a, b topology.RouteAddress) int {
		return int(a.Outlook - b.Outlook)
	})
	return command.Advise("Have %s advertise the address that works, so that it lasts:", c.Name).
		Run(network.PublicAddressCommand(c, best.Text))
}

func recordMissing(r network.UsedRoute, record topology.Record) Finding {
	const why = "The consuming controller finds the offering one only by that record."
	from, to := r.Consumer.Name, r.Offerer.Name
	switch kind := state.KindOf(record.Stored.Err()); {
	case kind == state.Migrated && slices.ContainsFunc(r.Relations, hasSoundSAAS):
		detail := fmt.Sprintf("%s is connected to %s, and has its addresses from the migration itself", from, to)
		return Finding{Status: Pass, Subject: from, Detail: detail, Affected: r.Affected()}
	case kind != state.NotFound:
		return recordUnread(r, record, why)
	}
	saas := network.RefreshableSAAS(r.Relations)
	// Two models behind one JAAS may share a controller, which then needs no record.
	if saas == nil || r.Connected || r.Consumer.JAAS {
		detail := fmt.Sprintf("%s has nothing stored for %s", from, to)
		return Finding{Status: Pass, Subject: from, Detail: detail, Affected: r.Affected()}
	}
	return Finding{
		Status:   Warn,
		Subject:  from,
		Detail:   fmt.Sprintf("%s has a SAAS from %s, and no record of that controller", from, to),
		Why:      why + " A migration can leave it out.",
		Fixes:    []Fix{network.ConsumeAgainFix(r.Route, saas)},
		Affected: r.Affected(),
		Cause:    finding.NoPathCause(from, to),
	}
}

func hasSoundSAAS(r *plan.Relation) bool {
	return r.SAAS.Existing != nil && r.SAAS.Existing.Fault == state.SAASSound
}

func recordUnread(r network.UsedRoute, record topology.Record, why string) Finding {
	what := fmt.Sprintf("the addresses that %s has stored for %s", r.Consumer.Name, r.Offerer.Name)
	f := unread.Failed(r.Consumer.Name, what, record.Stored.Err(), why)
	switch {
	case r.Consumer.JAAS:
		f.Detail = r.Consumer.Name + " does not show the addresses that the controllers behind it have stored"
		f.Fixes = []Fix{command.Remark("Only the operators of %s can tell.", r.Consumer.Name)}
	case state.KindOf(record.Stored.Err()) == state.Migrated:
		f.Fixes = nil
	case record.Stored.Denied():
		f = unread.Controller(r.Consumer, what, record.Stored.Err(), why)
	}
	return f.Affects(r.Affected())
}
