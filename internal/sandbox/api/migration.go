package api

import (
	"fmt"
	"strings"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/world"
)

// initiateMigration runs the prechecks and starts each migration. A release that does not know dry-run ignores it.
func (r *request) initiateMigration(p params.InitiateMigration) (params.Results[params.MigrationResult], error) {
	if !r.user.IsSuperuser() {
		return params.Results[params.MigrationResult]{}, params.ErrPermission
	}
	dryRun := p.DryRun && r.version.AtLeast(release.New(3, 6, 13), release.New(4, 0, 12))
	return collect(p.Specs, func(spec params.MigrationSpec) params.MigrationResult {
		id, err := r.migrate(spec, dryRun)
		return params.MigrationResult{ModelTag: spec.ModelTag, MigrationID: id, Error: params.WireError(err)}
	}), nil
}

func (r *request) migrate(spec params.MigrationSpec, dryRun bool) (id string, err error) {
	m, err := r.modelByTag(spec.ModelTag)
	if err != nil {
		return "", err
	}
	if err := m.SourcePrechecks(); err != nil {
		return "", err
	}
	to, err := r.destination(m, spec.Target)
	if err != nil {
		return "", err
	}
	if err := m.TargetPrechecks(to); err != nil || dryRun {
		return "", err
	}
	return m.StartMigration(to), nil
}

// destination logs in to the target, and sees that the model's users can go there.
func (r *request) destination(m *world.Model, info params.MigrationTarget) (world.Destination, error) {
	// An earlier release ignores the token, and is left with nothing to log in with.
	if info.Token != "" && r.version.AtLeast(release.New(3, 6, 9), release.New(4, 0, 0)) {
		return m.DestinationInJAAS(info.Token)
	}
	target, err := r.openTarget(info)
	if err != nil {
		return world.Destination{}, fmt.Errorf("connect to target controller: %w", err)
	}
	return world.Destination{Controller: target, Alias: info.ControllerAlias, Addresses: info.Addrs}, m.CheckUsersOn(target)
}

// prepareMigration is JIMM's. It takes only local names to map, though its prechecks want every user mapped.
func (r *request) prepareMigration(p params.PrepareMigration) (nothing params.MigrationToken, err error) {
	if !r.user.IsSuperuser() {
		return nothing, errJIMMUnauthorized
	}
	uuid, err := naming.ParseTag("model", p.ModelTag)
	if err != nil {
		return nothing, err
	}
	for local, external := range p.UserMapping {
		if naming.IsExternalUser(local) {
			return nothing, fmt.Errorf("%s is not a valid local user name", local)
		}
		if external != "" && !naming.IsExternalUser(external) {
			return nothing, fmt.Errorf("%s is not a valid external user name", external)
		}
	}
	token, err := r.ExpectModel(uuid, p.Backing, r.user.Name, p.UserMapping)
	return params.MigrationToken{Token: token}, err
}

// openTarget is the source controller's login to the target, with the client's own addresses and account.
// With no password the client sends macaroons, which are taken on trust.
func (r *request) openTarget(info params.MigrationTarget) (*world.Controller, error) {
	name, err := naming.ParseTag("user", info.AuthTag)
	if err != nil {
		return nil, err
	}
	target, err := r.Controller.DialTarget(info.Addrs, info.CACert)
	if err != nil {
		return nil, err
	}
	if target == nil {
		// A JAAS has answered, which takes no password.
		return nil, params.ErrCredentials
	}
	switch user := target.Users[name]; {
	case user == nil, user.Disabled, info.Password != "" && info.Password != user.Password:
		return nil, params.ErrCredentials
	case !user.IsSuperuser():
		return nil, params.ErrPermission
	}
	return target, nil
}

// redirectInModelInfo is the answer, before 4.0, about a model that has left to a user who had a grant on it.
// Unlike the answer to a login, it does not identify the new controller.
func (r *request) redirectInModelInfo(tag string) error {
	if r.Controller == nil || r.version.IsJuju4() {
		return nil
	}
	departure := r.Controller.MigratedModels[strings.TrimPrefix(tag, "model-")]
	if departure == nil || !departure.Members[r.user.Name] {
		return nil
	}
	to := departure.Controller
	return &params.Error{
		Code: params.CodeRedirect, Message: world.ErrRedirected.Error(),
		Info: &params.RedirectInfo{Servers: loginServers(to), CACert: to.CA.PEM, ControllerAlias: departure.Alias},
	}
}

func (r *request) addCloud(p params.AddCloud) (none, error) {
	if !r.user.IsSuperuser() {
		return none{}, params.ErrPermission
	}
	return none{}, r.Controller.AddCloud(p.Name, p.Force)
}
