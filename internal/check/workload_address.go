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

var workloadAddressCheck = Check{
	ID:        "workload-address",
	Question:  "Might a charm hand over an address that the other side cannot use?",
	About:     OnRelations,
	Judges:    Additions,
	Endpoints: OneEndpoint,
	Reads: state.KindRelationData | state.KindSharedSecrets | state.KindCharms | state.KindClouds |
		state.KindAddresses,
	MayUseFacts: true,
	Run:         checkWorkloadAddress,
	InTerraform: TerraformUse{
		Advice: "Give the application an address that the other model can reach, with expose or config in its " +
			"juju_application, or through an ingress.",
	},
}

// workloadDial is one direction of a relation: the end that is dialled, and the end that dials it.
type workloadDial struct {
	server, client topology.Side
	relation       *plan.Relation
	// hosts are those that the server has written to this relation, or for a new one to its SAAS,
	// in the keys that the client uses. seen says that Juju showed what it has written there.
	hosts []state.Published
	seen  bool
	// elsewhere is what the server does in all its relations.
	elsewhere topology.Conduct
}

func checkWorkloadAddress(in *Input) []Finding {
	findings := oneClusterOnly(in.Wanted)
	applies := false
	dials := lists.FlatMap(in.Wanted, workloadDials)
	for server, ofServer := range lists.GroupBy(dials, func(d workloadDial) topology.Side { return d.server }) {
		written := lists.FlatMap(ofServer, func(d workloadDial) []state.Published { return d.hosts })
		sample := slices.Concat(server.HostsInUse(ofServer[0].elsewhere), written)
		applies = applies || len(sample) > 0 || server.Model.MayBeOnKubernetes()
		findings = append(findings, judgeServer(server, ofServer, sample)...)
	}
	if !applies {
		return findings
	}
	return in.orPass(findings, "nothing shows that a workload publishes an address that the other side cannot use")
}

// workloadDials lists the directions in which the workloads of a relation connect.
func workloadDials(r *plan.Relation) []workloadDial {
	consumer, offered := plan.ConsumingSide(r), plan.OfferingSide(r)
	ofConsumer, ofOffered := r.Link().Conduct()
	if plan.IsNew(r) {
		// What the model's other consumers are given is the best sign of what this one will be.
		ofOffered = r.Link().SAASConduct()
	}
	var dials []workloadDial
	add := func(server, client topology.Side, here, elsewhere topology.Conduct) {
		if isDialled(server, here, elsewhere) {
			dials = append(dials, workloadDial{server, client, r, server.HostsInUse(here), here.Seen, elsewhere})
		}
	}
	add(offered, consumer, ofOffered, r.Link().ConductOf(offered))
	add(consumer, offered, ofConsumer, r.Link().ConductOf(consumer))
	return dials
}

// isDialled goes by the catalogue, and where that has no entry, by whether the end is seen to publish an address.
func isDialled(s topology.Side, here, elsewhere topology.Conduct) bool {
	known := catalog.Lookup(s.Endpoint.Interface)
	if known.Listed {
		return known.Dialled(s.Endpoint.Role)
	}
	for _, conduct := range []topology.Conduct{here, elsewhere} {
		switch {
		case len(s.HostsInUse(conduct)) > 0:
			return true
		case conduct.Settled && !conduct.SharesSecret:
			// A secret could hold the address.
			return false
		}
	}
	return known.Dialled(s.Endpoint.Role)
}

// judgeServer judges one dialled endpoint: for each relation by its own data, else by the sample
// of what the endpoint publishes to others, else by what is known of its charm and where it runs.
func judgeServer(server topology.Side, dials []workloadDial, sample []state.Published) []Finding {
	var findings, doubts []Finding
	var faults []topology.HostFault
	var faulty, unseen []workloadDial
	for _, dial := range dials {
		var found []topology.HostFault
		switch err := dial.readError(); {
		case len(dial.hosts) > 0:
			found = server.UnusableHosts(dial.client.Model, dial.hosts)
		case err != nil:
			findings = append(findings, dial.unread(err).Affects(affectingDials(dial)))
		case !plan.IsYetToWork(dial.relation):
			if !dial.seen && (len(sample) > 0 || server.Model.Kubernetes) {
				doubts = append(doubts, dial.notShown().Affects(affectingDials(dial)))
			}
		case len(sample) > 0:
			found = predictedFaults(server, dial.client.Model, sample)
		default:
			unseen = append(unseen, dial)
		}
		if len(found) > 0 {
			faults, faulty = append(faults, found...), append(faulty, dial)
		}
	}
	if len(faulty) > 0 {
		unusable := published.Unusable(server, clientsOf(faulty), faults)
		findings = append(findings, unusable.Affects(affectingDials(faulty...)))
	}
	if len(unseen) > 0 {
		findings = append(findings, judgeUnseen(server, unseen)...)
	}
	if len(findings) > 0 {
		// A doubt adds nothing to what is said of the same server already.
		return findings
	}
	return doubts
}

// readError says why the data of a relation that exists could not be read, if its release could have shown it.
func (d workloadDial) readError() error {
	err := d.client.Model.Received[d.client.Name].Err()
	if plan.IsNew(d.relation) || d.client.Hidden || state.KindOf(err) == state.NotSupported {
		return nil
	}
	return err
}

func (d workloadDial) unread(err error) Finding {
	what := "the relation data of " + d.client.Name
	return unread.Model(d.client.Model, what, err, juju.ModelRead, published.FailsSilently)
}

