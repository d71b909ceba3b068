package world

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/params"
)

// Destination is a migration's target as the client described it. The source controller hands those very
// addresses to whoever asks for the model afterwards.
type Destination struct {
	Controller *Controller
	Alias      string
	Addresses  []string
	// intoJAAS is nil unless the controller takes the model for a JAAS.
	intoJAAS *incomingModel
}

// Departure is what a controller keeps of a model that has migrated away.
type Departure struct {
	Destination
	Model *Model
	// Owner is the one that it had here. A move into JAAS gives it another.
	Owner string
	// Members are the users who had a grant on it when it left.
	Members map[string]bool
}

func newDeparture(to Destination, m *Model, owner string) *Departure {
	members := map[string]bool{owner: true}
	for user := range m.Access {
		members[user] = true
	}
	return &Departure{Destination: to, Model: m, Owner: owner, Members: members}
}

// record is the destination in the form in which a controller stores it.
func (d Destination) record() *record {
	return &record{alias: d.Alias, CACert: d.Controller.CA.PEM, Addresses: d.Addresses}
}

// AbortedMigration is the last migration of a model that has stayed where it was.
type AbortedMigration struct {
	Message string
	Ended   time.Time
}

// DialTarget is the source controller's connection to the target, which it needs for the prechecks.
func (c *Controller) DialTarget(addresses []string, caCert string) (*Controller, error) {
	return c.dial(&record{Addresses: addresses, CACert: caCert})
}

// StartMigration starts a migration that has passed its prechecks, and returns its ID.
func (m *Model) StartMigration(to Destination) string {
	id := m.UUID + ":" + strconv.Itoa(m.migrations)
	m.migrations++
	m.Spec.Migrating, m.Aborted = true, nil
	m.after(m.Delays.Migration, func() { m.finishMigration(to) })
	return id
}

func (m *Model) finishMigration(to Destination) {
	m.Spec.Migrating = false
	defer m.WakeFailedWorkers()
	if err := m.transferFailure(to.Controller); err != nil {
		m.Aborted = &AbortedMigration{"aborted, removing model from target controller: " + err.Error(), m.Now}
		return
	}
	source := m.Controller
	m.exportRecords(to.Controller)
	m.changeController(to)
	m.loseOnImport(source)
	m.restartWorkers(source)
}

// exportRecords takes along what the source has stored about each controller that the model consumes from.
// It replaces what the target has.
func (m *Model) exportRecords(target *Controller) {
	source := m.Controller
	for _, s := range generic.SortedValues(m.SAAS) {
		switch {
		case target.ByUUID[s.sourceUUID] != nil, s.sourceUUID == m.UUID:
			s.ControllerUUID = target.UUID
		case source.ByUUID[s.sourceUUID] != nil && exportsOwnRecord(source.Release):
			target.saveRecord(source.UUID, source.Name, source.CA.PEM, source.AgentAddresses(), s.sourceUUID)
		}
		for _, uuid := range generic.SortedKeys(source.records) {
			if rec := source.records[uuid]; rec.models[s.sourceUUID] && uuid != target.UUID {
				target.saveRecord(uuid, rec.alias, rec.CACert, rec.Addresses, s.sourceUUID)
			}
		}
	}
}

func (m *Model) changeController(to Destination) {
	source, target := m.Controller, to.Controller
	delete(source.Models, m.Path())
	delete(source.ByUUID, m.UUID)
	source.MigratedModels[m.UUID] = newDeparture(to, m, m.Owner)
	delete(target.MigratedModels, m.UUID)
	if to.intoJAAS != nil {
		m.joinJAAS(to.intoJAAS)
	}
	target.Models[m.Path()], target.ByUUID[m.UUID] = m, m
	m.Controller, m.Cloud, m.migrated = target, target.Clouds[m.Cloud.Name], true
}

// restartWorkers has the model's own workers start on the target, and drops the connections that its consumers
// hold to the source. Nobody tells those where it went: they find out when they dial again.
func (m *Model) restartWorkers(source *Controller) {
	for _, s := range generic.SortedValues(m.SAAS) {
		s.source = nil
		m.after(m.Delays.SAAS, s.connect)
	}
	for _, o := range generic.SortedValues(m.Offers) {
		for _, s := range o.consumers {
			s.source = nil
			s.secretsMisdirected = s.secretsMisdirected || misdirectsSecretReads(source.Release, m.Controller.Release)
			m.after(m.Delays.Redirect, s.connect)
		}
		o.scheduleRenewals()
	}
}

// followRedirects opens a model for the relation worker. It stores a new controller only once it has reached it.
func (c *Controller) followRedirects(modelUUID string) (*Model, error) {
	c.RecordOwnDeparture(modelUUID)
	m, departure, err := c.openModel(modelUUID)
	for departure != nil {
		to := departure.Destination
		if m, departure, err = c.openModelAt(to.record(), modelUUID); m != nil {
			c.recordMigration(modelUUID, to)
		}
	}
	return m, err
}

// RecordOwnDeparture stores the target of a model that has left this very controller, unless a record lists the
// model already. Juju does so whenever it is asked for that model's addresses, by a worker or by a client.
func (c *Controller) RecordOwnDeparture(modelUUID string) {
	lists := func(rec *record) bool { return rec.models[modelUUID] }
	if d := c.MigratedModels[modelUUID]; d != nil && !slices.ContainsFunc(generic.SortedValues(c.records), lists) {
		c.recordMigration(modelUUID, d.Destination)
	}
}

// recordMigration ties a migrated model to its new controller.
func (c *Controller) recordMigration(modelUUID string, to Destination) {
	c.unlistModel(modelUUID)
	c.saveRecord(to.Controller.UUID, to.Alias, to.Controller.CA.PEM, to.Addresses, modelUUID)
	for _, m := range c.Models {
		for _, s := range m.SAAS {
			if s.sourceUUID == modelUUID {
				s.ControllerUUID = to.Controller.UUID
			}
		}
	}
}

func (c *Controller) unlistModel(modelUUID string) {
	for _, rec := range c.records {
		delete(rec.models, modelUUID)
	}
}

// AddCloud gives the controller a cloud that another one has, since a scenario defines no cloud on a client.
func (c *Controller) AddCloud(name string, force bool) error {
	if c.Clouds[name] != nil {
		return params.Errorf(params.CodeAlreadyExists, "cloud %q already exists", name)
	}
	for _, other := range generic.SortedValues(c.Controllers) {
		known := other.Clouds[name]
		if known == nil {
			continue
		}
		if !force && !known.IsKubernetes() && !slices.Contains(cloudsManagedFrom[c.Cloud.Type], known.Type) {
			return fmt.Errorf("cloud type %q is not whitelisted for controller cloud type %q", known.Type, c.Cloud.Type)
		}
		c.Clouds[name] = &Cloud{
			Cloud: known.Cloud, Name: name, CA: known.CA, Defaults: map[string]any{}, RegionDefaults: map[string]any{},
		}
		return nil
	}
	return params.Errorf(params.CodeNotValid, "cloud %q not valid", name)
}

// cloudsManagedFrom gives the types of machine cloud that a controller takes without force, by that of its own.
var cloudsManagedFrom = map[string][]string{
	"kubernetes": {"lxd", "maas", "openstack"},
	"lxd":        {"lxd", "maas", "openstack"},
	"maas":       {"maas", "openstack"},
	"openstack":  {"openstack"},
}
