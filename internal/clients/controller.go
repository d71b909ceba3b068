package clients

import (
	"cmp"
	"context"
	"crypto/tls"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/clients/store"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/probe"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// probeTimeout is all that one address gets. It is short because a plan waits
// it out whenever the laptop has no route to the controller's own network.
const probeTimeout = 2 * time.Second

// Controller is the client of one controller, under one of its names in the store.
type Controller struct {
	name  string
	entry store.Controller
	site  *site
}

// Stored gives what the store says, without connecting. The tunnel's Service is left unread.
func (c *Controller) Stored() (uuid juju.UUID, provider string, tunnel state.Tunnel) {
	if proxy := c.entry.Proxy; proxy != nil {
		tunnel = state.Tunnel{APIHost: withoutCredentials(proxy.APIHost), Namespace: prose.Printable(proxy.Namespace), Cluster: clusterID(proxy.CACert)}
	}
	return c.entry.UUID, prose.Printable(c.entry.Provider), tunnel
}

// Login connects if need be, and gives what the controller said.
func (c *Controller) Login(ctx context.Context) (state.Login, error) {
	login, err := c.site.login(ctx)
	login.Addresses = slices.Clone(login.Addresses)
	return login, c.fail(err, "log in")
}

// Service reads the controller's Kubernetes Service, which takes a tunnel.
func (c *Controller) Service(ctx context.Context) (state.Service, error) {
	const what = "read the Kubernetes service"
	if c.site.home.tunnel == nil {
		return state.Service{}, c.fail(&state.Fault{Kind: state.NotSupported, Message: "the store has no usable proxy-config for it"}, what)
	}
	c.site.mu.Lock()
	dead := c.site.dead
	c.site.mu.Unlock()
	if dead != nil {
		return state.Service{}, c.fail(dead, what)
	}
	ctx, cancel := context.WithTimeout(ctx, c.site.pool.config.Timeout)
	defer cancel()
	service, err := c.site.home.tunnel.Service(ctx)
	return service, c.fail(err, what)
}

// Config reads the controller's configuration. JAAS gives most users an empty one.
func (c *Controller) Config(ctx context.Context) (state.ControllerConfig, error) {
	reply, err := read[struct {
		Config struct {
			Name    text `json:"controller-name"`
			APIPort int  `json:"api-port"`
			Public  text `json:"public-dns-address"`
		} `json:"config"`
	}](ctx, c.site, "", "Controller", "ControllerConfig", nil)
	config := reply.Config
	return state.ControllerConfig{Name: string(config.Name), APIPort: config.APIPort, PublicDNSAddress: string(config.Public)}, c.fail(err, "read the configuration")
}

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
		Status text    `json:"status"`
		End    *string `json:"end"`
	} `json:"migration"`
}

var modelLevels = map[text]juju.ModelAccess{"read": juju.ModelRead, "write": juju.ModelWrite, "admin": juju.ModelAdmin}

func (m modelSummary) digest(controller string) state.ModelSummary {
	summary := state.ModelSummary{
		Ref:          juju.ModelRef{Controller: controller, Owner: cmp.Or(m.Qualifier.userName(), m.OwnerTag.user()), Name: string(m.Name)},
		UUID:         juju.UUID(m.UUID),
		Kubernetes:   m.Type == "caas",
		IsController: m.IsController,
		Cloud:        strings.TrimPrefix(string(m.CloudTag), "cloud-"),
		Region:       string(m.Region),
		Provider:     string(m.Provider),
		Access:       modelLevels[m.Access],
		Dying:        m.Life.dying(),
	}
	summary.Version, _ = juju.ParseVersion(string(m.Version)) // zero if not given
	// A migration that was aborted stays on record, with its end.
	if m.Migration != nil && m.Migration.End == nil {
		summary.Migration = cmp.Or(string(m.Migration.Status), "migrating")
	}
	return summary
}

