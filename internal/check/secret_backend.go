package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func secretBackendCheck() Check {
	return Check{
		ID:       "secret-backend",
		Question: "Will the consumer's units be able to fetch the secrets shared with them?",
		About:    OnRelations,
		Judges:   Additions,
		Reads:    state.KindSecretBackends | state.KindClouds,
		Run:      checkSecretBackend,
	}
}

const backendMatters = "Units read a shared secret straight from the offering model's backend, " +
	"not through their controller."

func checkSecretBackend(in *Input) []Finding {
	type storeOfModel struct {
		model *topology.Model
		store topology.SecretStore
	}
	storeOf := func(r *plan.Relation) storeOfModel {
		return storeOfModel{r.Offer.Model, r.Offer.Model.SecretStoreFor(r.Model)}
	}
	reading := lists.Filter(in.wanted, func(r *plan.Relation) bool { return offeredSecrets(r) != catalog.Never })
	var findings []Finding
	for key, relations := range lists.GroupBy(reading, storeOf) {
		findings = append(findings, judgeSecretStore(key.model, key.store, relations))
	}
	return findings
}

func judgeSecretStore(model *topology.Model, store topology.SecretStore, relations []*plan.Relation) Finding {
	if !store.Known() {
		return secretStoreUnread(model, store).affects(affecting(relations...)...)
	}
	if store.Reach == topology.Inside {
		detail := fmt.Sprintf("nothing keeps consuming units from the secrets of %s, in %s", model.Ref,
			describeStore(store))
		return Finding{Status: Pass, Subject: model.Ref.String(), Detail: detail}
	}
	f := Finding{Status: Warn, Subject: model.Ref.String(), Evidence: ByClass, Cause: secretStoreCause(model, store)}
	verb := "cannot"
	switch always := lists.Filter(relations, offeredSecretsAre(catalog.Always)); {
	case store.Reach == topology.PerhapsInside:
		verb = "may not"
		f.Why = backendMatters + " You lack the access to see whether that address works where they run."
	case len(always) > 0:
		f.Status, relations = Fail, always
		f.Why = fmt.Sprintf("%s Credentials for %s come as a secret, so the consumer's hook would fail. "+
			"Making the controller reachable does not fix this.", backendMatters, interfacesOf(relations))
	default:
		f.Why = fmt.Sprintf("%s Some charms pass a secret on %s, and their metadata does not say. "+
			"If these do, the consumer's hook will fail.", backendMatters, interfacesOf(relations))
	}
	readers := lists.Distinct(lists.Map(relations, consumingModel))
	f.Detail = fmt.Sprintf("%s keeps its secrets in %s, which units of %s %s reach", model.Ref, describeStore(store),
		listOf(readers, func(m *topology.Model) string { return m.Ref.String() }), verb)
	f.Fixes = moveSecretsFixes(model, store, readers...)
	return f.affects(affectingRelate(relations...)...)
}

func secretStoreCause(model *topology.Model, store topology.SecretStore) Cause {
	return causeOf("secret-store", model.Ref.String(), describeStore(store))
}

