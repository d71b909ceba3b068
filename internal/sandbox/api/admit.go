package api

import (
	"errors"

	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/world"
)

// connectionKind is the kind of connection that the request came on.
func (r *request) connectionKind() connectionKind {
	switch {
	case r.conn.modelUUID == "":
		return onController
	case r.model != nil && r.model.Cloud.IsKubernetes():
		return onKubernetes
	}
	return onMachines
}

// served is the versions of a facade that the other end has.
func (r *request) served(facade string) versionRange {
	if r.JAAS != nil && facade == "SecretBackends" || !r.IsJIMM() && facade == "JIMM" {
		return versionRange{}
	}
	return servedVersions(r.version, facade)
}

// admit makes the checks that come before any method.
func (r *request) admit() error {
	facade, version := r.frame.Type, r.frame.Version
	served := r.served(facade)
	switch on := facades[facade].on; {
	case r.frame.RequestID == 0:
		return errors.New("request-id 0 selects a legacy format, which the sandbox does not speak")
	case facade == "Admin":
		return r.admitLogin()
	case r.user == nil || served == versionRange{}:
		return r.unknown(`unknown object type %q`, `unknown facade type %q`, facade)
	case !served.has(version):
		return r.unknown(`unknown version (%d) of interface %q`, `unknown version %d for facade type %q`, version,
			facade)
	case on&r.connectionKind() == 0 && r.connectionKind() == onController:
		return params.Errorf(params.CodeNotSupported, "facade %q not supported for controller API connection", facade)
	case on == onMachines && r.connectionKind() == onKubernetes:
		return params.Errorf(params.CodeNotSupported, "facade %q not supported on container models", facade)
	case on&r.connectionKind() == 0:
		return params.Errorf(params.CodeNotSupported, "facade %q not supported for model API connection", facade)
	case r.method.run == nil,
		version < r.method.since,
		r.name() == "Client.WatchAll" && r.version.IsJuju4(),
		r.JAAS != nil && r.method.notOnJAAS:
		return r.noSuchMethod()
	case r.JAAS == nil && !admitsClient(r.version, r.conn.clientVersion, r.name()):
		return params.Errorf(params.CodeIncompatible, "client version %s is not compatible with server version %s",
			r.conn.clientVersion, r.version)
	case r.conn.modelUUID != "" && r.model == nil:
		return params.Errorf(params.CodeModelNotFound, "unknown model: %q", r.conn.modelUUID)
	case r.model != nil && r.model.Spec.Migrating && facade != "Pinger" && r.name() != "Client.FullStatus":
		return params.Errorf(params.CodeMigrating, params.CodeMigrating)
	}
	return nil
}

func (r *request) unknown(older, newer string, args ...any) error {
	if r.version.FromSeries(3, 6) {
		return params.Errorf(params.CodeNotImplemented, newer, args...)
	}
	return params.Errorf(params.CodeNotImplemented, older, args...)
}

func (r *request) noSuchMethod() error {
	return params.Errorf(params.CodeNotImplemented, "no such request - method %s(%d).%s is not implemented",
		r.frame.Type, r.frame.Version, r.frame.Request)
}

// needs checks the caller's access to the connection's model, and then its blocks.
func (r *request) needs(wanted permission.Level, blocks ...string) error {
	if !r.model.Allows(r.user.Name, wanted) {
		return params.ErrPermission
	}
	return r.model.CheckBlocks(blocks...)
}

// needsGrant is needs for the calls that a superuser may not make without a grant on the model.
func (r *request) needsGrant(wanted permission.Level, blocks ...string) error {
	if !r.granted(r.model, wanted) {
		return params.ErrPermission
	}
	return r.model.CheckBlocks(blocks...)
}

// needsGrantFromJuju4 is needs for the reads that only 4.0 refuses to such a superuser.
func (r *request) needsGrantFromJuju4(wanted permission.Level) error {
	if r.model.IsJuju4() {
		return r.needsGrant(wanted)
	}
	return r.needs(wanted)
}

// granted reports whether the caller holds a grant on a model. JAAS gives its administrators one on each.
func (r *request) granted(m *world.Model, wanted permission.Level) bool {
	if r.JAAS != nil {
		return m.Allows(r.user.Name, wanted)
	}
	return permission.ModelLevels.Covers(permission.ModelLevels.Held(m.Access, r.user.Name), wanted)
}

// modelByTag finds a model that the caller can name on this connection.
func (r *request) modelByTag(tag string) (*world.Model, error) {
	uuid, err := naming.ParseTag("model", tag)
	if err != nil {
		return nil, err
	}
	if r.ByUUID[uuid] == nil {
		return nil, params.Errorf(params.CodeNotFound, "model %q not found", uuid)
	}
	return r.ByUUID[uuid], nil
}
