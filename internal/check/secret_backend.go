package check

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// backend is where a model keeps the content of its secrets.
type backend struct {
	name string
	// endpoint is empty for the controller's own store, which units read through their controller.
	endpoint   string
	class      state.AddressClass
	kubernetes bool
}

const backendMatters = "Units read a shared secret straight from the offering model's backend, not through their controller."

func secretBackend(j *judge) {
	for model, relations := range lists.GroupBy(lists.Filter(j.relations, func(r *plan.Relation) bool { return haveSecrets(r.Model, r.Offer.Model) }), offeringModel) {
		b, unknown, ok := backendOf(model)
		if !ok {
			j.report(unknown, on(relations...)...)
			continue
		}
		cut := lists.Filter(relations, func(r *plan.Relation) bool { return b.reach(model, r.Model) != inside })
		if len(cut) == 0 {
			j.report(Finding{Status: Pass, Subject: model.Ref.String(), Detail: fmt.Sprintf("nothing keeps consuming units from the secrets of %s, in %s", model.Ref, b)})
			continue
		}
		f := Finding{Status: Warn, Subject: model.Ref.String(), Fix: moveSecrets(model, b), Evidence: ByClass}
		sure := lists.Filter(cut, func(r *plan.Relation) bool { return b.reach(model, r.Model) == outside })
		verb := "cannot"
		switch doomed := lists.Filter(sure, offersSecrets); {
		case len(doomed) > 0:
			f.Status, cut = Fail, doomed
			f.Why = fmt.Sprintf("%s Credentials for %s come as a secret, so the consumer's hook would fail. Making the controller reachable does not mend this.",
				backendMatters, listOf(doomed, func(r *plan.Relation) string { return r.Offered.Interface }))
		case len(sure) > 0:
			f.Why, cut = backendMatters+" If the offered charm shares one, which its metadata does not say, the consumer's hook will fail.", sure
		default:
			f.Why, verb = backendMatters+" Whether the two models share a cluster cannot be told with this user's access.", "may not"
		}
		f.Detail = fmt.Sprintf("%s keeps its secrets in %s, which units of %s %s reach", model.Ref, b, listOf(cut, func(r *plan.Relation) string { return r.Model.Ref.String() }), verb)
		j.report(f, onRelate(cut...)...)
	}
}

// haveSecrets reports whether both sides can share secrets. Charms fall back on relation data otherwise.
func haveSecrets(a, b *topology.Model) bool {
	return a.Release().AtLeast(3, 1) && b.Release().AtLeast(3, 1)
}

func offersSecrets(r *plan.Relation) bool {
	return r.Offered.Role == state.Provider && sharesSecrets(r.Offered.Interface)
}

func (b backend) String() string {
	switch {
	case b.endpoint == "":
		return b.name
	case b.class == state.Ordinary:
		return b.name + " at " + b.endpoint
	}
	return fmt.Sprintf("%s at %s (%s)", b.name, b.endpoint, b.class)
}

// backendOf finds a model's backend, or says what could not be read.
func backendOf(model *topology.Model) (b backend, unknown Finding, ok bool) {
	c, name := model.Controller, model.SecretBackend.Value
	if !model.SecretBackend.Known() {
		return b, unreadModel(model, "the model's secret backend", model.SecretBackend.Err(), juju.ModelRead, backendMatters), false
	}
	builtIn := name == "" || name == "auto" || name == "kubernetes" || name == model.Ref.Name+"-local"
	if name == "internal" || builtIn && !model.Kubernetes {
		return backend{name: "the controller"}, unknown, true
	}
	unknown = Finding{Subject: model.Ref.String(), Why: backendMatters, Fix: []string{retryAdvice}}
	if builtIn {
		cloud := c.Clouds[model.Cloud]
		b = backend{name: "Kubernetes", endpoint: cmp.Or(cloud.Value.RegionEndpoints[model.Region], cloud.Value.Endpoint), kubernetes: true}
		unknown.Detail = cannotRead(fmt.Sprintf("the endpoint of cloud %s, where %s keeps its secrets", model.Cloud, model.Ref), cloud.Err())
		if cloud.Denied() {
			unknown.Fix = []string{advice("That needs add-model access to the cloud. Ask a superuser of %s to run:", c.Name), onController(c.Name, "grant-cloud", c.User, "add-model", model.Cloud)}
		}
	} else {
		unknown.Detail = cannotRead(fmt.Sprintf("the endpoint of secret backend %s", name), c.SecretBackends.Err())
		if !c.Superuser {
			unknown.Fix = grantSuperuser(c)
		}
		if i := slices.IndexFunc(c.SecretBackends.Value, func(b state.SecretBackend) bool { return b.Name == name }); i >= 0 {
			listed := c.SecretBackends.Value[i]
			if listed.Type == "controller" {
				return backend{name: "the controller"}, Finding{}, true
			}
			b = backend{name: "backend " + name, endpoint: listed.Endpoint, kubernetes: listed.Type == "kubernetes"}
		}
	}
	if b.endpoint == "" {
		return b, unknown, false
	}
	host := state.HostOf(b.endpoint)
	if parsed, err := url.Parse(b.endpoint); err == nil && parsed.Host != "" {
		host = parsed.Hostname()
	}
	if b.class = state.ClassOfHost(host); isClusterAPI(host) {
		b.class = state.ClusterIP
	}
	return b, Finding{}, true
}

// reach says whether a consuming model's units are where the endpoint works.
func (b backend) reach(offering, consuming *topology.Model) placement {
	switch {
	case b.endpoint == "" || b.class == state.Ordinary:
		return inside
	case b.class == state.Unqualified:
		return max(perhapsInside, sameCluster(offering, consuming))
	// Juju swaps a loopback endpoint for the cluster's own only for units of the same controller.
	case b.class == state.Loopback && (!b.kubernetes || offering.Controller.UUID != consuming.Controller.UUID):
		return outside
	case !offering.Kubernetes && consuming.Kubernetes:
		// The backend is in some cluster, and the offering model does not say which.
		return perhapsInside
	}
	return sameCluster(offering, consuming)
}

// sameCluster says whether two models are in one Kubernetes cluster.
func sameCluster(a, b *topology.Model) placement {
	x, y := clusterOf(a), clusterOf(b)
	switch {
	case a.Listed && !a.Kubernetes || b.Listed && !b.Kubernetes:
		return outside
	case a.Controller.UUID == b.Controller.UUID && a.Cloud != "" && a.Cloud == b.Cloud, x != "" && x == y:
		return inside
	case x != "" && y != "":
		return outside
	}
	return perhapsInside
}

func clusterOf(model *topology.Model) state.ClusterID {
	c := model.Controller
	// The tunnel's CA is preferred, as it is for controllers, so that like is compared with like.
	if own, found := c.OwnSummary(); found && own.Cloud == model.Cloud && c.Cluster() != "" {
		return c.Cluster()
	}
	return c.Clouds[model.Cloud].Value.Cluster
}

func moveSecrets(model *topology.Model, b backend) []string {
	move := inModel(model.Ref, "model-config", "secret-backend=internal")
	if model.Release().AtLeast(4, 0) {
		move = inModel(model.Ref, "model-secret-backend", "internal")
	}
	other := advice("Or give %s an endpoint that the consuming units can reach (juju update-secret-backend).", b.name)
	if b.name == "Kubernetes" {
		other = advice("Or give cloud %s an API endpoint that the consuming units can reach (juju update-k8s).", model.Cloud)
	}
	return []string{advice("Keep the model's secrets in its controller; Juju moves those it has:"), move, other}
}
