# What xrel-sandbox simulates when it is given no scenario.
current: lxd:bench
delays: {saas: 400ms, join: 400ms, register: 600ms, hook: 250ms, remove: 400ms, action: 300ms}
controllers:
  # Only its own cluster can reach it, although it answers on the laptop.
  microk8s:
    cloud: microk8s
    cluster-ip: {laptop: answers}
    users: {bob: login}
    models:
      db:
        applications: {postgresql-k8s: }

  maas:
    cloud: maas
    users: {bob: login}
    models:
      db:
        applications: {postgresql: }
      web:
        applications: {backend: , ledger-db: }
        offers:
          backend: backend:website,admin
          ledger: ledger-db:database

  lxd:
    models:
      bench:
        applications: {sysbench: }
      shop:
        applications:
          frontend:
          till:
          console: {fail-hook: admin-relation-changed}
        saas:
          backend: maas:web.backend
          ledger: maas:web.ledger
        relations:
          - frontend:backend backend
          - {between: "till:db ledger", state: suspended, message: audit in progress}
          - console:admin backend
