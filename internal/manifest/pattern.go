package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
)

// The grammars of names that may hold a *, unanchored so that a JSON Schema can be built from them.
const (
	modelGlobPattern = `[a-z0-9*][a-z0-9*-]*`
	nameGlobPattern  = `[a-z*][a-z0-9*-]*`
)

var (
	modelGlob = regexp.MustCompile(`^` + modelGlobPattern + `$`)
	nameGlob  = regexp.MustCompile(`^` + nameGlobPattern + `$`)
)

// controllerModel is the name of a controller's own model, which patterns skip.
const controllerModel = "controller"

// Pattern stands for every application that fits it.
type Pattern struct {
	// Consumer has a * in its controller, model or application. Each match takes its other fields.
	Consumer   ConsumerRequest
	Charm      string // empty: any
	Except     []juju.ApplicationRef
	AllowEmpty bool
	// Mapped, if set, lists the controllers that --map has put in place of a controller with a *.
	Mapped []string

	// Matches and Searched, a count of models, are set when the pattern is expanded.
	Matches  []juju.ApplicationRef
	Searched int
	// Partial says that something within its reach could not be read.
	Partial bool
	// MayMatchOutside says that some model may be within its reach, if only outside --only.
	MayMatchOutside bool
}

func (p Pattern) String() string {
	if p.Charm == "" {
		return p.Consumer.Application.String()
	}
	return fmt.Sprintf("%s (charm %s)", p.Consumer.Application, p.Charm)
}

// key is the same for two patterns that ask for the same, wherever they were written and whatever they have matched.
func (p Pattern) key() string {
	c := p.Consumer
	return fmt.Sprintf("%q", []string{
		p.String(), fmt.Sprint(p.Except), fmt.Sprint(p.AllowEmpty), fmt.Sprint(p.Mapped),
		c.OfferEndpoint, c.SAAS, fmt.Sprint(c.Via), c.ConsumeAs, fmt.Sprint(c.Ignore),
	})
}

// IsPattern reports whether a name holds a *.
func IsPattern(name string) bool { return strings.Contains(name, "*") }

// ParseConsumer reads [[controller:][owner/]model.]application[:endpoint], with
// or without a * in the controller, the model and the application.
func ParseConsumer(text string) (juju.ApplicationRef, error) {
	if !IsPattern(text) {
		return juju.ParseApplicationRef(text)
	}
	ref, err := parseGlobs(text)
	if err != nil {
		return juju.ApplicationRef{}, fmt.Errorf("cannot read pattern %q: %w", text, err)
	}
	return ref, nil
}

func parseGlobs(text string) (ref juju.ApplicationRef, err error) {
	if dot := strings.LastIndexByte(text, '.'); dot >= 0 {
		ref.Model, err = parseModelGlob(text[:dot])
		if err != nil {
			return ref, err
		}
		text = text[dot+1:]
	}
	name, endpoint, hasEndpoint := strings.Cut(text, ":")
	ref.Name, ref.Endpoint = name, endpoint
	switch {
	case IsPattern(endpoint) && ref.Model.Name == "":
		return ref, errors.New("it names no application: " +
			"write controller:model.application, as in east:*.grafana-agent")
	case IsPattern(endpoint):
		return ref, errors.New("an endpoint takes no *: leave it out, and it is inferred")
	case hasEndpoint:
		err = juju.CheckEndpointName(endpoint)
	}
	return ref, cmp.Or(checkGlob(name, nameGlob, juju.CheckApplicationName), err)
}

func parseModelGlob(text string) (juju.ModelRef, error) {
	nameAt := strings.LastIndexAny(text, ":/") + 1
	name := text[nameAt:]
	if _, owner, _ := strings.Cut(text[:nameAt], ":"); IsPattern(owner) {
		return juju.ModelRef{}, errors.New("an owner takes no *: leave it out to match the models of every owner")
	}
	// Any valid name stands in for the model while the controller and the owner are read.
	ref, err := juju.ParseModelRef(text[:nameAt] + "model")
	ref.Name = name
	return ref, cmp.Or(err, checkGlob(name, modelGlob, juju.CheckModelName))
}

