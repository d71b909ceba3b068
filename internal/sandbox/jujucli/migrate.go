package jujucli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/juju/gnuflag"
)

// migrate starts a migration and, like Juju's, does not wait for it. It leaves the store's cache of models as it is.
func migrate(flags *gnuflag.FlagSet) action {
	dryRun := flags.Bool("dry-run", false, "")
	return func(ctx context.Context, s *session, args []string) error {
		s.modelFlag = args[0]
		target, err := s.describeTarget(args[1])
		if err != nil {
			return err
		}
		model, err := s.chosenModel(ctx)
		if err != nil {
			return err
		}
		params := object{"specs": []object{{"model-tag": "model-" + model.UUID, "target-info": target}}}
		if *dryRun {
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
	case entry.OIDC:
		return nil, errors.New("a JAAS takes a model only from its own plugin, with juju jaas migrate")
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
