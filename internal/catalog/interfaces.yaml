# What charm metadata does not say of an interface. Model-labelled: a language model read each source, and no person
# has checked the result. To add an interface, add an entry and run `go test ./internal/catalog`.
#
# secrets        always, sometimes (some charms or consumers do without) or never. Only always can refuse a relation.
# owners         The roles that own the secrets. Required unless secrets is never.
# on-request     True if always holds only for a requirer that asks for secrets, as most do.
# may-go-unread  True if some charms ignore the secret that is shared with them.
# dials          Whose workload connects to the other's: requirer, provider, both, nobody, or third-party for a service
#                that is neither of them.
# one-cluster    True if it names objects of a Kubernetes cluster, so that both ends must run in that cluster.
# ingress        True if the provider gives the requirer an address outside its cluster.
# exposure       How the dialled side, on Kubernetes, comes to publish an address that works outside its cluster:
#                  ingress        through an ingress that it is related to
#                  load-balancer  through a LoadBalancer Service that the charm makes unasked
#                  option         through a charm option, its own or that of a router in front of it
#                  none           it never does, whatever it is related to
#                Leave it out if it is not known, as for an interface that only machine charms speak.
# advice         One sentence on how to reach it from outside, where relating an ingress is not the answer.
# addresses      The keys of relation data that hold an address:
#                  by      the role that writes it
#                  fields  the mapping keys, at any depth of JSON or YAML, that hold it; leave out for every string
#                  unused  true if the other workload does not connect to it
# first-key      True if the reader takes the first of those keys that is set, and ignores the rest.
# uncertain      The fields that were inferred rather than read. Secrets that are uncertain cannot be always.
# source         OWNER/REPOSITORY:PATH on GitHub.

airbyte-server:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: server_name, by: provider}
  uncertain: [dials]
  source: canonical/airbyte-k8s-operator:src/relations/airbyte_ui.py

alertmanager_dispatch:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: url, by: provider}
    - {key: public_address, by: provider}
  first-key: true
  # A recorded Alertmanager behind an ingress still gave its cluster name.
  source: canonical/alertmanager-k8s-operator:lib/charms/alertmanager_k8s/v1/alertmanager_dispatch.py

alertmanager_remote_configuration:
  secrets: never
  dials: nobody
  source: canonical/alertmanager-k8s-operator:lib/charms/alertmanager_k8s/v0/alertmanager_remote_configuration.py

aodh:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: gabriel-samfira/sunbeam-charms:charms/aodh-k8s

auth_proxy:
  secrets: never
  dials: nobody
  addresses:
    - {key: protected_urls, by: requirer, unused: true}
  source: canonical/charmlibs:interfaces/auth_proxy

authentik_cluster:
  secrets: always
  owners: [provider]
  dials: third-party
  source: canonical/authentik-server-operator:lib/charms/authentik_server/v0/authentik_cluster.py

authentik_server_info:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: none
  addresses:
    - {key: authentik_host, by: provider}
  source: canonical/authentik-server-operator:lib/charms/authentik_server/v0/authentik_server_info.py

aws-integration:
  secrets: never
  dials: third-party
  uncertain: [secrets, dials]
  source: canonical/k8s-operator:charms/worker/k8s

azure-integration:
  secrets: never
  dials: third-party
  uncertain: [secrets, dials]
  source: canonical/k8s-operator:charms/worker/k8s

azure_service_principal:
  secrets: always
  owners: [provider]
  on-request: true
  dials: nobody
  source: canonical/charmlibs:interfaces/azure_service_principal

azure_storage:
  secrets: always
  owners: [provider]
  on-request: true
  dials: third-party
  addresses:
    - {key: endpoint, by: provider, unused: true}
  source: canonical/charmlibs:interfaces/azure_storage

backup:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: canonical/backup-operators

bacula_dir:
  secrets: always
  owners: [provider]
  dials: both
  uncertain: [dials, addresses]
  source: canonical/backup-operators:bacula_server_operator/src/bacula_relation.py

baremetal:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: openstack/charm-nova-compute

bind-rndc:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: load-balancer
  addresses:
    - {key: host, by: provider}
  # Sunbeam passes the key in a secret. The classic OpenStack charms pass none.
  source: gabriel-samfira/sunbeam-charms:charms/designate-bind-k8s/src/charm.py

blackbox_exporter_probes:
  secrets: never
  dials: requirer
  exposure: ingress
  uncertain: [exposure, addresses]
  source: canonical/tempo-operators:coordinator/lib/charms/blackbox_exporter_k8s/v0/blackbox_probes.py

cassandra_client:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  addresses:
    - {key: endpoints, by: provider}
  uncertain: [secrets, addresses]
  source: canonical/data-integrator:metadata.yaml

catalogue:
  secrets: never
  dials: nobody
  addresses:
    - {key: url, by: requirer, unused: true}
  # The link is for a browser.
  source: canonical/juju-doctor:tests/resources/artifacts/dump-model.yaml

ceilometer:
  secrets: never
  dials: nobody
  source: gabriel-samfira/sunbeam-charms:charms/ceilometer-k8s/lib/charms/ceilometer_k8s/v0/ceilometer_service.py

ceph-admin:
  secrets: never
  dials: requirer
  addresses:
    - {key: ceph-public-address, by: provider}
  source: canonical/ceph-charms:ceph-mon/src/ceph_hooks.py

ceph-bootstrap:
  secrets: never
  dials: both
  uncertain: [dials, addresses]
  source: canonical/ceph-charms:ceph-mon/src/ceph_hooks.py

ceph-client:
  secrets: never
  dials: requirer
  addresses:
    - {key: ceph-public-address, by: provider}
  source: canonical/charm-microceph:src/relation_handlers.py

ceph-iscsi-admin-access:
  secrets: never
  dials: requirer
  uncertain: [dials, addresses]
  source: canonical/ceph-charms:ceph-dashboard

ceph-mds:
  secrets: never
  dials: requirer
  addresses:
    - {key: ceph-public-address, by: provider}
  source: canonical/charm-microceph:src/relation_handlers.py

