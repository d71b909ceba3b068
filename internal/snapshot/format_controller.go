package snapshot

// The keys and names in this file are stored in files: add to them, and never change one.

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/state"
)

func document(s *Snapshot, h *header) object {
	return object{
		{"version", required{number(&h.version)}},
		{"kind", required{text(&h.kind)}},
		{"time", required{timestamp(&s.Time)}},
		{"tool-version", required{text(&s.Tool)}},
		{"scopes", required{list(&s.Scopes, scope)}},
		{"controller-names", required{table(&s.Store, controllerName, identifier)}},
		{"controllers", required{table(&s.Controllers, identifier, controller)}},
	}
}

func scope(s *juju.Scope) value {
	return object{
		{"controller", required{controllerName(&s.Model.Controller)}},
		{"owner", name(&s.Model.Owner)},
		{"model", name(&s.Model.Name)},
		{"offer", name(&s.Offer)},
	}
}

// fact is left out if it was never read, so that a missing key cannot pass for an empty answer.
func fact[T any](f *state.Fact[T], bind func(*T) value) value {
	content := &factValue{value: bind(&f.Value), completeness: &f.Read}
	fields := object{{"read", enum(&f.Read, completenessNames)}, {"fault", fault(&f.Fault)}, {"value", content}}
	return checked{fields, func() error {
		failed := f.Read == state.Denied || f.Read == state.Failed
		switch {
		case f.Known() && !content.present:
			return errors.New(`it lacks the key "value"`)
		case !f.Known() && content.present:
			return errors.New(`it has a value, so "read" must be complete or partial`)
		case failed && f.Fault.Message == "":
			return errors.New(`it lacks the key "fault"`)
		}
		return nil
	}}
}

// factValue is written for every fact that is known, even if it is empty.
type factValue struct {
	value
	completeness *state.Completeness
	present      bool
}

func (v *factValue) empty() bool { return *v.completeness < state.Partial }

func (v *factValue) read(d *decoder) error {
	v.present = true
	return v.value.read(d)
}

// factOf is fact in the form that table takes.
func factOf[T any](bind func(*T) value) func(*state.Fact[T]) value {
	return func(f *state.Fact[T]) value { return fact(f, bind) }
}

func fault(f *state.Fault) value {
	return object{{"kind", enum(&f.Kind, faultKindNames)}, {"message", text(&f.Message)}}
}

func controller(c *state.Controller) value {
	return object{
		{"name", required{controllerName(&c.Name)}},
		{"fault", fault(&c.Fault)},
		{"juju-version", release(&c.Version)},
		{"jaas", flag(&c.JAAS)},
		{"user", name(&c.User)},
		{"superuser", flag(&c.Superuser)},
		{"addresses", list(&c.Addresses, address)},
		{"certificate-expiry", timestamp(&c.CertificateExpiry)},
		{"provider", text(&c.Provider)},
		{"tunnel", tunnel(&c.Tunnel)},
		{"config", fact(&c.Config, controllerConfig)},
		{"controller-model-config", fact(&c.OwnConfig, modelConfig)},
		{"api-info", fact(&c.APIInfo, externalController)},
		{"users", table(&c.Users, identifier, factOf(user))},
		{"users-listed", flag(&c.UsersListed)},
		{"clouds", table(&c.Clouds, text, factOf(cloud))},
		{"secret-backends", fact(&c.SecretBackends, listOf(secretBackend))},
		{"records", table(&c.Records, modelKey, factOf(externalController))},
		{"redirects", table(&c.Redirects, identifier, factOf(destination))},
		{"dials", table(&c.Dials, text, dial)},
		{"probes", table(&c.Probes, text, factOf(dial))},
		{"model-list", fact(&c.Models, listOf(listedModel))},
		{"models", table(&c.Hosted, modelKey, model)},
	}
}

func address(a *state.Address) value {
	return object{{"host", required{text(&a.Host)}}, {"port", number(&a.Port)}, {"scope", text(&a.Scope)}}
}

func tunnel(t *state.Tunnel) value {
	return object{
		{"api-host", text(&t.APIHost)},
		{"namespace", name(&t.Namespace)},
		{"cluster", name(&t.Cluster)},
		{"service", fact(&t.Service, service)},
	}
}

func service(s *state.Service) value {
	return object{{"type", text(&s.Type)}, {"cluster-ip", text(&s.ClusterIP)}, {"external", list(&s.External, text)}}
}

func controllerConfig(c *state.ControllerConfig) value {
	return object{
		{"name", text(&c.Name)},
		{"api-port", number(&c.APIPort)},
		{"public-dns-address", text(&c.PublicDNSAddress)},
	}
}

func externalController(c *state.ExternalController) value {
	return object{
		{"uuid", name(&c.UUID)},
		{"addresses", list(&c.Addresses, text)},
		{"ca-certificate", certificate(&c.CACert)},
	}
}

