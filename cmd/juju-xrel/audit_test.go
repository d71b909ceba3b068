package main

import (
	"strings"
	"testing"
)

func TestEachLoginNamesTheToolForTheAuditLog(t *testing.T) {
	t.Parallel()
	r := newRig(t, "controllers: {north: {models: {store: {applications: {backend: }}}}}")
	r.xrel(t, exitOK, "status")
	logins := 0
	for _, call := range r.Calls() {
		if call.Name() != "Admin.Login" {
			continue
		}
		if logins++; !strings.Contains(string(call.Params), `"cli-args":"juju-xrel"`) {
			t.Errorf("%s does not name the tool", call)
		}
	}
	if logins < 2 {
		t.Errorf("there were %d logins, and the controller and its model take one each", logins)
	}
}