// notShown is for a relation that works, of which the server's data was seen in neither model.
func (d workloadDial) notShown() Finding {
	what := "what " + d.server.Local() + " publishes"
	switch offered := plan.OfferingSide(d.relation); {
	case offered.Hidden:
		return unread.Model(offered.Model, what, nil, juju.ModelAdmin, published.FailsSilently)
	case !d.client.Model.Bags[d.client.Name].Known():
		return d.unread(nil)
	}
	return Finding{
		Subject: d.server.ApplicationName(),
		Detail:  "Juju does not show " + what + " to its relations with other models",
		Why:     "Juju 4 shows an application only its own data, and Juju 3 only the other end's.",
		Fixes:   []Fix{command.Advise("If a workload cannot connect, its log has the address that it was given.")},
	}
}

// predictedFaults judges what a server gives its other relations. A charm that has
// an outside address may keep it for those who ask, and give the rest its cluster name.
func predictedFaults(server topology.Side, client *topology.Model, sample []state.Published) []topology.HostFault {
	faults := server.UnusableHosts(client, sample)
	exposure := catalog.Lookup(server.Endpoint.Interface).Exposure
	if exposure == catalog.ByLoadBalancer || exposure == catalog.ByOption && published.HasOutsideAddress(server) {
		return lists.Filter(faults, func(f topology.HostFault) bool {
			return !f.Kind.WorksInCluster() && f.Kind != topology.ShortNameHost
		})
	}
	return faults
}

// judgeUnseen judges a server that has published nothing, by what is known of its charm or else by where it runs.
func judgeUnseen(server topology.Side, dials []workloadDial) []Finding {
	fact, found := server.CharmFact(catalog.ShortName)
	mended := fact.Option != "" && published.HasOutsideAddress(server)
	if found && server.Model.Kubernetes && !mended {
		return []Finding{published.ShortNames(server, clientsOf(dials), fact).Affects(affectingDials(dials...))}
	}
	return judgeByPlacement(server, dials)
}

// judgeByPlacement warns of a server on Kubernetes that has no way in from outside.
func judgeByPlacement(server topology.Side, dials []workloadDial) []Finding {
	placedAt := func(d workloadDial) topology.Placement { return topology.SameCluster(server.Model, d.client.Model) }
	far := lists.Filter(dials, func(d workloadDial) bool { return placedAt(d) != topology.Inside })
	if len(far) == 0 || !server.Model.MayBeOnKubernetes() || published.ReachableFromOutside(server) {
		return nil
	}
	affected := affectingDials(far...)
	if !server.Model.Listed && !server.Model.Controller.OnKubernetes(nil) {
		const what = "whether the model is on Kubernetes"
		unknown := unread.Model(server.Model, what, nil, juju.ModelRead, published.UsuallyInternal)
		return []Finding{unknown.Affects(affected)}
	}
	neverExposed := catalog.Lookup(server.Endpoint.Interface).Exposure == catalog.NotExposed
	if _, read := server.Application(); !read && (!neverExposed || !server.Undeployed()) {
		what := fmt.Sprintf("whether %s has an address outside its cluster", server.Name)
		return []Finding{unread.Application(server, what, published.UsuallyInternal).Affects(affected)}
	}
	where := "perhaps outside"
	if slices.ContainsFunc(far, func(d workloadDial) bool { return placedAt(d) == topology.Outside }) {
		where = "outside"
	}
	lacking := "no ingress or outside address"
	if published.HasIngress(server) || published.HasOutsideAddress(server) {
		lacking = "no outside address for " + server.Endpoint.Interface
	}
	return []Finding{{
		Status:  Warn,
		Subject: server.ApplicationName(),
		Detail: fmt.Sprintf("%s runs on Kubernetes with %s, and is to serve %s, %s its cluster", server.Name, lacking,
			clientsOf(far), where),
		Why:      published.UsuallyInternal,
		Fixes:    []Fix{published.OutsideFix(server)},
		Affected: affected,
	}}
}

// oneClusterOnly warns of relations that name the objects of one cluster, where an end is known to run outside it.
func oneClusterOnly(relations []*plan.Relation) []Finding {
	apart := lists.Filter(relations, func(r *plan.Relation) bool {
		return catalog.Lookup(r.Offered.Interface).OneCluster && (r.Offer.Model.Kubernetes || r.Model.Kubernetes) &&
			r.Offer.Model.Listed && outsideEachOther(r.Offer.Model, r.Model) && plan.IsYetToWork(r)
	})
	var findings []Finding
	for offered, group := range lists.GroupBy(apart, plan.OfferingSide) {
		consumers := prose.ListOf(lists.Map(group, plan.ConsumingSide), topology.Side.ApplicationName)
		findings = append(findings, Finding{
			Status:  Warn,
			Subject: offered.ApplicationName(),
			Detail: fmt.Sprintf("%s is for one cluster, and %s shares none with %s", offered.Endpoint.Interface,
				offered.Name, consumers),
			Why:      "The charms name Kubernetes objects, which mean nothing elsewhere. Juju reports no error.",
			Fixes:    []Fix{command.Advise("Run both applications in one cluster.")},
			Affected: finding.Affecting(group...),
		})
	}
	return findings
}

func outsideEachOther(a, b *topology.Model) bool {
	return a.Kubernetes != b.Kubernetes || topology.SameCluster(a, b) == topology.Outside
}

func clientsOf(dials []workloadDial) string {
	return prose.ListOf(dials, func(d workloadDial) string { return d.client.ApplicationName() })
}

func affectingDials(dials ...workloadDial) []finding.Affected {
	return finding.Affecting(lists.Map(dials, func(d workloadDial) *plan.Relation { return d.relation })...)
}

// Published explains the addresses in an existing relation's data that the side which dials them cannot use.
func Published(addresses []topology.UnusableAddress) []Finding {
	return lists.Map(addresses, func(a topology.UnusableAddress) Finding {
		return published.Unusable(a.Server, a.Client.ApplicationName(), a.Hosts).From(workloadAddressCheck.ID)
	})
}
