package step

import (
	"juju-xrel/internal/command"
	"juju-xrel/internal/topology"
)

// None stands where a plan only describes an offer, a SAAS or a relation. It is never among a plan's steps.
func None(at Place) Step { return &none{base{Place: at, change: NoChange}} }

type none struct{ base }

func (*none) Kind() Kind                     { return Kind{} }
func (*none) Target() string                 { return "" }
func (*none) Observe(*topology.Graph) Effect { return Effect{State: Done} }
func (*none) Call(*Set) Call                 { return Call{} }
func (*none) Diff() DiffLine                 { return DiffLine{} }
func (*none) Shell() command.Script          { return command.Script{} }
func (*none) Arguments() Arguments           { return Arguments{} }