func checkGlob(name string, grammar *regexp.Regexp, checkLiteral func(string) error) error {
	if !IsPattern(name) {
		return checkLiteral(name)
	}
	if !grammar.MatchString(name) {
		return fmt.Errorf("%q can match no name: use lower-case letters, digits, hyphens and *", name)
	}
	return nil
}

// CheckCharm reports why name, which may hold a *, cannot be a charm's.
func CheckCharm(name string) error {
	if !nameGlob.MatchString(name) {
		return fmt.Errorf("%q is not a charm's name: write it as 'juju status' shows it, such as grafana-agent", name)
	}
	return nil
}

// ParseExcept reads one item of a pattern's except.
func ParseExcept(text string) (juju.ApplicationRef, error) {
	ref, err := ParseConsumer(text)
	switch {
	case err != nil:
		return ref, err
	case ref.Model.Controller == "":
		const format = "cannot read %q in except: write controller:model.application, or controller:model.* for a model"
		return ref, fmt.Errorf(format, text)
	case ref.Endpoint != "":
		return ref, fmt.Errorf("cannot read %q in except: it leaves out whole applications, so name no endpoint", text)
	}
	return ref, nil
}

// onlyStars takes their meaning from the other marks of path.Match, which a controller's name may hold.
var onlyStars = strings.NewReplacer(`\`, `\\`, `?`, `\?`, `[`, `\[`)

func fits(glob, name string) bool {
	if !IsPattern(glob) {
		return glob == name
	}
	matched, _ := path.Match(onlyStars.Replace(glob), name)
	return matched
}

// fitsController holds if any of the controller's names fits.
func fitsController(store juju.ControllerNames, glob, name string) bool {
	if !IsPattern(glob) {
		return store.Same(glob, name)
	}
	for alias := range store {
		if store.Same(alias, name) && fits(glob, alias) {
			return true
		}
	}
	return fits(glob, name)
}

// controllersFitting gives a plain name back, and for one with a * the names that fit it.
func controllersFitting(store juju.ControllerNames, glob string) []string {
	if !IsPattern(glob) {
		return []string{glob}
	}
	return lists.Filter(store.Sorted(), func(name string) bool { return fits(glob, name) })
}

// fitsName compares all but the controllers. An owner that either leaves out may be anyone.
func fitsName(glob, model juju.ModelRef) bool {
	sameOwner := glob.Owner == "" || model.Owner == "" || juju.SameOwner(glob.Owner, model.Owner)
	return sameOwner && fits(glob.Name, model.Name)
}

func fitsModel(store juju.ControllerNames, glob, model juju.ModelRef) bool {
	return fitsName(glob, model) && fitsController(store, glob.Controller, model.Controller)
}

func fitsAll(glob string) bool { return glob != "" && strings.Trim(glob, "*") == "" }

// Controllers gives the names, each of which may hold a *, of the controllers that the pattern is for.
func (p Pattern) Controllers() []string {
	if len(p.Mapped) > 0 {
		return p.Mapped
	}
	return []string{p.Consumer.Application.Model.Controller}
}

// covers reports whether the pattern's own name fits a model.
func (p Pattern) covers(store juju.ControllerNames, model juju.ModelRef) bool {
	onController := func(glob string) bool { return fitsController(store, glob, model.Controller) }
	return fitsName(p.Consumer.Application.Model, model) && slices.ContainsFunc(p.Controllers(), onController)
}

// Reaches reports whether the pattern is for a model, whatever --only says.
func (p Pattern) Reaches(store juju.ControllerNames, model juju.ModelRef) bool {
	exceptsModel := func(except juju.ApplicationRef) bool {
		return fitsAll(except.Name) && fitsModel(store, except.Model, model)
	}
	return model.Name != controllerModel && p.covers(store, model) && !slices.ContainsFunc(p.Except, exceptsModel)
}

func (p Pattern) exceptsController(store juju.ControllerNames, name string) bool {
	return slices.ContainsFunc(p.Except, func(except juju.ApplicationRef) bool {
		everything := fitsAll(except.Name) && fitsAll(except.Model.Name) && except.Model.Owner == ""
		return everything && fitsController(store, except.Model.Controller, name)
	})
}

// Excepts reports whether an application is among the pattern's exceptions.
func (p Pattern) Excepts(store juju.ControllerNames, application juju.ApplicationRef) bool {
	return slices.ContainsFunc(p.Except, func(except juju.ApplicationRef) bool {
		return fits(except.Name, application.Name) && fitsModel(store, except.Model, application.Model)
	})
}

// MayExceptOn lists the other controllers on which an exception names an application like this one.
func (p Pattern) MayExceptOn(store juju.ControllerNames, application juju.ApplicationRef) []string {
	return lists.Set(lists.FlatMap(p.Except, func(except juju.ApplicationRef) []string {
		if !fits(except.Name, application.Name) {
			return nil
		}
		return Line{Application: except}.namesakeControllers(store, application.Model)
	}))
}

// CheckExceptions refuses an exception that fits a match but for its controller, if that cannot be resolved.
// The name may be mistyped, a colleague's, or that of a controller from which the model has migrated.
func (r Request) CheckExceptions(store juju.ControllerNames) error {
	for _, p := range lists.FlatMap(r.Offers, func(o OfferRequest) []Pattern { return o.Patterns }) {
		for _, except := range p.Except {
			name := except.Model.Controller
			i := slices.IndexFunc(p.Matches, func(match juju.ApplicationRef) bool {
				return fits(except.Name, match.Name) && fits(except.Model.Name, match.Model.Name)
			})
			if i >= 0 && !IsPattern(name) && !store.Has(name) {
				const format = "cannot tell whether except %s means %s, since no controller %s is known"
				return At(p.Consumer.Origin, fmt.Errorf(format, except, p.Matches[i], name))
			}
		}
	}
	return nil
}

// Fits reports whether an application has the name and the charm that the pattern asks for.
func (p Pattern) Fits(application, charmURL string) bool {
	return Line{Application: p.Consumer.Application, Charm: p.Charm}.FitsApplication(application, charmURL)
}

// Spares reports whether one of the offer's patterns skips or excepts an application.
// The manifest then says nothing of that application's relation, for or against.
func (o OfferRequest) Spares(store juju.ControllerNames, application juju.ApplicationRef) bool {
	model := application.Model
	skipped := model.Name == controllerModel || fitsModel(store, o.URL.Model, model)
	return slices.ContainsFunc(o.Patterns, func(p Pattern) bool {
		return skipped && p.covers(store, model) || p.Excepts(store, application)
	})
}

// HasPatterns reports whether some offer has a pattern.
func (r Request) HasPatterns() bool {
	return slices.ContainsFunc(r.Offers, func(offer OfferRequest) bool { return len(offer.Patterns) > 0 })
}

// RefusePatterns gives an error for the request's first pattern, if it has one. rule says why none is taken.
func (r Request) RefusePatterns(rule string) error {
	for _, offer := range r.Offers {
		if len(offer.Patterns) > 0 {
			first := offer.Patterns[0].Consumer
			return At(first.Origin, fmt.Errorf("%q is a pattern: %s", first.Application, rule))
		}
	}
	return nil
}

// At leads an error with the file and line that it is about, if there is one.
func At(origin string, err error) error {
	if origin == "" {
		return err
	}
	return fmt.Errorf("%s: %w", origin, err)
}

// unitePatterns sorts patterns and drops repeats. Two that differ at all stay apart, and their matches are united.
func unitePatterns(patterns []Pattern) []Pattern {
	byKey := map[string]Pattern{}
	var keys []string
	for _, p := range patterns {
		p.Consumer.Via, p.Consumer.Ignore = lists.CIDRSet(p.Consumer.Via), lists.Set(p.Consumer.Ignore)
		p.Except = slices.Compact(lists.Sorted(slices.Values(p.Except), juju.ApplicationRef.Compare))
		key := p.key()
		if _, repeated := byKey[key]; !repeated {
			byKey[key], keys = p, append(keys, key)
		}
	}
	return lists.Map(lists.Set(keys), func(key string) Pattern { return byKey[key] })
}
