bases:
  - name: ubuntu
    channel: "22.04"
    architectures: [amd64, arm64, ppc64el, s390x]