// Models lists the models that the user can see, sorted.
func (c *Controller) Models(ctx context.Context) ([]state.ModelSummary, error) {
	models, err := readWith(ctx, c.site, "", "models of "+c.name, func(ctx context.Context, s *session) ([]state.ModelSummary, error) {
		params := struct {
			User string `json:"user-tag"`
			All  bool   `json:"all,omitempty"`
		}{userTag(s.login.User), s.login.Superuser}
		var reply results[item[modelSummary]]
		if err := s.call(ctx, "ModelManager", "ListModelSummaries", params, &reply); err != nil {
			return nil, err
		}
		var models []state.ModelSummary
		for _, result := range reply.Results {
			// A model may go while it is being listed. Any other gap could hide a namesake.
			if err := result.err(); kindOf(err) == state.NotFound {
				continue
			} else if err != nil {
				return nil, err
			}
			model := result.Result.digest(c.name)
			if s.login.Superuser {
				model.Access = juju.ModelAdmin
			}
			models = append(models, model)
		}
		slices.SortFunc(models, func(a, b state.ModelSummary) int { return cmp.Or(a.Ref.Compare(b.Ref), cmp.Compare(a.UUID, b.UUID)) })
		// Before 4.0, a summary has the access of the local user who shares an external one's name: mostly none.
		if login := s.login; juju.IsExternalUser(login.User) && !login.Superuser && !login.JAAS && !login.Version.AtLeast(4, 0) {
			return models, s.readOwnAccess(ctx, models)
		}
		return models, nil
	})
	return slices.Clone(models), c.fail(err, "list the models")
}

type modelUsers struct {
	Users []struct {
		User   text `json:"user"`
		Access text `json:"access"`
	} `json:"users"`
}

// readOwnAccess sets the caller's access to each model from its list of users.
func (s *session) readOwnAccess(ctx context.Context, models []state.ModelSummary) error {
	var asked entities
	for _, model := range models {
		asked.Entities = append(asked.Entities, entity{modelTag(model.UUID)})
	}
	var reply results[item[modelUsers]]
	if err := s.call(ctx, "ModelManager", "ModelInfo", asked, &reply); err != nil {
		return err
	} else if len(reply.Results) != len(models) {
		return wrongCount(len(reply.Results), len(models))
	}
	for i, info := range reply.Results {
		models[i].Access = juju.ModelNone
		// A model that has just gone is refused, and must not hide the others.
		if info.err() != nil {
			continue
		}
		for _, member := range info.Result.Users {
			if name := member.User.userName(); juju.SameUser(name, s.login.User) || name == juju.Everyone {
				models[i].Access = max(models[i].Access, modelLevels[member.Access])
			}
		}
	}
	return nil
}

// Members gives each user's access to a model that the caller administers.
func (c *Controller) Members(ctx context.Context, model juju.UUID) (map[string]juju.ModelAccess, error) {
	const what = "list the model's users"
	info, err := only(read[results[item[modelUsers]]](ctx, c.site, "", "ModelManager", "ModelInfo", tagged(modelTag(model))))
	if err != nil {
		return nil, c.fail(err, what)
	}
	login, err := c.site.login(ctx)
	if err != nil {
		return nil, c.fail(err, what)
	}
	members, whole := map[string]juju.ModelAccess{}, login.Superuser
	for _, member := range info.Result.Users {
		name, level := member.User.userName(), modelLevels[member.Access]
		members[name] = level
		whole = whole || level == juju.ModelAdmin && (juju.SameUser(name, login.User) || name == juju.Everyone)
	}
	// Anyone else is shown only themselves, which must not pass for the whole list.
	if !whole {
		return nil, c.fail(&state.Fault{Kind: state.PermissionDenied, Message: "it takes admin access to the model"}, what)
	}
	return members, nil
}

// User looks a user up. Only a superuser may ask about someone else.
func (c *Controller) User(ctx context.Context, name string) (state.User, error) {
	params := struct {
		entities
		IncludeDisabled bool `json:"include-disabled"`
	}{tagged(userTag(name)), true}
	info, err := only(read[results[item[struct {
		Access   string `json:"access"`
		Disabled bool   `json:"disabled"`
	}]]](ctx, c.site, "", "UserManager", "UserInfo", params))
	if err != nil {
		return state.User{}, c.fail(err, "look up user %s", name)
	}
	return state.User{Superuser: info.Result.Access == "superuser", Disabled: info.Result.Disabled}, nil
}

// Cloud reads a cloud's definition.
func (c *Controller) Cloud(ctx context.Context, name string) (state.Cloud, error) {
	result, err := only(read[results[struct {
		failure
		Cloud *struct {
			Type     text     `json:"type"`
			Endpoint string   `json:"endpoint"`
			CACerts  []string `json:"ca-certificates"`
			Regions  []struct {
				Name     text   `json:"name"`
				Endpoint string `json:"endpoint"`
			} `json:"regions"`
		} `json:"cloud"`
	}]](ctx, c.site, "", "Cloud", "Cloud", tagged("cloud-"+name)))
	if err == nil && result.Cloud == nil {
		err = errEmptyReply
	}
	// Juju hides a cloud from those who may not add a model to it.
	if kindOf(err) == state.NotFound && !c.site.superuser(ctx) {
		err = &state.Fault{Kind: state.PermissionDenied, Message: "it takes add-model access to the cloud"}
	}
	if err != nil {
		return state.Cloud{}, c.fail(err, "read cloud %s", name)
	}
	cloud := state.Cloud{Type: string(result.Cloud.Type), Endpoint: withoutCredentials(result.Cloud.Endpoint), RegionEndpoints: map[string]string{}}
	for _, region := range result.Cloud.Regions {
		if region.Endpoint != "" {
			cloud.RegionEndpoints[string(region.Name)] = withoutCredentials(region.Endpoint)
		}
	}
	if cloud.Type == "kubernetes" {
		cloud.Cluster = clusterID(result.Cloud.CACerts...)
	}
	return cloud, nil
}