func destination(d *state.Destination) value {
	return object{{"controller-uuid", name(&d.UUID)}, {"controller-name", text(&d.Name)}}
}

// modelKey also reads the first release's key for a model whose UUID is hidden: its name after a prefix.
func modelKey[T ~string](key *T) value {
	return stringValue(key, verbatim[T], func(content string) (T, error) {
		return parseIdentifier[T](strings.TrimPrefix(content, "unknown:"))
	})
}

func user(u *state.User) value {
	return object{
		{"superuser", flag(&u.Superuser)},
		{"disabled", flag(&u.Disabled)},
		{"controller-model-access", fact(&u.OwnModelAccess, modelAccess)},
	}
}

func cloud(c *state.Cloud) value {
	return object{
		{"type", text(&c.Type)},
		{"endpoint", text(&c.Endpoint)},
		{"region-endpoints", table(&c.RegionEndpoints, text, text)},
		{"cluster", name(&c.Cluster)},
	}
}

func secretBackend(b *state.SecretBackend) value {
	return object{
		{"name", required{text(&b.Name)}},
		{"type", text(&b.Type)},
		{"endpoint", text(&b.Endpoint)},
		{"fails-ping", flag(&b.FailsPing)},
	}
}

func dial(d *state.Dial) value {
	return object{
		{"stage", enum(&d.Stage, dialStageNames)},
		{"cause", name(&d.Cause)},
		{"detail", text(&d.Detail)},
		{"certificate-expiry", timestamp(&d.CertificateExpiry)},
	}
}

// complete fills in what the file says only once, and refuses names that lead nowhere.
func (s *Snapshot) complete() error {
	s.Earliest = s.Time
	if len(s.Scopes) == 0 {
		return errors.New("it has no scope")
	}
	for _, scope := range s.Scopes {
		if s.Store[scope.Model.Controller] == "" {
			return fmt.Errorf("controller-names lacks %q, which is a scope", scope.Model.Controller)
		}
	}
	for uuid, c := range s.Controllers {
		if s.Store[c.Name] != uuid {
			return fmt.Errorf("controller-names does not give %q the UUID %s", c.Name, uuid)
		}
		c.UUID = uuid
		maps.DeleteFunc(c.Records, func(model juju.UUID, _ state.Fact[state.ExternalController]) bool {
			return state.ModelKey(model).UUID() == ""
		})
		for key, hosted := range c.Hosted {
			hosted.UUID, hosted.Presence = key.UUID(), state.Present
			if hosted.Key() != key {
				return fmt.Errorf("model %s is filed under %q", hosted.Ref.Local(), key)
			}
			for i := range hosted.Offers.Value {
				hosted.Offers.Value[i].Model = hosted.UUID
			}
			c.Hosted[key] = hosted
		}
		stored := c.Name
		c.Name = ""
		s.Controllers[uuid] = renamed(c, stored)
	}
	return nil
}

var completenessNames = map[state.Completeness]string{
	state.Unread:   "unread",
	state.Denied:   "denied",
	state.Failed:   "failed",
	state.Partial:  "partial",
	state.Complete: "complete",
}

var faultKindNames = map[state.FaultKind]string{
	state.Unrecognised:     "unrecognised",
	state.Unreachable:      "unreachable",
	state.LoginRefused:     "login-refused",
	state.ReplyLost:        "reply-lost",
	state.Migrated:         "migrated",
	state.Busy:             "busy",
	state.PermissionDenied: "permission-denied",
	state.NotFound:         "not-found",
	state.NotSupported:     "not-supported",
	state.AlreadyExists:    "already-exists",
	state.Dying:            "dying",
	state.Blocked:          "blocked",
	state.LimitReached:     "limit-reached",
	state.InUse:            "in-use",
	state.NotUpdatable:     "not-updatable",
	state.NotRelatable:     "not-relatable",
	state.StillHeld:        "still-held",
	state.NotInSnapshot:    "not-in-snapshot",
}

var dialStageNames = map[state.DialStage]string{
	state.DialNoName:    "no-name",
	state.DialRefused:   "refused",
	state.DialSilent:    "silent",
	state.DialWrongPeer: "wrong-peer",
	state.DialOK:        "ok",
}

var saasFaultNames = map[state.SAASFault]string{
	state.SAASSound:      "none",
	state.SAASSilent:     "silent",
	state.SAASNoPath:     "no-path",
	state.SAASRefused:    "refused",
	state.SAASTerminated: "terminated",
}

var offerAccessNames = map[juju.OfferAccess]string{
	juju.OfferNone:    "none",
	juju.OfferRead:    "read",
	juju.OfferConsume: "consume",
	juju.OfferAdmin:   "admin",
}

var modelAccessNames = map[juju.ModelAccess]string{
	juju.ModelNone:  "none",
	juju.ModelRead:  "read",
	juju.ModelWrite: "write",
	juju.ModelAdmin: "admin",
}
