package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"

	"juju-xrel/internal/juju"
	"juju-xrel/internal/lists"
	"juju-xrel/internal/prose"
)

// commentWidth is the column at which notes wrap.
const commentWidth = 80

// Note is something that a reader of the file should know.
type Note struct {
	Offer juju.OfferURL // zero: about the whole file
	Text  string
}

type offerYAML struct {
	URL         string             `yaml:"url"`
	Application string             `yaml:"application,omitempty"`
	Endpoints   []string           `yaml:"endpoints,omitempty,flow"`
	Grant       *map[string]string `yaml:"grant,omitempty"` // a pointer, so that an empty one can be written
	Ignore      []CheckID          `yaml:"ignore,omitempty,flow"`
	Exclusive   []string           `yaml:"exclusive,omitempty,flow"`
	Consumers   *[]consumerYAML    `yaml:"consumers,omitempty"`
}

type consumerYAML struct {
	Application string    `yaml:"application"`
	Endpoint    string    `yaml:"endpoint,omitempty"`
	SAAS        string    `yaml:"saas,omitempty"`
	Via         []string  `yaml:"via,omitempty,flow"`
	ConsumeAs   string    `yaml:"consume-as,omitempty"`
	Ignore      []CheckID `yaml:"ignore,omitempty,flow"`
	Charm       string    `yaml:"charm,omitempty"`
	Except      []string  `yaml:"except,omitempty,flow"`
	AllowEmpty  bool      `yaml:"allow-empty,omitempty"`
}

func newConsumerYAML(p Pattern) consumerYAML {
	c := p.Consumer
	return consumerYAML{
		Application: c.Application.String(), Endpoint: c.OfferEndpoint, SAAS: c.SAAS,
		Via: lists.Strings(c.Via), ConsumeAs: c.ConsumeAs, Ignore: c.Ignore,
		Charm: p.Charm, Except: lists.Strings(p.Except), AllowEmpty: p.AllowEmpty,
	}
}

// MarshalYAML chooses the short form where it says everything.
func (c consumerYAML) MarshalYAML() (any, error) {
	if reflect.DeepEqual(c, consumerYAML{Application: c.Application}) {
		return c.Application, nil
	}
	type longForm consumerYAML
	return longForm(c), nil
}

// Encode writes a manifest that Parse reads back as request, less the ignores
// of the whole run. The order of the request and of the notes does not matter.
// A note stands above its offer, or at the top if that offer is not listed.
func Encode(request Request, notes []Note) ([]byte, error) {
	request, err := request.Normalise()
	if err != nil {
		return nil, fmt.Errorf("cannot write the manifest: %w", err)
	}
	texts := make(map[juju.OfferURL][]string)
	for _, note := range notes {
		texts[note.Offer] = append(texts[note.Offer], note.Text)
	}

	var offers bytes.Buffer
	for _, offer := range request.Offers {
		writeComments(&offers, "  ", "", texts[offer.URL])
		delete(texts, offer.URL)
		if err := writeOffer(&offers, offer); err != nil {
			return nil, fmt.Errorf("cannot write offer %s: %w", offer.URL, err)
		}
	}

	var out bytes.Buffer
	for _, url := range lists.Sorted(maps.Keys(texts), juju.OfferURL.Compare) {
		subject := ""
		if url != (juju.OfferURL{}) {
			subject = url.String() + ": "
		}
		writeComments(&out, "", subject, texts[url])
	}
	fmt.Fprintf(&out, "version: %d\noffers:", formatVersion)
	if offers.Len() == 0 {
		out.WriteString(" []")
	}
	out.WriteString("\n")
	out.Write(offers.Bytes())

	// Better to fail now than on the day the file is needed.
	if _, err := Parse("output", bytes.NewReader(out.Bytes()), func(CheckID) error { return nil }); err != nil {
		return nil, fmt.Errorf("cannot write a manifest that could be read again: %w", err)
	}
	return out.Bytes(), nil
}

func writeOffer(out *bytes.Buffer, offer OfferRequest) error {
	item := offerYAML{
		URL: offer.URL.String(), Application: offer.Application, Endpoints: offer.Endpoints,
		Ignore: offer.Ignore, Exclusive: offer.Exclusive.Items(),
	}
	grants := map[string]string{}
	for _, grant := range offer.Grants {
		grants[grant.User] = grant.Access.String()
	}
	if len(grants) > 0 || offer.NoGrants {
		item.Grant = &grants
	}
	consumers := lists.Map(offer.Patterns, newConsumerYAML)
	for _, c := range offer.Consumers {
		consumers = append(consumers, newConsumerYAML(Pattern{Consumer: c}))
	}
	if len(consumers) > 0 || offer.NoConsumers {
		item.Consumers = &consumers
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode([]offerYAML{item}), encoder.Close()); err != nil {
		return err
	}
	for line := range strings.Lines(text.String()) {
		out.WriteString("  " + line)
	}
	return nil
}

// writeComments wraps each text. None can end its comment and become YAML.
func writeComments(out *bytes.Buffer, indent, subject string, texts []string) {
	for _, text := range lists.Set(texts) {
		words := strings.Fields(subject + text)
		for i, word := range words {
			words[i] = prose.Printable(word)
		}
		margin := indent + "# "
		for _, line := range prose.Wrap(strings.Join(words, " "), commentWidth-len(margin), "  ") {
			out.WriteString(strings.TrimRight(margin+line, " ") + "\n")
		}
	}
}
