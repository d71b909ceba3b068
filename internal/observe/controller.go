package observe

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// controllerReader holds the reads of one controller.
type controllerReader struct {
	ctx    context.Context
	name   string
	client ControllerBackend
	// stored is what the store says of the controller, and cached the models that it last saw there.
	stored state.Controller
	cached modelsByName
	// modelSlots bounds the models that are being read.
	modelSlots *semaphore.Weighted

	login          *lazy[state.Login]
	summaries      *lazy[[]state.ModelSummary]
	config         *lazy[state.ControllerConfig]
	ownConfig      *lazy[state.ModelConfig]
	ownMembers     *lazy[map[string]juju.ModelAccess]
	apiInfo        *lazy[state.ExternalController]
	service        *lazy[state.Service]
	secretBackends *lazy[[]state.SecretBackend]
	// grantedOffers are all that the user may read, in models that they need not be able to list.
	grantedOffers *lazy[[]state.Offer]
	modelOffers   *lazyMap[juju.ModelRef, []state.Offer]
	users         *lazyMap[string, state.User]
	allUsers      *lazy[map[string]state.User]
	clouds        *lazyMap[string, state.Cloud]
	clusterIPs    *lazyMap[string, state.Dial]
	redirects     *lazyMap[juju.UUID, state.Destination]
	dialler       *dialler
	// listAllOffers reads the offers of every model, once.
	listAllOffers func()
	// askingDepartures is held while the controller is asked which models have left it.
	askingDepartures sync.Mutex

	mu      sync.Mutex
	inScope bool
	// needsAllModels says that the controller is a scope, or is searched.
	needsAllModels bool
	// models includes those that are only guessed to be there.
	models map[state.ModelKey]*modelReader
	// found holds the models that the controller has shown to be there, by name.
	found      map[string][]*modelReader
	prefetched int
	targets    map[juju.ModelRef]state.Target
	records    map[juju.UUID]state.Fact[state.ExternalController]
	departures map[juju.UUID]state.Fact[state.Destination]
	dials      map[string]state.Dial
	probes     map[string]state.Fact[state.Dial]
	// neverLeft holds the models of which the bulk call would have told, and did not.
	neverLeft map[juju.UUID]bool
}

func newControllerReader(ctx context.Context, reader Reader, name string) *controllerReader {
	client := reader.Backend(name)
	c := &controllerReader{
		ctx:            ctx,
		name:           name,
		client:         client,
		stored:         state.Controller{Name: name},
		cached:         indexByName(reader.Store.Models(name)),
		modelSlots:     semaphore.NewWeighted(ModelsAtOnce),
		login:          newLazy(func() state.Fact[state.Login] { return loginFact(client.Login(ctx)) }),
		summaries:      lazyCall(ctx, client.Models),
		config:         lazyCall(ctx, client.Config),
		service:        lazyCall(ctx, client.Service),
		secretBackends: lazyCall(ctx, client.SecretBackends),
		allUsers:       lazyCall(ctx, client.Users),
		modelOffers:    newLazyMap(ctx, client.Offers),
		clouds:         newLazyMap(ctx, client.Cloud),
		dialler:        &dialler{probe: client.Probe, started: map[string]*timedDial{}},
		models:         map[state.ModelKey]*modelReader{},
		found:          map[string][]*modelReader{},
		targets:        map[juju.ModelRef]state.Target{},
		records:        map[juju.UUID]state.Fact[state.ExternalController]{},
		departures:     map[juju.UUID]state.Fact[state.Destination]{},
		neverLeft:      map[juju.UUID]bool{},
		dials:          map[string]state.Dial{},
	}
	c.stored.UUID, c.stored.Provider, c.stored.Tunnel = client.Stored()
	c.ownConfig = ofOwnModel(c, func(m *modelReader) *lazy[state.ModelConfig] { return m.config })
	c.ownMembers = ofOwnModel(c, func(m *modelReader) *lazy[map[string]juju.ModelAccess] { return m.members })
	c.apiInfo = newLazy(c.readAPIInfo)
	c.grantedOffers = lazyCall(ctx, func(ctx context.Context) ([]state.Offer, error) {
		return client.FindOffers(ctx, juju.ModelRef{})
	})
	c.users = newLazyMap(ctx, c.readUser)
	c.redirects = newLazyMap(ctx, func(ctx context.Context, model juju.UUID) (state.Destination, error) {
		return c.model(model).client.Redirect(ctx)
	})
	c.clusterIPs = newLazyMap(ctx, c.dialClusterIP)
	c.listAllOffers = sync.OnceFunc(c.readAllOffers)
	return c
}

