# Cross-model relations of real charms. Model-labelled: a language model read each source, a repository on GitHub, and
# chose the estate where that names none. None was run on a real controller. One with expect should draw that check's
# finding, going by the charms' libraries.
topologies:
  k8s-on-lxd:
    controllers:
      k8s: {cloud: k8s, service-type: loadbalancer}
      lxd: {cloud: lxd}
    k8s: {controller: k8s}
    machine: {controller: lxd}
  lxd-with-k8s:
    controllers:
      lxd: {cloud: lxd}
    k8s: {controller: lxd, cloud: k8s}
    machine: {controller: lxd}
  one-cluster:
    controllers:
      microk8s: {cloud: microk8s}
    k8s: {controller: microk8s}
  one-host:
    controllers:
      microk8s: {cloud: microk8s, cluster-ip: {laptop: answers, near: [lxd]}}
      lxd: {cloud: lxd}
    k8s: {controller: microk8s}
    machine: {controller: lxd}
  one-lxd:
    controllers:
      lxd: {cloud: lxd}
    machine: {controller: lxd}
  one-maas:
    controllers:
      maas: {cloud: maas}
    machine: {controller: maas}
  sunbeam:
    controllers:
      sunbeam: {cloud: k8s, service-type: loadbalancer}
    k8s: {controller: sunbeam, secret-backend: internal}
    machine: {controller: sunbeam, cloud: manual, secret-backend: internal}
  sunbeam-regions:
    controllers:
      one: {cloud: k8s, service-type: loadbalancer, cluster: one}
      two: {cloud: k8s, service-type: loadbalancer, cluster: two}
    offer: {controller: one, secret-backend: internal}
    consumer: {controller: two, secret-backend: internal}
  two-clusters:
    controllers:
      cos: {cloud: k8s, service-type: loadbalancer, cluster: one}
      apps: {cloud: k8s, service-type: loadbalancer, cluster: two}
    offer: {controller: cos}
    consumer: {controller: apps}
  two-controllers:
    controllers:
      k8s: {cloud: k8s, service-type: loadbalancer}
      maas: {cloud: maas}
    k8s: {controller: k8s}
    machine: {controller: maas}
