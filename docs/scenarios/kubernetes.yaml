# A database on MicroK8s. Its controller and its service can be reached from outside, but its secrets cannot.
controllers:
  k8s:
    version: 3.6.9
    cloud: microk8s
    service-type: loadbalancer
    models:
      db:
        applications:
          postgresql-k8s: {service-address: 198.51.100.20}
  maas:
    version: 3.6.9
    cloud: maas
    models:
      bench:
        applications: {sysbench: }
