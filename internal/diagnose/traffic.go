package diagnose

import (
	"fmt"
	"net/netip"
	"slices"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/command"
	"juju-xrel/internal/diagnose/releases"
	"juju-xrel/internal/diagnose/secrets"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/topology"
)

// explainRefusedSubnet explains a relation that is in error because the offering
// model does not admit its subnet. It gives nothing for any other error.
func explainRefusedSubnet(link *topology.Link) finding.Finding {
	relation, _ := link.Relation()
	messages := relation.Message
	for _, c := range link.Connections() {
		messages += " " + c.Message
	}
	subnet, refused := catalog.RefusedSubnet(messages)
	if !refused {
		return finding.Finding{}
	}
	offering := link.Offering
	f := finding.Finding{Why: fmt.Sprintf("The allow-list of %s did not cover the subnet that the consumer announced.",
		link.URL.Model)}
	// Juju names only the first subnet that it refuses.
	subnets := link.Consuming.DefaultSubnets(link.Consumer.Name)
	if !slices.Contains(subnets, subnet) {
		subnets = []netip.Prefix{subnet}
		f.Why += " If its via has other subnets, they must be admitted too."
	}
	switch outside := NotAdmitted(offering, subnets); {
	case !offering.IngressAllow.Known():
		f.Fixes = []command.Fix{command.Advise("Have an admin of %s add %s to %s, or choose an admitted --via.",
			link.URL.Model, prose.Commas(lists.Strings(subnets)), allowListName(offering))}
	case len(outside) > 0:
		f.Fixes = []command.Fix{command.AdmitFix(offering, outside)}
	}
	again := command.Advise("A wider list does not fix a relation that is in error. " +
		"Remove it and apply again, with an admitted --via if need be. Its charm may delete its data:").
		Run(command.RemoveRelation(link.Consumer.Model, relation.ID)).Risking(command.LosesData)
	// It is ready to paste only where the lines before it let the new relation in, and it disturbs no other.
	disturbs := catalog.RemovalEmptiesSharedSAAS(link.Consuming.Release()) &&
		len(link.Consuming.RelationsOf(link.SAAS.Application, "")) > 1
	again.OnlyWay = link.Proven() && offering.IngressAllow.Known() && !disturbs
	f.Fixes = append(f.Fixes, again)
	return f
}

func allowListName(model *topology.Model) string {
	switch release := model.Release(); {
	case !release.Known():
		return "its allow-list"
	case catalog.HasSAASIngressAllow(release):
		return "saas-ingress-allow"
	}
	return "its firewall rule for juju-application-offer"
}

// explainSecrets says what is known to break a consumer's hook that reads or shares a secret.
// It does not speak of secrets for an interface that passes none.
func explainSecrets(consumer, offered topology.Side, link *topology.Link) finding.Finding {
	passing := secrets.Between(consumer, offered, link)
	use := passing.Offered.Use
	store := offered.Model.SecretStoreFor(consumer.Model)
	cutOff := use != catalog.Never && store.Known() && store.Reach == topology.Outside
	faults := releases.Faults(offered, consumer, link)
	switch {
	case passing.Refused(consumer.Model).Known():
		return finding.Finding{
			Why:   likelyCause(consumer.Name+" owns a secret and is on the consuming side") + " " + secrets.OnlyOfferingShares,
			Fixes: []command.Fix{secrets.SwapSidesFix(passing, offered, consumer)},
			Cause: secrets.DirectionCause(offered),
		}
	case cutOff:
		unreachable := fmt.Sprintf("%s keeps its secrets in %s, which the unit cannot reach", offered.Model.Ref,
			secrets.DescribeStore(store))
		if use != catalog.Always {
			return finding.Finding{Why: fmt.Sprintf("%s If the charm reads a secret: %s.", unitsInError, unreachable)}
		}
		return finding.Finding{
			Why:   likelyCause(unreachable),
			Fixes: secrets.MoveFixes(offered.Model, store, consumer.Model),
			Cause: secrets.StoreCause(offered.Model, store),
		}
	case len(faults) > 0:
		return explainByRelease(faults[0])
	case use != catalog.Always:
		return finding.Finding{Why: unitsInError}
	case !store.Known() && offered.Model.Listed && offered.Model.SecretBackend.Err() == nil:
		check := command.Xrel("plan", link.URL.String()+":"+offered.Endpoint.Name, consumer.String())
		return finding.Finding{
			Why: fmt.Sprintf("Credentials for %s come as a secret, which the unit may be unable to read.",
				offered.Endpoint.Interface),
			Fixes: []command.Fix{command.Advise("This checks the secret backend, and changes nothing:").Run(check)},
		}
	}
	f := finding.Finding{Why: unitsInError}
	if catalog.RefusesConsumerSecrets(consumer.Model.Release()) {
		f.Why += " If the log speaks of sharing consumer secrets, the charm needs another revision: " +
			"only the offering side may share one."
	}
	if store.Known() && store.Kind != topology.StoreController {
		f.Why += fmt.Sprintf(" If it shows a failed dial, the unit cannot reach the offering model's secrets, in %s.",
			secrets.DescribeStore(store))
	}
	return f
}

// NotAdmitted lists the subnets that fit inside no range of the model's allow-list. An empty list allows all.
func NotAdmitted(model *topology.Model, subnets []netip.Prefix) []netip.Prefix {
	allowed := model.IngressAllow.Value
	return lists.Filter(subnets, func(subnet netip.Prefix) bool {
		covers := func(a netip.Prefix) bool { return a.Bits() <= subnet.Bits() && a.Contains(subnet.Addr()) }
		return len(allowed) > 0 && !slices.ContainsFunc(allowed, covers)
	})
}
