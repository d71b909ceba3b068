package check

import (
	"juju-xrel/internal/catalog"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/topology"
)

// secretsOwnedBy says how often one end of a relation owns a secret that the other end reads.
func secretsOwnedBy(owner, reader side) catalog.SecretUse {
	if !mayShareSecrets(owner.model) || !mayShareSecrets(reader.model) {
		return catalog.Never
	}
	return catalog.Lookup(owner.endpoint.Interface).SecretsOf(owner.endpoint.Role)
}

// mayShareSecrets is true of a release that was not read, too.
func mayShareSecrets(model *topology.Model) bool {
	return model.Release() == (juju.Version{}) || catalog.SharesSecrets(model.Release())
}

// offeredSecrets says how often the consumer has to read a secret of the offered application.
func offeredSecrets(r *plan.Relation) catalog.SecretUse {
	return secretsOwnedBy(offeringSide(r), consumingSide(r))
}

func offeredSecretsAre(use catalog.SecretUse) func(*plan.Relation) bool {
	return func(r *plan.Relation) bool { return offeredSecrets(r) == use }
}

// passesSecrets reports whether a secret may travel either way between two ends.
func passesSecrets(a, b side) bool {
	return secretsOwnedBy(a, b) != catalog.Never || secretsOwnedBy(b, a) != catalog.Never
}

func interfacesOf(relations []*plan.Relation) string {
	return listOf(relations, func(r *plan.Relation) string { return r.Offered.Interface })
}
