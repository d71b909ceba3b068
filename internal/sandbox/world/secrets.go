package world

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"

	"juju-xrel/internal/sandbox/netaddr"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/scenario"
)

// readSecrets is the consuming units' attempt to use a secret, which Juju
// retries for as long as the hook fails.
func (r *Relation) readSecrets() {
	if r.gone || r.SAAS == nil || r.Counterpart == nil || r.Stage != stageSettled {
		return
	}
	r.unreadable = r.secretFault()
	if r.unreadable != nil {
		r.model.retryAfterChange(&r.waiting.secrets, r.readSecrets)
	}
}

// losesSecretGrants is the release reported to lose grants across models.
var losesSecretGrants = release.New(3, 6, 18)

func (r *Relation) secretFault() error {
	consumer, offered := r.Local(), r.Counterpart.Local()
	near, far := r.model.Controller.Release, r.Counterpart.model.Controller.Release
	switch {
	case near.Major < 3 || far.Major < 3:
		return nil // Charms fall back to plain relation data.
	case consumer.Endpoint.Secrets && near.IsJuju4():
		// The secret's owner decides where it is read from.
		return r.model.backendFault(r.Counterpart.model)
	case consumer.Endpoint.Secrets:
		return errors.New("sharing consumer secrets across a cross model relation not supported")
	case !offered.sharesSecretWith(consumer):
		return nil
	case consumer.App.secretsLost, near == losesSecretGrants, far == losesSecretGrants:
		return errors.New("SecretNotFoundError")
	}
	if err := r.SAAS.redial(); err != nil {
		return fmt.Errorf("creating remote secret client: %w", err)
	}
	return r.Counterpart.model.backendFault(r.model)
}

// backendFault says why another model's units cannot fetch this model's
// secrets. Unless they are in the controller's database, each unit dials the backend.
func (m *Model) backendFault(reader *Model) error {
	name := m.Setting(KeySecretBackend)
	if backend, ok := m.Controller.SecretBackends[name]; ok {
		inside := m.Controller.Cloud.sameCluster(reader.Cloud)
		if err := cmp.Or(PingBackend(backend), dialBackend(backend.Endpoint, backend.Unreachable, inside)); err != nil {
			return fmt.Errorf("reading secret from backend %q: %w", name, err)
		}
		return nil
	}
	inside := m.Cloud.sameCluster(reader.Cloud)
	if name == "internal" || !m.Cloud.IsKubernetes() {
		return nil
	}
	if m.handsOutClusterAddress(reader) {
		if inside {
			return nil
		}
		return fmt.Errorf("getting cluster client: unable to determine legacy status for namespace %q: "+
			"dial tcp %s: i/o timeout", m.Name, inClusterAPI)
	}
	if err := dialBackend(m.Cloud.Endpoint, m.Cloud.Unreachable && !inside, inside); err != nil {
		return fmt.Errorf("getting cluster client: unable to determine legacy status for namespace %q: %w", m.Name, err)
	}
	return nil
}

// inClusterAPI is where a pod finds its own cluster's API.
const inClusterAPI = "10.152.183.1:443"

// handsOutClusterAddress reports whether a reader is sent to inClusterAPI, whatever the cloud's endpoint is.
func (m *Model) handsOutClusterAddress(reader *Model) bool {
	// Early 3.x sends even another controller's units there.
	tellsApart := m.Controller.Release.AtLeast(release.New(3, 1, 8), release.New(3, 3, 2))
	return m.Cloud == m.Controller.Cloud && (m.Controller == reader.Controller || !tellsApart)
}

// PingBackend is a controller's own test of a backend that was added to it.
func PingBackend(backend scenario.SecretBackend) error {
	if backend.Stopped {
		return fmt.Errorf("backend not reachable: Get %q: connect: connection refused", backend.Endpoint+"/v1/sys/health")
	}
	return nil
}

func dialBackend(endpoint string, unreachable, insideCluster bool) error {
	u, err := url.Parse(endpoint)
	switch {
	case err != nil:
		return err
	case netaddr.IsLoopback(u.Hostname()):
		return fmt.Errorf("dial tcp %s: connect: connection refused", u.Host)
	case netaddr.IsClusterName(u.Hostname()) && !insideCluster:
		return fmt.Errorf("dial tcp: lookup %s: no such host", u.Hostname())
	case unreachable:
		return fmt.Errorf("dial tcp %s: i/o timeout", u.Host)
	}
	return nil
}