// loginFact keeps the end of a certificate that has kept the login from being tried.
func loginFact(login state.Login, err error) state.Fact[state.Login] {
	fact := state.Read(login, err)
	fact.Value.CertificateExpiry = login.CertificateExpiry
	return fact
}

// answers logs in, and reports whether that worked.
func (c *controllerReader) answers() bool { return c.login.get().Known() }

// listingError says why the controller's models are not known; nil if they are.
func (c *controllerReader) listingError() error {
	if !c.answers() {
		return c.login.get().Err()
	}
	return c.summaries.get().Err()
}

// listed gives the models that the controller lists, and none if it does not answer.
func (c *controllerReader) listed() []state.ModelSummary { return c.summaries.get().Value }

// atLogin is what is known of the controller once it has answered, and before any call.
func (c *controllerReader) atLogin() *topology.Controller {
	known := c.stored
	known.Login = c.login.get().Value
	return &topology.Controller{Controller: known}
}

// withModels adds the list of models to atLogin.
func (c *controllerReader) withModels() *topology.Controller {
	known := c.atLogin()
	known.Models = c.summaries.get()
	return known
}

// model gives the reader of a model that may or may not be there.
func (c *controllerReader) model(uuid juju.UUID) *modelReader { return c.modelAt(state.ModelKey(uuid)) }

func (c *controllerReader) modelAt(key state.ModelKey) *modelReader {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.models[key] == nil {
		c.models[key] = newModelReader(c, key.UUID())
	}
	return c.models[key]
}

// add makes a model part of the estate, once however many names it has.
func (c *controllerReader) add(summary state.ModelSummary, listed bool) *modelReader {
	m := c.modelAt(summary.Key())
	c.mu.Lock()
	defer c.mu.Unlock()
	if !m.found {
		m.found, m.summary, m.listed = true, summary, listed
		c.found[summary.Ref.Name] = append(c.found[summary.Ref.Name], m)
	}
	return m
}

// addListed adds every model that the controller lists.
func (c *controllerReader) addListed() {
	for _, summary := range c.listed() {
		c.add(summary, true)
	}
}

// foundModel gives nil unless the model is part of the estate.
func (c *controllerReader) foundModel(uuid juju.UUID) *modelReader {
	return c.foundAt(state.ModelKey(uuid))
}

func (c *controllerReader) foundAt(key state.ModelKey) *modelReader {
	c.mu.Lock()
	defer c.mu.Unlock()
	if m := c.models[key]; m != nil && m.found {
		return m
	}
	return nil
}

func (c *controllerReader) foundNamed(name string) []*modelReader {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.found[name])
}

func (c *controllerReader) foundModels() []*modelReader {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Concat(slices.Collect(maps.Values(c.found))...)
}

// prefetch connects to a model that the store's cache suggests while the controller
// is still being asked, which saves a connection's four round trips. The controller's
// own list decides; a wrong guess is dropped.
func (c *controllerReader) prefetch(uuid juju.UUID, kinds state.Kind) {
	m := c.model(uuid)
	c.mu.Lock()
	defer c.mu.Unlock()
	if !m.prefetched && c.prefetched < ModelsAtOnce {
		m.prefetched = true
		c.prefetched++
		m.begin(kinds)
	}
}

