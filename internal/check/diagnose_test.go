package check

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"juju-xrel/internal/diagnose"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/step"
	"juju-xrel/internal/topology"
)

func expect(t *testing.T, d Finding, parts []string) {
	t.Helper()
	text := d.Explanation() + "\n    " + strings.Join(d.FixLines(), "\n    ")
	t.Log("\n" + text)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("the diagnosis lacks %q", part)
		}
	}
}

func TestDiagnoseStep(t *testing.T) {
	kind := func(kind state.FaultKind) error { return &state.Fault{Kind: kind, Message: "as Juju put it"} }
	noPath := func(message string) error {
		return fmt.Errorf("cannot consume: %w", step.SAASError{SAAS: state.SAAS{Name: "ledger-db", Status: "error", Fault: state.SAASNoPath, Message: message}})
	}
	plain := func(*world) {}
	for _, c := range []struct {
		summary string
		setup   func(*world)
		action  step.Action
		err     error
		says    []string
	}{
		{"unrecognised", plain, step.ActionRelate, errors.New("odd\ntext"), says(`odd\ntext`, "juju debug-log -m south:admin/shop --replay")},
		{"a refused grant", plain, step.ActionGrant, kind(state.PermissionDenied), says("as Juju put it. ", "juju grant -c north bob consume admin/store.ledger-db")},
		{"a missing user", plain, step.ActionGrant, kind(state.NotFound), says("juju add-user -c north bob")},
		{"refused details", plain, step.ActionConsume, kind(state.PermissionDenied), says("juju grant -c north admin consume")},
		{"a refused relate", plain, step.ActionRelate, kind(state.PermissionDenied), says("juju grant -c south admin write admin/shop")},
		{"a block", plain, step.ActionConsume, kind(state.Blocked), says("juju enable-command -m south:admin/shop all")},
		{"a limit", plain, step.ActionRelate, kind(state.LimitReached), says("as many relations")},
		{"a lost reply", plain, step.ActionOffer, kind(state.ReplyLost), says("may or may not")},
		{"a dangling offer", func(w *world) { w.north.JAAS = true }, step.ActionOffer, kind(state.NotUpdatable), says("JAAS can keep", "another offer name")},
		{"a record left by a migration", plain, step.ActionConsume, errors.New("expected 1 controller with model 1234, got 2"), says("migrated from")},
		{"or shown by the SAAS", plain, step.ActionConsume, noPath("expected 1 controller with model 1234, got 2"), says("migrated from")},
		{"a lost record", plain, step.ActionConsume, &state.Fault{Kind: state.NotFound, Message: `refcount "controller#1234" not found`}, says("no client can fix")},
		{"a cluster-only controller", (*world).hideNorth, step.ActionConsume, noPath("cannot resolve"), says("(cluster IP)", "public-dns-address", "debug-log")},
		{"a firewall", plain, step.ActionConsume, noPath("timed out"), says("Open port 17070 of north to south")},
		{"a proxy", func(w *world) { w.south.Own.Config.Value.JujuProxy.HTTPS = "http://squid" }, step.ActionConsume, noPath("unable to connect to API: Forbidden"), says("juju-no-proxy=192.0.2.10")},
		{"no CA", func(w *world) { w.north.JAAS = true }, step.ActionConsume, noPath("x509: cannot validate certificate"), says("no CA certificate")},
	} {
		t.Run(c.summary, func(t *testing.T) {
			w := newWorld()
			w.asked().Grants = []juju.Grant{{User: "bob", Access: juju.OfferConsume}}
			c.setup(w)
			failed := lists.Filter(w.plan(t).Steps, func(s step.Step) bool { return s.Kind().Action == c.action })[0]
			expect(t, diagnose.Step(failed, c.err), c.says)
		})
	}
}

func TestPassingFaultsNeverAdviseRemoval(t *testing.T) {
	for summary, setup := range map[string]func(*world){
		"a firewall":                 func(w *world) { w.consume(fault(state.SAASNoPath, "timed out")) },
		"one of two is unregistered": func(w *world) { link(w.shop, state.Joined, "kiosk:db", "ledger-db:database") },
	} {
		w := newWorld()
		w.relate(state.Joined)
		setup(w)
		link := w.plan(t).Relations()[0].Link()
		if fix := strings.Join(diagnose.Link(link, link.Assess()).FixLines(), "\n"); fix == "" || strings.Contains(fix, "juju remove-") {
			t.Errorf("%s: the fix is %q", summary, fix)
		}
	}
}

