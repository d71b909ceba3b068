package manifest

import (
	"regexp"
	"strings"
	"testing"

	"juju-xrel/internal/prose"
)

var fileAndLine = regexp.MustCompile(`^m\.yaml:[1-9]\d*: `)

// FuzzManifest holds that a file is refused in one printable line that says
// where, or else means something that survives being written and read again.
func FuzzManifest(f *testing.F) {
	f.Add(readFile(f, frozenFile))
	f.Add("\xff\xfeo\x00f\x00f\x00e\x00r\x00s\x00:\x00")
	for _, test := range accepted {
		f.Add(dedent(test.yaml))
	}
	for _, test := range refused {
		f.Add(dedent(test.yaml))
	}
	f.Fuzz(func(t *testing.T, text string) {
		request, err := parse(text)
		if err == nil {
			checkRoundTrip(t, request, nil)
		} else if message := err.Error(); !fileAndLine.MatchString(message) || message != prose.Printable(message) {
			t.Errorf("got %q", message)
		}
	})
}

// FuzzArguments holds that arguments mean what a manifest could say. Lists are split at spaces.
func FuzzArguments(f *testing.F) {
	for _, test := range argumentCases {
		a := test.arguments
		f.Add(a.Offer, strings.Join(a.Consumers, " "), a.Application, a.SAAS, a.ConsumeAs, strings.Join(a.Grants, " "), strings.Join(a.Via, " "))
	}
	f.Fuzz(func(t *testing.T, offer, consumers, application, saas, consumeAs, grants, via string) {
		if len(offer+consumers+application+saas+consumeAs+grants) > maxText-len(bench.String()+".") {
			t.Skip("only a manifest bounds the length of a name")
		}
		request, err := Arguments{
			Offer: offer, Consumers: strings.Fields(consumers), Application: application, SAAS: saas, ConsumeAs: consumeAs,
			Grants: strings.Fields(grants), Via: strings.Fields(via), Current: currently(bench),
		}.Request()
		if err == nil {
			checkRoundTrip(t, request, nil)
		} else if err.Error() != prose.Printable(err.Error()) {
			t.Errorf("got %q", err)
		}
	})
}
