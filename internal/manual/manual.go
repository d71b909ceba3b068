// Package manual gives pages of the manual as plain text for a terminal.
package manual

import (
	"slices"
	"strings"

	// Cobra's man page writer links this parser in already.
	"github.com/russross/blackfriday/v2"

	"juju-xrel/docs/reference"
)

// Manifest gives the page on the manifest.
func Manifest() string { return plainText(parse(reference.Manifest)) }

// ChecksIntroduction gives what the page on the checks says before its first section.
func ChecksIntroduction() string {
	blocks := parse(reference.Checks)[1:]
	return plainText(blocks[:slices.IndexFunc(blocks, isHeading)])
}

// CheckTopics names the sections of the page on the checks: one for each check ID, and the background to them.
func CheckTopics() []string {
	var topics []string
	for _, block := range parse(reference.Checks)[1:] {
		if isHeading(block) {
			topics = append(topics, block.HeadingID)
		}
	}
	return topics
}

// CheckTopic gives one of those sections, with its subsections.
func CheckTopic(name string) (text string, found bool) {
	blocks := parse(reference.Checks)[1:]
	start := slices.IndexFunc(blocks, func(b *blackfriday.Node) bool { return isHeading(b) && b.HeadingID == name })
	if start < 0 {
		return "", false
	}
	end := start + 1
	for end < len(blocks) && (!isHeading(blocks[end]) || blocks[end].Level > blocks[start].Level) {
		end++
	}
	return plainText(blocks[start:end]), true
}

func isHeading(block *blackfriday.Node) bool { return block.Type == blackfriday.Heading }

func parse(page string) []*blackfriday.Node {
	const extensions = blackfriday.Tables | blackfriday.FencedCode | blackfriday.NoIntraEmphasis |
		blackfriday.AutoHeadingIDs
	// Git may check the pages out with Windows line endings.
	page = strings.ReplaceAll(page, "\r\n", "\n")
	return children(blackfriday.New(blackfriday.WithExtensions(extensions)).Parse([]byte(page)))
}

func children(parent *blackfriday.Node) []*blackfriday.Node {
	var nodes []*blackfriday.Node
	for node := parent.FirstChild; node != nil; node = node.Next {
		nodes = append(nodes, node)
	}
	return nodes
}
