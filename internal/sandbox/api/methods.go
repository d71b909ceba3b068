package api

import (
	"encoding/json"

	"juju-xrel/internal/sandbox/params"
)

// method is one call that the sandbox serves.
type method struct {
	run      func(*request) (any, error)
	changing bool
	// bulk means that the reply has one result, or error, for each item.
	bulk bool
	// since is the first facade version that has it.
	since     int
	notOnJAAS bool
}

// waits makes a method of a function that takes the world's lock for itself.
func waits[P, R any](f func(*request, P) (R, error)) method {
	return method{run: func(r *request) (any, error) {
		var p P
		if len(r.frame.Params) > 0 {
			if err := json.Unmarshal(r.frame.Params, &p); err != nil {
				return nil, err
			}
		}
		return f(r, p)
	}}
}

func reads[P, R any](f func(*request, P) (R, error)) method {
	return waits(func(r *request, p P) (result R, err error) {
		r.WithLock(func() { result, err = f(r, p) })
		return result, err
	})
}

func changes[P, R any](f func(*request, P) (R, error)) method {
	return reads(func(r *request, p P) (R, error) {
		defer r.WakeFailedWorkers()
		return f(r, p)
	}).thatChanges()
}

func (m method) thatChanges() method {
	m.changing = true
	return m
}

func (m method) inBulk() method {
	m.bulk = true
	return m
}

func (m method) fromVersion4() method {
	m.since = 4
	return m
}

func (m method) withoutJAAS() method {
	m.notOnJAAS = true
	return m
}

// Serves reports whether "Facade.Method" is a call that the sandbox has.
func Serves(call string) bool { return methods[call].run != nil }

type none = params.None

