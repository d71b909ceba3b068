name: xrel-requirer
summary: One end of the relation in juju-xrel's live test
description: It has no workload, so it runs on machines and on Kubernetes alike.
requires:
  greeting:
    interface: xrel-greeting
