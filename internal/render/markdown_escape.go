package render

import (
	"regexp"
	"strings"

	"juju-xrel/internal/prose"
)

var (
	plainWord = regexp.MustCompile(`^([\pL\pN]+([-'][\pL\pN]+)*|->|)$`)
	// issueNumber is a plain word of which GitHub makes a link.
	issueNumber = regexp.MustCompile(`(?i)gh-\d`)
	listNumber  = regexp.MustCompile(`^(\d+)([.)])`)
)

// escapeMarkdown gives text that shows as it is written, on one line. Any word that is not plain goes
// in a code span. A backslash would not do: forges still make a link of an address and a mention of @name.
func escapeMarkdown(text string) string {
	words := strings.Fields(prose.Printable(text))
	for i, word := range words {
		unopened := strings.TrimLeft(word, `("'`)
		core := strings.TrimRight(unopened, `.,;:?!)"'`)
		if !plainWord.MatchString(core) || issueNumber.MatchString(core) {
			words[i] = strings.TrimSuffix(word, unopened) + codeSpan(core) + strings.TrimPrefix(unopened, core)
		}
	}
	return listNumber.ReplaceAllString(strings.Join(words, " "), `$1\$2`)
}

func codeSpan(word string) string {
	ticks := backticksAround(word, 1)
	if len(ticks) > 1 {
		word = " " + word + " "
	}
	return ticks + word + ticks
}

// backticksAround gives at least that many backticks, and more than the text has in a row.
func backticksAround(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
