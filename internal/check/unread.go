package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// lackOfAccess is the one cause of every unknown that more access would settle.
const lackOfAccess Cause = "lack-of-access"

// denial is something that a user may not read, with the right that would show it.
type denial struct {
	what, user string
	// The right is a level of access to a model, a cloud or a controller. rank orders the levels on one target.
	level, target string
	rank          int
}

// denied is the finding for something that the user may not read. fix gives them the right.
func denied(subject string, d denial, why string, fix Fix) Finding {
	return Finding{
		Status:  Unknown,
		Subject: subject,
		Detail: fmt.Sprintf("cannot read %s: that needs %s access to %s, which %s lacks",
			d.what, d.level, d.target, d.user),
		Why:    why,
		Fixes:  []Fix{fix},
		Cause:  lackOfAccess,
		denial: d,
	}
}

// unreadModel is the finding for something in a model that could not be read.
// level is the access that would have shown it.
func unreadModel(model *topology.Model, what string, err error, level juju.ModelAccess, why string) Finding {
	user := model.Controller.User
	neverAsked := err == nil && !model.Administers(user) && model.Access < level
	if state.KindOf(err) != state.PermissionDenied && !neverAsked {
		return readFailed(model.Ref.String(), what, err, why)
	}
	d := denial{what: what, user: user, level: level.String(), target: model.Ref.String(), rank: int(level)}
	return denied(model.Ref.String(), d, why, grantSelfFix(model.Controller, model.Ref, level))
}

// unreadController is the finding for something that only a superuser may read, and that was not read.
func unreadController(c *topology.Controller, what string, err error, why string) Finding {
	if c.Superuser {
		return readFailed(c.Name, what, err, why)
	}
	d := denial{what: what, user: c.User, level: "superuser", target: c.Name}
	return denied(c.Name, d, why, grantSuperuserFix(c))
}

// readFailed is the finding for a read that failed for a reason other than access.
func readFailed(subject, what string, err error, why string) Finding {
	return Finding{Status: Unknown, Subject: subject, Detail: cannotRead(what, err), Why: why, Fixes: []Fix{retryFix()}}
}

func cannotRead(what string, err error) string {
	if err == nil {
		return "cannot read " + what
	}
	return fmt.Sprintf("cannot read %s: %s", what, failedCall.ReplaceAllString(err.Error(), ""))
}

// failedCall is how the client's errors begin, which would only say what twice.
var failedCall = regexp.MustCompile(`^cannot (read|list) [^"]* on controller "[^"]*": `)

// summariseDenials rewrites one finding to list all that the group could not judge.
func summariseDenials(main *Finding, group []*Finding) {
	var rights []string
	var fixes []Fix
	for _, onTarget := range lists.GroupBy(group, func(f *Finding) string { return f.denial.target }) {
		highest := slices.MaxFunc(onTarget, func(a, b *Finding) int {
			return cmp.Compare(a.denial.rank, b.denial.rank)
		})
		d := highest.denial
		rights = append(rights, fmt.Sprintf("%s lacks %s access to %s", d.user, d.level, d.target))
		fixes = append(fixes, highest.Fixes...)
	}
	var unread []string
	for id, ofCheck := range lists.GroupBy(group, func(f *Finding) ID { return f.ID }) {
		what := listOf(ofCheck, func(f *Finding) string { return f.denial.what })
		unread = append(unread, fmt.Sprintf("%s (%s)", what, id))
	}
	main.Subject = listOf(group, func(f *Finding) string { return f.Subject })
	main.Detail = fmt.Sprintf("%s, and so cannot read %s", prose.List(rights), strings.Join(unread, "; "))
	main.Why = "These checks could not decide, and do not stop the run. " +
		"If there is a fault, it will show only afterwards."
	fixes = append(fixes, snapshotFixes(group)...)
	main.Fixes = fixes[:min(len(fixes), maxCommands)]
	*main = main.printable()
}

// snapshotFixes offers a way that needs no grant, for what is hidden in an offering model.
func snapshotFixes(group []*Finding) []Fix {
	var offers []string
	for _, f := range group {
		// A finding with a date has had a snapshot already.
		if slices.Contains(liveOnly, f.ID) || !f.AsOf.IsZero() {
			continue
		}
		for _, affected := range f.Affected {
			if affected.Offer != nil && affected.Offer.URL.Model.String() == f.denial.target {
				offers = append(offers, affected.Offer.URL.String())
			}
		}
	}
	if len(offers) == 0 {
		return nil
	}
	return []Fix{advise("Or ask them for a snapshot of %s, and give it to plan or apply with --facts.",
		prose.List(lists.Set(offers)))}
}
