package check

import (
	"cmp"
	"fmt"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/secrets"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

var secretBackendCheck = Check{
	ID:          "secret-backend",
	Question:    "Will the consumer's units be able to fetch the secrets shared with them?",
	About:       OnRelations,
	Judges:      Additions,
	Endpoints:   OneEndpoint,
	Reads:       state.KindSecretBackends | state.KindClouds | state.KindSharedSecrets,
	MayUseFacts: true,
	InDoctor:    DoctorUse{Forecasts: true},
	Run:         checkSecretBackend,
	InTerraform: TerraformUse{
		Advice: "Give the offering juju_model a secret backend that the consuming units can reach: " +
			"secret_backend from provider 2.2, and secret-backend in its config before.",
	},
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
	reading := lists.Filter(in.Wanted, func(r *plan.Relation) bool {
		sharing, store := secrets.Of(r).Offered, storeOf(r).store
		if sharing.Use == catalog.Never {
			return false
		}
		// A relation that works ends any doubt. A secret that it is seen to pass will have to be read again, though.
		certain := store.Known() && store.Reach != topology.PerhapsInside
		seen := sharing == secrets.Sharing{Use: catalog.Always, Basis: secrets.SeenHere}
		return certain && (seen || store.Reach == topology.Inside) || plan.IsYetToWork(r)
	})
	var findings []Finding
	for key, relations := range lists.GroupBy(reading, storeOf) {
		findings = append(findings, judgeSecretStore(key.model, key.store, relations))
	}
	return findings
}

func judgeSecretStore(model *topology.Model, store topology.SecretStore, relations []*plan.Relation) Finding {
	if !store.Known() {
		return secretStoreUnread(model, store).Affects(finding.Affecting(relations...))
	}
	if store.FailsPing && store.Reach != topology.Outside {
		return stoppedBackend(model, store).Affects(finding.AffectingRelate(relations...))
	}
	if store.Reach == topology.Inside {
		detail := fmt.Sprintf("nothing keeps consuming units from the secrets of %s, in %s", model.Ref,
			secrets.DescribeStore(store))
		return Finding{Status: Pass, Subject: model.Ref.String(), Detail: detail}
	}
	f := Finding{Status: Warn, Subject: model.Ref.String(), Evidence: finding.ByClass}
	f.Cause = secrets.StoreCause(model, store)
	verb := "cannot"
	switch always := lists.Filter(relations, secrets.OfferedAre(catalog.Always)); {
	case store.Reach == topology.PerhapsInside:
		verb = "may not"
		f.Why = backendMatters + " You lack the access to see whether that address works where they run."
	case len(always) > 0:
		f.Status, relations = Fail, always
		first := relations[0]
		reason := cmp.Or(secrets.Of(first).Offered.Evidence(plan.OfferingSide(first)),
			fmt.Sprintf("Credentials for %s come as a secret", secrets.InterfacesOf(relations)))
		f.Why = fmt.Sprintf("%s. Units read it straight from that backend, "+
			"so the consumer's hook would fail even if the controller were reachable.", reason)
	case secrets.Of(relations[0]).Offered.Basis == secrets.NotAskedFor:
		f.Why = fmt.Sprintf("%s %s asks for no secret in its other relations, so it may be given none. "+
			"If it is, its hook will fail.", backendMatters, plan.ConsumingSide(relations[0]).Local())
	default:
		f.Why = fmt.Sprintf("%s Some charms pass a secret on %s, and their metadata does not say. "+
			"If these do, the consumer's hook will fail.", backendMatters, secrets.InterfacesOf(relations))
	}
	readers := lists.Distinct(lists.Map(relations, plan.ConsumingModel))
	f.Detail = fmt.Sprintf("%s keeps its secrets in %s, which units of %s %s reach", model.Ref, secrets.DescribeStore(store),
		prose.ListOf(readers, func(m *topology.Model) string { return m.Ref.String() }), verb)
	f.Fixes = secrets.MoveFixes(model, store, readers...)
	return f.Affects(finding.AffectingRelate(relations...))
}

// stoppedBackend only warns, since the backend may be back before a unit needs it.
func stoppedBackend(model *topology.Model, store topology.SecretStore) Finding {
	c := model.Controller
	show := command.Advise("Start or unseal the backend, or renew its token. This shows what %s is told:", c.Name).
		Run(command.OnController(c.Name, "secret-backends"))
	return Finding{
		Status: Warn, Subject: model.Ref.String(), Cause: secrets.StoreCause(model, store),
		Detail: fmt.Sprintf("%s keeps its secrets in %s, which fails the ping of its controller", model.Ref,
			secrets.DescribeStore(store)),
		Why:   "While that lasts no unit can read or write a secret there, and a hook that needs one fails.",
		Fixes: []command.Fix{show},
	}
}

func secretStoreUnread(model *topology.Model, store topology.SecretStore) Finding {
	c, subject := model.Controller, model.Ref.String()
	switch store.Kind {
	case topology.StoreBackend:
		return unread.Controller(c, "the endpoint of secret backend "+store.Backend, c.SecretBackends.Err(),
			backendMatters)
	case topology.StoreCloud:
		what := fmt.Sprintf("the endpoint of cloud %s, where %s keeps its secrets", model.Cloud, model.Ref)
		cloud := c.Clouds[model.Cloud]
		if !cloud.Denied() {
			return unread.Failed(subject, what, cloud.Err(), backendMatters)
		}
		grant := command.Advise("Ask a superuser of %s to run:", c.Name).
			Run(command.OnController(c.Name, "grant-cloud", c.User, "add-model", model.Cloud)).Risking(command.GivesAccess)
		lacking := finding.Denial{What: what, User: c.User, Level: "add-model", Target: "cloud " + model.Cloud}
		return unread.Denied(subject, lacking, backendMatters, grant)
	default:
		return unread.Model(model, "the model's secret backend", model.SecretBackend.Err(), juju.ModelRead,
			backendMatters)
	}
}
