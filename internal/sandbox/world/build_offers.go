package world

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/scenario"
)

func (b *builder) addOffers(m *Model) error {
	for _, name := range generic.SortedKeys(m.Spec.Offers) {
		spec := generic.OrZero(m.Spec.Offers[name])
		app := m.Applications[cmp.Or(spec.Application, name)]
		if app == nil || len(spec.Endpoints) == 0 {
			return fmt.Errorf("offer %s needs an application of this model, and endpoints", name)
		}
		endpoints, err := app.pick(spec.Endpoints)
		if err != nil {
			return fmt.Errorf("offer %s: %w", name, err)
		}
		o := m.AddOffer(name, m.Controller.EnsureUser(cmp.Or(spec.Owner, m.Owner)).Name, app, endpoints)
		o.lingers = spec.Lingers
		for user, access := range spec.Grant {
			if !IsGroupOrRole(user) {
				user = m.Controller.EnsureUser(user).Name
			}
			o.Grants[user] = cmp.Or(permission.Level(access), permission.Consume)
		}
	}
	return nil
}

// consumingUser is the user that a scenario names for an offer, or else its owner.
func (m *Model) consumingUser(user, offerName string) string {
	return m.Controller.EnsureUser(cmp.Or(user, generic.OrZero(m.Spec.Offers[offerName]).Owner, m.Owner)).Name
}

func (b *builder) addConnections(m *Model) error {
	for _, o := range generic.SortedValues(m.Offers) {
		for i, spec := range generic.OrZero(m.Spec.Offers[o.Name]).Connections {
			source := naming.UUIDOf("elsewhere", o.UUID, strconv.Itoa(i))
			if spec.From != "" {
				from, err := b.FindModel(spec.From)
				if err != nil {
					return err
				}
				source = from.UUID
			}
			ep, ok := findEndpoint(o.Endpoints, cmp.Or(spec.Endpoint, o.Endpoints[0].Name))
			if !ok {
				return fmt.Errorf("offer %s has no endpoint %q", o.Name, spec.Endpoint)
			}
			far := Endpoint{scenario.Endpoint{Interface: ep.Interface}, ep.Name, Requirer}
			if ep.Role == Requirer {
				far.Role = Provider
			}
			r := o.connect(
				End{Participant: &o.App.Participant, Endpoint: ep, App: o.App},
				far,
				source,
				m.consumingUser(spec.User, o.Name),
				m.proxyFor(source, o.Name+strconv.Itoa(i), 1),
			)
			r.Orphaned = spec.Orphaned
			r.Subnets, r.Stage, r.Suspended = spec.Subnets, stageSettled, spec.Status == params.StatusSuspended
			r.setStatus(params.StatusJoined, "")
			// No release sets "broken": a connection whose consumer has gone stays joined.
			if spec.Status != "" && spec.Status != "broken" {
				r.setStatus(spec.Status, "")
			}
			if r.Status == params.StatusJoining {
				r.state = scenario.RelationJoining
			}
		}
	}
	return nil
}

func (b *builder) addSAASes(m *Model) error {
	for _, name := range generic.SortedKeys(m.Spec.SAAS) {
		if err := b.addSAAS(m, name, generic.OrZero(m.Spec.SAAS[name])); err != nil {
			return fmt.Errorf("saas %s: %w", name, err)
		}
	}
	return nil
}

func (b *builder) addSAAS(m *Model, name string, spec scenario.SAAS) error {
	source, offerName, err := b.FindMember(spec.Offer)
	if err != nil {
		return err
	}
	o, earlier := source.Offers[offerName], spec.State == scenario.SAASTerminated || spec.State == scenario.SAASStale
	switch {
	case m.Applications[name] != nil:
		return fmt.Errorf("an application is also called %s", name)
	case o == nil && !earlier:
		return fmt.Errorf("there is no offer %q", spec.Offer)
	case o == nil:
		o = &Offer{App: cmp.Or(source.Applications[offerName], &Application{})}
		o.Endpoints = o.App.provided()
	}
	endpoints := o.Endpoints
	if spec.Endpoints != nil {
		endpoints, err = o.App.pick(spec.Endpoints)
		if err != nil {
			return err
		}
	}
	far, seenAs := source.Controller, &source.Controller.Server
	if far.frontingJAAS != nil && far.Client.Absent {
		seenAs = far.frontingJAAS
	}
	path := source.Path()
	if source.Spec.FormerOwner != "" && spec.Nickname == source.Spec.MigratedFrom {
		path = source.Spec.FormerOwner + "/" + source.Name
	}
	s := &SAAS{
		Participant: Participant{
			Name:  name,
			Model: m,
			Dying: spec.State == scenario.SAASDying,
		}, State: spec.State, Since: b.Now,
		URL:        strings.TrimPrefix(cmp.Or(spec.Nickname, seenAs.Nickname())+":"+path+"."+offerName, "-:"),
		sourceUUID: source.UUID, offerName: offerName, offerUUID: o.UUID, ControllerUUID: far.UUID,
		macaroon: &offerMacaroon{o.UUID, source.consumingUser(spec.User, offerName), b.Now.Add(macaroonLife)},
	}
	for _, e := range endpoints {
		s.Endpoints = append(s.Endpoints, m.saasEndpoint(source.RemoteEndpoint(e)))
	}
	if earlier {
		s.offerUUID = naming.UUIDOf("earlier", source.UUID, offerName)
	}
	// A user whom the scenario disables is taken to have been enabled until the start.
	if spec.State == scenario.SAASRenewed || far.spec.Users[s.macaroon.user].Disabled {
		s.macaroon.expires = s.macaroon.expires.Add(Age)
	}
	if spec.State == scenario.SAASHeld {
		s.source = source
	}
	m.SAAS[name], s.consumeVersion = s, m.nextConsumeVersion(s.offerUUID)
	b.after(0, s.connect)
	if far != m.Controller {
		info := far.ConsumeDetails(seenAs)
		m.Controller.saveRecord(far.UUID, "", info.CACert, info.Addrs, source.UUID)
	}
	return nil
}

func (b *builder) addRelations(m *Model) error {
	for _, spec := range m.Spec.Relations {
		ends, err := m.infer(strings.Fields(spec.Between))
		if err == nil {
			err = m.checkRelatable(ends, m.NextRelation)
		}
		if err != nil {
			return fmt.Errorf("relation %q: %w", spec.Between, err)
		}
		r := m.addRelation(ends)
		r.via, r.state = spec.Via, spec.State
		// This follows the relation's registration, which is already on the queue.
		b.after(0, func() { r.applySpec(spec) })
	}
	return nil
}

// applySpec puts a relation that has been made into its odd state.
func (r *Relation) applySpec(spec scenario.Relation) {
	switch spec.State {
	case scenario.RelationSuspended:
		if r.Suspend(true, spec.Message); r.Counterpart != nil {
			r.Counterpart.Suspend(true, spec.Message)
		}
	case scenario.RelationDying:
		r.dying = true
	case scenario.RelationError:
		r.setStatus(params.StatusError, spec.Message)
	case scenario.RelationUnlisted:
		if r.Counterpart != nil {
			r.Counterpart.Unlist()
		}
	default:
	}
}
