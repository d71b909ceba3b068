# What charm metadata does not say of an interface. Model-labelled: a language model read each source, and no person
# has checked the result. To add an interface, add an entry and run `go test ./internal/catalog`.
#
# secrets    always, sometimes (some charms or consumers do without) or never. Only always can refuse a relation.
# owners     The roles that own the secrets. Required unless secrets is never.
# dials      Whose workload connects to the other's: requirer, provider, both, nobody, or third-party for a service
#            that is neither of them.
# ingress    True if the provider gives the requirer an address outside its cluster.
# exposure   How the dialled side, on Kubernetes, comes to publish an address that works outside its cluster:
#              ingress        through an ingress that it is related to
#              load-balancer  through a LoadBalancer Service that the charm makes unasked
#              option         through a charm option, its own or that of a router in front of it
#              none           it never does, whatever it is related to
#            Leave it out if it is not known, as for an interface that only machine charms speak.
# advice     One sentence on how to reach it from outside, where relating an ingress is not the answer.
# addresses  The keys of relation data that hold an address:
#              by      the role that writes it
#              form    hosts (HOST, HOST:PORT or HOST:PORT/PATH, joined by commas), url, nested (JSON or YAML) or libpq
#              fields  the mapping keys, at any depth of a nested value, that hold it; leave out for every string
#              unused  true if the other workload does not connect to it
# first-key  True if the reader takes the first of those keys that is set, and ignores the rest.
# uncertain  The fields that were inferred rather than read. Secrets that are uncertain cannot be always.
# source     OWNER/REPOSITORY:PATH on GitHub.

alertmanager_dispatch:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: url, by: provider, form: url}
    - {key: public_address, by: provider, form: hosts}
  first-key: true
  # A recorded Alertmanager behind an ingress still gave its cluster name.
  source: canonical/alertmanager-k8s-operator:lib/charms/alertmanager_k8s/v1/alertmanager_dispatch.py

alertmanager_remote_configuration:
  secrets: never
  dials: nobody
  source: canonical/alertmanager-k8s-operator:lib/charms/alertmanager_k8s/v0/alertmanager_remote_configuration.py

auth_proxy:
  secrets: never
  dials: nobody
  addresses:
    - {key: protected_urls, by: requirer, form: nested, unused: true}
  source: canonical/charmlibs:interfaces/auth_proxy

azure_service_principal:
  secrets: always
  owners: [provider]
  dials: nobody
  source: canonical/charmlibs:interfaces/azure_service_principal

azure_storage:
  secrets: always
  owners: [provider]
  dials: third-party
  addresses:
    - {key: endpoint, by: provider, form: url, unused: true}
  source: canonical/charmlibs:interfaces/azure_storage

cassandra_client:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  addresses:
    - {key: endpoints, by: provider, form: hosts}
  uncertain: [secrets, addresses]
  source: canonical/data-integrator:metadata.yaml

catalogue:
  secrets: never
  dials: nobody
  addresses:
    - {key: url, by: requirer, form: url, unused: true}
  # The link is for a browser.
  source: canonical/juju-doctor:tests/resources/artifacts/dump-model.yaml

ceilometer:
  secrets: never
  dials: nobody
  source: gabriel-samfira/sunbeam-charms:charms/ceilometer-k8s/lib/charms/ceilometer_k8s/v0/ceilometer_service.py

ceph-client:
  secrets: never
  dials: requirer
  addresses:
    - {key: ceph-public-address, by: provider, form: hosts}
  source: canonical/charm-microceph:src/relation_handlers.py

ceph-mds:
  secrets: never
  dials: requirer
  addresses:
    - {key: ceph-public-address, by: provider, form: hosts}
  source: canonical/charm-microceph:src/relation_handlers.py

ceph-nfs-client:
  secrets: never
  dials: requirer
  addresses:
    - {key: mon_hosts, by: provider, form: nested}
  source: canonical/charm-microceph:src/ceph_nfs.py

ceph-radosgw:
  secrets: never
  dials: requirer
  addresses:
    - {key: ceph-public-address, by: provider, form: hosts}
  source: canonical/charm-microceph:src/relation_handlers.py

ceph-rgw-client:
  secrets: never
  dials: nobody
  source: canonical/charm-microceph:src/ceph_rgw.py

certificate_transfer:
  secrets: never
  dials: nobody
  source: canonical/charmlibs:interfaces/certificate_transfer