var methods = map[string]method{
	"Admin.Login":                      reads((*request).login),
	"Admin.RedirectInfo":               reads((*request).redirectInfo),
	"Admin.LoginWithSessionToken":      reads((*request).loginWithToken).fromVersion4(),
	"Admin.LoginWithClientCredentials": reads((*request).loginWithClientCredentials).fromVersion4(),
	"Admin.LoginDevice":                reads((*request).loginDevice).fromVersion4(),
	"Admin.GetDeviceSessionToken":      reads((*request).deviceToken).fromVersion4(),
	"Pinger.Ping":                      waits(func(*request, none) (none, error) { return none{}, nil }),

	"ApplicationOffers.Offer":                 changes((*request).offer).inBulk(),
	"ApplicationOffers.ListApplicationOffers": reads((*request).listOffers),
	"ApplicationOffers.FindApplicationOffers": reads((*request).findOffers),
	"ApplicationOffers.ApplicationOffers":     reads((*request).showOffers).inBulk(),
	"ApplicationOffers.ModifyOfferAccess":     changes((*request).modifyOfferAccess).inBulk(),
	"ApplicationOffers.GetConsumeDetails":     reads((*request).consumeDetails).inBulk(),
	"ApplicationOffers.DestroyOffers":         changes((*request).destroyOffers).inBulk(),

	"Application.Consume":                     changes((*request).consume).inBulk(),
	"Application.AddRelation":                 changes((*request).addRelation),
	"Application.DestroyRelation":             changes((*request).destroyRelation),
	"Application.DestroyConsumedApplications": changes((*request).destroyConsumed).inBulk(),
	"Application.SetRelationsSuspended":       changes((*request).setSuspended).inBulk(),
	"Application.ApplicationsInfo":            reads((*request).applicationsInfo).inBulk(),
	"Application.GetCharmURLOrigin":           reads((*request).charmURLOrigin),
	"Application.UnitsInfo":                   reads((*request).unitsInfo).inBulk(),
	"Application.AddUnits":                    changes((*request).addUnits),
	"Application.ScaleApplications":           changes((*request).scaleApplications).inBulk(),
	"Application.ResolveUnitErrors":           changes((*request).resolveUnitErrors).inBulk(),
	"Charms.CharmInfo":                        reads((*request).charmInfo),

	"Client.FullStatus": reads((*request).fullStatus),
	"Client.WatchAll":   reads((*request).watchAll),
	"AllWatcher.Next":   waits((*request).watcherNext),
	"AllWatcher.Stop":   reads((*request).watcherStop),
	"Action.Run":        waits((*request).run).thatChanges(),
	"Action.Actions":    reads((*request).actions).inBulk(),

	"ModelManager.ListModels":         reads((*request).listModels),
	"ModelManager.ListModelSummaries": reads((*request).modelSummaries),
	"ModelManager.ModelInfo":          reads((*request).modelInfo).inBulk(),
	"ModelManager.ModifyModelAccess":  changes((*request).modifyModelAccess).inBulk(),

	"ModelManager.ModelDefaultsForClouds": reads((*request).modelDefaultsForClouds).inBulk().withoutJAAS(),
	"ModelManager.SetModelDefaults":       changes((*request).setModelDefaults).inBulk().withoutJAAS(),
	"ModelManager.UnsetModelDefaults":     changes((*request).unsetModelDefaults).inBulk().withoutJAAS(),

	"ModelConfig.ModelGet":              reads((*request).modelGet),
	"ModelConfig.ModelSet":              changes((*request).modelSet),
	"ModelConfig.ModelUnset":            changes((*request).modelUnset),
	"ModelConfig.GetModelSecretBackend": reads((*request).getSecretBackend).fromVersion4(),
	"ModelConfig.SetModelSecretBackend": changes((*request).setSecretBackend).fromVersion4(),
	"Block.List":                        reads((*request).listBlocks),
	"Block.SwitchBlockOn":               changes((*request).switchBlockOn),
	"Block.SwitchBlockOff":              changes((*request).switchBlockOff),
	"FirewallRules.ListFirewallRules":   reads((*request).listFirewallRules),
	"FirewallRules.SetFirewallRules":    changes((*request).setFirewallRules).inBulk(),

	"Controller.AllModels":                  reads((*request).allModels),
	"Controller.ControllerConfig":           reads((*request).controllerConfig),
	"Controller.ControllerVersion":          reads((*request).controllerVersion),
	"Controller.ConfigSet":                  changes((*request).configSet).withoutJAAS(),
	"Controller.ControllerAPIInfoForModels": reads((*request).apiInfoForModels).inBulk().withoutJAAS(),
	"Controller.GetControllerAccess":        reads((*request).controllerAccess).inBulk(),
	"Controller.ModifyControllerAccess":     changes((*request).modifyControllerAccess).inBulk().withoutJAAS(),
	"UserManager.UserInfo":                  reads((*request).userInfo).inBulk(),
	"UserManager.AddUser":                   changes((*request).addUser).inBulk().withoutJAAS(),
	"UserManager.EnableUser":                changes((*request).enableUser).inBulk().withoutJAAS(),
	"UserManager.DisableUser":               changes((*request).disableUser).inBulk().withoutJAAS(),
	"UserManager.RemoveUser":                changes((*request).removeUser).inBulk().withoutJAAS(),
	"Controller.InitiateMigration":          changes((*request).initiateMigration).inBulk().withoutJAAS(),
	"Cloud.AddCloud":                        changes((*request).addCloud).withoutJAAS(),
	"Cloud.ModifyCloudAccess":               changes((*request).modifyCloudAccess).inBulk(),
	"Cloud.UpdateCloud":                     changes((*request).updateCloud).inBulk().withoutJAAS(),
	"SecretBackends.AddSecretBackends":      changes((*request).addSecretBackends).inBulk(),
	"JIMM.AddRelation":                      changes((*request).addTuples),
	"JIMM.RemoveRelation":                   changes((*request).removeTuples),
	"JIMM.CheckRelation":                    reads((*request).checkRelation),
	"JIMM.PrepareModelMigration":            changes((*request).prepareMigration),
	"JIMM.ListRelationshipTuples":           reads((*request).listTuples),
	"Cloud.Cloud":                           reads((*request).cloud).inBulk(),
	"SecretBackends.ListSecretBackends":     reads((*request).listSecretBackends),
}
