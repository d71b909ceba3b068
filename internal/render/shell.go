package render

import (
	"strconv"
	"strings"

	"juju-xrel/internal/check"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Shell gives a script of the juju commands that take a plan's steps. The
// findings are its comments. The commands of a refused plan are comments too,
// so that piping it to a shell changes nothing.
func Shell(planned *plan.Plan, findings []check.Finding) string {
	p := newPrinter(Screen{})
	p.line(p.plain, "#!/bin/sh")
	p.line(p.plain, "# These commands do not check, wait for or confirm anything.")
	refused := false
	for _, finding := range findings {
		refused = refused || finding.Blocks()
		if !needsExplaining(finding) {
			continue
		}
		explained := newPrinter(Screen{})
		explained.finding(finding)
		p.line(p.plain, "#")
		for line := range strings.Lines(explained.String()) {
			p.WriteString("# " + line)
		}
	}
	p.line(p.plain, "set -e")
	if refused {
		p.line(p.plain, "echo 'This plan was refused: see the comments in it.' >&2")
		p.line(p.plain, "exit 3")
	}
	advice, withheld := shellAdvice(planned)
	for _, step := range planned.Steps {
		if !step.Pending() {
			continue
		}
		if text := advice[step]; text != "" {
			p.line(p.plain, "# %s", text)
		}
		if switchTo := shell.Command("juju", "switch", step.Model.String()); switches(step) && refused {
			p.line(p.plain, "# %s", switchTo)
		} else if switches(step) {
			p.line(p.plain, "%s", switchTo)
		}
		switch {
		case refused || withheld[step]:
			p.line(p.plain, "# %s", command(step))
		case step.Unlisted:
			p.line(p.plain, "%s || true", command(step))
		default:
			p.line(p.plain, "%s", command(step))
		}
	}
	switch {
	case refused:
	case len(withheld) > 0:
		p.line(p.plain, "echo 'Some commands are left to be run as another user: see the comments in this script.' >&2")
		p.line(p.plain, "exit 1")
	case planned.Pending() == 0:
		p.line(p.plain, "# Nothing to do.")
	}
	return p.String()
}

// shellAdvice says where the juju commands cannot do just what a step does, and
// which of them would do something else if the script ran them.
func shellAdvice(planned *plan.Plan) (advice map[*plan.Step]string, withheld map[*plan.Step]bool) {
	advice, withheld = map[*plan.Step]string{}, map[*plan.Step]bool{}
	for _, step := range planned.Steps {
		if step.Unlisted {
			advice[step] = "This fails if the access is held already, which Juju 4 does not show."
		} else if step.Action == plan.ActionOffer && planned.Goal.Removes() {
			advice[step] = "This is refused until the offer's connections have gone, and unless " + step.Model.Controller + " has a current model."
		} else if switches(step) {
			advice[step] = "This changes your current model: juju offer cannot name an owner with a dot."
		}
	}
	for _, saas := range planned.SAAS() {
		offering := saas.Offer.Model.Controller
		var notes []string
		if planned.Goal.Removes() {
			notes = append(notes, "First wait until the relation has gone on both sides. This also removes any relation that "+saas.Name+" still has.")
		} else if public := offering.Config.Value.PublicDNSAddress; public != "" && !offering.JAAS && !topology.SameController(saas.Model, saas.Offer.Model) {
			notes = append(notes, "Most releases of juju consume do not pass on the public address "+public+".")
		}
		// Run as it stands, it would tie the relation to the operator's own user.
		if saas.Step.Change == plan.ChangeCreate && saas.ConsumeAs != "" && !juju.SameUser(saas.ConsumeAs, offering.User) {
			notes = append(notes, "Run this logged in to "+offering.Name+" as "+saas.ConsumeAs+", and then its relations: juju consume cannot act for another user.")
			withheld[saas.Step] = true
			for _, relation := range saas.Relations {
				withheld[relation.Step] = true
			}
		}
		advice[saas.Step] = strings.Join(notes, " ")
		for _, relation := range saas.Relations {
			if !planned.Goal.Removes() && len(relation.Step.Via) > 0 && !saas.Model.Controller.Version.AtLeast(3, 0) {
				advice[relation.Step] = "A Juju 2 client may take --via only with the offer's URL in place of " + saas.Name + "."
			}
		}
	}
	return advice, withheld
}

// switches reports whether an offer has to be made in the current model: juju offer ends a model's name at the first dot.
func switches(step *plan.Step) bool {
	return step.Action == plan.ActionOffer && step.Change != plan.ChangeRemove && strings.Contains(step.Model.Owner, ".")
}

func command(step *plan.Step) string {
	model, controller := step.Model.String(), step.Model.Controller
	var words []string
	switch removes := step.Change == plan.ChangeRemove; {
	case step.Action == plan.ActionRelate && removes:
		words = []string{"remove-relation", "-m", model, strconv.Itoa(step.RelationID.Value)}
	case step.Action == plan.ActionConsume && removes:
		words = []string{"remove-saas", "-m", model, step.SAAS}
	case removes:
		words = []string{"remove-offer", "-c", controller, step.Offer.Local()}
	case step.Action == plan.ActionOffer:
		offered := step.Application + ":" + strings.Join(state.EndpointNames(step.Endpoints), ",")
		if !switches(step) {
			// juju offer has no -m: the model goes before the application.
			offered = step.Model.Local() + "." + offered
		}
		words = []string{"offer", "-c", controller, offered, step.Offer.Name}
	case step.Action == plan.ActionGrant:
		words = []string{"grant", "-c", controller, step.User, step.Access.String(), step.Offer.Local()}
	case step.Action == plan.ActionConsume:
		words = []string{"consume", "-m", model, step.Offer.String(), step.SAAS}
	default:
		// Every release since 2.9 knows relate, if only as an alias of integrate.
		words = []string{"relate", "-m", model, step.Application + ":" + step.Endpoint, step.SAAS + ":" + step.OfferEndpoint}
		if len(step.Via) > 0 {
			words = append(words, "--via", strings.Join(lists.Strings(step.Via), ","))
		}
	}
	return shell.Command(append([]string{"juju"}, words...)...)
}
