package clients

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

func TestHostsIn(t *testing.T) {
	for _, test := range []struct{ key, value, want string }{
		{"endpoints", "pg-0.pg-endpoints:5432, pg-1:5432", "pg-0.pg-endpoints pg-1"},
		{"uris", "postgresql://u:p@ss/w@10.1.2.3:5432,[2001:db8::1]:5432/db?password=x", "10.1.2.3 2001:db8::1"},
		{"uris", "amqp://u:p@a.lxd:5672/v,amqp://u:p@b.lxd:5672/v", "a.lxd b.lxd"},
		{"uris", "10.0.0.1:2181,10.0.0.2:2181/kafka", "10.0.0.1 10.0.0.2"},
		{"uris", "jdbc:mysql://db.test/x?password=a@b.c", "db.test"},
		{"public_address", "foo.test:80/clite-alertmanager", "foo.test"},
		{"master", "dbname=x host=pg-primary password=hunter2 port=5432", "pg-primary"},
		{"master", "password='a host=hunter2' host=pg", "pg"},
		{"master", "host=pg password=a@b.c", "pg"},
		{"hostname", "pg-0", "pg-0"},
		{"ip", `"203.0.113.9"`, "203.0.113.9"},
		{"host", "[::1]", "::1"},
		{"host", "'pg-0'", "pg-0"},
		{"mon_hosts", "10.0.0.1 10.0.0.2", "10.0.0.1 10.0.0.2"},
		{"remote_write", `{"url":"http://prom.cos.svc.cluster.local:9090/api"}`, "prom.cos.svc.cluster.local"},
		{"ingress", "prometheus/0:\n  url: http://10.77.43.57/cos-prometheus-0\n", "10.77.43.57"},
		{"config", "1:\n- url: http://a.test\n- password: b.lxd\n", "a.test"},
		{"data", `{"inner":"{\"endpoints\":\"db:3306\"}"}`, "db"},
		{"scrape_jobs", `[{"static_configs":[{"targets":["10.1.0.7:9100","*:80"]}],"basic_auth":{"host":"hunter2"}}]`, "10.1.0.7"},
		{"scrape_jobs", `[{"static_configs":[{"targets":["juju-0a1b2c-5:9100","localhost:9100"]}]}]`, "juju-0a1b2c-5 localhost"},
		{"anything", "pg.db.svc.cluster.local", "pg.db.svc.cluster.local"},
		{"anything", "node1.lxd", "node1.lxd"},
		{"anything", "juju-0a1b2c-5", "juju-0a1b2c-5"},
		{"anything", "127.0.0.1", "127.0.0.1"},
		{"anything", "169.254.7.7", "169.254.7.7"},
		{"anything", "fe80::1%eth0", "fe80::1"},
		{"auth-host", "keystone", "keystone"},
		{"token_endpoint", "https://hydra.test/oauth2/token", "hydra.test"},
		{"endpoint", "admin:p@ss@db:5432", "db"},

		{"password", "10.1.2.3", ""},
		{"client_secret", "a.lxd", ""},
		{"egress-subnets", "10.1.2.3/32", ""},
		{"allowed", "10.1.2.0/24", ""},
		{"user", "hunter2.example", ""},
		{"login", "admin:1234", ""},
		{"endpoint", "database", ""},
		{"endpoint", "admin:p@ss.word", ""},
		{"host", "prometheus/0", ""},
		{"host", "not set yet", ""},
		{"version", "14.9.0.1", ""},
		{"extra", "secret://deadbeef-0001-4001-8000-000000000000/9m4e", ""},
		{"url", "postgresql://admin:hunter2", ""},
		{"url", "postgresql://admin:hunter,two", ""},
		{"url", "postgresql://u:p@db/x?password=a@b.c", ""},
		{"bomb", "a: &a [*a]", ""},
	} {
		got := hostsIn(test.key, test.value)
		slices.Sort(got)
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s=%s: got %q, want %q", test.key, test.value, got, test.want)
		}
	}
}

func TestNoPartOfAPasswordIsTakenForAHost(t *testing.T) {
	forms := []string{
		"postgresql://admin:%s@db.test:5432/x",
		"postgresql://db.test:5432/x?password=%s",
		"postgresql://admin:plain@db.test/x?sslpassword=%s&a=b",
		"mongodb://admin:%s@db.test,db.test/x",
		"admin:%s@db.test:5432",
		"host=db.test password='%s'",
		`{"uris": "amqp://admin:%s@db.test/v"}`,
		`{"host": "db.test", "password": "%s"}`,
		"host: db.test\npassword: '%s'\n",
	}
	pieces := []string{"pw", "pw.lxd", "10.9.9.9", "80", "@", "@", "/", ":", ",", "?", "#", ";", "&", "=", " ", "."}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		password := ""
		for range 1 + random.IntN(6) {
			password += pieces[random.IntN(len(pieces))]
		}
		value := fmt.Sprintf(forms[random.IntN(len(forms))], password)
		for _, host := range hostsIn("uris", value) {
			// admin:80/x?y@db.test is also a sound URL of the host admin.
			if host != "db.test" && host != "admin" {
				t.Fatalf("%s gave %q", value, host)
			}
		}
	}
}

