# Faults in migrating a model that has offers or SAASes. Model-labelled: a language model read the linked reports.
# A report names one pair of releases, so one that is still open is taken to cover their series, and marked uncertain.
#
# when       The fault needs any one of these to be true of the model that moves:
#              offers-relation       one of its offers has a relation
#              offers-secrets        such a relation may pass a secret that the model owns
#              offers-elsewhere      an offer of it is consumed by a model that will not be on the target
#              offer-without-grant   one of its offers may have no grant left
#              consumes-from-source  it consumes an offer of a model that stays on the controller that it leaves
#              consumes-from-moved   it has a relation to an offer of a model that moves too, or has moved
#              several-saases        it has more than one SAAS
#              unrelated-saas        one of its SAASes has no relation
#              offer-consumed-twice  two of its SAASes are of one offer
# source, target, consumer
#            Ranges, as in releases.yaml, for the controller that it leaves, the one that it joins, and any one that
#            consumes its offers. Leave one out for any release.
# aborts     True if the model stays where it was.
# loses      True if it moves, and a SAAS, a relation or its data does not survive. Either holds the model back.
# advice     A way round the fault, other than a fixed release.
# symptom    What shows afterwards: no-connection, saas-stays, no-record, recorded-twice or secrets-redirected.

- id: offer-token-by-name
  when: [offers-relation]
  source: [{from: 2.0.0, before: 3.3.0}]
  target: [{from: 3.3.0, fixed: 3.6.28}]
  aborts: true
  effect: the import aborts on an offer's token, which the source keeps by name (reported from 3.1.10 to 3.6.12)
  uncertain: true
  link: https://github.com/juju/juju/issues/21490

- id: offer-without-grant
  when: [offer-without-grant]
  source: [{from: 2.0.0, before: 4.0.0}]
  target: [{from: 3.6.0}]
  aborts: true
  effect: an offer with no grant left aborts the import, and Juju does not name it (reported from 3.5.3 to 3.6.13)
  uncertain: true
  link: https://github.com/juju/juju/issues/22342

- id: no-record-of-source
  when: [consumes-from-source]
  source: [{from: 2.0.0, fixed: 2.9.60}, {from: 3.0.0, fixed: 3.6.24}]
  loses: true
  effect: the target gets no record of the old controller, and relations to its offers stop
  advice: Or migrate the offering models first.
  symptom: no-record
  link: https://github.com/juju/juju/issues/22517

- id: model-recorded-twice
  when: [offers-elsewhere]
  consumer: [{from: 2.0.0, fixed: 3.6.28}]
  effect: a consumer that consumes again before it has followed the redirect records the model twice, and then fails
  advice: Afterwards, make no new SAAS for these offers until doctor says that the old controller is not needed.
  symptom: recorded-twice
  uncertain: true
  link: https://github.com/juju/juju/issues/23078

- id: connections-not-imported
  when: [offers-relation]
  # Pull request 23312 mended it while 3.6.28 was the latest release.
  target: [{from: 3.6.0, before: 3.6.29}]
  effect: the connections of offers, and their counts, are not imported
  advice: The relations should go on working, but their offers will look unused. Export them first.
  symptom: no-connection
  uncertain: true
  link: https://github.com/juju/juju/issues/23311

- id: remove-saas-hangs
  when: [consumes-from-moved]
  target: [{from: 3.6.9, before: 3.7.0}]
  effect: once both models of a relation have been migrated, remove-saas never ends
  advice: Remove any SAAS that is to go before you migrate. Afterwards it takes --force.
  symptom: saas-stays
  uncertain: true
  link: https://github.com/juju/juju/issues/20630

- id: offer-import-fails
  when: [offers-relation]
  source: [{from: 3.6.0, before: 3.7.0}]
  # Issue 23088 shows that the import passes on 4.0.15.
  target: [{from: 4.0.0, before: 4.0.15}]
  aborts: true
  effect: the import fails and the migration aborts (reported from 3.6.13 to 4.0.1)
  uncertain: true
  link: https://github.com/juju/juju/issues/21670

- id: saas-disappears
  when: [several-saases]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.0, before: 4.1.0}]
  loses: true
  effect: a SAAS disappears with no error (reported from 3.6.14 to an early 4.0)
  advice: Export the relations first. Afterwards, apply makes again what is missing.
  uncertain: true
  link: https://github.com/juju/juju/issues/21825

- id: activation-fails
  when: [offers-relation]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.15, through: 4.0.15}]
  aborts: true
  effect: activation fails and the migration aborts (reported from 3.6.27)
  link: https://github.com/juju/juju/issues/23088

- id: relation-data-lost
  when: [offers-relation]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.15, before: 4.1.0}]
  loses: true
  effect: the relation gets a new id and loses its data (reported on 4.0.15)
  uncertain: true
  link: https://github.com/juju/juju/issues/23337

- id: unrelated-saas-import-fails
  when: [unrelated-saas]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.0, before: 4.1.0}]
  aborts: true
  effect: a SAAS with no relation fails the import (reported on 4.0.15)
  advice: Relate it first, or remove it and consume again afterwards.
  uncertain: true
  link: https://github.com/juju/juju/issues/23340

- id: secret-reads-not-redirected
  when: [offers-secrets]
  source: [{from: 3.6.0, before: 3.7.0}]
  target: [{from: 4.0.0, before: 4.2.0}]
  loses: true
  effect: consumers' reads of secrets fail for good on the redirect (reported from 3.6.28 to a beta of 4.1)
  symptom: secrets-redirected
  uncertain: true
  link: https://github.com/juju/juju/issues/23262

- id: saases-merged
  when: [offer-consumed-twice]
  target: [{from: 4.0.3}]
  loses: true
  effect: several SAASes of one offer may be merged into one
  link: https://github.com/juju/juju/tree/4.0/docs/releasenotes/juju_4.0.x
