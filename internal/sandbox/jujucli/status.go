package jujucli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/juju/gnuflag"
	"gopkg.in/yaml.v3"
)

type entityStatus struct{ Status, Info string }

type fullStatus struct {
	Model        struct{ Name, Version string }
	Machines     map[string]struct{}
	Applications map[string]struct {
		Status entityStatus
		Units  map[string]struct {
			Workload entityStatus `json:"workload-status"`
			Agent    entityStatus `json:"agent-status"`
		}
	}
	SAAS map[string]struct {
		URL    string `json:"offer-url"`
		Status entityStatus
	} `json:"remote-applications"`
	Offers map[string]struct {
		Application string `json:"application-name"`
		Active      int    `json:"active-connected-count"`
		Total       int    `json:"total-connected-count"`
	}
	Relations []struct {
		ID             int
		Key, Interface string
		Status         entityStatus
	}
}

func (s *session) fullStatus(ctx context.Context, selectors ...string) (fullStatus, error) {
	var full fullStatus
	err := s.onModel(ctx, "Client", "FullStatus", object{"patterns": append([]string{}, selectors...)}, &full)
	return full, err
}

// requireApplication fails for the name of an offer or a SAAS, as commands on an application do.
func (s *session) requireApplication(ctx context.Context, name string) error {
	if !validApplication.MatchString(name) {
		return usagef("invalid application name %q", name)
	}
	full, err := s.fullStatus(ctx)
	if _, found := full.Applications[name]; err == nil && !found {
		return fmt.Errorf("application %q not found", name)
	}
	return err
}

func status(flags *gnuflag.FlagSet) action {
	withRelations := flags.Bool("relations", false, "")
	flags.BoolVar(withRelations, "integrations", false, "")
	return func(ctx context.Context, s *session, selectors []string) error {
		controller, err := s.controller()
		if err != nil {
			return err
		}
		full, err := s.fullStatus(ctx, selectors...)
		if err != nil {
			return err
		}
		model := table{header: "Model\tController\tVersion"}
		model.add(full.Model.Name, controller, full.Model.Version)
		saas := table{header: "SAAS\tStatus\tURL\tMessage"}
		for _, name := range slices.Sorted(maps.Keys(full.SAAS)) {
			remote := full.SAAS[name]
			saas.add(name, remote.Status.Status, remote.URL, remote.Status.Info)
		}
		apps, units := table{header: "App\tStatus\tScale\tMessage"}, table{header: "Unit\tWorkload\tAgent\tMessage"}
		for _, name := range slices.Sorted(maps.Keys(full.Applications)) {
			app := full.Applications[name]
			apps.add(name, app.Status.Status, strconv.Itoa(len(app.Units)), app.Status.Info)
			for _, name := range slices.Sorted(maps.Keys(app.Units)) {
				unit := app.Units[name]
				units.add(name, unit.Workload.Status, unit.Agent.Status, unit.Workload.Info)
			}
		}
		offered := table{header: "Offer\tApplication\tConnected"}
		for _, name := range slices.Sorted(maps.Keys(full.Offers)) {
			o := full.Offers[name]
			offered.add(name, o.Application, fmt.Sprintf("%d/%d", o.Active, o.Total))
		}
		relations := table{header: "Relation\tEndpoints\tInterface\tStatus\tMessage"}
		for _, r := range full.Relations {
			if *withRelations {
				relations.add(strconv.Itoa(r.ID), r.Key, r.Interface, r.Status.Status, r.Status.Info)
			}
		}
		return printTables(s.env.Stdout, model, saas, apps, units, offered, relations)
	}
}

func offers(ctx context.Context, s *session, args []string) error {
	_, model, err := s.model()
	if err != nil {
		return err
	}
	api, err := s.controllerAPI(ctx)
	if err != nil {
		return err
	}
	owner, name, _ := strings.Cut(model, "/")
	var listed struct {
		Results []struct {
			Name        string `json:"offer-name"`
			Connections []struct {
				Username, Endpoint string
				ID                 int      `json:"relation-id"`
				Subnets            []string `json:"ingress-subnets"`
				Status             entityStatus
			}
		}
	}
	filter := offerFilter(api, owner, name, optional(args, 0))
	if err := api.call("ApplicationOffers", "ListApplicationOffers", object{"Filters": []object{filter}}, &listed); err != nil {
		return err
	}
	t := table{header: "Offer\tUser\tRelation id\tStatus\tEndpoint\tIngress subnets"}
	for _, o := range listed.Results {
		if len(o.Connections) == 0 {
			t.add(o.Name, "-", "", "", "", "")
		}
		for _, c := range o.Connections {
			t.add(o.Name, c.Username, strconv.Itoa(c.ID), c.Status.Status, c.Endpoint, strings.Join(c.Subnets, ","))
		}
	}
	return printTables(s.env.Stdout, t)
}

func offerFilter(api *connection, owner, model, offer string) object {
	ownerKey := "owner-name"
	if api.facades["ApplicationOffers"] >= 6 {
		ownerKey = "model-qualifier"
	}
	return object{ownerKey: owner, "model-name": model, "offer-name": offer}
}

func (s *session) printYAML(value any) error { return yaml.NewEncoder(s.env.Stdout).Encode(value) }

// table has tabs between the cells of its header and rows.
type table struct {
	header string
	rows   []string
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, strings.Join(cells, "\t")) }

// printTables leaves out the tables that have no rows.
func printTables(out io.Writer, tables ...table) error {
	var blocks []string
	for _, t := range tables {
		if len(t.rows) > 0 {
			blocks = append(blocks, t.header+"\n"+strings.Join(t.rows, "\n")+"\n")
		}
	}
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, strings.Join(blocks, "\n"))
	if err := w.Flush(); err != nil {
		return err
	}
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
	return nil
}
