package manifest

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// accepted specifies what a manifest means.
var accepted = []struct{ summary, yaml, want string }{{
	"no offers", `offers: []`, ``,
}, {
	"every offer commented out", `
	offers:
	  # - url: k8s:db.pg`, ``,
}, {
	"an offer needs only its URL", `offers: [{url: "k8s:db.pg"}]`, `k8s:db.pg`,
}, {
	"the version may be a string or 1.0", `
	{version: "1", offers: []}
	---
	{version: 1.0, offers: []}`, ``,
}, {
	"a single value stands for a list of one", `
	offers:
	  url: k8s:db.pg
	  endpoints: database
	  ignore: ingress
	  consumers:
	    application: lxd:shop.till
	    via: 192.0.2.0/24
	    ignore: access`, `
	k8s:db.pg endpoints=[database] ignore=[ingress]
	  lxd:shop.till via=[192.0.2.0/24] ignore=[access]`,
}, {
	"a list or a grant with no value is empty", `
	offers:
	- url: k8s:db.pg
	  endpoints:
	  grant: ~
	  consumers: null`, `k8s:db.pg`,
}, {
	"an endpoint in the URL is offered, and used by consumers that name none", `
	offers:
	- consumers: [lxd:shop.till, {application: "lxd:cos.agent", endpoint: metrics}]
	  url: k8s:db.pg:database`, `
	k8s:db.pg endpoints=[database]
	  lxd:cos.agent endpoint=metrics
	  lxd:shop.till endpoint=database`,
}, {
	"words that YAML reads as booleans or numbers are names", `
	offers:
	- url: k8s:db.pg
	  application: no
	  endpoints: [on, true, "null"]
	  grant: {007: read, 1e3: read, 2024-01-02: read, null: read}`,
	`k8s:db.pg application=no endpoints=[null on true] grant=[{007 read} {1e3 read} {2024-01-02 read} {null read}]`,
}, {
	"quotes, blocks and !!str do not change a value", `
	offers:
	- "url": ' k8s:db.pg '
	  application: |
	    postgresql
	  endpoints: !!str database`, `k8s:db.pg application=postgresql endpoints=[database]`,
}, {
	"JSON is YAML, even indented with tabs", `
	{
	→"offers": [{"url":"k8s:admin/db.pg","consumers":["lxd:shop.till"]}]
	}`, `
	k8s:admin/db.pg
	  lxd:shop.till`,
}, {
	"users lose @local, and CIDRs their host bits", `
	offers:
	- url: k8s:admin@local/db.pg
	  grant: {bob@local: read}
	  consumers: {application: "lxd:shop.till", consume-as: ann@local, via: [192.0.2.7/24, 192.0.2.0/24]}`, `
	k8s:admin/db.pg grant=[{bob read}]
	  lxd:shop.till via=[192.0.2.0/24] consume-as=ann`,
}, {
	"an alias repeats its anchor", `
	offers:
	- {url: "k8s:db.pg", grant: &team {bob: read}, consumers: &all [lxd:shop.till]}
	- {url: "k8s:db.redis", grant: *team, consumers: *all}`, `
	k8s:db.pg grant=[{bob read}]
	  lxd:shop.till
	k8s:db.redis grant=[{bob read}]
	  lxd:shop.till`,
}, {
	"a mapping's own keys beat merged ones, and earlier merges beat later", `
	offers:
	- url: k8s:db.pg
	  consumers:
	  - &a {application: "lxd:a.till", saas: first}
	  - &b {application: "lxd:b.till", saas: second, consume-as: bob}
	  - <<: [*a, *b]
	    application: lxd:c.till`, `
	k8s:db.pg
	  lxd:a.till saas=first
	  lxd:b.till saas=second consume-as=bob
	  lxd:c.till saas=first consume-as=bob`,
}, {
	"documents are united: lists are joined and the highest grant stands", `
	---
	offers: {url: "k8s:db.pg", endpoints: b, grant: {bob: admin}, consumers: "lxd:shop.till"}
	...
	---
	# an empty document
	---
	offers:
	- {url: "k8s:db.pg", application: pgsql, endpoints: a, grant: {bob: read, ann: read}}
	- {url: "k8s:db.pg", consumers: {application: "lxd:shop.till", saas: ledger}}
	---`, `
	k8s:db.pg application=pgsql endpoints=[a b] grant=[{ann read} {bob admin}]
	  lxd:shop.till saas=ledger`,
}, {
	"a YAML directive", `
	%YAML 1.2
	---
	offers: {url: "k8s:db.pg"}`, `k8s:db.pg`,
}}

