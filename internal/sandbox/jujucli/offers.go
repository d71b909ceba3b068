package jujucli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/juju/gnuflag"
)

func offer(ctx context.Context, s *session, args []string) error {
	controller, err := s.controller()
	if err != nil {
		return err
	}
	// Juju splits at the first dot, even one in the owner's name.
	model, spec, ok := strings.Cut(args[0], ".")
	if !ok {
		model, spec = "", model
	}
	if model, err = s.store.qualify(controller, model); err != nil {
		return err
	}
	application, list, _ := strings.Cut(spec, ":")
	switch _, name, _ := strings.Cut(model, "/"); {
	case list == "":
		return errors.New(`endpoints must conform to format "<application-name>:<endpoint-name>[,...]"`)
	case !validModel.MatchString(name):
		return fmt.Errorf("model name %q not valid", name)
	case !validApplication.MatchString(application):
		return fmt.Errorf("application name %q not valid", application)
	}
	uuid, err := s.modelUUID(ctx, controller, model)
	if err != nil {
		return err
	}
	endpoints := object{}
	for endpoint := range strings.SplitSeq(list, ",") {
		endpoints[endpoint] = endpoint
	}
	name := cmp.Or(optional(args, 1), application)
	err = s.onController(ctx, "ApplicationOffers", "Offer", object{"Offers": []object{{
		"model-tag": "model-" + uuid, "offer-name": name, "application-name": application,
		"application-description": "", "endpoints": endpoints, "owner-tag": "user-" + s.store.user(controller),
	}}}, nil)
	if err == nil {
		s.infof("Application %q endpoints [%s] available at %q", application, strings.ReplaceAll(list, ",", ", "), model+"."+name)
	}
	return err
}

func optional(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

func removeOffer(flags *gnuflag.FlagSet) action {
	force := flags.Bool("force", false, "")
	yes := flags.Bool("yes", false, "")
	flags.BoolVar(yes, "y", false, "")
	return func(ctx context.Context, s *session, args []string) error {
		controller, err := s.controller()
		if err != nil {
			return err
		}
		var source string
		var urls []string
		for _, arg := range args {
			if validApplication.MatchString(arg) {
				model, err := s.store.qualify(controller, "")
				if err != nil {
					return err
				}
				arg = model + "." + arg
			}
			u, err := parseOfferURL(arg)
			switch source = cmp.Or(source, u.controller); {
			case err != nil:
				return err
			case u.endpoint != "":
				return fmt.Errorf("offer %q contains an endpoint; only specify the offer name itself", arg)
			case u.controller != source:
				return errors.New("all offer URLs must use the same controller")
			}
			urls = append(urls, u.local())
		}
		if *force && !*yes && !s.confirm("WARNING! This command will remove offers: "+strings.Join(args, ", ")+"\nThis includes all relations to those offers.") {
			return errors.New("offer removal: aborted")
		}
		s.controllerFlag = cmp.Or(source, controller)
		return s.onController(ctx, "ApplicationOffers", "DestroyOffers", object{"offer-urls": urls, "force": *force}, nil)
	}
}

func (s *session) confirm(warning string) bool {
	fmt.Fprint(s.env.Stderr, warning, "\nContinue [y/N]? ")
	var answer string
	if s.env.Stdin != nil {
		_, _ = fmt.Fscanln(s.env.Stdin, &answer) // No answer is a no.
	}
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

func consume(ctx context.Context, s *session, args []string) error {
	alias := optional(args, 1)
	if alias != "" && !validApplication.MatchString(alias) {
		return usagef("invalid application name %q", alias)
	}
	controller, err := s.controller()
	if err != nil {
		return err
	}
	u, err := parseOfferURL(args[0])
	if err != nil {
		return err
	}
	if u.endpoint != "" {
		return fmt.Errorf("saas offer %q shouldn't include endpoint", args[0])
	}
	// Whatever its help says, Juju takes the user of the consuming controller.
	u.owner = cmp.Or(u.owner, s.store.user(controller))
	u.controller = cmp.Or(u.controller, controller)
	arg, err := s.consumeArg(ctx, u, alias)
	if err != nil {
		return err
	}
	if err := s.onModel(ctx, "Application", "Consume", object{"args": []object{arg}}, nil); err != nil {
		return fmt.Errorf("could not consume %s: %w", u.local(), err)
	}
	s.infof("Added %s:%s as %s", u.controller, u.local(), cmp.Or(alias, u.name))
	return nil
}

// consumeArg asks the offering controller, over a connection of its own, for
// what Application.Consume needs.
func (s *session) consumeArg(ctx context.Context, u offerURL, alias string) (object, error) {
	api, err := s.connect(ctx, u.controller, "")
	if err != nil {
		return nil, err
	}
	var details struct {
		Results []struct {
			Offer, Macaroon object
			Controller      object `json:"external-controller"`
		}
	}
	urls := object{"offer-urls": []string{u.local()}, "bakery-version": 3}
	if err := api.call("ApplicationOffers", "GetConsumeDetails", object{"offer-urls": urls}, &details); err != nil {
		return nil, err
	}
	if len(details.Results) != 1 || details.Results[0].Offer == nil {
		return nil, fmt.Errorf("cannot read the details of offer %s", u.local())
	}
	d := details.Results[0]
	arg := d.Offer
	// Only older controllers send these, and newer ones have no such fields.
	delete(arg, "spaces")
	delete(arg, "bindings")
	arg["offer-url"] = fmt.Sprintf("%s:%s", u.controller, arg["offer-url"])
	arg["macaroon"], arg["external-controller"], arg["application-alias"] = d.Macaroon, d.Controller, alias
	return arg, nil
}

func removeSAAS(flags *gnuflag.FlagSet) action {
	force, noWait := flags.Bool("force", false, ""), flags.Bool("no-wait", false, "")
	return func(ctx context.Context, s *session, args []string) error {
		if *noWait && !*force {
			return errors.New("--no-wait requires --force")
		}
		var applications []object
		for _, name := range args {
			if !validApplication.MatchString(name) {
				return usagef("invalid SAAS application name %q", name)
			}
			application := object{"application-tag": "application-" + name, "force": *force}
			if *noWait {
				application["max-wait"] = 0
			}
			applications = append(applications, application)
		}
		return s.onModel(ctx, "Application", "DestroyConsumedApplications", object{"applications": applications}, nil)
	}
}
