# Terraform made the offer in db and the relation in bench. Another team has since related its shop by hand.
current: east:db
controllers:
  east:
    cloud: maas
    models:
      db:
        uuid: 11111111-1111-4111-8111-111111111111
        applications: {postgresql: }
        offers: {postgresql: "postgresql:database"}
      bench:
        uuid: 22222222-2222-4222-8222-222222222222
        applications: {sysbench: }
        saas: {postgresql: "east:db.postgresql"}
        relations: ["sysbench:postgresql postgresql"]
  west:
    cloud: maas
    models:
      shop:
        applications: {till: }
        saas: {postgresql: "east:db.postgresql"}
        relations: ["till:db postgresql"]
