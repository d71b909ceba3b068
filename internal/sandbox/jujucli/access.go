package jujucli

import (
	"cmp"
	"context"
	"slices"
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

// modifyAccess is grant or revoke, on offers, on models or, with neither, on
// the controller.
func modifyAccess(verb string) action {
	return func(ctx context.Context, s *session, args []string) error {
		user, access, targets := args[0], args[1], args[2:]
		var urls []offerURL
		for _, target := range targets {
			if u, err := parseOfferURL(target); err == nil {
				urls = append(urls, u)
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
