name: juju-xrel
title: juju xrel
summary: Check, plan and apply Juju cross-model relations
description: |
  juju-xrel checks both sides of a cross-model relation and gives a fix for each
  problem. It shows the steps as a diff, carries them out and confirms them.

  It uses the controllers that you are logged in to with Juju. Allow that once:

      sudo snap connect juju-xrel:juju-client-observe
adopt-info: juju-xrel
base: core24
grade: devel # until a real controller has been tried
confinement: strict

platforms:
  amd64:
  arm64:
  ppc64el:
  s390x:

apps:
  # An app named as the snap is on the PATH under that name, with no alias.
  juju-xrel:
    command: bin/juju-xrel
    completer: share/bash-completion/completions/juju-xrel
    plugs:
      - home # manifests and saved plans
      - juju-client-observe # Juju's client store, read only
      - network

slots:
  # The strict Juju snap runs plugins only from this mount. Under "source:" the
  # files would land in a subdirectory, off its PATH.
  jaas-plugin:
    interface: content
    content: jaas-plugin
    read:
      - $SNAP/bin

parts:
  juju-xrel:
    plugin: nil
    source: .
    source-type: git
    build-snaps:
      - go/1.26/stable
    build-packages:
      - git
      - make
    override-build: |
      craftctl set version="$(make -s version)"
      make install PREFIX= DESTDIR="$CRAFT_PART_INSTALL"
      make bin/THIRD-PARTY-NOTICES
      install -m 644 bin/THIRD-PARTY-NOTICES "$CRAFT_PART_INSTALL"
    prime:
      - THIRD-PARTY-NOTICES
      - bin
      - share/bash-completion
