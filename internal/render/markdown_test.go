package render

import (
	"bytes"
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"juju-xrel/internal/command"
	"juju-xrel/internal/finding"
	"juju-xrel/internal/prose"
)

var (
	htmlTag  = regexp.MustCompile(`<[^>]*>`)
	htmlCode = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	// forgeSyntax is what GitHub and GitLab act on after parsing: mentions, references, emoji and mathematics.
	forgeSyntax = regexp.MustCompile(`[@#$]|:\w+:|GH-\d`)
)

// parseMarkdown gives the HTML that a parser of GitHub's dialect makes.
func parseMarkdown(t *testing.T, source string) string {
	t.Helper()
	var page bytes.Buffer
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote))
	if err := parser.Convert([]byte(source), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// structure lists a page's tags, without the code spans.
func structure(page string) []string {
	isSpan := func(tag string) bool { return tag == "<code>" || tag == "</code>" }
	return slices.DeleteFunc(htmlTag.FindAllString(page, -1), isSpan)
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// everywhere puts one text in each place that a report has for text.
func everywhere(text string) (report string, places int) {
	p := newPrinter(Screen{Markdown: true})
	p.section(text, 1)
	p.entry(bad, "fail", text)
	p.prose(plain, indent, text)
	p.fix([]command.Fix{{Advice: text}})
	p.prose(plain, "", text)
	p.table(newTable([]string{text, "b"}, [][]cell{plainCells(text, "b")}))
	p.beginDiff(text)
	p.diffLine(removing, text)
	p.beginVerdict()
	p.prose(strong, "", text)
	return p.String(), 10
}

func TestForeignTextStaysTextInMarkdown(t *testing.T) {
	pieces := []string{
		"`", "```", "~~~", "*", "**", "_", "~~", "|", `\`, `\|`, "<img src=x>", "<!--", "[a](b)", "![a]",
		"[^1]:", "[ ]",
		"&amp;", "#", "# ", "#12", "> ", "- ", "+ ", "1. ", "2) ", "---", "===", "->", "\n", "\n\n", "\t", "    ", " ",
		"@admins", "GH-1", "a@b.test", "www.example.test", "https://example.test", ":tada:", "$x$", "(", ")", `"`, "'", "!",
		".", ":", "word", "é", "\x1b[31m", "\u202e",
	}
	ordinary, _ := everywhere("word")
	want := structure(parseMarkdown(t, ordinary))
	texts := slices.Clone(pieces)
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		text := ""
		for range 2 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		texts = append(texts, text)
	}
	for _, text := range texts {
		written := squeezed(prose.Printable(text))
		if written == "" {
			continue
		}
		report, places := everywhere(text)
		page := parseMarkdown(t, report)
		shown := squeezed(html.UnescapeString(htmlTag.ReplaceAllString(page, "")))
		acted := forgeSyntax.FindString(htmlCode.ReplaceAllString(page, " "))
		if !slices.Equal(structure(page), want) || strings.Count(shown, written) < places || acted != "" {
			t.Fatalf("%q is not shown as it is written:\n%s\n%s", text, report, page)
		}
	}
}

// longReport has that many failures behind a thousand of everything else.
func longReport(failures int) string {
	p := newPrinter(Screen{Markdown: true})
	numbered := func(status finding.Status, i int) finding.Finding {
		return finding.Finding{
			ID: "access", Status: status, Subject: fmt.Sprintf("%s%d", status, i), Detail: "the cause of it",
			Why: strings.Repeat("Because. ", 20), Fixes: []command.Fix{{Advice: fmt.Sprintf("Mend %s%d.", status, i)}},
		}
	}
	var findings []finding.Finding
	for i := range 1000 {
		findings = append(findings, numbered(finding.Warn, i))
	}
	for i := range failures {
		findings = append(findings, numbered(finding.Fail, i))
	}
	p.findings(findings)
	p.part("Steps")
	for i := range 1000 {
		p.beginDiff(fmt.Sprintf("@@ model%d @@", i))
		p.diffLine(creating, fmt.Sprintf("+ relate app%d db", i))
	}
	p.diffLine(removing, "- relate old db")
	p.beginVerdict()
	p.line(bad, "Refused.")
	return p.String()
}

func TestLongMarkdownKeepsFailuresAndRemovals(t *testing.T) {
	for _, c := range []struct {
		failures int
		want     []string
	}{
		{100, []string{"# Mend fail0.", "# Mend fail99.", "@@ model999 @@\n", "\n- relate old db\n", " warnings and "}},
		{1500, []string{"access: fail0", "access: fail1499", "Left out: details of 1500 failures"}},
		{5000, []string{"access: fail0", " failures, details of "}},
	} {
		report := longReport(c.failures)
		page := parseMarkdown(t, report)
		if len(report) >= 60_000 || len(report) < 58_000 || !strings.HasPrefix(page, "<h3>Refused.</h3>") {
			t.Errorf("%d failures: %d bytes, beginning %.300s", c.failures, len(report), report)
		}
		for _, want := range c.want {
			if !strings.Contains(page, want) {
				t.Errorf("%d failures: no %q in a report that begins %.300s", c.failures, want, report)
			}
		}
	}
}
