//go:build interop && linux

package interop

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"juju-xrel/internal/sandbox"
	"juju-xrel/internal/sandbox/network"
)

// The laptop and the consuming controller's machine share one link. The laptop
// has a further address, to which the other has no route, as with a cluster IP.
const (
	laptopIP   = "10.77.0.1"
	consumerIP = "10.77.0.2"
	clusterIP  = "10.152.183.10"

	clusterName = "controller-service.controller-north.svc.cluster.local"

	// sealedVariable tells a test process that it has the namespaces to itself.
	sealedVariable = "XREL_INTEROP_SEALED"
)

// The laptop logs in to north by the very name that north advertises.
const namespacesScenario = `
controllers:
  north: {%s, client: {endpoints: ["%s:17070"], tunnel: none}, models: {db: {applications: {backend: }}}}
  south: {cloud: %s, client: {direct: true}, models: {shop: {applications: {frontend: }}}}
`

func TestNamesThatWorkOnlyOnTheLaptop(t *testing.T) {
	if os.Getenv(sealedVariable) == "" {
		rerunSealed(t)
		return
	}
	var laptop host
	consumer := connect(t, laptop)
	for _, tc := range []struct {
		// cloud is the consuming controller's.
		summary, name, cloud string
		// complaint is what bash says on the consuming controller's machine.
		complaint string
		// plain and probed are the dns-reachability findings, without and with --probe.
		plain, probed string
	}{
		{"a cluster that may share a host with LXD", clusterName, "lxd", "Name or service not known", "pass client", "fail consumer"},
		{"a cluster name", clusterName, "maas", "Name or service not known", "fail class", "fail consumer"},
		{"an unqualified name", "north", "lxd", "Name or service not known", "fail class", "fail consumer"},
		{"a name that only the laptop's DNS has", "north.office.test", "lxd", "Name or service not known", "pass client", "fail consumer"},
		{"a name that both have and one can route to", "north.island.test", "lxd", "Network is unreachable", "pass client", "fail consumer"},
		{"a name that works from both", "north.shared.test", "lxd", "", "pass client", "pass consumer"},
	} {
		t.Run(tc.summary, func(t *testing.T) {
			north := "addresses: [" + tc.name + "]"
			if tc.name == clusterName {
				north = "cloud: microk8s, cluster-ip: " + clusterIP
			}
			sb := start(t, fmt.Sprintf(namespacesScenario, north, tc.name, tc.cloud), sandbox.Options{
				Exec: func(_, script string) (string, string, int) { return consumer.bash(script) },
			})
			forward(t, ":17070", sb.Contact("north").Addr)

			dial := "exec 3<>/dev/tcp/" + tc.name + "/17070"
			if _, stderr, code := laptop.bash(dial); code != 0 {
				t.Fatalf("the laptop cannot reach it: %s", stderr)
			}
			if _, stderr, code := consumer.bash(dial); (code == 0) != (tc.complaint == "") || !strings.Contains(stderr, tc.complaint) {
				t.Fatalf("the consuming side says %q, want %q", stderr, tc.complaint)
			}

			// With none of the sandbox's proxy, juju-xrel meets the real resolver and routes.
			env := []string{"JUJU_DATA=" + sb.StoreDir()}
			for flags, want := range map[string]string{"": tc.plain, " --probe": tc.probed} {
				code := 0
				if strings.HasPrefix(want, "fail") {
					code = 3
				}
				plan := xrel(t, env, code, "plan north:db.backend:website south:shop.frontend"+flags)
				var got []string
				for _, check := range plan.Checks {
					if check.ID == "dns-reachability" {
						got = append(got, check.Status+" "+check.Evidence)
						t.Logf("plan%s: %s", flags, check.Detail)
					}
				}
				if len(got) != 1 || got[0] != want {
					t.Errorf("plan%s finds %q, want %q", flags, got, want)
				}
			}
		})
	}
}