ceph-nfs-client:
  secrets: never
  dials: requirer
  addresses:
    - {key: mon_hosts, by: provider}
  source: canonical/charm-microceph:src/ceph_nfs.py

ceph-osd:
  secrets: never
  dials: both
  addresses:
    - {key: ceph-public-address, by: provider}
    - {key: ceph-public-address, by: requirer}
  uncertain: [dials, addresses]
  source: canonical/ceph-charms:ceph-mon/src/ceph_hooks.py

ceph-radosgw:
  secrets: never
  dials: requirer
  addresses:
    - {key: ceph-public-address, by: provider}
  source: canonical/charm-microceph:src/relation_handlers.py

ceph-rbd-mirror:
  secrets: never
  dials: requirer
  addresses:
    - {key: ceph-public-address, by: provider}
  source: canonical/ceph-charms:ceph-mon/src/ceph_hooks.py

ceph-rgw-client:
  secrets: never
  dials: nobody
  source: canonical/charm-microceph:src/ceph_rgw.py

cephfs_share:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  uncertain: [secrets, addresses]
  source: canonical/ceph-charms:ceph-fs/interfaces/cephfs_share/provides.py

certificate_transfer:
  secrets: never
  dials: nobody
  source: canonical/charmlibs:interfaces/certificate_transfer

cinder:
  secrets: never
  dials: nobody
  uncertain: [dials]
  # The services find each other through Keystone.
  source: openstack/charm-nova-cloud-controller:hooks/nova_cc_hooks.py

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

config-server:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: none
  uncertain: [secrets, addresses]
  # The hosts follow the name of the replica set, in config-server-db.
  source: canonical/mongodb-k8s-operator:lib/charms/mongodb/v0/config_server_interface.py

connect_client:
  secrets: always
  owners: [provider]
  on-request: true
  dials: both
  addresses:
    - {key: endpoints, by: provider}
    - {key: plugin-url, by: requirer}
  source: canonical/charmlibs:interfaces/connect_client

consul-cluster:
  secrets: never
  dials: requirer
  exposure: load-balancer
  addresses:
    - {key: external_gossip_endpoints, by: provider}
    - {key: internal_gossip_endpoints, by: provider}
    - {key: external_http_endpoint, by: provider, unused: true}
    - {key: internal_http_endpoint, by: provider, unused: true}
  first-key: true
  uncertain: [exposure, addresses]
  # The provider writes inside and outside addresses together, and the requirer picks.
  source: gabriel-samfira/sunbeam-charms:libs/external/lib/charms/consul_k8s/v0/consul_cluster.py

content-cache-config:
  secrets: never
  dials: third-party
  source: canonical/content-cache-operator:content-cache/src/state.py

cos-k8s-tokens:
  secrets: always
  owners: [provider]
  dials: nobody
  uncertain: [dials]
  source: canonical/k8s-operator:charms/worker/k8s/src/token_distributor.py

cos_agent:
  secrets: never
  dials: requirer
  exposure: none
  # Its scope is container, so it cannot be offered.
  source: canonical/charmlibs:interfaces/cos_agent

cross_model_mesh:
  secrets: never
  dials: nobody
  one-cluster: true
  source: canonical/charmlibs:interfaces/service_mesh

cve-catalog:
  secrets: never
  dials: requirer
  uncertain: [secrets, addresses]
  source: canonical/livepatch-k8s-operator:src/charm.py

database_backup:
  secrets: never
  dials: nobody
  uncertain: [secrets, dials]
  source: canonical/charm-relation-interfaces:interfaces/database_backup

datahub_client:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: none
  addresses:
    - {key: gms-url, by: provider}
  # The ingresses of DataHub do not change this address.
  source: canonical/datahub-k8s-operator:src/relations/datahub_client.py

ddos_protection:
  secrets: never
  dials: nobody
  source: canonical/haproxy-operator:haproxy-operator/src/state/ddos_protection.py

debug-ssh:
  secrets: never
  dials: requirer
  addresses:
    - {key: host, by: provider}
  source: canonical/tmate-ssh-server-operator:src

designate:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: endpoint, by: provider}
  source: gabriel-samfira/sunbeam-charms:charms/designate-k8s/src/charm.py

dex-oidc-config:
  secrets: never
  dials: requirer
  exposure: option
  advice: Set the option issuer-url on the Dex charm.
  addresses:
    - {key: issuer-url, by: provider}
  source: canonical/dex-auth-operator:src/charm.py

dns_authority:
  secrets: never
  dials: requirer
  addresses:
    - {key: addresses, by: provider}
  source: canonical/dns-operators:bind-operator/lib/charms

dns_record:
  secrets: never
  dials: nobody
  # The library makes a secret for itself, and grants it to nobody.
  source: canonical/dns-operators:dns-integrator-operator/lib/charms/dns_record/v0/dns_record.py

dns_transfer:
  secrets: never
  dials: both
  addresses:
    - {key: addresses, by: provider}
    - {key: addresses, by: requirer}
  uncertain: [dials]
  source: canonical/dns-operators:bind-operator/lib/charms

elastic-beats:
  secrets: never
  dials: requirer
  uncertain: [addresses]
  source: canonical/cos-proxy-operator:src/charm.py

etcd:
  secrets: never
  dials: requirer
  uncertain: [secrets, addresses]
  source: charmed-kubernetes/charm-kubernetes-control-plane

etcd_client:
  secrets: always
  owners: [provider]
  on-request: true
  dials: requirer
  addresses:
    - {key: endpoints, by: provider}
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

falcosidekick_http_endpoint:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: url, by: provider}
  uncertain: [exposure]
  source: canonical/falco-operators:interfaces/falcosidekick_http_endpoint

feast-configuration:
  secrets: never
  dials: third-party
  source: canonical/feast-operators:charms/feast-ui/lib/charms/feast_integrator/v0/feast_store_configuration.py

filesystem_info:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  # CephFS passes a key, and NFS none. The hosts in endpoint are in a syntax of their own.
  source: canonical/charm-relation-interfaces:interfaces/filesystem_info/v0/README.md

