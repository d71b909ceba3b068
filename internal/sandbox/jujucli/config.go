package jujucli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/juju/gnuflag"
)

// settings is what a configuration command is asked: to show one key or all, or to set and reset some.
type settings struct {
	key    string
	values object
	reset  []string
}

func (s settings) changes() bool { return len(s.values) > 0 || len(s.reset) > 0 }

func parseSettings(args, reset []string) (settings, error) {
	asked := settings{values: object{}, reset: reset}
	for _, arg := range args {
		name, value, assigns := strings.Cut(arg, "=")
		_, repeated := asked.values[name]
		switch {
		case name == "":
			return asked, usagef(`expected "key=value", got %q`, arg)
		case !assigns && asked.key != "":
			return asked, usagef("cannot specify multiple keys to get")
		case !assigns:
			asked.key = name
		case repeated:
			return asked, usagef("key %q specified more than once", name)
		case slices.Contains(reset, name):
			return asked, usagef("cannot set and reset key %q simultaneously", name)
		default:
			asked.values[name] = value
		}
	}
	for _, key := range reset {
		if strings.Contains(key, "=") {
			return asked, usagef(`--reset accepts a comma delimited set of keys "a,b,c", received: %q`, key)
		}
	}
	if asked.key != "" && asked.changes() {
		return asked, usagef("cannot get a value and change values simultaneously")
	}
	return asked, nil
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
	reset := listFlag(flags, "reset")
	return func(ctx context.Context, s *session, args []string) error {
		asked, err := parseSettings(args, *reset)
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
		if !asked.changes() {
			config := object{}
			for name, entry := range got.Config {
				config[name] = entry.Value
			}
			return s.showSettings(config, asked.key)
		}
		for _, name := range slices.Sorted(maps.Keys(asked.values)) {
			if _, known := got.Config[name]; !known {
				s.infof("WARNING key %q is not defined in the current model configuration: possible misspelling", name)
			}
		}
		if len(asked.values) > 0 {
			err = api.call("ModelConfig", "ModelSet", object{"config": asked.values}, nil)
		}
		if err == nil && len(asked.reset) > 0 {
			err = api.call("ModelConfig", "ModelUnset", object{"keys": asked.reset}, nil)
		}
		return err
	}
}

func controllerConfig(ctx context.Context, s *session, args []string) error {
	asked, err := parseSettings(args, nil)
	if err != nil {
		return err
	}
	if asked.changes() {
		return s.onController(ctx, "Controller", "ConfigSet", object{"config": asked.values}, nil)
	}
	var got struct{ Config object }
	if err := s.onController(ctx, "Controller", "ControllerConfig", nil, &got); err != nil {
		return err
	}
	return s.showSettings(got.Config, asked.key)
}

func modelSecretBackend(ctx context.Context, s *session, args []string) error {
	api, err := s.modelAPI(ctx)
	if err != nil {
		return err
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
	allowlist, whitelist := flags.String("allowlist", "", ""), flags.String("whitelist", "", "")
	return func(ctx context.Context, s *session, args []string) error {
		cidrs, err := parseCIDRs(cmp.Or(*allowlist, *whitelist))
		key := map[string]string{"juju-application-offer": "saas-ingress-allow", "ssh": "ssh-allow"}[args[0]]
		switch {
		case err != nil:
			return err
		case *allowlist != "" && *whitelist != "":
			return usagef("cannot specify both whitelist and allowlist")
		case len(cidrs) == 0:
			return usagef("no allowlist subnets specified")
		case key == "":
			return usagef("service %q not supported", args[0])
		}
		model, err := s.chosenModel(ctx)
		if err != nil {
			return err
		}
		if model.onKubernetes() {
			return usagef(`Juju command "set-firewall-rule" not supported on container models`)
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

// modelDefaults sets what a model's keys are reset to, and what later models on the cloud start with.
func modelDefaults(flags *gnuflag.FlagSet) action {
	cloud, region, reset := flags.String("cloud", "", ""), flags.String("region", "", ""), listFlag(flags, "reset")
	return func(ctx context.Context, s *session, args []string) error {
		// Juju 2 has no flag for the cloud, and takes it as a first argument.
		changes := len(args) > 1 || len(args) == 1 && len(*reset) > 0
		if s.release.before(juju30) && changes && !strings.Contains(args[0], "=") {
			*cloud, *region, _ = strings.Cut(args[0], "/")
			args = args[1:]
		}
		if inCloud, name, both := strings.Cut(*region, "/"); both && *cloud != "" {
			return usagef("cannot specify cloud using both --cloud and --region flags")
		} else if both {
			*cloud, *region = inCloud, name
		}
		asked, err := parseSettings(args, *reset)
		if err != nil {
			return err
		}
		api, err := s.controllerAPI(ctx)
		if err != nil {
			return err
		}
		tag, err := chooseCloud(api, *cloud)
		if err != nil {
			return err
		}
		if !asked.changes() {
			return s.showDefaults(api, tag, asked.key)
		}
		if len(asked.values) > 0 {
			set := object{"cloud-tag": tag, "cloud-region": *region, "config": asked.values}
			err = api.call("ModelManager", "SetModelDefaults", object{"config": []object{set}}, nil)
		}
		if err == nil && len(asked.reset) > 0 {
			unset := object{"cloud-tag": tag, "cloud-region": *region, "keys": asked.reset}
			err = api.call("ModelManager", "UnsetModelDefaults", object{"keys": []object{unset}}, nil)
		}
		return err
	}
}

func (s *session) showDefaults(api *connection, cloudTag, key string) error {
	var got struct {
		Results []struct {
			Config map[string]struct{ Default, Controller any }
		}
	}
	if err := api.call("ModelManager", "ModelDefaultsForClouds", entities(cloudTag), &got); err != nil {
		return err
	}
	config := object{}
	for name, entry := range got.Results[0].Config {
		config[name] = cmp.Or(entry.Controller, entry.Default)
	}
	return s.showSettings(config, key)
}

// applicationConfig knows no key, since the sandbox's charms have no options.
func applicationConfig(flags *gnuflag.FlagSet) action {
	reset := listFlag(flags, "reset")
	return func(ctx context.Context, s *session, args []string) error {
		asked, err := parseSettings(args[1:], *reset)
		if err != nil {
			return err
		}
		if err := s.requireApplication(ctx, args[0]); err != nil {
			return err
		}
		if asked.key != "" || asked.changes() {
			return notSimulated("charm options")
		}
		return s.printYAML(object{"application": args[0], "settings": object{}})
	}
}
