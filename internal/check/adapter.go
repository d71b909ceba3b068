package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// This file runs the checks that are written against a judge, with fixes as lines of shell.

// Diagnosis is a Finding that explains a failure after the event.
type Diagnosis = Finding

type stake = Affected

type judge struct {
	snapshot  *topology.Graph
	plan      *plan.Plan
	relations []*plan.Relation
	index     index
	in        *Input

	id     ID
	found  []Finding
	unsure bool
}

type cause struct {
	status          Status
	subject, detail string
}

func adapt(id ID, question string, create, remove func(*judge)) Check {
	c := Check{ID: id, Question: question, Reads: state.AllKinds}
	if create != nil {
		c.Judges |= Additions
	}
	if remove != nil {
		c.Judges |= Removals
	}
	c.Run = func(in *Input) []Finding {
		j := &judge{snapshot: in.Graph, plan: in.Plan, relations: slices.Concat(in.wanted, in.leaving), in: in, id: id}
		if in.Plan.Goal.Removes() {
			remove(j)
			return j.found
		}
		create(j)
		return j.found
	}
	return c
}

func (j *judge) report(f Finding, stakes ...stake) {
	f.Affected = stakes
	j.found = append(j.found, f)
}

func (j *judge) otherwisePass(applies bool, detail string) {
	if applies && !j.unsure {
		j.found = j.in.orPass(j.found, detail)
	}
}

func (j *judge) unread(f Finding, stakes ...stake) {
	j.unsure = true
	if anyPending(stakes) {
		j.report(f, stakes...)
	}
}

func on(relations ...*plan.Relation) []stake { return affecting(relations...) }

func onRelate(relations ...*plan.Relation) []stake { return affectingRelate(relations...) }

func onStep(offer *plan.Offer, step interface{ Pending() bool }) stake {
	return affectingOffer(offer, step != nil && step.Pending())
}

const retryAdvice = "# Run this again; --debug shows the call that fails."

// asFixes wraps lines of shell, for a ported check that calls a helper which is not.
func asFixes(lines ...string) []Fix { return []Fix{{lines: lines}} }

func advice(format string, args ...any) string { return "# " + fmt.Sprintf(format, args...) }

// inModel gives a juju command that runs in a model.
func inModel(model juju.ModelRef, command string, args ...string) string {
	return shell.Command(slices.Concat([]string{"juju", command, "-m", model.String()}, args)...)
}

// onController gives a juju command that runs on a controller.
func onController(controller, command string, args ...string) string {
	return shell.Command(slices.Concat([]string{"juju", command, "-c", controller}, args)...)
}

func xrel(args ...string) string {
	return shell.Command(slices.Concat([]string{"juju-xrel"}, args)...)
}

func removeRelation(model juju.ModelRef, id int) string {
	return inModel(model, "remove-relation", strconv.Itoa(id))
}

func grantOffer(url juju.OfferURL, user string, level juju.OfferAccess) string {
	return onController(url.Model.Controller, "grant", user, level.String(), url.Local())
}

func grantModel(model juju.ModelRef, user string, level juju.ModelAccess) []string {
	return []string{
		advice("Ask an admin of %s to run:", model),
		onController(model.Controller, "grant", user, level.String(), model.Local()),
	}
}

func grantSuperuser(c *topology.Controller) []string {
	return []string{advice("Ask a superuser of %s to run this for you, or to run:", c.Name), onController(c.Name, "grant", c.User, "superuser")}
}

func debugLog(model juju.ModelRef, args ...string) string {
	return inModel(model, "debug-log", slices.Concat([]string{"--replay", "--no-tail"}, args)...)
}

// withheld turns commands into comments. People paste a whole fix, so one that
// destroys or exposes something stands bare only where it is the one way out.
func withheld(lines ...string) []string {
	return lists.Map(lines, func(line string) string { return "# " + strings.TrimPrefix(line, "# ") })
}

// capped keeps the first of many commands, and counts the rest.
func capped(commands []string) []string {
	commands = lists.Distinct(commands)
	if len(commands) <= maxCommands {
		return commands
	}
	return append(commands[:maxCommands], advice("And %d more like these.", len(commands)-maxCommands))
}

// origin is a consuming model's use of one endpoint of an offer. Juju tells
// connections apart no further than this.
type origin struct {
	model    juju.UUID
	endpoint string
}

func originOf(r *plan.Relation) origin { return origin{r.Model.UUID, r.Offered.Name} }

// connectionsByOrigin sorts an offer's connections. offer may be nil.
func connectionsByOrigin(offer *state.Offer) map[origin][]state.Connection {
	sorted := map[origin][]state.Connection{}
	if offer != nil {
		for _, c := range offer.Connections.Value {
			key := origin{c.Model, c.Endpoint}
			sorted[key] = append(sorted[key], c)
		}
	}
	return sorted
}

type index struct{}

func (index) relationsOf(model *topology.Model, application, endpoint string) []state.Relation {
	return model.RelationsOf(application, endpoint)
}

func statusModel(ref juju.ModelRef, status state.Status) *topology.Model {
	model := topology.StandIn(nil, ref, nil)
	model.Status = state.Know(status)
	return model
}

func replaceSAAS(model juju.ModelRef, name string, relations []state.Relation) []string {
	return FixLines(replaceSAASFix(statusModel(model, state.Status{Relations: relations}), name).onlyWay())
}

func offerGone(model juju.ModelRef, status state.Status, name string) []string {
	return FixLines(offerGoneFixes(statusModel(model, status), name)...)
}

func regrant(url juju.OfferURL, users []string, own string) []string {
	return FixLines(regrantFix(url, users, own))
}

func unblock(model juju.ModelRef, kind state.BlockKind) []string {
	return FixLines(unblockFix(model, kind))
}
