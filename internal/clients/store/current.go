package store

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"juju-xrel/internal/juju"
)

// Current gives the model that a name without one means: from the flags, then
// JUJU_MODEL and JUJU_CONTROLLER, then the store. Name is empty if there is a
// current controller but no current model.
func (s *Store) Current(controllerFlag, modelFlag string) (juju.ModelRef, error) {
	ref, err := choice("-c", controllerFlag, "-m", modelFlag)
	if err != nil {
		return juju.ModelRef{}, err
	}
	if ref.Controller == "" || ref.Name == "" {
		// Juju copies -c into JUJU_CONTROLLER, so the flag may differ from JUJU_MODEL without fault.
		controller := s.getenv("JUJU_CONTROLLER")
		if ref.Controller != "" {
			controller = ""
		}
		env, err := choice("JUJU_CONTROLLER", controller, "JUJU_MODEL", s.getenv("JUJU_MODEL"))
		if err != nil {
			return juju.ModelRef{}, err
		}
		ref.Controller = cmp.Or(ref.Controller, env.Controller, s.files.Load().controllers.Current)
		if ref.Name == "" && (env.Controller == "" || env.Controller == ref.Controller) {
			ref.Owner, ref.Name = env.Owner, env.Name
		}
	}
	if ref.Controller == "" {
		return juju.ModelRef{}, cmp.Or(s.checkNotEmpty(),
			errors.New("cannot tell which controller is meant: name one, pass -c, or run juju switch"))
	}
	if err := s.Has(ref.Controller); err != nil {
		return juju.ModelRef{}, err
	}
	if stored, err := juju.ParseModelRef(s.files.Load().models.Controllers[ref.Controller].Current); err == nil && ref.Name == "" {
		ref.Owner, ref.Name = stored.Owner, stored.Name
	}
	return ref, nil
}

// choice joins a controller and a model that were given in the same way.
func choice(controllerSource, controller, modelSource, model string) (ref juju.ModelRef, err error) {
	if name, bare := strings.CutSuffix(model, ":"); bare {
		ref.Controller = name
	} else if model != "" {
		ref, err = juju.ParseModelRef(model)
		if err != nil {
			return juju.ModelRef{}, fmt.Errorf("cannot read %s: %w", modelSource, err)
		}
	}
	if controller != "" && ref.Controller != "" && controller != ref.Controller {
		return juju.ModelRef{}, fmt.Errorf("cannot tell which controller is meant: %s names %q and %s names %q",
			controllerSource, controller, modelSource, ref.Controller)
	}
	ref.Controller = cmp.Or(ref.Controller, controller)
	return ref, nil
}
