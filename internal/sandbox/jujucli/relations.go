package jujucli

import (
	"cmp"
	"context"
	"net"
	"strconv"
	"strings"

	"github.com/juju/gnuflag"
)

func integrate(flags *gnuflag.FlagSet) action {
	via := flags.String("via", "", "")
	return func(ctx context.Context, s *session, args []string) error {
		cidrs, err := parseCIDRs(*via)
		if err != nil {
			return err
		}
		for _, cidr := range cidrs {
			if cidr == "0.0.0.0/0" {
				return usagef("CIDR %q not allowed", cidr)
			}
		}
		var remote *offerURL
		var endpoints []string
		for _, arg := range args {
			u, err := parseOfferURL(arg)
			switch {
			case err == nil && remote != nil:
				return usagef("providing more than one remote endpoints not supported")
			case err == nil:
				remote, arg = &u, u.name
			case !validEndpoint.MatchString(arg):
				return usagef("endpoint %q not valid", arg)
			}
			endpoints = append(endpoints, arg)
		}
		if remote == nil && len(cidrs) > 0 && s.release.before(juju30) {
			return usagef("the --via option can only be used when relating to offers in a different model")
		}
		api, err := s.modelAPI(ctx)
		if err != nil {
			return err
		}
		if remote != nil {
			if err := s.consumeOn(ctx, api, *remote); err != nil {
				return err
			}
		}
		return api.call("Application", "AddRelation", object{"endpoints": endpoints, "via-cidrs": cidrs}, nil)
	}
}

// consumeOn consumes an offer under its own name, even if it is consumed already.
// Whatever its help says, Juju passes on an endpoint in the URL, which the offering controller refuses.
func (s *session) consumeOn(ctx context.Context, api *connection, u offerURL) error {
	controller, err := s.controller()
	if err != nil {
		return err
	}
	u.controller = cmp.Or(u.controller, controller)
	arg, err := s.consumeArg(ctx, u, u.name)
	if err != nil {
		return err
	}
	// Unlike "juju consume", this names the offering controller for the other.
	if external, _ := arg["external-controller"].(object); external != nil {
		external["controller-alias"] = u.controller
	}
	return api.call("Application", "Consume", object{"args": []object{arg}}, nil)
}

func parseCIDRs(list string) ([]string, error) {
	if list == "" {
		return nil, nil
	}
	cidrs := strings.Split(strings.ReplaceAll(list, " ", ""), ",")
	for _, cidr := range cidrs {
		if _, _, err := net.ParseCIDR(cidr); err != nil {
			return nil, usageError{err}
		}
	}
	return cidrs, nil
}

func parseRelationID(arg string) (int, error) {
	id, err := strconv.Atoi(arg)
	if err != nil || id < 0 {
		return 0, usagef("relation ID %q not valid", arg)
	}
	return id, nil
}

func removeRelation(flags *gnuflag.FlagSet) action {
	force := flags.Bool("force", false, "")
	return func(ctx context.Context, s *session, args []string) error {
		params := object{"endpoints": args, "relation-id": 0, "force": *force}
		if len(args) == 1 {
			id, err := parseRelationID(args[0])
			if err != nil {
				return err
			}
			params = object{"relation-id": id, "force": *force}
		}
		return s.onModel(ctx, "Application", "DestroyRelation", params, nil)
	}
}

func suspendRelation(flags *gnuflag.FlagSet) action {
	message := flags.String("message", "", "")
	return func(ctx context.Context, s *session, args []string) error {
		return s.setSuspended(ctx, args, true, *message)
	}
}

func resumeRelation(ctx context.Context, s *session, args []string) error {
	return s.setSuspended(ctx, args, false, "")
}

func (s *session) setSuspended(ctx context.Context, ids []string, suspended bool, message string) error {
	var changes []object
	for _, arg := range ids {
		id, err := parseRelationID(arg)
		if err != nil {
			return err
		}
		changes = append(changes, object{"relation-id": id, "suspended": suspended, "message": message})
	}
	return s.onModel(ctx, "Application", "SetRelationsSuspended", object{"args": changes}, nil)
}
