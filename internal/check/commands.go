package check

import (
	"slices"
	"strconv"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/topology"
)

// modelCommand gives a juju command that runs in a model.
func modelCommand(model juju.ModelRef, name string, args ...string) Command {
	return slices.Concat(Command{"juju", name, "-m", model.String()}, args)
}

// controllerCommand gives a juju command that runs on a controller.
func controllerCommand(controller, name string, args ...string) Command {
	return slices.Concat(Command{"juju", name, "-c", controller}, args)
}

func xrelCommand(args ...string) Command { return slices.Concat(Command{"juju-xrel"}, args) }

// debugLogCommand prints the log and ends, so that the next line of a fix can run.
func debugLogCommand(model juju.ModelRef, args ...string) Command {
	return modelCommand(model, "debug-log", slices.Concat([]string{"--replay", "--no-tail"}, args)...)
}

func removeRelationCommand(model juju.ModelRef, id int) Command {
	return modelCommand(model, "remove-relation", strconv.Itoa(id))
}

func grantOfferCommand(url juju.OfferURL, user string, level juju.OfferAccess) Command {
	return controllerCommand(url.Model.Controller, "grant", user, level.String(), url.Local())
}

func grantModelFix(model juju.ModelRef, user string, level juju.ModelAccess) Fix {
	grant := controllerCommand(model.Controller, "grant", user, level.String(), model.Local())
	return advise("Ask an admin of %s to run:", model).run(grant).risking(GivesAccess)
}

// grantSelfFix gives the operator's own user access to a model.
func grantSelfFix(c *topology.Controller, model juju.ModelRef, level juju.ModelAccess) Fix {
	fix := grantModelFix(model, c.User, level)
	if c.Superuser {
		fix.Advice = "As a superuser, you can grant yourself that:"
	}
	return fix
}

func grantSuperuserFix(c *topology.Controller) Fix {
	grant := controllerCommand(c.Name, "grant", c.User, "superuser")
	return advise("Ask a superuser of %s to run this for you, or to run:", c.Name).run(grant).risking(GivesAccess)
}

func retryFix() Fix { return advise("Run this again; --debug shows the call that fails.") }

func relationName(id int) string { return "relation " + strconv.Itoa(id) }
