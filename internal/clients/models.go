package clients

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
)

type modelSummary struct {
	Name         text `json:"name"`
	UUID         text `json:"uuid"`
	Type         text `json:"type"`
	OwnerTag     text `json:"owner-tag"`
	Qualifier    text `json:"qualifier"` // 4.0's name for the owner
	IsController bool `json:"is-controller"`
	CloudTag     text `json:"cloud-tag"`
	Region       text `json:"cloud-region"`
	Provider     text `json:"provider-type"`
	Version      text `json:"agent-version"`
	Access       text `json:"user-access"`
	Life         text `json:"life"`
	Migration    *struct {
		Status message `json:"status"`
		End    *string `json:"end"`
	} `json:"migration"`
}

var modelLevels = map[text]juju.ModelAccess{"read": juju.ModelRead, "write": juju.ModelWrite, "admin": juju.ModelAdmin}

func (m modelSummary) digest(c *Controller) state.ModelSummary {
	owner := cmp.Or(m.Qualifier.userName(), m.OwnerTag.user())
	summary := state.ModelSummary{
		Ref:          juju.ModelRef{Controller: c.name, Owner: owner, Name: string(m.Name)},
		UUID:         juju.UUID(m.UUID),
		Kubernetes:   m.Type == "caas",
		IsController: m.IsController,
		Cloud:        strings.TrimPrefix(string(m.CloudTag), "cloud-"),
		Region:       string(m.Region),
		Provider:     string(m.Provider),
		Granted:      state.Know(modelLevels[m.Access]),
		Dying:        m.Life.dying(),
	}
	summary.Version, _ = juju.ParseVersion(string(m.Version)) // zero if not given
	// A migration that was aborted stays on record, with its end.
	if m.Migration != nil && m.Migration.End == nil {
		summary.Migration = cmp.Or(c.conns.pool.redactor().clean(m.Migration.Status), "migrating")
	}
	return summary
}

// Models lists the models that the user can see, sorted.
func (c *Controller) Models(ctx context.Context) ([]state.ModelSummary, error) {
	models, err := readWith(ctx, c.conns, "", "models of "+c.name, c.readModels)
	if err == nil && len(models) == 0 && c.entersStoredModel(ctx) {
		err = errNoList("models")
	}
	return slices.Clone(models), c.fail(err, "list the models")
}

// entersStoredModel tests an empty list of models against the first few that the store remembers.
// An external user may enter by a grant to everyone, so for them that would prove nothing.
func (c *Controller) entersStoredModel(ctx context.Context) bool {
	const tried = 3
	stored := c.conns.pool.config.Store.Models(c.name)
	if juju.IsExternalUser(c.entry.User) {
		return false
	}
	return slices.ContainsFunc(stored[:min(tried, len(stored))], func(model state.ModelSummary) bool {
		_, err := c.conns.session(ctx, model.UUID)
		return err == nil
	})
}

func (c *Controller) readModels(ctx context.Context, s *session) ([]state.ModelSummary, error) {
	login := s.login
	// Asked for all models, Juju 4.0 gives no access levels.
	grantsApart := login.Superuser && !login.JAAS && login.Version.AtLeast(4, 0)
	var granted []state.ModelSummary
	var grants errgroup.Group
	if grantsApart {
		grants.Go(func() (err error) {
			granted, err = c.listModels(ctx, s, false)
			return err
		})
	}
	models, err := c.listModels(ctx, s, login.Superuser)
	grantsErr := grants.Wait()
	if err != nil {
		return nil, err
	}
	// A superuser is shown the controller's own model at least.
	if len(models) == 0 && login.Superuser && !login.JAAS {
		return nil, errNoList("models")
	}

	external := juju.IsExternalUser(login.User)
	switch {
	case grantsApart:
		copyGrants(models, granted, c.fail(grantsErr, "list the user's own models"), external)
	case login.JAAS && login.Superuser:
		// JAAS makes its admins admins of every model.
		for i := range models {
			models[i].Granted = state.Know(juju.ModelAdmin)
		}
	case external && !login.JAAS && !login.Version.AtLeast(4, 0) && len(models) > 0:
		// A summary then has the access of the local user who shares the name: mostly none.
		err := c.readGrants(ctx, s, models)
		if err != nil && !login.Superuser {
			return nil, err
		}
	}

	c.conns.mu.Lock()
	defer c.conns.mu.Unlock()
	for i, model := range models {
		c.conns.modelNames[model.UUID] = model.Ref.Local()
		models[i].Access = model.Granted.Value
		if login.Superuser {
			models[i].Access = juju.ModelAdmin
		}
	}
	return models, nil
}

