//go:build interop

package interop

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/cri-streaming/pkg/streaming/portforward"

	"juju-xrel/internal/sandbox/network"
)

// kubeAPI is a Kubernetes API and one user's way in, as proxy-config has them.
type kubeAPI struct {
	Host   string `yaml:"api-host"`
	CACert string `yaml:"ca-cert"`
	Token  string `yaml:"service-account-token"`
}

func (k kubeAPI) do(method, path, body string) (code int, reply []byte, err error) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(k.CACert))
	client := http.Client{Timeout: patience, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	defer client.CloseIdleConnections()
	req, err := http.NewRequest(method, k.Host+path, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	req.Header.Set("Authorization", "Bearer "+k.Token)
	req.Header.Set("Content-Type", "application/yaml")
	if method == http.MethodPatch {
		req.Header.Set("Content-Type", "application/merge-patch+json")
	}
	resp, err := client.Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	reply, err = io.ReadAll(resp.Body)
	return resp.StatusCode, reply, err
}

func (k kubeAPI) try(method, path, body string) ([]byte, error) {
	code, reply, err := k.do(method, path, body)
	if err == nil && code >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %d %s", method, path, code, reply)
	}
	return reply, err
}

func (k kubeAPI) must(t *testing.T, method, path, body string) []byte {
	t.Helper()
	reply, err := k.try(method, path, body)
	must(t, err)
	return reply
}

// startCluster runs etcd and kube-apiserver on loopback, and returns the
// administrator's way in.
func startCluster(t *testing.T) kubeAPI {
	etcd, apiserver := installed(t, "kube/bin/etcd"), installed(t, "kube/bin/kube-apiserver")
	dir := t.TempDir()
	run := func(program string, args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Env = []string{} // No proxy.
		daemon(t, cmd)
	}
	clients, peers := "http://"+freeAddress(t), "http://"+freeAddress(t)
	run(etcd, "--data-dir", filepath.Join(dir, "etcd"), "--listen-client-urls", clients, "--advertise-client-urls", clients,
		"--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers, "--initial-cluster", "default="+peers)

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	keyFile := writeFile(t, dir, "sa.key", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	address := freeAddress(t)
	admin := kubeAPI{Host: "https://" + address, Token: rand.Text()}
	run(apiserver, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--secure-port="+strings.TrimPrefix(address, "127.0.0.1:"), "--etcd-servers="+clients, "--cert-dir="+dir,
		"--token-auth-file="+writeFile(t, dir, "tokens.csv", admin.Token+",admin,1,system:masters\n"), "--authorization-mode=RBAC",
		"--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile, "--service-account-issuer="+admin.Host,
		"--service-cluster-ip-range=10.152.183.0/24", "--kubelet-preferred-address-types=InternalIP")
	eventually(t, func() error {
		certificate, err := os.ReadFile(filepath.Join(dir, "apiserver.crt"))
		if err == nil {
			admin.CACert = string(certificate)
			_, err = admin.try(http.MethodGet, "/readyz", "")
		}
		return err
	})
	return admin
}

const (
	namespacePath = "/api/v1/namespaces/controller-microk8s"
	rbacPath      = "/apis/rbac.authorization.k8s.io/v1/namespaces/controller-microk8s"
	podPath       = namespacePath + "/pods/controller-0"
	servicePath   = namespacePath + "/services/controller-service"
)

// bootstrap makes the objects that Juju's bootstrap does, with the controller's
// pod on a node whose kubelet is at kubeletPort. It returns the way in of Juju's
// proxy account.
func bootstrap(t *testing.T, admin kubeAPI, kubeletPort int) kubeAPI {
	for _, object := range [][2]string{
		{"/api/v1/namespaces", `metadata: {name: controller-microk8s}`},
		{"/api/v1/nodes", `metadata: {name: node}`},
		{namespacePath + "/serviceaccounts", `metadata: {name: controller}`},
		{namespacePath + "/serviceaccounts", `metadata: {name: controller-proxy}`},
		{rbacPath + "/roles", `
metadata: {name: controller-proxy}
rules:
- {apiGroups: [""], resources: [pods], verbs: [list, get, watch]}
- {apiGroups: [""], resources: [services], verbs: [get]}
- {apiGroups: [""], resources: [pods/portforward], verbs: [create, get]}`},
		{rbacPath + "/rolebindings", `
metadata: {name: controller-proxy}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: controller-proxy}
subjects: [{kind: ServiceAccount, name: controller-proxy, namespace: controller-microk8s}]`},
		{namespacePath + "/services", `
metadata: {name: controller-service}
spec: {selector: {app.kubernetes.io/name: controller}, ports: [{name: api-server, port: 17070}]}`},
		// The model operator shares the namespace, so a client that ignores the selector goes wrong.
		{namespacePath + "/pods", pod("a-modeloperator", "modeloperator")},
		{namespacePath + "/pods", pod("controller-0", "controller")},
	} {
		admin.must(t, http.MethodPost, object[0], object[1])
	}
	// Nothing runs in this cluster to fill in a status.
	admin.must(t, http.MethodPatch, "/api/v1/nodes/node/status", fmt.Sprintf(
		`{"status":{"addresses":[{"type":"InternalIP","address":"127.0.0.1"}],"daemonEndpoints":{"kubeletEndpoint":{"Port":%d}}}}`, kubeletPort))
	for _, path := range []string{podPath, namespacePath + "/pods/a-modeloperator"} {
		admin.must(t, http.MethodPatch, path+"/status", `{"status":{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}}`)
	}

	var issued struct{ Status struct{ Token string } }
	must(t, json.Unmarshal(admin.must(t, http.MethodPost, namespacePath+"/serviceaccounts/controller-proxy/token", "spec: {}"), &issued))
	proxy := kubeAPI{admin.Host, admin.CACert, issued.Status.Token}
	eventually(t, func() error { // The authoriser works from a cache.
		_, err := proxy.try(http.MethodGet, servicePath, "")
		return err
	})
	return proxy
}

func pod(name, label string) string {
	return fmt.Sprintf(`
metadata: {name: %s, labels: {app.kubernetes.io/name: %s}}
spec: {nodeName: node, serviceAccountName: controller, containers: [{name: main, image: never-pulled}]}`, name, label)
}

// kubelet is the one part of the cluster that is not real. It serves the
// controller's pod with the port-forward code of Kubernetes' own runtimes.
type kubelet struct {
	controller string
	port       int
	forwarded  atomic.Int32
}

func startKubelet(t *testing.T, controller string) *kubelet {
	k := &kubelet{controller: controller}
	mux := http.NewServeMux()
	mux.HandleFunc("/portForward/controller-microk8s/controller-0", func(w http.ResponseWriter, r *http.Request) {
		portforward.ServePortForward(w, r, k, "controller-0", "", &portforward.V4Options{}, time.Hour, patience, portforward.SupportedProtocols)
	})
	server := httptest.NewTLSServer(mux)
	t.Cleanup(server.Close)
	k.port = server.Listener.Addr().(*net.TCPAddr).Port
	return k
}

func (k *kubelet) PortForward(_ context.Context, _, _ string, port int32, stream io.ReadWriteCloser) error {
	if port != 17070 {
		return fmt.Errorf("nothing listens on port %d", port)
	}
	conn, err := net.Dial("tcp", k.controller)
	if err != nil {
		return err
	}
	defer conn.Close()
	k.forwarded.Add(1)
	network.Splice(stream, conn)
	return nil
}
