# A controller with three related models, a new one for them, and a consumer elsewhere.
current: east:db
controllers:
  east:
    version: 3.4.6
    cloud: maas
    users: {bob: login}
    models:
      db:
        applications: {postgresql: }
        offers:
          postgresql: {endpoints: [database], grant: {bob: consume}}
      api:
        applications: {backend: , till: }
        offers: {backend: "backend:website"}
        saas: {postgresql: "east:db.postgresql"}
        relations: ["till:db postgresql"]
      web:
        applications: {frontend: }
        saas: {backend: "east:api.backend"}
        relations: [frontend backend]
  east2:
    version: 3.6.28
    cloud: maas
  west:
    version: 3.6.28
    cloud: maas
    models:
      bench:
        applications: {sysbench: }
        saas: {postgresql: {offer: "east:db.postgresql", user: bob}}
        relations: ["sysbench:postgresql postgresql"]
