package jujucli

import (
	"context"

	"github.com/juju/gnuflag"
)

// syntaxOnly is for a command whose effect lies outside the sandbox.
func syntaxOnly(effect string) func(*gnuflag.FlagSet) action {
	return noFlags(func(_ context.Context, s *session, _ []string) error {
		if s.controllerFlag != "" {
			if _, err := s.controller(); err != nil {
				return err
			}
		}
		return notSimulated(effect)
	})
}

// commands lists Juju's commands with their flags. releases.go says which of them a release lacks.
func commands() []command {
	const (
		relation    = "<application>[:<endpoint>] <application>[:<endpoint>]"
		access      = "<user> <permission> [<model> ... | <offer-url> ...]"
		cloudAccess = "<user> add-model|admin <cloud> ..."
		settings    = "[<key> | <key>=<value> ...]"
		reset       = " [--reset <key>,...]"
		tuple       = "<who> <relation> <target>"
		commandSet  = "destroy-model|remove-object|all"

		browser = "B no-browser-login "
		colour  = "color no-color "
		output  = "format= o= output= "
	)
	return []command{{
		names: []string{"add-cloud"}, scope: controllerScope, minArgs: 1, maxArgs: 1,
		usage: "<cloud> [--force]", setup: addCloud, ignored: browser + "credential=", unsimulated: "client f= file=",
	}, {
		names: []string{"add-k8s"}, scope: controllerScope, minArgs: 1, maxArgs: 1,
		usage: "<cloud> [--client]", setup: addKubernetes,
		ignored: browser + "cloud= cluster-name= context-name= credential= region= skip-storage storage=",
	}, {
		names: []string{"add-model"}, scope: controllerScope, minArgs: 1, maxArgs: 2,
		usage: "<model> [<cloud>] [--config <key>=<value>]", setup: syntaxOnly("adding a model"),
		ignored: browser + "config= credential= no-switch owner=",
	}, {
		names: []string{"add-permission"}, minArgs: 3, maxArgs: 3, usage: tuple, setup: noFlags(changePermission("AddRelation")),
	}, {
		names: []string{"add-secret-backend"}, scope: controllerScope, minArgs: 2, maxArgs: many,
		usage: "<backend> <type> <key>=<value> ... | --config <file>", setup: addSecretBackend,
	}, {
		names: []string{"add-unit"}, scope: modelScope, minArgs: 1, maxArgs: 1,
		usage: "<application> [-n <units>]", setup: addUnit, ignored: browser, unsimulated: "to= attach-storage=",
	}, {
		names: []string{"add-user"}, scope: controllerScope, minArgs: 1, maxArgs: 2,
		usage: "<user> [<display name>]", setup: noFlags(addUser), ignored: browser,
	}, {
		names: []string{"bootstrap"}, maxArgs: 2,
		usage: "[<cloud> [<controller>]] [--config <key>=<value>] [--model-default <key>=<value>]",
		setup: syntaxOnly("bootstrapping"), ignored: browser + "config= model-default=",
	}, {
		names: []string{"check-permission"}, minArgs: 3, maxArgs: 3, usage: tuple, setup: noFlags(checkPermission),
	}, {
		names: []string{"config"}, scope: modelScope, minArgs: 1, maxArgs: many,
		usage: "<application> " + settings, setup: applicationConfig, ignored: browser + colour,
		unsimulated: output + "file=",
	}, {
		names: []string{"consume"}, scope: modelScope, minArgs: 1, maxArgs: 2,
		usage: "[<controller>:][<owner>/]<model>.<offer> [<alias>]", setup: noFlags(consume), ignored: browser,
	}, {
		names: []string{"controller-config"}, scope: controllerScope, maxArgs: many,
		usage: settings, setup: noFlags(controllerConfig), ignored: browser + colour,
		unsimulated: output + "file=",
	}, {
		names: []string{"controllers", "list-controllers"},
		setup: noFlags(controllers), ignored: browser + "refresh", unsimulated: output,
	}, {
		names: []string{"debug-log"}, scope: modelScope,
		usage: "--no-tail [--replay] [--include <application or unit>]", setup: debugLog,
		ignored:     browser + "replay color date location ms utc",
		unsimulated: output + "x= exclude= include-module= exclude-module= l= level= n= lines= limit=",
	}, {
		names: []string{"disable-command"}, scope: modelScope, minArgs: 1, maxArgs: many,
		usage: commandSet + " [<message> ...]", setup: noFlags(switchBlock("SwitchBlockOn")), ignored: browser,
	}, {
		names: []string{"disable-user"}, scope: controllerScope, minArgs: 1, maxArgs: 1,
		usage: "<user>", setup: noFlags(switchUser("DisableUser", "disabled")), ignored: browser,
	}, {
		names: []string{"disabled-commands", "list-disabled-commands"}, scope: modelScope,
		setup: noFlags(disabledCommands), ignored: browser, unsimulated: output + "all",
	}, {
		names: []string{"enable-command"}, scope: modelScope, minArgs: 1, maxArgs: 1,
		usage: commandSet, setup: noFlags(switchBlock("SwitchBlockOff")), ignored: browser,
	}, {
		names: []string{"enable-user"}, scope: controllerScope, minArgs: 1, maxArgs: 1,
		usage: "<user>", setup: noFlags(switchUser("EnableUser", "enabled")), ignored: browser,
	}, {
		names: []string{"exec"}, scope: modelScope, minArgs: 1, maxArgs: many,
		usage: "--all | --machine <id> | --application <name> | --unit <name> -- <command>", setup: execute,
		ignored: browser, unsimulated: output + "operator",
	}, {
		names: []string{"find-offers"}, scope: modelScope, maxArgs: 1,
		usage: "[[--url] [<controller>:][<owner>/]<model>[.<offer>] | --offer <name>]", setup: findOffers,
		ignored: browser, unsimulated: output,
	}, {
		names: []string{"grant"}, scope: controllerScope, minArgs: 2, maxArgs: many,
		usage: access, setup: noFlags(modifyAccess("grant")), ignored: browser,
	}, {
		names: []string{"grant-cloud"}, scope: controllerScope, minArgs: 3, maxArgs: many,
		usage: cloudAccess, setup: noFlags(modifyCloudAccess("grant")), ignored: browser,
	}, {
		names: []string{"integrate", "relate", "add-relation"}, scope: modelScope, minArgs: 2, maxArgs: 2,
		usage: relation + " [--via <cidr>,...]", setup: integrate,
	}, {
		names: []string{"jaas"}, minArgs: 1, maxArgs: many,
		usage: "migrate <owner>/<model> <jaas> --backing-controller <name> --user-mapping <file>", setup: jaasPlugin,
	}, {
		names: []string{"login"}, scope: controllerScope, maxArgs: 1,
		usage: "[-u <user>]", setup: login, ignored: browser + "no-prompt trust",
	}, {
		names: []string{"migrate"}, minArgs: 2, maxArgs: 2,
		usage: "[<controller>:][<owner>/]<model> <controller> [--dry-run]", setup: migrate, ignored: browser,
	}, {
		names: []string{"model-config"}, scope: modelScope, maxArgs: many,
		usage: settings + reset, setup: modelConfig, ignored: browser + colour, unsimulated: output + "file=",
	}, {
		names: []string{"model-defaults", "model-default"}, scope: controllerScope, maxArgs: many,
		usage: "[--cloud <cloud>] " + settings + reset, setup: modelDefaults, ignored: browser + colour,
		unsimulated: output + "file=",
	}, {
		names: []string{"model-secret-backend"}, scope: modelScope, maxArgs: 1,
		usage: "[<backend>]", setup: noFlags(modelSecretBackend), ignored: browser,
	}, {
		names: []string{"models", "list-models"}, scope: controllerScope,
		setup: noFlags(models), ignored: browser + "exact-time", unsimulated: output + "all user= uuid",
	}, {
		names: []string{"offer"}, scope: controllerScope, minArgs: 1, maxArgs: 2,
		usage: "[<model>.]<application>:<endpoint>[,...] [<offer>]", setup: noFlags(offer), ignored: browser,
	}, {
		names: []string{"offers", "list-offers"}, scope: modelScope, maxArgs: 1,
		usage: "[<offer>]", setup: noFlags(offers), ignored: browser,
		unsimulated: output + "active-only allowed-consumer= application= connected-user= interface=",
	}, {
		names: []string{"refresh"}, scope: modelScope, minArgs: 1, maxArgs: 1,
		usage: "<application> [--channel <channel> | --revision <revision>]", setup: noFlags(refresh),
		ignored: browser + "channel= config= force force-units path= resource= revision= switch=",
	}, {
		names: []string{"remove-offer"}, scope: controllerScope, minArgs: 1, maxArgs: many,
		usage: "<offer-url> ... [--force] [-y]", setup: removeOffer, ignored: browser,
	}, {
		names: []string{"remove-permission"}, minArgs: 3, maxArgs: 3, usage: tuple, setup: noFlags(changePermission("RemoveRelation")),
	}, {
		names: []string{"remove-relation"}, scope: modelScope, minArgs: 1, maxArgs: 2,
		usage: relation + " | <id>", setup: removeRelation, ignored: browser,
	}, {
		names: []string{"remove-saas"}, scope: modelScope, minArgs: 1, maxArgs: many,
		usage: "<saas> ... [--force] [--no-wait]", setup: removeSAAS, ignored: browser,
	}, {
		names: []string{"resolved", "resolve"}, scope: modelScope, maxArgs: many,
		usage: "<unit> ... | --all [--no-retry]", setup: resolved, ignored: browser,
	}, {
		names: []string{"resume-relation"}, scope: modelScope, minArgs: 1, maxArgs: many,
		usage: "<id> ...", setup: noFlags(resumeRelation), ignored: browser,
	}, {
		names: []string{"revoke"}, scope: controllerScope, minArgs: 2, maxArgs: many,
		usage: access, setup: noFlags(modifyAccess("revoke")), ignored: browser,
	}, {
		names: []string{"revoke-cloud"}, scope: controllerScope, minArgs: 3, maxArgs: many,
		usage: cloudAccess, setup: noFlags(modifyCloudAccess("revoke")), ignored: browser,
	}, {
		names: []string{"secret-backends", "list-secret-backends"}, scope: controllerScope,
		setup: noFlags(secretBackends), unsimulated: output + "reveal",
	}, {
		names: []string{"set-firewall-rule"}, scope: modelScope, minArgs: 1, maxArgs: 1,
		usage: "<service> --whitelist <cidr>,...", setup: setFirewallRule,
	}, {
		names: []string{"show-controller"}, maxArgs: many,
		usage: "[<controller> ...]", setup: noFlags(showController), ignored: browser,
		unsimulated: output + "show-password",
	}, {
		names: []string{"show-model"}, maxArgs: 1,
		usage: "[[<controller>:]<model>]", setup: noFlags(showModel), ignored: browser, unsimulated: output,
	}, {
		names: []string{"show-unit"}, scope: modelScope, minArgs: 1, maxArgs: many,
		usage: "<unit> ...", setup: noFlags(showUnit), ignored: browser,
		unsimulated: output + "app endpoint= related-unit=",
	}, {
		names: []string{"show-user"}, scope: controllerScope, maxArgs: 1,
		usage: "[<user>]", setup: noFlags(showUser), ignored: "exact-time", unsimulated: output,
	}, {
		names: []string{"status"}, scope: modelScope, maxArgs: many,
		usage: "[<selector> ...] [--relations]", setup: status,
		ignored: browser + colour + "retry-count= retry-delay= storage utc", unsimulated: output,
	}, {
		names: []string{"suspend-relation"}, scope: modelScope, minArgs: 1, maxArgs: many,
		usage: "<id> ... [--message <text>]", setup: suspendRelation, ignored: browser,
	}, {
		names: []string{"switch"}, maxArgs: 1,
		usage: "[<controller> | [<controller>:]<model>]", setup: noFlags(switchTo),
	}, {
		names: []string{"update-cloud"}, scope: controllerScope, minArgs: 1, maxArgs: 1,
		usage: "<cloud> -f <file>", setup: updateCloud, ignored: browser,
	}, {
		names: []string{"update-k8s"}, scope: controllerScope, minArgs: 1, maxArgs: 1,
		usage: "<cloud> -f <file>", setup: updateCloud, ignored: browser,
	}, {
		names: []string{"update-secret-backend"}, scope: controllerScope, minArgs: 1, maxArgs: many,
		usage: "<backend> <key>=<value> ...", setup: syntaxOnly("changing a secret backend"),
		ignored: "config= force reset=",
	}, {
		names: []string{"upgrade-controller"}, scope: controllerScope,
		usage: "[--agent-version <version>]", setup: syntaxOnly("upgrades"),
		ignored: browser + "agent-stream= agent-version= dry-run ignore-agent-versions timeout= y yes",
	}}
}
