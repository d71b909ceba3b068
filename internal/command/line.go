// Package command has the command lines that the operator is told to run, and Fix, which gives them their advice
// and risk. Checks and steps both speak through it.
package command

import (
	"slices"
	"strconv"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/manifest"
	"juju-xrel/internal/shell"
)

// InModel gives a juju command that runs in a model.
func InModel(model juju.ModelRef, name string, args ...string) Line {
	return slices.Concat(Line{"juju", name, "-m", model.String()}, args)
}

// OnController gives a juju command that runs on a controller.
func OnController(controller, name string, args ...string) Line {
	return slices.Concat(Line{"juju", name, "-c", controller}, args)
}

func Xrel(args ...string) Line { return slices.Concat(Line{"juju-xrel"}, args) }

// PlanManifest plans the manifest that a command was given.
func PlanManifest(flags manifest.Flags) Line { return append(Xrel("plan"), flags.Words()...) }

// DebugLog prints the log and ends, so that the next line of a fix can run.
func DebugLog(model juju.ModelRef, args ...string) Line {
	return InModel(model, "debug-log", slices.Concat([]string{"--replay", "--no-tail"}, args)...)
}

func RemoveRelation(model juju.ModelRef, id int) Line {
	return InModel(model, "remove-relation", strconv.Itoa(id))
}

func GrantOffer(url juju.OfferURL, user string, level juju.OfferAccess) Line {
	return OnController(url.Model.Controller, "grant", user, level.String(), url.Local())
}

// Line is a command line as its words, unquoted.
type Line []string

// String gives the command as a shell is to read it.
func (c Line) String() string { return shell.Command(c...) }

// Script is how the juju client takes a step.
type Script struct {
	// Advice says where the commands cannot do just what the step does.
	Advice   string
	Commands []Line
	// MayFail says that the commands fail if the step is true already, which cannot be seen.
	MayFail bool
	// OtherUser says that they would do something else if the operator ran them.
	OtherUser bool
}
