package clients

import (
	"context"

	"juju-xrel/internal/state"
)

// Users lists the local users, disabled ones included. Anybody but a superuser is listed only themselves.
func (c *Controller) Users(ctx context.Context) (map[string]state.User, error) {
	params := struct {
		entities
		IncludeDisabled bool `json:"include-disabled"`
	}{entities{[]entity{}}, true}
	reply, err := read[results[item[struct {
		Name     text   `json:"username"`
		Access   string `json:"access"`
		Disabled bool   `json:"disabled"`
	}]]](ctx, c.conns, "", "UserManager", "UserInfo", params)
	if err != nil {
		return nil, c.fail(err, "list the users")
	}
	users := map[string]state.User{}
	for _, listed := range reply.Results {
		if info := listed.Result; listed.err() == nil && info.Name != "" {
			users[info.Name.userName()] = state.User{Superuser: info.Access == "superuser", Disabled: info.Disabled}
		}
	}
	return users, nil
}
