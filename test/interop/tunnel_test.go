//go:build interop

package interop

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/sandbox"
)

// Only the tunnel leads to microk8s, which consumes: it can dial out although
// nobody can dial in.
const (
	tunnelScenario = `
controllers:
  maas: {cloud: maas, models: {db: {applications: {postgresql: }}}}
  microk8s: {cloud: microk8s, models: {bench: {applications: {sysbench: }}}}
`
	tunnelRequest = " maas:db.postgresql:database microk8s:bench.sysbench"
)

func TestTunnelThroughARealAPIServer(t *testing.T) {
	admin := startCluster(t)
	sb := start(t, tunnelScenario, sandbox.Options{})
	node := startKubelet(t, sb.Contact("microk8s").Addr)
	proxy := bootstrap(t, admin, node.port)
	simulated := useCluster(t, sb, proxy)

	t.Run("the simulated API answers as the real one does", func(t *testing.T) {
		compareAPIs(t, simulated, proxy)
	})
	t.Run("apply, rerun and remove", func(t *testing.T) {
		applied := xrel(t, sb.Env(), 0, "apply --yes --debug"+tunnelRequest)
		applied.wantConfirmed(t)
		if node.forwarded.Load() == 0 {
			t.Error("nothing went through the kubelet")
		}
		if strings.Contains(applied.all, proxy.Token) {
			t.Error("the service account's token was printed")
		}
		xrel(t, sb.Env(), 0, "plan --exit-code"+tunnelRequest)
		xrel(t, sb.Env(), 0, "remove --yes --offers"+tunnelRequest)
		xrel(t, sb.Env(), 4, "plan --exit-code"+tunnelRequest)
	})

	refused := func(t *testing.T, api kubeAPI, words ...string) {
		t.Helper()
		useCluster(t, sb, api)
		before := sb.State()
		out := xrel(t, sb.Env(), 1, "apply --yes"+tunnelRequest)
		t.Log(out.stderr)
		for _, word := range append(words, "microk8s") {
			if !strings.Contains(out.stderr, word) {
				t.Errorf("the error does not say %q", word)
			}
		}
		if strings.Contains(out.all, api.Token) {
			t.Error("the service account's token was printed")
		}
		if !reflect.DeepEqual(sb.State(), before) {
			t.Errorf("something was changed:\n%s", sb.State())
		}
	}
	t.Run("a refused token", func(t *testing.T) {
		refused(t, kubeAPI{proxy.Host, proxy.CACert, "a-revoked-secret"}, "Kubernetes", "token")
	})
	t.Run("a missing pod", func(t *testing.T) {
		admin.must(t, http.MethodDelete, podPath+"?gracePeriodSeconds=0", "")
		refused(t, proxy, "pod", "controller-service")
	})
}

// useCluster points the store's proxy-config at api, and returns where it pointed.
func useCluster(t *testing.T, sb *sandbox.Sandbox, api kubeAPI) (previous kubeAPI) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(sb.StoreDir(), "controllers.yaml"))
	must(t, err)
	var store map[string]any
	must(t, yaml.Unmarshal(data, &store))
	config := store
	for _, key := range []string{"controllers", "microk8s", "proxy-config", "config"} {
		config = config[key].(map[string]any)
	}
	previous = kubeAPI{config["api-host"].(string), config["ca-cert"].(string), config["service-account-token"].(string)}
	config["api-host"], config["ca-cert"], config["service-account-token"] = api.Host, api.CACert, api.Token
	data, err = yaml.Marshal(store)
	must(t, err)
	writeFile(t, sb.StoreDir(), "controllers.yaml", string(data))
	return previous
}

// compareAPIs also shows that the proxy account has no right beyond Juju's.
func compareAPIs(t *testing.T, simulated, genuine kubeAPI) {
	type answer struct {
		Kind, Reason, Message string
		Spec                  struct {
			Type     string
			Selector map[string]string
		}
		Items []struct {
			Metadata struct{ Name string }
			Status   struct{ Phase string }
		}
	}
	for _, tc := range []struct {
		method, path string
		badToken     bool
		want         int
	}{
		{"GET", servicePath, false, 200},
		{"GET", podPath, false, 200},
		{"GET", namespacePath + "/pods?labelSelector=app.kubernetes.io/name%3Dcontroller", false, 200},
		{"GET", namespacePath + "/pods?labelSelector=app.kubernetes.io/name%3Dother", false, 200},
		{"GET", namespacePath + "/services/other", false, 404},
		{"POST", namespacePath + "/pods/other/portforward", false, 404},
		{"POST", podPath + "/portforward", false, 400},
		{"GET", namespacePath + "/services", false, 403},
		{"GET", namespacePath + "/endpoints/controller-service", false, 403},
		{"GET", "/api/v1/namespaces/default/pods", false, 403},
		{"GET", "/api/v1/nodes", false, 403},
		{"GET", podPath + "/log", false, 403},
		{"DELETE", podPath, false, 403},
		{"GET", servicePath, true, 401},
	} {
		var answers [2]answer
		for i, api := range []kubeAPI{simulated, genuine} {
			if tc.badToken {
				api.Token = "wrong"
			}
			code, reply, err := api.do(tc.method, tc.path, "")
			must(t, err)
			if code != tc.want {
				t.Errorf("%s %s%s: %d, want %d: %s", tc.method, api.Host, tc.path, code, tc.want, reply)
			}
			must(t, json.Unmarshal(reply, &answers[i]))
		}
		if !reflect.DeepEqual(answers[0], answers[1]) {
			t.Errorf("%s %s:\nsimulated %+v\n     real %+v", tc.method, tc.path, answers[0], answers[1])
		}
	}
}
