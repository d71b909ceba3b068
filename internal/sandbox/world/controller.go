package world

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/pki"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/scenario"
)

// Server is what a client logs in to: a controller, or a JAAS in front of some.
type Server struct {
	*World
	Name, UUID string
	Release    release.Release
	Client     scenario.Client
	// Owner is the default owner of its models.
	Owner  string
	Users  map[string]*User
	Models map[string]*Model // by "owner/name"
	ByUUID map[string]*Model
	Clouds map[string]*Cloud
	// Logins maps the tokens and macaroon signatures that it issued to users.
	Logins map[string]string
	// Addresses are all that lead to it, advertised or not.
	Addresses []*Address
	Down      bool
	// One of these two is set.
	Controller *Controller
	JAAS       *JAAS
}

// User is an account on a controller or a JAAS.
type User struct {
	Name, Password string
	Access         permission.Level
	Disabled       bool
	Clouds         []string
}

func (u *User) IsSuperuser() bool { return u != nil && u.Access == permission.Superuser }

// Cloud is a cloud as one controller knows it.
type Cloud struct {
	scenario.Cloud
	Name string
	// Defaults and RegionDefaults are the model defaults that have been set.
	Defaults, RegionDefaults map[string]any
	// CA is the cluster's, on Kubernetes.
	CA *pki.Authority
}

func (c *Cloud) IsKubernetes() bool { return c.Type == scenario.Kubernetes }

// firewalled reports whether Juju manages the cloud's security groups.
func (c *Cloud) firewalled() bool {
	return slices.Contains([]string{"ec2", "gce", "azure", "openstack"}, c.Type)
}

// sameCluster reports whether both are one Kubernetes cluster.
func (c *Cloud) sameCluster(other *Cloud) bool { return c.CA != nil && c.CA == other.CA }

// Controller is one Juju controller.
type Controller struct {
	Server
	spec  scenario.Controller
	index int
	Cloud *Cloud
	CA    *pki.Authority
	// CertificateExpires is the end of its server certificate, not of the CA.
	CertificateExpires time.Time
	// frontingJAAS is the JAAS that it backs, if any.
	frontingJAAS *Server
	ServiceType  scenario.ServiceType
	// Settings are the controller config keys that have been set.
	Settings       map[string]any
	SecretBackends map[string]scenario.SecretBackend
	// PublicName is the address under which JAAS knows it, if any.
	PublicName *Address
	// MigratedModels holds the models that have migrated away, by UUID.
	MigratedModels map[string]*Departure
	// records are by the offering controller's UUID.
	records     map[string]*record
	unreachable map[*Controller]bool
}

// JAAS is a JIMM in front of some controllers.
type JAAS struct {
	scenario.JAAS
	Backing []*Controller
	// ClientSecret is that of the one service account.
	ClientSecret string
	// incoming is by the model's UUID.
	incoming map[string]*incomingModel
}

// ServiceAccount is the client id that a JAAS accepts.
const ServiceAccount = "xrel"

func (c *Controller) HasQuirk(q scenario.Quirk) bool { return slices.Contains(c.spec.Quirks, q) }

func (c *Controller) ControllerModel() *Model { return c.Models[naming.AdminUser+"/controller"] }

func (c *Controller) PublicDNS() string {
	address, _ := c.Settings["public-dns-address"].(string)
	return address
}

// isSuperuser counts the administrators of a JAAS too.
func (c *Controller) isSuperuser(name string) bool {
	return c.Users[name].IsSuperuser() || c.frontingJAAS != nil && c.frontingJAAS.Users[name].IsSuperuser()
}

// EnsureUser returns an account, which it makes if need be.
func (s *Server) EnsureUser(name string) *User {
	if s.Users[name] == nil {
		s.Users[name] = &User{Name: name, Access: permission.Login, Password: s.NewSecret()}
	}
	return s.Users[name]
}

// Nickname is the server's name in the client store.
func (s *Server) Nickname() string {
	if s.Client.Name != "" {
		return s.Client.Name
	}
	return s.Name
}

// FindModel resolves "controller:[owner/]model".
func (w *World) FindModel(name string) (*Model, error) {
	serverName, rest, _ := strings.Cut(name, ":")
	if s := w.Servers[serverName]; s != nil {
		if m := s.FindModel(rest); m != nil {
			return m, nil
		}
	}
	return nil, fmt.Errorf("there is no model %q", name)
}

// FindModel resolves "[owner/]model". A bare name means the default owner's
// model, or else the only one of that name.
func (s *Server) FindModel(name string) *Model {
	if m := s.Models[naming.Qualify(name, s.Owner)]; m != nil {
		return m
	}
	var found *Model
	for _, m := range s.Models {
		if m.Name == name {
			if found != nil {
				return nil
			}
			found = m
		}
	}
	return found
}

// FindMember resolves the model of "controller:[owner/]model.member".
func (w *World) FindMember(name string) (*Model, string, error) {
	modelName, member, ok := naming.SplitMember(name)
	if !ok {
		return nil, "", fmt.Errorf("%q is not controller:model.name", name)
	}
	m, err := w.FindModel(modelName)
	return m, member, err
}

// IsJIMM reports whether the server takes JIMM's own logins in place of Juju's.
func (s *Server) IsJIMM() bool { return s.JAAS != nil && !s.JAAS.Redirects }

// ForgetUser removes an account, with its logins and grants. The connections made in its name stay.
func (s *Server) ForgetUser(name string) {
	delete(s.Users, name)
	for credential, holder := range s.Logins {
		if holder == name {
			delete(s.Logins, credential)
		}
	}
	for _, m := range s.Models {
		delete(m.Access, name)
		for _, o := range m.Offers {
			delete(o.Grants, name)
		}
	}
}

// Nodes counts the controller's machines or pods.
func (c *Controller) Nodes() int {
	return slices.MaxFunc(c.Addresses, func(a, b *Address) int { return a.Node - b.Node }).Node + 1
}

// Authority is the CA that a client must trust.
func (s *Server) Authority() *pki.Authority {
	if s.Controller != nil {
		return s.Controller.CA
	}
	return s.Roots
}

// StoreNames are the server's entries in the client store.
func (s *Server) StoreNames() []string {
	if s.Client.Absent {
		return nil
	}
	return append([]string{s.Nickname()}, s.Client.Aliases...)
}
