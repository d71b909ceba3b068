//go:build live

package live

import (
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"slices"
	"strings"
)

// exitStillBroken is what repair gives when it has left a fault.
const exitStillBroken = 5

// dayTwo takes a working relation through suspend, resume, repair, move and revoke, and leaves it working.
func (r *run) dayTwo(ctx context.Context, xrel, offering, consuming string) {
	offer, second, consumer := offering+".provider", offering+".second", consuming+".requirer"
	change := func(want step, args ...string) {
		r.t.Helper()
		var doc document
		if err := json.Unmarshal(r.must(ctx, xrel, append(args, "--yes", "--debug", "--format", "json")...), &doc); err != nil {
			r.fatalf("cannot parse the output of %s: %v", args[0], err)
		}
		if !slices.Contains(doc.Steps, want) {
			r.fatalf("%s has the steps %v, want %v", args[0], doc.Steps, want)
		}
	}
	// The requirer's own status shows that its hooks have run, and that data has crossed again.
	suspend := func() {
		change(step{"suspend", "update"}, "suspend", offer, consumer, "--message", "live test")
		r.await(ctx, consuming, "requirer", "parted")
	}

	suspend()
	change(step{"resume", "update"}, "resume", offer, consumer)
	r.await(ctx, consuming, "requirer", "greeted")

	suspend()
	r.mustExit(ctx, exitStillBroken, xrel, "repair", offer, "--yes")
	change(step{"resume", "update"}, "repair", offer, "--allow", "resume")
	r.await(ctx, consuming, "requirer", "greeted")

	// An external user needs no account, so none is left behind on the controller.
	visitor := r.config.name + "@external"
	change(step{"grant", "create"}, "apply", second+":greeting", "--application", "provider", "--grant", visitor)
	change(step{"grant", "remove"}, "revoke", second, visitor)

	for _, offers := range [][2]string{{offer, second}, {second, offer}} {
		change(step{"relate", "create"}, "move", offers[0], offers[1], consumer)
		r.await(ctx, consuming, "requirer", "greeted")
	}
	change(step{"offer", "remove"}, "remove", second, "--offers")
}

// mustExit runs a command that is to end with a code other than 0.
func (r *run) mustExit(ctx context.Context, code int, name string, args ...string) {
	r.t.Helper()
	r.t.Log(r.logf("$ juju-xrel %s", strings.Join(args, " ")))
	stdout, stderr, err := output(ctx, name, args...)
	r.logf("%s%s", stderr, stdout)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != code {
		r.fatalf("%s gave %v, want exit %d", args[0], err, code)
	}
}
