package terraform

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/jsonfile"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// declared is what expected.yaml says of one file.
type declared struct {
	Offers []struct {
		Address, Action, Model, Name, Application, Provider string
		Endpoints                                           []string
		AllowForce                                          bool `yaml:"allow_force_destroy"`
	}
	Relations []declaredRelation
	Grants    []struct {
		Address, Action, Access              string
		URL                                  string `yaml:"offer_url"`
		Admin, Consume, Read, Users, Revoked []string
		ServiceAccounts                      []string `yaml:"service_accounts"`
	}
	NewModels      []string             `yaml:"new_models"`
	DeletedModels  []string             `yaml:"deleted_models"`
	ExistingModels map[string]juju.UUID `yaml:"existing_models"`
}

type declaredRelation struct {
	Address, Action, Model, Application, Endpoint, Was string
	Via                                                []string
	URL                                                string `yaml:"offer_url"`
	URLIs                                              string `yaml:"url_is"`
	ModelIs                                            string `yaml:"model_is"`
	OfferEndpoint                                      string `yaml:"offer_endpoint"`
	OfferingController                                 string `yaml:"offering_controller"`
}

func samples(t *testing.T) (dir string, expected map[string]declared) {
	t.Helper()
	dir = filepath.Join("..", "..", "..", "shared", "terraform")
	text, err := os.ReadFile(filepath.Join(dir, "expected.yaml"))
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("cannot find ../shared/terraform, which CI requires")
	}
	if err != nil {
		t.Skip("left out: plans of public modules, since there is no ../shared/terraform")
	}
	if err := yaml.Unmarshal(text, &expected); err != nil {
		t.Fatal(err)
	}
	return dir, expected
}

// The limit on memory must leave room for 50,000 resources, each module with a configuration of its own.
func TestRealPlansOf50000ResourcesWouldFit(t *testing.T) {
	dir, _ := samples(t)
	names, err := filepath.Glob(filepath.Join(dir, "0[3-7]-*.json"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		d := &decoder{json: jsonfile.NewDecoder(bytes.NewReader(text))}
		resources := d.document().resources
		if scaled := d.kept * 50_000 / resources; d.err != nil || scaled > maxKept {
			t.Errorf("%s would take %d MiB: %v", name, scaled>>20, d.err)
		}
	}
}

func TestPlansOfPublicModules(t *testing.T) {
	dir, expected := samples(t)
	paths, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	if len(paths) == 0 || len(paths) != len(expected) {
		t.Fatalf("%d files, and %d in expected.yaml", len(paths), len(expected))
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			kind := State
			if bytes.Contains(text, []byte(`"planned_values"`)) {
				kind = Plan
			}
			file, want := mustRead(t, string(text), kind), expected[filepath.Base(path)]
			want.checkOffers(t, file)
			want.checkRelations(t, file)
			want.checkGrants(t, file)
			want.checkModels(t, file)
			if all, _ := json.Marshal(file); bytes.Contains(all, []byte("CANARY")) {
				t.Error("a secret was kept")
			}
			if !reflect.DeepEqual(mustRead(t, withSortedKeys(t, text), kind), file) {
				t.Error("the order of the keys changes the result")
			}
		})
	}
}

func withSortedKeys(t *testing.T, text []byte) string {
	t.Helper()
	var document any
	if err := json.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}
	return encode(document)
}

func at[T any](t *testing.T, changes []Change[T], address string) Change[T] {
	t.Helper()
	i := slices.IndexFunc(changes, func(c Change[T]) bool { return c.Address == address })
	if i < 0 {
		t.Fatalf("%s was not found", address)
	}
	return changes[i]
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// nameOf knows the names of the models of which a plan has only the UUID.
func (d declared) nameOf(model Model) string {
	for name, uuid := range d.ExistingModels {
		if uuid == model.UUID {
			return name
		}
	}
	return model.Name
}

// urlOf fills in the owner of a new model, which is the provider's user.
func (d declared) urlOf(offer OfferRef) string {
	offer.Model.Name = d.nameOf(offer.Model)
	if offer.Model.Planned {
		offer.Model.Owner = "admin"
	}
	return offer.String()
}

func (d declared) checkOffers(t *testing.T, file *File) {
	same(t, "offers", len(file.Offers), len(d.Offers))
	for _, want := range d.Offers {
		c := at(t, file.Offers, want.Address)
		o := c.Latest()
		same(t, want.Address,
			[]any{c.Action, d.nameOf(o.Model), o.Name, o.Application, o.Endpoints, o.Force == ForceAllowed, o.Unknown},
			[]any{want.Action, want.Model, want.Name, want.Application, want.Endpoints, want.AllowForce, ""})
		same(t, want.Address+"'s alias", o.Model.Provider.Alias, strings.TrimPrefix(want.Provider, "juju."))
	}
}

func (d declared) checkRelations(t *testing.T, file *File) {
	same(t, "relations", len(file.Relations), len(d.Relations))
	for _, want := range d.Relations {
		c := at(t, file.Relations, want.Address)
		r := c.Latest()
		same(t, want.Address,
			[]any{c.Action, r.Consumer.Application, r.Consumer.Endpoint, r.Via, r.Offer.Model.OfferingController},
			[]any{want.Action, want.Application, want.Endpoint, want.Via, want.OfferingController})
		if want.ModelIs != "" {
			want.Model = ""
		}
		same(t, want.Address+"'s model", d.nameOf(r.Model), want.Model)
		if want.OfferEndpoint != "" {
			same(t, want.Address+"'s far endpoint", r.SAAS.Endpoint, want.OfferEndpoint)
		}
		if want.Was != "" {
			same(t, want.Address+"'s old URL", c.Before.Offer, want.Was)
		}
		switch {
		case want.URLIs == "known":
			same(t, want.Address+"'s URL", d.urlOf(r.Offer), want.URL)
		case want.URLIs == "traceable":
			same(t, want.Address+"'s URL", []any{d.urlOf(r.Offer), r.Traced}, []any{want.URL, true})
		case strings.HasPrefix(want.URLIs, "behind"):
			if r.Offer.Known() || r.Unknown == "" {
				t.Errorf("%s is %s, and was taken for %s", want.Address, want.URLIs, r.Offer)
			}
		case !r.Traced:
			t.Errorf("%s is %s, and is not marked as traced", want.Address, want.URLIs)
		}
	}
}

func (d declared) checkGrants(t *testing.T, file *File) {
	same(t, "grants", len(file.Grants), len(d.Grants))
	for _, want := range d.Grants {
		c := at(t, file.Grants, want.Address)
		var grants []string
		add := func(users []string, suffix string) {
			grants = append(grants, lists.Map(users, func(user string) string { return user + suffix })...)
		}
		add(want.Admin, "=admin")
		add(slices.Concat(want.Consume, want.Users), "=consume")
		add(want.ServiceAccounts, "@serviceaccount=consume")
		add(want.Read, "=read")
		got := lists.Map(c.After.Users, func(g juju.Grant) string { return g.User + "=" + g.Access.String() })
		same(t, want.Address,
			[]any{c.Action, d.urlOf(c.After.Offer), lists.Set(got), c.After.JAAS},
			[]any{want.Action, want.URL, lists.Set(grants), want.Access != ""})
	}
}

func (d declared) checkModels(t *testing.T, file *File) {
	names := map[Action][]string{}
	for _, c := range file.Models {
		names[c.Action] = append(names[c.Action], c.Latest().Name)
	}
	same(t, "new models", lists.Set(names[Create]), lists.Set(d.NewModels))
	same(t, "deleted models", lists.Set(names[Delete]), lists.Set(d.DeletedModels))
}
