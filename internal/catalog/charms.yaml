# What is true of one charm's endpoints, and not of their interface. Model-labelled: a language model read each source,
# and no person has checked the result. Charms change, so nothing here can refuse a relation. To add a fact, add an
# entry under the charm's name and run `go test ./internal/catalog`.
#
# endpoints  Those that it holds for. Leave it out for all.
# trait      short-name       on Kubernetes it uses a host name that resolves only in its own model
#            refuses-offer    it does not serve a relation in which it is the offered side
#            outside-address  it publishes an address outside its cluster unasked, whatever is usual for the interface
#            no-secret        on machines it shares no secret, though other charms do on that interface
# effect     What the charm does, as a clause that follows the application's name. Required for a trait that warns.
# option     The charm's option that ends it, with its value, as juju config takes it.
# source     OWNER/REPOSITORY:PATH on GitHub, or OWNER/REPOSITORY#NUMBER for a report.

airbyte-k8s:
  - endpoints: [airbyte-server]
    trait: short-name
    effect: gives its application's bare name as its host
    source: canonical/airbyte-k8s-operator:src/relations/airbyte_ui.py

ceph-mon:
  # It looks for remote units in all its relations, so that even an offer of its metrics blocks it.
  - trait: refuses-offer
    effect: blocks, and serves no client, when it is the offered side of a relation
    option: permit-insecure-cmr=true
    source: canonical/ceph-charms:ceph-mon/src/ceph_status.py

ceph-radosgw:
  - endpoints: [s3]
    trait: no-secret
    source: canonical/ceph-charms:ceph-radosgw/hooks/hooks.py

ingress-configurator:
  # It makes a NodePort Service.
  - endpoints: [haproxy-route]
    trait: outside-address
    source: canonical/ingress-configurator-operator:src/charm.py

kafka-connect-k8s:
  - endpoints: [connect-client]
    trait: short-name
    effect: names its workers without their namespace
    source: canonical/kafka-connect-k8s-operator:src/core/models.py

kafka-k8s:
  - endpoints: [kafka-client]
    trait: short-name
    effect: names its brokers without their namespace
    option: expose-external=nodeport
    source: canonical/kafka-k8s-operator:src/core/models.py
  - endpoints: [peer-cluster, peer-cluster-orchestrator]
    trait: short-name
    effect: names its brokers and controllers without their namespace
    source: canonical/kafka-k8s-operator:src/core/cluster.py

karapace-k8s:
  - endpoints: [karapace]
    trait: short-name
    effect: names its servers without their namespace
    source: canonical/karapace-k8s-operator:src/core/models.py

keystone:
  - trait: no-secret
    source: openstack/charm-keystone:hooks/keystone_hooks.py

ldap-integrator:
  # It describes a server that runs elsewhere.
  - endpoints: [ldap]
    trait: outside-address
    source: canonical/ldap-integrator:charmcraft.yaml

mongodb-k8s:
  - endpoints: [database, cluster]
    trait: short-name
    effect: names its replicas without their namespace
    source: canonical/mongodb-k8s-operator:src/charm.py
  - endpoints: [config-server]
    trait: short-name
    effect: makes up each shard's host name from its unit's name, as if it were in the same model
    source: canonical/mongodb-k8s-operator:lib/charms/mongodb/v1/shards_interface.py
  - endpoints: [metrics-endpoint]
    trait: short-name
    effect: names its scrape targets without their namespace
    source: canonical/mongodb-k8s-operator#598

mongos-k8s:
  - endpoints: [mongos_proxy]
    trait: short-name
    effect: names its routers without their namespace
    option: expose-external=nodeport
    source: canonical/mongos-k8s-operator:src/charm.py

oai-ran-cu-k8s:
  # The address is on a radio network, which an option sets.
  - endpoints: [fiveg_f1]
    trait: outside-address
    source: canonical/oai-ran-cu-k8s-operator:src/charm.py

sdcore-nms-k8s:
  - endpoints: [sdcore_config]
    trait: short-name
    effect: gives its application's bare name as its host
    source: canonical/sdcore-nms-k8s-operator:src/charm.py

sdcore-upf-k8s:
  # The address is on the access network, which an option sets.
  - endpoints: [fiveg_n3]
    trait: outside-address
    source: canonical/sdcore-upf-k8s-operator:src/charm.py

valkey:
  - endpoints: [valkey-client]
    trait: short-name
    effect: names its Services without their namespace
    source: canonical/valkey-operator:src/managers/sentinel.py

vault:
  # This is the older charm of that name. The newer one calls its endpoint vault-kv.
  - endpoints: [secrets]
    trait: no-secret
    source: openstack/charm-vault:src/reactive/vault_handlers.py

zookeeper-k8s:
  - endpoints: [zookeeper]
    trait: short-name
    effect: names its servers without their namespace
    option: expose-external=nodeport
    source: canonical/zookeeper-k8s-operator:src/core/cluster.py