pairings:
  - id: iam-route
    topology: one-cluster
    source: canonical/iam-bundle-integration
    offer: {charm: traefik-k8s, endpoint: traefik-route, runs-on: k8s}
    consumer: {charm: hydra, endpoint: public-route, runs-on: k8s}
  - id: iam-openfga
    topology: one-cluster
    source: canonical/iam-bundle-integration
    offer: {charm: openfga-k8s, endpoint: openfga, runs-on: k8s}
    consumer: {charm: hook-service, endpoint: openfga, runs-on: k8s}
  - id: iam-kratos-info
    topology: one-cluster
    source: canonical/iam-bundle-integration
    offer: {charm: kratos, endpoint: kratos-info, runs-on: k8s}
    consumer: {charm: identity-platform-admin-ui, endpoint: kratos-info, runs-on: k8s}
  - id: forward-auth
    topology: one-cluster
    source: canonical/iam-bundle-integration
    offer: {charm: traefik-k8s, endpoint: experimental-forward-auth, runs-on: k8s}
    consumer: {charm: oauth2-proxy-k8s, endpoint: forward-auth, runs-on: k8s}
  - id: glauth-postgresql
    topology: one-cluster
    source: canonical/postgresql-k8s-operator:docs/how-to/enable-ldap.md
    offer: {charm: glauth-k8s, endpoint: ldap, runs-on: k8s}
    consumer: {charm: postgresql-k8s, endpoint: ldap, runs-on: k8s}
  - id: tempo-pgbouncer
    topology: two-clusters
    source: canonical/pgbouncer-k8s-operator:docs/how-to/h-enable-tracing.md
    offer: {charm: tempo-coordinator-k8s, endpoint: tracing, runs-on: k8s, ingress: ingress}
    consumer: {charm: pgbouncer-k8s, endpoint: tracing, runs-on: k8s}
  - id: cos-proxy-scrape
    topology: two-controllers
    source: canonical/cos-proxy-operator:README.md
    offer: {charm: prometheus-k8s, endpoint: metrics-endpoint, runs-on: k8s}
    consumer: {charm: cos-proxy, endpoint: downstream-prometheus-scrape, runs-on: machine}
  - id: region-identity
    topology: sunbeam-regions
    source: canonical/sunbeam-terraform
    offer: {charm: keystone-k8s, endpoint: identity-service, runs-on: k8s, ingress: ingress-internal}
    consumer: {charm: glance-k8s, endpoint: identity-service, runs-on: k8s}
  - id: region-identity-ops
    topology: sunbeam-regions
    source: canonical/sunbeam-terraform
    offer: {charm: keystone-k8s, endpoint: identity-ops, runs-on: k8s, ingress: ingress-internal}
    consumer: {charm: tempest-k8s, endpoint: identity-ops, runs-on: k8s}
  - id: sunbeam-microceph
    topology: sunbeam
    source: canonical/sunbeam-terraform
    offer: {charm: microceph, endpoint: ceph, runs-on: machine}
    consumer: {charm: glance-k8s, endpoint: ceph, runs-on: k8s}
  - id: sunbeam-rgw-route
    topology: sunbeam
    source: canonical/sunbeam-terraform
    offer: {charm: traefik-k8s, endpoint: traefik-route, runs-on: k8s}
    consumer: {charm: microceph, endpoint: traefik-route-rgw, runs-on: machine}
  - id: sunbeam-consul
    topology: sunbeam
    source: canonical/sunbeam-terraform
    offer: {charm: consul-k8s, endpoint: consul-cluster, runs-on: k8s}
    consumer: {charm: consul-client, endpoint: consul-cluster, runs-on: machine}
  - id: microovn-relay
    topology: one-host
    source: canonical/microovn-operator:tests/integration/test_charm.py
    offer: {charm: ovn-relay-k8s, endpoint: ovsdb-cms-relay, runs-on: k8s}
    consumer: {charm: microovn, endpoint: ovsdb-external, runs-on: machine}
  - id: ceph-osd-offered
    topology: one-maas
    source: canonical/charm-lxd:bundles/cmrs/README.md
    offer: {charm: ceph-osd, endpoint: mon, runs-on: machine}
    consumer: {charm: ceph-mon, endpoint: osd, runs-on: machine}
  - id: coredns
    topology: k8s-on-lxd
    source: canonical/charm-microk8s:tests/integration/test_coredns.py
    offer: {charm: coredns, endpoint: dns-provider, runs-on: k8s}
    consumer: {charm: microk8s, endpoint: dns, runs-on: machine}
  - id: juju-dashboard
    topology: one-lxd
    source: juju/juju-controller:README.md
    offer: {charm: juju-dashboard, endpoint: controller, runs-on: machine}
    consumer: {charm: juju-controller, endpoint: dashboard, runs-on: machine}
  - id: kubeflow-opensearch
    topology: one-host
    source: canonical/data-kubeflow-integrator:tests/integration/test_opensearch.py
    offer: {charm: opensearch, endpoint: opensearch-client, runs-on: machine}
    consumer: {charm: data-kubeflow-integrator, endpoint: opensearch, runs-on: k8s}
  - id: wazuh-opencti
    topology: one-cluster
    source: canonical/wazuh-server-operator:docs/how-to/integrate-with-opencti.md
    offer: {charm: opencti, endpoint: opencti-connector, runs-on: k8s}
    consumer: {charm: wazuh-server, endpoint: opencti-connector, runs-on: k8s}
  - id: haproxy-configurator
    topology: one-host
    source: canonical/ingress-configurator-operator:tests/integration/conftest.py
    offer: {charm: haproxy, endpoint: haproxy-route, runs-on: machine}
    consumer: {charm: ingress-configurator, endpoint: haproxy-route, runs-on: k8s}
  - id: squid
    topology: lxd-with-k8s
    source: canonical/http-proxy-operators
    offer: {charm: squid-forward-proxy, endpoint: http-proxy, runs-on: machine}
    consumer: {charm: http-proxy-configurator, endpoint: http-proxy, runs-on: k8s}
  - id: anbox-ams
    topology: one-lxd
    source: canonical/anbox-cloud-terraform
    offer: {charm: ams, endpoint: rest-api, runs-on: machine}
    consumer: {charm: anbox-cloud-dashboard, endpoint: ams, runs-on: machine}
  - id: classic-vault-offered-requirer
    topology: one-maas
    source: openstack/charm-vault
    offer: {charm: ceph-osd, endpoint: secrets-storage, runs-on: machine}
    consumer: {charm: vault, endpoint: secrets, runs-on: machine}
  - id: kubeflow-manifests
    topology: one-cluster
    source: canonical/resource-dispatcher:lib/charms/resource_dispatcher/v0/kubernetes_manifests.py
    offer: {charm: resource-dispatcher, endpoint: secrets, runs-on: k8s}
    consumer: {charm: data-kubeflow-integrator, endpoint: secrets, runs-on: k8s}
    expect: secret-direction
  - id: sackd-offered
    topology: one-lxd
    source: charmed-hpc/slurm-charms
    offer: {charm: sackd, endpoint: slurmctld, runs-on: machine}
    consumer: {charm: slurmctld, endpoint: sackd, runs-on: machine}
    expect: secret-direction
  - id: authentik-worker-offered
    topology: one-cluster
    source: canonical/authentik-server-operator
    offer: {charm: authentik-worker, endpoint: authentik-cluster, runs-on: k8s}
    consumer: {charm: authentik-server, endpoint: authentik-cluster, runs-on: k8s}
    expect: secret-direction
  - id: minio-far
    topology: two-clusters
    source: canonical/minio-operator
    offer: {charm: minio, endpoint: object-storage, runs-on: k8s}
    consumer: {charm: mlflow-server, endpoint: object-storage, runs-on: k8s}
    expect: workload-address
  - id: sdcore-config
    topology: one-cluster
    source: canonical/sdcore-nms-k8s-operator:src/charm.py
    offer: {charm: sdcore-nms-k8s, endpoint: sdcore_config, runs-on: k8s}
    consumer: {charm: sdcore-amf-k8s, endpoint: sdcore_config, runs-on: k8s}
    expect: workload-address
  - id: authentik-info-far
    topology: two-clusters
    source: canonical/authentik-server-operator:src/charm.py
    offer: {charm: authentik-server, endpoint: authentik-server-info, runs-on: k8s, ingress: traefik-route}
    consumer: {charm: authentik-ldap-outpost, endpoint: authentik-server-info, runs-on: k8s}
    expect: workload-address
