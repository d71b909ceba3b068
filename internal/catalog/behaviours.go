package catalog

import "juju-xrel/internal/juju"

// Each of these names one way in which releases differ. Where the difference is a
// fault, its range is in releases.yaml, and a version that was not read is without it.

// SharesSecrets reports whether a release can share secrets across models. Charms fall back on relation data otherwise.
func SharesSecrets(v juju.Version) bool { return v.AtLeast(3, 1) }

// RefusesConsumerSecrets reports whether a release refuses to share a secret that the consuming side owns.
func RefusesConsumerSecrets(v juju.Version) bool { return SharesSecrets(v) && !v.AtLeast(4, 0) }

// GivesInClusterSecretAddress reports whether an offering controller sends even another
// controller's units to the in-cluster Kubernetes API, for a model on its own cluster.
func GivesInClusterSecretAddress(v juju.Version) bool { return has(v, "in-cluster-secret-address") }

// HasModelSecretBackendCommand reports whether juju model-secret-backend takes the place of the key secret-backend.
func HasModelSecretBackendCommand(v juju.Version) bool { return v.AtLeast(4, 0) }

// HasSAASIngressAllow reports whether the key saas-ingress-allow takes the place of juju set-firewall-rule.
func HasSAASIngressAllow(v juju.Version) bool { return v.AtLeast(3, 2) }

// TakesViaWithSAASName reports whether a release's client is sure to take --via with a SAAS, and not only with a URL.
func TakesViaWithSAASName(v juju.Version) bool { return v.AtLeast(3, 0) }

// UpdatesOffers reports whether offering again changes an existing offer. Through JAAS it never does.
func UpdatesOffers(v juju.Version) bool { return !v.AtLeast(4, 0) }

// TakesSeveralOffers reports whether one call may make more than one offer.
func TakesSeveralOffers(v juju.Version) bool { return !v.AtLeast(4, 0) }

// UpdatesSAAS reports whether consuming again gives an existing SAAS the offer's new endpoints.
func UpdatesSAAS(v juju.Version) bool { return !v.AtLeast(4, 0) }

// KeepsTerminatedSAAS reports whether a SAAS outlasts its offer, until a consume from the same model replaces it.
func KeepsTerminatedSAAS(v juju.Version) bool { return !v.AtLeast(4, 0) }

// HidesEveryone reports whether offers never list what everyone@external may do.
func HidesEveryone(v juju.Version) bool { return v.AtLeast(4, 0) }

// RemovalNeedsOfferer reports whether a relation's remote units leave only on word from the offering controller.
func RemovalNeedsOfferer(v juju.Version) bool { return !v.AtLeast(4, 0) }

// SecondSAASEndsRelations reports whether an offering model ends an application's other relations to it
// when that relates through a later SAAS for one of its offers.
func SecondSAASEndsRelations(v juju.Version) bool { return !v.AtLeast(4, 0) }

// RemovalEmptiesSharedSAAS reports whether removing one relation of a SAAS takes the offered units out of its others.
func RemovalEmptiesSharedSAAS(v juju.Version) bool { return has(v, "shared-saas-emptied") }

// OffererRemovesConnections reports whether an offering model can remove a connection by its relation id.
// For 4.0, see https://github.com/juju/juju/issues/21776.
func OffererRemovesConnections(v juju.Version) bool { return !v.AtLeast(4, 0) }

// OffersShowLimits reports whether an offer gives its endpoints' limits. Otherwise each reads 0.
func OffersShowLimits(v juju.Version) bool { return v.AtLeast(4, 0) }

// CountsSuspendedRelations reports whether a suspended relation holds a slot under an endpoint's limit.
func CountsSuspendedRelations(v juju.Version) bool { return v.AtLeast(4, 0) }

// AdvertisesClusterDNSName reports whether a controller on Kubernetes gives its Service's name among its addresses.
func AdvertisesClusterDNSName(v juju.Version) bool { return !v.AtLeast(4, 0) }

// ModelAdminPassesRenewal reports whether an admin of the offering model keeps a relation without a grant.
func ModelAdminPassesRenewal(v juju.Version) bool { return v.Known() && !has(v, "model-admin-renewal") }

// ControllerModelAdminPassesRenewal reports whether an admin of the controller model keeps a relation without a grant.
// The change that shut out the offering model's admins let these in.
func ControllerModelAdminPassesRenewal(v juju.Version) bool { return has(v, "model-admin-renewal") }

// ModelAdminMayGrant reports whether an admin of the model may grant access to an offer that they are no admin of.
func ModelAdminMayGrant(v juju.Version) bool { return !has(v, "model-admin-grant") }

// ListsConnections reports whether an offer lists its connections.
func ListsConnections(v juju.Version) bool { return !has(v, "no-connections") }

// ShowsRemoteUnitData reports whether UnitsInfo gives the other end's unit data, and not the application's own.
func ShowsRemoteUnitData(v juju.Version) bool { return !has(v, "own-unit-data") }

// RevokeSuspends reports whether losing consume suspends a user's relations at once, and not at their next renewal.
func RevokeSuspends(v juju.Version) bool { return !has(v, "revoke-suspends-nothing") }

// RefusesNeedlessRevoke reports whether revoking from a user who has no grant is an error.
func RefusesNeedlessRevoke(v juju.Version) bool { return !v.AtLeast(4, 0) }

// GivesPublicDNSAddress reports whether consume details hold the controller's public-dns-address.
func GivesPublicDNSAddress(v juju.Version) bool { return v.Known() && !has(v, "no-public-dns-address") }

// HasControllerUnit reports whether a controller's own model has the unit controller/0.
func HasControllerUnit(v juju.Version) bool { return v.AtLeast(3, 0) }
