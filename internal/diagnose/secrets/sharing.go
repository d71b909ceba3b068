package secrets

import (
	"juju-xrel/internal/catalog"
	"juju-xrel/internal/plan"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
	"juju-xrel/internal/topology"
)

// Basis is how it is known whether an end shares a secret.
type Basis int

// The bases, from the weakest.
const (
	// Guessed is for an interface that the catalogue lacks, and of which the estate shows nothing.
	Guessed Basis = iota
	Listed
	// NotAskedFor is for a secret that may be given only on request, to a requirer that is seen not to ask.
	NotAskedFor
	SeenElsewhere
	SeenHere
)

// Sharing says how often one end of a relation owns a secret that the other end reads.
type Sharing struct {
	Use   catalog.SecretUse
	Basis Basis
}

// Known reports whether there is more than a guess to say that a secret passes, or may.
func (s Sharing) Known() bool { return s.Use != catalog.Never && s.Basis != Guessed }

// Evidence says, as a clause, where the owners were seen to share a secret. It is empty if they were not.
func (s Sharing) Evidence(owners ...topology.Side) string {
	where, seen := map[Basis]string{SeenElsewhere: "another relation", SeenHere: "this relation"}[s.Basis]
	if !seen {
		return ""
	}
	return prose.ListOf(owners, topology.Side.Local) + " shares a secret in " + where
}

// Passing is what each end of a relation shares.
type Passing struct {
	Consumer, Offered Sharing
}

// Known reports whether there is more than a guess to say that a secret passes either way, or may.
func (p Passing) Known() bool { return p.Consumer.Known() || p.Offered.Known() }

// Certain reports whether a secret passes, either way.
func (p Passing) Certain() bool {
	return p.Consumer.Use == catalog.Always || p.Offered.Use == catalog.Always
}

// Of decides what the ends of a requested relation share.
func Of(r *plan.Relation) Passing {
	return Between(plan.ConsumingSide(r), plan.OfferingSide(r), r.Link())
}

// Between goes by the relation's own data, then by each endpoint's other relations, and then by the catalogue.
func Between(consumer, offered topology.Side, link *topology.Link) Passing {
	if !consumer.Model.MayShareSecrets() || !offered.Model.MayShareSecrets() {
		never := Sharing{catalog.Never, Listed}
		return Passing{never, never}
	}
	near := end{Side: consumer, elsewhere: link.ConductOf(consumer)}
	far := end{Side: offered, elsewhere: link.ConductOf(offered)}
	near.here, far.here = link.Conduct()
	return Passing{Consumer: near.sharingWith(far), Offered: far.sharingWith(near)}
}

// end is a side with what it does in one relation, and in all of its endpoint's.
type end struct {
	topology.Side
	here, elsewhere topology.Conduct
}

func (owner end) sharingWith(reader end) Sharing {
	known := catalog.Lookup(owner.Endpoint.Interface)
	provides := owner.Endpoint.Role == state.Provider
	// A requirer that asks for secrets shows that the interface works so, whether or not it is listed.
	onRequest := provides && (known.OnRequest || reader.elsewhere.AsksForSecrets)
	notAsked := provides && reader.elsewhere.RequestSettled && !reader.elsewhere.AsksForSecrets
	_, charmSharesNone := owner.CharmFact(catalog.NoSecret)
	seen := catalog.Always
	if known.MayGoUnread {
		seen = catalog.Sometimes
	}
	switch {
	case owner.here.SharesSecret:
		return Sharing{seen, SeenHere}
	case owner.here.Settled:
		return Sharing{catalog.Never, SeenHere}
	case notAsked && known.OnRequest:
		return Sharing{catalog.Sometimes, NotAskedFor}
	case notAsked && !known.Listed && owner.elsewhere.SharesSecret && !reader.elsewhere.GivenSecret:
		// The requirer does without a secret elsewhere, so this interface may give one only on request too.
		return Sharing{catalog.Sometimes, NotAskedFor}
	case known.OnRequest && !provides && owner.elsewhere.SharesSecret:
		// Later revisions of that library encrypt a requirer's secret in relation data when it crosses models.
		return Sharing{catalog.Sometimes, SeenElsewhere}
	case owner.elsewhere.SharesSecret:
		return Sharing{seen, SeenElsewhere}
	case owner.elsewhere.Settled && !onRequest:
		// An owner that shares on request may have given none only because nobody asked.
		return Sharing{catalog.Never, SeenElsewhere}
	case charmSharesNone && !owner.Model.Kubernetes:
		return Sharing{catalog.Never, Listed}
	case !known.Listed && (reader.here.SharesSecret || reader.elsewhere.SharesSecret):
		// The guess that the provider owns the secret gives way to the requirer that is seen to.
		return Sharing{catalog.Never, Guessed}
	case !known.Listed:
		return Sharing{known.SecretsOf(owner.Endpoint.Role), Guessed}
	}
	return Sharing{known.SecretsOf(owner.Endpoint.Role), Listed}
}

// Refused gives what the consumer shares, if its controller will not pass that on.
func (p Passing) Refused(consuming *topology.Model) Sharing {
	if !catalog.RefusesConsumerSecrets(consuming.Release()) {
		return Sharing{catalog.Never, Listed}
	}
	return p.Consumer
}

// Offered says how often the consumer has to read a secret of the offered application.
func Offered(r *plan.Relation) catalog.SecretUse { return Of(r).Offered.Use }

func OfferedAre(use catalog.SecretUse) func(*plan.Relation) bool {
	return func(r *plan.Relation) bool { return Offered(r) == use }
}
