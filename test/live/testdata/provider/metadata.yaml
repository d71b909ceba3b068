name: xrel-provider
summary: One end of the relation in juju-xrel's live test
description: It has no workload, so it runs on machines and on Kubernetes alike.
provides:
  greeting:
    interface: xrel-greeting
