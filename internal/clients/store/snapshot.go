package store

import (
	"juju-xrel/internal/juju"
	"juju-xrel/internal/sealed"
	"juju-xrel/internal/state"
)

// OfSnapshot gives a store that has a snapshot's names, so that arguments are read as they would be
// live. It has no address and no credential, and takes nothing from the environment. current may be empty.
func OfSnapshot(controllers map[string]juju.UUID, models map[string][]state.ModelSummary, current string) *Store {
	s := &Store{getenv: func(string) string { return "" }, snapshotModels: models, environment: map[string]Controller{}}
	s.files.Store(&files{controllers: controllersFile{Current: current}})
	for name, uuid := range controllers {
		s.environment[name] = Controller{Name: name, UUID: uuid}
	}
	return s
}

// Lacks reports whether nothing at all is known of a controller, as opposed to something that cannot be used.
func (s *Store) Lacks(name string) bool {
	_, found := s.UUIDs()[name]
	return !found && s.lookInEnvironment(name) == nil && s.Has(name) != nil
}

// Secrets lists the passwords and tokens that the store holds, so that they can be kept out of any message.
func (s *Store) Secrets() []sealed.Bytes {
	var secrets []sealed.Bytes
	for _, name := range s.UUIDs().Sorted() {
		// A controller that cannot be described holds no secret that was used.
		c, _ := s.Controller(name)
		secrets = append(secrets, c.Password, c.Token, c.ClientSecret)
		if c.Proxy != nil {
			secrets = append(secrets, c.Proxy.Token)
		}
	}
	return append(secrets, sealed.New([]byte(s.getenv("JUJU_CLIENT_SECRET"))))
}
