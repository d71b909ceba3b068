package main

// Each file in testdata/script/*/ tells one operator's story. Beside
// testscript's own commands (stdout, stderr, cmp, grep, cp, exists) it has:
//
//	sandbox FILE            start the scenario in FILE, in place of any earlier one
//	xrel ARGS...            run juju-xrel, and require exit 0
//	juju ARGS...            run the stand-in juju, and require exit 0
//	exits N xrel|juju ...   require exit N
//	input FILE              the next xrel's standard input
//	terminal WIDTH [ANSWER] the next xrel has a terminal, on which ANSWER is typed
//	setenv NAME VALUE       in the environment of xrel and juju
//	use-environment CONTROLLER SUFFIX   put its login in the variables with that suffix
//	paste [REGEXP]          run the juju and repair commands in the last xrel's output, or those that match
//	changes [N]             print the changing calls since the last "changes", and require N of them
//	calls                   print every call since the last "changes"
//	dialled                 print the addresses that the laptop has dialled
//	undated                 print the last xrel's output without the date of its snapshot
//	state                   print what the controllers truly hold
//	advance DURATION        let time pass
//	refuse FACADE.METHOD CODE MESSAGE   answer the next such call with an error
//	down|up CONTROLLER, cut|mend FROM TO, remake-model MODEL, remake-offer OFFER,
//	fail-hook APPLICATION HOOK, mend-hook APPLICATION    see docs/reference/sandbox.md
//
// Every run is also held to these: it shows and writes no secret, leaves the
// client store alone, overlaps no two AddRelation calls in a model, and makes
// only calls that fit Juju's schemas. UPDATE_SCRIPTS=1 rewrites what cmp compares.

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/schema/schematest"
)

func TestScripts(t *testing.T) {
	dirs, err := filepath.Glob("../../testdata/script/*")
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	schemas := schematest.Dir(t)
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:           dir,
				Cmds:          scriptCommands(),
				UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
				Setup: func(env *testscript.Env) error {
					s := &story{schemas: schemas, dir: env.WorkDir, given: filesUnder(env.WorkDir)}
					env.Values[storyKey{}] = s
					env.Defer(func() {
						if s.rig != nil {
							s.Close()
						}
					})
					return nil
				},
			})
		})
	}
}

type storyKey struct{}

// story is the state of one script.
type story struct {
	*rig
	schemas, dir string
	next         []func(*system) // adjustments for the next run
	last         result
	// given holds the script's own files, which may name a secret: a scenario sets them.
	given map[string]string
}

func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	const many = -1
	type do = func(*story, *testscript.TestScript, []string)
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	add := func(name string, arguments int, command do) {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			s := ts.Value(storyKey{}).(*story)
			switch {
			case negated:
				ts.Fatalf("%s cannot be negated: name the code with exits", name)
			case arguments != many && len(args) != arguments:
				ts.Fatalf("%s takes %d arguments", name, arguments)
			case s.rig == nil && name != "sandbox":
				ts.Fatalf("start a sandbox first")
			}
			command(s, ts, args)
		}
	}
	act := func(name string, arguments int, command func(*story, []string) error) {
		add(name, arguments, func(s *story, ts *testscript.TestScript, args []string) { ts.Check(command(s, args)) })
	}
	stage := func(name string, arguments int, command func(*story, []string)) {
		add(name, arguments, func(s *story, _ *testscript.TestScript, args []string) { command(s, args) })
	}
	add("sandbox", 1, (*story).start)
	add("xrel", many, func(s *story, ts *testscript.TestScript, args []string) { s.command(ts, "0", "xrel", args) })
	add("juju", many, func(s *story, ts *testscript.TestScript, args []string) { s.command(ts, "0", "juju", args) })
	add("exits", many, func(s *story, ts *testscript.TestScript, args []string) { s.command(ts, args[0], args[1], args[2:]) })
	add("input", 1, func(s *story, ts *testscript.TestScript, args []string) {
		text := ts.ReadFile(args[0])
		s.next = append(s.next, func(sys *system) { sys.stdin = strings.NewReader(text) })
	})
	act("terminal", many, (*story).terminal)
	stage("setenv", 2, func(s *story, args []string) { s.env[args[0]] = args[1] })
	stage("use-environment", 2, func(s *story, args []string) { s.useEnvironment(args[0], args[1]) })
	add("paste", many, (*story).paste)
	add("changes", many, (*story).countChanges)
	add("calls", 0, func(s *story, ts *testscript.TestScript, _ []string) { printCalls(ts, s.Calls()) })
	add("dialled", 0, func(s *story, ts *testscript.TestScript, _ []string) {
		fmt.Fprintln(ts.Stdout(), strings.Join(s.Dialled(), "\n"))
	})
	add("undated", 0, func(s *story, ts *testscript.TestScript, _ []string) { fmt.Fprint(ts.Stdout(), undated(s.last.stdout)) })
	add("state", 0, func(s *story, ts *testscript.TestScript, _ []string) { fmt.Fprint(ts.Stdout(), s.State()) })
	act("advance", 1, func(s *story, args []string) error {
		d, err := time.ParseDuration(args[0])
		if err != nil {
			return err
		}
		return s.clock.Sleep(context.Background(), d)
	})
	stage("refuse", 3, (*story).refuse)
	stage("down", 1, func(s *story, args []string) { s.SetDown(args[0], true) })
	stage("up", 1, func(s *story, args []string) { s.SetDown(args[0], false) })
	stage("cut", 2, func(s *story, args []string) { s.Cut(args[0], args[1]) })
	stage("mend", 2, func(s *story, args []string) { s.Mend(args[0], args[1]) })
	stage("remake-model", 1, func(s *story, args []string) { s.RemakeModel(args[0]) })
	stage("remake-offer", 1, func(s *story, args []string) { s.RemakeOffer(args[0]) })
	stage("fail-hook", 2, func(s *story, args []string) { s.FailHook(args[0], args[1]) })
	stage("mend-hook", 1, func(s *story, args []string) { s.MendHook(args[0]) })
	return commands
}

