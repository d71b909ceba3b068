# A database at one site and an application at another, not yet related.
current: west:shop
controllers:
  east:
    cloud: maas
    addresses: [192.0.2.10]
    users:
      bob: {access: login, password: practice-only}
    models:
      db:
        applications: {postgresql: }
  west:
    cloud: maas
    addresses: [192.0.2.20]
    models:
      shop:
        applications: {till: }
