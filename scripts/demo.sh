#!/bin/sh
# Walks through the main jobs against simulated controllers on loopback. It
# fails if any command exits with another code than the one it is there to show.
set -eu
cd "$(dirname "$0")/.."
if [ $# = 0 ]; then
	bin/xrel-sandbox scripts/demo.yaml -- "$PWD/scripts/demo.sh" relations
	bin/xrel-sandbox docs/scenarios/terraform.yaml -- "$PWD/scripts/demo.sh" terraform
	printf '\nThe controllers were simulated. To try your own commands, run bin/xrel-sandbox\n'
	exit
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

if [ "$1" = terraform ]; then
	show 'Terraform would replace this offer, and cut a consumer that it knows nothing of' 3 \
		plan --terraform docs/scenarios/terraform-plan.json
	exit
fi

show 'Juju would accept this relation, but its password would never arrive' 3 \
	plan microk8s:db.postgresql-k8s lxd:bench.sysbench
show 'This one can work. It is checked, made and confirmed' 0 \
	apply -y maas:db.postgresql lxd:bench.sysbench --grant bob
show 'Every relation looks healthy' 0 status --exit-code
show 'But one is about to be cut off, and doctor finds it' 4 doctor lxd:shop --exit-code
show 'repair mends it' 0 repair -y lxd:shop --allow grant
show 'And doctor agrees' 0 doctor lxd:shop --exit-code
