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

func workloadAddressCheck() Check {
	return Check{
		ID:       "workload-address",
		Question: "Might a charm hand over an address that the other side cannot use?",
		About:    OnRelations,
		Judges:   Additions,
		Reads:    state.KindRelationData | state.KindCharms | state.KindClouds,
		Run:      checkWorkloadAddress,
	}
}

const (
	internalAddress = "A charm on Kubernetes usually publishes a pod IP, a cluster IP or a cluster name. " +
		"" + failsSilently
	failsSilently = "Juju reports no error, and the other workload times out or cannot resolve it."
)

// workloadDial is one direction of a relation: the end that is dialled, and the end that dials it.
type workloadDial struct {
	server, client side
	// relation is nil where a link is judged without a plan.
	relation *plan.Relation
	// hosts are those that the server has written to this relation, in the keys that the client uses.
	hosts state.Fact[[]state.Published]
}

func checkWorkloadAddress(in *Input) []Finding {
	var dials []workloadDial
	for _, r := range in.wanted {
		for _, dial := range workloadDials(consumingSide(r), offeringSide(r), r.Link()) {
			dial.relation = r
			dials = append(dials, dial)
		}
	}
	var findings []Finding
	applies := false
	for server, ofServer := range lists.GroupBy(dials, func(d workloadDial) side { return d.server }) {
		written := flatMap(ofServer, func(d workloadDial) []state.Published { return d.hosts.Value })
		sample := append(hostsOnEndpoint(server), written...)
		applies = applies || len(sample) > 0 || mayBeOnKubernetes(server.model)
		findings = append(findings, judgeServer(server, ofServer, sample)...)
	}
	if !applies {
		return findings
	}
	return in.orPass(findings, "nothing shows that a workload publishes an address that the other side cannot use")
}

// workloadDials lists the directions in which the workloads of a relation connect.
func workloadDials(consumer, offered side, link *topology.Link) []workloadDial {
	var dials []workloadDial
	if isDialled(offered) {
		hosts := hostsOfOffered(offered, consumer, link)
		dials = append(dials, workloadDial{server: offered, client: consumer, hosts: hosts})
	}
	if isDialled(consumer) {
		hosts := hostsOfConsumer(consumer, offered, link)
		dials = append(dials, workloadDial{server: consumer, client: offered, hosts: hosts})
	}
	return dials
}

func isDialled(s side) bool { return catalog.Lookup(s.endpoint.Interface).Dialled(s.endpoint.Role) }

func mayBeOnKubernetes(model *topology.Model) bool { return model.Kubernetes || !model.Listed }

