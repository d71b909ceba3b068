package jujucli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/juju/gnuflag"
)

func controllers(_ context.Context, s *session, _ []string) error {
	t := table{header: "Controller\tModel\tUser\tCloud\tVersion"}
	for _, name := range slices.Sorted(maps.Keys(s.store.controllers)) {
		entry, label := s.store.controllers[name], name
		if name == s.store.current {
			label += "*"
		}
		model, user := cmp.Or(s.store.models[name].Current, "-"), cmp.Or(s.store.user(name), "-")
		t.add(label, model, user, entry.Cloud, entry.Version)
	}
	return printTables(s.env.Stdout, t)
}

func showController(ctx context.Context, s *session, names []string) error {
	if len(names) == 0 {
		current, err := s.controller()
		if err != nil {
			return err
		}
		names = []string{current}
	}
	shown := object{}
	for _, name := range names {
		api, err := s.connect(ctx, name, "")
		if err != nil {
			return err
		}
		var live struct{ Version string }
		if err := api.call("Controller", "ControllerVersion", nil, &live); err != nil {
			return err
		}
		entry := s.store.controllers[name]
		shown[name] = object{"details": object{
			"uuid": entry.UUID, "api-endpoints": entry.Endpoints, "cloud": entry.Cloud, "agent-version": live.Version,
		}}
	}
	return s.printYAML(shown)
}

func models(ctx context.Context, s *session, _ []string) error {
	controller, err := s.controller()
	if err != nil {
		return err
	}
	listed, err := s.listModels(ctx, controller)
	if err != nil {
		return err
	}
	t := table{header: "Model\tType"}
	for _, model := range listed {
		t.add(model.fullName(), model.Type)
	}
	return printTables(s.env.Stdout, t)
}

func showModel(ctx context.Context, s *session, args []string) error {
	s.modelFlag = optional(args, 0)
	model, err := s.chosenModel(ctx)
	if err != nil {
		return err
	}
	var got struct {
		Results []struct {
			Result struct {
				Name, Life string
				UUID       string                   `yaml:"model-uuid"`
				Type       string                   `yaml:"model-type"`
				Migration  *struct{ Status string } `yaml:",omitempty"`
			}
		}
	}
	if err := s.onController(ctx, "ModelManager", "ModelInfo", entities("model-"+model.UUID), &got); err != nil {
		return err
	}
	info := got.Results[0].Result
	return s.printYAML(object{info.Name: info})
}

func findOffers(flags *gnuflag.FlagSet) action {
	url, offer := flags.String("url", "", ""), flags.String("offer", "", "")
	wanted := flags.String("interface", "", "")
	return func(ctx context.Context, s *session, args []string) error {
		switch {
		case *url != "" && *offer != "":
			return usagef("cannot specify both a URL term and offer term")
		case *url != "" && len(args) > 0:
			return usagef("URL term cannot be specified twice")
		}
		current, err := s.controller()
		if err != nil {
			return err
		}
		controller, path := splitController(cmp.Or(*url, optional(args, 0)))
		controller = cmp.Or(controller, current)
		owner, rest, qualified := strings.Cut(path, "/")
		if !qualified {
			owner, rest = s.store.user(current), path
		}
		model, name, _ := strings.Cut(rest, ".")
		api, err := s.connect(ctx, controller, "")
		if err != nil {
			return err
		}
		filter := offerFilter(api, owner, model, cmp.Or(name, *offer))
		if *wanted != "" {
			filter["endpoints"] = []object{{"name": "", "interface": *wanted, "role": ""}}
		}
		return s.printFoundOffers(api, controller, filter)
	}
}

func (s *session) printFoundOffers(api *connection, controller string, filter object) error {
	var found struct {
		Results []struct {
			URL       string `json:"offer-url"`
			Endpoints []struct{ Name, Interface string }
		}
	}
	params := object{"Filters": []object{filter}}
	if err := api.call("ApplicationOffers", "FindApplicationOffers", params, &found); err != nil {
		return err
	}
	if len(found.Results) == 0 {
		return errors.New("no matching application offers found")
	}
	t := table{header: "Store\tURL\tInterfaces"}
	for _, offer := range found.Results {
		var interfaces []string
		for _, endpoint := range offer.Endpoints {
			interfaces = append(interfaces, fmt.Sprintf("%s:%s", endpoint.Interface, endpoint.Name))
		}
		t.add(controller, offer.URL, strings.Join(interfaces, ", "))
	}
	return printTables(s.env.Stdout, t)
}