cinder-backend:
  secrets: never
  dials: nobody
  source: gabriel-samfira/sunbeam-charms:charms/cinder-k8s/lib/charms/cinder_k8s/v0/storage_backend.py

cinder-ceph-key:
  secrets: always
  owners: [provider]
  dials: nobody
  source: gabriel-samfira/sunbeam-charms:charms/cinder-ceph-k8s

cloudflared_route:
  secrets: always
  owners: [provider]
  dials: nobody
  uncertain: [dials]
  source: canonical/charmlibs:interfaces/cloudflared_route

connect_client:
  secrets: always
  owners: [provider]
  dials: both
  addresses:
    - {key: endpoints, by: provider, form: hosts}
    - {key: plugin-url, by: requirer, form: url}
  source: canonical/charmlibs:interfaces/connect_client

cos_agent:
  secrets: never
  dials: requirer
  exposure: none
  # Its scope is container, so it cannot be offered.
  source: canonical/charmlibs:interfaces/cos_agent

cross_model_mesh:
  secrets: never
  dials: nobody
  source: canonical/charmlibs:interfaces/service_mesh

dns_record:
  secrets: sometimes
  owners: [requirer]
  dials: nobody
  uncertain: [secrets]
  # The specification has the requirer pass a password in a secret.
  source: canonical/charm-relation-interfaces:interfaces/dns_record/v0/README.md

etcd_client:
  secrets: always
  owners: [provider]
  dials: requirer
  addresses:
    - {key: endpoints, by: provider, form: hosts}
  # Across models the requirer encrypts its certificate in relation data, and shares no secret.
  source: canonical/charmlibs:interfaces/etcd_client

external-config:
  secrets: sometimes
  owners: [provider]
  dials: third-party
  uncertain: [secrets]
  source: canonical/opentelemetry-collector-operator:lib/charms/opentelemetry_collector_integrator/v0

external_provider:
  secrets: sometimes
  owners: [provider]
  dials: third-party
  # The key secret_backend says whether the client secret is in relation data or in a secret.
  source: canonical/charm-relation-interfaces:interfaces/kratos_external_idp/v0/README.md

filesystem_info:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  # CephFS passes a key, and NFS none. The hosts in endpoint are in a syntax of their own.
  source: canonical/charm-relation-interfaces:interfaces/filesystem_info/v0/README.md

forward_auth:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: decisions_address, by: provider, form: url}
  uncertain: [exposure]
  source: canonical/charmlibs:interfaces/forward_auth

general-info:
  secrets: never
  dials: nobody
  uncertain: [secrets, dials]
  # Spoken by machine charms from before Juju had secrets.
  source: canonical/cos-proxy-operator:src/charm.py

grafana-dashboard:
  secrets: never
  dials: nobody
  uncertain: [secrets, dials]
  # What machine charms spoke before grafana_dashboard.
  source: canonical/cos-proxy-operator

grafana_auth:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: canonical/charmlibs:interfaces/grafana_auth

grafana_cloud_config:
  secrets: never
  dials: third-party
  addresses:
    - {key: loki_url, by: provider, form: url, unused: true}
  source: canonical/grafana-agent-operator:lib/charms/grafana_cloud_integrator/v0/cloud_config_requirer.py

grafana_dashboard:
  secrets: never
  dials: nobody
  source: canonical/grafana-k8s-operator:lib/charms/grafana_k8s/v0/grafana_dashboard.py

grafana_datasource:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: grafana_source_host, by: provider, form: url}
  source: canonical/charmlibs:interfaces/grafana_datasource

grafana_datasource_exchange:
  secrets: never
  dials: nobody
  source: canonical/charmlibs:interfaces/grafana_datasource_exchange

grafana_metadata:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: ingress_url, by: provider, form: url}
    - {key: internal_url, by: provider, form: url}
  first-key: true
  uncertain: [dials, addresses]
  source: canonical/grafana-k8s-operator:lib/charms/grafana_k8s/v0/grafana_metadata.py

haproxy-route:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: hosts, by: requirer, form: nested}
    - {key: address, by: requirer, form: nested}
    - {key: endpoints, by: provider, form: nested, unused: true}
  first-key: true
  source: canonical/haproxy-operator:haproxy-operator/lib/charms/haproxy/v2/haproxy_route.py

