package check

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// maxCommands bounds the lines of one kind in a fix, so that a cause that
// touches a fleet still fits on a screen.
const maxCommands = 10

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
	return inModel(model, "debug-log", slices.Concat([]string{"--replay"}, args)...)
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

func relationName(id int) string { return "relation " + strconv.Itoa(id) }

// unreadModel is the finding for something in a model that could not be read.
// level is the access that would have shown it.
func unreadModel(model *topology.Model, what string, err error, level juju.ModelAccess, why string) Finding {
	f := Finding{Status: Unknown, Subject: model.Ref.String(), Why: why}
	user := model.Controller.User
	if state.KindOf(err) == state.PermissionDenied || err == nil && !model.Administers(user) && model.Access < level {
		f.Detail = fmt.Sprintf("cannot read %s: that needs %s access to %s, which %s lacks", what, level, model.Ref, user)
		f.Fix = grantModel(model.Ref, user, level)
		return f
	}
	f.Detail, f.Fix = cannotRead(what, err), []string{retryAdvice}
	return f
}

const retryAdvice = "# Run this again; --debug shows the call that fails."

func cannotRead(what string, err error) string {
	if err == nil {
		return "cannot read " + what
	}
	return fmt.Sprintf("cannot read %s: %s", what, failedCall.ReplaceAllString(err.Error(), ""))
}

// failedCall is how the client's errors begin, which would only say what twice.
var failedCall = regexp.MustCompile(`^cannot (read|list) [^"]* on controller "[^"]*": `)
