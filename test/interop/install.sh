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

# Debian's packages are unpacked rather than installed, and apt gets lists of its
# own, so that this needs no root.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/cache/archives/partial"
: >"$work/nothing-installed"

apt_get() {
	apt-get -qq -o Dir::State::lists="$work/lists" -o Dir::Cache="$work/cache" \
		-o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)" "$@"
}

# unpack DIRECTORY ARGUMENT... fetches packages, and what they need that is not installed.
unpack() {
	need apt-get "Debian's packages"
	directory=$1
	shift
	apt_get update
	apt_get install --yes --reinstall --download-only --no-install-recommends "$@"
	for deb in "$work"/cache/archives/*.deb; do
		dpkg -x "$deb" "$work/unpacked"
		rm "$deb"
	done
	rm -rf "$directory"
	mv "$work/unpacked" "$directory"
}

if [ ! -x "$tools/deb/usr/sbin/dnsmasq" ]; then
	unpack "$tools/deb" dnsmasq-base
fi

# Installing this package would start a server.
if [ ! -x "$tools/prometheus/usr/bin/promtool" ]; then
	unpack "$tools/prometheus" prometheus
fi

# Juju's libraries come as source. One tree must hold all that they import, whatever the system has.
if [ ! -d "$tools/jujulibs" ]; then
	unpack "$tools/jujulibs" -o Dir::State::status="$work/nothing-installed" \
		golang-github-juju-persistent-cookiejar-dev golang-github-go-macaroon-bakery-macaroon-bakery-dev \
		golang-gopkg-macaroon.v2-dev golang-github-juju-names-dev
fi
