package manifest

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// These bound one request, so that a runaway file is refused quickly.
const (
	MaxRelations = 10_000
	MaxGrants    = 50_000
	maxOffers    = 50_000
	maxPatterns  = MaxRelations
)

var (
	// The errors for a request past those limits.
	ErrTooManyRelations = tooMany(MaxRelations, "relations")
	ErrTooManyGrants    = tooMany(MaxGrants, "grants")
	errTooManyOffers    = tooMany(maxOffers, "offers")
	errTooManyPatterns  = tooMany(maxPatterns, "patterns")
)

func tooMany(limit int, things string) error {
	return fmt.Errorf("cannot take more than %d %s in one request: split it over several runs", limit, things)
}

// Request is what the operator wants to exist, or to be gone.
type Request struct {
	Offers []OfferRequest
	Ignore []CheckID // for the whole run
	// FromManifest says that each offer's consumers are meant as a full list.
	FromManifest bool
	// Flags are those that name the manifest, for the commands that a fix gives. A saved plan has none.
	Flags Flags
	// Only, if set, confines the run to the relations with an end in one of these scopes.
	Only []juju.Scope
	// OnlyAliases are parts of Only under other names. A JAAS and a controller behind it may both show a model.
	OnlyAliases []juju.Scope
	// BeforeOnly is what Offers was before Only was applied, and nil until then. A prune spares what it lists.
	BeforeOnly []OfferRequest
	// Prunes says that what an exclusive list lacks is to be removed.
	Prunes bool
	// MappedTo lists the controllers and models that --map gives as TO. A prune acts nowhere else.
	// MappedAway lists the models for which others stand. It keeps out of those on a TO controller too.
	MappedTo, MappedAway []juju.Scope
	// Unnamed lists the controllers of the environment that only a prune or a SAAS leads to. A * does not reach them.
	Unnamed []string
	// KeepGoing leaves out what cannot be done, where the run would otherwise stop.
	KeepGoing bool
	// Expanded says that the matches of the patterns are among the consumers, as in a saved plan.
	Expanded bool
}

// OfferRequest is one offer with its grants and consumers.
type OfferRequest struct {
	URL         juju.OfferURL
	Application string       // empty: the existing offer's, else the offer's name
	Endpoints   []string     // at least these
	Grants      []juju.Grant // at least these levels
	Ignore      []CheckID
	Consumers   []ConsumerRequest
	// Patterns stand for more consumers. Expanding them adds their matches to Consumers.
	Patterns  []Pattern
	Exclusive Exclusive
	// NoConsumers and NoGrants say that a manifest spells out "consumers: []" or "grant: {}".
	NoConsumers, NoGrants bool
	// Incomplete says that --keep-going has left out some of the consumers.
	Incomplete bool
	Origin     string // file:line for messages; empty for arguments
}

// ConsumerRequest is one relation to an offer.
type ConsumerRequest struct {
	Application   juju.ApplicationRef
	OfferEndpoint string // empty: inferred
	SAAS          string // empty: the existing SAAS's name, else the offer's
	Via           []netip.Prefix
	ConsumeAs     string // empty: the operator's own user
	Ignore        []CheckID
	Origin        string
}

// ParseVia reads one CIDR from which a consumer's traffic will come.
func ParseVia(text string) (netip.Prefix, error) {
	cidr, err := netip.ParsePrefix(text)
	if err != nil {
		if ip, err := netip.ParseAddr(text); err == nil && ip.Zone() == "" {
			host := netip.PrefixFrom(ip, ip.BitLen())
			return netip.Prefix{}, fmt.Errorf("%q is not a CIDR: for this one address write %s", text, host)
		}
		return netip.Prefix{}, fmt.Errorf("%q is not a CIDR such as 198.51.100.0/24", text)
	}
	if cidr.Bits() == 0 {
		return netip.Prefix{}, fmt.Errorf("%q would admit every address, which Juju refuses", text)
	}
	return cidr.Masked(), nil
}

// ConflictError reports two values for a key that takes one.
type ConflictError struct {
	Subject, Key    string
	Values, Origins [2]string
}

func (e *ConflictError) Error() string {
	at := func(i int) string {
		if e.Origins[i] == "" {
			return fmt.Sprintf("%q", e.Values[i])
		}
		return fmt.Sprintf("%q (%s)", e.Values[i], e.Origins[i])
	}
	return fmt.Sprintf("%s has two values for %s: %s and %s", e.Subject, e.Key, at(0), at(1))
}

// Relations counts the relations asked for. A pattern counts only once it is expanded.
func (r Request) Relations() int { return r.count().relations }

// counts has the things of which a request may have only so many.
type counts struct{ offers, relations, patterns, grants int }

func (r Request) count() counts {
	c := counts{offers: len(r.Offers)}
	for _, offer := range r.Offers {
		c.relations += len(offer.Consumers)
		c.patterns += len(offer.Patterns)
		c.grants += len(offer.Grants)
	}
	return c
}

// CheckLimits refuses a request that has too many of something.
func (r Request) CheckLimits() error {
	switch c := r.count(); {
	case c.relations > MaxRelations:
		return ErrTooManyRelations
	case c.grants > MaxGrants:
		return ErrTooManyGrants
	case c.offers > maxOffers:
		return errTooManyOffers
	case c.patterns > maxPatterns:
		return errTooManyPatterns
	}
	return nil
}

// Normalise unites the entries for one offer or one relation and sorts every
// list, so that the order of a manifest cannot matter. It leaves r as it is.
func (r Request) Normalise() (Request, error) {
	offers, err := unite(r.Offers, func(a, b OfferRequest) int { return a.URL.Compare(b.URL) }, uniteOffers)
	if err != nil {
		return Request{}, err
	}
	r.Offers, r.Ignore = offers, lists.Set(r.Ignore)
	return r, nil
}