fiveg_core_gnb:
  secrets: never
  dials: nobody
  source: canonical/sdcore-nms-k8s-operator:lib/charms/sdcore_nms_k8s/v0/fiveg_core_gnb.py

fiveg_f1:
  secrets: never
  dials: requirer
  addresses:
    - {key: f1_ip_address, by: provider}
  uncertain: [dials]
  source: canonical/charm-relation-interfaces:interfaces/fiveg_f1

fiveg_gnb_identity:
  secrets: never
  dials: nobody
  source: canonical/charm-relation-interfaces:interfaces/fiveg_gnb_identity

fiveg_n2:
  secrets: never
  dials: requirer
  exposure: load-balancer
  advice: Set the option external-amf-hostname on the AMF charm.
  addresses:
    - {key: amf_hostname, by: provider}
    - {key: amf_ip_address, by: provider}
  # Without that option the name is a cluster name, unless the balancer has one.
  source: canonical/sdcore-amf-k8s-operator:src/charm.py

fiveg_n3:
  secrets: never
  dials: requirer
  addresses:
    - {key: upf_ip_address, by: provider}
  uncertain: [dials]
  source: canonical/charm-relation-interfaces:interfaces/fiveg_n3

fiveg_n4:
  secrets: never
  dials: requirer
  exposure: load-balancer
  advice: Set the option external-upf-hostname on the UPF charm.
  addresses:
    - {key: upf_hostname, by: provider}
  # The requirer passes the name on to the SMF, which connects.
  source: canonical/sdcore-upf-k8s-operator:src/charm.py

fiveg_nrf:
  secrets: never
  dials: requirer
  addresses:
    - {key: url, by: provider}
  uncertain: [dials]
  source: canonical/charm-relation-interfaces:interfaces/fiveg_nrf

fiveg_rf_config:
  secrets: never
  dials: nobody
  addresses:
    - {key: rfsim_address, by: provider, unused: true}
  # Only a simulation has an address.
  source: canonical/oai-ran-du-k8s-operator:src/charm.py

fiveg_rfsim:
  secrets: never
  dials: requirer
  addresses:
    - {key: rfsim_address, by: provider}
  uncertain: [dials]
  source: canonical/charm-relation-interfaces:interfaces/fiveg_rfsim

forward_auth:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: decisions_address, by: provider}
  uncertain: [exposure]
  source: canonical/charmlibs:interfaces/forward_auth

garm_configurator_v0:
  secrets: always
  owners: [provider]
  dials: nobody
  uncertain: [dials]
  source: canonical/github-runner-operators:charms/garm-configurator/src/charm.py

gateway-route:
  secrets: never
  dials: nobody
  one-cluster: true
  addresses:
    - {key: gateway_address, by: provider, unused: true}
  uncertain: [dials]
  # The requirer attaches routes to a Gateway, by its name and namespace.
  source: canonical/ingress-configurator-operator:lib/charms/gateway_api_integrator

gateway_metadata:
  secrets: never
  dials: nobody
  one-cluster: true
  uncertain: [one-cluster]
  source: canonical/charmlibs:interfaces/gateway_metadata

gcp-integration:
  secrets: never
  dials: third-party
  uncertain: [secrets, dials]
  source: canonical/k8s-operator:charms/worker/k8s

gcs:
  secrets: always
  owners: [provider]
  on-request: true
  dials: third-party
  source: canonical/object-storage-integrator:lib/object_storage/gcs.py

general-info:
  secrets: never
  dials: nobody
  uncertain: [secrets, dials]
  # Spoken by machine charms from before Juju had secrets.
  source: canonical/cos-proxy-operator:src/charm.py

github_runner_image_v0:
  secrets: never
  dials: nobody
  # The credentials for the cloud travel in relation data.
  source: canonical/github-runner-operator:src/charm.py

github_runner_planner_v0:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: endpoint, by: provider}
  uncertain: [exposure]
  source: canonical/github-runner-operators:charms/planner-operator/src/charm.py

glance:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: glance-api-server, by: provider}
  uncertain: [exposure]
  source: openstack/charm-glance:hooks/glance_relations.py

glauth_auxiliary:
  secrets: never
  dials: third-party
  addresses:
    - {key: endpoint, by: provider, unused: true}
  uncertain: [dials]
  source: canonical/glauth-k8s-operator:lib/charms/glauth_utils/v0/glauth_auxiliary.py

gnocchi:
  secrets: never
  dials: nobody
  # The services find each other through Keystone.
  source: gabriel-samfira/sunbeam-charms:charms/gnocchi-k8s/lib/charms/gnocchi_k8s/v0/gnocchi_service.py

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
    - {key: loki_url, by: provider, unused: true}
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
    - {key: grafana_source_host, by: provider}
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
    - {key: ingress_url, by: provider}
    - {key: internal_url, by: provider}
  first-key: true
  uncertain: [dials, addresses]
  source: canonical/grafana-k8s-operator:lib/charms/grafana_k8s/v0/grafana_metadata.py

haproxy-route:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: hosts, by: requirer}
    - {key: address, by: requirer}
    - {key: endpoints, by: provider, unused: true}
  first-key: true
  source: canonical/haproxy-operator:haproxy-operator/lib/charms/haproxy/v2/haproxy_route.py

haproxy-route-policy:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: canonical/haproxy-operator:haproxy-operator/lib/charms/haproxy_route_policy/v0/haproxy_route_policy.py

haproxy-route-tcp:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: address, by: requirer}
  uncertain: [addresses]
  source: canonical/haproxy-operator:haproxy-operator/lib/charms/haproxy/v1/haproxy_route_tcp.py

http:
  secrets: never
  dials: requirer
  addresses:
    - {key: hostname, by: provider}
  uncertain: [addresses]
  source: canonical/haproxy-operator:haproxy-operator

http_proxy:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  uncertain: [addresses]
  # There is a secret only where the proxy asks for a password.
  source: canonical/http-proxy-operators:squid-forward-proxy-operator/lib/charms/squid_forward_proxy/v0/http_proxy.py

