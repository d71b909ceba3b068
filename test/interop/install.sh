#!/bin/sh
# Installs the outside programs of the interop tests under .tools/, and nothing
# anywhere else. What is there already is kept, so a second run needs no network.
# Needs Debian or Ubuntu, with npm, micromamba, ip and unshare on PATH.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
tools=$(cd "$here/../.." && pwd)/.tools

need() {
	command -v "$1" >/dev/null || {
		echo "install.sh: cannot find $1, which is needed for $2" >&2
		exit 1
	}
}

need node "Canonical's JavaScript client"
need unshare "network namespaces"
mkdir -p "$tools"
# Go ignores hidden directories, so nothing below is taken for part of the module.

if ! cmp -s "$here/package.json" "$tools/js/installed.json"; then
	need npm "Canonical's JavaScript client"
	mkdir -p "$tools/js"
	cp "$here/package.json" "$tools/js/package.json"
	(cd "$tools/js" && npm install --ignore-scripts --no-audit --no-fund --no-package-lock --loglevel=error)
	cp "$here/package.json" "$tools/js/installed.json"
fi

if [ ! -x "$tools/kube/bin/kube-apiserver" ] || [ ! -x "$tools/kube/bin/etcd" ]; then
	need micromamba "kube-apiserver and etcd"
	micromamba create --yes --quiet --prefix "$tools/kube" --override-channels --channel conda-forge \
		etcd=3.4.16 kubernetes-server=1.34.3
fi

# dnsmasq is unpacked rather than installed, and apt gets lists of its own, so
# that this needs no root.
if [ ! -x "$tools/deb/usr/sbin/dnsmasq" ]; then
	need apt-get dnsmasq
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	mkdir -p "$work/lists/partial" "$work/cache/archives/partial"
	apt_get() {
		apt-get -qq -o Dir::State::lists="$work/lists" -o Dir::Cache="$work/cache" \
			-o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)" "$@"
	}
	apt_get update
	# This fetches the libraries that the system lacks too.
	apt_get install --yes --reinstall --download-only --no-install-recommends dnsmasq-base
	for deb in "$work"/cache/archives/*.deb; do
		dpkg -x "$deb" "$tools/deb"
	done
fi
