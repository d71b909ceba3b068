package store

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/sealed"
)

// These are the Terraform provider's variables. Each takes a controller's suffix.
const (
	addressesVariable    = "JUJU_CONTROLLER_ADDRESSES"
	caCertVariable       = "JUJU_CA_CERT"
	usernameVariable     = "JUJU_USERNAME"
	passwordVariable     = "JUJU_PASSWORD"
	clientIDVariable     = "JUJU_CLIENT_ID"
	clientSecretVariable = "JUJU_CLIENT_SECRET"
)

// Variables names the environment's variables for one controller. It is empty if the store's entry is used.
type Variables string

func variablesOf(controller string) Variables {
	return Variables(strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToUpper(controller)))
}

func (v Variables) name(variable string) string { return variable + "_" + string(v) }

// Addresses names the variable that says where the controller is.
func (v Variables) Addresses() string { return v.name(addressesVariable) }

// CACert names the variable that holds the controller's CA certificate.
func (v Variables) CACert() string { return v.name(caCertVariable) }

// Login names the two variables that a controller's login comes from.
func (c Controller) Login() string {
	if c.ClientID != "" {
		return c.Variables.name(clientIDVariable) + " and " + c.Variables.name(clientSecretVariable)
	}
	return c.Variables.name(usernameVariable) + " and " + c.Variables.name(passwordVariable)
}

// Load takes up those of the named controllers that the environment describes, so that they can be compared
// with others. A missing or faulty one matters only if it is to be contacted, and Has then says why.
func (s *Store) Load(names ...string) {
	for _, name := range names {
		_ = s.lookInEnvironment(name)
	}
}

// LoadUnnamed takes up the environment's other controllers, and lists them. Each is
// called by its suffix in lower case, so this must follow the loading of all better names.
func (s *Store) LoadUnnamed() ([]string, error) {
	named := lists.Map(s.Names(), variablesOf)
	var loaded []string
	for _, entry := range lists.Set(s.environ) {
		variable, value, _ := strings.Cut(entry, "=")
		suffix, isAddresses := strings.CutPrefix(variable, addressesVariable+"_")
		if !isAddresses || strings.TrimSpace(value) == "" || slices.Contains(named, Variables(suffix)) {
			continue
		}
		name := strings.ToLower(suffix)
		if err := s.lookInEnvironment(name); err != nil {
			return nil, err
		}
		loaded = append(loaded, name)
	}
	return lists.Filter(loaded, s.UUIDs().Has), nil
}

// LoadFromSAASes takes up the controllers that SAASes' URLs name and only the environment describes, and reports
// whether there was one. They resolve from then on, and are not among Names.
func (s *Store) LoadFromSAASes(names []string) (found bool) {
	known := s.UUIDs()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range lists.Set(names) {
		if known.Has(name) || juju.CheckControllerName(name) != nil {
			continue
		}
		if c, described, _ := readVariables(name, s.getenv); described {
			c.UUID = juju.UnidentifiedController(string(c.Variables))
			s.environment[name], s.onlyInSAASes, found = c, append(s.onlyInSAASes, name), true
		}
	}
	return found
}

// OnlyInSAASes lists the controllers that LoadFromSAASes has taken up.
func (s *Store) OnlyInSAASes() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.onlyInSAASes)
}

// lookInEnvironment takes up the controller of that name, if the environment has one. A suffix
// does not tell the name that it came from, so the store knows only those that it is asked about.
func (s *Store) lookInEnvironment(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.environment[name]; known || juju.CheckControllerName(name) != nil {
		return nil
	}
	c, found, err := readVariables(name, s.getenv)
	if err != nil {
		return fmt.Errorf("cannot take controller %q from the environment: %w", name, err)
	}
	if !found {
		return nil
	}
	for other, taken := range s.environment {
		if taken.Variables == c.Variables && !slices.Contains(s.onlyInSAASes, other) {
			const format = "%s fits both controller %q and controller %q: rename one"
			return fmt.Errorf(format, c.Variables.Addresses(), other, name)
		}
	}
	stored := s.files.Load().controllers.Controllers[name]
	c.CACert, c.Provider, c.AgentVersion = cmp.Or(c.CACert, stored.CACert), stored.Type, stored.AgentVersion
	c.UUID = cmp.Or(stored.UUID, juju.UnidentifiedController(string(c.Variables)))
	s.environment[name] = c
	return nil
}

