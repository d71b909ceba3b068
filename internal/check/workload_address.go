package check

import (
	"fmt"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/published"
	"juju-xrel/internal/diagnose/unread"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

func workloadAddressCheck() Check {
	return Check{
		ID:          "workload-address",
		Question:    "Might a charm hand over an address that the other side cannot use?",
		About:       OnRelations,
		Judges:      Additions,
		WithOneEnd:  true,
		Reads:       state.KindRelationData | state.KindCharms | state.KindClouds | state.KindAddresses,
		MayUseFacts: true,
		Run:         checkWorkloadAddress,
		InTerraform: TerraformUse{
			Advice: "Give the application an address that the other model can reach, with expose or config in its " +
				"juju_application, or through an ingress.",
		},
	}
}

const (
	internalAddress = "A charm on Kubernetes usually publishes a pod IP, a cluster IP or a cluster name. " +
		"" + failsSilently
	failsSilently = "Juju reports no error, and the other workload times out or cannot resolve it."
)

// workloadDial is one direction of a relation: the end that is dialled, and the end that dials it.
type workloadDial struct {
	server, client topology.Side
	// relation is nil where a link is judged without a plan.
	relation *plan.Relation
	// hosts are those that the server has written to this relation, in the keys that the client uses.
	hosts state.Fact[[]state.Published]
}

func checkWorkloadAddress(in *Input) []Finding {
	var dials []workloadDial
	for _, r := range in.Wanted {
		for _, dial := range workloadDials(plan.ConsumingSide(r), plan.OfferingSide(r), r.Link()) {
			dial.relation = r
			dials = append(dials, dial)
		}
	}
	var findings []Finding
	applies := false
	for server, ofServer := range lists.GroupBy(dials, func(d workloadDial) topology.Side { return d.server }) {
		written := lists.FlatMap(ofServer, func(d workloadDial) []state.Published { return d.hosts.Value })
		sample := append(published.HostsOnEndpoint(server), written...)
		applies = applies || len(sample) > 0 || published.MayBeOnKubernetes(server.Model)
		findings = append(findings, judgeServer(server, ofServer, sample)...)
	}
	if !applies {
		return findings
	}
	return in.orPass(findings, "nothing shows that a workload publishes an address that the other side cannot use")
}

// workloadDials lists the directions in which the workloads of a relation connect.
func workloadDials(consumer, offered topology.Side, link *topology.Link) []workloadDial {
	var dials []workloadDial
	if isDialled(offered) {
		hosts := published.HostsOfOffered(offered, consumer, link)
		dials = append(dials, workloadDial{server: offered, client: consumer, hosts: hosts})
	}
	if isDialled(consumer) {
		hosts := published.HostsOfConsumer(consumer, offered, link)
		dials = append(dials, workloadDial{server: consumer, client: offered, hosts: hosts})
	}
	return dials
}

func isDialled(s topology.Side) bool {
	return catalog.Lookup(s.Endpoint.Interface).Dialled(s.Endpoint.Role)
}

// judgeServer judges one dialled endpoint: for each relation by its own data, else by
// the sample of what the endpoint publishes to others, else by where it runs.
func judgeServer(server topology.Side, dials []workloadDial, sample []state.Published) []Finding {
	var findings []Finding
	var faults []published.HostFault
	var faulty, unseen []workloadDial
	for _, dial := range dials {
		found := published.UnusableHosts(server, dial.client.Model, dial.hosts.Value)
		if len(dial.hosts.Value) == 0 {
			found = predictedFaults(server, dial.client.Model, sample)
		}
		switch {
		case len(found) > 0:
			faults = append(faults, found...)
			faulty = append(faulty, dial)
		case len(dial.hosts.Value) > 0:
		case dial.hosts.Err() != nil && state.KindOf(dial.hosts.Err()) != state.NotSupported:
			what := "the relation data of " + dial.client.Name
			unknown := unread.Model(dial.client.Model, what, dial.hosts.Err(), juju.ModelRead, failsSilently)
			findings = append(findings, unknown.Affects(affectingDials(dial)...))
		case len(sample) == 0:
			unseen = append(unseen, dial)
		}
	}
	if len(faulty) > 0 {
		findings = append(findings, publishesUnusable(server, faulty, faults))
	}
	return append(findings, judgeByPlacement(server, unseen)...)
}

// predictedFaults judges what a server gives its other relations. A charm that has
// an outside address may keep it for those who ask, and give the rest its cluster name.
func predictedFaults(server topology.Side, client *topology.Model, sample []state.Published) []published.HostFault {
	faults := published.UnusableHosts(server, client, sample)
	exposure := catalog.Lookup(server.Endpoint.Interface).Exposure
	if exposure == catalog.ByLoadBalancer || exposure == catalog.ByOption && hasOutsideAddress(server) {
		return lists.Filter(faults, func(f published.HostFault) bool {
			return !f.Kind.WorksInCluster() && f.Kind != published.ShortNameHost
		})
	}
	return faults
}

// judgeByPlacement warns of a server on Kubernetes that has published nothing, and has no way in from outside.
func judgeByPlacement(server topology.Side, dials []workloadDial) []Finding {
	placedAt := func(d workloadDial) topology.Placement { return topology.SameCluster(server.Model, d.client.Model) }
	far := lists.Filter(dials, func(d workloadDial) bool { return placedAt(d) != topology.Inside })
	if len(far) == 0 || !published.MayBeOnKubernetes(server.Model) || reachableFromOutside(server) {
		return nil
	}
	affected := affectingDials(far...)
	if !server.Model.Listed && !server.Model.Controller.OnKubernetes(nil) {
		unknown := unread.Model(server.Model, "whether the model is on Kubernetes", nil, juju.ModelRead, internalAddress)
		return []Finding{unknown.Affects(affected...)}
	}
	neverExposed := catalog.Lookup(server.Endpoint.Interface).Exposure == catalog.NotExposed
	if _, read := server.Application(); !read && (!neverExposed || !server.Undeployed()) {
		unknown := unread.Application(server, fmt.Sprintf("whether %s has an address outside its cluster", server.Name),
			internalAddress)
		return []Finding{unknown.Affects(affected...)}
	}
	where := "perhaps outside"
	if slices.ContainsFunc(far, func(d workloadDial) bool { return placedAt(d) == topology.Outside }) {
		where = "outside"
	}
	lacking := "no ingress or outside address"
	if hasIngress(server) || hasOutsideAddress(server) {
		lacking = "no outside address for " + server.Endpoint.Interface
	}
	return []Finding{{
		Status:  Warn,
		Subject: server.ApplicationName(),
		Detail: fmt.Sprintf("%s runs on Kubernetes with %s, and is to serve %s, %s its cluster", server.Name, lacking,
			clientsOf(far), where),
		Why:      internalAddress,
		Fixes:    []Fix{publishOutsideFix(server)},
		Affected: affected,
	}}
}

// reachableFromOutside reports whether a server may be expected to publish an address that works outside its cluster.
func reachableFromOutside(server topology.Side) bool {
	known := catalog.Lookup(server.Endpoint.Interface)
	switch known.Exposure {
	case catalog.ByLoadBalancer:
		return true
	case catalog.NotExposed:
		return false
	default:
		return hasOutsideAddress(server) || known.IngressExcuses() && hasIngress(server)
	}
}

func hasOutsideAddress(s topology.Side) bool {
	application, _ := s.Application()
	balanced := state.ClassOfHost(application.Address) == state.Ordinary && !s.Model.IsClusterIP(application.Address)
	return application.Exposed || balanced
}

// hasIngress reports whether an application is related to an ingress, or is one.
func hasIngress(s topology.Side) bool {
	if s.Hidden {
		return false
	}
	related := func(r state.Relation) bool { return catalog.Lookup(r.Interface).Ingress }
	_, provides := ingressEndpoint(s, state.Provider)
	return provides || slices.ContainsFunc(s.Model.RelationsOf(s.Name, ""), related)
}

func ingressEndpoint(s topology.Side, role state.Role) (string, bool) {
	for _, endpoint := range s.Model.Charms[s.Name].Value.Endpoints {
		if endpoint.Role == role && catalog.Lookup(endpoint.Interface).Ingress {
			return endpoint.Name, true
		}
	}
	return "", false
}

func publishesUnusable(server topology.Side, dials []workloadDial, faults []published.HostFault) Finding {
	f := Finding{
		Status:  Warn,
		Subject: server.ApplicationName(),
		Detail: fmt.Sprintf("%s publishes %s, which %s cannot use", server.Local(),
			prose.ListOf(faults, published.HostFault.String),
			clientsOf(dials)),
		Why:      "Such an address works only inside the publisher's cluster. " + failsSilently,
		Fixes:    []Fix{publishOutsideFix(server)},
		Affected: affectingDials(dials...),
	}
	if slices.ContainsFunc(faults, func(f published.HostFault) bool { return f.Kind.WorksInCluster() }) {
		return f
	}
	f.Why = faults[0].Kind.Limit() + " " + failsSilently
	fix := command.Advise("The charm must publish a full name or a routable address. Report it to the charm's authors.")
	if !server.Hidden {
		fix = command.Advise("The charm must publish a full name or a routable address. Report it to its authors, " +
			"or try a newer revision:").
			Run(command.InModel(server.Model.Ref, "refresh", server.Name)).Risking(command.Disrupts)
	}
	f.Fixes = []Fix{fix}
	return f
}

// publishOutsideFix says how a server on Kubernetes comes to publish an address that works outside.
func publishOutsideFix(server topology.Side) Fix {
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
	case takesIngress && known.IngressExcuses() && !hasIngress(server):
		relate := command.InModel(server.Model.Ref, "relate", server.Name+":"+endpoint, "INGRESS")
		return command.Advise("Relate it to an ingress, such as Traefik. Fill in INGRESS:").Run(relate).AsConditional()
	}
	return command.Advise("Turn on the charm's option for outside access, if it has one. This lists the options:").
		Run(command.InModel(server.Model.Ref, "config", server.Name))
}

func clientsOf(dials []workloadDial) string {
	return prose.ListOf(dials, func(d workloadDial) string { return d.client.ApplicationName() })
}

func affectingDials(dials ...workloadDial) []finding.Affected {
	planned := lists.Filter(dials, func(d workloadDial) bool { return d.relation != nil })
	return finding.Affecting(lists.Map(planned, func(d workloadDial) *plan.Relation { return d.relation })...)
}

// Published finds the hosts in an existing relation's data that the side which dials them cannot use.
func Published(link *topology.Link) []Finding {
	var findings []Finding
	consumer, offered := topology.SidesOf(link)
	for _, dial := range workloadDials(consumer, offered, link) {
		if faults := published.UnusableHosts(dial.server, dial.client.Model, dial.hosts.Value); len(faults) > 0 {
			f := publishesUnusable(dial.server, []workloadDial{dial}, faults)
			f.ID, f.Found = workloadAddressCheck().ID, f.Status
			findings = append(findings, f.Printable())
		}
	}
	return findings
}
