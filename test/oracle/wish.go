// Package oracle judges what a command did to the sandbox's true state against what the operator asked for.
// It imports nothing of the product, so the two cannot be wrong together.
package oracle

import (
	"slices"
	"strings"
)

// Offer is an offer by its true name, whatever a client calls it. Model is "controller:owner/name".
type Offer struct{ Model, Name string }

func (o Offer) String() string { return o.Model + "." + o.Name }

// Path is the offer's URL without a controller.
func (o Offer) Path() string {
	_, path, _ := strings.Cut(o.String(), ":")
	return path
}

// Link is a cross-model relation by what it truly joins, whatever its SAAS is called.
type Link struct {
	Model, Application, Endpoint string
	Offer                        Offer
}

func (l Link) String() string {
	return l.Model + "." + l.Application + ":" + l.Endpoint + " -> " + l.Offer.String()
}

// Use is a model's consumption of an offer.
type Use struct {
	Model string
	Offer Offer
}

// Use is the consumption that the relation needs.
func (l Link) Use() Use { return Use{l.Model, l.Offer} }

// Grant is a user's level on an offer. The empty level is no access.
type Grant struct {
	Offer       Offer
	User, Level string
}

// Rank orders the levels of access.
func Rank(level string) int { return slices.Index([]string{"", "read", "consume", "admin"}, level) }

// Ask is one kind of change: what a command may do, and what must be so if it exits 0.
type Ask[T comparable] struct{ May, Must []T }

// Allow lets the command make a change, and does not require it.
func (a *Ask[T]) Allow(thing T) { a.May = append(a.May, thing) }

// Require makes exit 0 depend on a thing, and does not let the command bring it about.
func (a *Ask[T]) Require(thing T) { a.Must = append(a.Must, thing) }

// Want both allows and requires.
func (a *Ask[T]) Want(thing T) {
	a.Allow(thing)
	a.Require(thing)
}

func (a *Ask[T]) allows(thing T) bool { return slices.Contains(a.May, thing) }

// Wish is all that a command asks for. Any other change is unasked.
type Wish struct {
	Relate, Unrelate, Suspend, Resume Ask[Link]
	Offer, Unoffer                    Ask[Offer]
	// Raise gives the highest level that a user may be given, and Lower the lowest that they may be left with.
	Raise, Lower Ask[Grant]
	// Unconsume lists the idle or terminated SAASes that may go. One whose relations may all go needs no entry.
	Unconsume []Use
	// Replace lists the terminated SAASes that may be consumed anew.
	Replace []Use
	// ThroughJAAS has the offers whose grants go by way of JAAS, which stores none that everyone already has.
	ThroughJAAS []Offer
	// CutsOff says that the users in Lower are to lose their relations too.
	CutsOff bool
	// MovesTo is the new offer of a move.
	MovesTo Offer
}

// cutsOff reports whether a user's relations to an offer may be suspended.
func (w *Wish) cutsOff(offer Offer, user string) bool {
	return w.CutsOff && slices.ContainsFunc(w.Lower.May, func(g Grant) bool {
		return g.Offer == offer && (g.User == user || g.User == Everyone && strings.Contains(user, "@"))
	})
}

// Everyone is the user who stands for all external users.
const Everyone = "everyone@external"
