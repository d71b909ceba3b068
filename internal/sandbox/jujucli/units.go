package jujucli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/juju/gnuflag"
)

func addUnit(flags *gnuflag.FlagSet) action {
	count := flags.Int("num-units", 1, "")
	flags.IntVar(count, "n", 1, "")
	return func(ctx context.Context, s *session, args []string) error {
		if *count < 1 {
			return usagef("--num-units must be a positive integer")
		}
		model, err := s.chosenModel(ctx)
		if err != nil {
			return err
		}
		if model.onKubernetes() {
			change := object{"application-tag": "application-" + args[0], "scale": 0, "scale-change": *count, "force": false}
			return s.onModel(ctx, "Application", "ScaleApplications", object{"applications": []object{change}}, nil)
		}
		params := object{"application": args[0], "num-units": *count, "placement": []object{}}
		return s.onModel(ctx, "Application", "AddUnits", params, nil)
	}
}

func resolved(flags *gnuflag.FlagSet) action {
	all, noRetry := flags.Bool("all", false, ""), flags.Bool("no-retry", false, "")
	return func(ctx context.Context, s *session, units []string) error {
		tags, err := unitTags(units)
		switch {
		case err != nil:
			return err
		case *all && len(units) > 0:
			return usagef("specifying unit names(s) with --all not supported")
		case !*all && len(units) == 0:
			return usagef("no unit specified")
		}
		params := object{"all": *all, "retry": !*noRetry, "tags": entities(tags...)}
		return s.onModel(ctx, "Application", "ResolveUnitErrors", params, nil)
	}
}

func refresh(ctx context.Context, s *session, args []string) error {
	if err := s.requireApplication(ctx, args[0]); err != nil {
		return err
	}
	return notSimulated("revisions of a charm")
}

// showUnit lists the units' relations. Unlike Juju's, it leaves out their data.
func showUnit(ctx context.Context, s *session, units []string) error {
	tags, err := unitTags(units)
	if err != nil {
		return err
	}
	var got struct {
		Results []struct {
			Result struct {
				Charm     string
				Relations []struct {
					ID         int `json:"relation-id" yaml:"relation-id"`
					Endpoint   string
					CrossModel bool `json:"cross-model" yaml:"cross-model,omitempty"`
				} `json:"relation-data" yaml:"relation-info,omitempty"`
			}
		}
	}
	if err := s.onModel(ctx, "Application", "UnitsInfo", entities(tags...), &got); err != nil {
		return err
	}
	shown := object{}
	for i, item := range got.Results {
		shown[units[i]] = item.Result
	}
	return s.printYAML(shown)
}

// debugLog prints the errors that the status shows, since the sandbox keeps no log.
// It is taken to be on a terminal, as a pasted fix is, and fails where Juju would never return.
func debugLog(flags *gnuflag.FlagSet) action {
	tail, noTail := flags.Bool("tail", false, ""), flags.Bool("no-tail", false, "")
	include := listFlag(flags, "i", "include")
	return func(ctx context.Context, s *session, _ []string) error {
		switch {
		case *tail && *noTail:
			return usagef("setting --tail and --no-tail not valid")
		case !*noTail:
			return errors.New("without --no-tail, Juju would follow the log for ever")
		}
		full, err := s.fullStatus(ctx)
		if err != nil {
			return err
		}
		included := func(name string) bool { return len(*include) == 0 || slices.Contains(*include, name) }
		log := func(status entityStatus, entity string, aliases ...string) {
			if status.Status == "error" && (included(entity) || slices.ContainsFunc(aliases, included)) {
				fmt.Fprintf(s.env.Stdout, "%s: ERROR %s\n", entity, status.Info)
			}
		}
		for _, application := range slices.Sorted(maps.Keys(full.Applications)) {
			units := full.Applications[application].Units
			for _, unit := range slices.Sorted(maps.Keys(units)) {
				log(units[unit].Workload, "unit-"+strings.ReplaceAll(unit, "/", "-"), unit, application)
			}
		}
		for _, saas := range slices.Sorted(maps.Keys(full.SAAS)) {
			log(full.SAAS[saas].Status, "controller-0")
		}
		for _, relation := range full.Relations {
			log(relation.Status, "controller-0")
		}
		return nil
	}
}
