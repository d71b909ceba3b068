package sandbox

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/sandbox/pki"
)

// site is what a client logs in to: a controller, or a JAAS in front of some.
type site struct {
	*world
	name, uuid string
	release    release
	client     Client
	// owner is the default owner of its models.
	owner  string
	users  map[string]*user
	models map[string]*model // by "owner/name"
	byUUID map[string]*model
	clouds map[string]*cloud
	// logins maps the tokens and macaroon signatures that it issued to users.
	logins map[string]string
	// addresses are all that lead to it, advertised or not.
	addresses []*address
	down      bool
	// One of these two is set.
	controller *controller
	jaas       *jaas
}

type user struct {
	name, password string
	access         level
	disabled       bool
	clouds         []string
}

func (u *user) superuser() bool { return u != nil && u.access == levelSuperuser }

type cloud struct {
	Cloud
	name string
	// defaults and regionDefaults are the model defaults that have been set.
	defaults, regionDefaults map[string]any
	// ca is the cluster's, on Kubernetes.
	ca *pki.Authority
}

func (c *cloud) kubernetes() bool { return c.Type == kubernetes }

// firewalled reports whether Juju manages the cloud's security groups.
func (c *cloud) firewalled() bool {
	return slices.Contains([]string{"ec2", "gce", "azure", "openstack"}, c.Type)
}

// shares reports whether both are one Kubernetes cluster.
func (c *cloud) shares(other *cloud) bool { return c.ca != nil && c.ca == other.ca }

type controller struct {
	site
	spec  Controller
	index int
	cloud *cloud
	ca    *pki.Authority
	// certificateExpires is the end of its server certificate, not of the CA.
	certificateExpires time.Time
	// front is the JAAS that it backs, if any.
	front       *site
	serviceType ServiceType
	// settings are the controller config keys that have been set.
	settings       map[string]any
	secretBackends map[string]SecretBackend
	// publicName is the address under which JAAS knows it, if any.
	publicName *address
	// moved holds the models that have migrated away, by UUID.
	moved map[string]*model
	// records are by the offering controller's UUID.
	records map[string]*record
	cut     map[*controller]bool
}

type jaas struct {
	JAAS
	backing []*controller
	// clientSecret is that of the one service account.
	clientSecret string
}

const serviceAccount = "xrel"

func (c *controller) has(q Quirk) bool { return slices.Contains(c.spec.Quirks, q) }

func (c *controller) controllerModel() *model { return c.models[adminUser+"/controller"] }

func (c *controller) publicDNS() string {
	address, _ := c.settings["public-dns-address"].(string)
	return address
}

// superuser counts the administrators of a JAAS too.
func (c *controller) superuser(name string) bool {
	return c.users[name].superuser() || c.front != nil && c.front.users[name].superuser()
}

// ensureUser returns an account, which it makes if need be.
func (s *site) ensureUser(name string) *user {
	if s.users[name] == nil {
		s.users[name] = &user{name: name, access: levelLogin, password: s.newSecret()}
	}
	return s.users[name]
}

// nickname is the site's name in the client store.
func (s *site) nickname() string {
	if s.client.Name != "" {
		return s.client.Name
	}
	return s.name
}

// findModel resolves "controller:[owner/]model".
func (w *world) findModel(name string) (*model, error) {
	siteName, rest, _ := strings.Cut(name, ":")
	if s := w.sites[siteName]; s != nil {
		if m := s.findModel(rest); m != nil {
			return m, nil
		}
	}
	return nil, fmt.Errorf("there is no model %q", name)
}

// findModel resolves "[owner/]model". A bare name means the default owner's
// model, or else the only one of that name.
func (s *site) findModel(name string) *model {
	if m := s.models[qualify(name, s.owner)]; m != nil {
		return m
	}
	var found *model
	for _, m := range s.models {
		if m.name == name {
			if found != nil {
				return nil
			}
			found = m
		}
	}
	return found
}

// findMember resolves the model of "controller:[owner/]model.member".
func (w *world) findMember(name string) (*model, string, error) {
	modelName, member, ok := splitMember(name)
	if !ok {
		return nil, "", fmt.Errorf("%q is not controller:model.name", name)
	}
	m, err := w.findModel(modelName)
	return m, member, err
}
