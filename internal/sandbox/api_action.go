package sandbox

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/shell"
)

// action is one run of a script on one machine or unit.
type action struct {
	params.Action
	due    time.Time
	result params.ActionResult
}

func (r *request) run(p params.Run) (*params.EnqueuedActions, error) {
	m := r.model
	var receivers []params.ActionResult
	var machine shell.Machine
	var err error
	r.look(func() {
		if err = r.needsGrant(levelAdmin, blockChange); err == nil {
			receivers, err = m.receivers(p)
			machine = m.host.machine()
		}
		if err == nil && m.openPort(p) {
			p.Commands = "true"
		}
	})
	if err != nil {
		return nil, err
	}
	// Every receiver has the controller's view of the network, so one run serves them all.
	done := params.ActionResult{Status: "completed"}
	var out shell.Output
	if exec := r.conn.server.sb.options.Exec; exec != nil {
		out.Stdout, out.Stderr, out.Code = exec(m.host.name, p.Commands)
	} else if out, err = machine.Run(p.Commands); err != nil {
		done.Status, done.Message = "failed", err.Error()
	}
	if err == nil && m.host.release.major == 2 {
		done.Output = &params.ActionOutput{OldCode: strconv.Itoa(out.Code), OldStdout: out.Stdout, OldStderr: out.Stderr}
	} else if err == nil {
		done.Output = &params.ActionOutput{ReturnCode: &out.Code, Stdout: out.Stdout, Stderr: out.Stderr}
	}
	enqueued := &params.EnqueuedActions{Actions: receivers}
	r.look(func() {
		enqueued.Operation = "operation-" + m.newTask()
		for _, item := range receivers {
			if done.Action = item.Action; item.Error == nil {
				item.Action.Tag = "action-" + m.newTask()
				m.actions[item.Action.Tag] = &action{*item.Action, m.now.Add(m.delays.Action), done}
			}
		}
	})
	return enqueued, nil
}

func (m *model) newTask() string {
	m.nextTask++
	return strconv.Itoa(m.nextTask)
}

// receivers gives a pending item for each target, or an error for one that is not there.
func (m *model) receivers(p params.Run) ([]params.ActionResult, error) {
	self := "juju-exec"
	if m.host.release.major == 2 {
		self = "juju-run"
	}
	if strings.Contains(p.Commands, self) {
		return nil, coded(codeNotSupported, "cannot use %q as an action command", self)
	}
	var items []params.ActionResult
	add := func(receiver string, err error) {
		item := params.ActionResult{Error: wireError(err)}
		if err == nil {
			item.Action, item.Status = &params.Action{Receiver: receiver, Name: self}, "pending"
		}
		items = append(items, item)
	}
	for _, name := range p.Applications {
		a, err := m.application(name)
		if err != nil {
			return nil, err
		}
		for _, u := range a.units() {
			add(unitTag(u.name), nil)
		}
	}
	for _, name := range p.Units {
		_, u, err := m.unit(name)
		add(unitTag(u.name), err)
	}
	for _, id := range p.Machines {
		if slices.ContainsFunc(m.machines, func(machine machine) bool { return machine.id == id }) {
			add("machine-"+id, nil)
		} else {
			add("", coded(codeNotFound, "machine %s not found", id))
		}
	}
	if len(items) == 0 {
		return nil, errors.New("no machines or units to run on")
	}
	return items, nil
}

// machine is the network as a shell on the controller finds it. A shell pays
// no heed to the agent's HTTP proxy.
func (c *controller) machine() shell.Machine {
	machine := shell.Machine{Ports: map[string]shell.Outcome{}, NoTimeout: c.has(NoTimeoutCommand)}
	outcomes := map[Reach]shell.Outcome{Answers: shell.Answers, Refused: shell.Refused, Silent: shell.Silent}
	for hostPort := range c.hosts {
		reach, _ := c.reach(hostPort, "")
		machine.Ports[hostPort] = cmp.Or(outcomes[reach], shell.Unresolved)
	}
	return machine
}

func (r *request) actions(p params.Entities) (params.Results[params.ActionResult], error) {
	return collect(p.Entities, func(e params.Entity) params.ActionResult {
		switch a := r.model.actions[e.Tag]; {
		case a == nil:
			return params.ActionResult{Error: wireError(coded(codeNotFound, "id not found"))}
		case r.now.Before(a.due):
			return params.ActionResult{Action: &a.Action, Status: "running"}
		default:
			return a.result
		}
	}), r.needs(levelRead)
}