hydra_endpoints:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: admin_endpoint, by: provider}
    - {key: public_endpoint, by: provider}
  uncertain: [exposure]
  source: canonical/charmlibs:interfaces/hydra_endpoints

hydra_token_hook:
  secrets: never
  dials: requirer
  addresses:
    - {key: url, by: provider}
  source: canonical/hydra-operator:lib/charms/hydra/v0/hydra_token_hook.py

influxdb-api:
  secrets: never
  dials: requirer
  uncertain: [secrets, addresses]
  source: charmed-hpc/slurm-charms:charms/slurmctld/src/interface_influxdb.py

ingress:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: host, by: requirer}
    - {key: ip, by: requirer}
    - {key: ingress, by: provider, fields: [url], unused: true}
  first-key: true
  source: canonical/charmlibs:interfaces/ingress

ingress_per_unit:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: host, by: requirer}
    - {key: ingress, by: provider, fields: [url], unused: true}
  source: canonical/charmlibs:interfaces/ingress_per_unit

ip_router:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: canonical/charm-relation-interfaces:interfaces/ip_router

istio-gateway-info:
  secrets: never
  dials: nobody
  one-cluster: true
  # It gives the name and namespace of a Gateway.
  source: canonical/istio-operators:charms/istio-pilot/lib/charms/istio_pilot/v0/istio_gateway_info.py

istio_ingress_config:
  secrets: never
  dials: nobody
  one-cluster: true
  uncertain: [secrets, dials, one-cluster]
  source: canonical/istio-ingress-k8s-operator

istio_ingress_route:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: external_host, by: provider, unused: true}
  source: canonical/istio-ingress-k8s-operator:lib/charms/istio_ingress_k8s/v0/istio_ingress_route.py

istio_metadata:
  secrets: never
  dials: nobody
  one-cluster: true
  uncertain: [one-cluster]
  source: canonical/charmlibs:interfaces/istio_metadata

istio_request_auth:
  secrets: never
  dials: nobody
  one-cluster: true
  uncertain: [one-cluster]
  source: canonical/charmlibs:interfaces/istio_request_auth

jenkins_agent_v0:
  secrets: never
  dials: provider
  exposure: ingress
  addresses:
    - {key: url, by: requirer}
  # The agent is the provider, and the server the requirer.
  source: canonical/jenkins-k8s-operator:src/charm.py

juju-dashboard:
  secrets: never
  dials: nobody
  addresses:
    - {key: controller-url, by: provider, unused: true}
  uncertain: [dials]
  source: juju/juju-controller:src/charm.py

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
    - {key: data, by: provider, fields: [service-name]}
  uncertain: [addresses]
  # The host is written as service.namespace.
  source: canonical/charmlibs:interfaces/k8s-service

k8s_backup_target:
  secrets: never
  dials: nobody
  one-cluster: true
  uncertain: [one-cluster]
  source: canonical/charmlibs:interfaces/k8s_backup_target

kafka_client:
  secrets: always
  owners: [provider]
  on-request: true
  dials: requirer
  exposure: option
  advice: Set the option expose-external on the Kafka charm.
  addresses:
    - {key: endpoints, by: provider}
  # Across models the requirer encrypts its certificate in relation data, and shares no secret.
  source: canonical/charmlibs:interfaces/kafka_client

karapace_client:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  addresses:
    - {key: endpoints, by: provider}
  uncertain: [secrets]
  source: canonical/data-platform-libs:lib/charms/data_platform_libs/v0/data_interfaces.py

karma_dashboard:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: uri, by: provider}
  source: canonical/alertmanager-k8s-operator:lib/charms/karma_k8s/v0/karma_dashboard.py

keystone:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: internal-auth-url, by: provider}
    - {key: internal-host, by: provider}
    - {key: auth-host, by: provider}
    - {key: service-endpoints, by: requirer, fields: [internal_url], unused: true}
  first-key: true
  # Sunbeam passes a secret. The classic OpenStack charms pass none.
  source: gabriel-samfira/sunbeam-charms:charms/keystone-k8s/lib/charms/keystone_k8s/v1/identity_service.py

keystone-admin:
  secrets: never
  dials: requirer
  addresses:
    - {key: service_hostname, by: provider}
  source: openstack/charm-keystone:hooks/keystone_hooks.py

keystone-credentials:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: internal-endpoint, by: provider}
    - {key: internal-host, by: provider}
    - {key: auth-host, by: provider}
  first-key: true
  # Sunbeam passes a secret. The classic OpenStack charms pass none.
  source: gabriel-samfira/sunbeam-charms:charms/keystone-k8s/lib/charms/keystone_k8s/v0/identity_credentials.py

keystone-domain-config:
  secrets: never
  dials: third-party
  source: gabriel-samfira/sunbeam-charms:charms/keystone-k8s/lib/charms/keystone_k8s/v0/domain_config.py

keystone-notifications:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: openstack/charm-keystone:hooks/keystone_hooks.py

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
    - {key: admin_endpoint, by: provider}
    - {key: public_endpoint, by: provider}
  uncertain: [exposure]
  source: canonical/charmlibs:interfaces/kratos_info

kratos_login_webhook:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  addresses:
    - {key: url, by: provider}
  # There is a secret only where the hook asks for a key.
  source: canonical/kratos-operator:lib/charms/kratos/v0/kratos_login_webhook.py

kratos_registration_webhook:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  addresses:
    - {key: url, by: provider}
  # There is a secret only where the hook asks for a key.
  source: canonical/kratos-operator:lib/charms/kratos/v0/kratos_registration_webhook.py

kube-control:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  addresses:
    - {key: api-endpoints, by: provider}
  # Older charms put the credentials in relation data.
  source: charmed-kubernetes/interface-kube-control:ops/ops/interface_kube_control/provides.py

kube-dns:
  secrets: never
  dials: nobody
  addresses:
    - {key: sdn-ip, by: provider, unused: true}
  # The requirer is the cluster in which that address works.
  source: canonical/charm-microk8s:src/charm.py

