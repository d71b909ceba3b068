package check

import (
	"fmt"
	"net"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/shell"
	"juju-xrel/internal/state"
)

func dnsReachability(j *judge) {
	var verdicts []verdict
	for _, r := range j.routes {
		v := reachVerdict(r)
		unprobed, incomplete := probeGap(r)
		if incomplete {
			j.report(unprobed, on(r.relations...)...)
		}
		// Whoever asked for a probe is not told "pass" on lesser evidence.
		if !incomplete || v.Status != Pass {
			verdicts = append(verdicts, v)
		}
	}
	j.reportRoutes(verdicts)
}

const probeAdvice = "# Add --probe to test the path from the consuming controller itself."

func reachVerdict(r *route) verdict {
	v := verdict{Finding: Finding{Status: Pass, Subject: r.to.Name, Evidence: ByClass}, route: r}
	best, good := r.best()
	list, all := listOf(good, addressText), r.describe()+r.estimated()
	switch {
	case len(r.addresses) == 0:
		v.Status, v.Evidence = Unknown, ""
		v.words = func(string) string {
			return fmt.Sprintf("%s shows the offering controller's addresses only in the consume details of an offer that exists", r.to.Name)
		}
		v.Why = "Until then there is no telling whether the consuming controller can use them."
		v.Fix = []string{advice("Nothing to do: apply judges the addresses once it has the details, before it consumes.")}
	case best == probed:
		v.Evidence = ByConsumer
		v.words = func(from string) string { return fmt.Sprintf("%s can connect to %s%s", from, list, r.estimated()) }
	case best == answered:
		v.Evidence = ByClient
		v.words = func(string) string {
			return fmt.Sprintf("%s answers this client with the certificate of %s%s", list, r.to.Name, r.estimated())
		}
	case best == local:
		v.words = func(from string) string {
			return fmt.Sprintf("%s can use %s from the same cluster or host%s", from, list, r.estimated())
		}
	case best == untried:
		v.Status = Unknown
		v.words = func(string) string { return fmt.Sprintf("%s was not dialled%s", list, r.estimated()) }
		v.Why, v.Fix = "Nothing in the address rules it out, and nothing shows that it answers.", []string{probeAdvice}
	case best == silent:
		v.Status, v.Evidence = Warn, ByClient
		v.words = func(string) string {
			return fmt.Sprintf("no address that %s advertises answers this client: %s", r.to.Name, all)
		}
		v.Why = "That shows only the view from here. If the consuming controller cannot connect either, the relation will never form."
		v.Fix = append(r.suggestProbe(), publishAddress(r.to)...)
	case best == doubtful:
		v.Status = Warn
		v.words = func(from string) string {
			return fmt.Sprintf("%s can use an address of %s only from within its cluster: %s", from, r.to.Name, all)
		}
		v.Why = "Whether the two controllers share a cluster cannot be told with this user's access. If they do not, the relation will never form."
		v.Fix = append(r.suggestProbe(), publishAddress(r.to)...)
	default:
		return noAddress(r)
	}
	return v
}

func (r *route) suggestProbe() []string {
	if r.from.Probes != nil {
		return nil
	}
	return []string{probeAdvice}
}

func noAddress(r *route) verdict {
	v := verdict{Finding: Finding{Status: Fail, Subject: r.to.Name, Evidence: r.evidence(), Fix: publishAddress(r.to)}, route: r}
	ending := ""
	some := func(test func(address) bool) bool { return slices.ContainsFunc(r.addresses, test) }
	switch {
	case some(func(a address) bool { return a.unverifiable }):
		v.Why = "Without a CA certificate only a DNS name with a publicly trusted certificate can be verified."
	case some(func(a address) bool { return a.probeFailed() && a.class == state.Ordinary }):
		v.Why = "These were tried from the consuming controller itself."
		v.Fix = append([]string{advice("Open port %s of %s to the consuming controller, and check its DNS. Or:", apiPort(r.to), r.to.Name)}, v.Fix...)
	case some(func(a address) bool { return a.class == state.Unqualified }):
		v.Why = "A name without a domain resolves only near its owner, even if it resolves on this machine."
	case some(address.inCluster):
		v.Why = "Cluster names and cluster IPs work only inside that cluster, even if they answer on this machine."
	default:
		v.Why = "Such an address leads the consuming controller back to itself."
	}
	v.Why += " Juju would accept every step, and the relation would never form."
	if r.live {
		v.Status, v.Evidence, ending = Warn, ByConsumer, "; a connection made earlier is still up"
		v.Why = "A connection can outlast the address that it was made on. Secrets and firewall changes need a new one each time, and a restart ends the old one."
	}
	if !r.to.Config.Known() && !r.to.JAAS {
		ending += "; " + cannotRead("its public-dns-address, which would count too", r.to.Config.Err())
	}
	if r.from.Probes == nil && !some(func(a address) bool { return a.unverifiable }) {
		v.Fix = append(v.Fix, advice("If you have routed these addresses yourself, --probe tests them from the consuming controller."))
	}
	v.words = func(from string) string {
		return fmt.Sprintf("%s cannot use any address that %s advertises: %s%s%s", from, r.to.Name, r.describe(), r.estimated(), ending)
	}
	return v
}

// probeGap reports a probe that was asked for and could not settle the matter.
func probeGap(r *route) (Finding, bool) {
	missed := lists.Filter(r.addresses, func(a address) bool { return a.probe.Err() != nil })
	if best, _ := r.best(); best == probed || len(missed) == 0 {
		return Finding{}, false
	}
	own, found := r.from.OwnSummary()
	if !found {
		own.Ref = juju.ModelRef{Controller: r.from.Name, Owner: "admin", Name: "controller"}
	}
	target := []string{"--all"}
	if r.from.OnKubernetes(nil) {
		target = []string{"--unit", "controller/0"}
	}
	commands := lists.Map(missed, func(a address) string {
		host, port, _ := net.SplitHostPort(a.text)
		// juju exec hands its one argument to a shell, so the address is quoted twice.
		script := shell.Command("bash", "-c", `exec 3<>"/dev/tcp/$1/$2" && echo open`, "_", host, port)
		return inModel(own.Ref, "exec", slices.Concat(target, []string{"--", script})...)
	})
	f := Finding{
		Status:   Unknown,
		Subject:  r.to.Name,
		Detail:   fmt.Sprintf("cannot probe %s from %s: %s", listOf(missed, addressText), r.from.Name, missed[0].probe.Err()),
		Why:      "Only the consuming controller's own view proves the path between the two.",
		Fix:      append([]string{advice("An admin of %s can try it by hand:", own.Ref)}, capped(commands)...),
		Evidence: ByConsumer,
	}
	if r.from.JAAS {
		f.Fix = []string{advice("Ask the operators of %s whether its controllers can connect to these addresses.", r.from.Name)}
	}
	return f, true
}