func (s *story) start(ts *testscript.TestScript, args []string) {
	scenario, err := sandbox.ParseScenario([]byte(ts.ReadFile(args[0])))
	ts.Check(err)
	if s.rig != nil {
		s.Close()
	}
	s.rig, err = startRig(scenario, s.dir, s.schemas)
	ts.Check(err)
}

func (s *story) command(ts *testscript.TestScript, want, program string, args []string) {
	var got result
	var err error
	switch program {
	case "juju":
		got = s.juju(context.Background(), args...)
	case "xrel":
		got, err = s.run(context.Background(), func(sys *system) {
			for _, adjust := range s.next {
				adjust(sys)
			}
		}, args...)
		s.next, s.last = nil, got
	default:
		ts.Fatalf("exits runs xrel or juju, not %q", program)
	}
	fmt.Fprint(ts.Stdout(), got.stdout)
	fmt.Fprint(ts.Stderr(), got.stderr)
	ts.Check(err)
	if strconv.Itoa(int(got.code)) != want {
		ts.Fatalf("exit %d, not %s", got.code, want)
	}
	if violations := s.Violations(); len(violations) > 0 {
		ts.Fatalf("calls that do not fit Juju's schemas: %v", violations)
	}
	for controller, stats := range s.Stats() {
		if stats.Overlapped {
			ts.Fatalf("two AddRelation calls overlapped in a model of %s", controller)
		}
	}
	for path, content := range filesUnder(s.dir) {
		if !strings.Contains(path, ".juju") && content != s.given[path] && s.leak(content) != nil {
			ts.Fatalf("%s holds a secret", path)
		}
	}
}

func (s *story) terminal(args []string) error {
	width, err := strconv.Atoi(args[0])
	s.next = append(s.next, func(sys *system) {
		sys.interactive, sys.outWidth, sys.errWidth = true, width, width
		if len(args) > 1 {
			sys.stdin = strings.NewReader(args[1] + "\n")
		}
	})
	return err
}

var (
	jujuCommand = regexp.MustCompile(`(?m)^\s*(juju|juju-xrel) (.*)$`)
	shellWord   = regexp.MustCompile(`'[^']*'|\S+`)
)

// paste does what an operator does with a fix.
func (s *story) paste(ts *testscript.TestScript, args []string) {
	wanted, err := regexp.Compile(strings.Join(args, " "))
	ts.Check(err)
	pasted := 0
	for _, match := range jujuCommand.FindAllStringSubmatch(s.last.stdout, -1) {
		if wanted.MatchString(match[0]) && (match[1] == "juju" || strings.HasPrefix(match[2], "repair ")) {
			words := shellWord.FindAllString(match[2], -1)
			for i, word := range words {
				words[i] = strings.Trim(word, "'")
			}
			ts.Logf("> %s %s", match[1], match[2])
			if match[1] != "juju" {
				s.next = append(s.next, answeringYes)
			}
			s.command(ts, "0", strings.TrimPrefix(match[1], "juju-"), words)
			pasted++
		}
	}
	if pasted == 0 {
		ts.Fatalf("the output has no such juju command")
	}
}

func (s *story) countChanges(ts *testscript.TestScript, args []string) {
	changes := s.changes()
	s.ResetCalls()
	printCalls(ts, changes)
	if len(args) > 0 && strconv.Itoa(len(changes)) != args[0] {
		ts.Fatalf("%d changing calls, not %s", len(changes), args[0])
	}
}

func printCalls(ts *testscript.TestScript, calls []sandbox.Call) {
	out := ts.Stdout()
	for _, call := range calls {
		fmt.Fprintf(out, "%s %s.%s\n", call.Controller, call.Facade, call.Method)
	}
}

func (s *story) refuse(args []string) {
	var used atomic.Bool
	s.Intercept(func(call sandbox.Call) sandbox.Fault {
		if call.Name() == args[0] && used.CompareAndSwap(false, true) {
			return sandbox.CallError(args[1], args[2])
		}
		return sandbox.Fault{}
	})
}
