package world

import (
	"errors"
	"fmt"
	"slices"

	"juju-xrel/internal/sandbox/generic"
	"juju-xrel/internal/sandbox/naming"
	"juju-xrel/internal/sandbox/params"
	"juju-xrel/internal/sandbox/permission"
	"juju-xrel/internal/sandbox/release"
	"juju-xrel/internal/sandbox/scenario"
)

// Offer is some of an application's endpoints, offered to other models.
type Offer struct {
	Model       *Model
	Name, UUID  string
	Description string
	App         *Application
	// Endpoints are under their aliases, which only consumers see.
	Endpoints []Endpoint
	Grants    map[string]permission.Level
	// Connections are this model's ends of its consumers' relations.
	Connections []*Relation
	// consumers are the SAASes that have connected at some time.
	consumers []*SAAS
	lingers   bool
}

func (o *Offer) URL() string { return o.Model.Path() + "." + o.Name }

// Level is a user's access, which for the model's admins is always admin.
func (o *Offer) Level(user string) permission.Level {
	if o.Model.Allows(user, permission.Admin) {
		return permission.Admin
	}
	return o.held(user)
}

func (o *Offer) Allows(user string, wanted permission.Level) bool {
	return permission.OfferLevels.Covers(o.Level(user), wanted)
}

func (m *Model) AddOffer(name, owner string, app *Application, endpoints []Endpoint) *Offer {
	o := &Offer{
		Model: m, Name: name, UUID: m.nextUUID(m.UUID + name), App: app, Endpoints: endpoints,
		Grants: map[string]permission.Level{naming.Everyone: permission.Read, owner: permission.Admin},
	}
	m.Offers[name] = o
	return o
}

// Unlist loses a connection's record, as an import into 3.6 does. The relation works on, but its offer
// neither lists nor counts it, and can be removed without force.
func (r *Relation) Unlist() { r.Offer.Connections = generic.Without(r.Offer.Connections, r) }

// Remove takes the offer away, with any relations that it still has.
func (o *Offer) Remove() {
	m := o.Model
	if len(o.Connections) > 0 && m.Controller.HasQuirk(scenario.ForceBreaksSiblings) {
		for _, r := range o.App.Relations {
			if r.Offer != nil && r.Offer != o {
				r.Destroy(true)
			}
		}
	}
	for _, r := range m.Relations {
		if r.Offer == o {
			r.remove()
		}
	}
	delete(m.Offers, o.Name)
	for _, s := range o.consumers {
		if s.source != nil {
			m.after(m.Delays.Remove, s.terminate)
		}
	}
	if app := m.Applications[o.Name]; app != nil && m.Controller.HasQuirk(scenario.OfferRemovalDropsSecrets) {
		app.secretsLost = true
		for _, r := range app.Relations {
			r.readSecrets()
		}
	}
}

// Offerable checks a request's endpoints, which map aliases to the charm's names.
func (a *Application) Offerable(name string, aliases map[string]string) ([]Endpoint, error) {
	switch {
	case !naming.ValidApplication.MatchString(name):
		return nil, params.Errorf(params.CodeNotValid, "offer name %q not valid", name)
	case a.Dying:
		return nil, fmt.Errorf("application %q is not alive", a.Name)
	case len(aliases) == 0 && a.Model.IsJuju4():
		return nil, params.Errorf(params.CodeNotValid, "endpoints cannot be empty")
	}
	checksScope := a.Model.Controller.Release.AtLeast(
		release.New(3, 3, 4),
		release.New(3, 4, 0),
		release.New(3, 5, 0),
		release.New(3, 6, 0),
		release.New(4, 0, 8),
	)
	var endpoints []Endpoint
	for _, alias := range generic.SortedKeys(aliases) {
		picked, err := a.pick([]string{aliases[alias]})
		if err != nil {
			return nil, fmt.Errorf("getting relation endpoint for relation %q and application %q: %w", aliases[alias],
				a.Name, err)
		}
		if picked[0].Scope == params.ScopeContainer && checksScope {
			return nil, fmt.Errorf("can only offer endpoints with global scope, provided scope %q",
				params.ScopeContainer)
		}
		picked[0].Name = alias
		endpoints = append(endpoints, picked[0])
	}
	return endpoints, a.Model.checkAlive()
}

// Update replaces the offer's endpoints, and even its application, where the release allows it.
func (o *Offer) Update(app *Application, endpoints []Endpoint) error {
	dropped := func(e Endpoint) bool { return !slices.Contains(endpoints, e) }
	if o.Model.IsJuju4() {
		same := app == o.App && len(endpoints) == len(o.Endpoints) && !slices.ContainsFunc(o.Endpoints, dropped)
		if !same || !o.Model.Controller.Release.AtLeast(release.New(4, 0, 13)) {
			return params.Errorf(params.CodeBadRequest, "offer %q already exists, updating offers is not supported",
				o.Name)
		}
		return nil
	}
	for _, c := range o.Connections {
		name := c.Local().Endpoint.Name
		if _, kept := findEndpoint(endpoints, name); !kept {
			return fmt.Errorf("cannot update application offer %q: application endpoint %q has active consumers",
				o.Name, name)
		}
	}
	o.App, o.Endpoints = app, endpoints
	return nil
}

// Revoke sets the level below the named one. It does so whatever the user held, and so can raise them.
func (o *Offer) Revoke(user string, access permission.Level) error {
	m, held := o.Model, o.Grants[user]
	switch {
	case held == "" && m.IsJuju4():
		return nil
	case held == "":
		return params.Errorf(params.CodeNotFound, "could not revoke offer access: offer user %q does not exist", user)
	}
	permission.SetLevel(o.Grants, user, permission.OfferLevels.Below(access))
	// Juju looks at the user's own grant here, and not at that of everyone@external.
	keeps := permission.OfferLevels.Covers(o.Grants[user], permission.Consume) || m.Allows(user, permission.Admin)
	if !m.IsJuju4() || m.Controller.Release.Compare(release.New(4, 0, 16)) >= 0 {
		for _, c := range o.Connections {
			if c.User == user && !c.Suspended && !keeps {
				c.Suspend(true, "")
			}
		}
	}
	o.scheduleRenewals()
	return nil
}

// RevokeThroughJIMM removes only the named level, and then fails if the user still has it by another route.
func (o *Offer) RevokeThroughJIMM(user string, access permission.Level) error {
	o.RemoveTuple(user, access)
	if o.Allows(user, access) {
		return errors.New("unable to completely revoke given access due to other relations")
	}
	return nil
}
