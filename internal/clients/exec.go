package clients

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"juju-xrel/internal/lists"
	"juju-xrel/internal/probe"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
)

const (
	// connectSeconds bounds one address, from the controller.
	connectSeconds = 3
	// execTimeout bounds the script, and the wait for an agent to run it.
	execTimeout = 30 * time.Second
	execPoll    = 250 * time.Millisecond
)

// plainAddress admits nothing that a shell or /dev/tcp could take for more than a host and a port.
var plainAddress = regexp.MustCompile(`^(?:[A-Za-z0-9_][A-Za-z0-9_.-]*|\[[0-9A-Fa-f:.]+\]):[0-9]{1,5}$`)

// ProbeFrom tests over TCP whether a controller can reach the addresses. Call it
// on that controller's own model, where it leaves an operation in the history.
func (m *Model) ProbeFrom(ctx context.Context, addresses []string) map[string]state.Fact[state.Dial] {
	facts := map[string]state.Fact[state.Dial]{}
	record := func(address string, dial state.Dial, err error) {
		facts[address] = state.Read(dial, m.controller.fail(err, "run the probe"))
	}
	var plain []string
	for _, address := range lists.Set(addresses) {
		if plainAddress.MatchString(address) {
			plain = append(plain, address)
		} else {
			record(address, state.Dial{}, fmt.Errorf("%q is not a plain host:port", address))
		}
	}
	if len(plain) == 0 {
		return facts
	}
	outputs, err := m.exec(ctx, probeScript(plain))
	for i, address := range plain {
		if err != nil {
			record(address, state.Dial{}, err)
			continue
		}
		dial, err := agreedDial(outputs, i)
		record(address, dial, err)
	}
	return facts
}

// probeScript prints a line for each address: a mark, its index, the exit status and what bash said.
func probeScript(addresses []string) string {
	var script strings.Builder
	script.WriteString("export LC_ALL=C\n")
	for i, address := range addresses {
		host, port, _ := net.SplitHostPort(address)
		// Juju refuses a script that holds "juju-exec" or "juju-run" anywhere, as a host's name may.
		words := strings.ReplaceAll(shell.Command(host, port), "juju-", `juju''-`)
		fmt.Fprintf(&script, `{ said=$(timeout %d bash -c 'exec 3<>"/dev/tcp/$1/$2"' _ %s 2>&1); `,
			connectSeconds, words)
		fmt.Fprintf(&script, `echo "xrel %d $? ${said//$'\n'/ }"; } &`+"\n", i)
	}
	script.WriteString("wait\n")
	return script.String()
}

// agreedDial needs all nodes to agree on success or failure, since any may be the one that dials.
func agreedDial(outputs []string, index int) (state.Dial, error) {
	var dials []state.Dial
	for _, output := range outputs {
		dial, err := readDial(output, index)
		if err != nil {
			return state.Dial{}, err
		}
		dials = append(dials, dial)
	}
	best, worst := slices.MaxFunc(dials, probe.Compare), slices.MinFunc(dials, probe.Compare)
	if best.Stage == state.DialOK && worst.Stage != state.DialOK {
		return state.Dial{}, fmt.Errorf("some of its nodes connect and others do not (%s)", worst.Detail)
	}
	return best, nil
}

func readDial(output string, index int) (state.Dial, error) {
	_, line, found := strings.Cut("\n"+output, "\nxrel "+strconv.Itoa(index)+" ")
	if !found {
		return state.Dial{}, errors.New("the script printed no result")
	}
	line, _, _ = strings.Cut(line, "\n")
	status, said, _ := strings.Cut(line, " ")
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(said, phrase) })
	}
	switch {
	case status == "0":
		return state.Dial{Stage: state.DialOK, Detail: "accepts a connection"}, nil
	case status == "126" || status == "127":
		return state.Dial{}, &state.Fault{Kind: state.NotSupported, Message: "timeout or bash is missing there"}
	case status == "124" || says("timed out"):
		return state.Dial{Stage: state.DialSilent, Detail: "no answer"}, nil
	case says("not known", "name resolution", "No address associated", "does not resolve"):
		return state.Dial{Stage: state.DialNoName, Detail: "the name does not resolve"}, nil
	case says("refused"):
		return state.Dial{Stage: state.DialRefused, Detail: "connection refused"}, nil
	case says("No route", "unreachable"):
		return state.Dial{Stage: state.DialSilent, Detail: "no route to it"}, nil
	}
	return state.Dial{}, fmt.Errorf("the test ended with status %s: %s", status, said)
}

