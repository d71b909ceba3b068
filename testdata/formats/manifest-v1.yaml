# Frozen: every later release must read this file as it does today.
# Do not edit it. A new format gets a new file.
version: 1
offers:
  - url: microk8s:admin/db.postgresql
    application: postgresql-k8s
    endpoints: [database, metrics-endpoint]
    grant: {ann@example.test: admin, bob: consume, everyone@external: read}
    ignore: [manifest-drift]
    consumers:
      - lxd:admin/bench.sysbench
      - application: maas:ops/shop.till:db
        endpoint: database
        saas: ledger
        via: [198.51.100.0/24, "2001:db8::/32"]
        consume-as: bob
        ignore: [workload-address]
  - url: maas:cos.prometheus:receive-remote-write
    consumers: lxd:bench.grafana-agent
  - url: maas:cos.loki
