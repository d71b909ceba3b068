package clients

import (
	"math"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/state"
)

func TestKindOfRefusal(t *testing.T) {
	for _, test := range []struct {
		code, message string
		want          state.FaultKind
	}{
		{"already exists", `cannot add relation "a:x b:y": relation a:x b:y`, state.AlreadyExists},
		{"already exists", `cannot add relation "a:x b:y": relation a:x b:y is dying, but not yet removed`, state.Dying},
		{"already exists", `saas application called "pg" exists but is terminating`, state.Dying},
		{"", `cannot add relation "a:x b:y": application "a" is not alive`, state.Dying},
		{"", `adding relation between endpoints "a" and "b": already exists`, state.AlreadyExists},
		{"bad request", `offer "pg" already exists, updating offers is not supported`, state.NotUpdatable},
		{"", `establishing a new relation for a:x would exceed its maximum relation limit of 1`, state.LimitReached},
		{"", `cannot delete application offer "pg": offer has 1 relation`, state.InUse},
		{"", `cannot delete offer "uuid", it has 2 connections`, state.InUse},
		{"", `cannot update application offer "pg": application endpoint "db" has active consumers`, state.InUse},
		{"", `adding relation between endpoints "a" and "b": relation endpoint not found`, state.NotRelatable},
		{"", `could not grant offer access: user "bbo" does not exist locally: gone`, state.NotFound},
		{"", `removing "pg": offer not found`, state.NotFound},
		{"", "login failed - maintenance in progress", state.Busy},
		{"operation is blocked", "the database is dying: permission denied", state.Blocked},
		{"", "conflicting endpoint db", state.Unrecognised},
	} {
		if got := kindOf(&rpc.Error{Code: test.code, Message: test.message}); got != test.want {
			t.Errorf("%s: got kind %d, want %d", test.message, got, test.want)
		}
	}
}

func TestSAASFault(t *testing.T) {
	const discharge = `cannot get discharge from "https://192.0.2.10:17070/offeraccess": `
	for _, test := range []struct {
		status, message string
		want            state.SAASFault
	}{
		{"active", "", state.SAASSound},
		{"error", `hook failed: "install"`, state.SAASSound},
		{"blocked", "cannot connect to external controller", state.SAASSound},
		{"unknown", "", state.SAASSilent},
		{"waiting", "waiting for first status update", state.SAASSilent},
		{"terminated", "offer has been removed", state.SAASTerminated},
		{"error", "cannot connect to external controller: api connection open timed out", state.SAASNoPath},
		{"error", "cannot connect to external controller: dial tcp: connect: permission denied", state.SAASNoPath},
		{"error", discharge + "dial tcp: i/o timeout", state.SAASNoPath},
		{"error", discharge + "third party refused discharge: cannot discharge: permission denied", state.SAASRefused},
	} {
		if got := saasFault(test.status, test.message); got != test.want {
			t.Errorf("%s, %s: got fault %d, want %d", test.status, test.message, got, test.want)
		}
	}
}

func TestStatusDigest(t *testing.T) {
	var wire fullStatus
	err := rpc.Decode([]byte(`{"model":{},"machines":{"10":{},"2":{}},
	"applications":{
	  "agent":{"subordinate-to":["till"],"units":null,"err":null},
	  "lost":{"err":{"message":"charm not found","code":"not found"}},
	  "till":{"life":"dying","status":{"status":"waiting","info":"for db"},"units":{
	    "till/10":{"public-address":"192.0.2.1","agent-status":{"status":"executing","info":"running db-relation-joined hook for remote-1f/0"},
	      "subordinates":{"agent/0":{"agent-status":{"status":"executing","info":"running secret-changed hook for secret:9m4e"}}}},
	    "till/2":{"workload-status":{"status":"error","info":"hook failed: \"my-db-relation-changed\"","data":{"relation-id":0}}},
	    "till/3":{"workload-status":{"status":"blocked","info":"hook failed: \"db-relation-changed\""}}}}},
	"remote-applications":{"quiet":{"status":{"status":"unknown"}},"new":{"status":{"status":"unknown","info":"waiting for first status update"}},
	  "pg":{"offer-url":"?","status":{"status":"active","info":"a\n+ forged\u001b[2J"}}}}`), &wire)
	if err != nil {
		t.Fatal(err)
	}
	want := state.Status{
		Applications: map[string]state.Application{
			"agent": {Name: "agent", Subordinate: true, Units: []state.Unit{{Name: "agent/0", Address: "192.0.2.1", Hook: state.Hook{Name: "secret-changed"}}}},
			"lost":  {Name: "lost", Incomplete: true},
			"till": {Name: "till", Dying: true, Workload: state.Workload{Status: "waiting", Message: "for db"}, Units: []state.Unit{
				{Name: "till/2", Hook: state.Hook{Name: "my-db-relation-changed", Endpoint: "my-db", Failed: true, RelationID: state.Know(0)},
					Workload: state.Workload{Status: "error", Message: `hook failed: "my-db-relation-changed"`}},
				{Name: "till/3", Workload: state.Workload{Status: "blocked", Message: `hook failed: "db-relation-changed"`}},
				{Name: "till/10", Address: "192.0.2.1", Hook: state.Hook{Name: "db-relation-joined", Endpoint: "db", Remote: "remote-1f"}},
			}},
		},
		SAAS: map[string]state.SAAS{
			"pg":    {Name: "pg", Status: "active", Message: `a\n+ forged\x1b[2J`},
			"quiet": {Name: "quiet", Status: "unknown", Fault: state.SAASSilent, Unset: true},
			"new":   {Name: "new", Status: "unknown", Fault: state.SAASSilent, Message: "waiting for first status update"},
		},
		Offers:       map[string]int{},
		UnitsInError: []string{"till/2"},
	}
	reply := StatusReply{wire: wire, redactor: newRedactor(nil)}
	got, err := reply.Trimmed(func(state.Status) []string { return []string{"agent", "lost", "till"} })
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v\n%v", got, want, err)
	}

	// A subordinate's units lie under those of a principal that takes no part.
	got, err = reply.Trimmed(func(state.Status) []string { return []string{"agent"} })
	if err != nil || !reflect.DeepEqual(got.Applications["agent"], want.Applications["agent"]) || got.Applications["till"].Units != nil {
		t.Errorf("got %+v: %v", got, err)
	}
}

func TestWithoutCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"":                                   "",
		"http://bob:p@ss/w%@squid.test:3128": "http://squid.test:3128",
		"bob:pw@squid.test:3128":             "squid.test:3128",
		"https://vault.test/v1?token=x":      "https://vault.test/v1",
	} {
		if got := withoutCredentials(address); got != want {
			t.Errorf("%s: got %s", address, got)
		}
	}
}

func TestBestVersion(t *testing.T) {
	for want, served := range map[int][]int{6: {5, 6, 7}, 4: {4, 3}, 8: {9, 8}} {
		if got := bestVersion(served, 6); got != want {
			t.Errorf("of %v: got %d", served, got)
		}
	}
}

func TestParseEndpoints(t *testing.T) {
	got := parseEndpoints([]string{"[::1]:17070", "jaas.test:8443/jimm/", "wss://jaas.test", "[fe80::1%eth0]:17070", ""})
	if want := []endpoint{{"[::1]:17070", ""}, {"jaas.test:8443", "/jimm"}, {"jaas.test:443", ""}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

// The script runs in a real bash, with a function in place of timeout so that nothing is dialled.
func TestProbeScript(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("left out: the probe script, since there is no bash")
	}
	const timeout = `timeout() { case "$6 $7" in
		"juju-exec.test 17070"|"::1 17070") return 0;;
		slow.test*) return 124;;
		gone.test*) printf '_: line 1: gone.test: Name or service not known\n_: Invalid argument\n' >&2;;
		shut.test*) echo '_: connect: Connection refused' >&2;;
	esac; return 1; }
`
	addresses := []string{"juju-exec.test:17070", "[::1]:17070", "slow.test:1", "gone.test:1", "shut.test:1", "odd.test:1"}
	script := probeScript(addresses)
	if strings.Contains(script, "juju-exec") {
		t.Error("Juju would refuse the script")
	}
	run := func(script string) string {
		command := exec.Command(bash, "-c", script)
		command.Env = []string{"PATH=" + t.TempDir()}
		output, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(output)
	}
	output, bare := run(timeout+script), run(script)
	for i, want := range []state.DialStage{state.DialOK, state.DialOK, state.DialSilent, state.DialNoName, state.DialRefused, 0} {
		if got, err := readDial(output, i); got.Stage != want || (err != nil) != (want == 0) {
			t.Errorf("%s: got %v, %v", addresses[i], got, err)
		}
		if _, err := readDial(bare, i); kindOf(err) != state.NotSupported {
			t.Errorf("%s without timeout: got %v", addresses[i], err)
		}
	}
	if got, err := agreedDial([]string{"xrel 0 0 ", "xrel 0 124 "}, 0); err == nil {
		t.Errorf("nodes that disagree gave %v", got)
	}
}

func TestCallTimeoutFollowsTimeout(t *testing.T) {
	for timeout, want := range map[time.Duration]time.Duration{
		2 * time.Second: 10 * time.Second,
		defaultTimeout:  5 * time.Minute,
		time.Minute:     30 * time.Minute,
		math.MaxInt64:   math.MaxInt64,
	} {
		if got := callTimeoutFor(timeout); got != want {
			t.Errorf("of %s: got %s", timeout, got)
		}
	}
}
