package juju

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
)

// MaxRelations bounds one request, so that a runaway file is refused quickly.
const MaxRelations = 10_000

// Request is what the operator wants to exist, or to be gone.
type Request struct {
	Offers []OfferRequest
	Ignore []CheckID // for the whole run
	// FromManifest says that each offer's consumers are meant as a full list.
	FromManifest bool
}

// OfferRequest is one offer with its grants and consumers.
type OfferRequest struct {
	URL         OfferURL
	Application string   // empty: the existing offer's, else the offer's name
	Endpoints   []string // at least these
	Grants      []Grant  // at least these levels
	Ignore      []CheckID
	Consumers   []ConsumerRequest
	Origin      string // file:line for messages; empty for arguments
}

// ConsumerRequest is one relation to an offer.
type ConsumerRequest struct {
	Application   ApplicationRef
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
			return netip.Prefix{}, fmt.Errorf("%q is not a CIDR: for this one address write %s", text, netip.PrefixFrom(ip, ip.BitLen()))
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

// Relations counts the relations asked for.
func (r Request) Relations() int {
	n := 0
	for _, offer := range r.Offers {
		n += len(offer.Consumers)
	}
	return n
}

// Normalise unites the entries for one offer or one relation and sorts every
// list, so that the order of a manifest cannot matter. It leaves r as it is.
func (r Request) Normalise() (Request, error) {
	offers, err := unite(r.Offers, func(a, b OfferRequest) int { return a.URL.Compare(b.URL) }, (*OfferRequest).absorb)
	if err != nil {
		return Request{}, err
	}
	for i := range offers {
		offer := &offers[i]
		offer.Endpoints, offer.Ignore, offer.Grants = Set(offer.Endpoints), Set(offer.Ignore), HighestGrants(offer.Grants)
		if offer.Consumers, err = unite(offer.Consumers, ConsumerRequest.compare, (*ConsumerRequest).absorb); err != nil {
			return Request{}, err
		}
		for j := range offer.Consumers {
			consumer := &offer.Consumers[j]
			consumer.Ignore, consumer.Via = Set(consumer.Ignore), CIDRSet(consumer.Via)
		}
	}
	return Request{Offers: offers, Ignore: Set(r.Ignore), FromManifest: r.FromManifest}, nil
}

func (o *OfferRequest) absorb(other OfferRequest) error {
	if o.Application == "" && other.Application != "" {
		o.Origin = other.Origin
	}
	o.Endpoints = slices.Concat(o.Endpoints, other.Endpoints)
	o.Grants = slices.Concat(o.Grants, other.Grants)
	o.Ignore = slices.Concat(o.Ignore, other.Ignore)
	o.Consumers = slices.Concat(o.Consumers, other.Consumers)
	return single(&o.Application, other.Application, ConflictError{Subject: "offer " + o.URL.String(), Key: "application", Origins: [2]string{o.Origin, other.Origin}})
}

func (c ConsumerRequest) compare(o ConsumerRequest) int {
	return cmp.Or(c.Application.Compare(o.Application), cmp.Compare(c.OfferEndpoint, o.OfferEndpoint))
}

func (c *ConsumerRequest) absorb(other ConsumerRequest) error {
	c.Via = slices.Concat(c.Via, other.Via)
	c.Ignore = slices.Concat(c.Ignore, other.Ignore)
	conflict := ConflictError{Subject: "consumer " + c.Application.String(), Key: "saas", Origins: [2]string{c.Origin, other.Origin}}
	if err := single(&c.SAAS, other.SAAS, conflict); err != nil {
		return err
	}
	conflict.Key = "consume-as"
	return single(&c.ConsumeAs, other.ConsumeAs, conflict)
}

func single(have *string, other string, conflict ConflictError) error {
	if *have != "" && other != "" && *have != other {
		conflict.Values = [2]string{*have, other}
		return &conflict
	}
	*have = cmp.Or(*have, other)
	return nil
}

// unite sorts a copy of items and folds equal neighbours into one.
func unite[T any](items []T, compare func(a, b T) int, absorb func(*T, T) error) ([]T, error) {
	var united []T
	for _, item := range slices.SortedStableFunc(slices.Values(items), compare) {
		if last := len(united) - 1; last < 0 || compare(united[last], item) != 0 {
			united = append(united, item)
		} else if err := absorb(&united[last], item); err != nil {
			return nil, err
		}
	}
	return united, nil
}

// HighestGrants keeps each user's highest level, sorted by user.
func HighestGrants(grants []Grant) []Grant {
	var kept []Grant
	for _, grant := range slices.SortedFunc(slices.Values(grants), func(a, b Grant) int { return cmp.Compare(a.User, b.User) }) {
		if i := slices.IndexFunc(kept, func(g Grant) bool { return SameUser(g.User, grant.User) }); i >= 0 {
			kept[i].Access = max(kept[i].Access, grant.Access)
		} else {
			kept = append(kept, grant)
		}
	}
	return kept
}

// Set gives a sorted copy without repeats, nil if empty.
func Set[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// CIDRSet is Set for CIDRs.
func CIDRSet(cidrs []netip.Prefix) []netip.Prefix {
	return slices.Compact(slices.SortedFunc(slices.Values(cidrs), netip.Prefix.Compare))
}

// Strings gives the text of each item, nil if there is none.
func Strings[T fmt.Stringer](items []T) []string {
	var texts []string
	for _, item := range items {
		texts = append(texts, item.String())
	}
	return texts
}
