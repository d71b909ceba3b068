package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"juju-xrel/docs/reference"
)

func TestPlainText(t *testing.T) {
	const page = "## Title\r\n\r\nSee [this](#addresses) and\r\n[that](status.md#scope).\r\n\r\n" +
		"- **Fails** if `a*b`:\r\n  - one\r\n- two\r\n\r\n" +
		"| Key | Meaning |\r\n| --- | --- |\r\n| `url` | Required |\r\n\r\n" +
		"| A | B | C |\r\n| --- | --- | --- |\r\n| 1 | 2 | 3 |\r\n\r\n```yaml\r\nkey: [*x]\r\n```\r\n"
	const want = `Title
-----

See this and that.

- Fails if ` + "`a*b`" + `:
  - one
- two

Key / Meaning:
  ` + "`url`" + `
      Required

A:
  1
      B: 2
      C: 3

  key: [*x]

See also:
  docs/reference/status.md
  juju-xrel help addresses`
	if got := plainText(parse(page)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

var (
	word        = regexp.MustCompile(`\w+`)
	markupWords = regexp.MustCompile("\\]\\([^)]*\\)|```\\w+")
	markup      = regexp.MustCompile("\\*\\*|\\]\\(|```|(?m)^(#|\\|)|.{81}")
	helpLink    = regexp.MustCompile(`(?m)^  juju-xrel help (\S+)$`)
)

func TestPagesAreShownWhole(t *testing.T) {
	checks := "Checks\n" + ChecksIntroduction()
	for _, topic := range CheckTopics() {
		text, _ := CheckTopic(topic)
		checks += "\n" + text
	}
	topics := append(CheckTopics(), "checks", "manifest")
	for page, text := range map[string]string{reference.Checks: checks, reference.Manifest: Manifest()} {
		shown := map[string]int{}
		for _, w := range word.FindAllString(text, -1) {
			shown[w]++
		}
		for _, w := range word.FindAllString(markupWords.ReplaceAllString(page, ""), -1) {
			shown[w]--
			if shown[w] < 0 {
				t.Errorf("the word %q is lost", w)
			}
		}
		for line := range strings.Lines(text) {
			if markup.MatchString(line) {
				t.Errorf("this has markup, or is wider than 80 columns: %s", line)
			}
		}
		for _, link := range helpLink.FindAllStringSubmatch(text, -1) {
			if !slices.Contains(topics, link[1]) {
				t.Errorf("there is no topic %s", link[1])
			}
		}
	}
}