kubeflow_dashboard_links:
  secrets: never
  dials: nobody
  source: canonical/charmlibs:interfaces/kubeflow_dashboard_links

kubernetes-info:
  secrets: never
  dials: nobody
  source: canonical/charm-microk8s:src/charm.py

kubernetes_manifest:
  secrets: sometimes
  owners: [requirer]
  dials: nobody
  one-cluster: true
  uncertain: [secrets]
  source: canonical/mlflow-operator:lib/charms/resource_dispatcher/v0/kubernetes_manifests.py

kyuubi_client:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: option
  advice: Set the option expose-external on the Kyuubi charm.
  addresses:
    - {key: endpoints, by: provider}
  uncertain: [secrets, addresses]
  source: canonical/data-integrator:metadata.yaml

ldap:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: urls, by: provider}
    - {key: ldaps_urls, by: provider}
  first-key: true
  # Each key follows an ingress endpoint of its own.
  source: canonical/charmlibs:interfaces/ldap

litmus-infrastructure:
  secrets: never
  dials: nobody
  one-cluster: true
  uncertain: [one-cluster]
  source: canonical/litmus-operators:libs/src/litmus_libs/interfaces/litmus_infrastructure.py

litmus_auth:
  secrets: never
  dials: both
  addresses:
    - {key: grpc_server_host, by: provider}
    - {key: grpc_server_host, by: requirer}
  uncertain: [dials]
  source: canonical/charm-relation-interfaces:interfaces/litmus_auth

litmus_auth_http_api:
  secrets: never
  dials: requirer
  addresses:
    - {key: endpoint, by: provider}
  source: canonical/litmus-operators:libs/src/litmus_libs/interfaces/http_api.py

litmus_backend_http_api:
  secrets: never
  dials: requirer
  addresses:
    - {key: endpoint, by: provider}
  source: canonical/litmus-operators:libs/src/litmus_libs/interfaces/http_api.py

livepatch-pro-airgapped-server:
  secrets: never
  dials: requirer
  addresses:
    - {key: hostname, by: provider}
  source: canonical/livepatch-k8s-operator:src/charm.py

loadbalancer:
  secrets: never
  dials: provider
  uncertain: [secrets, dials, addresses]
  source: charmed-kubernetes/charm-kubernetes-control-plane

login_ui_endpoints:
  secrets: never
  dials: third-party
  addresses:
    - {key: login_url, by: provider, unused: true}
  # The links are for a browser.
  source: canonical/charmlibs:interfaces/login_ui_endpoints

loki_cluster:
  secrets: sometimes
  owners: [provider]
  dials: both
  exposure: none
  addresses:
    - {key: address, by: requirer}
  uncertain: [secrets, exposure, addresses]
  source: canonical/loki-operators:coordinator/src/charm.py

loki_push_api:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: endpoint, by: provider, fields: [url]}
    - {key: public_address, by: provider, unused: true}
  # Loki writes its cluster name to public_address even behind an ingress.
  source: canonical/loki-k8s-operator:lib/charms/loki_k8s/v1/loki_push_api.py

lxd-https:
  secrets: never
  dials: requirer
  addresses:
    - {key: addresses, by: provider}
  source: canonical/charm-lxd:src/charm.py

lxd-metrics:
  secrets: never
  dials: requirer
  uncertain: [addresses]
  source: canonical/charm-lxd:src/charm.py

matrix_auth:
  secrets: always
  owners: [provider]
  dials: both
  exposure: option
  advice: Set the option public_baseurl on Synapse.
  addresses:
    - {key: homeserver, by: provider}
  uncertain: [dials]
  # With version 0 of the library the requirer shares a secret too.
  source: canonical/synapse-operator:lib/charms/synapse/v1/matrix_auth.py

memcache:
  secrets: never
  dials: requirer
  uncertain: [addresses]
  source: openstack/charm-nova-cloud-controller:hooks/nova_cc_hooks.py

microceph-remote:
  secrets: never
  dials: both
  uncertain: [dials]
  # Each side writes a token to relation data, and no address.
  source: canonical/charm-microceph:src/microceph_remote.py

microk8s-info:
  secrets: never
  dials: requirer
  addresses:
    - {key: join_url, by: provider}
    - {key: hostname, by: requirer, unused: true}
  source: canonical/charm-microk8s:src/charm.py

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
    - {key: address, by: requirer}
  uncertain: [secrets, exposure]
  source: canonical/charmlibs:interfaces/mimir_cluster

mongodb_client:
  secrets: always
  owners: [provider]
  on-request: true
  dials: requirer
  exposure: option
  advice: Set the option expose-external on mongos-k8s, and offer that rather than the database itself.
  addresses:
    - {key: endpoints, by: provider}
  uncertain: [exposure]
  source: canonical/charmlibs:interfaces/mongodb_client

mongos_client:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: option
  advice: Set the option expose-external on mongos-k8s.
  addresses:
    - {key: endpoints, by: provider}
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
    - {key: host, by: provider}
  source: canonical/mysql-operator:src/relations/mysql.py

mysql-router:
  secrets: never
  dials: requirer
  addresses:
    - {key: db_host, by: provider}
  uncertain: [addresses]
  source: openstack/charm-mysql-innodb-cluster:src

mysql-shared:
  secrets: never
  dials: requirer
  addresses:
    - {key: db_host, by: provider}
  source: canonical/mysql-operator:src/relations/shared_db.py

mysql_async:
  secrets: always
  owners: [provider]
  dials: both
  exposure: none
  advice: Make each cluster's names resolve and route in the other.
  addresses:
    - {key: endpoint, by: requirer}
  uncertain: [exposure]
  source: canonical/mysql-operator:lib/charms/mysql/v0/async_replication.py

mysql_client:
  secrets: always
  owners: [provider]
  on-request: true
  dials: requirer
  exposure: option
  advice: Set the option expose-external on mysql-router-k8s, and offer that rather than the database itself.
  addresses:
    - {key: endpoints, by: provider}
    - {key: read-only-endpoints, by: provider}
  source: canonical/charmlibs:interfaces/mysql_client

