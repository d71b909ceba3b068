package jujucli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/juju/gnuflag"
)

func addUser(ctx context.Context, s *session, args []string) error {
	if !validUser.MatchString(args[0]) {
		return usagef("invalid user name %q", args[0])
	}
	user := object{"username": args[0], "display-name": optional(args, 1)}
	if err := s.onController(ctx, "UserManager", "AddUser", object{"users": []object{user}}, nil); err != nil {
		return err
	}
	s.infof("User %q added", args[0])
	return nil
}

// switchUser is enable-user or disable-user.
func switchUser(method, outcome string) action {
	return func(ctx context.Context, s *session, args []string) error {
		if !validUser.MatchString(args[0]) {
			return fmt.Errorf("%q is not a valid username", args[0])
		}
		if err := s.onController(ctx, "UserManager", method, entities("user-"+args[0]), nil); err != nil {
			return err
		}
		s.infof("User %q %s", args[0], outcome)
		return nil
	}
}

func showUser(ctx context.Context, s *session, args []string) error {
	controller, err := s.controller()
	if err != nil {
		return err
	}
	var got struct {
		Results []struct {
			Result struct {
				Username string `yaml:"user-name"`
				Access   string
				Disabled bool `yaml:",omitempty"`
			}
		}
	}
	params := entities("user-" + cmp.Or(optional(args, 0), s.store.user(controller)))
	params["include-disabled"] = true
	if err := s.onController(ctx, "UserManager", "UserInfo", params, &got); err != nil {
		return err
	}
	return s.printYAML(got.Results[0].Result)
}

// login verifies a login that still holds. Like Juju's, it makes that controller the current one.
func login(flags *gnuflag.FlagSet) action {
	user := flags.String("user", "", "")
	flags.StringVar(user, "u", "", "")
	return func(ctx context.Context, s *session, args []string) error {
		if len(args) > 0 {
			return notSimulated("public controllers")
		}
		controller, err := s.controller()
		if err != nil {
			return err
		}
		if *user != "" && *user != s.store.user(controller) {
			return notSimulated("logging in as another user")
		}
		_, err = s.connect(ctx, controller, "")
		if errors.Is(err, errNotLoggedIn) || errors.Is(err, errLoginExpired) || errors.As(err, new(*apiError)) {
			return notSimulated("asking for a password")
		} else if err != nil {
			return err
		}
		s.infof("Welcome, %s. You are now logged into %q.", s.store.user(controller), controller)
		return s.store.set("controllers.yaml", controller, "current-controller")
	}
}

// modifyCloudAccess is grant-cloud or revoke-cloud.
func modifyCloudAccess(verb string) action {
	return func(ctx context.Context, s *session, args []string) error {
		user, access := args[0], args[1]
		if access != "add-model" && access != "admin" {
			return usagef("%q cloud access not valid", access)
		}
		var changes []object
		for _, cloud := range args[2:] {
			if !validCloud.MatchString(cloud) {
				return usagef("cloud name %q not valid", cloud)
			}
			changes = append(changes, object{
				"user-tag": "user-" + user, "cloud-tag": "cloud-" + cloud, "action": verb, "access": access,
			})
		}
		return s.onController(ctx, "Cloud", "ModifyCloudAccess", object{"changes": changes}, nil)
	}
}

// modifyAccess is grant or revoke, on offers, on models or, with neither, on
// the controller.
func modifyAccess(verb string) action {
	return func(ctx context.Context, s *session, args []string) error {
		user, access, targets := args[0], args[1], args[2:]
		var urls []offerURL
		for _, target := range targets {
			if u, err := parseOfferURL(target); err == nil {
				urls = append(urls, u)
			} else if name := target[strings.Index(target, "/")+1:]; !validModel.MatchString(name) {
				return usagef("model name %q not valid", name)
			}
		}
		kind, levels := "model", []string{"read", "write", "admin"}
		if len(targets) == 0 {
			kind, levels = "controller", []string{"login", "superuser"}
		} else if len(urls) > 0 {
			kind, levels = "offer", []string{"read", "consume", "admin"}
		}
		switch {
		case !validUser.MatchString(user):
			return usagef("invalid username: %q", user)
		case len(urls) > 0 && len(urls) < len(targets):
			return usagef("either specify model names or offer URLs but not both")
		case !slices.Contains(levels, access):
			return usagef("%q %s access not valid", access, kind)
		}
		// The controller that a URL names is ignored, as it is by Juju.
		controller, err := s.controller()
		if err != nil {
			return err
		}
		var changes []object
		change := func() object {
			changes = append(changes, object{"user-tag": "user-" + user, "action": verb, "access": access})
			return changes[len(changes)-1]
		}
		var facade, method string
		switch kind {
		case "controller":
			facade, method = "Controller", "ModifyControllerAccess"
			change()
		case "offer":
			facade, method = "ApplicationOffers", "ModifyOfferAccess"
			for _, u := range urls {
				u.owner = cmp.Or(u.owner, s.store.user(controller))
				change()["offer-url"] = u.local()
			}
		default:
			facade, method = "ModelManager", "ModifyModelAccess"
			for _, target := range targets {
				model, err := s.store.qualify(controller, target)
				if err != nil {
					return err
				}
				uuid, err := s.modelUUID(ctx, controller, model)
				if err != nil {
					return err
				}
				change()["model-tag"] = "model-" + uuid
			}
		}
		return s.onController(ctx, facade, method, object{"changes": changes}, nil)
	}
}
