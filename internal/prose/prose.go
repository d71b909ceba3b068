// Package prose puts counts, lists and foreign text into sentences.
package prose

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"juju-xrel/internal/lists"
)

// Printable makes text from another system safe to show on one line. Whatever
// could move the cursor, start a line or reorder one is spelt out as an escape.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unsafeRune) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unsafeRune(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func unsafeRune(r rune) bool { return !unicode.IsGraphic(r) }

// Count gives "1 relation" or "3 relations".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// MaxInList is how many items List names in full.
const MaxInList = 6

// List gives "a", "a and b" or "a, b and c". It counts the end of a longer list than MaxInList.
func List(items []string) string {
	const shown = MaxInList - 1
	switch n := len(items); {
	case n < 2:
		return strings.Join(items, "")
	case n > MaxInList:
		return strings.Join(items[:shown], ", ") + " and " + strconv.Itoa(n-shown) + " more"
	default:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
}

// Nearest finds the known word that a mistyped one most likely stands for.
func Nearest[S ~string](word string, known []S) (S, bool) {
	word = strings.ToLower(word)
	var best S
	least := min(len(word)/3+2, 5)
	for _, candidate := range known {
		if gap := len(word) - len(candidate); gap >= least || -gap >= least {
			continue
		}
		if d := editDistance(word, strings.ToLower(string(candidate))); d < least {
			best, least = candidate, d
		}
	}
	return best, best != ""
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// ListOf names each item once, as "a, b and c".
func ListOf[T any](items []T, name func(T) string) string {
	return List(lists.Set(lists.Map(items, name)))
}

func Commas(items []string) string { return strings.Join(items, ",") }