haproxy-route-tcp:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: address, by: requirer, form: nested}
  uncertain: [addresses]
  source: canonical/haproxy-operator:haproxy-operator/lib/charms/haproxy/v1/haproxy_route_tcp.py

http:
  secrets: never
  dials: requirer
  addresses:
    - {key: hostname, by: provider, form: hosts}
  uncertain: [addresses]
  source: canonical/haproxy-operator:haproxy-operator

hydra_endpoints:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: admin_endpoint, by: provider, form: url}
    - {key: public_endpoint, by: provider, form: url}
  uncertain: [exposure]
  source: canonical/charmlibs:interfaces/hydra_endpoints

ingress:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: host, by: requirer, form: nested}
    - {key: ip, by: requirer, form: nested}
    - {key: ingress, by: provider, form: nested, fields: [url], unused: true}
  first-key: true
  source: canonical/charmlibs:interfaces/ingress

ingress_per_unit:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: host, by: requirer, form: hosts}
    - {key: ingress, by: provider, form: nested, fields: [url], unused: true}
  source: canonical/charmlibs:interfaces/ingress_per_unit

istio_ingress_route:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: external_host, by: provider, form: hosts, unused: true}
  source: canonical/istio-ingress-k8s-operator:lib/charms/istio_ingress_k8s/v0/istio_ingress_route.py

jenkins_agent_v0:
  secrets: never
  dials: provider
  exposure: ingress
  addresses:
    - {key: url, by: requirer, form: url}
  # The agent is the provider, and the server the requirer.
  source: canonical/jenkins-k8s-operator:src/charm.py

juju-info:
  secrets: never
  dials: nobody
  source: juju/charm:meta.go

jwt:
  secrets: always
  owners: [provider]
  dials: nobody
  source: canonical/charmlibs:interfaces/jwt

k8s-cluster:
  secrets: always
  owners: [provider]
  dials: both
  uncertain: [addresses, dials]
  source: canonical/k8s-operator:charms/worker/k8s/src/token_distributor.py

k8s-service:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: data, by: provider, form: nested, fields: [service-name]}
  uncertain: [addresses]
  # The host is written as service.namespace.
  source: canonical/charmlibs:interfaces/k8s-service

kafka_client:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: option
  advice: Set the option expose-external on the Kafka charm.
  addresses:
    - {key: endpoints, by: provider, form: hosts}
  # Across models the requirer encrypts its certificate in relation data, and shares no secret.
  source: canonical/charmlibs:interfaces/kafka_client

karapace_client:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  addresses:
    - {key: endpoints, by: provider, form: hosts}
  uncertain: [secrets]
  source: canonical/data-platform-libs:lib/charms/data_platform_libs/v0/data_interfaces.py

karma_dashboard:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: uri, by: provider, form: url}
  source: canonical/alertmanager-k8s-operator:lib/charms/karma_k8s/v0/karma_dashboard.py

keystone:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: internal-auth-url, by: provider, form: url}
    - {key: internal-host, by: provider, form: hosts}
    - {key: auth-host, by: provider, form: hosts}
    - {key: service-endpoints, by: requirer, form: nested, fields: [internal_url], unused: true}
  first-key: true
  # Sunbeam passes a secret. The classic OpenStack charms pass none.
  source: gabriel-samfira/sunbeam-charms:charms/keystone-k8s/lib/charms/keystone_k8s/v1/identity_service.py

keystone-credentials:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: internal-endpoint, by: provider, form: url}
    - {key: internal-host, by: provider, form: hosts}
    - {key: auth-host, by: provider, form: hosts}
  first-key: true
  # Sunbeam passes a secret. The classic OpenStack charms pass none.
  source: gabriel-samfira/sunbeam-charms:charms/keystone-k8s/lib/charms/keystone_k8s/v0/identity_credentials.py

keystone-resources:
  secrets: sometimes
  owners: [requirer]
  dials: nobody
  # Only a sensitive request goes in a secret.
  source: gabriel-samfira/sunbeam-charms:charms/keystone-k8s/lib/charms/keystone_k8s/v0/identity_resource.py

kratos_info:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: admin_endpoint, by: provider, form: url}
    - {key: public_endpoint, by: provider, form: url}
  uncertain: [exposure]
  source: canonical/charmlibs:interfaces/kratos_info

