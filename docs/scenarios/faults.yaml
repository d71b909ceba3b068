# Three faults: a suspended relation, a SAAS whose offer was made anew, and a failed hook.
current: west:shop
controllers:
  east:
    cloud: maas
    models:
      web:
        applications: {backend: , ledger-db: }
        offers:
          backend: backend:website,admin
          ledger: ledger-db:database
  west:
    cloud: maas
    models:
      blog:
        applications: {frontend: }
        saas:
          backend: {offer: "east:web.backend", state: terminated}
      shop:
        applications:
          till:
          console: {fail-hook: admin-relation-changed}
        saas:
          backend: east:web.backend
          ledger: east:web.ledger
        relations:
          - {between: "till:db ledger", state: suspended, message: audit in progress}
          - console:admin backend
