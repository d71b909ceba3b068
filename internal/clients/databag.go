package clients

import (
	"iter"
	"regexp"
	"strings"

	"juju-xrel/internal/state"
)

// libraryKey matches a key that the data platform's library puts in a request or in its answer.
var libraryKey = regexp.MustCompile(`"(database|username|endpoints|access-key|request-id|requests|` +
	`(requested|provided)-secrets|secret-(user|tls|mtls|entity|extra))\\*"`)

// written gives what a bag's writer has to say. It leaves out the copy of the other end's bag, with that end's addresses
// and secrets, which the data platform's library keeps as JSON under data. Other charms put their own words there.
func (b databag) written() iter.Seq2[text, any] {
	return func(yield func(text, any) bool) {
		for key, value := range b {
			plain, _ := value.(string)
			isCopy := key == "data" && strings.HasPrefix(plain, "{") && libraryKey.MatchString(plain)
			if !isCopy && !yield(key, value) {
				return
			}
		}
	}
}

// hosts lists those in the bag. unit is empty for an application's.
func (b databag) hosts(of state.Bag, unit string) []state.Published {
	var found []state.Published
	for key, value := range b.written() {
		for _, held := range keyedHostsIn(string(key), value) {
			found = append(found, state.Published{
				RelationID: of.RelationID, Endpoint: of.Endpoint, Own: of.Own, Unit: unit,
				Key: string(key), Field: held.field(string(key)), Host: held.host,
			})
		}
	}
	return found
}

// secretURI matches secret://MODEL/ID, and secret:ID, which a charm gets for a secret of its own model.
// A URI may lie inside JSON, which can escape its slashes, but not inside a longer word.
var secretURI = regexp.MustCompile(`(^|[^\w-])secret:(\\*/\\*/[\w-]|[0-9a-v]{20}\b)`)

// sharesSecret reports whether the writer has put the URI of a secret in the bag.
func (b databag) sharesSecret() bool {
	for _, value := range b.written() {
		if plain, _ := value.(string); strings.Contains(plain, "secret:") && secretURI.MatchString(plain) {
			return true
		}
	}
	return false
}

// asksForSecrets reports whether a requirer asks for its credentials as a secret. With the second version of the data
// platform's library it lists requests, which are always answered so.
func (b databag) asksForSecrets() bool { return b["requested-secrets"] != nil || b["requests"] != nil }