type runParams struct {
	Commands string        `json:"commands"`
	Timeout  time.Duration `json:"timeout"`
	Machines []string      `json:"machines,omitempty"`
	Units    []string      `json:"units,omitempty"`
}

type actionResult struct {
	failure
	Action struct {
		Tag string `json:"tag"`
	} `json:"action"`
	Status  string `json:"status"`
	Message string `json:"message"`
	Output  struct {
		Stdout string `json:"stdout,case:ignore"` // older agents write Stdout
	} `json:"output"`
}

// nodeStatus is the part of a controller model's status that says where the controller runs.
type nodeStatus struct {
	Machines map[text]struct {
		Jobs []string `json:"jobs"`
	} `json:"machines"`
	Applications map[text]struct {
		Units map[text]struct{} `json:"units"`
	} `json:"applications"`
}

// controllerNodes aims at the machines that run the controller, or on Kubernetes at the units that share its pods.
func (f nodeStatus) controllerNodes() (params runParams) {
	for id, machine := range f.Machines {
		if slices.Contains(machine.Jobs, "JobManageModel") {
			params.Machines = append(params.Machines, string(id))
		}
	}
	if len(params.Machines) == 0 {
		for name := range f.Applications["controller"].Units {
			params.Units = append(params.Units, string(name))
		}
	}
	slices.Sort(params.Machines)
	slices.Sort(params.Units)
	return params
}

// exec runs a script on each controller node, and gives the output of those that ran it: one at least.
func (m *Model) exec(ctx context.Context, script string) ([]string, error) {
	status, err := read[nodeStatus](ctx, m.conns, m.uuid, "Client", "FullStatus", everything)
	if err != nil {
		return nil, err
	}
	params := status.controllerNodes()
	if len(params.Machines)+len(params.Units) == 0 {
		return nil, &state.Fault{Kind: state.NotSupported, Message: "it has no machine or unit to run a command on"}
	}
	params.Commands, params.Timeout = script, execTimeout
	var enqueued struct {
		Actions []actionResult `json:"actions"`
	}
	run := change{model: m.uuid, facade: "Action", method: "Run", params: fixed(params)}
	if err := m.conns.send(ctx, run, &enqueued); err != nil {
		return nil, err
	}
	if len(enqueued.Actions) == 0 {
		return nil, errNoList("actions")
	}
	var waiting entities
	var outputs []string
	var failed error
	for _, action := range enqueued.Actions {
		failed = cmp.Or(failed, action.err())
		if action.Error == nil {
			waiting.Entities = append(waiting.Entities, entity{action.Action.Tag})
		}
	}
	for waited := time.Duration(0); len(waiting.Entities) > 0 && waited < execTimeout; waited += execPoll {
		if err := m.conns.pool.config.Clock.Sleep(ctx, execPoll); err != nil {
			return nil, err
		}
		reply, err := read[results[actionResult]](ctx, m.conns, m.uuid, "Action", "Actions", waiting)
		if err != nil {
			return nil, err
		} else if len(reply.Results) != len(waiting.Entities) {
			return nil, wrongCount(len(reply.Results), len(waiting.Entities))
		}
		var unfinished entities
		for i, action := range reply.Results {
			switch {
			case action.Error == nil && slices.Contains([]string{"pending", "running", "aborting"}, action.Status):
				unfinished.Entities = append(unfinished.Entities, waiting.Entities[i])
			case action.Output.Stdout != "":
				outputs = append(outputs, action.Output.Stdout)
			default:
				silent := fmt.Errorf("the command ended without output (%s)", cmp.Or(action.Message, action.Status))
				failed = cmp.Or(failed, action.err(), silent)
			}
		}
		waiting = unfinished
	}
	if len(outputs) == 0 {
		return nil, cmp.Or(failed, fmt.Errorf("no agent ran the command within %s", execTimeout))
	}
	return outputs, nil
}
