// Package published says whether a workload has an address that others can use, and how it comes to publish one.
package published

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Why an address matters.
const (
	FailsSilently   = "Juju reports no error, and the other workload times out or cannot resolve it."
	UsuallyInternal = "A charm on Kubernetes usually publishes a pod IP, a cluster IP or a cluster name. " + FailsSilently
)

// ReachableFromOutside reports whether a server may be expected to publish an address that works outside its cluster.
func ReachableFromOutside(server topology.Side) bool {
	known := catalog.Lookup(server.Endpoint.Interface)
	if _, unasked := server.CharmFact(catalog.OutsideAddress); unasked {
		return true
	}
	switch known.Exposure {
	case catalog.ByLoadBalancer:
		return true
	case catalog.NotExposed:
		return false
	default:
		// An ingress may be for a web front end alone, so it excuses no interface that the catalogue lacks.
		return HasOutsideAddress(server) || known.Listed && HasIngress(server)
	}
}

// HasOutsideAddress reports whether an application is exposed, or its Service has the address of a balancer.
func HasOutsideAddress(s topology.Side) bool {
	application, _ := s.Application()
	balanced := state.ClassOfHost(application.Address) == state.Ordinary && !s.Model.IsClusterIP(application.Address)
	return application.Exposed || balanced
}

// HasIngress reports whether an application is related to an ingress, or is one.
func HasIngress(s topology.Side) bool {
	if s.Hidden {
		return false
	}
	related := func(r state.Relation) bool { return catalog.Lookup(r.Interface).Ingress }
	_, provides := ingressEndpoint(s, state.Provider)
	return provides || slices.ContainsFunc(s.Model.RelationsOf(s.Name, ""), related)
}

func ingressEndpoint(s topology.Side, role state.Role) (state.Endpoint, bool) {
	return lists.Find(s.Model.Charms[s.Name].Value.Endpoints, func(e state.Endpoint) bool {
		return e.Role == role && catalog.Lookup(e.Interface).Ingress
	})
}

// Unusable explains the hosts that a server publishes, and that the named clients cannot use.
func Unusable(server topology.Side, clients string, faults []topology.HostFault) finding.Finding {
	f := finding.Finding{
		Status:  finding.Warn,
		Subject: server.ApplicationName(),
		Detail: fmt.Sprintf("%s publishes %s, which %s cannot use", server.Local(),
			prose.ListOf(faults, topology.HostFault.String), clients),
		Why:   "Such an address works only inside the publisher's cluster. " + FailsSilently,
		Fixes: []command.Fix{OutsideFix(server)},
	}
	if slices.ContainsFunc(faults, func(f topology.HostFault) bool { return f.Kind.WorksInCluster() }) {
		return f
	}
	f.Why = faults[0].Kind.Limit() + " " + FailsSilently
	fix := command.Advise("The charm must publish a full name or a routable address. Report it to the charm's authors.")
	if !server.Hidden {
		fix = command.Advise("The charm must publish a full name or a routable address. Report it to its authors, " +
			"or try a newer revision:").
			Run(command.InModel(server.Model.Ref, "refresh", server.Name)).Risking(command.Disrupts)
	}
	f.Fixes = []command.Fix{fix}
	return f
}

// OutsideFix says how a server on Kubernetes comes to publish an address that works outside.
func OutsideFix(server topology.Side) command.Fix {
	known := catalog.Lookup(server.Endpoint.Interface)
	endpoint, takesIngress := ingressEndpoint(server, state.Requirer)
	switch {
	case known.Advice != "":
		return command.Advise("%s", known.Advice)
	case known.Ingress:
		return command.Advise("Use an ingress that runs in the same cluster as %s, "+
			"or route that cluster's addresses to this one.", server.Name)
	case known.Exposure == catalog.NotExposed:
		return command.Advise("Run both applications in one cluster: %s carries only cluster addresses.",
			server.Endpoint.Interface)
	case server.Hidden:
		return command.Advise("Ask an admin of %s to give the offered application an address outside its cluster.",
			server.Model.Ref)
	case takesIngress && !HasIngress(server):
		relate := command.InModel(server.Model.Ref, "relate", server.Name+":"+endpoint.Name, "INGRESS")
		return command.Advise("Relate it to an ingress, such as Traefik. Fill in INGRESS:").Run(relate).AsConditional()
	}
	return command.Advise("Turn on the charm's option for outside access, if it has one. This lists the options:").
		Run(command.InModel(server.Model.Ref, "config", server.Name))
}

// ShortNames warns of a charm that is known to use names which resolve only in its own model.
func ShortNames(server topology.Side, clients string, fact catalog.CharmFact) finding.Finding {
	fix := command.Advise("Run both applications in one model, unless a newer revision of the charm gives full names.")
	if fact.Option != "" {
		fix = command.Advise("Unless it is set already, this makes it give an outside address:").
			Run(command.InModel(server.Model.Ref, "config", server.Name, fact.Option)).AsConditional()
	}
	return finding.Finding{
		Status:  finding.Warn,
		Subject: server.ApplicationName(),
		Detail:  fmt.Sprintf("%s %s, and %s is in another model", server.Name, fact.Effect, clients),
		Why:     topology.ShortNameHost.Limit() + " " + FailsSilently,
		Fixes:   []command.Fix{fix},
	}
}
