# Faults of Juju's releases in cross-model relations. Model-labelled: a language model took the ranges from Juju's
# source, its release notes and the linked reports. To add a fault, add an entry and run `go test ./internal/catalog`.
#
# side       The controller whose release matters: offering, consuming or either.
# releases   Ranges. Each has from, and at most one of:
#              fixed    the first release without the fault, which is advised as an upgrade
#              before   the first release that the report does not cover
#              through  the last release that is known to have it
# other      Ranges that the other controller must be in. Leave it out for any release.
# bears-on   When the fault is reported. Leave it out for one that only steers this tool, through behaviours.go.
#              secrets                the relation may pass a secret
#              secrets-across-clouds  it may, and its models are on different clouds
#              mixed-majors           the controllers differ in their major version
# later      True if the relation forms and works at first. Only doctor reports such a fault.
# handled    How this tool works round the fault.
# uncertain  True if the range is inferred.

- id: no-secrets
  side: either
  releases: [{from: 2.0.0, before: 3.1.0}]
  effect: secrets cannot be shared across models
  handled: Charms fall back on relation data, so the checks of secrets do not apply.
  link: https://github.com/juju/juju/pull/15205

- id: offer-on-2.9
  side: consuming
  releases: [{from: 3.0.0, fixed: 3.3.4}]
  other: [{from: 2.9.0, before: 3.0.0}]
  bears-on: mixed-majors
  effect: a relation to an offer on Juju 2.9 fails
  uncertain: true
  link: https://github.com/juju/juju/pull/17094

- id: in-cluster-secret-address
  side: offering
  releases: [{from: 3.1.0, fixed: 3.1.8}, {from: 3.2.0, fixed: 3.3.2}]
  effect: units of other controllers are sent to the in-cluster Kubernetes API for secrets
  handled: The check secret-backend judges the address that these releases hand out.
  link: https://bugs.launchpad.net/juju/+bug/2051109

- id: secret-missing-across-clouds
  side: either
  releases: [{from: 3.1.0, fixed: 3.1.8}, {from: 3.2.0, fixed: 3.3.3}]
  bears-on: secrets-across-clouds
  effect: a secret that is shared across clouds is reported missing
  link: https://bugs.launchpad.net/juju/+bug/2046484

- id: secret-read-fails
  side: either
  releases: [{from: 3.4.0, fixed: 3.4.2}]
  bears-on: secrets
  effect: reading a secret across models fails
  link: https://bugs.launchpad.net/juju/+bug/2060222

- id: no-secret-changed
  side: either
  releases: [{from: 3.6.11, before: 3.7.0}]
  bears-on: secrets
  later: true
  effect: secret-changed does not fire across models, so a rotated secret goes stale unseen
  uncertain: true
  link: https://github.com/juju/juju/issues/23288

- id: secret-grants-lost
  side: either
  releases: [{from: 3.6.18, through: 3.6.18}]
  bears-on: secrets
  effect: secret grants across models are lost, which fails hooks with SecretNotFoundError
  link: https://github.com/juju/juju/issues/21993

- id: limit-race
  side: either
  releases: [{from: 2.0.0, fixed: 3.6.0}]
  effect: relations that are added at the same time slip past an endpoint's limit
  handled: Relations are added to a model one at a time.
  link: https://github.com/juju/juju/pull/18288

- id: model-admin-grant
  side: offering
  releases: [{from: 2.0.0, fixed: 3.5.7}, {from: 3.6.0, fixed: 3.6.3}]
  effect: an admin of the model cannot grant access to an offer
  uncertain: true
  link: https://github.com/juju/juju/pull/18928

- id: user-list-cut-short
  side: offering
  releases: [{from: 3.6.0, fixed: 3.6.19}]
  effect: a deleted user cuts an offer's list of users short
  link: https://github.com/juju/juju/pull/21763

- id: model-admin-renewal
  side: offering
  releases: [{from: 3.2.0}]
  effect: a relation that an admin of the offering model made without a grant fails at its first renewal
  handled: Such a user is granted consume, and the check access judges existing relations.
  link: https://github.com/juju/juju/blob/3.6/apiserver/common/crossmodel/auth.go

- id: container-scope-offered
  side: offering
  releases: [{from: 2.0.0, fixed: 3.3.4}, {from: 4.0.0, fixed: 4.0.8}]
  effect: an endpoint of container scope can be offered
  handled: Such an endpoint is refused on every release.
  link: https://github.com/juju/juju/issues/22279

- id: no-public-dns-address
  side: offering
  releases: [{from: 2.0.0, through: 3.6.26}, {from: 4.0.0, through: 4.0.15}]
  effect: consume details lack the controller's public-dns-address
  handled: The address is added to the details before they are consumed.
  link: https://github.com/juju/juju/pull/23271

- id: no-connections
  side: offering
  releases: [{from: 4.0.0, fixed: 4.0.6}]
  effect: offers list no connections
  handled: The listing counts as partial, and relations are confirmed on the consuming side.
  link: https://github.com/juju/juju/pull/22136

- id: joining-for-ever
  side: consuming
  releases: [{from: 4.0.3, through: 4.0.3}]
  other: [{from: 3.0.0, before: 4.0.0}]
  bears-on: mixed-majors
  effect: a relation to an offer on Juju 3 stays joining for ever
  link: https://github.com/juju/juju/issues/22081

- id: own-unit-data
  side: either
  releases: [{from: 4.0.0, fixed: 4.0.12}]
  effect: a unit's relation data is shown as that of the other end
  handled: Unit data from these releases is not taken for the other end's.
  link: https://github.com/juju/juju/pull/22720

- id: second-consume-ignored
  side: consuming
  releases: [{from: 4.0.0}]
  effect: consuming an offer under a second name creates nothing
  handled: The existing SAAS is used.
  link: https://github.com/juju/juju/issues/21768

- id: shared-saas-emptied
  side: consuming
  releases: [{from: 4.0.1}]
  effect: removing one relation of a SAAS takes the offered units out of its other relations
  handled: A plan that removes one warns, and names the others.
  uncertain: true
  link: https://github.com/juju/juju/commit/41279ce6e3e5f9ccebbb5b75dda90c9f4d0dfa5d

- id: repeated-offer-fails
  side: offering
  releases: [{from: 4.0.0, fixed: 4.0.13}]
  effect: making an identical offer again fails
  handled: An offer that exists is adopted.
  link: https://github.com/juju/juju/pull/22955

- id: revoke-suspends-nothing
  side: offering
  releases: [{from: 4.0.0}]
  effect: a relation outlives the revocation of its user's access until its next renewal
  uncertain: true
  link: https://github.com/juju/juju/pull/23358
