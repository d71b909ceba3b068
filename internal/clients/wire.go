package clients

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"juju-xrel/internal/clients/rpc"
	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
	"juju-xrel/internal/state"
)

// maxText is the most that is kept of one piece of a controller's text, in bytes.
const maxText = 1000

// readable makes text printable, and cuts the middle out of a long one: Juju puts the cause of an error last.
func readable(text string) string {
	if len(text) > maxText {
		const head, tail = maxText * 6 / 10, maxText * 3 / 10
		text = fmt.Sprintf("%s [%d bytes left out] %s",
			strings.ToValidUTF8(text[:head], ""), len(text)-head-tail, strings.ToValidUTF8(text[len(text)-tail:], ""))
	}
	return prose.Printable(text)
}

// text is a string from a controller, made readable as it is decoded.
type text string

func (t *text) UnmarshalText(raw []byte) error {
	*t = text(readable(string(raw)))
	return nil
}

func (t text) uuid(tagPrefix string) juju.UUID {
	return juju.UUID(strings.TrimPrefix(string(t), tagPrefix))
}

// user reads a user's tag.
func (t text) user() string { return text(strings.TrimPrefix(string(t), "user-")).userName() }

func (t text) userName() string { return juju.PlainUser(string(t)) }

// dying reads a life, which is empty for the living in a status.
func (t text) dying() bool { return t == "dying" || t == "dead" }

func plainStrings(texts []text) []string {
	var all []string
	for _, t := range texts {
		all = append(all, string(t))
	}
	return all
}

func userTag(name string) string     { return "user-" + name }
func modelTag(uuid juju.UUID) string { return "model-" + string(uuid) }

type entity struct {
	Tag string `json:"tag"`
}

type entities struct {
	Entities []entity `json:"entities"`
}

func tagged(tags ...string) entities {
	return entities{lists.Map(tags, func(tag string) entity { return entity{tag} })}
}

func taggedModels(models []juju.UUID) entities { return tagged(lists.Map(models, modelTag)...) }

// results is the reply to a bulk call.
type results[T any] struct {
	Results []T `json:"results"`
}

// failure is the part of a bulk call's item that says whether it failed.
type failure struct {
	Error *rpc.Error `json:"error"`
}

func (f failure) err() error {
	if f.Error == nil {
		return nil
	}
	return f.Error
}

// item is the usual item of a bulk call.
type item[T any] struct {
	failure
	Result *T `json:"result"`
}

func (i item[T]) err() error {
	if i.Error == nil && i.Result == nil {
		return errEmptyReply
	}
	return i.failure.err()
}

var errEmptyReply = errors.New("the reply is empty")

// errNoList is for a list that is missing, or null or empty where Juju would never send it so.
func errNoList(name string) error { return fmt.Errorf("the reply lacks its list of %s", name) }

// listing is the reply to a call that lists things, for which Juju may send null if there are none.
type listing[T any] struct {
	Results rpc.Field[[]T] `json:"results"`
}

// only gives the one item of a bulk call that was made for one thing.
func only[T failable](reply results[T], err error) (T, error) {
	items, errs := each(reply, err, 1)
	return items[0], errs[0]
}

type failable interface{ err() error }

// each gives the item and the outcome for each of the n things of a bulk call. A failure of the call is that of all.
func each[T failable](reply results[T], callErr error, n int) ([]T, []error) {
	if callErr == nil && len(reply.Results) != n {
		callErr = wrongCount(len(reply.Results), n)
	}
	if callErr != nil {
		return make([]T, n), slices.Repeat([]error{callErr}, n)
	}
	return reply.Results, lists.Map(reply.Results, T.err)
}

// inBatches makes one call for each batch of the things asked, all at once, and gives the answers in order.
func inBatches[T, U any](asked []T, size int, call func(batch []T) []U) []U {
	batches := slices.Collect(slices.Chunk(asked, size))
	answers := make([][]U, len(batches))
	var calls sync.WaitGroup
	for i, batch := range batches {
		calls.Go(func() { answers[i] = call(batch) })
	}
	calls.Wait()
	return slices.Concat(answers...)
}

type wireEndpoint struct {
	Name      text `json:"name"`
	Role      text `json:"role"`
	Interface text `json:"interface"`
	Limit     int  `json:"limit"`
	Scope     text `json:"scope,omitempty"` // in a charm's metadata only
}

func endpoints(wire []wireEndpoint) []state.Endpoint {
	var all []state.Endpoint
	for _, e := range wire {
		all = append(all, state.Endpoint{
			Name:      string(e.Name),
			Role:      state.Role(e.Role),
			Interface: string(e.Interface),
			Limit:     e.Limit,
			Container: e.Scope == "container",
		})
	}
	lists.Sort(all, func(a, b state.Endpoint) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// cidrs reads those that parse, and reports whether all did.
func cidrs(texts []string) (parsed []netip.Prefix, allParsed bool) {
	allParsed = true
	for _, t := range texts {
		t = strings.TrimSpace(t)
		if t == "" {
			continue
		}
		if cidr, err := netip.ParsePrefix(t); err == nil {
			parsed = append(parsed, cidr.Masked())
		} else {
			allParsed = false
		}
	}
	return parsed, allParsed
}

// withoutCredentials takes the user, password and query out of a URL, even one that would not parse.
func withoutCredentials(address string) string {
	scheme, rest, found := strings.Cut(address, "://")
	scheme += "://"
	if !found {
		scheme, rest = "", address
	}
	rest, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
	return readable(scheme + rest)
}

// clusterID fingerprints the first certificate, however its PEM is laid out.
func clusterID(certificates ...string) state.ClusterID {
	block, _ := pem.Decode([]byte(strings.Join(certificates, "\n")))
	if block == nil {
		return ""
	}
	sum := sha256.Sum256(block.Bytes)
	return state.ClusterID(hex.EncodeToString(sum[:16]))
}
