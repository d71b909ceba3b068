package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/clock"
	"juju-xrel/internal/prose"
)

func env(pairs ...string) func(string) string {
	return func(key string) string {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i] == key {
				return pairs[i+1]
			}
		}
		return ""
	}
}

func write(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func samples(t *testing.T) string {
	t.Helper()
	dir := filepath.Join("..", "..", "..", "..", "shared", "stores")
	if _, err := os.Stat(dir); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skipf("left out: the sample client stores, since %s is absent", dir)
	}
	return dir
}

func listing(t *testing.T, dir string) (files []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

var today = clock.NewVirtual(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC))

func TestSampleStores(t *testing.T) {
	root := samples(t)
	logins := map[string]map[string]string{
		"lxd-microk8s-3.6": {"lxd": "password", "microk8s": "password, tunnel"},
		"registered-user":  {"prod": "1 cookie", "obs": "0 cookies, tunnel", "staging": "logged out"},
		"jaas":             {"jaas.example.test": "token"},
		"jaas-3.5":         {"jaas": "token"},
		"juju-2.9":         {"maas": "password", "uk8s": "password, tunnel"},
		"juju-4.0":         {"lxd4": "password", "k8s-lb": "password"},
		"ha-ipv6":          {"ha": "password"},
	}
	dirs, err := filepath.Glob(filepath.Join(root, "*", "controllers.yaml"))
	if err != nil || len(dirs) < len(logins) {
		t.Fatalf("found %d stores: %v", len(dirs), err)
	}
	for _, file := range dirs {
		dir := filepath.Dir(file)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			before := listing(t, dir)
			s, err := Open(env("JUJU_DATA", dir))
			if err != nil {
				t.Fatal(err)
			}
			got := map[string]string{}
			for _, name := range s.Names() {
				got[name] = describeLogin(t, s, name)
			}
			if want, known := logins[filepath.Base(dir)]; known && !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			current, err := s.Current("", "")
			if err != nil || len(s.Models(current.Controller)) == 0 || (current.Name == "") != (current.Controller == "ha") {
				t.Errorf("current is %v, with models %v: %v", current, s.Models(current.Controller), err)
			}
			if printed := fmt.Sprintf("%+v %#v", s, s); strings.Contains(printed, "FAKE-") {
				t.Error("printing the store shows a secret")
			}
			if !reflect.DeepEqual(before, listing(t, dir)) {
				t.Error("the store was written to")
			}
		})
	}
}

func describeLogin(t *testing.T, s *Store, name string) string {
	c, err := s.Controller(name)
	if err != nil || c.UUID != s.UUIDs()[name] || len(c.Endpoints) == 0 {
		t.Fatalf("%s is %+v: %v", name, c, err)
	}
	cookies, err := s.Macaroons(t.Context(), c, today)
	if err != nil {
		t.Fatal(err)
	}
	login := prose.Count(len(cookies), "cookie")
	switch {
	case c.OIDC && c.Token.Open() != nil:
		login = "token"
	case c.Password.Open() != nil:
		login = "password"
	case c.User == "":
		login = "logged out"
	}
	if c.Proxy != nil && c.Proxy.RemotePort == "17070" && c.Proxy.Token.Open() != nil {
		login += ", tunnel"
	}
	return login
}

func TestLocate(t *testing.T) {
	all := []string{"JUJU_DATA", "/data", "XDG_DATA_HOME", "/xdg", "SNAP_REAL_HOME", "/real", "HOME", "/home", "APPDATA", "/app"}
	for i, want := range []string{"/data", "/xdg/juju", "/real/.local/share/juju", "/home/.local/share/juju", ""} {
		if got, _ := locate(env(all[2*i:]...), "linux"); filepath.ToSlash(got) != want {
			t.Errorf("from %s on: got %q, want %q", all[2*i], got, want)
		}
	}
	if got, by := locate(env(all[2:]...), "windows"); filepath.ToSlash(got) != "/app/Juju" || by != "APPDATA" {
		t.Errorf("on Windows: got %q by %s", got, by)
	}
}

const twoControllers = "controllers:\n  north: {uuid: n, api-endpoints: ['old.test:17070']}\n  south: {uuid: s}\ncurrent-controller: north\n"

