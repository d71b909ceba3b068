package juju_test

import (
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/prose"
)

var offerURLs = []struct {
	text           string
	model          juju.ModelRef
	name, endpoint string
}{
	{"db.pg", juju.ModelRef{Name: "db"}, "pg", ""},
	{"admin/db.pg", juju.ModelRef{Owner: "admin", Name: "db"}, "pg", ""},
	{"lxd:db.pg:database", juju.ModelRef{Controller: "lxd", Name: "db"}, "pg", "database"},
	{"lxd:bob@local/db.pg", juju.ModelRef{Controller: "lxd", Owner: "bob", Name: "db"}, "pg", ""},
	{"jaas.example.test:ann.lee@example.test/db.pg:db_admin", juju.ModelRef{Controller: "jaas.example.test", Owner: "ann.lee@example.test", Name: "db"}, "pg", "db_admin"},
}

var notOfferURLs = map[string]string{
	"":                "needs both a model and a name",
	"pg":              "needs both a model and a name",
	"lxd:pg":          "needs both a model and a name",
	".pg":             `"" is not a valid model name`,
	"db.":             `"" is not a valid offer name`,
	":db.pg":          `"" is not a valid controller name`,
	"lxd:/db.pg":      `"" is not a valid user name`,
	"lxd:db.pg:":      `"" is not a valid endpoint name`,
	"lxd:db.pg:a,b":   `"a,b" is not a valid endpoint name`,
	"lxd:db.pg:a:b":   `"a:b" is not a valid endpoint name`,
	"a:b:db.pg":       `"b:db" is not a valid model name`,
	"lxd:db.pg.x":     `"db.pg" is not a valid model name`,
	"lxd:db.Pg":       `"Pg" is not a valid offer name`,
	"admin/lxd:db.pg": `"admin/lxd" is not a valid controller name`,
}

func TestParseOfferURL(t *testing.T) {
	for _, test := range offerURLs {
		url, endpoint, err := juju.ParseOfferURL(test.text)
		if err != nil || url != (juju.OfferURL{Model: test.model, Name: test.name}) || endpoint != test.endpoint {
			t.Errorf("%s: got %#v, %q, %v", test.text, url, endpoint, err)
		}
	}
	for text, want := range notOfferURLs {
		if _, _, err := juju.ParseOfferURL(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestParseApplicationRef(t *testing.T) {
	for text, want := range map[string]juju.ApplicationRef{
		"till":                  {Name: "till"},
		"till:db":               {Name: "till", Endpoint: "db"},
		"shop.till":             {Model: juju.ModelRef{Name: "shop"}, Name: "till"},
		"maas:ops/shop.till:db": {Model: juju.ModelRef{Controller: "maas", Owner: "ops", Name: "shop"}, Name: "till", Endpoint: "db"},
	} {
		if got, err := juju.ParseApplicationRef(text); err != nil || got != want || got.String() != text {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "till/0", "ops/till", "shop.", ".till", "till:", "maas:shop:till"} {
		if got, err := juju.ParseApplicationRef(text); err == nil {
			t.Errorf("%q: got %#v, want an error", text, got)
		}
	}
}

func offerURL(t *testing.T, text string) juju.OfferURL {
	t.Helper()
	url, _, err := juju.ParseOfferURL(text)
	if err != nil {
		t.Fatal(err)
	}
	return url
}

func TestLocalNamesLeaveOutTheController(t *testing.T) {
	url := offerURL(t, "lxd:admin/db.pg")
	application := juju.ApplicationRef{Model: url.Model, Name: "till", Endpoint: "db"}
	got, want := []string{url.Model.Local(), url.Local(), application.Local()}, []string{"admin/db", "admin/db.pg", "till:db"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSamePathIgnoresOnlyTheNickname(t *testing.T) {
	for other, want := range map[string]bool{
		"prod:admin/db.pg": true, "Admin/db.pg": true, "lxd:bob/db.pg": false, "lxd:admin/db2.pg": false, "lxd:admin/db.pg2": false, "lxd:db.pg": false,
	} {
		if got := offerURL(t, "lxd:admin/db.pg").SamePath(offerURL(t, other)); got != want {
			t.Errorf("%s: got %v", other, got)
		}
	}
}

func TestOrderIsByPartNotByText(t *testing.T) {
	sorted := []string{"a:zz/z.z", "a-b:z.z", "a-b:aa/a.b", "a-b:aa/a.b:a", "a-b:aa/a.b-c", "a-b:aa/b.a"}
	for i := range len(sorted) - 1 {
		a, _ := juju.ParseApplicationRef(sorted[i])
		b, _ := juju.ParseApplicationRef(sorted[i+1])
		if a.Compare(b) >= 0 || b.Compare(a) <= 0 || offerURL(t, sorted[i]).Compare(offerURL(t, sorted[i+1])) > 0 {
			t.Errorf("%s does not sort before %s", a, b)
		}
	}
}

// FuzzURL holds that whatever is accepted prints as text that means the same.
func FuzzURL(f *testing.F) {
	for _, test := range offerURLs {
		f.Add(test.text)
	}
	for text := range notOfferURLs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		roundTrip(t, text, juju.ParseModelRef)
		roundTrip(t, text, juju.ParseApplicationRef)
		roundTrip(t, text, func(text string) (juju.OfferURL, error) {
			url, _, err := juju.ParseOfferURL(text)
			return url, err
		})
	})
}

func roundTrip[T interface {
	comparable
	String() string
}](t *testing.T, text string, parse func(string) (T, error)) {
	value, err := parse(text)
	shown := value.String()
	if err != nil {
		shown = err.Error()
	} else if again, err := parse(shown); err != nil || again != value {
		t.Errorf("%q is %#v, but %q is %#v, %v", text, value, shown, again, err)
	}
	if shown != prose.Printable(shown) {
		t.Errorf("%q gives the unprintable %q", text, shown)
	}
}
