package clients

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

const (
	// usualRelease is claimed where the store has no version, and newestRelease to JAAS.
	usualRelease  = "3.6.14"
	newestRelease = "4.0.12"
	bakeryVersion = 3

	// A connection that brings nothing for pingTimeout after a ping is taken for dead.
	pingInterval = 15 * time.Second
	pingTimeout  = 30 * time.Second
)

type hostPorts [][]struct {
	Value string `json:"value"`
	Port  int    `json:"port"`
	Scope text   `json:"scope"`
}

func (servers hostPorts) addresses() []state.Address {
	var addresses []state.Address
	for _, node := range servers {
		for _, a := range node {
			addresses = append(addresses, state.Address{Host: readable(a.Value), Port: a.Port, Scope: string(a.Scope)})
		}
	}
	return addresses
}

// usable leaves out the addresses that would lead to this machine or its link, as Juju's client does.
func (servers hostPorts) usable() []string {
	return lists.Strings(slices.DeleteFunc(servers.addresses(), func(a state.Address) bool { return !a.Routable() }))
}

type loginResult struct {
	ServerVersion string    `json:"server-version"`
	ControllerTag text      `json:"controller-tag"`
	Servers       hostPorts `json:"servers"`
	UserInfo      struct {
		Identity         text   `json:"identity"`
		ControllerAccess string `json:"controller-access"`
	} `json:"user-info"`
	Facades []struct {
		Name     string `json:"name"`
		Versions []int  `json:"versions"`
	} `json:"facades"`
	// These come in a reply that looks like success.
	Discharge       *struct{} `json:"discharge-required"`
	BakeryDischarge *struct{} `json:"bakery-discharge-required"`
	DischargeError  string    `json:"discharge-required-error"`
}

type redirection struct {
	Servers hostPorts `json:"servers"`
	CACert  string    `json:"ca-cert"`
	Tag     text      `json:"controller-tag"`
	Alias   text      `json:"controller-alias"`
}

// session gives the login and facades of a model, or of the controller if that is empty.
func (c *controllerConns) session(ctx context.Context, model juju.UUID) (*session, error) {
	opened := &session{}
	err := c.run(ctx, model, func(s *session) error {
		opened = s
		return nil
	})
	return opened, err
}

// login gives what the controller said when we logged in to it.
func (c *controllerConns) login(ctx context.Context) (state.Login, error) {
	s, err := c.session(ctx, "")
	return s.login, err
}

func (c *controllerConns) superuser(ctx context.Context) bool {
	login, err := c.login(ctx)
	return err == nil && login.Superuser
}

// connect opens a connection and logs in.
func (c *controllerConns) connect(model juju.UUID) (*session, error) {
	if err := c.unidentified.Load(); err != nil {
		return nil, *err
	}
	cred, err := c.credential(c.pool.ctx)
	if err != nil {
		return nil, err
	}
	to := c.stored
	redialled, versionCorrected := false, false
	for {
		claimed := c.versionToClaim()
		session, next, err := c.tryLogin(to, model, cred, claimed)
		switch {
		case next != nil && to == c.stored:
			to = next
			cred, err = c.redirectedCredential(to)
			if err != nil {
				return nil, err
			}
		case errors.Is(err, rpc.ErrLost) && !redialled:
			redialled = true
		case err != nil:
			return nil, c.loginFailure(err, model, cred, to != c.stored)
		case session.refusesClient(claimed) && !versionCorrected:
			versionCorrected = true
			session.conn.Close()
			c.mu.Lock()
			c.version = session.login.Version.String()
			c.mu.Unlock()
		default:
			go session.conn.KeepAlive(pingInterval, max(pingTimeout, c.pool.config.Timeout))
			return session, nil
		}
	}
}

func (c *controllerConns) versionToClaim() juju.Version {
	c.mu.Lock()
	defer c.mu.Unlock()
	version, err := juju.ParseVersion(c.version)
	if err != nil {
		version, _ = juju.ParseVersion(usualRelease)
	}
	return version
}

// refusesClient reports whether calls would fail for the version claimed at
// login. Juju 4 and JAAS do not look at it.
func (s *session) refusesClient(claimed juju.Version) bool {
	major := s.login.Version.Major
	return major != claimed.Major && major != 4 && !s.login.JAAS
}

// tryLogin makes one try within the timeout. With an error may come another destination to try.
func (c *controllerConns) tryLogin(
	to *destination, model juju.UUID, cred credential, claimed juju.Version,
) (*session, *destination, error) {
	ctx, cancel := context.WithTimeout(c.pool.ctx, c.pool.config.Timeout)
	defer cancel()
	path := "/api"
	if model != "" {
		path = "/model/" + string(model) + path
	}
	start := time.Now()
	socket, err := to.open(ctx, path)
	c.pool.trace(c.entry.Name, model, "connect", start, err)
	if failed, ok := errors.AsType[*unreachableError](err); ok && model != "" && failed.status != 0 {
		if failed.status == http.StatusNotFound {
			return nil, nil, errNoModel
		}
		failed.thisAttemptOnly = true
	}
	if err != nil {
		return nil, nil, err
	}
	limits := c.pool.limits
	if to.tunnel != nil {
		// In a port-forward, a large reply that waited its turn would block the one whose turn it is.
		limits = c.pool.newLimits()
	}
	opened := newSession(c, model, rpc.NewConn(socket.Conn, limits))
	var result loginResult
	err = opened.send(ctx, cred.method, cred.params(claimed.String()), &result)
	if err == nil {
		err = opened.accept(result, cred)
	}
	if err == nil {
		opened.login.CertificateExpiry = socket.dial.CertificateExpiry
		return opened, nil, nil
	}
	defer opened.conn.Close()
	if refusal, ok := errors.AsType[*rpc.Error](err); ok && refusal.Code == codeRedirect {
		next, err := opened.redirect(ctx, refusal)
		return nil, next, err
	}
	return nil, nil, err
}

