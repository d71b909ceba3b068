# A version 1 manifest with the keys for fleets. Every later release must read it as it stands.
version: 1
offers:
  - url: cos:cos.prometheus:receive-remote-write
    grant: {ops: consume}
    exclusive: [consumers, grants]
    consumers:
      - east:*.grafana-agent
      - application: "*:prod-*.*"
        charm: grafana-agent
        except: ["west:prod-old.*", east:ann/prod-a.canary]
        allow-empty: true
        saas: metrics
      - west:shop.grafana-agent
  - url: cos:cos.retired
    exclusive: [consumers, grants]
    grant: {}
    consumers: []
