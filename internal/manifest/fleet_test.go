package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
)

const frozenFleetFile = "../../testdata/formats/manifest-v1-fleet.yaml"

// fleetStore has two names for west.
var fleetStore = juju.ControllerNames{"cos": "1", "east": "2", "west": "3", "w": "3"}

func fleet(t *testing.T) Request {
	t.Helper()
	request, err := parse(readFile(t, frozenFleetFile))
	if err != nil {
		t.Fatal(err)
	}
	return request
}

func TestAFleetManifestOpensWhole(t *testing.T) {
	request := fleet(t)
	wantRequest(t, request, nil, `
	cos:cos.prometheus endpoints=[receive-remote-write] grant=[{ops consume}] exclusive=[consumers, grants]
	  west:shop.grafana-agent endpoint=receive-remote-write
	  pattern *:prod-*.* (charm grafana-agent) endpoint=receive-remote-write saas=metrics except=[east:ann/prod-a.canary west:prod-old.*] allow-empty=true
	  pattern east:*.grafana-agent endpoint=receive-remote-write
	cos:cos.retired exclusive=[consumers, grants]`)
	again, err := parse(checkRoundTrip(t, request, nil))
	if err != nil || again.CheckPrunable() != nil {
		t.Errorf("written and read again: %v, %v", err, again.CheckPrunable())
	}
}

func TestAManifestWithoutTheFleetKeysHasNoFleetMeaning(t *testing.T) {
	request, err := parse(readFile(t, frozenFile))
	if err != nil || request.HasPatterns() || request.CheckPrunable() == nil {
		t.Errorf("got %v\n%s", err, describe(request))
	}
	// A client may have given a controller any name.
	request, _ = parse(inOffer + "  consumers: a*b:shop.till")
	request, err = request.WithStarredNames(juju.ControllerNames{"a*b": "1", "acb": "2"})
	wantRequest(t, request, err, "k8s:db.pg\n  a*b:shop.till")
}

