package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"juju-xrel/internal/sandbox/params"
)

// identify names a model's owner in the way that the facade version does.
func identify(m *model, byQualifier bool) params.Model {
	out := params.Model{Name: m.name, UUID: m.uuid, Type: m.kind()}
	if byQualifier {
		out.Qualifier = m.owner
	} else {
		out.OwnerTag = "user-" + m.owner
	}
	return out
}

func (r *request) byQualifier() bool {
	if r.frame.Type == "Controller" {
		return r.speaks.dqlite()
	}
	return r.frame.Version >= 11
}

// modelsOf lists the models that a user holds a grant on. With all, a superuser gets every one.
func (r *request) modelsOf(tag string, all bool) (string, []*model, error) {
	name, err := untag("user", tag)
	if err != nil {
		return "", nil, err
	}
	if name != r.user.name && !r.user.superuser() {
		return "", nil, errPermission
	}
	all = all && r.users[name].superuser()
	return name, slices.DeleteFunc(sortedValues(r.models), func(m *model) bool { return !all && modelLevels.held(m.access, name) == "" }), nil
}

func (r *request) listModels(p params.Entity) (out params.UserModels, err error) {
	_, models, err := r.modelsOf(p.Tag, true)
	for _, m := range models {
		out.UserModels = append(out.UserModels, params.UserModel{Model: identify(m, r.byQualifier())})
	}
	return out, err
}

func (r *request) allModels(none) (params.UserModels, error) {
	if !r.user.superuser() {
		return params.UserModels{}, errPermission
	}
	return r.listModels(params.Entity{Tag: "user-" + r.user.name})
}

func (r *request) modelDetails(m *model) params.ModelDetails {
	status, info := m.status()
	d := params.ModelDetails{
		Model: identify(m, r.byQualifier()), ControllerUUID: r.uuid, IsController: m == m.host.controllerModel(),
		ProviderType: m.cloud.Type, CloudTag: "cloud-" + m.cloud.name, CloudRegion: m.cloud.Region, Life: life(m.spec.Dying),
		Status: params.EntityStatus{Status: status, Info: info, Since: new(m.created)}, AgentVersion: m.host.release.String(),
	}
	if !r.byQualifier() {
		d.SLA = &params.SLA{Level: "unsupported"}
	}
	if m.spec.Migrating {
		d.Migration = &params.Migration{Status: migrationPhase, Start: m.created}
	}
	return d
}

// modelSummaries gives each model's explicit grant, so a superuser's may be empty.
func (r *request) modelSummaries(p params.SummariesRequest) (params.Results[params.Result[params.ModelSummary]], error) {
	name, models, err := r.modelsOf(p.UserTag, p.All)
	return lookUp(models, func(m *model) (*params.ModelSummary, error) {
		holder := name
		if r.jaas == nil && !r.speaks.dqlite() {
			// 3.x looks the grant up under the name without its domain.
			holder, _, _ = strings.Cut(name, "@")
		}
		summary := &params.ModelSummary{ModelDetails: r.modelDetails(m)}
		// 4.0 lists all models by another query, which has no access in it.
		if r.jaas != nil || !r.speaks.dqlite() || !p.All {
			summary.UserAccess = string(modelLevels.held(m.access, holder))
		}
		return summary, nil
	}), err
}

func (r *request) modelInfo(p params.Entities) (params.Results[params.Result[params.ModelInfo]], error) {
	return lookUp(p.Entities, func(e params.Entity) (*params.ModelInfo, error) {
		m, err := r.modelByTag(e.Tag)
		if err != nil || !m.allows(r.user.name, levelRead) {
			return nil, errPermission
		}
		info := &params.ModelInfo{ModelDetails: r.modelDetails(m)}
		for _, name := range sortedKeys(m.access) {
			if name == r.user.name || m.allows(r.user.name, levelAdmin) {
				info.Users = append(info.Users, params.ModelUser{ModelTag: m.tag(), User: name, Access: string(m.access[name])})
			}
		}
		if r.speaks.major > 2 {
			info.SecretBackends = []params.SecretBackendResult{}
		}
		if m.allows(r.user.name, levelWrite) {
			for _, machine := range m.machines {
				info.Machines = append(info.Machines, params.ModelMachine{ID: machine.id})
			}
			if r.speaks.major > 2 {
				info.SecretBackends = append(info.SecretBackends, m.activeBackend())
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
		if !m.allows(r.user.name, levelAdmin) {
			return errPermission
		}
		name, err := untag("user", p.UserTag)
		if err != nil {
			return err
		}
		to, err := r.changeLevel(modelLevels, "model", name, m.access[name], p)
		if err == nil {
			setLevel(m.access, name, to)
			m.recheckOffers()
		}
		return err
	}), nil
}

func (m *model) recheckOffers() {
	for _, o := range sortedValues(m.offers) {
		o.recheck()
	}
}

// changeLevel works out what a grant or a revoke leaves of a user's access to a model or controller.
func (r *request) changeLevel(levels ladder, kind, name string, held level, p params.AccessChange) (level, error) {
	switch access := level(p.Access); {
	case !slices.Contains(levels, access):
		return "", coded(codeNotValid, "%q %s access not valid", access, kind)
	case !external(name) && r.users[name] == nil:
		return "", coded(codeNotFound, "could not %s %s access: user %q does not exist locally: user %q not found", p.Action, kind, name, name)
	case p.Action == "revoke" && levels.covers(held, access):
		return levels.below(access), nil
	case p.Action == "revoke":
		return held, nil
	case p.Action != "grant":
		return "", fmt.Errorf("unknown action %q", p.Action)
	case levels.covers(held, access):
		return "", fmt.Errorf("user already has %q access or greater", access)
	default:
		return access, nil
	}
}
