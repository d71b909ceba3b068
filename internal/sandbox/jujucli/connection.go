package jujucli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/gorilla/websocket"
)

// object is a JSON or YAML mapping. Requests are written as literals, in the
// wire's own words, and the sandbox holds them to Juju's schemas.
type object = map[string]any

var (
	errNotLoggedIn  = errors.New("not logged in")
	errLoginExpired = errors.New("the login has expired")
)

// connection is a logged-in API connection that makes one call at a time.
type connection struct {
	socket   *websocket.Conn
	lastID   int
	facades  map[string]int
	identity string
}

// connect dials and logs in: to a model if modelUUID is set, else to the controller.
func (s *session) connect(ctx context.Context, controller, modelUUID string) (*connection, error) {
	entry, ok := s.store.controllers[controller]
	if !ok {
		return nil, fmt.Errorf("controller %s not found", controller)
	}
	if _, ok := s.store.accounts[controller]; !ok {
		return nil, fmt.Errorf("%w to controller %s", errNotLoggedIn, controller)
	}
	path := "/api"
	if modelUUID != "" {
		path = "/model/" + modelUUID + "/api"
	}
	version := s.store.clientVersion(controller)
	socket, err := s.dial(ctx, entry, path, version)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to controller %s: %w", controller, err)
	}
	stop := context.AfterFunc(ctx, func() { socket.Close() })
	s.open = append(s.open, closerFunc(func() error { stop(); return socket.Close() }))
	c := &connection{socket: socket}
	return c, s.login(c, controller, version)
}

type closerFunc func() error

func (f closerFunc) Close() error { return f() }

func (s *session) login(c *connection, controller, version string) error {
	account := s.store.accounts[controller]
	admin, method := 3, "Login"
	params := object{"auth-tag": "user-" + account.User, "credentials": account.Password, "client-version": version, "bakery-version": 3}
	id, secret := s.env.Getenv("JUJU_CLIENT_ID"), s.env.Getenv("JUJU_CLIENT_SECRET")
	switch jaas := s.store.controllers[controller].OIDC || account.Type == "oauth2-device"; {
	case jaas && id != "" && secret != "":
		admin, method, params = 4, "LoginWithClientCredentials", object{"client-id": id, "client-secret": secret}
	case jaas:
		admin, method, params = 4, "LoginWithSessionToken", object{"session-token": account.Token}
	case account.Password == "":
		params["macaroons"] = s.store.macaroons(controller)
	}
	var result struct {
		Facades []struct {
			Name     string
			Versions []int
		}
		User struct{ Identity string } `json:"user-info"`
	}
	c.facades = map[string]int{"Admin": admin}
	if err := c.call("Admin", method, params, &result); err != nil {
		return s.explainRedirect(err)
	}
	if len(result.Facades) == 0 {
		return fmt.Errorf("cannot log in to controller %s: %w", controller, errLoginExpired)
	}
	for _, f := range result.Facades {
		c.facades[f.Name] = slices.Max(append(f.Versions, 0))
	}
	c.identity = result.User.Identity
	return nil
}

// apiError is a failure in a reply's envelope or in one item of its results.
type apiError struct {
	Message, Code string
	Info          redirect
}

func (e *apiError) Error() string {
	if e.Code == "" {
		return e.Message
	}
	return e.Message + " (" + e.Code + ")"
}

// call returns the errors of the envelope, of the response, and of its items.
func (c *connection) call(facade, method string, params object, result any) error {
	c.lastID++
	request := object{"request-id": c.lastID, "type": facade, "version": c.facades[facade], "request": method}
	if params != nil {
		request["params"] = params
	}
	if err := c.socket.WriteJSON(request); err != nil {
		return fmt.Errorf("cannot call %s.%s: %w", facade, method, err)
	}
	var reply struct {
		Error    string
		Code     string   `json:"error-code"`
		Info     redirect `json:"error-info"`
		Response json.RawMessage
	}
	if err := c.socket.ReadJSON(&reply); err != nil {
		return fmt.Errorf("cannot read the reply to %s.%s: %w", facade, method, err)
	}
	if reply.Error != "" {
		return &apiError{reply.Error, reply.Code, reply.Info}
	}
	if len(reply.Response) == 0 {
		return nil
	}
	type item struct{ Error *apiError }
	var response struct {
		item
		Results []item
	}
	errs := []error{json.Unmarshal(reply.Response, &response)}
	for _, it := range append(response.Results, response.item) {
		if it.Error != nil {
			errs = append(errs, it.Error)
		}
	}
	if result != nil {
		errs = append(errs, json.Unmarshal(reply.Response, result))
	}
	return errors.Join(errs...)
}

// entities is the argument of a call that takes tags.
func entities(tags ...string) object {
	list := []object{}
	for _, tag := range tags {
		list = append(list, object{"tag": tag})
	}
	return object{"entities": list}
}

// onModel makes a command's only call, on a connection to its model.
func (s *session) onModel(ctx context.Context, facade, method string, params object, result any) error {
	api, err := s.modelAPI(ctx)
	if err != nil {
		return err
	}
	return api.call(facade, method, params, result)
}

// onController makes a command's only call, on a connection to its controller.
func (s *session) onController(ctx context.Context, facade, method string, params object, result any) error {
	api, err := s.controllerAPI(ctx)
	if err != nil {
		return err
	}
	return api.call(facade, method, params, result)
}
