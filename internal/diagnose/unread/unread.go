// Package unread words the findings for what could not be read, with the access that would show it.
package unread

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Denied is the finding for something that the user may not read. fix gives them the right.
func Denied(subject string, d finding.Denial, why string, fix command.Fix) finding.Finding {
	return finding.Finding{
		Status:  finding.Unknown,
		Subject: subject,
		Detail: fmt.Sprintf("cannot read %s: that needs %s access to %s, which %s lacks",
			d.What, d.Level, d.Target, d.User),
		Why:    why,
		Fixes:  []command.Fix{fix},
		Cause:  finding.LackOfAccess,
		Denial: d,
	}
}

// Model is the finding for something in a model that could not be read.
// level is the access that would have shown it.
func Model(model *topology.Model, what string, err error, level juju.ModelAccess, why string) finding.Finding {
	user := model.Controller.User
	neverAsked := err == nil && !model.Administers(user) && model.Access < level
	if state.KindOf(err) != state.PermissionDenied && !neverAsked {
		return failedOn(model.Controller, model.Ref.String(), what, err, why)
	}
	d := finding.Denial{What: what, User: user, Level: level.String(), Target: model.Ref.String(), Rank: int(level)}
	return Denied(model.Ref.String(), d, why, command.GrantSelfFix(model.Controller, model.Ref, level))
}

// Controller is the finding for something that only a superuser may read, and that was not read.
func Controller(c *topology.Controller, what string, err error, why string) finding.Finding {
	if c.JAAS && state.KindOf(err) == state.NotSupported {
		f := Failed(c.Name, what, err, why)
		f.Fixes = []command.Fix{command.Advise("JAAS shows this to nobody. Ask its operators.")}
		return f
	}
	if c.Superuser {
		return failedOn(c, c.Name, what, err, why)
	}
	d := finding.Denial{What: what, User: c.User, Level: "superuser", Target: c.Name}
	return Denied(c.Name, d, why, command.GrantSuperuserFix(c))
}

// failedOn is Failed, with the controller as the cause if it did not answer.
func failedOn(c *topology.Controller, subject, what string, err error, why string) finding.Finding {
	f := Failed(subject, what, err, why)
	if c.Err() != nil || state.NoAnswer(err) {
		f.Origin = finding.DownCause(c.Name)
	}
	return f
}

// Failed is the finding for a read that failed for a reason other than access.
func Failed(subject, what string, err error, why string) finding.Finding {
	return finding.Finding{
		Status:  finding.Unknown,
		Subject: subject,
		Detail:  Clause(what, err),
		Why:     why,
		Fixes:   []command.Fix{command.RetryFix(err)},
	}
}

func Clause(what string, err error) string {
	if err == nil {
		return "cannot read " + what
	}
	return fmt.Sprintf("cannot read %s: %s", what, failedCall.ReplaceAllString(err.Error(), ""))
}

// failedCall is how the client's errors begin, which would only say what twice.
var failedCall = regexp.MustCompile(`^cannot (read|list) [^"]* on controller "[^"]*": `)

// SummariseDenials rewrites one finding to list all that the group could not judge.
func SummariseDenials(main *finding.Finding, group []*finding.Finding) {
	var rights []string
	var fixes []command.Fix
	for _, onTarget := range lists.GroupBy(group, func(f *finding.Finding) string { return f.Denial.Target }) {
		highest := slices.MaxFunc(onTarget, func(a, b *finding.Finding) int {
			return cmp.Compare(a.Denial.Rank, b.Denial.Rank)
		})
		d := highest.Denial
		rights = append(rights, fmt.Sprintf("%s lacks %s access to %s", d.User, d.Level, d.Target))
		fixes = append(fixes, highest.Fixes...)
	}
	var unread []string
	for id, ofCheck := range lists.GroupBy(group, func(f *finding.Finding) finding.ID { return f.ID }) {
		what := prose.ListOf(ofCheck, func(f *finding.Finding) string { return f.Denial.What })
		unread = append(unread, fmt.Sprintf("%s (%s)", what, id))
	}
	main.Subject = prose.ListOf(group, func(f *finding.Finding) string { return f.Subject })
	main.Detail = fmt.Sprintf("%s, and so cannot read %s", prose.List(rights), strings.Join(unread, "; "))
	main.Why = "These checks could not decide, and do not stop the run. " +
		"If there is a fault, it will show only afterwards."
	main.Fixes = fixes
	*main = main.Printable()
}

// SnapshotFixes gives the way that needs no grant, for what is hidden in an offering model.
func SnapshotFixes(group []*finding.Finding) []command.Fix {
	var offers []string
	for _, f := range group {
		// A finding with a date has had a snapshot already.
		if !f.MayUseFacts || !f.AsOf.IsZero() {
			continue
		}
		for _, affected := range f.Affected {
			if affected.Offer != nil && affected.Offer.URL.Model.String() == f.Denial.Target {
				offers = append(offers, affected.Offer.URL.String())
			}
		}
	}
	if len(offers) == 0 {
		return nil
	}
	return []command.Fix{command.Advise("Ask the offer's team for a snapshot of %s, and add it with --facts.",
		prose.List(lists.Set(offers)))}
}

func Connections(offer *plan.Offer, why string) (finding.Finding, bool) {
	connections := offer.Existing.Connections
	switch {
	case connections.Complete():
		return finding.Finding{}, false
	case connections.Read == state.Partial:
		return finding.Finding{
			Subject: offer.URL.String(), Detail: connections.Why(), Why: why,
			Fixes: []command.Fix{command.Advise("This finds them from the consuming side, in every model that you can see:").
				Run(command.Xrel("status"))},
		}, true
	}
	return Model(offer.Model, "who is connected to its offers", connections.Err(), juju.ModelAdmin, why), true
}

// Application gives the finding for a question about an application that could not be read.
func Application(s topology.Side, what, why string) finding.Finding {
	if s.Undeployed() {
		return finding.Finding{
			Subject: s.ApplicationName(), Detail: fmt.Sprintf("%s is not deployed, so nothing shows %s", s.Name, what),
			Why: why, Fixes: []command.Fix{command.Advise("Check again once it is deployed.")},
		}
	}
	if s.Hidden {
		return Model(s.Model, what, nil, juju.ModelAdmin, why)
	}
	return Model(s.Model, what, s.Model.Status.Err(), juju.ModelRead, why)
}
