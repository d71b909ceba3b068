package live

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func TestRefusesUnlessBothControllersAreNamed(t *testing.T) {
	for _, env := range []environment{
		{},
		{"JUJU_CONTROLLER": "prod", "XREL_LIVE_OFFERING": "a"},
		{"XREL_LIVE_CONSUMING": "b"},
		{"XREL_LIVE_OFFERING": "a:admin/db", "XREL_LIVE_CONSUMING": "b"},
	} {
		if _, err := readConfig(env.get); err == nil {
			t.Errorf("%v was accepted", env)
		}
	}
	env := environment{"XREL_LIVE_OFFERING": "a", "XREL_LIVE_CONSUMING": "b"}
	first, err := readConfig(env.get)
	if second, _ := readConfig(env.get); err != nil || first.name == second.name {
		t.Errorf("two runs are both named %q (%v)", first.name, err)
	}
}

func writeStore(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "cookies"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestRedaction(t *testing.T) {
	store := writeStore(t, map[string]string{
		"accounts.yaml":    "controllers: {a: {user: carol, password: pw1}, b: {user: admin, access-token: pw1-longer}}",
		"controllers.yaml": "controllers: {a: {api-endpoints: ['ctl.corp.test:17070'], proxy-config: {config: {service-account-token: k8s-tok}}}}",
		"cookies/a.json":   `[{"Name":"macaroon-1","Value":"W3siaSI6IngifV0="}]`,
		"cookies/b.json":   `null`,
	})
	env := environment{"JUJU_CLIENT_SECRET": "s3cret", "HOME": "/home/dave"}
	const kept = "+ relate lxd:admin/bench.sysbench:db 3.6.14 12:30:05 127.0.0.1:16443 [::1]:1 0.0.0.0/0 " +
		"controller-service.controller-k8s.svc.cluster.local:17070 secret-backend=internal"
	for _, tc := range []struct{ in, want string }{
		{kept, kept},
		{"saw pw1, pw1-longer, k8s-tok and s3cret", "saw [redacted], [redacted], [redacted] and [redacted]"},
		{`W3siaSI6IngifV0= [{"i":"x"}]`, "[redacted] [redacted]"},
		{`{"credentials":"new \" one","a":1}`, `{"credentials":[redacted],"a":1}`},
		{"\"macaroon\":{\"i\":\"y\",\"s\":\"z\"}\nnext", "\"macaroon\":[redacted]\nnext"},
		{"Authorization: Bearer abc", "Authorization: [redacted]"},
		{"key " + strings.Repeat("Ab1", 15), "key [redacted]"},
		{"a\n-----BEGIN CERTIFICATE-----\nMII\n-----END CERTIFICATE-----\nb", "a\n[redacted]\nb"},
		{"-----BEGIN RSA PRIVATE KEY-----\nMII cut short", "[redacted]"},
		{"https://eve:p@ss@10.0.0.9:3128", "https://[redacted]@<private-ip-1>:3128"},
		{"10.0.0.5:17070 192.0.2.7/32 10.0.0.5", "<private-ip-1>:17070 <public-ip-1>/32 <private-ip-1>"},
		{"[2001:db8::7]:17070 fd42::1: refused", "[<public-ip-1>]:17070 <private-ip-1>: refused"},
		{"lb.corp.test:17070 https://k8s.corp.test/x ctl.corp.test", "<host-1>:17070 https://<host-2>/x <host-3>"},
		{"model-0b1c2d3e-0000-4000-8000-000000000002", "model-<uuid-1>"},
		{"erin@corp.test user-carol carol/db caroline", "<user-1> user-<user-2> <user-2>/db caroline"},
		{`"/home/dave/x"`, `"<home-1>/x"`},
	} {
		r, err := newRedactor(store, env.get)
		if err != nil {
			t.Fatal(err)
		}
		if got := r.redact(tc.in); got != tc.want {
			t.Errorf("%q\n got %q\nwant %q", tc.in, got, tc.want)
		}
	}
}

func TestAStoreThatCannotBeReadStopsTheRun(t *testing.T) {
	_, err := newRedactor(writeStore(t, map[string]string{"accounts.yaml": "password: [pw1"}), environment{}.get)
	if err == nil || strings.Contains(err.Error(), "pw1") {
		t.Errorf("got %v", err)
	}
}

func TestCharmsPack(t *testing.T) {
	for _, name := range []string{"provider", "requirer"} {
		packed, err := packCharm(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range archive.File {
			got = append(got, f.Mode().String()+" "+f.Name)
		}
		if want := "-rwxr-xr-x dispatch, -rw-r--r-- manifest.yaml, -rw-r--r-- metadata.yaml"; strings.Join(got, ", ") != want {
			t.Errorf("%s holds %v", name, got)
		}
	}
}