func uniteOffers(same []OfferRequest) (offer OfferRequest, err error) {
	offer = OfferRequest{URL: same[0].URL, Origin: same[0].Origin}
	var application singleValue
	for _, o := range same {
		if conflict := application.set(o.Application, o.Origin); conflict != nil {
			conflict.Subject, conflict.Key = "offer "+o.URL.String(), "application"
			return offer, conflict
		}
		offer.Endpoints = append(offer.Endpoints, o.Endpoints...)
		offer.Grants = append(offer.Grants, o.Grants...)
		offer.Ignore = append(offer.Ignore, o.Ignore...)
		offer.Consumers = append(offer.Consumers, o.Consumers...)
		offer.Patterns = append(offer.Patterns, o.Patterns...)
		offer.NoConsumers = offer.NoConsumers || o.NoConsumers
		offer.NoGrants = offer.NoGrants || o.NoGrants
		offer.Incomplete = offer.Incomplete || o.Incomplete
	}
	offer.Exclusive, err = uniteExclusive(same)
	if err != nil {
		return offer, err
	}
	offer.Patterns = unitePatterns(offer.Patterns)
	offer.Application = application.value
	offer.Endpoints = lists.Set(offer.Endpoints)
	offer.Ignore = lists.Set(offer.Ignore)
	offer.Grants = HighestGrants(offer.Grants)
	offer.Consumers, err = unite(offer.Consumers, ConsumerRequest.compare, uniteConsumers)
	return offer, err
}

func (c ConsumerRequest) compare(o ConsumerRequest) int {
	return cmp.Or(c.Application.Compare(o.Application), cmp.Compare(c.OfferEndpoint, o.OfferEndpoint))
}

func uniteConsumers(same []ConsumerRequest) (ConsumerRequest, error) {
	first := same[0]
	consumer := ConsumerRequest{
		Application: first.Application, OfferEndpoint: first.OfferEndpoint, Origin: first.Origin,
	}
	var saas, user singleValue
	for _, c := range same {
		key, conflict := "saas", saas.set(c.SAAS, c.Origin)
		if conflict == nil {
			key, conflict = "consume-as", user.set(c.ConsumeAs, c.Origin)
		}
		if conflict != nil {
			conflict.Subject, conflict.Key = "consumer "+c.Application.String(), key
			return consumer, conflict
		}
		consumer.Via = append(consumer.Via, c.Via...)
		consumer.Ignore = append(consumer.Ignore, c.Ignore...)
	}
	consumer.SAAS, consumer.ConsumeAs = saas.value, user.value
	consumer.Via, consumer.Ignore = lists.CIDRSet(consumer.Via), lists.Set(consumer.Ignore)
	return consumer, nil
}

// singleValue is the value of a key that takes one, and where it was first given.
type singleValue struct{ value, origin string }

func (s *singleValue) set(value, origin string) *ConflictError {
	switch {
	case s.value == "":
		*s = singleValue{value, origin}
	case value != "" && value != s.value:
		return &ConflictError{Values: [2]string{s.value, value}, Origins: [2]string{s.origin, origin}}
	}
	return nil
}

// unite sorts a copy of items and folds each run of equal ones into one.
func unite[T any](items []T, compare func(a, b T) int, fold func([]T) (T, error)) ([]T, error) {
	var united []T
	for rest := lists.Sorted(slices.Values(items), compare); len(rest) > 0; {
		n := 1
		for n < len(rest) && compare(rest[0], rest[n]) == 0 {
			n++
		}
		item, err := fold(rest[:n])
		if err != nil {
			return nil, err
		}
		united, rest = append(united, item), rest[n:]
	}
	return united, nil
}

// HighestGrants keeps each user's highest level, sorted by user.
func HighestGrants(grants []juju.Grant) []juju.Grant {
	var kept []juju.Grant
	places := make(map[string]int)
	byUser := func(a, b juju.Grant) int { return cmp.Compare(a.User, b.User) }
	for _, grant := range lists.Sorted(slices.Values(grants), byUser) {
		if i, found := places[juju.UserKey(grant.User)]; found {
			kept[i].Access = max(kept[i].Access, grant.Access)
		} else {
			places[juju.UserKey(grant.User)] = len(kept)
			kept = append(kept, grant)
		}
	}
	return kept
}

// Controllers lists the controllers of the offers and the consumers, sorted. Patterns may reach others.
func (r Request) Controllers() []string {
	var names []string
	for _, offer := range r.Offers {
		names = append(names, offer.URL.Model.Controller)
		for _, consumer := range offer.Consumers {
			names = append(names, consumer.Application.Model.Controller)
		}
	}
	return lists.Set(names)
}

// CheckID names a check to ignore. Package check has the list of them.
type CheckID string

// IgnoreValidator says why a check cannot be ignored, or that there is none of that name. It gives nil if it can.
type IgnoreValidator func(CheckID) error

func (valid IgnoreValidator) parse(text string) (CheckID, error) {
	return CheckID(text), valid(CheckID(text))
}

// Flags holds the values of -f, --map and --only.
type Flags struct{ Files, Mapping, Only []string }

// Given reports whether the request came from files that another command could be given too.
func (f Flags) Given() bool { return len(f.Files) > 0 }

// Words gives the flags as they would be typed.
func (f Flags) Words() []string {
	var words []string
	add := func(flag string, values []string) {
		for _, value := range values {
			words = append(words, flag, value)
		}
	}
	add("-f", f.Files)
	add("--map", f.Mapping)
	add("--only", f.Only)
	return words
}