func describeStore(store topology.SecretStore) string {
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

func secretStoreUnread(model *topology.Model, store topology.SecretStore) Finding {
	c, subject := model.Controller, model.Ref.String()
	switch store.Kind {
	case topology.StoreBackend:
		return unreadController(c, "the endpoint of secret backend "+store.Backend, c.SecretBackends.Err(),
			backendMatters)
	case topology.StoreCloud:
		what := fmt.Sprintf("the endpoint of cloud %s, where %s keeps its secrets", model.Cloud, model.Ref)
		cloud := c.Clouds[model.Cloud]
		if !cloud.Denied() {
			return readFailed(subject, what, cloud.Err(), backendMatters)
		}
		grant := advise("Ask a superuser of %s to run:", c.Name).
			run(controllerCommand(c.Name, "grant-cloud", c.User, "add-model", model.Cloud)).risking(GivesAccess)
		lacking := denial{what: what, user: c.User, level: "add-model", target: "cloud " + model.Cloud}
		return denied(subject, lacking, backendMatters, grant)
	default:
		return unreadModel(model, "the model's secret backend", model.SecretBackend.Err(), juju.ModelRead,
			backendMatters)
	}
}

// moveSecretsFixes gives the ways to put a model's secrets where the readers' units reach them.
// The first can be pasted, if any can. Juju moves the secrets that the model has.
func moveSecretsFixes(model *topology.Model, store topology.SecretStore, readers ...*topology.Model) []Fix {
	c := model.Controller
	var fixes []Fix
	switch backend := reachableBackend(model, readers); {
	case backend != "":
		fixes = append(fixes, advise("Keep the model's secrets in backend %s, which units can reach:", backend).
			run(setBackendCommand(model, backend)))
	case !model.Kubernetes:
		fixes = append(fixes, advise("Keep the model's secrets in its controller:").
			run(setBackendCommand(model, "auto")))
	case catalog.HasModelSecretBackendCommand(model.Release()) || c.JAAS:
		add := controllerCommand(c.Name, "add-secret-backend", "NAME", "vault", "endpoint=URL", "token=TOKEN")
		fixes = append(fixes, advise("Keep the model's secrets in a Vault that units on both sides can reach. "+
			"Fill in NAME, URL and TOKEN:").
			run(add, setBackendCommand(model, "NAME")).conditional())
	default:
		fixes = append(fixes, internalBackendFix(model))
	}
	return append(fixes, otherEndpointFixes(model, store)...)
}

// internalBackendFix goes by way of a default, since Juju refuses to set internal on a model directly.
func internalBackendFix(model *topology.Model) Fix {
	fix := advise("Keep the model's secrets in its controller. "+
		"This needs a superuser, and applies to later models on %s too:", model.Cloud)
	return fix.run(
		controllerCommand(model.Controller.Name, "model-defaults", "--cloud", model.Cloud, "secret-backend=internal"),
		modelCommand(model.Ref, "model-config", "--reset", "secret-backend"),
	)
}

func otherEndpointFixes(model *topology.Model, store topology.SecretStore) []Fix {
	switch {
	case store.Kind == topology.StoreBackend:
		update := controllerCommand(model.Controller.Name, "update-secret-backend", store.Backend, "endpoint=URL")
		return []Fix{advise("Or give the backend an address that the consuming units can reach. Fill in URL:").
			run(update).conditional()}
	case store.Kind != topology.StoreCloud:
		// The in-cluster address is handed out whatever the cloud says.
		return nil
	case catalog.IsBuiltInCloud(model.Cloud):
		return []Fix{advise("Or add the cluster as a cloud with a routable API (juju add-k8s), " +
			"and offer from a controller on that.")}
	}
	update := controllerCommand(model.Controller.Name, "update-k8s", model.Cloud, "-f", "FILE")
	return []Fix{advise("Or give the cloud an API endpoint that the consuming units can reach, in FILE:").
		run(update).conditional()}
}

// reachableBackend names a Vault of the controller that all the readers can reach; empty if there is none.
func reachableBackend(model *topology.Model, readers []*topology.Model) string {
	for _, backend := range model.Controller.SecretBackends.Value {
		cutOff := func(reader *topology.Model) bool {
			store := model.BackendFor(backend.Name, reader)
			return !store.Known() || store.Reach != topology.Inside
		}
		if backend.Type == "vault" && !slices.ContainsFunc(readers, cutOff) {
			return backend.Name
		}
	}
	return ""
}

func setBackendCommand(model *topology.Model, backend string) Command {
	if catalog.HasModelSecretBackendCommand(model.Release()) {
		return modelCommand(model.Ref, "model-secret-backend", backend)
	}
	return modelCommand(model.Ref, "model-config", "secret-backend="+backend)
}
