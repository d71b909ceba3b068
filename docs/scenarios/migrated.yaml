# running.yaml after its model db has migrated to east2. One relation did not survive.
current: east2:db
controllers:
  east:
    version: 3.4.6
    cloud: maas
  east2:
    cloud: maas
    users: {bob: login}
    models:
      db:
        migrated-from: east
        applications: {postgresql: , postgresql-new: postgresql}
        offers:
          postgresql: {application: postgresql, endpoints: [database], grant: {bob: consume}}
  west:
    cloud: maas
    models:
      bench:
        applications: {sysbench: }
        saas: {postgresql: {offer: "east2:db.postgresql", nickname: east}}
      shop:
        applications: {till: }
        saas: {postgresql: {offer: "east2:db.postgresql", nickname: east}}
        relations: ["till:db postgresql"]
