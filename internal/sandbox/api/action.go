package api

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/scenario"
	"juju-xrel/internal/sandbox/shell"
	"juju-xrel/internal/sandbox/world"
)

func (r *request) run(p params.Run) (*params.EnqueuedActions, error) {
	m := r.model
	var receivers []params.ActionResult
	var machine shell.Machine
	var err error
	r.WithLock(func() {
		err = r.needsGrant(permission.Admin, world.BlockChange)
		if err == nil {
			receivers, err = actionReceivers(m, p)
			machine = controllerShell(m.Controller)
		}
		if err == nil && openPort(m, p) {
			p.Commands = "true"
		}
	})
	if err != nil {
		return nil, err
	}
	// Every receiver has the controller's view of the network, so one run serves them all.
	done := params.ActionResult{Status: "completed"}
	var out shell.Output
	if exec := r.conn.handler.Exec; exec != nil {
		out.Stdout, out.Stderr, out.Code = exec(m.Controller.Name, p.Commands)
	} else {
		out, err = machine.Run(p.Commands)
	}
	if err != nil {
		done.Status, done.Message = "failed", err.Error()
	}
	if err == nil && m.Controller.Release.Major == 2 {
		done.Output = &params.ActionOutput{
			OldCode:   strconv.Itoa(out.Code),
			OldStdout: out.Stdout,
			OldStderr: out.Stderr,
		}
	} else if err == nil {
		done.Output = &params.ActionOutput{ReturnCode: &out.Code, Stdout: out.Stdout, Stderr: out.Stderr}
	}
	enqueued := &params.EnqueuedActions{Actions: receivers}
	r.WithLock(func() {
		enqueued.Operation = "operation-" + m.NewTask()
		for _, item := range receivers {
			done.Action = item.Action
			if item.Error == nil {
				item.Action.Tag = "action-" + m.NewTask()
				m.Actions[item.Action.Tag] = &world.Action{
					Action: *item.Action,
					Due:    m.Now.Add(m.Delays.Action),
					Result: done,
				}
			}
		}
	})
	return enqueued, nil
}

// actionReceivers gives a pending item for each target, or an error for one that is not there.
func actionReceivers(m *world.Model, p params.Run) ([]params.ActionResult, error) {
	self := "juju-exec"
	if m.Controller.Release.Major == 2 {
		self = "juju-run"
	}
	for _, refused := range []string{"juju-exec", "juju-run"} {
		if strings.Contains(p.Commands, refused) {
			return nil, params.Errorf(params.CodeNotSupported, "cannot use %q as an action command", refused)
		}
	}
	var items []params.ActionResult
	add := func(receiver string, err error) {
		item := params.ActionResult{Error: params.WireError(err)}
		if err == nil {
			item.Action, item.Status = &params.Action{Receiver: receiver, Name: self}, "pending"
		}
		items = append(items, item)
	}
	for _, name := range p.Applications {
		a, err := m.FindApplication(name)
		if err != nil {
			return nil, err
		}
		for _, u := range a.Units() {
			add(naming.UnitTag(u.Name), nil)
		}
	}
	for _, name := range p.Units {
		_, u, err := m.FindUnit(name)
		add(naming.UnitTag(u.Name), err)
	}
	for _, id := range p.Machines {
		if slices.ContainsFunc(m.Machines, func(machine world.Machine) bool { return machine.ID == id }) {
			add("machine-"+id, nil)
		} else {
			add("", params.Errorf(params.CodeNotFound, "machine %s not found", id))
		}
	}
	if len(items) == 0 {
		return nil, errors.New("no machines or units to run on")
	}
	return items, nil
}

// controllerShell is the network as a shell on the controller finds it. A shell pays
// no heed to the agent's HTTP proxy.
func controllerShell(c *world.Controller) shell.Machine {
	machine := shell.Machine{Ports: map[string]shell.Outcome{}, NoTimeout: c.HasQuirk(scenario.NoTimeoutCommand)}
	outcomes := map[scenario.Reach]shell.Outcome{
		scenario.Answers: shell.Answers,
		scenario.Refused: shell.Refused,
		scenario.Silent:  shell.Silent,
	}
	for hostPort := range c.Hosts {
		reach, _ := c.Reach(hostPort, "")
		machine.Ports[hostPort] = cmp.Or(outcomes[reach], shell.Unresolved)
	}
	return machine
}

func (r *request) actions(p params.Entities) (params.Results[params.ActionResult], error) {
	return collect(p.Entities, func(e params.Entity) params.ActionResult {
		switch a := r.model.Actions[e.Tag]; {
		case a == nil:
			return params.ActionResult{Error: params.WireError(params.Errorf(params.CodeNotFound, "id not found"))}
		case r.Now.Before(a.Due):
			return params.ActionResult{Action: &a.Action, Status: "running"}
		default:
			return a.Result
		}
	}), r.needs(permission.Read)
}
