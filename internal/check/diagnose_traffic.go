package check

import (
	"fmt"
	"net/netip"

	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/topology"
)

// explainRefusedSubnet explains a relation that is in error because the offering
// model does not admit its subnet. It gives nothing for any other error.
func explainRefusedSubnet(link *topology.Link) Finding {
	relation, _ := link.Relation()
	messages := relation.Message
	for _, c := range link.Connections() {
		messages += " " + c.Message
	}
	subnet, refused := catalog.RefusedSubnet(messages)
	if !refused {
		return Finding{}
	}
	offering := link.Offering
	f := Finding{Why: fmt.Sprintf("The allow-list of %s did not cover the subnet that the consumer announced.",
		link.URL.Model)}
	switch subnets := []netip.Prefix{subnet}; {
	case !offering.IngressAllow.Known():
		f.Fixes = []Fix{advise("Have an admin of %s add %s to %s, or choose an admitted --via.", link.URL.Model, subnet,
			allowListName(offering))}
	case len(notAdmitted(offering, subnets)) > 0:
		f.Fixes = []Fix{admitFix(offering, subnets)}
	}
	again := advise("A wider list does not fix a relation that is in error. " +
		"Remove it and apply again, with an admitted --via if need be. Its charm may delete its data:").
		run(removeRelationCommand(link.Consumer.Model, relation.ID)).risking(LosesData).onlyWay()
	f.Fixes = append(f.Fixes, again)
	return f
}

func allowListName(model *topology.Model) string {
	switch release := model.Release(); {
	case release == (juju.Version{}):
		return "its allow-list"
	case catalog.HasSAASIngressAllow(release):
		return "saas-ingress-allow"
	}
	return "its firewall rule for juju-application-offer"
}

// explainSecrets says what is known to break a consumer's hook that reads or shares a secret.
// It does not speak of secrets for an interface that passes none.
func explainSecrets(consumer, offered side, url juju.OfferURL) Finding {
	const unexplained = "Juju's status does not say why."
	use := secretsOwnedBy(offered, consumer)
	store := offered.model.SecretStoreFor(consumer.model)
	cutOff := use != catalog.Never && store.Known() && store.Reach == topology.Outside
	faults := releaseFaults(offered, consumer)
	switch {
	case refusedSecrets(consumer, offered) != catalog.Never && catalog.Lookup(offered.endpoint.Interface).Listed:
		return Finding{
			Why:   likelyCause(consumer.name+" owns a secret and is on the consuming side") + " " + onlyOfferingShares,
			Fixes: []Fix{swapSidesFix(offered, consumer)},
			Cause: secretDirectionCause(offered),
		}
	case cutOff:
		unreachable := fmt.Sprintf("%s keeps its secrets in %s, which the unit cannot reach", offered.model.Ref,
			describeStore(store))
		if use != catalog.Always {
			return Finding{Why: fmt.Sprintf("%s If the charm reads a secret: %s.", unexplained, unreachable)}
		}
		return Finding{
			Why:   likelyCause(unreachable),
			Fixes: moveSecretsFixes(offered.model, store, consumer.model),
			Cause: secretStoreCause(offered.model, store),
		}
	case len(faults) > 0:
		return Finding{Why: fmt.Sprintf("It may matter that %s. %s", faults[0].Detail, faults[0].Why),
			Fixes: faults[0].Fixes}
	case use != catalog.Always:
		return Finding{Why: unexplained}
	case !store.Known() && offered.model.Listed && offered.model.SecretBackend.Err() == nil:
		check := xrelCommand("plan", url.String()+":"+offered.endpoint.Name, consumer.String())
		return Finding{
			Why: fmt.Sprintf("Credentials for %s come as a secret, which the unit may be unable to read.",
				offered.endpoint.Interface),
			Fixes: []Fix{advise("This checks the secret backend, and changes nothing:").run(check)},
		}
	}
	f := Finding{Why: unexplained}
	if catalog.RefusesConsumerSecrets(consumer.model.Release()) {
		f.Why += " If the log speaks of sharing consumer secrets, the charm needs another revision: " +
			"only the offering side may share one."
	}
	if store.Known() && store.Kind != topology.StoreController {
		f.Why += fmt.Sprintf(" If it shows a failed dial, the unit cannot reach the offering model's secrets, in %s.",
			describeStore(store))
	}
	return f
}