kubeflow_dashboard_links:
  secrets: never
  dials: nobody
  source: canonical/charmlibs:interfaces/kubeflow_dashboard_links

kubernetes_manifest:
  secrets: sometimes
  owners: [requirer]
  dials: nobody
  uncertain: [secrets]
  source: canonical/mlflow-operator:lib/charms/resource_dispatcher/v0/kubernetes_manifests.py

kyuubi_client:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  addresses:
    - {key: endpoints, by: provider, form: hosts}
  uncertain: [secrets, addresses]
  source: canonical/data-integrator:metadata.yaml

ldap:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: urls, by: provider, form: nested}
  source: canonical/charmlibs:interfaces/ldap

login_ui_endpoints:
  secrets: never
  dials: third-party
  addresses:
    - {key: login_url, by: provider, form: url, unused: true}
  # The links are for a browser.
  source: canonical/charmlibs:interfaces/login_ui_endpoints

loki_push_api:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: endpoint, by: provider, form: nested, fields: [url]}
    - {key: public_address, by: provider, form: hosts, unused: true}
  # Loki writes its cluster name to public_address even behind an ingress.
  source: canonical/loki-k8s-operator:lib/charms/loki_k8s/v1/loki_push_api.py

milter:
  secrets: never
  dials: requirer
  # The provider gives only a port, so the host is the address that Juju publishes for the unit.
  source: canonical/charm-relation-interfaces:interfaces/milter/v0/README.md

mimir_cluster:
  secrets: sometimes
  owners: [provider]
  dials: both
  exposure: none
  addresses:
    - {key: address, by: requirer, form: nested}
  uncertain: [secrets, exposure]
  source: canonical/charmlibs:interfaces/mimir_cluster

mongodb_client:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: option
  advice: Set the option expose-external on mongos-k8s, and offer that rather than the database itself.
  addresses:
    - {key: endpoints, by: provider, form: hosts}
  uncertain: [exposure]
  source: canonical/charmlibs:interfaces/mongodb_client

mongos_client:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  addresses:
    - {key: endpoints, by: provider, form: hosts}
  uncertain: [secrets, addresses]
  source: canonical/data-integrator:metadata.yaml

monitors:
  secrets: never
  dials: requirer
  uncertain: [secrets, addresses]
  # Spoken by machine charms from before Juju had secrets.
  source: canonical/cos-proxy-operator:src/charm.py

mysql:
  secrets: never
  dials: requirer
  addresses:
    - {key: host, by: provider, form: hosts}
  source: canonical/mysql-operator:src/relations/mysql.py

mysql-shared:
  secrets: never
  dials: requirer
  addresses:
    - {key: db_host, by: provider, form: hosts}
  source: canonical/mysql-operator:src/relations/shared_db.py

mysql_async:
  secrets: always
  owners: [provider]
  dials: both
  exposure: none
  advice: Make each cluster's names resolve and route in the other.
  addresses:
    - {key: endpoint, by: requirer, form: hosts}
  uncertain: [exposure]
  source: canonical/mysql-operator:lib/charms/mysql/v0/async_replication.py

mysql_client:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: option
  advice: Set the option expose-external on mysql-router-k8s, and offer that rather than the database itself.
  addresses:
    - {key: endpoints, by: provider, form: hosts}
    - {key: read-only-endpoints, by: provider, form: hosts}
  source: canonical/charmlibs:interfaces/mysql_client

nginx-route:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  # The requirer names a Service and a namespace in place of an address.
  source: canonical/charmlibs:interfaces/nginx-route

nova:
  secrets: never
  dials: nobody
  addresses:
    - {key: spice-proxy-url, by: provider, form: url, unused: true}
  # The link is for a browser.
  source: gabriel-samfira/sunbeam-charms:charms/nova-k8s/lib/charms/nova_k8s/v0/nova_service.py

oauth:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: issuer_url, by: provider, form: url}
    - {key: authorization_endpoint, by: provider, form: url}
    - {key: token_endpoint, by: provider, form: url}
    - {key: jwks_endpoint, by: provider, form: url}
  # A requirer that only verifies tokens, as Kafka does, never reads the client secret.
  source: canonical/charmlibs:interfaces/oauth

object-storage:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: data, by: provider, form: nested, fields: [service], unused: true}
  # The requirer builds the host from service and namespace, so the short name alone is no fault.
  source: canonical/minio-operator:src/charm.py