func TestWhoWroteAHost(t *testing.T) {
	const reply = `{"relation-data":[{"relation-id":3,"endpoint":"db","ApplicationData":{"data":"{\"host\":\"a\"}"},
		"unit-relation-data":{"%s":{"UnitData":{"host":"u"}}}}]}`
	for _, test := range []struct{ release, unit, want string }{
		{"2.9.47", "books/0", "data=a by other, host=u by other books/0"},
		{"3.6.14", "books/0", "data=a by other, host=u by other books/0"},
		{"3.6.14", "till/1", "data=a by own, host=u by own till/1"},
		{"4.0.11", "till/0", "data=a by own, host=u by own till/0"},
		{"4.0.12", "books/0", "data=a by own, host=u by other books/0"},
	} {
		var info unitInfo
		release, _ := juju.ParseVersion(test.release)
		if err := rpc.Decode(fmt.Appendf(nil, reply, test.unit), &info); err != nil {
			t.Fatal(err)
		}
		found, err := info.digest("till", release)
		var got []string
		for _, p := range found.Hosts {
			writer := map[bool]string{true: "own", false: "other"}[p.Own]
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s=%s by %s %s", p.Key, p.Host, writer, p.Unit)))
		}
		if err != nil || strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %q, %v", test.release, got, err)
		}
	}
}

// readRealData reads files of recorded data, which are kept beside the repository.
func readRealData[T any](t *testing.T, pattern string) (all []T) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("..", "..", "..", "shared", "real", pattern))
	if len(paths) == 0 && os.Getenv("CI") == "true" {
		t.Fatal("cannot find ../shared/real, which CI requires")
	}
	if len(paths) == 0 {
		t.Skip("left out: recorded relation data, since there is no ../shared/real")
	}
	for _, path := range paths {
		var file T
		content, err := os.ReadFile(path)
		if err == nil {
			err = yaml.Unmarshal(content, &file)
		}
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, file)
	}
	return all
}

// In the recordings, every address is an IPv4 one, a cluster name or one of two others, so a plain search finds them too.
func TestHostsInRecordedDatabags(t *testing.T) {
	address := regexp.MustCompile(`\b(\d+\.){3}\d+\b|[a-z0-9.-]+\.svc\.cluster\.local|(foo|github)\.com`)
	found := 0
	for _, file := range readRealData[[]struct {
		Application map[string]string            `yaml:"application-data"`
		Units       map[string]map[string]string `yaml:"unit-data"`
	}](t, "databags/*.yaml") {
		for _, end := range file {
			for _, bag := range append(slices.Collect(maps.Values(end.Units)), end.Application) {
				for key, value := range bag {
					got, want := lists.Set(hostsIn(key, value)), lists.Set(address.FindAllString(value, -1))
					if key == "egress-subnets" {
						want = nil
					}
					if !slices.Equal(got, want) {
						t.Errorf("%s: got %q, want %q", key, got, want)
					}
					found += len(got)
				}
			}
		}
	}
	if found < 100 {
		t.Errorf("found only %d hosts", found)
	}
}

func TestHostsInEachInterfacesForm(t *testing.T) {
	file := readRealData[struct {
		Interfaces map[string]struct {
			Addresses []struct{ Key, Example string }
		}
	}](t, "interfaces.yaml")[0]
	for name, facts := range file.Interfaces {
		for _, form := range facts.Addresses {
			for _, host := range []string{"juju-0a1b2c-5", "node.lxd", "a-0.a-endpoints", "a.b.svc.cluster.local", "127.0.0.1", "169.254.0.9", "203.0.113.9"} {
				got := lists.Set(hostsIn(form.Key, strings.ReplaceAll(form.Example, "HOST", host)))
				if !slices.Equal(got, []string{host}) {
					t.Errorf("%s, %s: got %q for %s", name, form.Key, got, host)
				}
			}
		}
	}
}

func hostsIn(key string, value any) []string {
	return lists.Map(keyedHostsIn(key, value), func(h keyedHost) string { return h.host })
}
