package state

// Kind is a class of facts that are read together. Kinds combine with |.
// Logins, lists of models, statuses and offers are always read, and have no Kind.
type Kind uint

// The kinds, each with the fields that it fills in.
const (
	// KindModelConfig is Model.Config.
	KindModelConfig Kind = 1 << iota
	// KindBlocks is Model.Blocks.
	KindBlocks
	// KindCharms is Model.Charms.
	KindCharms
	// KindRelationData is Model.Received.
	KindRelationData
	// KindSharedSecrets is Model.Bags. One call gives both, but this one also bears on relations in which nobody dials.
	KindSharedSecrets
	// KindUsers is Controller.Users and Model.Members.
	KindUsers
	// KindSecretBackends is Controller.SecretBackends and Model.SecretBackend.
	KindSecretBackends
	// KindIngress is Model.IngressAllow.
	KindIngress
	// KindClouds is Controller.Clouds.
	KindClouds
	// KindAddresses is Controller.Config, APIInfo, Tunnel.Service and Dials, and Model.Details.
	KindAddresses
	// KindRecords is Controller.Records.
	KindRecords
	// KindControllerProxy is Controller.OwnConfig.
	KindControllerProxy
	// KindProbes is Controller.Probes. Reading it leaves an operation in a controller's history.
	KindProbes
	// KindOfferedRelations is Model.Bags of each offered application, even if its offers list no connection.
	KindOfferedRelations
)

// AllKinds is every Kind that bears on whether a relation works, and can be read without leaving a trace.
const AllKinds = KindProbes - 1

// Has reports whether any of the given kinds is among these.
func (k Kind) Has(kinds Kind) bool { return k&kinds != 0 }