nats:
  secrets: sometimes
  owners: [provider]
  may-go-unread: true
  dials: requirer
  addresses:
    - {key: url, by: provider}
  # The secret only repeats the URL that is in the relation's data.
  source: canonical/nats-operator:src/relations/natsclient_provider.py

neutron-api:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: neutron-url, by: provider}
  uncertain: [exposure]
  source: openstack/charm-neutron-api:hooks/neutron_api_hooks.py

neutron-load-balancer:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: openstack/charm-neutron-api:hooks/neutron_api_hooks.py

neutron-plugin-api:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: openstack/charm-neutron-api:hooks/neutron_api_hooks.py

nfs_share:
  secrets: never
  dials: requirer
  addresses:
    - {key: endpoint, by: provider}
  # The provider may only stand for a server that runs elsewhere.
  source: canonical/charm-relation-interfaces:interfaces/nfs_share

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
    - {key: spice-proxy-url, by: provider, unused: true}
  # The link is for a browser.
  source: gabriel-samfira/sunbeam-charms:charms/nova-k8s/lib/charms/nova_k8s/v0/nova_service.py

nova-cell:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: openstack/charm-nova-cloud-controller:hooks/nova_cc_hooks.py

nova-compute:
  secrets: never
  dials: nobody
  uncertain: [dials]
  # The services talk through the message queue.
  source: openstack/charm-nova-cloud-controller:hooks/nova_cc_hooks.py

nrpe:
  secrets: never
  dials: requirer
  uncertain: [secrets, addresses]
  source: canonical/charm-nrpe

oathkeeper_info:
  secrets: never
  dials: nobody
  one-cluster: true
  uncertain: [dials]
  # It gives the name and namespace of a ConfigMap.
  source: canonical/oathkeeper-operator:lib/charms/oathkeeper/v0/oathkeeper_info.py

oauth:
  secrets: sometimes
  owners: [provider]
  may-go-unread: true
  dials: requirer
  exposure: ingress
  addresses:
    - {key: issuer_url, by: provider}
    - {key: authorization_endpoint, by: provider}
    - {key: token_endpoint, by: provider}
    - {key: jwks_endpoint, by: provider}
  # A requirer that only verifies tokens, as Kafka does, never reads the client secret.
  source: canonical/charmlibs:interfaces/oauth

object-storage:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: data, by: provider, fields: [service], unused: true}
  # The requirer builds the host from service and namespace, so the short name alone is no fault.
  source: canonical/minio-operator:src/charm.py

oidc-client:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: canonical/dex-auth-operator:src/charm.py

opencti_connector:
  secrets: always
  owners: [requirer]
  dials: provider
  addresses:
    - {key: opencti_url, by: requirer}
  # The token belongs to the requirer, which is therefore the side to offer.
  source: canonical/charmlibs:interfaces/opencti_connector

openfga:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: http_api_url, by: provider}
    - {key: grpc_api_url, by: provider}
  source: canonical/charmlibs:interfaces/openfga

opensearch_client:
  secrets: always
  owners: [provider]
  on-request: true
  dials: requirer
  addresses:
    - {key: endpoints, by: provider}
  source: canonical/charmlibs:interfaces/opensearch_client

openstack-integration:
  secrets: never
  dials: third-party
  uncertain: [secrets, dials]
  source: charmed-kubernetes/charm-kubernetes-control-plane

otlp:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: endpoints, by: provider, fields: [endpoint]}
  source: canonical/charmlibs:interfaces/otlp

ovsdb:
  secrets: never
  dials: requirer
  addresses:
    - {key: bound-address, by: provider}
  uncertain: [secrets, addresses]
  source: canonical/charm-lxd:bundles/cmrs/README.md

ovsdb-cms:
  secrets: never
  dials: requirer
  exposure: load-balancer
  addresses:
    - {key: loadbalancer-address, by: provider}
    - {key: ingress-bound-address, by: provider}
    - {key: bound-hostname, by: provider}
    - {key: bound-address, by: provider}
  first-key: true
  # The provider writes inside and outside addresses together, and the requirer picks.
  source: gabriel-samfira/sunbeam-charms:charms/ovn-central-k8s/lib/charms/ovn_central_k8s/v0/ovsdb.py

parca_scrape:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: scrape_jobs, by: provider, fields: [targets]}
    - {key: parca_scrape_unit_address, by: provider}
  source: canonical/parca-k8s-operator:lib/charms/parca_k8s/v0/parca_scrape.py

parca_store:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: remote-store-address, by: provider}
  source: canonical/parca-k8s-operator:lib/charms/parca_k8s/v0/parca_store.py

peer_cluster:
  secrets: sometimes
  owners: [provider, requirer]
  dials: both
  addresses:
    - {key: bootstrap-controller, by: provider}
    - {key: bootstrap-controller, by: requirer}
    - {key: broker-uris, by: provider}
    - {key: broker-uris, by: requirer}
  uncertain: [secrets, addresses]
  # The name has one meaning for Kafka and another for OpenSearch.
  source: canonical/kafka-operator:common/single_kernel_kafka

pgsql:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: host, by: provider}
    - {key: master, by: provider}
  source: canonical/postgresql-k8s-operator:src/relations/db.py

placement:
  secrets: never
  dials: nobody
  uncertain: [dials]
  # The services find each other through Keystone.
  source: openstack/charm-nova-cloud-controller:hooks/nova_cc_hooks.py

postgresql_async:
  secrets: always
  owners: [provider]
  dials: both
  exposure: none
  advice: Route each cluster's pod addresses to the other.
  addresses:
    - {key: primary-cluster-data, by: provider, fields: [endpoint]}
    - {key: unit-address, by: provider}
    - {key: unit-address, by: requirer}
  # The primary owns the secret, and is the provider when replication starts.
  source: canonical/postgresql-k8s-operator:src/relations/async_replication.py