opencti_connector:
  secrets: always
  owners: [requirer]
  dials: provider
  addresses:
    - {key: opencti_url, by: requirer, form: url}
  # The token belongs to the requirer, which is therefore the side to offer.
  source: canonical/charmlibs:interfaces/opencti_connector

openfga:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: http_api_url, by: provider, form: url}
    - {key: grpc_api_url, by: provider, form: hosts}
  source: canonical/charmlibs:interfaces/openfga

opensearch_client:
  secrets: always
  owners: [provider]
  dials: requirer
  addresses:
    - {key: endpoints, by: provider, form: hosts}
  source: canonical/charmlibs:interfaces/opensearch_client

otlp:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: endpoints, by: provider, form: nested, fields: [endpoint]}
  source: canonical/charmlibs:interfaces/otlp

ovsdb-cms:
  secrets: never
  dials: requirer
  exposure: load-balancer
  addresses:
    - {key: loadbalancer-address, by: provider, form: hosts}
    - {key: ingress-bound-address, by: provider, form: hosts}
    - {key: bound-hostname, by: provider, form: hosts}
    - {key: bound-address, by: provider, form: hosts}
  first-key: true
  # The provider writes inside and outside addresses together, and the requirer picks.
  source: gabriel-samfira/sunbeam-charms:charms/ovn-central-k8s/lib/charms/ovn_central_k8s/v0/ovsdb.py

parca_store:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: remote-store-address, by: provider, form: hosts}
  source: canonical/parca-k8s-operator:lib/charms/parca_k8s/v0/parca_store.py

peer_cluster:
  secrets: sometimes
  owners: [provider, requirer]
  dials: both
  addresses:
    - {key: bootstrap-controller, by: provider, form: hosts}
    - {key: bootstrap-controller, by: requirer, form: hosts}
    - {key: broker-uris, by: provider, form: hosts}
    - {key: broker-uris, by: requirer, form: hosts}
  uncertain: [secrets, addresses]
  # The name has one meaning for Kafka and another for OpenSearch.
  source: canonical/kafka-operator:common/single_kernel_kafka

pgsql:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: host, by: provider, form: hosts}
    - {key: master, by: provider, form: libpq}
  source: canonical/postgresql-k8s-operator:src/relations/db.py

postgresql_async:
  secrets: always
  owners: [provider]
  dials: both
  exposure: none
  advice: Route each cluster's pod addresses to the other.
  addresses:
    - {key: primary-cluster-data, by: provider, form: nested, fields: [endpoint]}
    - {key: unit-address, by: provider, form: hosts}
    - {key: unit-address, by: requirer, form: hosts}
  # The primary owns the secret, and is the provider when replication starts.
  source: canonical/postgresql-k8s-operator:src/relations/async_replication.py

postgresql_client:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: option
  advice: Set the option expose-external on pgbouncer-k8s, and offer that rather than the database itself.
  addresses:
    - {key: endpoints, by: provider, form: hosts}
    - {key: read-only-endpoints, by: provider, form: hosts}
    - {key: uris, by: provider, form: url}
  # Where secrets are in use, uris is in the secret.
  source: canonical/charmlibs:interfaces/postgresql_client

profiling:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: otlp_grpc_endpoint_url, by: provider, form: nested}
  source: canonical/charmlibs:interfaces/profiling

prometheus-rules:
  secrets: never
  dials: nobody
  uncertain: [secrets]
  # Spoken by machine charms from before Juju had secrets.
  source: canonical/cos-proxy-operator:src/charm.py

prometheus_api:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: ingress_url, by: provider, form: nested}
    - {key: direct_url, by: provider, form: nested}
  first-key: true
  uncertain: [addresses]
  # direct_url is a cluster address even behind an ingress.
  source: canonical/prometheus-k8s-operator:lib/charms/mimir_coordinator_k8s/v0/prometheus_api.py

prometheus_remote_write:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: remote_write, by: provider, form: nested, fields: [url]}
  source: canonical/charmlibs:interfaces/prometheus_remote_write

prometheus_scrape:
  secrets: never
  dials: requirer
  exposure: none
  advice: Scrape it with an agent in its own model, and have that push over prometheus_remote_write.
  addresses:
    - {key: scrape_jobs, by: provider, form: nested, fields: [targets]}
    - {key: prometheus_scrape_unit_address, by: provider, form: hosts}
  # Targets are pod addresses even behind an ingress.
  source: canonical/charmlibs:interfaces/prometheus_scrape