// judgeServer judges one dialled endpoint: for each relation by its own data, else by
// the sample of what the endpoint publishes to others, else by where it runs.
func judgeServer(server side, dials []workloadDial, sample []state.Published) []Finding {
	var findings []Finding
	var faults []hostFault
	var faulty, unseen []workloadDial
	for _, dial := range dials {
		found := unusableHosts(server, dial.client.model, dial.hosts.Value)
		if len(dial.hosts.Value) == 0 {
			found = predictedFaults(server, dial.client.model, sample)
		}
		switch {
		case len(found) > 0:
			faults = append(faults, found...)
			faulty = append(faulty, dial)
		case len(dial.hosts.Value) > 0:
		case dial.hosts.Err() != nil && state.KindOf(dial.hosts.Err()) != state.NotSupported:
			what := "the relation data of " + dial.client.name
			unread := unreadModel(dial.client.model, what, dial.hosts.Err(), juju.ModelRead, failsSilently)
			findings = append(findings, unread.affects(affectingDials(dial)...))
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
func predictedFaults(server side, client *topology.Model, sample []state.Published) []hostFault {
	faults := unusableHosts(server, client, sample)
	exposure := catalog.Lookup(server.endpoint.Interface).Exposure
	if exposure == catalog.ByLoadBalancer || exposure == catalog.ByOption && hasOutsideAddress(server) {
		return lists.Filter(faults, func(f hostFault) bool {
			return !f.kind.worksInCluster() && f.kind != shortNameHost
		})
	}
	return faults
}

// judgeByPlacement warns of a server on Kubernetes that has published nothing, and has no way in from outside.
func judgeByPlacement(server side, dials []workloadDial) []Finding {
	placedAt := func(d workloadDial) topology.Placement { return topology.SameCluster(server.model, d.client.model) }
	far := lists.Filter(dials, func(d workloadDial) bool { return placedAt(d) != topology.Inside })
	if len(far) == 0 || !mayBeOnKubernetes(server.model) || reachableFromOutside(server) {
		return nil
	}
	affected := affectingDials(far...)
	if !server.model.Listed && !server.model.Controller.OnKubernetes(nil) {
		unread := unreadModel(server.model, "whether the model is on Kubernetes", nil, juju.ModelRead, internalAddress)
		return []Finding{unread.affects(affected...)}
	}
	if _, read := server.application(); !read {
		unread := server.unread(fmt.Sprintf("whether %s has an address outside its cluster", server.name),
			internalAddress)
		return []Finding{unread.affects(affected...)}
	}
	where := "perhaps outside"
	if slices.ContainsFunc(far, func(d workloadDial) bool { return placedAt(d) == topology.Outside }) {
		where = "outside"
	}
	lacking := "no ingress or outside address"
	if hasIngress(server) || hasOutsideAddress(server) {
		lacking = "no outside address for " + server.endpoint.Interface
	}
	return []Finding{{
		Status:  Warn,
		Subject: server.whole(),
		Detail: fmt.Sprintf("%s runs on Kubernetes with %s, and is to serve %s, %s its cluster", server.name, lacking,
			clientsOf(far), where),
		Why:      internalAddress,
		Fixes:    []Fix{publishOutsideFix(server)},
		Affected: affected,
	}}
}

// reachableFromOutside reports whether a server may be expected to publish an address that works outside its cluster.
func reachableFromOutside(server side) bool {
	known := catalog.Lookup(server.endpoint.Interface)
	switch known.Exposure {
	case catalog.ByLoadBalancer:
		return true
	case catalog.NotExposed:
		return false
	default:
		return hasOutsideAddress(server) || known.IngressExcuses() && hasIngress(server)
	}
}

func hasOutsideAddress(s side) bool {
	application, _ := s.application()
	balanced := state.ClassOfHost(application.Address) == state.Ordinary && !s.model.IsClusterIP(application.Address)
	return application.Exposed || balanced
}

// hasIngress reports whether an application is related to an ingress, or is one.
func hasIngress(s side) bool {
	if s.hidden {
		return false
	}
	related := func(r state.Relation) bool { return catalog.Lookup(r.Interface).Ingress }
	_, provides := ingressEndpoint(s, state.Provider)
	return provides || slices.ContainsFunc(s.model.RelationsOf(s.name, ""), related)
}

func ingressEndpoint(s side, role state.Role) (string, bool) {
	for _, endpoint := range s.model.Charms[s.name].Value.Endpoints {
		if endpoint.Role == role && catalog.Lookup(endpoint.Interface).Ingress {
			return endpoint.Name, true
		}
	}
	return "", false
}

func publishesUnusable(server side, dials []workloadDial, faults []hostFault) Finding {
	f := Finding{
		Status:  Warn,
		Subject: server.whole(),
		Detail: fmt.Sprintf("%s publishes %s, which %s cannot use", server.local(), listOf(faults, hostFault.String),
			clientsOf(dials)),
		Why:      "Such an address works only inside the publisher's cluster. " + failsSilently,
		Fixes:    []Fix{publishOutsideFix(server)},
		Affected: affectingDials(dials...),
	}
	if slices.ContainsFunc(faults, func(f hostFault) bool { return f.kind.worksInCluster() }) {
		return f
	}
	f.Why = faults[0].kind.limit() + " " + failsSilently
	fix := advise("The charm must publish a full name or a routable address. Report it to the charm's authors.")
	if !server.hidden {
		fix = advise("The charm must publish a full name or a routable address. Report it to its authors, " +
			"or try a newer revision:").
			run(modelCommand(server.model.Ref, "refresh", server.name)).risking(Disrupts)
	}
	f.Fixes = []Fix{fix}
	return f
}

// publishOutsideFix says how a server on Kubernetes comes to publish an address that works outside.
func publishOutsideFix(server side) Fix {
	known := catalog.Lookup(server.endpoint.Interface)
	endpoint, takesIngress := ingressEndpoint(server, state.Requirer)
	switch {
	case known.Advice != "":
		return advise("%s", known.Advice)
	case known.Ingress:
		return advise("Use an ingress that runs in the same cluster as %s, "+
			"or route that cluster's addresses to this one.", server.name)
	case known.Exposure == catalog.NotExposed:
		return advise("Run both applications in one cluster: %s carries only cluster addresses.",
			server.endpoint.Interface)
	case server.hidden:
		return advise("Ask an admin of %s to give the offered application an address outside its cluster.",
			server.model.Ref)
	case takesIngress && known.IngressExcuses() && !hasIngress(server):
		relate := modelCommand(server.model.Ref, "relate", server.name+":"+endpoint, "INGRESS")
		return advise("Relate it to an ingress, such as Traefik. Fill in INGRESS:").run(relate).conditional()
	}
	return advise("Turn on the charm's option for outside access, if it has one. This lists the options:").
		run(modelCommand(server.model.Ref, "config", server.name))
}

func clientsOf(dials []workloadDial) string {
	return listOf(dials, func(d workloadDial) string { return d.client.whole() })
}

func affectingDials(dials ...workloadDial) []Affected {
	planned := lists.Filter(dials, func(d workloadDial) bool { return d.relation != nil })
	return affecting(lists.Map(planned, func(d workloadDial) *plan.Relation { return d.relation })...)
}

// Published finds the hosts in an existing relation's data that the side which dials them cannot use.
func Published(link *topology.Link) []Finding {
	var findings []Finding
	consumer, offered := linkSides(link)
	for _, dial := range workloadDials(consumer, offered, link) {
		if faults := unusableHosts(dial.server, dial.client.model, dial.hosts.Value); len(faults) > 0 {
			f := publishesUnusable(dial.server, []workloadDial{dial}, faults)
			f.ID, f.Found = workloadAddressCheck().ID, f.Status
			findings = append(findings, f.printable())
		}
	}
	return findings
}

// linkSides gives the consuming and the offering end of an existing relation.
func linkSides(link *topology.Link) (consumer, offered side) {
	endpoint, _ := state.FindEndpoint(link.Consumed().Endpoints, link.SAAS.Endpoint)
	endpoint.Name = link.SAAS.Endpoint
	opposite := map[state.Role]state.Role{state.Provider: state.Requirer, state.Requirer: state.Provider}
	own := state.Endpoint{Name: link.Consumer.Endpoint, Interface: endpoint.Interface, Role: opposite[endpoint.Role]}
	consumer = side{model: link.Consuming, name: link.Consumer.Name, endpoint: own}
	offered = side{model: link.Offering, name: link.URL.Name, endpoint: endpoint, hidden: true}
	if link.Offer != nil && link.Offer.Application != "" {
		offered.name, offered.hidden = link.Offer.Application, false
	}
	return consumer, offered
}
