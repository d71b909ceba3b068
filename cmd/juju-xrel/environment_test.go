package main

import (
	"strings"
	"testing"
)

// useEnvironment gives a controller's credentials in the variables for a name.
func (r *rig) useEnvironment(controller, suffix string) {
	contact := r.Contact(controller)
	r.env["JUJU_CONTROLLER_ADDRESSES_"+suffix] = contact.Addr
	r.env["JUJU_CA_CERT_"+suffix] = contact.CACert
	r.env["JUJU_USERNAME_"+suffix] = contact.User
	r.env["JUJU_PASSWORD_"+suffix] = contact.Password
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("want %q in\n%s", want, got)
	}
}

func TestCredentialsFromTheEnvironment(t *testing.T) {
	t.Parallel()
	const relation = " maas:db.postgresql lxd:bench.sysbench"
	r := defaultRig(t)
	r.xrel(t, exitOK, "plan --save stored.json"+relation)

	// The variables outrank the store, and must lead to the same controller.
	r.useEnvironment("lxd", "MAAS")
	wantText(t, r.xrel(t, exitUsage, "apply -y"+relation).stderr, "JUJU_CONTROLLER_ADDRESSES_MAAS leads to")
	r.useEnvironment("maas", "MAAS")
	r.env["JUJU_PASSWORD_MAAS"] = "mistyped"
	wantText(t, r.xrel(t, exitFailed, "apply -y"+relation).stderr, "JUJU_USERNAME_MAAS and JUJU_PASSWORD_MAAS was refused")
	r.useEnvironment("maas", "MAAS")

	delete(r.env, "JUJU_DATA")
	wantText(t, r.xrel(t, exitUsage, "apply -y"+relation).stderr, "set JUJU_CONTROLLER_ADDRESSES_LXD")
	r.useEnvironment("lxd", "LXD")
	wantText(t, r.xrel(t, exitOK, "plan maas:db.postgresql *:*.sysbench").stdout, "lxd:admin/bench")
	r.xrel(t, exitOK, "status")
	r.env["JUJU_CA_CERT_LXD"] = r.env["JUJU_CA_CERT_MAAS"]
	wantText(t, r.xrel(t, exitFailed, "apply -y"+relation).stderr, "certificate")
	r.useEnvironment("lxd", "LXD")
	if len(r.changes()) > 0 {
		t.Fatalf("changed: %v", r.changes())
	}

	// Controllers are known by UUID, however they were reached.
	r.xrel(t, exitOK, "apply --plan stored.json")
	r.xrel(t, exitOK, "status lxd:bench maas:db --exit-code")
}

func TestAServiceAccountFromTheEnvironment(t *testing.T) {
	t.Parallel()
	r := newRig(t, `
controllers:
  behind: {models: {db: {applications: {postgresql: }}, bench: {applications: {sysbench: }}}}
jaas:
  jimm: {controllers: [behind], client: {login: client-credentials}}`)
	r.env["JUJU_CONTROLLER_ADDRESSES_MY_JAAS"] = "jimm.example.test:443"
	for _, variable := range []string{"JUJU_CLIENT_ID", "JUJU_CLIENT_SECRET"} {
		r.env[variable+"_MY_JAAS"] = r.env[variable]
		delete(r.env, variable)
	}
	delete(r.env, "JUJU_DATA")
	r.xrel(t, exitOK, "apply -y my-jaas:db.postgresql my-jaas:*.sysbench")
}
