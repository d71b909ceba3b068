package sandbox

import (
	"juju-xrel/internal/sandbox/api"
	"juju-xrel/internal/sandbox/scenario"
	"juju-xrel/internal/sandbox/world"
)

// The parts of a scenario, which package scenario describes.
type (
	Scenario      = scenario.Scenario
	Delays        = scenario.Delays
	Cloud         = scenario.Cloud
	Controller    = scenario.Controller
	ServiceType   = scenario.ServiceType
	Quirk         = scenario.Quirk
	Address       = scenario.Address
	Reach         = scenario.Reach
	Advertise     = scenario.Advertise
	Record        = scenario.Record
	User          = scenario.User
	SecretBackend = scenario.SecretBackend
	Client        = scenario.Client
	Login         = scenario.Login
	Credential    = scenario.Credential
	Tunnel        = scenario.Tunnel
	JAAS          = scenario.JAAS
	Model         = scenario.Model
	Application   = scenario.Application
	RelationData  = scenario.RelationData
	UnitState     = scenario.UnitState
	Offer         = scenario.Offer
	Connection    = scenario.Connection
	SAAS          = scenario.SAAS
	SAASState     = scenario.SAASState
	Relation      = scenario.Relation
	RelationState = scenario.RelationState
	Charm         = scenario.Charm
	Endpoint      = scenario.Endpoint
)

// The values that a scenario's keys take.
const (
	ServiceCluster           = scenario.ServiceCluster
	ServiceLoadBalancer      = scenario.ServiceLoadBalancer
	ServiceExternal          = scenario.ServiceExternal
	StrictGrants             = scenario.StrictGrants
	AdvertisesPublicDNS      = scenario.AdvertisesPublicDNS
	NoTimeoutCommand         = scenario.NoTimeoutCommand
	ForceBreaksSiblings      = scenario.ForceBreaksSiblings
	OfferRemovalDropsSecrets = scenario.OfferRemovalDropsSecrets
	PrivateConfig            = scenario.PrivateConfig
	Answers                  = scenario.Answers
	Refused                  = scenario.Refused
	Silent                   = scenario.Silent
	Unresolved               = scenario.Unresolved
	ToAgents                 = scenario.ToAgents
	ToClients                = scenario.ToClients
	ToNobody                 = scenario.ToNobody
	LoginPassword            = scenario.LoginPassword
	LoginCookie              = scenario.LoginCookie
	LoginToken               = scenario.LoginToken
	LoginOldToken            = scenario.LoginOldToken
	LoginClientCredentials   = scenario.LoginClientCredentials
	LoggedOut                = scenario.LoggedOut
	CredentialWrong          = scenario.CredentialWrong
	CredentialExpired        = scenario.CredentialExpired
	TunnelWorks              = scenario.TunnelWorks
	TunnelNone               = scenario.TunnelNone
	TunnelBadToken           = scenario.TunnelBadToken
	TunnelNoPod              = scenario.TunnelNoPod
	TunnelDown               = scenario.TunnelDown
	SAASDying                = scenario.SAASDying
	SAASTerminated           = scenario.SAASTerminated
	SAASStale                = scenario.SAASStale
	SAASHeld                 = scenario.SAASHeld
	SAASRenewed              = scenario.SAASRenewed
	SAASQuiet                = scenario.SAASQuiet
	SAASUnremovable          = scenario.SAASUnremovable
	RelationSuspended        = scenario.RelationSuspended
	RelationDying            = scenario.RelationDying
	RelationJoining          = scenario.RelationJoining
	RelationOneSided         = scenario.RelationOneSided
	RelationUnlisted         = scenario.RelationUnlisted
	RelationError            = scenario.RelationError
	RelationLost             = scenario.RelationLost
)

// The parts of the true state, which package world describes.
type (
	State           = world.State
	ModelState      = world.ModelState
	OfferState      = world.OfferState
	ConnectionState = world.ConnectionState
	ConsumedState   = world.ConsumedState
	RelatedState    = world.RelatedState
)

// Calls and what can be done to them, which package api describes.
type (
	Call  = api.Call
	Stats = api.Stats
	Fault = api.Fault
)

// CallError refuses a call in its envelope.
func CallError(code, message string) Fault { return api.CallError(code, message) }

// ItemError refuses each item of a bulk call, and any other call in its envelope.
func ItemError(code, message string) Fault { return api.ItemError(code, message) }

// TryAgain refuses a call as a busy controller does.
func TryAgain() Fault { return api.TryAgain() }

// DropBefore cuts the connection, and the call has no effect.
func DropBefore() Fault { return api.DropBefore() }

// DropAfter lets the call take effect, and cuts the connection in place of the reply.
func DropAfter() Fault { return api.DropAfter() }

// Hang leaves a call without effect or reply for as long as the connection
// lasts. Other calls on it, pings included, are still answered.
func Hang() Fault { return api.Hang() }

// HangAfter lets the call take effect, and never replies.
func HangAfter() Fault { return api.HangAfter() }

// NullLists lets the call take effect, and sends null for each list at the top of its reply.
func NullLists() Fault { return api.NullLists() }

// EmptyLists is NullLists with [] for null.
func EmptyLists() Fault { return api.EmptyLists() }

// Respond sends a JSON text as the call's response, which no schema checks. The call has no effect.
func Respond(response string) Fault { return api.Respond(response) }