func TestDiagnoseLink(t *testing.T) {
	for _, c := range []struct {
		summary string
		setup   func(*world)
		says    []string
	}{
		{"absent", func(w *world) { w.consume() }, says("Run this again")},
		{"suspended by a revoke", func(w *world) { w.relate(state.Suspended).User = "bob" },
			says("repair north:admin/store.ledger-db --allow grant,resume -y", "# juju resume-relation -m north:admin/store 7")},
		{"suspended on JAAS, whose groups are not listed", func(w *world) { w.relate(state.Suspended).User, w.north.JAAS = "bob", true }, says("# juju grant")},
		{"refused", func(w *world) {
			w.relate(state.Joined).User = "bob"
			w.consume(fault(state.SAASRefused, "third party refused discharge"))
		}, says("juju grant -c north bob consume")},
		{"the offer was removed", func(w *world) {
			w.relate(state.Joined)
			w.consume(fault(state.SAASTerminated, ""))
		}, says("juju remove-saas -m south:admin/shop ledger-db")},
		{"the public address was left out", func(w *world) {
			w.relate(state.Joined)
			w.consume(fault(state.SAASNoPath, "timed out"))
			w.north.Config.Value.PublicDNSAddress = "north.example.test:17070"
			w.stored(northAddress)
		}, says("without its public address north.example.test:17070", "juju-xrel repair south:admin/shop -y")},
		{"outside the allow-list", func(w *world) {
			w.relate(state.RelationError)
			w.shop.Status.Value.Relations[0].Message = "subnet 203.0.113.7/32 not in firewall whitelist"
			w.store.IngressAllow.Value = cidrs("198.51.100.0/24")
		}, says("saas-ingress-allow=198.51.100.0/24,203.0.113.7/32")},
		{"a hook, with secrets out of reach", func(w *world) {
			w.relate(state.Joined)
			onKubernetes(w.store, "one", localAPI)
			failHook(w.shop, "till", "db")
		}, says(localAPI, "secret-backend=internal", "--include till/0")},
		{"a hook, on a bad release", func(w *world) {
			w.relate(state.Joined)
			w.north.Version.Patch = 18
			failHook(w.shop, "till", "db")
		}, says("SecretNotFoundError")},
		{"one-sided at a full endpoint", func(w *world) {
			limit(w.store, "ledger-db", 1)
			w.relate(state.Joined).Model = "elsewhere"
		}, says("is full", "juju remove-relation -m north:admin/store 7")},
		{"a subordinate stays joining", func(w *world) {
			w.relate(state.Joining)
			change(w.shop, "till", func(a *state.Application) { a.Subordinate = true })
		}, says("it may be working", "debug-log")},
	} {
		t.Run(c.summary, func(t *testing.T) {
			w := newWorld()
			c.setup(w)
			near, far := state.RelationEnd{Application: "till", Endpoint: "db"}, state.RelationEnd{Application: "ledger-db", Endpoint: "database"}
			link := w.snapshot.Link(w.shop, near, far, w.offer().URL, w.store)
			expect(t, diagnose.Link(link, link.Assess()), c.says)

			link = w.snapshot.Link(w.shop, near, far, w.offer().URL, nil)
			if verdict := link.Assess(); verdict.Cause != topology.NoCause && len(diagnose.Link(link, verdict).FixLines()) == 0 {
				t.Error("there is no fix without the offering model")
			}
		})
	}
}

func TestSecretsAreBlamedOnlyWhereTheyAreUsed(t *testing.T) {
	diagnose := func(name string, setup func(*world)) string {
		w := newWorld()
		w.store.Charms["ledger-db"].Value.Endpoints[0].Interface, w.shop.Charms["till"].Value.Endpoints[0].Interface = name, name
		w.relate(state.Joined)
		failHook(w.shop, "till", "db")
		setup(w)
		link := w.plan(t).Relations()[0].Link()
		d := diagnose.Link(link, link.Assess())
		return d.Explanation() + "\n" + strings.Join(d.FixLines(), "\n")
	}
	if text := diagnose("http", func(w *world) { onKubernetes(w.store, "one", localAPI) }); strings.Contains(text, "secret") {
		t.Errorf("an http hook is blamed on secrets:\n%s", text)
	}
	if text := diagnose("oauth", func(w *world) { onKubernetes(w.store, "one", localAPI) }); !strings.Contains(text, "If the charm reads a secret") || strings.Contains(text, "model-config") {
		t.Errorf("an unreachable backend should be named and left alone:\n%s", text)
	}
	if text := diagnose("postgresql_client", func(w *world) { w.store.SecretBackend = state.Fact[string]{} }); !strings.Contains(text, "juju-xrel plan north:admin/store.ledger-db:database") {
		t.Errorf("where the backend was not read, the fix should lead to it:\n%s", text)
	}
}
