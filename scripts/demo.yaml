# The controllers of "make demo".
current: lxd:bench
delays: {saas: 400ms, join: 400ms, register: 600ms, hook: 250ms, remove: 400ms, action: 300ms}
controllers:
  # Only its own cluster can reach it, although it answers on the laptop.
  microk8s:
    cloud: microk8s
    cluster-ip: {laptop: answers}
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
        applications: {backend: }
        offers:
          backend: backend:website

  lxd:
    models:
      bench:
        applications: {sysbench: }
      # bob consumed this offer and has since lost his grant. Juju notices only at the next renewal.
      shop:
        applications: {frontend: }
        saas:
          backend: {offer: "maas:web.backend", user: bob, state: renewed}
        relations: ["frontend:backend backend"]
