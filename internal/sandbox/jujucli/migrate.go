package jujucli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/juju/gnuflag"
	"gopkg.in/yaml.v3"
)

// migrate starts a migration and, like Juju's, does not wait for it. It leaves the store's cache of models as it is.
func migrate(flags *gnuflag.FlagSet) action {
	dryRun := flags.Bool("dry-run", false, "")
	return func(ctx context.Context, s *session, args []string) error {
		s.modelFlag = args[0]
		if s.store.controllers[args[1]].OIDC {
			return errors.New("a JAAS takes a model only from its own plugin, with juju jaas migrate")
		}
		target, err := s.describeTarget(args[1])
		if err != nil {
			return err
		}
		model, err := s.chosenModel(ctx)
		if err != nil {
			return err
		}
		return s.initiateMigration(ctx, model.UUID, target, *dryRun)
	}
}

func (s *session) initiateMigration(ctx context.Context, uuid string, target object, dryRun bool) error {
	params := object{"specs": []object{{"model-tag": "model-" + uuid, "target-info": target}}}
	if dryRun {
		params["dry-run"] = true
	}
	var started struct {
		Results []struct {
			ID string `json:"migration-id"`
		}
	}
	if err := s.onController(ctx, "Controller", "InitiateMigration", params, &started); err != nil {
		return err
	}
	if id := started.Results[0].ID; id != "" {
		s.infof("Migration started with ID %q", id)
	} else {
		s.infof("Dry run successful: migration prechecks passed")
	}
	return nil
}

// jaasPlugin is the migrate command of JAAS's plugin. That takes no -c, and finds the model under the current controller.
func jaasPlugin(flags *gnuflag.FlagSet) action {
	backing, file := flags.String("backing-controller", "", ""), flags.String("user-mapping", "", "")
	return func(ctx context.Context, s *session, args []string) error {
		switch {
		case args[0] != "migrate":
			return notSimulated("juju jaas " + args[0])
		case len(args) < 3:
			return usagef("missing controller name and model target arguments")
		case *file == "":
			return usagef("missing user mapping file")
		}
		s.controllerFlag = s.store.current
		model, err := s.findModel(ctx, s.store.current, args[1])
		if err != nil {
			return err
		}
		target, err := s.describeTarget(args[2])
		if err != nil {
			return err
		}
		if target["token"], err = s.prepareMigration(ctx, args[2], model.UUID, *backing, *file); err != nil {
			return fmt.Errorf("failure preparing migration: %w", err)
		}
		target["skip-user-checks"] = true
		return s.initiateMigration(ctx, model.UUID, target, false)
	}
}

// prepareMigration tells a JAAS of the model and its users, and returns the token for the source controller.
func (s *session) prepareMigration(ctx context.Context, jaas, uuid, backing, mappingFile string) (string, error) {
	content, err := os.ReadFile(mappingFile)
	if err != nil {
		return "", err
	}
	var mapping map[string]string
	if err := yaml.Unmarshal(content, &mapping); err != nil {
		return "", err
	}
	api, err := s.connect(ctx, jaas, "")
	if err != nil {
		return "", err
	}
	var prepared struct{ Token string }
	params := object{"model-tag": "model-" + uuid, "backing-controller-name": backing, "user-mapping": mapping}
	err = api.call("JIMM", "PrepareModelMigration", params, &prepared)
	return prepared.Token, err
}

// describeTarget gives the source controller this client's addresses and account for the target.
func (s *session) describeTarget(name string) (object, error) {
	entry, known := s.store.controllers[name]
	account, loggedIn := s.store.accounts[name]
	switch {
	case !known:
		return nil, fmt.Errorf("controller %s not found", name)
	case !loggedIn:
		return nil, fmt.Errorf("%w to controller %s", errNotLoggedIn, name)
	}
	return object{
		"controller-tag": "controller-" + entry.UUID, "controller-alias": name, "addrs": entry.Endpoints,
		"ca-cert": entry.CACert, "auth-tag": "user-" + account.User, "password": account.Password,
	}, nil
}

// redirect is where a controller says that a model went.
type redirect struct {
	ControllerTag string `json:"controller-tag"`
}

// explainRedirect names the controller to which a model has migrated. Like Juju's client, it does not go there.
func (s *session) explainRedirect(err error) error {
	if refusal, ok := errors.AsType[*apiError](err); ok {
		for _, name := range slices.Sorted(maps.Keys(s.store.controllers)) {
			if "controller-"+s.store.controllers[name].UUID == refusal.Info.ControllerTag {
				return fmt.Errorf("the model has been migrated to controller %q: %w", name, err)
			}
		}
	}
	return err
}

// addCloud gives a controller a cloud, which the client is taken to know if another controller has it.
func addCloud(flags *gnuflag.FlagSet) action {
	force := flags.Bool("force", false, "")
	return func(ctx context.Context, s *session, args []string) error {
		return s.addCloud(ctx, args[0], *force)
	}
}

func addKubernetes(flags *gnuflag.FlagSet) action {
	onClient := flags.Bool("client", false, "")
	return func(ctx context.Context, s *session, args []string) error {
		switch {
		case args[0] == "microk8s":
			return fmt.Errorf("%q is the name of a built-in cloud", args[0])
		case *onClient:
			return notSimulated("the client's own list of clouds")
		}
		return s.addCloud(ctx, args[0], false)
	}
}

func (s *session) addCloud(ctx context.Context, name string, force bool) error {
	switch {
	case !validCloud.MatchString(name):
		return usagef("cloud name %q not valid", name)
	case s.controllerFlag == "":
		return errors.New("give --client or --controller: with neither, Juju stops to ask which is meant")
	}
	params := object{"name": name, "cloud": object{"type": ""}, "force": force}
	if err := s.onController(ctx, "Cloud", "AddCloud", params, nil); err != nil {
		return err
	}
	s.infof("Cloud %q added to controller %q.", name, s.controllerFlag)
	return nil
}
