package check

import (
	"fmt"
	"time"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Certificate is the check on when the controllers' certificates end.
const Certificate finding.ID = "certificate"

var certificateCheck = Check{
	ID:        Certificate,
	Question:  "Has a controller's certificate expired, or will it within 30 days?",
	Judges:    Additions,
	Endpoints: NoEndpoint,
	Reads:     state.KindAddresses,
	InDoctor:  DoctorUse{Only: true},
	Run:       checkCertificate,
}

const (
	day               = 24 * time.Hour
	certificateNotice = 30 * day
	certificateEnds   = "Other controllers, clients and agents verify it each time they connect. " +
		"An open connection keeps working, which can hide the fault."
)

func checkCertificate(in *Input) []Finding {
	affected := map[*topology.Controller][]finding.Affected{}
	for _, offer := range in.Plan.Offers {
		affected[offer.Model.Controller] = append(affected[offer.Model.Controller], affectedOf(offer)...)
	}
	for _, r := range in.Plan.Relations() {
		affected[r.Model.Controller] = append(affected[r.Model.Controller], finding.Affecting(r)...)
	}
	var findings []Finding
	for _, c := range in.Graph.DistinctControllers() {
		if !c.InScope && len(affected[c]) == 0 {
			continue
		}
		f := JudgeCertificate(c, in.Graph.Time)
		if f.Status == Fail && c.InScope {
			// Nobody can use such a controller, whether or not anything on it could be read.
			f.Unconditional = true
		}
		// Of a controller that is down, the report says that it was not read.
		if f.Status != Unknown || c.Err() == nil {
			findings = append(findings, f.Affects(affected[c]))
		}
	}
	return findings
}

func affectedOf(offer *plan.Offer) []finding.Affected {
	if len(offer.Relations) == 0 {
		return finding.AffectingOffer(offer)
	}
	return finding.Affecting(offer.Relations...)
}

// JudgeCertificate judges the certificate of one controller.
func JudgeCertificate(c *topology.Controller, now time.Time) Finding {
	f := Finding{Subject: c.Name, Evidence: finding.ByClient, Why: certificateEnds, Fixes: []Fix{renewCertificateFix(c)}}
	end := c.EarliestExpiry()
	date, left := end.UTC().Format(time.DateOnly), end.Sub(now)
	switch {
	case c.Err() != nil && !c.CertificateExpiry.IsZero():
		f.Status, f.Detail = Fail, fmt.Sprintf("nobody can connect to %s: its certificate expired on %s", c.Name, date)
	case end.IsZero():
		f.Detail, f.Fixes = "cannot tell when the certificate of "+c.Name+" expires", []Fix{command.RetryFix(c.Err())}
	case left <= 0:
		f.Status, f.Detail = Fail, fmt.Sprintf("the certificate of %s expired on %s", c.Name, date)
	case left <= certificateNotice:
		days := prose.Count(int((left+day-1)/day), "day")
		f.Status, f.Detail = Warn, fmt.Sprintf("the certificate of %s expires on %s, within %s", c.Name, date, days)
	default:
		detail := fmt.Sprintf("the certificate of %s is valid until %s", c.Name, date)
		return Finding{Status: Pass, Subject: c.Name, Detail: detail, Evidence: finding.ByClient}
	}
	return f
}

func renewCertificateFix(c *topology.Controller) Fix {
	if c.JAAS {
		return command.Advise("Ask the operators of %s to renew it.", c.Name)
	}
	return command.Advise("Check this machine's clock. If it is right, renew the certificate of %s. "+
		"If its CA changes too, each controller that consumes from it must consume again.", c.Name)
}
