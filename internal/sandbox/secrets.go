package sandbox

import (
	"errors"
	"fmt"
	"net/url"
)

// readSecrets is the consuming units' attempt to use a secret, which Juju
// retries for as long as the hook fails.
func (r *relation) readSecrets() {
	if r.gone || r.saas == nil || r.twin == nil || r.stage != stageSettled {
		return
	}
	if r.unreadable = r.secretFault(); r.unreadable != nil {
		r.model.await(&r.waiting.secrets, r.readSecrets)
	}
}

// losesSecretGrants is the release reported to lose grants across models.
var losesSecretGrants = release{3, 6, 18}

func (r *relation) secretFault() error {
	consumer, offered := r.local(), r.twin.local()
	near, far := r.model.host.release, r.twin.model.host.release
	switch {
	case near.major < 3 || far.major < 3:
		return nil // Charms fall back to plain relation data.
	case consumer.endpoint.Secrets && near.dqlite():
		// The secret's owner decides where it is read from.
		return r.model.backendFault(r.twin.model)
	case consumer.endpoint.Secrets:
		return errors.New("sharing consumer secrets across a cross model relation not supported")
	case !offered.endpoint.Secrets:
		return nil
	case consumer.app.secretsLost, near == losesSecretGrants, far == losesSecretGrants:
		return errors.New("SecretNotFoundError")
	}
	if err := r.saas.redial(); err != nil {
		return fmt.Errorf("creating remote secret client: %w", err)
	}
	return r.twin.model.backendFault(r.model)
}

// backendFault says why another model's units cannot fetch this model's
// secrets. Unless they are in the controller's database, each unit dials the backend.
func (m *model) backendFault(reader *model) error {
	name := m.setting(keySecretBackend)
	if backend, ok := m.host.secretBackends[name]; ok {
		if err := dialBackend(backend.Endpoint, backend.Unreachable, m.host.cloud.shares(reader.cloud)); err != nil {
			return fmt.Errorf("reading secret from backend %q: %w", name, err)
		}
		return nil
	}
	inside := m.cloud.shares(reader.cloud)
	if name == "internal" || !m.cloud.kubernetes() {
		return nil
	}
	if m.handsOutClusterAddress(reader) {
		if inside {
			return nil
		}
		return fmt.Errorf("getting cluster client: unable to determine legacy status for namespace %q: "+
			"dial tcp %s: i/o timeout", m.name, inClusterAPI)
	}
	if err := dialBackend(m.cloud.Endpoint, m.cloud.Unreachable && !inside, inside); err != nil {
		return fmt.Errorf("getting cluster client: unable to determine legacy status for namespace %q: %w", m.name, err)
	}
	return nil
}

// inClusterAPI is where a pod finds its own cluster's API.
const inClusterAPI = "10.152.183.1:443"

// handsOutClusterAddress reports whether a reader is sent to inClusterAPI, whatever the cloud's endpoint is.
func (m *model) handsOutClusterAddress(reader *model) bool {
	// Early 3.x sends even another controller's units there.
	tellsApart := m.host.release.atLeast(release{3, 1, 8}, release{3, 3, 2})
	return m.cloud == m.host.cloud && (m.host == reader.host || !tellsApart)
}

func dialBackend(endpoint string, unreachable, insideCluster bool) error {
	u, err := url.Parse(endpoint)
	switch {
	case err != nil:
		return err
	case loopback(u.Hostname()):
		return fmt.Errorf("dial tcp %s: connect: connection refused", u.Host)
	case clusterName(u.Hostname()) && !insideCluster:
		return fmt.Errorf("dial tcp: lookup %s: no such host", u.Hostname())
	case unreachable:
		return fmt.Errorf("dial tcp %s: i/o timeout", u.Host)
	}
	return nil
}
