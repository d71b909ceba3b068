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

// parseSettings takes either one key to show or key=value pairs to set.
func parseSettings(args []string) (key string, values object, err error) {
	if len(args) == 1 && !strings.Contains(args[0], "=") {
		return args[0], nil, nil
	}
	values = object{}
	for _, arg := range args {
		name, value, ok := strings.Cut(arg, "=")
		if !ok || name == "" {
			return "", nil, usagef(`expected "key=value", got %q`, arg)
		}
		values[name] = value
	}
	return "", values, nil
}

func (s *session) showSettings(config object, key string) error {
	if key != "" {
		value, ok := config[key]
		if !ok {
			return fmt.Errorf("key %q not found", key)
		}
		fmt.Fprintln(s.env.Stdout, value)
		return nil
	}
	t := table{header: "Attribute\tValue"}
	for _, name := range slices.Sorted(maps.Keys(config)) {
		value, _, _ := strings.Cut(fmt.Sprint(config[name]), "\n")
		t.add(name, value)
	}
	return printTables(s.env.Stdout, t)
}

func modelConfig(flags *gnuflag.FlagSet) action {
	reset := flags.String("reset", "", "")
	return func(ctx context.Context, s *session, args []string) error {
		key, values, err := parseSettings(args)
		if err != nil {
			return err
		}
		api, err := s.modelAPI(ctx)
		if err != nil {
			return err
		}
		var got struct {
			Config map[string]struct{ Value any }
		}
		if err := api.call("ModelConfig", "ModelGet", nil, &got); err != nil {
			return err
		}
		if len(values) == 0 && *reset == "" {
			config := object{}
			for name, entry := range got.Config {
				config[name] = entry.Value
			}
			return s.showSettings(config, key)
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if _, known := got.Config[name]; !known {
				s.infof("WARNING key %q is not defined in the current model configuration: possible misspelling", name)
			}
		}
		if len(values) > 0 {
			err = api.call("ModelConfig", "ModelSet", object{"config": values}, nil)
		}
		if err == nil && *reset != "" {
			err = api.call("ModelConfig", "ModelUnset", object{"keys": strings.Split(*reset, ",")}, nil)
		}
		return err
	}
}

func controllerConfig(ctx context.Context, s *session, args []string) error {
	key, values, err := parseSettings(args)
	if err != nil {
		return err
	}
	if len(values) > 0 {
		return s.onController(ctx, "Controller", "ConfigSet", object{"config": values}, nil)
	}
	var got struct{ Config object }
	if err := s.onController(ctx, "Controller", "ControllerConfig", nil, &got); err != nil {
		return err
	}
	return s.showSettings(got.Config, key)
}

func modelSecretBackend(ctx context.Context, s *session, args []string) error {
	api, err := s.modelAPI(ctx)
	if err != nil {
		return err
	}
	if api.facades["ModelConfig"] < 4 {
		return errors.New(`this controller does not support "model-secret-backend"; use "model-config"`)
	}
	if len(args) == 1 {
		return api.call("ModelConfig", "SetModelSecretBackend", object{"secret-backend-name": args[0]}, nil)
	}
	var got struct{ Result string }
	if err := api.call("ModelConfig", "GetModelSecretBackend", nil, &got); err != nil {
		return err
	}
	fmt.Fprintln(s.env.Stdout, got.Result)
	return nil
}

// setFirewallRule sets what became the saas-ingress-allow key in Juju 3.2.
func setFirewallRule(flags *gnuflag.FlagSet) action {
	list := flags.String("allowlist", "", "")
	flags.StringVar(list, "whitelist", "", "")
	return func(ctx context.Context, s *session, args []string) error {
		cidrs, err := parseCIDRs(*list)
		key := map[string]string{"juju-application-offer": "saas-ingress-allow", "ssh": "ssh-allow"}[args[0]]
		switch {
		case err != nil:
			return err
		case len(cidrs) == 0:
			return usagef("no allowlist subnets specified")
		case key == "":
			return fmt.Errorf("service %q not supported", args[0])
		}
		api, err := s.modelAPI(ctx)
		if err != nil {
			return err
		}
		if api.facades["FirewallRules"] == 0 {
			return api.call("ModelConfig", "ModelSet", object{"config": object{key: strings.Join(cidrs, ",")}}, nil)
		}
		return api.call("FirewallRules", "SetFirewallRules", object{"args": []object{{"known-service": args[0], "whitelist-cidrs": cidrs}}}, nil)
	}
}

// switchBlock is disable-command or enable-command.
func switchBlock(method string) action {
	return func(ctx context.Context, s *session, args []string) error {
		block := map[string]string{"all": "BlockChange", "remove-object": "BlockRemove", "destroy-model": "BlockDestroy"}[args[0]]
		if block == "" {
			return usagef("bad command set, valid options: all, destroy-model, remove-object")
		}
		return s.onModel(ctx, "Block", method, object{"type": block, "message": strings.Join(args[1:], " ")}, nil)
	}
}
