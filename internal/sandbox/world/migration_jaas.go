package world

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
)

// incomingModel is a migration that a JAAS has been told to expect.
type incomingModel struct {
	token   string
	backing *Controller
	// by is the administrator who asked for it.
	by string
	// identities has the external user for each local one. It is empty for one who is left out.
	identities map[string]string
}

// ExpectModel prepares a JAAS for a migration, and returns the token with which the source controller logs in.
func (s *Server) ExpectModel(uuid, backing, by string, identities map[string]string) (token string, err error) {
	at := slices.IndexFunc(s.JAAS.Backing, func(c *Controller) bool { return c.Name == backing })
	if at < 0 {
		return "", params.Errorf(params.CodeNotFound, "controller not found")
	}
	token = s.NewSecret()
	s.JAAS.incoming[uuid] = &incomingModel{token: token, backing: s.JAAS.Backing[at], by: by, identities: identities}
	return token, nil
}

// DestinationInJAAS makes JIMM's own prechecks. Consumers are sent straight to the controller behind it,
// where JIMM would redirect them once more.
func (m *Model) DestinationInJAAS(token string) (Destination, error) {
	for _, s := range m.Servers {
		if s.JAAS == nil {
			continue
		}
		if incoming := s.JAAS.incoming[m.UUID]; incoming != nil && incoming.token == token {
			backing := incoming.backing
			to := Destination{Controller: backing, Alias: s.Name, Addresses: backing.AgentAddresses(), intoJAAS: incoming}
			return to, m.checkMapping(incoming.identities)
		}
	}
	return Destination{}, params.ErrCredentials
}

func (m *Model) checkMapping(identities map[string]string) error {
	users := generic.SortedKeys(m.Access)
	for _, o := range generic.SortedValues(m.Offers) {
		users = append(users, generic.SortedKeys(o.Grants)...)
	}
	missing := slices.DeleteFunc(users, func(name string) bool {
		_, mapped := identities[name]
		return mapped || name == naming.Everyone
	})
	switch {
	case len(missing) > 0:
		return fmt.Errorf("user mapping is missing the following users: %s", strings.Join(missing, ", "))
	case identities[m.Owner] == "":
		return fmt.Errorf("invalid external user mapping for local user %q", m.Owner)
	}
	return nil
}

// joinJAAS gives the model its new owner. JIMM takes over no grant, and makes only the migrating user an admin.
func (m *Model) joinJAAS(incoming *incomingModel) {
	jaas := incoming.backing.frontingJAAS
	m.Owner, m.identities = incoming.identities[m.Owner], incoming.identities
	m.Access = map[string]permission.Level{incoming.by: permission.Admin}
	for _, o := range m.Offers {
		clear(o.Grants)
	}
	jaas.Models[m.Path()], jaas.ByUUID[m.UUID], jaas.Clouds[m.Cloud.Name] = m, m, m.Cloud
	delete(jaas.JAAS.incoming, m.UUID)
}
