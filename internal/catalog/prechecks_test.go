package catalog

import (
	"strings"
	"testing"
)

func TestRefusalBetween(t *testing.T) {
	for _, test := range []struct{ source, target, reason, upgrade, way string }{
		{"3.6.14", "3.6.9", "", "", ""},
		{"3.6.14", "3.5.7", "older", "", "another target"},
		{"2.9.42", "3.6.14", "2.9.43", "2.9.43", ""},
		{"2.9.42", "2.9.60", "", "", ""},
		{"2.9.43", "3.6.14", "", "", ""},
		{"2.9.42", "4.0.14", "3.6.11", "2.9.43", "by way of"},
		{"2.9.52", "4.0.14", "3.6.11", "", "by way of"},
		{"3.4.6", "4.1.0", "3.6.11", "", "by way of"},
		{"3.6.10", "4.0.14", "3.6.11", "3.6.11", ""},
		{"3.6.11", "4.0.0", "4.0.0", "", "Upgrade the target"},
		{"3.6.11", "4.0.1", "", "", ""},
		{"4.0.11", "4.0.15", "4.0.12", "4.0.12", "4.1"},
		{"4.0.11", "4.1.0", "4.0.12", "4.0.12", "4.1"},
		{"4.0.12", "4.0.15", "4.1", "", "another target"},
		{"4.0.12", "4.1.0", "", "", ""},
		{"", "4.0.14", "", "", ""},
	} {
		got := RefusalBetween(version(t, test.source), version(t, test.target))
		says := func(text, want string) bool { return (text == "") == (want == "") && strings.Contains(text, want) }
		if !says(got.Reason, test.reason) || !says(got.Way, test.way) || got.UpgradeTo != version(t, test.upgrade) {
			t.Errorf("%s to %s: got %+v", test.source, test.target, got)
		}
	}
}

func TestMigrationFaultBehind(t *testing.T) {
	for _, test := range []struct {
		symptom      Symptom
		target, want string
	}{
		{NoConnection, "3.6.14", "connections-not-imported"},
		{NoConnection, "4.0.14", ""},
		{SAASStays, "3.6.9", "remove-saas-hangs"},
		{SAASStays, "3.5.7", ""},
		{NoRecord, "3.6.9", "no-record-of-source"},
	} {
		if got, _ := MigrationFaultBehind(test.symptom, version(t, test.target)); got.ID != test.want {
			t.Errorf("%s on %s: got %q, want %q", test.symptom, test.target, got.ID, test.want)
		}
	}
}
