package jujucli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/juju/gnuflag"
)

// taskPoll is the pause between two questions about a task that is still running.
const taskPoll = 50 * time.Millisecond

type targets struct{ machines, applications, units []string }

func (t targets) validate(all bool) error {
	named := len(t.machines)+len(t.applications)+len(t.units) > 0
	switch {
	case all && named:
		return usagef("You cannot specify --all and individual targets")
	case !all && !named:
		return usagef("You must specify a target, either through --all, --machine, --application or --unit")
	}
	validUnitOrLeader := func(name string) bool { return validUnit.MatchString(name) || validLeader.MatchString(name) }
	invalid := slices.Concat(
		slices.DeleteFunc(slices.Clone(t.machines), validMachine.MatchString),
		slices.DeleteFunc(slices.Clone(t.applications), validApplication.MatchString),
		slices.DeleteFunc(slices.Clone(t.units), validUnitOrLeader),
	)
	if len(invalid) > 0 {
		return usagef("The following exec targets are not valid: %q", invalid)
	}
	return nil
}

// script joins arguments as Juju does. A lone one is a whole script, and several are each a word.
func script(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`)
	words := slices.Clone(args)
	for i, word := range words {
		if strings.ContainsAny(word, " \t\n\"$\\") {
			words[i] = `"` + escape.Replace(word) + `"`
		}
	}
	return strings.Join(words, " ")
}

func execute(flags *gnuflag.FlagSet) action {
	all, machines := flags.Bool("all", false, ""), listFlag(flags, "machine")
	applications, units := listFlag(flags, "a", "app", "application"), listFlag(flags, "u", "unit")
	wait := flags.Duration("wait", 5*time.Minute, "")
	flags.DurationVar(wait, "timeout", *wait, "")
	return func(ctx context.Context, s *session, args []string) error {
		on := targets{*machines, *applications, *units}
		if err := on.validate(*all); err != nil {
			return err
		}
		if *all {
			full, err := s.fullStatus(ctx)
			if err != nil {
				return err
			}
			on.machines = slices.Sorted(maps.Keys(full.Machines))
		}
		api, err := s.modelAPI(ctx)
		if err != nil {
			return err
		}
		var enqueued struct {
			Actions []struct {
				Action struct{ Tag, Receiver string }
				Error  *apiError
			}
		}
		params := object{
			"commands": script(args), "timeout": *wait,
			"machines": on.machines, "applications": on.applications, "units": on.units,
		}
		if err := api.call("Action", "Run", params, &enqueued); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, *wait)
		defer cancel()
		var errs []error
		for _, item := range enqueued.Actions {
			if item.Error != nil {
				errs = append(errs, item.Error)
			} else if err := s.awaitTask(ctx, api, item.Action.Tag); err != nil {
				errs = append(errs, fmt.Errorf("the task on %s failed: %w", item.Action.Receiver, err))
			}
		}
		return errors.Join(errs...)
	}
}

// awaitTask prints a task's output once it has ended.
func (s *session) awaitTask(ctx context.Context, api *connection, tag string) error {
	for {
		var got struct {
			Results []struct {
				Status, Message string
				Output          struct {
					Stdout, Stderr string
					ReturnCode     int `json:"return-code"`
					// Code is what Juju 2 gives in place of ReturnCode.
					Code string
				}
			}
		}
		if err := api.call("Action", "Actions", entities(tag), &got); err != nil {
			return err
		}
		switch task := got.Results[0]; task.Status {
		case "pending", "running":
		case "completed":
			fmt.Fprint(s.env.Stdout, task.Output.Stdout)
			fmt.Fprint(s.env.Stderr, task.Output.Stderr)
			if code := cmp.Or(task.Output.Code, strconv.Itoa(task.Output.ReturnCode)); code != "0" {
				return fmt.Errorf("exit status %s", code)
			}
			return nil
		default:
			return errors.New(cmp.Or(task.Message, task.Status))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(taskPoll):
		}
	}
}
