# The endpoints that pairings.yaml uses, as each charm's metadata declares them. Those of anbox-cloud-dashboard,
# authentik-ldap-outpost, authentik-worker and sdcore-amf-k8s are inferred from the other end.
charms:
  ams:
    provides: {rest-api: rest}
  anbox-cloud-dashboard:
    requires: {ams: rest}
  authentik-ldap-outpost:
    requires: {authentik-server-info: authentik_server_info}
  authentik-server:
    provides: {authentik-cluster: authentik_cluster, authentik-server-info: authentik_server_info}
    requires: {traefik-route: {interface: traefik_route, limit: 1}}
  authentik-worker:
    requires: {authentik-cluster: authentik_cluster}
  ceph-mon:
    provides: {osd: ceph-osd}
  ceph-osd:
    requires: {mon: ceph-osd, secrets-storage: vault-kv}
  consul-client:
    subordinate: true
    requires: {consul-cluster: consul-cluster, general-info: {interface: juju-info, scope: container}}
  consul-k8s:
    provides: {consul-cluster: consul-cluster}
  coredns:
    provides: {dns-provider: kube-dns}
  cos-proxy:
    provides: {downstream-prometheus-scrape: prometheus_scrape}
  data-kubeflow-integrator:
    requires: {opensearch: {interface: opensearch_client, limit: 1}, secrets: kubernetes_manifest}
  glance-k8s:
    requires: {identity-service: {interface: keystone, limit: 1}, ceph: ceph-client}
  glauth-k8s:
    provides: {ldap: ldap}
  haproxy:
    provides: {haproxy-route: haproxy-route}
  hook-service:
    requires: {openfga: {interface: openfga, limit: 1}}
  http-proxy-configurator:
    requires: {http-proxy: {interface: http_proxy, limit: 1}}
  hydra:
    requires: {public-route: traefik_route}
  identity-platform-admin-ui:
    requires: {kratos-info: {interface: kratos_info, limit: 1}}
  ingress-configurator:
    requires: {haproxy-route: {interface: haproxy-route, limit: 1}}
  juju-controller:
    provides: {dashboard: juju-dashboard}
  juju-dashboard:
    requires: {controller: juju-dashboard}
  keystone-k8s:
    provides: {identity-service: keystone, identity-ops: keystone-resources}
    requires: {ingress-internal: {interface: ingress, limit: 1}}
  kratos:
    provides: {kratos-info: kratos_info}
  microceph:
    provides: {ceph: ceph-client}
    requires: {traefik-route-rgw: traefik_route}
  microk8s:
    requires: {dns: {interface: kube-dns, limit: 1}}
  microovn:
    requires: {ovsdb-external: ovsdb-cms}
  minio:
    provides: {object-storage: object-storage}
  mlflow-server:
    requires: {object-storage: object-storage}
  oauth2-proxy-k8s:
    provides: {forward-auth: forward_auth}
  opencti:
    requires: {opencti-connector: opencti_connector}
  openfga-k8s:
    provides: {openfga: openfga}
  opensearch:
    provides: {opensearch-client: opensearch_client}
  ovn-relay-k8s:
    provides: {ovsdb-cms-relay: ovsdb-cms}
  pgbouncer-k8s:
    requires: {tracing: {interface: tracing, limit: 1}}
  postgresql-k8s:
    requires: {ldap: {interface: ldap, limit: 1}}
  prometheus-k8s:
    requires: {metrics-endpoint: prometheus_scrape}
  resource-dispatcher:
    provides: {secrets: kubernetes_manifest}
  sackd:
    provides: {slurmctld: {interface: sackd, limit: 1}}
  sdcore-amf-k8s:
    requires: {sdcore_config: sdcore_config}
  sdcore-nms-k8s:
    provides: {sdcore_config: sdcore_config}
  slurmctld:
    requires: {sackd: sackd}
  squid-forward-proxy:
    provides: {http-proxy: http_proxy}
  tempest-k8s:
    requires: {identity-ops: keystone-resources}
  tempo-coordinator-k8s:
    provides: {tracing: tracing}
    requires: {ingress: traefik_route}
  traefik-k8s:
    provides: {ingress: ingress, traefik-route: traefik_route}
    requires: {experimental-forward-auth: {interface: forward_auth, limit: 1}}
  vault:
    provides: {secrets: vault-kv}
  wazuh-server:
    provides: {opencti-connector: {interface: opencti_connector, limit: 1}}