// rerunSealed runs the test again in network and mount namespaces of its own,
// from which nothing leads out and in which it needs no root.
func rerunSealed(t *testing.T) {
	onPath(t, "unshare", "nsenter", "ip", "mount", "bash", "timeout")
	installed(t, "deb/usr/sbin/dnsmasq")
	seal := []string{"--map-root-user", "--net", "--mount"}
	if out, err := exec.Command("unshare", append(seal, "true")...).CombinedOutput(); err != nil {
		missing(t, "user namespaces", fmt.Errorf("%w: %s", err, out))
	}
	cmd := exec.CommandContext(t.Context(), "unshare", append(seal, os.Args[0], "-test.v", "-test.timeout=5m", "-test.run=^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), sealedVariable+"=1")
	out, err := cmd.CombinedOutput()
	t.Logf("in the namespaces:\n%s", out)
	if err != nil || !bytes.Contains(out, []byte("--- PASS: "+t.Name()+" ")) {
		t.Errorf("it did not pass there: %v", err)
	}
}

// host is the words that run a command in one machine's namespaces. The laptop
// needs none, since it has this process's.
type host []string

func (h host) command(args ...string) *exec.Cmd {
	line := append(h[:len(h):len(h)], args...)
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

func (h host) bash(script string) (stdout, stderr string, code int) {
	var out, errs strings.Builder
	cmd := h.command("bash", "-c", script)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		return "", err.Error(), -1
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func (h host) must(t *testing.T, format string, args ...any) {
	t.Helper()
	script := fmt.Sprintf(format, args...)
	if _, stderr, code := h.bash("set -e; " + script); code != 0 {
		t.Fatalf("%s: exit %d: %s", script, code, stderr)
	}
}

// connect makes the consuming controller's machine, and wires it to the laptop.
func connect(t *testing.T, laptop host) host {
	if links, err := net.Interfaces(); err != nil || len(links) == 0 || links[0].Flags&net.FlagUp != 0 {
		t.Fatalf("%s is set outside a new network namespace", sealedVariable)
	}
	holder := laptop.command("unshare", "--net", "--mount", "sleep", "infinity")
	daemon(t, holder)
	pid := strconv.Itoa(holder.Process.Pid)
	eventually(t, func() error {
		if name, _ := os.ReadFile("/proc/" + pid + "/comm"); string(name) != "sleep\n" {
			return fmt.Errorf("the second namespace is held by %q", name)
		}
		return nil
	})
	consumer := host{"nsenter", "--target", pid, "--net", "--mount"}

	laptop.must(t, "ip link add wire type veth peer name wire netns %s; ip address add %s/32 dev lo", pid, clusterIP)
	both := []string{"north.shared.test," + laptopIP, "north.island.test," + clusterIP}
	laptop.configure(t, laptopIP, "office.test", append(both, "north.office.test,"+laptopIP, clusterName+","+clusterIP))
	consumer.configure(t, consumerIP, "site.test", both)
	return consumer
}

// configure gives a host its address, and a DNS server that knows only records.
func (h host) configure(t *testing.T, ip, searchDomain string, records []string) {
	h.must(t, "ip link set lo up; ip address add %s/30 dev wire; ip link set wire up", ip)
	dir := t.TempDir()
	for name, content := range map[string]string{
		"resolv.conf":   "nameserver " + ip + "\nsearch " + searchDomain + "\n",
		"nsswitch.conf": "hosts: dns\n",
	} {
		h.must(t, "mount --bind %q /etc/%s", writeFile(t, dir, name, content), name)
	}
	// A caching daemon would answer from outside the namespace.
	h.must(t, "if [ -d /var/run/nscd ]; then mount -t tmpfs none /var/run/nscd; fi")

	args := []string{
		installed(t, "deb/usr/sbin/dnsmasq"), "--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts",
		"--bind-interfaces", "--listen-address=" + ip, "--local=/#/",
	}
	for _, record := range records {
		args = append(args, "--host-record="+record)
	}
	dnsmasq := h.command(args...)
	var libraries []string
	for _, pattern := range []string{"lib/*-linux-gnu*", "usr/lib/*-linux-gnu*"} {
		found, _ := filepath.Glob(filepath.Join(installed(t, "deb"), pattern))
		libraries = append(libraries, found...)
	}
	dnsmasq.Env = append(dnsmasq.Env, "LD_LIBRARY_PATH="+strings.Join(libraries, ":"))
	daemon(t, dnsmasq)
	eventually(t, func() error { return h.command("getent", "hosts", "north.shared.test").Run() })
}

// forward puts a simulated controller on the laptop's real addresses.
func forward(t *testing.T, from, to string) {
	listener, err := net.Listen("tcp4", from)
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer near.Close()
				if far, err := net.Dial("tcp", to); err == nil {
					defer far.Close()
					network.Splice(near, far)
				}
			}()
		}
	}()
}
