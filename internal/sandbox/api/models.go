package api

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/world"
)

// identify names a model's owner in the way that the facade version does.
func identify(m *world.Model, byQualifier bool) params.Model {
	out := params.Model{Name: m.Name, UUID: m.UUID, Type: m.Kind()}
	if byQualifier {
		out.Qualifier = m.Owner
	} else {
		out.OwnerTag = "user-" + m.Owner
	}
	return out
}

func (r *request) byQualifier() bool {
	if r.frame.Type == "Controller" {
		return r.version.IsJuju4()
	}
	return r.frame.Version >= 11
}

// modelsOf lists the models that a user holds a grant on. With all, a superuser gets every one.
func (r *request) modelsOf(tag string, all bool) (string, []*world.Model, error) {
	name, err := naming.ParseTag("user", tag)
	if err != nil {
		return "", nil, err
	}
	if name != r.user.Name && !r.user.IsSuperuser() {
		return "", nil, params.ErrPermission
	}
	all = all && r.Users[name].IsSuperuser()
	hidden := func(m *world.Model) bool { return !all && permission.ModelLevels.Held(m.Access, name) == "" }
	return name, slices.DeleteFunc(generic.SortedValues(r.Models), hidden), nil
}

func (r *request) listModels(p params.Entity) (out params.UserModels, err error) {
	_, models, err := r.modelsOf(p.Tag, true)
	for _, m := range models {
		out.UserModels = append(out.UserModels, params.UserModel{Model: identify(m, r.byQualifier())})
	}
	return out, err
}

func (r *request) allModels(none) (params.UserModels, error) {
	if !r.user.IsSuperuser() {
		return params.UserModels{}, params.ErrPermission
	}
	return r.listModels(params.Entity{Tag: "user-" + r.user.Name})
}

func (r *request) modelDetails(m *world.Model) params.ModelDetails {
	status, info := m.Status()
	d := params.ModelDetails{
		Model: identify(m, r.byQualifier()), ControllerUUID: r.UUID, IsController: m == m.Controller.ControllerModel(),
		ProviderType: m.Cloud.Type, CloudTag: "cloud-" + m.Cloud.Name,
		CloudRegion: m.Cloud.Region, Life: world.Life(m.Spec.Dying),
		Status: params.EntityStatus{
			Status: status,
			Info:   info,
			Since:  new(m.Created),
		}, AgentVersion: m.Controller.Release.String(),
	}
	if !r.byQualifier() {
		d.SLA = &params.SLA{Level: "unsupported"}
	}
	if m.Spec.Migrating {
		d.Migration = &params.Migration{Status: world.MigrationPhase, Start: m.Created}
	} else if m.Aborted != nil {
		d.Migration = &params.Migration{Status: m.Aborted.Message, Start: m.Created, End: new(m.Aborted.Ended)}
	}
	return d
}

// modelSummaries gives each model's explicit grant, so a superuser's may be empty.
func (r *request) modelSummaries(
	p params.SummariesRequest,
) (params.Results[params.Result[params.ModelSummary]], error) {
	name, models, err := r.modelsOf(p.UserTag, p.All)
	return lookUp(models, func(m *world.Model) (*params.ModelSummary, error) {
		holder := name
		if r.JAAS == nil && !r.version.IsJuju4() {
			// 3.x looks the grant up under the name without its domain.
			holder, _, _ = strings.Cut(name, "@")
		}
		summary := &params.ModelSummary{ModelDetails: r.modelDetails(m)}
		// 4.0 lists all models by another query, which has no access in it.
		if r.JAAS != nil || !r.version.IsJuju4() || !p.All {
			summary.UserAccess = string(permission.ModelLevels.Held(m.Access, holder))
		}
		return summary, nil
	}), err
}

func (r *request) modelInfo(p params.Entities) (params.Results[params.Result[params.ModelInfo]], error) {
	return lookUp(p.Entities, func(e params.Entity) (*params.ModelInfo, error) {
		if err := r.redirectInModelInfo(e.Tag); err != nil {
			return nil, err
		}
		m, err := r.modelByTag(e.Tag)
		if err != nil || !m.Allows(r.user.Name, permission.Read) {
			return nil, params.ErrPermission
		}
		info := &params.ModelInfo{ModelDetails: r.modelDetails(m)}
		members := maps.Clone(m.Access)
		for name, u := range r.Users {
			// JIMM lists effective rights here too.
			if r.IsJIMM() && u.IsSuperuser() {
				members[name] = permission.Admin
			}
		}
		for _, name := range generic.SortedKeys(members) {
			if name == r.user.Name || m.Allows(r.user.Name, permission.Admin) {
				info.Users = append(
					info.Users,
					params.ModelUser{ModelTag: m.Tag(), User: name, Access: string(members[name])},
				)
			}
		}
		if r.version.Major > 2 {
			info.SecretBackends = []params.SecretBackendResult{}
		}
		if m.Allows(r.user.Name, permission.Write) {
			for _, machine := range m.Machines {
				info.Machines = append(info.Machines, params.ModelMachine{ID: machine.ID})
			}
			if r.version.Major > 2 {
				info.SecretBackends = append(info.SecretBackends, activeBackend(m))
			}
		}
		return info, nil
	}), nil
}

func (r *request) modifyModelAccess(p params.AccessChanges) (errorResults, error) {
	return each(p.Changes, func(p params.AccessChange) error {
		m, err := r.modelByTag(p.ModelTag)
		if err != nil {
			return err
		}
		if !m.Allows(r.user.Name, permission.Admin) {
			return params.ErrPermission
		}
		name, err := naming.ParseTag("user", p.UserTag)
		if err != nil {
			return err
		}
		to, err := r.changeLevel(permission.ModelLevels, "model", name, m.Access[name], p)
		if err == nil {
			permission.SetLevel(m.Access, name, to)
			m.ScheduleRenewals()
		}
		return err
	}), nil
}

// changeLevel works out what a grant or a revoke leaves of a user's access to a model or controller.
func (r *request) changeLevel(
	levels permission.Levels,
	kind, name string,
	held permission.Level,
	p params.AccessChange,
) (permission.Level, error) {
	switch access := permission.Level(p.Access); {
	case !slices.Contains(levels, access):
		return "", params.Errorf(params.CodeNotValid, "%q %s access not valid", access, kind)
	case !naming.IsExternalUser(name) && r.Users[name] == nil:
		return "", params.Errorf(params.CodeNotFound,
			"could not %s %s access: user %q does not exist locally: user %q not found", p.Action, kind, name, name)
	case p.Action == "revoke" && levels.Covers(held, access):
		return levels.Below(access), nil
	case p.Action == "revoke":
		return held, nil
	case p.Action != "grant":
		return "", fmt.Errorf("unknown action %q", p.Action)
	case levels.Covers(held, access):
		return "", fmt.Errorf("user already has %q access or greater", access)
	default:
		return access, nil
	}
}
