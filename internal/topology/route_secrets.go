package topology

import (
	"cmp"
	"net/url"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/state"
)

// SecretStoreKind is the kind of place in which a model keeps the content of its secrets.
type SecretStoreKind int

// The kinds.
const (
	// StoreUnread is for a model whose setting could not be read.
	StoreUnread SecretStoreKind = iota
	// StoreController is the controller's database. Units read it through their own controller.
	StoreController
	// StoreCloud is the Kubernetes API, at the endpoint of the model's cloud.
	StoreCloud
	// StoreInCluster is the Kubernetes API, at the address that the controller's own pod has for it.
	StoreInCluster
	// StoreBackend is a backend that was added to the controller.
	StoreBackend
)

// SecretStore is where the units of one model are sent for the secrets of another.
type SecretStore struct {
	Kind SecretStoreKind
	// Backend is the name of an added backend.
	Backend string
	// Endpoint is that of a cloud or an added backend. It is empty if it could not be read.
	Endpoint string
	Class    state.AddressClass
	// Reach says whether the units run where the address works. It means nothing unless Known.
	Reach Placement
	// FailsPing says that an added backend does not even answer its own controller.
	FailsPing bool
}

// Known reports whether the address that units are given could be read.
func (s SecretStore) Known() bool {
	return s.Kind == StoreController || s.Kind == StoreInCluster || s.Endpoint != ""
}

// SecretStoreFor says where the units of another model are sent for this model's secrets.
func (m *Model) SecretStoreFor(reader *Model) SecretStore {
	name := m.SecretBackend.Value
	builtIn := slices.Contains([]string{"", "auto", "kubernetes", m.Ref.Name + "-local"}, name)
	switch {
	case !m.SecretBackend.Known():
		return SecretStore{Kind: StoreUnread}
	case name == "internal", builtIn && !m.Kubernetes:
		return SecretStore{Kind: StoreController, Reach: Inside}
	case builtIn:
		return m.kubernetesStore(reader)
	}
	return m.BackendFor(name, reader)
}

// BackendFor says where a reader's units would be sent if the model used that backend of its controller.
func (m *Model) BackendFor(name string, reader *Model) SecretStore {
	store := SecretStore{Kind: StoreBackend, Backend: name}
	for _, backend := range m.Controller.SecretBackends.Value {
		if backend.Name == name && backend.Type == "controller" {
			return SecretStore{Kind: StoreController, Reach: Inside}
		}
		if backend.Name == name {
			store.Endpoint, store.FailsPing = backend.Endpoint, backend.FailsPing
		}
	}
	return store.judged(m, reader)
}

func (m *Model) kubernetesStore(reader *Model) SecretStore {
	cloud := m.Controller.Clouds[m.Cloud].Value
	store := SecretStore{Kind: StoreCloud, Endpoint: cmp.Or(cloud.RegionEndpoints[m.Region], cloud.Endpoint)}
	store = store.judged(m, reader)
	if !SameController(m, reader) && !catalog.GivesInClusterSecretAddress(m.Release()) {
		return store
	}
	inCluster := SecretStore{Kind: StoreInCluster, Class: state.ClusterIP, Reach: SameCluster(m, reader)}
	switch own := m.onControllerCloud(); {
	case own == Inside:
		return inCluster
	case store.Known() && store.Class == state.Loopback:
		// A controller can use a cloud with such an endpoint only from inside its cluster.
		return inCluster
	case own == PerhapsInside && (store.Reach == Inside || !store.Known()):
		inCluster.Reach = max(inCluster.Reach, PerhapsInside)
		return inCluster
	}
	return store
}

// judged fills in what the endpoint's spelling shows. It is never dialled: on the
// cluster's own host a loopback endpoint answers, and that says nothing of a unit.
func (s SecretStore) judged(owner, reader *Model) SecretStore {
	host := state.HostOf(s.Endpoint)
	if parsed, err := url.Parse(s.Endpoint); err == nil && parsed.Host != "" {
		host = parsed.Hostname()
	}
	s.Class = state.ClassOfHost(host)
	if catalog.IsClusterAPI(host) {
		s.Class = state.ClusterIP
	}
	switch {
	case s.Class == state.Ordinary:
		s.Reach = Inside
	case s.Class == state.Loopback:
		s.Reach = Outside
	case s.Class == state.Unqualified:
		s.Reach = max(PerhapsInside, SameCluster(owner, reader))
	case !owner.Kubernetes && reader.Kubernetes:
		// The backend is in some cluster, and the owning model does not say which.
		s.Reach = PerhapsInside
	default:
		s.Reach = SameCluster(owner, reader)
	}
	return s
}