func (s *session) accept(result loginResult, cred credential) error {
	if result.Discharge != nil || result.BakeryDischarge != nil || result.DischargeError != "" {
		return cred.refusal
	}
	version, err := juju.ParseVersion(result.ServerVersion)
	if err != nil {
		return &loginError{reason: "its answer gives no Juju version"}
	}
	if len(result.Facades) == 0 {
		return &loginError{reason: "at login, " + errNoList("facades").Error()}
	}
	s.facades = map[string]int{}
	// An older JAAS takes cookies, but unlike a public controller gives no addresses.
	jaas := s.conns.takesTokens() || s.conns.entry.CACert == "" && len(result.Servers) == 0
	for _, facade := range result.Facades {
		jaas = jaas || facade.Name == "JIMM"
		if newest, used := knownFacades[facade.Name]; used && len(facade.Versions) > 0 {
			s.facades[facade.Name] = bestVersion(facade.Versions, newest)
		}
	}
	s.login = state.Login{
		UUID:    cmp.Or(result.ControllerTag.uuid("controller-"), s.conns.entry.UUID),
		Version: version,
		JAAS:    jaas,
		User:    cmp.Or(result.UserInfo.Identity.user(), s.conns.entry.User),
		// JAAS says "administrator".
		Superuser: slices.Contains([]string{"superuser", "administrator"}, result.UserInfo.ControllerAccess),
	}
	if !jaas && s.model == "" {
		s.login.Addresses = result.Servers.addresses()
	}
	return nil
}

// redirect tells a migrated model, which we report as the CLI does, from an
// older JAAS that sends us on to the controller behind it.
func (s *session) redirect(ctx context.Context, refusal *rpc.Error) (*destination, error) {
	var to redirection
	err := rpc.Decode(refusal.Info, &to)
	if err == nil && len(to.Servers) > 0 && to.CACert != "" {
		return nil, s.conns.migrated(to)
	}
	if err := s.send(ctx, rpc.Method{Facade: "Admin", Version: 3, Name: "RedirectInfo"}, nil, &to); err != nil {
		return nil, err
	}
	roots, err := parseCA(to.CACert)
	if err != nil {
		return nil, &loginError{reason: "it redirects to another controller, but " + err.Error()}
	}
	next := newDestination(s.conns.pool, to.Servers.usable())
	next.roots = roots
	return next, &loginError{reason: "it redirects more than once"}
}

var errNoModel = &loginError{kind: state.NotFound, reason: "the model does not exist there"}

func (c *controllerConns) loginFailure(err error, model juju.UUID, cred credential, redirected bool) error {
	if silence, ok := errors.AsType[*rpc.NoReplyError](err); ok {
		timedOut := errors.Is(err, context.DeadlineExceeded)
		if timedOut && model != "" {
			// One model that hangs says nothing of the others.
			reason := "no answer to the login to model " + c.modelName(model)
			return &unreachableError{reason: reason, thisAttemptOnly: true}
		}
		if timedOut {
			return &unreachableError{reason: "no answer to the login", thisAttemptOnly: redirected}
		}
		return &unreachableError{reason: "during the login, " + silence.Error(), thisAttemptOnly: true}
	}
	if failed, ok := errors.AsType[*unreachableError](err); ok && redirected {
		return &unreachableError{reason: "it redirects to " + failed.reason, thisAttemptOnly: true}
	}
	refusal, ok := errors.AsType[*rpc.Error](err)
	if !ok {
		return err
	}
	kind := kindOf(err)
	switch {
	case kind == state.Busy:
		return err
	case strings.Contains(refusal.Message, "invalid entity name or password"):
		refused := *cred.refusal
		refused.vague = true
		return &refused
	case kind == state.NotFound && refusal.Code != "user not found":
		return errNoModel
	case kind == state.PermissionDenied && model != "":
		return &loginError{kind: kind, reason: "permission denied", vague: true}
	case kind == state.PermissionDenied && strings.Contains(refusal.Message, "permission denied"):
		return c.refusal("this user may not log in")
	case kind == state.PermissionDenied || kind == state.LoginRefused || kind == state.NotFound:
		return cred.refusal
	case strings.Contains(refusal.Message, "login from old clients"):
		return c.refusal("it does not take the kind of login that the store has")
	default:
		return &loginError{kind: kind, reason: refusal.Error()}
	}
}
