package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestDoctorGivesACutPathOneCause(t *testing.T) {
	t.Parallel()
	got, err := estateWith(t, "south: {cannot-reach: [north]}").run(t.Context(), nil, "doctor")
	if err != nil || !strings.Contains(got.stdout, "Found 1 failure. ") {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestAnExpiredCertificateIsNamedFromASnapshot(t *testing.T) {
	t.Parallel()
	for name, north := range map[string]string{"direct": "cloud: maas", "tunnel": "cloud: microk8s"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := estateWith(t, fmt.Sprintf("north: {certificate-lifetime: -1h, %s}", north))
			file := filepath.Join(t.TempDir(), "estate.json")
			if got, err := r.run(t.Context(), nil, "snapshot", "-o", file); err != nil || got.code != exitFailed {
				t.Fatalf("%v\n%s", err, got)
			}
			document, _ := r.doctor(t, "--from "+file)
			requireComplaint(t, document, "fail certificate: nobody can connect to north")
		})
	}
}

func TestAnOfferWithNoWorkingUnitFailsItsUnseenConsumers(t *testing.T) {
	t.Parallel()
	r := estateWith(t, "south: {client: {absent: true}}, db: {fail-hook: config-changed}")
	document, _ := r.doctor(t, "")
	requireComplaint(t, document, "fail relation-health: failed its config-changed hook")
	if got, err := r.run(t.Context(), nil, "status", "--exit-code"); err != nil || got.code == exitOK {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestADeniedReadIsNotToBeTriedAgain(t *testing.T) {
	t.Parallel()
	r := estateWith(t, "north: {client: {user: bob}}, db: {fail-hook: config-changed}")
	got, err := r.run(t.Context(), nil, "status", "south")
	if err != nil || !strings.Contains(got.stdout, "Ask an admin of north:admin/store") {
		t.Errorf("%v\n%s", err, got)
	}
}
