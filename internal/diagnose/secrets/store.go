// Package secrets knows which end of a relation owns a secret, and what keeps the other from reading it.
package secrets

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func StoreCause(model *topology.Model, store topology.SecretStore) finding.Cause {
	return finding.CauseOf("secret-store", model.Ref.String(), DescribeStore(store))
}

func DescribeStore(store topology.SecretStore) string {
	name := "Kubernetes"
	switch store.Kind {
	case topology.StoreController, topology.StoreUnread:
		return "the controller"
	case topology.StoreInCluster:
		return "Kubernetes at the address that the API has inside its cluster"
	case topology.StoreBackend:
		name = "backend " + store.Backend
	case topology.StoreCloud:
	}
	if store.Class == state.Ordinary {
		return name + " at " + store.Endpoint
	}
	return fmt.Sprintf("%s at %s (%s)", name, store.Endpoint, store.Class)
}

// MoveFixes gives the ways to put a model's secrets where the readers' units reach them.
// The first can be pasted, if any can. Juju moves the secrets that the model has.
func MoveFixes(model *topology.Model, store topology.SecretStore, readers ...*topology.Model) []command.Fix {
	c := model.Controller
	var fixes []command.Fix
	switch backend := reachableBackend(model, readers); {
	case backend != "":
		fixes = append(fixes, command.Advise("Keep the model's secrets in backend %s, which units can reach:", backend).
			Run(setBackendCommand(model, backend)))
	case !model.Kubernetes:
		fixes = append(fixes, command.Advise("Keep the model's secrets in its controller:").
			Run(setBackendCommand(model, "auto")))
	case c.JAAS:
		fixes = append(fixes, command.Advise("Ask the operators of %s to add a Vault that units on both sides can reach, "+
			"on the controller behind it. Then fill in its NAME:", c.Name).
			Run(setBackendCommand(model, "NAME")).AsConditional())
	case catalog.HasModelSecretBackendCommand(model.Release()):
		add := command.OnController(c.Name, "add-secret-backend", "NAME", "vault", "endpoint=URL", "token=TOKEN")
		fixes = append(fixes, command.Advise("Keep the model's secrets in a Vault that units on both sides can reach. "+
			"Fill in NAME, URL and TOKEN:").
			Run(add, setBackendCommand(model, "NAME")).AsConditional())
	default:
		fixes = append(fixes, internalBackendFix(model))
	}
	return append(fixes, otherEndpointFixes(model, store)...)
}

// internalBackendFix goes by way of a default, since Juju refuses to set internal on a model directly.
func internalBackendFix(model *topology.Model) command.Fix {
	fix := command.Advise("Keep the model's secrets in its controller. "+
		"This needs a superuser, and applies to later models on %s too:", model.Cloud)
	return fix.Run(
		command.OnController(model.Controller.Name, "model-defaults", "--cloud", model.Cloud, "secret-backend=internal"),
		command.InModel(model.Ref, "model-config", "--reset", "secret-backend"),
	)
}

func otherEndpointFixes(model *topology.Model, store topology.SecretStore) []command.Fix {
	switch {
	case store.Kind == topology.StoreBackend && model.Controller.JAAS:
		const advice = "Or ask the operators of %s to give the backend an address that the consuming units can reach."
		return []command.Fix{command.Advise(advice, model.Controller.Name)}
	case store.Kind == topology.StoreBackend:
		update := command.OnController(model.Controller.Name, "update-secret-backend", store.Backend, "endpoint=URL")
		return []command.Fix{command.Advise("Or give the backend an address that the consuming units can reach. Fill in URL:").
			Run(update).AsConditional()}
	case store.Kind != topology.StoreCloud:
		// The in-cluster address is handed out whatever the cloud says.
		return nil
	case catalog.IsBuiltInCloud(model.Cloud):
		return []command.Fix{command.Advise("Or add the cluster as a cloud with a routable API (juju add-k8s), " +
			"and offer from a controller on that.")}
	}
	update := command.OnController(model.Controller.Name, "update-k8s", model.Cloud, "-f", "FILE")
	return []command.Fix{command.Advise("Or give the cloud an API endpoint that the consuming units can reach, in FILE:").
		Run(update).AsConditional()}
}

// reachableBackend names a Vault of the controller that all the readers can reach; empty if there is none.
func reachableBackend(model *topology.Model, readers []*topology.Model) string {
	for _, backend := range model.Controller.SecretBackends.Value {
		cutOff := func(reader *topology.Model) bool {
			store := model.BackendFor(backend.Name, reader)
			return !store.Known() || store.Reach != topology.Inside || store.FailsPing
		}
		if backend.Type == "vault" && !slices.ContainsFunc(readers, cutOff) {
			return backend.Name
		}
	}
	return ""
}

func setBackendCommand(model *topology.Model, backend string) command.Line {
	if catalog.HasModelSecretBackendCommand(model.Release()) {
		return command.InModel(model.Ref, "model-secret-backend", backend)
	}
	return command.InModel(model.Ref, "model-config", "secret-backend="+backend)
}
