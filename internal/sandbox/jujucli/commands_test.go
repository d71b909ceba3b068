package jujucli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"juju-xrel/internal/sandbox/jujucli"
)

const onKubernetes = `
controllers:
  cos: {version: "%s", cloud: k8s, service-type: loadbalancer, models: {db: {applications: {postgresql-k8s: }}}}
`

func TestSyntaxThatSomeReleasesLack(t *testing.T) {
	const fromThree, fromThreeTwo = "3.1 3.4 3.6 4.0", "3.4 3.6 4.0"
	eachRelease(t, func(term *terminal, release string) {
		for _, c := range []struct {
			line, releases string
			code           int
		}{
			{"integrate till absent", fromThree, 1},
			{"add-relation till absent", "2.9", 1},
			{"relate till absent --via 192.0.2.0/24", fromThree, 1},
			{"status --integrations", fromThree, 0},
			{"model-secret-backend", "4.0", 0},
			{"model-defaults --cloud lxd", fromThree, 0},
			{"add-secret-backend safe vault endpoint=https://vault.example.test:8200", fromThree, 0},
			{"set-firewall-rule juju-application-offer --allowlist 10.0.0.0/8", fromThreeTwo, 0},
			{"exec --unit till/0 --wait 1m -- open-port 80/tcp", fromThree, 0},
			{"exec --unit till/0 --timeout 1m -- open-port 80/tcp", "2.9", 0},
		} {
			if slices.Contains(strings.Fields(c.releases), release) {
				term.run(c.code, c.line)
			} else {
				term.run(2, c.line, "not a juju command|not defined|can only be used")
			}
		}
	})
}

func TestCommandsThatOnlyShow(t *testing.T) {
	eachRelease(t, func(term *terminal, release string) {
		term.run(0, "controllers", `^north +admin/db +admin +lxd`, `^south\*`)
		term.run(0, "show-controller north", "agent-version: "+release)
		term.run(0, "models -c north", "^admin/db +iaas$", "!shop")
		term.run(0, "show-model north:admin/db", "^db:$", "life: alive")
		term.run(1, "show-model north:absent", "not found")
		term.run(0, "status -m north:"+term.sb.ModelUUID("north:admin/db"), "^ledger-db/0")
		term.run(1, "find-offers --url north:admin/db", "no matching application offers")
		term.run(0, "offer -c north db.ledger-db:database ledger")
		term.run(0, "find-offers --url north:admin/db", "^north +admin/db.ledger +postgresql_client:database$")
		term.run(1, "relate till north:admin/db.ledger:database", "shouldn't include endpoint")
		term.run(0, "relate till north:admin/db.ledger")
		crossModel := "cross-model: true"
		if release == "4.0" {
			crossModel = "!" + crossModel // 4.0 never sets it
		}
		term.run(0, "show-unit till/0", "endpoint: db", crossModel)
		term.run(0, "config -m north:db ledger-db", "application: ledger-db")
		term.run(1, "config -m north:db ledger", `application "ledger" not found`)
		term.run(1, "refresh ledger", `application "ledger" not found`)
	})
}

func TestUnits(t *testing.T) {
	const failing = `controllers: {c: {version: "%s", models: {shop: {applications: {till: {fail-hook: install}, backend: }}}}}`
	for _, release := range []string{"2.9", "3.6", "4.0"} {
		term := open(t, fmt.Sprintf(failing, release))
		term.run(0, "debug-log --replay --no-tail --include till/0", "^unit-till-0: ERROR hook failed")
		term.run(0, "debug-log --replay --no-tail --include backend", "!ERROR")
		term.run(0, "resolved till/0")
		term.run(0, "debug-log --replay --no-tail", "!ERROR")
		term.run(0, "add-unit till -n 2")
		term.run(0, "status", "^till/2")
		term.run(0, "exec -m controller --all -- echo open", "^open$")
		term.run(1, "exec --unit till/0 -- exit 4", "exit status 4")
		term.run(1, "exec --unit till/9 -- true", "not found")
	}
}

func TestKubernetesModels(t *testing.T) {
	term := open(t, fmt.Sprintf(onKubernetes, "3.1"))
	term.run(0, "add-unit postgresql-k8s")
	term.run(0, "status postgresql-k8s", "^postgresql-k8s/1")
	term.run(2, "set-firewall-rule juju-application-offer --whitelist 10.0.0.0/8", "not supported on container models")

	path := filepath.Join(t.TempDir(), "clouds.yaml")
	const clouds = "clouds: {k8s: {type: kubernetes, endpoint: 'https://192.0.2.99:6443'}}"
	if err := os.WriteFile(path, []byte(clouds), 0o600); err != nil {
		t.Fatal(err)
	}
	term.run(1, "update-k8s k8s -f "+path, "stops to ask")
	term.run(1, "update-k8s other -c cos -f "+path, "not found in file")
	term.run(0, "update-k8s k8s -c cos -f "+path, "updated on controller")
}

func TestMovingSecrets(t *testing.T) {
	term := open(t, fmt.Sprintf(onKubernetes, "3.6"))
	term.run(0, "model-defaults -c cos --cloud k8s secret-backend=internal")
	term.run(0, "model-defaults secret-backend", "^internal$")
	term.run(0, "model-config -m cos:db --reset secret-backend")
	term.run(0, "model-config secret-backend", "^internal$")
	term.run(0, "model-defaults --cloud k8s --reset secret-backend")
	term.run(0, "model-defaults secret-backend", "^auto$")
	term.run(1, "model-defaults --cloud absent secret-backend=internal", "not found")

	term = open(t, fmt.Sprintf(onKubernetes, "4.0"))
	term.run(0, "add-secret-backend -c cos safe vault endpoint=https://vault.example.test:8200 token=s.made-up")
	term.run(0, "model-secret-backend safe")
	term.run(0, "model-secret-backend", "^safe$")

	term = open(t, fmt.Sprintf(onKubernetes, "2.9"))
	term.run(0, "model-defaults k8s egress-subnets=192.0.2.0/24")
	term.run(0, "model-defaults egress-subnets", "^192.0.2.0/24$")
}

func TestUsersAndClouds(t *testing.T) {
	eachRelease(t, func(term *terminal, _ string) {
		term.run(0, "disable-user -c north bob")
		term.run(0, "show-user -c north bob", "disabled: true")
		term.run(0, "enable-user -c north bob", `User "bob" enabled`)
		term.run(0, "show-user -c north bob", "user-name: bob", "!disabled")
		term.run(1, "show-user -c north carol", "not found")
		term.run(0, "grant-cloud -c north bob add-model lxd")
		term.run(1, "grant-cloud -c north bob add-model absent", "not found")
		term.run(0, "login -c north")
		term.run(0, "switch", "^north:")
	})
}

func TestWhatTheSandboxCannotCarryOut(t *testing.T) {
	term := open(t, "controllers: {c: {client: {credential: wrong}}}")
	for _, line := range []string{
		"bootstrap microk8s c-lb --config controller-service-type=loadbalancer",
		"add-k8s routable --client",
		"add-model -c c db --config secret-backend=internal",
		"upgrade-controller -c c",
		"login -c c",
		"status --format json",
	} {
		term.run(jujucli.ExitNotSimulated, line, "does not simulate")
	}
	term.run(2, "upgrade-controller -m c:controller", "not defined: -m")
	term.run(1, "upgrade-controller -c absent", "not found")
}
