package world

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/release"
)

// SourcePrechecks is what the model's own controller tests before a migration.
func (m *Model) SourcePrechecks() error {
	switch {
	case m == m.Controller.ControllerModel():
		return errors.New("controllers can't be migrated")
	case m.Spec.Migrating:
		return errors.New("failed to create migration: already in progress")
	case m.IsJuju4() && !m.Controller.Release.AtLeast(release.New(4, 0, 12)):
		return errors.New("migration is not implemented")
	}
	if err := m.checkSettled(); err != nil {
		return fmt.Errorf("source prechecks failed: %w", err)
	}
	return nil
}

func (m *Model) checkSettled() error {
	if m.Spec.Dying {
		return errors.New("model is dying")
	}
	for _, a := range generic.SortedValues(m.Applications) {
		if a.Dying {
			return fmt.Errorf("application %s is dying", a.Name)
		}
		if failed, _ := a.failedUnits(); len(failed) > 0 {
			return fmt.Errorf("unit %s not idle or executing (error)", failed[0])
		}
	}
	for _, r := range m.Relations {
		// The units of a suspended relation have left it.
		if r.Suspended && len(r.Local().App.Units()) > 0 {
			return fmt.Errorf("unit %s hasn't joined relation %q yet", r.Local().App.Units()[0].Name, r.Key())
		}
	}
	return nil
}

// CheckUsersOn refuses a target that lacks a local user of the model. It does not look at the users of offers.
func (m *Model) CheckUsersOn(target *Controller) error {
	missing := slices.DeleteFunc(generic.SortedKeys(m.Access), func(name string) bool {
		return naming.IsExternalUser(name) || target.Users[name] != nil
	})
	if len(missing) == 0 {
		return nil
	}
	return fmt.Errorf("cannot initiate migration as the users granted access to the model do not exist "+
		"on the destination controller:\n  - %s", strings.Join(missing, "\n  - "))
}

// TargetPrechecks is what the target tests before a migration.
func (m *Model) TargetPrechecks(to Destination) error {
	target, owner := to.Controller, m.Owner
	if to.intoJAAS != nil {
		owner = to.intoJAAS.identities[owner]
	}
	err := checkReleases(m.Controller.Release, target.Release)
	switch {
	case err != nil:
	case target.ByUUID[m.UUID] != nil:
		err = fmt.Errorf("model with same UUID already exists (%s)", m.UUID)
	case target.Models[owner+"/"+m.Name] != nil:
		err = fmt.Errorf("model named %q already exists", m.Name)
	case target.Release.IsJuju4():
		err = m.checkFitsJuju4(target)
	}
	if err != nil {
		return fmt.Errorf("target prechecks failed: %w", err)
	}
	return nil
}

func checkReleases(source, target release.Release) error {
	intoJuju4 := target.IsJuju4() && !source.IsJuju4()
	switch {
	case source.IsJuju4() && !target.FromSeries(4, 1):
		return errors.New("target controller does not support the model migration format; " +
			"upgrade the target controller to Juju 4.1 or later")
	case intoJuju4 && source.Compare(release.New(3, 6, 11)) < 0:
		return errors.New("source controller does not support required facades for performing migration")
	case intoJuju4 && target == release.New(4, 0, 0):
		return errors.New("migration from Juju 3 is not supported")
	case source.Compare(target) > 0:
		// The sandbox's models run their controller's release.
		return fmt.Errorf("model has higher version than target controller (%s > %s)", source, target)
	case target.Major > 2 && source.Compare(release.New(2, 9, 43)) < 0:
		return fmt.Errorf("model must be upgraded to at least version 2.9.43 "+
			"before being migrated to a controller with version %s", target)
	}
	return nil
}

func (m *Model) checkFitsJuju4(target *Controller) error {
	lacking := slices.DeleteFunc(generic.SortedKeys(m.Applications), func(name string) bool {
		return !m.Applications[name].NoManifest
	})
	if len(lacking) > 0 {
		return fmt.Errorf("all charms now require a manifest.yaml file, this model hosts charm(s) with no "+
			"manifest.yaml file: %s", strings.Join(lacking, ", "))
	}
	for _, key := range []string{"fan-config", "container-networking-method"} {
		if value := m.Setting(key); value == "fan" || key == "fan-config" && value != "" {
			return fmt.Errorf("fan networking not supported, remove %s %q from migrating model config", key, value)
		}
	}
	if target.Clouds[m.Cloud.Name] == nil {
		return fmt.Errorf("model's cloud %q not found on target controller", m.Cloud.Name)
	}
	return nil
}
