package clients

import "testing"

func TestSharesSecret(t *testing.T) {
	const uri = "secret://0b0e4d5c-51a7-4f6e-8a3b-2f1c9d7e6a40/d2k4m6p8r0t1v3a5c7eg"
	for _, test := range []struct {
		key   text
		value string
		want  bool
	}{
		{"secret-user", uri, true},
		{"token", "secret:d2k4m6p8r0t1v3a5c7eg", true},
		{"credentials", `{"nonce": "` + uri + `"}`, true},
		{"responses", `["{\"user\": \"secret:\\/\\/0b0e4d5c\\/d2k4\"}"]`, true},
		{"config", "key: " + uri, true},
		{"data", "key: " + uri, true},
		{"data", `{"token": "` + uri + `"}`, true},

		{"data", `{"secret-user": "` + uri + `"}`, false},
		{"config", "secret: hunter2", false},
		{"config", "secret:hunter2", false},
		{"uris", "postgresql://secret:hunter2@db/x", false},
		{"url", "top-secret://host", false},
		{"requested-secrets", `["username"]`, false},
	} {
		if got := (databag{test.key: test.value}).sharesSecret(); got != test.want {
			t.Errorf("%s: %s gives %v", test.key, test.value, got)
		}
	}
}

func TestAsksForSecrets(t *testing.T) {
	for key, want := range map[text]bool{"requested-secrets": true, "requests": true, "database": false} {
		if got := (databag{key: "[]"}).asksForSecrets(); got != want {
			t.Errorf("%s gives %v", key, got)
		}
	}
}
