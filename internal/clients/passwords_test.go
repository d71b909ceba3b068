package clients

import (
	"strings"
	"testing"
)

func TestEachWayToWriteAPasswordIsRedacted(t *testing.T) {
	r := newRedactor(nil)
	// Each has "hunter" in all that is secret, and ends in a word that must stay.
	for _, raw := range []message{
		`Admin password: hunter end`,
		`the password is: hunter end`,
		`password is set to hunter end`,
		`password has been reset to hunter end`,
		`password is now hunter end`,
		`password changed to hunter end`,
		`the password for user bob is hunter end`,
		`password for operator: hunter2 end`,
		`log in with password hunter2 end`,
		`set password to hunter#x end`,
		`wrong password "hunter hunter" end`,
		"use the token `hunter` end",
		`password => hunter end`,
		`password -> hunter end`,
		`password := hunter end`,
		`PGPASSWORD=hunter end`,
		`host=db user=app password='hunter\' hunter' end`,
		`Server=db;Pwd=hunter;Uid=app end`,
		`jdbc:mysql://db/app?user=app&password=hunter end`,
		`root:hunter@tcp(db:3306)/app end`,
		`redis://:hunter@db:6379 end`,
		`scott/hunter@db.test:1521/app end`,
		`{"password": "hunter\" hunter"} end`,
		`{\"password\": \"hunter hunter\"} end`,
		`{'password': b'hunter hunter'} end`,
		`{"passwords": ["hunter", "hunter"]} end`,
		`"credentials": {"user": "a", "value": "hunter"} end`,
		`config["password"] = hunter end`,
		`**Password**: hunter end`,
		`db_pw=hunter password_hash=hunter password2: hunter end`,
		`<password>hunter</password> end`,
		`Command ['mysql', '--password=hunter'] end`,
		`mysql -u root -phunter end`,
		`tool --password hunter end`,
		`curl -u admin:hunter end`,
		`CREATE USER app IDENTIFIED BY 'hunter' end`,
		`Authorization: Basic hunter== end`,
		`AWS_SECRET_ACCESS_KEY=hunter end`,
		`Secret content: hunter end`,
		`Unseal Key 1: hunter end`,
		`creds: admin/hunter end`,
		`login with admin/hunter2 end`,
		`got hvs.hunterhunterhunter and ghp_hunterhunterhunter and eyJhunterhunter.hunter.hunter end`,
		"bad -----BEGIN RSA PRIVATE KEY-----\nhunter\n-----END RSA PRIVATE KEY----- end",
	} {
		if got := r.clean(raw); strings.Contains(got, "hunter") || !strings.HasSuffix(got, " end") {
			t.Errorf("%s: got %s", raw, got)
		}
	}
	if got := r.clean("Password for admin: hunter"); got != "Password for admin: [redacted]" {
		t.Errorf("got %s", got)
	}
}

func TestOrdinaryMessagesAreNotRedacted(t *testing.T) {
	r := newRedactor(nil)
	for _, raw := range []message{
		`password authentication failed for user "operator"`,
		`Failed to set password for user operator: connection refused`,
		`Failed to rotate the password: timeout`,
		`Password setting for system users failed.`,
		`Waiting for passwords to be created`,
		`Run the get-admin-password action on grafana/0`,
		`Please authorize charm (see the action's token parameter)`,
		`Waiting for a token from keystone/0`,
		`Missing token for k8s-worker/1`,
		`the token is valid, and the secret is ready`,
		`token expires in 24h`,
		`unexpected token '<' in JSON`,
		`secret "d2f8ku7mp25c77g0" not found`,
		`Missing S3 parameters: ['access-key', 'secret-key']`,
		`Waiting for database credentials`,
		`--password is required`,
		`Vault needs to be unsealed with 3 keys`,
		`mysql is not ready on port 3306`,
		`bypass: on, passive: 2`,
		`cannot read alice@external/store.ledger`,
	} {
		if got := r.clean(raw); got != string(raw) {
			t.Errorf("%s: got %s", raw, got)
		}
	}
}
