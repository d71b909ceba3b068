# One Prometheus behind an ingress, and four models that run an agent.
current: cos:cos
controllers:
  cos:
    cloud: k8s
    service-type: loadbalancer
    models:
      cos:
        applications: {prometheus: prometheus-k8s, traefik: traefik-k8s}
        relations: ["prometheus:ingress traefik:ingress-per-unit"]
  east:
    cloud: maas
    models:
      prod-mail: &monitored
        applications: {ubuntu: , grafana-agent: }
        relations: ["grafana-agent:juju-info ubuntu:juju-info"]
      prod-web: *monitored
      scratch: *monitored
  west:
    cloud: maas
    models:
      prod-web: *monitored