rabbitmq:
  secrets: never
  dials: requirer
  exposure: load-balancer
  addresses:
    - {key: hostname, by: provider, form: hosts}
  # The requirer has to ask for the outside address.
  source: canonical/charm-rabbitmq-k8s:src/charm.py

redis:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: hostname, by: provider, form: hosts}
  source: canonical/redis-k8s-operator:lib/charms/redis_k8s/v0/redis.py

s3:
  secrets: sometimes
  owners: [provider]
  dials: third-party
  addresses:
    - {key: endpoint, by: provider, form: url, unused: true}
  # Only version 1 passes a secret. The store is usually elsewhere, though ceph-radosgw is its own.
  source: canonical/charmlibs:interfaces/s3

saml:
  secrets: never
  dials: third-party
  addresses:
    - {key: metadata_url, by: provider, form: url, unused: true}
  source: canonical/charmlibs:interfaces/saml

service-ready:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: gabriel-samfira/sunbeam-charms:charms/masakari-k8s

service_mesh:
  secrets: never
  dials: nobody
  source: canonical/charmlibs:interfaces/service_mesh

shards:
  secrets: sometimes
  owners: [provider]
  dials: both
  addresses:
    - {key: host, by: provider, form: nested}
    - {key: host, by: requirer, form: nested}
  uncertain: [secrets]
  source: canonical/mongodb-operator:lib/charms/mongodb/v1/shards_interface.py

smtp:
  secrets: sometimes
  owners: [provider]
  dials: third-party
  addresses:
    - {key: host, by: provider, form: hosts, unused: true}
  # An integrator passes the password in a secret, except on its legacy endpoint.
  source: canonical/smtp-integrator-operator:src/charm.py

spark_service_account:
  secrets: always
  owners: [provider]
  dials: nobody
  # The account is of use only in the provider's cluster.
  source: canonical/charmlibs:interfaces/spark_service_account

spoe-auth:
  secrets: never
  dials: requirer
  addresses:
    - {key: address, by: provider, form: nested}
  source: canonical/haproxy-operator:haproxy-operator/lib/charms/haproxy/v0/spoe_auth.py

tempo_cluster:
  secrets: sometimes
  owners: [provider]
  dials: both
  exposure: none
  addresses:
    - {key: address, by: requirer, form: nested}
  uncertain: [exposure]
  # The secret holds a TLS key, so there is none without TLS.
  source: canonical/charmlibs:interfaces/tempo_cluster

tls-certificates:
  secrets: never
  dials: nobody
  # Each side keeps its private key to itself.
  source: canonical/charmlibs:interfaces/tls-certificates

tracing:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: receivers, by: provider, form: nested, fields: [url]}
  source: canonical/charmlibs:interfaces/tracing

traefik_route:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: config, by: requirer, form: nested, fields: [url, address]}
    - {key: external_host, by: provider, form: hosts, unused: true}
  source: canonical/traefik-k8s-operator:lib/charms/traefik_k8s/v0/traefik_route.py

valkey_client:
  secrets: always
  owners: [provider]
  dials: requirer
  addresses:
    - {key: endpoints, by: provider, form: hosts}
  source: canonical/charmlibs:interfaces/valkey_client

vault-autounseal:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: address, by: provider, form: url}
  uncertain: [exposure]
  source: canonical/charmlibs:interfaces/vault-autounseal

vault-kv:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: vault_url, by: provider, form: url}
  # The Ceph and OpenStack charms use an older form with no secret. Vault admits only the egress subnets.
  source: canonical/charmlibs:interfaces/vault-kv

velero_backup_config:
  secrets: never
  dials: nobody
  source: canonical/charmlibs:interfaces/velero_backup_config

wazuh_api_client:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: endpoint, by: provider, form: url}
  source: canonical/charmlibs:interfaces/wazuh_api_client

zookeeper:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: option
  advice: Set the option expose-external on the ZooKeeper charm.
  addresses:
    - {key: endpoints, by: provider, form: hosts}
    - {key: uris, by: provider, form: hosts}
  uncertain: [exposure]
  # Older charms put the password in relation data.
  source: canonical/charmlibs:interfaces/zookeeper
