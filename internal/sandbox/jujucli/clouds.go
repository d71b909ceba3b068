package jujucli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/juju/gnuflag"
	"gopkg.in/yaml.v3"
)

// chooseCloud gives the tag of the named cloud, or of the only one that the user's models are on.
func chooseCloud(api *connection, name string) (string, error) {
	if name != "" {
		return "cloud-" + name, api.call("Cloud", "Cloud", entities("cloud-"+name), nil)
	}
	var listed struct {
		Results []struct {
			Result struct {
				Cloud string `json:"cloud-tag"`
			}
		}
	}
	if err := api.call("ModelManager", "ListModelSummaries", object{"user-tag": api.identity}, &listed); err != nil {
		return "", err
	}
	inUse := map[string]bool{}
	for _, model := range listed.Results {
		inUse[strings.TrimPrefix(model.Result.Cloud, "cloud-")] = true
	}
	names := slices.Sorted(maps.Keys(inUse))
	if len(names) != 1 {
		return "", fmt.Errorf("no cloud was specified; name one of these: %s", strings.Join(names, ","))
	}
	return "cloud-" + names[0], nil
}

func readYAMLFile(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// The parser's own message would quote the file, tokens and all.
	if yaml.Unmarshal(data, into) != nil {
		return fmt.Errorf("cannot parse %s", path)
	}
	return nil
}

// updateCloud is update-cloud or update-k8s.
func updateCloud(flags *gnuflag.FlagSet) action {
	path, onClient := flags.String("f", "", ""), flags.Bool("client", false, "")
	return func(ctx context.Context, s *session, args []string) error {
		name := args[0]
		switch {
		case !validCloud.MatchString(name):
			return usagef("cloud name %q not valid", name)
		case name == "microk8s" && *path != "":
			return fmt.Errorf("%q is a built-in cloud and does not support specifying a cloud YAML file", name)
		case s.controllerFlag == "" && !*onClient:
			return errors.New("give --client or --controller: with neither, Juju stops to ask which is meant")
		case *onClient || *path == "":
			return notSimulated("the client's own list of clouds")
		}
		var file struct {
			Clouds map[string]struct{ Type, Endpoint string }
		}
		if err := readYAMLFile(*path, &file); err != nil {
			return fmt.Errorf("could not read cloud definition from provided file: %w", err)
		}
		cloud, found := file.Clouds[name]
		if !found {
			return fmt.Errorf("cloud %q not found in file %q", name, *path)
		}
		update := object{"name": name, "cloud": object{"type": cloud.Type, "endpoint": cloud.Endpoint}}
		if err := s.onController(ctx, "Cloud", "UpdateCloud", object{"clouds": []object{update}}, nil); err != nil {
			return err
		}
		s.infof("Cloud %q updated on controller %q.", name, s.controllerFlag)
		return nil
	}
}

func addSecretBackend(flags *gnuflag.FlagSet) action {
	path := flags.String("config", "", "")
	return func(ctx context.Context, s *session, args []string) error {
		asked, err := parseSettings(args[2:], nil)
		switch {
		case err != nil:
			return err
		case asked.key != "":
			return usagef("key value %q not valid", asked.key)
		case !asked.changes() && *path == "":
			return usagef("must specify a config file or key values")
		}
		config := object{}
		if *path != "" {
			if err := readYAMLFile(*path, &config); err != nil {
				return err
			}
		}
		maps.Copy(config, asked.values)
		backend := object{"name": args[0], "backend-type": args[1], "config": config}
		return s.onController(ctx, "SecretBackends", "AddSecretBackends", object{"args": []object{backend}}, nil)
	}
}

func secretBackends(ctx context.Context, s *session, _ []string) error {
	var listed struct {
		Results []struct {
			Result struct {
				Name string
				Type string `json:"backend-type"`
			}
			Status, Message string
		}
	}
	if err := s.onController(ctx, "SecretBackends", "ListSecretBackends", object{"reveal": false}, &listed); err != nil {
		return err
	}
	t := table{header: "Name\tType\tMessage"}
	for _, backend := range listed.Results {
		if backend.Status != "active" {
			backend.Message = backend.Status + ": " + backend.Message
		}
		t.add(backend.Result.Name, backend.Result.Type, backend.Message)
	}
	return printTables(s.env.Stdout, t)
}