postgresql_client:
  secrets: always
  owners: [provider]
  on-request: true
  dials: requirer
  exposure: option
  advice: Set the option expose-external on pgbouncer-k8s, and offer that rather than the database itself.
  addresses:
    - {key: endpoints, by: provider}
    - {key: read-only-endpoints, by: provider}
    - {key: uris, by: provider}
  # Where secrets are in use, uris is in the secret.
  source: canonical/charmlibs:interfaces/postgresql_client

profiling:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: otlp_grpc_endpoint_url, by: provider}
  source: canonical/charmlibs:interfaces/profiling

prometheus-manual:
  secrets: never
  dials: requirer
  uncertain: [addresses]
  source: canonical/charm-lxd:src/charm.py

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
    - {key: ingress_url, by: provider}
    - {key: direct_url, by: provider}
  first-key: true
  uncertain: [addresses]
  # direct_url is a cluster address even behind an ingress.
  source: canonical/prometheus-k8s-operator:lib/charms/mimir_coordinator_k8s/v0/prometheus_api.py

prometheus_remote_write:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: remote_write, by: provider, fields: [url]}
  source: canonical/charmlibs:interfaces/prometheus_remote_write

prometheus_scrape:
  secrets: never
  dials: requirer
  exposure: none
  advice: Scrape it with an agent in its own model, and have that push over prometheus_remote_write.
  addresses:
    - {key: scrape_jobs, by: provider, fields: [targets]}
    - {key: prometheus_scrape_unit_address, by: provider}
  # Targets are pod addresses even behind an ingress.
  source: canonical/charmlibs:interfaces/prometheus_scrape

pushgateway:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: push-endpoint, by: provider, fields: [url]}
  source: canonical/prometheus-pushgateway-k8s-operator:lib/charms/prometheus_pushgateway_k8s/v0/pushgateway.py

pyroscope_cluster:
  secrets: sometimes
  owners: [provider]
  dials: both
  exposure: none
  addresses:
    - {key: address, by: requirer}
  uncertain: [secrets, dials, exposure]
  # The secret holds a TLS key, so there is none without TLS.
  source: canonical/charm-relation-interfaces:interfaces/pyroscope_cluster

quantum:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: openstack/charm-nova-cloud-controller:hooks/nova_cc_hooks.py

rabbitmq:
  secrets: never
  dials: requirer
  exposure: load-balancer
  addresses:
    - {key: hostname, by: provider}
  # The requirer has to ask for the outside address.
  source: canonical/charm-rabbitmq-k8s:src/charm.py

radosgw-multisite:
  secrets: never
  dials: both
  addresses:
    - {key: url, by: provider}
  uncertain: [dials]
  source: canonical/ceph-charms:ceph-radosgw/hooks/hooks.py

radosgw-user:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: canonical/ceph-charms:ceph-dashboard/src/interface_radosgw_user.py

ranger_client:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: policy_manager_url, by: provider}
  source: canonical/ranger-k8s-operator:src/relations/provider.py

redis:
  secrets: never
  dials: requirer
  exposure: none
  addresses:
    - {key: hostname, by: provider}
  source: canonical/redis-k8s-operator:lib/charms/redis_k8s/v0/redis.py

register-application:
  secrets: never
  dials: nobody
  uncertain: [dials]
  # The link is for a browser.
  source: canonical/landscape-charm:src/charm.py

rest:
  secrets: never
  dials: requirer
  addresses:
    - {key: private_address, by: provider}
  source: canonical/ams-operator:src/charm.py

role-assignment:
  secrets: never
  dials: nobody
  source: canonical/microovn-operator:lib/charms/role_distributor/v0/role_assignment.py

s3:
  secrets: sometimes
  owners: [provider]
  dials: third-party
  addresses:
    - {key: endpoint, by: provider, unused: true}
  # Only version 1 passes a secret. The store is usually elsewhere, though ceph-radosgw is its own.
  source: canonical/charmlibs:interfaces/s3

sackd:
  secrets: always
  owners: [requirer]
  dials: provider
  addresses:
    - {key: controllers, by: requirer}
  uncertain: [dials]
  # The key belongs to slurmctld, which is the requirer and so the side to offer.
  source: charmed-hpc/slurm-charms:charms/slurmctld/src/charm.py

saml:
  secrets: never
  dials: third-party
  addresses:
    - {key: metadata_url, by: provider, unused: true}
  source: canonical/charmlibs:interfaces/saml

sdcore_config:
  secrets: never
  dials: requirer
  addresses:
    - {key: webui_url, by: provider}
  uncertain: [dials]
  source: canonical/charm-relation-interfaces:interfaces/sdcore_config

sdcore_management:
  secrets: never
  dials: requirer
  addresses:
    - {key: management_url, by: provider}
  uncertain: [dials]
  source: canonical/charm-relation-interfaces:interfaces/sdcore_management

service-ready:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: gabriel-samfira/sunbeam-charms:charms/masakari-k8s

service_mesh:
  secrets: never
  dials: nobody
  one-cluster: true
  source: canonical/charmlibs:interfaces/service_mesh

serving-local-gateway:
  secrets: never
  dials: nobody
  one-cluster: true
  uncertain: [secrets, dials, one-cluster]
  source: canonical/kserve-operators

shards:
  secrets: sometimes
  owners: [provider]
  dials: both
  exposure: none
  addresses:
    - {key: host, by: provider}
    - {key: host, by: requirer}
  uncertain: [secrets]
  source: canonical/mongodb-operator:lib/charms/mongodb/v1/shards_interface.py

site_manager_enroll:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  uncertain: [exposure]
  # Only the token is passed, and no address.
  source: canonical/maas-site-manager-k8s-operator:lib/charms/maas_site_manager_k8s/v1/enrol.py

sloth:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: canonical/charmlibs:interfaces/sloth

slurm-oci-runtime:
  secrets: never
  dials: nobody
  source: charmed-hpc/slurm-charms:pkg/slurm-oci-runtime-interface

slurmd:
  secrets: always
  owners: [requirer]
  dials: both
  addresses:
    - {key: controllers, by: requirer}
  uncertain: [dials]
  # The key belongs to slurmctld, which is the requirer and so the side to offer.
  source: charmed-hpc/slurm-charms:charms/slurmctld/src/charm.py