func (c *Controller) listModels(ctx context.Context, s *session, all bool) ([]state.ModelSummary, error) {
	params := struct {
		User string `json:"user-tag"`
		All  bool   `json:"all,omitempty"`
	}{userTag(s.login.User), all}
	var reply listing[item[modelSummary]]
	if err := s.call(ctx, "ModelManager", "ListModelSummaries", params, &reply); err != nil {
		return nil, err
	}
	if !reply.Results.Present {
		return nil, errNoList("models")
	}
	var models []state.ModelSummary
	for _, result := range reply.Results.Value {
		err := result.err()
		// A model may go while it is being listed. Any other gap could hide a namesake.
		if kindOf(err) == state.NotFound {
			continue
		}
		if err != nil {
			return nil, err
		}
		models = append(models, result.Result.digest(c))
	}
	lists.Sort(models, func(a, b state.ModelSummary) int {
		return cmp.Or(a.Ref.Compare(b.Ref), cmp.Compare(a.UUID, b.UUID))
	})
	return models, nil
}

// copyGrants sets each model's grant from the list of those that the user holds one on, or from that list's error.
func copyGrants(models, granted []state.ModelSummary, err error, external bool) {
	levels := map[juju.UUID]juju.ModelAccess{}
	for _, model := range granted {
		levels[model.UUID] = model.Granted.Value
	}
	for i, model := range models {
		level, listed := levels[model.UUID]
		models[i].Granted = state.Read(level, err)
		if err == nil && !listed && external {
			why := &state.Fault{Message: "a grant to " + juju.Everyone + " may not be listed"}
			models[i].Granted = state.Missing[juju.ModelAccess](why)
		}
	}
}

type modelUsers struct {
	Users []struct {
		User   text `json:"user"`
		Access text `json:"access"`
	} `json:"users"`
}

// readGrants sets the caller's grant on each model from the model's list of users.
func (c *Controller) readGrants(ctx context.Context, s *session, models []state.ModelSummary) error {
	asked := tagged(lists.Map(models, func(model state.ModelSummary) string { return modelTag(model.UUID) })...)
	var reply results[item[modelUsers]]
	callErr := s.call(ctx, "ModelManager", "ModelInfo", asked, &reply)
	if callErr == nil && len(reply.Results) != len(models) {
		callErr = wrongCount(len(reply.Results), len(models))
	}
	for i := range models {
		level, err := juju.ModelNone, callErr
		if err == nil {
			// A model that has just gone is refused, and must not hide the others.
			level, err = grantIn(reply.Results[i], s.login.User)
		}
		models[i].Granted = state.Read(level, c.fail(err, "list the model's users"))
	}
	return callErr
}

func grantIn(info item[modelUsers], user string) (juju.ModelAccess, error) {
	if err := info.err(); err != nil {
		return juju.ModelNone, err
	}
	if info.Result.Users == nil {
		return juju.ModelNone, errNoList("users")
	}
	level := juju.ModelNone
	for _, member := range info.Result.Users {
		if name := member.User.userName(); juju.SameUser(name, user) || name == juju.Everyone {
			level = max(level, modelLevels[member.Access])
		}
	}
	return level, nil
}

// Members gives each user's access to a model that the caller administers.
func (c *Controller) Members(ctx context.Context, model juju.UUID) (map[string]juju.ModelAccess, error) {
	members, err := c.members(ctx, model)
	return members, c.fail(err, "list the model's users")
}

func (c *Controller) members(ctx context.Context, model juju.UUID) (map[string]juju.ModelAccess, error) {
	params := tagged(modelTag(model))
	info, err := only(read[results[item[modelUsers]]](ctx, c.conns, "", "ModelManager", "ModelInfo", params))
	if err != nil {
		return nil, err
	}
	login, err := c.conns.login(ctx)
	if err != nil {
		return nil, err
	}
	level, err := grantIn(info, login.User)
	if err != nil {
		return nil, err
	}
	// Anyone else is shown only themselves, which must not pass for the whole list.
	if !login.Superuser && level != juju.ModelAdmin {
		return nil, &state.Fault{Kind: state.PermissionDenied, Message: "it takes admin access to the model"}
	}
	members := map[string]juju.ModelAccess{}
	for _, member := range info.Result.Users {
		members[member.User.userName()] = modelLevels[member.Access]
	}
	return members, nil
}
