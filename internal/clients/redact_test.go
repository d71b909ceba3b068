package clients

import (
	"strings"
	"testing"

	"juju-xrel/internal/sealed"
)

func TestMessagesLoseTheirSecretsAndNothingElse(t *testing.T) {
	r := newRedactor([]sealed.Bytes{sealed.New([]byte("correcthorse")), sealed.New([]byte("admin")), {}})
	for raw, want := range map[message]string{
		"cannot use postgres://app:p@ss/w0rd@db.test:5432/app?sslkey=x": "cannot use postgres://db.test:5432/app?[redacted]",
		"via bob:letmein@squid.test:3128":                               "via squid.test:3128",
		"the root password is letmein, so log in":                       "the root password is [redacted] so log in",
		`bad config {"api_token": "two words"}`:                         `bad config {"api_token": [redacted]}`,
		"bad secret password=abc DB_PASS: def key=ghi":                  "bad secret password=[redacted] DB_PASS: [redacted] key=[redacted]",
		"Authorization: Bearer abc":                                     "Authorization: Bearer [redacted]",
		"logged in with correcthorse, then (admin).":                    "logged in with [redacted], then ([redacted]).",
	} {
		if got := r.clean(raw); got != want {
			t.Errorf("%s: got %s", raw, got)
		}
	}
	for _, raw := range []message{
		`hook failed: "db-relation-changed" for remote-app:db`,
		"cannot get discharge from https://10.0.0.9:17070/offeraccess: permission denied for bob@external",
		"offer north:bob@external/store.ledger is not in admin/store",
		"the password is not set, and the token is expired",
		"cannot read secret: permission denied on secret://5f0c2b1e/abc",
		"missing key: endpoints",
		"Waiting for secret backend",
	} {
		if got := r.clean(raw); got != string(raw) {
			t.Errorf("%s: got %s", raw, got)
		}
	}
	for length := range 2 * maxText {
		if got := r.clean(message(strings.Repeat(".", length) + "correcthorse" + strings.Repeat(".", 290))); strings.Contains(got, "horse") {
			t.Fatalf("a cut has left part of the secret: %s", got)
		}
	}
}
