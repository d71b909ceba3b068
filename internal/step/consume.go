package step

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"juju-xrel/internal/command"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

const (
	// saasPatience bounds the wait for a SAAS's first status. A controller that cannot connect says so well within it.
	saasPatience = 30 * time.Second
	// noStatusPatience takes its place where no status will come. It leaves time for a refused connection to show.
	noStatusPatience = 3 * time.Second
)

// Consume makes a SAAS, or adds endpoints to one.
type Consume struct {
	base
	SAAS string
	// User is empty for the operator's own user on the offering controller.
	User string
	// Added lists the endpoints that an update brings.
	Added []string

	// needed lists the endpoints that the plan's relations use.
	needed   []string
	existing *state.SAAS
}

// NewConsume plans a SAAS that has the needed endpoints. The caller has made sure
// that one of that name stands for the offer. If it is terminated, the plan must remove it first.
func NewConsume(at Place, saas, user string, needed []string) *Consume {
	s := &Consume{base: base{Place: at, change: Create}, SAAS: saas, User: user, needed: lists.Set(needed)}
	if existing, found := at.Model.Status.Value.SAAS[saas]; found && existing.Fault != state.SAASTerminated {
		s.existing = &existing
		s.Added = state.MissingEndpoints(existing.Endpoints, needed)
		s.change = changeFor(s.observe(at.Model), Update)
	}
	return s
}

func (*Consume) Kind() Kind {
	return Kind{Action: ActionConsume, Name: "consume", Activity: "Consuming", Rank: 30}
}

func (s *Consume) Target() string { return s.SAAS }

// Observe rules out a call on a name that has changed hands, since Juju would add
// the endpoints to the other SAAS, and on a terminated one, which it would destroy by force.
func (s *Consume) Observe(g *topology.Graph) Effect { return s.observe(g.Current(s.Model)) }

func (s *Consume) observe(model *topology.Model) Effect {
	saas, found := model.Status.Value.SAAS[s.SAAS]
	switch {
	case !model.Status.Known():
		return Effect{State: Unknown, Reason: model.Status.Err()}
	case !found:
		return Effect{State: Pending}
	case !s.standsFor(saas):
		reason := raced("SAAS %s in %s stands for %s, not %s", s.SAAS, model.Ref, saas.URL, s.URL)
		return Effect{State: Conflict, Reason: reason}
	case saas.Dying:
		return Effect{State: Conflict, Reason: raced("SAAS %s in %s is being removed", s.SAAS, model.Ref)}
	case saas.Fault == state.SAASTerminated:
		return Effect{State: Conflict, Reason: SAASError{saas}}
	case len(state.MissingEndpoints(saas.Endpoints, s.Added)) > 0:
		return Effect{State: Pending}
	}
	return Effect{State: Done}
}

// standsFor reports whether a SAAS has the URL that the plan found on it, or
// that this run gave it. A controller may drop its own name from the latter.
func (s *Consume) standsFor(saas state.SAAS) bool {
	if s.existing != nil {
		return saas.URL == s.existing.URL
	}
	nickname := saas.URL.Model.Controller
	return saas.URL.SamePath(s.URL) && (nickname == "" || nickname == s.URL.Model.Controller)
}

// SAASError is a consume that Juju accepted, and whose SAAS then reported a fault.
type SAASError struct{ SAAS state.SAAS }

func (e SAASError) Error() string {
	return fmt.Sprintf("SAAS %s has status %s: %s", e.SAAS.Name, e.SAAS.Status, e.SAAS.Message)
}