// readAllOffers adds every model that the user can see anything of, with its offers.
func (c *controllerReader) readAllOffers() {
	var granted sync.WaitGroup
	if !c.login.get().Value.Superuser {
		granted.Go(c.grantedOffers.need)
	}
	summaries := c.listed()
	listed, err := c.client.OffersOf(c.ctx, lists.Map(summaries, refOf))
	granted.Wait()

	byModel := maps.Collect(lists.GroupBy(listed, state.Offer.ModelKey))
	lists.InParallel(summaries, func(summary state.ModelSummary) {
		m := c.add(summary, true)
		if err == nil {
			m.setOffers(state.Know(byModel[summary.Key()]))
		} else {
			// One model that is going away fails the call for all, so each is then asked alone.
			m.readOffers()
		}
	})
	found := c.grantedOffers.result()
	for _, offers := range lists.GroupBy(found.Value, state.Offer.ModelKey) {
		if m := c.add(summaryOf(offers), false); !m.listed {
			m.setOffers(found.With(offers))
		}
	}
}

// summaryOf is all that the offers of one model say of it.
func summaryOf(offers []state.Offer) state.ModelSummary {
	return state.ModelSummary{Ref: offers[0].URL.Model, UUID: offers[0].Model}
}

// readUser answers for the operator's own user from the login, which costs no call.
func (c *controllerReader) readUser(ctx context.Context, name string) (state.User, error) {
	if login := c.login.get().Value; juju.SameUser(name, login.User) {
		return state.User{Superuser: login.Superuser}, nil
	}
	return c.client.User(ctx, name)
}

// ofOwnModel is a fact of the controller's own model. It stays unread if the user cannot see that.
func ofOwnModel[T any](c *controllerReader, pick func(*modelReader) *lazy[T]) *lazy[T] {
	return newLazy(func() state.Fact[T] {
		if own, visible := c.withModels().OwnSummary(); visible {
			return pick(c.model(own.UUID)).read()
		}
		return state.Fact[T]{}
	})
}

// readOwnCloud reads the cloud that the controller itself runs on.
func (c *controllerReader) readOwnCloud() {
	if own, visible := c.withModels().OwnSummary(); visible {
		c.clouds.need(own.Cloud)
	}
}

// result gives what has been read. No read may be under way, except on a guess.
func (c *controllerReader) result() state.Controller {
	read := c.stored
	read.InScope, read.Redirects = c.inScope, c.redirectsResult()
	login := c.login.get()
	if !login.Known() {
		read.Fault, read.CertificateExpiry = login.Fault, login.Value.CertificateExpiry
		return read
	}
	read.Login = login.Value
	read.Tunnel.Service = c.service.result()
	read.Config = c.config.result()
	read.Models = c.modelsResult()
	read.OwnConfig = c.ownConfig.result()
	read.APIInfo = c.apiInfo.result()
	read.Users, read.UsersListed = c.usersResult(), len(c.allUsers.result().Value) > 0
	read.Clouds = c.clouds.results()
	read.SecretBackends = c.secretBackends.result()
	read.Records, read.Dials = maps.Clone(c.records), maps.Clone(c.dials)
	if len(c.probes) > 0 {
		read.Probes = maps.Clone(c.probes)
	}
	read.Hosted = map[state.ModelKey]state.Model{}
	for _, m := range c.foundModels() {
		read.Hosted[m.summary.Key()] = m.result()
	}
	shareCharms(slices.Collect(maps.Values(read.Hosted)))
	return read
}

// modelsResult is partial if the models that show only their offers could not be searched for.
func (c *controllerReader) modelsResult() state.Fact[[]state.ModelSummary] {
	summaries, granted := c.summaries.result(), c.grantedOffers.result()
	if summaries.IsExcerpt() && c.needsAllModels {
		summaries.Read = state.Failed
	}
	if summaries.Known() && searchFailed(granted.Err()) {
		return state.KnowPart(summaries.Value, cmp.Or(summaries.Fault.Message, granted.Why()))
	}
	return summaries
}

// searchFailed tells a search for offers that broke from one that Juju answers with a refusal if nothing fits.
func searchFailed(err error) bool {
	kind := state.KindOf(err)
	return err != nil && kind != state.NotFound && kind != state.PermissionDenied
}

func denied(format string, args ...any) error {
	return &state.Fault{Kind: state.PermissionDenied, Message: fmt.Sprintf(format, args...)}
}