// Identify records the UUID that a controller of the environment gave at login.
// It fails if the name stands for another.
func (s *Store) Identify(name string, uuid juju.UUID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.environment[name]
	if c.UUID != uuid && c.UUID != juju.UnidentifiedController(string(c.Variables)) {
		const format = "%s leads to the controller with UUID %s, but the Juju client store has %s for %q: " +
			"correct the variable, or use another name for that controller"
		return fmt.Errorf(format, c.Variables.Addresses(), uuid, c.UUID, name)
	}
	c.UUID = uuid
	s.environment[name] = c
	return nil
}

// readVariables takes an empty variable for one that is not set, as a CI system gives a secret that it lacks.
// No error quotes a value, since a secret may have been put in the wrong variable.
func readVariables(name string, getenv func(string) string) (c Controller, found bool, err error) {
	v := variablesOf(name)
	get := func(variable string) string { return strings.TrimSpace(getenv(v.name(variable))) }
	secret := func(variable string) string { return strings.TrimRight(getenv(v.name(variable)), "\r\n") }
	addresses, caCert := get(addressesVariable), get(caCertVariable)
	user, password := get(usernameVariable), secret(passwordVariable)
	clientID, clientSecret := get(clientIDVariable), secret(clientSecretVariable)

	unset := func(variable string) error { return fmt.Errorf("%s is not set", v.name(variable)) }
	byPassword, byClient := user+password != "", clientID+clientSecret != ""
	switch {
	case addresses+caCert == "" && !byPassword && !byClient:
		return c, false, nil
	case addresses == "":
		err = unset(addressesVariable)
	case byPassword && byClient:
		err = fmt.Errorf("set either %s or %s, not both", v.name(usernameVariable), v.name(clientIDVariable))
	case byClient && clientID == "":
		err = unset(clientIDVariable)
	case byClient && clientSecret == "":
		err = unset(clientSecretVariable)
	case !byClient && user == "":
		err = unset(usernameVariable)
	case !byClient && password == "":
		err = unset(passwordVariable)
	case caCert != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(caCert)):
		err = fmt.Errorf("%s must hold the PEM text of a certificate, with its line breaks", v.name(caCertVariable))
	}
	if err != nil {
		return c, false, err
	}

	c = Controller{Name: name, Variables: v, CACert: caCert, OIDC: byClient}
	c.Endpoints = lists.Map(strings.Split(strings.Trim(addresses, ","), ","), strings.TrimSpace)
	if len(lists.Filter(c.Endpoints, isHostPort)) < len(c.Endpoints) {
		const format = "%s must list HOST:PORT or HOST:PORT/PATH, joined by commas, such as 192.0.2.10:17070"
		return c, false, fmt.Errorf(format, v.Addresses())
	}
	if byClient {
		c.ClientID, c.ClientSecret = clientID, sealed.New([]byte(clientSecret))
		return c, true, nil
	}
	if c.User, err = juju.ParseUser(user); err != nil {
		return c, false, fmt.Errorf("%s is not a valid user name", v.name(usernameVariable))
	}
	c.Password = sealed.New([]byte(password))
	return c, true, nil
}

func isHostPort(address string) bool {
	// A JAAS may be served under a path.
	hostPort, path, _ := strings.Cut(address, "/")
	host, port, err := net.SplitHostPort(hostPort)
	_, portErr := strconv.ParseUint(port, 10, 16)
	return err == nil && portErr == nil && host != "" && !strings.ContainsAny(host+path, "@?# \t\n")
}