func (s *Consume) Needs(set *Set) []Need {
	needs := required(ofSAAS[*RemoveSAAS](set, s.Model, s.SAAS), "the old SAAS has not gone")
	for _, offer := range ofOffer[*Offer](set, s.URL) {
		need := Need{Step: offer, Unmet: "the offer was not made"}
		if offer.change != Create {
			// A new SAAS is of use if one of its relations can do without the update.
			need.Unmet = "the offer was not updated"
			need.Optional = s.existing == nil && lists.Count(s.needed, offer.brings) < len(s.needed)
		}
		needs = append(needs, need)
	}
	grants := s.pendingGrants(set)
	for i, grant := range grants {
		essential := juju.SameUser(grant.User, s.ActingUser()) && grant.Had < juju.OfferConsume
		// An offer's grants go in order, so to follow the last is to follow them all.
		if essential || i == len(grants)-1 {
			unmet := grant.User + " was not granted access"
			needs = append(needs, Need{Step: grant, Unmet: unmet, Optional: !essential})
		}
	}
	return needs
}

func (s *Consume) pendingGrants(set *Set) []*Grant {
	return lists.Filter(ofOffer[*Grant](set, s.URL), (*Grant).Pending)
}

// ActingUser names the user on the offering controller whom the SAAS is tied to.
func (s *Consume) ActingUser() string { return cmp.Or(s.User, s.Offering.Controller.User) }

// ForOtherUser reports whether the operator consumes in someone else's name.
func (s *Consume) ForOtherUser() bool {
	return !juju.SameUser(s.ActingUser(), s.Offering.Controller.User)
}

func (s *Consume) isForOperator() bool { return s.Pending() && !s.ForOtherUser() }

func (s *Consume) Call(set *Set) Call {
	call := Call{Send: together(s.send), Shared: true, Prepare: s.prepare, Reads: ReadStatus}
	// A name that is free is guarded by Juju itself, or by the look after the call.
	_, call.LookFirst = s.Model.Status.Value.SAAS[s.SAAS]
	if s.change == Create {
		undo := newRemoveSAAS(s.Place, s.SAAS, s.standsFor)
		undo.whyNot = func(g *topology.Graph) string { return s.whyUndoHarms(g, set) }
		call.Undo = undo
	}
	return call
}

func (s *Consume) prepare(ctx context.Context, api API) error {
	details, err := api.ConsumeDetails(ctx, s)
	if planned := s.OfferUUID(); err == nil && planned != "" && planned != details.Offer {
		return raced("offer %s was removed and made again after it was checked", s.URL)
	}
	return err
}

func (s *Consume) send(ctx context.Context, api API, steps []*Consume) []error {
	var specs []ConsumeSpec
	for _, consume := range steps {
		details, err := api.ConsumeDetails(ctx, consume)
		if err != nil {
			return slices.Repeat([]error{err}, len(steps))
		}
		specs = append(specs, ConsumeSpec{URL: consume.URL, SAAS: consume.SAAS, Details: details})
	}
	return api.Model(s.Model).Consume(ctx, specs)
}

// Wait lasts until the SAAS has heard from its offer. A dead path shows here, before any charm hook has fired.
func (s *Consume) Wait(set *Set) Wait {
	// One left by an interrupted run gets the same wait.
	relating := slices.ContainsFunc(ofSAAS[*Relate](set, s.Model, s.SAAS), (*Relate).Pending)
	if !s.Pending() && (s.existing.Fault == state.SAASSound || !relating) {
		return Wait{}
	}
	regranted := s.existing != nil && len(s.pendingGrants(set)) > 0
	return Wait{
		Judge:    func(look Look) Progress { return s.judge(look, regranted) },
		Activity: "Waiting for each SAAS to reach its offer",
		Model:    ReadStatus,
		Patience: s.patience(set),
		Always:   true,
	}
}

// patience is short if the offered application has set no status for the SAAS to mirror. It stays long if a
// relation is removed on the strength of the SAAS, unless no route between controllers can be dead.
func (s *Consume) patience(set *Set) time.Duration {
	var name string
	if offer := s.plannedOffer(); offer != nil {
		name = offer.Application
	}
	for _, offer := range ofOffer[*Offer](set, s.URL) {
		name = offer.Application
	}
	application := s.Offering.Status.Value.Applications[name]
	guardsRemoval := set.removesRelationIn[s.Model] && !topology.SameController(s.Model, s.Offering)
	if application.Workload == (state.Workload{Status: "unknown"}) && !guardsRemoval {
		return noStatusPatience
	}
	return saasPatience
}