func TestAccepted(t *testing.T) {
	for _, test := range accepted {
		t.Run(test.summary, func(t *testing.T) {
			request, err := parse(dedent(test.yaml))
			wantRequest(t, request, err, test.want)
			if !request.FromManifest {
				t.Error("the request is not marked as a manifest's")
			}
		})
	}
}

const (
	frozenFile    = "../../testdata/formats/manifest-v1.yaml"
	frozenRequest = `
	maas:cos.loki
	maas:cos.prometheus endpoints=[receive-remote-write]
	  lxd:bench.grafana-agent endpoint=receive-remote-write
	microk8s:admin/db.postgresql application=postgresql-k8s endpoints=[database metrics-endpoint] grant=[{ann@example.test admin} {bob consume} {everyone@external read}] ignore=[manifest-drift]
	  lxd:admin/bench.sysbench
	  maas:ops/shop.till:db endpoint=database saas=ledger via=[198.51.100.0/24 2001:db8::/32] consume-as=bob ignore=[workload-address]`
)

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n") // as Git may check it out on Windows
}

func TestVersion1StillOpensWhole(t *testing.T) {
	request, err := parse(readFile(t, frozenFile))
	wantRequest(t, request, err, frozenRequest)
	if offer := request.Offers[2]; offer.Origin != "m.yaml:5" || offer.Consumers[1].Origin != "m.yaml:12" {
		t.Errorf("got origins %s and %s, want lines 5 and 12", offer.Origin, offer.Consumers[1].Origin)
	}
}

// However the file was saved, it means the same and a mistake has the same line.
func TestSavedAsPeopleSaveIt(t *testing.T) {
	endLines := func(end string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, "\n", end) }
	}
	encoded := func(e encoding.Encoding) func(string) string {
		return func(text string) string {
			text, err := e.NewEncoder().String(endLines(" # café\r\n")(text))
			if err != nil {
				t.Fatal(err)
			}
			return text
		}
	}
	clean := readFile(t, frozenFile)
	for summary, save := range map[string]func(string) string{
		"CRLF":                     endLines("\r\n"),
		"CR":                       endLines("\r"),
		"trailing spaces":          endLines("  \n"),
		"trailing tabs":            endLines("\t\n"),
		"comments":                 endLines(" # a: [b, “c”\n"),
		"no final newline":         strings.TrimSpace,
		"indented as a whole":      func(text string) string { return "    " + endLines("\n    ")(text) },
		"a tab after each colon":   func(text string) string { return strings.ReplaceAll(text, ": ", ":\t") },
		"a last line of tabs":      func(text string) string { return text + "\t\t\n" },
		"a comment after a tab":    func(text string) string { return text + "\t# end\n" },
		"two files joined":         func(text string) string { return "\ufeff" + text + "\ufeff---\n" + text },
		"UTF-8 with a mark":        encoded(unicode.UTF8BOM),
		"UTF-16LE":                 encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":                 encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"UTF-16LE with no mark":    encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"UTF-16BE with no mark":    encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"UTF-32LE":                 encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)),
		"UTF-32BE":                 encoded(utf32.UTF32(utf32.BigEndian, utf32.UseBOM)),
		"Windows-1252 in comments": encoded(charmap.Windows1252),
	} {
		t.Run(summary, func(t *testing.T) {
			request, err := parse(save(clean))
			wantRequest(t, request, err, frozenRequest)
			request, err = parse(save(strings.Replace(clean, "saas:", "sass:", 1)))
			wantError(t, request, err, `m.yaml:14: unknown key "sass" in a consumer: did you mean "saas"?`)
		})
	}
}

func TestMergeUnitesFiles(t *testing.T) {
	a, _ := Parse("a.yaml", strings.NewReader(`offers: {url: "k8s:db.pg", application: one, grant: {bob: read}}`), someChecks)
	b, _ := Parse("b.yaml", strings.NewReader(`offers: {url: "k8s:db.pg", grant: {bob: admin}, consumers: "lxd:shop.till"}`), someChecks)
	c, _ := Parse("c.yaml", strings.NewReader(`offers: {url: "k8s:db.pg", application: two}`), someChecks)

	request, err := Merge(b, a)
	wantRequest(t, request, err, "k8s:db.pg application=one grant=[{bob admin}]\n  lxd:shop.till")
	request, err = Merge(a, b, c)
	wantError(t, request, err, `c.yaml:1: offer k8s:db.pg has two values for application: "one" (a.yaml:1) and "two" (c.yaml:1)`)
}
