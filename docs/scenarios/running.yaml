# Two models that use one database, and an empty controller of a later release.
current: east:db
controllers:
  east:
    version: 3.4.6
    cloud: maas
    users: {bob: login}
    models:
      db:
        applications: {postgresql: , postgresql-new: postgresql}
        offers:
          postgresql: {application: postgresql, endpoints: [database], grant: {bob: consume}}
  east2:
    cloud: maas
  west:
    cloud: maas
    models:
      bench:
        applications: {sysbench: }
        saas: {postgresql: "east:db.postgresql"}
        relations: ["sysbench:postgresql postgresql"]
      shop:
        applications: {till: }
        saas: {postgresql: "east:db.postgresql"}
        relations: ["till:db postgresql"]
