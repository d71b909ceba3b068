#!/bin/sh
# Walks through the main job against simulated controllers on loopback. It
# fails if any command exits with another code than the one it is there to show.
set -eu
cd "$(dirname "$0")/.."
if [ "${1:-}" != --inside ]; then
	exec bin/xrel-sandbox -- "$PWD/scripts/demo.sh" --inside
fi

show() {
	title=$1 want=$2
	shift 2
	printf '\n### %s\n\n$ juju-xrel %s\n' "$title" "$*"
	code=0
	juju-xrel "$@" || code=$?
	printf '(exit %s)\n' "$code"
	if [ "$code" != "$want" ]; then
		echo "the demo expected exit $want" >&2
		exit 1
	fi
}

show 'A relation that Juju would accept, but whose secret could never arrive' 3 \
	plan microk8s:db.postgresql-k8s:database lxd:bench.sysbench --grant bob
show 'One that can: checked, made and confirmed' 0 \
	apply -y maas:db.postgresql:database lxd:bench.sysbench --grant bob
show 'The same command again has nothing to do' 0 \
	apply -y maas:db.postgresql:database lxd:bench.sysbench --grant bob
show 'Both ends of every relation, problems first' 0 status
printf '\nThe controllers were simulated. To try your own commands on them: bin/xrel-sandbox\n'