// SecretBackends lists the controller's backends, sorted. Juju 2.9 gives NotSupported.
func (c *Controller) SecretBackends(ctx context.Context) ([]state.SecretBackend, error) {
	params := struct {
		Names  []string `json:"names"`
		Reveal bool     `json:"reveal"`
	}{}
	reply, err := read[results[struct {
		Result struct {
			Name   text `json:"name"`
			Type   text `json:"backend-type"`
			Config struct {
				Endpoint string `json:"endpoint"`
			} `json:"config"`
		} `json:"result"`
	}]](ctx, c.site, "", "SecretBackends", "ListSecretBackends", params)
	var backends []state.SecretBackend
	for _, result := range reply.Results {
		// An item's error is about the backend's health, and may come with a whole result.
		if backend := result.Result; backend.Name != "" {
			backends = append(backends, state.SecretBackend{Name: string(backend.Name), Type: string(backend.Type), Endpoint: withoutCredentials(backend.Config.Endpoint)})
		}
	}
	slices.SortFunc(backends, func(a, b state.SecretBackend) int { return cmp.Compare(a.Name, b.Name) })
	return backends, c.fail(err, "list the secret backends")
}

// Record gives the addresses that this controller has stored for a model on
// another one, or NotFound. Juju does not say that controller's UUID.
func (c *Controller) Record(ctx context.Context, offeringModel juju.UUID) (state.ExternalController, error) {
	record := c.Records(ctx, []juju.UUID{offeringModel})[offeringModel]
	return record.Value, record.Err()
}

// Records is Record for many models, in one call.
func (c *Controller) Records(ctx context.Context, offeringModels []juju.UUID) map[juju.UUID]state.Fact[state.ExternalController] {
	records, models := map[juju.UUID]state.Fact[state.ExternalController]{}, lists.Set(offeringModels)
	if len(models) == 0 {
		return records
	}
	var params entities
	for _, model := range models {
		params.Entities = append(params.Entities, entity{modelTag(model)})
	}
	reply, callErr := read[results[struct {
		failure
		Addresses []text `json:"addresses"`
		CACert    string `json:"cacert"`
	}]](ctx, c.site, "", "Controller", "ControllerAPIInfoForModels", params)
	if callErr == nil && len(reply.Results) != len(models) {
		callErr = wrongCount(len(reply.Results), len(models))
	}
	for i, model := range models {
		var record state.ExternalController
		err := callErr
		if err == nil {
			result := reply.Results[i]
			record, err = state.ExternalController{Addresses: strs(result.Addresses), CACert: result.CACert}, result.err()
		}
		records[model] = state.Read(record, c.fail(err, "read the offering controller's stored addresses"))
	}
	return records
}

// Probe tries one of the controller's addresses from the laptop, verifying it as
// another controller would. An empty caCert means the one in the store.
func (c *Controller) Probe(ctx context.Context, address, caCert string) state.Dial {
	roots, err := parseCA(cmp.Or(caCert, c.entry.CACert))
	if err != nil {
		return state.Dial{Stage: state.DialWrongPeer, Detail: err.Error()}
	}
	pool := c.site.pool
	config := &tls.Config{RootCAs: roots, ServerName: serverName}
	if roots == nil {
		config = &tls.Config{RootCAs: pool.config.Roots, ServerName: state.HostOf(address)}
	}
	ctx, cancel := context.WithTimeout(ctx, min(probeTimeout, pool.config.Timeout))
	defer cancel()
	start := time.Now()
	dial := probe.Address(ctx, pool.network.routes, address, config)
	pool.trace(c.name, "", "probe "+address+" ("+dial.Detail+")", start, nil)
	return dial
}

// Model gives the client for one of the controller's models.
func (c *Controller) Model(uuid juju.UUID) *Model {
	// No UUID would mean the controller's own connection.
	return &Model{controller: c, site: c.site, uuid: cmp.Or(uuid, "unknown")}
}
