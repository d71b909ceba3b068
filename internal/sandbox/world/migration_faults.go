package world

import (
	"errors"
	"fmt"
	"slices"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/release"
)

// These are the faults that have been reported of migrations. Each number is that of a report in juju/juju.

// exportsOwnRecord reports whether a model that consumes from its own controller takes a record of it along (22517).
func exportsOwnRecord(source release.Release) bool {
	return source.AtLeast(release.New(2, 9, 60), release.New(3, 6, 24))
}

// movesModelBetweenRecords reports whether consuming takes a model out of the record of its old controller (23078).
func movesModelBetweenRecords(consumer release.Release) bool {
	return consumer.AtLeast(release.New(3, 6, 28))
}

// refusesNamedTokens reports whether the target cannot read offer tokens that the source keeps by name (21490).
func refusesNamedTokens(source, target release.Release) bool {
	return !source.FromSeries(3, 3) && target.FromSeries(3, 3) && !target.AtLeast(release.New(3, 6, 28))
}

// dropsCounts reports whether the target imports neither connections nor the relation counts of SAASes (23311).
func dropsCounts(target release.Release) bool {
	return target.FromSeries(3, 6) && !target.AtLeast(release.New(3, 6, 29))
}

// misdirectsSecretReads reports whether consumers go on asking the source for secrets (23262).
func misdirectsSecretReads(source, target release.Release) bool {
	return !source.IsJuju4() && target.IsJuju4() && !target.FromSeries(4, 2)
}

func intoJuju40(source, target release.Release) bool {
	return !source.IsJuju4() && target.IsJuju4() && !target.FromSeries(4, 1)
}

// transferFailure is why a migration that has passed its prechecks is aborted, if it is.
func (m *Model) transferFailure(target *Controller) error {
	if err := m.importFailure(target); err != nil {
		return fmt.Errorf("model data transfer failed, failed to import model into target controller: %w", err)
	}
	// 23088
	if intoJuju40(m.Controller.Release, target.Release) && target.Release.Patch == 15 && m.hasConsumers() {
		return errors.New("model activation failed")
	}
	return nil
}

func (m *Model) hasConsumers() bool {
	return slices.ContainsFunc(m.Relations, func(r *Relation) bool { return r.Offer != nil })
}

func (m *Model) importFailure(target *Controller) error {
	if target.Clouds[m.Cloud.Name] == nil {
		return fmt.Errorf("cloud %q not found", m.Cloud.Name)
	}
	backend := m.Setting(KeySecretBackend)
	_, added := m.Controller.SecretBackends[backend]
	if _, known := target.SecretBackends[backend]; added && !known {
		return fmt.Errorf("target controller does not have all required secret backends set up: %s", backend)
	}
	for _, o := range generic.SortedValues(m.Offers) {
		if err := o.importFailure(target); err != nil {
			return err
		}
	}
	if !intoJuju40(m.Controller.Release, target.Release) {
		return nil
	}
	// 21670
	if target.Release.Patch < 15 && m.hasConsumers() {
		return errors.New("execute operation import relations: importing relations")
	}
	// 23340
	if slices.ContainsFunc(generic.SortedValues(m.SAAS), func(s *SAAS) bool { return len(s.Relations) == 0 }) {
		return errors.New("no application UUID found for remote application with endpoints")
	}
	return nil
}

func (o *Offer) importFailure(target *Controller) error {
	switch source := o.Model.Controller.Release; {
	case len(o.Grants) == 0 && !source.IsJuju4() && target.Release.FromSeries(3, 6):
		// 22342. Juju does not name the offer.
		return errors.New("deserializing model for import: application offer v2 schema check failed: " +
			"acl: expected map, got nothing")
	case len(o.Connections) > 0 && refusesNamedTokens(source, target.Release):
		return fmt.Errorf("remoteentitites: %q is not a valid applicationoffer tag", "applicationoffer-"+o.Name)
	case !target.Release.IsJuju4():
		return nil
	}
	for _, name := range generic.Without(generic.SortedKeys(o.Grants), naming.Everyone) {
		// An external user of the model itself is made on the way in.
		made := naming.IsExternalUser(name) && o.Model.Access[name] != ""
		if user := target.Users[name]; !made && (user == nil || user.Disabled) {
			return fmt.Errorf("offer access for %q: user not found", name)
		}
	}
	return nil
}

// loseOnImport takes from a model that has just arrived what its new controller's release loses.
func (m *Model) loseOnImport(source *Controller) {
	target := m.Controller.Release
	if dropsCounts(target) {
		for _, o := range m.Offers {
			for _, r := range o.Connections {
				r.Unlist()
				r.lost = justLost
			}
		}
		for _, s := range m.SAAS {
			s.uncounted = len(s.Relations) > 0
		}
	}
	if intoJuju40(source.Release, target) {
		m.renumberConnections()
		// 21825
		for _, s := range generic.SortedValues(m.SAAS)[min(1, len(m.SAAS)):] {
			s.remove()
		}
	}
	if target.Compare(release.New(4, 0, 3)) >= 0 {
		m.mergeSAASes()
	}
}

// renumberConnections gives each consumer's relation a new id and no data (23337).
func (m *Model) renumberConnections() {
	for _, r := range m.Relations {
		if r.Offer == nil {
			continue
		}
		r.ID, r.Stage = m.NextRelation, stageCreated
		m.NextRelation++
		if r.Counterpart != nil {
			r.Counterpart.unregistered = errors.New("the offering side lost the relation's data in a migration")
		}
	}
}

// mergeSAASes keeps one SAAS for each offer, which takes over the relations of the others.
func (m *Model) mergeSAASes() {
	kept := map[string]*SAAS{}
	for _, s := range generic.SortedValues(m.SAAS) {
		first := kept[s.offerUUID]
		if first == nil {
			kept[s.offerUUID] = s
			continue
		}
		for _, r := range s.Relations {
			for i := range r.Ends {
				if r.Ends[i].saas == s {
					r.Ends[i].Participant, r.Ends[i].saas = &first.Participant, first
				}
			}
			r.SAAS, first.Relations = first, append(first.Relations, r)
		}
		s.Relations = nil
		s.remove()
	}
}

// hangsOnRemoval reports whether the SAAS goes only when forced, since both of its models have migrated (20630).
func (s *SAAS) hangsOnRemoval() bool {
	return s.uncounted && s.Model.Controller.Release.Patch >= 9 && s.source != nil && s.source.migrated
}

// connectionLoss says whether a migration has lost the connection of a relation that goes on working.
type connectionLoss int

const (
	notLost connectionLoss = iota
	// justLost means that the consumer has yet to reach the new controller.
	justLost
	stillLost
)

// registerAgain is the consumer's worker connecting, which in time brings back a lost connection. The report does
// not say when, so its first connection to the new controller is taken not to be enough.
func (r *Relation) registerAgain() {
	if r.lost == justLost {
		r.lost = stillLost
	} else if r.lost == stillLost && !r.gone {
		r.lost, r.Offer.Connections = notLost, append(r.Offer.Connections, r)
	}
}