func TestPruningToNothingMustBeSpeltOut(t *testing.T) {
	for text, want := range map[string]string{
		"exclusive: consumers\n  consumers: []":                            "",
		"exclusive: grants\n  grant: {}":                                   "",
		"exclusive: consumers\n  consumers: lxd:*.till":                    "",
		"exclusive: consumers\n- {url: 'k8s:db.pg', consumers: 'lxd:a.b'}": "",
		"exclusive: consumers":                                             `m.yaml:3: offer k8s:db.pg has exclusive consumers and lists none`,
		"exclusive: consumers\n  consumers:\n  # - lxd:shop.till":          `m.yaml:3: offer k8s:db.pg has exclusive consumers and lists none`,
		"exclusive: grants\n  grant:\n  consumers: []":                     `m.yaml:3: offer k8s:db.pg has exclusive grants and lists none`,
		"exclusive: []\n  consumers: []":                                   `--prune acts only on offers marked exclusive`,
	} {
		request, err := parse(inOffer + "  " + text)
		if err != nil {
			t.Fatal(err)
		}
		if err := request.CheckPrunable(); want != "" {
			wantError(t, Request{}, err, want)
		} else if err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestWhatPatternsSpare(t *testing.T) {
	offer := fleet(t).Offers[0]
	for text, want := range map[string]bool{
		"west:admin/prod-old.anything":   true,
		"w:admin/prod-old.anything":      true,
		"east:ann/prod-a.canary":         true,
		"east:admin/controller.anything": true,
		"east:bob/prod-a.canary":         false,
		"east:admin/prod-old.anything":   false,
		"west:admin/controller.agent":    false,
		"east:admin/shop.till":           false,
	} {
		application, _ := juju.ParseApplicationRef(text)
		if got := offer.Spares(fleetStore, application); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

func TestAPatternFitsByNameAndCharm(t *testing.T) {
	pattern := fleet(t).Offers[0].Patterns[0]
	for url, want := range map[string]bool{
		"ch:amd64/jammy/grafana-agent-52": true,
		"ch:amd64/grafana-agent-7":        true,
		"local:grafana-agent-0":           true,
		"ch:amd64/grafana-agent-k8s-52":   false,
		"":                                false,
	} {
		if got := pattern.Fits("any", url); got != want {
			t.Errorf("%q: got %t", url, got)
		}
	}
}

func TestMap(t *testing.T) {
	mapped := func(pairs string) (Request, []string, error) {
		mapping, err := ParseMapping(strings.Fields(pairs))
		if err != nil {
			return Request{}, nil, err
		}
		return fleet(t).Map(mapping)
	}
	request, unused, err := mapped("cos=stage east=west west=east")
	wantRequest(t, request, err, `
	stage:cos.prometheus endpoints=[receive-remote-write] grant=[{ops consume}] exclusive=[consumers, grants]
	  east:shop.grafana-agent endpoint=receive-remote-write
	  pattern *:prod-*.* (charm grafana-agent) endpoint=receive-remote-write saas=metrics except=[east:prod-old.* west:ann/prod-a.canary] mapped=[east stage west] allow-empty=true
	  pattern west:*.grafana-agent endpoint=receive-remote-write
	stage:cos.retired exclusive=[consumers, grants]`)
	offer := request.Offers[0]
	if reach := request.ControllersToSearch(fleetStore, offer.URL, offer.Patterns[0]); slices.Contains(reach, "cos") || unused != nil {
		t.Errorf("* reaches %s, and %s is unused", reach, unused)
	}
	for pairs, want := range map[string]string{
		"cos=stage east=east": "m.yaml:14: controller west is not mapped",
		"cos=a cos=b":         "--map gives both a and b for cos",
		"cos":                 `cannot read --map "cos"`,
		"cos=a,east=b":        `cannot read --map "cos=a,east=b"`,
	} {
		request, _, err := mapped(pairs)
		wantError(t, request, err, want)
	}
}

func TestOnly(t *testing.T) {
	for text, want := range map[string]string{
		"cos":                "cos:cos.prometheus west:shop.grafana-agent cos east w west east cos:cos.retired",
		"cos:cos.retired":    "cos:cos.retired",
		"west:shop":          "cos:cos.prometheus west:shop.grafana-agent",
		"w:admin/shop":       "cos:cos.prometheus west:shop.grafana-agent",
		"east:":              "cos:cos.prometheus east east",
		"west:prod-b":        "cos:cos.prometheus w west",
		"west:bench":         "",
		"west:shop.an-offer": "",
	} {
		scope, err := juju.ParseScope(text)
		if err != nil {
			t.Fatal(err)
		}
		request := fleet(t)
		request.Only = []juju.Scope{scope}
		var got []string
		for _, offer := range request.WithinOnly(fleetStore).Offers {
			got = append(got, offer.URL.String())
			for _, consumer := range offer.Consumers {
				got = append(got, consumer.Application.String())
			}
			for _, pattern := range offer.Patterns {
				got = append(got, request.ControllersToSearch(fleetStore, offer.URL, pattern)...)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestMapOfModels(t *testing.T) {
	mapped := func(pairs string) (Request, error) {
		mapping, err := ParseMapping(strings.Fields(pairs))
		if err != nil {
			return Request{}, err
		}
		const text = `
offers:
  - url: old:admin/db.pg
    consumers:
      - old:ann/db.app
      - {application: "old:*.agent", except: [old:shop.agent]}`
		request, err := Parse("m.yaml", strings.NewReader(text), func(CheckID) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		request, _, err = request.Map(mapping)
		return request, err
	}
	// The pattern and its exception both follow shop, and only admin's db gets another owner.
	request, err := mapped("old:admin/db=hub:bo@example.test/db old:shop=new:shop")
	if err != nil {
		t.Fatal(err)
	}
	offer, store := request.Offers[0], juju.ControllerNames{"old": "1", "new": "2", "hub": "3"}
	if got := offer.URL.String() + " " + offer.Consumers[0].Application.String(); got != "hub:bo@example.test/db.pg old:ann/db.app" {
		t.Errorf("got %s", got)
	}
	for name, want := range map[string]bool{
		"old:admin/web.agent": true, "hub:bo@example.test/db.agent": true,
		"old:admin/db.agent": false, "new:admin/shop.agent": false, "new:admin/web.agent": false,
	} {
		application, _ := juju.ParseApplicationRef(name)
		matches := func(p Pattern) bool { return p.Reaches(store, application.Model) && !p.Excepts(store, application) }
		if slices.ContainsFunc(offer.Patterns, matches) != want {
			t.Errorf("a pattern matches %s: want %t", name, want)
		}
	}
	if fmt.Sprint(request.MappedTo) != "[hub:bo@example.test/db new:shop]" {
		t.Errorf("a prune is confined to %s", request.MappedTo)
	}
	for pairs, want := range map[string]string{
		"old:db=new:bo/db": "m.yaml:5: --map old:db would make one model of those of admin and ann",
		"old:db=new":       "cannot read --map",
		"old:*=new:db":     "cannot read --map",
		"old:db=new:db.pg": "cannot read --map",
	} {
		request, err := mapped(pairs)
		wantError(t, request, err, want)
	}
}
