# Faults in migrating a model that has offers or SAASes. Model-labelled: a language model read the linked reports.
# A report names one pair of releases, so one that is still open is taken to cover their series, and marked uncertain.
#
# when       The fault needs any one of these to be true of the model that moves:
#              offers-relation       one of its offers has a relation
#              offers-secrets        such a relation may pass a secret that the model owns
#              consumes-relation     one of its SAASes has a relation
#              consumes-from-source  it consumes an offer of the controller that it leaves
#              several-saases        it has more than one SAAS
#              unrelated-saas        one of its SAASes has no relation
#              offer-consumed-twice  two of its SAASes are of one offer
# source, target, consumer
#            Ranges, as in releases.yaml, for the controller that it leaves, the one that it joins, and any one that
#            consumes its offers. Leave one out for any release.

- id: no-record-of-source
  when: [consumes-from-source]
  source: [{from: 2.0.0, fixed: 2.9.60}, {from: 3.0.0, fixed: 3.6.24}]
  effect: the target gets no record of the old controller, and relations to its offers stop
  link: https://github.com/juju/juju/issues/22517

- id: model-recorded-twice
  when: [offers-relation]
  consumer: [{from: 3.0.0, before: 3.6.28}]
  effect: a consumer that consumes again afterwards records the model under both controllers, and then fails
  uncertain: true
  link: https://github.com/juju/juju/issues/23078

- id: connections-not-imported
  when: [offers-relation]
  target: [{from: 3.6.0, before: 3.7.0}]
  effect: the connections of offers, and their counts, are not imported
  uncertain: true
  link: https://github.com/juju/juju/issues/23311

- id: remove-saas-hangs
  when: [offers-relation, consumes-relation]
  target: [{from: 3.6.9, before: 3.7.0}]
  effect: once both models of a relation have been migrated, remove-saas never ends
  uncertain: true
  link: https://github.com/juju/juju/issues/20630

- id: offer-import-fails
  when: [offers-relation]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.0, before: 4.1.0}]
  effect: the import fails and the migration aborts (reported from 3.6.13 to 4.0.1)
  uncertain: true
  link: https://github.com/juju/juju/issues/21670

- id: saas-disappears
  when: [several-saases]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.0, before: 4.1.0}]
  effect: a SAAS disappears with no error (reported from 3.6.14 to an early 4.0)
  uncertain: true
  link: https://github.com/juju/juju/issues/21825

- id: activation-fails
  when: [offers-relation]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.15, through: 4.0.15}]
  effect: activation fails and the migration aborts (reported from 3.6.27)
  link: https://github.com/juju/juju/issues/23088

- id: relation-data-lost
  when: [offers-relation]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.0, before: 4.1.0}]
  effect: the relation gets a new id and loses its data (reported on 4.0.15)
  uncertain: true
  link: https://github.com/juju/juju/issues/23337

- id: unrelated-saas-import-fails
  when: [unrelated-saas]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.0, before: 4.1.0}]
  effect: a SAAS with no relation fails the import (reported on 4.0.15)
  uncertain: true
  link: https://github.com/juju/juju/issues/23340

- id: secret-reads-not-redirected
  when: [offers-secrets]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.0, before: 4.2.0}]
  effect: consumers' reads of secrets fail for good on the redirect (reported from 3.6.28 to a beta of 4.1)
  uncertain: true
  link: https://github.com/juju/juju/issues/23262

- id: saases-merged
  when: [offer-consumed-twice]
  target: [{from: 4.0.3}]
  effect: several SAASes of one offer may be merged into one
  link: https://github.com/juju/juju/tree/4.0/docs/releasenotes/juju_4.0.x
