package jujucli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// session is one command's view of the store, and the connections it has opened.
type session struct {
	env                       Env
	store                     *store
	modelFlag, controllerFlag string
	open                      []io.Closer
	// release is that of the client that is being played.
	release release
}

func (s *session) close() {
	for _, c := range s.open {
		c.Close()
	}
}

// infof reports progress, which Juju sends to standard error.
func (s *session) infof(format string, args ...any) {
	fmt.Fprintf(s.env.Stderr, format+"\n", args...)
}

// splitController splits "[controller:]rest".
func splitController(name string) (controller, rest string) {
	if controller, rest, ok := strings.Cut(name, ":"); ok {
		return controller, rest
	}
	return "", name
}

// controller names the controller that the command acts on.
func (s *session) controller() (string, error) {
	name, _ := splitController(s.modelFlag)
	if name = cmp.Or(name, s.controllerFlag); name == "" {
		ofModel, _ := splitController(s.env.Getenv("JUJU_MODEL"))
		named := s.env.Getenv("JUJU_CONTROLLER")
		if ofModel != "" && named != "" && ofModel != named {
			return "", fmt.Errorf("controller name from JUJU_MODEL (%s) conflicts with value in JUJU_CONTROLLER (%s)", ofModel, named)
		}
		name = cmp.Or(ofModel, named, s.store.current)
	}
	if name == "" {
		return "", errors.New(`no selected controller; use "juju switch"`)
	}
	if _, ok := s.store.controllers[name]; !ok {
		return "", fmt.Errorf("controller %s not found", name)
	}
	return name, nil
}

// model names the model that the command acts on, as "owner/name".
func (s *session) model() (controller, model string, err error) {
	if controller, err = s.controller(); err != nil {
		return "", "", err
	}
	_, model = splitController(cmp.Or(s.modelFlag, s.env.Getenv("JUJU_MODEL")))
	model, err = s.store.qualify(controller, model)
	return controller, model, err
}

// listedModel is an item of ModelManager.ListModels.
type listedModel struct {
	modelEntry
	Name, Qualifier string
	Owner           string `json:"owner-tag"`
}

func (m listedModel) fullName() string {
	return cmp.Or(m.Qualifier, strings.TrimPrefix(m.Owner, "user-")) + "/" + m.Name
}

func (s *session) listModels(ctx context.Context, controller string) ([]listedModel, error) {
	api, err := s.connect(ctx, controller, "")
	if err != nil {
		return nil, err
	}
	var listed struct {
		Models []struct{ Model listedModel } `json:"user-models"`
	}
	err = api.call("ModelManager", "ListModels", object{"tag": api.identity}, &listed)
	var models []listedModel
	for _, entry := range listed.Models {
		models = append(models, entry.Model)
	}
	return models, err
}

// findModel trusts the store's cache, and asks the controller only on a miss.
func (s *session) findModel(ctx context.Context, controller, model string) (modelEntry, error) {
	if cached := s.store.models[controller].Models[model]; cached.UUID != "" {
		return cached, nil
	}
	listed, err := s.listModels(ctx, controller)
	if err != nil {
		return modelEntry{}, err
	}
	for _, m := range listed {
		if m.fullName() == model {
			return m.modelEntry, nil
		}
	}
	return modelEntry{}, fmt.Errorf("model %s:%s not found", controller, model)
}

func (s *session) modelUUID(ctx context.Context, controller, model string) (string, error) {
	found, err := s.findModel(ctx, controller, model)
	return found.UUID, err
}

// chosenModel describes the model that the command acts on.
func (s *session) chosenModel(ctx context.Context) (modelEntry, error) {
	controller, model, err := s.model()
	if err != nil {
		return modelEntry{}, err
	}
	return s.findModel(ctx, controller, model)
}

func (s *session) controllerAPI(ctx context.Context) (*connection, error) {
	controller, err := s.controller()
	if err != nil {
		return nil, err
	}
	return s.connect(ctx, controller, "")
}

func (s *session) modelAPI(ctx context.Context) (*connection, error) {
	controller, model, err := s.model()
	if err != nil {
		return nil, err
	}
	uuid, err := s.modelUUID(ctx, controller, model)
	if err != nil {
		return nil, err
	}
	return s.connect(ctx, controller, uuid)
}

// switchTo is "juju switch", the one command here that writes to the store.
func switchTo(ctx context.Context, s *session, args []string) error {
	describe := func(controller, model string) string {
		if model == "" {
			return controller + " (controller)"
		}
		return controller + ":" + model
	}
	if len(args) == 0 {
		controller, model, err := s.model()
		if controller == "" {
			return err
		}
		fmt.Fprintln(s.env.Stdout, strings.TrimSuffix(controller+":"+model, ":"))
		return nil
	}
	for _, variable := range []string{"JUJU_CONTROLLER", "JUJU_MODEL"} {
		if value := s.env.Getenv(variable); value != "" {
			return fmt.Errorf("cannot switch when %s is overriding the choice (set to %q)", variable, value)
		}
	}
	s.modelFlag = args[0]
	if _, ok := s.store.controllers[args[0]]; ok {
		s.modelFlag += ":"
	}
	controller, err := s.controller()
	if err != nil {
		return err
	}
	model := s.store.models[controller].Current
	if _, name := splitController(s.modelFlag); name != "" {
		if model, err = s.store.qualify(controller, name); err != nil {
			return err
		}
		if _, err := s.modelUUID(ctx, controller, model); err != nil {
			return err
		}
		if err := s.store.set("models.yaml", model, "controllers", controller, "current-model"); err != nil {
			return err
		}
	}
	if err := s.store.set("controllers.yaml", controller, "current-controller"); err != nil {
		return err
	}
	s.infof("%s -> %s", describe(s.store.current, s.store.models[s.store.current].Current), describe(controller, model))
	return nil
}