func TestBadStores(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"(chosen by JUJU_DATA): run juju register":          {},
		`controller "north" has no uuid`:                    {"controllers.yaml": "controllers: {north: {cloud: x}}"},
		"controllers.yaml: the file is damaged":             {"controllers.yaml": "\x00hunter2"},
		"accounts.yaml: the file is damaged near line 2":    {"controllers.yaml": twoControllers, "accounts.yaml": "controllers:\n  north: hunter2\n"},
		"accounts.yaml: the file is damaged":                {"controllers.yaml": twoControllers, "accounts.yaml": "controllers: {north: {password: *hunter2}}"},
		"cannot read models.yaml in the Juju client store ": {"controllers.yaml": twoControllers, "models.yaml/x": ""},
	} {
		s, err := Open(env("JUJU_DATA", write(t, files)))
		if err == nil {
			err = s.Has("north")
		}
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSnapHint(t *testing.T) {
	for snap, want := range map[string]bool{"juju-xrel": true, "code": false, "": false} {
		err := (&Store{getenv: env("SNAP_NAME", snap)}).unreadable("controllers.yaml", &fs.PathError{Err: fs.ErrPermission})
		if strings.Contains(err.Error(), "sudo snap connect juju-xrel:juju-client-observe") != want {
			t.Errorf("in snap %q: %v", snap, err)
		}
	}
}

func TestCurrent(t *testing.T) {
	dir := write(t, map[string]string{
		"controllers.yaml": twoControllers,
		"models.yaml":      "controllers: {north: {current-model: ops/store}}",
	})
	for _, test := range []struct{ c, m, envC, envM, want string }{
		{want: "north:ops/store"},
		{c: "south", want: "south:"},
		{m: "shop", want: "north:shop"},
		{m: "north:", envC: "south", want: "north:ops/store"},
		{envC: "south", envM: "bob/shop", want: "south:bob/shop"},
		{envM: "south:shop", want: "south:shop"},
		{m: "web", envM: "south:shop", want: "south:web"},
		{c: "north", envC: "north", envM: "south:shop", want: "north:ops/store"},
		{m: "south:shop", envC: "north", envM: "Not a model", want: "south:shop"},
		{c: "north", m: "south:shop", want: `cannot tell which controller is meant: -c names "north" and -m names "south"`},
		{envC: "north", envM: "south:shop", want: `cannot tell which controller is meant: JUJU_CONTROLLER names "north" and JUJU_MODEL names "south"`},
		{c: "suoth", want: `cannot find controller "suoth" in the Juju client store: did you mean "south"?`},
		{c: "production", want: `cannot find controller "production" in the Juju client store: it has north and south`},
	} {
		s, err := Open(env("JUJU_DATA", dir, "JUJU_CONTROLLER", test.envC, "JUJU_MODEL", test.envM))
		if err != nil {
			t.Fatal(err)
		}
		ref, err := s.Current(test.c, test.m)
		got := ref.String()
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestCookies(t *testing.T) {
	entry := func(name, value, host, year string) string {
		return fmt.Sprintf(`{"Name":%q,"Value":%q,"Domain":%q,"Expires":"%s-01-01T00:00:00Z"}`, name, value, host, year)
	}
	const standard, urlSafe = "WyI/Pz8+Il0=", "WyI_Pz8-Il0" // both ["???>"]
	jar := "[" + strings.Join([]string{
		entry("macaroon-a", standard, "n", "2099"),
		entry("macaroon-b", urlSafe, "old.test", "2099"),
		entry("macaroon-lapsed", standard, "n", "2020"),
		entry("macaroon-foreign", standard, "s", "2099"),
		entry("macaroon-garbled", "!", "n", "2099"),
		entry("session", standard, "n", "2099"),
	}, ",") + "]"
	for content, want := range map[string]int{jar: 2, "": 0, "null\n": 0, jar[:40]: -1} {
		s, err := Open(env("JUJU_DATA", write(t, map[string]string{"controllers.yaml": twoControllers, "cookies/north.json": content})))
		if err != nil {
			t.Fatal(err)
		}
		north, _ := s.Controller("north")
		got, err := s.Macaroons(t.Context(), north, today)
		if (err != nil) != (want < 0) || err == nil && len(got) != want {
			t.Errorf("jar %.20q: got %d cookies and %v, want %d", content, len(got), err, want)
		}
		for _, cookie := range got {
			if string(cookie.Open()) != `["???>"]` {
				t.Errorf("decoded %s", cookie.Open())
			}
		}
	}
}