slurmdbd:
  secrets: always
  owners: [requirer]
  dials: both
  uncertain: [dials, addresses]
  # The key belongs to slurmctld, which is the requirer and so the side to offer.
  source: charmed-hpc/slurm-charms:charms/slurmctld/src/charm.py

slurmrestd:
  secrets: always
  owners: [requirer]
  dials: provider
  uncertain: [dials, addresses]
  # The key belongs to slurmctld, which is the requirer and so the side to offer.
  source: charmed-hpc/slurm-charms:charms/slurmctld/src/charm.py

smtp:
  secrets: sometimes
  owners: [provider]
  dials: third-party
  addresses:
    - {key: host, by: provider, unused: true}
  # An integrator passes the password in a secret, except on its legacy endpoint.
  source: canonical/smtp-integrator-operator:src/charm.py

spark_service_account:
  secrets: always
  owners: [provider]
  dials: nobody
  one-cluster: true
  source: canonical/charmlibs:interfaces/spark_service_account

spoe-auth:
  secrets: never
  dials: requirer
  addresses:
    - {key: address, by: provider}
  source: canonical/haproxy-operator:haproxy-operator/lib/charms/haproxy/v0/spoe_auth.py

swift:
  secrets: never
  dials: both
  addresses:
    - {key: private-address, by: provider}
    - {key: rings_url, by: requirer}
  source: openstack/charm-swift-proxy:hooks/swift_hooks.py

swift-global-cluster:
  secrets: never
  dials: requirer
  addresses:
    - {key: rings_url, by: provider}
  source: openstack/charm-swift-proxy:hooks/swift_hooks.py

swift-proxy:
  secrets: never
  dials: requirer
  addresses:
    - {key: swift-url, by: provider}
  uncertain: [dials]
  source: canonical/ceph-charms:ceph-radosgw/hooks/hooks.py

tempo_api:
  secrets: never
  dials: requirer
  exposure: ingress
  addresses:
    - {key: http, by: provider, fields: [ingress_url]}
    - {key: http, by: provider, fields: [direct_url]}
  first-key: true
  uncertain: [addresses]
  source: canonical/tempo-operators:coordinator/lib/charms/tempo_coordinator_k8s/v0/tempo_api.py

tempo_cluster:
  secrets: sometimes
  owners: [provider]
  dials: both
  exposure: none
  addresses:
    - {key: address, by: requirer}
  uncertain: [exposure]
  # The secret holds a TLS key, so there is none without TLS.
  source: canonical/charmlibs:interfaces/tempo_cluster

temporal:
  secrets: never
  dials: nobody
  uncertain: [dials]
  source: canonical/temporal-k8s-operator:src/relations/admin.py

temporal-host-info:
  secrets: never
  dials: requirer
  exposure: option
  advice: Set the option external-hostname on the Temporal charm.
  addresses:
    - {key: host, by: provider}
  uncertain: [exposure]
  source: canonical/temporal-k8s-operator:lib/charms/temporal_k8s/v0/temporal_host_info.py

temporal-worker-info:
  secrets: never
  dials: nobody
  source: canonical/maas-site-manager-k8s-operator:lib/charms/temporal_worker_k8s/v0

tenant_service_info:
  secrets: never
  dials: requirer
  addresses:
    - {key: service_url, by: provider}
  source: canonical/hook-service-operator:lib/charms/tenant_service/v0/tenant_service_info.py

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
    - {key: receivers, by: provider, fields: [url]}
  source: canonical/charmlibs:interfaces/tracing

traefik_route:
  secrets: never
  dials: provider
  ingress: true
  exposure: none
  addresses:
    - {key: config, by: requirer, fields: [url, address]}
    - {key: external_host, by: provider, unused: true}
  source: canonical/traefik-k8s-operator:lib/charms/traefik_k8s/v0/traefik_route.py

trino_catalog:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: trino_url, by: provider}
  source: canonical/trino-k8s-operator:src/relations/trino_catalog.py

trino_client:
  secrets: always
  owners: [provider]
  dials: both
  exposure: none
  addresses:
    - {key: discovery-uri, by: provider}
  uncertain: [dials, exposure]
  source: canonical/trino-k8s-operator:src/relations/trino_coordinator.py

valkey_client:
  secrets: always
  owners: [provider]
  on-request: true
  dials: requirer
  addresses:
    - {key: endpoints, by: provider}
  source: canonical/charmlibs:interfaces/valkey_client

vault-autounseal:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: address, by: provider}
  uncertain: [exposure]
  source: canonical/charmlibs:interfaces/vault-autounseal

vault-kv:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: vault_url, by: provider}
  # The Ceph and OpenStack charms use an older form with no secret. Vault admits only the egress subnets.
  source: canonical/charmlibs:interfaces/vault-kv

velero_backup_config:
  secrets: never
  dials: nobody
  one-cluster: true
  source: canonical/charmlibs:interfaces/velero_backup_config

wazuh_api_client:
  secrets: always
  owners: [provider]
  dials: requirer
  exposure: ingress
  addresses:
    - {key: endpoint, by: provider}
  source: canonical/charmlibs:interfaces/wazuh_api_client

websso-trusted-dashboard:
  secrets: never
  dials: nobody
  # The link is for a browser.
  source: openstack/charm-keystone:hooks/keystone_hooks.py

worker-cluster:
  secrets: never
  dials: nobody
  uncertain: [dials]
  # The provider only passes tokens between the units of the requirer.
  source: canonical/microovn-operator:lib/charms/microcluster_token_distributor/v0/token_distributor.py

zookeeper:
  secrets: sometimes
  owners: [provider]
  dials: requirer
  exposure: option
  advice: Set the option expose-external on the ZooKeeper charm.
  addresses:
    - {key: endpoints, by: provider}
    - {key: uris, by: provider}
  uncertain: [exposure]
  # Older charms put the password in relation data.
  source: canonical/charmlibs:interfaces/zookeeper