func (s *Consume) judge(look Look, regranted bool) Progress {
	model := look.Graph.Current(s.Model)
	saas, found := model.Status.Value.SAAS[s.SAAS]
	// Juju reports success for several calls that leave no SAAS, or leave it as it was.
	const accepted = "the controller accepted the call, but "
	switch effect := s.observe(model); {
	case effect.State == Conflict:
		return failed(effect.Reason)
	case effect.State == Pending && !found:
		return failed(fmt.Errorf(accepted+"%s has no SAAS %s", model.Ref, s.SAAS))
	case effect.State == Pending:
		return failed(fmt.Errorf(accepted+"SAAS %s in %s still lacks %s", s.SAAS, model.Ref, prose.List(s.Added)))
	case effect.State == Unknown || saas.Fault == state.SAASSilent:
		// Silence shows no fault: a charm that sets no status leaves its SAAS so for good.
		if look.Last {
			return Progress{Stage: Reached}
		}
		return Progress{Stage: Waiting}
	case saas.Fault == state.SAASSound:
		return Progress{Stage: Reached}
	case saas.Fault == state.SAASRefused && regranted && !look.Last:
		// The refusal may date from before this run's grant: Juju tries again only after a while.
		return Progress{Stage: Waiting}
	}
	return failed(SAASError{saas})
}

func (s *Consume) Explain(fault state.FaultKind) (Explanation, bool) {
	switch fault {
	case state.PermissionDenied:
		return s.explainDenial()
	case state.NotFound:
		return s.danglingOnJAAS()
	case state.AlreadyExists, state.NotUpdatable:
		return explained("The name has been taken since the plan was made.",
			command.Fix{Advice: "Consume it under a free name, with --saas (saas: in a manifest)."})
	default:
		return Explanation{}, false
	}
}

// explainDenial works out which of the two controllers refused.
func (s *Consume) explainDenial() (Explanation, bool) {
	offering := s.Offering.Controller
	switch {
	case !s.Model.MayWrite():
		return s.needsModelWrite()
	case s.ForOtherUser() && !offering.Superuser:
		return explained("Only a superuser may consume an offer in someone else's name.",
			command.GrantSuperuserFix(offering))
	}
	return explained("The offering controller hands over an offer only to a user with consume access.",
		command.GrantOfferFix(s.URL, offering.User, juju.OfferConsume))
}

func (s *Consume) Diff() DiffLine {
	return DiffLine{
		Text: s.URL.String() + " as " + s.SAAS + labelled(" for ", s.User),
		Note: labelled("adds ", strings.Join(s.Added, ",")),
	}
}

func (s *Consume) Shell() command.Script {
	script := command.Script{Commands: []command.Line{command.InModel(s.Model.Ref, "consume", s.URL.String(), s.SAAS)}}
	offering := s.Offering.Controller
	var advice []string
	public := offering.Config.Value.PublicDNSAddress
	if public != "" && !offering.JAAS && !topology.SameController(s.Model, s.Offering) {
		advice = append(advice, "Most releases of juju consume do not pass on the public address "+public+".")
	}
	// Run as it stands, it would tie the relation to the operator's own user.
	if s.change == Create && s.ForOtherUser() {
		script.OtherUser = true
		advice = append(advice, "Run this logged in to "+offering.Name+" as "+s.User+
			", and then its relations: juju consume cannot act for another user.")
	}
	script.Advice = strings.Join(advice, " ")
	return script
}

func (s *Consume) Arguments() Arguments {
	arguments := Arguments{SAAS: s.SAAS, User: s.User, Added: s.Added}
	if s.existing != nil {
		arguments.SAASURL = storedURL(s.existing.URL)
	}
	return arguments
}

// storedURL is empty for a SAAS whose URL could not be read.
func storedURL(url juju.OfferURL) string {
	if url == (juju.OfferURL{}) {
		return ""
	}
	return url.String()
}
